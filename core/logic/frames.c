/* The complements fill the frame one at a time. A noun phrase may be a list or have a quantifier,
 * so the rest of the filling is handed to it as its scope. */
#include "core/logic/frames.h"

#include "core/english/words.h"
#include "core/logic/amounts.h"
#include "core/logic/duties.h"
#include "core/logic/nominals.h"
#include "core/logic/noun_phrases.h"
#include "core/logic/noun_predicates.h"
#include "core/logic/places.h"
#include "core/logic/requirements.h"
#include "core/logic/synonyms.h"
#include "core/logic/time_limits.h"
#include "core/logic/today.h"
#include "core/logic/verb_phrases.h"

enum { MAX_COMPLEMENTS = 8 };

typedef struct {
    const ergo_chart_phrase *phrase;
    const char *role; /* Of an object; else NULL. */
} complement;

typedef struct {
    ergo_logic_frame frame;
    complement complements[MAX_COMPLEMENTS];
    size_t count, next;
    ergo_role role; /* The one being filled. */
    bool passive;
    const ergo_chart_phrase *amounts[2], *order, *only, *without;
    const ergo_chart_phrase
        *giver; /* The "from the landlord" of "without consent from the landlord". */
} filling;

static const ergo_formula *fill(ergo_reader *reader, filling it, ergo_setting setting);
static ergo_phrase_reader fill_with;

static filling with_verb(const char *verb, const ergo_chart_phrase *object, ergo_setting setting)
{
    const ergo_logic_frame frame = {verb,
                                    ERGO_VERB,
                                    setting.modality,
                                    {{"subject", setting.subject, true, ""}},
                                    1,
                                    .supposed = setting.condition,
                                    .auxiliary = setting.auxiliary,
                                    .verb = verb,
                                    .base = verb};
    return (filling){.frame = frame, .complements = {{object, "object"}}, .count = 1};
}

const ergo_formula *ergo_read_with_verb(ergo_reader *reader, const char *verb,
                                        const ergo_chart_phrase *object, ergo_setting setting)
{
    return fill(reader, with_verb(verb, object, setting), setting);
}

static const ergo_formula *has(ergo_reader *reader, const ergo_chart_phrase *thing,
                               const ergo_chart_phrase *giver, ergo_setting setting)
{
    const ergo_setting plain = {.condition = true, .subject = setting.subject};
    if (thing->category != ERGO_NP)
        return ergo_read_verb_phrase(reader, thing, plain, NULL);
    filling it = with_verb("have", thing, plain);
    it.frame.of_with = true;
    if (giver)
        it.complements[it.count++] = (complement){giver, NULL};
    return fill(reader, it, plain);
}

static const ergo_formula *finish_amounts(ergo_reader *reader, const filling *it,
                                          ergo_setting setting)
{
    ergo_arena *arena = reader->arena;
    const ergo_logic_frame frame = ergo_frame_measured(arena, it->frame, it->amounts[0]);
    const ergo_formula *all = ergo_read_threshold(reader, it->amounts[0], frame, setting);
    const ergo_formula *limited =
        ergo_with_time_limit(reader, all, &it->frame, it->amounts[0], setting);
    reader->failed |= setting.only_then && (limited == all || it->amounts[1]);
    if (!it->amounts[1]) {
        all = limited;
    } else {
        const ergo_formula *second = ergo_read_threshold(reader, it->amounts[1], frame, setting);
        reader->failed |=
            !all->frame || !second->frame || strcmp(all->frame->unit, second->frame->unit) == 0;
        all = ergo_join(arena, ERGO_AND, all, second);
    }
    /* Whoever returned it within a week returned it. What a rule grants for a week, it may not. */
    const bool happened =
        setting.modality == ERGO_DOES && !ergo_frame_is(&frame, "be") && !frame.amount &&
        (it->frame.n_roles > 1 || it->passive ||
         ergo_word_within(it->amounts[0]->words, it->amounts[0]->count, "times") ||
         (all->frame && ergo_is_point_in_time(all->frame) && frame.tense == ERGO_OVER &&
          ergo_is_factual(reader, setting))) &&
        (reader->asking ? setting.episodic
                        : setting.condition || !(setting.general || setting.conditional));
    ergo_logic_frame plain = it->frame;
    plain.implied = true;
    all = ergo_join(arena, ERGO_AND, all,
                    it->passive
                        ? ergo_true()
                        : ergo_read_things_counted(reader, it->amounts[0], it->frame, setting));
    return happened ? ergo_join(arena, ERGO_AND, ergo_atom(arena, &plain), all) : all;
}

static const ergo_formula *fill_role(ergo_reader *reader, ergo_referent *referent,
                                     ergo_setting setting, const void *context)
{
    filling it = *(const filling *)context;
    it.role.filler = referent;
    /* "the damage" was found to be "the damage to the wall", so "to the wall" is no more. */
    const ergo_referent *before = it.frame.roles[it.frame.n_roles - 1].filler;
    if (!(it.frame.n_roles > 1 && before && before->sort == ERGO_INDIVIDUAL &&
          referent->sort == ERGO_INDIVIDUAL && ergo_strings_has(&before->words, it.role.name) &&
          ergo_strings_has(&before->words, referent->head)))
        ergo_add_role(reader, &it.frame, it.role);
    return fill(reader, it, setting);
}

/* "only with a ticket", "only to members", "only on Sundays". */
static const ergo_formula *finish_only(ergo_reader *reader, filling it, ergo_setting setting)
{
    const ergo_chart_phrase *phrase = it.only;
    it.only = NULL;
    if (phrase->category == ERGO_AMOUNT && !it.amounts[0] && !setting.negated && !setting.none) {
        it.amounts[0] = phrase;
        setting.only_then = true;
        return fill(reader, it, setting);
    }
    if (phrase->construction != ERGO_PAIR || setting.negated || setting.none || setting.condition)
        return ergo_reader_fail(reader);
    setting.general = true;
    const ergo_lexeme *preposition = phrase->parts[0]->words;
    const ergo_formula *today = ergo_today_is(reader, preposition->text, phrase->parts[1]);
    if (today)
        return ergo_join(reader->arena, ERGO_IMPLIES, fill(reader, it, setting), today);
    const bool agent = it.passive && ergo_lexeme_is(preposition, "by");
    it.role = (ergo_role){agent ? "subject" : preposition->text, NULL, true, preposition->text};
    if (phrase->parts[1]->category == ERGO_NP &&
        (agent || ergo_lexeme_is(preposition, "to") || ergo_lexeme_is(preposition, "for")))
        return ergo_read_only(reader, phrase->parts[1], setting, (ergo_scope){fill_role, &it});
    const ergo_formula *at_all = fill(reader, it, setting);
    if (ergo_lexeme_is(preposition, "with"))
        return ergo_join(reader->arena, ERGO_IMPLIES, at_all,
                         has(reader, phrase->parts[1], NULL, setting));
    reader->partial = true;
    it.complements[--it.next] = (complement){phrase, NULL};
    return ergo_join(reader->arena, ERGO_IMPLIES, at_all, fill(reader, it, setting));
}

static const ergo_formula *finish(ergo_reader *reader, filling it, ergo_setting setting)
{
    ergo_arena *arena = reader->arena;
    if (it.only)
        return finish_only(reader, it, setting);
    if (it.without) {
        const ergo_formula *lacks = ergo_not(arena, has(reader, it.without, it.giver, setting));
        it.without = NULL;
        return ergo_frame_is(&it.frame, "be")
                   ? lacks
                   : ergo_join(arena, ERGO_AND, finish(reader, it, setting), lacks);
    }
    const ergo_formula *breach =
        it.order || it.amounts[0] ? NULL : ergo_read_breach(reader, &it.frame);
    if (breach)
        return breach;
    const bool denied = ergo_frame_normalise(arena, &it.frame);
    ergo_settle_modality(reader, &it.frame, setting, it.order);
    setting.modality = it.frame.modality;
    it.frame.ruled = !setting.condition && !reader->asking && !setting.negated && !setting.none &&
                     (setting.modality || setting.general || setting.conditional);

    /* "The shop closes on Sundays" does not say that it closes now. */
    for (size_t i = 1; i < it.frame.n_roles && !it.frame.tense && !it.frame.ruled &&
                       ergo_is_factual(reader, setting);
         i++)
        it.frame.roles[i].needed |= ergo_role_says_when(&it.frame.roles[i]) ||
                                    ergo_role_may_be_condition(&it.frame, &it.frame.roles[i]);
    reader->failed |= denied && (it.order || it.amounts[0]);
    if (it.order)
        return it.amounts[0] ? ergo_reader_fail(reader)
                             : ergo_read_place(reader, it.order, setting, &it.frame);
    if (it.amounts[0])
        return finish_amounts(reader, &it, setting);
    /* With nothing after them, these stand for some other verb. */
    reader->failed |= it.frame.n_roles == 1 && !it.passive &&
                      (ergo_frame_is(&it.frame, "have") || ergo_frame_is(&it.frame, "do"));
    if (ergo_frame_is(&it.frame, "need") && it.count == 2 &&
        it.complements[1].phrase->construction == ERGO_INFINITIVE && it.complements->role &&
        !it.passive && !reader->asking && !setting.condition && !setting.negated && !setting.none &&
        !setting.modality)
        return ergo_join(
            arena, ERGO_AND, ergo_atom(arena, &it.frame),
            ergo_require(reader,
                         ergo_read_may_or_does(reader, it.complements[1].phrase->parts[0], setting),
                         has(reader, it.complements->phrase, NULL, setting)));
    ergo_place_by_verb(reader, &it.frame);
    const ergo_formula *timely = denied ? NULL : ergo_frame_timeliness(arena, &it.frame);
    if (timely)
        return timely;
    const ergo_formula *said = ergo_property(reader, it.frame);
    return denied ? ergo_not(arena, said) : said;
}

static bool tells_of_event(const filling *it, ergo_setting setting)
{
    return it->frame.tense == ERGO_OVER && it->frame.part == ERGO_VERB &&
           !ergo_word_is(it->frame.head, ERGO_WORD_STATE_VERB) &&
           (it->passive || setting.subject->person || setting.subject->named) &&
           !setting.subject->fixed;
}

static const ergo_formula *fill_word(ergo_reader *reader, filling it, ergo_setting setting,
                                     const ergo_chart_phrase *phrase)
{
    if (ergo_holds_word(phrase, ERGO_WORD_AT_ALL_TIMES))
        return setting.negated || setting.condition ? ergo_reader_fail(reader)
                                                    : fill(reader, it, setting);
    if (ergo_lexeme_is(phrase->words, "here") && phrase->count == 1 &&
        !ergo_frame_is(&it.frame, "be"))
        return fill(reader, it, setting);
    if (ergo_lexeme_is(phrase->words, "there") && phrase->count == 1)
        return reader->last_place && reader->last_place_statement + 1 >= reader->statement
                   ? fill_with(reader, reader->last_place, setting, &it)
                   : ergo_reader_fail(reader);
    const bool manner =
        phrase->category == ERGO_ADV && !ergo_holds_word(phrase, ERGO_WORD_NOT_A_DETAIL) &&
        (it.frame.part == ERGO_VERB || !ergo_starts_with(phrase, ERGO_WORD_PLAIN_ADVERB));
    /* What was done last week has been done. */
    const bool dated = tells_of_event(&it, setting) && phrase->count <= 2 &&
                       ergo_word_is(phrase->words->text, ERGO_WORD_OPENS_PAST_TIME);
    const bool habit = ergo_lexeme_is(phrase->words, "every") && ergo_is_factual(reader, setting);
    const bool detail = manner || dated || habit ||
                        ergo_starts_with(phrase, ERGO_WORD_INTENSIFIER) ||
                        ergo_lexeme_is(phrase->words, "this");
    const char *written = ergo_written(reader, phrase);
    const char *name = phrase->words->text;
    for (size_t i = 1; i < phrase->count; i++)
        name = ergo_arena_format(reader->arena, "%s %s", name, phrase->words[i].text);
    ergo_add_role(reader, &it.frame, (ergo_role){name, NULL, !detail, written});
    return fill(reader, it, setting);
}

static const ergo_formula *fill_opaque(ergo_reader *reader, filling it, ergo_setting setting,
                                       const char *word, const ergo_chart_phrase *phrase)
{
    /* Whoever opened the case to clean it, opened it. */
    const ergo_role *object = ergo_frame_role(&it.frame, "object");
    const bool purpose = strcmp(word, "to") == 0 && it.frame.tense == ERGO_OVER && !it.passive &&
                         object && object->filler->definite && !object->filler->person &&
                         !ergo_word_is(it.frame.head, ERGO_WORD_TAKES_INFINITIVE) &&
                         !ergo_frame_is(&it.frame, "need") &&
                         !ergo_word_is(object->filler->head, ERGO_WORD_CREDENTIAL);
    it.role = (ergo_role){ergo_arena_format(reader->arena, "%s doing", word), NULL, !purpose, word};
    ergo_referent *words = ergo_opaque_referent(reader, phrase, setting.subject);
    return words ? fill_role(reader, words, setting, &it) : ergo_true();
}

static bool is_rule_verb(const filling *it)
{
    return ergo_word_is(it->frame.head, ERGO_WORD_RULE_VERB);
}

static const ergo_formula *fill_preposition(ergo_reader *reader, filling it, ergo_setting setting,
                                            const ergo_chart_phrase *phrase)
{
    const ergo_chart_phrase *object = phrase->parts[1];
    const char *word =
        phrase->parts[0]->count == 1 ? phrase->words->text : ergo_written(reader, phrase->parts[0]);
    reader->failed |= strcmp(word, "until") == 0 && !setting.condition && !setting.modality;
    /* "two of Ann, Bo and Cy" is said of none of them. */
    reader->failed |= strcmp(word, "of") == 0 && it.amounts[0] && ergo_is_joined(object);
    const bool alone = ergo_frame_is(&it.frame, "be") && it.frame.n_roles == 1;
    if (strcmp(word, "without") == 0 && !it.without &&
        (!it.passive || setting.negated || setting.none) &&
        (setting.negated || setting.none || setting.modality == ERGO_DOES)) {
        it.without = object;
        const ergo_chart_phrase *next = it.next < it.count ? it.complements[it.next].phrase : NULL;
        if (next && ergo_lexeme_is(next->words, "from") &&
            ergo_word_is(object->words[object->count - 1].text, ERGO_WORD_CREDENTIAL))
            it.giver = it.complements[it.next++].phrase;
        return fill(reader, it, setting);
    }
    if (object->category != ERGO_NP)
        return fill_opaque(reader, it, setting, word, object);
    if (!alone && ergo_lexeme_is(object->words, "us") && !object->words->capital &&
        ergo_word_is(word, ERGO_WORD_BEFORE_IDLE_US))
        return fill(reader, it, setting);

    if (strcmp(word, "as") == 0 && it.count == 1 && ergo_word_is(it.frame.head, ERGO_WORD_IS_A)) {
        setting.auxiliary = NULL;
        return ergo_read_is_a(reader, object, setting, NULL);
    }

    if (alone && strcmp(word, "on") == 0 && object->count == 2 &&
        object->construction == ERGO_NP_DETERMINED && object->parts[1]->use &&
        ergo_word_is(object->words[1].text, ERGO_WORD_BODY_OF_WORKERS))
        return ergo_nominal_describe(reader, &(ergo_nominal){.head = object->parts[1]},
                                     setting.subject, setting);
    if (alone && strcmp(word, "on") == 0 && object->count == 2 &&
        ergo_lexeme_is(object->words, "the") &&
        ergo_word_is(object->words[1].text, ERGO_WORD_HAS_MEMBERS))
        return ergo_is_member(reader, object->words[1].text, setting);
    if (ergo_word_is(word, ERGO_WORD_INSIDE) && ergo_starts_with(object, ERGO_WORD_DEFINITE)) {
        reader->last_place = phrase;
        reader->last_place_statement = reader->statement;
    }
    it.role = (ergo_role){word, NULL, alone || !ergo_word_is(word, ERGO_WORD_ADDS_DETAIL), word};
    if (alone && strcmp(word, "with") == 0) {
        it.frame = (ergo_logic_frame){"have",
                                      ERGO_VERB,
                                      setting.modality,
                                      {{"subject", setting.subject, true, ""}},
                                      1,
                                      .tense = it.frame.tense,
                                      .verb = "has",
                                      .base = "have"};
        it.role = (ergo_role){"object", NULL, true, ""};
    } else if (it.passive && strcmp(word, "by") == 0) {
        it.role.name = "subject";
    }
    /* What was done in the last minute was done. */
    const bool dated =
        tells_of_event(&it, setting) && ergo_is_factual(reader, setting) &&
        ergo_word_in(object->words[object->count - 1].text, "minute hour day week month year");
    it.role.needed |= ergo_holds_word(object, ERGO_WORD_NOT_A_DETAIL) && !dated;
    /* Whoever took all the courses in art need not have taken all the courses. */
    it.role.needed |= it.next > 1 && it.complements[it.next - 2].role &&
                      ergo_starts_with(it.complements[it.next - 2].phrase, ERGO_WORD_EVERY);
    setting.to_all = is_rule_verb(&it) && ergo_word_is(word, ERGO_WORD_BEFORE_RECIPIENT);
    /* "is there with no hat" denies the hat, not the being there. */
    if (strcmp(word, "with") == 0 && !alone && ergo_starts_with(object, ERGO_WORD_NONE))
        return ergo_reader_fail(reader);
    ergo_arena *arena = reader->arena;
    const ergo_formula *today =
        alone || it.frame.tense || setting.condition ? NULL : ergo_today_is(reader, word, object);
    const ergo_formula *said = ergo_read_noun_phrase(reader, object, ERGO_AS_OBJECT, setting,
                                                     (ergo_scope){fill_role, &it});
    if (!today)
        return said;
    /* What is so on Sundays is so now, if this is a Sunday. */
    return ergo_join(arena, ERGO_AND,
                     ergo_join(arena, ERGO_IMPLIES, today, fill(reader, it, setting)),
                     ergo_join(arena, ERGO_OR, today, said));
}

static const ergo_formula *fill_with(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                     ergo_setting setting, const void *context)
{
    filling it = *(const filling *)context;
    /* The "one" of "gets one" stands for a noun. */
    if (phrase->count == 1 && ergo_lexeme_is(phrase->words, "one") &&
        !ergo_frame_is(&it.frame, "be")) {
        it.role = (ergo_role){"object", NULL, true, ""};
        ergo_referent *kind = ergo_last_kind(reader);
        return kind ? fill_role(reader, kind, setting, &it) : ergo_true();
    }
    const ergo_chart_phrase **held = phrase->category == ERGO_ORDER      ? &it.order
                                     : phrase->construction == ERGO_ONLY ? &it.only
                                     : phrase->category == ERGO_AMOUNT ||
                                             phrase->category == ERGO_MEASURE ||
                                             phrase->category == ERGO_NUMBER
                                         ? &it.amounts[it.amounts[0] != NULL]
                                         : NULL;
    if (held) {
        reader->failed |= *held != NULL;
        *held = held == &it.only ? phrase->parts[0] : phrase;
        return fill(reader, it, setting);
    }
    if (ergo_is_joined(phrase))
        return ergo_read_joined(reader, phrase, setting, fill_with, context);
    if (phrase->construction == ERGO_DENY) {
        setting.negated = setting.general = true;
        reader->failed |= setting.modality == ERGO_MUST;
        return ergo_not(reader->arena, fill_with(reader, phrase->parts[0], setting, context));
    }
    if (phrase->construction == ERGO_INFINITIVE)
        return fill_opaque(reader, it, setting, "to", phrase->parts[0]);
    if (phrase->construction == ERGO_PAIR)
        return fill_preposition(reader, it, setting, phrase);
    return fill_word(reader, it, setting, phrase);
}

static const ergo_formula *fill(ergo_reader *reader, filling it, ergo_setting setting)
{
    if (!ergo_reader_step(reader))
        return ergo_true();
    if (it.next == it.count)
        return finish(reader, it, setting);
    const complement next = it.complements[it.next++];
    if (!next.role)
        return fill_with(reader, next.phrase, setting, &it);
    if (next.phrase->category != ERGO_NP)
        return fill_opaque(reader, it, setting, next.role, next.phrase);
    it.role = (ergo_role){next.role, NULL,
                          ergo_frame_is(&it.frame, "have") ||
                              ergo_holds_word(next.phrase, ERGO_WORD_NOT_A_DETAIL),
                          ""};
    setting.to_all = is_rule_verb(&it) && (strcmp(next.role, ERGO_RECIPIENT) == 0 ||
                                           !ergo_word_is(it.frame.head, ERGO_WORD_OF_SOME_OBJECT));
    return ergo_read_noun_phrase(reader, next.phrase, ERGO_AS_OBJECT, setting,
                                 (ergo_scope){fill_role, &it});
}

static void add_complement(ergo_reader *reader, filling *it, const ergo_chart_phrase *phrase,
                           const char *role)
{
    if (phrase && it->count == MAX_COMPLEMENTS)
        ergo_reader_fail(reader);
    else if (phrase)
        it->complements[it->count++] = (complement){phrase, role};
}

static void start_verb(ergo_reader *reader, const ergo_chart_phrase *phrase, ergo_setting setting,
                       filling *it)
{
    const ergo_chart_phrase *verb = phrase->category == ERGO_V ? phrase : phrase->parts[0];
    ergo_logic_frame *frame = &it->frame;
    frame->base = verb->use->lemma;
    if (!reader->asking && !ergo_strings_has(&reader->verbs, frame->base))
        ERGO_PUSH(reader->arena, &reader->verbs, frame->base);
    frame->head = ergo_usual_verb(reader->arena, frame->base);
    frame->verb = verb->words->text;
    it->passive = setting.after_be && !(verb->form & ERGO_FORM_ING);
    if (!frame->tense && setting.after_be && !it->passive)
        frame->tense = ERGO_UNDER_WAY;
    else if (!frame->tense && !setting.auxiliary && !it->passive &&
             (verb->form & (ERGO_FORM_PARTICIPLE | ERGO_FORM_BASE)) == ERGO_FORM_PARTICIPLE)
        frame->tense = ERGO_OVER;
    frame->roles[0].name = it->passive ? "object" : "subject";
    if (phrase->construction == ERGO_INFINITIVE) {
        add_complement(reader, it, phrase->parts[1],
                       phrase->parts[1]->form & ERGO_FORM_BASE ? "to" : "");
        return;
    }
    const ergo_chart_phrase *first = phrase->parts[1], *second = phrase->parts[2];
    if (it->passive && first) {
        reader->failed |= second || !(verb->form & ERGO_FORM_TAKES_TWO);
        frame->roles[0].name = ERGO_RECIPIENT;
    }
    add_complement(reader, it, phrase->parts[3], NULL);
    add_complement(reader, it, first, second ? ERGO_RECIPIENT : "object");
    add_complement(reader, it, second, "object");
}

static void start(ergo_reader *reader, const ergo_chart_phrase *phrase, ergo_setting setting,
                  filling *it)
{
    ergo_logic_frame *frame = &it->frame;
    if (phrase->construction == ERGO_COMPLETED) {
        start(reader, phrase->parts[0], setting, it);
        add_complement(reader, it, phrase->parts[1], NULL);
    } else if (phrase->category == ERGO_VO || phrase->category == ERGO_V) {
        start_verb(reader, phrase, setting, it);
    } else {
        const bool word = phrase->category == ERGO_ADJ || phrase->category == ERGO_ADV ||
                          phrase->category == ERGO_LISTED;
        frame->auxiliary = setting.after_be ? frame->auxiliary : "is";
        frame->part = word ? ERGO_ADJECTIVE : ERGO_VERB;
        frame->head = word ? phrase->words->text : "be";
        frame->verb = frame->base = word ? frame->head : "";
        add_complement(reader, it, word ? NULL : phrase, NULL);
    }
}

const ergo_formula *ergo_read_frame(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                    ergo_setting setting, ergo_referent *gap)
{
    filling it = {.frame = {"",
                            ERGO_VERB,
                            setting.modality,
                            {{"object", setting.subject, true, ""}},
                            1,
                            .tense = setting.tense,
                            .supposed = setting.condition,
                            .auxiliary = setting.auxiliary}};
    start(reader, phrase, setting, &it);
    /* What "stays open" or "comes on" is open, or on. */
    const ergo_chart_phrase *state =
        it.count == 1 && (!it.passive || ergo_word_is(it.frame.head, ERGO_WORD_SWITCHES)) &&
                ergo_word_is(it.frame.head, ERGO_WORD_BECOMES)
            ? it.complements->phrase
            : NULL;
    if (state && !gap && state->count == 1 &&
        (state->category == ERGO_LISTED
             ? ergo_starts_with(state, ERGO_WORD_ON_OR_OFF) && !ergo_frame_is(&it.frame, "get")
             : (state->category == ERGO_ADJ || state->category == ERGO_V) &&
                   !ergo_frame_is(&it.frame, "come") &&
                   (!setting.negated || !ergo_frame_is(&it.frame, "stay")))) {
        setting.after_be = state->category == ERGO_V;
        setting.auxiliary = setting.after_be ? "is" : NULL;
        return ergo_read_frame(reader, state, setting, NULL);
    }
    add_complement(reader, &it, setting.fronted, NULL);
    setting.fronted = NULL;
    if (gap) {
        reader->failed |= it.frame.part != ERGO_VERB || ergo_frame_is(&it.frame, "be");
        ergo_add_role(reader, &it.frame, (ergo_role){"object", gap, false, ""});
    }
    return fill(reader, it, setting);
}
