/* Z3, asked whether some of a world's assertions can hold together.
 *
 * Its work is bounded by a count of its own steps, not by time, so a question always gets the same
 * reply. */
#ifndef ERGO_LOGIC_SOLVER_H
#define ERGO_LOGIC_SOLVER_H

#include <stdatomic.h>

#include "core/logic/world.h"
#include "core/logic/z3.h"

enum {
    ERGO_SOLVER_STEPS = 300000, /* Z3's "rlimit", for one check. */
    ERGO_SOLVER_CHECKS = 200,
};

typedef struct {
    const ergo_world *world;
    const atomic_bool *cancelled;
    ergo_z3 z3;
    ergo_chars script; /* What is still to be sent. */
    size_t n_checks;
    bool broken; /* Z3 passed a limit or ended, so what it has said since means nothing. */
} ergo_solver;

typedef enum { ERGO_IMPOSSIBLE, ERGO_POSSIBLE, ERGO_GAVE_UP } ergo_possibility;

/* Once `*cancelled` is true, which may be NULL, each check gives up.
 * Errors     Those of ergo_z3_open().
 * Ownership  Release it with ergo_solver_close(), which also accepts all zeros. The world must
 *            outlive it, and gain no assertions. */
ergo_status ergo_solver_open(ergo_solver *solver, const ergo_world *world,
                             const atomic_bool *cancelled, ergo_error *err);
void ergo_solver_close(ergo_solver *solver);

/* `generous` takes vague words as they may be meant, not to the letter. */
ergo_possibility ergo_solver_check(ergo_solver *solver, const ergo_u32s *assertions, bool generous);

/* Whether, to the letter, the assertions make the one numbered `goal` true. */
bool ergo_solver_entails(ergo_solver *solver, const ergo_u32s *assertions, uint32_t goal);

/* Cut assertions that cannot hold together, to the letter, down to a set that needs every one. */
void ergo_solver_shrink(ergo_solver *solver, ergo_u32s *assertions);

/* Of the case that the last check found possible. */
bool ergo_solver_holds(ergo_solver *solver, uint32_t proposition);
size_t ergo_solver_place(ergo_solver *solver, size_t order, uint32_t thing);

#endif
