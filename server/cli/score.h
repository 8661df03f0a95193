/* Holding a reply against a row's known answer. */
#ifndef ERGO_SERVER_CLI_SCORE_H
#define ERGO_SERVER_CLI_SCORE_H

#include <jansson.h>
#include <stdbool.h>

typedef struct {
    bool first; /* The top answer is a right one: accuracy, or Hits@1. */
    bool whole; /* The answers are exactly the right ones. */
} ergo_score;

ergo_score ergo_score_choice(const json_t *label, const json_t *reply);

/* An expected answer matches an answer's label, id or value; numbers match as numbers. When none
 * is expected, the statuses `empty` and `unanswerable` are right. */
ergo_score ergo_score_answers(const json_t *expected, const json_t *reply);

#endif
