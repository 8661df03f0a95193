#include "core/source/definitions.h"

#include "core/base/utf8.h"
#include "core/plan/defined.h"
#include "core/source/column_names.h"
#include "core/source/defined_values.h"
#include "core/source/sql_meaning.h"

enum { MAX_CHAIN = 16 };

typedef struct {
    ergo_graph *graph;
    ergo_glossary *glossary;
    ergo_error *err;
    json_t *texts;
    uint32_t chain[MAX_CHAIN]; /* The relations that are being made, each for the one before it. */
    size_t length;
    bool is_placed; /* `err` already says which definition it is about. */
} definer;

static ergo_status define(definer *d, uint32_t relation);

static const char *id_of(const definer *d, uint32_t relation)
{
    return d->graph->relations.items[relation].caption.id;
}

static bool prepare(ergo_sql_reader *reader, uint32_t relation)
{
    definer *d = reader->context;
    if (d->graph->relations.items[relation].definition ||
        !json_object_get(d->texts, id_of(d, relation)))
        return true;
    const char *circle = NULL;
    for (size_t i = 0; i < d->length; i++)
        if (circle || d->chain[i] == relation)
            circle = ergo_arena_format(reader->planner->arena, "%s%s -> ", circle ? circle : "",
                                       id_of(d, d->chain[i]));
    if (circle)
        ergo_error_set(d->err, ERGO_INVALID, "", "the definitions form a circle: %s%s", circle,
                       id_of(d, relation));
    else if (d->length == MAX_CHAIN)
        ergo_error_set(d->err, ERGO_INVALID, "", "definitions may build on others %d deep at most",
                       MAX_CHAIN);
    else
        return define(d, relation) == ERGO_OK;
    return false;
}

static size_t depth_of(const ergo_expr *expr)
{
    size_t depth = expr->where ? depth_of(expr->where) : 0;
    for (size_t i = 0; i < expr->n_args; i++) {
        const size_t own = depth_of(expr->args[i]);
        depth = ERGO_MAX(depth, own);
    }
    return depth + 1;
}

/* The faults of an expression whose parts are all sound. */
static const ergo_expr *check_whole(ergo_sql_reader *r, const ergo_expr *value)
{
    if (r->cell && r->aggregate) {
        r->fault = r->cell;
        return ERGO_SQL_REFUSE(r, "the definition has an aggregate, so this column must be inside "
                                  "one too");
    }
    if (!value->type.kinds)
        return ERGO_SQL_REFUSE(r, "it never has a value");
    if (depth_of(value) > ERGO_MAX_DEFINITION_DEPTH)
        return ERGO_SQL_REFUSE(r, "spelt out, it nests deeper than the limit of %d",
                               ERGO_MAX_DEFINITION_DEPTH);
    return value;
}

/* A customer's "sum(orders.total)" is a measure. A tier or a yes or no that follows from it is
 * something that each customer has, and may be grouped by. */
static ergo_measure_kind measure_kind(const ergo_sql_reader *r, const ergo_expr *value)
{
    const bool is_amount = ERGO_KIND(value->type.kind) & ERGO_QUANTITIES;
    return r->aggregate || (r->reads_many && !r->cell && is_amount) ? ergo_measure_kind_of(value)
                                                                    : ERGO_NO_MEASURE;
}

static ergo_status place_fault(definer *d, uint32_t relation, const char *text, size_t at)
{
    ERGO_TRY(ergo_arena_check(&d->graph->arena, d->err));
    if (!d->is_placed)
        ergo_error_prefix(d->err,
                          ergo_arena_format(&d->graph->arena,
                                            "the definition of \"%.120s\", at character %zu",
                                            id_of(d, relation), ergo_utf8_length(text, at) + 1));
    d->is_placed = true;
    return d->err->status;
}

static ergo_status define(definer *d, uint32_t relation)
{
    ergo_graph *graph = d->graph;
    ergo_relation *it = &graph->relations.items[relation];
    const ergo_planner planner = {&graph->arena, graph, d->err};
    const char *text = json_string_value(json_object_get(d->texts, it->caption.id));
    const uint32_t table = ergo_class_of_table(graph, it->table);
    ergo_sql_reader r = {&planner, ergo_scan_class(&planner, table), prepare, .context = d};
    size_t at = 0;
    const ergo_sql_node *tree = r.table ? ergo_sql_parse(&graph->arena, text, &at, d->err) : NULL;
    d->chain[d->length++] = relation;
    const ergo_expr *value = tree ? ergo_sql_value(&r, tree) : NULL;
    d->length--;
    value = value ? check_whole(&r, value) : NULL;
    ergo_definition *definition = value ? ERGO_NEW(&graph->arena, ergo_definition, 1) : NULL;
    if (!definition)
        return place_fault(d, relation, text, r.fault ? r.fault->at : at);
    *definition = (ergo_definition){text,
                                    table,
                                    ergo_as_written(value),
                                    measure_kind(&r, value),
                                    .counts = ergo_expr_is(value, "count") ||
                                              ergo_expr_is(value, "count_distinct"),
                                    .reads_many = r.reads_many};
    ergo_describe_definition(graph, d->glossary, relation, value, definition);
    it->definition = definition;
    return ergo_arena_check(&graph->arena, d->err);
}

/* The relation that was added for a definition. */
static ergo_status find_relation(const definer *d, const char *id, uint32_t *out)
{
    ergo_graph *graph = d->graph;
    for (*out = 0; *out < graph->relations.count; ++*out) {
        const ergo_relation *it = &graph->relations.items[*out];
        if (strcmp(it->caption.id, id) != 0)
            continue;
        if (!it->table || !it->column || it->kinds == ERGO_THINGS ||
            json_is_string(
                json_object_get(ergo_about_column(graph, it->table, it->column), "relation")))
            return ergo_fail(d->err, ERGO_INVALID,
                             "\"define\" has \"%.120s\", which is a column already; choose another "
                             "name",
                             id);
        if (ergo_class_of_table(graph, it->table) == ERGO_NONE)
            return ergo_fail(d->err, ERGO_INVALID,
                             "\"define\" has \"%.120s\", but %s has no rows of its own", id,
                             it->table);
        return ERGO_OK;
    }
    const char *point = strrchr(id, '.');
    ergo_nearest nearest = {
        .sought = ergo_arena_text(&graph->arena, id, point ? (size_t)(point - id) : 0)};
    ERGO_EACH (it, graph->relations)
        if (it->table)
            ergo_nearest_offer(&graph->arena, &nearest, it->table);
    if (!nearest.name)
        return ergo_fail(d->err, ERGO_INVALID, "\"define\" needs tables, and the graph has none");
    return ergo_fail(d->err, ERGO_INVALID,
                     "\"define\" has \"%.120s\", which is not a table's name, a point and a new "
                     "name, such as \"%.120s.%.120s\"",
                     id, nearest.name,
                     !point     ? id
                     : point[1] ? point + 1
                                : "name");
}

ergo_status ergo_make_definitions(ergo_graph *graph, ergo_glossary *glossary, ergo_error *err)
{
    definer d = {graph, glossary, err, .texts = json_object_get(graph->about, "define")};
    ergo_u32s relations = {0};
    for (void *it = json_object_iter(d.texts); it; it = json_object_iter_next(d.texts, it)) {
        uint32_t relation;
        ERGO_TRY(find_relation(&d, json_object_iter_key(it), &relation));
        ERGO_PUSH(&graph->arena, &relations, relation);
    }
    ERGO_EACH (relation, relations)
        if (!graph->relations.items[*relation].definition)
            ERGO_TRY(define(&d, *relation));
    ergo_admit_definitions(graph, &relations);
    return ergo_arena_check(&graph->arena, err);
}
