/* libFuzzer's entry points. The variable FUZZ_TARGET names the target. */
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/targets.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const fuzz_target *target;

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    (void)argc, (void)argv;
    const char *name = getenv("FUZZ_TARGET"); // NOLINT(concurrency-mt-unsafe): no thread yet.
    for (size_t i = 0; name && i < FUZZ_TARGETS; i++)
        if (strcmp(name, fuzz_targets[i].name) == 0)
            target = &fuzz_targets[i];
    REQUIRE(target);
    fuzz_start();
    return atexit(fuzz_stop);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_run(target, bytes, size);
    return 0;
}
