/* The runtime's files as bytecode, kept from one Lua state for the next. Compiling them is most of the time that a new
 * session takes, and each test case is one. The build cannot do it: bytecode suits only the LuaJIT that made it. */
#ifndef NEAP_CHUNKS_H
#define NEAP_CHUNKS_H

#include "core/embedded.h"

#include <lua.h>

/* For one thread. */
typedef struct neap_chunks neap_chunks;

neap_chunks *neap_chunks_new(void);
void neap_chunks_free(neap_chunks *chunks);

/* Does as luaL_loadbuffer would for `file`, a row of neap_runtime_files. With no `chunks`, nothing is kept. */
int neap_chunks_load(neap_chunks *chunks, lua_State *L, const neap_embedded *file, const char *name);

#endif
