/* A hash table from 64-bit keys to numbers above 0. Empty when zeroed. */
#ifndef NEAP_RENDER_LOOKUP_H
#define NEAP_RENDER_LOOKUP_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    uint32_t value;
} neap_lookup_row;

typedef struct {
    neap_lookup_row *rows;
    size_t count, capacity;
} neap_lookup;

/* 0 when the key is not there. */
uint32_t neap_lookup_get(const neap_lookup *lookup, uint64_t key);
void neap_lookup_put(neap_lookup *lookup, uint64_t key, uint32_t value);
void neap_lookup_clear(neap_lookup *lookup);

/* A key for some bytes. Other bytes may, rarely, have the same one. */
uint64_t neap_lookup_key(const void *bytes, size_t size);

#endif
