/* A path as the caller sees it: ordered steps, each with its answers and evidence. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/ask/search.h"

typedef struct {
    uint32_t term;
    const char *label;
    double rank; /* Lower first. */
} sortable;

static int compare_answers(const void *a, const void *b)
{
    const sortable *x = a, *y = b;
    if (x->rank != y->rank)
        return x->rank < y->rank ? -1 : 1;
    const int order = strcmp(x->label, y->label);
    return order ? order : (x->term > y->term) - (x->term < y->term);
}

/* By rank after `best`, by value for numbers and dates, and otherwise by label. */
static const sortable *sort_members(ergo_arena *arena, const ergo_question *q,
                                    const ergo_subgraph *g)
{
    sortable *sorted = ERGO_NEW(arena, sortable, g->members.count);
    for (size_t i = 0; sorted && i < g->members.count; i++) {
        const uint32_t term = g->members.items[i];
        sorted[i] =
            (sortable){term, ergo_graph_term(q->graph, term).label,
                       g->made_by.op == ERGO_OP_BEST ? ergo_tree_rank(q->graph, &g->tree, term)
                                                     : q->graph->values[term]};
    }
    if (sorted)
        qsort(sorted, g->members.count, sizeof *sorted, compare_answers);
    return sorted;
}

static ergo_answer answer_of(const ergo_question *q, const ergo_subgraph *g, uint32_t term)
{
    ergo_answer answer = {.term = ergo_graph_term(q->graph, term)};
    if (g->made_by.op == ERGO_OP_BEST) {
        answer.value_name = ergo_action_label(q, &g->made_by)->caption.label;
        answer.value =
            ergo_graph_term(q->graph, ergo_tree_deciding_edge(q->graph, &g->tree, term)->term);
    }
    return answer;
}

static ergo_answer count_answer(ergo_arena *arena, const ergo_subgraph *g)
{
    return (ergo_answer){.term = {ERGO_NUMBER, NULL,
                                  ergo_arena_format(arena, "%zu", g->members.count),
                                  (double)g->members.count}};
}

static void add_fact(ergo_arena *arena, const ergo_graph *graph, uint32_t from, ergo_edge edge,
                     ergo_step *step)
{
    const ergo_term ends[] = {ergo_graph_term(graph, from), ergo_graph_term(graph, edge.term)};
    const ergo_term relation = ergo_caption_term(&graph->relations.items[edge.role / 2].caption);
    if (step->evidence.count < ERGO_MAX_STEP_ITEMS)
        ERGO_PUSH(arena, &step->evidence,
                  (ergo_evidence){ends[edge.role % 2], relation, ends[!(edge.role % 2)]});
}

/* One triple of the graph that shows why `member` is an answer to the step. */
static void add_evidence(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *g,
                         uint32_t member, ergo_step *step)
{
    const ergo_action *action = &g->made_by;
    const ergo_graph *graph = q->graph;
    if (action->op == ERGO_OP_FILTER || action->op == ERGO_OP_BEST) {
        add_fact(arena, graph, member, *ergo_tree_deciding_edge(graph, &g->tree, member), step);
        return;
    }
    uint32_t class;
    ergo_u32s targets = {&class, 1, 1};
    ergo_edges edges = ergo_graph_all_edges(graph, member);
    if (ergo_op_takes_class(action->op)) {
        class = ergo_graph_find(graph, arena, ERGO_NODE, ergo_action_label(q, action)->caption.id);
    } else {
        const ergo_subgraph *focus = ergo_action_focus(action);
        targets = focus->mention ? g->named : focus->members;
        edges = ergo_graph_edges(
            graph, member, ergo_graph_role(q, action->label) ^ (action->op == ERGO_OP_FOLLOW));
    }
    for (size_t i = 0; i < edges.count; i++)
        if (ergo_u32s_has(&targets, edges.items[i].term)) {
            add_fact(arena, graph, member, edges.items[i], step);
            return;
        }
}

static void add_word(ergo_arena *arena, ergo_step *step, const char *name, const char *word)
{
    ERGO_PUSH(arena, &step->arguments, (ergo_argument){name, ERGO_ARGUMENT_WORD, {.label = word}});
}

/* A date goes as ISO text; see ergo_date_value(). */
static void add_bound(ergo_arena *arena, ergo_step *step, const char *name, const ergo_number *n,
                      double value)
{
    const int parts = (int)((value - floor(value)) * 512);
    if (!n->is_date)
        ERGO_PUSH(arena, &step->arguments,
                  (ergo_argument){name, ERGO_ARGUMENT_NUMBER, {.number = value}});
    else if (n->low == n->high)
        add_word(
            arena, step, name,
            ergo_arena_format(arena, "%04.0f-%02d-%02d", floor(value), parts / 32, parts % 32));
    else
        add_word(arena, step, name,
                 ergo_arena_format(arena, "%04.0f-%02d", floor(value), parts / 32));
}

static void add_arguments(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *g,
                          ergo_step *step)
{
    static const char *const comparators[] = {"=", "<", "<=", ">", ">="};
    const ergo_action *action = &g->made_by;
    const ergo_number *n = action->number;
    if (g->named.count)
        ERGO_PUSH(arena, &step->arguments,
                  (ergo_argument){"entity", ERGO_ARGUMENT_TERM,
                                  ergo_graph_term(q->graph, g->named.items[0])});
    if (ergo_op_takes_class(action->op))
        ERGO_PUSH(arena, &step->arguments,
                  (ergo_argument){"class", ERGO_ARGUMENT_TERM,
                                  ergo_caption_term(&ergo_action_label(q, action)->caption)});
    if (action->op == ERGO_OP_FOLLOW && action->variant)
        ERGO_PUSH(arena, &step->arguments,
                  (ergo_argument){.name = "exclude_start", .kind = ERGO_ARGUMENT_FLAG});
    if (action->op == ERGO_OP_BEST) {
        add_word(arena, step, "direction", action->variant ? "max" : "min");
        if (n)
            add_bound(arena, step, "limit", n, n->low);
    }
    if (action->op == ERGO_OP_FILTER) {
        const bool between = action->variant == ERGO_EQUAL && n->low != n->high;
        const bool from_top = action->variant == ERGO_AT_MOST || action->variant == ERGO_ABOVE;
        add_word(arena, step, "comparator", between ? "between" : comparators[action->variant]);
        add_bound(arena, step, "threshold", n, from_top ? n->high : n->low);
        if (between)
            add_bound(arena, step, "upper", n, n->high);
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

static ergo_step report_step(ergo_arena *arena, const ergo_question *q, const ergo_path *path,
                             size_t index)
{
    static const char *const operations[] = {"follow", "intersect", "intersect", "all",
                                             "filter", "best",      "count"};
    const ergo_subgraph *g = path->state.steps[index];
    const ergo_action *action = &g->made_by;
    float rest = 1;
    for (size_t i = index + 1; i < path->state.n_steps; i++)
        rest *= path->step_probabilities[i];
    ergo_step step = {
        .question = ergo_sub_question(arena, q, g),
        .operation = operations[action->op],
        .chosen_by = "network",
        .total_answers = action->op == ERGO_OP_COUNT ? 1 : g->members.count,
        .probability = path->step_probabilities[index],
        .risk = 1 - rest,
        .attention = word_attention(arena, path->attention[index], q->tokens.count),
    };
    step.entropy =
        logf((float)ERGO_MAX(step.total_answers, 1)); /* Proven answers are equally likely. */
    if (action->label != ERGO_NONE && !ergo_op_takes_class(action->op)) {
        step.relation = ergo_caption_term(&ergo_action_label(q, action)->caption);
        step.inverse = action->label % 2;
    }
    const ergo_subgraph *const inputs[] = {action->source, action->other};
    for (size_t i = 0; i < ERGO_COUNT(inputs); i++)
        if (inputs[i] && !inputs[i]->mention)
            ERGO_PUSH(arena, &step.inputs, inputs[i]->id - ERGO_MAX_MENTIONS + 1);
    add_arguments(arena, q, g, &step);
    if (action->op == ERGO_OP_COUNT) {
        ERGO_PUSH(arena, &step.answers, count_answer(arena, g));
        return step;
    }
    const sortable *sorted = sort_members(arena, q, g);
    for (size_t i = 0; sorted && i < ERGO_MIN(g->members.count, ERGO_MAX_STEP_ITEMS); i++) {
        ERGO_PUSH(arena, &step.answers, answer_of(q, g, sorted[i].term));
        add_evidence(arena, q, g, sorted[i].term, &step);
    }
    return step;
}

ergo_reading ergo_report_path(ergo_arena *arena, const ergo_question *q, const ergo_path *path,
                              bool with_answers)
{
    ergo_reading reading = {0};
    const ergo_subgraph *last = NULL;
    for (size_t i = 0; i < path->state.n_steps && path->state.steps[i]->made_by.op != ERGO_OP_STOP;
         i++) {
        ERGO_PUSH(arena, &reading.steps, report_step(arena, q, path, i));
        last = path->state.steps[i];
    }
    if (!with_answers || !last)
        return reading;
    reading.sparql = ergo_tree_sparql(arena, q->graph, &last->tree);
    const bool counted = last->made_by.op == ERGO_OP_COUNT;
    const sortable *sorted = counted ? NULL : sort_members(arena, q, last);
    reading.total_answers = counted ? 1 : last->members.count;
    for (size_t i = q->request.offset;
         i < reading.total_answers && reading.answers.count < q->request.max_answers &&
         !arena->failed;
         i++)
        ERGO_PUSH(arena, &reading.answers,
                  sorted ? answer_of(q, last, sorted[i].term) : count_answer(arena, last));
    return reading;
}
