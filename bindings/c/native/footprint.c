/* Where in memory a task lies, so that the drain can have it fetched before its turn (see engine/core/waits.h).
 *
 * This is the one place that looks inside LuaJIT's objects, for where a table keeps its entries and a coroutine its
 * stack. Reads stay within each object, and what they find is only prefetched: a wrong guess costs speed alone. */
#include "core/waits.h"

#include <lauxlib.h>
#include <string.h>

/* With 64-bit references, which the caller has checked. */
enum { TABLE_NODES = 40, TABLE_NODE_MASK = 52, NODE_SIZE = 24, THREAD_STACK = 56, STACK_BYTES = 256, MOST_BYTES = 384 };

/* measure(...): the footprint of some tables and coroutines, which must outlive its use. */
static int measure(lua_State *L) {
    int count = lua_gettop(L);
    neap_footprint *footprint = lua_newuserdata(L, sizeof *footprint);
    *footprint = (neap_footprint){0};
    for (int i = 0; i < count && i < NEAP_FOOTPRINT_OBJECTS; i++) {
        bool is_table = lua_istable(L, i + 1);
        if (!is_table && !lua_isthread(L, i + 1)) continue;
        const char *object = lua_topointer(L, i + 1);
        uint32_t mask = 0;
        if (is_table) memcpy(&mask, object + TABLE_NODE_MASK, sizeof mask);
        size_t size = is_table ? (mask ? ((size_t)mask + 1) * NODE_SIZE : 0) : STACK_BYTES;
        footprint->objects[i] = object;
        footprint->body_at[i] = is_table ? TABLE_NODES : THREAD_STACK;
        footprint->body_size[i] = (uint16_t)(size < MOST_BYTES ? size : MOST_BYTES);
    }
    return 1;
}

int neap_open_footprint(lua_State *L) {
    lua_newtable(L);
    lua_pushcfunction(L, measure);
    lua_setfield(L, -2, "measure");
    return 1;
}
