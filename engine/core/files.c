#include "core/files.h"

#include "core/folder.h"
#include "core/limits.h"
#include "core/text.h"

#include <stdatomic.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

/* A file of the archive, or of the overlay. */
typedef struct {
    char *path;
    size_t index;        /* In the archive. */
    neap_bytes contents; /* In the overlay; without data, it hides the file below. */
} entry;

/* Sorted by path. */
typedef NEAP_ARRAY(entry) entries;

struct neap_files {
    atomic_int references;
    char *root; /* NULL for an archive. */
    neap_archive archive;
    entries archived;
    uv_mutex_t lock; /* Guards the overlay, and calls to the archive. */
    entries overlay;
};

/* Where `path` is, or would go. */
static size_t place_of(const entries *list, const char *path) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(list->items[middle].path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static entry *find(const entries *list, const char *path) {
    size_t place = place_of(list, path);
    return place < list->count && strcmp(list->items[place].path, path) == 0 ? &list->items[place] : NULL;
}

static void clear(entries *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].path);
        neap_bytes_free(&list->items[i].contents);
    }
    free(list->items);
    *list = (entries){0};
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const entry *)a)->path, ((const entry *)b)->path);
}

static neap_files *new_files(void) {
    neap_files *files = neap_alloc(1, sizeof *files);
    atomic_init(&files->references, 1);
    if (uv_mutex_init(&files->lock)) abort();
    return files;
}

neap_files *neap_files_open(const char *folder, neap_error *error) {
    char *root = neap_disk_real_path(folder);
    if (!root || neap_disk_kind_of(root) != NEAP_DISK_FOLDER) {
        neap_fail(error, "%s: %s", folder, root ? "is a file, and a game is a folder" : "no such folder");
        free(root);
        return NULL;
    }
    neap_files *files = new_files();
    files->root = root;
    return files;
}

neap_files *neap_files_open_archive(neap_archive archive) {
    neap_files *files = new_files();
    files->archive = archive;
    size_t count = archive.count(archive.self);
    for (size_t i = 0; i < count; i++) {
        const char *name = archive.name(archive.self, i);
        neap_bytes path;
        if (!name || !neap_path_resolve(NULL, name, &path, NULL)) continue;
        if (name[strlen(name) - 1] == '/')
            neap_bytes_free(&path);
        else
            NEAP_PUSH(files->archived, (entry){.path = path.data, .index = i});
    }
    if (files->archived.count) qsort(files->archived.items, files->archived.count, sizeof(entry), compare_entries);
    return files;
}

neap_files *neap_files_retain(neap_files *files) {
    if (files) atomic_fetch_add(&files->references, 1);
    return files;
}

void neap_files_release(neap_files *files) {
    if (!files || atomic_fetch_sub(&files->references, 1) > 1) return;
    if (files->archive.close) files->archive.close(files->archive.self);
    clear(&files->archived);
    clear(&files->overlay);
    uv_mutex_destroy(&files->lock);
    free(files->root);
    free(files);
}

const char *neap_files_folder(const neap_files *files) { return files->root; }

static char *other_case_in(const entries *list, const char *path, bool needs_contents) {
    for (size_t i = 0; i < list->count; i++) {
        const entry *file = &list->items[i];
        if (strcasecmp(file->path, path) == 0 && (file->contents.data || !needs_contents))
            return neap_copy_text(file->path);
    }
    return NULL;
}

static bool fail_missing(neap_files *files, const char *path, neap_error *error) {
    if (!error) return false;
    uv_mutex_lock(&files->lock);
    char *other = other_case_in(&files->overlay, path, true);
    uv_mutex_unlock(&files->lock);
    if (!other)
        other = files->root ? neap_folder_other_case(files->root, path) : other_case_in(&files->archived, path, false);
    if (other && strcmp(other, path) != 0)
        neap_fail(error, "%s: no such file; the letter case differs from %s", path, other);
    else
        neap_fail(error, "%s: no such file", path);
    free(other);
    return false;
}

static bool read_resolved(neap_files *files, const char *path, neap_bytes *contents, neap_error *error) {
    uv_mutex_lock(&files->lock);
    const entry *overlaid = find(&files->overlay, path);
    const entry *archived = overlaid ? NULL : find(&files->archived, path);
    if (overlaid && overlaid->contents.data)
        *contents = neap_bytes_copy(overlaid->contents.data, overlaid->contents.size);
    bool failed = archived && !files->archive.read(files->archive.self, archived->index, contents, error);
    uv_mutex_unlock(&files->lock);

    if (failed) return false;
    if (contents->size > NEAP_MAX_FILE_BYTES) {
        neap_bytes_free(contents);
        return neap_fail_too_big(error, path);
    }
    if (archived || contents->data) return true;
    if (overlaid || !files->root || !neap_folder_has_entry(files->root, path)) return fail_missing(files, path, error);
    return neap_folder_read(files->root, path, contents, error);
}

bool neap_files_read(neap_files *files, const char *path, neap_bytes *contents, neap_error *error) {
    *contents = (neap_bytes){0};
    neap_bytes resolved;
    if (!neap_path_resolve(NULL, path, &resolved, error)) return false;
    bool ok = resolved.size ? read_resolved(files, resolved.data, contents, error)
                            : neap_fail(error, "%s: is a folder, not a file", path);
    neap_bytes_free(&resolved);
    return ok;
}

bool neap_files_read_text(neap_files *files, const char *path, neap_bytes *contents, neap_error *error) {
    if (!neap_files_read(files, path, contents, error)) return false;
    if (neap_text_to_utf8(path, contents, error)) return true;
    neap_bytes_free(contents);
    return false;
}

bool neap_files_exists(neap_files *files, const char *path) {
    neap_bytes resolved;
    if (!neap_path_resolve(NULL, path, &resolved, NULL)) return false;
    uv_mutex_lock(&files->lock);
    const entry *overlaid = find(&files->overlay, resolved.data);
    bool exists = overlaid ? overlaid->contents.data != NULL : find(&files->archived, resolved.data) != NULL;
    uv_mutex_unlock(&files->lock);
    if (!overlaid && files->root) exists = neap_folder_has_file(files->root, resolved.data);
    neap_bytes_free(&resolved);
    return exists;
}

/* Adds the entries that begin with `prefix` and are not hidden below it. */
static void list_entries(const entries *list, const char *prefix, neap_names *paths) {
    size_t length = strlen(prefix);
    for (size_t i = place_of(list, prefix); i < list->count; i++) {
        const char *path = list->items[i].path;
        if (strncmp(path, prefix, length) != 0) break;
        if (path[length] != '.' && !strstr(path + length, "/.")) NEAP_PUSH(*paths, neap_copy_text(path));
    }
}

void neap_files_list(neap_files *files, const char *folder, neap_bytes *paths) {
    neap_names names = {0};
    neap_bytes resolved;
    bool valid = neap_path_resolve(NULL, folder && *folder ? folder : ".", &resolved, NULL);
    if (valid && files->root) neap_folder_list(files->root, resolved.data, &names);

    uv_mutex_lock(&files->lock);
    if (valid) {
        char *prefix = neap_path_join(resolved.data, "");
        list_entries(&files->archived, prefix, &names);
        list_entries(&files->overlay, prefix, &names);
        free(prefix);
    }
    neap_names_sort(&names);
    size_t room = 1;
    for (size_t i = 0; i < names.count; i++) room += strlen(names.items[i]) + 1;
    *paths = (neap_bytes){neap_alloc(room, 1), 0};
    for (size_t i = 0; i < names.count; i++) {
        const entry *overlaid = find(&files->overlay, names.items[i]);
        if (overlaid && !overlaid->contents.data) continue;
        size_t size = strlen(names.items[i]) + 1;
        memcpy(paths->data + paths->size, names.items[i], size);
        paths->size += size;
    }
    uv_mutex_unlock(&files->lock);
    neap_names_free(&names);
    neap_bytes_free(&resolved);
}

bool neap_files_overlay(neap_files *files, const char *path, const char *data, size_t size, neap_error *error) {
    neap_bytes resolved;
    if (!neap_path_resolve(NULL, path, &resolved, error)) return false;
    entry fresh = {.path = resolved.data};
    if (data) fresh.contents = neap_bytes_copy(data, size);

    uv_mutex_lock(&files->lock);
    entries *overlay = &files->overlay;
    entry *slot = find(overlay, fresh.path);
    if (slot) {
        free(slot->path);
        neap_bytes_free(&slot->contents);
    } else {
        size_t place = place_of(overlay, fresh.path);
        NEAP_RESERVE(*overlay, overlay->count + 1);
        slot = &overlay->items[place];
        memmove(slot + 1, slot, (overlay->count++ - place) * sizeof *slot);
    }
    *slot = fresh;
    uv_mutex_unlock(&files->lock);
    return true;
}

void neap_files_clear_overlay(neap_files *files) {
    uv_mutex_lock(&files->lock);
    clear(&files->overlay);
    uv_mutex_unlock(&files->lock);
}
