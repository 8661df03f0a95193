/* Settings from the command line and the environment. --max-queue has the variable
 * ERGO_MAX_QUEUE, and so on; the flag wins, and ";" separates a variable's repeats. */
#ifndef ERGO_SERVER_CLI_FLAGS_H
#define ERGO_SERVER_CLI_FLAGS_H

#include "server/cli/commands.h"

enum { ERGO_EXIT_USAGE = 2 };

/* argv[0] names the command. argp itself exits after --help, and on an unknown flag. */
ergo_status ergo_flags_read(ergo_arena *arena, const ergo_command *command, int argc, char **argv,
                            ergo_config *out, ergo_error *err);

#endif
