/* Sweeping a controller's box. */
#include "physics/controller.h"

/* Controllers that are this far into one another were put there, and may part in any direction. */
static const double ENTANGLED = 1;

/* How far ahead a controller notes the scenery, so that it need not search the tree in every step. */
static const double SURVEY_SECONDS = 0.3, MOST_SURVEYED = 64;

enum { MAX_ESCAPE_HOPS = 16 };

neap_mover neap_mover_begin(neap_controller *controller) {
    return (neap_mover){
        .controller = controller,
        .physics = controller->body.physics,
        .at = controller->body.cp.p,
        .covered = NEAP_NOWHERE,
        .last_mode = NEAP_DYNAMIC,
    };
}

void neap_mover_end(const neap_mover *mover) {
    neap_body *body = &mover->controller->body;
    cpVect at = neap_bounded_vector(mover->at, NEAP_MAX_COORDINATE);
    if (cpveql(at, body->cp.p)) return;
    /* The room is for its next step too, which is likely to be the same again. */
    neap_shape_make_room(body->shapes.items[0], cpvmult(cpvsub(at, body->cp.p), 2), 1);
    neap_body_place(body, at, 0);
    neap_links_find(mover->physics);
    mover->controller->has_felt = false;
}

neap_surface neap_surface_of(const neap_controller *controller, cpVect normal) {
    if (controller->settings.top_down) return NEAP_WALL;
    return -normal.y >= controller->floor_cosine ? NEAP_FLOOR : normal.y > 0.7 ? NEAP_CEILING : NEAP_WALL;
}

static cpBB bounds_at(const neap_mover *mover, cpVect at, double skin) {
    return cpBBNewForExtents(at, mover->controller->half.x - skin, mover->controller->half.y - skin);
}

void neap_mover_box(const neap_mover *mover, cpVect at, double skin, neap_convex *box) {
    neap_convex_box(box, bounds_at(mover, at, skin));
}

/* Replaces physics->nearby with the shapes of one tree that could block the controller. */
static void find_solids(const neap_controller *controller, const neap_tree *tree, cpBB bounds) {
    neap_physics *physics = controller->body.physics;
    neap_shape_list *nearby = &physics->nearby;
    const neap_shape *own = controller->body.shapes.items[0];
    size_t kept = nearby->count = 0;
    if (tree == &physics->static_tree)
        neap_statics_query(physics, bounds, nearby);
    else
        neap_tree_query(tree, bounds, nearby);
    for (size_t i = 0; i < nearby->count; i++) {
        neap_shape *shape = nearby->items[i];
        if (shape != own && !shape->collider->material.is_trigger && neap_shapes_may_meet(physics, own, shape))
            nearby->items[kept++] = shape;
    }
    nearby->count = kept;
}

static bool knows_scenery(const neap_controller *controller, cpBB bounds) {
    const neap_physics *physics = controller->body.physics;
    if (physics->scenery_changes - controller->scenery_changes > NEAP_CHANGES_KEPT) return false;
    for (uint64_t i = controller->scenery_changes; i < physics->scenery_changes; i++) {
        if (cpBBIntersects(physics->changed_scenery[i % NEAP_CHANGES_KEPT], controller->scenery_bounds)) return false;
    }
    return cpBBContainsBB(controller->scenery_bounds, bounds);
}

static void survey_scenery(neap_controller *controller, cpBB bounds) {
    const neap_physics *physics = controller->body.physics;
    cpVect velocity = cpv(controller->state.velocity_x, controller->state.velocity_y);
    cpVect ahead = neap_bounded_vector(cpvmult(velocity, SURVEY_SECONDS), MOST_SURVEYED);
    controller->scenery_bounds = neap_bounds_grown(neap_bounds_swept(bounds, ahead), 8);
    find_solids(controller, &physics->static_tree, controller->scenery_bounds);
    controller->scenery.count = 0;
    for (size_t i = 0; i < physics->nearby.count; i++)
        NEAP_PUSH(controller->scenery, (neap_landmark){physics->nearby.items[i]->room, physics->nearby.items[i]});
}

const neap_shape_list *neap_mover_gather(neap_mover *mover, cpBB bounds) {
    neap_controller *controller = mover->controller;
    neap_physics *physics = mover->physics;
    if (cpBBContainsBB(mover->covered, bounds)) return &physics->nearby;
    mover->covered = bounds = neap_bounds_grown(bounds, 1);
    if (!knows_scenery(controller, bounds)) survey_scenery(controller, bounds);
    controller->scenery_changes = physics->scenery_changes;
    const neap_shape *own = controller->body.shapes.items[0];
    physics->nearby.count = 0;
    if (own->is_crowded || physics->moved.count || !cpBBContainsBB(own->room, bounds))
        find_solids(controller, &physics->moving_tree, bounds);
    mover->has_company |= physics->nearby.count > 0;
    for (size_t i = 0; i < controller->scenery.count; i++) {
        const neap_landmark *landmark = &controller->scenery.items[i];
        if (cpBBIntersects(landmark->bounds, bounds)) NEAP_PUSH(physics->nearby, landmark->shape);
    }
    return &physics->nearby;
}

static bool blocks(const neap_mover *mover, const neap_shape *shape, const neap_convex *box, cpVect motion,
                   neap_impact *impact, bool *inside) {
    bool one_way = shape->collider->material.one_way;
    if (shape->body->mode > mover->last_mode || shape->body == mover->ignored) return false;
    if (one_way && mover->ignores_one_way) return false;
    neap_convex target;
    neap_convex_of(&target, shape->cp);
    neap_cast_result result = neap_convex_cast(box, motion, &target, 0, impact);
    *inside = result == NEAP_CAST_STARTS_INSIDE;
    if (result == NEAP_CAST_MISSES) return false;
    if (one_way) return !*inside && impact->normal.y < NEAP_ONE_WAY_NORMAL;
    if (*inside) {
        neap_gap gap = neap_convex_gap(box, &target);
        *impact = (neap_impact){0, gap.normal};
        if (shape->body->mode == NEAP_CHARACTER && gap.distance < -ENTANGLED) return false;
        if (cpvdot(gap.normal, motion) > -1e-9) return false;
    }
    if (!neap_is_dynamic(shape->body)) return true;
    /* Bodies lean on it a little askew. One at its side must not hide the floor, nor one on its head stop a walk. */
    neap_surface surface = neap_surface_of(mover->controller, impact->normal);
    if (mover->seeks_floor) return surface == NEAP_FLOOR;
    return surface != NEAP_CEILING || mover->controller->state.velocity_y < 0;
}

/* Between two things that are met at once: the one met more squarely, and then the one nearer to its middle. */
static bool is_preferred(const neap_mover *mover, cpVect direction, const neap_obstacle *a, const neap_obstacle *b) {
    double squarer = cpvdot(cpvsub(b->normal, a->normal), direction);
    if (fabs(squarer) > 1e-9) return squarer > 0;
    return cpvdistsq(cpBBClampVect(a->shape->cp->bb, mover->at), mover->at) <
           cpvdistsq(cpBBClampVect(b->shape->cp->bb, mover->at), mover->at);
}

bool neap_mover_look(neap_mover *mover, cpVect motion, neap_obstacle *obstacle) {
    double length = cpvlength(motion), reach = length + 4 * NEAP_SKIN, nearest = INFINITY;
    if (length < 1e-9) return false;
    cpVect direction = cpvmult(motion, 1 / length), way = cpvmult(direction, reach);
    cpBB path = neap_bounds_swept(bounds_at(mover, mover->at, NEAP_SKIN), way);
    const neap_shape_list *nearby = neap_mover_gather(mover, path);
    neap_convex box;
    neap_mover_box(mover, mover->at, NEAP_SKIN, &box);
    for (size_t i = 0; i < nearby->count; i++) {
        neap_shape *shape = nearby->items[i];
        neap_impact impact;
        bool inside;
        if (!cpBBIntersects(path, shape->cp->bb) || !blocks(mover, shape, &box, way, &impact, &inside)) continue;
        double distance = impact.fraction * reach;
        double skin = NEAP_SKIN * (fabs(impact.normal.x) + fabs(impact.normal.y)) / -cpvdot(impact.normal, direction);
        neap_obstacle found = {shape, impact.normal, inside ? 0 : distance - skin};
        if (distance > nearest + 1e-7) continue;
        if (distance > nearest - 1e-7 && !is_preferred(mover, direction, &found, obstacle)) continue;
        nearest = distance;
        *obstacle = found;
    }
    return nearest < INFINITY && obstacle->distance < length;
}

/* Takes off the rounding of a sweep, so that standing on a floor at 0 reads as exactly that. */
static cpVect flush_with(const neap_mover *mover, const neap_obstacle *obstacle) {
    cpVect at = mover->at, half = mover->controller->half, normal = obstacle->normal;
    cpBB box = obstacle->shape->cp->bb;
    double x = normal.x < 0 ? box.l - half.x : box.r + half.x, y = normal.y < 0 ? box.b - half.y : box.t + half.y;
    if (fabs(normal.x) > 0.99 && fabs(x - at.x) < 1e-6) at.x = x;
    if (fabs(normal.y) > 0.99 && fabs(y - at.y) < 1e-6) at.y = y;
    return at;
}

void neap_mover_reach(neap_mover *mover, cpVect direction, double distance, const neap_obstacle *obstacle) {
    if (fabs(distance) > 1e-9) mover->at = cpvadd(mover->at, cpvmult(direction, distance));
    mover->at = flush_with(mover, obstacle);
}

bool neap_mover_advance(neap_mover *mover, cpVect *motion, neap_obstacle *obstacle) {
    if (!neap_mover_look(mover, *motion, obstacle)) {
        mover->at = cpvadd(mover->at, *motion);
        *motion = cpvzero;
        return false;
    }
    double share = cpfmax(obstacle->distance, 0) / cpvlength(*motion);
    neap_mover_reach(mover, cpvnormalize(*motion), cpfmax(obstacle->distance, 0), obstacle);
    *motion = cpvmult(*motion, 1 - share);
    return true;
}

/* What the box is in, of the scenery, at some place. */
typedef struct {
    bool any, in_static;
    neap_gap deepest;
    double way_out; /* Along a direction: far enough to be out of all of these. */
} burial;

static burial burial_at(neap_mover *mover, cpVect at, cpVect direction) {
    burial found = {0};
    cpBB bounds = bounds_at(mover, at, NEAP_SKIN);
    const neap_shape_list *nearby = neap_mover_gather(mover, bounds);
    for (size_t i = 0; i < nearby->count; i++) {
        const neap_shape *shape = nearby->items[i];
        if (!cpBBIntersects(bounds, shape->cp->bb)) continue;
        if (shape->body->mode > NEAP_KINEMATIC || shape->collider->material.one_way) continue;
        neap_convex box, target;
        neap_convex_box(&box, bounds);
        neap_convex_of(&target, shape->cp);
        neap_gap gap = neap_convex_gap(&box, &target);
        if (gap.distance >= 0) continue;
        found.any = true;
        found.in_static |= shape->body->mode == NEAP_STATIC;
        if (gap.distance < found.deepest.distance) found.deepest = gap;

        /* The way out is found by coming back from beyond it. */
        cpBB both = cpBBMerge(bounds, shape->cp->bb);
        double beyond = (both.r - both.l) + (both.t - both.b);
        neap_impact impact;
        neap_mover_box(mover, cpvadd(at, cpvmult(direction, beyond)), 0, &box);
        if (neap_convex_cast(&box, cpvmult(direction, -beyond), &target, 0, &impact) == NEAP_CAST_HITS)
            found.way_out = cpfmax(found.way_out, beyond * (1 - impact.fraction));
    }
    return found;
}

static double way_out(neap_mover *mover, cpVect direction) {
    double distance = 0;
    for (int hop = 0; hop < MAX_ESCAPE_HOPS; hop++) {
        burial found = burial_at(mover, cpvadd(mover->at, cpvmult(direction, distance)), direction);
        if (!found.any) return distance;
        distance += found.way_out;
    }
    return INFINITY;
}

void neap_mover_escape(neap_mover *mover) {
    burial found = burial_at(mover, mover->at, cpv(0, -1));
    if (!found.any) return;
    const cpVect directions[] = {{0, -1}, found.deepest.normal, {-1, 0}, {1, 0}, {0, 1}};
    double size = 2 * cpfmax(mover->controller->half.x, mover->controller->half.y);
    /* One that a kinematic body crushes is let out only by a short way that leads through no wall. */
    double least = found.in_static ? INFINITY : size;
    cpVect best = cpvzero;
    neap_mode last_mode = mover->last_mode;
    mover->last_mode = NEAP_STATIC;
    for (size_t i = 0; i < NEAP_COUNT(directions); i++) {
        double distance = way_out(mover, directions[i]), cost = distance;
        neap_obstacle wall;
        if (cost >= least) continue;
        if (neap_mover_look(mover, cpvmult(directions[i], distance - NEAP_SKIN / 2), &wall)) cost += size;
        if (cost >= least) continue;
        least = cost;
        best = cpvmult(directions[i], distance);
    }
    mover->last_mode = last_mode;
    mover->at = cpvadd(mover->at, best);
}
