/* Spreads garbage collection evenly over frames.
 *
 * Left to itself, LuaJIT's collector rests for a while and then sweeps within a few frames, which players feel. Here
 * each frame ends by paying, in time, for what it allocated. The collector steps by itself only if the heap doubles
 * within one frame. */
#ifndef NEAP_COLLECTOR_H
#define NEAP_COLLECTOR_H

#include <lua.h>

/* Ready when zeroed. */
typedef struct {
    double seconds_per_byte; /* What the last whole cycle cost, for each byte of the heap that it began with. */
    double owed;             /* Seconds. */
    double bytes;            /* The heap after the last frame. */
    double cycle_bytes, cycle_seconds, cycle_allocated;
} neap_collector;

/* Runs finalizers, so call it in protected mode. It does nothing while a script has stopped the collector. */
void neap_collector_pay(neap_collector *collector, lua_State *L);

#endif
