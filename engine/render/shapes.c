#include "render/shapes.h"

#include "render/state.h"

enum { FEWEST_SIDES = 12, MOST_SIDES = 512, LONGEST_MITRE = 4 };

/* An edge through the middle of a row of pixels is a tie, which devices settle differently across and down. */
static const double NUDGE = 1.0 / 64;

typedef struct {
    double x, y;
} point;

typedef struct {
    neap_renderer *renderer;
    neap_skin skin;
} painter;

static painter dip(neap_renderer *renderer, const neap_ink *ink) {
    painter paint = {renderer, {.flash = renderer->brush.flash}};
    neap_skin_set_region(&paint.skin, NEAP_WHITE_PATCH.area, NULL);
    neap_skin_set_color(&paint.skin, ink->color);
    return paint;
}

/* For pixel art, `anchor` goes onto a whole pixel and takes the point along, so a moving shape keeps its form. */
static point to_view(const neap_renderer *renderer, point at, point anchor) {
    const neap_brush *brush = &renderer->brush;
    neap_shape placed =
        neap_shape_in(&brush->space, &(neap_shape){anchor.x, anchor.y, at.x - anchor.x, at.y - anchor.y, 0, 0});
    if (brush->lens.snaps) {
        placed.x = neap_snap(placed.x);
        placed.y = neap_snap(placed.y);
    }
    return (point){placed.x + placed.across_x + brush->lens.shift_x + NUDGE / renderer->scale_x,
                   placed.y + placed.across_y + brush->lens.shift_y + NUDGE / renderer->scale_y};
}

/* Takes a convex quad in the view. */
static void put(const painter *paint, point a, point b, point c, point d) {
    const neap_lens *lens = &paint->renderer->view_lens;
    const double corners[] = {a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y};
    bool seen = neap_most(neap_most(a.x, b.x), neap_most(c.x, d.x)) > 0 &&
                neap_most(neap_most(a.y, b.y), neap_most(c.y, d.y)) > 0 &&
                neap_least(neap_least(a.x, b.x), neap_least(c.x, d.x)) < lens->width &&
                neap_least(neap_least(a.y, b.y), neap_least(c.y, d.y)) < lens->height;
    if (seen) neap_brush_put(paint->renderer, corners, &paint->skin, NEAP_WHITE_PATCH, true);
}

static void fill_box(neap_renderer *renderer, neap_box box, const neap_ink *ink) {
    neap_quad quad = {.x = box.left, .y = box.top, .across_x = box.right - box.left, .down_y = box.bottom - box.top};
    memcpy(quad.color, ink->color, sizeof quad.color);
    neap_brush_quad(renderer, &quad);
}

void neap_brush_box(neap_renderer *renderer, const neap_box *box, const neap_ink *ink) {
    double left = fmin(box->left, box->right), right = fmax(box->left, box->right);
    double top = fmin(box->top, box->bottom), bottom = fmax(box->top, box->bottom), width = ink->outline;
    if (width == 0 || width * 2 >= fmin(right - left, bottom - top)) {
        fill_box(renderer, (neap_box){left, top, right, bottom}, ink);
        return;
    }
    fill_box(renderer, (neap_box){left, top, right, top + width}, ink);
    fill_box(renderer, (neap_box){left, bottom - width, right, bottom}, ink);
    fill_box(renderer, (neap_box){left, top + width, left + width, bottom - width}, ink);
    fill_box(renderer, (neap_box){right - width, top + width, right, bottom - width}, ink);
}

static point between(point from, point to, double share) {
    return (point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

void neap_brush_circle(neap_renderer *renderer, double x, double y, double radius, const neap_ink *ink) {
    point middle = {x, y}, centre = to_view(renderer, middle, middle);
    point east = to_view(renderer, (point){x + radius, y}, middle),
          south = to_view(renderer, (point){x, y + radius}, middle);
    point across = {east.x - centre.x, east.y - centre.y}, down = {south.x - centre.x, south.y - centre.y};
    double reach = fmax(hypot(across.x, across.y), hypot(down.x, down.y));
    const neap_lens *lens = &renderer->view_lens;
    if (!(reach > 0 && fabs(centre.x - lens->width / 2) < lens->width / 2 + reach &&
          fabs(centre.y - lens->height / 2) < lens->height / 2 + reach))
        return;

    /* So many sides stay within a seventh of a pixel of the circle. A multiple of four keeps it symmetric. */
    int sides = 4 * (int)fmin(MOST_SIDES / 4.0, fmax(FEWEST_SIDES / 4.0, ceil(1.5 * sqrt(reach * renderer->scale_x))));
    point rim[MOST_SIDES + 1], turn = {cos(2 * M_PI / sides), sin(2 * M_PI / sides)}, unit = {1, 0};
    for (int i = 0; i < sides; i++) {
        rim[i] =
            (point){centre.x + across.x * unit.x + down.x * unit.y, centre.y + across.y * unit.x + down.y * unit.y};
        unit = (point){unit.x * turn.x - unit.y * turn.y, unit.x * turn.y + unit.y * turn.x};
    }
    rim[sides] = east;
    painter paint = dip(renderer, ink);
    double share = ink->outline / radius;
    if (share > 0 && share < 1) {
        for (int i = 0; i < sides; i++)
            put(&paint, rim[i], rim[i + 1], between(rim[i + 1], centre, share), between(rim[i], centre, share));
    } else {
        for (int i = 0; i + 2 <= sides; i += 2) put(&paint, centre, rim[i], rim[i + 1], rim[i + 2]);
    }
}

static point point_at(const double *points, size_t index) { return (point){points[index * 2], points[index * 2 + 1]}; }

/* At a right angle to the way from `from` to `to`, and of length 1; zero when they are the same. */
static point normal(point from, point to) {
    double length = hypot(to.x - from.x, to.y - from.y);
    return length > 0 ? (point){(from.y - to.y) / length, (to.x - from.x) / length} : (point){0, 0};
}

static void put_band(const painter *paint, point from, point from_side, point to, point to_side) {
    const neap_renderer *renderer = paint->renderer;
    put(paint, to_view(renderer, (point){from.x + from_side.x, from.y + from_side.y}, from),
        to_view(renderer, (point){to.x + to_side.x, to.y + to_side.y}, to),
        to_view(renderer, (point){to.x - to_side.x, to.y - to_side.y}, to),
        to_view(renderer, (point){from.x - from_side.x, from.y - from_side.y}, from));
}

void neap_brush_line(neap_renderer *renderer, const double *points, const neap_ink *ink) {
    painter paint = dip(renderer, ink);
    point from = point_at(points, 0), to = point_at(points, 1), side = normal(from, to);
    side = (point){side.x * ink->outline / 2, side.y * ink->outline / 2};
    put_band(&paint, from, side, to, side);
}

/* Where the side of an edge with the normal `own` meets its neighbour's. Too sharp a corner is left square. */
static point mitre(point own, point other, double width) {
    double closeness = 1 + own.x * other.x + own.y * other.y;
    if (closeness < 2.0 / (LONGEST_MITRE * LONGEST_MITRE)) return (point){own.x * width / 2, own.y * width / 2};
    return (point){(own.x + other.x) * width / 2 / closeness, (own.y + other.y) * width / 2 / closeness};
}

static void outline_polygon(const painter *paint, const point *ring, size_t count, double width) {
    for (size_t i = 0; i < count; i++) {
        point from = ring[i], to = ring[(i + 1) % count], own = normal(from, to);
        point before = normal(ring[(i + count - 1) % count], from), after = normal(to, ring[(i + 2) % count]);
        put_band(paint, from, mitre(own, before, width), to, mitre(own, after, width));
    }
}

/* It turns one way only, and goes down and up once. */
static bool is_convex(const point *ring, size_t count) {
    bool turns_left = false, turns_right = false;
    int reversals = 0;
    for (size_t i = 0; i < count; i++) {
        point a = ring[i], b = ring[(i + 1) % count], c = ring[(i + 2) % count];
        double turn = (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
        turns_left = turns_left || turn < 0;
        turns_right = turns_right || turn > 0;
        reversals += (b.y > a.y) != (c.y > b.y);
    }
    return !(turns_left && turns_right) && reversals <= 2;
}

typedef struct {
    double x;
    int direction;
} crossing;

static int compare_crossings(const void *left, const void *right) {
    const crossing *a = left, *b = right;
    return (a->x > b->x) - (a->x < b->x);
}

static size_t cross_row(const point *ring, size_t count, double y, crossing *crossings) {
    size_t found = 0;
    point from = ring[count - 1];
    for (size_t i = 0; i < count; from = ring[i++]) {
        point to = ring[i];
        if ((from.y <= y) == (to.y <= y)) continue;
        double x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
        if (isfinite(x)) crossings[found++] = (crossing){x, to.y > from.y ? 1 : -1};
    }
    qsort(crossings, found, sizeof *crossings, compare_crossings);
    return found;
}

/* Row by row of the device's pixels, which is right for any polygon, even one that crosses itself. */
static void fill_by_rows(const painter *paint, const point *ring, size_t count) {
    double scale = paint->renderer->scale_y, top = paint->renderer->view_lens.height, bottom = 0;
    for (size_t i = 0; i < count; i++) {
        top = fmax(0, fmin(top, ring[i].y));
        bottom = fmin(paint->renderer->view_lens.height, fmax(bottom, ring[i].y));
    }
    crossing *crossings = neap_alloc(count, sizeof *crossings);
    for (int row = (int)(top * scale); row < bottom * scale; row++) {
        size_t found = cross_row(ring, count, (row + 0.5) / scale, crossings);
        double upper = row / scale, lower = (row + 1) / scale, left = 0;
        int winding = 0;
        for (size_t i = 0; i < found; i++) {
            double x = crossings[i].x;
            if (winding == 0) left = x;
            winding += crossings[i].direction;
            if (winding == 0)
                put(paint, (point){left, upper}, (point){x, upper}, (point){x, lower}, (point){left, lower});
        }
    }
    free(crossings);
}

static void fill_polygon(const painter *paint, point *ring, size_t count) {
    for (size_t i = 0; i < count; i++) ring[i] = to_view(paint->renderer, ring[i], ring[i]);
    if (!is_convex(ring, count)) {
        fill_by_rows(paint, ring, count);
        return;
    }
    for (size_t i = 1; i + 1 < count; i += 2) put(paint, ring[0], ring[i], ring[i + 1], ring[(i + 2) % count]);
}

void neap_brush_polygon(neap_renderer *renderer, const double *points, size_t count, const neap_ink *ink) {
    painter paint = dip(renderer, ink);
    point *ring = neap_alloc(count + 1, sizeof *ring);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        point at = point_at(points, i), next = point_at(points, (i + 1) % count);
        if (at.x != next.x || at.y != next.y) ring[distinct++] = at;
    }
    if (ink->outline > 0) outline_polygon(&paint, ring, distinct, ink->outline);
    if (ink->outline == 0 && distinct >= 3) fill_polygon(&paint, ring, distinct);
    free(ring);
}
