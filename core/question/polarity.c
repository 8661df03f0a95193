#include "core/question/polarity.h"

#include <string.h>

#include "core/english/units.h"

static bool is_measured_in(const ergo_relation *column, ergo_dimension dimension)
{
    const ergo_unit_of_measure *unit =
        column->unit ? ergo_unit_named(column->unit, strlen(column->unit)) : NULL;
    return unit && unit->dimension == dimension;
}

/* A bit for each ergo_dimension. An "on-time percentage" is no time. */
static unsigned turned_dimensions(const ergo_label *label, const ergo_relation *column)
{
    if (column->temporal || ergo_label_has(label, ERGO_WORD_MORE_IS_BETTER))
        return 0;
    const bool is_speed =
        is_measured_in(column, ERGO_DIMENSION_SPEED) || ergo_label_has(label, ERGO_WORD_SPEED_NAME);
    const bool is_time_taken = !is_speed && ergo_label_has(label, ERGO_WORD_TIME_TAKEN_NAME);
    const bool is_span = is_time_taken || column->kind == ERGO_DURATION ||
                         is_measured_in(column, ERGO_DIMENSION_DURATION) ||
                         (!is_speed && ergo_label_has(label, ERGO_WORD_SPAN_OF_TIME));
    const bool less_is_better = is_time_taken ||
                                (is_span && ergo_label_has(label, ERGO_WORD_PROMPT_NAME)) ||
                                ergo_label_has(label, ERGO_WORD_LESS_IS_BETTER) ||
                                ergo_label_has(label, ERGO_WORD_RANK_NAME);
    return (is_span ? 1u << ERGO_DIMENSION_SPEED : 0) |
           (is_speed ? 1u << ERGO_DIMENSION_DURATION : 0) |
           (less_is_better ? 1u << ERGO_DIMENSION_QUALITY : 0) |
           (ergo_label_has(label, ERGO_WORD_AGE_NAME) ? 1u << ERGO_DIMENSION_TIME : 0);
}

ergo_word_set ergo_turned_words(const ergo_question *q, uint32_t role)
{
    const ergo_label *label = &q->relations.items[ergo_role_relation(role)];
    const ergo_cues *cues = &q->cues;
    ergo_word_set degrees = cues->greatest | cues->least | cues->more | cues->less, turned = 0;
    ERGO_EACH (number, q->numbers)
        degrees |= number->hint_words;
    if (!degrees)
        return 0;
    const unsigned dimensions = turned_dimensions(label, ergo_shown_relation(q, role));
    for (size_t i = 0; i < q->words.count; i++) {
        if (!ergo_word_set_has(degrees, i))
            continue;
        const ergo_degree degree = ergo_word_degree(ergo_question_word(q, i));
        const bool is_of_rank = degree.dimension == ERGO_DIMENSION_ANY &&
                                ergo_says_any(q, i + 1, ERGO_WORD_RANKED) &&
                                ergo_label_has(label, ERGO_WORD_RANK_NAME);
        const bool is_of_bearing = degree.dimension == ERGO_DIMENSION_DISTANCE &&
                                   ergo_says_any(q, i + 1, ERGO_WORD_FALLING_BEARING);
        if (degree.direction && (dimensions >> degree.dimension & 1 || is_of_rank || is_of_bearing))
            turned |= ergo_word_span(i, i + 1);
    }
    return turned;
}
