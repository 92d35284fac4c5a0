/* A temporary folder for a suite that needs the disk. */
#ifndef NEAP_TESTS_SCRATCH_H
#define NEAP_TESTS_SCRATCH_H

#include "core/disk.h"

#include <check.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char text[512];
} scratch_path;

static inline scratch_path scratch_in(const scratch_path *folder, const char *name) {
    scratch_path path;
    ck_assert_int_lt(snprintf(path.text, sizeof path.text, "%s/%s", folder->text, name), sizeof path.text);
    return path;
}

static inline scratch_path scratch_make(void) {
    scratch_path folder = {"/tmp/neap-test-XXXXXX"};
    ck_assert_ptr_nonnull(mkdtemp(folder.text));
    return folder;
}

/* Makes the folders on the way too. */
static inline void scratch_write(scratch_path path, const void *data, size_t size) {
    scratch_path folder = path;
    *strrchr(folder.text, '/') = '\0';
    ck_assert(neap_disk_make_folder(folder.text, NULL));
    FILE *file = fopen(path.text, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(data, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
}

static inline int scratch_remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static inline void scratch_remove(const scratch_path *folder) {
    ck_assert_int_eq(nftw(folder->text, scratch_remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
}

#endif
