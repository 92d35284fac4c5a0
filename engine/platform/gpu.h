/* The graphics back end, in plain types. It draws lists of quads that are already sorted, culled and batched.
 * Colours are RGBA bytes with premultiplied alpha unless said otherwise, and rows go from the top. */
#ifndef NEAP_PLATFORM_GPU_H
#define NEAP_PLATFORM_GPU_H

#include "core/error.h"
#include "platform/display.h"

#include <stddef.h>
#include <stdint.h>

/* ffi:begin */
enum { NEAP_BLEND_ALPHA, NEAP_BLEND_ADD, NEAP_BLEND_MULTIPLY };

/* One that a game's shader declares. Its values are `width * count` floats at `offset` in a block of them all. */
typedef struct {
    char name[64];
    int width, count, offset;
    bool is_image; /* Its value is a texture's name. */
    unsigned type;
    int location;
} neap_uniform;
/* ffi:end */

typedef struct neap_gpu neap_gpu;

typedef struct {
    int x, y, width, height;
} neap_area;

typedef struct {
    uint32_t name; /* 0 before it is made. */
    int width, height;
    bool smooth, repeats;
} neap_texture;

typedef struct {
    uint32_t name;
    int view_location, texel_location, image_location, size_location, seconds_location;
    neap_uniform *uniforms;
    int uniform_count, value_count;
    float *defaults; /* The values that the shader's text gives. */
} neap_program;

/* A quad is four of these, in order round it. */
typedef struct {
    float x, y; /* In the view. */
    float u, v; /* In texels. */
    uint8_t color[4];
    float flash;
    uint16_t bounds[4]; /* Left, top, right and bottom of the texels that may be read. */
} neap_vertex;

typedef struct {
    uint32_t first, count; /* Quads. */
    const neap_texture *texture;
    int blend;
    bool plain;                  /* No quad needs its bounds or its flash. */
    const neap_program *program; /* NULL for the engine's own. */
    const float *values;         /* The program's. */
    neap_area image;             /* The part of the texture that the program knows as the image. */
    neap_area clip;              /* In the view; all of it when the width is 0. */
} neap_batch;

typedef struct {
    int width, height; /* The view. */
    bool pixel_art;
    float background[4];
    float seconds;
    const neap_vertex *vertices;
    size_t quad_count;
    const neap_batch *batches;
    size_t batch_count;

    /* The first `filtered_count` batches are drawn aside, and reach the picture through `filter` if there is one. */
    size_t filtered_count;
    const neap_program *filter;
    const float *filter_values;
} neap_draw_list;

/* For the current OpenGL context. */
neap_gpu *neap_gpu_new(neap_error *error);
void neap_gpu_free(neap_gpu *gpu);

/* Makes the texture if need be. One that is too large for the device must be written whole, and loses detail. */
void neap_gpu_write_texture(neap_gpu *gpu, neap_texture *texture, neap_area area, const uint8_t *pixels);

/* These leave `gpu` alone if the texture is not yet made. */
void neap_gpu_smooth_texture(neap_gpu *gpu, neap_texture *texture, bool smooth);
void neap_gpu_free_texture(neap_gpu *gpu, neap_texture *texture);

/* Compiles a game's shader. The error begins with `path` and the line in `source`. */
neap_program *neap_gpu_compile(neap_gpu *gpu, const char *path, const char *source, neap_error *error);
void neap_gpu_free_program(neap_gpu *gpu, neap_program *program);

/* Room for the vertices of the list that is drawn next, to be written and never read; or NULL. */
neap_vertex *neap_gpu_map_quads(neap_gpu *gpu, size_t quads);

/* Draws into the window at `box` with black bars round it, or at the view's own size for reading when that is NULL. */
bool neap_gpu_draw(neap_gpu *gpu, const neap_draw_list *list, const neap_letterbox *box, neap_error *error);

/* Draws over the whole window, and clears nothing. */
void neap_gpu_draw_over(neap_gpu *gpu, const neap_draw_list *list, const neap_letterbox *box);

/* Reads RGB bytes from the last picture that was drawn for reading. */
void neap_gpu_read(neap_gpu *gpu, neap_area area, uint8_t *pixels);

#endif
