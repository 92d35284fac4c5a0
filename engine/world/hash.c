#include "world/hash.h"

#include <math.h>
#include <string.h>

static const uint32_t SIMULATED_FLAGS = NEAP_ALIVE | NEAP_ENABLED | NEAP_RUNNING | NEAP_PERSISTENT;

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

/* Compiled and interpreted Lua may differ in the sign of a zero or a NaN. */
static uint64_t bits_of(double number) {
    if (isnan(number)) return 1;
    number += 0.0;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Apart from the running hash, so that the processor can work on several entities at once. */
static uint64_t hash_entity(const neap_entity *entity) {
    const neap_transform *transform = entity->transform;
    uint64_t hash = mix(bits_of(entity->serial), (uint64_t)entity->parent << 32 | (entity->flags & SIMULATED_FLAGS));
    hash = mix(mix(hash, bits_of(transform->X)), bits_of(transform->Y));
    hash = mix(hash, bits_of(transform->Rotation));
    return mix(mix(hash, bits_of(transform->ScaleX)), bits_of(transform->ScaleY));
}

uint32_t neap_world_hash(const neap_world *world) {
    uint64_t hash = 1;
    for (uint32_t slot = 1; slot < world->entity_slots; slot++)
        if (world->entities[slot].flags & NEAP_USED) hash = mix(hash, hash_entity(&world->entities[slot]));
    for (uint32_t slot = 1; slot < world->component_slots; slot++) {
        const neap_component *component = &world->components[slot];
        if (component->flags & NEAP_USED)
            hash = mix(hash, (uint64_t)component->entity << 32 | (component->flags & SIMULATED_FLAGS));
    }
    return (uint32_t)mix(hash, 0);
}

uint32_t neap_hash_numbers(const double *numbers, size_t count) {
    uint64_t hash = count + 1;
    for (size_t i = 0; i < count; i++) hash = mix(hash, bits_of(numbers[i]));
    return (uint32_t)mix(hash, 0);
}

uint32_t neap_hash_bytes(const void *bytes, size_t size) {
    uint64_t hash = size + 1;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = mix(hash, word);
    }
    return (uint32_t)mix(hash, 0);
}
