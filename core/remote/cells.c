#include "core/remote/cells.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/store/calendar.h"
#include "core/store/number.h"

/* No plan could hold a longer text, so a sample leaves it out. */
enum { MAX_TEXT_BYTES = 4096 };

static bool read_date(const char *text, ergo_period period, ergo_value *out)
{
    char whole[ERGO_FORMATTED_BYTES];
    const size_t size = strlen(text);
    const bool has_bare_hours = period == ERGO_SECOND && size > 3 && strchr("+-", text[size - 3]);
    snprintf(whole, sizeof whole, "%s%s", text, has_bare_hours ? ":00" : "");
    if (!ergo_date_parse(whole, out))
        return false;
    *out = period < out->period ? ergo_date_truncate(*out, period) : *out;
    return true;
}

static bool read_duration(const char *text, ergo_value *out)
{
    if (!ergo_number_parse(text, out))
        return false;
    const ergo_value count =
        ergo_number_round(ergo_number_multiply(*out, ergo_value_of(ERGO_NUMBER, 1000)), 0);
    *out = ergo_value_of(ERGO_DURATION, count.digits);
    return count.kind == ERGO_NUMBER && !count.scale;
}

ergo_value ergo_cell_value(ergo_term_kind kind, ergo_period period, const char *text)
{
    ergo_value value;
    if (kind == ERGO_BOOLEAN)
        return ergo_value_of(kind, *text == 't');
    const bool reads = kind == ERGO_DATE       ? read_date(text, period, &value)
                       : kind == ERGO_DURATION ? read_duration(text, &value)
                                               : ergo_value_parse(kind, text, &value);
    return reads ? value : ergo_string(text);
}

const char *ergo_key_text(ergo_arena *arena, const ergo_column_type *type, const char *text)
{
    size_t size = strlen(text);
    if (type->kind == ERGO_NUMBER && strchr(text, '.')) {
        while (text[size - 1] == '0')
            size--;
        size -= text[size - 1] == '.';
    }
    return ergo_arena_text(arena, text, size);
}

const char *ergo_sample_columns(ergo_arena *arena, const ergo_live_table *table)
{
    ergo_chars list = {0};
    for (size_t c = 0; c < table->columns.count; c++) {
        const ergo_live_column *it = &table->columns.items[c];
        const char *value = it->is_unread ? "NULL" : ergo_live_value(arena, it, "t");
        if (it->type->kind == ERGO_STRING && !it->is_unread)
            value = ergo_arena_format(arena, "CASE WHEN octet_length(%s) <= %d THEN %s END", value,
                                      MAX_TEXT_BYTES, value);
        ergo_chars_put(arena, &list,
                       ergo_arena_format(arena, "%s(%s)::text AS c%zu", c ? ", " : "", value, c));
    }
    return list.count ? list.items : "NULL";
}

void ergo_sample_tidy(ergo_arena *arena, const ergo_live_table *table, const char **row)
{
    for (size_t c = 0; c < table->columns.count; c++) {
        const ergo_column_type *type = table->columns.items[c].type;
        if (!row[c] || type->kind == ERGO_STRING)
            continue;
        char buffer[ERGO_FORMATTED_BYTES];
        const ergo_value value =
            ergo_cell_value(type->kind, type->is_instant ? ERGO_SECOND : ERGO_DAY, row[c]);
        row[c] = value.kind != type->kind ? NULL
                 : type->key_type
                     ? ergo_key_text(arena, type, row[c])
                     : ergo_arena_format(arena, "%s", ergo_value_format(value, buffer));
    }
}

const char *ergo_sample_sql(ergo_arena *arena, const ergo_live_table *table, const char *test)
{
    return ergo_arena_format(arena, "SELECT %s FROM %s AS t WHERE %s",
                             ergo_sample_columns(arena, table), table->sql, test);
}

ergo_status ergo_sample_fetch(const ergo_live *live, ergo_patience patience,
                              const ergo_live_table *table, const char *sql,
                              ergo_parameters parameters, ergo_arena *arena, ergo_text_rows *out,
                              ergo_error *err)
{
    const size_t before = out->count;

    const ergo_status status =
        ergo_database_fetch(live->database, patience, sql, parameters, arena, out, err);
    out->count = status == ERGO_OK ? out->count : before;
    for (size_t i = before; i < out->count; i++)
        ergo_sample_tidy(arena, table, out->items[i]);
    return status == ERGO_OK ? ergo_arena_check(arena, err) : status;
}

/* The database refuses a whole statement for one key that is not of its type. */
static bool is_key(const ergo_column_type *type, const char *text)
{
    char *end;
    int size = 0;
    ergo_value value;
    errno = 0;
    if (strcmp(type->key_type, "bigint") == 0) {
        (void)strtoll(text, &end, 10);
        return end > text && !*end && !errno;
    }
    if (strcmp(type->key_type, "uuid") == 0) {
        sscanf(text, "%*8[0-9a-f]-%*4[0-9a-f]-%*4[0-9a-f]-%*4[0-9a-f]-%*12[0-9a-f]%n", &size);
        return size == 36 && !text[size];
    }
    return ergo_value_parse(type->kind, text, &value) &&
           (type->kind != ERGO_DATE ||
            (value.period == ERGO_DAY && ergo_date_split(value).year > 0));
}

ergo_status ergo_sample_fetch_keys(const ergo_live *live, ergo_patience patience,
                                   const ergo_live_table *table, uint32_t column,
                                   const ergo_names *keys, ergo_arena *arena, ergo_text_rows *out,
                                   ergo_error *err)
{
    const ergo_live_column *own = &table->columns.items[column];
    ergo_chars list = {0};
    for (uint32_t i = 0; i < ergo_names_count(keys); i++) {
        const char *key = ergo_names_text(keys, i);
        if (!is_key(own->type, key))
            continue;
        ergo_chars_put(arena, &list, list.count ? ",\"" : "{\"");
        for (const char *at = key; *at; at++) {
            ergo_chars_put(arena, &list, strchr("\"\\", *at) ? "\\" : "");
            ergo_chars_add(arena, &list, at, 1);
        }
        ergo_chars_put(arena, &list, "\"");
    }
    if (!list.count)
        return ergo_arena_check(arena, err);
    ergo_chars_put(arena, &list, "}");
    const char *test =
        ergo_arena_format(arena, "%s = ANY ($1::%s[]) LIMIT %u", ergo_live_key(arena, own, "t"),
                          own->type->key_type, 2 * ergo_names_count(keys));
    return ergo_sample_fetch(live, patience, table, ergo_sample_sql(arena, table, test),
                             (ergo_parameters){&(ergo_parameter){"array", list.items}, 1, 1}, arena,
                             out, err);
}
