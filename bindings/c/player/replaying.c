#include "player/replaying.h"

#include "core/disk.h"
#include "sound/mixer.h"

#include <string.h>
#include <uv.h>

/* The texts of a start record, in order. */
enum { SEED, VERSION, FINGERPRINT, SCENE, FIRST_ARGUMENT };

/* What the player's options may point into while a replay is followed. */
typedef struct neap_replay_start {
    char *game;
    neap_names texts;
} start;

static bool open_playback(neap_replay *replay, const char *name, neap_bytes bytes, neap_error *error) {
    neap_playback_free(replay->playback);
    replay->playback = neap_playback_open(name, bytes, error);
    return replay->playback != NULL;
}

static bool load(neap_player *player, neap_error *error) {
    neap_replay *replay = player->replay;
    neap_options *options = &player->options;
    neap_bytes bytes;
    if (!neap_disk_read(options->replay, options->replay, &bytes, error)) return false;
    if (!open_playback(replay, options->replay, bytes, error)) return false;
    if (replay->playback->holds_edits && !options->replay_edits)
        return neap_fail(error,
                         "%s: the replay holds edits made while it was recorded, and playing it runs their code; "
                         "if you trust it, add --replay-edits",
                         options->replay);

    neap_record record;
    neap_playback_next(replay->playback, &record);
    replay->start = neap_alloc(1, sizeof(start));
    neap_names *texts = &replay->start->texts;
    for (size_t at = 0; at < record.size; at += strlen(record.data + at) + 1)
        NEAP_PUSH(*texts, neap_copy_text(record.data + at));
    if (texts->count < FIRST_ARGUMENT)
        return neap_fail(error, "%s: the replay is damaged at its start", options->replay);

    if (strcmp(texts->items[VERSION], NEAP_VERSION) != 0)
        neap_log_format(player->log, NEAP_LOG_WARNING, "%s: it was recorded with neap %s, so it may diverge in %s",
                        options->replay, texts->items[VERSION], NEAP_VERSION);
    replay->game = replay->start->game = neap_copy_text(record.name);
    replay->fingerprint = texts->items[FINGERPRINT];
    if (!options->scene && *texts->items[SCENE]) options->scene = texts->items[SCENE];
    if (!options->arg_count) {
        options->args = texts->items + FIRST_ARGUMENT;
        options->arg_count = (int)(texts->count - FIRST_ARGUMENT);
    }
    return true;
}

static void restore_originals(neap_playback *playback, neap_files *files) {
    neap_playback_restart(playback);
    for (neap_record record; playback->holds_edits && neap_playback_next(playback, &record);)
        if (record.kind == NEAP_RECORD_ORIGINAL) neap_files_overlay(files, record.name, record.data, record.size, NULL);
    neap_playback_restart(playback);
}

static void set_hurrying(neap_player *player, bool hurrying) {
    player->hurrying = hurrying;
    neap_log_set_stream(player->log, hurrying ? NULL : stderr);
    if (player->mixer) neap_mixer_set_muted(player->mixer, hurrying);
}

bool neap_player_begin_replay(neap_player *player, neap_error *error) {
    neap_options *options = &player->options;
    if (!player->replay) {
        player->replay = neap_alloc(1, sizeof(neap_replay));
        if (options->replay && !load(player, error)) return false;
    }
    neap_replay *replay = player->replay;
    bool rewinds = replay->rewind_to > 0;
    replay->hash = 0;
    if (options->tools || (options->record && options->replay_edits))
        neap_files_keep_originals(player->files, rewinds && !options->replay);
    if (replay->playback) {
        options->seed = replay->playback->seed;
        restore_originals(replay->playback, player->files);
    }
    if (rewinds) set_hurrying(player, true);
    return true;
}

void neap_player_land(neap_player *player) {
    set_hurrying(player, false);
    player->replay->rewind_to = 0;
}

bool neap_player_record(neap_player *player, const char *game, const char *fingerprint, neap_error *error) {
    const neap_options *options = &player->options;
    char seed[32];
    snprintf(seed, sizeof seed, "%.0f", options->seed);
    neap_names texts = {0};
    NEAP_PUSH(texts, neap_copy_text(seed));
    NEAP_PUSH(texts, neap_copy_text(NEAP_VERSION));
    NEAP_PUSH(texts, neap_copy_text(fingerprint));
    NEAP_PUSH(texts, neap_copy_text(options->scene ? options->scene : ""));
    for (int i = 0; i < options->arg_count; i++) NEAP_PUSH(texts, neap_copy_text(options->args[i]));
    neap_bytes data = neap_names_join(&texts);

    neap_recording *recording = player->replay->recording = neap_recording_new();
    neap_record record = {.kind = NEAP_RECORD_START, .name = game, .data = data.data, .size = data.size};
    neap_recording_add(recording, &record);
    neap_bytes_free(&data);
    neap_names_free(&texts);
    return !options->record || neap_recording_open(recording, options->record, error);
}

bool neap_player_leave_replay(neap_player *player, const char *folder, neap_error *error) {
    char *last = neap_path_join(folder, "last.replay"), *previous = neap_path_join(folder, "previous.replay");
    char *real = neap_disk_real_path(last),
         *asked = player->options.record ? neap_disk_real_path(player->options.record) : NULL;
    bool ok = real && asked && strcmp(real, asked) == 0;
    if (!ok) {
        uv_fs_t request;
        uv_fs_rename(NULL, &request, last, previous, NULL);
        uv_fs_req_cleanup(&request);
        ok = neap_recording_open(player->replay->recording, last, error);
    }
    free(asked);
    free(real);
    free(previous);
    free(last);
    return ok;
}

void neap_player_end_replay(neap_player *player) {
    neap_replay *replay = player->replay;
    if (!replay) return;
    neap_error error;
    neap_bytes recorded = {0};
    if (player->hurrying) set_hurrying(player, false);
    if (!replay->rewinds_next) replay->rewind_to = 0;
    replay->rewinds_next = false;
    if (replay->recording) {
        neap_recording_add(replay->recording, &(neap_record){.kind = NEAP_RECORD_END, .hash = replay->hash});
        if (!neap_recording_flush(replay->recording, &error))
            neap_log_format(player->log, NEAP_LOG_ERROR, "%s", error.message);
        neap_recording_close(replay->recording, replay->rewind_to > 0 && !player->options.replay ? &recorded : NULL);
        replay->recording = NULL;
    }
    neap_log_set_error_note(player->log, NULL);
    if (player->options.replay) return;
    if (recorded.data && open_playback(replay, "the rewind", recorded, &error)) return;
    neap_playback_free(replay->playback);
    replay->playback = NULL;
    replay->rewind_to = 0;
}

void neap_player_free_replay(neap_player *player) {
    neap_replay *replay = player->replay;
    if (!replay) return;
    neap_recording_close(replay->recording, NULL);
    neap_playback_free(replay->playback);
    if (replay->start) {
        free(replay->start->game);
        neap_names_free(&replay->start->texts);
        free(replay->start);
    }
    free(replay);
    player->replay = NULL;
}
