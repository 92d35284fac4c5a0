/* Interrupts the game thread when frames stop coming, so that the script host can see what it is stuck in.
 * This is the one place that needs a thread-directed signal, and so the one to port. */
#ifndef NEAP_PLATFORM_WATCHDOG_H
#define NEAP_PLATFORM_WATCHDOG_H

#include "core/error.h"

typedef struct neap_watchdog neap_watchdog;

/* After each `period` seconds without a beat, `interrupt(data)` is called on the calling thread, in a signal handler.
 * No signal is sent while the beats come. */
neap_watchdog *neap_watchdog_new(double period, void (*interrupt)(void *data), void *data, neap_error *error);

/* On the thread that made it. Takes NULL too. */
void neap_watchdog_free(neap_watchdog *watchdog);

/* Of several on one thread, the one that beat last is the one that interrupts. */
void neap_watchdog_beat(neap_watchdog *watchdog);

/* Has this thread's sampling profiler, if one is running, take a sample now. Safe in `interrupt`. */
void neap_watchdog_sample(void);

#endif
