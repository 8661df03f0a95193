/* A step as a plain English question, which names its inputs by their answers. */
#ifndef ERGO_ASK_SUB_QUESTION_H
#define ERGO_ASK_SUB_QUESTION_H

#include "core/plan/plan.h"
#include "core/plan/run.h"

/* For a step of a plan that has been run. */
const char *ergo_sub_question(ergo_run *run, const ergo_plan *plan, const ergo_operation *step);

#endif
