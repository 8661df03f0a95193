/* A large table, kept as columns. store.h shows it as terms and edges, like any other.
 *
 * A cell is a small code, and a column's dictionary has the term for each. A link shares the codes
 * of the cells that make it, with a dictionary of rows. Nothing is kept for a row but its codes,
 * and nothing for a number in a long run of them, such as ids. So terms are numbered in three
 * bands:
 *
 *     listed terms   in the graph's `terms`
 *     numbers        range after range
 *     rows           table after table
 *
 * The edges from a row are read off the columns. Of those that come back to rows from a
 * dictionary's term or from the class, the graph lists only the first, which leads to the rest. */
#ifndef ERGO_STORE_PACKED_H
#define ERGO_STORE_PACKED_H

#include "core/store/value.h"

/* Among digits, in the place of a cell that holds no number. */
#define ERGO_NO_DIGITS INT64_MIN

/* The whole numbers from `least` on are the terms from `first` on. */
typedef struct {
    int64_t least;
    uint32_t first, count;
} ergo_number_range;

/* A code for each row. 0 is a blank cell. */
typedef struct {
    uint32_t table;
    uint32_t count; /* Codes are below this. */
    uint32_t width; /* The bytes of each: 1, 2 or 4; or 0, and each is its row's number plus 1. */
    void *of_rows;

    /* What follows from those. Both are NULL if the width is 0. */
    uint32_t *rows;   /* [rows] By code, and then rising. */
    uint32_t *starts; /* [count + 1] Of each code in `rows`. */
} ergo_codes;

typedef struct {
    uint32_t relation, codes;
    uint32_t *terms; /* [codes] ERGO_NONE for no edge. Or NULL, and it counts from: */
    int64_t least;   /* the number that has the code 1. */

    /* What follows from those. */
    uint32_t first;  /* The term for `least`. */
    int64_t *digits; /* [codes] If a dictionary's numbers all fit at one scale; else NULL. */
    unsigned scale;
    double largest; /* Of their sizes. */
} ergo_packed_column;

typedef struct {
    const char *name, *label; /* The row with the key 17 is "name/17", and is called "label 17", */
    bool is_named;            /* unless the graph has a stated name for each row. */
    uint32_t rows;
    uint32_t type, class; /* The relation from its rows to this term. */
    uint32_t key;         /* A column; or ERGO_NONE, and rows are counted from 1. */

    /* What follows from those. */
    uint32_t first;   /* The first row's term. */
    uint32_t *labels; /* [rows] In the graph's `texts`, if it is named. */
    char *spellings;  /* [rows, spelling_bytes] See spelt_terms.h. */
    size_t spelling_bytes;
} ergo_packed_table;

/* All zeros is a graph with no packed tables. */
typedef struct {
    ERGO_VEC(ergo_number_range) ranges; /* Rising, and apart. */
    ERGO_VEC(ergo_packed_table) tables;
    ERGO_VEC(ergo_codes) codes;
    ERGO_VEC(ergo_packed_column) columns; /* By relation. */

    uint32_t numbers, rows; /* The terms of each band. */
    char *spellings;        /* A mapping, which starts with those of the numbers. */
    size_t spelling_bytes;
} ergo_packed;

static inline uint32_t ergo_code_at(const ergo_codes *codes, size_t row)
{
    return codes->width == 1   ? ((const uint8_t *)codes->of_rows)[row]
           : codes->width == 2 ? ((const uint16_t *)codes->of_rows)[row]
           : codes->width == 4 ? ((const uint32_t *)codes->of_rows)[row]
                               : (uint32_t)row + 1;
}

/* How many rows have the code; and the first of those, if any. */
static inline uint32_t ergo_code_rows(const ergo_codes *codes, uint32_t code)
{
    return codes->width ? codes->starts[code + 1] - codes->starts[code] : code > 0;
}

static inline uint32_t ergo_code_first_row(const ergo_codes *codes, uint32_t code)
{
    return codes->width ? codes->rows[codes->starts[code]] : code - 1;
}

/* ERGO_NONE where there is no edge. */
static inline uint32_t ergo_code_term(const ergo_packed_column *column, uint32_t code)
{
    return column->terms ? column->terms[code] : code ? column->first + code - 1 : ERGO_NONE;
}

/* Number the ranges and the tables' rows, after so many listed terms. False if a column counts
 * outside every range, or there would be too many terms. */
bool ergo_packed_number(ergo_packed *packed, uint32_t listed);

/* The table that has the term as a row, or NULL. */
const ergo_packed_table *ergo_packed_table_of(const ergo_packed *packed, uint32_t term);

/* The term for a number, or ERGO_NONE if no range has it; and the way back. */
uint32_t ergo_packed_number_term(const ergo_packed *packed, int64_t number);
int64_t ergo_packed_term_number(const ergo_packed *packed, uint32_t term);

#endif
