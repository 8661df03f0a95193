/* The search environment: subgraphs, the legal actions on them, and what each action does.
 *
 * Each mention can start a subgraph, and so can a class. An action names a subgraph and an
 * operation, so choosing one also chooses which sub-question comes next. Serving and training both
 * step through this same code. States and subgraphs never change once made, so a beam shares them.
 */
#ifndef ERGO_GRAMMAR_ENVIRONMENT_H
#define ERGO_GRAMMAR_ENVIRONMENT_H

#include "core/question/question.h"
#include "core/tree/tree.h"

enum {
    ERGO_MAX_BRANCHES = 3,
    ERGO_MAX_STEPS = 14,
    ERGO_MAX_COLUMNS = 4,
    ERGO_MAX_SOURCES = ERGO_MAX_MENTIONS + ERGO_MAX_BRANCHES,
    ERGO_SAMPLED_NODES = 4, /* Per subgraph, for Eq. 1. */
    ERGO_SUBGRAPH_FEATURES = 14,
    ERGO_ACTION_FEATURES_1 = 38, /* Those of format 1, which come first. */
    ERGO_ACTION_FEATURES = 80,
    ERGO_EDGE_BUDGET = 2000000,
};

/* These numbers, and those of the variants, are part of the policy's file format. Where an action
 * on values has no role, it takes the members' own values, or their groups' measures. */
typedef enum {
    ERGO_OP_FOLLOW,    /* From a subgraph along a role. Variant 1 leaves out the starting entity. */
    ERGO_OP_INTERSECT, /* Keep the members that a role links to another subgraph; 1 drops them. */
    ERGO_OP_RESTRICT,  /* Keep the members of a class. */
    ERGO_OP_ALL,       /* Start from every member of a class. */
    ERGO_OP_FILTER,    /* The variant is an ergo_comparator. */
    ERGO_OP_BEST,      /* Variant 1 is the greatest. A number says how many, or which place. */
    ERGO_OP_COUNT,
    ERGO_OP_STOP,
    ERGO_OPS_1,                /* Format 1 ends here. */
    ERGO_OP_TAKE = ERGO_OPS_1, /* Start from what a mention names. */
    ERGO_OP_COMBINE,           /* With another subgraph, by an ergo_combination. */
    ERGO_OP_HAS,               /* Keep the members for which a role has an ergo_presence. */
    ERGO_OP_COMPARE,           /* As a filter, against another subgraph's values or its number. */
    ERGO_OP_MATCH,             /* The variant is an ergo_match. */
    ERGO_OP_GROUP,             /* By what a role leads to. */
    ERGO_OP_MEASURE,           /* Each group. The variant is an ergo_function. */
    ERGO_OP_AGGREGATE,         /* The whole set, likewise. */
    ERGO_OP_SHOW,              /* A further column, by an ergo_display. */
    ERGO_OP_VERIFY,
    ERGO_OP_REFUSE, /* The graph cannot answer. */
    ERGO_OPS,
    ERGO_OP_MENTION = ERGO_OPS, /* Not an action: where a subgraph starts. */
} ergo_op;

typedef enum { ERGO_MEET, ERGO_MINUS, ERGO_UNITE } ergo_combination;
typedef enum { ERGO_HAS_ANY, ERGO_HAS_NONE, ERGO_HAS_YES, ERGO_HAS_NO } ergo_presence;
typedef enum { ERGO_PLAIN, ERGO_RISING, ERGO_FALLING } ergo_display;

enum { ERGO_VARIANTS = ERGO_COMPARATORS };

typedef struct ergo_subgraph ergo_subgraph;

typedef struct {
    ergo_op op;
    uint32_t variant;
    uint32_t label; /* A shown role (2 * relation + inverse) or a shown class; else ERGO_NONE. */
    const ergo_subgraph *source, *other;
    const ergo_number *number;
    const ergo_piece *piece;
} ergo_action;

/* Shown roles and classes, as bits. */
typedef struct {
    ergo_role_set roles;
    uint32_t classes;
} ergo_signature;

struct ergo_subgraph {
    ergo_action made_by;
    uint32_t id; /* A mention's index, or ERGO_MAX_MENTIONS plus the step that made it. */
    const ergo_mention *mention; /* For ERGO_OP_MENTION. */
    ergo_tree tree;              /* For the others: what it computes. */
    ergo_u32s members;           /* For one that is a number, those that it was made from. */
    ergo_u32s named;  /* If the action took a mention: the candidates that it settled on. */
    ergo_u32s origin; /* The entity that its walk started from. */
    uint64_t meaning; /* A hash of its tree, the same in whatever order the tree was built. */
    ergo_place place; /* Of the mention or number that it grew from; may be empty. */
    uint32_t cursor;  /* The word that it has been read up to, or ERGO_NONE. */
    uint32_t arrival; /* The shown role that its members were reached by, or ERGO_NONE. */
    uint32_t depth;
    uint32_t columns; /* How many it shows. */
    bool is_named;    /* It is only things that the question names. */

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

/* Add the words that the step `g` accounts for to `state`, and move the step's cursor to them. */
void ergo_state_account(const ergo_question *question, ergo_state *state, ergo_subgraph *g);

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

/* The part of those that came with format 2. */
void ergo_foresight_features(const ergo_question *question, const ergo_state *state,
                             const ergo_action *action, float *out);

/* The first word that resembles any label, which tends to say what is asked for. */
ergo_word_set ergo_asked_word(const ergo_question *question);

/* The label that an action takes, or NULL. */
const ergo_label *ergo_action_label(const ergo_question *question, const ergo_action *action);

/* The shown class that an action's role leads to, or ERGO_NONE. */
uint32_t ergo_action_target(const ergo_question *question, const ergo_action *action);

/* For an action on values: whether they are dates or years. */
bool ergo_action_reads_time(const ergo_question *question, const ergo_action *action);

/* The kind of word that calls for an action. */
ergo_cue ergo_action_cue(const ergo_action *action);

/* The subgraph whose words an action is about: the one it brings in, else the one it acts on. */
static inline const ergo_subgraph *ergo_action_focus(const ergo_action *action)
{
    return action->other ? action->other : action->source;
}

/* Where in the question an action is anchored. The place is empty if it has no anchor. */
ergo_place ergo_action_place(const ergo_action *action);

/* The word that an action starts reading from, or ERGO_NONE. */
uint32_t ergo_action_cursor(const ergo_action *action);

/* The words of the mention, number or piece that an action takes. */
ergo_word_set ergo_action_words(const ergo_action *action);

/* The word of `words` nearest to `cursor`, or ERGO_NONE when there is none. */
uint32_t ergo_nearest_word(ergo_word_set words, uint32_t cursor);

static inline bool ergo_op_takes_class(ergo_op op)
{
    return op == ERGO_OP_RESTRICT || op == ERGO_OP_ALL;
}

/* These end the reading, and skip the unused mentions. */
static inline bool ergo_op_ends(ergo_op op)
{
    return op == ERGO_OP_COUNT || op == ERGO_OP_STOP || op == ERGO_OP_VERIFY ||
           op == ERGO_OP_REFUSE;
}

/* Whether it keeps some of its source's members, by a test of each. */
static inline bool ergo_action_narrows(const ergo_action *action)
{
    const ergo_op op = action->op;
    return op == ERGO_OP_INTERSECT || op == ERGO_OP_RESTRICT || op == ERGO_OP_FILTER ||
           op == ERGO_OP_HAS || op == ERGO_OP_COMPARE || op == ERGO_OP_MATCH ||
           (op == ERGO_OP_COMBINE && action->variant != ERGO_UNITE);
}

static inline bool ergo_subgraph_is_number(const ergo_subgraph *g)
{
    return ergo_tree_is_number(&g->tree);
}

#endif
