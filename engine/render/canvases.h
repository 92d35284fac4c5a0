/* Canvases: each takes its entity and what is below it out of the world and into the view. */
#ifndef NEAP_RENDER_CANVASES_H
#define NEAP_RENDER_CANVASES_H

#include "render/renderer.h"

/* ffi:begin */
typedef struct {
    double order;
    double anchor_x, anchor_y; /* Its origin, as a share of the view. */
    bool shown;
    uint32_t component, entity;
    uint32_t layer; /* Its place among them all, from 1. */
} neap_canvas;

/* Gives its number. Number 0 stands for the world. */
uint32_t neap_canvas_new(neap_renderer *renderer, uint32_t component);
void neap_canvas_free(neap_renderer *renderer, uint32_t canvas);

/* For setting the first four fields, at once. */
neap_canvas *neap_canvas_edit(neap_renderer *renderer, uint32_t canvas);

/* The nearest at or above the entity. */
uint32_t neap_canvas_find(neap_renderer *renderer, uint32_t entity);

/* Of one that was just found. */
const neap_canvas *neap_canvas_describe(const neap_renderer *renderer, uint32_t canvas);
/* ffi:end */

#endif
