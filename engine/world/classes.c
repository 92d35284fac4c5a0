#include "world/classes.h"

#include "world/registry.h"

#include <string.h>

uint32_t neap_world_add_class(neap_world *world, bool is_behaviour) {
    NEAP_PUSH(world->registry->classes, (neap_class){.is_behaviour = is_behaviour});
    return (uint32_t)world->registry->classes.count - 1;
}

void neap_class_set_hook(neap_world *world, uint32_t class_id, neap_hook hook, bool has) {
    neap_class *class = &world->registry->classes.items[class_id];
    if (has == (bool)(class->hooks & (1U << hook))) return;
    class->hooks ^= 1U << hook;
    world->registry->hook_listeners[hook] += has ? 1 : UINT32_MAX;
}

void neap_class_set_message(neap_world *world, uint32_t class_id, const char *name, bool has) {
    neap_class *class = &world->registry->classes.items[class_id];
    char **names = class->messages.items;
    for (size_t i = 0; i < class->messages.count; i++) {
        if (strcmp(names[i], name) != 0) continue;
        if (has) return;
        free(names[i]);
        memmove(names + i, names + i + 1, (--class->messages.count - i) * sizeof *names);
        return;
    }
    if (has) NEAP_PUSH(class->messages, neap_copy_text(name));
}

const char *neap_class_message(const neap_world *world, uint32_t class_id, uint32_t index) {
    const neap_class *class = &world->registry->classes.items[class_id];
    return index < class->messages.count ? class->messages.items[index] : NULL;
}

uint32_t neap_world_entity_hooks(const neap_world *world, uint32_t entity) {
    uint32_t hooks = 0;
    for (uint32_t slot = world->entities[entity].first_component; slot; slot = world->components[slot].next) {
        const neap_component *component = &world->components[slot];
        if (component->flags & NEAP_RUNNING) hooks |= world->registry->classes.items[component->class_id].hooks;
    }
    return hooks;
}

uint32_t neap_world_hook_listeners(const neap_world *world, neap_hook hook) {
    return world->registry->hook_listeners[hook];
}
