/* A font file's measures and pictures. Measures are in ems, the same at every size. Needs no window. */
#ifndef NEAP_PLATFORM_TYPEFACE_H
#define NEAP_PLATFORM_TYPEFACE_H

#include "platform/bitmap.h"

typedef struct neap_typeface neap_typeface;

typedef struct {
    double ascent, line_height;
} neap_line_measures;

/* Borrows the bytes for as long as it is open. */
neap_typeface *neap_typeface_open(const char *path, const void *bytes, size_t size, neap_error *error);
void neap_typeface_close(neap_typeface *face);

neap_line_measures neap_typeface_lines(const neap_typeface *face);
bool neap_typeface_has(neap_typeface *face, uint32_t character);
double neap_typeface_advance(neap_typeface *face, uint32_t character);
double neap_typeface_kerning(neap_typeface *face, uint32_t left, uint32_t right);

/* The ink of a character at `size` pixels to the em, as premultiplied RGBA inside a clear border one pixel wide, and
 * where its top left lies from the pen on the baseline. False when it has none. */
bool neap_typeface_draw(neap_typeface *face, uint32_t character, int size, neap_bitmap *ink, int *x, int *y);

#endif
