#include "core/logic/places.h"

#include "core/logic/noun_phrases.h"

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

static void read_adjective(const char *plain, bool less, ergo_place *place)
{
    ergo_degree degree = ergo_word_degree(plain);
    if (strcmp(plain, "new") == 0)
        degree = ergo_word_degree("young");
    else if (strcmp(plain, "expensive") == 0)
        degree = ergo_word_degree("costly");
    const char *axis = degree.dimension < ERGO_COUNT(axes) ? axes[degree.dimension] : NULL;
    place->axis = axis ? axis : plain;
    place->reversed = less != (axis && degree.direction < 0);
    place->graded = true;
}

/* The last word that gives a direction counts: "right after" is no "right". */
static ergo_place read_words(const ergo_phrase *phrase)
{
    ergo_place place = {.axis = ""};
    for (size_t i = 0; i < phrase->count; i++) {
        const ergo_lexeme *word = &phrase->words[i];
        const bool by_adverb = i && (ergo_word_is(word[-1].text, ERGO_WORD_MORE_OR_LESS) ||
                                     ergo_word_is(word[-1].text, ERGO_WORD_MOST_OR_LEAST));
        if (word->ordinal || word->is_number)
            place.places = word->ordinal ? word->ordinal : (long)ERGO_MIN(word->value, 1000);
        if (by_adverb || word->degree)
            read_adjective(by_adverb ? word->text : word->plain, by_adverb && *word[-1].text == 'l',
                           &place);
        for (size_t p = 0; p < ERGO_COUNT(poles); p++)
            if (ergo_word_is(word->text, poles[p].class) &&
                !(ergo_lexeme_is(word, "end") && *place.axis))
                place = (ergo_place){0, poles[p].axis, poles[p].reversed, false, place.places};
    }
    return place;
}

static const ergo_formula *compare_with(ergo_reader *reader, ergo_referent *other,
                                        ergo_setting setting, const void *context)
{
    (void)setting;
    ergo_frame frame = *(const ergo_frame *)context;
    ergo_add_role(reader, &frame, (ergo_role){"than", other, true, frame.amount});
    frame.amount = NULL;
    return ergo_atom(reader->arena, &frame);
}

static const ergo_formula *relate(ergo_reader *reader, const ergo_phrase *other,
                                  ergo_setting setting, const ergo_frame *frame)
{
    return ergo_read_noun_phrase(reader, other, ERGO_AS_OBJECT, setting,
                                 (ergo_scope){compare_with, frame});
}

static const ergo_formula *read_between(ergo_reader *reader, const ergo_phrase *phrase,
                                        ergo_setting setting, ergo_frame frame)
{
    ergo_arena *arena = reader->arena;
    const ergo_formula *readings[2];
    for (long places = 0; places < 2; places++) {
        const ergo_formula *ways[2] = {ergo_true(), ergo_true()};
        for (size_t i = 0; i < 4; i++) {
            frame.place = (ergo_place){ERGO_BEFORE, "", i % 2 != i / 2, false, places};
            frame.amount = frame.place.reversed ? "after" : "before";
            ways[i / 2] = ergo_join(arena, ERGO_AND, ways[i / 2],
                                    relate(reader, phrase->parts[1 + i % 2], setting, &frame));
        }
        readings[places] = ergo_join(arena, ERGO_OR, ways[0], ways[1]);
    }
    return phrase->parts[0]->count > 1 ? readings[0]
                                       : ergo_join(arena, ERGO_VAGUE, readings[0], readings[1]);
}

static const ergo_formula *read_rank(ergo_reader *reader, const ergo_phrase *rank, ergo_frame frame)
{
    ergo_arena *arena = reader->arena;
    if (ergo_holds_word(rank, ERGO_WORD_AT_AN_END)) {
        frame.place = (ergo_place){ERGO_NTH_PLACE, "", false, false, 1};
        frame.amount = "at the start";
        const ergo_formula *first = ergo_atom(arena, &frame);
        frame.place.reversed = true;
        frame.amount = "at the end";
        return ergo_join(arena, ERGO_OR, first, ergo_atom(arena, &frame));
    }
    const bool middle = ergo_holds_word(rank, ERGO_WORD_IN_THE_MIDDLE);
    frame.place.placing = middle ? ERGO_MIDDLE : ERGO_NTH_PLACE;
    frame.place.places = ERGO_MAX(frame.place.places, 1);
    return ergo_atom(arena, &frame);
}

const ergo_formula *ergo_read_place(ergo_reader *reader, const ergo_phrase *phrase,
                                    ergo_setting setting, const void *frame)
{
    if (ergo_is_joined(phrase))
        return ergo_read_joined(reader, phrase, setting, ergo_read_place, frame);
    const ergo_phrase *words = phrase->parts[0];
    ergo_frame placed = *(const ergo_frame *)frame;
    if (phrase->category == ERGO_NP) {
        placed.place = (ergo_place){ERGO_NTH_PLACE, ERGO_AXIS_TIME, false, false,
                                    ergo_word_rank(phrase->words->text, ERGO_WORD_WEEKDAY)};
        placed.amount = ergo_arena_format(reader->arena, "on %s", phrase->words->written);
        return phrase->count == 1 && placed.place.places ? ergo_atom(reader->arena, &placed)
                                                         : ergo_reader_fail(reader);
    }
    if (words->category == ERGO_LISTED)
        return read_between(reader, phrase, setting, placed);
    placed.place = read_words(words);
    placed.amount = ergo_written(reader, words->category != ERGO_RELATION ? phrase : words);
    if (strcmp(placed.place.axis, ERGO_AXIS_DOWN) == 0 &&
        ergo_word_is(placed.head, ERGO_WORD_RANKING_VERB))
        placed.place.axis = ERGO_AXIS_TIME;
    if (words->category != ERGO_RELATION)
        return read_rank(reader, words, placed);
    placed.place.placing = ERGO_BEFORE;
    if (ergo_holds_word(words, ERGO_WORD_NEXT_TO))
        placed.place = (ergo_place){ERGO_BESIDE, "", false, false, 1};
    else if (words->count > 1 && ergo_starts_with(words, ERGO_WORD_IMMEDIATELY) &&
             !ergo_lexeme_is(&words->words[1], "of"))
        placed.place.places = 1;
    return relate(reader, phrase->parts[1], setting, &placed);
}
