/* From a region of a picture and a place to four vertices. Inline, since it is done for everything in every picture. */
#ifndef NEAP_RENDER_QUADS_H
#define NEAP_RENDER_QUADS_H

#include "render/atlas.h"
#include "world/world.h"

#include <math.h>
#include <string.h>

/* A parallelogram: a corner, and the edges from it. As a space, these are its origin and its two axes. */
typedef struct {
    double x, y, across_x, across_y, down_x, down_y;
} neap_shape;

/* How the world or a canvas shows in the view: at point * zoom + shift. Pixel art is rounded before the shift, which is
 * whole, so things keep their distance however the camera moves. */
typedef struct {
    double zoom, shift_x, shift_y;
    double width, height; /* The view's. */
    bool snaps;
} neap_lens;

/* What a quad shows. */
typedef struct {
    float left, top, right, bottom; /* In texels. */
    uint8_t color[4];
    float flash;
    uint16_t bounds[4];
} neap_skin;

/* The margin keeps two ways of computing one edge from rounding apart at a half. */
static inline double neap_snap(double value) { return floor(value + 0.500001); }

static inline bool neap_shape_is_upright(const neap_shape *shape) {
    return fabs(shape->across_y) + fabs(shape->down_x) < 1e-6 || fabs(shape->across_x) + fabs(shape->down_y) < 1e-6;
}

static inline double neap_least(double a, double b) { return a < b ? a : b; }
static inline double neap_most(double a, double b) { return a > b ? a : b; }

/* An entity's space, zoomed and not yet shifted. */
static inline neap_shape neap_space_of(const neap_pose *pose, const neap_lens *lens) {
    double zoom = lens->zoom, wide = pose->scale_x * zoom, high = pose->scale_y * zoom;
    neap_shape space = {pose->x * zoom, pose->y * zoom, wide, 0, 0, high};
    if (pose->rotation == 0) return space;
    double cosine = cos(pose->rotation), sine = sin(pose->rotation);
    space = (neap_shape){space.x, space.y, cosine * wide, sine * wide, -sine * high, cosine * high};
    if (lens->snaps && !neap_shape_is_upright(&space)) {
        space.x = neap_snap(space.x);
        space.y = neap_snap(space.y);
    }
    return space;
}

static inline neap_shape neap_shape_in(const neap_shape *space, const neap_shape *shape) {
    return (neap_shape){space->x + space->across_x * shape->x + space->down_x * shape->y,
                        space->y + space->across_y * shape->x + space->down_y * shape->y,
                        space->across_x * shape->across_x + space->down_x * shape->across_y,
                        space->across_y * shape->across_x + space->down_y * shape->across_y,
                        space->across_x * shape->down_x + space->down_x * shape->down_y,
                        space->across_y * shape->down_x + space->down_y * shape->down_y};
}

/* Takes a shape that is zoomed and not yet shifted. Gives x and y of each corner in the view, or false if it is unseen.
 */
static inline bool neap_find_corners(const neap_lens *lens, const neap_shape *shape, double corners[8]) {
    double x = shape->x + lens->shift_x, y = shape->y + lens->shift_y;
    double reach_x = (fabs(shape->across_x) + fabs(shape->down_x) + lens->width) / 2;
    double reach_y = (fabs(shape->across_y) + fabs(shape->down_y) + lens->height) / 2;
    if (!(fabs(x + (shape->across_x + shape->down_x - lens->width) / 2) < reach_x &&
          fabs(y + (shape->across_y + shape->down_y - lens->height) / 2) < reach_y))
        return false;
    corners[0] = x;
    corners[1] = y;
    corners[2] = x + shape->across_x;
    corners[3] = y + shape->across_y;
    corners[4] = corners[2] + shape->down_x;
    corners[5] = corners[3] + shape->down_y;
    corners[6] = x + shape->down_x;
    corners[7] = y + shape->down_y;
    if (lens->snaps && neap_shape_is_upright(shape))
        for (int i = 0; i < 8; i++) corners[i] = neap_snap(corners[i]);
    return true;
}

static inline void neap_write_vertex(neap_vertex *vertex, const double *corner, float u, float v,
                                     const neap_skin *skin) {
    vertex->x = (float)corner[0];
    vertex->y = (float)corner[1];
    vertex->u = u;
    vertex->v = v;
    memcpy(vertex->color, skin->color, sizeof skin->color);
    vertex->flash = skin->flash;
    memcpy(vertex->bounds, skin->bounds, sizeof skin->bounds);
}

static inline void neap_write_quad(neap_vertex *vertices, const double corners[8], const neap_skin *skin) {
    neap_write_vertex(&vertices[0], &corners[0], skin->left, skin->top, skin);
    neap_write_vertex(&vertices[1], &corners[2], skin->right, skin->top, skin);
    neap_write_vertex(&vertices[2], &corners[4], skin->right, skin->bottom, skin);
    neap_write_vertex(&vertices[3], &corners[6], skin->left, skin->bottom, skin);
}

/* Takes plain alpha, 0..1. */
void neap_skin_set_color(neap_skin *skin, const float color[4]);

/* `region` is x, y, width and height, or NULL for all of the patch. Returns whether reading must be kept in bounds. */
bool neap_skin_set_region(neap_skin *skin, neap_area patch, const float *region);

#endif
