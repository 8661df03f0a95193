/* From a question to its contenders: the sets of answers that the search's paths lead to.
 *
 * Only a path that accounts for every name, number, denial and unsupported word contends, so a
 * condition is never dropped to get an answer. Paths with the same answers pool their probability.
 */
#include <math.h>
#include <string.h>

#include "core/ask/search.h"
#include "core/policy/weights.h"

ergo_status ergo_ask_prepare_shown(const ergo_policy *policy, const ergo_graph *graph,
                                   ergo_arena *arena, const ergo_ask_request *request,
                                   const ergo_showing *showing, ergo_ask_job *job, ergo_error *err)
{
    const ergo_model *model = policy->model;
    ergo_question *q = ERGO_NEW(arena, ergo_question, 1);
    if (!q)
        return ergo_fail_memory(err);
    const ergo_question_request asked = {request->question, request->pins, request->n_pins};
    ERGO_TRY(
        ergo_question_read(arena, ergo_model_tokenizer(model), graph, &asked, showing, q, err));
    float *states = ERGO_NEW(arena, float, q->ids.count *ergo_model_describe(model)->width);
    *job = (ergo_ask_job){.request = *request,
                          .question = q,
                          .reading = {.n_tokens = q->ids.count,
                                      .ids = q->ids.items,
                                      .types = q->types.items,
                                      .marks = q->marks.items,
                                      .states = states}};
    return ergo_arena_check(arena, err);
}

ergo_status ergo_ask_prepare(const ergo_policy *policy, const ergo_graph *graph, ergo_arena *arena,
                             const ergo_ask_request *request, ergo_ask_job *job, ergo_error *err)
{
    const ergo_showing showing = ergo_usual_showing(policy->format);
    return ergo_ask_prepare_shown(policy, graph, arena, request, &showing, job, err);
}

/* Whether the step only turns rows into their names. */
static bool names_rows(const ergo_question *q, const ergo_subgraph *g)
{
    const ergo_action *action = &g->made_by;
    return action->op == ERGO_OP_FOLLOW && action->label % 2 == 0 && !action->source->mention &&
           ergo_action_label(q, action)->is_naming;
}

static bool same_answers(const ergo_question *q, const ergo_path *a, const ergo_path *b)
{
    if (a->too_costly || b->too_costly)
        return a->too_costly == b->too_costly;
    const ergo_subgraph *x = ergo_path_result(a), *y = ergo_path_result(b);
    if (!x || !y)
        return x == y;
    if (ergo_subgraph_is_number(x) || ergo_subgraph_is_number(y))
        return x->tree.op == y->tree.op && x->tree.number == y->tree.number;
    x = names_rows(q, x) ? x->made_by.source : x;
    y = names_rows(q, y) ? y->made_by.source : y;
    return x->members.count == y->members.count &&
           (!x->members.count ||
            memcmp(x->members.items, y->members.items, x->members.count * sizeof(uint32_t)) == 0);
}

static void pool_answers(ergo_arena *arena, const ergo_question *q, const ergo_paths *ended,
                         ergo_findings *out)
{
    for (size_t i = 0; i < ended->count; i++) {
        const ergo_path *path = ended->items[i];
        if (!path->too_costly && ergo_state_unexplained(q, &path->state))
            continue;
        ergo_contender *pooled = out->contenders.items;
        size_t at = 0;
        while (at < out->contenders.count && !same_answers(q, pooled[at].path, path))
            at++;
        if (at == out->contenders.count) {
            ERGO_PUSH(arena, &out->contenders, (ergo_contender){path, path->probability, NAN, 0});
            continue;
        }
        ergo_contender kept = pooled[at];
        kept.probability += path->probability;
        for (; at && pooled[at - 1].probability < kept.probability; at--)
            pooled[at] = pooled[at - 1];
        pooled[at] = kept;
    }
}

/* Once some are judged, the rest are out of the running. Confidences add up to 1 at most. Where the
 * graph is taken to lack edges, having no answers says nothing against a reading. */
static void weigh(const ergo_policy *policy, const ergo_ask_job *job, bool judged)
{
    const ergo_findings *findings = job->findings;
    const bool infers = job->request.embeddings != NULL;
    const ergo_scale *scale = judged ? &policy->judged : &policy->alone;
    ergo_contender *all = findings->contenders.items;
    float total = 0;
    for (size_t i = 0; i < findings->contenders.count; i++) {
        const double p = fmin((double)all[i].probability, 1 - 1e-4);
        const bool is_empty =
            !all[i].path->too_costly && !ergo_path_result(all[i].path)->members.count;
        const double logit = scale->bias + scale->search * log(p / (1 - p)) +
                             scale->empty * (is_empty && !infers) +
                             (judged ? scale->judge * (double)all[i].verdict : 0);
        total += all[i].confidence = isnan(logit) ? 0 : (float)(1 / (1 + exp(-logit)));
    }
    for (size_t i = 0; total > 1 && i < findings->contenders.count; i++)
        all[i].confidence /= total;
}

static void search(const ergo_policy *policy, ergo_arena *arena, const ergo_ask_job *job)
{
    const ergo_question *q = job->question;
    ergo_findings *findings = job->findings;
    findings->unexplained = q->required & ~ergo_linkable_words(q);
    if (findings->unexplained)
        return;
    ergo_environment env = {arena, q, 0, ERGO_EDGE_BUDGET};
    const ergo_paths ended = ergo_beam_search(policy, &env, job->reading.states);
    findings->edges_touched = env.edges_touched;
    if (arena->failed || !ended.count)
        return;
    findings->unexplained = ergo_state_unexplained(q, &ended.items[0]->state);
    pool_answers(arena, q, &ended, findings);
}

static ergo_status infer(const ergo_policy *policy, ergo_arena *arena, ergo_ask_job *job,
                         bool *again, ergo_error *err)
{
    const ergo_question *q = job->question;
    ergo_findings *findings = job->findings;
    const ergo_contender *best = job->request.embeddings && !findings->inference
                                     ? ergo_rank_contenders(policy, findings)
                                     : NULL;
    if (best && !best->path->too_costly)
        findings->inference =
            ergo_inference_begin(arena, job->request.embeddings, q, &best->path->state);
    *again = findings->inference && ergo_inference_continue(arena, findings->inference);
    job->scoring = *again ? &findings->inference->job : NULL;
    return ergo_arena_check(arena, err);
}

ergo_status ergo_ask_continue(const ergo_policy *policy, ergo_arena *arena, ergo_ask_job *job,
                              bool *again, ergo_error *err)
{
    *again = false;
    if (job->findings) {
        if (!job->scoring) {
            ergo_judge_read(policy, arena, job);
            weigh(policy, job, true);
        }
        return infer(policy, arena, job, again, err);
    }
    if (!(job->findings = ERGO_NEW(arena, ergo_findings, 1)))
        return ergo_fail_memory(err);
    search(policy, arena, job);
    ERGO_TRY(ergo_arena_check(arena, err));
    weigh(policy, job, false);
    const ergo_contender *first = job->findings->contenders.items;
    *again = first && !first->path->too_costly && (double)first->probability < policy->far_ahead;
    return *again ? ergo_judge_prepare(policy, arena, job, &job->reading, err)
                  : infer(policy, arena, job, again, err);
}
