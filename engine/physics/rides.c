/* What moving bodies do to a controller: the one under it carries it, and kinematic ones push it. */
#include "physics/controller.h"

enum { MAX_STACK = 16 };

/* Controllers that stand on one another all ride with the lowest. */
const neap_body *neap_controller_carrier(const neap_controller *controller) {
    const neap_physics *physics = controller->body.physics;
    for (int i = 0; i < MAX_STACK; i++) {
        if (controller->stands_on_static || !neap_world_get(physics->world, controller->state.ground)) return NULL;
        const neap_node *node = neap_node_find(physics, controller->state.ground.slot);
        if (!node || !node->character) return node ? node->body : NULL;
        controller = node->character->controller;
    }
    return NULL;
}

static bool has_just_moved(const neap_body *body) { return body && body->moved_tick == body->physics->tick; }

/* How far this tick took the point of the body that was at `point`. */
static cpVect shift_at(const neap_body *body, cpVect point) {
    const cpTransform *before = &body->before, *now = &body->cp.transform;
    if (before->a == now->a && before->b == now->b) return cpv(now->tx - before->tx, now->ty - before->ty);
    return cpvsub(cpTransformPoint(*now, cpTransformPoint(cpTransformRigidInverse(*before), point)), point);
}

static void be_carried(neap_mover *mover, const neap_body *carrier) {
    cpVect half = mover->controller->half;
    /* A floor that tilts comes up under a corner of the box, so the box is lifted and set down again. */
    double tilt = cpfmin(fabs(carrier->turn), 1) * 2 * (half.x + half.y);
    cpVect motion = shift_at(carrier, cpvadd(mover->at, cpv(0, half.y)));
    mover->ignored = carrier;
    neap_mover_shove(mover, cpv(motion.x, motion.y - tilt));
    mover->ignored = NULL;
    mover->last_mode = NEAP_DYNAMIC;
    if (neap_world_get(mover->physics->world, mover->controller->state.ground) &&
        mover->controller->state.ground.slot == carrier->entity)
        neap_mover_find_ground(mover, 2 * tilt + mover->controller->settings.step_height);
    mover->last_mode = NEAP_KINEMATIC;
}

/* Seen from the shape, the box came from where the shape's motion would have taken it. */
static void be_pushed(neap_mover *mover, const neap_shape *shape) {
    neap_controller *controller = mover->controller;
    cpVect shift = shift_at(shape->body, mover->at);
    neap_convex box, target;
    neap_impact impact;
    neap_mover_box(mover, cpvadd(mover->at, shift), NEAP_SKIN, &box);
    neap_convex_of(&target, shape->cp);
    if (neap_convex_cast(&box, cpvmult(shift, -1), &target, 0, &impact) != NEAP_CAST_HITS) return;
    cpVect normal = impact.normal;
    if (shape->collider->material.one_way && normal.y > NEAP_ONE_WAY_NORMAL) return;

    double depth = cpvdot(shift, normal) * (1 - impact.fraction) + NEAP_SKIN * (fabs(normal.x) + fabs(normal.y));
    neap_surface surface = neap_surface_of(controller, normal);
    mover->ignored = shape->body;
    neap_mover_shove(mover, surface == NEAP_FLOOR ? cpv(0, depth / normal.y) : cpvmult(normal, depth));
    mover->ignored = NULL;
    neap_mover_bump(mover, &(neap_obstacle){(neap_shape *)shape, normal, 0}, cpvzero);
    if (surface == NEAP_CEILING) controller->state.velocity_y = cpfmax(controller->state.velocity_y, 0);
    if (controller->settings.top_down || controller->state.velocity_y < 0) return;
    mover->last_mode = NEAP_DYNAMIC;
    neap_mover_find_ground(mover, controller->state.grounded ? controller->settings.step_height + depth : 0);
    mover->last_mode = NEAP_KINEMATIC;
}

void neap_controller_ride(neap_controller *controller) {
    neap_physics *physics = controller->body.physics;
    const neap_body *carrier = neap_controller_carrier(controller);
    bool moved = has_just_moved(carrier);
    if (!moved && !physics->kinematics_move) return;
    neap_mover mover = neap_mover_begin(controller);
    /* Fellow riders and loose bodies are on their way too, and must not hold it back. */
    mover.last_mode = NEAP_KINEMATIC;
    if (moved) be_carried(&mover, carrier);

    physics->found.count = 0;
    if (physics->kinematics_move) {
        cpBB bounds = cpBBNewForExtents(mover.at, controller->half.x, controller->half.y);
        neap_tree_query(&physics->moving_tree, bounds, &physics->found);
    }
    for (size_t i = 0; i < physics->found.count; i++) {
        const neap_shape *shape = physics->found.items[i];
        if (shape->body->mode != NEAP_KINEMATIC || shape->body == carrier || !has_just_moved(shape->body)) continue;
        if (shape->collider->material.is_trigger) continue;
        if (!neap_shapes_may_meet(physics, controller->body.shapes.items[0], shape)) continue;
        be_pushed(&mover, shape);
        moved = true;
    }
    if (moved) neap_mover_escape(&mover);
    neap_mover_end(&mover);
}
