/* What the data that a plan reads says against its answer. */
#ifndef ERGO_PLAN_CAUTIONS_H
#define ERGO_PLAN_CAUTIONS_H

#include "core/plan/plan.h"

typedef struct {
    ERGO_VEC(const char *) warnings;
    /* Why no answer would be right: it adds, ranks or compares a column whose amounts were not all
     * read. Or NULL. */
    const char *objection;
} ergo_cautions;

ergo_cautions ergo_plan_cautions(ergo_arena *arena, const ergo_graph *graph, const ergo_plan *plan);

#endif
