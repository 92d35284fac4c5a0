/* The pictures of a map that are in view, in the order in which Tiled draws them. */
#ifndef NEAP_MAPS_VISIBLE_H
#define NEAP_MAPS_VISIBLE_H

#include "maps/tilemap.h"

typedef struct {
    neap_map_point top_left, bottom_right; /* What can be seen, in the map's space. */
    bool has_parallax;
    neap_map_point centre;
    double milliseconds;       /* For animated tiles. */
    neap_map_point image_size; /* The real size of the picture of an image layer. */
    void *self;
    void (*draw)(void *self, const neap_placed_tile *tile, double opacity);
} neap_map_view;

/* Takes time for what is in view, and for each tile object. The layer's own switch and tint are left to the caller. */
void neap_tilemap_visit(neap_tilemap *tilemap, int32_t layer, const neap_map_view *view);

#endif
