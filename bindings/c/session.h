/* An engine and the Lua state that scripts it. A restart, and each test case, gets a new one. */
#ifndef NEAP_SESSION_H
#define NEAP_SESSION_H

#include "core/engine.h"

#include <lua.h>

struct neap_player;

typedef struct {
    neap_engine *engine;
    lua_State *L; /* The Lua thread that the loop calls into. */
    bool stepping;
} neap_session;

/* Boots the runtime: the API's globals are there, and no game script has run. All three arguments are borrowed, and
 * `require "neap.context"` gives them to Lua, so the player's options must be set by now. */
neap_session *neap_session_new(struct neap_player *player, neap_log *log, neap_files *files, neap_error *error);

/* Tears the world down with its hooks, drops what is queued, and frees everything. */
void neap_session_free(neap_session *session);

/* Calls `require(module)[function]` in the runtime with the `arguments` on top of session->L, and leaves `results`
 * there. When it raises, nothing is left. */
bool neap_session_call(neap_session *session, const char *module, const char *function, int arguments, int results,
                       neap_error *error);

/* Runs one frame. Never call it, or anything else that enters Lua, through the FFI. */
void neap_session_step(neap_session *session);

/* The session that a native module was opened in; NULL in a worker's state. */
neap_session *neap_session_of(lua_State *L);

#endif
