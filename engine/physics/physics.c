/* The step, and what belongs to physics as a whole. */
#include "physics/controller.h"

#include <string.h>

static uint64_t layer_pair(uint32_t a, uint32_t b) { return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a; }

static int compare_pairs(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool neap_layers_meet(const neap_physics *physics, uint32_t a, uint32_t b) {
    uint64_t pair = layer_pair(a, b);
    return !physics->ignored.count ||
           !bsearch(&pair, physics->ignored.items, physics->ignored.count, sizeof pair, compare_pairs);
}

void neap_physics_ignore_layers(neap_physics *physics, const uint32_t *pairs, uint32_t count) {
    physics->ignored.count = 0;
    for (size_t i = 0; i < count; i++) NEAP_PUSH(physics->ignored, layer_pair(pairs[2 * i], pairs[2 * i + 1]));
    if (count) qsort(physics->ignored.items, count, sizeof *physics->ignored.items, compare_pairs);
    for (size_t i = 0; i < physics->colliders.count; i++) {
        neap_collider *collider = physics->colliders.items[i];
        collider->outdated = true;
        neap_node_mark(physics, neap_node_find(physics, collider->entity));
    }
}

void neap_physics_set_gravity(neap_physics *physics, double x, double y) {
    cpVect gravity = neap_bounded_vector(cpv(x, y), NEAP_MAX_COORDINATE);
    if (cpveql(physics->gravity, gravity)) return;
    physics->gravity = gravity;
    for (size_t i = 0; i < physics->bodies.count; i++) {
        if (neap_is_dynamic(physics->bodies.items[i])) neap_body_wake(physics->bodies.items[i]);
    }
}

static void tick(neap_physics *physics, double dt) {
    physics->tick++;
    neap_links_find(physics);
    neap_collisions_find(physics);
    neap_solve(physics, dt);
    neap_collisions_report(physics);
    neap_bodies_move(physics, dt);
    neap_controllers_ride(physics);
}

/* Stacks and chains hold far better in short ticks than with more passes of the solver, so a scene that has them, and
 * is small enough to afford it, has each frame cut up. Sped-up time is cut into frames first. */
static int count_ticks(neap_physics *physics, double dt) {
    const double most = 4, affordable = 4000;
    size_t work =
        1 + physics->awake.count + physics->solved.count + physics->constraints.count + physics->registered.count;
    bool wanted = physics->has_stacks || physics->constraints.count;
    physics->ticks_a_frame = wanted ? (int)cpfclamp(affordable / (double)work, 1, most) : 1;
    return physics->ticks_a_frame * (int)cpfmax(1, ceil(dt * physics->clock->rate - 1e-6));
}

static void step(neap_physics *physics) {
    double dt = physics->clock->delta;
    int ticks = count_ticks(physics, dt);
    physics->step++;
    neap_nodes_flush(physics);
    neap_bodies_drive(physics, dt);
    neap_nodes_read(physics);
    neap_bodies_aim(physics, dt);
    neap_links_find(physics);
    neap_triggers_sense_arrivals(physics);
    neap_controllers_move(physics, dt);
    neap_joints_connect(physics, dt / ticks);
    for (int i = 1; i <= ticks; i++) {
        physics->is_last_tick = i == ticks;
        tick(physics, dt / ticks);
    }
    neap_controllers_finish(physics);
    neap_nodes_write(physics);
    neap_links_find(physics);
    neap_triggers_sense(physics);
    neap_bodies_rest(physics, dt);
    neap_pairs_collect(physics);
}

static void run(void *self, neap_phase phase) {
    neap_physics *physics = self;
    if (phase == NEAP_PHASE_LATE)
        neap_controllers_late(physics);
    else if (phase == NEAP_PHASE_END)
        neap_nodes_flush(physics); /* So that a query made while drawing has nothing left to build. */
    else if (physics->clock->delta > 0)
        step(physics);
}

static void destroy(void *self) {
    neap_physics *physics = self;
    while (physics->joints.count) neap_joint_free(physics->joints.items[physics->joints.count - 1]);
    while (physics->controllers.count) neap_controller_free(physics->controllers.items[physics->controllers.count - 1]);
    while (physics->colliders.count) neap_collider_free(physics->colliders.items[physics->colliders.count - 1]);
    while (physics->bodies.count) neap_body_free(physics->bodies.items[physics->bodies.count - 1]);
    neap_pairs_free(physics->pairs);
    void *blocks[] = {
        physics->ignored.items,     physics->nodes.items,  physics->dirty.items,       physics->watches.items,
        physics->bodies.items,      physics->awake.items,  physics->kinematics.items,  physics->massless.items,
        physics->colliders.items,   physics->joints.items, physics->controllers.items, physics->registered.items,
        physics->constraints.items, physics->moved.items,  physics->solids.items,      physics->triggers.items,
        physics->solved.items,      physics->found.items,  physics->nearby.items,      physics->hits.items,
        physics->outlines.items,
    };
    for (size_t i = 0; i < NEAP_COUNT(blocks); i++) free(blocks[i]);
    free(physics->footings.items);
    free(physics->near_reserve.items);
    free(physics->reserve_tree.nodes.items);
    free(physics->static_tree.nodes.items);
    free(physics->moving_tree.nodes.items);
    free(physics);
}

neap_physics *neap_physics_new(neap_engine *engine) {
    neap_physics *physics = neap_alloc(1, sizeof *physics);
    physics->world = engine->world;
    physics->clock = &engine->clock;
    physics->pairs = neap_pairs_new();
    physics->step = physics->tick = 1;
    neap_body_init(&physics->ground, physics, 0, NEAP_STATIC);
    uint32_t phases = 1U << NEAP_PHASE_PHYSICS | 1U << NEAP_PHASE_LATE | 1U << NEAP_PHASE_END;
    neap_engine_add_system(engine, (neap_system){physics, phases, run, destroy});
    return physics;
}

static uint64_t mix(uint64_t hash, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        hash = (hash ^ bits) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 29;
    }
    return hash;
}

static uint64_t mix_body(uint64_t hash, const neap_body *body) {
    const cpBody *cp = &body->cp;
    const neap_velocity *drive = &body->drive;
    double values[] = {cp->p.x, cp->p.y,  cp->a,    cp->v.x,     cp->v.y,
                       cp->w,   drive->x, drive->y, drive->spin, body->awake_place > 0};
    return mix(hash, values, NEAP_COUNT(values));
}

uint32_t neap_physics_hash(const neap_physics *physics) {
    uint64_t hash = 0;
    for (size_t i = 0; i < physics->bodies.count; i++) hash = mix_body(hash, physics->bodies.items[i]);
    for (size_t i = 0; i < physics->controllers.count; i++) {
        const neap_controller *controller = physics->controllers.items[i];
        const neap_controller_state *state = &controller->state;
        double values[] = {state->velocity_x, state->velocity_y,     state->move_x,
                           state->move_y,     state->forced_seconds, state->grounded};
        hash = mix(mix_body(hash, &controller->body), values, NEAP_COUNT(values));
    }
    return (uint32_t)(hash ^ hash >> 32);
}
