/* What a manifest teaches about tables: defined columns, and further names for columns and values.
 *
 * A definition is a relation with no edges. It is described as any column is, and a plan that reads
 * it works it out (core/plan/defined.h). The manifest's own lines are kept in the graph's `about`,
 * from which core/source makes all this each time that the graph is opened. */
#ifndef ERGO_STORE_GLOSSARY_H
#define ERGO_STORE_GLOSSARY_H

#include "core/store/store.h"

typedef enum {
    ERGO_NO_MEASURE,    /* Each row has a value of its own. */
    ERGO_TOTAL_MEASURE, /* Its values for the parts of a group add up to the group's. */
    ERGO_RATIO_MEASURE, /* It is an average already. */
    ERGO_OTHER_MEASURE,
} ergo_measure_kind;

typedef struct ergo_definition {
    const char *text;
    uint32_t table;               /* A class. */
    const struct ergo_expr *body; /* As written, of a row of that table. */
    ergo_measure_kind measure;
    bool counts;               /* It is a count. */
    bool reads_many;           /* It has an aggregate over the rows that link to each. */
    ergo_u32s values, sources; /* It gives one of these terms, or a value of these roles. */
} ergo_definition;

/* A name that a value has in one column only. */
typedef struct ergo_value_name {
    const char *text;
    ergo_words words;
    uint32_t term, relation;
    bool is_alias; /* Else it is the text of a value that a definition gives. */
} ergo_value_name;

typedef struct {
    const char *text;
    uint32_t relation;
} ergo_column_alias;

typedef struct ergo_glossary {
    ERGO_VEC(ergo_column_alias) column_aliases;
    ERGO_VEC(ergo_value_name) value_names;
    uint32_t yes, no; /* The terms of the two booleans. */
} ergo_glossary;

/* NULL for ERGO_NONE, and for a role that is not a definition's. */
static inline const ergo_definition *ergo_role_definition(const ergo_graph *graph, uint32_t role)
{
    return role == ERGO_NONE ? NULL : ergo_graph_relation(graph, role)->definition;
}

/* Whether the term has an edge of the role; or would have, if definitions were stored. */
bool ergo_graph_holds(const ergo_graph *graph, uint32_t term, uint32_t role);

/* The first alias that the value has among those that `role` leads to, or NULL. */
const char *ergo_value_alias(const ergo_graph *graph, uint32_t role, ergo_value value);

#endif
