/* What a controller touches: what it ran into on its way, and what it is against when the step ends. */
#include "physics/controller.h"

/* From the swept box. At a slant its corner is 1.42 skins from a surface that the whole box is flush with. */
static const double REACH = 3 * NEAP_SKIN;

static void note_surface(neap_controller *controller, cpVect normal) {
    neap_controller_state *state = &controller->state;
    neap_surface surface = neap_surface_of(controller, normal);
    state->on_ceiling |= surface == NEAP_CEILING;
    if (surface != NEAP_WALL || state->on_wall) return;
    state->on_wall = true;
    state->wall_x = normal.x;
    state->wall_y = normal.y;
}

/* Gives the body the controller's speed away from it. The solver then finds out how much of that it keeps. */
static void push(neap_mover *mover, const neap_obstacle *obstacle, cpVect velocity, cpVect rest) {
    neap_body *body = obstacle->shape->body;
    double closing = cpvdot(cpvsub(body->cp.v, velocity), obstacle->normal);
    mover->controller->blocked = rest;
    if (closing <= 0) return;
    cpVect pushed =
        cpvsub(body->cp.v, cpvmult(obstacle->normal, closing * (1 + obstacle->shape->collider->material.bounce)));
    neap_body_set_velocity(body, pushed.x, pushed.y, body->cp.w);
}

void neap_mover_bump(neap_mover *mover, const neap_obstacle *obstacle, cpVect rest) {
    neap_controller *controller = mover->controller;
    const neap_body *body = obstacle->shape->body;
    cpVect velocity = cpv(controller->state.velocity_x, controller->state.velocity_y);
    note_surface(controller, obstacle->normal);

    neap_convex box, target;
    neap_touch touch = {.normal = obstacle->normal, .impulse = cpfmax(-cpvdot(velocity, obstacle->normal), 0)};
    if (!mover->pushes) touch.impulse = 0;
    neap_mover_box(mover, mover->at, 0, &box);
    neap_convex_of(&target, obstacle->shape->cp);
    neap_convex_meeting(&box, cpvzero, &target, obstacle->normal, &touch.point);
    neap_pairs_touch(mover->physics, controller->body.shapes.items[0], obstacle->shape, &touch);

    bool is_underfoot = neap_surface_of(controller, obstacle->normal) == NEAP_FLOOR;
    if (mover->pushes && neap_is_dynamic(body) && !is_underfoot && !neap_controller_stands_on(controller, body))
        push(mover, obstacle, velocity, rest);
}

static bool is_against(const neap_mover *mover, const neap_convex *box, const neap_shape *shape, neap_touch *touch) {
    neap_convex target;
    neap_impact impact;
    neap_convex_of(&target, shape->cp);
    neap_gap gap = neap_convex_gap(box, &target);
    if (gap.distance > REACH) return false;
    if (shape->collider->material.one_way &&
        (!mover->controller->state.grounded || gap.distance < 0 || gap.normal.y > NEAP_ONE_WAY_NORMAL))
        return false;
    /* A tile that only shares a corner with the box is near too, but nothing could run into it. */
    if (gap.distance > 0 &&
        neap_convex_cast(box, cpvmult(gap.normal, -2 * REACH), &target, 0, &impact) == NEAP_CAST_MISSES)
        return false;
    *touch = (neap_touch){.normal = gap.normal};
    touch->count = (uint32_t)neap_convex_meeting(box, cpvzero, &target, gap.normal, &touch->point);
    return true;
}

void neap_mover_feel(neap_mover *mover) {
    neap_controller *controller = mover->controller;
    cpBB bounds = cpBBNewForExtents(mover->at, controller->half.x + REACH, controller->half.y + REACH);
    const neap_shape_list *nearby = neap_mover_gather(mover, bounds);
    double ankle = mover->at.y + controller->half.y - 4 * REACH;
    neap_convex box;
    neap_mover_box(mover, mover->at, NEAP_SKIN, &box);
    for (size_t i = 0; i < nearby->count; i++) {
        const neap_shape *shape = nearby->items[i];
        neap_touch touch;
        if (!cpBBIntersects(bounds, shape->cp->bb) || !is_against(mover, &box, shape, &touch)) continue;
        /* Neither a step nor the tip of the next piece of a slope is a wall. */
        bool is_a_step = controller->state.grounded && shape->cp->bb.b >= ankle - controller->settings.step_height;
        bool is_a_tip = controller->state.grounded && touch.normal.y == 0 && touch.point.y >= ankle;
        if (!is_a_step && !is_a_tip) note_surface(controller, touch.normal);
        /* The solver counts a body's points, and of two controllers only one may. */
        if (shape->body->mode == NEAP_CHARACTER ? shape->body->epoch < controller->body.epoch
                                                : neap_is_dynamic(shape->body))
            touch.count = 0;
        neap_pairs_touch(mover->physics, controller->body.shapes.items[0], shape, &touch);
    }
}
