/* The operations on whole sets. Each edge or member looked at is charged to the budget. */
#include <string.h>
#include <utf8proc.h>

#include "core/base/utf8.h"
#include "core/tree/operations.h"

/* Everything that `role` leads to from `from`, inside `within` and outside `without` if given. */
static bool expand(ergo_tree_run *run, const ergo_u32s *from, uint32_t role,
                   const ergo_u32s *within, const ergo_u32s *without, ergo_u32s *out)
{
    for (size_t i = 0; i < from->count; i++) {
        ergo_edge self;
        const ergo_edges edges = ergo_tree_edges(run->graph, from->items[i], role, &self);
        if (!ergo_tree_charge(run, ERGO_MAX(edges.count, 1)))
            return false;
        for (size_t e = 0; e < edges.count; e++) {
            const uint32_t term = edges.items[e].term;
            if ((!within || ergo_u32s_has(within, term)) &&
                !(without && ergo_u32s_has(without, term)))
                ERGO_PUSH(run->arena, out, term);
        }
    }
    ergo_u32s_make_set(out);
    return true;
}

static bool test_each(ergo_tree_run *run, const ergo_tree *tree, ergo_u32s *out)
{
    const ergo_u32s *members = &tree->source->members;
    const ergo_u32s *others = tree->other ? &tree->other->members : NULL;
    for (size_t i = 0; i < members->count; i++) {
        ergo_edge self;
        const ergo_edges edges = ergo_tree_edges(run->graph, members->items[i], tree->role, &self);
        bool linked = !others && edges.count;
        size_t tried = 0;
        for (; others && !linked && tried < ERGO_MIN(edges.count, others->count); tried++)
            linked = edges.count < others->count ? ergo_u32s_has(others, edges.items[tried].term)
                                                 : ergo_edges_reach(edges, others->items[tried]);
        if (!ergo_tree_charge(run, ERGO_MAX(tried, 1)))
            return false;
        if (linked)
            ERGO_PUSH(run->arena, out, members->items[i]);
    }
    return true;
}

/* Expand the other side or test each member, whichever is likely to touch fewer edges. */
static bool intersect(ergo_tree_run *run, const ergo_tree *tree, ergo_u32s *out)
{
    if (!tree->other || tree->role == ERGO_NONE)
        return test_each(run, tree, out);
    const ergo_u32s *members = &tree->source->members, *others = &tree->other->members;
    size_t incoming = 0;
    for (size_t i = 0; i < others->count && incoming <= members->count; i++)
        incoming +=
            ERGO_MAX(ergo_graph_edges(run->graph, others->items[i], tree->role ^ 1).count, 1);
    return incoming <= members->count ? expand(run, others, tree->role ^ 1, members, NULL, out)
                                      : test_each(run, tree, out);
}

static bool subtract(ergo_tree_run *run, ergo_tree *tree)
{
    ergo_u32s linked = {0};
    return intersect(run, tree, &linked) &&
           expand(run, &tree->source->members, ERGO_NONE, NULL, &linked, &tree->members);
}

/* Into `out`, which is emptied first. */
static const char *lower_case(ergo_arena *arena, const char *text, ergo_chars *out)
{
    out->count = 0;
    ergo_chars_put(arena, out, "");
    for (size_t at = 0, size = strlen(text); at < size;) {
        utf8proc_uint8_t bytes[4];
        const int32_t c = utf8proc_tolower(ergo_utf8_next(text, size, &at));
        ergo_chars_add(arena, out, (const char *)bytes, (size_t)utf8proc_encode_char(c, bytes));
    }
    return ergo_chars_text(out);
}

static bool has_text(const char *label, const char *text, ergo_match match)
{
    const size_t size = strlen(label), wanted = strlen(text);
    if (match == ERGO_CONTAINS)
        return strstr(label, text) != NULL;
    return size >= wanted &&
           memcmp(label + (match == ERGO_ENDS ? size - wanted : 0), text, wanted) == 0;
}

static bool match_labels(ergo_tree_run *run, ergo_tree *tree)
{
    ergo_chars wanted = {0}, label = {0};
    const char *text = lower_case(run->arena, tree->text, &wanted);
    const ergo_u32s *members = &tree->source->members;
    for (size_t i = 0; i < members->count; i++) {
        ergo_edge self;
        const ergo_edges edges = ergo_tree_edges(run->graph, members->items[i], tree->role, &self);
        if (!ergo_tree_charge(run, ERGO_MAX(edges.count, 1)))
            return false;
        bool found = false;
        for (size_t e = 0; !found && e < edges.count; e++) {
            const ergo_term term = ergo_graph_term(run->graph, edges.items[e].term);
            found = (term.kind == ERGO_NODE || term.kind == ERGO_STRING) &&
                    has_text(lower_case(run->arena, term.label, &label), text, tree->match);
        }
        if (found)
            ERGO_PUSH(run->arena, &tree->members, members->items[i]);
    }
    return true;
}

bool ergo_tree_execute(ergo_tree_run *run, ergo_tree *tree)
{
    const ergo_tree *source = tree->source, *other = tree->other;
    const ergo_class *classes = run->graph->classes.items;
    ergo_u32s *out = &tree->members;
    if (tree->op >= ERGO_TREE_RESTRICT && tree->op <= ERGO_TREE_BEST)
        tree->groups = source->groups;
    switch (tree->op) {
    case ERGO_TREE_TERMS:
        ergo_u32s_make_set(out);
        return true;
    case ERGO_TREE_ALL:
        *out = classes[tree->class].members;
        return true;
    case ERGO_TREE_FOLLOW:
        return expand(run, &source->members, tree->role, NULL, other ? &other->members : NULL, out);
    case ERGO_TREE_UNION:
        return expand(run, &source->members, ERGO_NONE, NULL, NULL, out) &&
               expand(run, &other->members, ERGO_NONE, NULL, NULL, out);
    case ERGO_TREE_RESTRICT:
        return expand(run, &source->members, ERGO_NONE, &classes[tree->class].members, NULL, out);
    case ERGO_TREE_INTERSECT:
        return intersect(run, tree, out);
    case ERGO_TREE_SUBTRACT:
        return subtract(run, tree);
    case ERGO_TREE_MATCH:
        return match_labels(run, tree);
    case ERGO_TREE_FILTER:
        return ergo_tree_filter(run, tree);
    case ERGO_TREE_BEST:
        return ergo_tree_best(run, tree);
    case ERGO_TREE_GROUP:
        return ergo_tree_group(run, tree);
    case ERGO_TREE_MEASURE:
        return ergo_tree_remeasure(run, tree);
    case ERGO_TREE_AGGREGATE:
        return ergo_tree_aggregate(run, tree);
    default:
        tree->number = source->members.count > 0;
        return true;
    }
}
