#include "render/quads.h"

static double clamp(double value, double low, double high) { return value > low ? neap_least(value, high) : low; }

void neap_skin_set_color(neap_skin *skin, const float color[4]) {
    double alpha = clamp(color[3], 0, 1) * 255;
    for (int i = 0; i < 3; i++) skin->color[i] = (uint8_t)(clamp(color[i], 0, 1) * alpha + 0.5);
    skin->color[3] = (uint8_t)(alpha + 0.5);
}

/* The whole texels that a stretch touches, kept inside the patch: one at least. */
static void bound(uint16_t *bounds, int start, int size, float from, float length) {
    int first = (int)clamp(from, 0, size - 1);
    double end = clamp((double)from + length, first + 1, size);
    bounds[0] = (uint16_t)(start + first);
    bounds[2] = (uint16_t)(start + (int)end + (end > (int)end));
}

bool neap_skin_set_region(neap_skin *skin, neap_area patch, const float *region) {
    const float whole[] = {0, 0, (float)patch.width, (float)patch.height};
    if (!region) region = whole;
    skin->left = (float)patch.x + region[0];
    skin->top = (float)patch.y + region[1];
    skin->right = skin->left + region[2];
    skin->bottom = skin->top + region[3];
    bound(&skin->bounds[0], patch.x, patch.width, region[0], region[2]);
    bound(&skin->bounds[1], patch.y, patch.height, region[1], region[3]);
    return region[0] != 0 || region[1] != 0 || region[2] != whole[2] || region[3] != whole[3];
}
