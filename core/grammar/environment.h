/* The search environment: the legal actions of a state, and what each does. Serving and training
 * both step through this same code. In all of it, a lack of memory sets the arena's `failed`. */
#ifndef ERGO_GRAMMAR_ENVIRONMENT_H
#define ERGO_GRAMMAR_ENVIRONMENT_H

#include "core/grammar/action.h"
#include "core/plan/plan.h"

typedef struct {
    const ergo_question *question;
    ergo_repertoire known;
    ergo_run run; /* Has the arena, the budget of edges, and each step's rows. */
} ergo_environment;

/* ERGO_EDGE_BUDGET; or more, so that no node has too many edges for a few steps to read them. */
size_t ergo_search_edge_budget(const ergo_graph *graph);

ergo_environment ergo_environment_open(ergo_arena *arena, const ergo_question *question,
                                       ergo_repertoire known);

ergo_state ergo_state_start(ergo_environment *env);

/* Replace the contents of `out`, which grows in `arena`, with the actions that the schema allows.
 */
void ergo_state_actions(const ergo_environment *env, ergo_arena *arena, const ergo_state *state,
                        ergo_actions *out);

typedef enum {
    ERGO_STEPPED,
    ERGO_MISFIT,      /* Its parts are of kinds that make no plan, such as a sum of dates. */
    ERGO_OVER_BUDGET, /* Or memory ran out. */
} ergo_step_result;

ergo_step_result ergo_state_step(ergo_environment *env, const ergo_state *state,
                                 const ergo_action *action, ergo_state *next);

/* Equal for states that hold the same trees. */
uint64_t ergo_state_meaning(const ergo_state *state);

/* The plan of the state's last step, in the order in which the state built it. With `whole` it has
 * every branch, whether or not that step needs it. made_in[i] is the state's step that made step i
 * of the plan. */
ergo_plan ergo_state_plan(const ergo_state *state, bool whole, size_t made_in[ERGO_MAX_PLAN_STEPS]);

#endif
