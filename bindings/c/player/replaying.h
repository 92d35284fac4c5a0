/* The recording that a session makes and the one that it follows. A rewind is a restart that follows what the session
 * before it recorded, so both outlive sessions. The Lua module neap.replay does the rest. */
#ifndef NEAP_PLAYER_REPLAYING_H
#define NEAP_PLAYER_REPLAYING_H

#include "formats/replay.h"
#include "player/player.h"

/* ffi:begin */
typedef struct neap_replay {
    neap_recording *recording; /* NULL until neap_player_record. */
    neap_playback *playback;   /* NULL when this session follows none. */
    const char *game;          /* The Id that the playback is of. */
    const char *fingerprint;   /* What neap_player_record was given for it. */
    uint32_t hash;             /* Of the world after the last frame. */
    double rewind_to;          /* Above 0: the frame that a restart hurries to. */
    bool rewinds_next;         /* The coming restart is for a rewind. Any other ends one that is under way. */
    bool was_paused;           /* When the rewind was asked for. */
    struct neap_replay_start *start;
} neap_replay;

/* Begins this session's recording, in memory and in the file that --record names. */
bool neap_player_record(neap_player *player, const char *game, const char *fingerprint, neap_error *error);

/* Writes it to `folder`/last.replay too, keeping the one that was there as previous.replay. */
bool neap_player_leave_replay(neap_player *player, const char *folder, neap_error *error);

/* Ends a rewind's hurry and its silence. */
void neap_player_land(neap_player *player);
/* ffi:end */

/* Before each session of a run. When it is to follow a recording, this sets the options and files as they were then. */
bool neap_player_begin_replay(neap_player *player, neap_error *error);

/* After each session's teardown. */
void neap_player_end_replay(neap_player *player);
void neap_player_free_replay(neap_player *player);

#endif
