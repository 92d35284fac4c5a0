/* A heap for a script state's many small objects. Those of one size lie side by side, in the order made, so a loop over
 * all transforms or all behaviours streams through memory instead of hopping about it. One thread at a time. */
#ifndef NEAP_CORE_HEAP_H
#define NEAP_CORE_HEAP_H

#include <stddef.h>

typedef struct neap_heap neap_heap;

/* It frees itself along with its last block, or when its first cannot be had. */
neap_heap *neap_heap_new(void);

/* Makes a block (from NULL), resizes one, or frees one (to size 0). The caller keeps the sizes. Gives NULL, and leaves
 * the block alone, when there is no memory. Blocks are aligned to 8 bytes. */
void *neap_heap_resize(void *heap, void *block, size_t old_size, size_t size);

#endif
