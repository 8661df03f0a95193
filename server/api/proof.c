#include "server/api/proof.h"

#include "core/base/utf8.h"
#include "server/api/json.h"

static json_t *span_json(const ergo_prove_request *request, const ergo_read_sentence *sentence)
{
    const bool in_context = sentence->source == ERGO_IN_CONTEXT;
    const char *text = in_context ? request->context : request->question;
    return json_pack("{ss% ss so so}", "text", text + sentence->start,
                     (size_t)(sentence->end - sentence->start), "source",
                     in_context ? "context" : "question", "start",
                     ergo_json_size(ergo_utf8_length(text, sentence->start)), "end",
                     ergo_json_size(ergo_utf8_length(text, sentence->end)));
}

static json_t *strings_json(const ergo_strings *strings)
{
    json_t *array = json_array();
    for (size_t i = 0; i < strings->count; i++)
        ergo_json_append(&array, ergo_json_text(strings->items[i]));
    return array;
}

static json_t *step_json(const ergo_proof_step *step, size_t number, const ergo_u32s *used)
{
    json_t *premises = json_array(), *from = json_array();
    for (size_t i = 0; i < used->count; i++)
        if (ergo_u32s_has(&step->premises, used->items[i]))
            ergo_json_append(&premises, ergo_json_size(i));
    for (size_t i = 0; i < step->from.count; i++)
        ergo_json_append(&from, ergo_json_size(step->from.items[i] + 1));
    return json_pack("{so so so so}", "number", ergo_json_size(number), "text",
                     ergo_json_text(step->text), "premises", premises, "from", from);
}

json_t *ergo_proof_json(ergo_arena *arena, const ergo_prove_request *request,
                        const ergo_proved *proved)
{
    const ergo_proof *proof = &proved->proof;
    ergo_u32s used = {0};
    for (size_t i = 0; i < proof->steps.count; i++)
        for (size_t k = 0; k < proof->steps.items[i].premises.count; k++)
            ERGO_PUSH(arena, &used, proof->steps.items[i].premises.items[k]);
    ergo_u32s_make_set(&used);
    json_t *premises = json_array(), *steps = json_array();
    for (size_t i = 0; i < used.count; i++)
        ergo_json_append(&premises, span_json(request, &proved->sentences.items[used.items[i]]));
    for (size_t i = 0; i < proof->steps.count; i++)
        ergo_json_append(&steps, step_json(&proof->steps.items[i], i + 1, &used));
    json_t *json = json_pack("{so so}", "premises", premises, "steps", steps);
    if (proof->counterexample.count)
        ergo_json_put(&json, "counterexample", strings_json(&proof->counterexample));
    if (proof->example.count)
        ergo_json_put(&json, "example", strings_json(&proof->example));
    return json;
}

json_t *ergo_logic_json(const ergo_prove_request *request, const ergo_proved *proved)
{
    json_t *sentences = json_array(), *unread = json_array(), *options = json_array();
    for (size_t i = 0; i < proved->sentences.count; i++) {
        const ergo_read_sentence *sentence = &proved->sentences.items[i];
        json_t *span = span_json(request, sentence);
        if (sentence->formula)
            ergo_json_put(&span, "formula", ergo_json_text(sentence->formula));
        ergo_json_append(sentence->formula ? &sentences : &unread, span);
    }
    for (size_t i = 0; i < request->n_options; i++)
        ergo_json_append(&options,
                         proved->formulas[i] ? ergo_json_text(proved->formulas[i]) : json_null());
    return json_pack("{so so so sb}", "sentences", sentences, "unread", unread, "options", options,
                     "inconsistent", proved->inconsistent);
}
