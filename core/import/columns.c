/* What each column holds: numbers, dates, booleans or text, with every cell in its usual spelling.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/english/nouns.h"
#include "core/import/table.h"
#include "core/store/literal.h"

/* How people write "no value" among numbers. In a column of text these may be meant. */
static bool is_placeholder(const char *text)
{
    static const char *const texts[] = {"n/a", "na",  "n.a.",    "#n/a",    "nan",       "none",
                                        "nil", "tbd", "unknown", "-",       "--",        "–",
                                        "—",   "?",   "#div/0!", "#value!", "0000-00-00"};
    for (size_t i = 0; i < ERGO_COUNT(texts); i++)
        if (strcasecmp(text, texts[i]) == 0)
            return true;
    return false;
}

/* "yes", "no" or NULL. Only a manifest's word makes booleans of "y" and "0". */
static const char *boolean_of(const char *text, bool declared)
{
    static const char *const texts[] = {"false", "true", "no", "yes", "n", "y", "f", "t", "0", "1"};
    for (size_t i = 0; i < (declared ? ERGO_COUNT(texts) : 2); i++)
        if (strcasecmp(text, texts[i]) == 0)
            return i % 2 ? "yes" : "no";
    return NULL;
}

static bool is_year(const char *text)
{
    return strlen(text) == 4 && strspn(text, "0123456789") == 4 && *text >= '1' && *text <= '2';
}

/* A spreadsheet's date is its number of days from the end of 1899. These are 1927 to 2091. */
static bool is_serial(const char *text)
{
    return strlen(text) == 5 && strspn(text, "0123456789") == 5 && *text >= '1' && *text <= '6';
}

static const char *serial_date(const char *text, char value[ERGO_VALUE_BYTES])
{
    enum { DAYS_TO_1970 = 25569, DAY_SECONDS = 86400 };
    const time_t seconds = (strtol(text, NULL, 10) - DAYS_TO_1970) * DAY_SECONDS;
    struct tm day;
    return strftime(value, ERGO_VALUE_BYTES, "%Y-%m-%d", gmtime_r(&seconds, &day)) ? value : NULL;
}

/* Survey the column, and guess its kind. */
static void survey_column(ergo_builder *builder, ergo_column *column, ergo_survey *survey)
{
    const ergo_table *table = column->table;
    *survey =
        (ergo_survey){.given = table->source.style, .european = table->source.delimiter == ';'};
    size_t booleans = 0, years = 0, serials = 0;
    for (size_t row = 0; row < table->lines.count; row++) {
        const uint32_t cell = column->cells.items[row];
        const char *text = cell == ERGO_NONE ? NULL : ergo_names_text(&builder->cells, cell);
        if (!text || is_placeholder(text))
            continue;
        ergo_survey_add(survey, text, table->source.path, table->lines.items[row]);
        booleans += boolean_of(text, false) != NULL;
        years += is_year(text);
        serials += is_serial(text);
    }
    const size_t dates = survey->dates.cells, numbers = survey->numbers.cells;
    const bool one_unit = !(survey->units & (survey->units - 1));
    if (serials && serials + dates == survey->cells &&
        (dates || ergo_word_in("date", column->label)) &&
        !ergo_is_key_word(ergo_last_word(column->label))) {
        column->kind = ERGO_DATE;
        ergo_warn(builder,
                  "%s: in %s, numbers are read as a spreadsheet's dates (45292 is 2024-01-01)",
                  table->source.name, column->name);
    } else if (dates && 4 * (dates + years) >= 3 * survey->cells && dates > numbers - years)
        column->kind = ERGO_DATE;
    else if (2 * numbers > survey->cells && !survey->codes && one_unit)
        column->kind = ERGO_NUMBER;
    else
        column->kind = booleans && booleans == survey->cells ? ERGO_BOOLEAN : ERGO_STRING;
    if (2 * numbers > survey->cells && !one_unit)
        ergo_warn(builder, "%s: the column %s mixes currencies or percentages, so it is text",
                  table->source.name, column->name);
}

static ergo_status apply_manifest(ergo_table *table, ergo_error *err)
{
    ergo_column *column;
    for (size_t i = 0; i < json_array_size(table->source.hidden); i++) {
        const char *name = json_string_value(json_array_get(table->source.hidden, i));
        ERGO_TRY(ergo_named_column(table, "hidden", name, &column, err));
        column->hidden = true;
    }
    const char *name;
    const json_t *type;
    json_object_foreach(table->source.types, name, type)
    {
        ERGO_TRY(ergo_named_column(table, "types", name, &column, err));
        ergo_term_kind kind = ERGO_NUMBER;
        while (kind <= ERGO_BOOLEAN &&
               strcmp(ergo_datatype_name(kind), json_string_value(type)) != 0)
            kind++;
        if (kind > ERGO_BOOLEAN)
            return ergo_fail(err, ERGO_INVALID,
                             "the manifest's type for %s is \"%.40s\"; it must be number, date, "
                             "string or boolean",
                             name, json_string_value(type));
        column->kind = kind;
    }
    return ERGO_OK;
}

/* The cell as a value of the column's kind, or NULL. */
static const char *typed_text(const char *text, ergo_term_kind kind, ergo_style style,
                              char value[ERGO_VALUE_BYTES])
{
    if (kind == ERGO_BOOLEAN)
        return boolean_of(text, true);
    if (kind == ERGO_DATE && is_serial(text))
        return serial_date(text, value);
    const ergo_term_kind found = ergo_cell_read(text, style, value);
    double number;
    if (kind == ERGO_NUMBER && found == ERGO_STRING && ergo_parse_number(text, &number)) {
        ergo_format_number(number, value); /* The manifest has said that "007" is a number. */
        return value;
    }
    return found == kind || (kind == ERGO_DATE && is_year(text)) ? value : NULL;
}

static void retype_cells(ergo_builder *builder, ergo_column *column, ergo_style style)
{
    const ergo_table *table = column->table;
    size_t strays = 0, first_stray = 0;
    for (size_t row = 0; row < table->lines.count; row++) {
        uint32_t *cell = &column->cells.items[row];
        const char *text = *cell == ERGO_NONE ? NULL : ergo_names_text(&builder->cells, *cell);
        char value[ERGO_VALUE_BYTES];
        const bool typed_column = text && column->kind != ERGO_STRING;
        const char *typed = typed_column ? typed_text(text, column->kind, style, value) : NULL;
        if (typed && strcmp(typed, text) != 0)
            *cell = ergo_names_add(&builder->table_arena, &builder->cells, typed, strlen(typed));
        else if (!typed && typed_column && is_placeholder(text))
            *cell = ERGO_NONE;
        else if (!typed && typed_column && !strays++)
            first_stray = row;
        ERGO_PUSH(&builder->table_arena, &column->kinds,
                  (uint8_t)(typed ? column->kind : ERGO_STRING));
    }
    if (strays && !column->hidden)
        ergo_warn(builder,
                  "%s:%zu: the %s \"%.60s\" is no %s, so it is text (%zu such cells in all)",
                  table->source.name, table->lines.items[first_stray], column->name,
                  ergo_names_text(&builder->cells, column->cells.items[first_stray]),
                  ergo_datatype_name(column->kind), strays);
}

static int compare_occurrences(const void *a, const void *b)
{
    const ergo_occurrence *x = a, *y = b;
    return x->cell != y->cell ? (x->cell > y->cell) - (x->cell < y->cell)
                              : (x->row > y->row) - (x->row < y->row);
}

static void list_values(ergo_builder *builder, ergo_column *column)
{
    for (uint32_t row = 0; row < column->cells.count; row++)
        if (column->cells.items[row] != ERGO_NONE)
            ERGO_PUSH(&builder->table_arena, &column->values,
                      (ergo_occurrence){column->cells.items[row], row});
    ergo_occurrence *values = column->values.items;
    column->filled = column->values.count;
    if (!column->filled)
        return;
    qsort(values, column->filled, sizeof *values, compare_occurrences);
    column->values.count = 0;
    column->whole = column->kind == ERGO_NUMBER;
    column->least = HUGE_VAL;
    for (size_t i = 0; i < column->filled; i++) {
        if (i && values[i].cell == values[column->values.count - 1].cell)
            continue;
        values[column->values.count++] = values[i];
        double value = 0;
        if (column->whole &&
            ergo_parse_number(ergo_names_text(&builder->cells, values[i].cell), &value)) {
            column->whole = value == floor(value);
            column->least = fmin(column->least, value);
            column->most = fmax(column->most, value);
        }
    }
}

uint32_t ergo_column_row(const ergo_column *column, uint32_t cell)
{
    size_t first = 0;
    for (size_t end = column->values.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (column->values.items[middle].cell < cell)
            first = middle + 1;
        else
            end = middle;
    }
    const bool found = first < column->values.count && column->values.items[first].cell == cell;
    return found ? column->values.items[first].row : ERGO_NONE;
}

static void tell_style(ergo_builder *builder, const ergo_column *column, const ergo_survey *survey,
                       ergo_style style)
{
    const char *file = column->table->source.name;
    if (column->kind == ERGO_NUMBER &&
        (survey->numbers.only[1] || strchr(survey->numbers.doubt, ',') ||
         (survey->numbers.line && style.decimal == ERGO_COMMA)))
        ergo_note(builder, "%s: in %s, a comma is read as %s", file, column->name,
                  style.decimal == ERGO_POINT ? "a thousands separator" : "the decimal mark");
    if (column->kind == ERGO_DATE && survey->dates.line)
        ergo_note(builder, "%s: in %s, the %s comes first", file, column->name,
                  style.dates == ERGO_DAY_FIRST ? "day" : "month");
    if (column->kind == ERGO_DATE && survey->short_years)
        ergo_warn(builder, "%s: in %s, years of two digits are read as 1930 to 2029", file,
                  column->name);
}

ergo_status ergo_type_columns(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    ergo_survey *surveys = ERGO_NEW(&builder->table_arena, ergo_survey, table->columns.count);
    if (!surveys)
        return ergo_fail_memory(err);
    ergo_survey file = {0};
    for (size_t c = 0; c < table->columns.count; c++) {
        survey_column(builder, &table->columns.items[c], &surveys[c]);
        ergo_survey_pool(&file, &surveys[c]);
    }
    ERGO_TRY(apply_manifest(table, err));
    for (size_t c = 0; c < table->columns.count; c++) {
        ergo_column *column = &table->columns.items[c];
        const ergo_style style = ergo_survey_settle(&surveys[c], &file);
        const char *doubt =
            ergo_survey_doubt(&builder->table_arena, &surveys[c], style, column->name);
        if (doubt && column->kind != ERGO_STRING && !column->hidden)
            return ergo_fail(err, ERGO_INVALID, "%s", doubt);
        if (!column->hidden)
            tell_style(builder, column, &surveys[c], style);
        retype_cells(builder, column, style);
        ERGO_TRY(ergo_builder_check(builder, err));
        list_values(builder, column);
    }
    return ERGO_OK;
}
