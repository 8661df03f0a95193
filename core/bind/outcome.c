#include "core/bind/outcome.h"

#include "core/ask/report.h"
#include "core/grammar/paraphrase.h"
#include "core/plan/to_json.h"
#include "core/policy/orders.h"

enum { MAX_ANSWERS = 1000 };

static json_t *answer_json(const ergo_graph *graph, const ergo_answer *answer)
{
    const ergo_value value = answer->cells[0];
    char buffer[ERGO_FORMATTED_BYTES];
    const ergo_term term = value.term == ERGO_NONE
                               ? (ergo_term){.label = ergo_value_format(value, buffer)}
                               : ergo_graph_term(graph, value.term);
    const bool is_plain = value.kind == ERGO_NUMBER || value.kind == ERGO_BOOLEAN;
    return json_pack("[s? s o f]", term.id, term.label,
                     is_plain ? ergo_cell_json(graph, value) : json_null(),
                     answer->inferred ? (double)answer->score : 1.0);
}

json_t *ergo_bind_outcome(ergo_environment *env, const ergo_state *state,
                          const ergo_guesser *guesser)
{
    size_t made_in[ERGO_MAX_PLAN_STEPS];
    const ergo_plan plan = ergo_state_plan(state, false, made_in);
    const ergo_operation *result = ergo_state_result(state)->operation;
    ergo_inference *inference =
        guesser && result ? ergo_inference_begin(&env->run, guesser->embeddings, &plan) : NULL;
    ergo_error err;
    while (inference && ergo_inference_continue(inference))
        if (ergo_scorer_run(guesser->scorer, &inference->job, &err) != ERGO_OK)
            return NULL;
    const ergo_page page =
        result ? ergo_report_page(&env->run, result, ergo_guesses_of(inference, result), 0,
                                  MAX_ANSWERS)
               : (ergo_page){0};
    json_t *answers = json_array();
    for (size_t i = 0; i < page.answers.count && !env->run.arena->failed; i++)
        json_array_append_new(answers, answer_json(env->run.graph, &page.answers.items[i]));
    return json_pack("{so sI sI}", "answers", answers, "total", (json_int_t)page.total, "edges",
                     (json_int_t)state->edges_touched);
}

static json_t *moves_json(const ergo_step_order *order)
{
    json_t *moves = json_array();
    for (size_t i = 0; i < order->state.n_steps; i++) {
        const struct ergo_move *move = &order->moves[i];
        const ergo_subgraph *focus = ergo_action_focus(&order->state.steps[i]->made_by);
        json_array_append_new(moves,
                              json_pack("[iiIi]", (int)move->action, ergo_bind_index(move->kind),
                                        (json_int_t)move->fan_out,
                                        focus && focus->mention ? (int)focus->place.first : -1));
    }
    return moves;
}

json_t *ergo_bind_orders(ergo_environment *env, const ergo_state *state,
                         const ergo_guesser *guesser)
{
    const ergo_orders orders = ergo_list_orders(env, state);
    json_t *list = json_array();
    for (size_t i = 0; i < orders.count; i++) {
        json_t *outcome = ergo_bind_outcome(env, &orders.items[i].state, guesser);
        json_object_set_new(outcome, "moves", moves_json(&orders.items[i]));
        json_array_append_new(list, outcome);
    }
    return list;
}

json_t *ergo_bind_reading(ergo_arena *arena, const ergo_question *q, const ergo_state *state,
                          const ergo_encoder_job *texts, size_t index)
{
    const size_t first = index ? texts->breaks[index - 1] : 0;
    const size_t count = (index < texts->n_breaks ? texts->breaks[index] : texts->n_tokens) - first;
    size_t made_in[ERGO_MAX_PLAN_STEPS];
    const ergo_plan plan = ergo_state_plan(state, false, made_in);
    return json_pack("{so ss sI so so so}", "plan", ergo_plan_to_json(q->graph, &plan), "phrase",
                     ergo_paraphrase(arena, q, ergo_state_result(state)), "length",
                     (json_int_t)q->tokens.count + 1, "ids",
                     ergo_bind_u32s(texts->ids + first, count), "types",
                     ergo_bind_u32s(texts->types + first, count), "marks",
                     ergo_bind_u32s(texts->marks + first, count));
}
