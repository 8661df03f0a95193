#include "core/ask/ask.h"

#include "core/ask/findings.h"
#include "core/ask/live_names.h"
#include "core/ask/outcome.h"
#include "core/grammar/earlier.h"
#include "core/grammar/routes.h"
#include "core/plan/from_json.h"
#include "core/source/live_graph.h"

/* Whatever went wrong in a live database comes first: the rest may have come of that. */
static ergo_status check(const ergo_findings *found, ergo_error *err)
{
    if (!found->live.fault.status)
        return ergo_arena_check(found->env.run.arena, err);
    *err = found->live.fault;
    return err->status;
}

size_t ergo_plan_edge_budget(const ergo_graph *graph)
{
    return ergo_graph_is_tables(graph) ? SIZE_MAX : ERGO_PLAN_EDGE_BUDGET;
}

static ergo_status infer(ergo_ask_job *job, ergo_error *err)
{
    ergo_findings *found = job->findings;
    if (job->request.embeddings && found->plan.count && !found->inference)
        found->inference =
            ergo_inference_begin(&found->env.run, job->request.embeddings, &found->plan);
    const bool again = found->inference && ergo_inference_continue(found->inference);
    job->scoring = again ? &found->inference->job : NULL;
    return check(found, err);
}

static ergo_status run_plan(ergo_ask_job *job, ergo_error *err)
{
    ergo_findings *found = job->findings;
    ergo_run *run = &found->env.run;
    ERGO_TRY(ergo_plan_from_json(&(ergo_planner){run->arena, run->graph, err}, job->request.plan,
                                 "/plan", &found->plan));
    run->edge_budget = ergo_plan_edge_budget(run->graph);
    if (!run->graph->catalogue && !ergo_run_operation(run, ergo_plan_result(&found->plan)))
        found->plan.count = 0;
    return infer(job, err);
}

/* From here on the job is one that came with a plan. */
static ergo_status run_example(ergo_ask_job *job, ergo_error *err)
{
    ergo_example_match *example = &job->findings->example;
    job->request.question = NULL;
    job->request.plan = example->plan;
    const ergo_status status = run_plan(job, err);
    json_decref(example->plan);
    job->request.plan = example->plan = NULL;
    return status;
}

/* Ask a live graph's database about all that the request may name. */
static ergo_status look_up(ergo_ask_job *job, const ergo_graph *graph, ergo_arena *arena,
                           ergo_error *err)
{
    const ergo_ask_request *request = &job->request;
    ergo_sought sought = {0};
    ergo_seek_things(arena, request->question ? request->after : request->plan, &sought);
    if (request->question) {
        if (!job->policy->known.variants[ERGO_OP_QUERY])
            return ergo_fail_at(err, ERGO_INVALID, "/question",
                                "this policy reads rows as it searches, so it cannot ask a live "
                                "database; send a plan, or use a newer policy");
        ergo_question first;
        ERGO_TRY(
            ergo_question_read(arena, ergo_model_tokenizer(job->policy->model), graph,
                               &(ergo_question_request){request->question, .today = request->today},
                               NULL, &first, err));
        ergo_seek_names(arena, &first, request->pins, request->n_pins, &sought);
    }
    ERGO_TRY(ergo_arena_check(arena, err));
    return ergo_live_graph_widen(graph, (ergo_patience){request->deadline, request->cancelled},
                                 &sought, &job->widened, err);
}

ergo_status ergo_ask_prepare(const ergo_policy *policy, const ergo_graph *graph, ergo_arena *arena,
                             const ergo_ask_request *request, ergo_ask_job *job, ergo_error *err)
{
    ergo_findings *found = ERGO_NEW(arena, ergo_findings, 1);
    if (!found)
        return ergo_fail_memory(err);
    *job = (ergo_ask_job){*request, policy, .findings = found};
    if (graph->catalogue)
        ERGO_TRY(look_up(job, graph, arena, err));
    graph = job->widened ? job->widened : graph;
    found->live = (ergo_live_answers){&found->env.run,
                                      {request->deadline, request->cancelled},
                                      request->offset,
                                      .max_answers = request->max_answers};
    ergo_question *q = &found->question;
    q->graph = graph;
    found->env = ergo_environment_open(arena, q, policy->known);
    found->env.run.cancelled = request->cancelled;
    if (!request->question)
        return run_plan(job, err);
    ergo_question_request asked = {request->question, request->pins, request->n_pins,
                                   request->today,    NULL,          policy->known.has_kindred};
    ERGO_TRY(ergo_read_earlier(&(ergo_planner){arena, graph, err}, &policy->known, request->after,
                               &asked.earlier));
    ERGO_TRY(ergo_question_read(arena, ergo_model_tokenizer(policy->model), graph, &asked,
                                request->showing, q, err));
    ERGO_TRY(
        ergo_match_example(arena, ergo_model_tokenizer(policy->model), q, &found->example, err));
    if (found->example.question)
        return run_example(job, err);
    job->encoding = (ergo_encoder_job){
        .n_tokens = q->ids.count,
        .ids = q->ids.items,
        .types = q->types.items,
        .marks = q->marks.items,
        .states = ERGO_NEW(arena, float, q->ids.count *ergo_model_describe(policy->model)->width)};
    return ergo_arena_check(arena, err);
}

/* A missing edge makes the right reading look unlikely. So where a request infers, a reading whose
 * answers can only be guesses, each marked as one, need only be worth showing. */
double ergo_ask_bar(const ergo_ask_job *job)
{
    const ergo_contender *best = job->findings->contenders.items;
    if (job->request.min_confidence)
        return *job->request.min_confidence;
    const bool only_guesses = job->request.embeddings && best && best->is_empty &&
                              !ergo_subgraph_is_number(ergo_state_result(&best->path->state));
    return only_guesses ? job->policy->least_confidence : job->policy->sure;
}

static void choose_plan(ergo_ask_job *job)
{
    ergo_findings *found = job->findings;
    ergo_rank_contenders(job->policy, found, job->request.embeddings != NULL);
    ergo_see_contenders(job->policy, found, ergo_ask_bar(job));
    const ergo_contender *best = found->contenders.items;
    size_t made_in[ERGO_MAX_PLAN_STEPS];
    if (best && (double)best->confidence >= ergo_ask_bar(job) && !best->path->too_costly)
        found->plan = ergo_state_plan(&best->path->state, false, made_in);
}

ergo_status ergo_ask_continue(ergo_ask_job *job, ergo_error *err)
{
    ergo_findings *found = job->findings;
    found->live.patience.deadline = job->request.deadline;
    if (job->scoring)
        return infer(job, err);
    if (found->has_searched) {
        ergo_take_verdicts(job->policy, found, &job->encoding);
    } else {
        ergo_find_contenders(job->policy, found, job->encoding.states);
        ERGO_TRY(check(found, err));
        const ergo_contender *first = found->contenders.items;
        if (first && !first->path->too_costly &&
            (double)first->probability < job->policy->far_ahead)
            return ergo_contenders_to_verify(job->policy, found, &job->encoding, err);
    }
    job->encoding.n_tokens = 0;
    choose_plan(job);
    return infer(job, err);
}

ergo_status ergo_ask_conclude(const ergo_ask_job *job, ergo_ask_result *out, ergo_error *err)
{
    ergo_findings *found = job->findings;
    ergo_run *run = &found->env.run;
    *out = (ergo_ask_result){.outcome = ERGO_ANSWERED,
                             .edges_touched =
                                 ERGO_MIN(run->edges_touched, run->edge_budget) +
                                 (found->inference ? found->inference->edges_touched : 0)};
    run->edge_budget = SIZE_MAX; /* Evidence reads a few edges more. */
    (job->request.question ? ergo_conclude_question : ergo_conclude_plan)(job, out);
    if (found->example.question)
        ergo_credit_example(run->arena, &found->example, out);
    return check(found, err);
}
