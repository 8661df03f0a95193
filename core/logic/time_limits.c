#include "core/logic/time_limits.h"

#include "core/english/lexicon.h"
#include "core/logic/synonyms.h"

static const char *const events[] = {"purchase", "delivery"};

static const char *event_of(const ergo_logic_frame *measured)
{
    for (size_t i = 0; i < ERGO_COUNT(events); i++)
        if (ergo_frame_role(measured, "ago")
                ? ergo_words_pair(measured->head, events[i], ERGO_WORD_STARTS_PERIOD)
                : ergo_frame_role(measured, events[i]) != NULL)
            return events[i];
    return NULL;
}

static const ergo_formula *time_since(ergo_arena *arena, const ergo_logic_frame *measured,
                                      const char *event, ergo_comparison comparison)
{
    const ergo_role *object = ergo_frame_role(measured, "object");
    const char *bound = comparison == ERGO_EQUAL  ? ""
                        : comparison == ERGO_MORE ? "over "
                                                  : "at most ";
    return ergo_atom(arena, &(ergo_logic_frame){
                                "time since",
                                ERGO_VERB,
                                ERGO_DOES,
                                {{"subject", (object ? object : measured->roles)->filler, true, ""},
                                 {event, NULL, true, ""}},
                                2,
                                measured->unit,
                                comparison,
                                measured->value,
                                .supposed = comparison != ERGO_EQUAL,
                                .auxiliary = "is",
                                .verb = "",
                                .base = "",
                                .amount = ergo_arena_format(arena, "%s%s from %s", bound,
                                                            measured->stated, event),
                                .stated = measured->stated});
}

const ergo_formula *ergo_with_time_limit(ergo_reader *reader, const ergo_formula *measured,
                                         const ergo_logic_frame *deed,
                                         const ergo_chart_phrase *amount, ergo_setting setting)
{
    ergo_arena *arena = reader->arena;
    const ergo_logic_frame *frame = measured->frame;
    if (!frame || reader->asking || setting.condition)
        return measured;
    const char *event = event_of(frame);
    if (ergo_is_factual(reader, setting)) {
        const bool now =
            ergo_frame_role(frame, "ago") || ergo_word_is(deed->head, ERGO_WORD_UNDOES_SALE);
        return event && now && frame->comparison == ERGO_EQUAL
                   ? ergo_join(arena, ERGO_AND, measured,
                               time_since(arena, frame, event, ERGO_EQUAL))
                   : measured;
    }
    if (!event && frame->n_roles == deed->n_roles &&
        ergo_word_is(deed->head, ERGO_WORD_UNDOES_SALE))
        event = events[0];
    if (!event || setting.modality != ERGO_MAY || !ergo_frame_role(frame, "object"))
        return measured;
    const ergo_formula *allowed = ergo_atom(arena, deed);
    if (setting.negated || setting.none)
        return frame->comparison != ERGO_MORE
                   ? measured
                   : ergo_join(arena, ERGO_OR, measured,
                               ergo_join(arena, ERGO_AND,
                                         time_since(arena, frame, event, ERGO_MORE), allowed));
    if (!ergo_word_within(amount->words, amount->count, "within"))
        return measured;
    const ergo_formula *in_time = time_since(arena, frame, event, ERGO_AT_MOST);
    return ergo_join(arena, ERGO_AND, measured,
                     ergo_join(arena, ERGO_VAGUE,
                               setting.only_then ? ergo_join(arena, ERGO_IMPLIES, allowed, in_time)
                                                 : ergo_join(arena, ERGO_IMPLIES, in_time, allowed),
                               ergo_join(arena, ERGO_EQUIVALENT, in_time, allowed)));
}
