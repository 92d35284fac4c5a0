#include "core/pacing.h"
#include "suite.h"

static neap_pacing started_at(double now) {
    neap_pacing pacing;
    neap_pacing_reset(&pacing, now);
    ck_assert_int_eq(neap_pacing_advance(&pacing, now, 60), 1);
    return pacing;
}

START_TEST(a_fast_screen_gets_pictures_between_frames) {
    neap_pacing pacing = started_at(0);
    ck_assert_int_eq(neap_pacing_advance(&pacing, 0.25, 2), 0);
    ck_assert_double_eq(pacing.owed, 0.5);
    ck_assert_int_eq(neap_pacing_advance(&pacing, 0.625, 2), 1);
    ck_assert_double_eq(pacing.owed, 0.25);
}
END_TEST

START_TEST(a_stall_is_not_made_up_for) {
    neap_pacing pacing = started_at(0);
    ck_assert_int_eq(neap_pacing_advance(&pacing, 1e9, 60), NEAP_MAX_FRAMES_PER_PICTURE);
    ck_assert_int_eq(neap_pacing_advance(&pacing, 1e9, 60), 0);
}
END_TEST

START_TEST(frames_follow_real_time_at_any_rate_of_pictures) {
    uint64_t seed = 1;
    for (int round = 0; round < 50; round++) {
        double rate = 1 + random_below(&seed, 240), now = 100, frames = 0;
        neap_pacing pacing = started_at(now);
        for (int picture = 0; picture < 200; picture++) {
            now += random_below(&seed, 4000) / 1000.0 / rate;
            frames += neap_pacing_advance(&pacing, now, rate);
            ck_assert(pacing.owed >= 0 && pacing.owed < 1);
        }
        ck_assert_double_eq_tol(frames + pacing.owed, (now - 100) * rate, 1e-6);
    }
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_test(cases, a_fast_screen_gets_pictures_between_frames);
    tcase_add_test(cases, a_stall_is_not_made_up_for);
    tcase_add_test(cases, frames_follow_real_time_at_any_rate_of_pictures);
}
