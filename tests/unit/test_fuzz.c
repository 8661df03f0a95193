/* Each fuzz target, on its seeds and on seeded changes to them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/targets.h"

enum { ROUNDS = 300, ROOM = 16 << 10, LONGEST_RUN = 24 };

/* Flip a bit, overwrite a byte with another, or cut or repeat a run. Returns the new size. */
static size_t change(char *bytes, size_t size, unsigned *seed)
{
    const size_t at = (size_t)rand_r(seed) % size, from = (size_t)rand_r(seed) % size;
    const size_t run = (size_t)rand_r(seed) % ERGO_MIN(size - at, LONGEST_RUN);
    switch (rand_r(seed) % 4) {
    case 0:
        bytes[at] = (char)(bytes[at] ^ 1 << from % 8);
        return size;
    case 1:
        bytes[at] = bytes[from];
        return size;
    case 2:
        memmove(bytes + at, bytes + at + run, size - at - run);
        return size - run;
    default:
        memmove(bytes + at + run, bytes + at, size - at);
        return size + run;
    }
}

static void survives_its_seeds_and_changes_to_them(void **state)
{
    static char bytes[2 * ROOM];
    const fuzz_target *target = *state;
    char pattern[64];
    glob_t seeds;
    snprintf(pattern, sizeof pattern, "tests/fuzz/seeds/%s/*", target->name);
    assert_int_equal(glob(pattern, 0, NULL, &seeds), 0); // NOLINT(concurrency-mt-unsafe): no "~".
    size_t accepted = 0;
    for (unsigned round = 0, seed = 1; round < ROUNDS; round++) {
        FILE *file = fopen(seeds.gl_pathv[round % seeds.gl_pathc], "rbe");
        assert_non_null(file);
        size_t size = fread(bytes, 1, ROOM, file);
        fclose(file);
        for (unsigned i = 0; size && round >= seeds.gl_pathc && i <= round % 3; i++)
            size = change(bytes, size, &seed);
        accepted += fuzz_run(target, bytes, size);
    }
    globfree(&seeds);
    if (accepted < ROUNDS / 30)
        fail_msg("only %zu inputs were accepted, so little was tested", accepted);
}

int main(void)
{
    fuzz_target targets[FUZZ_TARGETS];
    struct CMUnitTest tests[FUZZ_TARGETS];
    for (size_t i = 0; i < FUZZ_TARGETS; i++) {
        targets[i] = fuzz_targets[i];
        tests[i] = (struct CMUnitTest){.name = targets[i].name,
                                       .test_func = survives_its_seeds_and_changes_to_them,
                                       .initial_state = &targets[i]};
    }
    fuzz_start();
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    fuzz_stop();
    return failed;
}
