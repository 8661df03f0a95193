#include "core/grammar/defined_terms.h"

#include "core/plan/defined.h"
#include "core/question/taught_words.h"

/* Whether the question speaks of the query's rows themselves: "which sale", but not "sales margin".
 * Only then may a measure be read for one row at a time. */
static bool names_rows(const ergo_question *q, const ergo_query *query)
{
    const ergo_word_set columns =
        ergo_matched_words(q->relations.items, q->relations.count) & ~ergo_linkable_words(q);
    ERGO_EACH (it, q->classes)
        if (query->routes && it->index == query->routes->table)
            return it->share > 0.99f && it->matches & ~ergo_defined_words(q) & ~(columns >> 1);
    return false;
}

static bool reads_many(const ergo_expr *expr)
{
    bool many = expr->form == ERGO_PATH && expr->type.many;
    for (size_t i = 0; i < expr->n_args; i++)
        many |= reads_many(expr->args[i]);
    return many;
}

/* A condition that some linked row meets keeps all the others too, and they would be measured. */
static bool would_stray(const ergo_query *query)
{
    bool would = false;
    for (size_t i = 0; i < query->conditions.count; i++)
        would |= reads_many(query->conditions.items[i]);
    return would;
}

/* Any variant stands for the measure itself, unless the question asks for that very aggregate. */
static bool may_tally(const ergo_question *q, const ergo_action *action, ergo_measure_kind kind,
                      bool counts, bool is_far)
{
    const ergo_cue cue = ergo_action_cue(action);
    if (cue == ERGO_CUE_COUNT || cue == ERGO_CUE_DISTINCT)
        return counts;
    if (cue == ERGO_CUE_SUM || !q->cues.of[cue])
        return true;
    return cue == ERGO_CUE_AVERAGE &&
           (kind == ERGO_RATIO_MEASURE ||
            (kind == ERGO_TOTAL_MEASURE && (!is_far || names_rows(q, action->source->query))));
}

/* Whether the question speaks of each key. A measure's values for any others mean nothing to it. */
static bool names_keys(const ergo_question *q, const ergo_subgraph *g)
{
    for (; g->made_by.source; g = g->made_by.source) {
        const ergo_action *key = &g->made_by;
        if (key->op != ERGO_OP_KEY || (key->variant && q->cues.of[ergo_action_cue(key)]))
            continue;
        const ergo_label *label = ergo_action_label(q, key);
        const uint32_t target = ergo_action_target(q, key);
        if (label ? !(label->matches | label->alias_matches) &&
                        (target == ERGO_NONE || !q->classes.items[target].matches)
                  : !names_rows(q, g->query))
            return false;
    }
    return true;
}

static bool suits_measures(const ergo_question *q, const ergo_action *action)
{
    const ergo_graph *graph = q->graph;
    const ergo_query *query = action->source ? action->source->query : NULL;
    const ergo_label *label = ergo_action_has_role(action) ? ergo_action_label(q, action) : NULL;
    const ergo_definition *definition =
        label ? graph->relations.items[label->index].definition : NULL;
    definition = definition && definition->measure ? definition : NULL;
    if (!query)
        return !definition;
    if (action->op == ERGO_OP_ONLY && ergo_action_cue(action) == ERGO_CUE_PERCENT)
        return !ergo_call_is_its_measure(graph, query->aggregate) ||
               ergo_measure_kind_of(query->aggregate) == ERGO_TOTAL_MEASURE;
    if (action->op == ERGO_OP_OVERALL && query->aggregate &&
        ergo_call_is_its_measure(graph, query->aggregate))
        return names_keys(q, action->source);
    const ergo_expr *pending =
        query->pending && ergo_expr_is_measure(graph, query->pending) ? query->pending : NULL;
    if ((!definition && !pending) || action->op == ERGO_OP_PICK ||
        action->op == ERGO_OP_CALCULATE || action->op == ERGO_OP_VIA)
        return true;
    const ergo_join_route *route =
        definition ? ergo_route_to(query->via ? query->via_routes : query->routes, action->label)
                   : NULL;
    const bool is_far = definition ? (route && route->many) || (query->via && query->via->type.many)
                                   : reads_many(pending);
    const bool is_child = definition && definition->reads_many && route && !route->length;
    if ((is_far || is_child) && would_stray(query))
        return false;
    if (action->op == ERGO_OP_TALLY)
        return may_tally(q, action,
                         definition ? definition->measure : ergo_measure_kind_of(pending),
                         definition && definition->counts, is_far);
    if (action->op == ERGO_OP_OUTPUT) /* Groups no longer know which rows they were made of. */
        return !query->measure || !query->conditions.count;
    return action->op != ERGO_OP_KEY && names_rows(q, query);
}

static bool is_amount(const ergo_question *q, const ergo_label *label)
{
    const ergo_relation *it = &q->graph->relations.items[label->index];
    return it->kind == ERGO_NUMBER && !it->temporal;
}

/* Whether the question has anything to work a term together with. */
static bool has_operand(const ergo_question *q, const ergo_label *term)
{
    const ergo_relation *all = q->graph->relations.items;
    bool has = false;
    ERGO_EACH (it, q->numbers)
        has |= !it->temporal && !it->hint_words && !it->is_place;
    ERGO_EACH (it, q->relations)
        has |= it != term && all[it->index].kind == all[term->index].kind &&
               (it->share > 0.49f || it->alias_matches);
    return has;
}

/* A policy has its own idea of "revenue" or "late", from columns that the question does not name.
 * Once the word is defined, those columns must not stand in for it, or be worked into it. */
static bool suits_terms(const ergo_question *q, const ergo_state *state, const ergo_action *action)
{
    const ergo_label *label = ergo_action_has_role(action) ? ergo_action_label(q, action) : NULL;
    if (!label || action->other || !ergo_defined_words(q))
        return true;
    const bool picks = action->op == ERGO_OP_PICK && !action->variant;
    if (label->matches | label->alias_matches)
        return !(picks && label->said) || has_operand(q, label);
    if (label->gives_way || q->graph->relations.items[label->index].definition)
        return false;
    const ergo_word_set left = ergo_terms_left(q, state);
    const ergo_expr *pending =
        action->source && action->source->query ? action->source->query->pending : NULL;
    if ((picks && left) || (pending && pending->written && action->op != ERGO_OP_VIA))
        return false;
    ERGO_EACH (term, q->relations) {
        const bool is_test = q->graph->relations.items[term->index].kind == ERGO_BOOLEAN;
        if (term->said & left &&
            (is_test ? action->op == ERGO_OP_FLAG
                     : is_amount(q, term) && is_amount(q, label) && action->op != ERGO_OP_KEY))
            return false;
    }
    return true;
}

bool ergo_suits_definitions(const ergo_question *q, const ergo_state *state,
                            const ergo_action *action)
{
    return suits_terms(q, state, action) && suits_measures(q, action);
}

uint32_t ergo_measures_taken(const ergo_question *q, const ergo_state *state)
{
    uint32_t count = 0;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        const ergo_definition *definition =
            action->op == ERGO_OP_TALLY && action->label != ERGO_NONE
                ? ergo_shown_relation(q, action->label)->definition
                : NULL;
        count += definition && definition->measure;
    }
    return count;
}

const char *ergo_in_words_asked(ergo_arena *arena, const ergo_question *q, const char *text)
{
    ERGO_EACH (it, q->relations) {
        const char *own = q->graph->relations.items[it->index].caption.label;
        const char *at =
            it->said && *own && strcmp(own, it->caption.label) != 0 ? strstr(text, own) : NULL;
        ergo_chars said = {0};
        for (; at; at = strstr(text, own)) {
            ergo_chars_add(arena, &said, text, (size_t)(at - text));
            ergo_chars_put(arena, &said, it->caption.label);
            text = at + strlen(own);
        }
        text = said.count ? ergo_arena_format(arena, "%s%s", said.items, text) : text;
    }
    return text;
}

const char *ergo_tally_function(const ergo_taking *t, const ergo_expr *value)
{
    const ergo_cue cue = ergo_action_cue(t->action);
    const bool is_asked = cue == ERGO_CUE_AVERAGE && t->q->cues.of[cue];
    return ergo_expr_is_measure(t->q->graph, value) && !is_asked
               ? "sum"
               : ergo_action_variant(t->action)->name;
}

bool ergo_query_shows_measure(const ergo_graph *graph, const ergo_query *query)
{
    bool shows = false;
    for (size_t i = 0; i < query->n_outputs; i++)
        shows |= ergo_expr_is_measure(graph, query->outputs[i].value);
    return shows && query->rows == query->filters[query->conditions.count];
}

const ergo_operation *ergo_shown_groups(const ergo_taking *t, const ergo_query *query)
{
    ergo_spec keys[ERGO_MAX_OUTPUTS], measures[ERGO_MAX_OUTPUTS];
    ergo_operation groups = {
        .op = ERGO_AGGREGATE, .input = query->rows, .keys = {keys, 0}, .outputs = {measures, 0}};
    for (const ergo_spec *it = query->outputs; it < query->outputs + query->n_outputs; it++)
        if (ergo_expr_is_measure(t->q->graph, it->value))
            measures[groups.outputs.count++] =
                (ergo_spec){.value = ERGO_APPLY(t->planner, "sum", it->value)};
        else
            keys[groups.keys.count++] = *it;
    return ergo_operation_make(t->planner, groups);
}

ergo_word_set ergo_terms_left(const ergo_question *q, const ergo_state *state)
{
    ergo_word_set left = q->graph->glossary ? ergo_defined_words(q) & ~state->used : 0;
    for (size_t i = 0; left && i < state->n_steps; i++)
        if (ergo_action_has_role(&state->steps[i]->made_by))
            left &= ~ergo_action_label(q, &state->steps[i]->made_by)->said;
    return left;
}
