#include "core/grammar/offering.h"

#include <math.h>

#include "core/grammar/defined_terms.h"

enum { MAX_LIMIT = 100 };

void ergo_offer(const ergo_offering *o, ergo_action action, uint32_t first, uint32_t last)
{
    action.op = o->op;
    for (action.variant = first; action.variant <= last; action.variant++)
        if (o->known->variants[o->op] >> action.variant & 1 &&
            (!o->q->graph->glossary || ergo_suits_definitions(o->q, o->state, &action)))
            ERGO_PUSH(o->arena, o->out, action);
}

uint32_t ergo_next_role(const ergo_question *q, const ergo_subgraph *g, uint32_t role)
{
    for (; role < 2 * q->relations.count; role++)
        if (g->allowed >> role & 1 &&
            ergo_shown_relation(q, role)->offered[ergo_role_is_inverse(role)])
            return role;
    return ERGO_NONE;
}

static bool gives_values(const ergo_question *q, uint32_t role)
{
    return !ergo_role_is_inverse(role) && ergo_shown_relation(q, role)->ordered;
}

bool ergo_holds_values(const ergo_question *q, const ergo_subgraph *g)
{
    return ergo_subgraph_is_set(g) && g->arrival != ERGO_NONE && gives_values(q, g->arrival);
}

void ergo_offer_on_values(const ergo_offering *o, const ergo_subgraph *g,
                          void (*offer)(const ergo_offering *o, ergo_action action))
{
    for (uint32_t role = 0; (role = ergo_next_role(o->q, g, role)) != ERGO_NONE; role++)
        if (gives_values(o->q, role))
            offer(o, (ergo_action){.label = role, .source = g});
    if (ergo_subgraph_has_groups(g) || ergo_holds_values(o->q, g))
        offer(o, (ergo_action){.label = ERGO_NONE, .source = g});
}

bool ergo_could_be_limit(const ergo_quantity *n)
{
    return n->low == n->high && n->low == floor(n->low) && n->low >= 1 && n->low <= MAX_LIMIT &&
           !n->hint_words && !n->temporal && !n->is_percentage;
}
