/* Chipmunk's shapes for a collider, and their room in the trees. */
#include "physics/internal.h"
#include "physics/polygon.h"

/* A part that is scaled thinner than this, or further out than this, has no shape: its normals would be noise. */
static const double THINNEST = 1e-4, FURTHEST = 4.0 * NEAP_MAX_COORDINATE;

/* The spare room around a shape that moves, so that it need not be filed anew in each step. */
static const double ELBOW_ROOM = 1.5, STEPS_AHEAD = 4, MOST_AHEAD = 32;

/* Chipmunk multiplies by the length's reciprocal, which leaves the normal of a level floor just short of 1. */
static cpVect normal_of(cpVect from, cpVect to) {
    double length = cpvdist(from, to);
    return cpv((to.y - from.y) / length, (from.x - to.x) / length);
}

static cpShape *make_segment(cpBody *body, cpVect from, cpVect to, double radius) {
    cpShape *shape = cpSegmentShapeNew(body, from, to, radius);
    ((cpSegmentShape *)shape)->n = normal_of(from, to);
    return shape;
}

static cpShape *make_polygon(cpBody *body, cpVect *points, uint32_t count, bool mirrored, double *thickness) {
    for (uint32_t i = 0, j = count - 1; mirrored && i < j; i++, j--) {
        cpVect kept = points[i];
        points[i] = points[j];
        points[j] = kept;
    }
    /* Sums over corners far from the origin lose a small polygon in their rounding. */
    cpVect relative[NEAP_MAX_PIECE_POINTS] = {{0}};
    for (uint32_t i = 0; i < count; i++) relative[i] = cpvsub(points[i], points[0]);
    double area = cpAreaForPoly((int)count, relative, 0);
    if (!(area > 0)) return NULL;
    cpVect centre = cpCentroidForPoly((int)count, relative);
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        cpVect side = cpvsub(relative[i], relative[before]);
        double height = cpvcross(cpvnormalize(side), cpvsub(centre, relative[i]));
        *thickness = cpfmin(*thickness, height);
    }
    if (!(*thickness >= THINNEST)) return NULL;
    cpShape *shape = cpPolyShapeNewRaw(body, (int)count, points, 0);
    for (uint32_t i = 0, before = count - 1; i < count; before = i++)
        ((cpPolyShape *)shape)->planes[count + i].n = normal_of(points[before], points[i]);
    double gyration = cpMomentForPoly(1, (int)count, relative, cpvneg(centre), 0);
    shape->massInfo = (struct cpShapeMassInfo){0, gyration, cpvadd(centre, points[0]), area};
    return shape;
}

static cpShape *make_round(cpBody *body, cpVect centre, double radius, double half_height, double *thickness) {
    *thickness = radius;
    if (radius < THINNEST) return NULL;
    cpVect spine = cpv(0, half_height - radius);
    if (spine.y < THINNEST) return cpCircleShapeNew(body, radius, centre);
    return make_segment(body, cpvsub(centre, spine), cpvadd(centre, spine), radius);
}

/* Also gives the distance from its centre to its nearest side. */
static cpShape *make_shape(const neap_collider *collider, const neap_part *part, double *thickness) {
    cpBody *body = &collider->body->cp;
    cpVect scale = collider->scale, points[NEAP_MAX_PIECE_POINTS] = {{0}};
    for (uint32_t i = 0; i < part->count; i++) {
        cpVect point = collider->points.items[part->first + i];
        points[i] = cpv(point.x * scale.x, point.y * scale.y);
        if (!(fabs(points[i].x) <= FURTHEST && fabs(points[i].y) <= FURTHEST)) return NULL;
    }
    cpVect half = cpv(fabs(points[1].x), fabs(points[1].y));
    *thickness = INFINITY;
    switch (part->kind) {
    case NEAP_PART_POLYGON: return make_polygon(body, points, part->count, scale.x * scale.y < 0, thickness);
    case NEAP_PART_CIRCLE: return make_round(body, points[0], cpfmax(half.x, half.y), 0, thickness);
    case NEAP_PART_CAPSULE: return make_round(body, points[0], half.x, half.y, thickness);
    default:
        *thickness = 0;
        return cpvnear(points[0], points[1], THINNEST) ? NULL : make_segment(body, points[0], points[1], 0);
    }
}

void neap_shapes_build(neap_collider *collider) {
    neap_body *body = collider->body;
    uint64_t *serial = collider->reserve ? &collider->reserve->serial : &collider->physics->serial;
    collider->shapes = neap_alloc(collider->parts.count, sizeof *collider->shapes);
    for (size_t i = 0; i < collider->parts.count; i++) {
        double thickness;
        cpShape *made = make_shape(collider, &collider->parts.items[i], &thickness);
        if (!made) continue;
        made->hashid = (cpHashValue)++ * serial;
        neap_shape *shape = &collider->shapes[collider->shape_count++];
        *shape = (neap_shape){.cp = made, .collider = collider, .body = body, .core = cpfmax(thickness / 2, 0.01)};
        if (body->mode != NEAP_STATIC) NEAP_ENLIST(body->shapes, shape, body_place);
        neap_shape_update(shape);
    }
}

static neap_tree *tree_of(const neap_shape *shape) {
    neap_physics *physics = shape->body->physics;
    if (shape->collider->reserve) return &shape->collider->reserve->tree;
    return shape->body->mode == NEAP_STATIC ? &physics->static_tree : &physics->moving_tree;
}

void neap_shape_note_change(const neap_shape *shape) {
    neap_physics *physics = shape->body->physics;
    if (shape->collider->reserve && shape != &shape->collider->reserve->stand_in) return;
    if (shape->body->mode == NEAP_STATIC && !shape->collider->material.is_trigger)
        physics->changed_scenery[physics->scenery_changes++ % NEAP_CHANGES_KEPT] = shape->room;
}

static void file(neap_shape *shape, cpBB needed, cpVect motion) {
    neap_tree *tree = tree_of(shape);
    if (shape->leaf) {
        neap_tree_remove(tree, shape->leaf);
        neap_shape_note_change(shape);
    }
    if (shape->body->mode == NEAP_STATIC) {
        /* Most never move. One that has moved once is likely to go on. */
        shape->room = neap_bounds_grown(needed, shape->leaf ? 4 * ELBOW_ROOM : NEAP_SLOP);
    } else {
        cpVect ahead = neap_bounded_vector(cpvmult(motion, STEPS_AHEAD), MOST_AHEAD);
        shape->room = neap_bounds_grown(neap_bounds_swept(needed, ahead), ELBOW_ROOM);
    }
    shape->leaf = neap_tree_insert(tree, shape, shape->room);
    neap_shape_note_change(shape);
    if (!shape->collider->reserve) NEAP_ENLIST(shape->body->physics->moved, shape, moved_place);
}

void neap_shape_update(neap_shape *shape) {
    const neap_collider *collider = shape->collider;
    cpTransform transform = shape->body->cp.transform;
    if (collider->is_offset) transform = cpTransformMult(transform, collider->local);
    cpBB needed = neap_bounds_grown(cpShapeUpdate(shape->cp, transform), NEAP_SLOP);
    if (!shape->leaf || !cpBBContainsBB(shape->room, needed)) file(shape, needed, shape->body->motion);
}

void neap_shape_make_room(neap_shape *shape, cpVect motion, double swing) {
    cpBB needed = neap_bounds_grown(neap_bounds_swept(shape->cp->bb, motion), NEAP_SLOP + swing), room = shape->room;
    double spare = (room.r - room.l) + (room.t - room.b) - (needed.r - needed.l) - (needed.t - needed.b);
    double wanted = 8 * ELBOW_ROOM + 2 * STEPS_AHEAD * (fabs(motion.x) + fabs(motion.y));
    if (spare > wanted || !cpBBContainsBB(room, needed)) file(shape, needed, motion);
}

void neap_shape_destroy(neap_shape *shape) {
    neap_physics *physics = shape->body->physics;
    while (shape->links) neap_link_destroy(physics, shape->links);
    neap_tree_remove(tree_of(shape), shape->leaf);
    neap_shape_note_change(shape);
    NEAP_DELIST(physics->moved, shape, moved_place);
    NEAP_DELIST(shape->body->shapes, shape, body_place);
    cpShapeFree(shape->cp);
}
