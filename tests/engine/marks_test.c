#include "core/marks.h"
#include "suite.h"

/* Neighbours, and stretches far enough apart to share a place among the recent ones. */
START_TEST(keeps_the_first_mark_of_each_address) {
    enum { STRETCHES = 8, NEIGHBOURS = 64 };
    unsigned expected[STRETCHES][NEIGHBOURS] = {0};
    neap_marks marks = {0};
    uint64_t seed = 5;
    for (int i = 0; i < 2000; i++) {
        uintptr_t stretch = random_below(&seed, STRETCHES), neighbour = random_below(&seed, NEIGHBOURS);
        const void *address = (const void *)((stretch << 29) + neighbour * 8); // NOLINT(performance-no-int-to-ptr)
        unsigned mark = random_below(&seed, 4);
        ck_assert_uint_eq(neap_marks_set_once(&marks, address, mark), expected[stretch][neighbour]);
        if (!expected[stretch][neighbour]) expected[stretch][neighbour] = mark;
    }
    neap_marks_clear(&marks);
    ck_assert_uint_eq(neap_marks_set_once(&marks, NULL, 0), 0);
    neap_marks_clear(&marks);
}

void add_tests(TCase *cases) { tcase_add_test(cases, keeps_the_first_mark_of_each_address); }
