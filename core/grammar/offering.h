/* What the rows of actions use to say when they are legal. */
#ifndef ERGO_GRAMMAR_OFFERING_H
#define ERGO_GRAMMAR_OFFERING_H

#include "core/grammar/action.h"

/* Add the action in each variant from `first` to `last` that the policy knows. */
void ergo_offer(const ergo_offering *o, ergo_action action, uint32_t first, uint32_t last);

/* The first shown role from `role` on that the subgraph may take, or ERGO_NONE:
 *
 *     for (uint32_t role = 0; (role = ergo_next_role(q, g, role)) != ERGO_NONE; role++) */
uint32_t ergo_next_role(const ergo_question *q, const ergo_subgraph *g, uint32_t role);

/* Call `offer` for each role that gives the members numbers or dates; and with ERGO_NONE, if they
 * have a measure or are such values themselves. */
void ergo_offer_on_values(const ergo_offering *o, const ergo_subgraph *g,
                          void (*offer)(const ergo_offering *o, ergo_action action));

/* Whether its members are numbers or dates themselves. */
bool ergo_holds_values(const ergo_question *q, const ergo_subgraph *g);

/* Whether the number could say how many to keep: "the 3 longest". */
bool ergo_could_be_limit(const ergo_quantity *number);

static inline bool ergo_role_is_flag(const ergo_question *q, uint32_t role)
{
    const ergo_label *label = &q->relations.items[ergo_role_relation(role)];
    return !ergo_role_is_inverse(role) && (label->yes != ERGO_NONE || label->no != ERGO_NONE);
}

static inline bool ergo_is_unused(const ergo_offering *o, ergo_place place)
{
    return !(o->state->used & ergo_place_words(place));
}

#endif
