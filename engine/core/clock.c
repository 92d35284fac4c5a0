#include "core/clock.h"

#include <math.h>
#include <uv.h>

/* A wait this much longer than a whole number of frames is taken as that number: 0.1 * 60 is not exactly 6. */
static const double FRAME_TOLERANCE = 1e-6;

/* Longer than any game runs (26 years at 60 frames a second), and short enough that deadlines cannot overflow. */
static const double NEVER_FRAMES = 5e10;

void neap_clock_init(neap_clock *clock) {
    *clock = (neap_clock){.scale = 1};
    neap_clock_set_rate(clock, 60);
}

void neap_clock_set_rate(neap_clock *clock, double rate) {
    clock->rate = rate;
    clock->delta = clock->unscaled_delta = 1 / rate;
}

void neap_clock_freeze(neap_clock *clock, double seconds) {
    clock->frozen_frames = fmax(clock->frozen_frames, fmax(1, ceil(seconds * clock->rate - FRAME_TOLERANCE)));
}

int64_t neap_clock_ticks_in(const neap_clock *clock, double seconds) {
    double exact = seconds * clock->rate;
    if (!(exact < NEVER_FRAMES)) exact = NEVER_FRAMES;
    double lowered = exact - FRAME_TOLERANCE;
    if (lowered <= 0) return 0;
    int64_t frames = (int64_t)lowered;
    if ((double)frames < lowered) frames++;
    double short_by = ((double)frames - exact) * NEAP_TICKS_PER_FRAME;
    return frames * NEAP_TICKS_PER_FRAME - (short_by > 0 ? (int64_t)llround(short_by) : 0);
}

void neap_clock_advance(neap_clock *clock) {
    clock->frame++;
    clock->unscaled_ticks += NEAP_TICKS_PER_FRAME;
    clock->still = clock->paused || clock->scale == 0 || clock->frozen_frames > 0;
    if (clock->frozen_frames > 0) clock->frozen_frames--;

    clock->delta = clock->still ? 0 : clock->scale / clock->rate;
    if (!clock->still) clock->ticks += llround(clock->scale * NEAP_TICKS_PER_FRAME);
    clock->now = (double)clock->ticks / NEAP_TICKS_PER_FRAME / clock->rate;
}

double neap_realtime(void) { return (double)uv_hrtime() / 1e9; }
