/* The JSON that Aseprite exports beside a sprite sheet, with its frames as an array or as a hash. */
#ifndef NEAP_FORMATS_ASEPRITE_H
#define NEAP_FORMATS_ASEPRITE_H

#include "core/error.h"

#include <stddef.h>
#include <stdint.h>

/* ffi:begin */
typedef struct {
    int32_t x, y, width, height;         /* In the image. */
    int32_t offset_x, offset_y;          /* Where that goes in the frame as it was before trimming. */
    int32_t source_width, source_height; /* The size before trimming. */
    int32_t milliseconds;                /* At least 1. */
} neap_sheet_frame;

typedef struct {
    char *name;
    int32_t from, to; /* Frames, from 0, both included. */
    int32_t passes;   /* 0 for ever. Each direction of a ping-pong is a pass. */
    bool reverse, pingpong;
} neap_sheet_tag;

typedef struct {
    char *image; /* As written, which may be empty or not be where the image is. */
    neap_sheet_frame *frames;
    neap_sheet_tag *tags;
    int32_t frame_count, tag_count; /* There is at least one frame. */
} neap_sheet;

/* Errors read "name:line: cause". */
neap_sheet *neap_sheet_parse(const char *name, const char *text, size_t size, neap_error *error);
void neap_sheet_free(neap_sheet *sheet);
/* ffi:end */

#endif
