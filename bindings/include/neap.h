/* libneap: hosts a neap game in a program of your own.
 *
 * One thread, the game thread, opens, updates and closes a game. Only neap_post may be called from others. */
#ifndef NEAP_H
#define NEAP_H

#include <stdbool.h>

#if defined(__GNUC__)
#define NEAP_API __attribute__((visibility("default")))
#else
#define NEAP_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State; /* LuaJIT's, from <lua.h>. */

typedef struct neap_game neap_game;

/* A lua_CFunction. It runs on the game thread and may raise. lua_upvalueindex(1) holds the `data` that came with it, as
 * light userdata. */
typedef int (*neap_function)(struct lua_State *L);

/* Such as "0.1.0". */
NEAP_API const char *neap_version(void);

/* The whole `neap` command, given the arguments of `main`. It catches SIGINT and SIGTERM. Returns the exit status. */
NEAP_API int neap_main(int argc, char *const *argv);

/* Takes the words that would follow `neap run`, such as { "my-game", "--headless" }, and copies them. No script runs
 * yet. For wrong words or a missing folder, it says why on standard error and returns NULL. */
NEAP_API neap_game *neap_open(int count, const char *const *words);

/* Makes `function` a global of the game's scripts, from now on and after each restart. Jobs do not have it. */
NEAP_API void neap_define(neap_game *game, const char *name, neap_function function, void *data);

/* Starts the game if need be, and runs one turn: a frame when headless, else the frames that are due and a picture.
 * Returns false once the game has ended, or could not start. */
NEAP_API bool neap_update(neap_game *game);

/* From any thread, until neap_close begins: calls `function` when the game-thread queue next drains. Each thread's
 * posts keep their order. `release`, unless NULL, gets `data` afterwards, also if a restart or the end drops the call.
 */
NEAP_API void neap_post(neap_game *game, neap_function function, void *data, void (*release)(void *data));

/* Tears the game down, frees it, and returns the exit status that `neap run` would. Not from inside a neap_function. */
NEAP_API int neap_close(neap_game *game);

#ifdef __cplusplus
}
#endif

#endif
