/* Rigid bodies: their settings, their mass, and how they follow their entities. */
#include "physics/internal.h"

/* A pose that differs by less has only been rounded on its way through a parent. */
static const double ROUNDING = 1e-7;

/* A body with nothing solid turns like a disc of radius 8. None turns more easily than a disc of radius 0.7, which
 * keeps the mass matrix of a joint at NEAP_MAX_ANCHOR from rounding to a singular one. */
static const double BARE_GYRATION = 32, LEAST_GYRATION = 0.25;

static void set_inertia(cpBody *cp, double mass, double moment) {
    cp->m = mass;
    cp->m_inv = 1 / mass;
    cp->i = moment;
    cp->i_inv = 1 / moment;
}

void neap_body_init(neap_body *body, neap_physics *physics, uint32_t entity, neap_mode mode) {
    cpBodyInit(&body->cp, 1, 1);
    set_inertia(&body->cp, INFINITY, INFINITY);
    body->physics = physics;
    body->entity = entity;
    body->mode = mode;
}

neap_body *neap_body_new(neap_physics *physics, uint32_t entity, const neap_body_settings *settings) {
    neap_body *body = neap_alloc(1, sizeof *body);
    neap_body_init(body, physics, entity, NEAP_KINEMATIC);
    body->settings = *settings;
    NEAP_ENLIST(physics->bodies, body, place);
    return body;
}

void neap_body_free(neap_body *body) {
    neap_body_set_running(body, false);
    NEAP_DELIST(body->physics->bodies, body, place);
    free(body->shapes.items);
    free(body->partners.items);
    free(body);
}

void neap_body_join(neap_body *body, neap_body **list) {
    while (*list) list = &(*list)->next_on_node;
    *list = body;
    body->fresh = true;
    body->epoch = ++body->physics->serial;
    neap_node_mark(body->physics, body->node);
}

static void drop_shapes(neap_body *body) {
    while (body->shapes.count) neap_collider_drop_shapes(body->shapes.items[body->shapes.count - 1]->collider);
}

void neap_body_leave(neap_body *body, neap_body **list) {
    neap_physics *physics = body->physics;
    neap_body_wake(body);
    drop_shapes(body);
    NEAP_DELIST(physics->awake, body, awake_place);
    NEAP_DELIST(physics->kinematics, body, kinematic_place);
    NEAP_DELIST(physics->massless, body, massless_place);
    while (*list != body) list = &(*list)->next_on_node;
    *list = body->next_on_node;
    body->next_on_node = NULL;
    neap_node_mark(physics, body->node);
    neap_node_release(physics, body->node);
    body->node = NULL;
}

/* Only a body that is in effect is ever dynamic. Any other keeps its velocity in `drive`. */
static void set_mode(neap_body *body, neap_mode mode) {
    if (body->mode == mode) return;
    neap_velocity velocity;
    neap_body_velocity(body, &velocity);
    neap_body_wake(body);
    drop_shapes(body);
    body->mode = mode;
    body->cp.v = body->force = cpvzero;
    body->cp.w = body->torque = 0;
    body->drive = (neap_velocity){0};
    body->fresh = true;
    body->epoch = ++body->physics->serial;
    neap_body_set_velocity(body, velocity.x, velocity.y, velocity.spin);
    neap_body_reshaped(body);
}

void neap_body_set_running(neap_body *body, bool running) {
    if (running == (body->node != NULL)) return;
    if (running) {
        body->node = neap_node_retain(body->physics, body->entity);
        neap_body_join(body, &body->node->body);
    } else {
        set_mode(body, NEAP_KINEMATIC);
        neap_body_leave(body, &body->node->body);
    }
}

void neap_body_configure(neap_body *body, const neap_body_settings *settings) {
    const neap_body_settings *old = &body->settings;
    if (settings->mass != old->mass || settings->fixed_rotation != old->fixed_rotation) neap_body_reshaped(body);
    if (settings->kinematic != old->kinematic) neap_node_mark(body->physics, body->node);
    if (neap_is_dynamic(body) && (settings->gravity_scale != old->gravity_scale || !settings->can_sleep))
        neap_body_wake(body);
    body->settings = *settings;
}

void neap_body_update_shapes(neap_body *body) {
    for (size_t i = 0; i < body->shapes.count; i++) neap_shape_update(body->shapes.items[i]);
}

void neap_body_place(neap_body *body, cpVect origin, double angle) {
    if (angle != body->cp.a) cpBodySetAngle(&body->cp, angle);
    cpBodySetPosition(&body->cp, origin);
    neap_body_update_shapes(body);
    neap_body_wake(body);
}

void neap_body_follow(neap_body *body, const neap_pose *pose, bool jumps) {
    set_mode(body, body->settings.kinematic || body->node->character ? NEAP_KINEMATIC : NEAP_DYNAMIC);
    if (neap_is_dynamic(body))
        NEAP_DELIST(body->physics->kinematics, body, kinematic_place);
    else
        NEAP_ENLIST(body->physics->kinematics, body, kinematic_place);

    body->target = cpv(pose->x, pose->y);
    body->target_angle = pose->rotation;
    if (!body->fresh) {
        if (!jumps && !neap_is_dynamic(body)) return;
        bool same_angle = fabs(pose->rotation - body->cp.a) < ROUNDING;
        if (same_angle && cpvnear(body->target, neap_body_origin(body), ROUNDING)) return;
    }
    body->fresh = false;
    body->arrived = true;
    neap_body_place(body, body->target, body->target_angle);
}

void neap_body_reshaped(neap_body *body) {
    if (!body->node || body->node->body != body) return;
    NEAP_ENLIST(body->physics->massless, body, massless_place);
}

/* Spreads the mass evenly over the solid shapes. An edge counts as one pixel thick. */
static double gyration_of(const neap_body *body, cpVect *centre) {
    double total = 0, spread = 0;
    *centre = cpvzero;
    for (size_t i = 0; i < body->shapes.count; i++) {
        const neap_shape *shape = body->shapes.items[i];
        if (shape->collider->material.is_trigger) continue;
        const struct cpShapeMassInfo *info = &shape->cp->massInfo;
        double area = info->area > 0 ? info->area : sqrt(12 * info->i);
        cpVect middle = cpTransformPoint(shape->collider->local, info->cog);
        spread += area * info->i + cpvdistsq(middle, *centre) * area * total / (total + area);
        total += area;
        *centre = cpvlerp(*centre, middle, area / total);
    }
    if (cpvlengthsq(*centre) < 1e-18 || !isfinite(cpvlengthsq(*centre))) *centre = cpvzero;
    return total > 0 && isfinite(spread) ? cpfmax(spread / total, LEAST_GYRATION) : BARE_GYRATION;
}

static void weigh(neap_body *body) {
    cpVect origin = neap_body_origin(body), centre = cpvzero;
    if (neap_is_dynamic(body)) {
        double gyration = gyration_of(body, &centre), mass = body->settings.mass;
        set_inertia(&body->cp, mass, body->settings.fixed_rotation ? INFINITY : mass * gyration);
        if (body->settings.fixed_rotation) body->cp.w = 0;
        body->radius = sqrt(3 * gyration);
        neap_body_wake(body);
    } else {
        set_inertia(&body->cp, INFINITY, INFINITY);
    }
    body->cp.cog = centre;
    cpBodySetPosition(&body->cp, origin);
}

void neap_bodies_weigh(neap_physics *physics) {
    for (size_t i = 0; i < physics->massless.count; i++) {
        weigh(physics->massless.items[i]);
        physics->massless.items[i]->massless_place = 0;
    }
    physics->massless.count = 0;
}

/* A kinematic body's velocity moves its transform, as a script might, so that one path serves both. */
void neap_bodies_drive(neap_physics *physics, double dt) {
    for (size_t i = 0; i < physics->kinematics.count; i++) {
        const neap_body *body = physics->kinematics.items[i];
        neap_velocity drive = body->drive;
        if ((drive.x == 0 && drive.y == 0 && drive.spin == 0) || body->node->character) continue;
        neap_pose pose = neap_physics_pose(physics, body->entity);
        neap_world_set_position(physics->world, body->entity, pose.x + drive.x * dt, pose.y + drive.y * dt);
        if (drive.spin != 0) neap_world_set_rotation(physics->world, body->entity, pose.rotation + drive.spin * dt);
    }
}

/* Gives each kinematic body the velocity that takes it to its target. An assigned angle is reached the short way. */
void neap_bodies_aim(neap_physics *physics, double dt) {
    physics->kinematics_move = false;
    for (size_t i = 0; i < physics->kinematics.count; i++) {
        neap_body *body = physics->kinematics.items[i];
        cpVect way = cpvsub(body->target, body->cp.p);
        if (cpveql(way, cpvzero) && body->target_angle == body->cp.a) continue;
        double driven = body->drive.spin * dt;
        body->cp.v = cpvmult(way, 1 / dt);
        body->cp.w = (driven + remainder(body->target_angle - body->cp.a - driven, 2 * CP_PI)) / dt;
        neap_body_wake(body);
        physics->kinematics_move = true;
    }
}

void neap_body_velocity(const neap_body *body, neap_velocity *velocity) {
    *velocity = neap_is_dynamic(body) ? (neap_velocity){body->cp.v.x, body->cp.v.y, body->cp.w} : body->drive;
}

void neap_body_set_velocity(neap_body *body, double x, double y, double spin) {
    cpVect velocity = neap_bounded_vector(cpv(x, y), NEAP_MAX_SPEED);
    spin = neap_bounded(spin, NEAP_MAX_SPEED);
    if (!neap_is_dynamic(body)) {
        body->drive = (neap_velocity){velocity.x, velocity.y, spin};
        return;
    }
    if (body->settings.fixed_rotation) spin = 0;
    if (cpveql(velocity, body->cp.v) && spin == body->cp.w) return;
    body->cp.v = velocity;
    body->cp.w = spin;
    neap_body_wake(body);
}

bool neap_body_is_asleep(const neap_body *body) { return neap_is_dynamic(body) && !body->awake_place; }

/* Whether the body answers to forces, once it has caught up with its settings and colliders. */
static bool yields(neap_body *body) {
    neap_nodes_flush(body->physics);
    return neap_is_dynamic(body);
}

/* The moment of a push about the centre of mass, which is where the entity has it now. */
static double moment_of(neap_body *body, cpVect push, const double *point) {
    if (!point) return 0;
    neap_pose pose = neap_physics_pose(body->physics, body->entity);
    cpVect centre = cpvadd(cpv(pose.x, pose.y), cpvrotate(body->cp.cog, cpvforangle(pose.rotation)));
    return cpvcross(cpvsub(cpv(point[0], point[1]), centre), push);
}

void neap_body_add_force(neap_body *body, double x, double y, const double *point) {
    if (!yields(body) || (x == 0 && y == 0)) return;
    body->force = cpvadd(body->force, cpv(x, y));
    body->torque += moment_of(body, cpv(x, y), point);
    neap_body_wake(body);
}

void neap_body_add_torque(neap_body *body, double torque) {
    if (!yields(body) || torque == 0) return;
    body->torque += torque;
    neap_body_wake(body);
}

void neap_body_add_impulse(neap_body *body, double x, double y, const double *point) {
    if (!yields(body)) return;
    const cpBody *cp = &body->cp;
    double spin = cp->w + moment_of(body, cpv(x, y), point) * cp->i_inv;
    neap_body_set_velocity(body, cp->v.x + x * cp->m_inv, cp->v.y + y * cp->m_inv, spin);
}
