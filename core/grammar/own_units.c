#include "core/grammar/own_units.h"

#include <math.h>
#include <string.h>

#include "core/english/units.h"
#include "core/store/number.h"

enum { LEAST_IN_A_WORD = 3, FAR = 5, MINUTES_AN_HOUR = 60, SECONDS_A_DAY = 86400 };

static const ergo_unit_of_measure *unit_named(const char *name)
{
    return name ? ergo_unit_named(name, strlen(name)) : NULL;
}

static ergo_value size_of(const ergo_unit_of_measure *unit)
{
    ergo_value size = ergo_value_of(ERGO_NUMBER, 1);
    ergo_number_parse(unit->size, &size);
    return size;
}

static const ergo_unit_of_measure *if_alike(const ergo_unit_of_measure *unit,
                                            const ergo_unit_of_measure *said)
{
    return unit && strcmp(unit->base, said->base) == 0 ? unit : NULL;
}

/* The span of time that starts or ends "dayslate" or "waitmins". */
static const ergo_unit_of_measure *run_into(const char *word, const ergo_unit_of_measure *said)
{
    const size_t whole = strlen(word);
    const ergo_unit_of_measure *unit = NULL;
    for (size_t size = LEAST_IN_A_WORD; !unit && size < whole; size++) {
        if (word[whole - 1] == 's')
            unit = if_alike(unit_named(word + whole - size), said);
        if (!unit && word[size - 1] == 's')
            unit = if_alike(ergo_unit_named(word, size), said);
    }
    return unit;
}

/* The "m" of "term m" is a month beside years, and a minute beside hours. */
static const ergo_unit_of_measure *month_or_minute(const ergo_unit_of_measure *said)
{
    const ergo_value size = size_of(said);
    return unit_named(!size.scale && size.digits >= SECONDS_A_DAY ? "months" : "minutes");
}

/* A word of the name that could be a unit of what the question measures. Until it gives one, "min"
 * may as well be a minimum, and "g" anything. The "week" of "hours per week" is none. */
static const ergo_unit_of_measure *unit_in_name(const ergo_words *name,
                                                const ergo_unit_of_measure *said)
{
    const bool is_span = said->dimension == ERGO_DIMENSION_DURATION;
    const ergo_unit_of_measure *found = NULL;
    for (size_t w = 0; w < name->count && found != said; w++) {
        const char *word = name->items[w].folded;
        if (strcmp(word, "per") == 0)
            break;
        const bool is_last = w + 1 == name->count;
        const bool is_said =
            unit_named(word) == said && strlen(word) > 2 && word[strlen(word) - 1] == 's';
        if (!is_last && !is_said &&
            (!word[1] || ergo_word_is(word, ERGO_WORD_VAGUE_UNIT) ||
             ergo_word_is(word, ERGO_WORD_DATE_PART)))
            continue;
        const ergo_unit_of_measure *unit = if_alike(unit_named(word), said);
        if (is_span && !unit)
            unit = strcmp(word, "m") == 0 ? month_or_minute(said) : run_into(word, said);
        found = unit ? unit : found;
    }
    return found;
}

bool ergo_has_other_unit(const ergo_relation *column, const char *word)
{
    const ergo_unit_of_measure *said = word[0] && word[1] ? unit_named(word) : NULL;
    if (!said || column->kind != ERGO_NUMBER || column->temporal)
        return false;
    const ergo_unit_of_measure *own =
        column->unit ? unit_named(column->unit) : unit_in_name(&column->caption.words, said);
    return own && own->dimension == said->dimension && own != said;
}

/* Whether the amount could well be in the unit of a column that states none. */
static bool is_plausible(const ergo_relation *column, const ergo_quantity *amount,
                         const ergo_unit_of_measure *said)
{
    if (said == unit_named("hours") && amount->low > 0 &&
        MINUTES_AN_HOUR * amount->low <= column->most)
        return false; /* It could as well be in minutes. */
    if (said->dimension == ERGO_DIMENSION_DURATION && said != unit_named("years"))
        return amount->high >= column->least && amount->low <= column->most;
    const bool has_rivals = said->dimension == ERGO_DIMENSION_DURATION ||
                            said->dimension == ERGO_DIMENSION_LENGTH ||
                            said->dimension == ERGO_DIMENSION_WEIGHT;
    return !has_rivals || column->scale || amount->high <= 0 ||
           (FAR * amount->high >= column->least && amount->low <= FAR * column->most);
}

static ergo_value as_fraction(ergo_value percent)
{
    return ergo_number_tidy(ergo_number_divide(percent, ergo_value_of(ERGO_NUMBER, 100)));
}

const ergo_expr *ergo_in_own_unit(const ergo_taking *t, const ergo_expr *value,
                                  const ergo_quantity *amount, ergo_value end)
{
    if (value && ergo_expr_is(value, "/") && amount->is_percentage)
        return ergo_expr_constant(t->planner, as_fraction(end));
    const bool is_span =
        value && value->form == ERGO_CALL && strstr(value->function->name, "_between");
    if (!value || (value->type.role == ERGO_NONE && !is_span) || end.kind != ERGO_NUMBER)
        return ergo_expr_constant(t->planner, end);
    const char *name = is_span ? value->function->name : "";
    const ergo_relation span = {.unit =
                                    ergo_arena_text(t->planner->arena, name, strcspn(name, "_"))};
    const ergo_relation *column =
        is_span ? &span : ergo_graph_relation(t->q->graph, value->type.role);
    const ergo_unit_of_measure *unit = unit_named(column->unit), *said = unit_named(amount->unit);
    if (!unit && said && !column->temporal) {
        unit = unit_in_name(&column->caption.words, said);
        if (!unit && !is_plausible(column, amount, said))
            return NULL;
    }
    if (unit && said && unit != said) {
        if (!if_alike(unit, said))
            return NULL;
        end = ergo_number_tidy(
            ergo_number_divide(ergo_number_multiply(end, size_of(said)), size_of(unit)));
    }
    if (amount->is_percentage && !is_span && !column->unit && column->least >= -1 &&
        column->most <= 1)
        end = as_fraction(end);
    const double scale = pow(10, column->scale);
    const bool is_written_out = amount->high > fmax(column->most, scale / 10);
    return ergo_expr_constant(t->planner,
                              column->scale && is_written_out
                                  ? ergo_number_divide(end, ergo_number_from_double(scale))
                                  : end);
}
