/* Joins rectangles that lie edge to edge into few. */
#ifndef NEAP_MAPS_BOXES_H
#define NEAP_MAPS_BOXES_H

#include "core/memory.h"

#include <stdbool.h>

typedef struct {
    double low[2], high[2]; /* Along x and y. */
    bool one_way;           /* The top of each is a platform, so these are joined only side by side. */
} neap_map_box;

typedef NEAP_ARRAY(neap_map_box) neap_box_list;

/* Widens the last box if it can, so a list that is filled row by row stays short. */
void neap_boxes_add(neap_box_list *boxes, neap_map_box box);

/* The boxes cover the same points afterwards. */
void neap_boxes_merge(neap_box_list *boxes);

#endif
