/* A fuzz target for each thing that ergo parses itself. A target takes any bytes, and aborts if a
 * promise is broken. Its first inputs are in seeds/NAME; add there any input that shows a fault.
 *
 * `make fuzz` drives them with libFuzzer, and tests/unit/test_fuzz.c with seeded changes. Both run
 * from the repository's root. */
#ifndef ERGO_TESTS_FUZZ_TARGETS_H
#define ERGO_TESTS_FUZZ_TARGETS_H

#include "server/api/endpoint.h"

typedef struct {
    const char *name;
    /* `bytes` has a terminator after it, and may be changed. True if the input was accepted. */
    bool (*run)(char *bytes, size_t size);
} fuzz_target;

enum { FUZZ_TARGETS = 15 };
extern const fuzz_target fuzz_targets[FUZZ_TARGETS];

void fuzz_start(void);
void fuzz_stop(void);
bool fuzz_run(const fuzz_target *target, const void *bytes, size_t size);

/* For the targets. */

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/* The seeded models, over two of the example graphs. */
extern ergo_service fuzz_service;

/* Returns the file's path, which is good until the next call. */
const char *fuzz_write(const char *name, const char *bytes, size_t size);

/* Whether `status` is ERGO_OK. If not, the input must be what is blamed, in one sound line. */
bool fuzz_accepted(ergo_status status, const ergo_error *err);

/* Whether the reply is a 200. It must be JSON, and no 5xx. */
bool fuzz_call(const ergo_service *service, const ergo_endpoint *endpoint, const char *body,
               size_t size);

bool fuzz_requests(char *bytes, size_t size), fuzz_bpe(char *bytes, size_t size),
    fuzz_wordpiece(char *bytes, size_t size), fuzz_units(char *bytes, size_t size),
    fuzz_linker(char *bytes, size_t size), fuzz_sentences(char *bytes, size_t size);
bool fuzz_table(char *bytes, size_t size), fuzz_triples(char *bytes, size_t size),
    fuzz_turtle(char *bytes, size_t size), fuzz_built(char *bytes, size_t size),
    fuzz_safetensors(char *bytes, size_t size);
bool fuzz_workbook(char *bytes, size_t size), fuzz_database(char *bytes, size_t size),
    fuzz_json(char *bytes, size_t size);
bool fuzz_plan(char *bytes, size_t size);

#endif
