/* The scheduler, over a made-up forward pass that records its batches. The first job of each test
 * holds the worker until the rest are queued, so the order of events is fixed. */
#include <semaphore.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "server/service/scheduler.h"

enum { LONG, SHORT, QUEUES, LAYERS = 2, BUDGET = 10, MAX_QUEUE = 3, MAX_JOBS = 8 };

/* A job is its name. '*' holds the worker, '!' fails, '#' breaks the device, and '?' is a probe.
 * Memory runs out when a batch has more than two that are digits, or has a '9'. */
typedef struct {
    char name;
    int queue;
    size_t cost;
    bool cancelled;
    bool in_array; /* All these have one owner; each other job has its own. */
} job;

typedef struct {
    ergo_queue queues[QUEUES];
    ergo_metrics *metrics;
    ergo_scheduler *scheduler;
    sem_t holding, release;
    job probe;
    bool broken;
    char trace[128]; /* Each pass as "(names ...)", with the passes fitted into it inside. */
    size_t n_done;
} bench;

static void note(bench *self, char mark)
{
    self->trace[strlen(self->trace)] = mark;
}

static ergo_status run(void *runner, void *const *jobs, size_t n_jobs, const ergo_pause *pause,
                       ergo_error *err)
{
    bench *self = runner;
    bool fails = false;
    int memory = 0;
    note(self, '(');
    for (size_t i = 0; i < n_jobs; i++) {
        const char name = ((const job *)jobs[i])->name;
        note(self, name);
        fails |= name == '!';
        memory += name == '9' ? 3 : name >= '0' && name < '9';
        self->broken |= name == '#';
        if (name == '*') {
            sem_post(&self->holding);
            sem_wait(&self->release);
        }
    }
    for (int layer = 0; pause && layer < LAYERS; layer++)
        pause->call(pause->context);
    note(self, ')');
    if (memory > 2)
        return ergo_fail_memory(err);
    return fails || self->broken ? ergo_fail(err, ERGO_DEVICE, "fault") : ERGO_OK;
}

static void count_done(void *context)
{
    ((bench *)context)->n_done++;
}

static void start(bench *self)
{
    static const ergo_runner_kind kind = {.run = run};
    *self = (bench){.metrics = ergo_metrics_create(), .probe = {.name = '?'}};
    sem_init(&self->holding, 0, 0);
    sem_init(&self->release, 0, 0);
    for (int i = 0; i < QUEUES; i++)
        self->queues[i] = (ergo_queue){.name = i == SHORT ? "short" : "long",
                                       .is_short = i == SHORT,
                                       .kind = &kind,
                                       .runners = {self},
                                       .probes = {&self->probe}};
    const ergo_scheduler_options options = {self->queues, QUEUES,    1,      1,
                                            true,         MAX_QUEUE, BUDGET, self->metrics};
    ergo_error err;
    assert_int_equal(ergo_scheduler_start(&options, &self->scheduler, &err), ERGO_OK);
    assert_string_equal(self->trace, "(?)(?)");
    memset(self->trace, 0, sizeof self->trace);
}

static void finish(bench *self)
{
    ergo_scheduler_stop(self->scheduler);
    ergo_scheduler_free(self->scheduler);
    ergo_metrics_free(self->metrics);
}

typedef struct {
    const char *name;
    job jobs[MAX_JOBS];
    const char *trace, *failed;
    bool broken;
} scenario;

static void play(scenario it)
{
    bench self;
    start(&self);
    ergo_work work[MAX_JOBS];
    atomic_bool cancelled[MAX_JOBS];
    size_t count = 0;
    for (; it.jobs[count].name; count++) {
        job *one = &it.jobs[count];
        atomic_init(&cancelled[count], one->cancelled);
        work[count] = (ergo_work){one, one->cost, &cancelled[count], count_done, .context = &self};
        work[count].owner = one->in_array ? (void *)&self : one;
        ergo_scheduler_submit(self.scheduler, &self.queues[one->queue], &work[count]);
        if (count == 0)
            sem_wait(&self.holding);
    }
    sem_post(&self.release);
    ergo_scheduler_stop(self.scheduler);

    char failed[MAX_JOBS + 1] = "";
    for (size_t i = 0, n = 0; i < count; i++)
        if (work[i].error.status != ERGO_OK) {
            failed[n++] = it.jobs[i].name;
            assert_int_equal(work[i].device_lost, it.broken);
        }
    ergo_error err;
    const bool broken = ergo_scheduler_check(self.scheduler, &err) != ERGO_OK;
    finish(&self);
    if (strcmp(self.trace, it.trace) != 0 || strcmp(failed, it.failed) != 0 ||
        broken != it.broken || self.n_done != count)
        fail_msg("%s: ran %s, failed \"%s\", broken %d, ended %zu", it.name, self.trace, failed,
                 broken, self.n_done);
}

#define JOB(mark, from, tokens)                           \
    {                                                     \
        .name = (mark), .queue = (from), .cost = (tokens) \
    }
#define IN_ARRAY(mark)                  \
    {                                   \
        mark, LONG, BUDGET, false, true \
    }
#define HOLD JOB('*', LONG, 1)

static void batches_are_as_planned(void **state)
{
    (void)state;
    // clang-format off
    static const scenario scenarios[] = {
        {"batches fill the budget, in order",
         {HOLD, JOB('a', LONG, 4), JOB('b', LONG, 6), JOB('c', LONG, 7), JOB('d', LONG, 4),
          JOB('e', LONG, 1)},
         "(*)(ab)(c)(de)", "", false},
        {"lone questions take turns with an array",
         {HOLD, IN_ARRAY('a'), IN_ARRAY('b'), IN_ARRAY('c'), JOB('x', LONG, BUDGET),
          JOB('y', LONG, BUDGET)},
         "(*)(a)(x)(y)(b)(c)", "", false},
        {"a job past the budget runs alone",
         {HOLD, JOB('a', LONG, 1), JOB('b', LONG, 99), JOB('c', LONG, 1)},
         "(*)(a)(b)(c)", "", false},
        {"one short batch goes into each pause",
         {HOLD, JOB('a', LONG, 1), JOB('x', SHORT, 5), JOB('y', SHORT, 5), JOB('z', SHORT, 9),
          JOB('w', SHORT, 9)},
         "(*(xy)(z))(a(w))", "", false},
        {"a short pass does not pause",
         {JOB('*', SHORT, 1), JOB('x', SHORT, 1)},
         "(*)(x)", "", false},
        {"cancelled jobs are dropped",
         {HOLD, {'a', LONG, 1, true, false}, JOB('b', LONG, 1), {'c', LONG, 1, true, false}},
         "(*)(b)", "", false},
        {"a bad job fails alone",
         {HOLD, JOB('a', LONG, 1), JOB('!', LONG, 1), JOB('b', LONG, 1)},
         "(*)(a!b)(?)(a)(!b)(?)(!)(?)(b)", "!", false},
        {"a batch that runs out of memory is halved until it fits",
         {HOLD, JOB('1', LONG, 1), JOB('2', LONG, 1), JOB('3', LONG, 1), JOB('4', LONG, 1),
          JOB('9', LONG, 1)},
         "(*)(12349)(12)(349)(3)(49)(4)(9)", "9", false},
        {"a broken device is noticed",
         {HOLD, JOB('a', LONG, 1), JOB('#', LONG, 1)},
         "(*)(a#)(?)", "a#", true},
    };
    // clang-format on
    for (size_t i = 0; i < ERGO_COUNT(scenarios); i++)
        play(scenarios[i]);
}

static void admission_is_all_or_none(void **state)
{
    (void)state;
    bench self;
    start(&self);
    ergo_queue *slow = &self.queues[LONG], *quick = &self.queues[SHORT];
    ergo_queue *const mixed[] = {quick, slow, slow}, *const all_quick[] = {quick, quick};
    assert_null(ergo_scheduler_admit(self.scheduler, mixed, 3, false));
    assert_ptr_equal(ergo_scheduler_admit(self.scheduler, mixed, 3, false), slow);
    assert_null(ergo_scheduler_admit(self.scheduler, all_quick, 2, false));
    assert_ptr_equal(ergo_scheduler_admit(self.scheduler, mixed, 1, false), quick);
    ergo_scheduler_leave(self.scheduler, quick, false);
    ergo_scheduler_leave(self.scheduler, slow, false);
    assert_null(ergo_scheduler_admit(self.scheduler, mixed, 3, false));
    finish(&self);
}

static void a_full_queue_has_room_for_a_few_light_questions(void **state)
{
    (void)state;
    bench self;
    start(&self);
    ergo_queue *queue = &self.queues[LONG], *const array[MAX_QUEUE] = {queue, queue, queue};
    assert_null(ergo_scheduler_admit(self.scheduler, array, MAX_QUEUE, false));
    assert_ptr_equal(ergo_scheduler_admit(self.scheduler, array, 1, false), queue);
    assert_null(ergo_scheduler_admit(self.scheduler, array, 1, true));
    assert_ptr_equal(ergo_scheduler_admit(self.scheduler, array, 1, true), queue);
    ergo_scheduler_leave(self.scheduler, queue, true);
    assert_null(ergo_scheduler_admit(self.scheduler, array, 1, true));
    finish(&self);
}

/* Each runner is its worker's number. A job waits for a post, and notes the device that it is on.
 */
static sem_t entered, let_go;
static atomic_int on_device[2];

static ergo_status occupy(void *runner, void *const *jobs, size_t n_jobs, const ergo_pause *pause,
                          ergo_error *err)
{
    (void)n_jobs, (void)err;
    if (jobs[0]) {
        atomic_fetch_add(&on_device[*(size_t *)runner % 2], pause ? 100 : 1);
        sem_post(&entered);
        sem_wait(&let_go);
    }
    return ERGO_OK;
}

static void ignore(void *context)
{
    (void)context;
}

static void a_second_worker_waits_until_every_device_is_busy(void **state)
{
    (void)state;
    static const ergo_runner_kind kind = {.run = occupy};
    static size_t numbers[] = {0, 1, 2, 3};
    static const atomic_bool cancelled;
    sem_init(&entered, 0, 0);
    sem_init(&let_go, 0, 0);
    for (int round = 0; round < 20; round++) {
        ergo_queue queue = {"long", .kind = &kind,
                            .runners = {&numbers[0], &numbers[1], &numbers[2], &numbers[3]}};
        const ergo_scheduler_options options = {&queue, 1,         2,      4,
                                                false,  MAX_QUEUE, BUDGET, ergo_metrics_create()};
        ergo_scheduler *scheduler;
        ergo_error err;
        ergo_work work[4];
        on_device[0] = on_device[1] = 0;
        assert_int_equal(ergo_scheduler_start(&options, &scheduler, &err), ERGO_OK);
        for (int i = 0; i < 4; i++) {
            work[i] = (ergo_work){.job = &queue, BUDGET, &cancelled, ignore};
            ergo_scheduler_submit(scheduler, &queue, &work[i]);
            sem_wait(&entered);
            assert_int_equal(on_device[0] + on_device[1], i + 1);
            assert_in_range(on_device[0], (i + 1) / 2, i / 2 + 1);
        }
        for (int i = 0; i < 4; i++)
            sem_post(&let_go);
        ergo_scheduler_stop(scheduler);
        ergo_scheduler_free(scheduler);
        ergo_metrics_free(options.metrics);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_are_as_planned),
        cmocka_unit_test(admission_is_all_or_none),
        cmocka_unit_test(a_full_queue_has_room_for_a_few_light_questions),
        cmocka_unit_test(a_second_worker_waits_until_every_device_is_busy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
