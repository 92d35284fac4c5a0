#include "core/pacing.h"

#include <math.h>

void neap_pacing_reset(neap_pacing *pacing, double now) { *pacing = (neap_pacing){.last = now, .owed = 1}; }

int neap_pacing_advance(neap_pacing *pacing, double now, double rate) {
    double owed = pacing->owed + fmax(now - pacing->last, 0) * rate;
    double frames = floor(owed);
    *pacing = (neap_pacing){.last = now, .owed = owed - frames};
    return (int)fmin(frames, NEAP_MAX_FRAMES_PER_PICTURE);
}
