#include "core/logic/amounts.h"

#include <math.h>

#include "core/english/units.h"
#include "core/english/words.h"
#include "core/logic/nominals.h"
#include "core/logic/numerals.h"
#include "core/logic/referents.h"

#define UNIT_YEAR "year"

static void add_words(ergo_reader *reader, const ergo_chart_phrase *phrase, const char *except,
                      bool needed, ergo_logic_frame *frame)
{
    ergo_referent content = {0};
    ergo_add_content(reader, phrase, &content);
    for (size_t i = 0; i < content.words.count; i++)
        if (strcmp(content.words.items[i], except) != 0)
            ergo_add_role(reader, frame, (ergo_role){content.words.items[i], NULL, needed, ""});
}

/* Its lemma, unless only the plural is known as a unit. */
static const char *unit_name(const ergo_chart_phrase *noun)
{
    const char *lemma = noun->use->lemma, *text = noun->words->text;
    return !ergo_unit_named(lemma, strlen(lemma)) && ergo_unit_named(text, strlen(text)) ? text
                                                                                         : lemma;
}
/* Set the frame's unit and value. The other words, such as "of service", become roles. */
static void read_quantity(ergo_reader *reader, const ergo_chart_phrase *number,
                          const ergo_chart_phrase *unit, const ergo_chart_phrase *more,
                          ergo_logic_frame *frame)
{
    frame->value = number->words->value;
    frame->unit = number->words->unit;
    const ergo_chart_phrase *head = unit;
    while (head && head->category == ERGO_NOMINAL)
        head = head->parts[1];
    if (head)
        add_words(reader, unit, frame->unit ? "" : head->use->lemma, true, frame);
    if (more)
        add_words(reader, more, "", false, frame);
    if (!frame->unit)
        frame->unit = head ? unit_name(head) : "";
    frame->stated = ergo_arena_format(reader->arena, "%s%s%s", number->words->written,
                                      head && !number->words->unit ? " " : "",
                                      head && !number->words->unit ? head->words->written : "");
}

static void read_tail(ergo_reader *reader, const ergo_chart_phrase *quantity,
                      ergo_logic_frame *frame)
{
    const ergo_lexeme *last = &quantity->words[quantity->count - 1];
    const bool age = ergo_lexeme_is(last, "old") || ergo_lexeme_is(last, "age");
    if (quantity->category == ERGO_QUANTITY && quantity->parts[1] && quantity->parts[2] &&
        ergo_word_is(quantity->parts[1]->words[quantity->parts[1]->count].text,
                     ERGO_WORD_IN_ADVANCE)) {
        ergo_add_role(reader, frame, (ergo_role){"advance", NULL, true, ""});
    } else if (ergo_word_is(last->text, ERGO_WORD_IDLE_AFTER_AMOUNT)) {
        return;
    } else if (age && strcmp(frame->unit, "year") == 0) {
        frame->unit = "";
        frame->n_roles -= strcmp(frame->roles[frame->n_roles - 1].name, "age") == 0;
    } else if (ergo_word_is(last->text, ERGO_WORD_AFTER_AMOUNT) ||
               ergo_lexeme_is(last, "advance")) {
        const bool size = ergo_word_degree(last->text).dimension != ERGO_DIMENSION_TIME &&
                          ergo_word_degree(last->text).form;
        ergo_add_role(reader, frame, (ergo_role){last->text, NULL, !size, ""});
    }
}

static ergo_comparison bound_of(const ergo_chart_phrase *bound)
{
    if (ergo_phrase_is(bound->words, bound->count, ERGO_WORD_AT_LEAST))
        return ERGO_AT_LEAST;
    if (ergo_phrase_is(bound->words, bound->count, ERGO_WORD_AT_MOST) ||
        ergo_holds_word(bound, ERGO_WORD_IN_THE_LAST))
        return ERGO_AT_MOST;
    int direction = 0;
    for (size_t i = 0; i < bound->count && !direction; i++)
        direction = ergo_word_degree(bound->words[i].text).direction;
    if (!direction)
        return ERGO_EQUAL;
    if (ergo_word_is(bound->words->text, ERGO_WORD_NO_OR_NOT))
        return direction > 0 ? ERGO_AT_MOST : ERGO_AT_LEAST;
    if (ergo_holds_word(bound, ERGO_WORD_AND_OR))
        return direction > 0 ? ERGO_AT_LEAST : ERGO_AT_MOST;
    return direction > 0 ? ERGO_MORE : ERGO_LESS;
}

bool ergo_is_point_in_time(const ergo_logic_frame *frame)
{
    return strcmp(frame->unit, ERGO_UNIT_CLOCK) == 0 || strcmp(frame->unit, ERGO_UNIT_DATE) == 0 ||
           strcmp(frame->unit, UNIT_YEAR) == 0;
}

static void read_preposition(ergo_reader *reader, const char *word, bool factual,
                             ergo_logic_frame *frame)
{
    const bool before = strcmp(word, "before") == 0, after = strcmp(word, "after") == 0;
    const bool by = strcmp(word, "by") == 0;
    if (!*frame->unit && frame->value >= 1500 && frame->value <= 2200 &&
        (before || after || by || strcmp(word, "in") == 0))
        frame->unit = UNIT_YEAR;
    const bool bounds =
        ergo_is_point_in_time(frame) ? before || after || by : before || (after && !factual);
    if (bounds && frame->comparison == ERGO_EQUAL)
        frame->comparison = before ? ERGO_LESS : by ? ERGO_AT_MOST : ERGO_MORE;
    else if (by || (strcmp(word, "to") == 0 && strcmp(frame->head, "be") != 0) ||
             strcmp(word, "since") == 0)
        ergo_add_role(reader, frame, (ergo_role){word, NULL, true, ""});
    /* "After two years" may count the second anniversary. */
    reader->failed |= bounds && !ergo_is_point_in_time(frame) && reader->asking;
}

/* Under "may" the amount is a limit: "up to 5" sets it, and "may borrow 3" asks that it reach 3. */
static const ergo_formula *read_limit(ergo_reader *reader, ergo_logic_frame frame,
                                      ergo_setting setting)
{
    const bool granted = !setting.negated && !setting.none && !setting.condition && !reader->asking;
    reader->partial = true;
    if (frame.comparison == ERGO_EQUAL || (frame.comparison == ERGO_AT_MOST && !granted))
        frame.comparison = ERGO_AT_LEAST;
    else if (frame.comparison == ERGO_AT_MOST)
        frame.comparison = ERGO_EQUAL;
    else if (frame.comparison != ERGO_MORE || granted)
        return ergo_reader_fail(reader);
    if (frame.comparison == ERGO_AT_LEAST && (ergo_is_point_in_time(&frame) || !*frame.unit) &&
        !reader->asking)
        return ergo_reader_fail(reader);
    return ergo_atom(reader->arena, &frame);
}

static const ergo_formula *read_range(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                      ergo_logic_frame frame, ergo_setting setting)
{
    ergo_arena *arena = reader->arena;
    ergo_logic_frame low = frame, high = frame;
    const ergo_chart_phrase *from = phrase->parts[1], *to = phrase->parts[2];
    read_quantity(reader, to->parts[0], to->parts[1], to->parts[2], &high);
    read_quantity(reader, from->parts[0], from->parts[1] ? from->parts[1] : to->parts[1],
                  to->parts[2], &low);
    read_tail(reader, to, &high);
    read_tail(reader, to, &low);
    low.unit = ergo_unit_convert(low.unit, &low.value);
    high.unit = ergo_unit_convert(high.unit, &high.value);
    if (strcmp(low.unit, high.unit) != 0 || setting.modality == ERGO_MAY || low.value > high.value)
        return ergo_reader_fail(reader);
    const ergo_formula *ways[2];
    for (int strict = 0; strict < 2; strict++) {
        low.comparison = strict ? ERGO_MORE : ERGO_AT_LEAST;
        high.comparison = strict ? ERGO_LESS : ERGO_AT_MOST;
        low.amount = ergo_arena_format(arena, "%s %s", strict ? "over" : "at least",
                                       ergo_written(reader, from));
        high.amount = ergo_arena_format(arena, "%s %s", strict ? "under" : "at most",
                                        ergo_written(reader, to));
        ways[strict] = ergo_join(arena, ERGO_AND, ergo_atom(arena, &low), ergo_atom(arena, &high));
    }
    return ergo_word_within(phrase->words, phrase->count, "inclusive") ||
                   !ergo_holds_word(phrase, ERGO_WORD_BETWEEN)
               ? ways[0]
               : ergo_join(arena, ERGO_VAGUE, ways[0], ways[1]);
}

const ergo_formula *ergo_read_threshold(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                        ergo_logic_frame frame, ergo_setting setting)
{
    const bool bare_of = frame.amount && ergo_lexeme_is(phrase->words, "of");
    const char *written =
        ergo_phrase_written(reader->arena, phrase->words + bare_of, phrase->count - bare_of);
    frame.amount =
        frame.amount ? ergo_arena_format(reader->arena, "%s %s", frame.amount, written) : written;
    const char *preposition = "";
    for (; phrase->construction == ERGO_SAME; phrase = phrase->parts[0])
        preposition = phrase->words->text;
    const bool bare = phrase->category != ERGO_AMOUNT;
    const ergo_chart_phrase *bound = bare ? NULL : phrase->parts[0];
    const ergo_chart_phrase *quantity = bare ? phrase : phrase->parts[1];
    if (bound &&
        (ergo_holds_word(bound, ERGO_WORD_BETWEEN) || ergo_holds_word(bound, ERGO_WORD_RANGE_FROM)))
        return read_range(reader, phrase, frame, setting);
    if (quantity->category == ERGO_NUMBER)
        read_quantity(reader, quantity, bare ? NULL : phrase->parts[2], NULL, &frame);
    else
        read_quantity(reader, quantity->parts[0], quantity->parts[1], quantity->parts[2], &frame);
    read_tail(reader, quantity, &frame);
    if (bound && ergo_holds_word(bound, ERGO_WORD_IN_THE_LAST)) {
        reader->failed |=
            !ergo_word_is(frame.unit, ERGO_WORD_TIME_NOUN) && strcmp(frame.unit, "hour") != 0;
        ergo_add_role(reader, &frame, (ergo_role){"ago", NULL, true, ""});
    }
    if (strcmp(frame.unit, "year") == 0 &&
        ((bound && ergo_holds_word(bound, ERGO_WORD_OF_AGE)) || strcmp(preposition, "aged") == 0))
        frame.unit = "";
    frame.unit = ergo_unit_convert(frame.unit, &frame.value);
    frame.value = round(frame.value * 1e4) / 1e4;

    /* Whoever has two children has one, in a sense. */
    reader->failed |= reader->asking && !bound && strcmp(frame.base, "have") == 0 &&
                      ergo_lexeme_is(quantity->words, "one");
    /* "The two bags weigh 30 kg" may be said of each, or of the pair. */
    reader->failed |= frame.roles->filler->counted;
    const bool exceeds = frame.comparison == ERGO_MORE;
    frame.comparison = bound ? bound_of(bound) : exceeds ? ERGO_MORE : ERGO_EQUAL;
    read_preposition(reader, preposition,
                     !setting.condition && !setting.conditional && !setting.modal, &frame);
    if (setting.modality == ERGO_MAY)
        return read_limit(reader, frame, setting);
    const ergo_formula *exact = ergo_atom(reader->arena, &frame);
    if (frame.comparison != ERGO_EQUAL || bound || ergo_is_point_in_time(&frame) ||
        !(setting.condition || setting.negated || setting.modality == ERGO_MUST))
        return exact;
    /* "If you have three points" may be meant of four as well. */
    frame.comparison = ERGO_AT_LEAST;
    const ergo_formula *at_least = ergo_atom(reader->arena, &frame);
    /* Whoever has served twelve years has served ten. */
    return setting.condition && setting.tense == ERGO_OVER &&
                   (!*preposition || strcmp(preposition, "for") == 0) &&
                   strcmp(frame.unit, "months") == 0
               ? at_least
               : ergo_join(reader->arena, ERGO_VAGUE, exact, at_least);
}

/* "has worked for the firm for 3 years" and "has been with us for 3 years" give years of service.
 */
static bool is_length_of_service(const ergo_logic_frame *frame, const ergo_chart_phrase *amount)
{
    const ergo_lexeme *last = &amount->words[amount->count - 1];
    const bool with_employer =
        frame->n_roles == 2 && frame->roles[1].filler &&
        (frame->roles[1].filler->definite || frame->roles[1].filler->fixed) &&
        frame->roles[1].filler->words.count == 1 &&
        ergo_word_is(frame->roles[1].filler->head, ERGO_WORD_EMPLOYER);
    if (frame->tense != ERGO_OVER || !ergo_holds_word(amount, ERGO_WORD_YEARS_OR_MONTHS) ||
        ergo_word_is(last->text, ERGO_WORD_AFTER_AMOUNT))
        return false;
    return ergo_word_is(frame->head, ERGO_WORD_SERVES)
               ? frame->n_roles == 1 || with_employer
               : with_employer && ergo_word_in(frame->head, "be have");
}

ergo_logic_frame ergo_frame_measured(ergo_arena *arena, ergo_logic_frame frame,
                                     const ergo_chart_phrase *amount)
{
    const char *attribute = NULL;
    if (is_length_of_service(&frame, amount)) {
        frame.head = "be";
        frame.auxiliary = "has";
        frame.verb = frame.base = "served";
        frame.roles[1] = ergo_word_role(arena, "service", false, "");
        frame.n_roles = 2;
    }
    const ergo_role *object = ergo_frame_role(&frame, "object");
    if (ergo_frame_is(&frame, "have") && object && frame.n_roles == 2 && *object->filler->head) {
        attribute = object->filler->noun;
        frame.head = object->filler->head;
        for (size_t i = 1; i < object->filler->words.count && frame.n_roles < ERGO_MAX_ROLES; i++)
            frame.roles[frame.n_roles++] =
                ergo_word_role(arena, object->filler->words.items[i], true, "");
        frame.roles[1] = frame.roles[--frame.n_roles];
    }
    /* Years of work abroad are not all years of work. */
    for (size_t i = 1; i < frame.n_roles; i++)
        frame.roles[i].needed |= ergo_word_is(frame.roles[i].name, ERGO_WORD_PLAIN_ADVERB) ||
                                 (strcmp(frame.roles[i].name, "in") == 0 && frame.roles[i].filler &&
                                  frame.roles[i].filler->sort == ERGO_KIND);
    const ergo_referent *subject = frame.roles->filler;
    const bool level = frame.n_roles == 1 && strcmp(frame.roles->name, "subject") == 0 &&
                       !subject->person && !subject->named &&
                       (ergo_word_is(frame.head, ERGO_WORD_DISPLAYS) ||
                        (ergo_word_is(frame.head, ERGO_WORD_CROSSES) &&
                         ergo_word_is(amount->words->text, ERGO_WORD_BEFORE_LEVEL)));
    if (level || ergo_word_is(frame.head, ERGO_WORD_LIGHT_MEASURE) ||
        (ergo_frame_is(&frame, "have") && !object) || ergo_word_is(frame.head, ERGO_WORD_EXCEEDS)) {
        frame.comparison = ergo_word_is(frame.head, ERGO_WORD_EXCEEDS) ? ERGO_MORE : ERGO_EQUAL;
        frame.head = "be";
    }
    ergo_referent *about = frame.roles[0].filler;
    if (ergo_frame_is(&frame, "be") && about->owner && about->words.count == 1 &&
        ergo_word_is(about->head, ERGO_WORD_ATTRIBUTE)) {
        attribute = about->noun;
        frame.head = ergo_word_is(about->head, ERGO_WORD_LIGHT_MEASURE) ? "be" : about->head;
        frame.roles[0].filler = about->owner;
    }
    if (attribute) {
        frame.auxiliary = frame.modality ? frame.auxiliary : NULL;
        frame.verb = frame.base = "have";
        frame.amount = ergo_arena_format(arena, "a %s of", attribute);
    }
    if (ergo_frame_is(&frame, "be") || attribute)
        frame.roles[0].name = "subject";
    frame.part = ERGO_VERB;
    return frame;
}

const ergo_formula *ergo_read_things_counted(ergo_reader *reader, const ergo_chart_phrase *amount,
                                             ergo_logic_frame frame, ergo_setting setting)
{
    const ergo_chart_phrase *quantity = amount->parts[1];
    if (!ergo_is_factual(reader, setting) || frame.part != ERGO_VERB ||
        ergo_frame_is(&frame, "be") || ergo_frame_role(&frame, "object") ||
        amount->category != ERGO_AMOUNT || amount->construction != ERGO_PAIR || amount->parts[0] ||
        !quantity->parts[1] || quantity->parts[2] || quantity->words->unit ||
        quantity->words->value < 1)
        return ergo_true();
    const ergo_nominal nominal = ergo_nominal_of(reader, quantity->parts[1]);
    const char *noun = nominal.head->use->lemma;
    if (ergo_unit_convert(noun, &(double){1}) != noun || ergo_word_is(noun, ERGO_WORD_TIME_NOUN) ||
        !ergo_granted_kind(reader, &(ergo_referent){.head = noun}))
        return ergo_true();
    ergo_referent draft = ergo_nominal_draft(reader, &nominal, quantity->parts[1]);
    draft.sort = ERGO_KIND;
    frame.implied = true;
    ergo_add_role(reader, &frame,
                  (ergo_role){"object", ergo_referent_keep(reader, &draft), false, ""});
    return reader->failed ? ergo_true() : ergo_atom(reader->arena, &frame);
}
