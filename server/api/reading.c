#include "server/api/reading.h"

#include "core/base/utf8.h"
#include "server/api/json.h"

/* A literal's value; for a node, its label. */
static json_t *value_json(const ergo_term *term)
{
    if (term->kind == ERGO_NUMBER)
        return ergo_json_number(term->number);
    return term->kind == ERGO_BOOLEAN ? json_boolean(term->number != 0)
                                      : ergo_json_text(term->label);
}

static json_t *term_json(const ergo_term *term)
{
    if (term->kind == ERGO_NODE)
        return json_pack("{so so}", "id", ergo_json_text(term->id), "label",
                         ergo_json_text(term->label));
    return json_pack("{so so ss}", "label", ergo_json_text(term->label), "value", value_json(term),
                     "datatype", ergo_datatype_name(term->kind));
}

static json_t *proof_json(bool inferred, float score)
{
    return json_pack("{so sb}", "score", inferred ? ergo_json_float(score) : json_real(1),
                     "inferred", inferred);
}

static json_t *answers_json(const ergo_answer *answers, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *values = json_object();
        for (size_t v = 0; v < answers[i].values.count; v++) {
            const ergo_named_value *value = &answers[i].values.items[v];
            ergo_json_put(&values, value->name, value_json(&value->term));
        }
        json_t *answer = term_json(&answers[i].term);
        ergo_json_merge(&answer, proof_json(answers[i].inferred, answers[i].score));
        ergo_json_put(&answer, "values", values);
        ergo_json_append(&list, answer);
    }
    return list;
}

static json_t *argument_json(const ergo_argument *argument)
{
    switch (argument->kind) {
    case ERGO_ARGUMENT_TERM:
        return term_json(&argument->term);
    case ERGO_ARGUMENT_WORD:
        return ergo_json_text(argument->term.label);
    case ERGO_ARGUMENT_NUMBER:
        return ergo_json_number(argument->term.number);
    case ERGO_ARGUMENT_FLAG:
        return json_true();
    }
    return NULL;
}

static json_t *evidence_json(const ergo_step *step)
{
    json_t *list = json_array();
    for (size_t i = 0; i < step->evidence.count; i++) {
        const ergo_evidence *it = &step->evidence.items[i];
        json_t *triple = json_pack("{so so so sb}", "subject", term_json(&it->subject), "relation",
                                   term_json(&it->relation), "object", term_json(&it->object),
                                   "inferred", it->inferred);
        if (it->inferred)
            ergo_json_put(&triple, "score", ergo_json_float(it->score));
        ergo_json_append(&list, triple);
    }
    return list;
}

static json_t *step_json(const ergo_step *step, size_t order)
{
    json_t *inputs = json_array(), *arguments = json_object();
    for (size_t i = 0; i < step->inputs.count; i++)
        ergo_json_append(&inputs, ergo_json_size(step->inputs.items[i]));
    for (size_t i = 0; i < step->arguments.count; i++)
        ergo_json_put(&arguments, step->arguments.items[i].name,
                      argument_json(&step->arguments.items[i]));

    json_t *json = json_object();
    ergo_json_put(&json, "order", ergo_json_size(order));
    ergo_json_put(&json, "question", ergo_json_text(step->question));
    ergo_json_put(&json, "operation", json_string(step->operation));
    ergo_json_put(&json, "relation", step->relation.id ? term_json(&step->relation) : json_null());
    ergo_json_put(&json, "inverse", json_boolean(step->inverse));
    ergo_json_put(&json, "inputs", inputs);
    ergo_json_put(&json, "arguments", arguments);
    ergo_json_put(&json, "answers", answers_json(step->answers.items, step->answers.count));
    ergo_json_put(&json, "total_answers", ergo_json_size(step->total_answers));
    ergo_json_put(&json, "evidence", evidence_json(step));
    ergo_json_put(&json, "chosen_by", json_string(step->chosen_by));
    ergo_json_put(&json, "probability", ergo_json_float(step->probability));
    ergo_json_put(&json, "entropy", ergo_json_float(step->entropy));
    ergo_json_put(&json, "risk", ergo_json_float(step->risk));
    return json;
}

static json_t *steps_json(const ergo_reading *reading)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < reading->steps.count; i++)
        ergo_json_append(&steps, step_json(&reading->steps.items[i], i + 1));
    return steps;
}

/* Without its steps. */
static json_t *reading_json(const ergo_reading *reading)
{
    return json_pack("{so so so}", "confidence", ergo_json_float(reading->confidence),
                     "total_answers", ergo_json_size(reading->total_answers), "answers",
                     answers_json(reading->answers.items, reading->answers.count));
}

static void add_explanation(json_t **json, const ergo_reading *reading)
{
    ergo_json_put(json, "steps", steps_json(reading));
    if (reading->sparql)
        ergo_json_put(json, "sparql", ergo_json_text(reading->sparql));
}

static json_t *alternatives_json(const ergo_ask_result *result)
{
    json_t *list = json_array();
    for (size_t i = 0; i < result->alternatives.count; i++) {
        json_t *reading = reading_json(&result->alternatives.items[i]);
        add_explanation(&reading, &result->alternatives.items[i]);
        ergo_json_append(&list, reading);
    }
    return list;
}

static json_t *entity_json(const char *question, const ergo_entity *entity)
{
    json_t *candidates = json_array();
    for (size_t i = 0; i < entity->candidates.count; i++)
        ergo_json_append(&candidates, term_json(&entity->candidates.items[i]));
    json_t *json = json_pack("{ss% so so}", "text", question + entity->start,
                             (size_t)(entity->end - entity->start), "start",
                             ergo_json_size(ergo_utf8_length(question, entity->start)), "end",
                             ergo_json_size(ergo_utf8_length(question, entity->end)));
    ergo_json_merge(&json, term_json(&entity->term));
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

json_t *ergo_ask_result_json(const char *question, const ergo_ask_result *result, bool explain)
{
    json_t *json = json_pack("{ss}", "status", ergo_outcome_name(result->outcome));
    if (result->detail)
        ergo_json_put(&json, "detail", ergo_json_text(result->detail));
    ergo_json_merge(&json, reading_json(&result->best));
    json_t *entities = json_array();
    for (size_t i = 0; i < result->entities.count; i++)
        ergo_json_append(&entities, entity_json(question, &result->entities.items[i]));
    ergo_json_put(&json, "entities", entities);
    if (explain) {
        add_explanation(&json, &result->best);
        ergo_json_put(&json, "attention", attention_json(result));
        ergo_json_put(&json, "alternatives", alternatives_json(result));
    }
    return json;
}
