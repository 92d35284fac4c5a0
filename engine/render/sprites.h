/* Sprites, which are many, and so are kept sorted and ready from one picture to the next. */
#ifndef NEAP_RENDER_SPRITES_H
#define NEAP_RENDER_SPRITES_H

#include "render/renderer.h"

/* ffi:begin */
typedef struct {
    uint32_t image;  /* 0 for a plain rectangle. */
    float region[4]; /* x, y, width and height. All of the image when the width is 0. */
    float trim[4];   /* Where the region lies in a larger frame, and that frame's size. None when that is 0. */
    float color[4];
    float flash;
    double width, height; /* When it is `sized`. */
    double pivot_x, pivot_y;
    int blend;
    bool sized, flip_x, flip_y;
} neap_look;

/* Gives its number. It starts hidden, and its look is for the caller to fill. */
uint32_t neap_sprite_new(neap_renderer *renderer, uint32_t component, double order);
void neap_sprite_free(neap_renderer *renderer, uint32_t sprite);
void neap_sprite_show(neap_renderer *renderer, uint32_t sprite, bool on);
void neap_sprite_set_order(neap_renderer *renderer, uint32_t sprite, double order);

/* It may now be under another canvas. */
void neap_sprite_note_new_parent(neap_renderer *renderer, uint32_t sprite);

/* For this picture. One that had a material must be given one, or 0, in the next. */
void neap_sprite_set_material(neap_renderer *renderer, uint32_t sprite, uint32_t material);

/* For changing at once. */
neap_look *neap_sprite_edit(neap_renderer *renderer, uint32_t sprite);

/* The size that it is drawn at: its own, else its frame's, its region's or its image's. */
void neap_look_size(const neap_renderer *renderer, const neap_look *look, double *size);

/* Paints a look once, with the brush. */
void neap_brush_look(neap_renderer *renderer, const neap_look *look, const neap_pose *pose);
/* ffi:end */

#endif
