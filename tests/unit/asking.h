/* Questions over tests/fixtures/graphs/ships.ttl, for the tests of core/ask. */
#ifndef ERGO_TESTS_ASKING_H
#define ERGO_TESTS_ASKING_H

#include "core/question/question.h"

extern ergo_arena asking_arena;

/* A cmocka group's fixtures. The first is for a group that asks of another graph. */
int asking_load(const char *path);
int asking_set_up(void **state);
int asking_tear_down(void **state);

/* As a policy of this format is shown it. */
ergo_question read_question(const char *text);
ergo_question read_request(ergo_question_request request);

/* "list|item" */
const char *join(const char *list, const char *item);

#endif
