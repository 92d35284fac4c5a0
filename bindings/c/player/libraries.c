/* For ELF systems. */
#include "player/libraries.h"

#include "player/writing.h"

#include <link.h>
#include <string.h>

/* The system's drivers and plugins load these too, and may need newer ones than the game would carry. */
static const char *const SYSTEM_PREFIXES[] = {
    /* C and C++ */
    "ld-", "linux-", "libc.so", "libm.so", "libdl.so", "libpthread.so", "librt.so", "libgcc_s.so", "libstdc++",
    /* Graphics and sound */
    "libGL", "libEGL", "libOpenGL", "libdrm", "libgbm", "libglapi", "libz.so", "libexpat.so", "libasound",
    /* X11 and Wayland, with what only they load */
    "libX11", "libxcb", "libXau", "libXdmcp", "libbsd", "libmd.so", "libwayland", "libffi",
    /* Fonts, likewise */
    "libfreetype", "libharfbuzz", "libglib", "libgraphite2", "libpcre2", "libbrotli"};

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
