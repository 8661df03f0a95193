#include "core/ask/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/grammar/demands.h"
#include "core/policy/verifier.h"

enum { MAX_VERIFIED = 3 };

/* A contender with less than this share of the first one's probability is not verified. */
static const float least_share = 0.02f;

/* Whether the step only turns rows into their names. */
static bool names_rows(const ergo_question *q, const ergo_subgraph *g)
{
    const ergo_action *action = &g->made_by;
    return action->op == ERGO_OP_FOLLOW && !ergo_role_is_inverse(action->label) &&
           !action->source->mention && ergo_action_label(q, action)->is_naming;
}

static bool same_number(ergo_run *run, const ergo_subgraph *a, const ergo_subgraph *b)
{
    const ergo_rows *x = ergo_run_operation(run, a->operation);
    const ergo_rows *y = ergo_run_operation(run, b->operation);
    return x && y && x->count == 1 && y->count == 1 &&
           ergo_rows_cell(run->graph, x, 0, 0).kind != ERGO_MISSING &&
           ergo_value_same(ergo_rows_cell(run->graph, x, 0, 0),
                           ergo_rows_cell(run->graph, y, 0, 0));
}

static bool same_answers(ergo_environment *env, const ergo_path *a, const ergo_path *b)
{
    const ergo_question *q = env->question;
    if (a->too_costly || b->too_costly)
        return a->too_costly == b->too_costly;
    const ergo_subgraph *x = ergo_state_result(&a->state), *y = ergo_state_result(&b->state);
    if (!x || !y)
        return x == y;
    if (ergo_subgraph_is_number(x) || ergo_subgraph_is_number(y))
        return ergo_subgraph_is_number(x) && ergo_subgraph_is_number(y) &&
               same_number(&env->run, x, y);
    x = names_rows(q, x) ? x->made_by.source : x;
    y = names_rows(q, y) ? y->made_by.source : y;
    return x->members.count == y->members.count &&
           (!x->members.count ||
            memcmp(x->members.items, y->members.items, x->members.count * sizeof(uint32_t)) == 0);
}

static void pool_answers(const ergo_paths *ended, ergo_findings *out)
{
    for (size_t i = 0; i < ended->count; i++) {
        const ergo_path *path = ended->items[i];
        if (!path->too_costly && ergo_state_unexplained(&out->question, &path->state))
            continue;
        ergo_contender *pooled = out->contenders.items;
        size_t at = 0;
        while (at < out->contenders.count && !same_answers(&out->env, pooled[at].path, path))
            at++;
        if (at == out->contenders.count) {
            ERGO_PUSH(out->env.run.arena, &out->contenders,
                      (ergo_contender){path, path->probability, NAN, 0});
            continue;
        }
        ergo_contender kept = pooled[at];
        kept.probability += path->probability;
        for (; at && pooled[at - 1].probability < kept.probability; at--)
            pooled[at] = pooled[at - 1];
        pooled[at] = kept;
    }
}

void ergo_find_contenders(const ergo_policy *policy, ergo_findings *findings, const float *states)
{
    const ergo_question *q = &findings->question;
    findings->has_searched = true;
    findings->unexplained = q->required & ~ergo_linkable_words(q);
    if (findings->unexplained)
        return;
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
    const ergo_subgraph *readings[MAX_VERIFIED];
    size_t count = 0;
    for (; count < ERGO_MIN(findings->contenders.count, MAX_VERIFIED); count++) {
        if (all[count].path->too_costly || all[count].probability < least_share * all->probability)
            break;
        readings[count] = ergo_state_result(&all[count].path->state);
    }
    return ergo_verifier_prepare(policy, findings->env.run.arena, &findings->question, readings,
                                 count, out, err);
}

void ergo_take_verdicts(const ergo_policy *policy, ergo_findings *findings,
                        const ergo_encoder_job *job)
{
    for (size_t i = 0; i <= job->n_breaks; i++)
        findings->contenders.items[i].verdict =
            ergo_verifier_logit(policy, findings->env.run.arena, &findings->question, job, i);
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
    const ergo_scale *scale = judged ? &policy->judged : &policy->alone;
    float total = 0;
    for (size_t i = 0; i < count; i++) {
        const double p = fmin((double)all[i].probability, 1 - 1e-4);
        const bool is_empty =
            !all[i].path->too_costly && !ergo_state_result(&all[i].path->state)->members.count;
        const double logit = scale->bias + scale->search * log(p / (1 - p)) +
                             scale->empty * (is_empty && !infers) +
                             (judged ? scale->judge * (double)all[i].verdict : 0);
        total += all[i].confidence = isnan(logit) ? 0 : (float)(1 / (1 + exp(-logit)));
    }
    for (size_t i = 0; total > 1 && i < count; i++)
        all[i].confidence /= total;
    if (count)
        qsort(all, count, sizeof *all, compare_contenders);
}
