/* Turns a session's world into pictures. Sprites are kept in drawing order from picture to picture; everything else is
 * painted anew for each, between `begin` and `finish`, and is then sorted in among them. */
#ifndef NEAP_RENDER_RENDERER_H
#define NEAP_RENDER_RENDERER_H

#include "core/engine.h"
#include "platform/display.h"

/* ffi:begin */
typedef struct neap_renderer neap_renderer;

typedef struct {
    double left, top, right, bottom;
} neap_box;

typedef struct {
    double alpha;      /* How far from the previous frame's state to this one's. */
    double x, y, zoom; /* A point of the world shows at point * zoom + (x, y) in the view. */
    double seconds;    /* What shaders read as Seconds. */
    bool has_camera;
    float background[4];
    bool for_window; /* Else for reading, at the view's own size. */
} neap_picture;

/* Joins the engine, and is freed with it. */
neap_renderer *neap_renderer_new(neap_engine *engine, neap_display *display, const neap_view *view);

/* For settings that were edited while the game runs. */
void neap_renderer_set_view(neap_renderer *renderer, const neap_view *view);

/* What is logged about a file begins with this place in a script, until "" is given. */
void neap_renderer_blame(neap_renderer *renderer, const char *place);

void neap_renderer_begin(neap_renderer *renderer, const neap_picture *picture);

/* `filter` is the material that the whole world goes through, or 0. */
bool neap_renderer_finish(neap_renderer *renderer, uint32_t filter, neap_error *error);

/* Begins a picture that goes over the last one, across the whole window and in the window's units. */
void neap_renderer_begin_overlay(neap_renderer *renderer);

/* Of the last picture, overlays aside. */
uint32_t neap_renderer_draw_calls(const neap_renderer *renderer);

/* These read the last picture that was not for the window. The first gives 0xRRGGBB. */
uint32_t neap_renderer_pixel(neap_renderer *renderer, int x, int y);
bool neap_renderer_save(neap_renderer *renderer, const char *path, neap_error *error);
/* ffi:end */

#endif
