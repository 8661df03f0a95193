/* Members claim ranges from one counter: large ones first, then ever smaller, so that they finish
 * together. The caller waits for items and never for threads, so a member that the system has not
 * scheduled holds nobody up. A loop cannot end while a claim on it is open, which is why a member
 * may read the loop's description once it holds a claim, and only then. */
#include "kernels/cpu/team.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

/* Longer than the gap between two operations of a pass, and far shorter than a time slice. */
enum { SPIN_NANOSECONDS = 100000 };

typedef struct {
    ergo_team *team;
    pthread_t thread;
} member;

typedef struct {
    pthread_cond_t wake;
    atomic_size_t sleepers;
} event;

struct ergo_team {
    size_t size, started;
    ergo_team_task *task;
    const void *context;
    size_t count;
    atomic_size_t grain, unclaimed, unfinished;
    atomic_bool stopping;
    pthread_mutex_t lock;
    event posted, finished;
    member members[];
};

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static bool has_news(ergo_team *team)
{
    return team->unclaimed || team->stopping;
}

static bool is_done(ergo_team *team)
{
    return !team->unfinished;
}

static void await(ergo_team *team, event *e, bool (*ready)(ergo_team *))
{
    const int64_t deadline = nanoseconds() + SPIN_NANOSECONDS;
    do {
        for (int i = 0; i < 32; i++) {
            if (ready(team))
                return;
            relax();
        }
    } while (nanoseconds() < deadline);
    pthread_mutex_lock(&team->lock);
    e->sleepers++;
    while (!ready(team))
        pthread_cond_wait(&e->wake, &team->lock);
    e->sleepers--;
    pthread_mutex_unlock(&team->lock);
}

static void announce(ergo_team *team, event *e)
{
    if (!e->sleepers)
        return;
    pthread_mutex_lock(&team->lock);
    pthread_mutex_unlock(&team->lock); /* Every sleeper is now inside its wait. */
    pthread_cond_broadcast(&e->wake);
}

static void work(ergo_team *team, size_t index)
{
    for (size_t left = team->unclaimed; left;) {
        const size_t share = left / (2 * team->size), grain = team->grain;
        const size_t wanted = share > grain ? share : grain, taken = wanted < left ? wanted : left;
        if (!atomic_compare_exchange_weak(&team->unclaimed, &left, left - taken))
            continue;
        const size_t first = team->count - left;
        team->task(team->context, first, first + taken, index);
        if (atomic_fetch_sub(&team->unfinished, taken) == taken)
            announce(team, &team->finished);
        left = team->unclaimed;
    }
}

static void *serve(void *argument)
{
    const member *self = argument;
    ergo_team *team = self->team;
    while (!team->stopping) {
        await(team, &team->posted, has_news);
        work(team, (size_t)(self - team->members));
    }
    return NULL;
}

void ergo_team_run(ergo_team *team, size_t count, size_t grain, ergo_team_task *task,
                   const void *context)
{
    if (team->size == 1 || count <= grain) {
        if (count)
            task(context, 0, count, 0);
        return;
    }
    team->task = task;
    team->context = context;
    team->count = count;
    team->grain = grain ? grain : 1;
    team->unfinished = count;
    team->unclaimed = count;
    announce(team, &team->posted);
    work(team, 0);
    await(team, &team->finished, is_done);
}

ergo_team *ergo_team_create(size_t size)
{
    ergo_team *team = calloc(1, sizeof *team + size * sizeof(member));
    if (!team)
        return NULL;
    team->size = size;
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->posted.wake, NULL);
    pthread_cond_init(&team->finished.wake, NULL);

    sigset_t all, before; /* Signals are for the program's own threads. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (team->started = 1; team->started < size; team->started++) {
        member *next = &team->members[team->started];
        next->team = team;
        if (pthread_create(&next->thread, NULL, serve, next) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (team->started == size)
        return team;
    ergo_team_free(team);
    return NULL;
}

void ergo_team_free(ergo_team *team)
{
    if (!team)
        return;
    team->stopping = true;
    announce(team, &team->posted);
    for (size_t i = 1; i < team->started; i++)
        pthread_join(team->members[i].thread, NULL);
    pthread_cond_destroy(&team->posted.wake);
    pthread_cond_destroy(&team->finished.wake);
    pthread_mutex_destroy(&team->lock);
    free(team);
}
