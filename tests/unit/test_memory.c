/* Accounts, and the budget that they share. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/base/arena.h"
#include "core/base/memory.h"

enum { MIB = 1 << 20, LIMIT = 128 };

static void each_limit_holds(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int64_t others, wanted;
        ergo_shortage shortage;
    } cases[] = {
        {"alone, under three quarters", 0, 95, ERGO_NO_SHORTAGE},
        {"alone, past three quarters", 0, 97, ERGO_OVERDRAWN},
        {"large, short of the last eighth", 90, 21, ERGO_NO_SHORTAGE},
        {"large, into the last eighth", 90, 23, ERGO_BUDGET_SPENT},
        {"small, into the last eighth", 112, 15, ERGO_NO_SHORTAGE},
        {"small, past the budget", 120, 9, ERGO_BUDGET_SPENT},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        ergo_budget budget = {.limit = (int64_t)LIMIT * MIB, .used = cases[i].others * MIB};
        ergo_account account = {.budget = &budget};
        ergo_arena arena = {0};
        ergo_account_enter(&account);
        ergo_arena_array(&arena, (size_t)cases[i].wanted, MIB);
        if (account.shortage != cases[i].shortage || arena.failed != (cases[i].shortage != 0))
            fail_msg("%s: the shortage is %d", cases[i].name, (int)account.shortage);
        ergo_arena_free(&arena);
        ergo_account_leave();
        assert_int_equal(budget.used, cases[i].others * MIB);
    }
}

static void small_allocations_add_up_and_closing_gives_all_back(void **state)
{
    (void)state;
    ergo_budget budget = {.limit = MIB};
    ergo_account account = {.budget = &budget};
    ergo_arena arena = {0};
    ergo_account_enter(&account);
    for (int i = 0; i < 2 * 1024 && !arena.failed; i++)
        ergo_arena_array(&arena, 1, 1024);
    ergo_account_leave();
    assert_int_equal(account.shortage, ERGO_OVERDRAWN);
    assert_in_range(budget.used, MIB / 2, MIB);
    ergo_arena_free(&arena);
    ergo_account_close(&account);
    assert_int_equal(budget.used, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_holds),
        cmocka_unit_test(small_allocations_add_up_and_closing_gives_all_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
