#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "server/api/fields.h"
#include "server/api/json.h"
#include "server/cli/flags.h"
#include "server/http/server.h"
#include "server/log.h"
#include "server/service/sqlite_memory.h"

static const ergo_command commands[] = {
    {"serve", ERGO_SERVE, NULL, "Answer questions over HTTP",
     "  ergo serve\n"
     "  ergo serve --port 9000 --graph books=books.ttl --graph staff=staff.tsv",
     ergo_serve},
    {"choose", ERGO_CHOOSE, "FILE",
     "Answer the multiple-choice questions in a file of JSON, JSON Lines or plain text",
     "  ergo choose examples/choice/questions.jsonl\n"
     "  ergo choose examples/choice/question.txt\n"
     "  ergo choose --json - < question.json",
     ergo_command_choose},
    {"ask", ERGO_ASK, "[QUESTION]",
     "Answer a question over a graph, with its steps; with none, prompt for them",
     "  ergo ask \"Who directed The Terminator?\"\n"
     "  ergo ask --graph books.ttl \"How many novels did Jane Austen write?\"\n"
     "  ergo ask --graph examples/shop --plan plan.json --csv\n"
     "  ergo ask --graph examples/shop",
     ergo_command_ask},
    {"eval", ERGO_EVAL, "FILE.jsonl",
     "Measure accuracy and latency on questions with known answers",
     "  ergo eval examples/choice/questions.jsonl\n"
     "  ergo eval bench/books/questions.jsonl --graph bench/books --errors",
     ergo_command_eval},
    {"graph info", ERGO_GRAPH_INFO, "PATH", "Show what a graph holds, and how its files were read",
     "  ergo graph info examples/shop\n"
     "  ergo graph info --json people.ttl,salaries.tsv",
     ergo_command_graph_info},
    {"graph init", ERGO_GRAPH_INIT, "PATH", "Write a manifest of what was guessed, ready to edit",
     "  ergo graph init examples/shop --output shop.json && ergo serve --graph shop.json",
     ergo_command_graph_init},
    {"graph build", ERGO_GRAPH_BUILD, "PATH", "Write a graph as one file that opens at once",
     "  ergo graph build examples/shop --output shop.ergo && ergo serve --graph shop.ergo",
     ergo_command_graph_build},
    {"graph export", ERGO_GRAPH_EXPORT, "PATH",
     "Print a graph as N-Triples, or write it for SQLite",
     "  ergo graph export examples/shop > shop.nt", ergo_command_graph_export},
    {"pull", ERGO_PULL, NULL, "Download the models' encoders into the cache",
     "  ergo pull && ergo serve --offline", ergo_command_pull},
    {"check", ERGO_CHECK, NULL, "Exit with 0 if a running server is ready, else with 1",
     "  ergo check --port 9000", ergo_command_check},
};

static void print_usage(FILE *to)
{
    fputs("Usage: ergo COMMAND [OPTION...]\n"
          "Answers multiple-choice logic questions and complex questions over a graph.\n\n",
          to);
    for (size_t i = 0; i < ERGO_COUNT(commands); i++)
        fprintf(to, "  %-13s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`ergo COMMAND --help` lists a command's flags; `ergo --version` prints the version.\n",
          to);
}

static const ergo_command *find_command(ergo_arena *arena, const char *name, ergo_error *err)
{
    const char *names[ERGO_COUNT(commands) + 1] = {0};
    for (size_t i = 0; i < ERGO_COUNT(commands); i++) {
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
        names[i] = commands[i].name;
    }
    ergo_error_set(err, ERGO_INVALID, "", "there is no command \"%s\"; %s", name,
                   ergo_suggest(arena, name, names));
    return NULL;
}

/* The exit status. `err` is filled unless that is 0. */
static int run_command(ergo_arena *arena, int argc, char **argv, ergo_error *err)
{
    static char title[32]; /* argp takes the name in its messages from argv[0]. */
    const bool has_two_words = argc > 1 && strcmp(argv[0], "graph") == 0;
    const ergo_command *command = find_command(
        arena, has_two_words ? ergo_arena_format(arena, "graph %s", argv[1]) : argv[0], err);
    argc -= has_two_words;
    argv += has_two_words;
    if (!command)
        return ERGO_EXIT_USAGE;
    snprintf(title, sizeof title, "ergo %s", command->name);
    argv[0] = title;
    ergo_config config;
    if (ergo_flags_read(arena, command, argc, argv, &config, err) != ERGO_OK)
        return ERGO_EXIT_USAGE;
    ergo_json_start();
    ergo_charge_sqlite();
    if (command->run(&config, err) != ERGO_OK)
        return EXIT_FAILURE;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        ergo_fail_errno(err, "write to", "standard output");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

static bool asks_for_help(const char *argument)
{
    return !strcmp(argument, "--help") || !strcmp(argument, "-h") || !strcmp(argument, "help");
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return ERGO_EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("ergo " ERGO_VERSION);
        return EXIT_SUCCESS;
    }
    if (asks_for_help(argv[1]) ||
        (argc > 2 && !strcmp(argv[1], "graph") && asks_for_help(argv[2]))) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    ergo_arena arena = {0};
    ergo_error err;
    const int status = run_command(&arena, argc - 1, argv + 1, &err);
    if (status != EXIT_SUCCESS) {
        fflush(stdout);
        ergo_log("%s", err.message);
    }
    ergo_arena_free(&arena);
    return status;
}
