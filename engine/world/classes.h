/* What the registry knows of each class: which hooks and message names it has. */
#ifndef NEAP_WORLD_CLASSES_H
#define NEAP_WORLD_CLASSES_H

#include "world/world.h"

/* ffi:begin */
/* Masks of hooks have the bit `1 << hook`. */
typedef enum {
    NEAP_HOOK_INITIALIZED,
    NEAP_HOOK_ADDED_TO_SCENE,
    NEAP_HOOK_ENABLE,
    NEAP_HOOK_BEGIN_SIMULATION,
    NEAP_HOOK_SIMULATE,
    NEAP_HOOK_DISABLE,
    NEAP_HOOK_END_SIMULATION,
    NEAP_HOOK_REMOVING_FROM_SCENE,
    NEAP_HOOK_UNINITIALIZING,
    NEAP_HOOK_PRE_PHYSICS,
    NEAP_HOOK_POST_PHYSICS,
    NEAP_HOOK_DRAW,
    NEAP_HOOK_GUI,
    NEAP_HOOK_COLLISION_ENTER,
    NEAP_HOOK_COLLISION_STAY,
    NEAP_HOOK_COLLISION_EXIT,
    NEAP_HOOK_TRIGGER_ENTER,
    NEAP_HOOK_TRIGGER_STAY,
    NEAP_HOOK_TRIGGER_EXIT,
    NEAP_HOOK_RELOAD,
    /* No class has these two. They fall due for a behaviour with NEAP_STAGE_SCOPED. */
    NEAP_HOOK_CANCEL_ENABLED_SCOPE,
    NEAP_HOOK_CANCEL_SCOPES,
    NEAP_HOOK_COUNT
} neap_hook;

/* Returns its id. A class that is not a behaviour is a built-in component, which never begins simulation. */
uint32_t neap_world_add_class(neap_world *world, bool is_behaviour);
void neap_class_set_hook(neap_world *world, uint32_t class_id, neap_hook hook, bool has);
void neap_class_set_message(neap_world *world, uint32_t class_id, const char *name, bool has);

/* Its message names in the order added, then NULL. */
const char *neap_class_message(const neap_world *world, uint32_t class_id, uint32_t index);

/* The mask of the hooks that the entity's running behaviours have. */
uint32_t neap_world_entity_hooks(const neap_world *world, uint32_t entity);

/* How many classes have that hook. */
uint32_t neap_world_hook_listeners(const neap_world *world, neap_hook hook);
/* ffi:end */

#endif
