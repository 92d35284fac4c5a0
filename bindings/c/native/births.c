/* Tells the tables and functions that a call made from those that it found, by listening to the allocator meanwhile. */
#include "core/marks.h"

#include <lauxlib.h>
#include <stdbool.h>

static const char *const BIRTHS = "neap.births";

typedef struct {
    neap_marks born;
    lua_Alloc allocate;
    void *allocator;
} births;

static void *allocate_and_note(void *data, void *block, size_t old_size, size_t size) {
    births *self = data;
    void *result = self->allocate(self->allocator, block, old_size, size);
    if (result && !block) neap_marks_set_once(&self->born, result, 1);
    return result;
}

/* during(fn, ...): a record of the call, then its results. */
static int during(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    births *self = lua_newuserdata(L, sizeof *self);
    *self = (births){0};
    luaL_setmetatable(L, BIRTHS);
    lua_insert(L, 1);
    self->allocate = lua_getallocf(L, &self->allocator);
    lua_setallocf(L, allocate_and_note, self);
    bool failed = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0) != 0;
    lua_setallocf(L, self->allocate, self->allocator);
    return failed ? lua_error(L) : lua_gettop(L);
}

/* includes(record, object), for an object that was there when the call returned. */
static int includes(lua_State *L) {
    births *self = luaL_checkudata(L, 1, BIRTHS);
    lua_pushboolean(L, neap_marks_set_once(&self->born, lua_topointer(L, 2), 0) != 0);
    return 1;
}

/* forget(record). The collector does not see its size, and so would be in no hurry. */
static int forget(lua_State *L) {
    births *self = luaL_checkudata(L, 1, BIRTHS);
    neap_marks_clear(&self->born);
    return 0;
}

int neap_open_births(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"during", during}, {"includes", includes}, {"forget", forget}, {NULL, NULL}};
    luaL_newmetatable(L, BIRTHS);
    lua_pushcfunction(L, forget);
    lua_setfield(L, -2, "__gc");
    lua_newtable(L);
    luaL_register(L, NULL, FUNCTIONS);
    return 1;
}
