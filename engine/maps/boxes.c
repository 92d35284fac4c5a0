#include "maps/boxes.h"

enum { X, Y };

/* Lengthens `box` along `axis` over `next`, if together they are a rectangle. */
static bool absorb(neap_map_box *box, const neap_map_box *next, int axis) {
    if (box->one_way != next->one_way || (axis == Y && box->one_way)) return false;
    if (box->low[!axis] != next->low[!axis] || box->high[!axis] != next->high[!axis]) return false;
    if (next->low[axis] < box->low[axis] || next->low[axis] > box->high[axis]) return false;
    if (next->high[axis] > box->high[axis]) box->high[axis] = next->high[axis];
    return true;
}

void neap_boxes_add(neap_box_list *boxes, neap_map_box box) {
    if (!boxes->count || !absorb(&boxes->items[boxes->count - 1], &box, X)) NEAP_PUSH(*boxes, box);
}

static int compare(const neap_map_box *a, const neap_map_box *b, int axis) {
    const double keys[][2] = {{a->one_way, b->one_way},
                              {a->low[!axis], b->low[!axis]},
                              {a->high[!axis], b->high[!axis]},
                              {a->low[axis], b->low[axis]},
                              {a->high[axis], b->high[axis]}};
    for (size_t i = 0; i < NEAP_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1]) return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static int by_row(const void *a, const void *b) { return compare(a, b, X); }
static int by_column(const void *a, const void *b) { return compare(a, b, Y); }

void neap_boxes_merge(neap_box_list *boxes) {
    for (int axis = X; axis <= Y && boxes->count > 1; axis++) {
        qsort(boxes->items, boxes->count, sizeof *boxes->items, axis == X ? by_row : by_column);
        size_t kept = 1;
        for (size_t i = 1; i < boxes->count; i++)
            if (!absorb(&boxes->items[kept - 1], &boxes->items[i], axis)) boxes->items[kept++] = boxes->items[i];
        boxes->count = kept;
    }
}
