#include "render/lookup.h"

#include "core/memory.h"

#include <zlib.h>

static neap_lookup_row *find(const neap_lookup *lookup, uint64_t key) {
    size_t mask = lookup->capacity - 1;
    size_t at = (size_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15U >> 32) & mask;
    while (lookup->rows[at].value && lookup->rows[at].key != key) at = (at + 1) & mask;
    return &lookup->rows[at];
}

uint32_t neap_lookup_get(const neap_lookup *lookup, uint64_t key) {
    return lookup->count ? find(lookup, key)->value : 0;
}

static void grow(neap_lookup *lookup) {
    neap_lookup old = *lookup;
    lookup->capacity = old.capacity ? old.capacity * 2 : 64;
    lookup->rows = neap_alloc(lookup->capacity, sizeof *lookup->rows);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.rows[i].value) *find(lookup, old.rows[i].key) = old.rows[i];
    free(old.rows);
}

void neap_lookup_put(neap_lookup *lookup, uint64_t key, uint32_t value) {
    if (lookup->count * 2 >= lookup->capacity) grow(lookup);
    neap_lookup_row *row = find(lookup, key);
    if (!row->value) lookup->count++;
    *row = (neap_lookup_row){key, value};
}

void neap_lookup_clear(neap_lookup *lookup) {
    free(lookup->rows);
    *lookup = (neap_lookup){0};
}

uint64_t neap_lookup_key(const void *bytes, size_t size) {
    return (uint64_t)crc32_z(0, bytes, size) << 32 | adler32_z(1, bytes, size);
}
