#include "sound/decoder.h"

#include "core/memory.h"

#include <math.h>
#include <sndfile.h>
#include <string.h>

enum { MAX_CHANNELS = 8, LOWEST_RATE = 1000, HIGHEST_RATE = 384000, BLOCK_FRAMES = 256 };
enum { RIFF_HEADER = 12, CHUNK_HEADER = 8, LENGTH_SIZE = 4 };
static const float LOUDEST_SAMPLE = 4;

struct neap_decoder {
    const char *bytes;
    sf_count_t size, offset;
    sf_count_t unset_length_at; /* Where a WAV says that it has no sound, though it has; else 0. */
    SNDFILE *file;
    SF_INFO info;
};

static sf_count_t get_size(void *self) { return ((neap_decoder *)self)->size; }
static sf_count_t get_offset(void *self) { return ((neap_decoder *)self)->offset; }

static sf_count_t seek_bytes(sf_count_t offset, int whence, void *self) {
    neap_decoder *decoder = self;
    sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? decoder->offset : decoder->size;
    if (offset < -base) return -1;
    decoder->offset = offset > decoder->size - base ? decoder->size : base + offset;
    return decoder->offset;
}

static sf_count_t read_bytes(void *out, sf_count_t count, void *self) {
    neap_decoder *decoder = self;
    if (count > decoder->size - decoder->offset) count = decoder->size - decoder->offset;
    if (count <= 0) return 0;
    memcpy(out, decoder->bytes + decoder->offset, (size_t)count);
    /* libsndfile takes the largest length to mean the rest of the file. */
    for (sf_count_t i = 0; decoder->unset_length_at && i < LENGTH_SIZE; i++) {
        sf_count_t at = decoder->unset_length_at + i - decoder->offset;
        if (at >= 0 && at < count) ((unsigned char *)out)[at] = 0xff;
    }
    decoder->offset += count;
    return count;
}

static bool check_format(const neap_decoder *decoder, neap_error *error) {
    const SF_INFO *info = &decoder->info;
    if (decoder->size == 0) return neap_fail(error, "the file is empty");
    if (!decoder->file) return neap_fail(error, "not a WAV, Ogg, MP3 or FLAC file, or damaged (%s)", sf_strerror(NULL));
    if (info->channels > MAX_CHANNELS)
        return neap_fail(error, "it has %d channels, and the limit is %d", info->channels, MAX_CHANNELS);
    if (info->samplerate < LOWEST_RATE || info->samplerate > HIGHEST_RATE)
        return neap_fail(error, "its sample rate is %d, outside the limits of %d to %d", info->samplerate, LOWEST_RATE,
                         HIGHEST_RATE);
    return true;
}

/* Tag editors leave ID3 tags and padding before an MP3's sound. libsndfile refuses some, and counts a cover picture
 * into the length. */
static size_t skip_tags(const unsigned char *bytes, size_t size) {
    enum { TAG_HEADER = 10, TAG_SIZE_AT = 6 };
    size_t at = 0;
    while (at + TAG_HEADER < size && (bytes[at] == 0 || memcmp(bytes + at, "ID3", 3) == 0)) {
        size_t length = 0;
        for (int i = TAG_SIZE_AT; bytes[at] && i < TAG_HEADER; i++) length = length << 7 | (bytes[at + i] & 0x7f);
        at += bytes[at] ? TAG_HEADER + length : 1;
    }
    return at < size ? at : 0;
}

static size_t chunk_length(const unsigned char *chunk) {
    return chunk[4] | (size_t)chunk[5] << 8 | (size_t)chunk[6] << 16 | (size_t)chunk[7] << 24;
}

/* A recorder that writes to a pipe, or is cut short, never goes back to fill in the lengths in a WAV's header. */
static size_t find_unset_length(const unsigned char *bytes, size_t size) {
    if (size < RIFF_HEADER || memcmp(bytes, "RIFF", 4) != 0) return 0;
    for (size_t at = RIFF_HEADER; at + CHUNK_HEADER < size;
         at += CHUNK_HEADER + (chunk_length(bytes + at) + 1) / 2 * 2) {
        if (memcmp(bytes + at, "data", 4) != 0) continue;
        bool is_unset = chunk_length(bytes + at) == 0 && chunk_length(bytes) + CHUNK_HEADER != size;
        return is_unset ? at + CHUNK_HEADER - LENGTH_SIZE : 0;
    }
    return 0;
}

neap_decoder *neap_decoder_open(const char *bytes, size_t size, neap_error *error) {
    neap_decoder *decoder = neap_alloc(1, sizeof *decoder);
    size_t start = skip_tags((const unsigned char *)bytes, size);
    decoder->bytes = bytes + start;
    decoder->size = (sf_count_t)(size - start);
    decoder->unset_length_at = (sf_count_t)find_unset_length((const unsigned char *)decoder->bytes, size - start);
    SF_VIRTUAL_IO io = {.get_filelen = get_size, .seek = seek_bytes, .read = read_bytes, .tell = get_offset};
    decoder->file = sf_open_virtual(&io, SFM_READ, &decoder->info, decoder);
    if (check_format(decoder, error)) return decoder;
    neap_decoder_close(decoder);
    return NULL;
}

void neap_decoder_close(neap_decoder *decoder) {
    if (decoder && decoder->file) sf_close(decoder->file);
    free(decoder);
}

neap_sound_format neap_decoder_format(const neap_decoder *decoder) {
    return (neap_sound_format){decoder->info.samplerate, decoder->info.channels == 1 ? 1 : 2, decoder->info.frames};
}

/* A file of floats can hold anything, and one NaN would silence the whole mix. */
static float tame(float sample) { return isfinite(sample) ? fminf(fmaxf(sample, -LOUDEST_SAMPLE), LOUDEST_SAMPLE) : 0; }

size_t neap_decoder_read(neap_decoder *decoder, float *samples, size_t frames) {
    float block[BLOCK_FRAMES * MAX_CHANNELS];
    int channels = decoder->info.channels;
    size_t done = 0;
    while (done < frames) {
        size_t wanted = frames - done < BLOCK_FRAMES ? frames - done : BLOCK_FRAMES;
        sf_count_t count = sf_readf_float(decoder->file, block, (sf_count_t)wanted);
        if (count <= 0) break;
        for (const float *frame = block; frame < block + count * channels; frame += channels) {
            float surround = 0;
            for (int channel = 2; channel < channels; channel++) surround += frame[channel] / 2;
            *samples++ = tame(frame[0] + surround);
            if (channels > 1) *samples++ = tame(frame[1] + surround);
        }
        done += (size_t)count;
    }
    return done;
}

bool neap_decoder_seek(neap_decoder *decoder, int64_t frame) { return sf_seek(decoder->file, frame, SEEK_SET) >= 0; }
