/* Decides which links are solid in this tick, and tells the pairs what the solver made of them. */
#include "physics/internal.h"
#include "world/classes.h"

/* Shapes this near have met, so that one placed exactly on another rests there. They part at NEAP_SLOP. */
static const double MEETING_GAP = 1e-3;

/* A body this far into a one-way shape, beyond what it fell in one tick, came from below or from the side. */
static const double ONE_WAY_DEPTH = 1;

/* The cosine of the angle within which two flat sides are taken to lie on one another. */
static const double ASKEW = 0.998;

static double *radius_of(cpShape *shape) {
    switch (shape->klass->type) {
    case CP_CIRCLE_SHAPE: return &((cpCircleShape *)shape)->r;
    case CP_SEGMENT_SHAPE: return &((cpSegmentShape *)shape)->r;
    default: return &((cpPolyShape *)shape)->r;
    }
}

/* When a side of one shape is exactly in line with a corner or the centre of the other, Chipmunk takes that side's
 * normal even from beyond its end. That shows as a depth of just the two radii, and is checked against the true gap. */
static struct cpCollisionInfo collide(cpShape *a, cpShape *b, cpCollisionID hint, struct cpContact *points) {
    struct cpCollisionInfo info = cpCollide(a, b, hint, points);
    if (b->klass->type == CP_CIRCLE_SHAPE) return info;
    bool is_in_line = false;
    for (int i = 0; i < info.count; i++) {
        double depth = cpvdot(cpvsub(points[i].r1, points[i].r2), info.n);
        is_in_line |= fabs(depth - *radius_of(a) - *radius_of(b)) < 1e-7;
    }
    if (!is_in_line) return info;
    neap_convex first, second;
    neap_convex_of(&first, a);
    neap_convex_of(&second, b);
    neap_gap gap = neap_convex_gap(&first, &second);
    if (gap.distance < 1e-6 - first.radius - second.radius) return info;
    info.count = gap.distance < 0;
    info.n = cpvneg(gap.normal);
    neap_convex_meeting(&first, cpvzero, &second, gap.normal, &points->r2);
    points->r1 = cpvadd(points->r2, cpvmult(gap.normal, gap.distance));
    points->hash = 0;
    return info;
}

/* Fills the arbiter with the points at which the shapes are within `margin`, keeping the impulses of those it had. */
static bool find_points(neap_link *link, double margin) {
    cpShape *a = link->shape[0]->cp, *b = link->shape[1]->cp;
    if (!cpBBIntersects(neap_bounds_grown(a->bb, margin), b->bb)) return false;

    struct cpContact points[CP_MAX_CONTACTS_PER_ARBITER];
    double *radius = radius_of(a), true_radius = *radius;
    *radius += margin;
    struct cpCollisionInfo info = collide(a, b, link->hint, points);
    *radius = true_radius;
    link->hint = info.id;
    if (!info.count || !(fabs(cpvlengthsq(info.n) - 1) < 1e-3)) return false;

    cpArbiter *arbiter = &link->arbiter;
    for (int i = 0; i < info.count; i++) {
        struct cpContact *point = &points[i];
        point->r1 = cpvsub(cpvsub(point->r1, cpvmult(info.n, margin)), a->body->p);
        point->r2 = cpvsub(point->r2, b->body->p);
        point->jnAcc = point->jtAcc = 0;
        for (int j = 0; j < arbiter->count && link->is_resting; j++) {
            if (link->points[j].hash != point->hash) continue;
            point->jnAcc = link->points[j].jnAcc;
            point->jtAcc = link->points[j].jtAcc;
        }
    }
    for (int i = 0; i < info.count; i++) link->points[i] = points[i];
    arbiter->count = info.count;
    arbiter->n = info.n;
    return true;
}

static cpVect point_on(const neap_link *link, int side, int index) {
    const struct cpContact *point = &link->points[index];
    return cpvadd(link->shape[side]->body->cp.p, side ? point->r2 : point->r1);
}

/* Where one side of a link is touched, as a plane: its outward normal, and its height along that. */
static double level_of(const neap_link *link, int side, cpVect *normal) {
    *normal = side ? cpvneg(link->arbiter.n) : link->arbiter.n;
    return cpvdot(point_on(link, side, 0), *normal);
}

/* A box that lies a little askew on a tile touches it in the plane of its own side. This gives the tile's. */
double neap_link_surface(const neap_link *link, int side, cpVect *normal) {
    double level = level_of(link, side, normal);
    if (link->shape[!side]->cp->klass->type == CP_CIRCLE_SHAPE) return level;
    neap_convex convex;
    neap_convex_of(&convex, link->shape[side]->cp);
    const struct cpSplittingPlane *faces = neap_convex_corners(&convex);
    for (int i = 0; i < convex.count; i++) {
        if (cpvdot(faces[i].n, *normal) < ASKEW) continue;
        *normal = faces[i].n;
        return cpvdot(faces[i].v0, *normal) + convex.radius;
    }
    return level;
}

static bool passes_through(const neap_physics *physics, const neap_link *link, int side) {
    if (!link->shape[side]->collider->material.one_way) return false;
    cpVect normal;
    double level = level_of(link, side, &normal), lowest = level;
    if (normal.y > NEAP_ONE_WAY_NORMAL) return true;
    if (link->solid) return false;
    for (int i = 0; i < link->arbiter.count; i++) lowest = cpfmin(lowest, cpvdot(point_on(link, !side, i), normal));
    cpVect point = point_on(link, side, 0);
    cpVect relative = cpvsub(cpBodyGetVelocityAtWorldPoint(&link->shape[side]->body->cp, point),
                             cpBodyGetVelocityAtWorldPoint(&link->shape[!side]->body->cp, point));
    double sinking = cpvdot(relative, normal) * physics->last_dt;
    return sinking < -NEAP_SLOP || level - lowest > ONE_WAY_DEPTH + sinking;
}

static bool has_partner(const neap_physics *physics, const neap_body *body, uint32_t entity) {
    if (body->partners_step != physics->step) return false;
    for (size_t i = 0; i < body->partners.count; i++) {
        if (body->partners.items[i] == entity) return true;
    }
    return false;
}

bool neap_link_is_joined(const neap_physics *physics, const neap_link *link) {
    const neap_shape *a = link->shape[0], *b = link->shape[1];
    return physics->joints.count &&
           (has_partner(physics, a->body, b->collider->owner) || has_partner(physics, b->body, a->collider->owner));
}

/* A controller rides on its ground. Its endless mass would crush a body there. */
static bool is_ridden(const neap_link *link, int side) {
    const neap_body *rider = link->shape[!side]->body;
    return rider->mode == NEAP_CHARACTER && neap_controller_stands_on(rider->controller, link->shape[side]->body);
}

static bool is_excused(const neap_physics *physics, const neap_link *link) {
    if (link->has_one_way && (passes_through(physics, link, 0) || passes_through(physics, link, 1))) return true;
    if (link->has_character && (is_ridden(link, 0) || is_ridden(link, 1))) return true;
    return neap_link_is_joined(physics, link);
}

static neap_touch touch_of(const neap_link *link) {
    int last = link->arbiter.count - 1, side = !neap_is_dynamic(link->shape[1]->body);
    return (neap_touch){
        .point = cpvlerp(point_on(link, side, 0), point_on(link, side, last), 0.5),
        .normal = cpvneg(link->arbiter.n),
        .impulse = neap_bounded(link->points[0].jnAcc + (last ? link->points[last].jnAcc : 0), 1e30),
        .count = (uint32_t)link->arbiter.count,
    };
}

static void examine(neap_physics *physics, neap_link *link) {
    bool was_solid = link->solid;
    link->solid = find_points(link, was_solid ? NEAP_SLOP : MEETING_GAP) && !is_excused(physics, link);
    link->is_resting = was_solid && link->solid;
    if (!link->solid && link->pair) {
        neap_touch last = touch_of(link);
        if (link->is_stacked) neap_link_part(link, &last);
        neap_link_let_go(physics, link);
    }
    if (link->solid) NEAP_PUSH(*(link->is_stacked ? &physics->solved : &physics->footings), link);
    for (int side = 0; side < 2 && (link->solid || was_solid); side++) {
        neap_body *body = link->shape[side]->body;
        const neap_body *other = link->shape[!side]->body;
        bool is_pushed = !neap_is_dynamic(other) && other->awake_place;
        if (neap_is_dynamic(body) && (!body->awake_place || is_pushed)) neap_body_wake(body);
    }
}

/* Whether the body touches this part of the scenery only because it has sunk a little into a neighbouring part. Such
 * a contact, with the side of the next tile of a floor for instance, is what a sliding body would snag on. One that
 * only tilts, because a box lies askew over a join, bears weight: it is given the floor's normal. */
static bool is_buried(neap_link *link, int side) {
    const neap_shape *shape = link->shape[!side];
    if (shape->fixed_link_count < 2) return false;
    cpVect own_normal, normal;
    level_of(link, side, &own_normal);
    for (const neap_link *other = shape->links; other; other = neap_link_next(other, shape)) {
        int other_side = !neap_link_side(other, shape);
        if (other == link || !other->solid || other->is_stacked) continue;
        double level = neap_link_surface(other, other_side, &normal) + 1e-6;
        if (cpvnear(normal, own_normal, 1e-9) || cpvdot(point_on(link, side, 0), normal) > level ||
            cpvdot(point_on(link, side, link->arbiter.count - 1), normal) > level)
            continue;
        if (cpvdot(normal, own_normal) < (shape->cp->klass->type == CP_POLY_SHAPE ? ASKEW : 1 - 1e-9)) return true;
        link->arbiter.n = side ? cpvneg(normal) : normal;
        return false;
    }
    return false;
}

/* Links to the scenery are solved last, so that it has the last word. */
void neap_collisions_find(neap_physics *physics) {
    physics->solved.count = physics->footings.count = 0;
    neap_links_visit(physics, &physics->solids, examine);
    physics->has_stacks = physics->solved.count > 0;
    for (size_t i = 0; i < physics->footings.count; i++) {
        neap_link *link = physics->footings.items[i];
        if (is_buried(link, neap_is_dynamic(link->shape[0]->body))) {
            link->solid = link->is_resting = false;
            neap_link_let_go(physics, link);
        } else {
            NEAP_PUSH(physics->solved, link);
        }
    }
}

void neap_collisions_report(neap_physics *physics) {
    /* A pile is mostly lasting contacts between bodies, and there is no news in those unless somebody hears Stays. */
    bool reports_all = neap_world_hook_listeners(physics->world, NEAP_HOOK_COLLISION_STAY);
    for (size_t i = 0; i < physics->solved.count; i++) {
        neap_link *link = physics->solved.items[i];
        if (link->pair && link->is_stacked && !reports_all && link->pair_step != physics->step) continue;
        if (!link->pair) link->pair_step = physics->step;
        neap_touch touch = touch_of(link);
        if (!physics->is_last_tick) touch.count = 0;
        neap_link_hold(physics, link, &touch);
    }
}
