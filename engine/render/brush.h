/* Painting into the picture that has begun. The brush is aimed first: that fixes the space that coordinates are in, and
 * the place in the drawing order. What is painted after one aiming keeps its order. What is out of view is dropped. */
#ifndef NEAP_RENDER_BRUSH_H
#define NEAP_RENDER_BRUSH_H

#include "render/renderer.h"

/* ffi:begin */
/* A parallelogram that shows a region of an image, and never what lies round that region. To flip or turn the picture,
 * start from another corner. */
typedef struct {
    uint32_t image;            /* 0 for a plain colour. */
    float region[4];           /* x, y, width and height, in the image's pixels. All of it when the width is 0. */
    double x, y;               /* Where the region's top left goes. */
    double across_x, across_y; /* From there to its top right. */
    double down_x, down_y;     /* From there to its bottom left. */
    float color[4];            /* Multiplies the image. Plain alpha, 0..1. */
} neap_quad;

/* What an entity can see of the picture, in its own space. */
typedef struct {
    neap_box visible;
    bool has_camera;           /* False under a canvas too. */
    double centre_x, centre_y; /* The middle of the view. */
    neap_pose pose;            /* The entity as it is drawn, in the world. */
} neap_sight;

enum { NEAP_SPACE_WORLD, NEAP_SPACE_VIEW };

/* Aims at a component, in its entity's space. False when nothing of it can show. */
bool neap_brush_aim_at(neap_renderer *renderer, uint32_t component, double order, uint32_t material, neap_sight *sight);

/* Aims above everything of that order so far. View space is above every canvas. */
void neap_brush_aim(neap_renderer *renderer, int space, double order, uint32_t material);

/* Aiming resets these to NEAP_BLEND_ALPHA and 0. */
void neap_brush_set_effects(neap_renderer *renderer, int blend, double flash);

/* Holds through later aimings, until the picture ends or `clip` is NULL. In the view. */
void neap_brush_clip(neap_renderer *renderer, const neap_box *clip);

void neap_brush_quad(neap_renderer *renderer, const neap_quad *quad);
/* ffi:end */

#endif
