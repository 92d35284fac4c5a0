/* Frames and game time. Time is counted in whole ticks, so it never drifts. */
#ifndef NEAP_CORE_CLOCK_H
#define NEAP_CORE_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* ffi:begin */
/* Divisible by 1 to 16 and by 1000, so that the usual time scales are exact. */
enum { NEAP_TICKS_PER_FRAME = 72072000 };

typedef struct {
    double rate;  /* Frames a second. */
    double frame; /* A whole number, kept as a double because scripts read it often. The first frame is 1. */
    double now;   /* Game time, in seconds. */
    double delta; /* This frame's share of it. */
    double unscaled_delta;
    bool still; /* Game time stands still in this frame. */
    int64_t ticks, unscaled_ticks;

    /* These take hold with the next frame. */
    double scale;
    bool paused;
    double frozen_frames;
} neap_clock;

void neap_clock_set_rate(neap_clock *clock, double rate);
void neap_clock_freeze(neap_clock *clock, double seconds);

/* The ticks in a wait of `seconds`. At scale 1 they last ceil(seconds * rate - 1e-6) frames. */
int64_t neap_clock_ticks_in(const neap_clock *clock, double seconds);

/* A monotonic clock, in seconds. */
double neap_realtime(void);
/* ffi:end */

void neap_clock_init(neap_clock *clock);
void neap_clock_advance(neap_clock *clock);

#endif
