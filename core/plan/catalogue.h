/* A live database's tables, as SQL over them must know them.
 *
 * A live graph holds only a sample of rows, which is good for reading a question and for nothing
 * else. Whatever a statement relies on, such as that a key is unique, comes from here. The tables
 * and their columns are in the order of the graph's own. */
#ifndef ERGO_PLAN_CATALOGUE_H
#define ERGO_PLAN_CATALOGUE_H

#include "core/store/store.h"

/* One of PostgreSQL's types. Numbers are read as exact ones, and a duration as its seconds. */
typedef struct {
    const char *name;
    ergo_term_kind kind;
    const char *before, *after; /* Around a column, to read its value. */
    const char *key_type; /* What a key of this type is compared as; NULL if it can be none. */
    bool is_instant, has_zone;
} ergo_column_type;

/* NULL for a type that ergo does not read. Any enum is "enum". */
const ergo_column_type *ergo_column_type_named(const char *name);

typedef struct {
    const char *name, *sql, *comment;
    const ergo_column_type *type;
    bool is_filled;      /* NOT NULL */
    bool is_unique;      /* By an index. */
    bool has_few_values; /* The sample has them all. */
    /* From the manifest. A hidden column is read only if it is a key, a link or a label. */
    bool hidden, is_unread, is_unlinked;
    const char *unit;
} ergo_live_column;

/* Columns of one table that point at those of another. With neither flag, it is a guess. */
typedef struct {
    size_t table;
    ergo_u32s columns, targets;
    bool is_stated; /* By a foreign key. */
    bool is_given;  /* By the manifest. */
} ergo_live_link;

typedef struct {
    const char *name, *sql, *comment; /* `sql` has its schema. */
    ERGO_VEC(ergo_live_column) columns;
    ERGO_VEC(ergo_live_link) links;
    uint32_t key;      /* A column, or ERGO_NONE. */
    ergo_u32s naming;  /* The columns that make a row's label. */
    bool declares_key; /* So none is to be guessed. A key of several columns is none here. */
    bool is_large;     /* A pass over it costs more than reading a question does. */
    /* Gives a row if a key that no index enforces has ceased to be one; or is NULL. */
    const char *repeats_sql;
    json_t *settings; /* The manifest's, or NULL. */
} ergo_live_table;

typedef struct ergo_catalogue {
    ERGO_VEC(ergo_live_table) tables;
} ergo_catalogue;

/* The column with this name, or failing that with it in another case; or ERGO_NONE. */
uint32_t ergo_live_column_named(const ergo_live_table *table, const char *name);

/* A column's value in the row `alias`; and its value as a key, in the form that an index has. */
const char *ergo_live_value(ergo_arena *arena, const ergo_live_column *column, const char *alias);
const char *ergo_live_key(ergo_arena *arena, const ergo_live_column *column, const char *alias);

/* A name in quotes. */
const char *ergo_live_quote(ergo_arena *arena, const char *name);

/* The table whose rows have ids such as this one, and in *key the rest of the id. Or NULL. */
const ergo_live_table *ergo_live_table_of(const ergo_catalogue *catalogue, const char *id,
                                          const char **key);

/* Whether the term is a row of a live table that has no key. Nothing finds that row again. */
bool ergo_is_keyless_row(const ergo_graph *graph, uint32_t term);

#endif
