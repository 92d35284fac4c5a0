/* Turns real time into whole frames, and says how far the next picture lies between the last two. */
#ifndef NEAP_CORE_PACING_H
#define NEAP_CORE_PACING_H

enum { NEAP_MAX_FRAMES_PER_PICTURE = 5 };

typedef struct {
    double last; /* When frames were last counted, in seconds. */
    double owed; /* The part of a frame that has passed since the last one ran: from 0 to 1. */
} neap_pacing;

/* Forgets the time that has passed, as after a pause. The last frame has been shown whole, so the next is due. */
void neap_pacing_reset(neap_pacing *pacing, double now);

/* How many frames to run before the next picture. Time that would take more than the most is dropped, so a game that
 * cannot keep up slows down and still draws. */
int neap_pacing_advance(neap_pacing *pacing, double now, double rate);

#endif
