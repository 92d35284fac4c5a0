/* Hosts a game, gives its scripts a native function, and posts to it from a thread. Usage: host GAME [OPTIONS] */
#include <lauxlib.h>
#include <neap.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { READINGS = 3 };

/* Report(text), for scripts. Its data is where to write. */
static int report(lua_State *L) {
    FILE *output = lua_touserdata(L, lua_upvalueindex(1));
    fprintf(output, "the game reports: %s\n", luaL_checkstring(L, 1));
    return 0;
}

/* Runs on the game thread, and does what Scene.Broadcast("Reading", value) would in a script. */
static int deliver(lua_State *L) {
    const double *value = lua_touserdata(L, lua_upvalueindex(1));
    lua_getglobal(L, "Scene");
    lua_getfield(L, -1, "Broadcast");
    lua_pushstring(L, "Reading");
    lua_pushnumber(L, *value);
    lua_call(L, 2, 0);
    return 0;
}

/* Stands for a sensor, a socket, or anything else that has a thread of its own. */
static void *take_readings(void *game) {
    for (int i = 1; i <= READINGS; i++) {
        double *value = malloc(sizeof *value);
        if (!value) break;
        *value = i * 1.5;
        neap_post(game, deliver, value, free);
    }
    return NULL;
}

int main(int argc, char **argv) {
    neap_game *game = neap_open(argc - 1, (const char *const *)argv + 1);
    if (!game) return 2;
    neap_define(game, "Report", report, stdout);

    pthread_t thread;
    if (pthread_create(&thread, NULL, take_readings, game) == 0) {
        while (neap_update(game)) continue;
        pthread_join(thread, NULL);
    }
    return neap_close(game);
}
