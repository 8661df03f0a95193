/* Expressions: what a plan works out for each row. docs/plans.md says what they mean.
 *
 * An expression is checked as it is made, and never changes, so plans may share it. */
#ifndef ERGO_PLAN_EXPRESSION_H
#define ERGO_PLAN_EXPRESSION_H

#include "core/plan/functions.h"
#include "core/store/store.h"

enum { ERGO_MAX_HOPS = 8 };

typedef struct ergo_operation ergo_operation;

/* What the makers of expressions and operations need. Each maker gives NULL and fills `err` when
 * its parts do not fit or memory runs out. Given a NULL part, it gives NULL and leaves `err`. */
typedef struct {
    ergo_arena *arena;
    const ergo_graph *graph;
    ergo_error *err;
} ergo_planner;

typedef struct {
    ergo_kinds kinds;    /* All that its values may be, */
    ergo_term_kind kind; /* and what most are. */
    uint32_t class;      /* That holds all its things, if one is known; else ERGO_NONE. */
    uint32_t role;       /* That its values were last read by, or ERGO_NONE. */
    bool many;           /* A row may have several values. */
    bool is_period;      /* It is a part of a date. */
} ergo_type;

typedef struct {
    uint32_t role;
    bool repeats; /* Once or more. */
} ergo_hop;

static inline bool ergo_hop_same(ergo_hop a, ergo_hop b)
{
    return a.role == b.role && a.repeats == b.repeats;
}

/* As a table's column is said to be: "thing", "number", ... */
static inline const char *ergo_type_name(ergo_term_kind kind)
{
    return kind == ERGO_NODE ? "thing" : ergo_datatype_name(kind);
}

/* Where most values are numbers, dates, times or durations, a sort counts any other as missing. */
static inline ergo_kinds ergo_type_sorted_kinds(ergo_type type)
{
    return ERGO_KIND(type.kind) & ERGO_QUANTITIES ? ERGO_QUANTITIES : ERGO_ANY_VALUE;
}

typedef enum {
    ERGO_CONSTANT,
    ERGO_PATH, /* From a column of the row, along any hops. */
    ERGO_ROWS, /* A column of another operation: its one cell or, for "in", all of them. */
    ERGO_CALL,
} ergo_form;

typedef struct ergo_expr ergo_expr;

struct ergo_expr {
    ergo_form form;
    ergo_value constant;
    size_t column;
    ergo_hop hops[ERGO_MAX_HOPS];
    size_t n_hops;
    const ergo_operation *rows; /* For an aggregate: what it is over, if not the row or group. */
    const ergo_function *function;
    const ergo_expr *const *args;
    size_t n_args;
    const ergo_expr *where; /* For an aggregate, or NULL. */

    /* What follows from those. */
    ergo_type type;
    uint64_t hash;
    size_t size;             /* Its parts, with those of any operation that it names. */
    const ergo_expr *before; /* A path without its last hop. */
    /* Where it reads a definition, one of these leads to its twin. See defined.h. */
    const ergo_expr *written, *meant;
};

static inline const ergo_expr *ergo_as_written(const ergo_expr *expr)
{
    return expr->written ? expr->written : expr;
}

const ergo_expr *ergo_expr_constant(const ergo_planner *planner, ergo_value value);
const ergo_expr *ergo_expr_column(const ergo_planner *planner, const ergo_operation *input,
                                  size_t column);
/* `path`, and one hop further. */
const ergo_expr *ergo_expr_hop(const ergo_planner *planner, const ergo_expr *path, ergo_hop hop);
const ergo_expr *ergo_expr_rows(const ergo_planner *planner, const ergo_operation *rows,
                                size_t column);

/* Of `call`, the function, the arguments and any `where` and `rows` are read. The list of
 * arguments is copied. */
const ergo_expr *ergo_expr_call(const ergo_planner *planner, ergo_expr call);
/* The same, with no thought for definitions. */
const ergo_expr *ergo_expr_plain_call(const ergo_planner *planner, ergo_expr call);

/* A call by name, with one argument or more. */
#define ERGO_APPLY(planner, name, ...)                                     \
    ergo_expr_call(planner,                                                \
                   (ergo_expr){.function = ergo_function_named(name),      \
                               .args = (const ergo_expr *[]){__VA_ARGS__}, \
                               .n_args = sizeof((const void *[]){__VA_ARGS__}) / sizeof(void *)})

/* Whether it is a call of this function. */
bool ergo_expr_is(const ergo_expr *expr, const char *name);

static inline bool ergo_expr_is_aggregate(const ergo_expr *expr)
{
    return expr->form == ERGO_CALL && expr->function->is_aggregate;
}

/* Whether it is a test, such as a comparison: true when any of a row's values passes. */
static inline bool ergo_expr_is_test(const ergo_expr *expr)
{
    return expr->form == ERGO_CALL && expr->function->gives == ERGO_CONDITION;
}

/* A condition that one role does or does not link the first column: to the first column of `ends`,
 * or if that is NULL to anything. */
typedef struct {
    uint32_t role;
    const ergo_operation *ends;
    bool is_denied;
} ergo_link_test;

bool ergo_expr_link_test(const ergo_expr *condition, ergo_link_test *out);

/* What an aggregate's values belong to, and so what it counts once: the thing from which all the
 * paths of its argument go on. That is `n_hops` along `path`. With no `path` it is the row. */
typedef struct {
    const ergo_expr *path;
    size_t n_hops;
} ergo_owner;

ergo_owner ergo_expr_owner(const ergo_expr *argument);

/* Whether the expression may stand where a value of these kinds is wanted. If not, `err` says so,
 * of `place`: "the condition", "argument 2 of \"+\"". */
bool ergo_expr_fits(const ergo_planner *planner, const ergo_expr *expr, ergo_kinds wanted,
                    const char *place);

/* The table whose rows a role leads to, or ERGO_NONE. */
uint32_t ergo_table_at_end(const ergo_graph *graph, uint32_t role);

/* The type of these values, and that of the values of two types together. */
ergo_type ergo_type_of(const ergo_graph *graph, const ergo_value *values, size_t count);
ergo_type ergo_type_either(ergo_type a, ergo_type b);

#endif
