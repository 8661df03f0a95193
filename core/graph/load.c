/* Finding a graph's files, and choosing a reader for each. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/utf8.h"
#include "core/graph/builder.h"

static const size_t max_file_bytes = (size_t)2 << 30;

/* Whether the path's extension, before any ".gz", is in the list. */
static bool has_extension(const char *path, const char *list)
{
    size_t end = strlen(path);
    if (end > 3 && strcasecmp(path + end - 3, ".gz") == 0)
        end -= 3;
    const char *point = memrchr(path, '.', end);
    char extension[8] = "";
    for (size_t i = 0; point && point + 1 + i < path + end && i + 1 < sizeof extension; i++)
        extension[i] = (char)(point[1 + i] | 0x20);
    return ergo_word_in(extension, list);
}

static ergo_status read_text(ergo_builder *builder, const char *path, ergo_chars text,
                             ergo_error *err)
{
    const size_t valid = ergo_utf8_valid_prefix(text.items, text.count);
    if (valid < text.count) {
        size_t line = 1;
        for (size_t i = 0; i < valid; i++)
            line += text.items[i] == '\n';
        return ergo_fail(err, ERGO_INVALID, "%s:%zu: not UTF-8 text; save the file as UTF-8", path,
                         line);
    }
    const char *start = text.items + strspn(text.items, " \t\r\n");
    const bool turtle = has_extension(path, "ttl turtle nt n3") || !strncmp(start, "@prefix ", 8);
    const size_t before = builder->triples.count;
    ERGO_TRY(turtle ? ergo_read_turtle(builder, path, text.items, err)
                    : ergo_read_tsv(builder, path, text.items, err));
    ERGO_TRY(ergo_arena_check(&builder->scratch, err));
    if (builder->triples.count == before)
        return ergo_fail(err, ERGO_INVALID, "%s holds no triples", path);
    return ERGO_OK;
}

static ergo_status read_path(ergo_builder *builder, const char *path, ergo_error *err)
{
    if (ergo_is_folder(path)) {
        static const char *const names[] = {"graph.ttl", "graph.tsv", "graph.ttl.gz",
                                            "graph.tsv.gz"};
        const char *folder = path;
        for (size_t i = 0; i < ERGO_COUNT(names) && !ergo_is_file(path); i++)
            path = ergo_arena_format(&builder->scratch, "%s/%s", folder, names[i]);
        if (!ergo_is_file(path))
            return ergo_fail(err, ERGO_IO,
                             "the folder %s has no graph.ttl or graph.tsv; name the "
                             "files themselves",
                             folder);
    }
    if (has_extension(path, "csv xls xlsx ods json jsonld xml rdf owl parquet db sqlite zip"))
        return ergo_fail(err, ERGO_INVALID,
                         "%s is in a format that ergo does not read; save it as "
                         "Turtle (.ttl) or as tab-separated triples (.tsv)",
                         path);
    ergo_arena arena = {0};
    ergo_chars text;
    ergo_status status = ergo_file_read(&arena, path, max_file_bytes, &text, err);
    if (status == ERGO_OK)
        status = read_text(builder, path, text, err);
    ergo_arena_free(&arena);
    return status;
}

static ergo_status read_paths(ergo_builder *builder, const char *paths, ergo_error *err)
{
    if (ergo_is_file(paths)) /* Its name may hold a comma. */
        return read_path(builder, paths, err);
    do {
        const size_t size = strcspn(paths, ",");
        ERGO_TRY(read_path(builder, ergo_arena_text(&builder->scratch, paths, size), err));
        paths += size;
    } while (*paths++);
    return ERGO_OK;
}

static ergo_status read_cells(ergo_builder *builder, const char *const *cells, size_t count,
                              ergo_error *err)
{
    if (!count)
        return ergo_fail_at(err, ERGO_INVALID, "/triples", "triples is empty; send at least one");
    for (size_t i = 0; i < 3 * count; i++)
        if (ergo_is_blank(cells[i]))
            return ergo_fail_at(
                err, ERGO_INVALID,
                ergo_arena_format(&builder->scratch, "/triples/%zu/%zu", i / 3, i % 3),
                "triples[%zu][%zu] is blank; it needs some text", i / 3, i % 3);
    for (size_t i = 0; i < count; i++)
        ergo_builder_add_cells(builder, cells + 3 * i);
    return ERGO_OK;
}

/* Finish the graph if reading went well, and release whatever is not handed over. */
static ergo_status conclude(ergo_builder *builder, ergo_status status, ergo_graph **out,
                            ergo_error *err)
{
    if (status == ERGO_OK)
        status = ergo_builder_finish(builder, err);
    ergo_arena_free(&builder->scratch);
    *out = status == ERGO_OK ? builder->graph : NULL;
    if (status != ERGO_OK)
        ergo_graph_free(builder->graph);
    return status;
}

ergo_status ergo_graph_load(const char *paths, ergo_graph **out, ergo_error *err)
{
    ergo_builder builder = {.graph = calloc(1, sizeof *builder.graph)};
    const ergo_status status =
        builder.graph ? read_paths(&builder, paths, err) : ergo_fail_memory(err);
    return conclude(&builder, status, out, err);
}

ergo_status ergo_graph_from_triples(const char *const *cells, size_t count, ergo_graph **out,
                                    ergo_error *err)
{
    ergo_builder builder = {.graph = calloc(1, sizeof *builder.graph)};
    const ergo_status status =
        builder.graph ? read_cells(&builder, cells, count, err) : ergo_fail_memory(err);
    const ergo_status concluded = conclude(&builder, status, out, err);
    if (concluded == ERGO_TOO_LONG)
        snprintf(err->pointer, sizeof err->pointer, "/triples");
    return concluded;
}
