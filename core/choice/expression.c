/* Logiformer's Eq. 2 reads every edge as condition → result, which is unsound for "only if" and
 * "unless"; here each kind has its own reading. */
#include "core/choice/expression.h"

ergo_implication ergo_edge_implication(const ergo_unit_graph *logical, const ergo_unit_edge *edge)
{
    const ergo_link_kind kind = edge->connective->kind;
    const uint32_t premise = kind == ERGO_LINK_NECESSARY ? edge->to : edge->from;
    const uint32_t conclusion = kind == ERGO_LINK_NECESSARY ? edge->from : edge->to;
    return (ergo_implication){premise, conclusion,
                              logical->units.items[premise].negated != (kind == ERGO_LINK_UNLESS),
                              logical->units.items[conclusion].negated};
}

static const char *literal(ergo_arena *arena, uint32_t unit, bool negated)
{
    return ergo_arena_format(arena, "%sU%u", negated ? "¬" : "", unit + 1);
}

static const char *edge_formula(ergo_arena *arena, const ergo_unit_graph *logical,
                                const ergo_unit_edge *edge)
{
    const ergo_implication it = ergo_edge_implication(logical, edge);
    return ergo_arena_format(arena, "(%s %s %s)", literal(arena, it.premise, it.premise_negated),
                             edge->connective->kind == ERGO_LINK_EQUIVALENT ? "↔" : "→",
                             literal(arena, it.conclusion, it.conclusion_negated));
}

const char *ergo_logical_expression(ergo_arena *arena, const ergo_unit_graph *logical)
{
    ERGO_VEC(const char *) terms = {0};
    for (uint32_t u = 0; u < logical->units.count && !logical->units.items[u].in_option; u++) {
        const ergo_unit *unit = &logical->units.items[u];
        bool linked = false;
        for (size_t i = 0; i < logical->edges.count; i++) {
            const ergo_unit_edge *edge = &logical->edges.items[i];
            linked |= edge->from == u || edge->to == u;
            if (ERGO_MIN(edge->from, edge->to) == u)
                ERGO_PUSH(arena, &terms, edge_formula(arena, logical, edge));
        }
        if (linked)
            continue;
        const char *term = literal(arena, u, unit->negated);
        if (unit->alternative && terms.count)
            term = ergo_arena_format(arena, "(%s ∨ %s)", terms.items[--terms.count], term);
        ERGO_PUSH(arena, &terms, term);
    }
    ergo_chars expression = {0};
    for (size_t i = 0; i < terms.count; i++) {
        ergo_chars_put(arena, &expression, i ? " ∧ " : "");
        ergo_chars_put(arena, &expression, terms.items[i]);
    }
    return ergo_chars_text(&expression);
}
