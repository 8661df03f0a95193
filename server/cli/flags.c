#include "server/cli/flags.h"

#include <argp.h>
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "server/api/fields.h"

typedef enum { SWITCH, TEXT, TEXTS, WHOLE, SECONDS, NUMBER, WORD } flag_type;

typedef struct {
    const char *name, *value, *help;
    unsigned commands;
    flag_type type;
    size_t offset;            /* In ergo_config. */
    double least, most;       /* For a number. */
    char letter;              /* Its short form, if it has one. */
    const char *const *words; /* For a WORD, which is kept as its index. They end with NULL. */
} flag;

enum {
    FIRST_KEY = 0x100, /* Past every character, so that no flag has a short form by chance. */
    RUNNING = ERGO_SERVE | ERGO_CHOOSE | ERGO_ASK | ERGO_EVAL,
    DAY = 86400,
    USUAL_TIMEOUT = 120,
    UNSET = -1,
};

#define AT(member) .offset = offsetof(ergo_config, member)

static const char *const log_levels[] = {"off", "requests", "all", NULL};

static const flag flags[] = {
    {"host", "HOST", "The server's address (127.0.0.1)", ERGO_SERVE | ERGO_CHECK, TEXT, AT(host)},
    {"port", "PORT", "The server's port (8080); with 0, `serve' picks a free one",
     ERGO_SERVE | ERGO_CHECK, WHOLE, AT(port), 0, 65535},
    {"graph", "[NAME=]PATH[,PATH...]",
     "Turtle, triples, tables, a folder of them, a built graph or a postgresql:// URI (the "
     "example graph, as `films')",
     ERGO_SERVE | ERGO_ASK | ERGO_EVAL, TEXTS, AT(graphs)},
    {"model", "[NAME=]DIR",
     "Multiple-choice model: a folder, or a shipped one's name (choice); the first is the default",
     ERGO_SERVE | ERGO_CHOOSE | ERGO_EVAL | ERGO_PULL, TEXTS, AT(models)},
    {"policy", "[GRAPH=]DIR", "Policy for one graph, or for all others (the shipped one)",
     ERGO_SERVE | ERGO_ASK | ERGO_EVAL | ERGO_PULL, TEXTS, AT(policies)},
    {"embeddings", "[GRAPH=]DIR",
     "A graph's embeddings, from `ergo-train embeddings', to infer with",
     ERGO_SERVE | ERGO_ASK | ERGO_EVAL, TEXTS, AT(embeddings)},
    {"offline", NULL, "Take encoders from the cache only", RUNNING | ERGO_PULL, SWITCH,
     AT(offline)},
    {"device", "DEVICE", "auto, cpu or cuda[:N,...] (auto)", RUNNING, TEXT, AT(device)},
    {"precision", "TYPE", "auto, f32, int16, int8, bf16, or on a GPU f16 (auto)", RUNNING, TEXT,
     AT(precision)},
    {"kernels", "SET", "auto, avx512vnni, amx, avx512, avx2, portable or ref (auto)", RUNNING, TEXT,
     AT(kernels)},
    {"threads", "N", "Threads for the forward pass (the cores that this process may use)", RUNNING,
     WHOLE, AT(threads), 1, 1024},
    {"max-batch-tokens", "N",
     "Tokens in a batch (512; 16384 on a GPU); a larger question runs alone", RUNNING, WHOLE,
     AT(max_batch_tokens), 1, 1 << 18},
    {"max-queue", "QUESTIONS", "Questions in hand for each model before 429 (128; 1024 on a GPU)",
     ERGO_SERVE, WHOLE, AT(max_queue), 1, 1 << 16},
    {"request-timeout", "SECONDS", "Time for an answer before 504 (120)", ERGO_SERVE, SECONDS,
     AT(request_timeout), 0.001, DAY},
    {"progress-timeout", "SECONDS",
     "Further time after each of a request's forward passes (120; 0 with --request-timeout)",
     ERGO_SERVE, SECONDS, AT(progress_timeout), 0, DAY},
    {"client-timeout", "SECONDS", "Time for a client to send its next headers, or a body (75)",
     ERGO_SERVE, SECONDS, AT(client_timeout), 0.1, DAY},
    {"max-connections", "N", "Connections before the idlest is closed (4096, if open files allow)",
     ERGO_SERVE, WHOLE, AT(max_connections), ERGO_MIN_CONNECTIONS, 1 << 19},
    {"max-request-memory", "MIB", "Memory that all requests may hold together before 429 (1024)",
     RUNNING, WHOLE, AT(max_request_memory), 128, 1 << 19},
    {"shutdown-delay", "SECONDS", "Time to go on taking requests after SIGTERM (0)", ERGO_SERVE,
     SECONDS, AT(shutdown_delay), 0, DAY},
    {"drain-timeout", "SECONDS", "Time to finish requests after that (25)", ERGO_SERVE, SECONDS,
     AT(drain_timeout), 0, DAY},
    {"api-key-file", "FILE", "Require one of these bearer keys, written one on each line",
     ERGO_SERVE, TEXT, AT(api_key_file)},
    {"public", NULL, "Serve your own graphs to the network with no key", ERGO_SERVE, SWITCH,
     AT(is_public)},
    {"public-metrics", NULL, "Serve /metrics with no key", ERGO_SERVE, SWITCH, AT(public_metrics)},
    {"allow-host", "NAME", "Answer requests for this host name, besides localhost; * is any",
     ERGO_SERVE, TEXTS, AT(allowed_hosts)},
    {"cors-origin", "ORIGIN", "Let pages from this origin call the API; * is any", ERGO_SERVE,
     TEXTS, AT(cors_origins)},
    {"access-log", "WHAT", "off, requests, or all, which adds health and metrics (requests)",
     ERGO_SERVE, WORD, AT(access_log), .words = log_levels},
    {"json", NULL, "Print JSON, for programs", ERGO_CHOOSE | ERGO_ASK | ERGO_EVAL | ERGO_GRAPH_INFO,
     SWITCH, AT(json)},
    {"output", "FILE", "Where to write it (NAME.ergo beside PATH; for init, a folder's graph.json)",
     ERGO_GRAPH_BUILD | ERGO_GRAPH_INIT, TEXT, AT(output), .letter = 'o'},
    {"sqlite", "FILE", "Write its tables there, as an SQLite database", ERGO_GRAPH_EXPORT, TEXT,
     AT(output)},
    {"errors", NULL, "List each miss, with its status and steps", ERGO_EVAL, SWITCH, AT(errors)},
    {"truncate", NULL, "Cut the end of a passage that is too long", ERGO_CHOOSE | ERGO_EVAL, SWITCH,
     AT(truncate)},
    {"no-proofs", NULL, "Give the model's answer alone", ERGO_CHOOSE | ERGO_EVAL, SWITCH,
     AT(no_proofs)},
    {"infer", NULL, "Add the answers that likely edges give; it needs --embeddings",
     ERGO_ASK | ERGO_EVAL, SWITCH, AT(infer)},
    {"pin", "TEXT=ID", "Say which node a name in the question means", ERGO_ASK, TEXTS, AT(pins)},
    {"plan", "FILE", "Run the plan in this file, in place of a question", ERGO_ASK, TEXT, AT(plan)},
    {"after", "FILE", "Let the question follow up the plan or the reply in this file", ERGO_ASK,
     TEXT, AT(after)},
    {"csv", NULL, "Print every row of the answer, as CSV", ERGO_ASK, SWITCH, AT(csv)},
    {"today", "DATE", "The day from which `last month' is counted (today, in UTC)",
     ERGO_ASK | ERGO_EVAL, TEXT, AT(today)},
    {"min-confidence", "P",
     "Give no answer below this; 0 takes the best reading (the policy's own)", ERGO_ASK | ERGO_EVAL,
     NUMBER, AT(min_confidence), 0, 1},
    {"graph-folder", "DIR", "Ask each row of the graph DIR/NAME, where NAME is its `graph'",
     ERGO_EVAL, TEXT, AT(graph_folder)},
    {"max-answers", "N", "Answers to list (100)", ERGO_ASK, WHOLE, AT(max_answers), 1,
     ERGO_MAX_ANSWERS},
};

static const ergo_config defaults = {
    .host = "127.0.0.1",
    .port = 8080,
    .request_timeout = UNSET,
    .progress_timeout = UNSET,
    .client_timeout = 75, /* Longer than the 60 for which proxies keep a connection for reuse. */
    .access_log = ERGO_LOG_REQUESTS,
    .drain_timeout = 25,
    .min_confidence = UNSET,
    .max_answers = ERGO_USUAL_ANSWERS,
};

typedef struct {
    ergo_arena *arena;
    const ergo_command *command;
    ergo_config *config;
    ergo_error *err;
    bool given[ERGO_COUNT(flags)];
} parser;

/* `source` is the flag or the variable, for the message. */
static ergo_status read_number(const flag *it, const char *source, const char *text, double *out,
                               ergo_error *err)
{
    char *end;
    *out = strtod(text, &end);
    const bool well_formed =
        end != text && !*end && (it->type != WHOLE || !text[strspn(text, "0123456789")]);
    if (well_formed && *out >= it->least && *out <= it->most)
        return ERGO_OK;
    return ergo_fail(err, ERGO_INVALID, "%s is \"%s\"; it must be %s from %g to %g", source, text,
                     it->type == WHOLE     ? "a whole number"
                     : it->type == SECONDS ? "a number of seconds"
                                           : "a number",
                     it->least, it->most);
}

static ergo_status read_switch(const char *source, const char *text, bool *out, ergo_error *err)
{
    static const char *const words[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < ERGO_COUNT(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *out = i % 2;
            return ERGO_OK;
        }
    }
    return ergo_fail(err, ERGO_INVALID, "%s is \"%s\"; it must be 1 or 0", source, text);
}

static ergo_status read_word(parser *self, const flag *it, const char *source, const char *text,
                             size_t *out)
{
    for (*out = 0; it->words[*out]; ++*out)
        if (strcmp(text, it->words[*out]) == 0)
            return ERGO_OK;
    return ergo_fail(self->err, ERGO_INVALID, "%s is \"%s\"; %s", source, text,
                     ergo_suggest(self->arena, text, it->words));
}

static ergo_status set_flag(parser *self, const flag *it, const char *source, const char *text)
{
    void *member = (char *)self->config + it->offset;
    double number;
    switch (it->type) {
    case SWITCH:
        return read_switch(source, text, member, self->err);
    case TEXT:
        *(const char **)member = text;
        break;
    case TEXTS:
        ERGO_PUSH(self->arena, (ergo_texts *)member, text);
        break;
    case WHOLE:
        ERGO_TRY(read_number(it, source, text, &number, self->err));
        *(size_t *)member = (size_t)number;
        break;
    case SECONDS:
    case NUMBER:
        return read_number(it, source, text, member, self->err);
    case WORD:
        return read_word(self, it, source, text, member);
    }
    return ERGO_OK;
}

static ergo_status set_operand(parser *self, const char *text)
{
    const ergo_command *command = self->command;
    if (!command->operand)
        return ergo_fail(self->err, ERGO_INVALID,
                         "%s takes only flags, not \"%s\"; see `ergo %s --help`", command->name,
                         text, command->name);
    if (self->config->operand)
        return ergo_fail(self->err, ERGO_INVALID,
                         "%s takes one %s, and \"%s\" is a second; put quotes around spaces",
                         command->name, *command->operand == '[' ? "question" : command->operand,
                         text);
    self->config->operand = text;
    return ERGO_OK;
}

static int key_of(size_t index)
{
    return flags[index].letter ? flags[index].letter : FIRST_KEY + (int)index;
}

// NOLINTNEXTLINE(readability-non-const-parameter): argp's type.
static error_t on_argument(int key, char *text, struct argp_state *state)
{
    parser *self = state->input;
    if (key == ARGP_KEY_ARG)
        return set_operand(self, text) == ERGO_OK ? 0 : EINVAL;
    size_t index = 0;
    while (index < ERGO_COUNT(flags) && key_of(index) != key)
        index++;
    if (index == ERGO_COUNT(flags))
        return ARGP_ERR_UNKNOWN;
    const flag *it = &flags[index];
    self->given[index] = true;
    const char *source = ergo_arena_format(self->arena, "--%s", it->name);
    return set_flag(self, it, source, text ? text : "1") == ERGO_OK ? 0 : EINVAL;
}

/* The variable's value, or NULL when it is unset or empty. */
static const char *variable(const char *name)
{
    const char *value = getenv(name); // NOLINT(concurrency-mt-unsafe): no thread has started.
    return value && *value ? value : NULL;
}

static void add_repeats(ergo_arena *arena, const char *value, ergo_texts *out)
{
    while (value && *value) {
        const size_t size = strcspn(value, ";");
        if (size)
            ERGO_PUSH(arena, out, ergo_arena_text(arena, value, size));
        value += size + (value[size] == ';');
    }
}

static ergo_status read_variable(parser *self, const flag *it)
{
    char name[64] = "ERGO_";
    for (size_t i = 0, at = strlen(name); it->name[i]; i++)
        name[at + i] = it->name[i] == '-' ? '_' : (char)toupper((unsigned char)it->name[i]);
    const char *value = variable(name);
    /* Kubernetes sets ERGO_PORT=tcp://... for a Service named ergo. */
    if (!value || (strcmp(name, "ERGO_PORT") == 0 && strstr(value, "://")))
        return ERGO_OK;
    if (it->type != TEXTS)
        return set_flag(self, it, name, value);
    add_repeats(self->arena, value, (ergo_texts *)((char *)self->config + it->offset));
    return ERGO_OK;
}

/* argp would refuse an unknown flag with no hint. It takes any beginning of a name. */
static ergo_status check_names(parser *self, const struct argp_option *options, int argc,
                               char **argv)
{
    const char *names[ERGO_COUNT(flags) + 3] = {"--help", "--usage"};
    size_t count = 2;
    for (size_t i = 0; options[i].name; i++)
        names[count++] = ergo_arena_format(self->arena, "--%s", options[i].name);
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strncmp(argv[i], "--", 2) != 0)
            continue;
        const size_t size = strcspn(argv[i], "=");
        size_t found = 0;
        while (found < count && strncmp(names[found], argv[i], size) != 0)
            found++;
        const char *given = ergo_arena_text(self->arena, argv[i], size);
        if (found == count) {
            const char *advice = ergo_suggest(self->arena, given, names),
                       *end = strchr(advice, '?');
            return ergo_fail(self->err, ERGO_INVALID,
                             "%s has no flag %.80s; %.*s%s `ergo %s --help`", self->command->name,
                             given, end ? (int)(end + 1 - advice) : 0, advice, end ? " See" : "see",
                             self->command->name);
        }
        i += found >= 2 && options[found - 2].arg && !argv[i][size]; /* Past its value. */
    }
    return ERGO_OK;
}

static ergo_status read_arguments(parser *self, int argc, char **argv)
{
    const ergo_command *command = self->command;
    struct argp_option options[ERGO_COUNT(flags) + 1] = {0};
    for (size_t i = 0, n = 0; i < ERGO_COUNT(flags); i++)
        if (flags[i].commands & command->bit)
            options[n++] = (struct argp_option){.name = flags[i].name,
                                                .key = key_of(i),
                                                .arg = flags[i].value,
                                                .doc = flags[i].help};
    const struct argp argp = {
        .options = options,
        .parser = on_argument,
        .args_doc = command->operand,
        .doc = ergo_arena_format(self->arena,
                                 "%s.\vDefaults are in brackets. Each flag has a variable, such as "
                                 "ERGO_OFFLINE=1 for --offline; the flag wins.\n\nExamples:\n%s",
                                 command->summary, command->examples)};
    ERGO_TRY(check_names(self, options, argc, argv));
    argp_err_exit_status = ERGO_EXIT_USAGE;
    self->err->status = ERGO_OK;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread has started.
    if (argp_parse(&argp, argc, argv, 0, NULL, self) != 0)
        return self->err->status ? self->err->status : ergo_fail_memory(self->err);
    if (command->operand && *command->operand != '[' && !self->config->operand)
        return ergo_fail(self->err, ERGO_INVALID, "%s needs a %s; see `ergo %s --help`",
                         command->name, command->operand, command->name);
    return ERGO_OK;
}

/* No fixed time fits every legal request, so by default one that is getting on is not cut off. A
 * --request-timeout that is given is meant as a deadline. */
static void settle_timeouts(ergo_config *config)
{
    const bool has_deadline = config->request_timeout != UNSET;
    if (!has_deadline)
        config->request_timeout = USUAL_TIMEOUT;
    if (config->progress_timeout == UNSET)
        config->progress_timeout = has_deadline ? 0 : USUAL_TIMEOUT;
}

ergo_status ergo_flags_read(ergo_arena *arena, const ergo_command *command, int argc, char **argv,
                            ergo_config *out, ergo_error *err)
{
    parser self = {.arena = arena, .command = command, .config = out, .err = err};
    *out = defaults;
    ERGO_TRY(read_arguments(&self, argc, argv));
    for (size_t i = 0; i < ERGO_COUNT(flags); i++)
        if (flags[i].commands & command->bit && !self.given[i])
            ERGO_TRY(read_variable(&self, &flags[i]));
    settle_timeouts(out);

    /* It has no flag, which would show the key to every user of the machine. */
    const char *keys = variable("ERGO_API_KEY");
    add_repeats(arena, keys, &out->api_keys);
    if (keys && !out->api_keys.count)
        ERGO_PUSH(arena, &out->api_keys, ""); /* To be refused, not taken for an open server. */
    return ergo_arena_check(arena, err);
}
