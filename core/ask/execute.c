/* An action, which speaks of mentions and shown labels, as a node of a computation tree. */
#include "core/ask/environment.h"

ergo_fit ergo_settle_mention(const ergo_graph *graph, const ergo_mention *mention, uint32_t role,
                             ergo_arena *arena, ergo_u32s *out)
{
    const ergo_candidate *candidates = mention->candidates.items;
    size_t first = 0;
    while (first < mention->candidates.count &&
           !ergo_graph_edges(graph, candidates[first].term, role).count)
        first++;
    const bool any = first < mention->candidates.count;
    const ergo_fit fit = candidates[any ? first : 0].fit;
    for (size_t i = 0; out && i < mention->candidates.count; i++)
        if (candidates[i].fit == fit &&
            (!any || ergo_graph_edges(graph, candidates[i].term, role).count))
            ERGO_PUSH(arena, out, candidates[i].term);
    return fit;
}

/* NULL when memory runs out. */
static const ergo_tree *leaf(ergo_arena *arena, ergo_u32s set)
{
    ergo_tree *tree = ERGO_NEW(arena, ergo_tree, 1);
    if (tree)
        *tree = (ergo_tree){.op = ERGO_TREE_TERMS, .members = set};
    return tree;
}

/* What a subgraph stands for when a walk leaves it by `role`. */
static const ergo_tree *start_of(ergo_environment *env, const ergo_subgraph *from, uint32_t role,
                                 ergo_subgraph *out)
{
    if (!from->mention)
        return &from->tree;
    ergo_settle_mention(env->question->graph, from->mention, role, env->arena, &out->named);
    return leaf(env->arena, out->named); /* Candidates that fit alike are in order. */
}

static ergo_tree node_of(ergo_environment *env, ergo_subgraph *out)
{
    static const ergo_tree_op ops[] = {
        [ERGO_OP_FOLLOW] = ERGO_TREE_FOLLOW,     [ERGO_OP_INTERSECT] = ERGO_TREE_INTERSECT,
        [ERGO_OP_RESTRICT] = ERGO_TREE_RESTRICT, [ERGO_OP_ALL] = ERGO_TREE_ALL,
        [ERGO_OP_FILTER] = ERGO_TREE_FILTER,     [ERGO_OP_BEST] = ERGO_TREE_BEST,
        [ERGO_OP_COUNT] = ERGO_TREE_AGGREGATE,
    };
    const ergo_action *action = &out->made_by;
    const ergo_number *n = action->number;
    ergo_tree tree = {.op = ops[action->op], .role = ERGO_NONE};
    if (ergo_op_takes_class(action->op))
        tree.class = env->question->classes.items[action->label].index;
    else if (action->label != ERGO_NONE)
        tree.role = ergo_graph_role(env->question, action->label);
    if (action->source)
        tree.source = start_of(env, action->source, tree.role, out);
    if (action->other)
        tree.other = start_of(env, action->other, tree.role ^ 1, out);
    if (action->op == ERGO_OP_FOLLOW && action->variant && action->source)
        tree.other = leaf(env->arena, action->source->origin);
    if (action->op == ERGO_OP_FILTER && n) {
        tree.comparator = (ergo_comparator)action->variant;
        tree.bound = (ergo_bound){n->low, n->high, n->is_date};
    }
    if (action->op == ERGO_OP_BEST) {
        tree.greatest = action->variant == 1;
        tree.limit = n ? (size_t)n->low : 1;
    }
    return tree;
}

bool ergo_execute(ergo_environment *env, ergo_subgraph *out)
{
    const ergo_action *action = &out->made_by;
    ergo_tree_run run = {env->arena, env->question->graph, env->edges_touched, env->edge_budget};
    out->tree = action->op == ERGO_OP_STOP ? action->source->tree : node_of(env, out);
    const bool ran =
        action->op == ERGO_OP_STOP || (!env->arena->failed && ergo_tree_execute(&run, &out->tree));
    env->edges_touched = run.edges_touched;
    out->members = action->op == ERGO_OP_COUNT ? action->source->members : out->tree.members;
    return ran;
}
