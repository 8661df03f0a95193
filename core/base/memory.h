/* A budget of memory that many pieces of work share, each through its own account.
 *
 * While a thread is inside an account, what it takes with ergo_allocate() is charged there. Arenas
 * allocate that way, so code that knows nothing of budgets is bounded too. One account may take
 * three quarters of the budget, and the last eighth is kept for small ones. */
#ifndef ERGO_BASE_MEMORY_H
#define ERGO_BASE_MEMORY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/error.h"

enum { ERGO_SMALL_ACCOUNT_BYTES = 16 << 20, ERGO_MAX_ACCOUNT_READ_BYTES = 512 << 20 };

typedef struct {
    int64_t limit;
    _Atomic int64_t used;

    /* A cache may borrow what no account needs. Any allocation may call `reclaim`, which gives some
     * of it back, or returns false. */
    _Atomic int64_t lent;
    bool (*reclaim)(void *borrower);
    void *borrower;
} ergo_budget;

typedef enum {
    ERGO_NO_SHORTAGE,
    ERGO_BUDGET_SPENT, /* Others hold too much for now. */
    ERGO_OVERDRAWN,    /* The account passed its own limit. */
} ergo_shortage;

/* Zero it and set `budget`. Several threads may be inside it at once. */
typedef struct {
    ergo_budget *budget;
    _Atomic int64_t used;
    _Atomic ergo_shortage shortage; /* Why an allocation was refused. It stays set. */
    atomic_bool was_huge;
    atomic_size_t read_bytes;
} ergo_account;

/* The most that one account may hold. */
int64_t ergo_account_limit(const ergo_budget *budget);

/* A thread is inside one account at a time. Charges are settled in steps of 64 KiB, and on leaving.
 */
void ergo_account_enter(ergo_account *account);
void ergo_account_leave(void);

/* Step out of this thread's account for a moment, with NULL, and then back. Returns the old one. */
ergo_account *ergo_account_swap(ergo_account *account);

/* While it is set, this thread's allocations succeed though they leave its account short. */
void ergo_account_refuse_nothing(bool is_set);
bool ergo_account_is_short(void);

/* What this thread has allocated inside accounts, less what it has released there. */
int64_t ergo_thread_bytes(void);

/* Take memory off this thread's account, once the budget's borrower counts it as lent. */
void ergo_account_hand_over(int64_t bytes);

/* A small file may unpack without end and take no memory, so an account bounds its reading too.
 * Errors  ERGO_TOO_LONG: this thread is inside an account, which has now read too much. */
ergo_status ergo_account_read(size_t bytes, ergo_error *err);

/* Charge for memory that came from elsewhere. False, with the shortage set, if there is no room. */
bool ergo_account_charge(ergo_account *account, int64_t bytes);

/* Give back whatever is still charged. No thread may be inside. If the account ever held a great
 * deal, freed memory goes back to the system too. */
void ergo_account_close(ergo_account *account);

/* malloc(), calloc() and free(), charged to this thread's account if it is inside one. */
void *ergo_allocate(size_t bytes);
void *ergo_allocate_zeroed(size_t bytes);
void ergo_release(void *memory);

#endif
