/* The character controller system: a dense array of the controllers that are in the scene, and its passes. */
#include "physics/controller.h"

static neap_material material_of(const neap_controller_settings *settings) {
    return (neap_material){.friction = 0.5, .layer = settings->layer};
}

neap_controller *neap_controller_new(neap_physics *physics, uint32_t entity, const neap_controller_settings *settings) {
    neap_controller *controller = neap_alloc(1, sizeof *controller);
    neap_material material = material_of(settings);
    neap_body_init(&controller->body, physics, entity, NEAP_CHARACTER);
    controller->body.controller = controller;
    controller->collider = neap_collider_new(physics, entity, &material);
    neap_collider_add_box(controller->collider, -1, -1, 1, 1); /* It is scaled to size. */
    neap_controller_configure(controller, settings);
    NEAP_ENLIST(physics->controllers, controller, place);
    return controller;
}

void neap_controller_free(neap_controller *controller) {
    neap_controller_set_running(controller, false);
    neap_controller_unregister(controller);
    neap_collider_free(controller->collider);
    NEAP_DELIST(controller->body.physics->controllers, controller, place);
    free(controller->body.shapes.items);
    free(controller->scenery.items);
    free(controller);
}

void neap_controller_configure(neap_controller *controller, const neap_controller_settings *settings) {
    const neap_controller_settings *old = &controller->settings;
    if (settings->width != old->width || settings->height != old->height || settings->layer != old->layer)
        neap_node_mark(controller->body.physics, controller->body.node);
    neap_material material = material_of(settings);
    neap_collider_configure(controller->collider, &material);
    controller->settings = *settings;
    /* A slope of just the limit counts, though its normal is rounded. A sheer wall never does. */
    controller->floor_cosine = cpfmax(cos(settings->slope_limit + 1e-4), 0.01);
    if (settings->top_down) neap_controller_leave_ground(controller);
}

static void forget_surroundings(neap_controller *controller) {
    controller->state.on_wall = controller->state.on_ceiling = false;
    controller->state.wall_x = controller->state.wall_y = 0;
}

void neap_controller_set_running(neap_controller *controller, bool running) {
    neap_body *body = &controller->body;
    if (running == (body->node != NULL)) return;
    if (running) {
        body->node = neap_node_retain(body->physics, body->entity);
        neap_body_join(body, &body->node->character);
    } else {
        neap_body_leave(body, &body->node->character);
        neap_controller_leave_ground(controller);
        forget_surroundings(controller);
    }
}

neap_controller_state *neap_controller_state_of(neap_controller *controller) { return &controller->state; }

void neap_controller_register(neap_controller *controller) {
    NEAP_ENLIST(controller->body.physics->registered, controller, registered_place);
}

void neap_controller_unregister(neap_controller *controller) {
    NEAP_DELIST(controller->body.physics->registered, controller, registered_place);
}

uint32_t neap_physics_controller_count(const neap_physics *physics) { return (uint32_t)physics->registered.count; }

bool neap_controller_stands_on(const neap_controller *controller, const neap_body *body) {
    return controller->state.grounded && body->node && controller->state.ground.slot == body->entity;
}

void neap_controller_follow(neap_controller *controller, neap_pose *pose, bool jumps, bool assigned) {
    neap_body *body = &controller->body;
    const neap_controller_settings *settings = &controller->settings;
    cpVect half = cpv(cpfclamp(fabs(settings->width * pose->scale_x) / 2, 4 * NEAP_SKIN, NEAP_MAX_COORDINATE),
                      cpfclamp(fabs(settings->height * pose->scale_y) / 2, 4 * NEAP_SKIN, NEAP_MAX_COORDINATE));
    if (jumps) {
        neap_controller_leave_ground(controller);
        forget_surroundings(controller);
    }
    /* It crouches and stands up with its feet where they are. */
    if (half.y != controller->half.y && controller->state.grounded && !assigned) {
        pose->y += controller->half.y - half.y;
        neap_world_set_position(body->physics->world, body->entity, pose->x, pose->y);
    }
    const neap_body *carrier = neap_controller_carrier(controller);
    bool is_carried_by_parent = carrier && !assigned && half.y == controller->half.y &&
                                carrier->mode == NEAP_KINEMATIC && neap_node_is_within(body->node, carrier->entity) &&
                                !carrier->arrived;
    controller->half = half;
    if (is_carried_by_parent) {
        neap_body_wake(body); /* The ride moves it, once, and then its transform is written anew. */
    } else if (body->fresh || !cpvnear(cpv(pose->x, pose->y), body->cp.p, 1e-7)) {
        body->fresh = false;
        body->arrived = true;
        neap_body_place(body, cpv(pose->x, pose->y), 0);
    }
    if (controller->collider->outdated) controller->scenery_bounds = NEAP_NOWHERE;
    neap_collider_follow(controller->collider, body, &(neap_pose){0, 0, 0, half.x, half.y}, NULL);
}

/* Not one that is disabled or destroyed, or whose entity another controller moves. */
static bool is_active(const neap_controller *controller) {
    const neap_body *body = &controller->body;
    return body->node && body->node->character == body && body->shapes.count;
}

/* One that went further than its own size in a step may have been right through a trigger. */
static void sweep_triggers(const neap_mover *mover) {
    const neap_controller *controller = mover->controller;
    neap_physics *physics = mover->physics;
    cpVect motion = cpvsub(mover->at, controller->start);
    if (fabs(motion.x) < controller->half.x && fabs(motion.y) < controller->half.y) return;
    const neap_shape *own = controller->body.shapes.items[0];
    cpBB path = neap_bounds_swept(own->cp->bb, cpvneg(motion));
    neap_convex start;
    neap_mover_box(mover, controller->start, 0, &start);
    physics->found.count = 0;
    neap_statics_query(physics, path, &physics->found);
    neap_tree_query(&physics->moving_tree, path, &physics->found);
    for (size_t i = 0; i < physics->found.count; i++) {
        const neap_shape *shape = physics->found.items[i];
        if (shape->collider->material.is_trigger && neap_shapes_may_meet(physics, own, shape))
            neap_trigger_sweep(physics, own, &start, motion, shape);
    }
}

static void feel(neap_mover *mover) {
    neap_mover_feel(mover);
    sweep_triggers(mover);
}

void neap_controllers_move(neap_physics *physics, double dt) {
    for (size_t i = 0; i < physics->registered.count; i++) {
        neap_controller *controller = physics->registered.items[i];
        if (!is_active(controller)) continue;
        neap_mover mover = neap_mover_begin(controller);
        controller->start = mover.at;
        forget_surroundings(controller);
        neap_mover_go(&mover, dt);
        neap_mover_end(&mover);
        /* With nothing but scenery about, its step is over, and that scenery is still in the cache. */
        controller->has_felt = !mover.has_company && !neap_controller_carrier(controller);
        if (controller->has_felt) feel(&mover);

        /* To the bodies around it, it moves as its ground does. */
        const neap_body *carrier = neap_controller_carrier(controller);
        if (!carrier || carrier->mode != NEAP_KINEMATIC || !carrier->awake_place) continue;
        controller->body.cp.v = cpBodyGetVelocityAtWorldPoint(&carrier->cp, controller->body.cp.p);
        neap_body_wake(&controller->body);
    }
}

void neap_controllers_ride(neap_physics *physics) {
    if (!physics->bodies.count) return;
    for (size_t i = 0; i < physics->registered.count; i++) {
        if (is_active(physics->registered.items[i])) neap_controller_ride(physics->registered.items[i]);
    }
}

void neap_controllers_finish(neap_physics *physics) {
    for (size_t i = 0; i < physics->registered.count; i++) {
        neap_controller *controller = physics->registered.items[i];
        if (cpveql(controller->blocked, cpvzero) || !is_active(controller)) continue;
        neap_mover mover = neap_mover_begin(controller);
        neap_mover_follow_pushed(&mover);
        neap_mover_end(&mover);
    }
    for (size_t i = 0; i < physics->registered.count; i++) {
        if (physics->registered.items[i]->has_felt || !is_active(physics->registered.items[i])) continue;
        neap_mover mover = neap_mover_begin(physics->registered.items[i]);
        feel(&mover);
    }
}

void neap_controllers_late(neap_physics *physics) {
    for (size_t i = 0; i < physics->registered.count; i++) {
        const neap_controller *controller = physics->registered.items[i];
        if (!controller->settings.auto_face || controller->state.move_x == 0 || !is_active(controller)) continue;
        uint32_t entity = controller->body.entity;
        if (neap_physics_pose(physics, entity).scale_x * controller->state.move_x < 0)
            physics->world->entities[entity].transform->ScaleX *= -1;
    }
}
