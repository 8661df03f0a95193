/* The program's commands. Each reports a failure through `err`, for main() to print. */
#ifndef ERGO_SERVER_CLI_COMMANDS_H
#define ERGO_SERVER_CLI_COMMANDS_H

#include "server/config.h"

/* One bit each, so that a flag can list the commands that take it. */
enum {
    ERGO_SERVE = 1,
    ERGO_CHOOSE = 2,
    ERGO_ASK = 4,
    ERGO_EVAL = 8,
    ERGO_PULL = 16,
    ERGO_CHECK = 32,
    ERGO_GRAPH_INFO = 64,
    ERGO_GRAPH_BUILD = 128,
    ERGO_GRAPH_EXPORT = 256,
    ERGO_GRAPH_INIT = 512,
};

typedef struct {
    const char *name; /* One word, or two. */
    unsigned bit;
    const char *operand; /* Such as "FILE"; in brackets if optional; NULL when it takes none. */
    const char *summary, *examples;
    ergo_status (*run)(const ergo_config *config, ergo_error *err);
} ergo_command;

ergo_status ergo_command_choose(const ergo_config *config, ergo_error *err);
ergo_status ergo_command_ask(const ergo_config *config, ergo_error *err);
ergo_status ergo_command_eval(const ergo_config *config, ergo_error *err);
ergo_status ergo_command_graph_info(const ergo_config *config, ergo_error *err);
ergo_status ergo_command_graph_init(const ergo_config *config, ergo_error *err);
ergo_status ergo_command_graph_build(const ergo_config *config, ergo_error *err);
ergo_status ergo_command_graph_export(const ergo_config *config, ergo_error *err);
ergo_status ergo_command_pull(const ergo_config *config, ergo_error *err);
ergo_status ergo_command_check(const ergo_config *config, ergo_error *err);

#endif
