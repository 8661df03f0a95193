/* Named features: word matches, types and fan-out. */
#ifndef ERGO_POLICY_FEATURES_H
#define ERGO_POLICY_FEATURES_H

#include "core/grammar/action.h"
#include "core/grammar/leftovers.h"

enum {
#define FEATURE(name) ERGO_FEATURE_##name,
#include "core/policy/features.def"
#undef FEATURE
    ERGO_ACTION_FEATURES
};

typedef union {
    struct {
#define FEATURE(name) float name;
#include "core/policy/features.def"
#undef FEATURE
    };
    float all[ERGO_ACTION_FEATURES];
} ergo_features;

/* Those of a subgraph. Their names are in a policy's file too. */
#define ERGO_SUBGRAPH_FEATURE_LIST(X) \
    X(mention)                        \
    X(capitalised)                    \
    X(required)                       \
    X(words)                          \
    X(exact)                          \
    X(folded)                         \
    X(partial) X(like_label) X(size) X(empty) X(single) X(literal) X(latest) X(depth) X(kindred)

#define ERGO_AS_INDEX(name) ERGO_SUBGRAPH_FEATURE_##name,
#define ERGO_AS_FIELD(name) float name;

enum { ERGO_SUBGRAPH_FEATURE_LIST(ERGO_AS_INDEX) ERGO_SUBGRAPH_FEATURES };

typedef union {
    struct {
        ERGO_SUBGRAPH_FEATURE_LIST(ERGO_AS_FIELD)
    };
    float all[ERGO_SUBGRAPH_FEATURES];
} ergo_subgraph_features;

ergo_subgraph_features ergo_features_of_subgraph(const ergo_question *question,
                                                 const ergo_state *state, const ergo_subgraph *g);

/* What the features of all a state's actions have in common. */
typedef struct {
    const ergo_question *question;
    const ergo_state *state;
    ergo_leftovers left;
    ergo_word_set key_words;     /* "by", "per" */
    ergo_word_set first_content; /* The first word that a label resembles and no step has read. */
    float best_share_left;       /* Of the columns that unread words resemble. */
    bool parts_open[ERGO_PART_STEP + 1]; /* By kind, of the earlier query. */
} ergo_situation;

ergo_situation ergo_situation_of(const ergo_question *question, const ergo_state *state);
ergo_features ergo_features_of_action(const ergo_situation *situation, const ergo_action *action);

/* The first word that resembles any label, which tends to say what is asked for. */
ergo_word_set ergo_asked_word(const ergo_question *question);

#endif
