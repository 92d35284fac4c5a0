/* Distances and casts between convex shapes, which Chipmunk lacks: it only finds the points of shapes that overlap. */
#ifndef NEAP_PHYSICS_CONVEX_H
#define NEAP_PHYSICS_CONVEX_H

#include <chipmunk/chipmunk_private.h>
#include <stdbool.h>

/* A point, a segment or a polygon, rounded by `radius`. Each corner has the normal of the edge that ends at it. */
typedef struct {
    const struct cpSplittingPlane *borrowed; /* NULL when the corners are in `own`. */
    struct cpSplittingPlane own[4];
    int count;
    bool is_box; /* Upright and sharp, with its corners as neap_convex_box puts them. */
    double radius;
} neap_convex;

/* Borrows from the shape, as it was last placed. */
void neap_convex_of(neap_convex *convex, const cpShape *shape);
void neap_convex_box(neap_convex *convex, cpBB box);
void neap_convex_circle(neap_convex *convex, cpVect centre, double radius);

static inline const struct cpSplittingPlane *neap_convex_corners(const neap_convex *convex) {
    return convex->borrowed ? convex->borrowed : convex->own;
}

/* How far it extends along `direction`. */
double neap_convex_extent(const neap_convex *convex, cpVect direction);

typedef struct {
    double distance; /* Below 0 when they overlap. Between two sharp corners it may be too low, but keeps its sign. */
    cpVect normal;   /* From b towards a. */
} neap_gap;

neap_gap neap_convex_gap(const neap_convex *a, const neap_convex *b);

typedef enum { NEAP_CAST_MISSES, NEAP_CAST_HITS, NEAP_CAST_STARTS_INSIDE } neap_cast_result;

typedef struct {
    double fraction; /* Of the motion. */
    cpVect normal;   /* From b towards a. */
} neap_impact;

/* Moves `a` by `motion` until it is `depth` deep in `b`. */
neap_cast_result neap_convex_cast(const neap_convex *a, cpVect motion, const neap_convex *b, double depth,
                                  neap_impact *impact);

/* The middle of where `a`, moved by `shift`, meets the surface of `b`. Returns 2 if they meet along a line, else 1. */
int neap_convex_meeting(const neap_convex *a, cpVect shift, const neap_convex *b, cpVect normal, cpVect *point);

static inline cpBB neap_bounds_grown(cpBB box, double by) {
    return cpBBNew(box.l - by, box.b - by, box.r + by, box.t + by);
}

static inline cpBB neap_bounds_swept(cpBB box, cpVect motion) { return cpBBMerge(box, cpBBOffset(box, motion)); }

#endif
