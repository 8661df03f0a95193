/* A manifest's examples: questions with their plans. One that is asked again, in other words or
 * about other values, is answered by its plan, with no model. */
#ifndef ERGO_ASK_EXAMPLES_H
#define ERGO_ASK_EXAMPLES_H

#include "core/ask/result.h"
#include "core/question/rewording.h"

typedef struct {
    const char *question; /* The example's; NULL if none fits. */
    json_t *plan;         /* With the values that were asked about. */
    ERGO_VEC(ergo_entity) entities;
} ergo_example_match;

/* An example that needs no other values comes first, and then the earliest.
 *
 * Ownership  Release out->plan with json_decref(). */
ergo_status ergo_match_example(ergo_arena *arena, const ergo_tokenizer *tokenizer,
                               const ergo_question *question, ergo_example_match *out,
                               ergo_error *err);

/* Say in the result that the example gave it. */
void ergo_credit_example(ergo_arena *arena, const ergo_example_match *match, ergo_ask_result *out);

#endif
