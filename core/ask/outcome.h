/* From a job's findings to its outcome: the answers, or the reason that there are none. */
#ifndef ERGO_ASK_OUTCOME_H
#define ERGO_ASK_OUTCOME_H

#include "core/ask/ask.h"

void ergo_conclude_question(const ergo_ask_job *job, ergo_ask_result *out);
void ergo_conclude_plan(const ergo_ask_job *job, ergo_ask_result *out);

#endif
