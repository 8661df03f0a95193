/* How alike two tables are, whatever formats they came in. Their cells have no types yet. */
#ifndef ERGO_IMPORT_LIKENESS_H
#define ERGO_IMPORT_LIKENESS_H

#include "core/import/table.h"

/* Hashes of a table. Those of its rows are made when they are first needed. */
typedef struct {
    const ergo_table *table;
    uint64_t columns; /* Of their labels, in any order. */
    uint64_t rows;    /* Of all the cells. */
    ergo_u32s things; /* A set: of what each row is about, which is all but its amounts. */
    bool is_hashed;
} ergo_likeness;

ergo_likeness ergo_likeness_start(const ergo_table *table);

/* Whether they have the same rows, in any order. */
bool ergo_same_rows(ergo_builder *builder, ergo_likeness *a, ergo_likeness *b);

/* The share of the things of the table that has fewer, that the other is about too. */
double ergo_shared_things(ergo_builder *builder, ergo_likeness *a, ergo_likeness *b);

/* Whether one has the other's columns and a few more, as an export does after a while. */
bool ergo_columns_drift(const ergo_table *a, const ergo_table *b);

#endif
