/* PNG, through libpng. SDL_image 2.6 garbles grey images that have a transparent colour, and overlooks short files. */
#ifndef NEAP_FORMATS_PNG_FILE_H
#define NEAP_FORMATS_PNG_FILE_H

#include "core/error.h"
#include "core/memory.h"
#include "formats/image_header.h"

/* Fills `pixels`, which has room for the size in `header`, with RGBA bytes. The error is the cause alone. */
bool neap_png_decode(neap_bytes file, neap_image_header header, uint8_t *pixels, neap_error *error);

/* Takes RGB bytes, and a path on the disk. */
bool neap_png_save(const char *path, int width, int height, const uint8_t *pixels, neap_error *error);

#endif
