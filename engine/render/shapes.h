/* Plain shapes, painted with the brush. No part of one overlaps another, so a translucent shape is even. */
#ifndef NEAP_RENDER_SHAPES_H
#define NEAP_RENDER_SHAPES_H

#include "render/renderer.h"

/* ffi:begin */
typedef struct {
    float color[4];
    double outline; /* Its width; 0 fills the shape. */
} neap_ink;

/* The outline of these two lies inside them. All but the box expect a space that is scaled alike in both directions. */
void neap_brush_box(neap_renderer *renderer, const neap_box *box, const neap_ink *ink);
void neap_brush_circle(neap_renderer *renderer, double x, double y, double radius, const neap_ink *ink);

/* The outline of these two is centred on their edges. `points` holds x and y in turn. */
void neap_brush_line(neap_renderer *renderer, const double *points, const neap_ink *ink);
void neap_brush_polygon(neap_renderer *renderer, const double *points, size_t count, const neap_ink *ink);
/* ffi:end */

#endif
