/* The signals that ask a run to end with its full teardown: SIGINT, SIGTERM, SIGHUP and SIGPIPE. */
#ifndef NEAP_PLAYER_SIGNALS_H
#define NEAP_PLAYER_SIGNALS_H

#include <stdbool.h>

/* From now on the first signal is only noted. One that comes over a second later ends the process, so that a game that
 * is stuck can still be stopped. */
void neap_signals_catch(void);
bool neap_signals_caught(void);

/* For a command that these signals end at once, wherever it is stuck: they first remove `folder` and the files in it.
 * NULL withdraws it, and must come before the text is freed. */
void neap_signals_remove_on_exit(const char *folder);

#endif
