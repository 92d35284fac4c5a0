#include "sound/sound.h"

#include "core/limits.h"

enum { BLOCK_FRAMES = 4096, MAX_SAMPLES = NEAP_MAX_FILE_BYTES / sizeof(float) };
static const char *const NO_SOUND = "it holds no sound, or is damaged";

static bool refuse_length(neap_error *error) {
    return neap_fail(error, "decoded, it is over the limit of %d MiB; Audio.PlayMusic streams long pieces",
                     NEAP_MAX_FILE_BYTES >> 20);
}

/* The header's count of frames can refuse a file, but only decoding tells the true one. */
static bool decode_whole(neap_sound *sound, neap_decoder *decoder, neap_error *error) {
    size_t channels = (size_t)sound->format.channels, count = 0, capacity = 0, read = 0;
    if (sound->format.frames != INT64_MAX && sound->format.frames > (int64_t)(MAX_SAMPLES / channels))
        return refuse_length(error);
    do {
        size_t needed = count + BLOCK_FRAMES * channels;
        if (needed > capacity) sound->samples = neap_grow(sound->samples, &capacity, needed, sizeof(float));
        read = neap_decoder_read(decoder, sound->samples + count, BLOCK_FRAMES);
        count += read * channels;
        if (count > MAX_SAMPLES) return refuse_length(error);
    } while (read > 0);
    if (count == 0) return neap_fail(error, "%s", NO_SOUND);
    sound->samples = neap_resize(sound->samples, count, sizeof(float));
    sound->format.frames = (int64_t)(count / channels);
    return true;
}

/* A stream that was cut short has no length in its header, and is measured. */
static bool probe(neap_sound *sound, neap_decoder *decoder, neap_error *error) {
    float block[BLOCK_FRAMES * 2];
    size_t read = neap_decoder_read(decoder, block, BLOCK_FRAMES);
    if (read == 0) return neap_fail(error, "%s", NO_SOUND);
    if (sound->format.frames > 0 && sound->format.frames != INT64_MAX) return true;
    for (sound->format.frames = 0; read > 0; read = neap_decoder_read(decoder, block, BLOCK_FRAMES))
        sound->format.frames += (int64_t)read;
    return true;
}

neap_sound *neap_sound_new(neap_bytes file, bool streamed, neap_error *error) {
    neap_sound *sound = neap_alloc(1, sizeof *sound);
    *sound = (neap_sound){.file = file, .users = 1};
    neap_decoder *decoder = neap_decoder_open(file.data, file.size, error);
    if (decoder) sound->format = neap_decoder_format(decoder);
    bool good = decoder && (streamed ? probe(sound, decoder, error) : decode_whole(sound, decoder, error));
    neap_decoder_close(decoder);
    if (!good) {
        neap_sound_release(sound);
        return NULL;
    }
    if (!streamed) neap_bytes_free(&sound->file);
    return sound;
}

neap_sound *neap_sound_load(neap_files *files, const char *path, bool streamed, neap_error *error) {
    neap_bytes file;
    if (!neap_files_read(files, path, &file, error)) return NULL;
    neap_error cause;
    neap_sound *sound = neap_sound_new(file, streamed, &cause);
    if (!sound) neap_fail(error, "%s: %s", path, cause.message);
    return sound;
}

neap_sound *neap_sound_retain(neap_sound *sound) {
    sound->users++;
    return sound;
}

void neap_sound_release(neap_sound *sound) {
    if (!sound || --sound->users > 0) return;
    free(sound->samples);
    neap_bytes_free(&sound->file);
    free(sound);
}

double neap_sound_seconds(const neap_sound *sound) { return (double)sound->format.frames / sound->format.rate; }
