/* Finding a graph's files, and choosing a reader for each. */
#include "core/source/load.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/file.h"
#include "core/base/utf8.h"
#include "core/import/formats.h"
#include "core/import/readers.h"
#include "core/store/built.h"

static const char turtle_extensions[] = "ttl turtle nt n3";

typedef struct {
    ergo_builder builder;
    ergo_sources named; /* Files and folders, as the paths and the manifests name them. */
    json_t *manifests;
    bool has_turtle;
} loader;

void ergo_locate_error(const char *path, size_t line, ergo_error *err)
{
    char place[sizeof err->message];
    snprintf(place, sizeof place, "%s:%zu", path, line);
    ergo_error_prefix(err, place);
}

void ergo_record_file(ergo_builder *builder, const ergo_source *source, const ergo_stream *stream,
                      const char *format, char delimiter, size_t rows)
{
    ergo_builder_record(builder, "files",
                        json_pack("{ss ss ss ss? sI}", "name", source->name, "format", format,
                                  "encoding", stream->encoding ? stream->encoding : "UTF-8",
                                  "delimiter", delimiter ? (char[]){delimiter, '\0'} : NULL, "rows",
                                  (json_int_t)rows));
}

static ergo_status read_stream(loader *l, const ergo_source *source, ergo_stream *stream,
                               ergo_error *err)
{
    if (ergo_starts_as_built(stream->raw.items, stream->raw.count))
        return ergo_fail(err, ERGO_INVALID,
                         "%s is a built graph; name it alone, as a file that is "
                         "not gzipped",
                         source->path);
    const ergo_foreign_format *foreign = ergo_foreign_by_start(stream->raw.items);
    if (foreign && !source->format)
        return ergo_refuse_format(source->path, foreign, err);
    const bool named_turtle = source->format ? source->format == ERGO_TURTLE
                                             : ergo_has_extension(source->path, turtle_extensions);
    stream->takes_nul = named_turtle;
    stream->encoding = source->encoding;
    ERGO_TRY(ergo_stream_fill(stream, err));
    if (!named_turtle &&
        (source->format || !ergo_looks_like_turtle(stream->text.items + stream->at)))
        return ergo_read_delimited(&l->builder, source, stream, err);
    l->has_turtle = true;
    return ergo_read_turtle(&l->builder, source, stream, err);
}

static ergo_status read_file(loader *l, ergo_source source, ergo_error *err)
{
    const ergo_foreign_format *foreign = source.format ? NULL : ergo_foreign_by_name(source.path);
    if (foreign && ergo_is_file(source.path))
        return ergo_refuse_format(source.path, foreign, err);
    ergo_chars name = {0};
    ergo_chars_put(&l->builder.scratch, &name, basename(source.path));
    ERGO_TRY(ergo_builder_check(&l->builder, err));
    ergo_utf8_scrub(name.items);
    source.name = name.items;
    ergo_graph_add_input(l->builder.graph, source.path);
    ergo_stream stream;
    ergo_status status = ergo_stream_open(&stream, source.path, err);
    if (status == ERGO_OK)
        status = read_stream(l, &source, &stream, err);
    ergo_stream_close(&stream);
    return status;
}

/* A file that is named itself, perhaps with settings, is not read again as part of its folder. */
static bool is_named(const loader *l, const char *path)
{
    struct stat own, other;
    for (size_t i = 0; stat(path, &own) == 0 && i < l->named.count; i++)
        if (stat(l->named.items[i].path, &other) == 0 && other.st_dev == own.st_dev &&
            other.st_ino == own.st_ino)
            return true;
    return false;
}

/* Editors' lock files and backups, and hidden files. */
static int is_visible(const struct dirent *entry)
{
    return !strchr(".~", entry->d_name[0]) && entry->d_name[strlen(entry->d_name) - 1] != '~';
}

static int compare_entries(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static ergo_status read_entries(loader *l, const ergo_source *folder, struct dirent **entries,
                                size_t count, ergo_error *err)
{
    const char *unread = NULL;
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        ergo_source source = *folder;
        source.path = ergo_arena_format(&l->builder.scratch, "%s%s%s", folder->path,
                                        *basename(folder->path) ? "/" : "", name);
        const ergo_foreign_format *foreign = ergo_foreign_by_name(name);
        const bool is_folder = ergo_is_folder(source.path);
        if (!is_folder && (ergo_has_extension(name, "csv tsv psv tab") ||
                           ergo_has_extension(name, turtle_extensions))) {
            found = true;
            if (!is_named(l, source.path))
                ERGO_TRY(read_file(l, source, err));
        } else if (foreign && !ergo_has_extension(name, "jsonl sql html htm pdf")) {
            unread = unread ? unread : source.path;
            ergo_warn(&l->builder, "%s is not read: it is %s; %s", name, foreign->name,
                      foreign->cure);
        } else if (!is_named(l, source.path) && !ergo_has_extension(name, "json ergo md")) {
            ergo_note(&l->builder, "%s%s is not read; name it, if it belongs to the graph", name,
                      is_folder ? "/" : "");
        }
    }
    if (found)
        return ERGO_OK;
    if (unread)
        return ergo_refuse_format(unread, ergo_foreign_by_name(unread), err);
    return ergo_fail(err, ERGO_IO,
                     "the folder %s has no .csv, .tsv, .ttl or .nt file; name the files themselves",
                     folder->path);
}

static ergo_status read_folder(loader *l, const ergo_source *folder, ergo_error *err)
{
    struct dirent **entries;
    const int count = scandir(folder->path, &entries, is_visible, compare_entries);
    if (count < 0)
        return ergo_fail_errno(err, "list", folder->path);
    const ergo_status status = read_entries(l, folder, entries, (size_t)count, err);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return status;
}

/* A folder that has one of these is that file alone. */
static const char *main_file(ergo_arena *arena, const char *path)
{
    static const char *const names[] = {"graph.ttl", "graph.tsv", "graph.ttl.gz", "graph.tsv.gz",
                                        "graph.json"};
    for (size_t i = 0; i < ERGO_COUNT(names); i++) {
        const char *file = ergo_arena_format(arena, "%s/%s", path, names[i]);
        if (ergo_is_file(file))
            return file;
    }
    return path;
}

static ergo_status add_path(loader *l, const char *path, ergo_error *err)
{
    path = *path ? main_file(&l->builder.scratch, path) : path;
    if (!ergo_has_extension(path, "json") || ergo_is_folder(path)) {
        ERGO_PUSH(&l->builder.scratch, &l->named, (ergo_source){.path = path});
        return ERGO_OK;
    }
    json_t *manifest;
    ergo_graph_add_input(l->builder.graph, path);
    const ergo_status status = ergo_read_manifest(&l->builder, path, &manifest, &l->named, err);
    const bool kept = json_array_append_new(l->manifests, manifest) == 0;
    return status != ERGO_OK || kept ? status : ergo_fail_memory(err);
}

static ergo_status read_paths(loader *l, const char *paths, ergo_error *err)
{
    const bool is_one = ergo_is_file(paths) || ergo_is_folder(paths); /* It may hold a comma. */
    const char *at = paths;
    do {
        const size_t size = is_one ? strlen(at) : strcspn(at, ",");
        ERGO_TRY(add_path(l, ergo_arena_text(&l->builder.scratch, at, size), err));
        at += size;
    } while (*at++);
    for (size_t i = 0; i < l->named.count; i++) {
        const ergo_source *source = &l->named.items[i];
        ERGO_TRY(ergo_is_folder(source->path) ? read_folder(l, source, err)
                                              : read_file(l, *source, err));
    }
    /* An empty document is valid Turtle, but an empty table is a mistake. */
    if (!l->builder.triples.count && !l->builder.cell_count && !l->has_turtle)
        return ergo_fail(err, ERGO_INVALID, "%s holds no triples, and no rows under a header",
                         paths);
    return ERGO_OK;
}

ergo_status ergo_graph_load(const char *paths, ergo_graph **out, ergo_error *err)
{
    if (ergo_is_built_file(paths))
        return ergo_graph_map(paths, out, err);
    loader l = {.manifests = json_array()};
    ergo_status status = ergo_builder_start(&l.builder, err);
    if (status == ERGO_OK)
        status = read_paths(&l, paths, err);
    status = ergo_builder_conclude(&l.builder, status, out, err);
    for (size_t i = 0; status == ERGO_OK && i < json_array_size(l.manifests); i++)
        status = ergo_check_manifest(*out, json_array_get(l.manifests, i), err);
    json_decref(l.manifests);
    if (status != ERGO_OK) {
        ergo_graph_free(*out);
        *out = NULL;
    }
    return status;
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
        ergo_add_cells(builder, cells + 3 * i, &(ergo_source){.name = "triples"}, i + 1);
    return ERGO_OK;
}

ergo_status ergo_graph_from_triples(const char *const *cells, size_t count, ergo_graph **out,
                                    ergo_error *err)
{
    ergo_builder builder;
    ergo_status status = ergo_builder_start(&builder, err);
    if (status == ERGO_OK)
        status = read_cells(&builder, cells, count, err);
    status = ergo_builder_conclude(&builder, status, out, err);
    if (status == ERGO_TOO_LONG)
        snprintf(err->pointer, sizeof err->pointer, "/triples");
    return status;
}
