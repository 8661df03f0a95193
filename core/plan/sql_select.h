/* A SELECT while it is written. Each step of a plan adds to that of its input for as long as SQL's
 * order of clauses allows, and otherwise makes that one a WITH table and starts the next. */
#ifndef ERGO_PLAN_SQL_SELECT_H
#define ERGO_PLAN_SQL_SELECT_H

#include "core/plan/formula_order.h"
#include "core/plan/sql_statement.h"
#include "core/store/relational.h"

typedef struct {
    ergo_writer writer; /* First, so that a scope leads here. */
    ergo_db db;
    ergo_formula_texts names, bodies; /* Of the WITH tables. */
    bool is_recursive;

    /* For a live database. */
    ergo_parameters parameters;
    ergo_names seen;             /* Their types and texts, so that equal ones are one. */
    bool *is_read, *is_numbered; /* [the db's tables] */
} ergo_sql_writer;

/* Its scope points into it, so it is never copied. */
typedef struct {
    ergo_scope scope;
    ergo_formula columns[ERGO_MAX_TABLE_COLUMNS + 1]; /* The last is for a row's place. */
    const char *names[ERGO_MAX_TABLE_COLUMNS + 1];
    size_t width;
    ergo_formula_texts groups, having;
    ergo_formula_texts
        aggregates; /* The calls that make it one row, if it is grouped by nothing. */
    ergo_order_terms order;
    bool is_grouped, is_windowed, is_distinct;
    bool is_set; /* No two rows have the same first column. */
} ergo_select;

static inline ergo_sql_writer *ergo_sql_writer_of(const ergo_scope *scope)
{
    return (ergo_sql_writer *)scope->writer;
}

/* One with no FROM and no columns. */
void ergo_select_start(ergo_writer *writer, ergo_select *select);

/* Give it a FROM of a WITH table, whose columns have these names: one for each case of its own. */
void ergo_select_from(ergo_select *select, const char *table, const ergo_formula_texts *names);

/* Names for a WITH table's columns, as ergo_select_from() wants them. */
ergo_formula_texts ergo_select_case_names(const ergo_select *select);

/* Make it a WITH table, and select all of that. */
void ergo_select_nest(ergo_select *select);

/* Nest it if it is grouped, distinct or has a window, so that joins and a WHERE may be added. */
void ergo_select_make_plain(ergo_select *select);

/* Add a column, the window function `place`, and nest. Returns that column, which is not kept. */
const char *ergo_select_place(ergo_select *select, const char *place);

/* Keep one of the rows that are alike: the first in its order. */
void ergo_select_make_distinct(ergo_select *select);

void ergo_select_group_by(ergo_select *select, size_t n_columns);

/* Add a text to GROUP BY, unless it is a constant. */
void ergo_select_add_group(ergo_select *select, const char *text);
void ergo_select_require(ergo_select *select, ergo_test test);

/* All its clauses but ORDER BY, with these as its columns. */
const char *ergo_select_text(const ergo_select *select, const ergo_formula_texts *columns);

/* The whole statement: the WITH tables, the select with these as its columns, and its order. */
const char *ergo_sql_statement(const ergo_select *select, const ergo_formula_texts *columns);

/* A query in brackets, for one text that the select gives. */
const char *ergo_select_one(const ergo_select *select, const char *column);

/* "SELECT columns FROM ... WHERE ...", from a scope's lines and conditions. */
const char *ergo_sql_query(const ergo_scope *scope, const char *columns);

const char *ergo_sql_brackets(const ergo_scope *scope, const char *query);

/* A query as it stands after FROM. */
const char *ergo_sql_subquery(const ergo_scope *scope, const char *query);

/* A column's name, in quotes where the dialect needs them. */
const char *ergo_sql_name(const ergo_scope *scope, const char *name);

/* Whether two texts of one case are equal, or both missing. */
const char *ergo_sql_same(ergo_scope *scope, const ergo_case *like, const char *a, const char *b);

/* Add a WITH table, unless there is one just like it. Returns its name. */
const char *ergo_sql_with(const ergo_scope *scope, const char *stem, const char *query);

/* "a DESC, b NULLS LAST", which may be "". */
const char *ergo_sql_order(const ergo_scope *scope, const ergo_order_terms *terms);

/* Add a column to a list, and give it a name from `stem` and its number. Returns the name. */
const char *ergo_sql_add_column(const ergo_scope *scope, ergo_formula_texts *columns,
                                const char *stem, const char *text);

#endif
