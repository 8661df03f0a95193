#include "core/plan/sparql_values.h"

#include <string.h>

#include "core/store/number.h"
#include "core/store/rdf.h"

enum { SHORT_LINE = 72 };

const char *ergo_sparql_fresh(const ergo_scope *scope, const char *stem)
{
    return ERGO_TEXT(scope, "?%s%u", stem, ++ergo_sparql_writer_of(scope)->variables);
}

const char *ergo_sparql_group(const ergo_scope *scope, const ergo_formula_texts *lines)
{
    const char *text = ergo_texts_join(scope, lines, "\n");
    return lines->count < 2 && strlen(text) <= SHORT_LINE
               ? ERGO_TEXT(scope, "{ %s }", text)
               : ERGO_TEXT(scope, "{\n  %s\n}", ergo_indent(scope, text));
}

const char *ergo_sparql_subquery(const ergo_scope *scope, const char *what, const char *rest)
{
    return ERGO_TEXT(scope, "{ SELECT %s %s%s%s }", what, ergo_sparql_group(scope, &scope->lines),
                     *rest ? " " : "", rest);
}

void ergo_sparql_require(ergo_scope *scope, ergo_test test)
{
    if (!ergo_test_is(scope, test, true))
        ERGO_LINE(scope, "FILTER(%s)", test.text);
}

void ergo_sparql_require_present(ergo_scope *scope, ergo_formula *formula)
{
    if (formula->is_total)
        return;
    ergo_sparql_require(scope, ergo_formula_present(scope, formula));
    /* A FILTER waits for the end of its group, by when a later pattern could have bound it. */
    const char *group = ergo_sparql_group(scope, &scope->lines);
    scope->lines = (ergo_formula_texts){0};
    ergo_texts_add(scope, &scope->lines, group);
    formula->is_total = formula->cases.count > 0;
}

static bool is_variable(const char *text)
{
    return *text == '?' && !strchr(text, ' ') && strcmp(text, "?missing") != 0;
}

const char *ergo_sparql_variable(ergo_scope *scope, const char *text)
{
    if (is_variable(text))
        return text;
    const char *opening = ERGO_TEXT(scope, "BIND(%s AS ", text);
    const size_t size = strlen(opening);
    for (size_t i = 0; size && i < scope->lines.count; i++) {
        const char *line = scope->lines.items[i];
        if (strncmp(line, opening, size) == 0 && strlen(line) > size)
            return ergo_arena_text(scope->writer->arena, line + size, strlen(line + size) - 1);
    }
    const char *variable = ergo_sparql_fresh(scope, "v");
    ERGO_LINE(scope, "%s%s)", opening, variable);
    return variable;
}

/* Oxigraph's own cast of a whole double may fall short by 1. */
#define AS_INTEGER "xsd:integer(ROUND(xsd:decimal(%1)))"
#define AS_INTEGER_OR_DOUBLE \
    "IF(%1 = FLOOR(%1) && ABS(%1) < 1e18, " AS_INTEGER ", xsd:double(STR(%1)))"

ergo_formula ergo_sparql_named(ergo_scope *scope, const ergo_formula *formula, bool as_terms)
{
    ergo_formula named = as_terms ? ergo_formula_tidy(scope, formula)
                                  : ergo_formula_only(scope, formula, ERGO_ANY_VALUE);
    for (size_t i = 0; i < named.cases.count; i++) {
        ergo_case *it = &named.cases.items[i];
        if (as_terms && it->is_loose)
            it->text =
                ERGO_FILL(scope, it->has_fractions ? AS_INTEGER_OR_DOUBLE : AS_INTEGER, it->text);
        it->is_loose &= !as_terms;
        it->text = ergo_sparql_variable(scope, it->text);
        it->constant = NULL;
    }
    return named;
}

const char *ergo_sparql_joint(ergo_scope *scope, const char *text, bool is_total)
{
    return ergo_sparql_variable(
        scope, is_total ? text : ERGO_WRITE(scope, "otherwise", text, "<urn:ergo:missing>"));
}

void ergo_sparql_add_variables(const ergo_scope *scope, ergo_formula_texts *list,
                               const ergo_formula *formula)
{
    for (size_t i = 0; i < formula->cases.count; i++)
        ergo_texts_add(scope, list, formula->cases.items[i].text);
}

const char *ergo_sparql_rdf(const ergo_scope *scope, ergo_term term)
{
    ergo_chars text = {0};
    ergo_rdf_put(scope->writer->arena, &text, term);
    return ergo_chars_text(&text);
}

const char *ergo_sparql_term(ergo_scope *scope, const ergo_case *it)
{
    if (it->kind != ERGO_DATE && it->kind != ERGO_TIME)
        return it->text;
    const char *type = it->kind == ERGO_TIME ? "time" : ergo_rdf_date_type(it->period);
    return ERGO_TEXT(scope, "STRDT(%s, %s%s)", it->text, type ? "xsd:" : "",
                     type ? type : ERGO_RDF_OTHER_DATE);
}

ergo_case ergo_sparql_constant(ergo_scope *scope, const ergo_value *value)
{
    char buffer[ERGO_FORMATTED_BYTES];
    ergo_case it = ergo_case_of_value(value);
    const char *text = ergo_value_format(ergo_amount_of(*value), buffer);
    switch (it.kind) {
    case ERGO_NODE:
        it.text = ergo_sparql_rdf(scope, ergo_graph_term(scope->writer->graph, value->term));
        break;
    case ERGO_NUMBER:
    case ERGO_DURATION: /* A double, as the export's are. */
        it.text =
            ERGO_TEXT(scope, "%s%s", text, strchr(text, '.') && !strchr(text, 'e') ? "e0" : "");
        break;
    case ERGO_BOOLEAN:
        it.text = value->truth ? "true" : "false";
        break;
    case ERGO_TIME:
        it.text = ERGO_TEXT(scope, "\"%s%s\"", text, strlen(text) == strlen("HH:MM") ? ":00" : "");
        break;
    case ERGO_DATE:
    case ERGO_STRING:
        it.text = ergo_sparql_rdf(scope, (ergo_term){ERGO_STRING, .label = text});
        break;
    case ERGO_MISSING:
        it.text = "?missing";
        break;
    }
    return it;
}

#define PART(start, size) "xsd:integer(SUBSTR(%1, " #start ", " #size "))"
#define MONTHS "((12 * " PART(1, 4) ") + " PART(6, 2) ")"

/* Days from 1970. The year is made to start in March, so that it ends with any leap day. */
static const char *day_number(ergo_scope *scope, const char *date)
{
    const char *months = ergo_sparql_variable(scope, ERGO_FILL(scope, MONTHS " - 3", date));
    const char *years = ergo_sparql_variable(scope, ERGO_FILL(scope, "FLOOR(%1 / 12)", months));
    return ERGO_FILL(
        scope,
        "xsd:integer(((365 * %2) + FLOOR(%2 / 4) + FLOOR(%2 / 400) + "
        "FLOOR(((153 * (%3 - (12 * %2))) + 2) / 5) + " PART(9, 2) ") - (FLOOR(%2 / 100) + 719469))",
        date, years, months);
}

static const char *seconds_of(ergo_scope *scope, const ergo_case *of)
{
    const char *clock = "(3600 * " PART(1, 2) ") + (60 * " PART(4, 2) ") + " PART(7, 2);
    if (of->kind == ERGO_TIME)
        return ERGO_FILL(scope, clock, of->text);
    const char *seconds = ERGO_FILL(scope, "86400 * %1", day_number(scope, of->text));
    if (of->period == ERGO_SECOND)
        seconds = ERGO_WRITE(scope, "+", seconds,
                             ERGO_FILL(scope, clock, ergo_sparql_view(scope, 'c', of)));
    if (of->has_offsets)
        seconds =
            ERGO_WRITE(scope, "+", seconds,
                       ERGO_FILL(scope,
                                 "COALESCE(IF(SUBSTR(%1, 20, 1) = \"-\", 60, -60) * ((60 * " PART(
                                     21, 2) ") + " PART(24, 2) "), 0)",
                                 of->text));
    return ergo_sparql_variable(scope, seconds);
}

const char *ergo_sparql_view(ergo_scope *scope, char letter, const ergo_case *of)
{
    static const char *const first_days[ERGO_SECOND + 1] = {
        [ERGO_YEAR] = "CONCAT(%1, \"-01-01\")",
        [ERGO_QUARTER] =
            "CONCAT(SUBSTR(%1, 1, 5), SUBSTR(\"01040710\", (2 * " PART(7, 1) ") - 1, 2), \"-01\")",
        [ERGO_MONTH] = "CONCAT(%1, \"-01\")"};
    switch (letter) {
    case 's':
        return seconds_of(scope, of);
    case 'm':
        return ERGO_FILL(scope, "(32 * " MONTHS ") + " PART(9, 2), of->text);
    case 'w':
        return ERGO_FILL(scope, "xsd:integer((%1 + 3) - (7 * FLOOR((%1 + 3) / 7)))",
                         day_number(scope, of->text));
    case 'c':
        return of->kind == ERGO_TIME ? of->text : ERGO_FILL(scope, "SUBSTR(%1, 12, 8)", of->text);
    case 'd':
        return ERGO_FILL(scope, first_days[of->period], of->text);
    case 'p':
        return ergo_case_is_places(of) ? ERGO_TEXT(scope, "1e%d", (int)of->constant->digits)
                                       : ergo_refuse_formula(scope);
    default:
        return ergo_sparql_variable(scope, of->text);
    }
}
