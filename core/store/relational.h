/* A graph's tables as a database has them: the one layout that the SQLite export, and any SQL to be
 * run over it, share. Tables and columns keep their names, and hidden columns are left out.
 *
 * A row is known by its key or, with no key that can be shown, by its rowid. Where the columns that
 * are shown do not give a link or a row's label, the table gains a column that does. */
#ifndef ERGO_STORE_RELATIONAL_H
#define ERGO_STORE_RELATIONAL_H

#include "core/store/store.h"

typedef struct ergo_db_table ergo_db_table;
typedef struct ergo_db_column ergo_db_column;

typedef enum {
    ERGO_HOLDS_VALUES, /* Of its relation. */
    ERGO_HOLDS_LINKS,  /* The `target` cell of the row that its relation leads to. */
    ERGO_HOLDS_LABELS,
    ERGO_HOLDS_ROW_NUMBERS,
} ergo_holding;

struct ergo_db_column {
    const char *name;
    const ergo_db_table *table;
    ergo_holding holds;
    uint32_t relation;            /* Or ERGO_NONE. */
    const ergo_db_column *target; /* If it is a link: a column with no value twice. */
};

struct ergo_db_table {
    const char *name;
    uint32_t class;                     /* ERGO_NONE if it has no rows, or only joins two others. */
    ERGO_VEC(ergo_db_column *) columns; /* All but the rowid. */
    const ergo_db_column *id;
    /* A label is these cells, joined by spaces; with none, the class's label and the id. */
    ERGO_VEC(const ergo_db_column *) naming;
    uint32_t hop;                  /* The relation that it stands for, or ERGO_NONE; */
    const ergo_db_column *ends[2]; /* and the links to that one's subject and object. */
};

typedef struct {
    const ergo_db_column *values, *link; /* One of these three is set, if a table holds it. */
    const ergo_db_table *hop;
} ergo_db_relation;

typedef struct {
    ergo_db_table *tables;
    size_t count;
    ergo_db_relation *relations; /* [the graph's] */
    ergo_names taken;            /* The tables' names, for ergo_db_unique(). */
} ergo_db;

/* False when memory runs out. */
bool ergo_db_describe(ergo_arena *arena, const ergo_graph *graph, ergo_db *out);

/* NULL if the class is no table's. */
const ergo_db_table *ergo_db_table_of(const ergo_db *db, uint32_t class);

/* The cell of a row, which is a member of the table's class. */
ergo_value ergo_db_cell(const ergo_graph *graph, const ergo_db_column *column, uint32_t row);

/* Whether no row lacks the cell, or for a link its other end. */
bool ergo_db_is_filled(const ergo_graph *graph, const ergo_db_table *table, uint32_t relation);

/* `name`, with a number after it if it is taken in any case. It is then taken. */
const char *ergo_db_unique(ergo_arena *arena, ergo_names *taken, const char *name);

/* A name as SQL writes it: in quotes, unless it is a plain word. */
const char *ergo_db_quote(ergo_arena *arena, const char *name);

#endif
