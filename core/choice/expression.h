/* The logical graph as a formula for people. It never says what the text does not: a sentence whose
 * units could be joined in more than one way is left out. */
#ifndef ERGO_CHOICE_EXPRESSION_H
#define ERGO_CHOICE_EXPRESSION_H

#include "core/choice/units.h"

/* Whether a unit's negation denies only a part of it, as in "it is full and not open". Its name
 * then stands for the unit as written. Any other name stands for its unit less the negation. */
bool ergo_unit_is_as_written(ergo_arena *arena, const ergo_unit *unit);

/* An edge as logic over the units' names. */
typedef struct {
    uint32_t premise, conclusion;
    bool premise_negated, conclusion_negated;
} ergo_implication;

ergo_implication ergo_edge_implication(ergo_arena *arena, const ergo_unit_graph *logical,
                                       const ergo_unit_edge *edge);

/* The passage as a formula, such as "(U1 → U2) ∧ ¬U3", or "". Option units are left out. */
const char *ergo_logical_expression(ergo_arena *arena, const ergo_unit_graph *logical);

#endif
