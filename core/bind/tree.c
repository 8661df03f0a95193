#include "core/bind/tree.h"

#include <math.h>

#include "core/store/summary.h"
#include "core/tree/tree.h"

enum { MAX_DEPTH = 64 };

/* The member if it is a whole number under `end`; `end` if it is something else, and `absent`. */
static size_t index_at(const json_t *json, const char *name, size_t end, size_t absent)
{
    const json_t *value = json_object_get(json, name);
    if (!value || json_is_null(value))
        return absent;
    const json_int_t index = json_is_integer(value) ? json_integer_value(value) : -1;
    return index < 0 ? end : ERGO_MIN((size_t)index, end);
}

static bool is_well_formed(const ergo_graph *graph, const ergo_tree *t)
{
    const ergo_tree_op op = t->op;
    const bool has_role = t->role != ERGO_NONE,
               links = op == ERGO_TREE_INTERSECT || op == ERGO_TREE_SUBTRACT;
    if (op == ERGO_TREE_OPS || t->role == 2 * graph->relations.count ||
        t->class == graph->classes.count || t->comparator == ERGO_COMPARATORS ||
        t->match == ERGO_MATCHES || t->function == ERGO_FUNCTIONS || !t->limit)
        return false;
    if (op <= ERGO_TREE_ALL)
        return !t->source && !t->other;
    if (!t->source || ergo_tree_is_number(t->source) ||
        (t->other && ergo_tree_is_number(t->other) &&
         (op != ERGO_TREE_FILTER || t->other->op == ERGO_TREE_VERIFY)))
        return false;
    if (op == ERGO_TREE_FOLLOW || op == ERGO_TREE_GROUP)
        return has_role;
    if (op == ERGO_TREE_UNION || (links && !has_role))
        return t->other != NULL;
    return op != ERGO_TREE_MEASURE || t->source->groups;
}

static ergo_tree read_fields(const ergo_graph *graph, const json_t *json)
{
    return (ergo_tree){
        .op = (ergo_tree_op)index_at(json, "op", ERGO_TREE_OPS, ERGO_TREE_OPS),
        .role = (uint32_t)index_at(json, "role", 2 * graph->relations.count, ERGO_NONE),
        .class = (uint32_t)index_at(json, "class_index", graph->classes.count, 0),
        .comparator = (ergo_comparator)index_at(json, "comparator", ERGO_COMPARATORS, 0),
        .bound = {json_number_value(json_object_get(json, "low")),
                  json_number_value(json_object_get(json, "high")),
                  json_is_true(json_object_get(json, "is_date"))},
        .match = (ergo_match)index_at(json, "match", ERGO_MATCHES, 0),
        .text = ergo_bind_text(json_object_get(json, "text")),
        .function = (ergo_function)index_at(json, "function", ERGO_FUNCTIONS, 0),
        .greatest = json_is_true(json_object_get(json, "greatest")),
        .exact_place = json_is_true(json_object_get(json, "exact_place")),
        .limit = index_at(json, "limit", UINT32_MAX, 1),
    };
}

/* NULL on any failure. */
static const ergo_tree *run_tree(ergo_tree_run *run, const json_t *json, size_t depth)
{
    ergo_tree *tree = ERGO_NEW(run->arena, ergo_tree, 1);
    if (!tree || depth > MAX_DEPTH)
        return NULL;
    *tree = read_fields(run->graph, json);
    const json_t *source = json_object_get(json, "source"), *other = json_object_get(json, "other");
    if ((json_is_object(source) && !(tree->source = run_tree(run, source, depth + 1))) ||
        (json_is_object(other) && !(tree->other = run_tree(run, other, depth + 1))))
        return NULL;
    const json_t *terms = json_object_get(json, "terms");
    for (size_t i = 0; tree->op == ERGO_TREE_TERMS && i < json_array_size(terms); i++) {
        const json_int_t term = json_integer_value(json_array_get(terms, i));
        if (term < 0 || (size_t)term >= ergo_names_count(&run->graph->terms))
            return NULL;
        ERGO_PUSH(run->arena, &tree->members, (uint32_t)term);
    }
    const bool ran = is_well_formed(run->graph, tree) && ergo_tree_execute(run, tree);
    return ran && !run->arena->failed ? tree : NULL;
}

static json_t *number_json(double number)
{
    return isnan(number) ? json_null() : json_real(number);
}

char *ergo_bind_tree_run(const ergo_graph *graph, const char *text)
{
    ergo_arena arena = {0};
    const ergo_error err = {.message = "the tree is malformed, or memory ran out"};
    ergo_tree_run run = {&arena, graph, 0, SIZE_MAX};
    json_t *json = json_loads(text, 0, NULL), *reply = NULL;
    const ergo_tree *tree = run_tree(&run, json, 0);
    if (tree) {
        json_t *measures = json_array();
        for (size_t i = 0; tree->groups && i < tree->members.count; i++)
            json_array_append_new(measures,
                                  number_json(ergo_tree_measure(tree, tree->members.items[i])));
        reply = json_pack("{so so so ss}", "members",
                          ergo_bind_u32s(tree->members.items, tree->members.count), "measures",
                          measures, "number",
                          number_json(ergo_tree_is_number(tree) ? tree->number : (double)NAN),
                          "sparql", ergo_tree_sparql(&arena, graph, tree));
    }
    json_decref(json);
    return ergo_bind_reply(&arena, reply, &err);
}

char *ergo_bind_graph_summary(const ergo_graph *graph)
{
    ergo_arena arena = {0};
    const ergo_error err = {.message = "out of memory"};
    return ergo_bind_reply(&arena, ergo_graph_summary(graph, SIZE_MAX, true), &err);
}
