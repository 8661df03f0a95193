#include "core/ask/inference.h"

#include <math.h>

#include "core/ask/step_kind.h"

enum {
    GUESSED_QUERIES = 4,   /* Of a job's queries, so many are kept for guessed members. */
    SCANNED_MEMBERS = 256, /* Looked at for one that lacks the role. */
    TESTED_MEMBERS = 20000,
};

/* Beside proven answers only a likely guess is worth listing; with none, the best are. */
static const float least_score = 1e-6f, least_beside_proven = 0.05f, most_for_an_edge = 0.99f;

const ergo_guesses *ergo_guesses_of(const ergo_inference *inference, const ergo_operation *step)
{
    static const ergo_guesses none;
    const size_t order = inference ? ergo_plan_order(&inference->plan, step) : 0;
    return order ? &inference->guesses[order - 1] : &none;
}

static const ergo_u32s *members_of(const ergo_inference *in, const ergo_operation *operation)
{
    static const ergo_u32s none;
    const ergo_rows *rows = operation ? ergo_run_recall(in->run, operation) : NULL;
    return rows ? &rows->members : &none;
}

/* Whether more members in its input can only give it more. */
static bool grows_with_input(const ergo_operation *step)
{
    const ergo_expr *path = step->value;
    if (step->op == ERGO_FOLLOW)
        return step->width == 1 && path->n_hops == 1 && !path->column && !path->hops->repeats;
    return step->width == 1 && (step->op == ERGO_FILTER || step->op == ERGO_UNION ||
                                step->op == ERGO_INTERSECT || step->op == ERGO_SUBTRACT);
}

/* Whether it keeps the members that one role links to other rows. */
static bool tests_link(const ergo_inference *in, const ergo_operation *step, ergo_link_test *link)
{
    return step->op == ERGO_FILTER && ergo_expr_link_test(step->value, link) && link->ends &&
           !link->is_denied && !ergo_flag_wanted(in->graph, *link);
}

/* The second rows that it grows with, or NULL. */
static const ergo_operation *other_source(const ergo_inference *in, const ergo_operation *step)
{
    ergo_link_test link;
    return tests_link(in, step, &link)                            ? link.ends
           : step->op == ERGO_UNION || step->op == ERGO_INTERSECT ? step->other
                                                                  : NULL;
}

static void want(ergo_inference *in, const ergo_operation *step)
{
    const size_t order = ergo_plan_order(&in->plan, step);
    if (!order || in->wanted[order - 1] || !grows_with_input(step))
        return;
    in->wanted[order - 1] = true;
    want(in, step->input);
    want(in, other_source(in, step));
}

ergo_inference *ergo_inference_begin(ergo_run *run, const ergo_embeddings *embeddings,
                                     const ergo_plan *plan)
{
    ergo_inference *in = ERGO_NEW(run->arena, ergo_inference, 1);
    ergo_guesses *guesses = ERGO_NEW(run->arena, ergo_guesses, plan->count);
    if (!in || !guesses)
        return NULL;
    *in = (ergo_inference){embeddings, run, run->graph, *plan, .guesses = guesses};
    want(in, ergo_plan_result(plan));
    return in;
}

static size_t place_of(const ergo_guesses *guesses, uint32_t term)
{
    size_t at = 0;
    while (at < guesses->count && guesses->items[at].term != term)
        at++;
    return at;
}

/* 1 for a proven member, its score for a guessed one, and else 0. */
static float score_in(const ergo_u32s *proven, const ergo_guesses *guesses, uint32_t term)
{
    const size_t at = place_of(guesses, term);
    return at < guesses->count ? guesses->items[at].score : (float)ergo_u32s_has(proven, term);
}

/* What a new guess must beat. */
static float bar(const ergo_guesses *guesses)
{
    return guesses->count < ERGO_MAX_GUESSES ? least_score
                                             : guesses->items[ERGO_MAX_GUESSES - 1].score;
}

static void offer(ergo_inference *in, ergo_guess guess)
{
    const ergo_operation *step = in->plan.steps[in->step];
    ergo_guesses *out = &in->guesses[in->step];
    if (!(guess.score > bar(out)) || ergo_u32s_has(members_of(in, step), guess.term) ||
        (step->op == ERGO_FOLLOW && ergo_u32s_has(members_of(in, step->other), guess.term)))
        return;
    size_t at = place_of(out, guess.term);
    if (at < out->count && out->items[at].score >= guess.score)
        return;
    if (at == out->count)
        at = out->count < ERGO_MAX_GUESSES ? out->count++ : out->count - 1;
    for (; at && out->items[at - 1].score < guess.score; at--)
        out->items[at] = out->items[at - 1];
    out->items[at] = guess;
}

/* A step that takes edges: they leave the members of `from` by `role`. An intersection also wants
 * their ends to be in its source. */
typedef struct {
    const ergo_u32s *from, *within;
    const ergo_guesses *guessed_from, *guessed_within;
    uint32_t role;
} hop;

/* False if the step takes no edges. */
static bool hop_of(const ergo_inference *in, const ergo_operation *step, hop *out)
{
    const ergo_u32s *members = members_of(in, step->input);
    const ergo_guesses *guessed = ergo_guesses_of(in, step->input);
    ergo_link_test link;
    if (step->op == ERGO_FOLLOW)
        *out = (hop){members, NULL, guessed, NULL, step->value->hops->role};
    else if (tests_link(in, step, &link))
        *out = (hop){members_of(in, link.ends), members, ergo_guesses_of(in, link.ends), guessed,
                     ergo_role_reverse(link.role)};
    else
        return false;
    return true;
}

/* Whether the term has the role, and nearly everything that has it has it once: a birthplace. */
static bool is_full(const ergo_graph *graph, uint32_t term, uint32_t role)
{
    const ergo_relation *relation = ergo_graph_relation(graph, role);
    return 50 * relation->triples <= 51 * relation->holders[ergo_role_is_inverse(role)] &&
           ergo_graph_edges(graph, term, role).count;
}

/* Whether the term is of a sort that has the role: it shares another role with a term that does. */
static bool is_of_the_sort(const ergo_graph *graph, uint32_t term, uint32_t role)
{
    ERGO_EACH_ROLE (edges, graph, term)
        if (ergo_graph_relation(graph, edges.role)->meaning == ERGO_FACT &&
            ergo_graph_allows(graph, edges.role, role))
            return true;
    return false;
}

static bool may_gain(const ergo_graph *graph, uint32_t term, uint32_t role)
{
    return !is_full(graph, term, role) && is_of_the_sort(graph, term, role);
}

static void ask_about(ergo_inference *in, ergo_guess member, uint32_t role, size_t most)
{
    const ergo_graph *graph = in->graph;
    ergo_scoring_job *job = &in->job;
    if (job->count >= most || !may_gain(graph, member.term, role))
        return;
    const uint32_t entity = ergo_embedded_term(in->embeddings, graph, member.term);
    const uint32_t own_role = ergo_embedded_role(in->embeddings, graph, role);
    if (entity == ERGO_NONE || own_role == ERGO_NONE)
        return;
    job->entities[job->count] = entity;
    job->roles[job->count] = own_role;
    in->asked[job->count++] = member;
}

/* Members that lack the role come first, as theirs are the likeliest edges to be missing. */
static void plan_queries(ergo_inference *in, hop h)
{
    const size_t most = ERGO_MAX_QUERIES - ERGO_MIN(h.guessed_from->count, GUESSED_QUERIES);
    for (int has_role = 0; has_role < 2; has_role++)
        for (size_t i = 0; i < ERGO_MIN(h.from->count, SCANNED_MEMBERS); i++) {
            const uint32_t term = h.from->items[i];
            if ((ergo_graph_edges(in->graph, term, h.role).count > 0) == has_role)
                ask_about(in, (ergo_guess){term, 1, ERGO_NONE, 1}, h.role, most);
        }
    for (size_t i = 0; i < h.guessed_from->count; i++)
        ask_about(in, h.guessed_from->items[i], h.role, ERGO_MAX_QUERIES);
}

/* One query's logits, and what turns them into scores. */
typedef struct {
    ergo_guess from;
    uint32_t role;
    ergo_edges known;
    const float *logits;
    float offset;
} prediction;

/* ConvE shares a probability of 1 among all the ends of a query. An edge's score is its share,
 * times the number of ends that there would be with it. */
static prediction read_query(const ergo_inference *in, size_t query, uint32_t role)
{
    const size_t count = ergo_names_count(&in->embeddings->entities);
    prediction p = {in->asked[query], role,
                    ergo_graph_edges(in->graph, in->asked[query].term, role),
                    in->job.logits + query * count, -INFINITY};
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        p.offset = p.logits[i] > p.offset ? p.logits[i] : p.offset;
    for (size_t i = 0; i < count; i++)
        sum += expf(p.logits[i] - p.offset);
    p.offset += logf(sum / (float)(p.known.count + 1));
    return p;
}

static void offer_edge(ergo_inference *in, const prediction *p, uint32_t entity, uint32_t term,
                       float weight)
{
    if (entity == ERGO_NONE || term == ERGO_NONE || term == p->from.term ||
        ergo_edges_reach(p->known, term) || !may_gain(in->graph, term, ergo_role_reverse(p->role)))
        return;
    const float score = fminf(expf(p->logits[entity] - p->offset), most_for_an_edge);
    offer(in, (ergo_guess){term, weight * p->from.score * score, p->from.term, score});
}

static void offer_predictions(ergo_inference *in, hop h, const prediction *p)
{
    const ergo_embeddings *e = in->embeddings;
    const ergo_graph *graph = in->graph;
    if (!h.within) {
        float least = p->offset + logf(least_score / p->from.score);
        for (uint32_t entity = 0; entity < ergo_names_count(&e->entities); entity++) {
            if (p->logits[entity] <= least)
                continue;
            offer_edge(in, p, entity, ergo_entity_term(e, graph, entity), 1);
            least = p->offset + logf(bar(&in->guesses[in->step]) / p->from.score);
        }
        return;
    }
    for (size_t i = 0; i < ERGO_MIN(h.within->count, TESTED_MEMBERS); i++)
        offer_edge(in, p, ergo_embedded_term(e, graph, h.within->items[i]), h.within->items[i], 1);
    for (size_t i = 0; i < h.guessed_within->count; i++) {
        const ergo_guess *member = &h.guessed_within->items[i];
        offer_edge(in, p, ergo_embedded_term(e, graph, member->term), member->term, member->score);
    }
}

static ergo_edges few_edges(ergo_inference *in, uint32_t term, uint32_t role)
{
    ergo_edges edges = ergo_graph_edges(in->graph, term, role);
    edges.count = ERGO_MIN(edges.count, TESTED_MEMBERS);
    in->edges_touched += edges.count;
    return edges;
}

/* The graph's own edges, where one of their ends is a guess. */
static void offer_known_edges(ergo_inference *in, hop h)
{
    for (size_t i = 0; i < h.guessed_from->count; i++) {
        const ergo_guess *from = &h.guessed_from->items[i];
        const ergo_edges edges = few_edges(in, from->term, h.role);
        for (size_t e = 0; e < edges.count; e++) {
            const uint32_t term = ergo_edges_end(edges, e);
            const float weight = h.within ? score_in(h.within, h.guessed_within, term) : 1;
            offer(in, (ergo_guess){term, weight * from->score, from->term, 1});
        }
    }
    for (size_t i = 0; h.within && i < h.guessed_within->count; i++) {
        const ergo_guess *member = &h.guessed_within->items[i];
        const ergo_edges edges = few_edges(in, member->term, ergo_role_reverse(h.role));
        for (size_t e = 0; e < edges.count; e++)
            if (ergo_u32s_has(h.from, ergo_edges_end(edges, e)))
                offer(in, (ergo_guess){member->term, member->score, ergo_edges_end(edges, e), 1});
    }
}

static void combine(ergo_inference *in, const ergo_operation *step)
{
    const ergo_guesses *const sides[] = {ergo_guesses_of(in, step->input),
                                         ergo_guesses_of(in, step->other)};
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < sides[side]->count; i++) {
            const uint32_t term = sides[side]->items[i].term;
            const float a = score_in(members_of(in, step->input), sides[0], term);
            const float b = score_in(members_of(in, step->other), sides[1], term);
            offer(in,
                  (ergo_guess){term, step->op == ERGO_UNION ? fmaxf(a, b) : a * b, ERGO_NONE, 1});
        }
}

/* Put the input's guesses to the step's own test, on the graph as it is. */
static void test(ergo_inference *in, const ergo_operation *step)
{
    const ergo_guesses *guesses = ergo_guesses_of(in, step->input);
    ergo_run run = *in->run;
    ergo_u32s terms = {0};
    for (size_t i = 0; i < guesses->count; i++)
        ERGO_PUSH(run.arena, &terms, guesses->items[i].term);
    ergo_operation *trial = terms.count ? ERGO_NEW(run.arena, ergo_operation, 1) : NULL;
    if (!trial)
        return;
    *trial = *step;
    trial->input = ergo_scan_terms(&(ergo_planner){run.arena, run.graph, &(ergo_error){0}}, &terms);
    run.edges_touched = 0;
    const ergo_rows *kept = trial->input ? ergo_run_operation(&run, trial) : NULL;
    in->run->memos = run.memos;
    in->edges_touched += run.edges_touched;
    for (size_t i = 0; kept && i < guesses->count; i++)
        if (ergo_u32s_has(&kept->members, guesses->items[i].term))
            offer(in, (ergo_guess){guesses->items[i].term, guesses->items[i].score, ERGO_NONE, 1});
}

/* Whether a guess of a later step came from this guess of `source`. */
static bool leads_on(const ergo_inference *in, const ergo_operation *source, uint32_t term)
{
    for (size_t i = 0; i < in->plan.count; i++) {
        const ergo_operation *step = in->plan.steps[i];
        const bool is_input = step->input == source, is_other = other_source(in, step) == source;
        for (size_t g = 0; g < in->guesses[i].count; g++) {
            const ergo_guess *it = &in->guesses[i].items[g];
            if ((is_input && (step->op == ERGO_FOLLOW ? it->via : it->term) == term) ||
                (is_other && (step->op == ERGO_FILTER ? it->via : it->term) == term))
                return true;
        }
    }
    return false;
}

/* Keep the best answers, and the guesses that they came from. */
static void finish(ergo_inference *in)
{
    ergo_guesses *answers = &in->guesses[in->plan.count - 1];
    answers->count = ERGO_MIN(answers->count, ERGO_MAX_GUESSED_ANSWERS);
    while (members_of(in, ergo_plan_result(&in->plan))->count && answers->count &&
           answers->items[answers->count - 1].score < least_beside_proven)
        answers->count--;
    for (size_t i = in->plan.count - 1; i--;) {
        ergo_guesses *own = &in->guesses[i];
        size_t kept = 0;
        for (size_t g = 0; g < own->count; g++)
            if (leads_on(in, in->plan.steps[i], own->items[g].term))
                own->items[kept++] = own->items[g];
        own->count = ERGO_MIN(kept, ERGO_MAX_STEP_ITEMS);
    }
}

/* False if the job must be run first. */
static bool take_hop(ergo_arena *arena, ergo_inference *in, hop h)
{
    ergo_scoring_job *job = &in->job;
    if (!job->count && (!h.within || h.within->count || h.guessed_within->count)) {
        plan_queries(in, h);
        if (job->count && !job->logits)
            job->logits =
                ERGO_NEW(arena, float,
                         (size_t)ERGO_MAX_QUERIES *ergo_names_count(&in->embeddings->entities));
        if (job->count)
            return false;
    }
    offer_known_edges(in, h);
    for (size_t query = 0; query < job->count; query++) {
        const prediction p = read_query(in, query, h.role);
        offer_predictions(in, h, &p);
    }
    job->count = 0;
    return true;
}

bool ergo_inference_continue(ergo_inference *in)
{
    ergo_arena *arena = in->run->arena;
    for (; in->step < in->plan.count && !arena->failed; in->step++) {
        const ergo_operation *step = in->plan.steps[in->step];
        hop h;
        if (!in->wanted[in->step])
            continue;
        if (!hop_of(in, step, &h))
            (other_source(in, step) ? combine : test)(in, step);
        else if (!take_hop(arena, in, h))
            return !arena->failed;
    }
    finish(in);
    return false;
}
