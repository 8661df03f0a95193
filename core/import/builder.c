#include "core/import/builder.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"

/* Short of the 4 GiB that a table of names holds, by more than any one line can add. */
static const size_t max_name_bytes = (size_t)3500 << 20;

ergo_status ergo_builder_start(ergo_builder *builder, ergo_error *err)
{
    *builder = (ergo_builder){.graph = calloc(1, sizeof *builder->graph)};
    if (builder->graph)
        builder->graph->about = json_pack("{s[] s[] s[] s[] s[]}", "files", "tables", "notes",
                                          "warnings", "relabelled");
    return builder->graph && builder->graph->about ? ERGO_OK : ergo_fail_memory(err);
}

ergo_status ergo_builder_check(const ergo_builder *builder, ergo_error *err)
{
    const ergo_graph *graph = builder->graph;
    if (builder->triples.count + builder->late_triples.count > ERGO_MAX_TRIPLES)
        return ergo_fail(err, ERGO_TOO_LONG,
                         "the graph has more than the limit of %d triples; split it into several "
                         "graphs",
                         ERGO_MAX_TRIPLES);
    if (builder->cell_count > ERGO_MAX_CELLS)
        return ergo_fail(err, ERGO_TOO_LONG,
                         "the tables have more than the limit of %d cells; split them into several "
                         "graphs",
                         ERGO_MAX_CELLS);
    if (graph->terms.bytes.count + builder->cells.texts.bytes.count > max_name_bytes)
        return ergo_fail(err, ERGO_TOO_LONG,
                         "the graph's distinct names and values pass the limit of %zu MiB; split "
                         "it into several graphs",
                         max_name_bytes >> 20);
    if (graph->relations.count > ERGO_MAX_RELATIONS)
        return ergo_fail(err, ERGO_TOO_LONG,
                         "there are %zu distinct relations or more; the limit is %d. The columns "
                         "of triples must be subject, relation, object",
                         graph->relations.count, ERGO_MAX_RELATIONS);
    if (builder->tables.count > ERGO_MAX_RELATIONS)
        return ergo_fail(err, ERGO_TOO_LONG, "there are more tables than the limit of %d",
                         ERGO_MAX_RELATIONS);
    const bool failed = builder->scratch.failed || builder->table_arena.failed;
    return failed || graph->arena.failed ? ergo_fail_memory(err) : ERGO_OK;
}

bool ergo_builder_has_room(const ergo_builder *builder)
{
    ergo_error ignored;
    return ergo_builder_check(builder, &ignored) == ERGO_OK;
}

uint32_t ergo_builder_term(ergo_builder *builder, ergo_term_kind kind, const char *text)
{
    const char digit = (char)('0' + kind);
    builder->key.count = 0;
    ergo_chars_add(&builder->scratch, &builder->key, &digit, 1);
    ergo_chars_put(&builder->scratch, &builder->key, text);
    return ergo_names_add(&builder->graph->arena, &builder->graph->terms,
                          ergo_chars_text(&builder->key), builder->key.count);
}

uint32_t ergo_builder_cell(ergo_builder *builder, const char *text)
{
    return ergo_builder_sized_cell(builder, text, strlen(text));
}

ergo_cell_form ergo_builder_form(ergo_builder *builder, uint32_t cell)
{
    const size_t count = ergo_names_count(&builder->cells.texts);
    if (cell == ERGO_NONE ||
        !ERGO_RESERVE(&builder->table_arena, &builder->forms, count - builder->forms.count))
        return ERGO_CELL_BLANK;
    builder->forms.count = count;
    uint8_t *form = &builder->forms.items[cell];
    *form = *form ? *form : (uint8_t)ergo_cell_form_of(ergo_builder_text(builder, cell));
    return (ergo_cell_form)*form;
}

bool ergo_builder_pad(ergo_builder *builder, ergo_u32s *cells, size_t count)
{
    const size_t more = count > cells->count ? count - cells->count : 0;
    builder->cell_count += more;
    if (builder->cell_count > ERGO_MAX_CELLS || !ERGO_RESERVE(&builder->table_arena, cells, more))
        return false;
    while (cells->count < count)
        cells->items[cells->count++] = ERGO_NONE;
    return true;
}

uint32_t *ergo_builder_marks(ergo_builder *builder)
{
    const size_t count = ergo_names_count(&builder->cells.texts) + 1;
    if (!ERGO_RESERVE(&builder->table_arena, &builder->marks, count - builder->marks.count))
        return NULL;
    builder->marks.count = count;
    return builder->marks.items;
}

uint32_t ergo_builder_relation(ergo_builder *builder, const char *id)
{
    ergo_graph *graph = builder->graph;
    const uint32_t found = ergo_names_add(&builder->scratch, &builder->relations, id, strlen(id));
    if (found == graph->relations.count) {
        ERGO_PUSH(&graph->arena, &graph->relations,
                  (ergo_relation){.caption.id = ergo_arena_text(&graph->arena, id, strlen(id))});
        ERGO_PUSH(&builder->scratch, &builder->surveys, (ergo_survey){0});
    }
    return found < ERGO_MIN(graph->relations.count, builder->surveys.count) ? found : ERGO_NONE;
}

void ergo_builder_add(ergo_builder *builder, uint32_t relation, ergo_triple triple)
{
    triple.relation = (uint16_t)relation;
    ergo_triples *list = (triple.subject | triple.object) & ERGO_LATE_TERM ? &builder->late_triples
                                                                           : &builder->triples;
    ERGO_PUSH(&builder->scratch, list, triple);
}

void ergo_builder_name(ergo_builder *builder, ergo_name name, const char *text)
{
    ergo_graph *graph = builder->graph;
    if (ergo_is_blank(text))
        return;
    name.text = ergo_names_add(&graph->arena, &graph->texts, text, strlen(text));
    if (name.term & ERGO_LATE_TERM)
        ERGO_PUSH(&builder->scratch, &builder->late_names, name);
    else
        ERGO_PUSH(&graph->arena, &graph->names, name);
}

void ergo_builder_record(ergo_builder *builder, const char *list, json_t *item)
{
    if (json_array_append_new(json_object_get(builder->graph->about, list), item) != 0)
        builder->scratch.failed = true;
}

const char *ergo_builder_remark(ergo_builder *builder, const char *list, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ergo_utf8_scrub(text);
    ergo_builder_record(builder, list, json_string(text));
    return ergo_arena_text(&builder->graph->arena, text, strlen(text));
}
