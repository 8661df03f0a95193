/* Plans and their parts in plain English. */
#ifndef ERGO_PLAN_READING_H
#define ERGO_PLAN_READING_H

#include "core/plan/operation.h"

typedef struct ergo_wording ergo_wording;

struct ergo_wording {
    ergo_arena *arena;
    const ergo_graph *graph;
    /* What to call the rows that an operation takes. NULL spells each out in full. */
    const char *(*name_rows)(const ergo_wording *wording, const ergo_operation *rows);
    const void *context;
};

/* All that the operation does, as one sentence. */
const char *ergo_plan_reading(ergo_arena *arena, const ergo_graph *graph,
                              const ergo_operation *operation);

/* "the orders where the quantity is above 3" */
const char *ergo_rows_english(const ergo_wording *wording, const ergo_operation *operation);

/* "the product's price", "the quantity is above 3". `input` has the columns that it reads. */
const char *ergo_expr_english(const ergo_wording *wording, const ergo_operation *input,
                              const ergo_expr *expr);

/* Parts of an operation: "the price and the weight"; " for each category", or "" if it has no keys;
 * "highest price, then the earliest date". */
const char *ergo_specs_english(const ergo_wording *wording, const ergo_operation *operation,
                               ergo_specs specs);
const char *ergo_keys_english(const ergo_wording *wording, const ergo_operation *operation,
                              const char *preposition);
const char *ergo_extremes_english(const ergo_wording *wording, const ergo_operation *operation);

/* A name for its column: "total price". */
const char *ergo_expr_name(const ergo_planner *planner, const ergo_operation *input,
                           const ergo_expr *expr);

/* What one of these values is called: "order", "price", "value". */
const char *ergo_type_noun(const ergo_graph *graph, ergo_type type);

/* The label of the largest class that holds all of a sample of the terms, or NULL. */
const char *ergo_class_noun(const ergo_graph *graph, const ergo_u32s *terms);

/* Whether they are dates, times or years. */
bool ergo_type_is_time(const ergo_graph *graph, ergo_type type);

/* A value's label, cut short if it is long. */
const char *ergo_value_english(ergo_arena *arena, ergo_value value);

#endif
