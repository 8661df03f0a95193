/* The host pool, with one place for each weight. Each task says that it has begun, and then holds
 * its thread until it is let go, so the order of events is fixed. */
#include <semaphore.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <time.h>

#include <cmocka.h>

#include "server/service/pool.h"

enum { MAX_TASKS = 8, PATIENCE_SECONDS = 60 };

typedef struct {
    ergo_task task;
    sem_t go;
} step;

static ergo_pool *pool;
static step steps[MAX_TASKS];
static ergo_share shares[MAX_TASKS];
static sem_t begun;
static atomic_int latest;

static void hold(void *context)
{
    step *it = context;
    latest = (int)(it - steps);
    sem_post(&begun);
    sem_wait(&it->go);
}

static void submit(int index, int share)
{
    ergo_pool_submit(pool, &shares[share], &steps[index].task, hold, &steps[index]);
}

static int next_to_begin(void)
{
    const struct timespec deadline = {.tv_sec = time(NULL) + PATIENCE_SECONDS};
    assert_int_equal(sem_timedwait(&begun, &deadline), 0);
    return latest;
}

static int start(void **state)
{
    (void)state;
    sem_init(&begun, 0, 0);
    for (size_t i = 0; i < MAX_TASKS; i++) {
        shares[i] = (ergo_share){0};
        sem_init(&steps[i].go, 0, 0);
    }
    ergo_error err;
    return ergo_pool_start(1, &pool, &err) != ERGO_OK;
}

static int finish(void **state)
{
    (void)state;
    for (size_t i = 0; i < MAX_TASKS; i++)
        sem_post(&steps[i].go);
    ergo_pool_stop(pool);
    ergo_pool_free(pool);
    return 0;
}

static void lighter_work_passes_heavy_work_that_waits(void **state)
{
    (void)state;
    static const double costs[] = {9, 9, 0.1, 0};
    for (int i = 0; i < 4; i++) {
        ergo_share_charge(&shares[i], costs[i]);
        submit(i, i);
        if (i != 1)
            assert_int_equal(next_to_begin(), i);
    }
    sem_post(&steps[0].go);
    assert_int_equal(next_to_begin(), 1);
    assert_true(steps[1].task.waited_seconds > steps[3].task.waited_seconds);
}

static void shares_of_one_weight_take_turns(void **state)
{
    (void)state;
    static const int owners[] = {0, 1, 1, 1, 2, 2}, order[] = {0, 1, 4, 2, 5, 3};
    for (int i = 0; i < 6; i++) {
        ergo_share_charge(&shares[owners[i]], 9);
        submit(i, owners[i]);
    }
    for (int i = 0; i < 6; i++) {
        assert_int_equal(next_to_begin(), order[i]);
        sem_post(&steps[order[i]].go);
    }
}

static void a_task_that_only_looked_light_gives_up_its_place(void **state)
{
    (void)state;
    for (int i = 0; i < MAX_TASKS; i++) {
        submit(i, i);
        assert_int_equal(next_to_begin(), i);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(lighter_work_passes_heavy_work_that_waits, start, finish),
        cmocka_unit_test_setup_teardown(shares_of_one_weight_take_turns, start, finish),
        cmocka_unit_test_setup_teardown(a_task_that_only_looked_light_gives_up_its_place, start,
                                        finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
