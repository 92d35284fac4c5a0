/* Gets a stuck Lua state to call neap.watchdog, which decides what to do.
 *
 * A debug hook fires only in the interpreter. Compiled code looks up only for LuaJIT's profiler, and in a loop without
 * calls only in its line mode. So that profiler runs, with an interval so long that it never samples by itself. */
#include "platform/watchdog.h"
#include "session.h"

#include <lauxlib.h>
#include <luajit.h>

static const char *const JUDGE = "neap.watchdog.judge";
static const char *const PROFILER_MODE = "li2000000000";

/* The judge gives true to be called again at the next instruction, or an error to raise there. */
static void consult(lua_State *L, lua_Debug *event) {
    (void)event;
    lua_getfield(L, LUA_REGISTRYINDEX, JUDGE);
    bool failed = lua_pcall(L, 0, 1, 0) != 0;
    if (!failed && lua_type(L, -1) == LUA_TSTRING) lua_error(L);
    if (failed || !lua_toboolean(L, -1)) lua_sethook(L, NULL, 0, 0);
    lua_pop(L, 1);
}

/* In a signal handler, where LuaJIT allows lua_sethook. A game's own hook is left alone. */
static void interrupt(void *data) {
    lua_State *L = data;
    if (lua_gethook(L) && lua_gethook(L) != consult) return;
    lua_sethook(L, consult, LUA_MASKCOUNT, 1);
    neap_watchdog_sample();
}

static void ignore_sample(void *data, lua_State *L, int samples, int state) {
    (void)data, (void)L, (void)samples, (void)state;
}

static neap_watchdog **own_watchdog(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

static int collect(lua_State *L) {
    neap_watchdog **watchdog = lua_touserdata(L, 1);
    neap_watchdog_free(*watchdog);
    *watchdog = NULL;
    return 0;
}

static int stop(lua_State *L) {
    if (!*own_watchdog(L)) return 0;
    neap_watchdog_free(*own_watchdog(L));
    *own_watchdog(L) = NULL;
    luaJIT_profile_stop(L);
    return 0;
}

/* start(period, judge): gives nothing, or why it cannot. */
static int start(lua_State *L) {
    double period = luaL_checknumber(L, 1);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    stop(L);
    lua_settop(L, 2);
    lua_setfield(L, LUA_REGISTRYINDEX, JUDGE);
    luaJIT_profile_start(L, PROFILER_MODE, ignore_sample, NULL);
    neap_error error;
    *own_watchdog(L) = neap_watchdog_new(period, interrupt, neap_session_of(L)->L, &error);
    if (*own_watchdog(L)) return 0;
    luaJIT_profile_stop(L);
    lua_pushstring(L, error.message);
    return 1;
}

static int beat(lua_State *L) {
    if (*own_watchdog(L)) neap_watchdog_beat(*own_watchdog(L));
    return 0;
}

int neap_open_watchdog(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"start", start}, {"stop", stop}, {"beat", beat}, {NULL, NULL}};
    lua_newtable(L);
    *(neap_watchdog **)lua_newuserdata(L, sizeof(neap_watchdog *)) = NULL;
    lua_newtable(L);
    lua_pushcfunction(L, collect);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    luaL_setfuncs(L, FUNCTIONS, 1);
    lua_State *thread = neap_session_of(L)->L;
    lua_pushthread(thread);
    lua_xmove(thread, L, 1);
    lua_setfield(L, -2, "thread");
    return 1;
}
