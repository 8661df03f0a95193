/* Taking an earlier plan apart, and what a reading has done with the parts. */
#ifndef ERGO_GRAMMAR_EARLIER_H
#define ERGO_GRAMMAR_EARLIER_H

#include <jansson.h>

#include "core/grammar/action.h"

/* Read a request's "after", which may be NULL; *out is then NULL too. It has no parts if the
 * `known` actions could not have made the plan, or if they would be too many.
 *
 * Errors     As for ergo_plan_from_json(). */
ergo_status ergo_read_earlier(const ergo_planner *planner, const ergo_repertoire *known,
                              json_t *after, const ergo_earlier **out);

/* The variants of the action that keeps a part. */
enum {
    ERGO_KEEP_CONDITION,
    ERGO_DROP_CONDITION,
    ERGO_KEEP_KEY,
    ERGO_KEEP_MEASURE,
    ERGO_KEEP_COLUMN,
    ERGO_KEEP_VALUE,
};

/* The step, `last` or one before it, that kept or dropped the whole part; or NULL. */
const ergo_subgraph *ergo_step_on_part(const ergo_subgraph *last, const ergo_part *part);

/* Whether a step makes a part of this kind again, from one of the same columns. */
bool ergo_part_is_replaced(const ergo_question *question, const ergo_state *state,
                           const ergo_part *part);

/* How many parts of a kind no step has kept, dropped or replaced. */
int ergo_parts_open(const ergo_question *question, const ergo_state *state, ergo_part_kind kind);

/* Whether any step takes something of the earlier query. */
bool ergo_state_follows_up(const ergo_state *state);

#endif
