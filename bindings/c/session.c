#include "session.h"

#include "collector.h"
#include "player/player.h"
#include "runtime.h"

#include <lauxlib.h>

/* The runtime's functions that the loop calls, which are looked up once. */
typedef enum { ENTER, LEAVE, RUN_PHASE, RESUME, FLUSH_LOG, ENTRY_COUNT } entry_point;

static const struct {
    const char *module, *function;
} ENTRY_POINTS[ENTRY_COUNT] = {
    [ENTER] = {"neap.frame", "enter"},         [LEAVE] = {"neap.frame", "leave"},   [RUN_PHASE] = {"neap.frame", "run"},
    [RESUME] = {"neap.tasks.waits", "resume"}, [FLUSH_LOG] = {"neap.log", "flush"},
};

typedef struct {
    neap_session session; /* First, so that a pointer to it is a pointer to the whole. */
    lua_State *state;
    neap_player *player;
    int references[ENTRY_COUNT], collect;
    neap_collector collector;
} whole_session;

static const char *const SESSION = "neap.session";

static lua_State *push_entry(neap_session *session, entry_point entry) {
    lua_rawgeti(session->L, LUA_REGISTRYINDEX, ((whole_session *)session)->references[entry]);
    return session->L;
}

/* The runtime isolates the game's errors, so one that comes this far is a fault of the engine, or a lack of memory. */
static void call_entry(neap_session *session, int arguments) {
    if (lua_pcall(session->L, arguments, 0, 0) == 0) return;
    const char *message = lua_tostring(session->L, -1);
    neap_log_format(session->engine->log, NEAP_LOG_ERROR, "the engine failed: %s",
                    message ? message : "no cause given");
    lua_pop(session->L, 1);
}

static void call_plain(neap_session *session, entry_point entry) {
    push_entry(session, entry);
    call_entry(session, 0);
}

static void flush_log(neap_session *session) {
    if (neap_log_has_entries(session->engine->log)) call_plain(session, FLUSH_LOG);
}

static void run_phase(void *self, neap_phase phase) {
    flush_log(self);
    lua_pushinteger(push_entry(self, RUN_PHASE), phase);
    call_entry(self, 1);
}

static void resume(void *self, const uint32_t *tickets, size_t count) {
    (void)tickets; /* The runtime takes them with neap_waits_handed. */
    lua_pushinteger(push_entry(self, RESUME), (lua_Integer)count);
    call_entry(self, 1);
}

static int collect(lua_State *L) {
    neap_collector_pay(lua_touserdata(L, lua_upvalueindex(1)), L);
    return 0;
}

static int find_entry_points(lua_State *L) {
    whole_session *whole = lua_touserdata(L, 1);
    lua_pushlightuserdata(L, &whole->collector);
    lua_pushcclosure(L, collect, 1);
    whole->collect = luaL_ref(L, LUA_REGISTRYINDEX);
    for (int i = 0; i < ENTRY_COUNT; i++) {
        neap_runtime_require(L, ENTRY_POINTS[i].module);
        lua_getfield(L, -1, ENTRY_POINTS[i].function);
        whole->references[i] = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    return 0;
}

/* The Lua state goes last: the engine's systems may read the transforms that it lent them as they are freed. */
static void free_whole(whole_session *whole) {
    neap_engine_free(whole->session.engine);
    if (whole->state) lua_close(whole->state);
    free(whole);
}

static bool boot(whole_session *whole, neap_error *error) {
    lua_State *L = whole->state;
    lua_pushlightuserdata(L, whole);
    lua_setfield(L, LUA_REGISTRYINDEX, SESSION);
    if (!neap_runtime_call(L, "neap.boot", "open", 0, 0, error)) return false;
    return lua_cpcall(L, find_entry_points, whole) == 0 || neap_fail(error, "%s", lua_tostring(L, -1));
}

neap_session *neap_session_new(struct neap_player *player, neap_log *log, neap_files *files, neap_error *error) {
    whole_session *whole = neap_alloc(1, sizeof *whole);
    neap_session *session = &whole->session;
    whole->player = player;
    session->engine = neap_engine_new(log, files);
    neap_runtime_context context = {session->engine, player, log, files, player->chunks};
    session->L = whole->state = neap_runtime_new(context, error);
    if (!whole->state || !boot(whole, error)) {
        free_whole(whole);
        return NULL;
    }
    neap_engine_set_host(session->engine, (neap_script_host){session, run_phase, resume});
    return session;
}

void neap_session_free(neap_session *session) {
    if (!session) return;
    whole_session *whole = (whole_session *)session;
    neap_error error;
    session->L = whole->state;
    if (!neap_session_call(session, "neap.boot", "close", 0, 0, &error))
        neap_log_format(session->engine->log, NEAP_LOG_ERROR, "the engine failed: %s", error.message);
    if (whole->player->restart) neap_engine_drop_pending(session->engine);
    free_whole(whole);
}

bool neap_session_call(neap_session *session, const char *module, const char *function, int arguments, int results,
                       neap_error *error) {
    return neap_runtime_call(session->L, module, function, arguments, results, error);
}

void neap_session_step(neap_session *session) {
    session->stepping = true;
    call_plain(session, ENTER);
    neap_engine_step(session->engine);
    flush_log(session);
    call_plain(session, LEAVE);
    lua_rawgeti(session->L, LUA_REGISTRYINDEX, ((whole_session *)session)->collect);
    call_entry(session, 0);
    session->stepping = false;
}

neap_session *neap_session_of(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, SESSION);
    neap_session *session = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return session;
}
