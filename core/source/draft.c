#include "core/source/draft.h"

#include <limits.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/json_read.h"
#include "core/source/column_names.h"
#include "core/source/load.h"
#include "core/source/manifest.h"
#include "core/store/built.h"
#include "core/store/labels.h"
#include "core/store/summary.h"

/* To state a guess is not always to leave things as they were: a column that is said to be of dates
 * is read harder for them. So less and less is stated, until the graph comes out the same. */
typedef enum { EVERYTHING, NO_TYPES, NO_SETTINGS } detail;

typedef struct {
    ergo_arena arena;
    const ergo_graph *graph;
    const char *home; /* The manifest's folder, as a real path that ends in "/". */
    detail detail;
} drafter;

/* These take `value` over. */
static void put(drafter *d, json_t *object, const char *key, json_t *value)
{
    d->arena.failed |= json_object_set_new(object, key, value) != 0;
}

static void append(drafter *d, json_t *list, json_t *value)
{
    d->arena.failed |= json_array_append_new(list, value) != 0;
}

static void put_within(drafter *d, json_t *entry, const char *setting, const char *key,
                       const char *text)
{
    if (!json_object_get(entry, setting))
        put(d, entry, setting, json_object());
    put(d, json_object_get(entry, setting), key, json_string(text));
}

/* The real path of the folder that is `path`, or that holds it; it ends in "/". */
static const char *real_folder(ergo_arena *arena, const char *path, bool is_folder)
{
    char real[PATH_MAX];
    const char *folder =
        is_folder ? path : ergo_arena_format(arena, "%.*s.", (int)(basename(path) - path), path);
    return realpath(folder, real) ? ergo_arena_format(arena, "%s%s", real, real[1] ? "/" : "") : "";
}

/* From the manifest, if it lies in the manifest's folder; else whole. */
static const char *path_from_home(drafter *d, const char *path)
{
    const bool is_folder = ergo_is_folder(path);
    const char *whole =
        ergo_arena_format(&d->arena, "%s%s", real_folder(&d->arena, path, is_folder),
                          is_folder ? "" : basename(path));
    const char *rest =
        strncmp(whole, d->home, strlen(d->home)) == 0 ? whole + strlen(d->home) : whole;
    return *rest ? rest : ".";
}

/* A type would silence the doubts about a column's cells, so a column that has any gets none. */
static void put_column(drafter *d, json_t *entry, const json_t *column)
{
    const char *name = ergo_text_at(column, "name");
    const json_t *link = json_object_get(column, "link");
    const char *id = ergo_text_at(column, "relation");
    const uint32_t relation = ergo_relation_with_id(d->graph, id, strlen(id));
    const ergo_relation *values =
        relation == ERGO_NONE ? NULL : &d->graph->relations.items[relation];
    if (json_is_object(link) && !json_object_get(link, "columns"))
        put_within(d, entry, "links", name,
                   ergo_arena_format(&d->arena, "%s.%s", ergo_text_at(link, "table"),
                                     ergo_text_at(link, "column")));
    if (!values || values->remark || values->unread_amounts || d->detail != EVERYTHING)
        return;
    put_within(d, entry, "types", name, ergo_text_at(column, "datatype"));
    if (values->unit)
        put_within(d, entry, "units", name, values->unit);
}

static void put_table(drafter *d, json_t *entry, const json_t *table)
{
    const json_t *columns = json_object_get(table, "columns");
    if (*ergo_text_at(table, "class"))
        put(d, entry, "key", json_deep_copy(json_object_get(table, "key")));
    if (json_array_size(json_object_get(table, "label")))
        put(d, entry, "label", json_deep_copy(json_object_get(table, "label")));
    for (size_t c = 0; c < json_array_size(columns); c++)
        put_column(d, entry, json_array_get(columns, c));
}

/* If `name` is that of the file at `path`, what follows it: "" or "[sheet]". Else NULL. */
static const char *after_file(const char *name, const char *path)
{
    for (const char *tail = path; *tail; tail++) {
        const size_t size = strlen(tail);
        if ((tail == path || tail[-1] == '/') && strncmp(name, tail, size) == 0 &&
            (!name[size] || name[size] == '['))
            return name + size;
    }
    return NULL;
}

/* An entry for the file, or one for each sheet. Its settings are for the first table in it. */
static void add_entries(drafter *d, json_t *files, const char *path)
{
    const json_t *read = json_object_get(d->graph->about, "files");
    const json_t *tables = json_object_get(d->graph->about, "tables");
    json_t *entry = json_pack("{ss}", "path", path_from_home(d, path));
    for (size_t f = 0; f < json_array_size(read); f++) {
        const json_t *it = json_array_get(read, f);
        if (!after_file(ergo_text_at(it, "name"), path) || !*ergo_text_at(it, "delimiter"))
            continue;
        put(d, entry, "encoding", json_string(ergo_text_at(it, "encoding")));
        put(d, entry, "delimiter", json_string(ergo_text_at(it, "delimiter")));
    }
    ergo_names seen = {0};
    for (size_t t = 0; t < json_array_size(tables); t++) {
        const json_t *table = json_array_get(tables, t);
        const char *sheet = after_file(ergo_text_at(table, "file"), path);
        const uint32_t before = ergo_names_count(&seen);
        if (!sheet || ergo_names_add(&d->arena, &seen, sheet, strlen(sheet)) != before)
            continue;
        json_t *own = json_deep_copy(entry);
        if (strlen(sheet) > 2)
            put(d, own, "sheet", json_stringn(sheet + 1, strlen(sheet) - 2));
        put_table(d, own, table);
        append(d, files, own);
    }
    if (!ergo_names_count(&seen))
        append(d, files, json_incref(entry));
    json_decref(entry);
}

/* A folder stays listed, so that a file which is added to it is still read. */
static json_t *list_files(drafter *d, const char *paths)
{
    json_t *files = json_array();
    for (size_t i = 0; d->detail != NO_SETTINGS && i < d->graph->inputs.count; i++)
        add_entries(d, files, d->graph->inputs.items[i].path);
    const bool is_one = ergo_is_file(paths) || ergo_is_folder(paths);
    for (size_t size; *paths; paths += size + (paths[size] != '\0')) {
        const char *path =
            ergo_arena_text(&d->arena, paths, size = is_one ? strlen(paths) : strcspn(paths, ","));
        const bool has_main = d->graph->inputs.count == 1 &&
                              strncmp(basename(d->graph->inputs.items->path), "graph.t", 7) == 0;
        if (has_main ? d->detail == NO_SETTINGS : d->detail == NO_SETTINGS || ergo_is_folder(path))
            append(d, files,
                   json_string(path_from_home(d, has_main ? d->graph->inputs.items->path : path)));
    }
    return files;
}

/* Those that are more than the column's own name in words. */
static json_t *list_labels(drafter *d)
{
    json_t *labels = json_object();
    ergo_chars buffer = {0};
    ERGO_EACH (it, d->graph->relations)
        if (it->column && it->kind != ERGO_NODE &&
            strcasecmp(ergo_name_from_id(&d->arena, &buffer, it->column, true),
                       it->caption.label) != 0)
            put(d, labels, it->caption.id, json_string(it->caption.label));
    return labels;
}

/* The same facts, with the same doubts about them. */
static bool gives_same_graph(const ergo_graph *graph, json_t *manifest, const char *place)
{
    ergo_graph *again;
    if (ergo_graph_from_manifest(manifest, place, &again, &(ergo_error){0}) != ERGO_OK)
        return false;
    json_t *a = ergo_graph_summary(graph, SIZE_MAX, false),
           *b = ergo_graph_summary(again, SIZE_MAX, false);
    const bool is_same = json_equal(a, b);
    json_decref(a);
    json_decref(b);
    ergo_graph_free(again);
    return is_same;
}

static ergo_status check_source(const ergo_graph *graph, const char *paths, ergo_error *err)
{
    if (ergo_is_built_file(paths) || !graph->inputs.count)
        return ergo_fail(err, ERGO_INVALID,
                         "a manifest is written for data files, and this is none");
    ERGO_EACH (it, graph->inputs) {
        json_t *manifest;
        if (!ergo_is_file(it->path))
            return ergo_fail(err, ERGO_INVALID, "%s is no file that a manifest can name", it->path);
        ERGO_TRY(ergo_open_manifest(&(ergo_source){.path = it->path}, &manifest, err));
        json_decref(manifest);
        if (manifest)
            return ergo_fail(err, ERGO_INVALID, "%s is a manifest already; edit it", it->path);
    }
    return ERGO_OK;
}

ergo_status ergo_draft_manifest(const ergo_graph *graph, const char *paths, const char *place,
                                ergo_draft *out, ergo_error *err)
{
    static const char *const left_out[] = {NULL, "types and units", "the files' settings"};
    *out = (ergo_draft){0};
    ERGO_TRY(check_source(graph, paths, err));
    drafter d = {.graph = graph};
    d.home = real_folder(&d.arena, place, false);
    for (;; d.detail++) {
        json_decref(out->manifest);
        *out =
            (ergo_draft){json_pack("{si so}", "format_version", 1, "files", list_files(&d, paths)),
                         left_out[d.detail]};
        if (d.detail == NO_SETTINGS || d.arena.failed ||
            gives_same_graph(graph, out->manifest, place))
            break;
    }
    put(&d, out->manifest, "labels", list_labels(&d));
    put(&d, out->manifest, "define", json_object());
    put(&d, out->manifest, "aliases", json_object());
    put(&d, out->manifest, "examples", json_array());
    const ergo_status status = ergo_arena_check(&d.arena, err);
    ergo_arena_free(&d.arena);
    return status;
}
