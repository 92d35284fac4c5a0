/* The innermost line of game code on a stack. Each Scope:Spawn asks, and debug.getinfo would make a table a frame. */
#include <lauxlib.h>
#include <string.h>

enum { FRAMES_SEARCHED = 200 };

/* where(thread?): such as "scripts/Hero.lua:12", or nothing. */
static int where(lua_State *L) {
    lua_State *thread = lua_isthread(L, 1) ? lua_tothread(L, 1) : L;
    size_t length;
    const char *runtime = lua_tolstring(L, lua_upvalueindex(1), &length);
    lua_Debug frame;
    for (int level = 0; level < FRAMES_SEARCHED && lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "Sl", &frame);
        if (frame.currentline <= 0 || strncmp(frame.source, runtime, length) == 0) continue;
        lua_pushfstring(L, "%s:%d", frame.source[0] == '@' ? frame.source + 1 : frame.short_src, frame.currentline);
        return 1;
    }
    lua_pushnil(L);
    return 1;
}

/* outside(prefix): makes `where`, which passes over the chunks whose names begin so. */
static int outside(lua_State *L) {
    luaL_checkstring(L, 1);
    lua_settop(L, 1);
    lua_pushcclosure(L, where, 1);
    return 1;
}

int neap_open_where(lua_State *L) {
    lua_pushcfunction(L, outside);
    return 1;
}
