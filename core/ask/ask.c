/* From the search's paths to an outcome.
 *
 * Only a path that accounts for every name, number and unsupported word may answer, so a condition
 * is never dropped to get an answer. Paths with the same answers pool their probability. */
#include <math.h>
#include <string.h>

#include "core/ask/search.h"
#include "core/base/utf8.h"

enum { MAX_ALTERNATIVES = 2 };

/* Below this, a full reading is more likely a forced one than what was meant. */
static const float least_confidence = 0.002f;

const char *ergo_outcome_name(ergo_outcome outcome)
{
    static const char *const names[] = {"answered", "empty", "ambiguous", "unanswerable",
                                        "too_costly"};
    return names[outcome];
}

ergo_status ergo_ask_prepare(const ergo_policy *policy, const ergo_graph *graph, ergo_arena *arena,
                             const ergo_ask_request *request, ergo_ask_job *job, ergo_error *err)
{
    const ergo_model *model = ergo_policy_model(policy);
    ergo_question *q = ERGO_NEW(arena, ergo_question, 1);
    if (!q)
        return ergo_fail_memory(err);
    ERGO_TRY(ergo_question_read(arena, ergo_model_tokenizer(model), graph, request, NULL, q, err));
    float *states = ERGO_NEW(arena, float, q->ids.count *ergo_model_describe(model)->width);
    *job = (ergo_ask_job){q, {q->ids.count, q->ids.items, q->types.items, q->marks.items, states}};
    return ergo_arena_check(arena, err);
}

/* The runs of words in the set, each in quotes. */
static const char *quote_words(ergo_arena *arena, const ergo_question *q, ergo_word_set words)
{
    ergo_chars text = {0};
    for (uint32_t first = 0, end; first < q->words.count; first = end + 1) {
        for (end = first; end < q->words.count && ergo_word_set_has(words, end);)
            end++;
        if (end > first)
            ergo_chars_put(
                arena, &text,
                ergo_arena_format(
                    arena, "%s\"%s\"", text.count ? ", " : "",
                    ergo_place_text(arena, q, (ergo_place){.first = first, .end = end})));
    }
    return ergo_chars_text(&text);
}

static ergo_word_set linkable_words(const ergo_question *q)
{
    ergo_word_set words = 0;
    for (size_t i = 0; i < q->mentions.count; i++)
        words |= ergo_place_words(q->mentions.items[i].place);
    for (size_t i = 0; i < q->numbers.count; i++)
        words |= ergo_place_words(q->numbers.items[i].place);
    return words;
}

static const char *explain_refusal(ergo_arena *arena, const ergo_question *q, ergo_word_set left)
{
    const ergo_word_set unknown = left & ~linkable_words(q) & ~q->cues.superlatives;
    if (left & q->unsupported)
        return ergo_arena_format(
            arena,
            "%s asks for what ergo cannot do. It follows relations, intersects, filters by a "
            "number or date, ranks and counts",
            quote_words(arena, q, left & q->unsupported));
    if (unknown)
        return ergo_arena_format(arena, "nothing in the graph matches %s",
                                 quote_words(arena, q, unknown));
    if (left)
        return ergo_arena_format(arena,
                                 "no reading of the question that fits the graph makes use of %s",
                                 quote_words(arena, q, left));
    return "no reading of the question fits the graph's relations";
}

static const ergo_subgraph *last_step(const ergo_path *path)
{
    return path->state.steps[path->state.n_steps - 1];
}

static bool same_answers(const ergo_path *a, const ergo_path *b)
{
    if (a->too_costly || b->too_costly)
        return a->too_costly == b->too_costly;
    const ergo_subgraph *x = last_step(a), *y = last_step(b);
    if (x->made_by.op != y->made_by.op || x->members.count != y->members.count)
        return false;
    return x->made_by.op == ERGO_OP_COUNT || !x->members.count ||
           memcmp(x->members.items, y->members.items, x->members.count * sizeof(uint32_t)) == 0;
}

/* The likeliest path for each set of answers, holding their pooled probability, best first. */
static ergo_paths pool_answers(ergo_arena *arena, const ergo_question *q, const ergo_paths *ended)
{
    ergo_paths pooled = {0};
    for (size_t i = 0; i < ended->count; i++) {
        ergo_path *path = ended->items[i];
        if (!path->too_costly && ergo_state_unexplained(q, &path->state))
            continue;
        size_t at = 0;
        while (at < pooled.count && !same_answers(pooled.items[at], path))
            at++;
        if (at == pooled.count) {
            ERGO_PUSH(arena, &pooled, path);
            continue;
        }
        ergo_path *kept = pooled.items[at];
        kept->probability += path->probability;
        for (; at && pooled.items[at - 1]->probability < kept->probability; at--)
            pooled.items[at] = pooled.items[at - 1];
        pooled.items[at] = kept;
    }
    return pooled;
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
        if (g->named.count)
            add_entity(arena, q, ergo_action_focus(&g->made_by)->mention, &g->named, out);
        if (g->named.count > 1 && !ambiguous && !ergo_graph_one_thing(q->graph, &g->named))
            ambiguous = g;
    }
    return ambiguous;
}

static void conclude(ergo_arena *arena, const ergo_question *q, const ergo_path *path,
                     ergo_ask_result *out)
{
    const ergo_subgraph *ambiguous = add_entities(arena, q, path, out);
    out->best = ergo_report_path(arena, q, path, !ambiguous && !path->too_costly);
    out->best.confidence = fminf(path->probability, 1);
    if (path->too_costly) {
        out->outcome = ERGO_TOO_COSTLY;
        out->detail = ergo_arena_format(
            arena, "step %zu does not fit the budget of %d edges; add a condition that narrows it",
            path->state.n_steps + 1, ERGO_EDGE_BUDGET);
    } else if (ambiguous) {
        out->outcome = ERGO_AMBIGUOUS;
        out->detail = ergo_arena_format(
            arena, "\"%s\" fits %zu things equally well; pin one of its candidates",
            ergo_place_text(arena, q, ambiguous->place), ambiguous->named.count);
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
    out->detail = explain_refusal(arena, q, left);
    for (size_t i = 0; i < q->mentions.count; i++)
        if (ergo_place_words(q->mentions.items[i].place) & q->names)
            add_entity(arena, q, &q->mentions.items[i], &(ergo_u32s){0}, out);
}

ergo_status ergo_ask_search(const ergo_policy *policy, ergo_arena *arena, const ergo_ask_job *job,
                            ergo_ask_result *out, ergo_error *err)
{
    const ergo_question *q = job->question;
    *out = (ergo_ask_result){.outcome = ERGO_ANSWERED};
    for (size_t i = 0; i < q->tokens.count; i++) {
        const ergo_token *token = &q->tokens.items[i];
        char *text = ERGO_NEW(arena, char, token->end - token->start + 1);
        if (text) /* A byte-level token can end inside a character. */
            ergo_utf8_scrub(
                memcpy(text, q->request.question + token->start, token->end - token->start));
        ERGO_PUSH(arena, &out->tokens, text);
    }
    if (q->required & ~linkable_words(q)) {
        refuse(arena, q, q->required & ~linkable_words(q), out);
        return ergo_arena_check(arena, err);
    }
    ergo_environment env = {arena, q, 0, ERGO_EDGE_BUDGET};
    const ergo_paths ended = ergo_beam_search(policy, &env, job->reading.states);
    ERGO_TRY(ergo_arena_check(arena, err));
    out->edges_touched = env.edges_touched;
    const ergo_paths pooled = pool_answers(arena, q, &ended);
    if (!pooled.count || pooled.items[0]->probability < least_confidence) {
        refuse(arena, q, ended.count ? ergo_state_unexplained(q, &ended.items[0]->state) : 0, out);
        return ergo_arena_check(arena, err);
    }
    conclude(arena, q, pooled.items[0], out);
    for (size_t i = 1; i < ERGO_MIN(pooled.count, 1 + MAX_ALTERNATIVES); i++) {
        const ergo_path *path = pooled.items[i];
        if (path->too_costly || path->probability < least_confidence ||
            out->outcome == ERGO_AMBIGUOUS)
            continue;
        ergo_reading reading = ergo_report_path(arena, q, path, true);
        reading.confidence = path->probability;
        ERGO_PUSH(arena, &out->alternatives, reading);
    }
    return ergo_arena_check(arena, err);
}
