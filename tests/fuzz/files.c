/* The targets for files. What opens is also used, since a fault may show only then. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>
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
static bool use_graph(ergo_graph *graph, bool asks)
{
    ergo_error err;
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

static bool use_files(const ergo_given_file *files, size_t count)
{
    ergo_graph *graph;
    ergo_error err;
    return fuzz_accepted(ergo_graph_from_files(files, count, &graph, &err), &err) &&
           use_graph(graph, is_one_in_eight(files->bytes, files->size));
}

static bool use_file(const char *name, const char *bytes, size_t size)
{
    return use_files(&(ergo_given_file){name, bytes, size}, 1);
}

/* Cut the bytes into as many files as there are names, at form feeds. Returns how many it filled.
 */
static size_t cut_files(const char *bytes, size_t size, ergo_given_file *files, size_t count)
{
    size_t used = 0;
    for (size_t at = 0; used < count && at <= size; at += files[used++].size + 1) {
        const char *end = used + 1 < count ? memchr(bytes + at, '\f', size - at) : NULL;
        files[used].bytes = bytes + at;
        files[used].size = end ? (size_t)(end - bytes) - at : size - at;
    }
    return used;
}

/* Some of the names make copies and parts, and the last is a manifest. */
bool fuzz_table(char *bytes, size_t size)
{
    ergo_given_file files[] = {{.name = "boats.csv"},      {.name = "ports.csv"},
                               {.name = "calls_2023.csv"}, {.name = "calls_2024.csv"},
                               {.name = "old/boats.csv"},  {.name = "graph.json"}};
    return use_files(files, cut_files(bytes, size, files, ERGO_COUNT(files)));
}

bool fuzz_json(char *bytes, size_t size)
{
    ergo_given_file files[] = {{.name = "calls_1.json"}, {.name = "calls_2.jsonl"}};
    return use_files(files, cut_files(bytes, size, files, ERGO_COUNT(files)));
}

bool fuzz_triples(char *bytes, size_t size)
{
    return use_file("facts.tsv", bytes, size);
}

bool fuzz_turtle(char *bytes, size_t size)
{
    return use_file("facts.ttl", bytes, size);
}

bool fuzz_database(char *bytes, size_t size)
{
    return use_file("port.db", bytes, size);
}

static void add_part(zip_t *zip, const char *name, const char *bytes, size_t size)
{
    zip_source_t *source = zip_source_buffer(zip, bytes, size, 0);
    const zip_int64_t index = source ? zip_file_add(zip, name, source, 0) : -1;
    REQUIRE(index >= 0 && zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0);
}

/* An archive goes as it is. Other bytes are the XML of its parts, which checksums would shield. */
bool fuzz_workbook(char *bytes, size_t size)
{
#define PART(id, type) "<Relationship Id='" id "' Type='/" type "' Target='" id ".xml'/>"
    static const char top[] = PART("book", "officeDocument"),
                      book[] = "<r>" PART("a", "worksheet") PART("strings", "sharedStrings")
                          PART("styles", "styles") "</r>";
    if (strncmp(bytes, "PK", 2) == 0)
        return use_file("port.xlsx", bytes, size);
    ergo_given_file parts[] = {
        {.name = "a.xml"}, {.name = "strings.xml"}, {.name = "styles.xml"}, {.name = "book.xml"}};
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *zip = memory ? zip_open_from_source(memory, ZIP_TRUNCATE, NULL) : NULL;
    REQUIRE(zip);
    zip_source_keep(memory);
    add_part(zip, "_rels/.rels", top, sizeof top - 1);
    add_part(zip, "_rels/book.xml.rels", book, sizeof book - 1);
    for (size_t i = 0, count = cut_files(bytes, size, parts, ERGO_COUNT(parts)); i < count; i++)
        add_part(zip, parts[i].name, parts[i].bytes, parts[i].size);
    const size_t room = size + 4096;
    char *packed = malloc(room);
    REQUIRE(packed && zip_close(zip) == 0 && zip_source_open(memory) == 0);
    const size_t packed_size = (size_t)zip_source_read(memory, packed, room);
    zip_source_close(memory);
    zip_source_free(memory);
    const bool is_accepted = use_file("port.xlsx", packed, packed_size);
    free(packed);
    return is_accepted;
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
    ergo_graph *graph;
    ergo_error err;
    return fuzz_accepted(ergo_graph_load(fuzz_write("facts.ergo", bytes, size), &graph, &err),
                         &err) &&
           use_graph(graph, is_one_in_eight(bytes, size));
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
