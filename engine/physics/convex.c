#include "physics/convex.h"

typedef struct cpSplittingPlane corner;

/* Nearer than this is touching. It is just above the spacing of doubles at the edge of the world. */
static const double TOUCH = 2e-7;

enum { MAX_ADVANCES = 48 };

void neap_convex_box(neap_convex *convex, cpBB box) {
    convex->borrowed = NULL;
    convex->own[0] = (corner){{box.r, box.b}, {0, -1}};
    convex->own[1] = (corner){{box.r, box.t}, {1, 0}};
    convex->own[2] = (corner){{box.l, box.t}, {0, 1}};
    convex->own[3] = (corner){{box.l, box.b}, {-1, 0}};
    convex->count = 4;
    convex->is_box = true;
    convex->radius = 0;
}

void neap_convex_circle(neap_convex *convex, cpVect centre, double radius) {
    convex->borrowed = NULL;
    convex->own[0] = (corner){centre, cpvzero};
    convex->count = 1;
    convex->is_box = false;
    convex->radius = radius;
}

/* A rectangle with no thickness: its ends need normals too, to tell it from the whole line. */
static void from_segment(neap_convex *convex, const cpSegmentShape *segment) {
    cpVect along = cpvperp(segment->tn);
    convex->borrowed = NULL;
    convex->own[0] = (corner){segment->tb, segment->tn};
    convex->own[1] = (corner){segment->tb, along};
    convex->own[2] = (corner){segment->ta, cpvneg(segment->tn)};
    convex->own[3] = (corner){segment->ta, cpvneg(along)};
    convex->count = 4;
    convex->is_box = false;
    convex->radius = segment->r;
}

void neap_convex_of(neap_convex *convex, const cpShape *shape) {
    if (shape->klass->type == CP_CIRCLE_SHAPE) {
        const cpCircleShape *circle = (const cpCircleShape *)shape;
        neap_convex_circle(convex, circle->tc, circle->r);
    } else if (shape->klass->type == CP_SEGMENT_SHAPE) {
        from_segment(convex, (const cpSegmentShape *)shape);
    } else {
        const cpPolyShape *polygon = (const cpPolyShape *)shape;
        convex->borrowed = polygon->planes;
        convex->count = polygon->count;
        convex->radius = polygon->r;
        const corner *c = polygon->planes;
        convex->is_box = polygon->count == 4 && polygon->r == 0 && c[0].n.y == -1 && c[1].n.x == 1 && c[2].n.y == 1 &&
                         c[3].n.x == -1;
    }
}

static int face_count(const neap_convex *convex) { return convex->count > 1 ? convex->count : 0; }

/* Two upright boxes have the same four normals, so one's faces tell everything. */
static int extra_face_count(const neap_convex *a, const neap_convex *b) {
    return a->is_box && b->is_box ? 0 : face_count(a);
}

/* How far the lowest corner of `convex` is above `face`. */
static inline double height_above(const neap_convex *convex, cpVect shift, const corner *face) {
    const corner *corners = neap_convex_corners(convex);
    cpVect base = cpvsub(face->v0, shift);
    if (convex->is_box) {
        cpVect lowest = cpv(corners[face->n.x > 0 ? 2 : 0].v0.x, corners[face->n.y > 0 ? 0 : 2].v0.y);
        return cpvdot(cpvsub(lowest, base), face->n);
    }
    double lowest = INFINITY;
    for (int i = 0; i < convex->count; i++) lowest = cpfmin(lowest, cpvdot(cpvsub(corners[i].v0, base), face->n));
    return lowest;
}

double neap_convex_extent(const neap_convex *convex, cpVect direction) {
    return convex->radius - height_above(convex, cpvzero, &(corner){cpvzero, cpvneg(direction)});
}

/* The shortest vector from an edge of `edges` to a corner of `points`, if it is shorter than `shortest`. */
static cpVect shortest_link(const neap_convex *points, cpVect shift, const neap_convex *edges, cpVect shortest) {
    const corner *from = neap_convex_corners(edges), *to = neap_convex_corners(points);
    for (int i = 0, before = edges->count - 1; i < edges->count; before = i++) {
        cpVect edge = cpvsub(from[i].v0, from[before].v0);
        double length = cpvlengthsq(edge);
        for (int j = 0; j < points->count; j++) {
            cpVect link = cpvsub(cpvadd(to[j].v0, shift), from[before].v0);
            if (length > 0) link = cpvsub(link, cpvmult(edge, cpfclamp01(cpvdot(link, edge) / length)));
            if (cpvlengthsq(link) < cpvlengthsq(shortest)) shortest = link;
        }
    }
    return shortest;
}

static neap_gap gap_at(const neap_convex *a, cpVect shift, const neap_convex *b) {
    neap_gap gap = {-INFINITY, {0, -1}};
    const corner *faces = neap_convex_corners(b);
    for (int i = 0; i < face_count(b); i++) {
        double height = height_above(a, shift, &faces[i]);
        if (height > gap.distance) gap = (neap_gap){height, faces[i].n};
    }
    faces = neap_convex_corners(a);
    for (int i = 0; i < extra_face_count(a, b); i++) {
        double height = height_above(b, cpvneg(shift), &faces[i]);
        if (height > gap.distance) gap = (neap_gap){height, cpvneg(faces[i].n)};
    }
    double radius = a->radius + b->radius;
    if (gap.distance == -INFINITY || (radius > 0 && gap.distance > 0)) {
        cpVect link = shortest_link(a, shift, b, cpv(INFINITY, 0));
        if (a->count > 1) link = cpvneg(shortest_link(b, cpvneg(shift), a, cpvneg(link)));
        double length = cpvlength(link);
        /* Where a face is nearest, its own normal is the exact one. */
        if (length > gap.distance + TOUCH)
            gap = (neap_gap){length, length > 0 ? cpvmult(link, 1 / length) : gap.normal};
    }
    gap.distance -= radius;
    return gap;
}

neap_gap neap_convex_gap(const neap_convex *a, const neap_convex *b) { return gap_at(a, cpvzero, b); }

/* The part of a motion during which no face keeps two shapes apart. */
typedef struct {
    double enter, leave;
    cpVect normal;
} passage;

static inline bool narrow(passage *span, double height, cpVect normal, cpVect motion) {
    double closing = -cpvdot(motion, normal);
    if (closing > 0) {
        if (height > closing) return false;
        double enter = height / closing;
        if (enter > span->enter) *span = (passage){enter, span->leave, normal};
    } else if (height > TOUCH) {
        return false;
    } else if (closing < 0) {
        span->leave = cpfmin(span->leave, (height - TOUCH) / closing);
    }
    return span->enter <= span->leave;
}

/* Newton's method. The gap is convex along a straight path, so no step overshoots. */
static neap_cast_result advance(const neap_convex *a, cpVect motion, const neap_convex *b, double depth,
                                neap_impact *impact) {
    for (int i = 0; i < MAX_ADVANCES; i++) {
        neap_gap gap = gap_at(a, cpvmult(motion, impact->fraction), b);
        double left = gap.distance + depth, closing = -cpvdot(motion, gap.normal);
        if (impact->fraction == 0 && left < -TOUCH) return NEAP_CAST_STARTS_INSIDE;
        if (closing <= 0) return NEAP_CAST_MISSES;
        impact->normal = gap.normal;
        if (left < TOUCH) break;
        impact->fraction += left / closing;
        if (impact->fraction > 1) return NEAP_CAST_MISSES;
    }
    return NEAP_CAST_HITS;
}

neap_cast_result neap_convex_cast(const neap_convex *a, cpVect motion, const neap_convex *b, double depth,
                                  neap_impact *impact) {
    double radius = a->radius + b->radius, reach = radius - depth;
    passage span = {-INFINITY, INFINITY, {0, -1}};
    const corner *faces = neap_convex_corners(b);
    for (int i = 0; i < face_count(b); i++) {
        if (!narrow(&span, height_above(a, cpvzero, &faces[i]) - reach, faces[i].n, motion)) return NEAP_CAST_MISSES;
    }
    faces = neap_convex_corners(a);
    for (int i = 0; i < extra_face_count(a, b); i++) {
        double height = height_above(b, cpvzero, &faces[i]) - reach;
        if (!narrow(&span, height, cpvneg(faces[i].n), motion)) return NEAP_CAST_MISSES;
    }
    *impact = (neap_impact){cpfmax(span.enter, 0), span.normal};
    if (radius > 0) return advance(a, motion, b, depth, impact);
    bool inside = span.enter == -INFINITY || span.enter * cpvdot(motion, span.normal) > TOUCH;
    return inside ? NEAP_CAST_STARTS_INSIDE : NEAP_CAST_HITS;
}

/* The stretch, measured across `normal`, of the corners that lie furthest along it. */
static void leading_edge(const neap_convex *convex, cpVect normal, cpVect across, double *low, double *high) {
    const corner *corners = neap_convex_corners(convex);
    double level = neap_convex_extent(convex, normal) - convex->radius - 1e-3;
    *low = INFINITY;
    *high = -INFINITY;
    for (int i = 0; i < convex->count; i++) {
        if (cpvdot(corners[i].v0, normal) < level) continue;
        *low = cpfmin(*low, cpvdot(corners[i].v0, across));
        *high = cpfmax(*high, cpvdot(corners[i].v0, across));
    }
}

int neap_convex_meeting(const neap_convex *a, cpVect shift, const neap_convex *b, cpVect normal, cpVect *point) {
    cpVect across = cpvperp(normal);
    double a_low, a_high, b_low, b_high;
    leading_edge(a, cpvneg(normal), across, &a_low, &a_high);
    leading_edge(b, normal, across, &b_low, &b_high);
    double low = cpfmax(a_low + cpvdot(shift, across), b_low), high = cpfmin(a_high + cpvdot(shift, across), b_high);
    *point = cpvadd(cpvmult(normal, neap_convex_extent(b, normal)), cpvmult(across, (low + high) / 2));
    return high - low > 1e-3 ? 2 : 1;
}
