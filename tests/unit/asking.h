/* Questions over tests/fixtures/graphs/ships.ttl, for the tests of core/ask. */
#ifndef ERGO_TESTS_ASKING_H
#define ERGO_TESTS_ASKING_H

#include "core/grammar/environment.h"

extern ergo_arena asking_arena;

/* A cmocka group's fixtures. The first is for a group that asks of another graph. */
int asking_load(const char *path);
int asking_set_up(void **state);
int asking_tear_down(void **state);

/* As a policy of this format is shown it. */
ergo_question read_question(const char *text);
ergo_question read_request(ergo_question_request request);

/* `steps` are separated by "|". Each is an action, its variant and its label: "tally sum price".
 * Of several such actions it takes the first. */
ergo_state take_steps(ergo_environment *env, const char *steps);

/* "list|item" */
const char *join(const char *list, const char *item);

#endif
