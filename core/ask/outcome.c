/* From the contenders to an outcome: the best one's answers, or the reason that there are none. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/ask/search.h"
#include "core/base/utf8.h"
#include "core/policy/weights.h"

enum { MAX_ALTERNATIVES = 2 };

static const float least_alternative = 0.002f;

const char *ergo_outcome_name(ergo_outcome outcome)
{
    static const char *const names[] = {"answered", "empty", "ambiguous", "unanswerable",
                                        "too_costly"};
    return names[outcome];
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
        ERGO_PUSH(arena, &entity.candidates, ergo_graph_term(q->graph, named->items[i]));
    for (size_t i = 0;
         i < mention->candidates.count && entity.candidates.count < ERGO_MAX_STEP_ITEMS; i++)
        if (!ergo_u32s_has(named, mention->candidates.items[i].term))
            ERGO_PUSH(arena, &entity.candidates,
                      ergo_graph_term(q->graph, mention->candidates.items[i].term));
    if (!entity.candidates.count || !ERGO_RESERVE(arena, &out->entities, 1) || !out->entities.items)
        return;
    entity.term = entity.candidates.items[0];
    size_t at = out->entities.count++;
    for (; at && out->entities.items[at - 1].start > entity.start; at--)
        out->entities.items[at] = out->entities.items[at - 1];
    out->entities.items[at] = entity;
}

/* List the names that the path used. Returns a step whose name fits several things, or NULL. */
static const ergo_subgraph *add_entities(ergo_arena *arena, const ergo_question *q,
                                         const ergo_path *path, ergo_ask_result *out)
{
    const ergo_subgraph *ambiguous = NULL;
    for (size_t i = 0; i < path->state.n_steps; i++) {
        const ergo_subgraph *g = path->state.steps[i];
        if (!g->named.count)
            continue;
        const ergo_u32s named = ergo_settled_names(arena, q, &path->state, g);
        add_entity(arena, q, ergo_action_focus(&g->made_by)->mention, &named, out);
        size_t nodes = 0; /* Values that differ only in case or number are all meant. */
        for (size_t n = 0; n < named.count; n++)
            nodes += ergo_graph_kind(q->graph, named.items[n]) == ERGO_NODE;
        if (nodes > 1 && !ambiguous && !ergo_graph_one_thing(q->graph, &named))
            ambiguous = g;
    }
    return ambiguous;
}

static void conclude(ergo_arena *arena, const ergo_question *q, const ergo_path *path,
                     const ergo_ask_request *page, ergo_ask_result *out)
{
    const ergo_subgraph *ambiguous = add_entities(arena, q, path, out);
    out->best = ergo_report_path(arena, q, path, ambiguous || path->too_costly ? NULL : page);
    if (path->too_costly) {
        out->outcome = ERGO_TOO_COSTLY;
        out->detail = ergo_arena_format(
            arena, "step %zu does not fit the budget of %d edges; add a condition that narrows it",
            out->best.steps.count + 1, ERGO_EDGE_BUDGET);
    } else if (ambiguous) {
        out->outcome = ERGO_AMBIGUOUS;
        out->detail = ergo_arena_format(
            arena, "\"%s\" fits %zu things equally well; pin one of its candidates",
            ergo_place_text(arena, q, ambiguous->place),
            ergo_settled_names(arena, q, &path->state, ambiguous).count);
        out->best.steps.count = 0; /* They would mix the candidates' answers. */
    } else if (!out->best.total_answers) {
        out->outcome = ERGO_EMPTY;
        for (size_t i = out->best.steps.count; i--;)
            if (!out->best.steps.items[i].total_answers)
                out->detail = ergo_arena_format(arena, "step %zu has no answer: %s", i + 1,
                                                out->best.steps.items[i].question);
    }
}

static void refuse(ergo_arena *arena, const ergo_question *q, ergo_word_set left,
                   ergo_ask_result *out)
{
    out->outcome = ERGO_UNANSWERABLE;
    out->detail = ergo_explain_refusal(arena, q, left);
    for (size_t i = 0; i < q->mentions.count; i++)
        if (ergo_place_words(q->mentions.items[i].place) & q->names)
            add_entity(arena, q, &q->mentions.items[i], &(ergo_u32s){0}, out);
}

static void add_tokens(ergo_arena *arena, const ergo_question *q, ergo_ask_result *out)
{
    for (size_t i = 0; i < q->tokens.count; i++) {
        const ergo_token *token = &q->tokens.items[i];
        char *text = ERGO_NEW(arena, char, token->end - token->start + 1);
        if (text) /* A byte-level token can end inside a character. */
            ergo_utf8_scrub(
                memcpy(text, q->request.question + token->start, token->end - token->start));
        ERGO_PUSH(arena, &out->tokens, text);
    }
}

/* With no proven answer, the reading is only as good as its best guess. */
static float inferred_share(const ergo_path *path)
{
    const ergo_subgraph *result = ergo_path_result(path);
    const ergo_guesses *guesses = ergo_guesses_of(path->inference, result);
    return guesses->count && !result->members.count ? guesses->items[0].score : 1;
}

static int compare_contenders(const void *a, const void *b)
{
    const ergo_contender *x = a, *y = b;
    if (x->confidence != y->confidence)
        return x->confidence < y->confidence ? 1 : -1;
    return (x->probability < y->probability) - (x->probability > y->probability);
}

ergo_contender *ergo_rank_contenders(const ergo_policy *policy, ergo_findings *findings)
{
    ergo_contender *all = findings->contenders.items;
    if (!findings->contenders.count)
        return NULL;
    qsort(all, findings->contenders.count, sizeof *all, compare_contenders);
    return (double)all->confidence >= policy->least_confidence ? all : NULL;
}

ergo_status ergo_ask_conclude(const ergo_policy *policy, ergo_arena *arena, const ergo_ask_job *job,
                              ergo_ask_result *out, ergo_error *err)
{
    const ergo_question *q = job->question;
    ergo_contender *ranked = job->findings->contenders.items;
    const size_t count = job->findings->contenders.count;
    *out =
        (ergo_ask_result){.outcome = ERGO_ANSWERED, .edges_touched = job->findings->edges_touched};
    add_tokens(arena, q, out);
    const bool answers = ergo_rank_contenders(policy, job->findings) != NULL;
    if (answers) {
        ergo_path best = *ranked->path;
        best.inference = job->findings->inference;
        conclude(arena, q, &best, &job->request, out);
        out->best.confidence = ranked->confidence * inferred_share(&best);
        out->edges_touched += best.inference ? best.inference->edges_touched : 0;
    } else {
        refuse(arena, q, job->findings->unexplained, out);
    }
    for (size_t i = 1; i < ERGO_MIN(count, 1 + MAX_ALTERNATIVES); i++) {
        if (!answers || ranked[i].path->too_costly || ranked[i].confidence < least_alternative ||
            out->outcome == ERGO_AMBIGUOUS)
            continue;
        ergo_reading reading = ergo_report_path(arena, q, ranked[i].path, &job->request);
        reading.confidence = ranked[i].confidence;
        ERGO_PUSH(arena, &out->alternatives, reading);
    }
    return ergo_arena_check(arena, err);
}
