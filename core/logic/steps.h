/* A proof as numbered steps in English, and a counter-example as a list of facts. */
#ifndef ERGO_LOGIC_STEPS_H
#define ERGO_LOGIC_STEPS_H

#include "core/logic/solver.h"

/* Why the assertions of `core` cannot all hold. One of them, `supposed`, is the opposite of what is
 * proved; `claim` is the claim's own words, and `holds` whether it is proved or refuted. */
ergo_proof_steps ergo_steps_write(const ergo_world *world, const ergo_u32s *core, uint32_t supposed,
                                  const char *claim, bool holds);

/* The case that the solver has just found, as far as it bears on the assertion `claim`. */
ergo_strings ergo_case_write(const ergo_world *world, ergo_solver *solver, uint32_t claim);

#endif
