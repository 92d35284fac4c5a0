/* What scripts wait for. Each wait is a ticket, a small number that comes back once through the game-thread queue
 * unless it is cancelled first. A ticket on the game's clock is held through still frames; an unscaled one never is. */
#ifndef NEAP_CORE_WAITS_H
#define NEAP_CORE_WAITS_H

#include "core/clock.h"
#include "core/queue.h"

/* ffi:begin */
typedef struct neap_waits neap_waits;

/* Comes back in the next drain. */
uint32_t neap_waits_now(neap_waits *waits, bool unscaled);

/* These come back in a later frame: the first in which `seconds` have passed since now, or since the tick `origin`. */
uint32_t neap_waits_after(neap_waits *waits, bool unscaled, double seconds);
uint32_t neap_waits_since(neap_waits *waits, bool unscaled, int64_t origin, double seconds);

/* Keeps a pointer of the script host's with the ticket, until that is cancelled or ends. */
void neap_waits_set_note(neap_waits *waits, uint32_t ticket, const void *note);

/* While the script host is being handed tickets: the one at `index`, or 0 past the last. */
uint32_t neap_waits_handed(const neap_waits *waits, size_t index);

void neap_waits_cancel(neap_waits *waits, uint32_t ticket);
double neap_waits_seconds_left(const neap_waits *waits, uint32_t ticket);

/* True when most tickets have ended since the last time, so that memory was given back. */
bool neap_waits_trim(neap_waits *waits);

/* How many tickets are out. */
uint32_t neap_waits_count(const neap_waits *waits);
/* ffi:end */

typedef void neap_resumer(void *self, const uint32_t *tickets, size_t count);

neap_waits *neap_waits_new(const neap_clock *clock, neap_queue *queue);
void neap_waits_free(neap_waits *waits);

/* Queues the waits that are due, now that the clock has advanced. */
void neap_waits_post_due(neap_waits *waits);

/* Takes tickets from the queue, and gives `resume` those that still stand and are not held. */
void neap_waits_deliver(neap_waits *waits, uint32_t *tickets, size_t count, neap_resumer *resume, void *self);

/* These two go by the index of neap_waits_handed. Renewing makes the same ticket a wait for `seconds` from now, and
 * fails if it has been cancelled. */
const void *neap_waits_note(const neap_waits *waits, size_t index);
bool neap_waits_renew(neap_waits *waits, size_t index, double seconds);

/* Discards the queue's items and the held tickets, and returns how many there were. */
size_t neap_waits_drop_pending(neap_waits *waits);

#endif
