/* An action is one row: its name, when it is legal, its plan, the demands it meets and its wording.
 * actions.def lists them. */
#ifndef ERGO_GRAMMAR_ACTION_H
#define ERGO_GRAMMAR_ACTION_H

#include "core/grammar/shape.h"

/* The actions of a state, as they are being listed. */
typedef struct {
    ergo_arena *arena;
    const ergo_question *q;
    const ergo_repertoire *known;
    const ergo_state *state;
    ergo_op op;
    ergo_actions *out;
} ergo_offering;

/* An action that is being taken. */
typedef struct {
    const ergo_planner *planner;
    const ergo_question *q;
    const ergo_action *action;
    ergo_subgraph *out; /* It may set `named` and `groups`. */
} ergo_taking;

typedef struct {
    const char *name;                /* Policies' files have it. */
    ergo_cue cue;                    /* The kind of word that calls for it. */
    const char *words, *dated_words; /* For its wording, and where that is about dates. */
    int direction;                   /* 1 if it wants more of its value, and -1 if less. */
    bool may_deny;                   /* "Not above" is "at most". */
} ergo_variant;

typedef struct {
    const char *name; /* Policies' files have it. */
    ergo_variant variants[ERGO_VARIANTS];

    /* Where it may act. `offer` is called once for each that applies. */
    enum {
        ERGO_ON_NOTHING = 1, /* With no source, wherever a new branch may start. */
        ERGO_ON_MENTION = 2, /* On an unused mention. */
        ERGO_ON_SET = 4,     /* On a branch that is a set. */
        ERGO_ON_COLUMNS = 8, /* On a branch that has just been given a column. */
        ERGO_ON_RESULT = 16, /* On the only branch, which it ends. It skips the unused mentions. */
        ERGO_AT_ANY_TIME = 32, /* With no source. It ends the reading. */
        ERGO_ON_TABLES = 64,   /* With no source, over tables. */
        ERGO_ON_QUERY = 128,
    } on;
    void (*offer)(const ergo_offering *offering, const ergo_subgraph *source);

    /* NULL if the parts do not fit, or if it computes nothing. */
    const ergo_operation *(*plan)(const ergo_taking *taking);

    /* The tree so far as a terse phrase, for the verifier, which was trained on these frames. */
    const char *(*wording)(ergo_arena *arena, const ergo_question *q, const ergo_action *action,
                           const char *source);

    uint64_t meets; /* A bit for each ergo_cue that it answers to, if not its variant's own. */
    ergo_shape_part counts_as;
    bool takes_class; /* Its label is a class. */
    bool walks;       /* Its members are where its role leads. */
    bool narrows;     /* It keeps some of its source's members, by a test of each. */
} ergo_action_kind;

#define ACTION(NAME, name) extern const ergo_action_kind ergo_##name##_action;
#include "core/grammar/actions.def"
#undef ACTION

/* Variants that are spoken of outside their own rows. A filter's and a comparison's are
 * ergo_comparators. */
enum { ERGO_MEET, ERGO_MINUS, ERGO_UNITE };
enum { ERGO_HAS_ANY, ERGO_HAS_NONE, ERGO_HAS_YES, ERGO_HAS_NO };
enum { ERGO_UNSORTED, ERGO_RISING, ERGO_FALLING };

const ergo_action_kind *ergo_op_kind(ergo_op op);

/* Every action, in every variant. */
ergo_repertoire ergo_full_repertoire(void);

static inline const ergo_variant *ergo_action_variant(const ergo_action *action)
{
    return &ergo_op_kind(action->op)->variants[action->variant];
}

static inline ergo_cue ergo_action_cue(const ergo_action *action)
{
    return ergo_action_variant(action)->cue;
}

static inline bool ergo_op_ends(ergo_op op)
{
    return ergo_op_kind(op)->on & (ERGO_ON_RESULT | ERGO_AT_ANY_TIME);
}

static inline bool ergo_action_unites(const ergo_action *action)
{
    return action->op == ERGO_OP_COMBINE && action->variant == ERGO_UNITE;
}

static inline bool ergo_action_has_role(const ergo_action *action)
{
    return action->label != ERGO_NONE && !ergo_op_kind(action->op)->takes_class;
}

/* The subgraph whose words an action is about: the one it brings in, else the one it acts on. */
static inline const ergo_subgraph *ergo_action_focus(const ergo_action *action)
{
    return action->other ? action->other : action->source;
}

/* For a step that has `named`: how well its mention fits those. */
ergo_fit ergo_named_fit(const ergo_subgraph *step);

/* The label that an action takes, or NULL. */
const ergo_label *ergo_action_label(const ergo_question *question, const ergo_action *action);

/* The shown class that an action's role leads to, or ERGO_NONE. */
uint32_t ergo_action_target(const ergo_question *question, const ergo_action *action);

/* For an action on values: whether they are dates or years. */
bool ergo_action_reads_time(const ergo_question *question, const ergo_action *action);

/* Where in the question an action is anchored. The place is empty if it has no anchor. */
ergo_place ergo_action_place(const ergo_action *action);

/* The word that an action starts reading from, or ERGO_NONE. */
uint32_t ergo_action_cursor(const ergo_action *action);

/* The words of the mention, number or piece that an action takes. */
ergo_word_set ergo_action_words(const ergo_action *action);

#endif
