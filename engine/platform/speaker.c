#include "platform/speaker.h"

#include <SDL.h>

enum { CHANNELS = 2, BUFFER_FRAMES = 512 };

struct neap_speaker {
    SDL_AudioDeviceID device;
};

static void SDLCALL fill(void *mixer, Uint8 *buffer, int size) {
    neap_mixer_mix(mixer, (int16_t *)buffer, (size_t)size / (CHANNELS * sizeof(int16_t)));
}

neap_speaker *neap_speaker_open(neap_mixer *mixer, neap_log *log) {
    SDL_AudioSpec format = {.freq = NEAP_MIXER_RATE,
                            .format = AUDIO_S16SYS,
                            .channels = CHANNELS,
                            .samples = BUFFER_FRAMES,
                            .callback = fill,
                            .userdata = mixer};
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    bool has_driver = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    SDL_AudioDeviceID device = has_driver ? SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0) : 0;
    if (!device) {
        neap_log_format(log, NEAP_LOG_WARNING, "no sound device, so the game is silent (%s)", SDL_GetError());
        if (has_driver) SDL_QuitSubSystem(SDL_INIT_AUDIO);
        return NULL;
    }
    neap_speaker *speaker = neap_alloc(1, sizeof *speaker);
    speaker->device = device;
    SDL_PauseAudioDevice(device, 0);
    return speaker;
}

void neap_speaker_close(neap_speaker *speaker) {
    if (!speaker) return;
    SDL_CloseAudioDevice(speaker->device);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    free(speaker);
}
