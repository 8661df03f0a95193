#include "core/source/vocabulary.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/plan/from_json.h"
#include "core/source/column_names.h"
#include "core/source/definitions.h"
#include "core/source/sql_syntax.h"
#include "core/source/sql_tokens.h"

enum { MAX_EXAMPLES = 1000, MAX_VALUE_ALIASES = 10000, MAX_QUESTION_BYTES = 1024 };

/* Its member of the graph's `about`, which starts as `empty`. */
static json_t *kept(ergo_builder *builder, const char *name, json_t *(*empty)(void))
{
    json_t *about = builder->graph->about;
    builder->scratch.failed |=
        !json_object_get(about, name) && json_object_set_new(about, name, empty()) != 0;
    return json_object_get(about, name);
}

/* A question can name only what is a term, though no cell may have it. */
static void add_values(ergo_builder *builder, const char *definition)
{
    ergo_builder_term(builder, ERGO_BOOLEAN, "yes");
    ergo_builder_term(builder, ERGO_BOOLEAN, "no");
    for (ergo_sql_token it = {0};
         strlen(definition) <= ERGO_MAX_DEFINITION_BYTES &&
         (it = ergo_sql_token_at(&builder->scratch, definition, it.end)).kind;)
        if (it.kind == ERGO_SQL_STRING && *it.text)
            ergo_builder_term(builder, ERGO_STRING, it.text);
}

void ergo_keep_vocabulary(ergo_builder *builder, json_t *manifest)
{
    const char *id;
    json_t *value, *texts = json_object_get(manifest, "define");
    json_t *examples = json_object_get(manifest, "examples");
    json_object_foreach(texts, id, value)
    {
        add_values(builder, json_string_value(value));
        builder->scratch.failed |= json_object_set(kept(builder, "define", json_object), id, value);
    }
    json_object_foreach(json_object_get(manifest, "aliases"), id, value)
    {
        if (strpbrk(id, ".="))
            builder->scratch.failed |=
                json_object_set(kept(builder, "aliases", json_object), id, value);
    }
    if (json_array_size(examples))
        builder->scratch.failed |=
            json_array_extend(kept(builder, "examples", json_array), examples);
}

static int add_to_hash(const char *bytes, size_t size, void *hash)
{
    *(uint64_t *)hash = ergo_hash(*(uint64_t *)hash, bytes, size);
    return 0;
}

ergo_status ergo_stamp_vocabulary(ergo_graph *graph, ergo_error *err)
{
    static const char *const members[] = {"define", "examples"}; /* Aliases are among its names. */
    for (size_t i = 0; i < ERGO_COUNT(members); i++) {
        const json_t *lines = json_object_get(graph->about, members[i]);
        uint64_t hash = ergo_hash(0, graph->info.version, sizeof graph->info.version);
        if (!lines)
            continue;
        if (json_dump_callback(lines, add_to_hash, &hash, JSON_COMPACT) != 0)
            return ergo_fail_memory(err);
        snprintf(graph->info.version, sizeof graph->info.version, "%016" PRIx64, hash);
    }
    return ERGO_OK;
}

bool ergo_graph_has_id(const ergo_graph *graph, const char *id)
{
    ergo_arena arena = {0};
    const uint32_t term = ergo_graph_find(graph, &arena, ERGO_NODE, id);
    ergo_arena_free(&arena);
    return (term != ERGO_NONE && ergo_graph_has_edges(graph, term)) ||
           ergo_relation_with_id(graph, id, strlen(id)) != ERGO_NONE;
}

/* An alias is one name, or a list of them. NULL after the last. */
static const char *name_at(const json_t *names, size_t index)
{
    return json_string_value(json_is_array(names) ? json_array_get(names, index)
                             : index              ? NULL
                                                  : names);
}

/* The relation's value that is written so, or ERGO_NONE. */
static uint32_t find_value(ergo_graph *graph, uint32_t relation, const char *text)
{
    const ergo_relation *it = &graph->relations.items[relation];
    const bool is_truth = it->kind == ERGO_BOOLEAN && ergo_word_in(text, "true false");
    for (ergo_term_kind kind = ERGO_NUMBER; kind < ERGO_MISSING; kind++) {
        ergo_value value;
        if (!(it->kinds & ERGO_KIND(kind)) || !ergo_value_parse(kind,
                                                                !is_truth      ? text
                                                                : *text == 't' ? "yes"
                                                                               : "no",
                                                                &value))
            continue;
        const uint32_t term = ergo_value_term(graph, &graph->arena, value);
        if (term != ERGO_NONE && ((it->definition && kind == ERGO_BOOLEAN) ||
                                  ergo_graph_holds(graph, term, ergo_role(relation, true))))
            return term;
    }
    return ERGO_NONE;
}

static ergo_status refuse_value(ergo_graph *graph, const char *id, uint32_t relation,
                                const char *text, ergo_error *err)
{
    enum { MOST_ROWS = 2000 };
    const ergo_relation *it = &graph->relations.items[relation];
    const uint32_t table = ergo_table_at_end(graph, ergo_role(relation, true));
    const ergo_u32s rows =
        table == ERGO_NONE ? (ergo_u32s){0} : graph->classes.items[table].members;
    ergo_nearest nearest = {.sought = text};
    for (size_t i = 0; i < ERGO_MIN(rows.count, MOST_ROWS); i++) {
        const ergo_edges edges = ergo_graph_edges(graph, rows.items[i], ergo_role(relation, false));
        if (edges.count)
            ergo_nearest_offer(&graph->arena, &nearest,
                               ergo_graph_term(graph, ergo_edges_end(edges, 0)).label);
    }
    return ergo_fail(err, ERGO_INVALID, "\"aliases\" has \"%.120s\", but %s has no such value%s",
                     id, it->caption.id, ergo_nearest_hint(&graph->arena, &nearest));
}

/* `id` is a column's, then "=", and a value. */
static ergo_status name_value(ergo_graph *graph, ergo_glossary *glossary, const char *id,
                              const json_t *names, ergo_error *err)
{
    const char *sign = strchr(id, '=');
    uint32_t relation = ERGO_NONE;
    while (sign && (relation = ergo_relation_with_id(graph, id, (size_t)(sign - id))) == ERGO_NONE)
        sign = strchr(sign + 1, '=');
    if (!sign) {
        ergo_nearest nearest = {.sought = ergo_arena_text(&graph->arena, id, strcspn(id, "="))};
        ERGO_EACH (it, graph->relations)
            ergo_nearest_offer(&graph->arena, &nearest, it->caption.id);
        return ergo_fail(err, ERGO_INVALID,
                         "\"aliases\" has \"%.120s\", but there is no column \"%.120s\"%s", id,
                         nearest.sought, ergo_nearest_hint(&graph->arena, &nearest));
    }
    const uint32_t term = find_value(graph, relation, sign + 1);
    if (term == ERGO_NONE)
        return refuse_value(graph, id, relation, sign + 1, err);
    const char *text;
    for (size_t i = 0; (text = name_at(names, i)); i++)
        ERGO_PUSH(&graph->arena, &glossary->value_names,
                  (ergo_value_name){text, ergo_words_split(&graph->arena, text, strlen(text)), term,
                                    relation, true});
    if (glossary->value_names.count > MAX_VALUE_ALIASES)
        return ergo_fail(err, ERGO_TOO_LONG, "values have more aliases than the limit of %d",
                         MAX_VALUE_ALIASES);
    return ERGO_OK;
}

static ergo_status learn_aliases(ergo_graph *graph, ergo_glossary *glossary, ergo_error *err)
{
    const char *id;
    const json_t *names;
    json_object_foreach(json_object_get(graph->about, "aliases"), id, names)
    {
        const uint32_t relation = ergo_relation_with_id(graph, id, strlen(id));
        const bool is_column = relation != ERGO_NONE && graph->relations.items[relation].column;
        for (size_t i = 0; is_column && name_at(names, i); i++)
            ERGO_PUSH(&graph->arena, &glossary->column_aliases,
                      (ergo_column_alias){name_at(names, i), relation});
        if (strchr(id, '=') && !ergo_graph_has_id(graph, id))
            ERGO_TRY(name_value(graph, glossary, id, names, err));
    }
    return ERGO_OK;
}

static ergo_status check_example(const ergo_graph *graph, json_t *example, size_t index,
                                 ergo_error *err)
{
    const json_t *question = json_object_get(example, "question");
    json_t *plan = json_object_get(example, "plan");
    if (!json_string_length(question) || !plan || json_object_size(example) != 2)
        return ergo_fail(err, ERGO_INVALID,
                         "example %zu must be an object with a \"question\" and a \"plan\"",
                         index + 1);
    if (json_string_length(question) > MAX_QUESTION_BYTES)
        return ergo_fail(err, ERGO_TOO_LONG,
                         "the question of example %zu has more than the limit of %d bytes",
                         index + 1, MAX_QUESTION_BYTES);
    ergo_arena arena = {0};
    const ergo_status status =
        ergo_plan_from_json(&(ergo_planner){&arena, graph, err}, plan, "/plan", &(ergo_plan){0});
    if (status != ERGO_OK) {
        ergo_error_prefix(err, ergo_arena_format(&arena, "example %zu, \"%.80s\", at %s", index + 1,
                                                 json_string_value(question), err->pointer));
        *err->pointer = '\0'; /* It is into no request. */
    }
    ergo_arena_free(&arena);
    return status;
}

/* A built file's lines have not been through the manifest's checks. */
static ergo_status check_sizes(const ergo_graph *graph, ergo_error *err)
{
    json_t *texts = json_object_get(graph->about, "define");
    if (json_object_size(texts) > ERGO_MAX_DEFINITIONS ||
        json_array_size(json_object_get(graph->about, "examples")) > MAX_EXAMPLES)
        return ergo_fail(err, ERGO_TOO_LONG, "a graph may have %d definitions and %d examples",
                         ERGO_MAX_DEFINITIONS, MAX_EXAMPLES);
    for (void *it = json_object_iter(texts); it; it = json_object_iter_next(texts, it))
        if (!json_is_string(json_object_iter_value(it)))
            return ergo_fail(err, ERGO_INVALID, "a definition is not text; build the graph again");
    return ERGO_OK;
}

ergo_status ergo_learn_vocabulary(ergo_graph *graph, ergo_error *err)
{
    ERGO_TRY(check_sizes(graph, err));
    if (json_object_get(graph->about, "define") || json_object_get(graph->about, "aliases")) {
        ergo_glossary *glossary = ERGO_NEW(&graph->arena, ergo_glossary, 1);
        if (!glossary)
            return ergo_fail_memory(err);
        glossary->yes = ergo_graph_find(graph, &graph->arena, ERGO_BOOLEAN, "yes");
        glossary->no = ergo_graph_find(graph, &graph->arena, ERGO_BOOLEAN, "no");
        graph->glossary = glossary;
        ERGO_TRY(ergo_make_definitions(graph, glossary, err));
        ERGO_TRY(learn_aliases(graph, glossary, err));
    }
    const json_t *examples = json_object_get(graph->about, "examples");
    for (size_t i = 0; i < json_array_size(examples); i++)
        ERGO_TRY(check_example(graph, json_array_get(examples, i), i, err));
    return ergo_arena_check(&graph->arena, err);
}
