#include "formats/pack.h"
#include "suite.h"

#include <string.h>
#include <unistd.h>

static const char *const SAMPLE = "tests/formats/pack-1.neappack";

/* A file that holds the bytes, and is gone once it is closed. `path` gets a name for it. */
static FILE *scratch_file(const char *bytes, size_t size, char path[static 32]) {
    FILE *file = tmpfile();
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    fflush(file);
    snprintf(path, 32, "/dev/fd/%d", fileno(file));
    return file;
}

static neap_files *open_bytes(const char *bytes, size_t size, neap_error *error) {
    char path[32], *name = NULL;
    FILE *file = scratch_file(bytes, size, path);
    neap_files *files = neap_pack_open(path, &name, error);
    fclose(file);
    free(name);
    return files;
}

static neap_bytes read_sample(void) {
    neap_bytes sample;
    neap_error error;
    ck_assert_msg(neap_disk_read(SAMPLE, SAMPLE, &sample, &error), "%s", error.message);
    return sample;
}

START_TEST(the_first_version_is_still_read) {
    neap_error error;
    char *name = NULL;
    neap_files *files = neap_pack_open(SAMPLE, &name, &error);
    ck_assert_msg(files, "%s", error.message);
    ck_assert_str_eq(name, "sample");
    neap_bytes text;
    ck_assert(neap_files_read(files, "scripts/hello.lua", &text, &error));
    ck_assert_str_eq(text.data, "return \"hello\"\n");
    neap_bytes_free(&text);
    ck_assert(!neap_files_exists(files, "scripts/other.lua"));
    neap_files_release(files);
    free(name);
}
END_TEST

START_TEST(any_files_come_back_after_any_prefix) {
    uint64_t seed = (uint64_t)_i;
    neap_error error;
    neap_files *source = neap_files_open(".", &error);
    neap_names paths = {0};
    char noise[5000], path[32];
    for (size_t i = 0; i < sizeof noise; i++) noise[i] = (char)random_below(&seed, 1 + 51 * (uint32_t)_i);
    for (int i = 0; i < _i * 4; i++) {
        snprintf(path, sizeof path, "assets/\xc3\xa9 %d/file", i);
        NEAP_PUSH(paths, neap_copy_text(path));
        ck_assert(neap_files_overlay(source, path, noise, i ? random_below(&seed, sizeof noise) : 0, &error));
    }
    FILE *file = scratch_file(noise, random_below(&seed, sizeof noise), path);
    ck_assert(neap_pack_write(file, "game", source, &paths, &error));
    fflush(file);

    char *name = NULL;
    neap_files *packed = neap_pack_open(path, &name, &error);
    ck_assert_msg(packed, "%s", error.message);
    for (size_t i = 0; i < paths.count; i++) {
        neap_bytes before, after;
        ck_assert(neap_files_read(source, paths.items[i], &before, &error));
        ck_assert(neap_files_read(packed, paths.items[i], &after, &error));
        ck_assert_uint_eq(after.size, before.size);
        ck_assert_mem_eq(after.data, before.data, before.size + 1);
        neap_bytes_free(&before);
        neap_bytes_free(&after);
    }
    fclose(file);
    free(name);
    neap_names_free(&paths);
    neap_files_release(source);
    neap_files_release(packed);
}
END_TEST

START_TEST(a_changed_byte_never_gives_other_contents) {
    neap_bytes sample = read_sample();
    for (size_t at = 0; at < sample.size; at++) {
        sample.data[at] ^= 0x41;
        neap_error error;
        neap_files *files = open_bytes(sample.data, sample.size, &error);
        neap_bytes text = {0};
        if (files && neap_files_read(files, "scripts/hello.lua", &text, &error))
            ck_assert_str_eq(text.data, "return \"hello\"\n");
        else
            ck_assert_msg(strstr(error.message, "pack"), "byte %zu: %s", at, error.message);
        neap_bytes_free(&text);
        neap_files_release(files);
        sample.data[at] ^= 0x41;
    }
    neap_bytes_free(&sample);
}
END_TEST

START_TEST(a_cut_or_newer_pack_says_which) {
    neap_bytes sample = read_sample();
    neap_error error;
    for (size_t size = 0; size < sample.size; size++) {
        ck_assert_ptr_null(open_bytes(sample.data, size, &error));
        ck_assert_ptr_nonnull(strstr(error.message, "cut short"));
    }
    sample.data[sample.size - 12] = 2;
    ck_assert_ptr_null(open_bytes(sample.data, sample.size, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "version 2"));
    neap_bytes_free(&sample);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_test(cases, the_first_version_is_still_read);
    tcase_add_loop_test(cases, any_files_come_back_after_any_prefix, 0, 6);
    tcase_add_test(cases, a_changed_byte_never_gives_other_contents);
    tcase_add_test(cases, a_cut_or_newer_pack_says_which);
}
