/* A session's images. Each is decoded once, when it is first named, and keeps its number when its file is saved again.
 * None of this needs OpenGL. */
#ifndef NEAP_RENDER_IMAGES_H
#define NEAP_RENDER_IMAGES_H

#include "render/renderer.h"

/* ffi:begin */
/* Besides these, a `variant` can be 0xRRGGBB: the colour to make transparent. */
enum { NEAP_IMAGE_AS_IS = -1, NEAP_IMAGE_FOR_UNIFORM = -2 };

typedef struct {
    int width, height;
    bool missing; /* It could not be read, and these are the placeholder's. */
} neap_image_info;

/* Never fails: a file that cannot be read logs one error and shows a placeholder. An empty path gives the placeholder
 * with no error. Image 0 is a white pixel. */
uint32_t neap_image_load(neap_renderer *renderer, const char *path, int32_t variant);

/* Valid until the next load. */
const neap_image_info *neap_image_describe(const neap_renderer *renderer, uint32_t image);

/* Reads the file again if it is in use. One that is now damaged is logged, and its last good picture stays. */
void neap_images_reload(neap_renderer *renderer, const char *path);

/* Whether the file can be decoded. Nothing is kept or logged. */
bool neap_image_check(neap_files *files, const char *path, neap_error *error);
/* ffi:end */

#endif
