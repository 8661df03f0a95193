/* Z3 as a process of its own, which is sent SMT-LIB commands.
 *
 * Z3's library can crash when an allocation fails, and has no memory limit for one caller. As a
 * process it has a limit, and only that process ends. Starting one takes five times as long as
 * most proofs, so a few are kept, and reset between questions.
 *
 * Threads  Any thread may call these. An ergo_z3 belongs to one at a time. */
#ifndef ERGO_LOGIC_Z3_H
#define ERGO_LOGIC_Z3_H

#include <stdatomic.h>
#include <sys/types.h>

#include "core/base/arena.h"

typedef struct {
    pid_t pid; /* 0 if there is no process. */
    int socket;
    void *charge; /* Never touched: it counts Z3's memory limit against the request's account. */
} ergo_z3;

/* Errors     ERGO_NO_MEMORY. ERGO_IO: the program `z3` cannot be started.
 * Ownership  Release it with ergo_z3_close(), even after a failure. */
ergo_status ergo_z3_open(ergo_z3 *z3, ergo_error *err);
void ergo_z3_close(ergo_z3 *z3);

/* What Z3 prints for the commands, in `arena`. NULL, now and from then on, if it has ended or
 * hung, or `*cancelled` is true. `cancelled` may be NULL. */
const char *ergo_z3_run(ergo_z3 *z3, ergo_arena *arena, const char *commands,
                        const atomic_bool *cancelled);

/* Whether Z3 can be started, with the errors of ergo_z3_open(). */
ergo_status ergo_z3_check(ergo_error *err);

#endif
