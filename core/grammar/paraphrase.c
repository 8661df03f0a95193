#include "core/grammar/paraphrase.h"

#include <string.h>

#include "core/base/utf8.h"
#include "core/grammar/defined_terms.h"
#include "core/plan/reading.h"

enum { MAX_LABEL_BYTES = 48 };

#define FORMAT(...) ergo_arena_format(arena, __VA_ARGS__)

static const char *clipped(ergo_arena *arena, const char *text)
{
    return ergo_arena_text(arena, text, ergo_utf8_clip(text, MAX_LABEL_BYTES));
}

const char *ergo_tersely(ergo_arena *arena, const char *text)
{
    ergo_chars terse = {0};
    for (const char *at = text; *at; at++) {
        if (strncmp(at, "the ", 4) == 0 && (at == text || at[-1] == ' ' || at[-1] == '('))
            at += 3;
        else if (*at != '"')
            ergo_chars_add(arena, &terse, at, 1);
    }
    return ergo_chars_text(&terse);
}

const char *ergo_paraphrase(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *g)
{
    const ergo_action *action = &g->made_by;
    if (g->mention)
        return ergo_place_text(arena, q, g->place);
    if (g->query)
        return ergo_tersely(
            arena, ergo_in_words_asked(
                       arena, q,
                       ergo_rows_english(&(ergo_wording){.arena = arena, .graph = q->graph},
                                         g->operation)));
    const char *source = action->source ? ergo_paraphrase(arena, q, action->source) : "";
    const ergo_action_kind *kind = ergo_op_kind(action->op);
    return kind->wording ? kind->wording(arena, q, action, source) : source;
}

const char *ergo_paraphrase_subject(ergo_arena *arena, const ergo_question *q,
                                    const ergo_action *action)
{
    if (action->label != ERGO_NONE)
        return clipped(arena, ergo_action_label(q, action)->caption.label);
    return action->piece ? "name" : ergo_subgraph_has_groups(action->source) ? "amount" : "value";
}

const char *ergo_paraphrase_operand(ergo_arena *arena, const ergo_question *q,
                                    const ergo_action *action)
{
    if (!action->other)
        return action->number || action->piece
                   ? ergo_place_text(arena, q, ergo_action_place(action))
                   : "";
    const char *other = ergo_paraphrase(arena, q, action->other);
    return action->other->mention ? other : FORMAT("(%s)", other);
}

const char *ergo_paraphrase_walk(ergo_arena *arena, const ergo_question *q,
                                 const ergo_action *action, const char *from)
{
    const uint32_t target = ergo_action_target(q, action);
    const char *label = ergo_paraphrase_subject(arena, q, action);
    const char *class =
        target == ERGO_NONE ? "" : clipped(arena, q->classes.items[target].caption.label);
    if (ergo_role_is_inverse(action->label))
        return FORMAT("%s with %s %s", *class ? class : "thing", label, from);
    return FORMAT("%s %s of %s", ergo_resembles(class, label) ? "" : class, label, from);
}

const char *ergo_word_as_condition(ergo_arena *arena, const ergo_question *q,
                                   const ergo_action *action, const char *source)
{
    const ergo_variant *variant = ergo_action_variant(action);
    const bool has_role = action->label != ERGO_NONE;
    const bool is_dated =
        variant->dated_words && has_role && ergo_shown_relation(q, action->label)->temporal;
    return FORMAT(has_role && ergo_role_is_inverse(action->label) ? "%s, being %s of %s %s"
                                                                  : "%s, with %s %s %s",
                  source, ergo_paraphrase_subject(arena, q, action),
                  is_dated ? variant->dated_words : variant->words,
                  ergo_paraphrase_operand(arena, q, action));
}

const char *ergo_word_after_source(ergo_arena *arena, const ergo_question *q,
                                   const ergo_action *action, const char *source)
{
    return FORMAT("%s%s %s", source, ergo_action_variant(action)->words,
                  action->other ? ergo_paraphrase_operand(arena, q, action)
                                : ergo_paraphrase_subject(arena, q, action));
}

const char *ergo_word_before_source(ergo_arena *arena, const ergo_question *q,
                                    const ergo_action *action, const char *source)
{
    const char *words = ergo_action_variant(action)->words;
    return ergo_op_ends(action->op)
               ? FORMAT("%s %s", words, source)
               : FORMAT("%s %s of %s", words, ergo_paraphrase_subject(arena, q, action), source);
}
