#ifndef NEAP_CORE_EMBEDDED_H
#define NEAP_CORE_EMBEDDED_H

#include <stddef.h>

/* A file built into the program by neap_embed (cmake/Generate.cmake). A table of them ends with a NULL name. */
typedef struct {
    const char *name;
    size_t size;
    const char *bytes;
} neap_embedded;

extern const neap_embedded neap_default_font[];

#endif
