/* `neap run`: a game from its start to its end, through any restarts, one turn at a time. */
#ifndef NEAP_PLAYER_RUN_H
#define NEAP_PLAYER_RUN_H

#include "player/player.h"

/* Zero all but `player` and, if wanted, the listener. */
typedef struct {
    neap_player *player;

    /* Hears of each session before any script has run in it, and of NULL before that session's teardown. */
    void (*on_session)(void *self, neap_session *session);
    void *self;

    neap_session *session;
    struct neap_window *window; /* NULL when headless. */
    bool stopped;               /* The window was closed, or the game could not start and cannot be mended. */
} neap_run;

/* Opens the window, if there is to be one, and starts the game. What goes wrong is logged, and ends the run. */
void neap_run_begin(neap_run *run);

/* Runs one frame when headless; else reads the events, runs the frames that are due, and shows a picture. False, with
 * nothing done, once the run is over. */
bool neap_run_turn(neap_run *run);

/* Takes the screenshot, tears everything down, and returns the exit status. */
int neap_run_end(neap_run *run);

#endif
