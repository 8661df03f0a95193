/* Holding a reply against a row's known answer. */
#ifndef ERGO_SERVER_CLI_SCORE_H
#define ERGO_SERVER_CLI_SCORE_H

#include <jansson.h>
#include <stdbool.h>

typedef enum { ERGO_RIGHT, ERGO_WRONG, ERGO_SILENT, ERGO_GRADES } ergo_grade;

typedef struct {
    bool first; /* The top answer is a right one: accuracy, or Hits@1. */
    bool whole; /* The answers are exactly the right ones. */
    ergo_grade grade;
} ergo_score;

ergo_score ergo_score_choice(const json_t *label, const json_t *reply);

/* A complex question's row has "answers" or "rows". This is that member, or NULL. */
const json_t *ergo_expected_in(const json_t *row);

bool ergo_is_answerable(const json_t *row);

/* docs/commands.md says what is right, wrong and silent. */
ergo_score ergo_score_question(const json_t *row, const json_t *reply);

#endif
