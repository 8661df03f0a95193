#include "core/import/columns.h"

#include <math.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/import/dates.h"
#include "core/import/keys.h"
#include "core/import/recipe.h"
#include "core/import/texts.h"
#include "core/import/values.h"
#include "core/store/number.h"

static ergo_status read_type(const char *name, const char *type, ergo_term_kind *kind,
                             ergo_error *err)
{
    for (*kind = ERGO_NUMBER; *kind < ERGO_MISSING; ++*kind)
        if (strcmp(ergo_datatype_name(*kind), type) == 0)
            return ERGO_OK;
    return ergo_fail(err, ERGO_INVALID,
                     "the manifest's type for %s is \"%.40s\"; it must be number, date, time, "
                     "duration, string, boolean or list",
                     name, type);
}

/* A column's kind is ERGO_NODE until the manifest or its cells give it one. */
static ergo_status apply_manifest(ergo_table *table, ergo_error *err)
{
    ergo_column *column;
    for (size_t i = 0; i < json_array_size(table->source.hidden); i++) {
        const char *name = json_string_value(json_array_get(table->source.hidden, i));
        ERGO_TRY(ergo_named_column(table, "hidden", name, &column, err));
        column->hidden = true;
    }
    const char *name;
    const json_t *value;
    json_object_foreach(table->source.units, name, value)
    {
        ERGO_TRY(ergo_named_column(table, "units", name, &column, err));
        column->unit = json_string_value(value);
    }
    json_object_foreach(table->source.types, name, value)
    {
        if (strcmp(json_string_value(value), "list") == 0)
            continue; /* It has become a table. */
        ERGO_TRY(ergo_named_column(table, "types", name, &column, err));
        ERGO_TRY(read_type(name, json_string_value(value), &column->kind, err));
    }
    return ERGO_OK;
}

static ergo_hints hints_of(ergo_builder *builder, const ergo_column *column)
{
    ergo_arena *arena = &builder->table_arena;
    const char *name = column->unit ? ergo_arena_format(arena, "(%s)", column->unit) : column->name;
    const ergo_measure named = ergo_measure_in_name(column->name, column->label);
    ergo_measure measure = ergo_measure_in_name(name, ergo_english_name(arena, name));
    measure.scale = measure.scale ? measure.scale : named.scale;
    const ergo_table *table = column->table;
    const char *subject =
        ergo_arena_format(arena, "%s %s %s", table->label, table->columns.items[0].label,
                          table->columns.items[table->columns.count > 1].label);
    return (ergo_hints){column->label, subject,          measure,
                        column->kind,  column->is_typed, ergo_may_identify(builder, column)};
}

/* The lower-case word after a number and a space, as in "12 boxes"; or NULL. */
static const char *counted_word(const char *text)
{
    const char *word = ergo_last_word(text);
    const size_t size = strspn(text, "0123456789.,");
    return size && word == text + size + 1 && strlen(word) > 2 &&
                   !word[strspn(word, "abcdefghijklmnopqrstuvwxyz")]
               ? word
               : NULL;
}

/* A word that follows every number is their unit, though no table of units has it. */
static void take_counted_word(ergo_builder *builder, ergo_column *column)
{
    ergo_arena arena = {0};
    const char *unit = NULL;
    uint32_t *cells = column->values.count > 1 && !column->unit && column->kind != ERGO_STRING &&
                              !ergo_word_is(ergo_last_word(column->label), ERGO_WORD_PROSE_NAME) &&
                              !ergo_names_codes(column->label)
                          ? ergo_copy_values(&arena, column)
                          : NULL;
    for (size_t i = 0; cells && i < column->values.count; i++) {
        const char *text = ergo_value_text(builder, column, i), *word = counted_word(text);
        if (ergo_cell_is_absent(text, false))
            continue;
        const char *singular =
            word && ergo_cell_form_of(text) == ERGO_CELL_WORDS ? ergo_singular(&arena, word) : NULL;
        if (!singular || (unit && strcmp(unit, singular) != 0))
            cells = NULL;
        unit = unit || !singular ? unit : ergo_arena_format(&builder->table_arena, "%s", singular);
        if (cells)
            cells[i] = ergo_builder_cell(builder,
                                         ergo_arena_text(&arena, text, (size_t)(word - text) - 1));
    }
    if (cells && unit) {
        ergo_replace_values(builder, column, cells, NULL);
        column->unit = ergo_plural(&builder->table_arena, unit);
    }
    builder->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
}

static void survey_column(ergo_builder *builder, ergo_column *column, ergo_survey *survey)
{
    const ergo_table *table = column->table;
    if (!column->is_listed)
        ergo_list_values(builder, column);
    column->is_listed = false;
    ergo_respell_digit_dates(builder, column);
    take_counted_word(builder, column);
    *survey =
        (ergo_survey){.given = table->source.style, .european = table->source.delimiter == ';'};
    if (column->is_typed)
        survey->given.decimal = ERGO_POINT;
    for (size_t i = 0; i < column->values.count; i++) {
        const ergo_occurrence *value = &column->values.items[i];
        const char *text = ergo_value_text(builder, column, i);
        if (!ergo_cell_is_absent(text, false))
            ergo_survey_add(survey, text, value->count, ERGO_ROW_PATH(table, value->row));
    }
}

/* Cells that did not read, and the first of them. */
typedef struct {
    size_t count;
    const ergo_occurrence *first;
} strays;

static void add_stray(strays *s, const ergo_occurrence *value)
{
    s->count += value->count;
    s->first = s->first && s->first->row < value->row ? s->first : value;
}

static void tell_strays(ergo_builder *builder, ergo_column *column, strays amounts, strays words)
{
    const ergo_occurrence *first = amounts.first ? amounts.first : words.first;
    column->unread += amounts.count;
    if (first && !column->hidden)
        column->remark = ergo_warn(
            builder, "%s:%u: the %s \"%.60s\" is no %s, so it is text (%zu such cells in all)",
            ERGO_ROW_NAME(column->table, first->row), column->name,
            ergo_builder_text(builder, first->cell), ergo_datatype_name(column->kind),
            amounts.count + words.count);
}

static void read_cells(ergo_builder *builder, ergo_column *column, const ergo_recipe *recipe)
{
    ergo_arena arena = {0};
    uint32_t *cells = ergo_copy_values(&arena, column);
    uint8_t *kinds = ERGO_NEW(&arena, uint8_t, column->values.count);
    strays amounts = {0}, words = {0};
    for (size_t i = 0; cells && kinds && i < column->values.count; i++) {
        const char *text = ergo_value_text(builder, column, i);
        char value[ERGO_VALUE_BYTES];
        bool short_year;
        kinds[i] = ERGO_STRING;
        if (column->kind == ERGO_STRING) {
            cells[i] = ergo_cell_is_null(text) ? ERGO_NONE : cells[i];
        } else if (ergo_recipe_read(recipe, text, value, &short_year)) {
            kinds[i] = (uint8_t)(column->kind | (short_year ? ERGO_SHORT_YEAR : 0));
            cells[i] = strcmp(text, value) == 0 ? cells[i] : ergo_builder_cell(builder, value);
        } else if (ergo_cell_is_absent(text, false)) {
            cells[i] = ERGO_NONE;
        } else {
            add_stray(ergo_cell_is_like_amount(text) ? &amounts : &words, &column->values.items[i]);
        }
    }
    tell_strays(builder, column, amounts, words);
    if (cells && kinds)
        ergo_replace_values(builder, column, cells, kinds);
    builder->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
}

static void count_unsaved(ergo_builder *builder, ergo_column *column)
{
    const uint32_t cell = ergo_builder_cell(builder, ERGO_UNSAVED_CELL);
    const ergo_occurrence *value = ergo_find_value(column, cell);
    if (!value || column->hidden)
        return;
    column->unread += value->count;
    column->remark =
        ergo_warn(builder,
                  "%s:%u: the %s is a formula with no saved value (%u such cells in "
                  "all); open the workbook in a spreadsheet program, and save it",
                  ERGO_ROW_NAME(column->table, value->row), column->name, value->count);
}

static void tell_style(ergo_builder *builder, const ergo_column *column, const ergo_survey *survey,
                       const ergo_recipe *recipe)
{
    const char *file = column->table->source.name;
    const ergo_style style = recipe->style;
    if (column->kind == ERGO_NUMBER &&
        (survey->numbers.only[1] || strchr(survey->numbers.doubt, ',') ||
         (survey->numbers.line && style.decimal == ERGO_COMMA)))
        ergo_note(builder, "%s: in %s, a comma is read as %s", file, column->name,
                  style.decimal == ERGO_POINT ? "a thousands separator" : "the decimal mark");
    if (column->kind == ERGO_DATE && survey->dates.line)
        ergo_note(builder, "%s: in %s, the %s comes first", file, column->name,
                  style.dates == ERGO_DAY_FIRST ? "day" : "month");
    if (column->kind == ERGO_DURATION && survey->short_clocks)
        ergo_note(builder, "%s: in %s, 1:30 is read as %s", file, column->name,
                  recipe->in_minutes ? "90 seconds" : "90 minutes");
}

/* A column of text cannot be summed; and if its cells are amounts, it must not be ranked as text.
 */
static void tell_obstacle(ergo_builder *builder, ergo_column *column, const ergo_survey *survey,
                          const ergo_recipe *recipe)
{
    const char *file = column->table->source.name;
    if (recipe->obstacle) {
        column->unread += survey->like_amounts;
        column->remark = ergo_warn(builder, "%s: the column %s is text, since it %s", file,
                                   column->name, recipe->obstacle);
    } else if (column->kind == ERGO_NUMBER && survey->units[1].unit && recipe->measure.unit) {
        column->remark =
            ergo_warn(builder, "%s: the column %s has several units, and is read in %s", file,
                      column->name, recipe->measure.unit->symbol);
    } else if (column->kind == ERGO_STRING &&
               (2 * survey->like_amounts > survey->cells ||
                (survey->numbers.cells && ergo_names_amounts(column->label))) &&
               !ergo_names_codes(column->label) &&
               !ergo_phrase_has(column->label, ERGO_WORD_YEAR_NAME) &&
               !ergo_word_is(ergo_last_word(column->label), ERGO_WORD_PROSE_NAME) &&
               (!ergo_is_unique(column) || ergo_names_amounts(column->label) ||
                ergo_phrase_has(column->label, ERGO_WORD_DATE_NAME))) {
        column->unread += survey->like_amounts;
    }
}

static ergo_status type_column(ergo_builder *builder, ergo_column *column,
                               const ergo_survey *survey, const ergo_survey *file, ergo_error *err)
{
    const ergo_hints hints = hints_of(builder, column);
    const ergo_recipe recipe = ergo_recipe_for(survey, file, &hints);
    const char *doubt =
        ergo_survey_doubt(&builder->table_arena, survey, recipe.style, column->name);
    column->kind = recipe.kind;
    if (doubt && column->kind != ERGO_STRING && !column->hidden)
        return ergo_fail(err, ERGO_INVALID, "%s", doubt);
    column->unit = recipe.measure.unit ? recipe.measure.unit->symbol
                   : column->kind == ERGO_NUMBER && !recipe.measure.scale ? column->unit
                                                                          : NULL;
    column->scale = recipe.measure.scale;
    count_unsaved(builder, column);
    if (!column->hidden && hints.kind != ERGO_STRING) {
        tell_style(builder, column, survey, &recipe);
        tell_obstacle(builder, column, survey, &recipe);
    }
    if (column->kind == ERGO_STRING && hints.kind != ERGO_STRING)
        ergo_tidy_texts(builder, column);
    read_cells(builder, column, &recipe);
    return ergo_builder_check(builder, err);
}

static void find_bounds(const ergo_builder *builder, ergo_column *column)
{
    column->whole = column->kind == ERGO_NUMBER && column->filled;
    column->least = HUGE_VAL;
    for (size_t i = 0; column->whole && i < column->values.count; i++) {
        ergo_value number;
        if (!ergo_number_parse(ergo_value_text(builder, column, i), &number))
            continue;
        const double value = ergo_number_to_double(number);
        column->whole = !number.scale || value == floor(value);
        column->least = ERGO_MIN(column->least, value);
        column->most = ERGO_MAX(column->most, value);
    }
}

void ergo_describe_column(ergo_builder *builder, ergo_column *column)
{
    ergo_list_values(builder, column);
    find_bounds(builder, column);
}

ergo_status ergo_type_columns(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    ergo_survey *surveys = ERGO_NEW(&builder->table_arena, ergo_survey, table->columns.count);
    if (!surveys)
        return ergo_fail_memory(err);
    ERGO_TRY(apply_manifest(table, err));
    ergo_survey file = {0};
    for (size_t c = 0; c < table->columns.count; c++) {
        survey_column(builder, &table->columns.items[c], &surveys[c]);
        if (!table->columns.items[c].is_typed)
            ergo_survey_pool(&file, &surveys[c]);
    }
    for (size_t c = 0; c < table->columns.count; c++)
        ERGO_TRY(type_column(builder, &table->columns.items[c], &surveys[c], &file, err));
    ERGO_TRY(ergo_settle_dates(builder, table, err));
    for (size_t c = 0; c < table->columns.count; c++)
        find_bounds(builder, &table->columns.items[c]);
    return ERGO_OK;
}
