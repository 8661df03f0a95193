/* From triples to a store.
 *
 * Readers add terms and triples, and call ergo_builder_check() now and then: that is where a lack
 * of memory or a limit is noticed. */
#ifndef ERGO_IMPORT_BUILDER_H
#define ERGO_IMPORT_BUILDER_H

#include "core/import/cell_pool.h"
#include "core/import/survey.h"
#include "core/store/store.h"

typedef struct {
    uint32_t subject, object;
    uint16_t relation;
    uint16_t untyped : 1;   /* From a triple file: the object may turn out to be a literal. */
    uint16_t language : 15; /* From 1, in `languages`, if it is tagged with one but English. */
} ergo_triple;

typedef ERGO_VEC(ergo_triple) ergo_triples;

/* It marks a row of a packed table, until that has its term. See packing.h. */
#define ERGO_LATE_TERM UINT32_C(0x80000000)

typedef struct ergo_table ergo_table;

typedef struct {
    ergo_graph *graph;
    ergo_arena scratch;
    ergo_names relations; /* Their ids. */
    ergo_triples triples;
    ergo_chars key;
    ergo_names languages;
    bool has_turtle;

    ergo_names spellings;          /* The relations of triple files, in lower case. */
    ergo_u32s spelled;             /* [spellings] The relation that each stands for. */
    ERGO_VEC(ergo_survey) surveys; /* [relations] Of the objects that triple files give them. */

    ergo_arena table_arena; /* Holds the tables until they have become triples. */
    ERGO_VEC(ergo_table *) tables;
    ergo_cell_pool cells;
    size_t cell_count; /* Of their cells, empty ones too. */
    uint32_t row_ids;
    ERGO_VEC(uint8_t) forms; /* [cells] Each one's ergo_cell_form, or 0 until it is asked for. */
    ergo_u32s marks;
    char *composed; /* For ergo_cell_compose(). */

    uint32_t terms_before_tables, late_rows;
    ergo_triples late_triples;
    ERGO_VEC(ergo_name) late_names;
    ergo_triples first_edges; /* Of packed tables. Only the way back of each is listed. */
} ergo_builder;

/* Ownership  End with ergo_finish_graph(), after a failure too. */
ergo_status ergo_builder_start(ergo_builder *builder, ergo_error *err);

ergo_status ergo_builder_check(const ergo_builder *builder, ergo_error *err);
bool ergo_builder_has_room(const ergo_builder *builder);

/* Each adds the thing if it is new, and returns its number. */
uint32_t ergo_builder_term(ergo_builder *builder, ergo_term_kind kind, const char *text);
uint32_t ergo_builder_cell(ergo_builder *builder, const char *text);
uint32_t ergo_builder_relation(ergo_builder *builder, const char *id);

static inline uint32_t ergo_builder_sized_cell(ergo_builder *builder, const char *text, size_t size)
{
    return ergo_cell_pool_add(&builder->table_arena, &builder->cells, text, size);
}

/* A cell's text, or "" for ERGO_NONE. It lasts until the next cell is added. */
static inline const char *ergo_builder_text(const ergo_builder *builder, uint32_t cell)
{
    return cell == ERGO_NONE ? "" : ergo_names_text(&builder->cells.texts, cell);
}

ergo_cell_form ergo_builder_form(ergo_builder *builder, uint32_t cell);

/* Lengthen a column to `count` cells with blank ones. False past the limit, or with no memory. */
bool ergo_builder_pad(ergo_builder *builder, ergo_u32s *cells, size_t count);

/* A number for each distinct cell, for a stage to use and set back to 0. NULL with no memory. */
uint32_t *ergo_builder_marks(ergo_builder *builder);

void ergo_builder_add(ergo_builder *builder, uint32_t relation, ergo_triple triple);

/* Give `name.term` a name, unless the text is blank. Of two labels, the first wins. */
void ergo_builder_name(ergo_builder *builder, ergo_name name, const char *text);

/* Add `item`, which is taken over, to one of the lists in the graph's `about`. */
void ergo_builder_record(ergo_builder *builder, const char *list, json_t *item);

/* A note tells of a guess. A warning is a note that is worth interrupting someone for.
 * Each returns its text, which lasts as long as the graph. */
#define ergo_note(builder, ...) ergo_builder_remark(builder, "notes", __VA_ARGS__)
#define ergo_warn(builder, ...) ergo_builder_remark(builder, "warnings", __VA_ARGS__)
const char *ergo_builder_remark(ergo_builder *builder, const char *list, const char *format, ...)
    ERGO_PRINTF(3, 4);

#endif
