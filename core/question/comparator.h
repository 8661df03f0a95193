/* How a question may compare a value with a number or a date. */
#ifndef ERGO_QUESTION_COMPARATOR_H
#define ERGO_QUESTION_COMPARATOR_H

typedef enum {
    ERGO_EQUAL,
    ERGO_BELOW,
    ERGO_AT_MOST,
    ERGO_ABOVE,
    ERGO_AT_LEAST,
    ERGO_COMPARATORS,
} ergo_comparator;

#endif
