/* A path as the caller sees it: ordered steps, each with its answers and evidence. */
#include <math.h>

#include "core/ask/search.h"

uint32_t ergo_step_order(const ergo_state *state, const ergo_subgraph *g)
{
    uint32_t order = 0;
    for (size_t i = 0; g->made_by.op != ERGO_OP_TAKE && i + ERGO_MAX_MENTIONS <= g->id; i++)
        order += state->steps[i]->made_by.op != ERGO_OP_TAKE;
    return order;
}

static void add_fact(ergo_arena *arena, const ergo_graph *graph, uint32_t from, ergo_edge edge,
                     ergo_step *step)
{
    const ergo_term ends[] = {ergo_graph_term(graph, from), ergo_graph_term(graph, edge.term)};
    const ergo_term relation = ergo_caption_term(&graph->relations.items[edge.role / 2].caption);
    if (step->evidence.count < ERGO_MAX_STEP_ITEMS)
        ERGO_PUSH(arena, &step->evidence,
                  (ergo_evidence){ends[edge.role % 2], relation, ends[!(edge.role % 2)], false, 0});
}

/* The first of the edges that leads into `targets`, or anywhere if that is NULL. */
static void add_first(ergo_arena *arena, const ergo_graph *graph, uint32_t from, ergo_edges edges,
                      const ergo_u32s *targets, ergo_step *step)
{
    size_t i = 0;
    while (i < edges.count && targets && !ergo_u32s_has(targets, edges.items[i].term))
        i++;
    if (i < edges.count)
        add_fact(arena, graph, from, edges.items[i], step);
}

/* One triple of the graph that shows why `member` is an answer to the step. An absence has none. */
static void add_evidence(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *g,
                         uint32_t member, ergo_step *step)
{
    const ergo_action *action = &g->made_by;
    const ergo_graph *graph = q->graph;
    const ergo_tree *tree = &g->tree;
    if (action->label == ERGO_NONE ||
        (tree->op == ERGO_TREE_SUBTRACT && action->op != ERGO_OP_SHOW))
        return;
    if (ergo_op_takes_class(action->op)) {
        uint32_t class =
            ergo_graph_find(graph, arena, ERGO_NODE, ergo_action_label(q, action)->caption.id);
        add_first(arena, graph, member, ergo_graph_all_edges(graph, member),
                  &(ergo_u32s){&class, 1, 1}, step);
        return;
    }
    const bool arrived = action->op == ERGO_OP_FOLLOW || action->op == ERGO_OP_GROUP;
    const ergo_edges edges =
        ergo_graph_edges(graph, member, ergo_graph_role(q, action->label) ^ arrived);
    const bool any_will_do = action->op == ERGO_OP_SHOW || action->op == ERGO_OP_AGGREGATE;
    const ergo_tree *ends = any_will_do ? NULL : arrived ? tree->source : tree->other;
    if (!any_will_do && (tree->op == ERGO_TREE_FILTER || tree->op == ERGO_TREE_BEST))
        add_fact(arena, graph, member, *ergo_tree_deciding_edge(graph, tree, member), step);
    else if (action->op != ERGO_OP_MATCH || edges.count == 1)
        add_first(arena, graph, member, edges, ends ? &ends->members : NULL, step);
}

static ergo_answer guessed_answer(const ergo_question *q, const ergo_guess *guess)
{
    return (ergo_answer){
        .term = ergo_graph_term(q->graph, guess->term), .inferred = true, .score = guess->score};
}

static void add_guesses(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *g,
                        const ergo_guesses *guesses, ergo_step *step)
{
    for (const ergo_guess *it = guesses->items; it < guesses->items + guesses->count; it++) {
        ERGO_PUSH(arena, &step->answers, guessed_answer(q, it));
        if (it->via == ERGO_NONE)
            continue;
        const uint32_t role = g->tree.role ^ (g->made_by.op == ERGO_OP_FOLLOW);
        const size_t at = step->evidence.count;
        add_fact(arena, q->graph, it->term, (ergo_edge){role, it->via}, step);
        if (step->evidence.count > at) {
            step->evidence.items[at].inferred = it->edge_score < 1;
            step->evidence.items[at].score = it->edge_score;
        }
    }
}

/* In nats. Each answer counts as its score, which is 1 for a proven one. */
static float entropy_of(size_t proven, const ergo_guesses *guesses)
{
    float total = (float)proven, spread = 0;
    for (size_t i = 0; i < guesses->count; i++) {
        total += guesses->items[i].score;
        spread -= guesses->items[i].score * logf(guesses->items[i].score);
    }
    return total > 0 ? fmaxf(logf(total) + spread / total, 0) : 0;
}

/* The guesses always have room, so that no inferred edge goes unshown. */
static void add_answers(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *g,
                        const ergo_guesses *guesses, ergo_step *step)
{
    const ergo_lines lines = ergo_list_lines(arena, q, g);
    step->total_answers = lines.count + guesses->count;
    step->entropy = entropy_of(lines.count, guesses);
    for (size_t i = 0; i < ERGO_MIN(lines.count, ERGO_MAX_STEP_ITEMS - guesses->count); i++) {
        ERGO_PUSH(arena, &step->answers, ergo_line_answer(arena, q, g, lines.items[i]));
        if (lines.items[i].term != ERGO_NONE && g->made_by.op != ERGO_OP_MEASURE)
            add_evidence(arena, q, g, lines.items[i].term, step);
    }
    add_guesses(arena, q, g, guesses, step);
    for (size_t i = 0; g->made_by.op == ERGO_OP_AGGREGATE && i < g->members.count &&
                       step->evidence.count < ERGO_MAX_STEP_ITEMS;
         i++)
        add_evidence(arena, q, g, g->members.items[i], step);
    for (size_t i = 0;
         g->made_by.op == ERGO_OP_MEASURE && i < ERGO_MIN(g->tree.pairs.count, ERGO_MAX_STEP_ITEMS);
         i++) {
        const uint32_t item = g->tree.pairs.items[i].item;
        if (ergo_u32s_has(&g->members, g->tree.pairs.items[i].key))
            add_first(arena, q->graph, item, ergo_graph_edges(q->graph, item, g->tree.role), NULL,
                      step);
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

static const char *operation_name(const ergo_action *action)
{
    static const char *const names[ERGO_OPS][ERGO_VARIANTS] = {
        [ERGO_OP_FOLLOW] = {"follow"},
        [ERGO_OP_INTERSECT] = {"intersect", "subtract"},
        [ERGO_OP_RESTRICT] = {"intersect"},
        [ERGO_OP_ALL] = {"all"},
        [ERGO_OP_FILTER] = {"filter"},
        [ERGO_OP_BEST] = {"best"},
        [ERGO_OP_COUNT] = {"count"},
        [ERGO_OP_COMBINE] = {"intersect", "subtract", "union"},
        [ERGO_OP_HAS] = {"filter"},
        [ERGO_OP_COMPARE] = {"filter"},
        [ERGO_OP_MATCH] = {"filter"},
        [ERGO_OP_GROUP] = {"group"},
        [ERGO_OP_MEASURE] = {"group"},
        [ERGO_OP_AGGREGATE] = {"count", "count", "sum", "average"},
        [ERGO_OP_SHOW] = {"show", "sort", "sort"},
        [ERGO_OP_VERIFY] = {"verify"},
    };
    if (action->op == ERGO_OP_BEST && action->source->is_named)
        return "compare";
    return names[action->op][names[action->op][action->variant] ? action->variant : 0];
}

static ergo_step report_step(ergo_arena *arena, const ergo_question *q, const ergo_path *path,
                             size_t index)
{
    const ergo_subgraph *g = path->state.steps[index];
    const ergo_action *action = &g->made_by;
    ergo_step step = {
        .question = ergo_sub_question(arena, q, &path->state, g),
        .operation = operation_name(action),
        .chosen_by = path->by_prior[index] ? "prior" : "network",
        .probability = path->step_probabilities[index],
        .risk = ergo_step_risk(path, index),
        .attention = word_attention(arena, path->attention[index], q->tokens.count),
    };
    add_answers(arena, q, g, ergo_guesses_of(path->inference, g), &step);
    if (action->label != ERGO_NONE && !ergo_op_takes_class(action->op)) {
        step.relation = ergo_caption_term(&ergo_action_label(q, action)->caption);
        step.inverse = action->label % 2;
    }
    const ergo_subgraph *const inputs[] = {action->source, action->other};
    for (size_t i = 0; i < ERGO_COUNT(inputs); i++)
        if (inputs[i] && ergo_step_order(&path->state, inputs[i]))
            ERGO_PUSH(arena, &step.inputs, ergo_step_order(&path->state, inputs[i]));
    ergo_add_arguments(arena, q, &path->state, g, &step);
    return step;
}

ergo_reading ergo_report_path(ergo_arena *arena, const ergo_question *q, const ergo_path *path,
                              const ergo_ask_request *page)
{
    ergo_reading reading = {0};
    for (size_t i = 0; i < path->state.n_steps; i++) {
        const ergo_op op = path->state.steps[i]->made_by.op;
        if (op != ERGO_OP_STOP && op != ERGO_OP_TAKE)
            ERGO_PUSH(arena, &reading.steps, report_step(arena, q, path, i));
    }
    const ergo_subgraph *last = ergo_path_result(path);
    if (!page || !last)
        return reading;
    reading.sparql = ergo_tree_sparql(arena, q->graph, &last->tree);
    const ergo_lines lines = ergo_list_lines(arena, q, last);
    const ergo_guesses *guesses = ergo_guesses_of(path->inference, last);
    reading.total_answers = lines.count + guesses->count;
    for (size_t i = page->offset;
         i < reading.total_answers && reading.answers.count < page->max_answers && !arena->failed;
         i++)
        ERGO_PUSH(arena, &reading.answers,
                  i < lines.count ? ergo_line_answer(arena, q, last, lines.items[i])
                                  : guessed_answer(q, &guesses->items[i - lines.count]));
    return reading;
}
