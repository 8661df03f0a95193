/* An error is a status for the caller and a message for a person. */
#ifndef ERGO_BASE_ERROR_H
#define ERGO_BASE_ERROR_H

#define ERGO_PRINTF(string, first) __attribute__((format(printf, string, first)))
#define ERGO_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define ERGO_MIN(a, b) ((a) < (b) ? (a) : (b))
#define ERGO_MAX(a, b) ((a) > (b) ? (a) : (b))

typedef enum {
    ERGO_OK,
    ERGO_INVALID,  /* A request or a file is malformed. */
    ERGO_TOO_LONG, /* It is well formed, but past a stated limit. */
    ERGO_IO,
    ERGO_NO_MEMORY,
    ERGO_DEVICE,
    ERGO_UNAVAILABLE, /* A live database is down, or refuses. */
    ERGO_TIMED_OUT,   /* It did not answer in time. */
} ergo_status;

typedef struct {
    ergo_status status;
    char pointer[96];  /* JSON Pointer to the request field at fault, or empty. */
    char message[640]; /* One line of valid UTF-8: the value seen and the value wanted. */
} ergo_error;

/* Fill `err`. Control characters and broken UTF-8 in the message are replaced. */
void ergo_error_set(ergo_error *err, ergo_status status, const char *pointer, const char *format,
                    ...) ERGO_PRINTF(4, 5);

/* Fill `err` and evaluate to `status`. Macros, so that the analyser sees a failure as one. */
#define ergo_fail_at(err, status, pointer, ...) \
    (ergo_error_set(err, status, pointer, __VA_ARGS__), (ergo_status)(status))
#define ergo_fail(err, status, ...) ergo_fail_at(err, status, "", __VA_ARGS__)
#define ergo_fail_memory(err) ergo_fail(err, ERGO_NO_MEMORY, "out of memory")

/* Put "context: " before the message of an error that is already set. */
void ergo_error_prefix(ergo_error *err, const char *context);

/* Return early when a call fails. Only for functions that have nothing to release. */
#define ERGO_TRY(call)                    \
    do {                                  \
        const ergo_status tried = (call); \
        if (tried != ERGO_OK)             \
            return tried;                 \
    } while (0)

#endif
