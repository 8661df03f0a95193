/* A plan as one PostgreSQL statement, over a live graph's database. */
#ifndef ERGO_PLAN_SQL_STATEMENT_H
#define ERGO_PLAN_SQL_STATEMENT_H

#include "core/plan/operation.h"

typedef struct {
    const char *type, *text;
} ergo_parameter;

typedef ERGO_VEC(ergo_parameter) ergo_parameters;

/* A column of the plan's has a field for each kind of value that it may hold. In any row, all but
 * one are null. A thing's field has its key, and the field after it the label. */
typedef struct {
    size_t column;
    ergo_term_kind kind;
    ergo_period period;
    uint32_t class;
} ergo_statement_field;

typedef struct {
    /* Its rows are in the order in which they are shown. After the fields, each has the number of
     * all rows. LIMIT and OFFSET may be added. */
    const char *text;
    ergo_parameters parameters;
    ERGO_VEC(ergo_statement_field) fields;
    ergo_u32s tables; /* Those of the catalogue that it reads. */
    bool is_ordered;  /* By more than its columns. */
} ergo_statement;

/* For ergo to run. False if SQL cannot say it, or memory runs out. */
bool ergo_statement_write(ergo_arena *arena, const ergo_graph *graph, const ergo_operation *rows,
                          ergo_statement *out);

/* For a person to run: it has the plan's own columns, and no parameters. Or NULL. */
const char *ergo_statement_shown(ergo_arena *arena, const ergo_graph *graph,
                                 const ergo_operation *rows);

#endif
