/* Image files, as pixels. Needs no window. */
#ifndef NEAP_PLATFORM_BITMAP_H
#define NEAP_PLATFORM_BITMAP_H

#include "core/error.h"
#include "core/memory.h"

#include <stdint.h>

/* Rows from the top, without padding. Free `pixels` with free. */
typedef struct {
    int width, height;
    uint8_t *pixels;
} neap_bitmap;

/* Gives RGBA bytes with plain alpha. An image past the limit is refused before it is decoded. */
bool neap_bitmap_decode(const char *path, neap_bytes file, neap_bitmap *bitmap, neap_error *error);

#endif
