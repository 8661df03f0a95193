/* For LD_PRELOAD: makes one allocation of the process fail, or that one and all later ones. The
 * file that FAILING_MALLOC names is the `plan`, which a test changes while the process runs. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    _Atomic int64_t count;
    _Atomic int64_t first, last; /* The allocations that fail, counted from 1. */
} * plan;

__attribute__((constructor)) static void map_plan(void)
{
    const char *path = getenv("FAILING_MALLOC"); // NOLINT(concurrency-mt-unsafe): no thread yet.
    const int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    void *mapped = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED)
        abort();
    close(file);
    plan = mapped;
}

static bool fails(void)
{
    const int64_t number = plan ? ++plan->count : 0;
    const bool is_planned = number && number >= plan->first && number <= plan->last;
    if (is_planned)
        errno = ENOMEM;
    return is_planned;
}

/* Declares `next`, the function that this one hides. */
#define FIND_NEXT(name)            \
    static __typeof__(name) *next; \
    if (!next)                     \
    *(void **)&next = dlsym(RTLD_NEXT, #name)

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */
void *malloc(size_t size)
{
    FIND_NEXT(malloc);
    return fails() ? NULL : next(size);
}

void *calloc(size_t count, size_t size)
{
    FIND_NEXT(calloc);
    return fails() ? NULL : next(count, size);
}

void *realloc(void *memory, size_t size)
{
    FIND_NEXT(realloc);
    return fails() ? NULL : next(memory, size);
}

/* AddressSanitizer's own does not go through malloc(). */
char *strdup(const char *text)
{
    const size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
