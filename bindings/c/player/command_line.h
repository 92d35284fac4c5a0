#ifndef NEAP_PLAYER_COMMAND_LINE_H
#define NEAP_PLAYER_COMMAND_LINE_H

/* Does what the words of a `main` say, and returns the exit status. */
int neap_command_line(int argc, char *const *argv);

#endif
