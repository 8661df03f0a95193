/* ergo graph info, init, build and export */
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/import/formats.h"
#include "core/import/records.h"
#include "core/plan/definition_views.h"
#include "core/source/draft.h"
#include "core/source/load.h"
#include "core/store/rdf.h"
#include "core/store/save.h"
#include "core/store/sqlite_export.h"
#include "core/store/summary.h"
#include "server/api/json.h"
#include "server/cli/commands.h"
#include "server/cli/print.h"
#include "server/cli/terminal.h"
#include "server/log.h"

enum { MOST_FOR_PEOPLE = 200 };

typedef void (*item_printer)(const json_t *item);

static void print_section(const char *title, const json_t *items, size_t total, item_printer print)
{
    const size_t count = json_array_size(items);
    if (count)
        printf("\n%s\n", title);
    for (size_t i = 0; i < count; i++) {
        fputs("  ", stdout);
        print(json_array_get(items, i));
        putchar('\n');
    }
    if (total > count)
        printf("  and %zu more, which --json lists\n", total - count);
}

static const char *counted(const json_t *object, const char *key, const char *one, char text[64])
{
    const double count = ergo_json_number_at(object, key);
    snprintf(text, 64, "%.0f %s", count, count == 1 ? one : key);
    return text;
}

/* "3 rows" or "1 row", for the member "rows". It lasts to the end of the block. */
#define COUNTED(object, key, one) counted(object, key, one, (char[64]){0})

static void print_text(const json_t *item)
{
    if (json_is_string(item))
        ergo_print("%s", json_string_value(item));
}

static void print_file(const json_t *file)
{
    const char *delimiter = ergo_json_string_at(file, "delimiter");
    ergo_print("%s: %s, ", ergo_json_string_at(file, "name"), ergo_json_string_at(file, "format"));
    if (*delimiter)
        printf("%s-separated, ", ergo_delimiter_name(*delimiter));
    ergo_print("%s, %s", ergo_json_string_at(file, "encoding"), COUNTED(file, "rows", "row"));
}

static void print_table(const json_t *table)
{
    const char *key = ergo_json_string_at(table, "key");
    const json_t *columns = json_object_get(table, "columns");
    const json_t *label = json_object_get(table, "label");
    ergo_print("%s: ", ergo_json_string_at(table, "name"));
    if (json_is_object(json_object_get(table, "hop")))
        fputs("joins two tables in one hop; ", stdout);
    ergo_print("%s%s; ", *key ? "key " : "no key", key);
    fputs(json_array_size(label) ? "rows are named by " : "rows have no names", stdout);
    for (size_t i = 0; i < json_array_size(label); i++) {
        fputs(i ? " and " : "", stdout);
        print_text(json_array_get(label, i));
    }
    for (size_t c = 0; c < json_array_size(columns); c++) {
        const json_t *column = json_array_get(columns, c), *link = json_object_get(column, "link");
        if (json_is_object(link)) {
            fputs("\n    ", stdout);
            ergo_print("%s links to %s.%s", ergo_json_string_at(column, "name"),
                       ergo_json_string_at(link, "table"), ergo_json_string_at(link, "column"));
        }
        if (json_is_true(json_object_get(column, "hidden"))) {
            fputs("\n    ", stdout);
            ergo_print("%s is hidden", ergo_json_string_at(column, "name"));
        }
    }
}

static void print_class(const json_t *class)
{
    ergo_print("%-24s %9.0f  %s", ergo_json_string_at(class, "label"),
               ergo_json_number_at(class, "members"), ergo_json_string_at(class, "id"));
}

static void print_relation(const json_t *relation)
{
    ergo_print("%-24s %9.0f  %-8s %s", ergo_json_string_at(relation, "label"),
               ergo_json_number_at(relation, "triples"), ergo_json_string_at(relation, "objects"),
               ergo_json_string_at(relation, "id"));
    if (json_object_get(relation, "definition"))
        ergo_print(" = %s", ergo_json_string_at(relation, "definition"));
}

static void print_summary(const json_t *summary)
{
    const json_t *sizes = json_object_get(summary, "sizes");
    if (json_object_get(summary, "live"))
        puts("A live database. These counts are of the sample by which questions are read.");
    printf("%s, %s, %s, %s; version %s\n", COUNTED(sizes, "nodes", "node"),
           COUNTED(sizes, "triples", "triple"), COUNTED(sizes, "relations", "relation"),
           COUNTED(sizes, "classes", "class"), ergo_json_string_at(summary, "version"));
    print_section("Files", json_object_get(summary, "files"), 0, print_file);
    print_section("Tables", json_object_get(summary, "tables"), 0, print_table);
    print_section("Classes: label, members, id", json_object_get(summary, "classes"),
                  (size_t)ergo_json_number_at(sizes, "classes"), print_class);
    print_section("Relations: label, triples, objects, id", json_object_get(summary, "relations"),
                  (size_t)ergo_json_number_at(sizes, "relations"), print_relation);
    print_section("Questions to try", json_object_get(summary, "sample_questions"), 0, print_text);
    print_section("Notes", json_object_get(summary, "notes"), 0, print_text);
    print_section("Warnings", json_object_get(summary, "warnings"), 0, print_text);
}

static ergo_status load(const char *paths, bool may_be_live, ergo_graph **out, ergo_error *err)
{
    ergo_progress_show("Reading the graph");
    const ergo_status status = (may_be_live ? ergo_graph_open : ergo_graph_load)(paths, out, err);
    ergo_progress_end();
    return status;
}

ergo_status ergo_command_graph_info(const ergo_config *config, ergo_error *err)
{
    ergo_graph *graph;
    ERGO_TRY(load(config->operand, true, &graph, err));
    json_t *summary = ergo_graph_summary(graph, config->json ? SIZE_MAX : MOST_FOR_PEOPLE, true);
    ergo_status status = summary ? ERGO_OK : ergo_fail_memory(err);
    if (summary && config->json)
        status = ergo_print_json(summary, err);
    else if (summary)
        print_summary(summary);
    json_decref(summary);
    ergo_graph_free(graph);
    return status;
}

static ergo_status load_aloud(const char *paths, ergo_graph **out, ergo_error *err)
{
    ERGO_TRY(load(paths, false, out, err));
    for (size_t i = 0; ergo_graph_warning(*out, i); i++)
        ergo_log("warning: %s", ergo_graph_warning(*out, i));
    return ERGO_OK;
}

/* Beside the first path: "data/books.ttl.gz" gives "data/books.ergo", and "shop/" "shop.ergo". */
static const char *usual_output(ergo_arena *arena, const char *paths, const char *ending)
{
    size_t size =
        ergo_is_file(paths) || ergo_is_folder(paths) ? strlen(paths) : strcspn(paths, ",");
    while (size > 1 && paths[size - 1] == '/')
        size--;
    const char *path = ergo_arena_text(arena, paths, size), *name = basename(path);
    const char *stem = ergo_is_folder(path) ? name : ergo_path_stem(arena, path);
    if (!stem[strspn(stem, ".-")])
        return ergo_arena_format(arena, "graph%s", ending);
    return ergo_arena_format(arena, "%.*s%s%s", (int)(name - path), path, stem, ending);
}

static void write_text(FILE *file, const void *text)
{
    fprintf(file, "%s\n", (const char *)text);
}

static ergo_status write_manifest(const ergo_graph *graph, const char *paths, const char *output,
                                  ergo_error *err)
{
    ergo_draft draft;
    ergo_status status = ergo_draft_manifest(graph, paths, output, &draft, err);
    char *text = status == ERGO_OK ? json_dumps(draft.manifest, JSON_INDENT(2)) : NULL;
    if (status == ERGO_OK)
        status = text ? ergo_file_replace(output, ergo_graph_audience(graph, output), write_text,
                                          text, err)
                      : ergo_fail_memory(err);
    if (status == ERGO_OK && draft.left_out)
        ergo_log("warning: it leaves out %s, which would be read differently if they were stated",
                 draft.left_out);
    if (status == ERGO_OK) {
        ergo_print("%s: a manifest to edit; give it to --graph", output);
        putchar('\n');
    }
    free(text);
    json_decref(draft.manifest);
    return status;
}

ergo_status ergo_command_graph_init(const ergo_config *config, ergo_error *err)
{
    const char *paths = config->operand;
    ergo_arena arena = {0};
    const char *output =
        config->output ? config->output
        : ergo_is_folder(paths)
            ? ergo_arena_format(&arena, "%s%sgraph.json", paths, *basename(paths) ? "/" : "")
            : usual_output(&arena, paths, ".graph.json");
    ergo_graph *graph = NULL;
    ergo_status status = ergo_arena_check(&arena, err);
    if (status == ERGO_OK && lstat(output, &(struct stat){0}) == 0)
        status = ergo_fail(err, ERGO_IO, "%s is there already; edit it, or choose another --output",
                           output);
    if (status == ERGO_OK)
        status = load_aloud(paths, &graph, err);
    if (status == ERGO_OK)
        status = write_manifest(graph, paths, output, err);
    ergo_graph_free(graph);
    ergo_arena_free(&arena);
    return status;
}

ergo_status ergo_command_graph_build(const ergo_config *config, ergo_error *err)
{
    ergo_graph *graph;
    ERGO_TRY(load_aloud(config->operand, &graph, err));
    ergo_arena arena = {0};
    const char *output =
        config->output ? config->output : usual_output(&arena, config->operand, ".ergo");
    ergo_status status = ergo_arena_check(&arena, err);
    if (status == ERGO_OK)
        status = ergo_graph_save(graph, output, err);
    const ergo_graph_info info = ergo_graph_describe(graph);
    if (status == ERGO_OK) {
        ergo_print("%s: %zu triples, version %s", output, info.triples, info.version);
        putchar('\n');
    }
    ergo_arena_free(&arena);
    ergo_graph_free(graph);
    return status;
}

static ergo_status export_sqlite(const ergo_graph *graph, const char *path, ergo_error *err)
{
    ergo_arena arena = {0};
    const char *const *views = ergo_definition_views(&arena, graph);
    const ergo_status status =
        views ? ergo_graph_export_sqlite(graph, views, path, err) : ergo_fail_memory(err);
    ergo_arena_free(&arena);
    return status;
}

ergo_status ergo_command_graph_export(const ergo_config *config, ergo_error *err)
{
    ergo_graph *graph;
    ERGO_TRY(load_aloud(config->operand, &graph, err));
    const ergo_status status = config->output ? export_sqlite(graph, config->output, err)
                                              : ergo_graph_export(graph, stdout, err);
    ergo_graph_free(graph);
    return status;
}
