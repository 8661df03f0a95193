/* A vector: an expression over a batch, as one 64-bit integer for each row. It is worked out a
 * block at a time, with no allocation, on any thread. vectorise.h makes them. */
#ifndef ERGO_PLAN_VECTOR_H
#define ERGO_PLAN_VECTOR_H

#include "core/plan/batch.h"

typedef enum {
    ERGO_VECTOR_CONSTANT,
    ERGO_VECTOR_LOOK_UP, /* `of_codes` at the row's code. */
    ERGO_VECTOR_COUNTED, /* The code plus `constant`; or `blank` for the code 0. */
    ERGO_VECTOR_MEMBER,  /* Whether the row is in `set`. */
    ERGO_VECTOR_ADD,     /* a * factors[0] + b * factors[1] */
    ERGO_VECTOR_MULTIPLY,
    ERGO_VECTOR_COMPARE, /* Whether those two products are in one of the `orders`. */
    ERGO_VECTOR_CHOOSE,  /* The first of them where `condition` holds, and else the second. */
    ERGO_VECTOR_AND,
    ERGO_VECTOR_OR,
    ERGO_VECTOR_NOT,
    ERGO_VECTOR_TEST, /* Whether `test` is true. */
} ergo_vector_form;

enum { ERGO_IS_BELOW = 1, ERGO_IS_EQUAL = 2, ERGO_IS_ABOVE = 4 };

typedef struct ergo_vector ergo_vector;

enum { ERGO_MAX_VECTOR_ARGUMENTS = 3 };

/* For what integers cannot do, such as a quotient: a whole value for each row. It is several times
 * slower. One of the three ways to get the values is set. */
typedef struct ergo_value_vector {
    const ergo_function *function; /* One that allocates nothing. */
    const struct ergo_value_vector *args[ERGO_MAX_VECTOR_ARGUMENTS];
    size_t n_args;
    const ergo_value *of_codes; /* At what `vector` gives. */
    const ergo_vector *vector;  /* On its own, numbers. */
} ergo_value_vector;

/* Among amounts, ERGO_NO_DIGITS is a missing one. Arithmetic on it gives another, and no comparison
 * with it holds. */
struct ergo_vector {
    ergo_vector_form form;
    const ergo_vector *a, *b;
    int64_t factors[2];
    unsigned orders;
    const ergo_vector *condition;
    const ergo_codes *codes;
    const int64_t *of_codes;
    int64_t constant, blank;
    const ergo_u32s *set;
    const ergo_value_vector *test;

    double bound;   /* No value is further from 0. */
    unsigned scale; /* Of numbers. */
    bool is_date;   /* It holds the seconds of dates that all have this period, and no offset. */
    ergo_period period;
};

void ergo_vector_run(const ergo_vector *vector, const ergo_block_of_rows *block,
                     int64_t out[ERGO_BLOCK_ROWS]);
void ergo_value_vector_run(const ergo_value_vector *vector, const ergo_block_of_rows *block,
                           ergo_value out[ERGO_BLOCK_ROWS]);

#endif
