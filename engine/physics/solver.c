/* Runs Chipmunk's solver over the solid links and the joints. It changes velocities, and moves nothing. */
#include "physics/internal.h"

enum { ITERATIONS = 8 };

/* The share of an overlap that is undone in a sixtieth of a second. */
static const double CORRECTION = 0.2;

static double friction_of(const neap_link *link) {
    const neap_shape *a = link->shape[0], *b = link->shape[1];
    /* A controller holds what lies on its head, but its sides would pin a crate in the air. */
    bool has_character = a->body->mode == NEAP_CHARACTER || b->body->mode == NEAP_CHARACTER;
    if (has_character && fabs(link->arbiter.n.y) < 0.7) return 0;
    double first = a->collider->material.friction, second = b->collider->material.friction;
    return first == second ? first : sqrt(first * second);
}

/* Below the speed that gravity gives in two ticks nothing bounces, or a ball would tremble for ever. */
static double least_bouncing_speed(const neap_physics *physics, const neap_link *link, double dt) {
    double scale = 0;
    for (int side = 0; side < 2; side++) {
        const neap_body *body = link->shape[side]->body;
        if (neap_is_dynamic(body)) scale = cpfmax(scale, fabs(body->settings.gravity_scale));
    }
    return 2 * dt * scale * fabs(cpvdot(physics->gravity, link->arbiter.n));
}

static void prepare(const neap_physics *physics, neap_link *link, double dt, double correction) {
    cpArbiter *arbiter = &link->arbiter;
    arbiter->u = friction_of(link);
    arbiter->e = cpfmax(link->shape[0]->collider->material.bounce, link->shape[1]->collider->material.bounce);
    cpArbiterPreStep(arbiter, dt, NEAP_SLOP, correction);
    double least = arbiter->e > 0 ? least_bouncing_speed(physics, link, dt) * arbiter->e : 0;
    cpVect apart = cpvsub(arbiter->body_b->p, arbiter->body_a->p);
    for (int i = 0; i < arbiter->count; i++) {
        struct cpContact *point = &link->points[i];
        if (point->bounce < -least) continue;
        /* A point that is not quite there may close its gap. */
        point->bounce = cpfmax(cpvdot(cpvadd(cpvsub(point->r2, point->r1), apart), arbiter->n), 0) / dt;
    }
}

static void accelerate(const neap_physics *physics, neap_body *body, double dt) {
    const neap_body_settings *settings = &body->settings;
    double kept = settings->damping > 0 ? exp(-settings->damping * dt) : 1;
    body->cp.f = body->force;
    body->cp.t = body->torque;
    cpBodyUpdateVelocity(&body->cp, cpvmult(physics->gravity, settings->gravity_scale), kept, dt);
}

void neap_solve(neap_physics *physics, double dt) {
    neap_link **links = physics->solved.items;
    size_t count = physics->solved.count;
    double correction = 1 - pow(1 - CORRECTION, dt * 60);
    for (size_t i = 0; i < count; i++) prepare(physics, links[i], dt, correction);
    for (size_t i = 0; i < physics->awake.count; i++) {
        if (neap_is_dynamic(physics->awake.items[i])) accelerate(physics, physics->awake.items[i], dt);
    }
    neap_joints_prepare(physics, dt);

    /* The last tick's impulses are the first guess, but not magnified when slow motion ends. */
    double ratio = physics->last_dt > 0 ? cpfmin(dt / physics->last_dt, 1) : 0;
    physics->last_dt = dt;
    for (size_t i = 0; i < count; i++) {
        for (int j = 0; j < links[i]->arbiter.count && ratio != 1; j++) {
            links[i]->points[j].jnAcc *= ratio;
            links[i]->points[j].jtAcc *= ratio;
        }
        cpArbiterApplyCachedImpulse(&links[i]->arbiter, 1);
    }
    cpConstraint **joints = physics->constraints.items;
    for (size_t i = 0; i < physics->constraints.count; i++) joints[i]->klass->applyCachedImpulse(joints[i], ratio);

    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        for (size_t i = 0; i < physics->constraints.count; i++) joints[i]->klass->applyImpulse(joints[i], dt);
        for (size_t i = 0; i < count; i++) cpArbiterApplyImpulse(&links[i]->arbiter);
    }
}
