#include "server/api/ask_reply.h"

#include "core/base/utf8.h"
#include "core/plan/reading.h"
#include "core/plan/sparql.h"
#include "core/plan/sql.h"
#include "core/plan/to_json.h"
#include "core/remote/results.h"
#include "core/store/number.h"
#include "server/api/json.h"

typedef struct {
    ergo_arena *arena;
    const ergo_graph *graph;
    bool explain;
} writer;

static json_t *named_json(const char *id, const char *label)
{
    return json_pack("{so so}", "id", ergo_json_text(id), "label", ergo_json_text(label));
}

static json_t *caption_json(const ergo_caption *caption)
{
    return named_json(caption->id, caption->label);
}

static json_t *value_json(const writer *w, ergo_value value)
{
    if (value.kind == ERGO_NODE)
        return named_json(ergo_thing_id(w->graph, value), value.text);
    char buffer[ERGO_FORMATTED_BYTES];
    const char *label =
        value.term != ERGO_NONE
            ? ergo_graph_term(w->graph, value.term).label
            : ergo_value_format(value.kind == ERGO_NUMBER ? ergo_number_tidy(value) : value,
                                buffer);
    return json_pack("{so so ss}", "label", ergo_json_text(label), "value",
                     ergo_cell_json(w->graph, value), "datatype", ergo_datatype_name(value.kind));
}

static json_t *term_json(const writer *w, uint32_t term)
{
    return value_json(w, ergo_graph_value(w->graph, term));
}

static json_t *answers_json(const writer *w, const ergo_page *page)
{
    json_t *list = json_array();
    for (size_t i = 0; i < page->answers.count; i++) {
        const ergo_answer *it = &page->answers.items[i];
        json_t *answer = value_json(w, it->cells[0]), *values = json_object();
        for (size_t c = 1; c < it->width; c++)
            if (it->cells[c].kind != ERGO_MISSING)
                ergo_json_put(&values, page->of->columns[c].name,
                              ergo_cell_json(w->graph, it->cells[c]));
        ergo_json_put(&answer, "score", it->inferred ? ergo_json_float(it->score) : json_real(1));
        ergo_json_put(&answer, "inferred", json_boolean(it->inferred));
        ergo_json_put(&answer, "values", values);
        ergo_json_append(&list, answer);
    }
    return list;
}

static json_t *table_json(const writer *w, const ergo_page *page)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < page->answers.count; i++) {
        const ergo_answer *it = &page->answers.items[i];
        json_t *row = json_array();
        for (size_t c = 0; c < page->of->width; c++)
            ergo_json_append(&row,
                             c < it->width ? ergo_cell_json(w->graph, it->cells[c]) : json_null());
        ergo_json_append(&rows, row);
    }
    return json_pack("{so so}", "columns", page->of ? ergo_headings_json(page->of) : json_array(),
                     "rows", rows);
}

static json_t *argument_json(const writer *w, const ergo_argument *argument)
{
    switch (argument->kind) {
    case ERGO_ARGUMENT_TERM:
        return value_json(w, argument->value);
    case ERGO_ARGUMENT_CLASS:
        return caption_json(&w->graph->classes.items[argument->value.digits].caption);
    case ERGO_ARGUMENT_CELL:
        return ergo_cell_json(w->graph, argument->value);
    }
    return NULL;
}

static json_t *evidence_json(const writer *w, const ergo_step *step)
{
    json_t *list = json_array();
    for (size_t i = 0; i < step->evidence.count; i++) {
        const ergo_evidence *it = &step->evidence.items[i];
        json_t *triple =
            json_pack("{so so so sb}", "subject", term_json(w, it->subject), "relation",
                      caption_json(&w->graph->relations.items[it->relation].caption), "object",
                      term_json(w, it->object), "inferred", it->inferred);
        if (it->inferred)
            ergo_json_put(&triple, "score", ergo_json_float(it->score));
        ergo_json_append(&list, triple);
    }
    return list;
}

static json_t *step_json(const writer *w, const ergo_step *step, size_t order)
{
    json_t *inputs = json_array(), *arguments = json_object();
    for (size_t i = 0; i < step->inputs.count; i++)
        ergo_json_append(&inputs, ergo_json_size(step->inputs.items[i]));
    for (size_t i = 0; i < step->arguments.count; i++)
        ergo_json_put(&arguments, step->arguments.items[i].name,
                      argument_json(w, &step->arguments.items[i]));

    const bool has_role = step->role != ERGO_NONE;
    json_t *json = json_object();
    ergo_json_put(&json, "order", ergo_json_size(order));
    ergo_json_put(&json, "question", ergo_json_text(step->question));
    ergo_json_put(&json, "operation", json_string(step->operation));
    ergo_json_put(&json, "relation",
                  has_role ? caption_json(&ergo_graph_relation(w->graph, step->role)->caption)
                           : json_null());
    ergo_json_put(&json, "inverse", json_boolean(has_role && ergo_role_is_inverse(step->role)));
    ergo_json_put(&json, "inputs", inputs);
    ergo_json_put(&json, "arguments", arguments);
    ergo_json_put(&json, "answers", answers_json(w, &step->page));
    ergo_json_put(&json, "total_answers", ergo_json_size(step->page.total));
    ergo_json_put(&json, "evidence", evidence_json(w, step));
    ergo_json_put(&json, "sampled", json_boolean(step->is_sampled));
    ergo_json_put(&json, "chosen_by", json_string(step->chosen_by));
    ergo_json_put(&json, "probability", ergo_json_float(step->probability));
    ergo_json_put(&json, "entropy", ergo_json_float(step->entropy));
    ergo_json_put(&json, "risk", ergo_json_float(step->risk));
    return json;
}

static void put_text_if_any(json_t **json, const char *key, const char *text)
{
    if (text)
        ergo_json_put(json, key, ergo_json_text(text));
}

/* A query would give the very number that was refused. */
static bool has_queries(const ergo_parse *parse)
{
    return parse->plan.count && !parse->cautions.objection;
}

static void put_explanation(const writer *w, json_t **json, const ergo_parse *parse)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < parse->steps.count; i++)
        ergo_json_append(&steps, step_json(w, &parse->steps.items[i], i + 1));
    ergo_json_put(json, "steps", steps);
    if (has_queries(parse) && !w->graph->catalogue)
        put_text_if_any(json, "sparql", ergo_plan_sparql(w->arena, w->graph, &parse->plan));
}

/* A table leaves out a lone row that has no value, such as the sum of nothing. */
static const char *sql_of(const writer *w, const ergo_parse *parse)
{
    const char *sql = ergo_plan_sql(w->arena, w->graph, &parse->plan);
    const bool may_be_blank = ergo_plan_result(&parse->plan)->has_one_row && !parse->page.total;
    return sql && may_be_blank ? ergo_sql_without_blanks(w->arena, w->graph, &parse->plan, sql)
                               : sql;
}

static json_t *parse_json(const writer *w, const ergo_parse *parse)
{
    json_t *json =
        json_pack("{so so so}", "confidence", ergo_json_float(parse->confidence), "total_answers",
                  ergo_json_size(parse->page.total), "answers", answers_json(w, &parse->page));
    if (parse->plan.count) {
        put_text_if_any(&json, "reading",
                        ergo_plan_reading(w->arena, w->graph, ergo_plan_result(&parse->plan)));
        ergo_json_put(&json, "plan", ergo_plan_to_json(w->graph, &parse->plan));
    }
    if (has_queries(parse))
        put_text_if_any(&json, "sql", sql_of(w, parse));
    if (w->explain)
        put_explanation(w, &json, parse);
    return json;
}

static json_t *alternatives_json(const writer *w, const ergo_ask_result *result)
{
    json_t *list = json_array();
    for (size_t i = 0; i < result->alternatives.count; i++)
        ergo_json_append(&list, parse_json(w, &result->alternatives.items[i]));
    return list;
}

static json_t *entity_json(const writer *w, const char *question, const ergo_entity *entity)
{
    json_t *candidates = json_array();
    for (size_t i = 0; i < entity->candidates.count; i++)
        ergo_json_append(&candidates, term_json(w, entity->candidates.items[i]));
    json_t *json = json_pack("{ss% so so}", "text", question + entity->start,
                             (size_t)(entity->end - entity->start), "start",
                             ergo_json_size(ergo_utf8_length(question, entity->start)), "end",
                             ergo_json_size(ergo_utf8_length(question, entity->end)));
    ergo_json_merge(&json, term_json(w, entity->candidates.items[0]));
    ergo_json_put(&json, "candidates", candidates);
    return json;
}

static json_t *attention_json(const ergo_ask_result *result)
{
    json_t *tokens = json_array(), *rows = json_array();
    for (size_t i = 0; i < result->tokens.count; i++)
        ergo_json_append(&tokens, ergo_json_text(result->tokens.items[i]));
    for (size_t i = 0; i < result->best.steps.count; i++)
        ergo_json_append(
            &rows, ergo_json_floats(result->best.steps.items[i].attention, result->tokens.count));
    return json_pack("{so so}", "tokens", tokens, "steps", rows);
}

json_t *ergo_ask_result_json(ergo_arena *arena, const ergo_graph *graph, const char *question,
                             const ergo_ask_result *result, bool explain)
{
    const writer *w = &(writer){arena, graph, explain};
    const ergo_parse *best = &result->best;
    json_t *json = json_pack("{ss}", "status", ergo_outcome_name(result->outcome));
    put_text_if_any(&json, "detail", result->detail);
    ergo_json_merge(&json, parse_json(w, best));
    ergo_json_put(&json, "table", table_json(w, &best->page));
    json_t *warnings = json_array(), *entities = json_array();
    for (size_t i = 0; i < best->cautions.warnings.count; i++)
        ergo_json_append(&warnings, ergo_json_text(best->cautions.warnings.items[i]));
    ergo_json_put(&json, "warnings", warnings);
    for (size_t i = 0; i < result->entities.count; i++)
        ergo_json_append(&entities, entity_json(w, question, &result->entities.items[i]));
    ergo_json_put(&json, "entities", entities);
    if (explain)
        ergo_json_put(&json, "attention", attention_json(result));
    if (explain || result->outcome == ERGO_UNSURE)
        ergo_json_put(&json, "alternatives", alternatives_json(w, result));
    return json;
}
