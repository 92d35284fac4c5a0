/* Linked into the player when it is built with sanitizers. The OpenGL driver is otherwise unloaded before the check for
 * leaks, which then finds what the driver kept, and cannot tell from tests/leaks.supp whose that was. */
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *handle) {
    (void)handle;
    return 0;
}
