/* Allocation that never returns NULL: sizes are checked against the limits first, and running out ends the process. */
#ifndef NEAP_CORE_MEMORY_H
#define NEAP_CORE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

/* ffi:begin */
/* Owned bytes. `data[size]` is a zero, so text can be used as it is. */
typedef struct {
    char *data;
    size_t size;
} neap_bytes;

void neap_bytes_free(neap_bytes *bytes);
/* ffi:end */

neap_bytes neap_bytes_copy(const void *data, size_t size);

/* Zeroed. */
void *neap_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *neap_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *neap_copy_text(const char *text) __attribute__((returns_nonnull));

/* At least doubles `*capacity`, to hold `needed` items, and returns the moved block. New items are not zeroed. */
void *neap_grow(void *items, size_t *capacity, size_t needed, size_t size) __attribute__((returns_nonnull));

/* A growing array, empty when zeroed. Growing moves the items. The macros evaluate `array` more than once. */
#define NEAP_ARRAY(type)                                                                                               \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

#define NEAP_RESERVE(array, needed)                                                                                    \
    do {                                                                                                               \
        if ((needed) > (array).capacity)                                                                               \
            (array).items = neap_grow((array).items, &(array).capacity, (needed), sizeof *(array).items);              \
    } while (0)

#define NEAP_PUSH(array, ...)                                                                                          \
    do {                                                                                                               \
        NEAP_RESERVE(array, (array).count + 1);                                                                        \
        (array).items[(array).count] = (__VA_ARGS__);                                                                  \
        (array).count++;                                                                                               \
    } while (0)

#define NEAP_COUNT(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

#endif
