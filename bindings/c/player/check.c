/* `neap check`. The runtime does the checking. */
#include "player/commands.h"

int neap_command_check(neap_player *player) {
    /* The checker prints each finding itself, and the log would repeat some. */
    neap_log_set_stream(player->log, NULL);
    neap_error error;
    neap_session *session = neap_player_begin_session(player, &error);
    if (!session) return neap_player_refuse(&error);
    int status = NEAP_EXIT_OK;
    if (neap_session_call(session, "neap.checker", "run", 0, 1, &error)) {
        if (lua_tonumber(session->L, -1) > 0) status = NEAP_EXIT_FAILED;
        lua_pop(session->L, 1);
    } else {
        status = neap_player_refuse(&error);
    }
    neap_player_end_session(player, session);
    return status;
}
