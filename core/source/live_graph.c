#include "core/source/live_graph.h"

#include <stdlib.h>
#include <string.h>

#include "core/import/finish.h"
#include "core/remote/sample.h"
#include "core/remote/schema.h"
#include "core/source/live_settings.h"
#include "core/source/live_tables.h"
#include "core/source/manifest.h"
#include "core/source/vocabulary.h"

static void close_live(struct ergo_catalogue *catalogue)
{
    ergo_live *live = (ergo_live *)catalogue;
    ergo_database_close(live->database);
    json_decref(live->manifest);
    ergo_arena_free(&live->arena);
    free(live);
}

/* In a sample of many rows' links, each may happen to lead to a row of its own. */
static void allow_for_sampling(const ergo_live *live, ergo_graph *graph)
{
    ERGO_EACH (relation, graph->relations)
        for (size_t t = 0; t < live->catalogue.tables.count; t++) {
            const ergo_live_table *table = &live->catalogue.tables.items[t];
            if (relation->kind != ERGO_NODE || !relation->table || live->samples[t].is_whole ||
                strcmp(relation->table, table->name) != 0)
                continue;
            const uint32_t c =
                relation->column ? ergo_live_column_named(table, relation->column) : ERGO_NONE;
            const bool is_one_to_one =
                c != ERGO_NONE && (c == table->key || table->columns.items[c].is_unique);
            for (size_t end = relation->column != NULL; !is_one_to_one && end < 2; end++)
                relation->holders[end] -=
                    relation->holders[end] == relation->triples && relation->triples > 1;
        }
}

static ergo_status build(ergo_catalogue *catalogue, const ergo_sought *sought,
                         const ergo_found *found, ergo_graph **out, ergo_error *err)
{
    const ergo_live *live = (const ergo_live *)catalogue;
    ergo_builder builder;
    ergo_status status = ergo_builder_start(&builder, err);
    if (status == ERGO_OK) {
        builder.graph->catalogue = catalogue;
        ergo_name_by_manifest(&builder, live->manifest);
        status = ergo_add_live_tables(&builder, live, sought, found, err);
    }
    for (size_t i = 0; status == ERGO_OK && !found && i < live->notes.count; i++)
        ergo_note(&builder, "%s", live->notes.items[i]);
    for (size_t i = 0; status == ERGO_OK && !found && i < live->warnings.count; i++)
        ergo_warn(&builder, "%s", live->warnings.items[i]);
    ERGO_TRY(ergo_finish_graph(&builder, status, out, err));
    allow_for_sampling(live, *out);
    return ERGO_OK;
}

/* Add a row for the id, if it is a row's, or "TABLE.COLUMN=VALUE". */
static ergo_status sample_id(ergo_live *live, const char *id, ergo_error *err)
{
    for (size_t t = 0; t < live->catalogue.tables.count; t++) {
        const ergo_live_table *table = &live->catalogue.tables.items[t];
        const size_t size = strlen(table->name);
        if (strncmp(id, table->name, size) != 0 || !id[size])
            continue;
        const char *rest = id + size + 1, *sign = id[size] == '.' ? strchr(rest, '=') : NULL;
        const char *value = sign ? sign + 1 : rest;
        const uint32_t c =
            sign ? ergo_live_column_named(
                       table, ergo_arena_text(&live->arena, rest, (size_t)(sign - rest)))
            : id[size] == '/' ? table->key
                              : ERGO_NONE;
        if (c == ERGO_NONE || !table->columns.items[c].type->key_type)
            continue;
        ergo_names keys = {0};
        ergo_names_add(&live->arena, &keys, value, strlen(value));
        ERGO_TRY(ergo_sample_keys(live, t, c, &keys, err));
    }
    return ERGO_OK;
}

/* The sample must have whatever the manifest names. A row's label can come only from its columns.
 */
static ergo_status sample_named_rows(ergo_live *live, ergo_error *err)
{
    json_t *labels = json_object_get(live->manifest, "labels");
    json_t *aliases = json_object_get(live->manifest, "aliases");
    const char *key;
    for (void *it = json_object_iter(labels); it; it = json_object_iter_next(labels, it))
        if (ergo_live_table_of(&live->catalogue, json_object_iter_key(it), &key))
            return ergo_fail(err, ERGO_INVALID,
                             "\"labels\" has the row \"%.120s\", and in a database its columns "
                             "label it; give it an alias",
                             json_object_iter_key(it));
    for (void *it = json_object_iter(aliases); it; it = json_object_iter_next(aliases, it))
        ERGO_TRY(sample_id(live, json_object_iter_key(it), err));
    ergo_sought named = {0};
    ergo_seek_things(&live->arena, json_object_get(live->manifest, "examples"), &named);
    for (uint32_t i = 0; i < ergo_names_count(&named.ids); i++)
        ERGO_TRY(sample_id(live, ergo_names_text(&named.ids, i), err));
    return ERGO_OK;
}

static ergo_status tell_of_samples(ergo_live *live, ergo_error *err)
{
    size_t rows = 0;
    for (size_t t = 0; t < live->catalogue.tables.count; t++) {
        const ergo_live_table *table = &live->catalogue.tables.items[t];
        const ergo_sample *sample = &live->samples[t];
        rows += sample->rows.count;
        if (!sample->rows.count)
            ERGO_LIVE_REMARK(live, notes, "%s has no rows to read, so it cannot be asked about",
                             table->name);
        else if (!sample->is_whole)
            ERGO_LIVE_REMARK(live, notes, "the counts for %s are of a sample of %zu rows",
                             table->name, sample->rows.count);
    }
    return rows ? ergo_arena_check(&live->arena, err)
                : ergo_fail(err, ERGO_INVALID,
                            "the database has no table with rows that its role may read%s%s",
                            live->warnings.count ? ": " : "; GRANT SELECT on some",
                            live->warnings.count ? live->warnings.items[0] : "");
}

static ergo_status read_database(ergo_live *live, ergo_error *err)
{
    ERGO_TRY(ergo_database_open(json_string_value(json_object_get(live->manifest, "database")),
                                &live->database, err));
    ERGO_TRY(ergo_read_catalogue(live, ergo_opening_patience(), err));
    ERGO_TRY(ergo_apply_live_settings(live, err));
    ERGO_TRY(ergo_take_samples(live, err));
    ERGO_TRY(ergo_settle_live_tables(live, err));
    ERGO_TRY(sample_named_rows(live, err));
    ergo_prepare_lookups(live);
    return tell_of_samples(live, err);
}

ergo_status ergo_live_graph_open(json_t *manifest, ergo_graph **out, ergo_error *err)
{
    *out = NULL;
    ergo_live *live = calloc(1, sizeof *live);
    if (!live)
        return ergo_fail_memory(err);
    live->manifest = json_incref(manifest);
    ergo_status status = read_database(live, err);
    if (status == ERGO_OK)
        status = build(&live->catalogue, NULL, NULL, out, err);
    if (status == ERGO_OK)
        (*out)->let_go = close_live;
    else
        close_live(&live->catalogue);
    return status;
}

void ergo_seek_things(ergo_arena *arena, json_t *plan, ergo_sought *sought)
{
    const json_t *id = json_object_get(plan, "thing");
    if (json_is_string(id) && ergo_names_count(&sought->ids) < ERGO_MAX_PLAN_SIZE)
        ergo_names_add(arena, &sought->ids, json_string_value(id), json_string_length(id));
    for (size_t i = 0; i < json_array_size(plan); i++)
        ergo_seek_things(arena, json_array_get(plan, i), sought);
    for (void *it = json_object_iter(plan); it; it = json_object_iter_next(plan, it))
        ergo_seek_things(arena, json_object_iter_value(it), sought);
}

ergo_status ergo_live_graph_widen(const ergo_graph *graph, ergo_patience patience,
                                  const ergo_sought *sought, ergo_graph **out, ergo_error *err)
{
    *out = NULL;
    ergo_arena arena = {0};
    ergo_found found;
    ergo_status status = ergo_look_up(ergo_live_of(graph), patience, sought, &arena, &found, err);
    if (status == ERGO_OK && found.is_news)
        status = build(graph->catalogue, sought, &found, out, err);
    if (*out) {
        memcpy((*out)->info.version, graph->info.version, sizeof graph->info.version);

        status = ergo_learn_vocabulary(*out, err);
    }
    if (*out && status == ERGO_INVALID) {
        ergo_error_prefix(err, "the database no longer fits the manifest");
        status = err->status = ERGO_UNAVAILABLE;
    }
    ergo_arena_free(&arena);
    return status;
}
