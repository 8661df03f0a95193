/* The search environment: subgraphs, the legal actions on them, and what each action does.
 *
 * Each mention can start a subgraph, and so can a class. An action names a subgraph and an
 * operation, so choosing one also chooses which sub-question comes next. Serving and training both
 * step through this same code. States and subgraphs never change once made, so a beam shares them.
 */
#ifndef ERGO_ASK_ENVIRONMENT_H
#define ERGO_ASK_ENVIRONMENT_H

#include "core/ask/question.h"

enum {
    ERGO_MAX_BRANCHES = 3,
    ERGO_MAX_STEPS = 10,
    ERGO_MAX_SOURCES = ERGO_MAX_MENTIONS + ERGO_MAX_BRANCHES,
    ERGO_SAMPLED_NODES = 4, /* Per subgraph, for Eq. 1. */
    ERGO_SUBGRAPH_FEATURES = 14,
    ERGO_ACTION_FEATURES = 38,
    ERGO_EDGE_BUDGET = 2000000,
};

/* These numbers are part of the policy's file format. */
typedef enum {
    ERGO_OP_FOLLOW,    /* From a subgraph along a role. Variant 1 leaves out the starting entity. */
    ERGO_OP_INTERSECT, /* Keep the members that a role links to another subgraph. */
    ERGO_OP_RESTRICT,  /* Keep the members of a class. */
    ERGO_OP_ALL,       /* Start from every member of a class. */
    ERGO_OP_FILTER,    /* The variant is an ergo_comparator. */
    ERGO_OP_BEST,      /* Variant 1 is the greatest. A number, if given, is how many to keep. */
    ERGO_OP_COUNT,     /* This and the next end the reading, and skip the unused mentions. */
    ERGO_OP_STOP,
    ERGO_OPS,
    ERGO_OP_MENTION = ERGO_OPS, /* Not an action: where a subgraph starts. */
} ergo_op;

enum { ERGO_VARIANTS = ERGO_COMPARATORS };

typedef struct ergo_subgraph ergo_subgraph;

typedef struct {
    ergo_op op;
    uint32_t variant;
    uint32_t label; /* A shown role (2 * relation + inverse) or a shown class; else ERGO_NONE. */
    const ergo_subgraph *source, *other;
    const ergo_number *number;
} ergo_action;

/* Shown roles and classes, as bits. */
typedef struct {
    uint64_t roles;
    uint32_t classes;
} ergo_signature;

struct ergo_subgraph {
    ergo_action made_by;
    uint32_t id; /* A mention's index, or ERGO_MAX_MENTIONS plus the step that made it. */
    const ergo_mention *mention; /* For ERGO_OP_MENTION. */
    ergo_tree tree;              /* For the others: what it computes. */
    ergo_u32s members;           /* For ERGO_OP_COUNT, those that it counts. */
    ergo_u32s named;  /* If the action took a mention: the candidates that it settled on. */
    ergo_u32s origin; /* The entity that its walk started from. */
    uint64_t meaning; /* A hash of its tree, the same in whatever order the tree was built. */
    ergo_place place; /* Of the mention or number that it grew from; may be empty. */
    uint32_t cursor;  /* The word that it has been read up to, or ERGO_NONE. */
    uint32_t arrival; /* The shown role that its members were reached by, or ERGO_NONE. */
    uint32_t depth;

    /* From a sample of the members. */
    uint64_t allowed; /* Shown roles that the schema permits. */
    float role_shares[2 * ERGO_SHOWN_RELATIONS], class_shares[ERGO_SHOWN_CLASSES];
    ergo_signature nodes[ERGO_SAMPLED_NODES];
    size_t n_nodes;
};

typedef struct {
    const ergo_subgraph *sources[ERGO_MAX_SOURCES]; /* The branches, then the unused mentions. */
    size_t n_sources, n_branches;
    const ergo_subgraph *steps[ERGO_MAX_STEPS];
    size_t n_steps;
    ergo_word_set used; /* By mentions and numbers. */
    ergo_word_set read; /* By labels and cues. */
    bool finished;
} ergo_state;

typedef struct {
    ergo_arena *arena;
    const ergo_question *question;
    size_t edges_touched, edge_budget;
} ergo_environment;

typedef ERGO_VEC(ergo_action) ergo_actions;

/* In all of these, a lack of memory sets the arena's `failed`. */
ergo_state ergo_state_start(ergo_environment *env);

/* Replace the contents of `out` with the actions that the schema allows. */
void ergo_state_actions(ergo_environment *env, const ergo_state *state, ergo_actions *out);

/* Take an action. False when memory or the budget of edges runs out. */
bool ergo_state_step(ergo_environment *env, const ergo_state *state, const ergo_action *action,
                     ergo_state *next);

/* Equal for states that hold the same trees. */
uint64_t ergo_state_meaning(const ergo_state *state);

/* The required words that the state has not accounted for. */
ergo_word_set ergo_state_unexplained(const ergo_question *question, const ergo_state *state);

/* Compute `out->tree`, `members` and `named` from `out->made_by`. False past the budget. */
bool ergo_execute(ergo_environment *env, ergo_subgraph *out);

/* Of a mention's candidates that have the graph's role, the best fit. With `out`, also those that
 * fit so well. If none has the role, all count. */
ergo_fit ergo_settle_mention(const ergo_graph *graph, const ergo_mention *mention, uint32_t role,
                             ergo_arena *arena, ergo_u32s *out);

void ergo_subgraph_features(const ergo_question *question, const ergo_state *state,
                            const ergo_subgraph *g, float out[ERGO_SUBGRAPH_FEATURES]);
void ergo_action_features(const ergo_question *question, const ergo_state *state,
                          const ergo_action *action, float out[ERGO_ACTION_FEATURES]);

/* The label that an action takes, or NULL. */
const ergo_label *ergo_action_label(const ergo_question *question, const ergo_action *action);

/* The subgraph whose words an action is about: the one it brings in, else the one it acts on. */
static inline const ergo_subgraph *ergo_action_focus(const ergo_action *action)
{
    return action->other ? action->other : action->source;
}

/* Where in the question an action is anchored. The place is empty if it has no anchor. */
ergo_place ergo_action_place(const ergo_action *action);

/* The word of `words` nearest to `cursor`, or ERGO_NONE when there is none. */
uint32_t ergo_nearest_word(ergo_word_set words, uint32_t cursor);

static inline bool ergo_op_takes_class(ergo_op op)
{
    return op == ERGO_OP_RESTRICT || op == ERGO_OP_ALL;
}

/* The graph's role for a shown one. */
static inline uint32_t ergo_graph_role(const ergo_question *question, uint32_t shown)
{
    return 2 * question->relations.items[shown / 2].index + shown % 2;
}

static inline const ergo_relation *ergo_shown_relation(const ergo_question *question,
                                                       uint32_t shown)
{
    return &question->graph->relations.items[question->relations.items[shown / 2].index];
}

static inline const ergo_u32s *ergo_shown_members(const ergo_question *question, uint32_t shown)
{
    return &question->graph->classes.items[question->classes.items[shown].index].members;
}

#endif
