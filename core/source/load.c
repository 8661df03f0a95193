#include "core/source/load.h"

#include <stdio.h>

#include "core/base/activity.h"
#include "core/base/utf8.h"
#include "core/import/finish.h"
#include "core/import/triples.h"
#include "core/source/files.h"
#include "core/source/live_graph.h"
#include "core/source/manifest.h"
#include "core/source/vocabulary.h"
#include "core/store/built.h"

/* The last step of opening any graph that may have a manifest, whose `status` is so far. */
static ergo_status learn(ergo_status status, ergo_graph **graph, ergo_error *err)
{
    if (status == ERGO_OK)
        status = ergo_learn_vocabulary(*graph, err);
    if (status != ERGO_OK) {
        ergo_graph_free(*graph);
        *graph = NULL;
    }
    return status;
}

static ergo_status load(const ergo_places *places, const char *paths, bool may_be_live,
                        ergo_graph **out, ergo_error *err)
{
    ergo_builder builder;
    const bool is_uri = ergo_is_database_uri(paths);
    json_t *manifests =
        is_uri ? json_pack("[{so}]", "database", json_string_nocheck(paths)) : json_array();
    ergo_status status = ergo_builder_start(&builder, err);
    if (status == ERGO_OK && !manifests)
        status = ergo_fail_memory(err);
    if (status == ERGO_OK && !is_uri)
        status = ergo_read_paths(&builder, places, paths, manifests, err);
    json_t *first = json_array_get(manifests, 0);
    if (status == ERGO_OK && json_object_get(first, "database")) {
        ergo_finish_graph(&builder, ERGO_INVALID, out, err); /* Only to release it. */
        status = may_be_live ? ergo_live_graph_open(first, out, err)
                             : ergo_fail(err, ERGO_INVALID,
                                         "this needs all of a graph's data, and a live database "
                                         "keeps its own; give its tables as files");
    } else {
        status = ergo_finish_graph(&builder, status, out, err);
    }
    for (size_t i = 0; status == ERGO_OK && i < json_array_size(manifests); i++)
        status = ergo_check_manifest(*out, json_array_get(manifests, i), err);
    json_decref(manifests);
    return learn(status == ERGO_OK ? ergo_stamp_vocabulary(*out, err) : status, out, err);
}

static ergo_status open_paths(const char *paths, bool may_be_live, ergo_graph **out,
                              ergo_error *err)
{
    ergo_activity_begin();
    const ergo_status status = ergo_is_built_file(paths)
                                   ? learn(ergo_graph_map(paths, out, err), out, err)
                                   : load(&(ergo_places){0}, paths, may_be_live, out, err);
    ergo_activity_end();
    return status;
}

ergo_status ergo_graph_load(const char *paths, ergo_graph **out, ergo_error *err)
{
    return open_paths(paths, false, out, err);
}

ergo_status ergo_graph_open(const char *paths, ergo_graph **out, ergo_error *err)
{
    return open_paths(paths, true, out, err);
}

ergo_status ergo_graph_from_manifest(json_t *manifest, const char *place, ergo_graph **out,
                                     ergo_error *err)
{
    return load(&(ergo_places){.manifest = manifest}, place, false, out, err);
}

ergo_status ergo_graph_from_files(const ergo_given_file *files, size_t count, ergo_graph **out,
                                  ergo_error *err)
{
    *out = NULL;
    if (!count)
        return ergo_fail(err, ERGO_INVALID, "there are no files; give at least one");
    return load(&(ergo_places){files, .count = count}, ".", false, out, err);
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
    status = ergo_finish_graph(&builder, status, out, err);
    if (status == ERGO_TOO_LONG)
        snprintf(err->pointer, sizeof err->pointer, "/triples");
    return status;
}
