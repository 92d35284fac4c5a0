#include "core/heap.h"

#include "core/memory.h"

#include <stdbool.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum { GRAIN = 8, SLAB_SIZE = 16 * 1024, ARENA_SIZE = 2 * 1024 * 1024 };

/* A sanitizer can watch only the blocks that the C library hands out. */
#ifdef __SANITIZE_ADDRESS__
enum { LARGEST_SMALL = GRAIN };
#else
enum { LARGEST_SMALL = 1024 };
#endif

typedef struct spare_block {
    struct spare_block *next;
} spare_block;

typedef struct {
    char *next;
    size_t room;
} stretch;

typedef struct {
    spare_block *spares;
    stretch slab;
} size_class;

struct neap_heap {
    size_class classes[LARGEST_SMALL / GRAIN];
    stretch arena;
    NEAP_ARRAY(void *) arenas;
    size_t blocks;
};

neap_heap *neap_heap_new(void) { return neap_alloc(1, sizeof(neap_heap)); }

static void free_heap(neap_heap *heap) {
    for (size_t i = 0; i < heap->arenas.count; i++) free(heap->arenas.items[i]);
    free((void *)heap->arenas.items);
    free(heap);
}

static bool add_arena(neap_heap *heap) {
    char *arena = aligned_alloc(ARENA_SIZE, ARENA_SIZE);
    if (!arena) return false;
#ifdef MADV_HUGEPAGE
    /* Large pages spare the processor's address cache. A small game keeps to its first arena, and saves clearing one.
     */
    if (heap->arenas.count) madvise(arena, ARENA_SIZE, MADV_HUGEPAGE);
#endif
    NEAP_PUSH(heap->arenas, arena);
    heap->arena = (stretch){arena, ARENA_SIZE};
    return true;
}

static void *cut(stretch *from, size_t size) {
    from->next += size;
    from->room -= size;
    return from->next - size;
}

static size_t class_of(size_t size) { return (size - 1) / GRAIN; }

static void *take(neap_heap *heap, size_t size) {
    if (size > LARGEST_SMALL) return malloc(size);
    size_class *class = &heap->classes[class_of(size)];
    spare_block *spare = class->spares;
    if (spare) {
        class->spares = spare->next;
        return spare;
    }
    size = (class_of(size) + 1) * GRAIN;
    if (class->slab.room < size) {
        if (!heap->arena.room && !add_arena(heap)) return NULL;
        class->slab = (stretch){cut(&heap->arena, SLAB_SIZE), SLAB_SIZE};
    }
    return cut(&class->slab, size);
}

static void give_back(neap_heap *heap, void *block, size_t size) {
    if (size > LARGEST_SMALL) {
        free(block);
        return;
    }
    size_class *class = &heap->classes[class_of(size)];
    ((spare_block *)block)->next = class->spares;
    class->spares = block;
}

void *neap_heap_resize(void *heap_pointer, void *block, size_t old_size, size_t size) {
    neap_heap *heap = heap_pointer;
    if (!block) {
        block = size ? take(heap, size) : NULL;
        if (block) heap->blocks++;
        if (!heap->blocks) free_heap(heap);
        return block;
    }
    if (!size) {
        give_back(heap, block, old_size);
        if (!--heap->blocks) free_heap(heap);
        return NULL;
    }
    if (old_size > LARGEST_SMALL && size > LARGEST_SMALL) return realloc(block, size);
    if (class_of(old_size) == class_of(size)) return block;
    void *moved = take(heap, size);
    if (!moved) return NULL;
    memcpy(moved, block, size < old_size ? size : old_size);
    give_back(heap, block, old_size);
    return moved;
}
