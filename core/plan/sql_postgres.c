#include "core/plan/sql_postgres.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/plan/sql_live_tables.h"
#include "core/plan/sql_tables.h"
#include "core/store/calendar.h"
#include "core/store/number.h"

enum { FIRST_YEAR = 1, LAST_YEAR = 9998 };

const char *ergo_postgres_parameter(const ergo_scope *scope, const char *type, const char *text)
{
    ergo_sql_writer *w = ergo_sql_writer_of(scope);
    const char *both = ERGO_TEXT(scope, "%s %s", type, text);
    const uint32_t index = ergo_names_add(w->writer.arena, &w->seen, both, strlen(both));
    if (index == w->parameters.count)
        ERGO_PUSH(w->writer.arena, &w->parameters,
                  (ergo_parameter){type, ERGO_TEXT(scope, "%s", text)});
    return ERGO_TEXT(scope, "$%u", index + 1);
}

/* A backslash means the same in an E string, whatever the server's settings. */
static const char *literal(const ergo_scope *scope, ergo_parameter it)
{
    if (ergo_word_in(it.type, "bigint numeric"))
        return *it.text == '-' ? ERGO_TEXT(scope, "(%s)", it.text) : it.text;
    ergo_chars out = {0};
    for (const char *at = it.text; *at; at++)
        for (size_t times = strchr("'\\", *at) ? 2 : 1; times--;)
            ergo_chars_add(scope->writer->arena, &out, at, 1);
    const bool is_text = strcmp(it.type, "text") == 0;
    return ERGO_TEXT(scope, "%s'%s'%s%s", strchr(it.text, '\\') ? "E" : "", ergo_chars_text(&out),
                     is_text ? "" : "::", is_text ? "" : it.type);
}

const char *ergo_postgres_spelt_out(const ergo_scope *scope, const char *statement)
{
    const ergo_sql_writer *w = ergo_sql_writer_of(scope);
    ergo_chars out = {0};
    char quote = '\0';
    for (const char *at = statement; *at;) {
        char *end;
        const size_t number = !quote && *at == '$' ? strtoul(at + 1, &end, 10) : 0;
        if (number && number <= w->parameters.count) {
            ergo_chars_put(w->writer.arena, &out, literal(scope, w->parameters.items[number - 1]));
            at = end;
            continue;
        }
        if (*at == quote || (!quote && strchr("\"'", *at)))
            quote ^= *at;
        ergo_chars_add(w->writer.arena, &out, at++, 1);
    }
    return ergo_chars_text(&out);
}

static const ergo_live_column *key_of(const ergo_scope *scope, uint32_t class)
{
    const ergo_db_table *table = ergo_sql_table(scope, class);
    const ergo_live_table *own = table ? ergo_sql_live_table(scope, table) : NULL;
    return own && own->key != ERGO_NONE ? &own->columns.items[own->key] : NULL;
}

static const char *type_of(const ergo_scope *scope, const ergo_case *it)
{
    switch (it->kind) {
    case ERGO_NODE:
        return key_of(scope, it->class) ? key_of(scope, it->class)->type->key_type : "bigint";
    case ERGO_NUMBER:
    case ERGO_DURATION:
        return "numeric";
    case ERGO_DATE:
        return it->period != ERGO_SECOND ? "date" : it->has_offsets ? "timestamptz" : "timestamp";
    case ERGO_BOOLEAN:
        return "boolean";
    case ERGO_TIME:
        return "time";
    case ERGO_STRING:
    case ERGO_MISSING:
        break;
    }
    return "text";
}

static const char *date_constant(const ergo_scope *scope, ergo_value date)
{
    char buffer[ERGO_FORMATTED_BYTES];
    const ergo_case it = ergo_case_of_value(&date);
    date.period = ERGO_MAX(date.period, ERGO_DAY);
    return ergo_date_split(date).year < FIRST_YEAR
               ? ergo_refuse_formula(scope)
               : ergo_postgres_parameter(scope, type_of(scope, &it),
                                         ergo_value_format(date, buffer));
}

static ergo_case thing_constant(ergo_scope *scope, const ergo_value *value)
{
    const ergo_graph *graph = scope->writer->graph;
    ergo_case it = ergo_case_of_value(value);
    const char *key = "";
    it.class = ergo_graph_table_of(graph, value->term);
    it.label = ergo_postgres_parameter(scope, "text", value->text);
    ergo_live_table_of(graph->catalogue, ergo_graph_term(graph, value->term).id, &key);
    it.text = key_of(scope, it.class) ? ergo_postgres_parameter(scope, type_of(scope, &it), key)
                                      : ergo_refuse_formula(scope);
    return it;
}

static ergo_case constant(ergo_scope *scope, const ergo_value *value)
{
    char buffer[ERGO_FORMATTED_BYTES];
    ergo_case it = ergo_case_of_value(value);
    it.has_fractions = false; /* They are exact here, and need no tidying. */
    switch (it.kind) {
    case ERGO_NODE:
        return thing_constant(scope, value);
    case ERGO_NUMBER:
    case ERGO_DURATION: {
        /* An index of whole numbers serves only a whole number. */
        const ergo_value amount = ergo_amount_of(*value);
        it.text = ergo_postgres_parameter(scope, amount.scale ? "numeric" : "bigint",
                                          ergo_value_format(amount, buffer));
        break;
    }
    case ERGO_DATE:
        it.text = date_constant(scope, *value);
        break;
    case ERGO_STRING:
    case ERGO_TIME:
        it.text =
            ergo_postgres_parameter(scope, type_of(scope, &it), ergo_value_format(*value, buffer));
        break;
    case ERGO_BOOLEAN:
        it.text = ergo_test_of(scope, value->truth).text;
        break;
    case ERGO_MISSING:
        it.text = scope->writer->dialect->missing;
        break;
    }
    return it;
}

/* As ergo_value_format(). */
static const char *template_of_text(const ergo_case *of)
{
    static const char *const dates[] = {[ERGO_YEAR] = "to_char(%1, 'YYYY')",
                                        [ERGO_QUARTER] = "to_char(%1, 'YYYY-\"Q\"Q')",
                                        [ERGO_MONTH] = "to_char(%1, 'YYYY-MM')",
                                        [ERGO_WEEK] = "to_char(%1, 'IYYY-\"W\"IW')",
                                        [ERGO_DAY] = "to_char(%1, 'YYYY-MM-DD')",
                                        [ERGO_SECOND] = "to_char(%1, 'YYYY-MM-DD\"T\"HH24:MI:SS')"};
    if (of->has_offsets)
        return "replace(to_char(%1, 'YYYY-MM-DD\"T\"HH24:MI:SSTZH:TZM'), '+00:00', 'Z')";
    return of->kind == ERGO_DATE   ? dates[of->period]
           : of->kind == ERGO_TIME ? "regexp_replace(%1::text, ':00$', '')"
                                   : "%1::text";
}

static const char *template_of_view(char letter, const ergo_case *of)
{
    switch (letter) {
    case 's':
        return "floor(extract(epoch FROM %1))::bigint";
    case 'm':
        return "((12 * extract(year FROM %1) + extract(month FROM %1)) * 32 + "
               "extract(day FROM %1))::integer";
    case 'c':
        return of->kind == ERGO_TIME ? "%1" : "date_trunc('second', %1)::time";
    case 'p':
        return ergo_case_is_places(of)
                   ? "%1::integer"
                   : "CASE WHEN %1 BETWEEN 0 AND 18 AND %1 = round(%1) THEN %1::integer END";
    case 't':
        return template_of_text(of);
    default:
        return NULL;
    }
}

static const char *view(ergo_scope *scope, char letter, const ergo_case *of)
{
    const char *template = template_of_view(letter, of);
    return template ? ergo_fill_cases(scope, template, of) : of->text;
}

static const char *like(ergo_scope *scope, const char *text, const char *shape, const char *part)
{
    ergo_arena *arena = scope->writer->arena;
    ergo_chars escaped = {0}, pattern = {0};
    for (const char *at = part; *at; at++) {
        ergo_chars_put(arena, &escaped, strchr("%_\\", *at) ? "\\" : "");
        ergo_chars_add(arena, &escaped, at, 1);
    }
    for (const char *at = shape; *at; at++)
        ergo_chars_put(arena, &pattern, *at == '%' ? "%" : ergo_chars_text(&escaped));
    return ERGO_FILL(scope, "%1 ILIKE %2", text,
                     ergo_postgres_parameter(scope, "text", ergo_chars_text(&pattern)));
}

/* The first day of the period that a constant is, and of the next. A whole number is a year. */
static bool find_span(ergo_scope *scope, const ergo_case *date, const ergo_value *bound,
                      const char *days[2])
{
    if (!bound)
        return false;
    const bool is_year = bound->kind == ERGO_NUMBER && !bound->scale &&
                         bound->digits >= FIRST_YEAR && bound->digits <= LAST_YEAR;
    const ergo_value period =
        is_year ? ergo_date_make((int)bound->digits, 1, 1, ERGO_YEAR) : *bound;
    if (period.kind != ERGO_DATE || period.period >= date->period ||
        ergo_date_split(period).year > LAST_YEAR)
        return false;
    days[0] = date_constant(scope, period);
    days[1] = date_constant(scope, ergo_date_shift(period, 1));
    return true;
}

/* A column's date beside a longer period is a range of the column itself. Indexes and partitions
 * serve that. */
static const char *compare(ergo_scope *scope, const ergo_function *function, const ergo_case *args,
                           size_t n_args)
{
    static const struct {
        const char *function, *template; /* %2 is the first day, and %3 that after the last. */
    } ranges[] = {
        {"=", "%1 >= %2 AND %1 < %3"},
        {"between", "%1 >= %2 AND %1 < %3"},
        {"!=", "%1 < %2 OR %1 >= %3"},
        {"<", "%1 < %2"},
        {"<=", "%1 < %3"},
        {">", "%1 >= %3"},
        {">=", "%1 >= %2"},
    };
    const char *first[2], *last[2];
    if (args->kind != ERGO_DATE || !args->source ||
        !find_span(scope, args, args[1].constant, first) ||
        !find_span(scope, args, args[n_args - 1].constant, last))
        return NULL;
    for (size_t i = 0; i < ERGO_COUNT(ranges); i++)
        if (strcmp(ranges[i].function, function->name) == 0)
            return ERGO_FILL(scope, ranges[i].template, args->source, first[0], last[1]);
    return NULL;
}

ergo_dialect ergo_postgres_values(void)
{
    return (ergo_dialect){
        .language = ERGO_POSTGRES,
        .missing = "NULL",
        .yes = "TRUE",
        .no = "FALSE",
        .only_if = "CASE WHEN %1 THEN %2 END",
        .tidy = "%1::float8::numeric", /* To 15 digits, as ergo_number_tidy() does. */
        .place_among = "strpos(%2, %1)",
        .by_code_point = "%1 COLLATE \"C\"",
        .number_text = "trim_scale(%1::numeric)::text",
        .duration_text =
            "CASE WHEN %1 = 0 THEN 'PT0S' WHEN %1 < 0 THEN '-P' WHEN %1 > 0 THEN 'P' END || "
            "CASE WHEN %1 % 2629746 = 0 THEN concat(nullif(div(abs(%1), 31556952), 0) || 'Y', "
            "nullif(div(abs(%1), 2629746) % 12, 0) || 'M') "
            "ELSE rtrim(concat(nullif(div(abs(%1), 86400), 0) || 'D', 'T', "
            "nullif(div(abs(%1), 3600) % 24, 0) || 'H', nullif(div(abs(%1), 60) % 60, 0) || 'M', "
            "nullif(trim_scale(abs(%1::numeric) % 60), 0) || 'S'), 'T') END",
        .ranked = "%1",
        .rest = "%1",
        .view = view,
        .constant = constant,
        .like = like,
        .compare = compare,
        .type_of = type_of,
    };
}
