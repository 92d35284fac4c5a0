/* The tree, casts and polygon splitting, each against a slow and obvious way of getting the same answer. */
#include "physics/convex.h"
#include "physics/polygon.h"
#include "physics/tree.h"
#include "physics_scene.h"

static cpBB random_box(uint64_t *seed) {
    cpVect centre = cpv(between(seed, 0, 500), between(seed, 0, 500));
    double half_width = between(seed, 0, 30);
    return cpBBNewForExtents(centre, half_width, between(seed, 0, 30));
}

START_TEST(the_tree_finds_exactly_the_boxes_that_meet) {
    enum { COUNT = 300 };
    uint64_t seed = 1;
    neap_tree tree = {0};
    neap_shape_list found = {0};
    cpBB boxes[COUNT];
    uint32_t leaves[COUNT] = {0};
    for (int round = 0; round < 5000; round++) {
        uint32_t i = random_below(&seed, COUNT);
        if (leaves[i]) neap_tree_remove(&tree, leaves[i]);
        boxes[i] = random_box(&seed);
        leaves[i] = random_below(&seed, 4) ? neap_tree_insert(&tree, (struct neap_shape *)&boxes[i], boxes[i]) : 0;

        cpBB asked = random_box(&seed);
        size_t expected = 0;
        for (int j = 0; j < COUNT; j++) expected += leaves[j] && cpBBIntersects(boxes[j], asked);
        found.count = 0;
        neap_tree_query(&tree, asked, &found);
        for (size_t j = 0; j < found.count; j++) expected -= cpBBIntersects(*(cpBB *)found.items[j], asked) ? 1 : 999;
        ck_assert_uint_eq(expected, 0);
    }
    free(found.items);
    free(tree.nodes.items);
}
END_TEST

START_TEST(the_tree_stays_shallow_however_it_is_filled) {
    neap_tree tree = {0};
    for (int i = 0; i < 20000; i++) {
        int row = i / 200;
        cpBB orders[] = {cpBBNew(i, 0, i + 1, 1), cpBBNew(0, 0, 1, 1), cpBBNew(-i, -i, i, i),
                         cpBBNew(i % 200, row, i % 200 + 1, row + 1)};
        neap_tree_insert(&tree, (struct neap_shape *)&tree, orders[_i]);
    }
    ck_assert_int_lt(tree.nodes.items[tree.root].height, 40);
    free(tree.nodes.items);
}
END_TEST

static cpShape *random_shape(uint64_t *seed) {
    cpVect points[5];
    for (int i = 0; i < 5; i++) {
        points[i].x = between(seed, -20, 20);
        points[i].y = between(seed, -20, 20);
    }
    switch (random_below(seed, 6)) {
    case 4:
    case 5: return cpBoxShapeNew2(NULL, cpBBNewForExtents(points[0], fabs(points[1].x), fabs(points[1].y)), 0);
    case 0: return cpCircleShapeNew(NULL, between(seed, 1, 20), points[0]);
    case 1: return cpSegmentShapeNew(NULL, points[0], points[1], between(seed, 1, 9));
    case 2: return cpSegmentShapeNew(NULL, points[0], points[1], 0);
    default: return cpPolyShapeNew(NULL, 5, points, cpTransformIdentity, 0);
    }
}

static double gap_when_at(cpShape *shape, cpVect place, const neap_convex *other) {
    neap_convex convex;
    cpShapeUpdate(shape, cpTransformTranslate(place));
    neap_convex_of(&convex, shape);
    return neap_convex_gap(&convex, other).distance;
}

START_TEST(a_cast_stops_where_the_gap_first_closes) {
    uint64_t seed = 2;
    int hits = 0;
    for (int round = 0; round < 3000; round++) {
        cpShape *moving = random_shape(&seed), *fixed = random_shape(&seed);
        cpVect from = cpvmult(cpvforangle(between(&seed, 0, 7)), 40);
        cpVect motion = cpvsub(cpvmult(cpvforangle(between(&seed, 0, 7)), 40), from);
        neap_convex start, target;
        neap_impact impact;
        cpShapeUpdate(fixed, cpTransformIdentity);
        neap_convex_of(&target, fixed);
        bool inside = gap_when_at(moving, from, &target) < 0;
        neap_convex_of(&start, moving);
        neap_cast_result result = neap_convex_cast(&start, motion, &target, 0, &impact);
        ck_assert_int_eq(result == NEAP_CAST_STARTS_INSIDE, inside);

        double end = result == NEAP_CAST_HITS ? impact.fraction : 1, least = INFINITY;
        for (int i = 0; i <= 50; i++)
            least = fmin(least, gap_when_at(moving, cpvadd(from, cpvmult(motion, end * i / 50)), &target));
        if (!inside) ck_assert_double_gt(least, -1e-6);
        if (result == NEAP_CAST_HITS) ck_assert_double_lt(least, 1e-5);
        hits += result == NEAP_CAST_HITS;
        cpShapeFree(moving);
        cpShapeFree(fixed);
    }
    ck_assert_int_gt(hits, 500);
}
END_TEST

static void add_area(void *total, const cpVect *points, uint32_t count) {
    ck_assert_uint_le(count, NEAP_MAX_PIECE_POINTS);
    for (uint32_t i = 0; i < count; i++) {
        cpVect next = points[(i + 1) % count];
        ck_assert_double_gt(cpvcross(cpvsub(next, points[i]), cpvsub(points[(i + 2) % count], next)), 0);
    }
    *(double *)total += cpAreaForPoly((int)count, points, 0);
}

/* Stars are always simple. Points on a small grid mostly are not, and are full of repeats and straight runs. */
START_TEST(a_polygon_is_refused_or_split_into_convex_pieces_of_its_area) {
    uint64_t seed = 3;
    int accepted = 0;
    for (int round = 0; round < 6000; round++) {
        bool is_star = round % 30 == 0;
        cpVect points[100];
        uint32_t count = 3 + random_below(&seed, is_star ? 97 : 6);
        double spikiness = random_below(&seed, 2) * 40.0, winding = random_below(&seed, 2) ? 2 : -2, area = 0;
        for (uint32_t i = 0; i < count; i++) {
            points[i] = cpvmult(cpvforangle(winding * CP_PI * i / count), 50 - between(&seed, 0, spikiness));
            if (is_star) continue;
            points[i].x = random_below(&seed, 4);
            points[i].y = random_below(&seed, 4);
        }
        bool fit = neap_polygon_split(&points->x, count, add_area, &area, NULL);
        ck_assert(fit || !is_star);
        ck_assert_double_eq_tol(area, fit ? fabs(cpAreaForPoly((int)count, points, 0)) : 0, 1e-6);
        accepted += fit;
    }
    ck_assert_int_gt(accepted, 1000);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_test(cases, the_tree_finds_exactly_the_boxes_that_meet);
    tcase_add_loop_test(cases, the_tree_stays_shallow_however_it_is_filled, 0, 4);
    tcase_add_test(cases, a_cast_stops_where_the_gap_first_closes);
    tcase_add_test(cases, a_polygon_is_refused_or_split_into_convex_pieces_of_its_area);
}
