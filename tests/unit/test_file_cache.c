/* The cache of the graphs that requests bring. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include <cmocka.h>

#include "core/base/clock.h"
#include "server/service/file_cache.h"

enum { LIMIT = 16 << 20, MOST = 1000 };

typedef char name[sizeof((ergo_cached *)0)->name];

static ergo_budget budget;
static ergo_file_cache cache;
static ergo_account account;

static int set_up(void **state)
{
    (void)state;
    budget = (ergo_budget){.limit = LIMIT};
    account = (ergo_account){.budget = &budget};
    ergo_file_cache_open(&cache, &budget);
    ergo_account_enter(&account);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    ergo_file_cache_close(&cache);
    ergo_account_leave();
    return budget.used || budget.lent;
}

static ergo_cached *add(void)
{
    static char text[1 << 15]; /* Large enough that fewer than MOST fill the cache. */
    const int size = snprintf(text, sizeof text, "name,note\nPip,a%030000d\nRex,b\n", 0);
    const ergo_given_file file = {"pets.csv", text, (size_t)size};
    ergo_cached *cached;
    ergo_error err;
    assert_int_equal(ergo_file_cache_add(&cache, &file, 1, &cached, &err), ERGO_OK);
    return cached;
}

static void add_idle(name out)
{
    ergo_cached *cached = add();
    assert_non_null(cached);
    snprintf(out, sizeof(name), "%s", cached->entry.name);
    ergo_file_cache_release(&cache, cached);
}

static bool use(const name wanted)
{
    ergo_cached *cached = ergo_file_cache_hold(&cache, wanted);
    ergo_file_cache_release(&cache, cached);
    return cached != NULL;
}

static void the_graph_used_longest_ago_goes_first(void **state)
{
    (void)state;
    name used, idle, last;
    add_idle(used);
    add_idle(idle);
    ergo_cached *held = add();
    for (size_t i = 0; i < MOST && cache.count == i + 3; i++) {
        assert_true(use(used));
        add_idle(last);
        assert_true(budget.lent <= LIMIT / 2);
    }
    assert_false(use(idle));
    add_idle(last);
    assert_true(use(used) && use(last) && use(held->entry.name));
    ergo_file_cache_release(&cache, held);
}

static void graphs_that_are_held_stay_and_leave_no_room(void **state)
{
    (void)state;
    ergo_cached *held[MOST];
    size_t count = 0;
    while (count < MOST && (held[count] = add()))
        count++;
    assert_in_range(count, 2, MOST - 1);
    while (count)
        ergo_file_cache_release(&cache, held[--count]);
    add_idle((name){0});
}

static void the_cache_gives_way_to_a_request(void **state)
{
    (void)state;
    name first, last;
    add_idle(first);
    while (budget.lent < LIMIT / 3)
        add_idle(last);
    ergo_arena arena = {0};
    assert_non_null(ergo_arena_array(&arena, LIMIT / 100, 74));
    assert_true(budget.used + budget.lent <= LIMIT);
    assert_false(use(first));
    assert_true(use(last));
    ergo_arena_free(&arena);
}

static void an_idle_graph_is_dropped_after_an_hour(void **state)
{
    (void)state;
    name idle;
    add_idle(idle);
    ergo_file_cache_sweep(&cache, ergo_now() + ERGO_CACHE_IDLE_SECONDS / 2.0);
    assert_true(use(idle));
    ergo_file_cache_sweep(&cache, ergo_now() + ERGO_CACHE_IDLE_SECONDS + 1);
    assert_false(use(idle));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_graph_used_longest_ago_goes_first, set_up, tear_down),
        cmocka_unit_test_setup_teardown(graphs_that_are_held_stay_and_leave_no_room, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(the_cache_gives_way_to_a_request, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_idle_graph_is_dropped_after_an_hour, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
