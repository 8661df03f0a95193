#include "core/bind/outcome.h"

#include "core/policy/prior.h"

enum { MAX_ANSWERS = 1000 };

static json_t *answer_json(ergo_term term, float score)
{
    return json_pack("[s? s o f]", term.id, term.label,
                     term.kind == ERGO_NUMBER    ? json_real(term.number)
                     : term.kind == ERGO_BOOLEAN ? json_boolean(term.number != 0)
                                                 : json_null(),
                     (double)score);
}

json_t *ergo_bind_outcome(ergo_arena *arena, const ergo_question *q, const ergo_state *state,
                          const ergo_guesser *guesser)
{
    ergo_inference *inference =
        guesser ? ergo_inference_begin(arena, guesser->embeddings, q, state) : NULL;
    ergo_error err;
    while (inference && ergo_inference_continue(arena, inference))
        if (ergo_scorer_run(guesser->scorer, &inference->job, &err) != ERGO_OK)
            return NULL;
    const ergo_subgraph *g = ergo_path_result(&(ergo_path){.state = *state});
    const ergo_lines lines = ergo_list_lines(arena, q, g);
    const ergo_guesses *guesses = ergo_guesses_of(inference, g);
    json_t *answers = json_array();
    for (size_t i = 0; i < ERGO_MIN(lines.count, MAX_ANSWERS); i++)
        json_array_append_new(answers,
                              answer_json(ergo_line_answer(arena, q, g, lines.items[i]).term, 1));
    for (const ergo_guess *it = guesses->items; it < guesses->items + guesses->count; it++)
        json_array_append_new(answers, answer_json(ergo_graph_term(q->graph, it->term), it->score));
    return json_pack("{so sI sI}", "answers", answers, "total",
                     (json_int_t)lines.count + (json_int_t)guesses->count, "edges",
                     (json_int_t)state->edges_touched);
}

static json_t *moves_json(const ergo_order *order)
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

json_t *ergo_bind_orders(ergo_arena *arena, const ergo_question *q, const ergo_state *state,
                         const ergo_guesser *guesser)
{
    const ergo_orders orders = ergo_list_orders(arena, q, state);
    json_t *list = json_array();
    for (size_t i = 0; i < orders.count; i++) {
        json_t *outcome = ergo_bind_outcome(arena, q, &orders.items[i].state, guesser);
        json_object_set_new(outcome, "moves", moves_json(&orders.items[i]));
        json_array_append_new(list, outcome);
    }
    return list;
}
