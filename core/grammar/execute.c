/* An action, which speaks of mentions and shown labels, as a node of a computation tree. */
#include "core/grammar/environment.h"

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

/* A graph that says only where a flag is set means "no" everywhere else. */
static bool states_no(const ergo_question *q, const ergo_action *action)
{
    return action->variant == ERGO_HAS_NO && ergo_action_label(q, action)->no != ERGO_NONE;
}

static ergo_tree_op tree_op(const ergo_question *q, const ergo_action *action)
{
    static const ergo_tree_op ops[ERGO_OPS] = {
        [ERGO_OP_FOLLOW] = ERGO_TREE_FOLLOW,     [ERGO_OP_INTERSECT] = ERGO_TREE_INTERSECT,
        [ERGO_OP_RESTRICT] = ERGO_TREE_RESTRICT, [ERGO_OP_ALL] = ERGO_TREE_ALL,
        [ERGO_OP_FILTER] = ERGO_TREE_FILTER,     [ERGO_OP_BEST] = ERGO_TREE_BEST,
        [ERGO_OP_COUNT] = ERGO_TREE_AGGREGATE,   [ERGO_OP_COMBINE] = ERGO_TREE_INTERSECT,
        [ERGO_OP_HAS] = ERGO_TREE_INTERSECT,     [ERGO_OP_COMPARE] = ERGO_TREE_FILTER,
        [ERGO_OP_MATCH] = ERGO_TREE_MATCH,       [ERGO_OP_GROUP] = ERGO_TREE_GROUP,
        [ERGO_OP_MEASURE] = ERGO_TREE_MEASURE,   [ERGO_OP_AGGREGATE] = ERGO_TREE_AGGREGATE,
        [ERGO_OP_SHOW] = ERGO_TREE_INTERSECT,    [ERGO_OP_VERIFY] = ERGO_TREE_VERIFY,
    };
    const ergo_cue cue = ergo_action_cue(action);
    if (cue == ERGO_CUE_EITHER)
        return ERGO_TREE_UNION;
    return cue == ERGO_CUE_NEGATION && !states_no(q, action) ? ERGO_TREE_SUBTRACT : ops[action->op];
}

/* A role that tells which of a mention's candidates could be among the subgraph's members. */
static uint32_t telling_role(const ergo_question *q, const ergo_subgraph *g,
                             const ergo_subgraph *mention)
{
    uint32_t best = ERGO_NONE;
    for (uint32_t role = 0; !g->is_named && role < 2 * q->relations.count; role++)
        if (mention->role_shares[role] > 0 &&
            g->role_shares[role] > (best == ERGO_NONE ? 0 : g->role_shares[best]))
            best = role;
    return best == ERGO_NONE ? ERGO_NONE : ergo_graph_role(q, best);
}

/* "Customers with fewer than two orders" takes in those with none. Keys that count 0 can be known
 * only where the groups' keys are most of a class. */
static const ergo_tree *every_key(ergo_environment *env, const ergo_action *action)
{
    const ergo_question *q = env->question;
    const uint32_t class = ergo_action_target(q, action);
    bool wanted = false;
    for (size_t i = 0; i < q->numbers.count; i++) {
        const ergo_number *n = &q->numbers.items[i];
        wanted |=
            !n->temporal && (n->hint == ERGO_BELOW || n->hint == ERGO_AT_MOST || n->high == 0);
    }
    if (!wanted || class == ERGO_NONE)
        return NULL;
    const ergo_u32s *members = ergo_shown_members(q, class);
    const size_t keys = ergo_shown_relation(q, action->label)->holders[!(action->label % 2)];
    ergo_tree *tree = keys <= members->count && 2 * keys >= members->count
                          ? ERGO_NEW(env->arena, ergo_tree, 1)
                          : NULL;
    if (tree)
        *tree = (ergo_tree){
            .op = ERGO_TREE_ALL, .class = q->classes.items[class].index, .members = *members};
    return tree;
}

static const ergo_tree *flag_of(ergo_environment *env, const ergo_action *action)
{
    const ergo_label *label = ergo_action_label(env->question, action);
    const uint32_t term = states_no(env->question, action) ? label->no : label->yes;
    ergo_u32s terms = {0};
    if (term != ERGO_NONE)
        ERGO_PUSH(env->arena, &terms, term);
    return leaf(env->arena, terms);
}

static const ergo_tree *other_of(ergo_environment *env, uint32_t role, ergo_subgraph *out)
{
    const ergo_action *action = &out->made_by;
    switch (action->op) {
    case ERGO_OP_FOLLOW:
        return action->variant ? leaf(env->arena, action->source->origin) : NULL;
    case ERGO_OP_INTERSECT:
        return start_of(env, action->other, role ^ 1, out);
    case ERGO_OP_COMPARE:
        return start_of(env, action->other, role, out);
    case ERGO_OP_COMBINE:
        return start_of(env, action->other,
                        telling_role(env->question, action->source, action->other), out);
    case ERGO_OP_HAS:
        return action->variant >= ERGO_HAS_YES ? flag_of(env, action) : NULL;
    case ERGO_OP_GROUP:
        return every_key(env, action);
    default:
        return NULL;
    }
}

static ergo_tree node_of(ergo_environment *env, ergo_subgraph *out)
{
    const ergo_action *action = &out->made_by;
    const ergo_number *n = action->number;
    ergo_tree tree = {.op = tree_op(env->question, action), .role = ERGO_NONE};
    if (ergo_op_takes_class(action->op))
        tree.class = env->question->classes.items[action->label].index;
    else if (action->label != ERGO_NONE)
        tree.role = ergo_graph_role(env->question, action->label);
    if (action->source) {
        tree.source = start_of(env, action->source, tree.role, out);
        tree.other = other_of(env, tree.role, out);
    }
    if (tree.op == ERGO_TREE_FILTER) {
        tree.comparator = (ergo_comparator)action->variant;
        tree.bound = n ? (ergo_bound){n->low, n->high, n->is_date} : tree.bound;
    } else if (tree.op == ERGO_TREE_BEST) {
        tree.greatest = action->variant == 1;
        tree.limit = n ? (size_t)n->low : 1;
        tree.exact_place = n && n->is_place;
    } else if (action->piece) {
        tree.match = (ergo_match)action->variant;
        tree.text = action->piece->text;
    } else if (tree.op == ERGO_TREE_MEASURE || tree.op == ERGO_TREE_AGGREGATE) {
        tree.function = (ergo_function)action->variant;
    }
    return tree;
}

/* Whether the role tells apart the things that a name fits, as it does a row from its name. */
static bool settles_name(const ergo_action *action)
{
    const ergo_subgraph *source = action->source;
    return source->is_named && source->role_shares[action->label] > 0;
}

bool ergo_execute(ergo_environment *env, ergo_subgraph *out)
{
    const ergo_action *action = &out->made_by;
    ergo_tree_run run = {env->arena, env->question->graph, env->edges_touched, env->edge_budget};
    bool ran = true;
    if (action->op == ERGO_OP_TAKE) {
        ergo_settle_mention(run.graph, action->source->mention, ERGO_NONE, env->arena, &out->named);
        out->tree.members = out->named;
    } else if (action->op == ERGO_OP_STOP ||
               (action->op == ERGO_OP_SHOW && !settles_name(action))) {
        out->tree = action->source->tree;
    } else if (action->op != ERGO_OP_REFUSE) {
        out->tree = node_of(env, out);
        ran = !env->arena->failed && ergo_tree_execute(&run, &out->tree);
    }
    env->edges_touched = run.edges_touched;
    out->members = ergo_subgraph_is_number(out) ? action->source->members : out->tree.members;
    return ran;
}
