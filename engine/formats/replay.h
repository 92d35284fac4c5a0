/* Replays: what came into a run from outside, in the order in which it came.
 *
 * A file is "NEAPRPLY", the version and a CRC-32 of both, then records. A record is its kind, its size, its bytes, and
 * the low 16 bits of the CRC-32 of the whole file so far. Files are only appended to, so a crash leaves whole frames.
 */
#ifndef NEAP_FORMATS_REPLAY_H
#define NEAP_FORMATS_REPLAY_H

#include "core/error.h"
#include "core/input_event.h"
#include "core/memory.h"

enum { NEAP_REPLAY_VERSION = 1 };

/* ffi:begin */
/* These numbers are stored. */
typedef enum {
    NEAP_RECORD_START =
        1,             /* The first. `name` is the game's Id, and `data` texts, each ended by a zero: the seed first. */
    NEAP_RECORD_FRAME, /* A frame begins, with `events`. `hash` is of the world before it. */
    NEAP_RECORD_END,   /* The last, unless the run crashed. `hash` is of the world after the last frame. */
    NEAP_RECORD_DELIVERY, /* What a job sent joins the queue in this frame. */
    NEAP_RECORD_ANSWER,   /* What the disk said to the question `name`. */
    NEAP_RECORD_ORIGINAL, /* The file `name` held `data` when the run began, or was missing if that is NULL. */
    NEAP_RECORD_EDIT,     /* From the next frame on it does. */
    NEAP_RECORD_COMMAND   /* The inspector or the console changed the game, after this frame. */
} neap_record_kind;

typedef struct {
    int kind; /* A neap_record_kind. */
    uint32_t hash;
    const neap_input_event *events;
    uint32_t event_count;
    const char *name; /* Never NULL in a record that was read. */
    const char *data;
    size_t size;
} neap_record;

typedef struct neap_recording neap_recording;

/* False once the recording has reached the limit of a data file; it then ends at the frame before. */
bool neap_recording_add(neap_recording *recording, const neap_record *record);

/* Hands what was added to the system, so that it outlasts a crash. After a failure the recording goes on in memory
 * only. */
bool neap_recording_flush(neap_recording *recording, neap_error *error);

/* A replay that has been checked from end to end. */
typedef struct {
    double seed;
    double frames;
    bool is_cut;      /* It has no end, so its last frame has no hash. */
    bool holds_edits; /* Files or commands, either of which may be code. */
    struct neap_playback_cursor *cursor;
} neap_playback;

/* False after the last. What the record points to lasts until the next call. */
bool neap_playback_next(neap_playback *playback, neap_record *record);
/* ffi:end */

/* It is kept in memory, and also written to each file that neap_recording_open replaces. */
neap_recording *neap_recording_new(void);
bool neap_recording_open(neap_recording *recording, const char *path, neap_error *error);

/* Closes and frees it. Its bytes go to `bytes` unless that is NULL. */
void neap_recording_close(neap_recording *recording, neap_bytes *bytes);

/* Takes `bytes`, also when it fails. The message says whether they are damaged, from a newer version, or no replay. */
neap_playback *neap_playback_open(const char *name, neap_bytes bytes, neap_error *error);
void neap_playback_restart(neap_playback *playback);
void neap_playback_free(neap_playback *playback);

#endif
