/* Why a request was refused, as RFC 9457 problem details. */
#ifndef ERGO_SERVER_API_PROBLEM_H
#define ERGO_SERVER_API_PROBLEM_H

#include <jansson.h>
#include <stdbool.h>

#include "core/base/error.h"

typedef enum {
    ERGO_NO_PROBLEM,
    ERGO_PROBLEM_INVALID_JSON,
    ERGO_PROBLEM_UNAUTHORIZED,
    ERGO_PROBLEM_NOT_FOUND,
    ERGO_PROBLEM_METHOD_NOT_ALLOWED,
    ERGO_PROBLEM_BODY_TOO_LARGE,
    ERGO_PROBLEM_UNKNOWN_HOST,
    ERGO_PROBLEM_WRONG_TYPE,
    ERGO_PROBLEM_MISSING_FIELD,
    ERGO_PROBLEM_UNKNOWN_FIELD,
    ERGO_PROBLEM_INVALID_VALUE,
    ERGO_PROBLEM_TOO_LONG,
    ERGO_PROBLEM_UNKNOWN_MODEL,
    ERGO_PROBLEM_UNKNOWN_GRAPH,
    ERGO_PROBLEM_NO_EMBEDDINGS,
    ERGO_PROBLEM_REPLY_TOO_LARGE,
    ERGO_PROBLEM_QUEUE_FULL,
    ERGO_PROBLEM_CLIENT_CLOSED,
    ERGO_PROBLEM_OUT_OF_MEMORY,
    ERGO_PROBLEM_DEVICE_FAULT,
    ERGO_PROBLEM_INTERNAL,
    ERGO_PROBLEM_LOADING,
    ERGO_PROBLEM_DRAINING,
    ERGO_PROBLEM_DEVICE_LOST,
    ERGO_PROBLEM_DATABASE_UNAVAILABLE,
    ERGO_PROBLEM_DEADLINE_EXCEEDED,
} ergo_problem_code;

typedef struct {
    ergo_problem_code code;
    ergo_error error; /* Its pointer and its message, which is the `detail`. */
} ergo_problem;

/* Fill `problem`; the arguments after `pointer` are printf's. ergo_refuse() evaluates to false. */
#define ergo_problem_set(problem, why, pointer, ...) \
    ((problem)->code = (why), ergo_error_set(&(problem)->error, ERGO_INVALID, pointer, __VA_ARGS__))
#define ergo_refuse(...) (ergo_problem_set(__VA_ARGS__), false)

/* Whether a call into core, which was given &problem->error, succeeded. If not, set the code. */
bool ergo_succeeded(ergo_status status, ergo_problem *problem);

unsigned ergo_problem_status(ergo_problem_code code);

/* `prefix` goes before the pointer: "/3" for an item of an array. NULL when memory runs out. */
json_t *ergo_problem_json(const ergo_problem *problem, const char *prefix);

/* The whole reply for when there is no memory to make one. Its status is 500. */
extern const char ergo_out_of_memory_json[];

#endif
