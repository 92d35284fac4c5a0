/* Replaces objects wherever a Lua state holds them: in tables, upvalues, metatables and suspended coroutines. It is in
 * C because it visits every object in the game, and a reload has a few milliseconds for that. */
#include "core/marks.h"

#include <lauxlib.h>
#include <stdbool.h>

/* The walk's own values on the stack, arguments first. */
enum { REPLACEMENTS = 1, JOINS, SKIPPED, GUARD, PENDING, OBJECT };

typedef enum { UNSEEN, SEEN, REPLACED, JOINED } object_mark;

typedef struct {
    neap_marks marks;
    int pending;
    bool joins;
} walk;

static object_mark mark_once(walk *self, const void *address, object_mark mark) {
    return (object_mark)neap_marks_set_once(&self->marks, address, mark);
}

static bool holds_others(int type) {
    return type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD || type == LUA_TUSERDATA;
}

/* Queues the value at `index` if it is new to the walk. If it has a replacement, pushes that and returns true. */
static bool reach(lua_State *L, walk *self, int index) {
    if (!holds_others(lua_type(L, index))) return false;
    object_mark mark = mark_once(self, lua_topointer(L, index), SEEN);
    if (mark != UNSEEN && mark != REPLACED) return false;
    lua_pushvalue(L, index);
    if (mark == REPLACED) {
        lua_rawget(L, REPLACEMENTS);
        return true;
    }
    lua_rawseti(L, PENDING, ++self->pending);
    return false;
}

/* Moves the entries whose keys are in the list on top of the stack to the replacements of those keys. */
static void move_keys(lua_State *L, int count) {
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, OBJECT + 1, i);
        lua_pushvalue(L, -1);
        lua_rawget(L, REPLACEMENTS);
        lua_pushvalue(L, -2);
        lua_rawget(L, OBJECT);
        lua_rawset(L, OBJECT);
        lua_pushnil(L);
        lua_rawset(L, OBJECT);
    }
}

static void visit_table(lua_State *L, walk *self) {
    enum { MOVED = OBJECT + 1, KEY, VALUE };
    int moved = 0;
    lua_settop(L, KEY);
    while (lua_next(L, OBJECT)) {
        if (reach(L, self, VALUE)) {
            lua_pushvalue(L, KEY);
            lua_insert(L, -2);
            lua_rawset(L, OBJECT);
        }
        if (reach(L, self, KEY)) {
            if (!moved) {
                lua_newtable(L);
                lua_replace(L, MOVED);
            }
            lua_pushvalue(L, KEY);
            lua_rawseti(L, MOVED, ++moved);
        }
        lua_settop(L, KEY);
    }
    move_keys(L, moved);
}

static void join(lua_State *L, int upvalue) {
    lua_pushlightuserdata(L, lua_upvalueid(L, OBJECT, upvalue));
    lua_rawget(L, JOINS);
    lua_getfield(L, -1, "index");
    lua_getfield(L, -2, "live");
    lua_upvaluejoin(L, OBJECT, upvalue, lua_gettop(L), (int)lua_tointeger(L, -2));
}

static void visit_function(lua_State *L, walk *self) {
    bool may_join = self->joins && !lua_iscfunction(L, OBJECT);
    for (int i = 1; lua_getupvalue(L, OBJECT, i); i++) {
        if (may_join && mark_once(self, lua_upvalueid(L, OBJECT, i), UNSEEN) == JOINED)
            join(L, i);
        else if (reach(L, self, OBJECT + 1))
            lua_setupvalue(L, OBJECT, i);
        lua_settop(L, OBJECT);
    }
    lua_getfenv(L, OBJECT);
    if (reach(L, self, OBJECT + 1) && !lua_iscfunction(L, OBJECT)) lua_setfenv(L, OBJECT);
}

/* Takes the value on top of `thread`. Leaves its replacement there and returns true, if it has one and `writes`. */
static bool reach_across(lua_State *L, walk *self, lua_State *thread, bool writes) {
    lua_xmove(thread, L, 1);
    bool replaced = reach(L, self, OBJECT + 1) && writes;
    if (replaced) lua_xmove(L, thread, 1);
    lua_settop(L, OBJECT);
    return replaced;
}

/* Code that is running now, such as the body of a test, keeps what it holds. */
static void visit_thread(lua_State *L, walk *self) {
    lua_State *thread = lua_tothread(L, OBJECT);
    if (!lua_checkstack(thread, 2)) return;
    bool suspended = lua_status(thread) == LUA_YIELD;
    lua_Debug frame;
    for (int level = thread == L ? 1 : 0; lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "f", &frame);
        reach_across(L, self, thread, false);
        for (int step = -1; step <= 1; step += 2) /* The varargs, then the locals. */
            for (int i = step; lua_getlocal(thread, &frame, i); i += step)
                if (reach_across(L, self, thread, suspended)) lua_setlocal(thread, &frame, i);
    }
}

static void mark_keys(lua_State *L, walk *self, int table, object_mark mark) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        mark_once(self, lua_topointer(L, -2), mark);
        if (mark == JOINED) self->joins = true;
    }
    mark_once(self, lua_topointer(L, table), SEEN);
}

static int free_walk(lua_State *L) {
    walk *self = lua_touserdata(L, 1);
    neap_marks_clear(&self->marks);
    return 0;
}

/* replace(replacements, joins, skipped). `replacements` maps objects to others. `joins` maps upvalue ids to
 * { live = function, index = n }, the upvalue to share instead. The keys of `skipped` are not looked into. */
static int replace(lua_State *L) {
    for (int i = REPLACEMENTS; i <= SKIPPED; i++) luaL_checktype(L, i, LUA_TTABLE);
    lua_settop(L, SKIPPED);
    walk *self = lua_newuserdata(L, sizeof *self);
    *self = (walk){0};
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, GUARD);
    lua_newtable(L);

    mark_keys(L, self, SKIPPED, SEEN);
    mark_keys(L, self, JOINS, JOINED);
    mark_keys(L, self, REPLACEMENTS, REPLACED);
    reach(L, self, LUA_REGISTRYINDEX);
    reach(L, self, LUA_GLOBALSINDEX);
    lua_pushthread(L);
    reach(L, self, OBJECT);
    lua_settop(L, PENDING);
    for (lua_pushnil(L); lua_next(L, REPLACEMENTS); lua_settop(L, PENDING + 1)) reach(L, self, PENDING + 2);

    while (self->pending) {
        lua_settop(L, PENDING);
        lua_rawgeti(L, PENDING, self->pending--);
        if (lua_getmetatable(L, OBJECT) && reach(L, self, OBJECT + 1)) lua_setmetatable(L, OBJECT);
        lua_settop(L, OBJECT);
        switch (lua_type(L, OBJECT)) {
        case LUA_TTABLE: visit_table(L, self); break;
        case LUA_TFUNCTION: visit_function(L, self); break;
        case LUA_TTHREAD: visit_thread(L, self); break;
        default: break;
        }
    }
    neap_marks_clear(&self->marks);
    return 0;
}

/* stack(thread): the function of each of its frames. Unlike debug.getinfo, it makes no table for each. */
static int stack(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTHREAD);
    lua_State *thread = lua_tothread(L, 1);
    lua_Debug frame;
    int count = 0;
    while (lua_getstack(thread, count, &frame) && lua_checkstack(thread, 1) && lua_checkstack(L, 1)) {
        lua_getinfo(thread, "f", &frame);
        lua_xmove(thread, L, 1);
        count++;
    }
    return count;
}

int neap_open_references(lua_State *L) {
    lua_newtable(L);
    lua_pushcfunction(L, stack);
    lua_setfield(L, -2, "stack");
    lua_newtable(L);
    lua_pushcfunction(L, free_walk);
    lua_setfield(L, -2, "__gc");
    lua_pushcclosure(L, replace, 1);
    lua_setfield(L, -2, "replace");
    return 1;
}
