/* What the files of the renderer share. Nothing outside this folder and its tests includes it. */
#ifndef NEAP_RENDER_STATE_H
#define NEAP_RENDER_STATE_H

#include "render/brush.h"
#include "render/images.h"
#include "render/lookup.h"
#include "render/quads.h"

/* The place in the drawing order. The layer is 0 for the world, then each canvas, then the top. */
typedef struct {
    uint32_t layer;
    double order, serial;
} neap_rank;

#define NEAP_TOP_LAYER UINT32_MAX

static inline int neap_rank_compare(const neap_rank *a, const neap_rank *b) {
    if (a->layer != b->layer) return a->layer < b->layer ? -1 : 1;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

/* What decides whether neighbours in the order share a draw call. */
typedef struct {
    neap_patch patch;
    uint32_t material;
    uint32_t clip; /* From 1; 0 for none. */
    int blend;
    bool plain;
} neap_style;

/* Painted quads that stay together. */
typedef struct {
    neap_rank rank;
    neap_style style;
    uint32_t first, count;
} neap_stroke;

typedef struct {
    neap_rank rank;
    neap_lens lens;
    neap_shape space;
    uint32_t material, clip;
    int blend;
    float flash;
    NEAP_ARRAY(neap_vertex) vertices;
    NEAP_ARRAY(neap_stroke) strokes;
    NEAP_ARRAY(neap_area) clips;
} neap_brush;

typedef struct {
    neap_vertex *vertices; /* With room for the whole picture: `memory`, or the device's own. */
    size_t quad_count;
    NEAP_ARRAY(neap_vertex) memory;
    NEAP_ARRAY(neap_batch) batches;
    neap_style style; /* The last batch's. */
    size_t closed;    /* So many batches take no more quads. */
} neap_batcher;

typedef struct {
    neap_image_info info;
    neap_patch patch;
    char *path;
    int32_t variant;
    uint64_t contents; /* A key of the file's bytes, to tell a real change. */
} neap_image;

typedef struct {
    uint32_t entity;
    neap_pose pose;
} neap_real_pose;

struct neap_renderer {
    neap_engine *engine;
    neap_display *display;
    neap_gpu *gpu; /* NULL until something needs it. */
    neap_view view;
    char blamed[256];

    neap_atlas atlas;
    NEAP_ARRAY(neap_image) images;
    neap_lookup image_numbers;
    struct neap_fonts *fonts;
    struct neap_shaders *shaders;
    struct neap_canvases *canvases;
    struct neap_sprites *sprites;

    /* The picture that has begun. */
    neap_picture picture;
    bool is_overlay;
    neap_letterbox box;
    double scale_x, scale_y; /* Device pixels to one of the view. */
    neap_lens world_lens, view_lens;
    NEAP_ARRAY(neap_real_pose) set_aside;
    neap_brush brush;
    neap_batcher batcher;
    uint32_t draw_calls;
    size_t quads_drawn;
};

/* renderer.c */
bool neap_renderer_open_gpu(neap_renderer *renderer, neap_error *error);
void neap_renderer_report(neap_renderer *renderer, const neap_error *error);

/* Reads an asset, or logs why not. When it is `replacing` a good one, a file that is gone or empty is passed over in
 * silence, since editors leave it so while they save. */
bool neap_renderer_read(neap_renderer *renderer, const char *path, bool replacing, neap_bytes *bytes);

/* images.c */
void neap_images_init(neap_renderer *renderer);
void neap_images_free(neap_renderer *renderer);

/* Sets the skin's region, and the style's patch and plainness. A placeholder always shows whole. */
void neap_image_dress(const neap_image *image, const float region[4], neap_skin *skin, neap_style *style);

/* brush.c. Adds a quad whose corners are in the view, and gives its vertices, which the next one may move. */
neap_vertex *neap_brush_put(neap_renderer *renderer, const double corners[8], const neap_skin *skin, neap_patch patch,
                            bool plain);

/* Takes coordinates as in the world or canvas of what it was aimed at. */
void neap_brush_leave_entity(neap_renderer *renderer);

/* batcher.c. Counts in `quads` whose vertices were just written, after those counted so far. */
void neap_batcher_add(neap_renderer *renderer, const neap_style *style, uint32_t quads);

/* Sorts the strokes in among the sprites. The list is valid until the next picture begins. */
neap_draw_list neap_batcher_collect(neap_renderer *renderer, uint32_t filter);

/* sprites.c */
struct neap_sprites *neap_sprites_new(void);
void neap_sprites_free(struct neap_sprites *sprites);
void neap_sprites_note_new_images(struct neap_sprites *sprites);
void neap_sprites_note_new_canvases(struct neap_sprites *sprites);

/* Brings the order up to date, starts from its bottom, and gives its length. Then each call batches the sprites that
 * are below `limit`. */
size_t neap_sprites_prepare(neap_renderer *renderer);
void neap_sprites_batch(neap_renderer *renderer, const neap_rank *limit);

/* canvases.c. Canvas 0 is the world. */
struct neap_canvases *neap_canvases_new(void);
void neap_canvases_free(struct neap_canvases *canvases);
neap_lens neap_canvas_lens(const neap_renderer *renderer, uint32_t canvas);

/* shaders.c */
struct neap_shaders *neap_shaders_new(void);
void neap_shaders_free(struct neap_shaders *shaders, neap_gpu *gpu);
void neap_materials_clear(struct neap_shaders *shaders);
bool neap_materials_match(const struct neap_shaders *shaders, uint32_t a, uint32_t b);
const neap_program *neap_material_program(const struct neap_shaders *shaders, uint32_t material);

/* fonts.c */
struct neap_fonts *neap_fonts_new(bool smooth);
void neap_fonts_free(struct neap_fonts *fonts, neap_gpu *gpu);
void neap_fonts_set_smooth(struct neap_fonts *fonts, neap_gpu *gpu, bool smooth);
void neap_fonts_trim(struct neap_fonts *fonts, neap_gpu *gpu);
void neap_fonts_upload(struct neap_fonts *fonts, neap_gpu *gpu);

#endif
