/* Replaces objects wherever a Lua state holds them: in tables, upvalues, metatables and suspended coroutines. It is in
 * C because it visits every object in the game, and a reload has a few milliseconds for that.
 *
 * Most of those objects have long left the processor's cache, so they are taken in batches: each one's header is
 * fetched when it is first reached, and its contents before its batch is visited. */
#include "core/marks.h"
#include "prefetch.h"

#include <lauxlib.h>
#include <stdbool.h>

/* The walk's own values on the stack, arguments first. */
enum { REPLACEMENTS = 1, JOINS, SKIPPED, PASSED, ROOTS, GUARD, ARRIVALS, PENDING, OBJECT };

enum { BATCH = 16, MAX_ARRIVALS = 128, TABLE_LINES = 6, THREAD_LINES = 4 };

typedef enum { UNSEEN, SEEN, REPLACED, JOINED } object_mark;

typedef struct {
    neap_marks marks;
    lua_State *arrivals; /* Objects just reached. A stack, unlike a table, holds one without reading its header. */
    int arrived, pending;
    bool joins, can_fetch;
} walk;

static object_mark mark_once(walk *self, const void *address, object_mark mark) {
    return (object_mark)neap_marks_set_once(&self->marks, address, mark);
}

static void queue_arrivals(lua_State *L, walk *self) {
    lua_xmove(self->arrivals, L, self->arrived);
    for (int i = self->arrived; i > 0; i--) lua_rawseti(L, PENDING, self->pending + i);
    self->pending += self->arrived;
    self->arrived = 0;
}

/* A userdata's own address is that of its contents: if it has none, that is where the next object begins. */
static const void *address_of(lua_State *L, int index, int type) {
    const char *address = lua_topointer(L, index);
    return type == LUA_TUSERDATA ? address - 1 : address;
}

static bool reach_object(lua_State *L, walk *self, int index, int type) {
    const void *object = address_of(L, index, type);
    object_mark mark = mark_once(self, object, SEEN);
    if (mark != UNSEEN && mark != REPLACED) return false;
    lua_pushvalue(L, index);
    if (mark == REPLACED) {
        lua_rawget(L, REPLACEMENTS);
        return true;
    }
    fetch_header(object);
    lua_xmove(L, self->arrivals, 1);
    if (++self->arrived == MAX_ARRIVALS) queue_arrivals(L, self);
    return false;
}

/* Queues the value at `index` if it is new to the walk. If it has a replacement, pushes that and returns true. */
static inline bool reach(lua_State *L, walk *self, int index) {
    int type = lua_type(L, index);
    bool holds_others = type == LUA_TTABLE || type == LUA_TFUNCTION || type == LUA_TTHREAD || type == LUA_TUSERDATA;
    return holds_others && reach_object(L, self, index, type);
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
            lua_pop(L, 1);
        }
        lua_pop(L, 1);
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

static void visit(lua_State *L, walk *self) {
    if (lua_getmetatable(L, OBJECT) && reach(L, self, OBJECT + 1)) lua_setmetatable(L, OBJECT);
    lua_settop(L, OBJECT);
    switch (lua_type(L, OBJECT)) {
    case LUA_TTABLE: visit_table(L, self); break;
    case LUA_TFUNCTION: visit_function(L, self); break;
    case LUA_TTHREAD: visit_thread(L, self); break;
    default: break;
    }
}

static void visit_batch(lua_State *L, walk *self) {
    int last = self->pending, first = last > BATCH ? last - BATCH + 1 : 1;
    for (int i = first; self->can_fetch && i <= last; i++) {
        lua_rawgeti(L, PENDING, i);
        int type = lua_type(L, OBJECT);
        if (type == LUA_TTABLE) fetch_body(lua_topointer(L, OBJECT), TABLE_NODES, TABLE_LINES);
        if (type == LUA_TTHREAD) fetch_body(lua_topointer(L, OBJECT), THREAD_STACK, THREAD_LINES);
        lua_settop(L, PENDING);
    }
    for (int i = first; i <= last; i++) {
        lua_rawgeti(L, PENDING, i);
        visit(L, self);
        lua_settop(L, PENDING);
    }
    /* What was queued meanwhile lies above the batch: the last of it fills the gap. */
    for (int i = last; i >= first; i--, self->pending--) {
        if (i == self->pending) continue;
        lua_rawgeti(L, PENDING, self->pending);
        lua_rawseti(L, PENDING, i);
    }
}

static void mark_keys(lua_State *L, walk *self, int table, object_mark mark) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        mark_once(self, address_of(L, -2, lua_type(L, -2)), mark);
        if (mark == JOINED) self->joins = true;
    }
    mark_once(self, lua_topointer(L, table), SEEN);
}

static void mark_items(lua_State *L, walk *self, int list) {
    for (int i = (int)lua_objlen(L, list); i > 0; i--) {
        lua_rawgeti(L, list, i);
        mark_once(self, lua_topointer(L, -1), SEEN);
        lua_pop(L, 1);
    }
    mark_once(self, lua_topointer(L, list), SEEN);
}

static int free_walk(lua_State *L) {
    walk *self = lua_touserdata(L, 1);
    neap_marks_clear(&self->marks);
    return 0;
}

/* replace(replacements, joins, skipped, passed, roots, can_fetch). `replacements` maps objects to others. `joins` maps
 * upvalue ids to { live = function, index = n }, the upvalue to share instead. The keys of `skipped` and the list
 * `passed` are not looked into; the list `roots` is. */
static int replace(lua_State *L) {
    for (int i = REPLACEMENTS; i <= ROOTS; i++) luaL_checktype(L, i, LUA_TTABLE);
    bool can_fetch = lua_toboolean(L, ROOTS + 1);
    lua_settop(L, ROOTS);
    walk *self = lua_newuserdata(L, sizeof *self);
    *self = (walk){.can_fetch = can_fetch};
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, GUARD);
    self->arrivals = lua_newthread(L);
    mark_once(self, self->arrivals, SEEN);
    lua_newtable(L);
    if (!lua_checkstack(self->arrivals, MAX_ARRIVALS) || !lua_checkstack(L, MAX_ARRIVALS + LUA_MINSTACK))
        return luaL_error(L, "stack overflow");

    mark_keys(L, self, SKIPPED, SEEN);
    mark_keys(L, self, JOINS, JOINED);
    mark_keys(L, self, REPLACEMENTS, REPLACED);
    mark_items(L, self, PASSED);
    reach(L, self, ROOTS);
    reach(L, self, LUA_REGISTRYINDEX);
    reach(L, self, LUA_GLOBALSINDEX);
    lua_pushthread(L);
    reach(L, self, OBJECT);
    lua_settop(L, PENDING);
    for (lua_pushnil(L); lua_next(L, REPLACEMENTS); lua_settop(L, PENDING + 1)) reach(L, self, PENDING + 2);

    for (queue_arrivals(L, self); self->pending; queue_arrivals(L, self)) visit_batch(L, self);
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
