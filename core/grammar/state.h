/* What the search moves through: subgraphs, and states that hold them.
 *
 * Each mention can start a subgraph, and so can a class. An action names a subgraph and what to do
 * with it, so choosing one also chooses which sub-question comes next. States and subgraphs never
 * change once made, so a beam shares them. */
#ifndef ERGO_GRAMMAR_STATE_H
#define ERGO_GRAMMAR_STATE_H

#include "core/plan/run.h"
#include "core/question/question.h"

enum {
    ERGO_MAX_BRANCHES = 3,
    ERGO_MAX_STEPS = 18,
    ERGO_MAX_SOURCES = ERGO_MAX_MENTIONS + ERGO_MAX_BRANCHES,
    ERGO_SAMPLED_NODES = 4, /* Per subgraph, for Eq. 1. */
    ERGO_VARIANTS = 11,     /* The most that an action has. */
    ERGO_EDGE_BUDGET = 2000000,
};

typedef enum {
#define ACTION(NAME, name) ERGO_OP_##NAME,
#include "core/grammar/actions.def"
#undef ACTION
    ERGO_OPS,
    ERGO_OP_MENTION = ERGO_OPS, /* Not an action: where a subgraph starts. */
} ergo_op;

/* The actions that a policy knows: for each, a bit for each variant. */
typedef struct {
    uint16_t variants[ERGO_OPS];
    bool has_kindred; /* It has met mentions of that fit. */
} ergo_repertoire;

typedef struct ergo_subgraph ergo_subgraph;
typedef struct ergo_query ergo_query;

/* Where an action on values has no label, it takes the members' own values, or their groups'
 * measures. */
typedef struct {
    ergo_op op;
    uint32_t variant;
    uint32_t label; /* A shown role or a shown class; else ERGO_NONE. */
    const ergo_subgraph *source, *other;
    const ergo_quantity *number;
    const ergo_piece *piece;
    const ergo_part *part; /* Of the earlier query. */
} ergo_action;

/* Shown roles and classes, as bits. */
typedef struct {
    ergo_role_set roles;
    uint32_t classes;
} ergo_signature;

/* How a subgraph's members came to be the keys of groups. Their measure is its second column. */
typedef struct {
    const ergo_subgraph *items;
    const ergo_expr *key;   /* From an item to its group's key. */
    const ergo_expr *where; /* Which ways from an item to a key count; NULL for all. */
    const ergo_operation *made;
} ergo_groups;

struct ergo_subgraph {
    ergo_action made_by;
    uint32_t id; /* A mention's index, or ERGO_MAX_MENTIONS plus the step that made it. */
    const ergo_mention *mention;     /* For ERGO_OP_MENTION. */
    const ergo_operation *operation; /* For the others: what it computes. */
    ergo_groups groups;              /* All NULL if it has none. */
    const ergo_query *query;         /* Or NULL. Its `members` are those of its first table. */
    ergo_u32s members;               /* For one that is a number, those that it was made from. */
    ergo_u32s named;  /* If the action took a mention: the candidates that it settled on. */
    ergo_u32s origin; /* The entity that its walk started from. */
    uint64_t meaning; /* A hash of its tree, the same in whatever order the tree was built. */
    ergo_place place; /* Of the mention or number that it grew from; may be empty. */
    uint32_t cursor;  /* The word that it has been read up to, or ERGO_NONE. */
    uint32_t arrival; /* The shown role that its members were reached by, or ERGO_NONE. */
    uint32_t depth;
    uint32_t columns;      /* How many it shows. */
    const ergo_expr *test; /* If it gave its query a condition: that, */
    size_t condition;      /* and which of the query's it is, or became part of. */
    bool unites;           /* Its condition became an alternative to another. */
    bool is_named;         /* It is only things that the question names. */

    /* From a sample of the members. */
    ergo_role_set allowed; /* Shown roles that the schema permits. */
    float role_shares[2 * ERGO_SHOWN_RELATIONS], class_shares[ERGO_SHOWN_CLASSES];
    ergo_signature nodes[ERGO_SAMPLED_NODES];
    size_t n_nodes;
};

typedef struct {
    const ergo_subgraph *sources[ERGO_MAX_SOURCES]; /* The branches, then the unused mentions. */
    size_t n_sources, n_branches;
    const ergo_subgraph *steps[ERGO_MAX_STEPS];
    size_t n_steps;
    ergo_word_set used;   /* By mentions, numbers and pieces. */
    ergo_word_set read;   /* By labels and cues. */
    ergo_word_set met;    /* Binding cues that some step answers to. */
    size_t edges_touched; /* By its own steps. */
    bool finished;
} ergo_state;

typedef ERGO_VEC(ergo_action) ergo_actions;

/* A number, or a yes or no. */
static inline bool ergo_subgraph_is_number(const ergo_subgraph *g)
{
    return g->operation && g->operation->has_one_row;
}

/* Neither a number nor rows with further columns. */
static inline bool ergo_subgraph_is_set(const ergo_subgraph *g)
{
    return !ergo_subgraph_is_number(g) && !g->columns && !g->query;
}

static inline bool ergo_subgraph_has_groups(const ergo_subgraph *g)
{
    return g->groups.items != NULL;
}

static inline bool ergo_state_is_query(const ergo_state *state)
{
    return state->n_steps && state->steps[0]->query;
}

/* What a state gives: its last step, or the one that it stopped at. NULL if it has none. */
static inline const ergo_subgraph *ergo_state_result(const ergo_state *state)
{
    const ergo_subgraph *last = state->n_steps ? state->steps[state->n_steps - 1] : NULL;
    const bool only_stops = last && last->made_by.op == ERGO_OP_STOP &&
                            last->operation == last->made_by.source->operation;
    return only_stops ? last->made_by.source : last;
}

#endif
