/* From the tree of an SQL expression to an expression of a plan. */
#ifndef ERGO_SOURCE_SQL_MEANING_H
#define ERGO_SOURCE_SQL_MEANING_H

#include "core/plan/operation.h"
#include "core/source/sql_syntax.h"

enum { ERGO_MAX_DEFINITION_SIZE = 1000 /* Parts, once other definitions are spelt out. */ };

typedef struct ergo_sql_reader ergo_sql_reader;

/* Set the first group, and zero the rest. */
struct ergo_sql_reader {
    const ergo_planner *planner;
    const ergo_operation *table; /* A scan of the rows that the expression is about. */
    /* Called before a relation is read, since it may be a definition that is not made yet. */
    bool (*prepare)(ergo_sql_reader *reader, uint32_t relation);
    void *context;

    size_t readings; /* Of nodes, some of which are read twice. */
    bool is_in_aggregate;
    const ergo_sql_node *cell;      /* The first column that is read outside an aggregate. */
    const ergo_sql_node *aggregate; /* The first that is over the table's own rows. */
    bool reads_many;                /* Some aggregate is over the rows that link to each. */
    const ergo_sql_node *fault;     /* Where the planner's `err` lies. */
};

/* These give NULL on a fault. A condition holds where SQL's would be true or, with `is_denied`,
 * where it would be false: a comparison with a missing value is neither. */
const ergo_expr *ergo_sql_value(ergo_sql_reader *reader, const ergo_sql_node *node);
const ergo_expr *ergo_sql_condition(ergo_sql_reader *reader, const ergo_sql_node *node,
                                    bool is_denied);

/* A value in which a yes counts as 1, and a no as 0. */
const ergo_expr *ergo_sql_number(ergo_sql_reader *reader, const ergo_sql_node *node);

/* A value that is to stand beside `other`: '2024-03-14' beside a date is a date. */
const ergo_expr *ergo_sql_beside(const ergo_planner *planner, const ergo_expr *value,
                                 const ergo_expr *other);

#define ERGO_SQL_REFUSE(reader, ...) \
    (ergo_error_set((reader)->planner->err, ERGO_INVALID, "", __VA_ARGS__), NULL)

static inline const ergo_expr *ergo_sql_whole(const ergo_planner *planner, int64_t number)
{
    return ergo_expr_constant(planner, ergo_value_of(ERGO_NUMBER, number));
}

#endif
