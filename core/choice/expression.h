/* The logical graph as a formula for people. */
#ifndef ERGO_CHOICE_EXPRESSION_H
#define ERGO_CHOICE_EXPRESSION_H

#include "core/choice/units.h"

/* An edge as sound logic over units without their negations. */
typedef struct {
    uint32_t premise, conclusion;
    bool premise_negated, conclusion_negated;
} ergo_implication;

ergo_implication ergo_edge_implication(const ergo_unit_graph *logical, const ergo_unit_edge *edge);

/* The passage as a formula, such as "(U1 → U2) ∧ ¬U3". Option units are left out. */
const char *ergo_logical_expression(ergo_arena *arena, const ergo_unit_graph *logical);

#endif
