/* A query over tables, as a policy fills it in:
 *
 *     a table -> conditions -> keys and measures -> tests, limits and orders of those -> columns
 *
 * Each action picks a column of any table and says what to do with it. The join is the shortest
 * route. No rows are read until the query is whole, so the search costs the same on any data. */
#ifndef ERGO_GRAMMAR_QUERY_H
#define ERGO_GRAMMAR_QUERY_H

#include "core/grammar/action.h"
#include "core/grammar/routes.h"

enum { ERGO_MAX_CONDITIONS = 6, ERGO_MAX_KEYS = 3, ERGO_MAX_MEASURES = 4, ERGO_MAX_OUTPUTS = 6 };

/* As bits, so that an action can name those in which it is legal. */
typedef enum {
    ERGO_FILTERING = 1, /* Conditions narrow the table's rows. */
    ERGO_RANKED = 2,    /* Those rows have been limited or sorted. */
    ERGO_KEYING = 4,
    ERGO_MEASURING = 8,
    ERGO_NARROWING = 16, /* Conditions narrow the last measure. */
    ERGO_GROUPED = 32,   /* The rows are the groups. */
    ERGO_SHOWING = 64,
} ergo_stage;

enum {
    ERGO_TAKES_CONDITIONS = ERGO_FILTERING | ERGO_NARROWING,
    ERGO_TAKES_KEYS = ERGO_FILTERING | ERGO_KEYING,
    ERGO_TAKES_MEASURES = ERGO_TAKES_KEYS | ERGO_RANKED | ERGO_MEASURING | ERGO_NARROWING,
    ERGO_TAKES_OUTPUTS = ERGO_FILTERING | ERGO_RANKED | ERGO_GROUPED | ERGO_SHOWING,
};

typedef struct {
    const ergo_expr *items[ERGO_MAX_CONDITIONS];
    size_t count;
} ergo_conditions;

struct ergo_query {
    ergo_stage stage;
    const ergo_operation *rows; /* What columns are read from. */
    const ergo_routes *routes;  /* From their first column; NULL if that is no table's rows. */
    size_t measure;             /* Once the rows are groups: the column that measures them. */

    ergo_conditions conditions;
    const ergo_operation *filters[ERGO_MAX_CONDITIONS + 1]; /* The table, then after each. */
    uint32_t dropped; /* A bit for each part of the earlier query that it has dropped. */
    bool is_either;   /* The next condition is an alternative to the last. */

    const ergo_expr *via; /* Where the next column starts from, if not from the row. */
    const ergo_routes *via_routes;
    const ergo_expr *pending; /* A value that is being worked out, for the next action. */

    ergo_spec keys[ERGO_MAX_KEYS + 1], measures[ERGO_MAX_MEASURES], outputs[ERGO_MAX_OUTPUTS];
    size_t n_keys, n_measures, n_outputs;
    bool adds_row;              /* One of the keys is the row that the next two name. */
    const ergo_expr *per_row;   /* A linked value that the measures read as a second column. */
    const ergo_expr *aggregate; /* The last measure before it was narrowed, if it can be. */
    ergo_conditions narrowing;
    bool is_percentage; /* It is what the narrowing keeps, as a percentage of the whole. */
};

/* A column that an action could take. */
typedef struct {
    ergo_action action; /* With its source and label. */
    ergo_term_kind kind;
    uint32_t table; /* If its values are rows. */
    bool is_flag;
} ergo_column_offer;

/* Whether the query is in one of the stages, and no action has left something for the next. */
bool ergo_query_is_at(const ergo_query *query, unsigned stages);

/* Whether it could end here. */
bool ergo_query_is_whole(const ergo_query *query);

/* Call `offer` for each column within reach. */
void ergo_offer_columns(const ergo_offering *o, const ergo_subgraph *g,
                        void (*offer)(const ergo_offering *o, ergo_column_offer column));

/* Call it for what an action on one value could take: the pending value if there is one, or else
 * each column and the row itself. */
void ergo_offer_values(const ergo_offering *o, const ergo_subgraph *g, unsigned stages,
                       void (*offer)(const ergo_offering *o, ergo_column_offer column));

/* The step's own copy of its source's query, with nothing left pending. NULL if memory runs out. */
ergo_query *ergo_query_next(const ergo_taking *t);

/* Leave a value pending, for the next action. */
const ergo_operation *ergo_query_hold(const ergo_taking *t, const ergo_expr *value);

/* `query` is the step's own, or NULL after a failure. Returns the groups. */
const ergo_operation *ergo_query_add_measure(const ergo_taking *t, ergo_query *query,
                                             const ergo_expr *measure);

/* The action's column; with no label, what is pending or else the row. */
const ergo_expr *ergo_query_value(const ergo_taking *t);

/* That value, or the part of it that the variant's `words` name: "year". */
const ergo_expr *ergo_query_part(const ergo_taking *t);

/* The variants of the actions that take a column, or a part of a date. */
#define ERGO_PART_VARIANTS(plain_cue)                                                              \
    {                                                                                              \
        {"plain", .cue = (plain_cue)}, {"year", ERGO_CUE_YEAR, .words = "year"},                   \
            {"quarter", ERGO_CUE_QUARTER, .words = "quarter"},                                     \
            {"month", ERGO_CUE_MONTH, .words = "month"}, {"week", ERGO_CUE_WEEK, .words = "week"}, \
            {"day", ERGO_CUE_DAY, .words = "day"}, {"weekday", ERGO_CUE_DAY, .words = "weekday"},  \
            {"month_name", ERGO_CUE_MONTH, .words = "month_name"},                                 \
            {"age", ERGO_CUE_AGE, .words = "years_between"},                                       \
            {"days_since", ERGO_CUE_DAY, .words = "days_between"},                                 \
        {                                                                                          \
            "hour", ERGO_CUE_HOUR, .words = "hour"                                                 \
        }                                                                                          \
    }

/* Offer those of the variants that are parts of the column. */
void ergo_offer_parts(const ergo_offering *o, ergo_column_offer column);

/* If the two are the parts of a row's name, as a first and a last name are: that row. Else NULL. */
const ergo_expr *ergo_row_named_by(const ergo_taking *t, const ergo_expr *first,
                                   const ergo_expr *last);

/* Its rows, with the linked value beside each, so that a price counts once for each sale and not
 * once for each product. NULL if it has another such value already. */
const ergo_operation *ergo_query_per_row(const ergo_taking *t, ergo_query *query,
                                         const ergo_expr *value);

/* The aggregate of its keys and measures. `wanted` has the groups to list, or is NULL. */
const ergo_operation *ergo_query_groups(const ergo_taking *t, const ergo_query *query,
                                        bool drop_missing, const ergo_operation *wanted);

/* Equal for queries that differ only in the order of their conditions. */
uint64_t ergo_query_meaning(const ergo_query *query, const ergo_operation *operation);

#endif
