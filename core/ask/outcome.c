#include "core/ask/outcome.h"

#include <string.h>

#include "core/ask/entities.h"
#include "core/ask/findings.h"
#include "core/ask/refusal.h"
#include "core/ask/report.h"
#include "core/base/utf8.h"

enum { MAX_ALTERNATIVES = 2 };

static const float least_alternative = 0.002f;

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

/* The attention paid to the question's own tokens, made to sum to 1. */
static const float *word_attention(ergo_arena *arena, const float *attention, size_t count)
{
    float *row = ERGO_NEW(arena, float, count), sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += attention[i + 1] + 1e-12f;
    for (size_t i = 0; row && i < count; i++)
        row[i] = (attention[i + 1] + 1e-12f) / sum;
    return row;
}

static ergo_parse report_with_answers(const ergo_ask_job *job, const ergo_plan *plan,
                                      const ergo_inference *inference)
{
    ergo_run *run = &job->findings->env.run;
    ergo_parse parse = run->graph->catalogue
                           ? ergo_live_report(&job->findings->live, plan, !job->request.omits_steps)
                           : ergo_report_steps(run, plan, inference);
    parse.plan = *plan;
    parse.cautions = ergo_plan_cautions(run->arena, run->graph, plan);
    if (!parse.cautions.objection && !run->graph->catalogue)
        parse.page = ergo_report_page(run, ergo_plan_result(plan),
                                      ergo_guesses_of(inference, ergo_plan_result(plan)),
                                      job->request.offset, job->request.max_answers);
    return parse;
}

/* A path's plan, with what the policy thought of each step. */
static ergo_parse report_path(const ergo_ask_job *job, const ergo_contender *contender,
                              const ergo_inference *inference)
{
    ergo_findings *found = job->findings;
    const ergo_path *path = contender->path;
    size_t made_in[ERGO_MAX_PLAN_STEPS];
    ergo_plan plan = ergo_state_plan(&path->state, path->too_costly, made_in);
    while (path->too_costly && plan.count &&
           !ergo_run_recall(&found->env.run, ergo_plan_result(&plan)))
        plan.count--;
    ergo_parse parse = path->too_costly ? ergo_report_steps(&found->env.run, &plan, NULL)
                                        : report_with_answers(job, &plan, inference);
    parse.confidence = contender->confidence;
    ergo_warn_of_corrections(found->env.run.arena, &found->question, &path->state, &parse.cautions);
    for (size_t i = 0; i < parse.steps.count; i++) {
        const ergo_step_record *record = &path->records[made_in[i]];
        ergo_step *step = &parse.steps.items[i];
        step->chosen_by = record->by_prior ? "prior" : "network";
        step->probability = record->probability;
        step->risk = ergo_step_risk(job->policy->risk, &path->state, path->records, made_in[i]);
        step->attention =
            word_attention(found->env.run.arena, record->attention, found->question.tokens.count);
    }
    return parse;
}

/* With no proven answer, the reading is only as good as its best guess. */
static float inferred_share(const ergo_findings *found, const ergo_parse *best)
{
    const ergo_guesses *guesses = ergo_guesses_of(found->inference, best->page.of);
    return guesses->count && guesses->count == best->page.total ? guesses->items[0].score : 1;
}

static void settle_outcome(const ergo_findings *found, ergo_ask_result *out)
{
    ergo_parse *best = &out->best;
    best->confidence *= inferred_share(found, best);
    if (best->cautions.objection) {
        out->outcome = ERGO_UNANSWERABLE;
        out->detail = best->cautions.objection;
        best->steps.count = 0; /* They would show the wrong number. */
    } else if (!best->page.total) {
        out->outcome = ERGO_EMPTY;
        out->detail = "the plan gives no rows";
        for (size_t i = best->steps.count; i--;)
            if (!best->steps.items[i].page.total)
                out->detail = ergo_arena_format(found->env.run.arena, "step %zu has no answer: %s",
                                                i + 1, best->steps.items[i].question);
    }
}

void ergo_conclude_plan(const ergo_ask_job *job, ergo_ask_result *out)
{
    const ergo_findings *found = job->findings;
    if (!found->plan.count) {
        out->outcome = ERGO_TOO_COSTLY;
        out->detail = ergo_arena_format(
            found->env.run.arena,
            "the plan does not fit the budget of %d edges; add a condition that narrows it",
            ERGO_PLAN_EDGE_BUDGET);
        return;
    }
    out->best = report_with_answers(job, &found->plan, found->inference);
    out->best.confidence = 1;
    settle_outcome(found, out);
}

static void add_alternatives(const ergo_ask_job *job, size_t first, ergo_ask_result *out)
{
    const ergo_findings *found = job->findings;
    for (size_t i = first; i < ERGO_MIN(found->contenders.count, 1 + MAX_ALTERNATIVES); i++) {
        const ergo_contender *it = &found->contenders.items[i];
        if (it->path->too_costly || (it->is_unseen && first) ||
            (i && it->confidence < least_alternative))
            continue;
        const ergo_parse parse = report_path(job, it, NULL);
        if (!parse.cautions.objection)
            ERGO_PUSH(found->env.run.arena, &out->alternatives, parse);
    }
}

void ergo_conclude_question(const ergo_ask_job *job, ergo_ask_result *out)
{
    const ergo_findings *found = job->findings;
    const ergo_question *q = &found->question;
    const ergo_contender *best = found->contenders.items;
    ergo_arena *arena = found->env.run.arena;
    add_tokens(arena, q, out);
    if (!best ||
        (double)best->confidence < ERGO_MIN(job->policy->least_confidence, ergo_ask_bar(job))) {
        out->outcome = ERGO_UNANSWERABLE;
        out->detail = ergo_explain_refusal(arena, q, found->unexplained);
        ergo_add_all_names(arena, q, out);
        return;
    }
    out->detail = ergo_add_used_names(&job->findings->env.run, &job->findings->live, q,
                                      &best->path->state, out);
    if (out->detail && !best->path->too_costly) {
        out->outcome = ERGO_AMBIGUOUS; /* Its steps would mix the candidates' answers. */
        out->best.confidence = best->confidence;
        return;
    }
    out->best = report_path(job, best, found->inference);
    if ((double)best->confidence < ergo_ask_bar(job) && !best->path->too_costly &&
        !out->best.cautions.objection) {
        out->outcome = ERGO_UNSURE;
        out->detail = ergo_explain_doubt(found);
        out->best = (ergo_parse){.confidence = best->confidence};
        add_alternatives(job, 0, out);
        return;
    }
    if (best->path->too_costly) {
        out->outcome = ERGO_TOO_COSTLY;
        out->detail = ergo_arena_format(
            arena, "step %zu does not fit the budget of %zu edges; add a condition that narrows it",
            out->best.steps.count + 1, ergo_search_edge_budget(q->graph));
    } else {
        settle_outcome(found, out);
    }
    add_alternatives(job, 1, out);
}
