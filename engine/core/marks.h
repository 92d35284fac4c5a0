/* A mark from 0 to 3 for any address, 0 until it is set. Addresses less than 8 bytes apart may share theirs.
 *
 * Marks are kept in address order, in a map for each stretch of memory that has any. Objects that refer to one another
 * were mostly made together, so this misses the cache far less than a hash set. Empty when zeroed. */
#ifndef NEAP_CORE_MARKS_H
#define NEAP_CORE_MARKS_H

#include "core/memory.h"

#include <stdint.h>

typedef struct {
    uintptr_t number;
    uint8_t *bits;
} neap_stretch;

typedef struct {
    NEAP_ARRAY(neap_stretch) stretches;
    neap_stretch recent[256];
} neap_marks;

/* Gives the mark that was there, and puts `mark` there if that was 0. */
unsigned neap_marks_set_once(neap_marks *marks, const void *address, unsigned mark);

/* Frees its memory, and leaves it empty. */
void neap_marks_clear(neap_marks *marks);

#endif
