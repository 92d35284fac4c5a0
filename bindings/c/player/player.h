/* What lasts as long as a game is open: the window, the devices, the files and the log. Sessions come and go in it. */
#ifndef NEAP_PLAYER_PLAYER_H
#define NEAP_PLAYER_PLAYER_H

#include "core/files.h"
#include "core/log.h"
#include "player/options.h"
#include "session.h"

/* ffi:begin */
typedef enum {
    NEAP_EXIT_OK,
    NEAP_EXIT_FAILED,       /* A test or check failed, or a headless run logged an error. */
    NEAP_EXIT_CANNOT_START, /* Or a wrong call. */
    NEAP_EXIT_DIVERGED      /* A replay. */
} neap_exit_status;

typedef struct neap_player {
    neap_options options;
    neap_log *log;
    neap_files *files;

    /* Each is NULL when this run has none. */
    struct neap_display *display;
    struct neap_devices *devices;
    struct neap_mixer *mixer;
    struct neap_watcher *watcher;
    struct neap_replay *replay;

    /* Requests to the loop, which reads them between frames. */
    bool restart;     /* Begin again, with a new session in the same window. */
    bool paused;      /* Pictures go on, and frames do not. */
    bool single_step; /* Run one frame although paused. */

    bool broken;   /* The game could not start. No frame runs, and a saved file restarts it. */
    bool diverged; /* The replay did, so the exit status is 3. */
    int restarts;  /* How many sessions came before this one. */
} neap_player;
/* ffi:end */

#endif
