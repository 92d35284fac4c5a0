/* The registry of entities and their components (behaviours and built-in ones alike).
 *
 * Both live in slots, which are reused after teardown. Whatever is released at teardown may hold a bare slot; anything
 * that can outlive it holds a neap_id. Slot 0 is nobody: entity 0 is the parent of the roots. The arrays move when they
 * grow, so hold no pointer into them across a spawn. */
#ifndef NEAP_WORLD_WORLD_H
#define NEAP_WORLD_WORLD_H

#include "core/error.h"

#include <stddef.h>
#include <stdint.h>

/* ffi:begin */
/* Generations start at 1, so a zeroed id means none. */
typedef struct {
    uint32_t slot, generation;
} neap_id;

/* Relative to the parent. Its maker lends it to the world until teardown, and scripts write the numbers unchecked:
 * read them through world/transform.h. */
typedef struct {
    double X, Y, Rotation, ScaleX, ScaleY;
    uint32_t _slot; /* Its maker zeroes this at teardown. */
} neap_transform;

/* Scales, then rotates, then moves. */
typedef struct {
    double x, y, rotation, scale_x, scale_y;
} neap_pose;

enum {
    NEAP_ALIVE = 1,       /* Not destroyed. */
    NEAP_ENABLED = 2,     /* Its own switch: Active for an entity, Enabled for a component. */
    NEAP_RUNNING = 4,     /* Alive, and switched on along with everything above it. */
    NEAP_PERSISTENT = 8,  /* A root that outlasts scene changes. */
    NEAP_SNAPPED = 16,    /* Spawned or teleported in this frame, so not drawn in between. */
    NEAP_UNSORTED = 32,   /* Its children are not in creation order; neap_world_first_child sorts them. */
    NEAP_DISMANTLED = 64, /* Its teardown is scheduled. */
    NEAP_USED = 128       /* The slot is taken. */
};

typedef struct {
    neap_transform *transform;
    double serial; /* Creation order: a whole number, from the same count as the components'. */
    uint32_t generation, flags;
    uint32_t parent, first_child, last_child, previous, next;
    uint32_t first_component, last_component;
    neap_pose checked; /* The transform when it was last read and found finite. */
} neap_entity;

typedef struct {
    double serial;
    uint32_t generation, flags;
    uint32_t entity, next;
    uint32_t class_id;
    uint32_t stages; /* The opening hooks that it has reached; see world/lifecycle.h. */
} neap_component;

typedef struct {
    neap_entity *entities;
    neap_component *components;
    uint32_t entity_slots, component_slots; /* Every slot in use is below these. */
    uint32_t entity_count, behaviour_count; /* Of the living. */
    uint32_t spoiled_count;                 /* Transforms that were undone and are not yet reported. */
    uint32_t doomed_count;                  /* Things destroyed since the last round of teardown. */
    uint32_t waiting_count;                 /* Behaviours that may be waiting for step 2. */
    double serial, doomed_serial; /* The highest that there is, and the highest among those destroyed things. */
    bool sweeps;                  /* Checks every transform at the end of each frame. */
    bool interpolates;            /* Keeps each frame's first poses, for drawing in between. */
    struct neap_registry *registry;
} neap_world;

/* Returns the slot of a new, active entity with no components, or 0 past a limit. */
uint32_t neap_world_spawn(neap_world *world, neap_transform *transform, uint32_t parent, neap_error *error);

/* Children go in creation order: this one, then each `next`. */
uint32_t neap_world_first_child(neap_world *world, uint32_t entity);

/* A root is at depth 1. */
int neap_world_depth(const neap_world *world, uint32_t entity);

/* Keeps a root through scene changes, until it is given a parent. */
void neap_world_persist(neap_world *world, uint32_t entity);
/* ffi:end */

neap_world *neap_world_new(void);
void neap_world_free(neap_world *world);

static inline neap_id neap_world_id(const neap_world *world, uint32_t entity) {
    return (neap_id){entity, world->entities[entity].generation};
}

/* NULL once its teardown has ended. */
static inline neap_entity *neap_world_get(const neap_world *world, neap_id id) {
    if (!id.slot || id.slot >= world->entity_slots) return NULL;
    neap_entity *entity = &world->entities[id.slot];
    return entity->generation == id.generation ? entity : NULL;
}

#endif
