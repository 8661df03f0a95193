#include "core/logic/places.h"

#include "core/logic/noun_phrases.h"
#include "core/logic/uses.h"

static const struct {
    ergo_word_class class;
    const char *axis;
    bool reversed;
} poles[] = {
    {ERGO_WORD_POLE_FIRST, ERGO_AXIS_TIME, false},  {ERGO_WORD_POLE_LAST, ERGO_AXIS_TIME, true},
    {ERGO_WORD_POLE_LEFT, ERGO_AXIS_ACROSS, false}, {ERGO_WORD_POLE_RIGHT, ERGO_AXIS_ACROSS, true},
    {ERGO_WORD_POLE_TOP, ERGO_AXIS_DOWN, false},    {ERGO_WORD_POLE_BOTTOM, ERGO_AXIS_DOWN, true},
};

/* The dimensions whose adjectives all rank things in one way. Any other adjective is its own axis.
 */
static const char *const axes[] = {
    [ERGO_DIMENSION_SIZE] = "size",       [ERGO_DIMENSION_LENGTH] = "height",
    [ERGO_DIMENSION_HEIGHT] = "height",   [ERGO_DIMENSION_WEIGHT] = "weight",
    [ERGO_DIMENSION_SPEED] = "speed",     [ERGO_DIMENSION_AGE] = "age",
    [ERGO_DIMENSION_PRICE] = "price",     [ERGO_DIMENSION_WEALTH] = "wealth",
    [ERGO_DIMENSION_QUALITY] = "quality", [ERGO_DIMENSION_TEMPERATURE] = "heat",
};

static void read_adjective(const char *plain, bool less, ergo_logic_place *place)
{
    ergo_degree degree = ergo_word_degree(plain);
    if (strcmp(plain, "quick") == 0)
        degree = ergo_word_degree("fast");
    else if (strcmp(plain, "new") == 0)
        degree = ergo_word_degree("young");
    else if (strcmp(plain, "expensive") == 0)
        degree = ergo_word_degree("costly");
    const char *axis = degree.dimension < ERGO_COUNT(axes) ? axes[degree.dimension] : NULL;
    place->axis = axis ? axis : plain;
    place->reversed = less != (axis && degree.direction < 0);
    place->graded = true;
}

/* The last word that gives a direction counts: "right after" is no "right". */
static ergo_logic_place read_words(ergo_arena *arena, const ergo_chart_phrase *phrase)
{
    ergo_logic_place place = {.axis = ""};
    for (size_t i = 0; i < phrase->count; i++) {
        const ergo_lexeme *word = &phrase->words[i];
        const bool by_adverb = i && (ergo_word_is(word[-1].text, ERGO_WORD_MORE_OR_LESS) ||
                                     ergo_word_is(word[-1].text, ERGO_WORD_MOST_OR_LEAST));
        if (word->ordinal || word->is_number)
            place.places = word->ordinal ? word->ordinal : (long)ERGO_MIN(word->value, 1000);
        const size_t size = strlen(word->text);
        const bool ly = size > 4 && strcmp(word->text + size - 2, "ly") == 0 &&
                        !ergo_use_as(word, ERGO_ADJECTIVE);
        if (by_adverb || word->degree)
            read_adjective(by_adverb ? ergo_arena_text(arena, word->text, ly ? size - 2 : size)
                                     : word->plain,
                           by_adverb && *word[-1].text == 'l', &place);
        for (size_t p = 0; p < ERGO_COUNT(poles); p++)
            if (ergo_word_is(word->text, poles[p].class) &&
                !(ergo_lexeme_is(word, "end") && *place.axis))
                place =
                    (ergo_logic_place){0, poles[p].axis, poles[p].reversed, false, place.places};
    }
    return place;
}

static const ergo_formula *compare_with(ergo_reader *reader, ergo_referent *other,
                                        ergo_setting setting, const void *context)
{
    (void)setting;
    ergo_logic_frame frame = *(const ergo_logic_frame *)context;
    ergo_add_role(reader, &frame, (ergo_role){"than", other, true, frame.amount});
    frame.amount = NULL;
    return ergo_atom(reader->arena, &frame);
}

static const ergo_formula *relate(ergo_reader *reader, const ergo_chart_phrase *other,
                                  ergo_setting setting, const ergo_logic_frame *frame)
{
    /* The "painting" of "before painting" is one thing, as it would be as a subject. */
    const bool one = other->construction == ERGO_NP_BARE && other->count == 1 &&
                     !other->words->capital && !(other->form & ERGO_FORM_PLURAL) &&
                     setting.subject && setting.subject->sort == ERGO_INDIVIDUAL &&
                     !setting.subject->person;
    return ergo_read_noun_phrase(reader, other, one ? ERGO_AS_OWNER : ERGO_AS_OBJECT, setting,
                                 (ergo_scope){compare_with, frame});
}

static const ergo_formula *read_between(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                        ergo_setting setting, ergo_logic_frame frame)
{
    ergo_arena *arena = reader->arena;
    const ergo_formula *readings[2];
    for (long places = 0; places < 2; places++) {
        const ergo_formula *ways[2] = {ergo_true(), ergo_true()};
        for (size_t i = 0; i < 4; i++) {
            frame.place = (ergo_logic_place){ERGO_BEFORE, "", i % 2 != i / 2, false, places};
            frame.amount = frame.place.reversed ? "after" : "before";
            ways[i / 2] = ergo_join(arena, ERGO_AND, ways[i / 2],
                                    relate(reader, phrase->parts[1 + i % 2], setting, &frame));
        }
        readings[places] = ergo_join(arena, ERGO_OR, ways[0], ways[1]);
    }
    return phrase->parts[0]->count > 1 ? readings[0]
                                       : ergo_join(arena, ERGO_VAGUE, readings[0], readings[1]);
}

/* "No later than third" is one of the first three places, and "no earlier" none of the first two.
 */
static const ergo_formula *read_bound(ergo_reader *reader, const ergo_chart_phrase *rank,
                                      ergo_logic_frame frame)
{
    ergo_arena *arena = reader->arena;
    const bool early = ergo_word_within(rank->words, rank->count, "later");
    const long last = ERGO_MIN(frame.place.places, (long)ERGO_MAX_ORDER_SIZE) - !early;
    const ergo_formula *any = NULL;
    for (long place = 1; place <= last; place++) {
        frame.place = (ergo_logic_place){ERGO_NTH_PLACE, ERGO_AXIS_TIME, false, false, place};
        frame.amount = ergo_arena_format(arena, "in place %ld", place);
        any = any ? ergo_join(arena, ERGO_OR, any, ergo_atom(arena, &frame))
                  : ergo_atom(arena, &frame);
    }
    return !any ? ergo_reader_fail(reader) : early ? any : ergo_not(arena, any);
}

static const ergo_formula *read_rank(ergo_reader *reader, const ergo_chart_phrase *rank,
                                     ergo_logic_frame frame)
{
    if (ergo_holds_word(rank, ERGO_WORD_NO_LATER_OR_EARLIER))
        return read_bound(reader, rank, frame);
    frame.place.placing = ERGO_NTH_PLACE;
    frame.place.places = ERGO_MAX(frame.place.places, 1);
    if (ergo_holds_word(rank, ERGO_WORD_AT_AN_END))
        frame.place = (ergo_logic_place){ERGO_AT_END, "", false, false, 0};
    else if (ergo_holds_word(rank, ERGO_WORD_IN_THE_MIDDLE))
        frame.place.placing = ERGO_MIDDLE;
    return ergo_atom(reader->arena, &frame);
}

/* In "earns more than" and "sold the most cars" the verb says what is compared. In "has a higher
 * score" the noun does. */
static void read_verb_and_noun(ergo_reader *reader, const ergo_chart_phrase *words,
                               ergo_logic_frame *frame)
{
    static const char *const adjectives[][2] = {{"cost", "costly"}, {"weigh", "heavy"}};
    const ergo_lexeme *first = words->words, *last = first + words->count - 1;
    last -= ergo_lexeme_is(last, "than");
    const bool much = ergo_word_is(first->text, ERGO_WORD_MORE_OR_LESS) ||
                      ergo_word_is(first->text, ERGO_WORD_MOST_OR_LEAST);
    const ergo_word_use *noun =
        last > first && !ergo_use_as(last, ERGO_ADJECTIVE) && !ergo_use_as(last, ERGO_ADVERB)
            ? ergo_use_as(last, ERGO_NOUN)
            : NULL;
    if (much && (last == first || noun)) {
        const char *axis = frame->head;
        for (size_t i = 0; i < ERGO_COUNT(adjectives); i++)
            axis = strcmp(axis, adjectives[i][0]) == 0 ? adjectives[i][1] : axis;
        reader->failed |= strcmp(axis, "be") == 0 || frame->part != ERGO_VERB;
        read_adjective(axis, *first->text != 'm', &frame->place);
        frame->head = "be";
        if (noun)
            ergo_add_role(reader, frame, (ergo_role){noun->lemma, NULL, true, ""});
    } else if (noun && last[-1].degree && !ergo_holds_word(words, ERGO_WORD_ORDERED_AS) &&
               !ergo_word_is(noun->lemma, ERGO_WORD_PLACE_NOUN)) {
        reader->failed |= strcmp(frame->head, "have") != 0 && strcmp(frame->head, "get") != 0;
        frame->head = noun->lemma;
    }
    if (strcmp(frame->place.axis, ERGO_AXIS_DOWN) == 0 &&
        ergo_word_is(frame->head, ERGO_WORD_RANKING_VERB))
        frame->place.axis = ERGO_AXIS_TIME;
    if (strcmp(frame->head, "bear") == 0 &&
        (!*frame->place.axis || strcmp(frame->place.axis, ERGO_AXIS_TIME) == 0))
        read_adjective("old", frame->place.reversed, &frame->place);
}

const ergo_formula *ergo_read_place(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                    ergo_setting setting, const void *frame)
{
    if (ergo_is_joined(phrase))
        return ergo_read_joined(reader, phrase, setting, ergo_read_place, frame);
    const ergo_chart_phrase *words = phrase->parts[0];
    ergo_logic_frame placed = *(const ergo_logic_frame *)frame;
    if (words->category == ERGO_LISTED)
        return read_between(reader, phrase, setting, placed);
    placed.place = read_words(reader->arena, words);
    placed.amount = ergo_written(reader, words->category != ERGO_RELATION ? phrase : words);
    read_verb_and_noun(reader, words, &placed);
    if (words->category != ERGO_RELATION)
        return read_rank(reader, words, placed);
    placed.place.placing = ERGO_BEFORE;
    /* "Two years older" is older. */
    if (placed.place.places &&
        (placed.place.graded || !ergo_holds_word(words, ERGO_WORD_PLACE_NOUN))) {
        placed.place.places = 0;
        reader->partial = true;
    }
    if (ergo_lexeme_is(words->words, "as")) {
        /* To be as tall is to be no shorter. */
        read_adjective(words->words[1].text, true, &placed.place);
        placed.amount = ergo_arena_format(reader->arena, "less %s than", words->words[1].text);
        return ergo_not(reader->arena, relate(reader, phrase->parts[1], setting, &placed));
    }
    if (ergo_holds_word(words, ERGO_WORD_NEXT_TO))
        placed.place = (ergo_logic_place){ERGO_BESIDE, "", false, false, 1};
    else if (ergo_holds_word(words, ERGO_WORD_AWAY_FROM))
        placed.place.placing = ERGO_BESIDE;
    else if (words->count > 1 && ergo_starts_with(words, ERGO_WORD_IMMEDIATELY) &&
             !ergo_lexeme_is(&words->words[1], "of"))
        placed.place.places = 1;
    return relate(reader, phrase->parts[1], setting, &placed);
}

static const ergo_formula *space_from(ergo_reader *reader, ergo_referent *first,
                                      ergo_setting setting, const void *context)
{
    const ergo_chart_phrase *phrase = context;
    const long places = (long)ERGO_MIN(phrase->words->value, 1000) + 1;
    const ergo_logic_frame frame = {
        "be",
        ERGO_VERB,
        ERGO_DOES,
        {{"object", first, true, ""}},
        1,
        .place = {ERGO_BESIDE, "", false, false, places},
        .auxiliary = "is",
        .verb = "",
        .base = "",
        .amount = ergo_arena_format(reader->arena, "%ld places from", places)};
    return relate(reader, phrase->parts[3], setting, &frame);
}

const ergo_formula *ergo_read_spacing(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                      ergo_setting setting)
{
    /* Two women between them may not be all who are. */
    reader->failed |=
        phrase->words->unit || ergo_starts_with(phrase->parts[1], ERGO_WORD_SOME_OF_A_ROW);
    return ergo_read_noun_phrase(reader, phrase->parts[2], ERGO_AS_SUBJECT, setting,
                                 (ergo_scope){space_from, phrase});
}

void ergo_place_by_verb(const ergo_reader *reader, ergo_logic_frame *frame)
{
    const char *head = frame->head;
    const bool follows = strcmp(head, "follow") == 0 && reader->sequence;
    const bool loses = strcmp(head, "lose") == 0 && reader->race && ergo_frame_role(frame, "to");
    const bool precedes =
        strcmp(head, "precede") == 0 || (strcmp(head, "beat") == 0 && reader->race);
    const bool passive = strcmp(frame->roles->name, "object") == 0;
    const bool next =
        frame->n_roles == 3 && !frame->roles[1].filler != !frame->roles[2].filler &&
        ergo_word_is(frame->roles[1 + !frame->roles[2].filler].name, ERGO_WORD_IMMEDIATELY);
    if (strcmp(head, "win") == 0 && reader->race && !passive) {
        frame->place = (ergo_logic_place){ERGO_NTH_PLACE, ERGO_AXIS_TIME, false, false, 1};
    } else if ((next || (frame->n_roles == 2 && frame->roles[1].filler)) &&
               (follows || precedes || loses)) {
        frame->place =
            (ergo_logic_place){ERGO_BEFORE, ERGO_AXIS_TIME, !precedes != passive, false, next};
        frame->roles[1] = frame->roles[1 + !frame->roles[1].filler];
        frame->roles[1].name = "than";
        frame->n_roles = 2;
    }
}
