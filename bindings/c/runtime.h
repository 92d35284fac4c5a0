/* A Lua state that can load the embedded runtime. Sessions and workers both start from one. */
#ifndef NEAP_RUNTIME_H
#define NEAP_RUNTIME_H

#include "core/error.h"
#include "core/files.h"
#include "core/log.h"

#include <lua.h>

/* Borrowed pointers, which Lua finds in "neap.context". A worker has no engine and no player. */
typedef struct {
    void *engine, *player;
    neap_log *log;
    neap_files *files;
    struct neap_chunks *chunks; /* May be NULL. */
} neap_runtime_context;

/* The state has the standard library and no engine globals. Close it with lua_close. */
lua_State *neap_runtime_new(neap_runtime_context context, neap_error *error);

/* Pushes a module of the runtime, such as "neap.vec". May raise. */
void neap_runtime_require(lua_State *L, const char *module);

/* Calls `require(module)[function]` with the `arguments` on top of the stack, and leaves `results` there. When it
 * raises, nothing is left. */
bool neap_runtime_call(lua_State *L, const char *module, const char *function, int arguments, int results,
                       neap_error *error);

#endif
