#ifndef NEAP_TESTS_SUITE_H
#define NEAP_TESTS_SUITE_H

#include <check.h>
#include <stdint.h>

/* Each test file defines this, and adds its tests to `cases`. */
void add_tests(TCase *cases);

/* A seeded number below `limit`, for property tests (SplitMix64). */
static inline uint32_t random_below(uint64_t *state, uint32_t limit) {
    uint64_t z = (*state += 0x9e3779b97f4a7c15U);
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return (uint32_t)((z ^ (z >> 31)) % limit);
}

#endif
