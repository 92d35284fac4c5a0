#include "formats/pack.h"

#include <string.h>
#include <zstd.h>

static void read_all(FILE *file) {
    char path[32], *name = NULL;
    fflush(file);
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    neap_error error;
    neap_files *files = neap_pack_open(path, &name, &error);
    fclose(file);
    if (!files) return;
    neap_bytes paths, contents;
    neap_files_list(files, "", &paths);
    for (size_t at = 0; at < paths.size; at += strlen(paths.data + at) + 1)
        if (neap_files_read(files, paths.data + at, &contents, &error)) neap_bytes_free(&contents);
    neap_bytes_free(&paths);
    neap_files_release(files);
    free(name);
}

static FILE *file_of(const void *bytes, size_t size) {
    FILE *file = tmpfile();
    if (!file || fwrite(bytes, 1, size, file) != size) abort();
    return file;
}

/* Mutation cannot get through the index's compression, so this takes the bytes as the files' frames (as many as the
 * first byte says) and a plain index, and makes the rest of a pack around them. */
static FILE *pack_around(const uint8_t *data, size_t size) {
    size_t files_size = data[0] < size ? data[0] : size - 1;
    size_t capacity = ZSTD_compressBound(size);
    char *index = neap_alloc(capacity, 1);
    size_t index_size = ZSTD_compress(index, capacity, data + 1 + files_size, size - 1 - files_size, 1);
    uint8_t end[16] = {[0] = (uint8_t)files_size, [12] = 1};
    for (int i = 0; i < 4; i++) end[8 + i] = (uint8_t)(index_size >> (8 * i));
    FILE *file = file_of(data + 1, files_size);
    fwrite(index, 1, index_size, file);
    fwrite(end, 1, sizeof end, file);
    fputs("neappack", file);
    free(index);
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_all(file_of(data, size));
    if (size > 0) read_all(pack_around(data, size));
    return 0;
}
