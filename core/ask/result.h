/* What a complex question or a plan comes to. All of it lives in the request's arena. */
#ifndef ERGO_ASK_RESULT_H
#define ERGO_ASK_RESULT_H

#include "core/plan/cautions.h"

enum { ERGO_MAX_STEP_ITEMS = 20 /* Answers, evidence or candidates listed in one place. */ };

typedef enum {
    ERGO_ANSWERED,
    ERGO_EMPTY,
    ERGO_AMBIGUOUS,
    ERGO_UNANSWERABLE,
    ERGO_TOO_COSTLY,
    ERGO_UNSURE,
} ergo_outcome;

/* One row. Its first cell is the answer. */
typedef struct {
    const ergo_value *cells;
    size_t width; /* 1 for an inferred answer. */
    bool inferred;
    float score; /* If it is. */
} ergo_answer;

/* Some of an operation's rows, in order. */
typedef struct {
    const ergo_operation *of; /* NULL if there is no operation. */
    ERGO_VEC(ergo_answer) answers;
    size_t total;
} ergo_page;

typedef struct {
    uint32_t subject, relation, object; /* The graph's numbers. */
    bool inferred;
    float score; /* If it is. */
} ergo_evidence;

typedef struct {
    const char *name; /* "entity", "class", "comparator", "threshold", ... */
    enum { ERGO_ARGUMENT_TERM, ERGO_ARGUMENT_CLASS, ERGO_ARGUMENT_CELL } kind;
    ergo_value value; /* For a class, its index as a number. */
} ergo_argument;

/* Step i has the `order` i + 1, as in the plan. */
typedef struct {
    const char *question, *operation, *chosen_by;
    uint32_t role;    /* Or ERGO_NONE. */
    ergo_u32s inputs; /* Earlier orders. */
    ERGO_VEC(ergo_argument) arguments;
    ergo_page page;
    ERGO_VEC(ergo_evidence) evidence;
    bool is_sampled; /* The evidence covers only some of the rows that the step read or gave. */
    float probability, entropy, risk;
    const float *attention; /* [the result's tokens] */
} ergo_step;

/* One way to read the question. */
typedef struct {
    float confidence;
    ergo_plan plan; /* Its count is 0 if it has no answers to give. */
    ergo_page page;
    ERGO_VEC(ergo_step) steps;
    ergo_cautions cautions;
} ergo_parse;

typedef struct {
    uint32_t start, end;  /* Bytes of the question. */
    ergo_u32s candidates; /* Terms. The first is what it was taken to mean. */
} ergo_entity;

typedef struct {
    ergo_outcome outcome;
    const char *detail; /* Why there is no answer; NULL when there is one. */
    ergo_parse best;
    ERGO_VEC(ergo_parse) alternatives;
    ERGO_VEC(ergo_entity) entities;
    ERGO_VEC(const char *) tokens; /* Of the question, for each step's attention. */
    size_t edges_touched;
} ergo_ask_result;

/* "answered", "empty", ... */
static inline const char *ergo_outcome_name(ergo_outcome outcome)
{
    static const char *const names[] = {"answered",     "empty",      "ambiguous",
                                        "unanswerable", "too_costly", "unsure"};
    return names[outcome];
}

#endif
