/* The targets for files. What opens is also used, since a fault may show only then. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/nn/safetensors.h"
#include "core/source/load.h"
#include "core/store/built.h"
#include "core/store/rdf.h"
#include "core/store/summary.h"
#include "server/api/json.h"
#include "tests/fuzz/targets.h"

static void ask_about(ergo_graph *graph, json_t *question)
{
    ergo_entry entry = {.name = "fuzzed", .graph = graph};
    ergo_service service = fuzz_service;
    service.catalog.graphs = (ergo_entries){&entry, 1, 1};
    char *body = ergo_json_line(json_pack("{sO}", "question", question));
    REQUIRE(body);
    fuzz_call(&service, &ergo_ask_endpoint, body, strlen(body));
    free(body);
}

/* A question costs many times what the rest does, so few inputs get one. */
static bool use_graph(const char *paths, bool asks)
{
    ergo_graph *graph;
    ergo_error err;
    if (!fuzz_accepted(ergo_graph_load(paths, &graph, &err), &err))
        return false;
    json_t *summary = ergo_graph_summary(graph, 50, true);
    FILE *sink = fopen("/dev/null", "we");
    REQUIRE(summary && sink && ergo_graph_export(graph, sink, &err) == ERGO_OK);
    fclose(sink);
    json_t *question = json_array_get(json_object_get(summary, "sample_questions"), 0);
    if (question && asks)
        ask_about(graph, question);
    json_decref(summary);
    ergo_graph_free(graph);
    return true;
}

static bool is_one_in_eight(const char *bytes, size_t size)
{
    return crc32_z(0, (const Bytef *)bytes, size) % 8 == 0;
}

/* Up to three tables, with form feeds between them. */
bool fuzz_table(char *bytes, size_t size)
{
    static const char *const names[] = {"boats.csv", "ports.csv", "calls.csv"};
    char paths[256] = "";
    for (size_t i = 0, at = 0; i < ERGO_COUNT(names) && at <= size; i++) {
        const size_t part = (size_t)(strchrnul(bytes + at, '\f') - bytes) - at;
        const size_t taken = bytes[at + part] ? part : size - at, used = strlen(paths);
        snprintf(paths + used, sizeof paths - used, "%s%s", i ? "," : "",
                 fuzz_write(names[i], bytes + at, taken));
        at += taken + 1;
    }
    return use_graph(paths, is_one_in_eight(bytes, size));
}

bool fuzz_triples(char *bytes, size_t size)
{
    return use_graph(fuzz_write("facts.tsv", bytes, size), is_one_in_eight(bytes, size));
}

bool fuzz_turtle(char *bytes, size_t size)
{
    return use_graph(fuzz_write("facts.ttl", bytes, size), is_one_in_eight(bytes, size));
}

/* The header is put right, so that the checks behind it are reached. */
bool fuzz_built(char *bytes, size_t size)
{
    if (size >= sizeof(ergo_built_header)) {
        ergo_built_header *header = (ergo_built_header *)bytes;
        const size_t start = offsetof(ergo_built_header, size);
        memcpy(header->magic, ERGO_BUILT_MAGIC, sizeof header->magic);
        header->size = size;
        header->checksum = (uint32_t)crc32_z(0, (const Bytef *)bytes + start, size - start);
    }
    return use_graph(fuzz_write("facts.ergo", bytes, size), is_one_in_eight(bytes, size));
}

bool fuzz_safetensors(char *bytes, size_t size)
{
    enum { SIDE = 3 };
    static const char *const names[] = {"a", "b", "c", "d"};
    ergo_safetensors *file;
    ergo_error err;
    const char *path = fuzz_write("model.safetensors", bytes, size);
    if (!fuzz_accepted(ergo_safetensors_open(path, &file, &err), &err))
        return false;
    for (size_t i = 0; i < ERGO_COUNT(names); i++)
        for (size_t rows = 0; ergo_safetensors_has(file, names[i]) && rows <= SIDE; rows++)
            for (size_t columns = 0; columns <= SIDE; columns++) {
                float values[SIDE * SIDE];
                fuzz_accepted(ergo_safetensors_read(file, names[i], rows, columns, values, &err),
                              &err);
            }
    ergo_safetensors_close(file);
    return true;
}
