/* Runs Chipmunk's solver over the solid links and the joints. It changes velocities, and moves nothing. */
#include "physics/controller.h"

#include <float.h>

/* Every tick has PASSES. It may have more while it has relaxed fewer than MOST_WORK links and joints. */
enum { PASSES = 8, MOST_WORK = 2000 };

/* A change of speed too small to be worth another pass, in pixels a second. */
static const double SETTLED = 0.01;

/* The share of an overlap that is undone in a sixtieth of a second. */
static const double CORRECTION = 0.2;

/* Below the speed that gravity gives in two frames nothing bounces, or a ball would tremble for ever. */
static double least_bouncing_speed(const neap_physics *physics, const neap_link *link, double dt) {
    double scale = 0;
    for (int side = 0; side < 2; side++) {
        const neap_body *body = link->shape[side]->body;
        if (neap_is_dynamic(body)) scale = cpfmax(scale, fabs(body->settings.gravity_scale));
    }
    return 2 * dt * physics->ticks_a_frame * scale * fabs(cpvdot(physics->gravity, link->arbiter.n));
}

static void prepare(const neap_physics *physics, neap_link *link, double dt, double correction) {
    cpArbiter *arbiter = &link->arbiter;
    if (physics->ticks_a_frame > 1) link->shape[0]->body->held_tick = link->shape[1]->body->held_tick = physics->tick;
    /* A controller holds what lies on its head, but its sides would pin a crate in the air. */
    arbiter->u = link->has_character && fabs(arbiter->n.y) < 0.7 ? 0 : link->friction;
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
    cpVect before = body->cp.v;
    cpBodyUpdateVelocity(&body->cp, cpvmult(physics->gravity, settings->gravity_scale), kept, dt);
    /* In free flight it goes where whole frames would take it, however finely the rest of the scene has them cut. */
    if (physics->ticks_a_frame > 1 && body->held_tick != physics->tick && body->joined_step != physics->step)
        body->cp.v_bias = cpvmult(cpvsub(body->cp.v, before), (physics->ticks_a_frame - 1) / 2.0);
}

static void relax(neap_link *link) {
    if (link->arbiter.count == 1)
        cpArbiterApplyImpulse(&link->arbiter);
    else
        neap_relax_two_points(&link->arbiter);
}

static void relax_joints(const neap_physics *physics, double dt) {
    cpConstraint **joints = physics->constraints.items;
    for (size_t i = 0; i < physics->constraints.count; i++) joints[i]->klass->applyImpulse(joints[i], dt);
}

/* Relaxes the link, and says whether that changed next to nothing. */
static bool settles(neap_link *link) {
    struct cpContact *points = link->points;
    int last = link->arbiter.count - 1;
    double first_before = points[0].jnAcc, last_before = points[last].jnAcc;
    relax(link);
    return !(fabs(points[0].jnAcc - first_before) > SETTLED * points[0].nMass ||
             fabs(points[last].jnAcc - last_before) > SETTLED * points[last].nMass);
}

/* A load goes down a column, or through a light body, only a little in each pass. So where there are few links, the
 * passes go on until they agree. */
static void finish_passes(const neap_physics *physics, double dt) {
    size_t count = physics->solved.count, affordable = MOST_WORK / (1 + count + physics->constraints.count);
    bool settled = false;
    for (size_t pass = PASSES; pass < affordable && !settled; pass++) {
        relax_joints(physics, dt);
        settled = true;
        for (size_t i = 0; i < count; i++) settled &= settles(physics->solved.items[i]);
    }
}

static void bound(cpBody *body, double limit) {
    body->v = neap_bounded_vector(body->v, limit);
    body->w = neap_bounded(body->w, limit);
    body->v_bias = neap_bounded_vector(body->v_bias, limit);
    body->w_bias = neap_bounded(body->w_bias, limit);
}

/* Absurd masses and lengths can overflow the solver. The NaN spreads even to what has endless mass. */
static void contain(neap_physics *physics) {
    bool overflowed = false;
    for (size_t i = 0; i < physics->awake.count; i++) {
        cpBody *cp = &physics->awake.items[i]->cp;
        double sum = fabs(cp->v.x) + fabs(cp->v.y) + fabs(cp->w);
        sum += fabs(cp->v_bias.x) + fabs(cp->v_bias.y) + fabs(cp->w_bias);
        if (sum <= NEAP_MAX_SPEED || !neap_is_dynamic(physics->awake.items[i])) continue;
        overflowed |= !isfinite(sum);
        bound(cp, NEAP_MAX_SPEED);
    }
    if (!overflowed) return;
    bound(&physics->ground.cp, 0);
    for (size_t i = 0; i < physics->bodies.count; i++) bound(&physics->bodies.items[i]->cp, DBL_MAX);
    for (size_t i = 0; i < physics->controllers.count; i++) bound(&physics->controllers.items[i]->body.cp, DBL_MAX);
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

    /* The last tick's impulses are the first guess, but not magnified without end when slow motion is over. */
    double ratio = physics->last_dt > 0 ? cpfmin(dt / physics->last_dt, 4) : 0;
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

    for (int pass = 0; pass < PASSES; pass++) {
        relax_joints(physics, dt);
        for (size_t i = 0; i < count; i++) relax(links[i]);
    }
    if (physics->has_stacks) finish_passes(physics, dt);
    contain(physics);
}
