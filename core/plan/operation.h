/* Operations: each takes rows and gives rows. docs/plans.md says what they mean.
 *
 * An operation is data, apart from any result. It is checked as it is made, and never changes, so
 * the plans that a search tries share their common parts. */
#ifndef ERGO_PLAN_OPERATION_H
#define ERGO_PLAN_OPERATION_H

#include "core/plan/expression.h"

enum {
    ERGO_MAX_PLAN_STEPS = 64,
    ERGO_MAX_TABLE_COLUMNS = 64,
    /* Operations, expressions, hops and listed values, with a step counted each time it is used. */
    ERGO_MAX_PLAN_SIZE = 4096,
};

typedef enum {
    ERGO_SCAN,
    ERGO_FOLLOW,
    ERGO_FILTER,
    ERGO_UNION,
    ERGO_INTERSECT,
    ERGO_SUBTRACT,
    ERGO_EXISTS,
    ERGO_AGGREGATE,
    ERGO_PROJECT,
    ERGO_SORT,
    ERGO_LIMIT,
    ERGO_SHARE,
    ERGO_CHANGE,
    ERGO_RUNNING_TOTAL,
} ergo_operator;

enum { ERGO_OPERATORS = ERGO_RUNNING_TOTAL + 1 };

/* A column to make, or a key to sort by. A sort key with a name is shown as a column too. Any other
 * item with no name gets one from its English. */
typedef struct {
    const char *name;
    const ergo_expr *value;
    bool descending;
} ergo_spec;

typedef struct {
    const ergo_spec *items;
    size_t count;
} ergo_specs;

typedef struct {
    const char *name; /* No two are alike, but the first may be like another. */
    ergo_type type;
} ergo_heading;

struct ergo_operation {
    ergo_operator op;
    const ergo_operation *input;
    /* The second input of a union, intersect or subtract; what a follow leaves out; or the keys
     * that an aggregate is for. */
    const ergo_operation *other;

    uint32_t class; /* A scan's; or ERGO_NONE, and it has these: */
    const ergo_value *things;
    size_t n_things;

    const ergo_expr *value; /* A follow's path, a filter's condition, or what a share is of. */
    const char *name;       /* Of the column that it makes, if it makes one; or NULL. */
    ergo_specs keys;        /* Of an aggregate; or those within which to limit, share and so on. */
    ergo_specs outputs;     /* An aggregate's measures, or a project's columns. */
    ergo_specs by;          /* Sort keys. */
    size_t count;           /* The rows that a limit keeps, or the columns that must match. */
    bool keep;              /* The input's columns stay. */
    bool distinct;
    bool drop_missing; /* No group has a missing key. */
    bool exact_place;  /* Only the `count`th of the distinct keys. */
    bool percent;

    /* What follows from those. */
    const ergo_heading *columns;
    size_t width;
    bool has_one_row; /* At most. */
    uint64_t hash;    /* Equal for operations over one graph that differ only in names. */
    size_t size;
};

/* Check `draft`, and keep it with copies of its lists. See ergo_planner for failures; but here a
 * NULL `other` is simply none. */
const ergo_operation *ergo_operation_make(const ergo_planner *planner, ergo_operation draft);

const ergo_operation *ergo_scan_class(const ergo_planner *planner, uint32_t class);
const ergo_operation *ergo_scan_terms(const ergo_planner *planner, const ergo_u32s *terms);

/* The last column with this name, or the operation's width if there is none. */
size_t ergo_column_named(const ergo_operation *operation, const char *name);

/* The column that shows a sort key, which has a name. It replaces any other of that name. */
static inline size_t ergo_key_column(const ergo_operation *operation, const ergo_spec *key)
{
    return ergo_column_named(operation, key->name);
}

/* They do if one of the keys is a period, or there is no measure. Else the largest come first. */
static inline bool ergo_groups_come_by_keys(const ergo_operation *aggregate)
{
    bool by_keys = !aggregate->outputs.count;
    for (size_t k = 0; k < aggregate->keys.count; k++)
        by_keys |= aggregate->keys.items[k].value->type.is_period;
    return by_keys;
}

/* Call `visit` on each expression that the operation holds, but not on their parts. */
void ergo_operation_visit(const ergo_operation *operation,
                          void (*visit)(const ergo_expr *expr, void *context), void *context);

#endif
