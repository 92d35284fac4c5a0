/* A joint joins two entities. Which bodies those belong to, and where the anchors are on them, is worked out in each
 * step, so it follows reparenting, scaling and a change of mode, and never holds a body that is gone. */
#include "physics/internal.h"

typedef enum { PIVOT, PIN, SLIDE, SPRING, ANGLE_LIMIT, MOTOR, PART_COUNT } part;

/* Chipmunk's constraints measure from their first body, which is the other's, to their second. */
enum { OTHER, OWN };

/* The share of a joint's error that is undone in a sixtieth of a second, and the most speed that may be used on it. */
static const double CORRECTION = 0.2, MAX_CORRECTING_SPEED = 1e4;

typedef struct {
    cpVect anchor; /* In the body's space. */
    double angle;  /* Of the entity, on the body. */
} joint_end;

struct neap_joint {
    neap_joint_settings settings;
    neap_physics *physics;
    uint32_t entity, place;
    bool running, edited;
    bool connected; /* In this step. */
    neap_body *bodies[2];
    uint64_t epochs[2];
    joint_end ends[2];
    cpConstraint *parts[PART_COUNT];
};

static neap_body *body_at(neap_physics *physics, uint32_t entity) {
    for (; entity; entity = physics->world->entities[entity].parent) {
        const neap_node *node = neap_node_find(physics, entity);
        if (node && (node->character || node->body)) return node->character ? node->character : node->body;
    }
    return &physics->ground;
}

static void wake(neap_body *body) {
    if (neap_is_dynamic(body)) neap_body_wake(body);
}

static void drop_parts(neap_joint *joint) {
    for (int i = 0; i < PART_COUNT; i++) {
        cpConstraintFree(joint->parts[i]);
        joint->parts[i] = NULL;
    }
}

static void disconnect(neap_joint *joint) {
    if (!joint->connected) return;
    neap_physics *physics = joint->physics;
    joint->connected = false;
    drop_parts(joint);
    wake(body_at(physics, joint->entity));
    if (neap_world_get(physics->world, joint->settings.other)) wake(body_at(physics, joint->settings.other.slot));
}

neap_joint *neap_joint_new(neap_physics *physics, uint32_t entity, const neap_joint_settings *settings) {
    neap_joint *joint = neap_alloc(1, sizeof *joint);
    *joint = (neap_joint){.settings = *settings, .physics = physics, .entity = entity};
    NEAP_ENLIST(physics->joints, joint, place);
    return joint;
}

void neap_joint_free(neap_joint *joint) {
    disconnect(joint);
    NEAP_DELIST(joint->physics->joints, joint, place);
    free(joint);
}

void neap_joint_set_running(neap_joint *joint, bool running) {
    joint->running = running;
    if (!running) disconnect(joint);
}

neap_joint_settings *neap_joint_edit(neap_joint *joint) {
    joint->edited = true;
    return &joint->settings;
}

neap_body *const *neap_joint_bodies(const neap_joint *joint) { return joint->connected ? joint->bodies : NULL; }

static cpVect point_in(const neap_pose *pose, double x, double y) {
    neap_pose point = neap_pose_compose(pose, &(neap_pose){x, y, 0, 1, 1});
    return neap_bounded_vector(cpv(point.x, point.y), NEAP_MAX_COORDINATE);
}

/* Finds the entities' poses and the anchors in the world, and fills in `settings`. False if the other is gone. */
static bool locate(const neap_joint *joint, neap_joint_settings *settings, neap_pose poses[2], cpVect points[2]) {
    if (settings->other.slot && !neap_world_get(joint->physics->world, settings->other)) return false;
    poses[OWN] = neap_physics_pose(joint->physics, joint->entity);
    poses[OTHER] = neap_physics_pose(joint->physics, settings->other.slot);
    points[OWN] = point_in(&poses[OWN], settings->anchor_x, settings->anchor_y);
    if (isnan(settings->other_x)) {
        neap_pose here = neap_pose_relative(&poses[OTHER], &(neap_pose){points[OWN].x, points[OWN].y, 0, 1, 1});
        bool at_origin = settings->other.slot && settings->kind != NEAP_JOINT_HINGE;
        settings->other_x = at_origin ? 0 : neap_bounded(here.x, NEAP_MAX_COORDINATE);
        settings->other_y = at_origin ? 0 : neap_bounded(here.y, NEAP_MAX_COORDINATE);
    }
    points[OTHER] = point_in(&poses[OTHER], settings->other_x, settings->other_y);
    if (isnan(settings->length)) settings->length = cpfmin(cpvdist(points[OWN], points[OTHER]), NEAP_MAX_COORDINATE);
    return true;
}

void neap_joint_read(const neap_joint *joint, neap_joint_settings *settings) {
    neap_pose poses[2];
    cpVect points[2];
    *settings = joint->settings;
    locate(joint, settings, poses, points);
}

bool neap_joint_points(const neap_joint *joint, cpVect points[2]) {
    neap_pose poses[2];
    neap_joint_settings settings = joint->settings;
    return joint->connected && locate(joint, &settings, poses, points);
}

static joint_end end_on(const neap_body *body, cpVect point, double rotation) {
    if (body->mode == NEAP_STATIC) return (joint_end){point, rotation};
    neap_pose pose = neap_physics_pose(body->physics, body->entity);
    if (body->mode == NEAP_CHARACTER) pose.rotation = 0;
    cpVect anchor = cpvunrotate(cpvsub(point, cpv(pose.x, pose.y)), cpvforangle(pose.rotation));
    if (neap_is_dynamic(body))
        anchor = cpvadd(body->cp.cog, neap_bounded_vector(cpvsub(anchor, body->cp.cog), NEAP_MAX_ANCHOR));
    return (joint_end){anchor, rotation - pose.rotation};
}

static bool needs(const neap_joint *joint, part which) {
    const neap_joint_settings *settings = &joint->settings;
    bool limited = !isnan(settings->lower) || !isnan(settings->upper);
    bool turns = joint->bodies[OWN]->cp.i_inv + joint->bodies[OTHER]->cp.i_inv > 0;
    switch (settings->kind) {
    case NEAP_JOINT_HINGE:
        return which == PIVOT ||
               (turns && ((which == ANGLE_LIMIT && limited) || (which == MOTOR && !isnan(settings->motor_speed))));
    case NEAP_JOINT_DISTANCE: return which == (limited ? SLIDE : settings->length > 1e-3 ? PIN : PIVOT);
    default: return which == SPRING || (which == SLIDE && limited);
    }
}

static cpConstraint *make_part(part which, cpBody *a, cpBody *b) {
    switch (which) {
    case PIVOT: return cpPivotJointNew2(a, b, cpvzero, cpvzero);
    case PIN: return cpPinJointNew(a, b, cpv(NEAP_MAX_ANCHOR, 0.123), cpvzero); /* It warns of a length of 0. */
    case SLIDE: return cpSlideJointNew(a, b, cpvzero, cpvzero, 0, 0);
    case SPRING: return cpDampedSpringNew(a, b, cpvzero, cpvzero, 0, 0, 0);
    case ANGLE_LIMIT: return cpRotaryLimitJointNew(a, b, 0, 0);
    default: return cpSimpleMotorNew(a, b, 0);
    }
}

/* A spring any stiffer would swing more than once a tick, and fly apart. */
static double stiffest(const neap_joint *joint, double dt) {
    double give = 0;
    for (int side = 0; side < 2; side++) {
        const cpBody *body = &joint->bodies[side]->cp;
        give += body->m_inv + body->i_inv * cpvdistsq(joint->ends[side].anchor, body->cog);
    }
    return 1 / (give * dt * dt);
}

static void tune_part(const neap_joint *joint, part which, double dt) {
    const neap_joint_settings *settings = &joint->settings;
    cpConstraint *constraint = joint->parts[which];
    cpVect a = joint->ends[OTHER].anchor, b = joint->ends[OWN].anchor;
    double lower = isnan(settings->lower) ? -INFINITY : settings->lower;
    double upper = isnan(settings->upper) ? INFINITY : cpfmax(settings->upper, lower);
    switch (which) {
    case PIVOT:
        cpPivotJointSetAnchorA(constraint, a);
        cpPivotJointSetAnchorB(constraint, b);
        break;
    case PIN:
        cpPinJointSetAnchorA(constraint, a);
        cpPinJointSetAnchorB(constraint, b);
        cpPinJointSetDist(constraint, settings->length);
        break;
    case SLIDE:
        cpSlideJointSetAnchorA(constraint, a);
        cpSlideJointSetAnchorB(constraint, b);
        cpSlideJointSetMin(constraint, lower);
        cpSlideJointSetMax(constraint, upper);
        break;
    case SPRING:
        cpDampedSpringSetAnchorA(constraint, a);
        cpDampedSpringSetAnchorB(constraint, b);
        cpDampedSpringSetRestLength(constraint, settings->length);
        cpDampedSpringSetStiffness(constraint, cpfmin(settings->stiffness, stiffest(joint, dt)));
        cpDampedSpringSetDamping(constraint, settings->damping);
        break;
    case ANGLE_LIMIT:
        cpRotaryLimitJointSetMin(constraint, lower - joint->ends[OWN].angle + joint->ends[OTHER].angle);
        cpRotaryLimitJointSetMax(constraint, upper - joint->ends[OWN].angle + joint->ends[OTHER].angle);
        break;
    default:
        cpSimpleMotorSetRate(constraint, -settings->motor_speed);
        cpConstraintSetMaxForce(constraint, isnan(settings->max_motor_torque) ? INFINITY : settings->max_motor_torque);
    }
}

static void fit_parts(neap_joint *joint, double dt) {
    for (part which = PIVOT; which < PART_COUNT; which++) {
        cpConstraint **constraint = &joint->parts[which];
        /* An impulse that overflowed would be its first guess for ever. */
        if (*constraint && (!needs(joint, which) || !isfinite(cpConstraintGetImpulse(*constraint)))) {
            cpConstraintFree(*constraint);
            *constraint = NULL;
        }
        if (!needs(joint, which)) continue;
        if (!*constraint) {
            *constraint = make_part(which, &joint->bodies[OTHER]->cp, &joint->bodies[OWN]->cp);
            cpConstraintSetErrorBias(*constraint, pow(1 - CORRECTION, 60));
            cpConstraintSetMaxBias(*constraint, MAX_CORRECTING_SPEED);
        }
        tune_part(joint, which, dt);
    }
}

static void add_partner(neap_body *body, uint32_t entity) {
    if (!neap_is_dynamic(body)) return;
    if (body->partners_step != body->physics->step) body->partners.count = 0;
    body->partners_step = body->physics->step;
    NEAP_PUSH(body->partners, entity);
}

static bool connect(neap_joint *joint, double dt) {
    neap_physics *physics = joint->physics;
    neap_pose poses[2];
    cpVect points[2];
    if (!joint->running || !locate(joint, &joint->settings, poses, points)) return false;
    uint32_t entities[2] = {[OTHER] = joint->settings.other.slot, [OWN] = joint->entity};
    if (entities[OTHER] && !(physics->world->entities[entities[OTHER]].flags & NEAP_RUNNING)) return false;
    neap_body *bodies[2] = {body_at(physics, entities[0]), body_at(physics, entities[1])};
    if (bodies[0] == bodies[1] || !(neap_is_dynamic(bodies[0]) || neap_is_dynamic(bodies[1]))) return false;

    bool stirs = joint->edited || !joint->connected;
    for (int side = 0; side < 2; side++) {
        neap_body *body = bodies[side];
        joint_end end = end_on(body, points[side], poses[side].rotation), old = joint->ends[side];
        if (joint->epochs[side] != body->epoch) drop_parts(joint);
        stirs |= joint->epochs[side] != body->epoch || (body->awake_place && !neap_is_dynamic(body));
        stirs |= !cpvnear(end.anchor, old.anchor, 1e-6) || fabs(end.angle - old.angle) > 1e-6;
        body->joined_step = physics->step;
        joint->bodies[side] = body;
        joint->epochs[side] = body->epoch;
        joint->ends[side] = end;
        if (!joint->settings.collide_connected) add_partner(bodies[!side], body->node ? body->entity : entities[side]);
    }
    for (int side = 0; side < 2 && stirs; side++) wake(bodies[side]);
    joint->edited = false;
    fit_parts(joint, dt);
    return true;
}

void neap_joints_connect(neap_physics *physics, double dt) {
    for (size_t i = 0; i < physics->joints.count; i++) {
        neap_joint *joint = physics->joints.items[i];
        if (connect(joint, dt))
            joint->connected = true;
        else
            disconnect(joint);
    }
}

static bool is_awake(const neap_body *body) { return neap_is_dynamic(body) && body->awake_place; }

void neap_joints_prepare(neap_physics *physics, double dt) {
    physics->constraints.count = 0;
    for (size_t i = 0; i < physics->joints.count; i++) {
        const neap_joint *joint = physics->joints.items[i];
        if (!joint->connected || !(is_awake(joint->bodies[0]) || is_awake(joint->bodies[1]))) continue;
        /* The motor goes first, so that the limits and the pivot have the last word. */
        for (int which = PART_COUNT; which--;) {
            cpConstraint *constraint = joint->parts[which];
            if (!constraint) continue;
            constraint->klass->preStep(constraint, dt);
            NEAP_PUSH(physics->constraints, constraint);
        }
    }
}
