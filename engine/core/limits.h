/* The limits that the manual states. Past one, the engine refuses with an error that names it. */
#ifndef NEAP_CORE_LIMITS_H
#define NEAP_CORE_LIMITS_H

/* ffi:begin */
enum {
    NEAP_MAX_ENTITIES = 2000000,
    NEAP_MAX_DEPTH = 256,   /* Of the hierarchy, of prefabs, and of nesting in data. */
    NEAP_MAX_NESTING = 100, /* Messages or spawns inside one another. */
    NEAP_MAX_FILE_BYTES = 256 * 1024 * 1024,
    NEAP_MAX_IMAGE_SIDE = 16384,
    NEAP_MAX_TILES = 64000000
};
/* ffi:end */

#endif
