/* Tables on their way to becoming a graph.
 *
 * table.c reads each one. Once all are read, columns.c types their cells, keys.c finds what
 * identifies and what names a row, links.c finds the columns that point at other rows, and tables.c
 * writes the triples. */
#ifndef ERGO_IMPORT_TABLE_H
#define ERGO_IMPORT_TABLE_H

#include "core/import/readers.h"

typedef struct ergo_column ergo_column;

/* A value of a column, and the first row that has it. */
typedef struct {
    uint32_t cell, row;
} ergo_occurrence;

struct ergo_column {
    ergo_table *table;
    const char *name;        /* As in the header. */
    const char *label;       /* In English. */
    ergo_term_kind kind;     /* Of most cells: never ERGO_NODE. */
    ergo_u32s cells;         /* [rows] In the builder's `cells`, or ERGO_NONE. */
    ERGO_VEC(uint8_t) kinds; /* [rows] */
    bool hidden;

    size_t filled;
    ERGO_VEC(ergo_occurrence) values; /* Distinct, sorted by cell. */
    bool whole;                       /* Every value is a whole number, from `least` to `most`. */
    double least, most;

    const ergo_column *target; /* The column that it links to, or NULL. */
};

struct ergo_table {
    ergo_source source;
    const char *name;  /* Its rows' ids start with this. */
    const char *label; /* In English, and singular. */
    ERGO_VEC(ergo_column) columns;
    ERGO_VEC(size_t) lines; /* [rows] */

    const ergo_column *key;               /* Or NULL. */
    ERGO_VEC(const ergo_column *) naming; /* Their cells, joined by spaces, are a row's label. */
    uint32_t *nodes;                      /* [rows] NULL if it only joins two tables. */
};

/* A cell's text, or "" if it is absent. It lasts until the builder's `cells` grow. */
static inline const char *ergo_cell_text(const ergo_builder *builder, const ergo_column *column,
                                         size_t row)
{
    const uint32_t cell = column->cells.items[row];
    return cell == ERGO_NONE ? "" : ergo_names_text(&builder->cells, cell);
}

/* No value comes twice. */
static inline bool ergo_is_unique(const ergo_column *column)
{
    return column->filled && column->values.count == column->filled;
}

/* The column with this name, in any case; or NULL. */
ergo_column *ergo_table_column(const ergo_table *table, const char *name);

/* The same, for a name in the manifest's `setting`. An unknown one is an error. */
ergo_status ergo_named_column(const ergo_table *table, const char *setting, const char *name,
                              ergo_column **out, ergo_error *err);

/* Take the header, and add its columns. *header is NULL if the manifest's names stand in for it. */
ergo_status ergo_read_header(ergo_builder *builder, ergo_table *table, ergo_records *records,
                             const ergo_record **header, ergo_error *err);
bool ergo_repeats_header(const ergo_record *header, const ergo_record *record);

/* A cell less Unicode's spaces, and the ="007" that keeps a spreadsheet from making a number. */
const char *ergo_bare_text(const char *cell, size_t *size);

/* The first row that has the cell, or ERGO_NONE. */
uint32_t ergo_column_row(const ergo_column *column, uint32_t cell);

/* The column's label, less words such as "id" at its end. It may be "". */
const char *ergo_column_stem(ergo_arena *arena, const ergo_column *column);

/* Whether `phrase` calls the table by its name, in full or shortened. */
bool ergo_names_table(ergo_arena *arena, const char *phrase, const ergo_table *table);

/* The stages of ergo_add_tables(), in order. */
ergo_status ergo_type_columns(ergo_builder *builder, ergo_table *table, ergo_error *err);
ergo_status ergo_find_key(ergo_builder *builder, ergo_table *table, ergo_error *err);
ergo_status ergo_find_links(ergo_builder *builder, ergo_table *table, ergo_error *err);
ergo_status ergo_find_naming(ergo_builder *builder, ergo_table *table, ergo_error *err);

#endif
