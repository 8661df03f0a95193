/* What a sentence means: first-order logic over frames.
 *
 * A frame is a verb, noun or adjective with its roles filled: pay(subject: Lena, object: a fee).
 * Tense and voice are dropped, so every wording of a proposition has one frame. "may" and "must"
 * are kept, since what is allowed is not what happens. */
#ifndef ERGO_LOGIC_FORMULA_H
#define ERGO_LOGIC_FORMULA_H

#include "core/english/wordnet.h"
#include "core/logic/proof.h"

typedef struct ergo_formula ergo_formula;

typedef enum {
    ERGO_INDIVIDUAL, /* "Lena", "the pump" */
    ERGO_KIND,       /* The "a permit" of "has a permit": any one that fits its words. */
    ERGO_VARIABLE,
} ergo_referent_sort;

/* What a noun phrase stands for. */
typedef struct ergo_referent {
    ergo_referent_sort sort;
    const char *head;         /* The lemma of its noun, or "". */
    ergo_strings words;       /* The lemmas of all its words, with the head. */
    size_t n_own_words;       /* Those that are not of a phrase after the noun. */
    const char *shown, *noun; /* Its phrase, with and without any determiner. */
    struct ergo_referent *owner;
    const struct ergo_referent *holder; /* Ann, after "Ann made a claim". */
    const struct ergo_referent *same;   /* Tom, once "the tenant" is known to be he. */
    const ergo_formula *description;    /* What its words say of it. */
    bool plural, person, named, definite;
    bool artifact; /* Its noun may mean something made, as "printer" may. */
    bool branded;  /* Its noun has a capital: "the Skoda". */
    bool place;
    bool supposed;               /* A kind that a condition speaks of. */
    bool bare;                   /* A kind with no determiner: "floods". */
    bool one_each;               /* "Every student chose a book": perhaps not the same one. */
    bool counted;                /* "the two bags" */
    bool exact;                  /* None of its words may be left out: "a former member". */
    bool fixed;                  /* "I", "you", or the "it" that rains. */
    bool of_claim;               /* It was first met in the question or an option. */
    bool of_rule;                /* It was first met in a rule: "the tenant". */
    const ergo_strings *adopted; /* The words by which a case has since called it. */
    /* Of a variable, or of a kind that may become one. */
    ergo_formula *binder; /* Its quantifier, while its statement is being read. */
    ergo_formula *rule;   /* The same afterwards, if it is an "all". */
    bool in_scope, hoistable;
    bool is_rest;                            /* "everyone else" */
    const struct ergo_referent *class_owner; /* "the firm", of "all of the firm's vans". */
    uint32_t value; /* While it is being grounded: a thing's number plus one. */
} ergo_referent;

typedef struct {
    const char *name;      /* "subject", "object", a preposition, or a word that stands alone. */
    ergo_referent *filler; /* NULL for such a word. */
    bool needed;           /* The frame with it does not imply the frame without it. */
    const char *shown;     /* The words before the filler. */

} ergo_role;

/* It makes no difference to what a frame names, but it can cast doubt on a proof. */
typedef enum { ERGO_PRESENT, ERGO_OVER, ERGO_UNDER_WAY, ERGO_TO_COME } ergo_tense;

typedef enum { ERGO_DOES, ERGO_MAY, ERGO_MUST } ergo_modality;

typedef enum { ERGO_LESS, ERGO_AT_MOST, ERGO_EQUAL, ERGO_AT_LEAST, ERGO_MORE } ergo_comparison;

typedef enum {
    ERGO_NO_PLACE,
    ERGO_BEFORE,    /* It is `places` nearer the pole than the other, or any number if that is 0. */
    ERGO_BESIDE,    /* It is `places` from the other, on either side. */
    ERGO_NTH_PLACE, /* It is `places` from the pole, counting from 1. */
    ERGO_AT_END,
    ERGO_MIDDLE,
} ergo_placing;

#define ERGO_AXIS_TIME "time"
#define ERGO_AXIS_ACROSS "left to right"
#define ERGO_AXIS_DOWN "top to bottom"

/* A place in an order. The role "than" holds the other thing. */
typedef struct {
    ergo_placing placing;
    const char *axis; /* One of those, or "age" and so on; "" if the words do not say. */
    bool reversed;    /* Its pole is the far end: the last, the right, the youngest. */
    bool graded;      /* The axis is an adjective's, so things may tie. */
    long places;
} ergo_logic_place;

enum { ERGO_MAX_ROLES = 7, ERGO_MAX_ORDER_SIZE = 12, ERGO_MAX_FORMULA_SIZE = 1000 };

/* The head of the frame which says that two things are one. */
#define ERGO_SAME_AS "="

typedef struct {
    const char *head;
    ergo_part_of_speech part;
    ergo_modality modality;
    ergo_role roles[ERGO_MAX_ROLES]; /* In the order written. The first is what it is about. */
    size_t n_roles;
    /* With a unit, the frame names an amount, and says how it compares with a value. */
    const char *unit;
    ergo_comparison comparison;
    double value;
    ergo_logic_place place;
    ergo_tense tense;
    bool supposed;  /* It is in a condition. */
    bool implied;   /* It only comes with an amount: the "paid" of "paid within a week". */
    bool ruled;     /* A rule concludes it, so its roles may limit it: "may park on Sundays". */
    bool of_breach; /* It is part of whether the rules were kept, which is then not assumed. */
    bool of_with;   /* Its "have" stands for a "with" or a "without". */
    /* For putting it into words. */
    const char *auxiliary, *verb, *base, *amount, *stated; /* `stated` is the value, as written. */
} ergo_logic_frame;

typedef enum {
    ERGO_TRUE,
    ERGO_ATOM,
    ERGO_NOT,
    ERGO_AND,
    ERGO_OR,
    ERGO_IMPLIES,
    ERGO_EQUIVALENT,
    ERGO_ALL,  /* Of the variable: if `left` then `right`. */
    ERGO_SOME, /* Of the variable: `left` and `right`. */
    /* Words that people take in two ways: `left` to the letter, `right` as they may be meant.
     * A verdict must hold under both. */
    ERGO_VAGUE,
} ergo_logic_operator;

struct ergo_formula {
    ergo_logic_operator op;
    const ergo_formula *left, *right;
    const ergo_logic_frame *frame;
    ergo_referent *variable;
    bool dissolved; /* The variable is now bound further out, so this is just `right`. */
};

/* These never return NULL: when memory runs out they give truth, and the arena says so. */
const ergo_formula *ergo_true(void);
const ergo_formula *ergo_atom(ergo_arena *arena, const ergo_logic_frame *frame);
const ergo_formula *ergo_not(ergo_arena *arena, const ergo_formula *formula);
const ergo_formula *ergo_join(ergo_arena *arena, ergo_logic_operator op, const ergo_formula *left,
                              const ergo_formula *right);

/* This may return NULL. */
ergo_formula *ergo_bind(ergo_arena *arena, ergo_logic_operator op, ergo_referent *variable,
                        const ergo_formula *restriction, const ergo_formula *body);

/* Past any dissolved quantifiers. */
const ergo_formula *ergo_formula_core(const ergo_formula *formula);

/* A copy with `to` wherever `from` was. */
const ergo_formula *ergo_formula_replace(ergo_arena *arena, const ergo_formula *formula,
                                         const ergo_referent *from, ergo_referent *to);

/* Whether a quantifier binds every variable. False too for a formula past the largest size, since
 * one that shares its parts can be far larger than the words that gave it. */
bool ergo_formula_is_closed(const ergo_formula *formula);

/* Call `visit` for each frame. `sign` is 1 where it is affirmed, -1 where it is denied or is a
 * condition, and 0 where it is both. */
typedef void ergo_frame_visitor(void *context, const ergo_logic_frame *frame, int sign);
void ergo_formula_visit(const ergo_formula *formula, int sign, ergo_frame_visitor *visit,
                        void *context);

bool ergo_frame_is(const ergo_logic_frame *frame, const char *head);
const ergo_role *ergo_frame_role(const ergo_logic_frame *frame, const char *name);

bool ergo_strings_has(const ergo_strings *strings, const char *text);
bool ergo_strings_within(const ergo_strings *some, const ergo_strings *all);

/* A role for a word that stands alone. It never takes the name of one that has a filler, as the
 * "subject" of "subject teacher" would. */
ergo_role ergo_word_role(ergo_arena *arena, const char *word, bool needed, const char *shown);

#endif
