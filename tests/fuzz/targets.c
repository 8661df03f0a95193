#include "tests/fuzz/targets.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "server/api/call.h"
#include "server/api/json.h"

const fuzz_target fuzz_targets[FUZZ_TARGETS] = {
    {"requests", fuzz_requests},   {"bpe", fuzz_bpe},
    {"wordpiece", fuzz_wordpiece}, {"units", fuzz_units},
    {"linker", fuzz_linker},       {"plan", fuzz_plan},
    {"table", fuzz_table},         {"triples", fuzz_triples},
    {"turtle", fuzz_turtle},       {"safetensors", fuzz_safetensors},
    {"built", fuzz_built},         {"workbook", fuzz_workbook},
    {"database", fuzz_database},   {"json", fuzz_json},
    {"sentences", fuzz_sentences},
};

ergo_service fuzz_service;
static char folder[] = "/tmp/ergo-fuzz-XXXXXX";

void fuzz_fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

void fuzz_start(void)
{
    static const char *graphs[] = {"films=examples/films", "shop=examples/shop"};
    static const char *models[] = {"tests/fixtures/v1/choice"};
    static const char *policies[] = {"tests/fixtures/v2/policy"};
    static const ergo_config config = {.graphs = {graphs, 2, 2},
                                       .models = {models, 1, 1},
                                       .policies = {policies, 1, 1},
                                       .offline = true,
                                       .device = "cpu",
                                       .threads = 1};
    ergo_error err;
    ergo_json_start();
    REQUIRE(mkdtemp(folder));
    if (ergo_service_open(&fuzz_service, &config,
                          ERGO_NEEDS_CHOICE | ERGO_NEEDS_POLICY | ERGO_NEEDS_GRAPHS, &err) ||
        ergo_service_load(&fuzz_service, &err))
        fuzz_fail(err.message, __FILE__, __LINE__);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

void fuzz_stop(void)
{
    ergo_service_close(&fuzz_service);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS); // NOLINT(concurrency-mt-unsafe): alone.
}

bool fuzz_run(const fuzz_target *target, const void *bytes, size_t size)
{
    char *copy = calloc(1, size + 1);
    REQUIRE(copy);
    const bool accepted = target->run(size ? memcpy(copy, bytes, size) : copy, size);
    free(copy);
    return accepted;
}

const char *fuzz_write(const char *name, const char *bytes, size_t size)
{
    static char path[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    remove(path); /* Some file systems flush a file that is emptied and written again. */
    FILE *file = fopen(path, "wbe");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

bool fuzz_accepted(ergo_status status, const ergo_error *err)
{
    if (status == ERGO_OK)
        return true;
    const size_t size = strlen(err->message);
    if (status == ERGO_NO_MEMORY || status == ERGO_DEVICE)
        fuzz_fail(err->message, __FILE__, __LINE__);
    REQUIRE(size && ergo_utf8_valid_prefix(err->message, size) == size);
    REQUIRE(!strchr(err->message, '\n'));
    return false;
}

bool fuzz_call(const ergo_service *service, const ergo_endpoint *endpoint, const char *body,
               size_t size)
{
    ergo_call call = {.service = service, .endpoint = endpoint, .body = body, .body_size = size};
    ergo_call_run(&call);
    REQUIRE(call.reply);
    if (call.status >= 500 || strstr(call.reply, "\"error\":{\"status\":5"))
        fuzz_fail(call.reply, __FILE__, __LINE__);
    json_t *reply = json_loads(call.reply, JSON_REJECT_DUPLICATES, NULL);
    REQUIRE(reply && !service->budget->used);
    json_decref(reply);
    free(call.reply);
    return call.status == 200;
}
