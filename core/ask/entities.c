#include "core/ask/entities.h"

#include <string.h>

#include "core/grammar/query.h"

/* The shown role by which a later step reads the things that `named` names, or ERGO_NONE. */
static uint32_t next_role(const ergo_state *state, const ergo_subgraph *named)
{
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        if (action->source != named && action->other != named)
            continue;
        if (ergo_action_has_role(action))
            return action->other == named && action->op == ERGO_OP_INTERSECT
                       ? ergo_role_reverse(action->label)
                       : action->label;
        named = state->steps[i];
    }
    return ERGO_NONE;
}

/* The things that the mention in a step means, given the steps after it. */
static ergo_u32s settled_names(ergo_arena *arena, const ergo_question *q, const ergo_state *state,
                               const ergo_subgraph *step)
{
    const uint32_t role = step->is_named ? next_role(state, step) : ERGO_NONE;
    ergo_u32s kept = {0};
    for (size_t i = 0; role != ERGO_NONE && i < step->named.count; i++)
        if (ergo_graph_edges(q->graph, step->named.items[i], ergo_graph_role(q, role)).count)
            ERGO_PUSH(arena, &kept, step->named.items[i]);
    return kept.count ? kept : step->named;
}

static void add_entity(ergo_arena *arena, const ergo_question *q, const ergo_mention *mention,
                       const ergo_u32s *named, ergo_ask_result *out)
{
    ergo_entity entity = {.start = q->words.items[mention->place.first].start,
                          .end = q->words.items[mention->place.end - 1].end};
    if (entity.end - entity.start > 2 &&
        strncmp(q->request.question + entity.end - 2, "'s", 2) == 0)
        entity.end -= 2;
    for (size_t i = 0; i < ERGO_MIN(named->count, ERGO_MAX_STEP_ITEMS); i++)
        ERGO_PUSH(arena, &entity.candidates, named->items[i]);
    for (size_t i = 0;
         i < mention->candidates.count && entity.candidates.count < ERGO_MAX_STEP_ITEMS; i++)
        if (!ergo_u32s_has(named, mention->candidates.items[i].term))
            ERGO_PUSH(arena, &entity.candidates, mention->candidates.items[i].term);
    if (!entity.candidates.count || !ERGO_RESERVE(arena, &out->entities, 1) || !out->entities.items)
        return;
    size_t at = out->entities.count++;
    for (; at && out->entities.items[at - 1].start > entity.start; at--)
        out->entities.items[at] = out->entities.items[at - 1];
    out->entities.items[at] = entity;
}

/* Rows of one name are no doubt where the query counts them, leaves them out, or has conditions
 * that only one of them meets. */
static bool tells_namesakes_apart(const ergo_run *run, ergo_live_answers *live,
                                  const ergo_state *state, const ergo_subgraph *g)
{
    const ergo_query *query = ergo_state_result(state)->query;
    if (g->made_by.op != ERGO_OP_IS || g->made_by.label != ERGO_NONE ||
        g->made_by.source->query->via)
        return false;
    const ergo_operation *last = query->filters[query->conditions.count];
    const ergo_rows *kept = run->graph->catalogue ? NULL : ergo_run_recall(run, last);
    size_t left = run->graph->catalogue ? ergo_live_count_among(live, last, &g->named) : 0;
    for (size_t i = 0; kept && i < g->named.count; i++)
        left += ergo_u32s_has(&kept->members, g->named.items[i]);
    return left < 2 || (query->n_measures == 1 && ergo_expr_is(query->measures->value, "count") &&
                        !query->measures->value->n_args);
}

const char *ergo_add_used_names(const ergo_run *run, ergo_live_answers *live,
                                const ergo_question *q, const ergo_state *state,
                                ergo_ask_result *out)
{
    ergo_arena *arena = run->arena;
    const char *doubt = NULL;
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_subgraph *g = state->steps[i];
        if (!g->named.count)
            continue;
        const ergo_u32s named = settled_names(arena, q, state, g);
        const ergo_mention *mention = ergo_action_focus(&g->made_by)->mention;
        add_entity(arena, q, mention, &named, out);
        size_t nodes = 0; /* Values that differ only in case or number are all meant. */
        for (size_t n = 0; n < named.count; n++)
            nodes += ergo_graph_kind(q->graph, named.items[n]) == ERGO_NODE;
        if (nodes > 1 && !doubt && !ergo_graph_one_thing(q->graph, &named) &&
            !tells_namesakes_apart(run, live, state, g))
            doubt = ergo_arena_format(
                arena, "\"%s\" fits %zu things equally well; pin one of its candidates",
                ergo_place_text(arena, q, mention->place), named.count);
    }
    return doubt;
}

void ergo_add_all_names(ergo_arena *arena, const ergo_question *q, ergo_ask_result *out)
{
    for (size_t i = 0; i < q->mentions.count; i++)
        if (ergo_place_words(q->mentions.items[i].place) & q->names)
            add_entity(arena, q, &q->mentions.items[i], &(ergo_u32s){0}, out);
}

void ergo_warn_of_corrections(ergo_arena *arena, const ergo_question *q, const ergo_state *state,
                              ergo_cautions *out)
{
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_subgraph *g = state->steps[i];
        if (g->named.count && ergo_named_fit(g) >= ERGO_MISSPELT)
            ERGO_PUSH(arena, &out->warnings,
                      ergo_arena_format(
                          arena, "\"%s\" was %sread as \"%s\"",
                          ergo_place_text(arena, q, ergo_action_focus(&g->made_by)->place),
                          ergo_named_fit(g) == ERGO_MISSPELT ? "taken for a slip, and " : "",
                          ergo_graph_term(q->graph, g->named.items[0]).label));
    }
}
