#include "core/logic/requirements.h"

#include <string.h>

#include "core/logic/frames.h"
#include "core/logic/noun_predicates.h"
#include "core/logic/quantifiers.h"
#include "core/logic/verb_phrases.h"

/* A noun phrase is what the subject has or gets, and a verb phrase what it does. */
static const ergo_formula *read_side(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                     const char *verb, ergo_setting setting)
{
    return phrase->category == ERGO_NP ? ergo_read_with_verb(reader, verb, phrase, setting)
                                       : ergo_read_verb_phrase(reader, phrase, setting, NULL);
}

/* Whoever may pass, passes. Whoever may vote need not. */
static const ergo_formula *granted(ergo_reader *reader, const ergo_formula *may_or_does)
{
    if (may_or_does->op != ERGO_OR)
        return may_or_does;
    const bool befalls = ergo_word_is(ergo_outcome_of(may_or_does), ERGO_WORD_BEFALLS);
    return ergo_join(reader->arena, ERGO_AND, may_or_does->left,
                     befalls ? may_or_does->right : ergo_true());
}

static const ergo_formula *define(ergo_reader *reader, ergo_referent *referent,
                                  const ergo_chart_phrase *phrase)
{
    const ergo_setting supposing = {.condition = true, .subject = referent};
    const ergo_chart_phrase *words = phrase->parts[0];
    if (words->category != ERGO_NP || words->construction > ERGO_NP_DETERMINED ||
        ergo_is_joined(words))
        return ergo_reader_fail(reader);
    const ergo_nominal term = ergo_nominal_of(reader, words->parts[words->parts[1] != NULL]);
    const ergo_formula *meant = ergo_read_is_a(reader, phrase->parts[1], supposing, NULL);
    /* A "large dog" that is "one over 25 kg" is a dog. */
    if (phrase->parts[1]->construction == ERGO_NP_WHOEVER && term.n_modifiers)
        meant = ergo_join(
            reader->arena, ERGO_AND,
            ergo_nominal_describe(reader, &(ergo_nominal){.head = term.head}, referent, supposing),
            meant);
    return ergo_join(reader->arena, ERGO_EQUIVALENT,
                     ergo_nominal_describe(reader, &term, referent, (ergo_setting){0}), meant);
}

static const ergo_formula *say_of_anyone(ergo_reader *reader, ergo_referent *referent,
                                         ergo_setting setting, const void *context)
{
    const ergo_chart_phrase *phrase = context, *goal = phrase->parts[1];
    if (phrase->construction == ERGO_DEFINITION)
        return define(reader, referent, phrase);
    setting.subject = referent;
    const ergo_formula *met = read_side(reader, phrase->parts[0], "have",
                                        (ergo_setting){.condition = true, .subject = referent});
    if (phrase->construction == ERGO_SUFFICIENCY)
        return ergo_join(reader->arena, ERGO_IMPLIES, met,
                         goal->category == ERGO_NP
                             ? read_side(reader, goal, "get", setting)
                             : granted(reader, ergo_read_may_or_does(reader, goal, setting)));
    if (goal->category != ERGO_NP)
        return ergo_require(reader, ergo_read_may_or_does(reader, goal, setting), met);
    ergo_setting allowed = setting;
    allowed.modality = ERGO_MAY;
    allowed.auxiliary = "may";
    const ergo_formula *gets =
        ergo_join(reader->arena, ERGO_OR, read_side(reader, goal, "get", setting),
                  read_side(reader, goal, "have", setting));
    return ergo_require(
        reader, ergo_join(reader->arena, ERGO_OR, read_side(reader, goal, "get", allowed), gets),
        met);
}

const ergo_formula *ergo_read_requirement(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                          ergo_setting setting)
{
    if (setting.condition || setting.conditional || !phrase->parts[1])
        return ergo_reader_fail(reader);
    const ergo_quantifier anyone = {ERGO_EVERY, phrase->parts[0], NULL, &(ergo_nominal){0}, false};
    return ergo_quantify(reader, &anyone, setting, (ergo_scope){say_of_anyone, phrase});
}

const ergo_formula *ergo_require(ergo_reader *reader, const ergo_formula *may_or_does,
                                 const ergo_formula *met)
{
    if (reader->converse != ERGO_NOTHING_ELSE_NEEDED)
        return ergo_join(reader->arena, ERGO_IMPLIES, may_or_does, met);
    reader->converse = ERGO_AS_WRITTEN;
    return ergo_join(reader->arena, ERGO_IMPLIES, met, granted(reader, may_or_does));
}

void ergo_keep_demand(ergo_reader *reader, const ergo_chart_phrase *phrase, ergo_referent *subject,
                      bool forbidden)
{
    if (!reader->asking && !reader->converse)
        reader->demand = (ergo_demand){phrase, subject, forbidden, reader->demand.count + 1};
}

const ergo_formula *ergo_read_compliance(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                         ergo_setting setting)
{
    ergo_arena *arena = reader->arena;
    const ergo_demand demand = reader->demand;
    if (demand.count != 1 || !demand.phrase || setting.modality ||
        (demand.subject->sort != ERGO_VARIABLE && demand.subject != setting.subject))
        return ergo_reader_fail(reader);
    const ergo_formula *done = ergo_read_verb_phrase(
        reader, demand.phrase,
        (ergo_setting){.condition = true, .negated = demand.forbidden, .subject = setting.subject},
        NULL);
    const ergo_formula *met = demand.forbidden ? ergo_not(arena, done) : done;
    return ergo_starts_with(phrase, ERGO_WORD_BREAKS) ? ergo_not(arena, met) : met;
}
