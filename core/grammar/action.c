#include "core/grammar/action.h"

const ergo_action_kind *ergo_op_kind(ergo_op op)
{
    static const ergo_action_kind mention = {.name = "mention"};
    static const ergo_action_kind *const kinds[] = {
#define ACTION(NAME, name) &ergo_##name##_action,
#include "core/grammar/actions.def"
#undef ACTION
        &mention};
    return kinds[op];
}

ergo_repertoire ergo_full_repertoire(void)
{
    ergo_repertoire all = {.has_kindred = true};
    for (ergo_op op = 0; op < ERGO_OPS; op++)
        for (unsigned v = 0; v < ERGO_VARIANTS; v++)
            all.variants[op] |= (uint16_t)((ergo_op_kind(op)->variants[v].name != NULL) << v);
    return all;
}

const ergo_label *ergo_action_label(const ergo_question *q, const ergo_action *action)
{
    if (action->label == ERGO_NONE)
        return NULL;
    return ergo_action_has_role(action) ? &q->relations.items[ergo_role_relation(action->label)]
                                        : &q->classes.items[action->label];
}

uint32_t ergo_action_target(const ergo_question *q, const ergo_action *action)
{
    return ergo_action_has_role(action) ? ergo_shown_target(q, action->label) : ERGO_NONE;
}

bool ergo_action_reads_time(const ergo_question *q, const ergo_action *action)
{
    const uint32_t role = action->label != ERGO_NONE                 ? action->label
                          : ergo_subgraph_has_groups(action->source) ? ERGO_NONE
                                                                     : action->source->arrival;
    return role != ERGO_NONE && ergo_shown_relation(q, role)->temporal;
}

ergo_place ergo_action_place(const ergo_action *action)
{
    const ergo_subgraph *focus = ergo_action_focus(action);
    return action->number  ? action->number->place
           : action->piece ? action->piece->place
           : action->part  ? action->part->place
           : focus         ? focus->place
                           : (ergo_place){0};
}

uint32_t ergo_action_cursor(const ergo_action *action)
{
    const ergo_subgraph *focus = ergo_action_focus(action);
    if (action->number || action->piece)
        return ergo_action_place(action).first;
    return focus ? focus->cursor : ERGO_NONE;
}

ergo_word_set ergo_action_words(const ergo_action *action)
{
    const ergo_subgraph *focus = ergo_action_focus(action);
    if (action->part)
        return action->part->matches;
    const bool takes = action->number || action->piece || (focus && focus->mention);
    return takes ? ergo_place_words(ergo_action_place(action)) : 0;
}

ergo_fit ergo_named_fit(const ergo_subgraph *step)
{
    const ergo_mention *mention = ergo_action_focus(&step->made_by)->mention;
    for (size_t i = 0; i < mention->candidates.count; i++)
        if (ergo_u32s_has(&step->named, mention->candidates.items[i].term))
            return mention->candidates.items[i].fit;
    return ERGO_MISSPELT;
}
