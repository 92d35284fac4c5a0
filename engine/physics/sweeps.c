/* Moves the bodies by their velocities, without letting them through things.
 *
 * A body that would run into a shape stops just inside it and keeps its velocity, so that the next tick has a contact
 * to solve. Behind that stands a guarantee which holds whatever the solver does: the core of each shape, a circle at
 * its centre, never enters anything static. */
#include "physics/internal.h"

/* Less motion than this makes a shallow contact by itself. */
static const double SLOW = 2 * NEAP_SLOP;

/* A body with more motion than this would visibly sink into a slower one, so it looks out for those too. */
static const double FAST = 1.5;

enum { CORE_ATTEMPTS = 4, MAX_POSES = 64 };

typedef struct {
    double fraction;
    neap_body *body; /* NULL when the way is clear. */
    cpVect motion;   /* Of that body, at the place. */
} obstacle;

/* How far this tick takes the point of the body that is at `point`. */
static cpVect motion_at(const neap_body *body, cpVect point) {
    cpVect arm = cpvsub(point, body->cp.p);
    if (body->turn == 0 || cpveql(arm, cpvzero)) return body->motion;
    return cpvadd(body->motion, cpvsub(cpvrotate(arm, cpvforangle(body->turn)), arm));
}

static cpVect centre_of(const neap_shape *shape) {
    cpVect local = cpTransformPoint(shape->collider->local, shape->cp->massInfo.cog);
    return cpTransformPoint(shape->body->cp.transform, local);
}

/* The furthest that turning about the body's centre carries any point of the shape, per radian. */
static double arm_of(const neap_shape *shape) {
    cpVect centre = shape->body->cp.p;
    if (shape->cp->klass->type == CP_CIRCLE_SHAPE) return cpvdist(((const cpCircleShape *)shape->cp)->tc, centre);
    cpBB box = shape->cp->bb;
    return cpvlength(cpv(cpfmax(centre.x - box.l, box.r - centre.x), cpfmax(centre.y - box.b, box.t - centre.y)));
}

/* How far this tick's turn may take the shape from where moving alone would. */
static double swing_of(const neap_shape *shape) {
    return shape->body->turn == 0 ? 0 : cpfmin(fabs(shape->body->turn), 2) * arm_of(shape);
}

static void plan(neap_body *body, double dt) {
    cpBody *cp = &body->cp;
    body->motion = cpvmult(cpvadd(cp->v, cp->v_bias), dt);
    body->turn = (cp->w + cp->w_bias) * dt;
    cp->v_bias = cpvzero;
    cp->w_bias = 0;
}

static void make_room(neap_body *body) {
    for (size_t i = 0; i < body->shapes.count; i++) {
        neap_shape *shape = body->shapes.items[i];
        neap_shape_make_room(shape, body->motion, swing_of(shape));
    }
}

/* Whether all of `target` is below a surface that `shape` rests on, as the next tile of a floor is. */
static bool is_underfoot(const neap_shape *shape, const neap_convex *target) {
    for (const neap_link *link = shape->links; link; link = neap_link_next(link, shape)) {
        int side = !neap_link_side(link, shape);
        if (!link->solid || neap_is_dynamic(link->shape[side]->body)) continue;
        cpVect normal;
        double level = neap_link_surface(link, side, &normal);
        if (neap_convex_extent(target, normal) <= level + 1e-6) return true;
    }
    return false;
}

/* The cast of a shape that also turns: it is posed along its way, in steps too short to skip anything. */
static bool swings_into(const neap_shape *shape, cpVect motion, const neap_convex *target, neap_impact *impact) {
    const cpBody *cp = &shape->body->cp;
    double turn = shape->body->turn, swing = fabs(turn) * arm_of(shape), fraction = 0;
    bool hits = false;
    for (int i = 0; i < MAX_POSES && fraction <= 1; i++) {
        neap_convex posed;
        neap_convex_of(&posed, shape->cp);
        neap_gap gap = neap_convex_gap(&posed, target);
        double closing = swing - cpvdot(motion, gap.normal);
        *impact = (neap_impact){fraction, gap.normal};
        hits = gap.distance < 0 && i > 0;
        if (gap.distance < 0 || closing <= 0 || fraction == 1) break;
        fraction = cpfmin(fraction + cpfmax(gap.distance + NEAP_SLOP / 2, cpfmin(shape->core, 0.5)) / closing, 1);
        cpTransform pose = cpTransformRigid(cpvadd(cp->p, cpvmult(motion, fraction)), cp->a + turn * fraction);
        pose = cpTransformMult(pose, cpTransformTranslate(cpvneg(cp->cog)));
        cpShapeUpdate(shape->cp, cpTransformMult(pose, shape->collider->local));
        hits = i == MAX_POSES - 1; /* It stops at the last pose that was found clear. */
    }
    cpShapeUpdate(shape->cp, cpTransformMult(cp->transform, shape->collider->local));
    return hits;
}

static void look_ahead(const neap_shape *shape, const neap_shape *other, obstacle *first) {
    cpVect other_motion = other->body->motion;
    if (other->body->mode == NEAP_KINEMATIC) other_motion = motion_at(other->body, centre_of(shape));
    cpVect motion = cpvsub(shape->body->motion, other_motion);
    double swing = swing_of(shape);
    bool swings = swing > cpfmax(shape->core, SLOW);
    if (!swings && cpvlengthsq(motion) < SLOW * SLOW) return;
    if (!cpBBIntersects(neap_bounds_grown(neap_bounds_swept(shape->cp->bb, motion), swing), other->cp->bb)) return;
    neap_convex moving, target;
    neap_impact impact;
    neap_convex_of(&moving, shape->cp);
    neap_convex_of(&target, other->cp);
    double depth = cpfmin(NEAP_SLOP / 2, shape->core / 2);
    bool hits = swings ? swings_into(shape, motion, &target, &impact)
                       : neap_convex_cast(&moving, motion, &target, depth, &impact) == NEAP_CAST_HITS;
    if (!hits) return;
    if (other->collider->material.one_way && impact.normal.y > NEAP_ONE_WAY_NORMAL) return;
    if (shape->collider->material.one_way && -impact.normal.y > NEAP_ONE_WAY_NORMAL) return;
    if (impact.fraction < first->fraction && !is_underfoot(shape, &target))
        *first = (obstacle){impact.fraction, other->body, other_motion};
}

static bool is_fast(const neap_body *body) { return cpvlengthsq(body->motion) > FAST * FAST; }

/* The first thing that the body runs into, among those of a mode up to `last`. */
static obstacle first_obstacle(const neap_body *body, neap_mode last) {
    obstacle first = {.fraction = 1};
    for (size_t i = 0; i < body->shapes.count; i++) {
        const neap_shape *shape = body->shapes.items[i];
        if (!shape->fixed_link_count && last != NEAP_DYNAMIC) continue;
        for (const neap_link *link = shape->links; link; link = neap_link_next(link, shape)) {
            const neap_shape *other = neap_link_other(link, shape);
            if (link->is_trigger || link->solid || other->body->mode > last) continue;
            if (neap_is_dynamic(other->body) && !body->settings.continuous && is_fast(other->body)) continue;
            if (other->body->controller && neap_controller_stands_on(other->body->controller, body)) continue;
            if (!neap_link_is_joined(body->physics, link)) look_ahead(shape, other, &first);
        }
    }
    return first;
}

static void cut_short(neap_body *body, double fraction) {
    body->motion = cpvmult(body->motion, fraction);
    body->turn *= fraction;
}

/* How to move the body so that one core stays out of one shape. */
static bool core_correction(const neap_shape *shape, const neap_shape *other, cpVect *correction) {
    cpVect centre = centre_of(shape), motion = motion_at(shape->body, centre);
    if (!cpBBIntersects(neap_bounds_swept(cpBBNewForCircle(centre, shape->core), motion), other->cp->bb)) return false;
    neap_convex core, target;
    neap_impact impact;
    neap_convex_circle(&core, centre, shape->core);
    neap_convex_of(&target, other->cp);
    neap_cast_result result = neap_convex_cast(&core, motion, &target, 0, &impact);
    if (result == NEAP_CAST_MISSES) return false;
    if (result == NEAP_CAST_STARTS_INSIDE) {
        /* It was put there. It may leave in any direction if its centre is inside, and else not through. */
        neap_gap gap = neap_convex_gap(&core, &target);
        if (gap.distance <= -shape->core) return false;
        impact = (neap_impact){0, gap.normal};
    }
    double excess = -cpvdot(motion, impact.normal) * (1 - impact.fraction);
    *correction = cpvmult(impact.normal, excess + 1e-6);
    return excess > 0;
}

static bool correct_a_core(neap_body *body) {
    for (size_t i = 0; i < body->shapes.count; i++) {
        const neap_shape *shape = body->shapes.items[i];
        if (!shape->fixed_link_count || shape->collider->material.one_way) continue;
        for (const neap_link *link = shape->links; link; link = neap_link_next(link, shape)) {
            const neap_shape *other = neap_link_other(link, shape);
            cpVect correction;
            if (link->is_trigger || other->body->mode != NEAP_STATIC) continue;
            if (other->collider->material.one_way && !link->solid) continue;
            if (!core_correction(shape, other, &correction) || neap_link_is_joined(body->physics, link)) continue;
            body->motion = cpvadd(body->motion, correction);
            return true;
        }
    }
    return false;
}

/* A changed path may pass shapes that the planned one did not. */
static void replan(neap_body *body) {
    make_room(body);
    neap_links_find(body->physics);
}

static void guard(neap_body *body, double dt) {
    obstacle first = first_obstacle(body, body->settings.continuous || is_fast(body) ? NEAP_DYNAMIC : NEAP_CHARACTER);
    if (first.body && body->settings.continuous && first.body->settings.continuous && neap_is_dynamic(first.body) &&
        !first.body->is_guarded) {
        cut_short(first.body, first.fraction);
        first.motion = cpvzero;
    }
    if (first.body) cut_short(body, first.fraction);
    if (first.body && !cpveql(first.motion, cpvzero)) {
        /* It goes along with what it met for the rest of the tick, so that they end it touching. */
        body->motion = cpvadd(body->motion, cpvmult(first.motion, 1 - first.fraction));
        replan(body);
        cut_short(body, first_obstacle(body, NEAP_STATIC).fraction);
    } else if (first.body && first.fraction > 0) {
        /* Gravity for the part of the tick that it did not fall would make each bounce higher than the last. */
        cpVect unearned = cpvmult(body->physics->gravity, body->settings.gravity_scale * dt * (1 - first.fraction));
        if (cpvdot(body->cp.v, unearned) > cpvlengthsq(unearned)) body->cp.v = cpvsub(body->cp.v, unearned);
    }
    for (int attempt = 0; correct_a_core(body); attempt++) {
        if (attempt == CORE_ATTEMPTS) {
            cut_short(body, 0);
            break;
        }
        replan(body);
    }
    body->is_guarded = true;
}

static void wake_bodies_ahead(const neap_body *body) {
    for (size_t i = 0; i < body->shapes.count; i++) {
        const neap_shape *shape = body->shapes.items[i];
        cpBB path = neap_bounds_grown(neap_bounds_swept(shape->cp->bb, body->motion), swing_of(shape));
        for (const neap_link *link = shape->links; link; link = neap_link_next(link, shape)) {
            const neap_shape *other = neap_link_other(link, shape);
            if (!link->is_trigger && !other->body->awake_place && cpBBIntersects(path, other->cp->bb))
                neap_body_wake(other->body);
        }
    }
}

static void sweep_triggers(const neap_body *body) {
    for (size_t i = 0; i < body->shapes.count; i++) {
        const neap_shape *shape = body->shapes.items[i];
        neap_convex start;
        neap_convex_of(&start, shape->cp);
        for (const neap_link *link = shape->links; link; link = neap_link_next(link, shape)) {
            if (!link->is_trigger || link->pair) continue;
            const neap_shape *other = neap_link_other(link, shape);
            cpVect motion = cpvsub(motion_at(body, centre_of(shape)), other->body->motion);
            neap_trigger_sweep(body->physics, shape, &start, motion, other);
        }
    }
}

static void commit(neap_body *body) {
    cpBody *cp = &body->cp;
    double angle = cp->a + body->turn;
    body->before = cp->transform;
    body->moved_tick = body->physics->tick;
    body->is_guarded = false;
    cp->p = neap_bounded_vector(cpvadd(cp->p, body->motion), NEAP_MAX_COORDINATE);
    if (body->mode == NEAP_KINEMATIC && body->physics->is_last_tick) {
        cp->p = body->target;
        angle = body->target_angle;
    }
    cpBodySetAngle(cp, angle);
    neap_body_update_shapes(body);
}

void neap_bodies_move(neap_physics *physics, double dt) {
    const neap_body_list *awake = &physics->awake;
    for (size_t i = 0; i < awake->count; i++) {
        neap_body *body = awake->items[i];
        if (body->mode == NEAP_CHARACTER) continue;
        plan(body, dt);
        make_room(body);
    }
    neap_links_find(physics);
    for (size_t i = 0; i < awake->count && physics->kinematics_move; i++) {
        if (awake->items[i]->mode == NEAP_KINEMATIC) wake_bodies_ahead(awake->items[i]);
    }
    bool some_are_continuous = false;
    for (size_t i = 0; i < awake->count; i++) {
        neap_body *body = awake->items[i];
        some_are_continuous |= body->settings.continuous;
        if (neap_is_dynamic(body) && !body->settings.continuous) guard(body, dt);
    }
    /* These come last, to meet the others on the paths that they really take. */
    for (size_t i = 0; i < awake->count && some_are_continuous; i++) {
        if (neap_is_dynamic(awake->items[i]) && awake->items[i]->settings.continuous) guard(awake->items[i], dt);
    }
    for (size_t i = 0; i < awake->count && some_are_continuous; i++) {
        if (awake->items[i]->settings.continuous) sweep_triggers(awake->items[i]);
    }
    for (size_t i = 0; i < awake->count; i++) {
        if (awake->items[i]->mode != NEAP_CHARACTER) commit(awake->items[i]);
    }
}
