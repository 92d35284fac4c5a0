#include "formats/save.h"
#include "scratch.h"
#include "suite.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

/* The engine is linked into this program, so the functions below stand between it and libuv. */
typedef enum { NO_FAULT, FAIL_ONCE, FAIL_FROM_THEN_ON, KILL } fault_kind;

static fault_kind fault;
static int calls_before_fault;
static char trace[64];

static bool strikes(char call) {
    size_t length = strlen(trace);
    if (length + 1 < sizeof trace) trace[length] = call;
    if (!fault || calls_before_fault-- > 0) return false;
    if (fault == KILL) raise(SIGKILL);
    if (fault == FAIL_ONCE) fault = NO_FAULT;
    return true;
}

static int refuse(uv_fs_t *request) {
    *request = (uv_fs_t){.result = UV_ENOSPC};
    return UV_ENOSPC;
}

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

int uv_fs_open(uv_loop_t *loop, uv_fs_t *req, const char *path, int flags, int mode, uv_fs_cb cb) {
    return strikes('o') ? refuse(req) : REAL(uv_fs_open)(loop, req, path, flags, mode, cb);
}

/* A few bytes at a time, so that a fault can fall inside the file. */
int uv_fs_write(uv_loop_t *loop, uv_fs_t *req, uv_file file, const uv_buf_t bufs[], unsigned nbufs, int64_t offset,
                uv_fs_cb cb) {
    uv_buf_t part = uv_buf_init(bufs[0].base, bufs[0].len < 8 ? (unsigned)bufs[0].len : 8);
    return strikes('w') ? refuse(req) : REAL(uv_fs_write)(loop, req, file, &part, nbufs, offset, cb);
}

int uv_fs_fsync(uv_loop_t *loop, uv_fs_t *req, uv_file file, uv_fs_cb cb) {
    return strikes('s') ? refuse(req) : REAL(uv_fs_fsync)(loop, req, file, cb);
}

int uv_fs_close(uv_loop_t *loop, uv_fs_t *req, uv_file file, uv_fs_cb cb) {
    bool fails = strikes('c');
    int status = REAL(uv_fs_close)(loop, req, file, cb);
    return fails ? UV_ENOSPC : status;
}

int uv_fs_rename(uv_loop_t *loop, uv_fs_t *req, const char *path, const char *new_path, uv_fs_cb cb) {
    return strikes('r') ? refuse(req) : REAL(uv_fs_rename)(loop, req, path, new_path, cb);
}

int uv_fs_unlink(uv_loop_t *loop, uv_fs_t *req, const char *path, uv_fs_cb cb) {
    return strikes('u') ? refuse(req) : REAL(uv_fs_unlink)(loop, req, path, cb);
}

static scratch_path folder;

static void set_up(void) { folder = scratch_make(); }
static void tear_down(void) { scratch_remove(&folder); }

static bool save(const char *text) { return neap_save_write(folder.text, "slot", text, strlen(text), NULL); }

static bool reads_as(const char *text) {
    neap_bytes data;
    neap_save_read(folder.text, "slot", &data, NULL);
    bool same = data.data && text ? strcmp(data.data, text) == 0 : data.data == text;
    neap_bytes_free(&data);
    return same;
}

enum { EMPTY, ONE_SAVE, TWO_SAVES, DAMAGED_OVER_GOOD, HISTORIES };

/* Returns what the slot then reads as. */
static const char *prepare(int history) {
    neap_save_delete(folder.text, "slot", NULL);
    if (history == EMPTY) return NULL;
    if (history == TWO_SAVES) ck_assert(save("older"));
    ck_assert(save("old"));
    if (history == DAMAGED_OVER_GOOD) {
        ck_assert(save("lost"));
        scratch_write(scratch_in(&folder, "slot.save"), "", 0);
    }
    return "old";
}

START_TEST(syncs_before_it_renames) {
    ck_assert(save("old"));
    memset(trace, 0, sizeof trace);
    ck_assert(save("new"));
    ck_assert_ptr_nonnull(strstr(trace, "wscrrosc"));
}

START_TEST(survives_a_kill_at_each_point) {
    int point = 0;
    for (bool killed = true; killed; point++) {
        const char *old = prepare(_i);
        pid_t child = fork();
        if (!child) {
            fault = KILL, calls_before_fault = point;
            _exit(!save("new"));
        }
        int status;
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        killed = WIFSIGNALED(status);
        ck_assert_msg(reads_as("new") || (killed && reads_as(old)), "killed at call %d", point);
        ck_assert(save("next") && reads_as("next"));
    }
    ck_assert_int_gt(point, 10);
}

static void fail_each_call(int history, fault_kind kind) {
    int failures = 0;
    for (int point = 0; calls_before_fault <= 0; point++) {
        const char *old = prepare(history);
        fault = kind, calls_before_fault = point;
        bool saved = save("new");
        fault = NO_FAULT;
        failures += !saved;
        ck_assert_msg(reads_as(saved ? "new" : old), "failed at call %d", point);
    }
    calls_before_fault = 0;
    ck_assert_int_gt(failures, 6);
}

START_TEST(survives_a_full_disk_at_each_call) {
    fail_each_call(_i, FAIL_ONCE);
    fail_each_call(_i, FAIL_FROM_THEN_ON);
}

static void assert_falls_back(const neap_bytes *file, size_t size) {
    scratch_write(scratch_in(&folder, "slot.save"), file->data, size);
    neap_bytes data;
    ck_assert_int_eq(neap_save_read(folder.text, "slot", &data, NULL), NEAP_SAVE_FELL_BACK);
    ck_assert_str_eq(data.data, "older");
    neap_bytes_free(&data);
}

START_TEST(falls_back_from_any_changed_byte_or_length) {
    prepare(TWO_SAVES);
    neap_bytes file = neap_save_wrap(NEAP_SAVE_VERSION, "old", 3);
    for (size_t bit = 0; bit < file.size * 8; bit++) {
        ((unsigned char *)file.data)[bit / 8] ^= 1U << bit % 8;
        assert_falls_back(&file, file.size);
        ((unsigned char *)file.data)[bit / 8] ^= 1U << bit % 8;
    }
    for (size_t size = 0; size < file.size; size++) assert_falls_back(&file, size);
    assert_falls_back(&file, file.size + 1);
    neap_bytes_free(&file);
}

START_TEST(leaves_a_newer_save_alone) {
    prepare(TWO_SAVES);
    neap_bytes newer = neap_save_wrap(NEAP_SAVE_VERSION + 1, "future", 6), data;
    scratch_path path = scratch_in(&folder, "slot.save");
    scratch_write(path, newer.data, newer.size);
    neap_error error;
    ck_assert_int_eq(neap_save_read(folder.text, "slot", &data, &error), NEAP_SAVE_NEWER);
    ck_assert_ptr_nonnull(strstr(error.message, "slot.save: the save is from a newer version"));
    ck_assert(!save("new"));
    ck_assert(neap_disk_read(path.text, "", &data, NULL));
    ck_assert_mem_eq(data.data, newer.data, newer.size);
    neap_bytes_free(&data);
    neap_bytes_free(&newer);
}

START_TEST(an_interrupted_delete_brings_nothing_back) {
    for (int point = 0; point < 4; point++) {
        prepare(TWO_SAVES);
        fault = FAIL_FROM_THEN_ON, calls_before_fault = point;
        bool deleted = neap_save_delete(folder.text, "slot", NULL);
        fault = NO_FAULT;
        ck_assert(reads_as(deleted ? NULL : "old"));
    }
}

void add_tests(TCase *cases) {
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_test(cases, syncs_before_it_renames);
    tcase_add_loop_test(cases, survives_a_kill_at_each_point, 0, HISTORIES);
    tcase_add_loop_test(cases, survives_a_full_disk_at_each_call, 0, HISTORIES);
    tcase_add_test(cases, falls_back_from_any_changed_byte_or_length);
    tcase_add_test(cases, leaves_a_newer_save_alone);
    tcase_add_test(cases, an_interrupted_delete_brings_nothing_back);
}
