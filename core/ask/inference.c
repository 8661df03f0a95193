#include "core/ask/inference.h"

#include <math.h>
#include <string.h>

enum {
    GUESSED_QUERIES = 4,   /* Of a job's queries, so many are kept for guessed members. */
    SCANNED_MEMBERS = 256, /* Looked at for one that lacks the role. */
    TESTED_MEMBERS = 20000,
};

/* Beside proven answers only a likely guess is worth listing; with none, the best are. */
static const float least_score = 1e-6f, least_beside_proven = 0.05f, most_for_an_edge = 0.99f;

const ergo_guesses *ergo_guesses_of(const ergo_inference *inference, const ergo_subgraph *g)
{
    static const ergo_guesses none;
    return inference && g && !g->mention ? &inference->guesses[g->id - ERGO_MAX_MENTIONS] : &none;
}

/* Whether more members in its source can only give it more. */
static bool grows_with_source(const ergo_subgraph *g)
{
    const ergo_op op = g->made_by.op;
    return !g->columns && !g->tree.groups && !ergo_subgraph_is_number(g) &&
           (op == ERGO_OP_FOLLOW || op == ERGO_OP_STOP || op == ERGO_OP_COMBINE ||
            ergo_action_narrows(&g->made_by));
}

static bool grows_with_other(const ergo_subgraph *g)
{
    return g->made_by.other && (g->tree.op == ERGO_TREE_INTERSECT || g->tree.op == ERGO_TREE_UNION);
}

static void want(ergo_inference *in, const ergo_subgraph *g)
{
    if (g->mention || !grows_with_source(g))
        return;
    in->wanted[g->id - ERGO_MAX_MENTIONS] = true;
    want(in, g->made_by.source);
    if (grows_with_other(g))
        want(in, g->made_by.other);
}

ergo_inference *ergo_inference_begin(ergo_arena *arena, const ergo_embeddings *embeddings,
                                     const ergo_question *question, const ergo_state *state)
{
    ergo_inference *in = ERGO_NEW(arena, ergo_inference, 1);
    if (!in)
        return NULL;
    in->embeddings = embeddings;
    in->question = question;
    in->state = state;
    want(in, state->steps[state->n_steps - 1]);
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
    const ergo_subgraph *g = in->state->steps[in->step];
    ergo_guesses *out = &in->guesses[in->step];
    const ergo_tree *left_out = g->tree.op == ERGO_TREE_FOLLOW ? g->tree.other : NULL;
    if (!(guess.score > bar(out)) || ergo_u32s_has(&g->members, guess.term) ||
        (left_out && ergo_u32s_has(&left_out->members, guess.term)))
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

static bool is_hop(const ergo_subgraph *g)
{
    return g->made_by.op == ERGO_OP_FOLLOW ||
           (g->made_by.op == ERGO_OP_INTERSECT && !g->made_by.variant);
}

static hop hop_of(const ergo_inference *in, const ergo_subgraph *g)
{
    const ergo_tree *tree = &g->tree;
    const ergo_guesses *of_source = ergo_guesses_of(in, g->made_by.source);
    if (g->made_by.op == ERGO_OP_FOLLOW)
        return (hop){&tree->source->members, NULL, of_source, NULL, tree->role};
    return (hop){&tree->other->members, &tree->source->members,
                 ergo_guesses_of(in, g->made_by.other), of_source, tree->role ^ 1};
}

/* Whether the term has the role, and nearly everything that has it has it once: a birthplace. */
static bool is_full(const ergo_graph *graph, uint32_t term, uint32_t role)
{
    const ergo_relation *relation = &graph->relations.items[role / 2];
    return 50 * relation->triples <= 51 * relation->holders[role % 2] &&
           ergo_graph_edges(graph, term, role).count;
}

/* Whether the term is of a sort that has the role: it shares another role with a term that does. */
static bool is_of_the_sort(const ergo_graph *graph, uint32_t term, uint32_t role)
{
    for (ergo_edges edges = ergo_graph_all_edges(graph, term); edges.count;) {
        const uint32_t own = edges.items->role;
        if (graph->relations.items[own / 2].meaning == ERGO_FACT &&
            ergo_graph_allows(graph, own, role))
            return true;
        const size_t run = ergo_edges_run(edges);
        edges = (ergo_edges){edges.items + run, edges.count - run};
    }
    return false;
}

static bool may_gain(const ergo_graph *graph, uint32_t term, uint32_t role)
{
    return !is_full(graph, term, role) && is_of_the_sort(graph, term, role);
}

static void ask_about(ergo_inference *in, ergo_guess member, uint32_t role, size_t most)
{
    const ergo_graph *graph = in->question->graph;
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
            if ((ergo_graph_edges(in->question->graph, term, h.role).count > 0) == has_role)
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
                    ergo_graph_edges(in->question->graph, in->asked[query].term, role),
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
        ergo_edges_reach(p->known, term) || !may_gain(in->question->graph, term, p->role ^ 1))
        return;
    const float score = fminf(expf(p->logits[entity] - p->offset), most_for_an_edge);
    offer(in, (ergo_guess){term, weight * p->from.score * score, p->from.term, score});
}

static void offer_predictions(ergo_inference *in, hop h, const prediction *p)
{
    const ergo_embeddings *e = in->embeddings;
    const ergo_graph *graph = in->question->graph;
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
    ergo_edges edges = ergo_graph_edges(in->question->graph, term, role);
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
            const uint32_t term = edges.items[e].term;
            const float weight = h.within ? score_in(h.within, h.guessed_within, term) : 1;
            offer(in, (ergo_guess){term, weight * from->score, from->term, 1});
        }
    }
    for (size_t i = 0; h.within && i < h.guessed_within->count; i++) {
        const ergo_guess *member = &h.guessed_within->items[i];
        const ergo_edges edges = few_edges(in, member->term, h.role ^ 1);
        for (size_t e = 0; e < edges.count; e++)
            if (ergo_u32s_has(h.from, edges.items[e].term))
                offer(in, (ergo_guess){member->term, member->score, edges.items[e].term, 1});
    }
}

static void combine(ergo_inference *in, const ergo_subgraph *g)
{
    const ergo_guesses *const sides[] = {ergo_guesses_of(in, g->made_by.source),
                                         ergo_guesses_of(in, g->made_by.other)};
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < sides[side]->count; i++) {
            const uint32_t term = sides[side]->items[i].term;
            const float a = score_in(&g->tree.source->members, sides[0], term);
            const float b = score_in(&g->tree.other->members, sides[1], term);
            const float score = g->tree.op == ERGO_TREE_UNION ? fmaxf(a, b) : a * b;
            offer(in, (ergo_guess){term, score, ERGO_NONE, 1});
        }
}

/* Put the source's guesses to the step's own test, on the graph as it is. */
static void test(ergo_arena *arena, ergo_inference *in, const ergo_subgraph *g)
{
    const ergo_guesses *guesses = ergo_guesses_of(in, g->made_by.source);
    ergo_tree source = {.op = ERGO_TREE_TERMS}, tree = g->tree;
    for (size_t i = 0; i < guesses->count; i++)
        ERGO_PUSH(arena, &source.members, guesses->items[i].term);
    ergo_u32s_make_set(&source.members);
    tree.source = &source;
    tree.members = (ergo_u32s){0};
    ergo_tree_run run = {arena, in->question->graph, 0, ERGO_EDGE_BUDGET};
    if (!guesses->count || !ergo_tree_execute(&run, &tree))
        return;
    in->edges_touched += run.edges_touched;
    for (size_t i = 0; i < guesses->count; i++)
        if (ergo_u32s_has(&tree.members, guesses->items[i].term))
            offer(in, (ergo_guess){guesses->items[i].term, guesses->items[i].score, ERGO_NONE, 1});
}

/* Keep the guesses of `input` that the guesses of the step after it came from. */
static void prune(ergo_inference *in, const ergo_subgraph *input, const ergo_guesses *after,
                  bool by_edge)
{
    if (input->mention || !in->wanted[input->id - ERGO_MAX_MENTIONS])
        return;
    ergo_guesses *own = &in->guesses[input->id - ERGO_MAX_MENTIONS];
    size_t kept = 0;
    for (size_t i = 0; i < own->count; i++) {
        bool used = false;
        for (size_t a = 0; a < after->count; a++)
            used |= (by_edge ? after->items[a].via : after->items[a].term) == own->items[i].term;
        if (used)
            own->items[kept++] = own->items[i];
    }
    own->count = kept;
    prune(in, input->made_by.source, own, input->made_by.op == ERGO_OP_FOLLOW);
    if (grows_with_other(input))
        prune(in, input->made_by.other, own, is_hop(input));
}

static void finish(ergo_inference *in, const ergo_subgraph *stop)
{
    const ergo_subgraph *result = stop->made_by.source;
    ergo_guesses *answers = &in->guesses[in->step];
    *answers = *ergo_guesses_of(in, result);
    answers->count = ERGO_MIN(answers->count, ERGO_MAX_GUESSED_ANSWERS);
    while (result->members.count && answers->count &&
           answers->items[answers->count - 1].score < least_beside_proven)
        answers->count--;
    prune(in, result, answers, false);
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

bool ergo_inference_continue(ergo_arena *arena, ergo_inference *in)
{
    for (; in->step < in->state->n_steps && !arena->failed; in->step++) {
        const ergo_subgraph *g = in->state->steps[in->step];
        if (!in->wanted[in->step])
            continue;
        if (g->made_by.op == ERGO_OP_STOP)
            finish(in, g);
        else if (is_hop(g) && !take_hop(arena, in, hop_of(in, g)))
            return !arena->failed;
        else if (!is_hop(g) && grows_with_other(g))
            combine(in, g);
        else if (!is_hop(g))
            test(arena, in, g);
    }
    return false;
}
