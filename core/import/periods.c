#include "core/import/periods.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/english/numerals.h"
#include "core/import/keys.h"

static const char digits[] = "0123456789";

static const char *spell_listed(ergo_word_class class, long rank, char value[ERGO_VALUE_BYTES])
{
    ergo_listed_word word = {0};
    while (rank-- && ergo_next_word(class, &word))
        continue;
    snprintf(value, ERGO_VALUE_BYTES, "%.*s", (int)word.size, word.text);
    *value = (char)toupper((unsigned char)*value);
    return class == ERGO_WORD_MONTH ? "month" : "weekday";
}

/* "2019", "FY2019", "2019 [YR2019]", or the season "2019/20". */
static const char *spell_year(const char *name, char value[ERGO_VALUE_BYTES])
{
    const char *at = name + (strncasecmp(name, "FY", 2) == 0   ? 2
                             : strncasecmp(name, "YR", 2) == 0 ? 2
                                                               : *name == 'Y' || *name == 'X');
    at += at > name && *at == ' ';
    const long year = strspn(at, digits) == 4 ? strtol(at, NULL, 10) : 0;
    if (year < 1800 || year > 2100)
        return NULL;
    snprintf(value, ERGO_VALUE_BYTES, "%ld", year);
    if (!at[4] || strncmp(at + 4, " [YR", 4) == 0)
        return "year";
    const size_t size = strchr("/-", at[4]) ? strspn(at + 5, digits) : 0;
    const long next = size && !at[5 + size] ? strtol(at + 5, NULL, 10) : -1;
    snprintf(value, ERGO_VALUE_BYTES, "%.9s", at);
    const bool is_season = size == 4 ? next == year + 1 : size == 2 && next == (year + 1) % 100;
    return is_season && (next > 12 || at[4] == '/') ? "season" : NULL;
}

/* "Jan-24", as a spreadsheet shortens a month. */
static bool spell_short_month(const char *name, char value[ERGO_VALUE_BYTES])
{
    const size_t size = strcspn(name, "-'");
    const long month = name[size] ? ergo_month_of(name, size - (size && name[size - 1] == ' ')) : 0;
    const long year = month && strlen(name + size) == 3 && strspn(name + size + 1, digits) == 2
                          ? strtol(name + size + 1, NULL, 10)
                          : -1;
    return year >= 0 && snprintf(value, ERGO_VALUE_BYTES, "%ld-%02ld",
                                 year + (year < 70 ? 2000 : 1900), month) > 0;
}

/* "Winter" or "Winter 2020". */
static bool spell_season(const char *name, char value[ERGO_VALUE_BYTES])
{
    const size_t size = strcspn(name, " ");
    snprintf(value, ERGO_VALUE_BYTES, "%s", name);
    *value = (char)tolower((unsigned char)*value);
    const bool is_season = size < ERGO_VALUE_BYTES && ergo_text_rank(value, size, ERGO_WORD_SEASON);
    *value = (char)toupper((unsigned char)*value);
    return is_season && (!name[size] || (strspn(name + size + 1, digits) == 4 && !name[size + 5]));
}

const char *ergo_period_named(const char *name, char value[ERGO_VALUE_BYTES])
{
    const size_t size = strlen(name) - (*name && name[strlen(name) - 1] == '.');
    const char *year = spell_year(name, value);
    if (year)
        return year;
    if (ergo_month_of(name, size))
        return spell_listed(ERGO_WORD_MONTH, ergo_month_of(name, size), value);
    if (ergo_weekday_of(name, size))
        return spell_listed(ERGO_WORD_WEEKDAY, ergo_weekday_of(name, size), value);
    if (size == 2 && toupper((unsigned char)*name) == 'Q' && isdigit((unsigned char)name[1])) {
        snprintf(value, ERGO_VALUE_BYTES, "Q%c", name[1]);
        return "quarter";
    }
    if (spell_season(name, value))
        return "season";
    if (spell_short_month(name, value))
        return "month";
    ergo_cell cell;
    ergo_cell_parse(name, &cell);
    if (cell.form != ERGO_CELL_DATE)
        return NULL;
    snprintf(value, ERGO_VALUE_BYTES, "%s", name); /* The column of them settles how it reads. */
    const char *iso = cell.dates[!cell.reads[0]];
    return strchr(iso, 'Q')   ? "quarter"
           : strchr(iso, 'W') ? "week"
           : strlen(iso) == 7 ? "month"
                              : "date";
}

static bool holds_amounts(ergo_builder *builder, const ergo_column *column)
{
    enum { PROBES = 100 };
    size_t amounts = 0, others = 0;
    for (size_t row = 0; row < column->cells.count && amounts + others < PROBES; row++) {
        const ergo_cell_form form = ergo_builder_form(builder, column->cells.items[row]);
        amounts += ergo_is_value(form) && form != ERGO_CELL_DATE;
        others += form == ERGO_CELL_WORDS || form == ERGO_CELL_DATE;
    }
    return amounts >= others;
}

/* Mark the columns to gather, and return what their period is called; or NULL. Totals of them, such
 * as quarters among months, stay where they are. */
static const char *find_periods(ergo_builder *builder, const ergo_table *table, bool *gathered)
{
    const ergo_source *source = &table->source;
    json_t *const settings[] = {source->key,    source->label, source->links,
                                source->hidden, source->types, source->units};
    const char **kinds = ERGO_NEW(&builder->table_arena, const char *, table->columns.count);
    const char *best = NULL;
    size_t most = 0;
    char value[ERGO_VALUE_BYTES];
    for (size_t c = 0; kinds && c < table->columns.count; c++) {
        const ergo_column *column = &table->columns.items[c];
        kinds[c] = ergo_period_named(column->name, value);
        for (size_t i = 0; i < ERGO_COUNT(settings); i++)
            if (kinds[c] && ergo_setting_names(settings[i], column))
                return NULL;
        if (kinds[c] && *value == 'Q' && !value[2] && !strchr("1234", value[1]))
            return NULL; /* A survey's questions. */
        if (kinds[c] && !holds_amounts(builder, column))
            return NULL;
        size_t alike = 0;
        for (size_t other = 0; kinds[c] && other <= c; other++)
            alike += kinds[other] && strcmp(kinds[other], kinds[c]) == 0;
        best = alike > most ? kinds[c] : best;
        most = ERGO_MAX(most, alike);
    }
    for (size_t c = 0; best && c < table->columns.count; c++)
        gathered[c] = kinds[c] && strcmp(kinds[c], best) == 0;
    const bool are_bare_quarters =
        ergo_table_column(table, "Q1") && best && strcmp(best, "quarter") == 0;
    return most >= (are_bare_quarters ? 4 : 2) && most < table->columns.count ? best : NULL;
}

static ergo_status mark_named(const ergo_table *table, bool *gathered, const char **period,
                              ergo_error *err)
{
    for (size_t i = 0; i < json_array_size(table->source.periods); i++) {
        ergo_column *column;
        char value[ERGO_VALUE_BYTES];
        const char *name = json_string_value(json_array_get(table->source.periods, i));
        ERGO_TRY(ergo_named_column(table, "periods", name, &column, err));
        gathered[column - table->columns.items] = true;
        *period = ergo_period_named(name, value) ? ergo_period_named(name, value) : "period";
    }
    return ERGO_OK;
}

/* In sales.csv, whose rows are products, the cells are sales. In products.csv they have no name. */
static const char *value_name(ergo_builder *builder, const ergo_table *table)
{
    const char *stem = ergo_column_stem(&builder->table_arena, table->columns.items);
    const bool is_own = !*stem || ergo_word_is(stem, ERGO_WORD_NAME_OR_TITLE) ||
                        ergo_names_table(&builder->table_arena, stem, table);
    const bool is_measure = ergo_phrase_has(ergo_english_name(&builder->table_arena, table->name),
                                            ERGO_WORD_MONEY_NAME) ||
                            ergo_phrase_has(ergo_english_name(&builder->table_arena, table->name),
                                            ERGO_WORD_AMOUNT_NAME);
    return (is_own && !is_measure) || ergo_word_is(table->label, ERGO_WORD_PLAIN_SHEET)
               ? "value"
               : table->name;
}

static void fill_rows(ergo_builder *builder, const ergo_table *table, const bool *gathered,
                      ergo_table *nested)
{
    ergo_arena *arena = &builder->table_arena;
    ergo_column *period = nested->columns.items, *amount = period + 1;
    uint32_t *names = ERGO_NEW(arena, uint32_t, table->columns.count);
    for (size_t c = 0; names && c < table->columns.count; c++) {
        const ergo_column *column = &table->columns.items[c];
        char value[ERGO_VALUE_BYTES];
        if (!gathered[c])
            continue;
        names[c] = ergo_builder_cell(builder,
                                     ergo_period_named(column->name, value) ? value : column->name);
        amount->is_typed |= column->is_typed;
        amount->unit = column->unit ? column->unit : amount->unit;
    }
    for (size_t row = 0; names && row < table->rows.count; row++)
        for (size_t c = 0; c < table->columns.count; c++) {
            const uint32_t cell = table->columns.items[c].cells.items[row];
            if (!gathered[c] || cell == ERGO_NONE)
                continue;
            ergo_table_add_row(builder, nested, table->rows.items[row].line,
                               table->rows.items[row].id);
            ERGO_PUSH(arena, &period->cells, names[c]);
            ERGO_PUSH(arena, &amount->cells, cell);
        }
}

ergo_status ergo_gather_periods(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    bool *gathered = ERGO_NEW(&builder->table_arena, bool, table->columns.count);
    const char *period = NULL;
    if (!gathered)
        return ergo_fail_memory(err);
    if (table->source.periods)
        ERGO_TRY(mark_named(table, gathered, &period, err));
    else if (!table->parent && table->rows.count)
        period = find_periods(builder, table, gathered);
    if (!period)
        return ERGO_OK;
    const char *name = ergo_arena_format(&builder->table_arena, "%s_by_%s", table->name, period);
    ergo_table *nested = ergo_table_add_nested(builder, table, name);
    if (!nested || !ergo_table_add_column(builder, nested, period) ||
        !ergo_table_add_column(builder, nested, value_name(builder, table)))
        return ergo_fail_memory(err);
    nested->declares_key = true;
    fill_rows(builder, table, gathered, nested);
    for (size_t c = table->columns.count; c--;)
        if (gathered[c])
            ergo_table_remove_column(table, c);
    ergo_note(builder,
              "%s: the columns that are periods are read as the table %s; \"periods\": [] in a "
              "manifest leaves them",
              table->source.name, name);
    return ergo_builder_check(builder, err);
}
