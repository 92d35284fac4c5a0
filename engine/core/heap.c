#include "core/heap.h"

#include "core/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum { GRAIN = 8, SLAB_SIZE = 32 * 1024, SLAB_HEADER_SIZE = 64, ARENA_SIZE = 2 * 1024 * 1024 };

/* A sanitizer can watch only the blocks that the C library hands out. */
#ifdef __SANITIZE_ADDRESS__
enum { LARGEST_SMALL = GRAIN };
#else
enum { LARGEST_SMALL = 1024 };
#endif

typedef struct spare_block {
    struct spare_block *next;
} spare_block;

/* Blocks of one size, behind this header. Each slab keeps its own spares, so that what is made together stays together
 * however long the game has run, and an emptied slab can serve any size. */
typedef struct slab {
    spare_block *spares;
    char *untouched, *end;
    uint32_t used;
    uint32_t worth_reusing_at; /* A slab with a few holes would scatter what is put into them. */
    struct slab *next, **link; /* In its size's list of reusable slabs, when `link` is set. */
} slab;

typedef struct {
    slab *current, *reusable;
} size_class;

struct neap_heap {
    size_class classes[LARGEST_SMALL / GRAIN];
    slab *empty;
    char *arena;
    size_t arena_room;
    NEAP_ARRAY(void *) arenas;
    NEAP_ARRAY(void *) shunned;
    size_t blocks;
    uintptr_t first; /* The first block, which is the script state itself. */
    size_t first_size;
};

neap_heap *neap_heap_new(void) { return neap_alloc(1, sizeof(neap_heap)); }

static void free_heap(neap_heap *heap) {
    for (size_t i = 0; i < heap->arenas.count; i++) free(heap->arenas.items[i]);
    free((void *)heap->arenas.items);
    for (size_t i = 0; i < heap->shunned.count; i++) free(heap->shunned.items[i]);
    free((void *)heap->shunned.items);
    free(heap);
}

/* LuaJIT 2.1 as Debian 12 has it tells whether a key is in a table from the low 32 bits of two addresses. Where those
 * of the table match the state's, compiled code takes a missing key to be missing for ever. Such memory is kept,
 * unused, so that it is not offered again. A table is never resized in place, so only new blocks matter. */
static bool shun(neap_heap *heap, void *block, size_t size) {
    uint32_t ahead = (uint32_t)(heap->first - (uintptr_t)block), behind = (uint32_t)((uintptr_t)block - heap->first);
    if (!block || !heap->first || (ahead >= size && behind >= heap->first_size) || size > UINT32_MAX / 2) return false;
    NEAP_PUSH(heap->shunned, block);
    return true;
}

__attribute__((noinline)) static void *take_large(neap_heap *heap, size_t size) {
    void *block = malloc(size);
    while (shun(heap, block, size)) block = malloc(size);
    return block;
}

static bool add_arena(neap_heap *heap) {
    char *arena = aligned_alloc(ARENA_SIZE, ARENA_SIZE);
    while (shun(heap, arena, ARENA_SIZE)) arena = aligned_alloc(ARENA_SIZE, ARENA_SIZE);
    if (!arena) return false;
#ifdef MADV_HUGEPAGE
    /* Large pages spare the processor's address cache. A small game keeps to one arena, and saves clearing it. */
    if (heap->arenas.count) madvise(arena, ARENA_SIZE, MADV_HUGEPAGE);
#endif
    NEAP_PUSH(heap->arenas, arena);
    heap->arena = arena;
    heap->arena_room = ARENA_SIZE;
    return true;
}

static size_t class_of(size_t size) { return (size - 1) / GRAIN; }

static void unlist(slab *listed) {
    *listed->link = listed->next;
    if (listed->next) listed->next->link = listed->link;
    listed->link = NULL;
}

/* A slab with room for a block of `size`, which is a multiple of the grain. */
__attribute__((noinline)) static slab *next_slab(neap_heap *heap, size_class *class, size_t size) {
    slab *found = class->reusable;
    if (found) {
        unlist(found);
        return found;
    }
    found = heap->empty;
    if (found) {
        heap->empty = found->next;
    } else {
        if (!heap->arena_room && !add_arena(heap)) return NULL;
        found = (slab *)(heap->arena + ARENA_SIZE - heap->arena_room);
        heap->arena_room -= SLAB_SIZE;
    }
    size_t capacity = (SLAB_SIZE - SLAB_HEADER_SIZE) / size;
    char *first = (char *)found + SLAB_HEADER_SIZE;
    *found = (slab){.untouched = first, .end = first + capacity * size, .worth_reusing_at = (uint32_t)capacity * 2 / 3};
    return found;
}

static inline void *take(neap_heap *heap, size_t size) {
    if (size > LARGEST_SMALL) return take_large(heap, size);
    size_class *class = &heap->classes[class_of(size)];
    size = (class_of(size) + 1) * GRAIN;
    slab *from = class->current;
    if (!from || (!from->spares && from->untouched == from->end)) {
        from = next_slab(heap, class, size);
        if (!from) return NULL;
        class->current = from;
    }
    from->used++;
    spare_block *spare = from->spares;
    if (spare) {
        from->spares = spare->next;
        return spare;
    }
    from->untouched += size;
    return from->untouched - size;
}

static inline void give_back(neap_heap *heap, void *block, size_t size) {
    if (size > LARGEST_SMALL) {
        free(block);
        return;
    }
    slab *into = (slab *)((char *)block - (uintptr_t)block % SLAB_SIZE);
    ((spare_block *)block)->next = into->spares;
    into->spares = block;
    if (--into->used && into->used != into->worth_reusing_at) return;

    size_class *class = &heap->classes[class_of(size)];
    if (into == class->current) return;
    if (into->link) unlist(into);
    slab **list = into->used ? &class->reusable : &heap->empty;
    into->next = *list;
    *list = into;
    if (!into->used) return;
    into->link = list;
    if (into->next) into->next->link = &into->next;
}

__attribute__((noinline)) static void *move(neap_heap *heap, void *block, size_t old_size, size_t size) {
    if (old_size > LARGEST_SMALL && size > LARGEST_SMALL) return realloc(block, size);
    if (class_of(old_size) == class_of(size)) return block;
    void *moved = take(heap, size);
    if (!moved) return NULL;
    memcpy(moved, block, size < old_size ? size : old_size);
    give_back(heap, block, old_size);
    return moved;
}

void *neap_heap_resize(void *heap_pointer, void *block, size_t old_size, size_t size) {
    neap_heap *heap = heap_pointer;
    if (block && size) return move(heap, block, old_size, size);
    void *taken = size ? take(heap, size) : NULL;
    if (taken && !heap->blocks++) {
        heap->first = (uintptr_t)taken;
        heap->first_size = size;
    }
    if (block) {
        give_back(heap, block, old_size);
        heap->blocks--;
    }
    if (!heap->blocks) free_heap(heap);
    return taken;
}
