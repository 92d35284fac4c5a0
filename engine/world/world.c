#include "world/world.h"

#include "core/limits.h"
#include "world/registry.h"

neap_world *neap_world_new(void) {
    neap_world *world = neap_alloc(1, sizeof *world);
    world->registry = neap_alloc(1, sizeof *world->registry);
    world->entities = neap_alloc(1, sizeof *world->entities);
    world->components = neap_alloc(1, sizeof *world->components);
    world->entity_slots = world->component_slots = 1;
    world->registry->entity_capacity = world->registry->component_capacity = 1;
    world->entities[0].flags = NEAP_ALIVE | NEAP_ENABLED | NEAP_RUNNING;
    return world;
}

void neap_world_free(neap_world *world) {
    if (!world) return;
    struct neap_registry *registry = world->registry;
    for (size_t i = 0; i < registry->classes.count; i++) {
        neap_class *class = &registry->classes.items[i];
        for (size_t k = 0; k < class->messages.count; k++) free(class->messages.items[k]);
        free(class->messages.items);
    }
    free(registry->classes.items);
    free(registry->agenda.items);
    free(registry->unopened.items);
    free(registry->waiting.items);
    free(registry->changed.items);
    free(registry->spoiled.items);
    free(registry->doomed.items);
    free(registry->dismantled_entities.items);
    free(registry->dismantled_components.items);
    free(registry->remembered.items);
    free(registry);
    free(world->entities);
    free(world->components);
    free(world);
}

void neap_world_link(neap_world *world, uint32_t entity, uint32_t parent) {
    neap_entity *all = world->entities, *child = &all[entity], *above = &all[parent];
    child->parent = parent;
    child->previous = above->last_child;
    child->next = 0;
    if (child->previous && all[child->previous].serial > child->serial) above->flags |= NEAP_UNSORTED;
    *(child->previous ? &all[child->previous].next : &above->first_child) = entity;
    above->last_child = entity;
}

void neap_world_unlink(neap_world *world, uint32_t entity) {
    neap_entity *all = world->entities, *child = &all[entity], *above = &all[child->parent];
    *(child->previous ? &all[child->previous].next : &above->first_child) = child->next;
    *(child->next ? &all[child->next].previous : &above->last_child) = child->previous;
}

int neap_world_depth(const neap_world *world, uint32_t entity) {
    int depth = 0;
    for (; entity; entity = world->entities[entity].parent) depth++;
    return depth;
}

void neap_world_persist(neap_world *world, uint32_t entity) { world->entities[entity].flags |= NEAP_PERSISTENT; }

static uint32_t take_entity_slot(neap_world *world) {
    struct neap_registry *registry = world->registry;
    uint32_t slot = registry->free_entity;
    if (slot) {
        registry->free_entity = world->entities[slot].next;
        return slot;
    }
    slot = world->entity_slots++;
    if (slot == registry->entity_capacity)
        world->entities = neap_grow(world->entities, &registry->entity_capacity, slot + 1, sizeof *world->entities);
    world->entities[slot].generation = 1;
    return slot;
}

uint32_t neap_world_spawn(neap_world *world, neap_transform *transform, uint32_t parent, neap_error *error) {
    if (world->entity_count >= NEAP_MAX_ENTITIES) return neap_fail(error, "past the limit of 2,000,000 live entities");
    if (neap_world_depth(world, parent) >= NEAP_MAX_DEPTH)
        return neap_fail(error, "past the limit of %d levels of hierarchy", NEAP_MAX_DEPTH);

    uint32_t slot = take_entity_slot(world);
    neap_entity *entity = &world->entities[slot];
    *entity = (neap_entity){
        .transform = transform,
        .serial = ++world->serial,
        .generation = entity->generation,
        .flags = NEAP_USED | NEAP_ALIVE | NEAP_ENABLED | NEAP_SNAPPED | (world->entities[parent].flags & NEAP_RUNNING),
        .checked = {transform->X, transform->Y, transform->Rotation, transform->ScaleX, transform->ScaleY},
    };
    transform->_slot = slot;
    neap_world_link(world, slot, parent);
    world->entity_count++;
    return slot;
}

typedef struct {
    double serial;
    uint32_t slot;
} aged_slot;

static int compare_age(const void *left, const void *right) {
    const aged_slot *a = left, *b = right;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

static double serial_of(const neap_world *world, uint32_t slot, bool is_component) {
    return is_component ? world->components[slot].serial : world->entities[slot].serial;
}

void neap_world_sort(const neap_world *world, uint32_t *slots, size_t count, bool are_components) {
    size_t sorted = 1;
    while (sorted < count &&
           serial_of(world, slots[sorted - 1], are_components) <= serial_of(world, slots[sorted], are_components))
        sorted++;
    if (sorted >= count) return;

    aged_slot *aged = neap_alloc(count, sizeof *aged);
    for (size_t i = 0; i < count; i++) aged[i] = (aged_slot){serial_of(world, slots[i], are_components), slots[i]};
    qsort(aged, count, sizeof *aged, compare_age);
    for (size_t i = 0; i < count; i++) slots[i] = aged[i].slot;
    free(aged);
}

uint32_t neap_world_first_child(neap_world *world, uint32_t entity) {
    neap_entity *parent = &world->entities[entity];
    if (parent->flags & NEAP_UNSORTED) {
        neap_slots children = {0};
        for (uint32_t child = parent->first_child; child; child = world->entities[child].next)
            NEAP_PUSH(children, child);
        neap_world_sort(world, children.items, children.count, false);
        parent->first_child = parent->last_child = 0;
        parent->flags &= ~(uint32_t)NEAP_UNSORTED;
        for (size_t i = 0; i < children.count; i++) neap_world_link(world, children.items[i], entity);
        free(children.items);
    }
    return parent->first_child;
}
