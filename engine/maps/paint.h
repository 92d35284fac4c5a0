/* Hands what is in view of a map to the brush. */
#ifndef NEAP_MAPS_PAINT_H
#define NEAP_MAPS_PAINT_H

#include "maps/tilemap.h"
#include "render/brush.h"

/* ffi:begin */
typedef struct {
    const uint32_t *images; /* The renderer's number for each of the map's images. */
    double color[4];        /* Multiplies every layer. */
    double seconds;         /* For animated tiles. */
} neap_map_look;

/* The brush must be aimed at the map's entity. */
void neap_tilemap_paint(neap_tilemap *tilemap, int32_t layer, const neap_map_look *look, neap_renderer *renderer,
                        const neap_sight *sight);
/* ffi:end */

#endif
