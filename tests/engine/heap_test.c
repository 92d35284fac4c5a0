#include "core/heap.h"
#include "suite.h"

#include <stdbool.h>
#include <string.h>

static bool is_filled(const uint8_t *block, size_t size, uint8_t mark) {
    for (size_t i = 0; i < size; i++)
        if (block[i] != mark) return false;
    return true;
}

START_TEST(blocks_keep_their_bytes_through_any_changes) {
    enum { COUNT = 8000 };
    static uint8_t *blocks[COUNT];
    static size_t sizes[COUNT];
    neap_heap *heap = neap_heap_new();
    void *last = neap_heap_resize(heap, NULL, 0, 1);
    uint64_t seed = 1;
    bool intact = true;
    for (int step = 0; step < 40000; step++) {
        uint32_t i = random_below(&seed, COUNT);
        size_t size = random_below(&seed, 4) ? random_below(&seed, step % 2 ? 80 : 1400) : 0;
        blocks[i] = neap_heap_resize(heap, blocks[i], sizes[i], size);
        intact = intact && (uintptr_t)blocks[i] % 8 == 0 && (blocks[i] != NULL) == (size > 0) &&
                 is_filled(blocks[i], size < sizes[i] ? size : sizes[i], (uint8_t)i);
        if (blocks[i]) memset(blocks[i], (uint8_t)i, size);
        sizes[i] = size;
    }
    for (int i = 0; i < COUNT; i++) {
        intact = intact && is_filled(blocks[i], sizes[i], (uint8_t)i);
        neap_heap_resize(heap, blocks[i], sizes[i], 0);
    }
    neap_heap_resize(heap, last, 1, 0);
    ck_assert(intact);
}
END_TEST

START_TEST(a_freed_block_serves_the_next_of_its_size) {
    neap_heap *heap = neap_heap_new();
    char *first = neap_heap_resize(heap, NULL, 0, 8), *second = neap_heap_resize(heap, NULL, 0, 5);
    ck_assert_ptr_eq(second, first + 8);
    neap_heap_resize(heap, first, 8, 0);
    ck_assert_ptr_eq(neap_heap_resize(heap, NULL, 0, 7), first);
    neap_heap_resize(heap, first, 7, 0);
    neap_heap_resize(heap, second, 5, 0);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_test(cases, blocks_keep_their_bytes_through_any_changes);
    tcase_add_test(cases, a_freed_block_serves_the_next_of_its_size);
}
