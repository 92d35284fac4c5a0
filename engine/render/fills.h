/* Fills outlines that are in the view with one colour. Edges are smoothed, unless the picture is pixel art. */
#ifndef NEAP_RENDER_FILLS_H
#define NEAP_RENDER_FILLS_H

#include "render/state.h"

typedef struct {
    double x, y;
} neap_point;

typedef struct {
    neap_renderer *renderer;
    neap_skin skin;
    double fringe;
    neap_box extent; /* Across which a shader's uv goes. */
} neap_paint;

/* A smooth edge fades from so far inside to so far outside, in the view. 0 for pixel art. */
double neap_fringe(const neap_renderer *renderer);

/* For a shape that just holds these points. */
neap_paint neap_paint_for(neap_renderer *renderer, const float color[4], const neap_point *points, size_t count);

/* A convex quad with hard edges. The paint's strength goes from `first`, along a to b, to `last`, along c to d. */
void neap_fill_quad(const neap_paint *paint, neap_point a, neap_point b, neap_point c, neap_point d, double first,
                    double last);

/* Any polygon, where its winding is not zero. */
void neap_fill_polygon(const neap_paint *paint, const neap_point *ring, size_t count, double strength);

/* At a right angle to the way from `from` to `to`, and of length 1; zero when they are the same. */
neap_point neap_normal(neap_point from, neap_point to);

/* From a corner to where its two edges meet once each has moved by its normal. False if it is too sharp for that. */
bool neap_mitre(neap_point normal, neap_point other, neap_point *mitre);

static inline neap_point neap_moved(neap_point from, neap_point way, double times) {
    return (neap_point){from.x + way.x * times, from.y + way.y * times};
}

#endif
