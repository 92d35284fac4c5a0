/* The drain's quick path, for a task that wakes from a timed wait only to begin another in the same call, as most do.
 *
 * Compiled Lua cannot resume a coroutine, so this loop does, and renews the task's ticket. It hands back to
 * neap.tasks.waits at the first ticket that needs anything else.
 *
 * A sleeper has long left the processor's cache, so its memory is fetched while those before it run. */
#include "core/waits.h"
#include "prefetch.h"
#include "session.h"

#include <lauxlib.h>

enum { LINES_FETCHED = 4, TURNS_AHEAD = 2 };

typedef struct {
    lua_State *thread;
    const void *call;          /* The name of the call that it waits in. */
    const char *owner, *scope; /* Tables to fetch ahead, or NULL. */
} sleeper;

/* describe(thread, call, owner, scope): the note for a task's ticket. All four must outlive the ticket. */
static int describe(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTHREAD);
    sleeper found = {lua_tothread(L, 1), lua_topointer(L, 2), lua_topointer(L, 3), lua_topointer(L, 4)};
    *(sleeper *)lua_newuserdata(L, sizeof found) = found;
    return 1;
}

/* Each stage reads only what the one before it fetched, some turns ago. */
INLINED void fetch_ahead(const neap_waits *waits, size_t index) {
    __builtin_prefetch(neap_waits_note(waits, index + (size_t)3 * TURNS_AHEAD));
    const sleeper *middle = neap_waits_note(waits, index + (size_t)2 * TURNS_AHEAD);
    const sleeper *near = neap_waits_note(waits, index + TURNS_AHEAD);
    if (middle && middle->owner) {
        fetch_header(middle->thread);
        fetch_header(middle->owner);
        fetch_header(middle->scope);
    }
    if (near && near->owner) {
        fetch_body(near->thread, THREAD_STACK, LINES_FETCHED + 1);
        fetch_body(near->owner, TABLE_NODES, LINES_FETCHED);
    }
}

/* Gives what coroutine.resume would, cut to four values. */
static int push_outcome(lua_State *L, lua_State *thread, int status) {
    bool ok = status == 0 || status == LUA_YIELD;
    lua_pushboolean(L, ok);
    if (ok) lua_settop(thread, 3);
    lua_xmove(thread, L, ok ? 3 : 1);
    return ok ? 4 : 2;
}

/* run(index, holders, state): resumes the handed tickets from `index` on, with each one's holder in `state.task`.
 * Gives the index at which it stopped and that ticket, if any; then, if that one was resumed, what it stopped with. */
static int run(lua_State *L) {
    enum { INDEX = 1, HOLDERS, STATE };
    neap_engine *engine = lua_touserdata(L, lua_upvalueindex(1));
    size_t index = (size_t)lua_tointeger(L, INDEX);
    lua_State *stopped = NULL;
    int status = 0;

    for (;; index++) {
        const sleeper *next = neap_waits_note(engine->waits, index);
        /* While anything is destroyed and not torn down, Lua checks each task's owner first. */
        if (!next || engine->world->doomed_count || lua_status(next->thread) != LUA_YIELD) break;
        lua_State *thread = next->thread;
        const void *call = next->call;
        fetch_ahead(engine->waits, index);
        lua_pushvalue(L, lua_upvalueindex(2));
        lua_rawgeti(L, HOLDERS, (int)neap_waits_handed(engine->waits, index));
        lua_rawset(L, STATE);
        engine->quick_steps++;

        status = lua_resume(thread, 0);
        bool sleeps = status == LUA_YIELD && lua_topointer(thread, 3) == call;
        int is_timed = 0;
        double seconds = sleeps ? lua_tonumberx(thread, 2, &is_timed) : 0;
        if (!is_timed || !neap_waits_renew(engine->waits, index, seconds)) {
            stopped = thread;
            break;
        }
        lua_settop(thread, 0);
    }
    lua_pushinteger(L, (lua_Integer)index);
    lua_pushinteger(L, neap_waits_handed(engine->waits, index));
    return 2 + (stopped ? push_outcome(L, stopped, status) : 0);
}

int neap_open_sleepers(lua_State *L) {
    lua_newtable(L);
    lua_pushcfunction(L, describe);
    lua_setfield(L, -2, "describe");
    lua_pushlightuserdata(L, neap_session_of(L)->engine);
    lua_pushliteral(L, "task");
    lua_pushcclosure(L, run, 2);
    lua_setfield(L, -2, "run");
    return 1;
}
