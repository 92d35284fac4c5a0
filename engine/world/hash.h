/* A fingerprint of the world, by which a replay knows that it still matches its recording. */
#ifndef NEAP_WORLD_HASH_H
#define NEAP_WORLD_HASH_H

#include "world/world.h"

/* ffi:begin */
/* Of every entity's place, parent and switches, and every component's switches. Nothing that drawing may change is in
 * it. */
uint32_t neap_world_hash(const neap_world *world);

/* For what the registry does not hold. */
uint32_t neap_hash_numbers(const double *numbers, size_t count);
uint32_t neap_hash_bytes(const void *bytes, size_t size);
/* ffi:end */

#endif
