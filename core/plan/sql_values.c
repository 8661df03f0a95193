#include "core/plan/sql_values.h"

#include <string.h>
#include <utf8proc.h>

#include "core/base/utf8.h"
#include "core/plan/sql_tables.h"
#include "core/store/number.h"

const char *ergo_sql_string(const ergo_scope *scope, const char *text)
{
    ergo_chars out = {0};
    for (const char *at = text; *at; at++)
        ergo_chars_add(scope->writer->arena, &out, *at == '\'' ? "''" : at, *at == '\'' ? 2 : 1);
    return ERGO_TEXT(scope, "'%s'", ergo_chars_text(&out));
}

const char *ergo_sql_literal(const ergo_scope *scope, ergo_value value)
{
    char buffer[ERGO_FORMATTED_BYTES];
    switch ((ergo_term_kind)value.kind) {
    case ERGO_NUMBER:
    case ERGO_DURATION:
        return ERGO_TEXT(scope, "%s", ergo_value_format(ergo_amount_of(value), buffer));
    case ERGO_BOOLEAN:
        return value.truth ? "1" : "0";
    case ERGO_NODE:
    case ERGO_DATE:
    case ERGO_STRING:
    case ERGO_TIME:
        return ergo_sql_string(scope, ergo_value_format(value, buffer));
    case ERGO_MISSING:
        break;
    }
    return "NULL";
}

ergo_case ergo_sql_constant(ergo_scope *scope, const ergo_value *value)
{
    const ergo_graph *graph = scope->writer->graph;
    ergo_case it = ergo_case_of_value(value);
    it.text = ergo_sql_literal(scope, *value);
    if (it.kind != ERGO_NODE)
        return it;
    it.class = ergo_graph_table_of(graph, value->term);
    it.label = it.text;
    const ergo_db_table *table = ergo_sql_table(scope, it.class);
    if (table)
        it.text = ergo_sql_literal(scope, ergo_db_cell(graph, table->id, value->term));
    return it;
}

ergo_test ergo_sql_among_rows(ergo_scope *scope, const ergo_formula *sought, ergo_select *rows,
                              size_t column)
{
    if (rows->is_grouped && !rows->groups.count)
        ergo_select_nest(rows);
    const ergo_formula own = ergo_formula_tidy(scope, sought);
    const ergo_formula listed = ergo_formula_tidy(scope, &rows->columns[column]);
    const bool is_total =
        own.is_total && own.cases.count == 1 && listed.is_total && listed.cases.count == 1;
    ergo_test any = ergo_test_of(scope, false);
    for (size_t i = 0; i < own.cases.count; i++) {
        const ergo_case *like = ergo_case_like(&listed, &own.cases.items[i]);
        if (like)
            any = ergo_test_or(
                scope, any,
                (ergo_test){ERGO_TEXT(scope, "%s%s",
                                      ERGO_FILL(scope, "%1 IN ", own.cases.items[i].text),
                                      ergo_select_one(rows, like->text)),
                            is_total});
    }
    return any;
}

static const char *template_of_view(char letter, const ergo_case *of)
{
    static const char *const first_days[] = {
        [ERGO_YEAR] = "%1 || '-01-01'",
        [ERGO_QUARTER] = "substr(%1, 1, 5) || printf('%02d-01', 3 * substr(%1, 7) - 2)",
        [ERGO_MONTH] = "%1 || '-01'",
        [ERGO_WEEK] = ("date(substr(%1, 1, 5) || '01-04', '-6 days', 'weekday 1', "
                       "(7 * (substr(%1, 7) - 1)) || ' days')"),
        [ERGO_DAY] = "%1",
        [ERGO_SECOND] = "%1"};
    const bool is_time = of->kind == ERGO_TIME;
    switch (letter) {
    case 's':
        return is_time ? "unixepoch('1970-01-01 ' || %1)" : "unixepoch(%1)";
    case 'm':
        return "(12 * substr(%1, 1, 4) + substr(%1, 6, 2)) * 32 + substr(%1, 9, 2)";
    case 'w':
        return "(strftime('%w', substr(%1, 1, 10)) + 6) % 7";
    case 'c':
        return is_time ? "time(%1)" : "substr(%1, 12, 8)";
    case 'd':
        return first_days[of->period];
    default:
        return NULL;
    }
}

const char *ergo_sql_view(ergo_scope *scope, char letter, const ergo_case *of)
{
    const char *template = template_of_view(letter, of);
    if (letter == 'p' && !ergo_case_is_places(of))
        template = "iif(%1 BETWEEN 0 AND 18 AND %1 = round(%1), %1, NULL)";
    return template ? ergo_fill_cases(scope, template, of) : of->text;
}

/* "[éÉ]", or the character alone if it has no case and means nothing to GLOB. */
static void put_either_case(ergo_arena *arena, ergo_chars *out, int32_t c)
{
    const int32_t lower = utf8proc_tolower(c), forms[] = {lower, utf8proc_toupper(lower), c};
    const bool is_set = forms[0] != forms[1] || c != lower || (c < 0x80 && strchr("*?[", c));
    ergo_chars_put(arena, out, is_set ? "[" : "");
    for (size_t i = 0; i < ERGO_COUNT(forms); i++) {
        uint8_t bytes[4];
        if (!i ||
            (forms[i] != lower && forms[i] != forms[i - 1] && utf8proc_tolower(forms[i]) == lower))
            ergo_chars_add(arena, out, (const char *)bytes,
                           (size_t)utf8proc_encode_char(forms[i], bytes));
    }
    ergo_chars_put(arena, out, is_set ? "]" : "");
}

/* LIKE ignores case only in ASCII, and gives "%" and "_" a meaning. GLOB can spell the rest out. */
const char *ergo_sql_like(ergo_scope *scope, const char *text, const char *like, const char *part)
{
    ergo_arena *arena = scope->writer->arena;
    const size_t size = strlen(part);
    bool is_plain = !strpbrk(part, "%_");
    ergo_chars spelt = {0}, pattern = {0};
    for (size_t at = 0; at < size;) {
        const int32_t c = ergo_utf8_next(part, size, &at);
        is_plain &= c < 0x80 || utf8proc_tolower(c) == utf8proc_toupper(c);
        put_either_case(arena, &spelt, c);
    }
    for (const char *at = like; *at; at++)
        ergo_chars_put(arena, &pattern,
                       *at == '%' ? (is_plain ? "%" : "*")
                       : is_plain ? part
                                  : ergo_chars_text(&spelt));
    return ERGO_FILL(scope, is_plain ? "%1 LIKE %2" : "%1 GLOB %2", text,
                     ergo_sql_string(scope, ergo_chars_text(&pattern)));
}
