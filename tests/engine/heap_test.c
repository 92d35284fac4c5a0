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

/* AddressSanitizer begins each size at a multiple of 4 GiB, so there they would. */
START_TEST(no_block_shares_the_low_bits_of_its_address_with_the_first) {
    enum { FIRST_SIZE = 6000, COUNT = 400, STEP = 24 };
    void *blocks[COUNT];
    neap_heap *heap = neap_heap_new();
    void *first = neap_heap_resize(heap, NULL, 0, FIRST_SIZE);
    for (size_t i = 1; i < COUNT; i++) {
        blocks[i] = neap_heap_resize(heap, NULL, 0, i * STEP);
        uint32_t ahead = (uint32_t)((uintptr_t)first - (uintptr_t)blocks[i]);
        ck_assert(ahead >= i * STEP && 0 - ahead >= FIRST_SIZE);
    }
    for (size_t i = 1; i < COUNT; i++) neap_heap_resize(heap, blocks[i], i * STEP, 0);
    neap_heap_resize(heap, first, FIRST_SIZE, 0);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_test(cases, no_block_shares_the_low_bits_of_its_address_with_the_first);
    tcase_add_test(cases, blocks_keep_their_bytes_through_any_changes);
    tcase_add_test(cases, a_freed_block_serves_the_next_of_its_size);
}
