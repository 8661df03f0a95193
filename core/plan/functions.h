/* The functions that a plan's expressions may call. Each is one row, here or in aggregates.c. */
#ifndef ERGO_PLAN_FUNCTIONS_H
#define ERGO_PLAN_FUNCTIONS_H

#include "core/store/value.h"

enum {
    ERGO_MAX_ARGUMENTS = 16,

    /* Sets of kinds. */
    ERGO_NUMBERS = ERGO_KIND(ERGO_NUMBER),
    ERGO_DATES = ERGO_KIND(ERGO_DATE),
    ERGO_STRINGS = ERGO_KIND(ERGO_STRING),
    ERGO_THINGS = ERGO_KIND(ERGO_NODE),
    ERGO_TEXTS = ERGO_THINGS | ERGO_STRINGS,
    ERGO_AMOUNTS = ERGO_NUMBERS | ERGO_KIND(ERGO_DURATION),
    ERGO_QUANTITIES = ERGO_AMOUNTS | ERGO_DATES | ERGO_KIND(ERGO_TIME),
    ERGO_CONDITION = ERGO_KIND(ERGO_BOOLEAN),
    ERGO_ANY_VALUE = ERGO_TEXTS | ERGO_QUANTITIES | ERGO_CONDITION,
    ERGO_ANY_OR_MISSING = ERGO_ANY_VALUE | ERGO_KIND(ERGO_MISSING),
};

/* For an aggregate, `args` are all the values of a group, and it may reorder them. */
typedef struct {
    ergo_value *args;
    size_t count;
    ergo_arena *arena;   /* For the text of a result. */
    ergo_arena *scratch; /* For work. */
} ergo_arguments;

/* The languages that a plan can be written in. */
typedef enum { ERGO_SQLITE, ERGO_SPARQL, ERGO_POSTGRES, ERGO_LANGUAGES } ergo_language;

/* How an aggregate's results for values of different kinds make one. */
typedef enum {
    ERGO_KINDS_CLASH, /* With more than one kind, it is missing. */
    ERGO_KINDS_ADD,
    ERGO_KINDS_FIRST, /* The one that sorts first. */
    ERGO_KINDS_LAST,
    ERGO_KINDS_AS_TEXT,
} ergo_mixing;

/* What an aggregate must keep of a group's values as they come. */
typedef enum {
    ERGO_KEEPS_ALL,
    ERGO_KEEPS_COUNT,
    ERGO_KEEPS_SUM,
    ERGO_KEEPS_BEST, /* What `run` gives for the best so far and the next. */
} ergo_keeping;

typedef struct {
    const char *name;
    uint8_t least, most; /* Arguments. */
    /* What the first argument may be, and the others. With any other value the result is missing,
     * and an aggregate passes over it. An argument that takes only ERGO_CONDITION is true when any
     * of its values is, and is otherwise false. */
    ergo_kinds takes[2];
    ergo_kinds gives; /* 0 for whatever its arguments are. */
    ergo_value (*run)(const ergo_arguments *in);

    /* In English, with %1, %2 and %3 for the arguments, or with a joint between any number. */
    const char *english;
    const char *denied; /* For a test: when it is denied. */
    const char *dated;  /* When it is about dates, if that differs. */

    /* In each language, or NULL where that has no such form. formula.h says how to write one. */
    const char *query[ERGO_LANGUAGES];
    const char *like;   /* As SQL's LIKE, with "_" for a second argument that is a constant. */
    const char *names;  /* Those that it gives, in their order. */
    ergo_period needs;  /* A date that is longer than this gives a missing value. */
    ergo_period period; /* Of the dates that it gives. */
    ergo_mixing mixing;
    ergo_keeping keeps;
    bool divides;         /* Whole numbers may give a fraction. */
    bool ignores_repeats; /* An aggregate to which it is the same if a value comes twice. */

    bool is_aggregate;
    bool allocates; /* It uses its arguments' arenas, though it is no aggregate. */
    bool compares;  /* Its arguments must be of kinds that can be compared. */
    bool is_denial; /* A test that holds when `run` is true of none of the values. */
    bool is_period; /* Groups with such a key come in its order. */
    bool is_infix;  /* Its English needs brackets inside that of another such function. */
} ergo_function;

/* NULL if there is none. */
const ergo_function *ergo_function_named(const char *name);

/* All of them in turn; NULL after the last. */
const ergo_function *ergo_function_at(size_t index);

static inline ergo_kinds ergo_function_takes(const ergo_function *function, size_t argument)
{
    return function->takes[argument > 0 && function->takes[1]];
}

/* Its result; or a missing value, if it does not take one of the arguments. */
static inline ergo_value ergo_function_apply(const ergo_function *function,
                                             const ergo_arguments *in)
{
    for (size_t a = 0; a < in->count; a++)
        if (!(ergo_function_takes(function, a) & ERGO_KIND(in->args[a].kind)))
            return ergo_missing();
    return function->run(in);
}

#endif
