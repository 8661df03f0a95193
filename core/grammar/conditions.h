/* A query's conditions: on its rows, or on its last measure. */
#ifndef ERGO_GRAMMAR_CONDITIONS_H
#define ERGO_GRAMMAR_CONDITIONS_H

#include "core/grammar/query.h"

/* Those that the next one would join. */
static inline const ergo_conditions *ergo_conditions_of(const ergo_query *query)
{
    return query->stage == ERGO_NARROWING ? &query->narrowing : &query->conditions;
}

static inline bool ergo_query_takes_condition(const ergo_query *query)
{
    return query->stage & ERGO_TAKES_CONDITIONS &&
           ergo_conditions_of(query)->count < ERGO_MAX_CONDITIONS;
}

/* The step's rows, or groups, once they have passed `test` too. */
const ergo_operation *ergo_query_add_condition(const ergo_taking *t, const ergo_expr *test);

#endif
