/* The names in a question, and what a reading took each to mean. */
#ifndef ERGO_ASK_ENTITIES_H
#define ERGO_ASK_ENTITIES_H

#include "core/ask/live_answers.h"
#include "core/ask/result.h"
#include "core/grammar/state.h"

/* List the names that the state used. Returns why one of them is ambiguous, or NULL. */
const char *ergo_add_used_names(const ergo_run *run, ergo_live_answers *live,
                                const ergo_question *q, const ergo_state *state,
                                ergo_ask_result *out);

/* With no reading: list all that are written as names. */
void ergo_add_all_names(ergo_arena *arena, const ergo_question *q, ergo_ask_result *out);

void ergo_warn_of_corrections(ergo_arena *arena, const ergo_question *q, const ergo_state *state,
                              ergo_cautions *out);

#endif
