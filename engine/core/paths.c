/* The one spelling of a path inside a game; see core/files.h. */
#include "core/files.h"

#include <string.h>

enum { MAX_PATH_BYTES = 4000 };

static bool is_separator(char c) { return c == '/' || c == '\\'; }

static bool is_absolute(const char *path) {
    char letter = (char)(path[0] | 0x20);
    return is_separator(path[0]) || (letter >= 'a' && letter <= 'z' && path[1] == ':');
}

/* Drops the last part. False when there is none. */
static bool go_up(neap_bytes *out) {
    if (!out->size) return false;
    while (out->size && out->data[--out->size] != '/') continue;
    return true;
}

/* Appends the parts of `path`. False when they climb above the start. */
static bool follow(neap_bytes *out, const char *path) {
    while (*path) {
        size_t length = strcspn(path, "/\\");
        if (length == 2 && path[0] == '.' && path[1] == '.') {
            if (!go_up(out)) return false;
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            if (out->size) out->data[out->size++] = '/';
            memcpy(out->data + out->size, path, length);
            out->size += length;
        }
        path += length + (path[length] != '\0');
    }
    return true;
}

bool neap_path_resolve(const char *from, const char *path, neap_bytes *resolved, neap_error *error) {
    *resolved = (neap_bytes){0};
    size_t length = strlen(path);
    if (!length) return neap_fail(error, "the path is empty");
    if (length > MAX_PATH_BYTES)
        return neap_fail(error, "%.60s...: the path is over the limit of %d bytes", path, MAX_PATH_BYTES);
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)path[i] >= ' ') continue;
        return neap_fail(error, "%.*s...: the path holds a control character; write / or \\\\ for a backslash", (int)i,
                         path);
    }
    if (is_absolute(path))
        return neap_fail(error, "%s: the path is absolute, so it is outside the game's folder; make it relative", path);

    neap_bytes out = {neap_resize(NULL, (from ? strlen(from) : 0) + length + 2, 1), 0};
    if (from && follow(&out, from)) go_up(&out);
    if (!follow(&out, path)) {
        neap_bytes_free(&out);
        return neap_fail(error, "%s: the path leads outside the game's folder", path);
    }
    out.data[out.size] = '\0';
    *resolved = out;
    return true;
}
