#include "core/ask/evidence.h"

#include "core/ask/step_kind.h"
#include "core/plan/evaluate.h"
#include "core/plan/order.h"

/* What one step's evidence may cost, however large the graph: the edges of one term and role that
 * are tried, and the edges that are read in all. */
enum { MOST_TRIED = 4096, MOST_WALKED = 256, MOST_EDGES = 100000 };

typedef struct {
    ergo_run *run;
    ergo_step *step;
    size_t most;

    /* For a walk along `path` from each row: the first way on which `condition` holds, and which
     * ends at the row's `ends`. Either may be NULL. */
    const ergo_expr *path, *condition;
    const ergo_value *ends;
} collector;

static void add_fact(const collector *c, uint32_t from, uint32_t role, uint32_t to)
{
    const ergo_evidence fact = ergo_fact(from, role, to);
    bool is_new = true;
    for (size_t i = 0; is_new && i < c->step->evidence.count; i++) {
        const ergo_evidence *it = &c->step->evidence.items[i];
        is_new = it->subject != fact.subject || it->relation != fact.relation ||
                 it->object != fact.object;
    }
    if (is_new && c->step->evidence.count == c->most)
        c->step->is_sampled = true;
    else if (is_new)
        ERGO_PUSH(c->run->arena, &c->step->evidence, fact);
}

/* The first of the edges that leads into `targets`, or anywhere if that is NULL. */
static bool add_first(const collector *c, uint32_t from, ergo_edges edges, const ergo_u32s *targets)
{
    const bool by_targets = targets && targets->count < edges.count;
    const size_t count = by_targets ? targets->count : edges.count;
    for (size_t i = 0; i < ERGO_MIN(count, MOST_TRIED); i++) {
        const uint32_t end = by_targets ? targets->items[i] : ergo_edges_end(edges, i);
        if (!targets || (by_targets ? ergo_edges_reach(edges, end) : ergo_u32s_has(targets, end))) {
            add_fact(c, from, edges.role, end);
            return true;
        }
    }
    c->step->is_sampled |= count > MOST_TRIED;
    return false;
}

/* For each row's first term, an edge of the role into `targets`. With no role, any edge will do. */
static void add_edges(const collector *c, const ergo_rows *rows, uint32_t role,
                      const ergo_u32s *targets)
{
    const ergo_graph *graph = c->run->graph;
    for (size_t row = 0; row < rows->count; row++) {
        const uint32_t term = ergo_rows_term(rows, row, 0);
        if (term != ERGO_NONE && role != ERGO_NONE)
            add_first(c, term, ergo_graph_edges(graph, term, role), targets);
        else if (term != ERGO_NONE)
            ERGO_EACH_ROLE (edges, graph, term)
                if (add_first(c, term, edges, targets))
                    break;
    }
}

/* The edges by which the rows' first terms were reached along a path from the input. */
static void add_arrivals(const collector *c, const ergo_rows *rows, const ergo_expr *path,
                         const ergo_rows *input)
{
    const bool is_direct = path->n_hops == 1 && !path->column && !path->hops->repeats;
    add_edges(c, rows, ergo_role_reverse(path->hops[path->n_hops - 1].role),
              is_direct ? &input->members : NULL);
}

static bool walk_block(ergo_frame *frame, void *context)
{
    const collector *c = context;
    const ergo_expr *path = c->path;
    const uint32_t *terms[ERGO_MAX_HOPS + 1];
    frame->most_ends = MOST_WALKED;
    if (!ergo_frame_bind(frame, path, path->n_hops))
        return false;
    frame->most_ends = 0;
    c->step->is_sampled |= frame->count >= MOST_WALKED;
    for (size_t hop = 0; hop <= path->n_hops; hop++)
        if (!(terms[hop] = ergo_frame_terms(frame, path, hop)))
            return false;
    const bool *holds = c->condition ? ergo_evaluate_condition(frame, c->condition) : NULL;
    uint32_t done = ERGO_NONE;
    for (size_t i = 0; i < frame->count && (holds || !c->condition); i++) {
        const uint32_t end = terms[path->n_hops][i];
        if (frame->row[i] == done || end == ERGO_NONE || (holds && !holds[i]) ||
            (c->ends && c->ends[frame->row[i]].term != end))
            continue;
        done = frame->row[i];
        for (size_t hop = 0; hop < path->n_hops; hop++)
            if (ergo_edges_reach(
                    ergo_graph_edges(c->run->graph, terms[hop][i], path->hops[hop].role),
                    terms[hop + 1][i])) /* A repeated hop may be no one edge. */
                add_fact(c, terms[hop][i], path->hops[hop].role, terms[hop + 1][i]);
    }
    return true;
}

/* Walk each path of the expression from the rows. */
static void add_walks(collector c, const ergo_rows *rows, const ergo_expr *expr)
{
    c.path = expr;
    if (expr->n_hops)
        ergo_frame_each(c.run, rows, walk_block, &c);
    for (size_t i = 0; !expr->rows && i < expr->n_args; i++)
        add_walks(c, rows, expr->args[i]);
}

static void add_for_filter(collector c, const ergo_rows *rows, const ergo_expr *condition)
{
    ergo_link_test link;
    const uint32_t class = ergo_class_wanted(condition);
    if (class != ERGO_NONE) {
        uint32_t term = c.run->graph->classes.items[class].term;
        add_edges(&c, rows, ERGO_NONE, &(ergo_u32s){&term, 1, 1});
    } else if (!ergo_expr_link_test(condition, &link)) {
        c.condition = condition;
        add_walks(c, rows, condition);
    } else if (!link.is_denied) {
        const ergo_rows *ends = link.ends ? ergo_run_operation(c.run, link.ends) : NULL;
        add_edges(&c, rows, link.role, ends ? &ends->members : NULL);
    }
}

/* Some of the values that were measured; or, for a count, how each group has a member. */
static void add_for_aggregate(collector c, const ergo_operation *aggregate, const ergo_rows *rows,
                              const ergo_rows *input)
{
    ergo_u32s first = {0};
    for (uint32_t row = 0; row < ERGO_MIN(input->count, c.most); row++)
        ERGO_PUSH(c.run->arena, &first, row);
    const ergo_rows *sample = ergo_rows_subset(c.run->arena, input, &first);
    for (size_t m = 0; sample && !aggregate->other && m < aggregate->outputs.count; m++) {
        c.condition = aggregate->outputs.items[m].value->where;
        add_walks(c, sample, aggregate->outputs.items[m].value);
    }
    if (!c.step->evidence.count && aggregate->keys.count && aggregate->keys.items->value->n_hops)
        add_arrivals(&c, rows, aggregate->keys.items->value, input);
}

/* A sort key's paths start from columns that the sort has left as they were, unless it shows a key
 * in their place. */
static void add_for_order(collector c, const ergo_operation *operation, const ergo_rows *rows)
{
    for (const ergo_spec *key = operation->by.items;
         key < operation->by.items + operation->by.count; key++)
        if (key->value->n_hops && !key->value->column &&
            (c.ends = ergo_key_values(c.run, rows, key)))
            add_walks(c, rows, key->value);
}

void ergo_add_evidence(ergo_run *run, const ergo_operation *operation, const ergo_u32s *listed,
                       size_t most, ergo_step *step)
{
    const collector c = {.run = run, .step = step, .most = most};
    const ergo_rows *all = listed->count ? ergo_run_operation(run, operation) : NULL;
    const ergo_rows *rows = all ? ergo_rows_subset(run->arena, all, listed) : NULL;
    const ergo_rows *input = operation->input ? ergo_run_operation(run, operation->input) : rows;
    if (!rows || !input)
        return;
    const size_t budget = run->edge_budget;
    run->edge_budget = run->edges_touched + MOST_EDGES;
    step->is_sampled =
        rows->count < all->count || (operation->op == ERGO_AGGREGATE && input->count > most);
    uint32_t class = operation->op == ERGO_SCAN ? operation->class : ERGO_NONE;
    switch (operation->op) {
    case ERGO_SCAN:
        class = class == ERGO_NONE ? class : run->graph->classes.items[class].term;
        add_edges(&c, rows, ERGO_NONE, &(ergo_u32s){&class, 1, 1});
        break;
    case ERGO_FOLLOW:
        add_arrivals(&c, rows, operation->value, input);
        break;
    case ERGO_FILTER:
        add_for_filter(c, rows, operation->value);
        break;
    case ERGO_AGGREGATE:
        add_for_aggregate(c, operation, rows, input);
        break;
    case ERGO_PROJECT:
        rows = operation->keep ? rows : input->count <= most ? input : NULL;
        for (size_t i = 0; rows && i < operation->outputs.count; i++)
            add_walks(c, rows, operation->outputs.items[i].value);
        break;
    case ERGO_SORT:
    case ERGO_LIMIT:
        add_for_order(c, operation, rows);
        break;
    case ERGO_UNION:
    case ERGO_INTERSECT:
    case ERGO_SUBTRACT:
    case ERGO_EXISTS:
    case ERGO_SHARE:
    case ERGO_CHANGE:
    case ERGO_RUNNING_TOTAL:
        break;
    }
    step->is_sampled |= run->edges_touched > run->edge_budget;
    run->edge_budget = budget;
}
