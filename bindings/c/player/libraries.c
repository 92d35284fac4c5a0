/* For ELF systems. */
#include "player/libraries.h"

#include "player/writing.h"

#include <link.h>
#include <string.h>

/* A graphics driver loads some of these too, and may need a newer one than the game would carry. */
static const char *const SYSTEM_PREFIXES[] = {
    "ld-",        "linux-",      "libc.so",     "libm.so",     "libdl.so",   "libpthread.so",     "librt.so",
    "libresolv.", "libgcc_s.so", "libstdc++",   "libGL",       "libEGL",     "libOpenGL",         "libdrm",
    "libgbm",     "libglapi",    "libX11",      "libxcb.so",   "libxcb-dri", "libwayland-client", "libasound",
    "libz.so",    "libexpat.so", "libfreetype", "libharfbuzz",
};

static bool belongs_to_system(const char *name) {
    for (size_t i = 0; i < NEAP_COUNT(SYSTEM_PREFIXES); i++)
        if (strncmp(name, SYSTEM_PREFIXES[i], strlen(SYSTEM_PREFIXES[i])) == 0) return true;
    return false;
}

static int note_if_carried(struct dl_phdr_info *object, size_t size, void *paths) {
    (void)size;
    const char *path = object->dlpi_name;
    if (strchr(path, '/') && !belongs_to_system(neap_path_base_name(path)))
        NEAP_PUSH(*(neap_names *)paths, neap_copy_text(path));
    return 0;
}

neap_names neap_libraries_to_carry(void) {
    neap_names paths = {0};
    dl_iterate_phdr(note_if_carried, &paths);
    neap_names_sort(&paths);
    return paths;
}
