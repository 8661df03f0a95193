#include "core/base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "core/base/error.h"

enum { MOST_THREADS = 64 };

static atomic_size_t allowed = 1, helping;

typedef struct {
    void (*work)(void *context, size_t part);
    void *context;
    size_t parts;
    atomic_size_t next;
} job;

void ergo_parallel_allow(size_t threads)
{
    allowed = ERGO_MIN(ERGO_MAX(threads, 1), MOST_THREADS);
}

size_t ergo_parallel_threads(void)
{
    return allowed;
}

static void *take_parts(void *context)
{
    job *it = context;
    for (size_t part; (part = it->next++) < it->parts;)
        it->work(it->context, part);
    return NULL;
}

void ergo_parallel_run(size_t parts, void (*work)(void *context, size_t part), void *context)
{
    job it = {work, context, parts, 0};
    pthread_t helpers[MOST_THREADS];
    size_t started = 0;
    for (; started + 1 < ERGO_MIN(parts, MOST_THREADS); started++)
        if (++helping >= allowed || pthread_create(&helpers[started], NULL, take_parts, &it) != 0) {
            helping--;
            break;
        }
    take_parts(&it);
    for (size_t i = 0; i < started; i++, helping--)
        pthread_join(helpers[i], NULL);
}
