/* The sound device, which plays a mixer from a thread of its own. */
#ifndef NEAP_PLATFORM_SPEAKER_H
#define NEAP_PLATFORM_SPEAKER_H

#include "core/log.h"
#include "sound/mixer.h"

typedef struct neap_speaker neap_speaker;

/* `mixer` is borrowed. With no device, it logs a warning and gives NULL, and the game goes on in silence. */
neap_speaker *neap_speaker_open(neap_mixer *mixer, neap_log *log);
void neap_speaker_close(neap_speaker *speaker);

#endif
