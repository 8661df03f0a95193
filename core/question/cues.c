#include "core/question/cues.h"

#include <string.h>

static ergo_word_set contractions(const ergo_question *q)
{
    ergo_word_set found = ergo_words_of(q, ERGO_WORD_DENIAL_WITHOUT_APOSTROPHE);
    for (size_t i = 0; i < q->words.count; i++)
        if (strstr(q->words.items[i].folded, "n't"))
            found |= ergo_word_span(i, i + 1);
    return found;
}

/* "With and without a garden" and "with a garden and without" ask for both sorts. */
static ergo_word_set both_sorts(const ergo_question *q)
{
    const ergo_word_set with = ergo_occurrences(q, "with");
    const ergo_word_set last = with ? ergo_word_span(q->words.count - 1, q->words.count) : 0;
    return ergo_occurrences(q, "without") & ergo_words_of(q, ERGO_WORD_SIDE_BY_SIDE) << 1 &
           (with << 2 | last);
}

/* Those that deny a condition, and not "not only", "or not", "no. 5" or "I don't remember". */
static ergo_word_set denials(const ergo_question *q)
{
    const ergo_word_set idle =
        ergo_words_of(q, ERGO_WORD_AFTER_IDLE_DENIAL) >> 1 | ergo_occurrences(q, "or") << 1 |
        both_sorts(q) |
        (ergo_words_of(q, ERGO_WORD_BEFORE_IDLE_DENIAL) << 1 & ~ergo_occurrences(q, "never"));
    ergo_word_set found = ergo_words_of(q, ERGO_WORD_DENIES);
    for (size_t i = 0; i < q->numbers.count; i++)
        found &= ~(ergo_place_words(q->numbers.items[i].place) >> 1);
    return (found | contractions(q)) & ~idle;
}

/* Words that start a sentence or a clause. */
static ergo_word_set openings(const ergo_question *q)
{
    ergo_word_set found = 1;
    for (size_t i = 1; i < q->words.count; i++) {
        const char *gap = q->request.question + q->words.items[i - 1].end;
        if (strcspn(gap, ",.?!:;") < q->words.items[i].start - q->words.items[i - 1].end)
            found |= ergo_word_span(i, i + 1);
    }
    return found;
}

ergo_word_set ergo_all_levels(const ergo_question *q)
{
    return ergo_words_of(q, ERGO_WORD_LEVEL_OF_HIERARCHY) &
           ergo_words_of(q, ERGO_WORD_BEFORE_ALL_LEVELS) << 1;
}

ergo_word_set ergo_ends_of_alphabet(const ergo_question *q)
{
    const ergo_word_set a = ergo_occurrences(q, "a"), z = ergo_occurrences(q, "z");
    const ergo_word_set to = ergo_occurrences(q, "to") & ((a << 1 & z >> 1) | (z << 1 & a >> 1));
    return to << 1 | to >> 1;
}

static void find_operations(ergo_question *q, ergo_word_set taken)
{
    static const struct {
        ergo_cue cue;
        ergo_word_class class;
    } classes[] = {
        {ERGO_CUE_NEGATION, ERGO_WORD_MAY_DENY},
        {ERGO_CUE_EITHER, ERGO_WORD_EITHER},
        {ERGO_CUE_BOTH, ERGO_WORD_BOTH},
        {ERGO_CUE_THAN, ERGO_WORD_THAN},
        {ERGO_CUE_COUNT, ERGO_WORD_COUNT},
        {ERGO_CUE_DISTINCT, ERGO_WORD_DISTINCT},
        {ERGO_CUE_SUM, ERGO_WORD_SUM},
        {ERGO_CUE_AVERAGE, ERGO_WORD_AVERAGE},
        {ERGO_CUE_GROUP, ERGO_WORD_GROUP},
        {ERGO_CUE_CONTAINS, ERGO_WORD_CONTAINS},
        {ERGO_CUE_STARTS, ERGO_WORD_STARTS},
        {ERGO_CUE_ENDS, ERGO_WORD_ENDS},
        {ERGO_CUE_COLUMN, ERGO_WORD_COLUMN},
        {ERGO_CUE_SORT, ERGO_WORD_SORT},
        {ERGO_CUE_VERIFY, ERGO_WORD_VERIFY},
        {ERGO_CUE_MEDIAN, ERGO_WORD_MEDIAN},
        {ERGO_CUE_PERCENT, ERGO_WORD_PERCENT},
        {ERGO_CUE_RATIO, ERGO_WORD_RATIO},
        {ERGO_CUE_DIFFERENCE, ERGO_WORD_DIFFERENCE},
        {ERGO_CUE_PLUS, ERGO_WORD_PLUS},
        {ERGO_CUE_RUNNING, ERGO_WORD_RUNNING},
        {ERGO_CUE_SAME, ERGO_WORD_SAME},
        {ERGO_CUE_SIGN, ERGO_WORD_SIGN},
        {ERGO_CUE_LEVELS, ERGO_WORD_LEVELS},
        {ERGO_CUE_EACH, ERGO_WORD_EACH},
        {ERGO_CUE_AGE, ERGO_WORD_AGE},
        {ERGO_CUE_TIMES, ERGO_WORD_MULTIPLY},
        {ERGO_CUE_YEAR, ERGO_WORD_BY_YEAR},
        {ERGO_CUE_QUARTER, ERGO_WORD_BY_QUARTER},
        {ERGO_CUE_MONTH, ERGO_WORD_BY_MONTH},
        {ERGO_CUE_WEEK, ERGO_WORD_BY_WEEK},
        {ERGO_CUE_DAY, ERGO_WORD_BY_DAY},
        {ERGO_CUE_HOUR, ERGO_WORD_BY_HOUR},
        {ERGO_CUE_MINUTE, ERGO_WORD_BY_MINUTE},
    };
    ergo_word_set *of = q->cues.of;
    for (size_t i = 0; i < ERGO_COUNT(classes); i++)
        of[classes[i].cue] = ergo_words_of(q, classes[i].class);
    const ergo_word_set opens = openings(q), ranking = ergo_ranking_words(&q->cues);
    const ergo_word_set denied = denials(q);
    of[ERGO_CUE_NEGATION] |= denied | ergo_after(ergo_words_of(q, ERGO_WORD_DENIES_WITH_THAN),
                                                 ergo_occurrences(q, "than"));
    of[ERGO_CUE_CONTAINS] |=
        ergo_occurrences(q, "in") &
        (ergo_words_of(q, ERGO_WORD_TEXT_HOLDER) >> 1 |
         ergo_after(ergo_occurrences(q, "in"), ergo_words_of(q, ERGO_WORD_BEFORE_TEXT_HOLDER)) >>
             1) &
        (q->quoted << 1 | ergo_words_of(q, ERGO_WORD_HOLDS_TEXT) << 2);
    of[ERGO_CUE_DIFFERENCE] |=
        ergo_after(ergo_occurrences(q, "many") | ergo_occurrences(q, "much"),
                   q->cues.more | q->cues.less | q->cues.older | q->cues.younger);
    of[ERGO_CUE_THAN] |= ergo_words_of(q, ERGO_WORD_OUTDOES);
    of[ERGO_CUE_LEVELS] |= ergo_all_levels(q);
    of[ERGO_CUE_COLUMN] |= opens & ~(ergo_word_set)1;
    of[ERGO_CUE_SORT] |= ergo_occurrences(q, "to") & ergo_ends_of_alphabet(q) << 1;
    of[ERGO_CUE_SORT] |= (ergo_occurrences(q, "to") & ranking << 1) |
                         (ergo_occurrences(q, "first") & (ranking << 1 | ranking << 2));
    of[ERGO_CUE_VERIFY] |= opens & ergo_words_of(q, ERGO_WORD_OPENS_YES_OR_NO);
    for (size_t cue = 0; cue < ERGO_CUES; cue++)
        of[cue] &= ~taken;
    const ergo_word_set either = ergo_occurrences(q, "or") &
                                 ~(ergo_words_of(q, ERGO_WORD_AFTER_IDLE_OR) >> 1) &
                                 ~(ergo_words_of(q, ERGO_WORD_AT_A_TIME) << 1 &
                                   ergo_words_of(q, ERGO_WORD_AFTER_AT_OR) >> 1);
    q->cues.binding = (denied | either | ergo_words_of(q, ERGO_WORD_BINDING)) & ~taken;
}

/* The words that compare or rank, in one direction. Those of age are kept apart. */
static ergo_word_set words_of_degree(const ergo_question *q, unsigned use, int direction,
                                     bool of_age)
{
    ergo_word_set found = 0;
    for (size_t i = 0; i < q->words.count; i++) {
        const ergo_degree degree = ergo_word_degree(q->words.items[i].folded);
        if (degree.uses & use && degree.direction == direction &&
            (degree.dimension == ERGO_DIMENSION_AGE) == of_age)
            found |= ergo_word_span(i, i + 1);
    }
    return found;
}

static void find_degrees(ergo_question *q, ergo_word_set taken)
{
    q->cues.greatest = words_of_degree(q, ERGO_RANKS, 1, false) & ~taken;
    q->cues.least = words_of_degree(q, ERGO_RANKS, -1, false) & ~taken;
    q->cues.oldest = words_of_degree(q, ERGO_RANKS, 1, true) & ~taken;
    q->cues.youngest = words_of_degree(q, ERGO_RANKS, -1, true) & ~taken;
    q->cues.more = words_of_degree(q, ERGO_COMPARES, 1, false) & ~taken;
    q->cues.less = words_of_degree(q, ERGO_COMPARES, -1, false) & ~taken;
    q->cues.older = words_of_degree(q, ERGO_COMPARES, 1, true) & ~taken;
    q->cues.younger = words_of_degree(q, ERGO_COMPARES, -1, true) & ~taken;
}

void ergo_find_cues(ergo_question *q)
{
    ergo_word_set taken = q->names;
    for (size_t i = 0; i < q->numbers.count; i++)
        taken |= q->numbers.items[i].hint_words;
    for (size_t i = 0; i < q->numbers.count; i++) /* "last year" ranks nothing. */
        if (q->numbers.items[i].temporal || q->numbers.items[i].is_percentage)
            taken |= ergo_place_words(q->numbers.items[i].place);
    q->cues = (ergo_cues){
        .about_time = ergo_words_of(q, ERGO_WORD_RANKS_BY_TIME) & ~taken,
        .count = ergo_after(ergo_occurrences(q, "how"), ergo_occurrences(q, "many")) ||
                 ergo_after(ergo_occurrences(q, "number"), ergo_occurrences(q, "of")) ||
                 ergo_occurrences(q, "count") & ~taken,
        .others = ergo_words_of(q, ERGO_WORD_OTHERS) & ~taken,
        .who = ergo_words_of(q, ERGO_WORD_WHO) & 3,
        .when = ergo_occurrences(q, "when") & ~taken ||
                ergo_after(ergo_words_of(q, ERGO_WORD_WHAT_OR_WHICH),
                           ergo_words_of(q, ERGO_WORD_ASKS_FOR_DATE)),
        .where = ergo_words_of(q, ERGO_WORD_WHERE) & ~taken,
    };
    find_degrees(q, taken);
    find_operations(q, taken);
    q->cues.of[ERGO_CUE_RANK] = ergo_ranking_words(&q->cues);
}
