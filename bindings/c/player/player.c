#include "player/player.h"

#include "chunks.h"
#include "platform/display.h"
#include "player/self.h"
#include "player/signals.h"
#include "player/writing.h"
#include "sound/mixer.h"

#include <string.h>

/* A shell completes --scene from the current folder, which need not be the game's. */
static void find_scene(neap_player *player) {
    const char *scene = player->options.scene, *folder = neap_files_folder(player->files);
    if (!scene || neap_files_exists(player->files, scene)) return;
    char *real = player->scene = neap_disk_real_path(scene);
    size_t length = strlen(folder);
    if (real && strncmp(real, folder, length) == 0 && real[length] == '/') player->options.scene = real + length + 1;
}

bool neap_player_open(neap_player *player, neap_error *error) {
    player->log = neap_log_new(stderr);
    player->chunks = neap_chunks_new();
    /* It opens nothing yet, and each session gives it the game's view. */
    player->display = neap_display_new((neap_view){.width = 1, .height = 1});
    if (player->options.packed) {
        player->files = neap_self_open_game(&player->name, error);
    } else {
        player->files = neap_files_open(player->options.game, error);
        if (!player->files) return false;
        player->name = neap_copy_text(neap_path_base_name(neap_files_folder(player->files)));
        find_scene(player);
    }
    return player->files != NULL;
}

void neap_player_close(neap_player *player) {
    neap_display_free(player->display);
    neap_files_release(player->files);
    neap_chunks_free(player->chunks);
    neap_log_free(player->log);
    free(player->name);
    free(player->scene);
}

neap_session *neap_player_begin_session(neap_player *player, neap_error *error) {
    neap_session *session = neap_session_new(player, player->log, player->files, error);
    if (!session) return NULL;
    const neap_options *options = &player->options;
    session->engine->world->interpolates = !options->headless && !options->unthrottled;
    session->engine->world->sweeps = !options->headless || options->testing;
    if (neap_session_call(session, "neap.player.session", "prepare", 0, 0, error)) return session;
    neap_player_end_session(player, session);
    return NULL;
}

void neap_player_end_session(neap_player *player, neap_session *session) {
    if (!session) return;
    neap_error error;
    if (!neap_session_call(session, "neap.player.session", "finish", 0, 0, &error))
        neap_log_format(player->log, NEAP_LOG_ERROR, "%s", error.message);
    neap_session_free(session);

    /* The next session starts as the first did. */
    neap_mixer_stop_all(player->mixer);
    for (neap_log_entry entry; neap_log_take(player->log, &entry);) neap_bytes_free(&entry.text);
    neap_log_set_frame(player->log, 0);
    neap_files_clear_overlay(player->files);
    if (player->scratch) neap_disk_remove_tree(player->scratch);
    neap_signals_remove_on_exit(NULL);
    free(player->scratch);
    player->scratch = NULL;
}

bool neap_player_is_done(const neap_player *player, const neap_session *session) {
    double frames = player->options.frames;
    return session->engine->quitting || (frames >= 0 && session->engine->clock.frame >= frames);
}

int neap_player_refuse(const neap_error *error) {
    fprintf(stderr, "neap: %s\n", error->message);
    return NEAP_EXIT_CANNOT_START;
}
