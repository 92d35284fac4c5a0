/* The command line. */
#ifndef NEAP_PLAYER_OPTIONS_H
#define NEAP_PLAYER_OPTIONS_H

#include "core/error.h"

#include <stdbool.h>
#include <stdio.h>

/* ffi:begin */
typedef enum {
    NEAP_COMMAND_NONE,
    NEAP_COMMAND_RUN,
    NEAP_COMMAND_TEST,
    NEAP_COMMAND_CHECK,
    NEAP_COMMAND_NEW,
    NEAP_COMMAND_PACK
} neap_command;

/* The texts are borrowed from argv, and NULL when not given. Lua reads them as strings in `neap.player.options`. */
typedef struct {
    int command; /* A neap_command. */
    const char *game, *scene, *screenshot, *record, *replay, *profile, *save_dir, *filter, *output;
    bool headless; /* Set for every command but a run in a window. */
    bool unthrottled, replay_edits, no_reload, folder, help, version;
    double frames; /* Negative for no end. */
    double seed;   /* A whole number: the one given, else a random one, or 0 in tests. */
    int arg_count;
    char *const *args;

    /* These follow from the rest. */
    bool packed;  /* The game is inside this program. */
    bool testing; /* `neap test`. */
    bool tools;   /* A window, no --no-reload and not packed: files are watched and F1 to F8 work. */
} neap_options;
/* ffi:end */

/* A packed game names no command and no folder: it takes the flags of `run`. */
bool neap_options_parse(neap_options *options, int argc, char *const *argv, bool packed, neap_error *error);

/* Of the command that was named, or of them all. */
void neap_options_print_help(const neap_options *options, const char *program, FILE *stream);

#endif
