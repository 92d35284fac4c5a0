#include "core/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

static void *checked(void *block) {
    if (block) return block;
    fputs("neap: out of memory\n", stderr);
    _Exit(1);
}

void *neap_alloc(size_t count, size_t size) { return checked(calloc(count ? count : 1, size ? size : 1)); }

void *neap_resize(void *block, size_t count, size_t size) {
    if (size && count > SIZE_MAX / size) return checked(NULL);
    size_t bytes = count * size;
    return checked(realloc(block, bytes ? bytes : 1));
}

void *neap_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    size_t grown = *capacity > 4 ? *capacity * 2 : 8;
    *capacity = grown > needed ? grown : needed;
    return neap_resize(items, *capacity, size);
}

char *neap_copy_text(const char *text) { return neap_bytes_copy(text, strlen(text)).data; }

neap_bytes neap_bytes_copy(const void *data, size_t size) {
    neap_bytes bytes = {neap_resize(NULL, size + 1, 1), size};
    if (size) memcpy(bytes.data, data, size);
    bytes.data[size] = '\0';
    return bytes;
}

void neap_bytes_free(neap_bytes *bytes) {
    free(bytes->data);
    *bytes = (neap_bytes){0};
}
