#include "core/watcher.h"
#include "suite.h"

#include <ftw.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[64];
static neap_log *test_log;
static neap_watcher *watcher;
static double now;

static void save(const char *path) {
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_int_ge(fputs("return 1", file), 0);
    ck_assert_int_eq(fclose(file), 0);
}

static void make_folder(const char *path) { ck_assert_int_eq(mkdir(path, 0700), 0); }
static void move(const char *from, const char *to) { ck_assert_int_eq(rename(from, to), 0); }

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_tree(const char *path) { ck_assert_int_eq(nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0); }

/* What a poll gives after `seconds`, with a space after each path. */
static const char *poll_after(double seconds) {
    static char text[8192];
    neap_bytes paths = {0};
    now += seconds;
    if (!neap_watcher_poll(watcher, now, &paths)) return "";
    ck_assert_uint_lt(paths.size, sizeof text);
    for (size_t i = 0; i < paths.size; i++) text[i] = (char)(paths.data[i] ? paths.data[i] : ' ');
    text[paths.size] = 0;
    neap_bytes_free(&paths);
    return text;
}

static const char *settled(void) {
    ck_assert_str_eq(poll_after(0), "");
    return poll_after(0.05);
}

static void set_up(void) {
    (void)snprintf(folder, sizeof folder, "/tmp/neap-watcher-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
    make_folder("scripts");
    make_folder("scripts/ai");
    make_folder(".git");
    save("scripts/a.lua");
    save("scripts/ai/b.lua");
    test_log = neap_log_new(NULL);
    watcher = neap_watcher_new(folder, test_log, NULL);
    ck_assert_ptr_nonnull(watcher);
}

static void tear_down(void) {
    ck_assert(!neap_log_has_entries(test_log));
    neap_watcher_free(watcher);
    neap_log_free(test_log);
    remove_tree(folder);
}

START_TEST(reports_a_written_file_once) {
    ck_assert_str_eq(settled(), "");
    save("scripts/ai/b.lua");
    save("scripts/ai/b.lua");
    ck_assert_str_eq(settled(), "scripts/ai/b.lua ");
    ck_assert_str_eq(settled(), "");
}

START_TEST(follows_a_file_that_is_replaced) {
    for (int round = 0; round < 3; round++) {
        save("scripts/.a.lua.swp");
        save("scripts/a.lua.tmp");
        move("scripts/a.lua", "scripts/a.lua~");
        move("scripts/a.lua.tmp", "scripts/a.lua");
        save(".git/index");
        ck_assert_str_eq(settled(), "scripts/a.lua ");
    }
    remove_tree("scripts/a.lua");
    ck_assert_str_eq(settled(), "scripts/a.lua ");
}

START_TEST(waits_for_quiet_but_not_for_ever) {
    save("scripts/a.lua");
    for (int i = 0; i < 5; i++) {
        save("scripts/ai/b.lua");
        ck_assert_str_eq(poll_after(0.11), "");
    }
    save("scripts/ai/b.lua");
    ck_assert_str_eq(poll_after(0.11), "scripts/a.lua scripts/ai/b.lua ");
}

START_TEST(is_not_held_up_by_writing_elsewhere) {
    save("scripts/a.lua");
    ck_assert_str_eq(poll_after(0), "");
    ck_assert(neap_watcher_linger(watcher));
    save("build.log");
    ck_assert_str_eq(poll_after(0.05), "scripts/a.lua ");
    ck_assert_str_eq(poll_after(0.05), "build.log ");
}

START_TEST(enters_new_folders) {
    make_folder("assets");
    make_folder("assets/maps");
    save("assets/maps/one.tmj");
    ck_assert_str_eq(settled(), "assets/maps/one.tmj ");
    save("assets/maps/two.tmj");
    ck_assert_str_eq(settled(), "assets/maps/two.tmj ");
}

START_TEST(follows_a_folder_that_is_made_again_or_moved) {
    remove_tree("scripts");
    make_folder("scripts");
    make_folder("scripts/ai");
    ck_assert_ptr_nonnull(strstr(settled(), "scripts/ai/b.lua "));
    save("scripts/ai/b.lua");
    ck_assert_str_eq(settled(), "scripts/ai/b.lua ");
    move("scripts/ai", "scripts/agents");
    ck_assert_ptr_nonnull(strstr(settled(), "scripts/agents/b.lua "));
    save("scripts/agents/b.lua");
    ck_assert_str_eq(settled(), "scripts/agents/b.lua ");
}

START_TEST(sees_through_links_and_survives_a_loop) {
    save(".git/real.lua");
    ck_assert_int_eq(symlink("../.git/real.lua", "scripts/link.lua"), 0);
    ck_assert_int_eq(symlink("..", "scripts/ai/up"), 0);
    ck_assert_str_eq(settled(), "scripts/link.lua ");
    for (int round = 0; round < 2; round++) {
        save(".git/new.lua");
        move(".git/new.lua", ".git/real.lua");
        ck_assert_str_eq(settled(), "scripts/link.lua ");
    }
}

START_TEST(gives_a_checkout_as_one_batch) {
    char path[32];
    for (int i = 0; i < 50; i++) {
        (void)snprintf(path, sizeof path, "scripts/f%02d.lua", i);
        save(path);
        if (i % 10 == 0) ck_assert_str_eq(poll_after(0.02), "");
    }
    ck_assert_str_eq(poll_after(0), "");
    ck_assert_str_eq(poll_after(0.02), "");
    ck_assert(!neap_watcher_linger(watcher));
    ck_assert_uint_eq(strlen(settled()), 50 * strlen("scripts/f00.lua "));
}

START_TEST(refuses_a_missing_folder) {
    neap_error error;
    ck_assert_ptr_null(neap_watcher_new("no-such-game", test_log, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "no-such-game"));
}

void add_tests(TCase *cases) {
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_test(cases, reports_a_written_file_once);
    tcase_add_test(cases, follows_a_file_that_is_replaced);
    tcase_add_test(cases, waits_for_quiet_but_not_for_ever);
    tcase_add_test(cases, is_not_held_up_by_writing_elsewhere);
    tcase_add_test(cases, enters_new_folders);
    tcase_add_test(cases, follows_a_folder_that_is_made_again_or_moved);
    tcase_add_test(cases, sees_through_links_and_survives_a_loop);
    tcase_add_test(cases, gives_a_checkout_as_one_batch);
    tcase_add_test(cases, refuses_a_missing_folder);
}
