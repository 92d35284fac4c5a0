#include "render/fills.h"

enum { LONGEST_MITRE = 4, SAMPLES_IN_ROW = 4 };

/* In the device's pixels. Being under a half, it leaves an edge that runs between pixels sharp. */
static const double FRINGE = 0.35;

/* An edge through the middle of a row of pixels is a tie, which devices settle differently across and down. */
static const double NUDGE = 1.0 / 64;

double neap_fringe(const neap_renderer *renderer) { return renderer->view_lens.snaps ? 0 : FRINGE / renderer->scale_y; }

neap_paint neap_paint_for(neap_renderer *renderer, const float color[4], const neap_point *points, size_t count) {
    neap_paint paint = {
        renderer, {.flash = renderer->brush.flash}, neap_fringe(renderer), {INFINITY, INFINITY, -INFINITY, -INFINITY}};
    neap_skin_set_region(&paint.skin, NEAP_WHITE_PATCH.area, NULL);
    neap_skin_set_color(&paint.skin, color);
    for (size_t i = 0; i < count; i++)
        paint.extent = (neap_box){fmin(paint.extent.left, points[i].x), fmin(paint.extent.top, points[i].y),
                                  fmax(paint.extent.right, points[i].x), fmax(paint.extent.bottom, points[i].y)};
    return paint;
}

static void spread_uv(const neap_paint *paint, neap_vertex *vertex) {
    const neap_skin *skin = &paint->skin;
    const neap_box *extent = &paint->extent;
    double across = (vertex->x - extent->left) / fmax(extent->right - extent->left, 1);
    double down = (vertex->y - extent->top) / fmax(extent->bottom - extent->top, 1);
    vertex->u = (float)(skin->left + (skin->right - skin->left) * across);
    vertex->v = (float)(skin->top + (skin->bottom - skin->top) * down);
}

void neap_fill_quad(const neap_paint *paint, neap_point a, neap_point b, neap_point c, neap_point d, double first,
                    double last) {
    neap_renderer *renderer = paint->renderer;
    bool seen = neap_most(neap_most(a.x, b.x), neap_most(c.x, d.x)) > 0 &&
                neap_most(neap_most(a.y, b.y), neap_most(c.y, d.y)) > 0 &&
                neap_least(neap_least(a.x, b.x), neap_least(c.x, d.x)) < renderer->view_lens.width &&
                neap_least(neap_least(a.y, b.y), neap_least(c.y, d.y)) < renderer->view_lens.height;
    if (!seen) return;
    double x = NUDGE / renderer->scale_x, y = NUDGE / renderer->scale_y;
    const double corners[] = {a.x + x, a.y + y, b.x + x, b.y + y, c.x + x, c.y + y, d.x + x, d.y + y};
    neap_vertex *vertices = neap_brush_put(renderer, corners, &paint->skin, NEAP_WHITE_PATCH, true);
    for (int i = 0; i < 4; i++) {
        double strength = i < 2 ? first : last;
        for (int channel = 0; channel < 4 && strength < 1; channel++)
            vertices[i].color[channel] = (uint8_t)(vertices[i].color[channel] * strength + 0.5);
        if (renderer->brush.material) spread_uv(paint, &vertices[i]);
    }
}

neap_point neap_normal(neap_point from, neap_point to) {
    double length = hypot(to.x - from.x, to.y - from.y);
    return length > 0 ? (neap_point){(from.y - to.y) / length, (to.x - from.x) / length} : (neap_point){0, 0};
}

bool neap_mitre(neap_point normal, neap_point other, neap_point *mitre) {
    double closeness = 1 + normal.x * other.x + normal.y * other.y;
    if (!(closeness >= 2.0 / (LONGEST_MITRE * LONGEST_MITRE))) return false;
    *mitre = (neap_point){(normal.x + other.x) / closeness, (normal.y + other.y) / closeness};
    return true;
}

/* 1 if it is convex and its normals point inwards, -1 if they point outwards, else 0. A convex polygon turns one way
 * only, and goes down and up once. */
static int convex_side(const neap_point *ring, size_t count) {
    bool turns_left = false, turns_right = false;
    int reversals = 0;
    for (size_t i = 0; i < count; i++) {
        neap_point a = ring[i], b = ring[(i + 1) % count], c = ring[(i + 2) % count];
        double turn = (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
        turns_left = turns_left || turn < 0;
        turns_right = turns_right || turn > 0;
        reversals += (b.y > a.y) != (c.y > b.y);
    }
    return reversals <= 2 ? turns_right - turns_left : 0;
}

/* Moves each edge by its normal times `distance`. False when a corner is too sharp, or an edge would turn round. */
static bool shrink(const neap_point *ring, size_t count, double distance, neap_point *inner) {
    for (size_t i = 0; i < count; i++) {
        neap_point before = ring[(i + count - 1) % count], after = ring[(i + 1) % count], mitre;
        if (!neap_mitre(neap_normal(before, ring[i]), neap_normal(ring[i], after), &mitre)) return false;
        inner[i] = neap_moved(ring[i], mitre, distance);
    }
    for (size_t i = 0, last = count - 1; i < count; last = i++) {
        neap_point was = neap_moved(ring[i], ring[last], -1), is = neap_moved(inner[i], inner[last], -1);
        if (was.x * is.x + was.y * is.y < -1e-6) return false;
    }
    return true;
}

static void fill_fan(const neap_paint *paint, const neap_point *ring, size_t count, double strength) {
    for (size_t i = 1; i + 1 < count; i += 2)
        neap_fill_quad(paint, ring[0], ring[i], ring[i + 1], ring[(i + 2) % count], strength, strength);
}

static neap_point mirror(neap_point point, neap_point about) {
    return (neap_point){about.x * 2 - point.x, about.y * 2 - point.y};
}

/* With a few quads for each corner. False, with nothing painted, for a polygon that this does not suit. */
static bool fill_convex(const neap_paint *paint, const neap_point *ring, size_t count, double strength) {
    int side = convex_side(ring, count);
    if (!side) return false;
    if (paint->fringe == 0) {
        fill_fan(paint, ring, count, strength);
        return true;
    }
    neap_point *inner = neap_alloc(count, sizeof *inner);
    bool suits = shrink(ring, count, side * paint->fringe, inner);
    if (suits) fill_fan(paint, inner, count, strength);
    for (size_t i = 0, last = count - 1; i < count && suits; last = i++)
        neap_fill_quad(paint, inner[last], inner[i], mirror(inner[i], ring[i]), mirror(inner[last], ring[last]),
                       strength, 0);
    free(inner);
    return suits;
}

/* Something that changes along a row, at a place in the device's pixels. */
typedef struct {
    double x, change;
} step;

static int compare_steps(const void *left, const void *right) {
    const step *a = left, *b = right;
    return (a->x > b->x) - (a->x < b->x);
}

/* The changes of winding along a line through the view, from the left. */
static size_t cross(const neap_renderer *renderer, const neap_point *ring, size_t count, double y, step *crossings) {
    size_t found = 0;
    neap_point from = ring[count - 1];
    for (size_t i = 0; i < count; from = ring[i++]) {
        neap_point to = ring[i];
        if ((from.y <= y) == (to.y <= y)) continue;
        double x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
        x = fmin(fmax(x, -1), renderer->view_lens.width + 1) * renderer->scale_x;
        crossings[found++] = (step){x, to.y > from.y ? 1 : -1};
    }
    qsort(crossings, found, sizeof *crossings, compare_steps);
    return found;
}

/* Turns one line's changes of winding into changes of cover, at most two for each. An edge inside a pixel covers a
 * share of that one, and all of the next. */
static size_t add_cover(const step *crossings, size_t count, int samples, step *steps) {
    size_t added = 0;
    double winding = 0;
    for (size_t i = 0; i < count; i++) {
        bool enters = winding == 0;
        winding += crossings[i].change;
        if (!enters && winding != 0) continue;
        double change = (enters ? 1.0 : -1.0) / samples, x = crossings[i].x, pixel = samples > 1 ? floor(x) : x;
        steps[added++] = (step){pixel, change * (1 - (x - pixel))};
        if (x > pixel) steps[added++] = (step){pixel + 1, change * (x - pixel)};
    }
    return added;
}

static void fill_row(const neap_paint *paint, int row, step *steps, size_t count, double strength) {
    double scale = paint->renderer->scale_x, cover = 0;
    double top = row / paint->renderer->scale_y, bottom = (row + 1) / paint->renderer->scale_y;
    qsort(steps, count, sizeof *steps, compare_steps);
    for (size_t i = 0; i + 1 < count; i++) {
        double left = steps[i].x / scale, right = steps[i + 1].x / scale;
        cover += steps[i].change;
        if (right > left && cover > 1e-3)
            neap_fill_quad(paint, (neap_point){left, top}, (neap_point){right, top}, (neap_point){right, bottom},
                           (neap_point){left, bottom}, cover * strength, cover * strength);
    }
}

/* Row by row of the device's pixels, which is right for any polygon, even one that crosses itself. */
static void fill_by_rows(const neap_paint *paint, const neap_point *ring, size_t count, double strength) {
    const neap_renderer *renderer = paint->renderer;
    double scale = renderer->scale_y, height = renderer->view_lens.height;
    double top = fmin(fmax(paint->extent.top, 0), height), bottom = fmin(paint->extent.bottom, height);
    int samples = paint->fringe > 0 ? SAMPLES_IN_ROW : 1;
    step *crossings = neap_alloc(count, sizeof *crossings);
    step *steps = neap_alloc(count * 2 * SAMPLES_IN_ROW, sizeof *steps);
    for (int row = (int)(top * scale); row < bottom * scale; row++) {
        size_t used = 0;
        for (int i = 0; i < samples; i++) {
            size_t found = cross(renderer, ring, count, (row + (i + 0.5) / samples) / scale, crossings);
            used += add_cover(crossings, found, samples, steps + used);
        }
        fill_row(paint, row, steps, used, strength);
    }
    free(steps);
    free(crossings);
}

void neap_fill_polygon(const neap_paint *paint, const neap_point *ring, size_t count, double strength) {
    const neap_box *extent = &paint->extent;
    bool seen = extent->right > 0 && extent->left < paint->renderer->view_lens.width && extent->right > extent->left;
    if (count >= 3 && seen && !fill_convex(paint, ring, count, strength)) fill_by_rows(paint, ring, count, strength);
}
