#include "chunks.h"

#include "core/memory.h"
#include "exports.h"

#include <string.h>

typedef NEAP_ARRAY(char) bytecode;

struct neap_chunks {
    bytecode *rows; /* One for each of neap_runtime_files; empty until that is loaded. */
    size_t count;
};

neap_chunks *neap_chunks_new(void) {
    neap_chunks *chunks = neap_alloc(1, sizeof *chunks);
    while (neap_runtime_files[chunks->count].name) chunks->count++;
    chunks->rows = neap_alloc(chunks->count, sizeof *chunks->rows);
    return chunks;
}

void neap_chunks_free(neap_chunks *chunks) {
    if (!chunks) return;
    for (size_t i = 0; i < chunks->count; i++) free(chunks->rows[i].items);
    free(chunks->rows);
    free(chunks);
}

static int append(lua_State *L, const void *bytes, size_t size, void *row) {
    (void)L;
    bytecode *code = row;
    NEAP_RESERVE(*code, code->count + size);
    memcpy(code->items + code->count, bytes, size);
    code->count += size;
    return 0;
}

int neap_chunks_load(neap_chunks *chunks, lua_State *L, const neap_embedded *file, const char *name) {
    bytecode *code = chunks ? &chunks->rows[file - neap_runtime_files] : NULL;
    if (code && code->count) return luaL_loadbuffer(L, code->items, code->count, name);
    int status = luaL_loadbuffer(L, file->bytes, file->size, name);
    if (code && status == 0 && lua_dump(L, append, code) != 0) code->count = 0;
    return status;
}
