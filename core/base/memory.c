#include "core/base/memory.h"

#include <malloc.h>
#include <stdlib.h>

/* Settling touches counters that all threads share, so it is not done for each allocation. */
enum { STEP_BYTES = 64 << 10, HUGE_BYTES = 64 << 20 };

static _Thread_local ergo_account *current;
static _Thread_local int64_t unsettled, thread_bytes;
static _Thread_local bool refuses_nothing;

int64_t ergo_account_limit(const ergo_budget *budget)
{
    return budget->limit / 4 * 3;
}

static void settle(ergo_account *account, int64_t bytes)
{
    account->used += bytes;
    account->budget->used += bytes;
}

static bool has_room(ergo_budget *budget, int64_t bytes)
{
    while (bytes + budget->lent > budget->limit)
        if (bytes > budget->limit || !budget->reclaim || !budget->reclaim(budget->borrower))
            return false;
    return true;
}

bool ergo_account_charge(ergo_account *account, int64_t bytes)
{
    ergo_budget *budget = account->budget;
    const int64_t own = atomic_fetch_add(&account->used, bytes) + bytes;
    const int64_t all = atomic_fetch_add(&budget->used, bytes) + bytes;
    const int64_t kept = own > ERGO_SMALL_ACCOUNT_BYTES ? budget->limit / 8 : 0;
    if (own > HUGE_BYTES)
        account->was_huge = true;
    if (own > ergo_account_limit(budget))
        account->shortage = ERGO_OVERDRAWN;
    else if (!has_room(budget, all + kept))
        account->shortage = ERGO_BUDGET_SPENT;
    else
        return true;
    settle(account, -bytes);
    return false;
}

void ergo_account_enter(ergo_account *account)
{
    current = account;
}

void ergo_account_leave(void)
{
    settle(current, unsettled);
    current = NULL;
    unsettled = 0;
}

ergo_account *ergo_account_swap(ergo_account *account)
{
    ergo_account *old = current;
    current = account;
    return old;
}

void ergo_account_refuse_nothing(bool is_set)
{
    refuses_nothing = is_set;
}

bool ergo_account_is_short(void)
{
    return current && current->shortage;
}

int64_t ergo_thread_bytes(void)
{
    return thread_bytes;
}

void ergo_account_hand_over(int64_t bytes)
{
    settle(current, -bytes);
}

/* A short read counts for more, since one small file may be opened again and again. */
ergo_status ergo_account_read(size_t bytes, ergo_error *err)
{
    if (!current)
        return ERGO_OK;
    current->read_bytes += ERGO_MAX(bytes, (size_t)STEP_BYTES);
    if (current->read_bytes > ERGO_MAX_ACCOUNT_READ_BYTES)
        return ergo_fail(err, ERGO_TOO_LONG,
                         "the files unpack to more than the limit of %d MiB for one request; serve "
                         "them with --graph",
                         ERGO_MAX_ACCOUNT_READ_BYTES >> 20);
    return ERGO_OK;
}

void ergo_account_close(ergo_account *account)
{
    settle(account, -account->used);
    if (account->was_huge)
        malloc_trim(0);
}

/* The allocator knows a block's size, and a large block takes no room until it is touched. So the
 * charge comes second, and is exactly what ergo_release() gives back. */
static void *charged(void *memory)
{
    if (!memory || !current)
        return memory;
    const int64_t bytes = (int64_t)malloc_usable_size(memory);
    const bool is_due = unsettled + bytes >= STEP_BYTES;
    if (is_due && ergo_account_charge(current, unsettled + bytes)) {
        unsettled = 0;
    } else if (!is_due || refuses_nothing) {
        unsettled += bytes;
    } else {
        free(memory);
        return NULL;
    }
    thread_bytes += bytes;
    return memory;
}

void *ergo_allocate(size_t bytes)
{
    return charged(malloc(bytes));
}

void *ergo_allocate_zeroed(size_t bytes)
{
    return charged(calloc(1, bytes));
}

void ergo_release(void *memory)
{
    const int64_t bytes = current ? (int64_t)malloc_usable_size(memory) : 0;
    thread_bytes -= bytes;
    if (current && (unsettled -= bytes) < -STEP_BYTES) {
        settle(current, unsettled);
        unsettled = 0;
    }
    free(memory);
}
