/* From triples to a store.
 *
 * Readers add terms and triples, and call ergo_builder_check() now and then: that is where a lack
 * of memory or a limit is noticed. */
#ifndef ERGO_IMPORT_BUILDER_H
#define ERGO_IMPORT_BUILDER_H

#include "core/import/cells.h"
#include "core/store/store.h"

typedef struct {
    uint32_t subject, object;
    uint16_t relation;
    bool untyped; /* From a triple file: the object may turn out to be a literal. */
    bool foreign; /* The object is tagged with a language other than English. */
} ergo_triple;

typedef struct ergo_table ergo_table;

typedef struct {
    ergo_graph *graph;
    ergo_arena scratch;
    ergo_names relations; /* Their ids. */
    ERGO_VEC(ergo_triple) triples;
    ergo_chars key;

    ergo_names spellings;          /* The relations of triple files, in lower case. */
    ergo_u32s spelled;             /* [spellings] The relation that each stands for. */
    ERGO_VEC(ergo_survey) surveys; /* [relations] Of the objects that triple files give them. */

    ergo_arena table_arena; /* Holds the tables until they have become triples. */
    ERGO_VEC(ergo_table *) tables;
    ergo_names cells;  /* The texts of their cells. */
    size_t cell_count; /* Of their cells, empty ones too. */
} ergo_builder;

/* Ownership  End with ergo_builder_conclude(), after a failure too. */
ergo_status ergo_builder_start(ergo_builder *builder, ergo_error *err);

/* If `status` is ERGO_OK, finish the graph. Release whatever is not handed over. */
ergo_status ergo_builder_conclude(ergo_builder *builder, ergo_status status, ergo_graph **out,
                                  ergo_error *err);

ergo_status ergo_builder_check(const ergo_builder *builder, ergo_error *err);

/* Each adds the thing if it is new, and returns its number. */
uint32_t ergo_builder_term(ergo_builder *builder, ergo_term_kind kind, const char *text);
uint32_t ergo_builder_number(ergo_builder *builder, double value);
uint32_t ergo_builder_relation(ergo_builder *builder, const char *id);

void ergo_builder_add(ergo_builder *builder, uint32_t relation, ergo_triple triple);

/* Give `name.term` a name, unless the text is blank. Of two labels, the first wins. */
void ergo_builder_name(ergo_builder *builder, ergo_name name, const char *text);

/* Add `item`, which is taken over, to one of the lists in the graph's `about`. */
void ergo_builder_record(ergo_builder *builder, const char *list, json_t *item);

/* A note tells of a guess. A warning is a note that is worth interrupting someone for. */
#define ergo_note(builder, ...) ergo_builder_remark(builder, "notes", __VA_ARGS__)
#define ergo_warn(builder, ...) ergo_builder_remark(builder, "warnings", __VA_ARGS__)
void ergo_builder_remark(ergo_builder *builder, const char *list, const char *format, ...)
    ERGO_PRINTF(3, 4);

/* The first stages of finishing, in order. */
ergo_status ergo_add_tables(ergo_builder *builder, ergo_error *err);
void ergo_type_objects(ergo_builder *builder);
void ergo_settle_meanings(ergo_builder *builder);

#endif
