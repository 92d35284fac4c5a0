/* Casts and overlaps. */
#include "physics/internal.h"

static bool admits(const neap_query_filter *filter, const neap_collider *collider) {
    if (collider->material.is_trigger && !filter->triggers) return false;
    if (collider->owner == filter->ignore || collider->entity == filter->ignore) return false;
    for (uint32_t i = 0; i < filter->layer_count; i++) {
        if (filter->layers[i] == collider->material.layer) return true;
    }
    return !filter->layers;
}

static void add_hit(neap_physics *physics, neap_query_hit hit) {
    hit.serial = physics->world->entities[hit.entity].serial;
    NEAP_PUSH(physics->hits, hit);
}

static int compare(double a, double b) { return (a > b) - (a < b); }

static int by_distance(const void *left, const void *right) {
    const neap_query_hit *a = left, *b = right;
    int order = compare(a->distance, b->distance);
    return order ? order : compare(a->serial, b->serial);
}

static int by_entity(const void *left, const void *right) {
    const neap_query_hit *a = left, *b = right;
    int order = compare(a->serial, b->serial);
    return order ? order : compare(a->distance, b->distance);
}

/* Keeps the nearest hit on each entity, and puts them nearest first, then oldest first. */
static uint32_t order_hits(neap_physics *physics) {
    neap_query_hit *hits = physics->hits.items;
    size_t kept = physics->hits.count > 0;
    if (physics->hits.count < 2) return (uint32_t)kept;
    qsort(hits, physics->hits.count, sizeof *hits, by_entity);
    for (size_t i = 1; i < physics->hits.count; i++) {
        if (hits[i].entity != hits[kept - 1].entity) hits[kept++] = hits[i];
    }
    qsort(hits, kept, sizeof *hits, by_distance);
    return (uint32_t)kept;
}

static void find_near(neap_physics *physics, cpBB bounds) {
    physics->found.count = 0;
    neap_statics_query(physics, bounds, &physics->found);
    neap_tree_query(&physics->moving_tree, bounds, &physics->found);
}

static double distance_to(const neap_convex *convex, const neap_shape *shape) {
    neap_convex target;
    neap_convex_of(&target, shape->cp);
    return neap_convex_gap(convex, &target).distance;
}

typedef struct {
    neap_physics *physics;
    const neap_cast *cast;
    const neap_query_filter *filter;
    neap_convex start;
} caster;

/* Whether a ray came to `point` from inside the same entity, as from one piece of a polygon into the next. */
static bool is_inner_face(const caster *self, const neap_shape *shape, cpVect point) {
    neap_convex before;
    cpVect direction = cpv(self->cast->direction_x, self->cast->direction_y);
    neap_convex_circle(&before, cpvsub(point, cpvmult(direction, 1e-4)), 0);
    find_near(self->physics, cpBBNewForCircle(point, 1e-3));
    for (size_t i = 0; i < self->physics->found.count; i++) {
        const neap_shape *other = self->physics->found.items[i];
        bool is_sibling = other != shape && other->collider->entity == shape->collider->entity;
        if (is_sibling && admits(self->filter, other->collider) && distance_to(&before, other) < -1e-9) return true;
    }
    return false;
}

static void cast_at(neap_tree_path *path, neap_shape *shape) {
    const caster *self = path->self;
    if (!admits(self->filter, shape->collider)) return;
    neap_convex target;
    neap_impact impact;
    neap_convex_of(&target, shape->cp);
    neap_cast_result result = neap_convex_cast(&self->start, path->motion, &target, 0, &impact);
    if (result == NEAP_CAST_STARTS_INSIDE && path->radius > 0) {
        neap_gap gap = neap_convex_gap(&self->start, &target);
        impact = (neap_impact){0, gap.normal};
        if (gap.distance > -path->radius && cpvdot(gap.normal, path->motion) < 0) result = NEAP_CAST_HITS;
    }
    if (result != NEAP_CAST_HITS || impact.fraction > path->reach) return;

    cpVect normal = impact.normal, centre = cpvadd(path->from, cpvmult(path->motion, impact.fraction));
    cpVect point = cpvsub(centre, cpvmult(normal, path->radius));
    bool may_be_inner = path->radius == 0 && impact.fraction > 0 && shape->collider->shape_count > 1;
    if (may_be_inner && is_inner_face(self, shape, point)) return;
    double distance = impact.fraction * self->cast->distance;
    add_hit(self->physics, (neap_query_hit){shape->collider->owner, point.x, point.y, normal.x, normal.y, distance, 0});
    if (!self->cast->all) path->reach = impact.fraction;
}

uint32_t neap_physics_cast(neap_physics *physics, const neap_cast *cast, const neap_query_filter *filter) {
    neap_nodes_flush(physics);
    physics->hits.count = 0;
    caster self = {.physics = physics, .cast = cast, .filter = filter};
    cpVect from = cpv(cast->x, cast->y), motion = cpvmult(cpv(cast->direction_x, cast->direction_y), cast->distance);
    neap_convex_circle(&self.start, from, cast->radius);
    neap_tree_path path = {from, motion, cast->radius, 1, cast_at, &self};
    neap_statics_follow(physics, &path);
    neap_tree_follow(&physics->moving_tree, &path);
    uint32_t count = order_hits(physics);
    return cast->all || !count ? count : 1;
}

/* A point counts on the edge of a shape too, or one on the join of two would be in neither. An area must overlap. */
static uint32_t overlap(neap_physics *physics, const neap_convex *convex, cpBB bounds,
                        const neap_query_filter *filter) {
    double limit = cpBBArea(bounds) > 0 ? -1e-9 : 1e-9;
    neap_nodes_flush(physics);
    physics->hits.count = 0;
    find_near(physics, bounds);
    for (size_t i = 0; i < physics->found.count; i++) {
        const neap_shape *shape = physics->found.items[i];
        if (admits(filter, shape->collider) && distance_to(convex, shape) < limit)
            add_hit(physics, (neap_query_hit){.entity = shape->collider->owner});
    }
    return order_hits(physics);
}

uint32_t neap_physics_overlap_circle(neap_physics *physics, double x, double y, double radius,
                                     const neap_query_filter *filter) {
    neap_convex circle;
    neap_convex_circle(&circle, cpv(x, y), radius);
    return overlap(physics, &circle, cpBBNewForCircle(cpv(x, y), radius), filter);
}

uint32_t neap_physics_overlap_box(neap_physics *physics, double x, double y, double width, double height,
                                  const neap_query_filter *filter) {
    neap_convex box;
    cpBB bounds = cpBBNewForExtents(cpv(x, y), width / 2, height / 2);
    neap_convex_box(&box, bounds);
    return overlap(physics, &box, bounds, filter);
}

const neap_query_hit *neap_physics_hits(const neap_physics *physics) { return physics->hits.items; }
