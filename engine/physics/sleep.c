/* Bodies that touch or are joined form an island, which falls asleep and wakes as one. */
#include "physics/internal.h"

static const double IDLE_SPEED = 1, SECONDS_TO_SLEEP = 0.5;

void neap_body_wake(neap_body *body) {
    if (!body->node) return;
    body->idle_seconds = 0;
    while (body && !body->awake_place) {
        neap_body *next = body->island;
        body->island = NULL;
        body->idle_seconds = 0;
        NEAP_ENLIST(body->physics->awake, body, awake_place);
        for (size_t i = 0; i < body->shapes.count; i++) neap_links_stir(body->physics, body->shapes.items[i]);
        body = next;
    }
}

static neap_body *root_of(neap_body *body) {
    while (body->island != body) body = body->island = body->island->island;
    return body;
}

static void unite(neap_body *a, neap_body *b) {
    if (!neap_is_dynamic(a) || !neap_is_dynamic(b) || !a->awake_place || !b->awake_place) return;
    a = root_of(a);
    b = root_of(b);
    a->island = b;
    b->island_idle_seconds = cpfmin(a->island_idle_seconds, b->island_idle_seconds);
}

static void stop(neap_body *body) {
    body->cp.v = body->motion = cpvzero;
    body->cp.w = body->turn = 0;
}

static void find_islands(neap_physics *physics) {
    for (size_t i = 0; i < physics->awake.count; i++) {
        neap_body *body = physics->awake.items[i];
        body->island = body;
        body->island_idle_seconds = neap_is_dynamic(body) ? body->idle_seconds : 0;
    }
    for (size_t i = 0; i < physics->solids.count; i++) {
        const neap_link *link = physics->solids.items[i];
        if (link->solid) unite(link->shape[0]->body, link->shape[1]->body);
    }
    for (size_t i = 0; i < physics->joints.count; i++) {
        neap_body *const *bodies = neap_joint_bodies(physics->joints.items[i]);
        if (bodies) unite(bodies[0], bodies[1]);
    }
    for (size_t i = 0; i < physics->awake.count; i++) {
        neap_body *body = physics->awake.items[i];
        body->island = root_of(body);
        body->island_idle_seconds = body->island->island_idle_seconds;
    }
}

static void put_idle_islands_to_sleep(neap_physics *physics) {
    find_islands(physics);
    /* Each root is a ring of one. From here on its link leads round the ring, so the others' must be read first. */
    for (size_t i = 0; i < physics->awake.count; i++) {
        neap_body *body = physics->awake.items[i];
        body->is_island_root = body->island == body;
    }
    for (size_t i = physics->awake.count; i--;) {
        neap_body *body = physics->awake.items[i], *root = body->island;
        if (body->island_idle_seconds < SECONDS_TO_SLEEP) {
            body->island = NULL;
            continue;
        }
        if (!body->is_island_root) {
            body->island = root->island;
            root->island = body;
        }
        stop(body);
        NEAP_DELIST(physics->awake, body, awake_place);
    }
}

static bool is_idle(const neap_body *body, double tick_seconds) {
    double speed = cpfmax(cpvlengthsq(body->cp.v), cpvlengthsq(body->motion) / (tick_seconds * tick_seconds));
    return body->settings.can_sleep && speed < IDLE_SPEED * IDLE_SPEED && fabs(body->cp.w) * body->radius < IDLE_SPEED;
}

void neap_bodies_rest(neap_physics *physics, double dt) {
    bool some_are_drowsy = false;
    for (size_t i = physics->awake.count; i--;) {
        neap_body *body = physics->awake.items[i];
        body->arrived = false;
        if (!neap_is_dynamic(body)) {
            /* It is likely to move again, so it is given a step's grace. */
            stop(body);
            if (body->idle_seconds > 0) NEAP_DELIST(physics->awake, body, awake_place);
            body->idle_seconds += dt;
            continue;
        }
        body->force = cpvzero;
        body->torque = 0;
        body->idle_seconds = is_idle(body, physics->last_dt) ? body->idle_seconds + dt : 0;
        some_are_drowsy |= body->idle_seconds >= SECONDS_TO_SLEEP;
    }
    /* Falling asleep is in no hurry, and a busy pile always has a drowsy body somewhere. */
    if (some_are_drowsy && physics->step % 8 == 0) put_idle_islands_to_sleep(physics);
}
