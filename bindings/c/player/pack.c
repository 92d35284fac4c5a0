/* `neap pack`: one executable, or a folder that holds it with its libraries and a script that starts it. */
#include "formats/pack.h"
#include "player/commands.h"
#include "player/libraries.h"
#include "player/self.h"
#include "player/writing.h"

#include <errno.h>
#include <string.h>

enum { PROGRAM_MODE = 0777, DATA_MODE = 0666 };

static const char LAUNCHER[] = "#!/bin/sh\n"
                               "# Starts the game with the libraries that came with it.\n"
                               "lib=$(dirname -- \"$(readlink -f -- \"$0\")\")/lib\n"
                               "export LD_LIBRARY_PATH=\"$lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"\n"
                               "exec \"$lib/game\" \"$@\"\n";

/* Each file is made in `workshop`, beside the output, and moved into place when it is whole. */
typedef struct {
    neap_player *player;
    neap_names paths;
    char *workshop, *draft;
    neap_error error;
} packing;

static bool list_files(packing *job) {
    neap_session *session = neap_player_begin_session(job->player, &job->error);
    bool listed = session && neap_session_call(session, "neap.player.packing", "list_files", 0, 1, &job->error);
    if (listed) {
        for (int i = 1; i <= (int)lua_objlen(session->L, -1); i++) {
            lua_rawgeti(session->L, -1, i);
            NEAP_PUSH(job->paths, neap_copy_text(lua_tostring(session->L, -1)));
            lua_pop(session->L, 1);
        }
        lua_pop(session->L, 1);
    }
    neap_player_end_session(job->player, session);
    return listed;
}

static bool is_same_file(const char *real, const char *path) {
    char *other = path ? neap_disk_real_path(path) : NULL;
    bool same = other && strcmp(real, other) == 0;
    free(other);
    return same;
}

/* Whether `output` is one of the things that it would be made from. */
static bool is_an_input(packing *job, const char *output) {
    char *real = neap_disk_real_path(output);
    if (!real) return false;
    char *self = neap_self_path(NULL);
    bool found = is_same_file(real, self);
    for (size_t i = 0; !found && i < job->paths.count; i++) {
        char *path = neap_path_join(neap_files_folder(job->player->files), job->paths.items[i]);
        found = is_same_file(real, path);
        free(path);
    }
    free(self);
    free(real);
    return found;
}

static bool check_output(packing *job, const char *output, bool folder) {
    neap_disk_kind kind = neap_disk_kind_of(output);
    if (!folder && (kind == NEAP_DISK_FOLDER || !*neap_path_base_name(output)))
        return neap_fail(&job->error, "%s: is a folder; name a file, or add --folder", output);
    if (kind != NEAP_DISK_MISSING && kind != (folder ? NEAP_DISK_FOLDER : NEAP_DISK_FILE))
        return neap_fail(&job->error, "%s: is not a %s", output, folder ? "folder" : "regular file");
    return !is_an_input(job, output) || neap_fail(&job->error, "%s: the pack is made from that file", output);
}

static bool open_workshop(packing *job, const char *beside) {
    if (!neap_disk_make_parent(beside, &job->error)) return false;
    job->workshop = neap_disk_make_unique_folder(beside, &job->error);
    if (job->workshop) job->draft = neap_path_join(job->workshop, "draft");
    return job->workshop != NULL;
}

static bool fail_writing(packing *job, const char *path) {
    return neap_fail(&job->error, "%s: cannot be written: %s", path, strerror(errno));
}

static bool publish(packing *job, const char *path) {
    return neap_disk_make_parent(path, &job->error) && (rename(job->draft, path) == 0 || fail_writing(job, path));
}

static bool write_game(packing *job, const char *path) {
    neap_bytes program;
    if (!neap_self_marked_copy(&program, &job->error)) return false;
    bool created = neap_disk_create(job->draft, program.data, program.size, PROGRAM_MODE, &job->error);
    neap_bytes_free(&program);
    if (!created) return false;

    FILE *file = fopen(job->draft, "ab");
    if (!file) return fail_writing(job, path);
    bool written = neap_pack_write(file, job->player->name, job->player->files, &job->paths, &job->error);
    if (fclose(file) != 0 && written) return fail_writing(job, path);
    return written && publish(job, path);
}

static bool write_into(packing *job, const char *folder, const char *name, const char *data, size_t size, int mode) {
    char *path = neap_path_join(folder, name);
    bool written = neap_disk_create(job->draft, data, size, mode, &job->error) && publish(job, path);
    free(path);
    return written;
}

static bool copy_libraries(packing *job, const char *folder) {
    neap_names paths = neap_libraries_to_carry();
    bool copied = true;
    for (size_t i = 0; copied && i < paths.count; i++) {
        neap_bytes library;
        copied = neap_disk_read(paths.items[i], paths.items[i], &library, &job->error) &&
                 write_into(job, folder, neap_path_base_name(paths.items[i]), library.data, library.size, DATA_MODE);
        neap_bytes_free(&library);
    }
    neap_names_free(&paths);
    return copied;
}

static bool write_folder(packing *job, const char *folder) {
    char *lib = neap_path_join(folder, "lib"), *game = neap_path_join(lib, "game");
    bool written = open_workshop(job, game) && write_game(job, game) && copy_libraries(job, lib) &&
                   write_into(job, folder, neap_notices->name, neap_notices->bytes, neap_notices->size, DATA_MODE) &&
                   write_into(job, folder, "play", LAUNCHER, sizeof LAUNCHER - 1, PROGRAM_MODE);
    free(lib);
    free(game);
    return written;
}

static void report(const packing *job, const char *output, bool folder) {
    printf("Packed %zu files into %s.\n", job->paths.count, output);
    if (folder)
        puts("Its `play` starts the game. A player's machine needs OpenGL 3.3, a C library no older than this one's,\n"
             "and what every Linux desktop has: X11 and Wayland clients, ALSA, FreeType, HarfBuzz, zlib and Expat.");
    else
        puts("A player's machine needs OpenGL 3.3 and these libraries, which --folder would carry along:\n"
             "  SDL2, SDL2_image, SDL2_ttf, libpng, libsndfile, LuaJIT, Chipmunk2D, libuv, Jansson, Expat, zlib, "
             "Zstandard");
}

int neap_command_pack(neap_player *player) {
    const char *output = player->options.output;
    bool folder = player->options.folder;
    packing job = {.player = player};
    bool packed = list_files(&job) && check_output(&job, output, folder) &&
                  (folder ? write_folder(&job, output) : open_workshop(&job, output) && write_game(&job, output));
    if (packed) report(&job, output, folder);
    if (job.workshop) neap_disk_remove_tree(job.workshop);
    free(job.workshop);
    free(job.draft);
    neap_names_free(&job.paths);
    return packed ? NEAP_EXIT_OK : neap_player_refuse(&job.error);
}
