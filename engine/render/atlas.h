/* Packs small pictures into shared textures, so that they can be drawn in one call. Pixels wait here until a picture
 * needs them. */
#ifndef NEAP_RENDER_ATLAS_H
#define NEAP_RENDER_ATLAS_H

#include "platform/bitmap.h"
#include "platform/gpu.h"

typedef struct {
    int y, height, used;
} neap_shelf;

typedef struct {
    neap_texture texture;
    bool shared; /* A shared page has the white patch. */
    NEAP_ARRAY(neap_shelf) shelves;
} neap_page;

/* Where a picture is. Whatever is read from up to a pixel outside it is its own edge. */
typedef struct {
    neap_page *page;
    neap_area area;
} neap_patch;

/* A white pixel at the same place on every shared page, so a plain colour joins the batch of whatever is next to it. */
#define NEAP_WHITE_PATCH ((neap_patch){NULL, {1, 1, 1, 1}})

typedef struct {
    neap_page *page;
    neap_area area;
    uint8_t *pixels;
} neap_atlas_write;

typedef struct {
    bool smooth;
    NEAP_ARRAY(neap_page *) pages;
    NEAP_ARRAY(neap_page *) shared_pages;
    NEAP_ARRAY(neap_atlas_write) writes;
} neap_atlas;

/* These take the pixels. A picture that `repeats`, like a large one, gets a page to itself. */
neap_patch neap_atlas_add(neap_atlas *atlas, neap_bitmap bitmap, bool repeats);
neap_patch neap_atlas_replace(neap_atlas *atlas, neap_gpu *gpu, neap_patch patch, neap_bitmap bitmap);

neap_page *neap_atlas_any_shared_page(neap_atlas *atlas);
void neap_atlas_upload(neap_atlas *atlas, neap_gpu *gpu);

/* For these, `gpu` may be NULL if nothing was uploaded. */
void neap_atlas_set_smooth(neap_atlas *atlas, neap_gpu *gpu, bool smooth);
void neap_atlas_clear(neap_atlas *atlas, neap_gpu *gpu);

#endif
