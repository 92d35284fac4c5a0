/* Builds scenes for the physics suites, without scripts. */
#ifndef NEAP_TESTS_PHYSICS_SCENE_H
#define NEAP_TESTS_PHYSICS_SCENE_H

#include "physics/physics.h"
#include "suite.h"

#include <math.h>

enum { SCENE_CAPACITY = 1024 };

typedef struct {
    neap_log *log;
    neap_engine *engine;
    neap_physics *physics;
    neap_transform transforms[SCENE_CAPACITY]; /* By entity. */
    uint32_t count;
    uint64_t seed;
} scene;

static inline scene *scene_new(uint64_t seed) {
    scene *self = neap_alloc(1, sizeof *self);
    self->log = neap_log_new(NULL);
    self->engine = neap_engine_new(self->log, NULL);
    self->physics = neap_physics_new(self->engine);
    self->seed = seed;
    neap_physics_set_gravity(self->physics, 0, 980);
    return self;
}

static inline void scene_free(scene *self) {
    neap_engine_free(self->engine);
    neap_log_free(self->log);
    free(self);
}

static inline double between(uint64_t *seed, double low, double high) {
    return low + (high - low) * random_below(seed, 1U << 20) / (double)(1U << 20);
}

static inline uint32_t spawn(scene *self, double x, double y) {
    ck_assert_uint_lt(++self->count, SCENE_CAPACITY);
    self->transforms[self->count] = (neap_transform){x, y, 0, 1, 1, 0};
    ck_assert_uint_eq(neap_world_spawn(self->engine->world, &self->transforms[self->count], 0, NULL), self->count);
    return self->count;
}

static inline neap_collider *add_collider(scene *self, uint32_t entity, double bounce) {
    neap_collider *collider =
        neap_collider_new(self->physics, entity, &(neap_material){.friction = 0.5, .bounce = bounce});
    neap_collider_set_running(collider, true);
    return collider;
}

static inline neap_body *add_body(scene *self, uint32_t entity, double mass, bool kinematic) {
    neap_body_settings settings = {.mass = mass, .gravity_scale = 1, .kinematic = kinematic, .can_sleep = true};
    neap_body *body = neap_body_new(self->physics, entity, &settings);
    neap_body_set_running(body, true);
    return body;
}

static inline neap_controller *add_controller(scene *self, uint32_t entity, bool top_down) {
    neap_controller_settings settings = {16, 32, 3000, 0.87, 4, 0, 1, 3000, 0, top_down, false};
    neap_controller *controller = neap_controller_new(self->physics, entity, &settings);
    neap_controller_set_running(controller, true);
    neap_controller_register(controller);
    return controller;
}

#endif
