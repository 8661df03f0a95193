#include "core/policy/feature_earlier.h"

#include <string.h>

#include "core/grammar/earlier.h"

/* Whether a mention that no step has used is a value of a column that the part reads. */
static bool has_rival(const ergo_situation *s, const ergo_part *part)
{
    for (size_t i = s->state->n_branches; i < s->state->n_sources; i++) {
        const uint32_t term = s->state->sources[i]->mention->candidates.items->term;
        for (size_t r = 0; r < part->n_relations; r++)
            if (ergo_graph_edges(s->question->graph, term, 2 * part->relations[r] + 1).count)
                return true;
    }
    return false;
}

static void add_part_features(const ergo_situation *s, const ergo_action *action,
                              ergo_features *out)
{
    const ergo_part *part = action->part;
    out->part_matched = (part->matches & ~s->state->read) != 0;
    out->part_named = (part->matches & ~s->state->read & ergo_linkable_words(s->question)) != 0;
    out->part_replaced = ergo_part_is_replaced(s->question, s->state, part);
    out->part_has_rival = has_rival(s, part);
    out->part_is_next = part[-1].kind != part->kind || ergo_step_on_part(action->source, part - 1);
}

static void add_likeness(const ergo_question *q, const ergo_action *action, ergo_features *out)
{
    const ergo_label *label = ergo_action_label(q, action);
    const unsigned uses =
        ergo_action_has_role(action) ? ergo_earlier_uses(&q->earlier, label->index) : 0;
    out->table_as_before = action->op == ERGO_OP_QUERY && label->index == q->earlier.parts->table;
    out->column_was_tested = (uses >> ERGO_PART_CONDITION & 1) != 0;
    out->column_was_key = (uses >> ERGO_PART_KEY & 1) != 0;
    out->column_was_measured = (uses >> ERGO_PART_MEASURE & 1) != 0;
    out->column_was_shown = (uses >> ERGO_PART_COLUMN & 1) != 0;
    out->column_was_ranked = (uses >> ERGO_PART_STEP & 1) != 0;
    out->number_as_before = action->number && ergo_number_is_earlier(action->number);
    for (const ergo_part *part = q->earlier.parts; part < q->earlier.parts + q->earlier.count;
         part++)
        if (part->action && strcmp(part->action, ergo_op_kind(action->op)->name) == 0) {
            out->step_as_before = 1;
            out->variant_as_before = strcmp(part->variant, ergo_action_variant(action)->name) == 0;
        }
}

void ergo_add_earlier_features(const ergo_situation *s, const ergo_action *action,
                               ergo_features *out)
{
    if (!s->question->earlier.count)
        return;
    out->has_earlier = 1;
    out->leans_on_earlier = s->question->cues.of[ERGO_CUE_EARLIER] != 0;
    out->follows_up = ergo_state_follows_up(s->state);
    out->conditions_open = s->parts_open[ERGO_PART_CONDITION];
    out->keys_open = s->parts_open[ERGO_PART_KEY];
    out->measures_open = s->parts_open[ERGO_PART_MEASURE];
    out->columns_open = s->parts_open[ERGO_PART_COLUMN];
    out->steps_open = s->parts_open[ERGO_PART_STEP];
    add_likeness(s->question, action, out);
    if (action->part)
        add_part_features(s, action, out);
}
