#include "render/shapes.h"

#include "render/fills.h"

enum { FEWEST_SIDES = 12, MOST_SIDES = 512 };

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

/* For pixel art it goes onto a whole pixel, so a moving shape keeps its form. */
static neap_point to_view(const neap_renderer *renderer, double x, double y) {
    const neap_brush *brush = &renderer->brush;
    neap_shape placed = neap_shape_in(&brush->space, &(neap_shape){.x = x, .y = y});
    if (brush->lens.snaps) {
        placed.x = neap_snap(placed.x);
        placed.y = neap_snap(placed.y);
    }
    return (neap_point){placed.x + brush->lens.shift_x, placed.y + brush->lens.shift_y};
}

static double length_in_view(const neap_renderer *renderer, double length) {
    return length * hypot(renderer->brush.space.across_x, renderer->brush.space.across_y);
}

/* How a stroke looks across: at `strength` as far as `solid` from its middle, and gone at `edge`. */
typedef struct {
    double solid, edge, strength;
} profile;

/* One that is too thin for its two fringes is widened, and fainter to match. */
static profile profile_of(double width, double fringe) {
    double half = fmax(width / 2, fringe);
    return (profile){half - fringe, half + fringe, half > width / 2 ? width / 2 / half : 1};
}

/* A piece of a stroke. Each end has a middle, and a way from there to the side. */
static void fill_band(const neap_paint *paint, const neap_point middles[2], const neap_point ways[2], profile across) {
    const double places[] = {-across.edge, -across.solid, across.solid, across.edge};
    const double strengths[] = {0, across.strength, across.strength, 0};
    for (int i = 0; i < 3; i++)
        if (places[i + 1] > places[i])
            neap_fill_quad(paint, neap_moved(middles[0], ways[0], places[i]),
                           neap_moved(middles[1], ways[1], places[i]), neap_moved(middles[1], ways[1], places[i + 1]),
                           neap_moved(middles[0], ways[0], places[i + 1]), strengths[i], strengths[i + 1]);
}

static void fill_disc(const neap_paint *paint, neap_point centre, const neap_point *ways, int sides, double radius) {
    profile across = profile_of(radius * 2, paint->fringe);
    double strength = across.strength * across.strength;
    for (int i = 0; i < sides; i++) {
        neap_point from = neap_moved(centre, ways[i], across.solid), to = neap_moved(centre, ways[i + 1], across.solid);
        if (i % 2 == 0)
            neap_fill_quad(paint, centre, from, to, neap_moved(centre, ways[i + 2], across.solid), strength, strength);
        if (across.edge > across.solid)
            neap_fill_quad(paint, from, to, neap_moved(centre, ways[i + 1], across.edge),
                           neap_moved(centre, ways[i], across.edge), strength, 0);
    }
}

void neap_brush_circle(neap_renderer *renderer, double x, double y, double radius, const neap_ink *ink) {
    neap_point centre = to_view(renderer, x, y);
    double reach = length_in_view(renderer, radius), width = length_in_view(renderer, ink->outline);
    const neap_lens *lens = &renderer->view_lens;
    if (!(reach > 0 && fabs(centre.x - lens->width / 2) < lens->width / 2 + reach &&
          fabs(centre.y - lens->height / 2) < lens->height / 2 + reach))
        return;

    /* So many sides stay within a seventh of a pixel of the circle. A multiple of four keeps it symmetric. */
    int sides = 4 * (int)fmin(MOST_SIDES / 4.0, fmax(FEWEST_SIDES / 4.0, ceil(1.5 * sqrt(reach * renderer->scale_x))));
    neap_point ways[MOST_SIDES + 1], turn = {cos(2 * M_PI / sides), sin(2 * M_PI / sides)}, way = {1, 0};
    for (int i = 0; i < sides; i++) {
        ways[i] = way;
        way = (neap_point){way.x * turn.x - way.y * turn.y, way.x * turn.y + way.y * turn.x};
    }
    ways[sides] = (neap_point){1, 0};
    const neap_point corners[] = {{centre.x - reach, centre.y - reach}, {centre.x + reach, centre.y + reach}};
    neap_paint paint = neap_paint_for(renderer, ink->color, corners, 2);
    profile across = profile_of(width, paint.fringe);
    double middle = reach - width / 2;
    if (width == 0 || across.edge >= middle) {
        fill_disc(&paint, centre, ways, sides, reach);
        return;
    }
    for (int i = 0; i < sides; i++) {
        const neap_point middles[] = {neap_moved(centre, ways[i], middle), neap_moved(centre, ways[i + 1], middle)};
        fill_band(&paint, middles, &ways[i], across);
    }
}

static neap_point point_at(const neap_renderer *renderer, const double *points, size_t index) {
    return to_view(renderer, points[index * 2], points[index * 2 + 1]);
}

/* A stroke that goes straight across or down has no steps to hide, and smoothing would only blur it. */
static double fringe_between(const neap_renderer *renderer, neap_point from, neap_point to) {
    return from.x == to.x || from.y == to.y ? 0 : neap_fringe(renderer);
}

void neap_brush_line(neap_renderer *renderer, const double *points, const neap_ink *ink) {
    const neap_point ends[] = {point_at(renderer, points, 0), point_at(renderer, points, 1)};
    neap_point way = neap_normal(ends[0], ends[1]);
    double fringe = fringe_between(renderer, ends[0], ends[1]);
    profile across = profile_of(length_in_view(renderer, ink->outline), fringe);
    double half = across.solid + fringe;
    const neap_point ring[] = {neap_moved(ends[0], way, half), neap_moved(ends[1], way, half),
                               neap_moved(ends[1], way, -half), neap_moved(ends[0], way, -half)};
    neap_paint paint = neap_paint_for(renderer, ink->color, ring, 4);
    paint.fringe = fringe;
    neap_fill_polygon(&paint, ring, 4, across.strength);
}

/* Too sharp a corner is left square. */
static void outline_polygon(const neap_paint *paint, const neap_point *ring, size_t count, double width) {
    for (size_t i = 0; i < count; i++) {
        const neap_point ends[] = {ring[i], ring[(i + 1) % count]};
        neap_point own = neap_normal(ends[0], ends[1]), ways[] = {own, own};
        neap_mitre(own, neap_normal(ring[(i + count - 1) % count], ends[0]), &ways[0]);
        neap_mitre(own, neap_normal(ends[1], ring[(i + 2) % count]), &ways[1]);
        fill_band(paint, ends, ways, profile_of(width, fringe_between(paint->renderer, ends[0], ends[1])));
    }
}

void neap_brush_polygon(neap_renderer *renderer, const double *points, size_t count, const neap_ink *ink) {
    neap_point *ring = neap_alloc(count + 1, sizeof *ring);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        neap_point at = point_at(renderer, points, i), next = point_at(renderer, points, (i + 1) % count);
        if (at.x != next.x || at.y != next.y) ring[distinct++] = at;
    }
    neap_paint paint = neap_paint_for(renderer, ink->color, ring, distinct);
    if (ink->outline > 0) outline_polygon(&paint, ring, distinct, length_in_view(renderer, ink->outline));
    if (ink->outline == 0) neap_fill_polygon(&paint, ring, distinct, 1);
    free(ring);
}
