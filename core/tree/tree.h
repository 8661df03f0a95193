/* Computation trees over a graph: what each operation means, apart from any question or policy.
 *
 * A tree is built from the leaves up, and each node is run once, after its inputs. A node's result
 * is a set of terms, or one number. Nodes never change once run, so trees share them. */
#ifndef ERGO_TREE_TREE_H
#define ERGO_TREE_TREE_H

#include "core/question/comparator.h"
#include "core/store/store.h"

/* `role` leads away from the source's members. Where it may be ERGO_NONE, a member stands for
 * itself; and where a value is wanted of a group, for the group's measure. */
typedef enum {
    ERGO_TREE_TERMS,  /* The `members` that the caller has set. */
    ERGO_TREE_ALL,    /* The members of `class`. */
    ERGO_TREE_FOLLOW, /* What `role` leads to, less any members of `other`. */
    ERGO_TREE_UNION,
    /* These keep some of the source's members, and with them their groups. */
    ERGO_TREE_RESTRICT,  /* Those in `class`. */
    ERGO_TREE_INTERSECT, /* Those that `role` links to `other`, or with no `other` to anything. */
    ERGO_TREE_SUBTRACT,  /* The rest. */
    ERGO_TREE_MATCH,     /* Those that `role` links to a node or string whose label has `text`. */
    ERGO_TREE_FILTER,    /* Those with a value that passes `bound`, or the values of `other`. */
    ERGO_TREE_BEST,      /* Those whose best value is among the first `limit`, with any ties. */
    /* What `role` leads to, each measured by how many members of the source lead to it. If the
     * source has groups, they are merged. `other` gives the keys, some of which may count 0. */
    ERGO_TREE_GROUP,
    ERGO_TREE_MEASURE, /* The source's groups, measured by `function` of their items' `role`. */
    /* One number. */
    ERGO_TREE_AGGREGATE, /* `function` of the members' `role`. */
    ERGO_TREE_VERIFY,    /* 1 if the source has members, else 0. */
    ERGO_TREE_OPS,
} ergo_tree_op;

/* Each is over (member, value) pairs, so two equal salaries both count; but ERGO_DISTINCT counts
 * the values. Sums and averages take numbers only, and have no result when there are none. */
typedef enum { ERGO_PAIRS, ERGO_DISTINCT, ERGO_SUM, ERGO_AVERAGE, ERGO_FUNCTIONS } ergo_function;

typedef enum { ERGO_CONTAINS, ERGO_STARTS, ERGO_ENDS, ERGO_MATCHES } ergo_match;

/* Above a range is above its top, and at least a range is at least its bottom. A date meets a
 * plain number as its year, and two dates meet as years when either is only a year. */
typedef struct {
    double low, high;
    bool is_date; /* The ends are ergo_date_value()s. */
} ergo_bound;

typedef struct {
    uint32_t key, item;
} ergo_pair;

typedef ERGO_VEC(ergo_pair) ergo_pairs;

typedef struct ergo_tree ergo_tree;

struct ergo_tree {
    ergo_tree_op op;
    const ergo_tree *source, *other;
    uint32_t role, class;
    ergo_comparator comparator;
    ergo_bound bound;
    ergo_match match;
    const char *text; /* Case is ignored. */
    ergo_function function;
    bool greatest;
    bool exact_place; /* For "the second largest": only the `limit`th of the distinct values. */
    size_t limit;

    /* Its result. */
    ergo_u32s members;
    double number;           /* NaN if there is none. */
    const ergo_tree *groups; /* The node that last measured the members, or NULL. */
    ergo_pairs pairs;        /* In such a node: sorted by key, then item. */
    double *measures;        /* In such a node: [members] */
    bool met_dates;          /* Some value that it read was a date. */
};

typedef struct {
    ergo_arena *arena;
    const ergo_graph *graph;
    size_t edges_touched, edge_budget;
} ergo_tree_run;

static inline bool ergo_tree_is_number(const ergo_tree *tree)
{
    return tree->op >= ERGO_TREE_AGGREGATE;
}

/* Compute a node's result. False past the budget; a lack of memory sets the arena's `failed`. */
bool ergo_tree_execute(ergo_tree_run *run, ergo_tree *tree);

/* A member's measure; NaN if it has none, or the tree has no groups. */
double ergo_tree_measure(const ergo_tree *tree, uint32_t member);

/* For a filter or a ranking by a role: the edge that decides for `member`, or NULL. */
const ergo_edge *ergo_tree_deciding_edge(const ergo_graph *graph, const ergo_tree *tree,
                                         uint32_t member);

/* For a ranking: lower is better, and infinite when the member has no value. */
double ergo_tree_rank(const ergo_graph *graph, const ergo_tree *tree, uint32_t member);

/* A query that gives the result of a tree that has been run, as ?answer, over the graph's export
 * (see rdf.h). For ERGO_TREE_VERIFY it is an ASK. */
const char *ergo_tree_sparql(ergo_arena *arena, const ergo_graph *graph, const ergo_tree *tree);

#endif
