#include "core/workers.h"
#include "suite.h"

#include <stdatomic.h>
#include <string.h>
#include <uv.h>

enum { FLOOD = 10000 };

static atomic_bool released, freed;
static atomic_int started, open_states;

/* A job is a word that says what it does, and gives that word back. */
static bool run(void *self, void **state, neap_worker *worker, const neap_bytes *job, neap_bytes *result) {
    (void)self;
    if (!*state) open_states++;
    *state = &open_states;
    started++;
    for (int i = 0; strcmp(job->data, "flood") == 0 && i < FLOOD; i++) neap_worker_post(worker, (char *)&i, sizeof i);
    while (strcmp(job->data, "deaf") == 0 && !released) uv_sleep(1);
    while (strcmp(job->data, "polite") == 0 && !neap_worker_is_stopped(worker)) uv_sleep(1);
    *result = neap_bytes_copy(job->data, job->size);
    return strcmp(job->data, "fail") != 0;
}

static void close_state(void *state) { --*(atomic_int *)state; }
static void note_freed(void *self) { *(atomic_bool *)self = true; }

static neap_workers *pool;

static void set_up(void) {
    released = freed = false;
    started = 0;
    pool = neap_workers_new((neap_job_host){&freed, run, close_state, note_freed}, 2);
}

static void tear_down(void) {
    neap_workers_close(pool);
    released = true;
    while (!freed) uv_sleep(1);
    ck_assert_int_eq(open_states, 0);
}

static uint32_t submit(const char *word) { return neap_workers_submit(pool, word, strlen(word)); }

static neap_mail next_mail(void) {
    neap_mail mail;
    while (!neap_workers_take(pool, &mail)) ck_assert(neap_workers_wait(pool, 1));
    return mail;
}

static void expect_last_mail(uint32_t job, neap_mail_kind kind) {
    neap_mail mail = next_mail();
    ck_assert_uint_eq(mail.job, job);
    ck_assert_int_eq(mail.kind, kind);
    neap_bytes_free(&mail.bytes);
}

START_TEST(posts_come_in_order_before_the_result) {
    uint32_t job = submit("flood");
    for (int i = 0; i < FLOOD; i++) {
        neap_mail mail = next_mail();
        if (mail.kind != NEAP_MAIL_POST || memcmp(mail.bytes.data, &i, sizeof i) != 0) ck_abort_msg("post %d", i);
        neap_bytes_free(&mail.bytes);
    }
    expect_last_mail(job, NEAP_MAIL_RESULT);
    expect_last_mail(submit("fail"), NEAP_MAIL_FAILURE);
    ck_assert(!neap_workers_wait(pool, 100));
}

START_TEST(endless_jobs_hold_up_neither_others_nor_closing) {
    for (int i = 0; i < 6; i++) submit("deaf");
    expect_last_mail(submit("quick"), NEAP_MAIL_RESULT);
    submit("flood");
}

START_TEST(a_cancelled_job_sends_nothing) {
    uint32_t running = submit("polite");
    while (started < 1) uv_sleep(1);
    neap_workers_cancel(pool, running);
    neap_workers_cancel(pool, running);
    ck_assert(!neap_workers_wait(pool, 100));
    expect_last_mail(submit("quick"), NEAP_MAIL_RESULT);
}

START_TEST(every_job_that_is_not_cancelled_ends_once) {
    enum { JOBS = 500 };
    uint64_t seed = (uint64_t)_i;
    int endings[JOBS + 1] = {0};
    bool cancelled[JOBS + 1] = {false};
    for (uint32_t job = 1; job <= JOBS; job++) {
        ck_assert_uint_eq(submit("quick"), job);
        uint32_t victim = 1 + random_below(&seed, job);
        if (random_below(&seed, 3)) continue;
        neap_workers_cancel(pool, victim);
        cancelled[victim] = true;
    }
    while (neap_workers_wait(pool, 1))
        for (neap_mail mail; neap_workers_take(pool, &mail); neap_bytes_free(&mail.bytes)) endings[mail.job]++;
    for (int job = 1; job <= JOBS; job++) ck_assert(endings[job] == 1 || (cancelled[job] && endings[job] == 0));
}

void add_tests(TCase *cases) {
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_test(cases, posts_come_in_order_before_the_result);
    tcase_add_test(cases, endless_jobs_hold_up_neither_others_nor_closing);
    tcase_add_test(cases, a_cancelled_job_sends_nothing);
    tcase_add_loop_test(cases, every_job_that_is_not_cancelled_ends_once, 0, 4);
}
