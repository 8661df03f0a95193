#include "core/ask/findings.h"

#include <math.h>
#include <stdlib.h>

#include "core/grammar/defined_terms.h"
#include "core/grammar/demands.h"
#include "core/grammar/doubts.h"
#include "core/grammar/misreadings.h"
#include "core/grammar/query.h"
#include "core/policy/verifier.h"
#include "core/question/taught_words.h"

enum { MAX_VERIFIED = 3, MAX_QUERIES_RUN = 6 };

/* A contender with less than this share of the first one's probability is not verified. */
static const float least_share = 0.02f, least_to_widen = 0.2f;

static bool finds_nothing(const ergo_run *run, const ergo_subgraph *g, const ergo_rows *rows)
{
    if (!g->query || !ergo_subgraph_is_number(g) || !rows->count)
        return !(g->query ? rows->count : g->members.count);
    return ergo_is_nothing(ergo_rows_cell(run->graph, rows, 0, 0));
}

static void see_live(ergo_findings *found, ergo_contender *it)
{
    const ergo_subgraph *g = ergo_state_result(&it->path->state);
    const ergo_live_rows *seen = ergo_live_answer(&found->live, g->operation);
    it->is_unseen = false;
    if (seen) {
        it->digest = seen->digest;
        it->is_empty = seen->first ? !seen->total : finds_nothing(&found->env.run, g, &seen->rows);
    }
}

/* A query meets the data only here, and in see_live(). */
static ergo_contender try_path(ergo_run *run, ergo_path *path)
{
    ergo_contender tried = {.path = path, .probability = path->probability, .verdict = NAN};
    const ergo_subgraph *g = path->too_costly ? NULL : ergo_state_result(&path->state);
    if (g && g->query)
        run->edge_budget = ergo_plan_edge_budget(run->graph);
    const ergo_rows *rows = g ? ergo_run_operation(run, g->operation) : NULL;
    path->too_costly = !rows;
    if (rows) {
        tried.digest = ergo_rows_digest(run->graph, g->operation, rows);
        tried.is_empty = finds_nothing(run, g, rows);
    }
    return tried;
}

/* Whether the reply of the first would do for the second. */
static bool answers_for(const ergo_contender *first, const ergo_contender *second)
{
    if (first->path->too_costly || second->path->too_costly)
        return first->path->too_costly == second->path->too_costly;
    return !first->is_unseen && !second->is_unseen &&
           ergo_digest_covers(&first->digest, &second->digest);
}

/* Whether it measures another table's rows: the orders' quantity, over the products. */
static bool measures_from_afar(const ergo_path *path)
{
    for (size_t i = 0; i < path->state.n_steps; i++) {
        const ergo_subgraph *g = path->state.steps[i];
        const ergo_expr *measure = g->made_by.op == ERGO_OP_TALLY ? g->query->aggregate : NULL;
        if (measure && measure->n_args && measure->args[0]->type.many)
            return true;
    }
    return false;
}

/* Of two readings with the same rows, the plainer is the one to verify and to show. */
static bool is_plainer(const ergo_contender *tried, const ergo_contender *pooled)
{
    return !tried->path->too_costly && measures_from_afar(pooled->path) &&
           !measures_from_afar(tried->path) && answers_for(tried, pooled);
}

/* Further columns do no harm, so a likely reading that only adds some may stand for both. So may
 * one that only lacks the groups which have nothing to measure. */
static bool takes_over(const ergo_contender *tried, const ergo_contender *pooled)
{
    return tried->probability >= least_to_widen * pooled->probability &&
           (!answers_for(pooled, tried) || tried->digest.blanks < pooled->digest.blanks) &&
           answers_for(tried, pooled);
}

static void pool(ergo_findings *out, const ergo_contender *tried)
{
    ergo_contender *pooled = out->contenders.items;
    size_t at = 0;
    while (at < out->contenders.count && !answers_for(&pooled[at], tried) &&
           !takes_over(tried, &pooled[at]))
        at++;
    if (at == out->contenders.count) {
        ERGO_PUSH(out->env.run.arena, &out->contenders, *tried);
        return;
    }
    ergo_contender kept =
        takes_over(tried, &pooled[at]) || is_plainer(tried, &pooled[at]) ? *tried : pooled[at];
    kept.verdict = isnan(kept.verdict) ? pooled[at].verdict : kept.verdict;
    kept.probability = pooled[at].probability + tried->probability;
    for (; at && pooled[at - 1].probability < kept.probability; at--)
        pooled[at] = pooled[at - 1];
    pooled[at] = kept;
}

static void pool_live(ergo_findings *found, const ergo_path *path)
{
    ergo_contender tried = {
        .path = path, .probability = path->probability, .verdict = NAN, .is_unseen = true};
    const ergo_cost cost =
        path->too_costly || !ergo_state_is_query(&path->state)
            ? ERGO_CANNOT_BE_SQL
            : ergo_remote_cost(found->env.run.graph, ergo_state_result(&path->state)->operation);
    if (cost == ERGO_READS_LITTLE)
        see_live(found, &tried);
    if (cost != ERGO_CANNOT_BE_SQL)
        pool(found, &tried);
}

static void pool_answers(const ergo_paths *ended, ergo_findings *out)
{
    for (size_t i = 0, queries = 0; i < ended->count && queries < MAX_QUERIES_RUN; i++) {
        ergo_path *path = ended->items[i];
        if (!path->too_costly && ergo_state_unexplained(&out->question, &path->state))
            continue;
        if (out->env.run.graph->catalogue) {
            pool_live(out, path);
        } else {
            const ergo_contender tried = try_path(&out->env.run, path);
            pool(out, &tried);
        }
        queries += ergo_state_is_query(&path->state);
    }
}

void ergo_find_contenders(const ergo_policy *policy, ergo_findings *findings, const float *states)
{
    const ergo_question *q = &findings->question;
    findings->has_searched = true;
    findings->unexplained = q->required & ~ergo_linkable_words(q);
    if (findings->unexplained)
        return;
    findings->shapes = ergo_foresee_shape(policy, states);
    const ergo_paths ended = ergo_beam_search(policy, &findings->env, states);
    if (findings->env.run.arena->failed || !ended.count)
        return;
    findings->unexplained = ergo_state_unexplained(q, &ended.items[0]->state);
    pool_answers(&ended, findings);
}

ergo_status ergo_contenders_to_verify(const ergo_policy *policy, const ergo_findings *findings,
                                      ergo_encoder_job *out, ergo_error *err)
{
    const ergo_contender *all = findings->contenders.items;
    ergo_arena *arena = findings->env.run.arena;
    const ergo_subgraph *readings[MAX_VERIFIED];
    size_t count = 0;
    for (; count < ERGO_MIN(findings->contenders.count, MAX_VERIFIED); count++) {
        if (all[count].path->too_costly || all[count].probability < least_share * all->probability)
            break;
        readings[count] = ergo_state_result(&all[count].path->state);
    }
    ERGO_TRY(ergo_verifier_prepare(ergo_model_tokenizer(policy->model), arena, &findings->question,
                                   readings, count, out, err));
    out->states = ERGO_NEW(arena, float, out->n_tokens *ergo_model_describe(policy->model)->width);
    return ergo_arena_check(arena, err);
}

void ergo_take_verdicts(const ergo_policy *policy, ergo_findings *findings,
                        const ergo_encoder_job *job)
{
    for (size_t i = 0; i <= job->n_breaks; i++)
        findings->contenders.items[i].verdict =
            ergo_verifier_logit(policy, findings->env.run.arena, &findings->question, job, i);
}

static int count_guessed_names(const ergo_state *state)
{
    int count = 0;
    for (size_t i = 0; i < state->n_steps; i++)
        count += state->steps[i]->named.count && ergo_named_fit(state->steps[i]) >= ERGO_PARTIAL;
    return count;
}

static double up_to_three(ergo_word_set words)
{
    return ERGO_MIN(ergo_word_count(words), 3);
}

/* A defined term may look like the arithmetic that it hides. And a measure looks like a column:
 * "the regions with a margin above 30" seems to have no measure and no key. */
static float shape_agreement(const ergo_findings *findings, const ergo_state *state)
{
    const ergo_question *q = &findings->question;
    const float *arithmetic = findings->shapes.log_chances[ERGO_SHAPE_ARITHMETIC];
    ergo_shape shape = ergo_state_shape(state);
    uint32_t *counts = shape.counts;
    for (uint32_t n = counts[ERGO_SHAPE_ARITHMETIC]; ergo_defined_words(q) && n < ERGO_SHAPE_COUNTS;
         n++)
        if (arithmetic[n] > arithmetic[counts[ERGO_SHAPE_ARITHMETIC]])
            counts[ERGO_SHAPE_ARITHMETIC] = n;
    float best = ergo_shape_agreement(&findings->shapes, shape);
    const uint32_t hidden = ERGO_MIN(ergo_measures_taken(q, state), counts[ERGO_SHAPE_MEASURES]);
    const uint32_t most = counts[ERGO_SHAPE_COLUMNS] + counts[ERGO_SHAPE_KEYS] + hidden;
    counts[ERGO_SHAPE_MEASURES] -= hidden;
    counts[ERGO_SHAPE_KEYS] = 0;
    for (; hidden && counts[ERGO_SHAPE_COLUMNS] <= ERGO_MIN(most, ERGO_SHAPE_COUNTS - 1);
         counts[ERGO_SHAPE_COLUMNS]++)
        best = fmaxf(best, ergo_shape_agreement(&findings->shapes, shape));
    return best;
}

ergo_terms ergo_contender_terms(const ergo_findings *findings, const ergo_contender *contender)
{
    const ergo_state *state = &contender->path->state;
    const ergo_leftovers left = ergo_state_leftovers(&findings->question, state);
    const ergo_doubts doubts = ergo_state_doubts(&findings->question, state, &left);
    const double p = fmin((double)contender->probability, 1 - 1e-4);
    return (ergo_terms){{
        [ERGO_TERM_bias] = 1,
        [ERGO_TERM_search] = log(p / (1 - p)),
        [ERGO_TERM_empty] = contender->is_empty,
        [ERGO_TERM_judge] = (double)contender->verdict,
        [ERGO_TERM_shape] = (double)shape_agreement(findings, state),
        [ERGO_TERM_contrary] = contender->path->contrary + doubts.contrary,
        [ERGO_TERM_steps] = (double)state->n_steps,
        [ERGO_TERM_guessed] = count_guessed_names(state),
        [ERGO_TERM_values_left] = up_to_three(left.values),
        [ERGO_TERM_labels_left] = up_to_three(left.labels),
        [ERGO_TERM_cues_left] = up_to_three(left.cues),
        [ERGO_TERM_unknown_left] = up_to_three(left.unknown),
        [ERGO_TERM_unsaid] = left.unsaid,
        [ERGO_TERM_ungrounded] = doubts.ungrounded,
        [ERGO_TERM_unsaid_flags] = doubts.unsaid_flags,
        [ERGO_TERM_unsaid_outputs] = doubts.unsaid_outputs,
        [ERGO_TERM_partly_said] = doubts.partly_said,
        [ERGO_TERM_stand_ins] = doubts.stand_ins,
        [ERGO_TERM_keys_left] = doubts.keys_left,
        [ERGO_TERM_numbers_left] = doubts.numbers_left,
        [ERGO_TERM_repeats_counted] = doubts.repeats_counted,
        [ERGO_TERM_parts_left] = doubts.parts_left,
        [ERGO_TERM_other_form] = doubts.other_form,
        [ERGO_TERM_kindred] = doubts.kindred,
        [ERGO_TERM_conditions_lost] = doubts.conditions_lost,
        [ERGO_TERM_unsaid_drops] = doubts.unsaid_drops,
        [ERGO_TERM_earlier_ignored] = doubts.earlier_ignored,
        [ERGO_TERM_misread] = ergo_count_misreadings(&findings->question, state, &left),
    }};
}

static int compare_contenders(const void *a, const void *b)
{
    const ergo_contender *x = a, *y = b;
    if (x->confidence != y->confidence)
        return x->confidence < y->confidence ? 1 : -1;
    return (x->probability < y->probability) - (x->probability > y->probability);
}

/* Once some are verified, the rest are out of the running. Confidences add up to 1 at most. */
void ergo_rank_contenders(const ergo_policy *policy, ergo_findings *findings, bool infers)
{
    ergo_contender *all = findings->contenders.items;
    const size_t count = findings->contenders.count;
    const bool judged = count && !isnan(all->verdict);
    float total = 0;
    for (size_t i = 0; i < count; i++) {
        ergo_terms terms = ergo_contender_terms(findings, &all[i]);
        terms.of[ERGO_TERM_empty] *= !infers;
        const ergo_terms *weights = !judged                                    ? &policy->alone
                                    : ergo_state_is_query(&all[i].path->state) ? &policy->queries
                                                                               : &policy->judged;
        total += all[i].confidence = ergo_confidence(weights, &terms);
    }
    for (size_t i = 0; total > 1 && i < count; i++)
        all[i].confidence /= total;
    if (count)
        qsort(all, count, sizeof *all, compare_contenders);
}

static int compare_probabilities(const void *a, const void *b)
{
    const ergo_contender *x = a, *y = b;
    return (x->probability < y->probability) - (x->probability > y->probability);
}

static void see_best(const ergo_policy *policy, ergo_findings *findings)
{
    while (findings->contenders.count && findings->contenders.items->is_unseen) {
        see_live(findings, findings->contenders.items);
        ergo_rank_contenders(policy, findings, false);
    }
}

/* Readings that differ on the sample are not worth running to see if they pool. */
static bool agree_on_sample(ergo_run *run, const ergo_path *a, const ergo_path *b)
{
    run->edge_budget = ergo_plan_edge_budget(run->graph);
    const ergo_path *const paths[] = {a, b};
    ergo_digest digests[2];
    for (size_t i = 0; i < 2; i++) {
        const ergo_operation *of = ergo_state_result(&paths[i]->state)->operation;
        const ergo_rows *rows = ergo_run_operation(run, of);
        if (!rows)
            return false;
        digests[i] = ergo_rows_digest(run->graph, of, rows);
    }
    return ergo_digest_covers(&digests[0], &digests[1]) ||
           ergo_digest_covers(&digests[1], &digests[0]);
}

void ergo_see_contenders(const ergo_policy *policy, ergo_findings *findings, double bar)
{
    ergo_contender *all = findings->contenders.items;
    const size_t count = findings->contenders.count;
    see_best(policy, findings);
    bool has_unseen = false;
    for (size_t i = 0; i < count; i++)
        has_unseen |= all[i].is_unseen;
    if (!has_unseen || (double)all->confidence >= bar)
        return;
    const ergo_path *best = all->path;
    qsort(all, count, sizeof *all, compare_probabilities);
    const float least = least_share * all->probability;
    findings->contenders.count = 0; /* None is pooled into a place past its own. */
    for (size_t i = 0; i < count; i++) {
        ergo_contender it = all[i];
        if (it.is_unseen && it.probability >= least &&
            agree_on_sample(&findings->env.run, best, it.path))
            see_live(findings, &it);
        pool(findings, &it);
    }
    ergo_rank_contenders(policy, findings, false);
    see_best(policy, findings);
}
