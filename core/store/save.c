#include "core/store/save.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/file.h"
#include "core/store/built.h"
#include "core/store/index.h"
#include "core/store/packed_file.h"

typedef struct {
    const char *tag;
    const void *bytes;
    size_t size;
} part;

typedef struct {
    ergo_built_header header;
    ergo_built_section *sections;
    const part *parts;
} layout;

/* An ERGO_VEC as a part. */
#define ARRAY(tag, vec)                                     \
    {                                                       \
        tag, (vec).items, (vec).count * sizeof *(vec).items \
    }

/* Pass all that follows the checksum to the file, or if there is none, to the checksum. */
static uint32_t emit(const layout *l, FILE *file)
{
    static const char zeros[ERGO_BUILT_ALIGNMENT];
    const size_t count = l->header.sections, start = offsetof(ergo_built_header, size);
    uLong checksum = 0;
    size_t at = start;
    for (size_t i = 0; i < 2 + 2 * count; i++) {
        part piece = {.bytes = &l->header.size, .size = sizeof l->header - start};
        if (i == 1)
            piece = (part){.bytes = l->sections, .size = count * sizeof *l->sections};
        else if (i)
            piece = i % 2 ? l->parts[i / 2 - 1]
                          : (part){.bytes = zeros, .size = l->sections[i / 2 - 1].offset - at};
        at += piece.size;
        if (piece.size && file)
            fwrite(piece.bytes, 1, piece.size, file);
        else if (piece.size)
            checksum = crc32_z(checksum, piece.bytes, piece.size);
    }
    return (uint32_t)checksum;
}

static void fill(FILE *file, const void *context)
{
    const layout *l = context;
    fwrite(&l->header, 1, offsetof(ergo_built_header, size), file);
    emit(l, file);
}

static ergo_status write_parts(ergo_arena *arena, const part *parts, size_t count, const char *path,
                               ergo_audience audience, ergo_error *err)
{
    layout l = {.header = {.format_version = ERGO_BUILT_VERSION,
                           .index_version = ERGO_INDEX_VERSION,
                           .sections = (uint32_t)count},
                .sections = ERGO_NEW(arena, ergo_built_section, count),
                .parts = parts};
    if (!l.sections || arena->failed)
        return ergo_fail_memory(err);
    memcpy(l.header.magic, ERGO_BUILT_MAGIC, sizeof l.header.magic);
    l.header.size = sizeof l.header + count * sizeof *l.sections;
    for (size_t i = 0; i < count; i++) {
        memcpy(l.sections[i].tag, parts[i].tag, strlen(parts[i].tag));
        l.sections[i].offset = l.header.size + -l.header.size % ERGO_BUILT_ALIGNMENT;
        l.sections[i].size = parts[i].size;
        l.header.size = l.sections[i].offset + parts[i].size;
    }
    l.header.checksum = emit(&l, NULL);
    return ergo_file_replace(path, audience, fill, &l, err);
}

/* Release it with free(). */
static char *about_text(const ergo_graph *graph)
{
    json_t *relations = json_array();
    for (size_t r = 0; r < graph->relations.count; r++) {
        const ergo_relation *it = &graph->relations.items[r];
        json_t *json = json_pack("{ss si ss* ss* ss* ss* ss* ss* sI si}", "id", it->caption.id,
                                 "meaning", (int)it->meaning, "table", it->table, "column",
                                 it->column, "remark", it->remark, "unit", it->unit, "derived_from",
                                 it->derived_from, "language", it->language, "unread_amounts",
                                 (json_int_t)it->unread_amounts, "scale", it->scale);
        json_array_append_new(relations, json);
    }
    json_t *packed = graph->packed.tables.count ? ergo_packed_to_json(&graph->packed) : NULL;
    const bool whole = json_array_size(relations) == graph->relations.count &&
                       (packed || !graph->packed.tables.count);
    json_t *about = json_pack("{ss sI so sO so*}", "version", graph->info.version, "stated_names",
                              (json_int_t)graph->stated_names, "relations", relations, "reading",
                              graph->about, "packed", packed);
    char *text = about && whole ? json_dumps(about, JSON_COMPACT) : NULL;
    json_decref(about);
    return text;
}

static ergo_built_relation built_relation(const ergo_relation *it)
{
    return (ergo_built_relation){it->triples,
                                 {it->holders[0], it->holders[1]},
                                 it->least,
                                 it->most,
                                 it->twin,
                                 it->example,
                                 {it->offered[0], it->offered[1]},
                                 it->literal,
                                 it->ordered,
                                 it->temporal,
                                 it->kinds,
                                 (uint8_t)it->kind,
                                 it->periods};
}

static ergo_status write_graph(ergo_arena *arena, const ergo_graph *graph, const char *about,
                               const char *path, ergo_error *err)
{
    ERGO_VEC(ergo_built_relation) relations = {0};
    ERGO_VEC(ergo_built_class) classes = {0};
    ergo_u32s members = {0};
    for (size_t r = 0; r < graph->relations.count; r++)
        ERGO_PUSH(arena, &relations, built_relation(&graph->relations.items[r]));
    for (size_t c = 0; c < graph->classes.count; c++) {
        const ergo_class *class = &graph->classes.items[c];
        ERGO_PUSH(arena, &classes,
                  (ergo_built_class){class->term, (uint32_t) class->members.count});
        for (size_t i = 0; i < class->members.count; i++)
            ERGO_PUSH(arena, &members, class->members.items[i]);
    }
    const size_t terms = ergo_names_count(&graph->terms);
    const size_t edged = graph->edged_terms;
    const ergo_chars packed = ergo_packed_arrays(arena, &graph->packed);
    const part parts[] = {
        {"about", about, strlen(about)},
        ARRAY("terms", graph->terms.bytes),
        ARRAY("terms.starts", graph->terms.starts),
        ARRAY("texts", graph->texts.bytes),
        ARRAY("texts.starts", graph->texts.starts),
        ARRAY("names", graph->names),
        {"edges", graph->edges, graph->first_edges[edged] * sizeof *graph->edges},
        {"edges.starts", graph->first_edges, (edged + 1) * sizeof *graph->first_edges},

        ARRAY("terms.slots", graph->terms.slots),
        {"labels", graph->labels, terms * sizeof *graph->labels},
        {"values", graph->values, terms * sizeof *graph->values},
        ARRAY("relations", relations),
        {"schema", graph->schema, ergo_schema_bytes(graph)},
        ARRAY("classes", classes),
        ARRAY("members", members),
        ARRAY("by_phrase", graph->by_phrase),
        ARRAY("by_word", graph->by_word),
        ARRAY("words", graph->vocabulary.bytes),
        ARRAY("words.starts", graph->vocabulary.starts),
        ARRAY("words.slots", graph->vocabulary.slots),
        ARRAY("spellings", graph->spellings),

        ARRAY("packed", packed), /* Last, so that it can be left off. */
    };
    return write_parts(arena, parts, ERGO_COUNT(parts) - !graph->packed.tables.count, path,
                       ergo_graph_audience(graph, path), err);
}

ergo_status ergo_graph_save(const ergo_graph *graph, const char *path, ergo_error *err)
{
    struct stat info;
    if (stat(path, &info) == 0 && (info.st_size || !S_ISREG(info.st_mode)) &&
        !ergo_is_built_file(path))
        return ergo_fail(err, ERGO_IO,
                         "%s is there already, and is not a built graph; choose another name",
                         path);
    ergo_arena arena = {0};
    char *about = about_text(graph);
    const ergo_status status =
        about ? write_graph(&arena, graph, about, path, err) : ergo_fail_memory(err);
    free(about);
    ergo_arena_free(&arena);
    return status;
}
