#include "core/plan/sparql.h"

#include <ctype.h>
#include <string.h>

#include "core/plan/formula_paths.h"
#include "core/plan/sparql_graph.h"
#include "core/plan/sparql_groups.h"
#include "core/plan/sparql_windows.h"
#include "core/store/relational.h"

/* No step reads its input's order, so that is kept only where it reaches the answer. */
static void match_rows(ergo_writer *writer, const ergo_operation *step, bool ordered,
                       ergo_pattern *out);

static ergo_test any(ergo_scope *inner, ergo_test test)
{
    if (inner->is_required) {
        for (size_t i = 0; i < inner->lines.count; i++)
            ERGO_LINE(inner->outer, "%s", inner->lines.items[i]);
        return test;
    }
    ergo_sparql_require(inner, test);
    return (ergo_test){ERGO_TEXT(inner, "EXISTS %s", ergo_sparql_group(inner, &inner->lines)),
                       true};
}

/* Whether some formulas are the first columns of a row of `other`, missing ones too. */
static ergo_test matches(ergo_scope *scope, const ergo_formula *own, ergo_pattern *other,
                         size_t first, size_t width)
{
    ergo_joints joints =
        ergo_pattern_joints(scope, own, &other->scope, other->columns + first, width);
    const char *found = scope->is_required ? NULL : ergo_sparql_fresh(scope, "found");
    if (found)
        ergo_texts_add(scope, &joints.renamed, ERGO_TEXT(scope, "(true AS %s)", found));
    const char *list = ERGO_TEXT(scope, "DISTINCT %s", ergo_pattern_list(scope, &joints.renamed));
    ERGO_LINE(scope, "%s%s", found ? "OPTIONAL " : "",
              ergo_sparql_subquery(&other->scope, list, ""));
    return found ? (ergo_test){ERGO_WRITE(scope, "present", found), true}
                 : ergo_test_of(scope, true);
}

static ergo_test among(ergo_scope *scope, const ergo_formula *sought, const ergo_operation *rows,
                       size_t column)
{
    if (rows->op == ERGO_SCAN) {
        const ergo_formula thing = ergo_formula_only(scope, sought, ERGO_THINGS);
        ergo_scope inner = ergo_scope_inside(scope, false);
        inner.is_required = scope->is_required;
        for (size_t i = 0; i < thing.cases.count; i++)
            ergo_sparql_class(&inner,
                              ergo_sparql_joint(scope, thing.cases.items[i].text, thing.is_total),
                              rows->class);
        return any(&inner, ergo_test_of(scope, thing.cases.count > 0));
    }
    ergo_pattern listed;
    match_rows(scope->writer, rows, false, &listed);
    const ergo_test found = matches(scope, sought, &listed, column, 1);
    return ergo_test_and(scope, ergo_formula_present(scope, sought), found);
}

/* The value is the same for every row, so it is joined to them once. */
static ergo_formula only_cell(ergo_scope *scope, ergo_pattern *rows, size_t column)
{
    ergo_formula_texts variables = {0};
    ergo_formula value = ergo_formula_only(scope, &rows->columns[column], ERGO_ANY_VALUE);
    ergo_sparql_add_variables(scope, &variables, &value);
    if (variables.count)
        ERGO_LINE(
            ergo_scope_root(scope), "OPTIONAL %s",
            ergo_sparql_subquery(&rows->scope, ergo_pattern_list(scope, &variables), "LIMIT 1"));
    for (size_t i = 0; i < value.cases.count; i++)
        value.cases.items[i].source = NULL;
    value.is_total = false;
    return value;
}

static ergo_formula cell(ergo_scope *scope, const ergo_operation *rows, size_t column)
{
    ergo_pattern pattern;
    match_rows(scope->writer, rows, false, &pattern);
    return only_cell(scope, &pattern, column);
}

static ergo_formula aggregate(ergo_scope *scope, const ergo_expr *call)
{
    if (!call->rows)
        return ergo_sparql_row_aggregate(scope, call);
    ergo_pattern input, result;
    ergo_expr over_all = *call;
    over_all.rows = NULL;
    match_rows(scope->writer, call->rows, false, &input);
    ergo_pattern_start(scope->writer, &result);
    ergo_sparql_grouped(&input, &(ergo_operation){.outputs = {&(ergo_spec){.value = &over_all}, 1}},
                        NULL, &result);
    return only_cell(scope, &result, 0);
}

#define SIGNED_YEAR "xsd:integer(REPLACE(%1, \"^(-?[0-9]+).*\", \"$1\"))"

/* How many of a unit are in a duration, past the larger units, each of which has `most` of them. */
#define UNITS(seconds, most)                                                                  \
    "STR(xsd:integer(ABS(%1) / " #seconds ") - (" #most " * xsd:integer(ABS(%1) / (" #seconds \
    " * " #most "))))"

static const ergo_dialect sparql = {
    .language = ERGO_SPARQL,
    .missing = "?missing",
    .yes = "true",
    .no = "false",
    .only_if = "IF(%1, %2, ?missing)",
    .tidy = "ROUND(%1 * 1e9) / 1e9",
    .place_among = "STRLEN(STRBEFORE(%2, %1))",
    .number_text = "STR(%1)",
    .duration_text =
        "REPLACE(REPLACE(CONCAT(IF(%1 < 0, \"-P\", \"P\"), IF(%1 = 0, \"T0S\", "
        "IF(%1 = 2629746 * FLOOR(%1 / 2629746), "
        "CONCAT(\" \", STR(xsd:integer(ABS(%1) / 31556952)), \"Y \", " UNITS(
            2629746, 12) ", \"M\"), "
                         "CONCAT(\" \", STR(xsd:integer(ABS(%1) / 86400)), \"DT \", " UNITS(
                             3600, 24) ", \"H \", " UNITS(60,
                                                          60) ", \"M \", STR(ABS(%1) - (60 * "
                                                              "FLOOR(ABS(%1) / 60))), \"S\")))), "
                                                              "\" 0[A-Z]| \", \"\"), \"T$\", \"\")",
    .ranked = "CONCAT(STR(%s1 + 200000000000), %1)",
    .rest = "SUBSTR(%1, 13)",
    .ranked_thing = "CONCAT(%2, \"\\t\", STR(%1))",
    .thing = "IRI(REPLACE(%1, \"^.*\\t\", \"\", \"s\"))",
    .signed_year = SIGNED_YEAR,
    .unsigned_date = "REPLACE(%1, \"^-\", \"\")",
    .ancient_key = "CONCAT(STR(20000 + " SIGNED_YEAR "), SUBSTR(%2, 5))",
    .ranked_ancient = "CONCAT(%2, \" \", %1)",
    .ancient = "STRAFTER(%1, \" \")",
    .view = ergo_sparql_view,
    .constant = ergo_sparql_constant,
    .label = ergo_sparql_label,
    .hop = ergo_sparql_hop,
    .any = any,
    .among = among,
    .cell = cell,
    .aggregate = aggregate,
};

/* New variables for a shape's cases. */
static ergo_formula_texts name_cases(const ergo_scope *scope, ergo_formula *shape)
{
    ergo_formula_texts variables = {0};
    for (size_t i = 0; i < shape->cases.count; i++) {
        ergo_case *it = &shape->cases.items[i];
        it->text = ergo_sparql_fresh(scope, it->kind == ERGO_NODE ? "x" : "v");
        it->source = shape->is_total && shape->cases.count == 1 ? it->text : NULL;
        ergo_texts_add(scope, &variables, it->text);
    }
    return variables;
}

static void match_scan(const ergo_operation *scan, ergo_pattern *out)
{
    ergo_scope *scope = &out->scope;
    ergo_formula *column = out->columns;
    if (scan->class != ERGO_NONE) {
        *column = ergo_formula_of(scope, (ergo_case){.kind = ERGO_NODE}, true);
        out->identity = name_cases(scope, column);
        ergo_sparql_class(scope, ergo_texts_join(scope, &out->identity, ""), scan->class);
        return;
    }
    const ergo_formula things = ergo_scope_things(scope, scan, column);
    out->identity = name_cases(scope, column);
    ergo_formula_texts rows = {0};
    for (size_t t = 0; t < things.cases.count; t++) {
        ergo_formula_texts cells = {0};
        for (size_t i = 0; i < column->cases.count; i++) {
            const ergo_case *own = ergo_case_like(
                &(ergo_formula){.cases = {&things.cases.items[t], 1, 1}}, &column->cases.items[i]);
            ERGO_PUSH(scope->writer->arena, &cells, own ? own->text : "UNDEF");
        }
        const char *row = ergo_texts_join(scope, &cells, " ");
        ERGO_PUSH(scope->writer->arena, &rows,
                  cells.count == 1 ? row : ERGO_TEXT(scope, "(%s)", row));
    }
    const char *variables = ergo_texts_join(scope, &out->identity, " ");
    if (out->identity.count)
        ERGO_LINE(scope, "VALUES %s { %s }",
                  out->identity.count == 1 ? variables : ERGO_TEXT(scope, "(%s)", variables),
                  ergo_texts_join(scope, &rows, " "));
    else
        ergo_sparql_require(scope, ergo_test_of(scope, things.cases.count > 0));
}

static void match_follow(const ergo_operation *follow, ergo_pattern *rows)
{
    ergo_scope *scope = &rows->scope;
    scope->is_strict = true;
    rows->columns[0] = ergo_scope_value(scope, follow->value);
    scope->is_strict = false;
    ergo_sparql_require_present(scope, rows->columns);
    ergo_pattern_make_distinct(rows, follow->width);
    if (follow->other)
        ergo_sparql_require(
            scope, ergo_test_not(scope, ergo_scope_among(scope, rows->columns, follow->other, 0)));
}

static void match_union(const ergo_operation *step, ergo_pattern *out)
{
    ergo_scope *scope = &out->scope;
    ergo_pattern sides[2];
    for (size_t s = 0; s < 2; s++) {
        match_rows(scope->writer, s ? step->other : step->input, false, &sides[s]);
        ergo_pattern_make_distinct(&sides[s], step->count);
    }
    for (size_t c = 0; c < step->count; c++) {
        ergo_formula *column = &out->columns[c];
        *column = ergo_formula_either(scope, &sides[0].columns[c], &sides[1].columns[c]);
        name_cases(scope, column);
        ergo_sparql_add_variables(scope, &out->identity, column);
        for (size_t i = 0; i < 2 * column->cases.count; i++) {
            const ergo_case *it = &column->cases.items[i / 2],
                            *own = ergo_case_like(&sides[i % 2].columns[c], it);
            if (own)
                ERGO_LINE(&sides[i % 2].scope, "BIND(%s AS %s)", own->text, it->text);
        }
    }
    ERGO_LINE(scope, "%s UNION %s", ergo_sparql_group(scope, &sides[0].scope.lines),
              ergo_sparql_group(scope, &sides[1].scope.lines));
}

static void match_other(const ergo_operation *step, ergo_pattern *rows)
{
    ergo_scope *scope = &rows->scope;
    ergo_pattern other;
    ergo_test found;
    scope->is_required = step->op == ERGO_INTERSECT;
    if (step->count == 1 && rows->columns->is_total) {
        found = ergo_scope_among(scope, rows->columns, step->other, 0);
    } else {
        match_rows(scope->writer, step->other, false, &other);
        found = matches(scope, rows->columns, &other, 0, step->count);
    }
    ergo_sparql_require(scope, scope->is_required ? found : ergo_test_not(scope, found));
    scope->is_required = false;
}

static void match_project(const ergo_operation *project, ergo_pattern *rows)
{
    ergo_scope *scope = &rows->scope;
    ergo_formula made[ERGO_MAX_TABLE_COLUMNS];
    ergo_scope_values(scope, project->outputs, made);
    for (size_t i = 0; !project->distinct && i < scope->reached.count; i++) {
        const ergo_reached *it = &scope->reached.items[i];
        const ergo_formula place =
            it->path->type.many ? ergo_sparql_named(scope, &it->end, true) : (ergo_formula){0};
        ergo_sparql_add_variables(scope, &rows->identity, &place);
    }
    for (size_t i = 0; i < project->outputs.count; i++)
        rows->columns[project->width - project->outputs.count + i] =
            ergo_sparql_named(scope, &made[i], false);
    if (project->distinct)
        ergo_pattern_make_distinct(rows, project->width);
}

static void match_aggregate(const ergo_operation *step, bool ordered, ergo_pattern *out)
{
    ergo_pattern input, wanted;
    match_rows(out->scope.writer, step->input, false, &input);
    if (step->other)
        match_rows(out->scope.writer, step->other, false, &wanted);
    ergo_sparql_grouped(&input, step, step->other ? &wanted : NULL, out);
    if (ordered)
        out->order = ergo_order_of_groups(&out->scope, step, out->columns);
    ergo_sparql_name_terms(&out->scope, &out->order);
}

static void match_exists(ergo_writer *writer, const ergo_operation *input, ergo_pattern *out)
{
    match_rows(writer, input, false, out);
    const char *text = any(&out->scope, ergo_test_of(&out->scope, true)).text;
    ergo_pattern_start(writer, out);
    out->columns[0] = ergo_formula_of(
        &out->scope, (ergo_case){ergo_sparql_variable(&out->scope, text), .kind = ERGO_BOOLEAN},
        true);
}

static void match_rows(ergo_writer *writer, const ergo_operation *step, bool ordered,
                       ergo_pattern *out)
{
    ergo_pattern_start(writer, out);
    switch (step->op) {
    case ERGO_SCAN:
        match_scan(step, out);
        break;
    case ERGO_FOLLOW:
        match_rows(writer, step->input, ordered && step->keep, out);
        match_follow(step, out);
        break;
    case ERGO_FILTER:
        match_rows(writer, step->input, ordered, out);
        ergo_sparql_require(&out->scope, ergo_scope_test(&out->scope, step->value, true));
        break;
    case ERGO_UNION:
        match_union(step, out);
        break;
    case ERGO_INTERSECT:
    case ERGO_SUBTRACT:
        match_rows(writer, step->input, ordered, out);
        match_other(step, out);
        break;
    case ERGO_EXISTS:
        match_exists(writer, step->input, out);
        break;
    case ERGO_AGGREGATE:
        match_aggregate(step, ordered, out);
        break;
    case ERGO_PROJECT:
        match_rows(writer, step->input, ordered, out);
        match_project(step, out);
        break;
    case ERGO_SORT:
    case ERGO_LIMIT:
    case ERGO_SHARE:
    case ERGO_CHANGE:
    case ERGO_RUNNING_TOTAL:
        match_rows(writer, step->input, ordered && !step->by.count, out);
        ergo_sparql_window(out, step, ordered);
        break;
    }
    out->width = step->width;
    out->scope.reached.count = 0;
}

/* It ends with no digit but after a "_", so it is none of the pattern's variables. */
static const char *name_of_column(const ergo_scope *scope, ergo_names *taken, const char *heading)
{
    ergo_chars name = {0};
    for (const char *at = heading; *at; at++)
        ergo_chars_add(scope->writer->arena, &name, isalnum((unsigned char)*at) ? at : "_", 1);
    if (!name.count || isdigit((unsigned char)name.items[name.count - 1]))
        ergo_chars_put(scope->writer->arena, &name, "_");
    return ergo_db_unique(scope->writer->arena, taken, ergo_chars_text(&name));
}

static const char *write_select(ergo_pattern *rows, const ergo_operation *result)
{
    ergo_scope *scope = &rows->scope;
    ergo_names taken = {0};
    ergo_formula_texts shown = {0}, variables = {0};
    name_of_column(scope, &taken, "missing");
    for (size_t c = 0; c < rows->width; c++) {
        ergo_formula_texts terms = {0};
        for (size_t i = 0; i < rows->columns[c].cases.count; i++)
            ergo_texts_add(scope, &terms,
                           ergo_sparql_term(scope, &rows->columns[c].cases.items[i]));
        ergo_sparql_add_variables(scope, &variables, &rows->columns[c]);
        const char *text = ergo_first_present(scope, &terms);
        ergo_texts_add(
            scope, &shown,
            ERGO_TEXT(scope, "(%s AS ?%s)", text,
                      name_of_column(scope, &taken, c ? result->columns[c].name : "answer")));
    }
    bool shows_identity = true;
    for (size_t i = 0; i < rows->identity.count; i++) {
        shows_identity &= ergo_texts_have(&variables, rows->identity.items[i]);
        ergo_texts_add(scope, &variables, rows->identity.items[i]);
    }
    for (size_t c = 0; c < rows->width; c++) /* Seconds look like a number. */
        shows_identity &= rows->columns[c].cases.count < 2 ||
                          !(result->columns[c].type.kinds & ERGO_KIND(ERGO_DURATION));
    for (size_t i = 0; i < rows->order.count; i++)
        ergo_texts_add(scope, &variables, rows->order.items[i].text);
    const char *inner = ergo_sparql_subquery(
        scope, ERGO_TEXT(scope, "DISTINCT %s", ergo_pattern_list(scope, &variables)), "");
    if (!shows_identity && rows->has_many_places)
        ergo_refuse_formula(scope);
    const char *order = ergo_sparql_order(scope, &rows->order);
    return ERGO_TEXT(scope, "SELECT %s%s %s%s%s", shows_identity ? "DISTINCT " : "",
                     ergo_texts_join(scope, &shown, " "),
                     ergo_sparql_group(scope, shows_identity ? &scope->lines
                                                             : &(ergo_formula_texts){&inner, 1, 1}),
                     *order ? "\n" : "", order);
}

static const char *write_query(ergo_writer *writer, const ergo_plan *plan)
{
    const ergo_operation *result = ergo_plan_result(plan);
    const bool tests = result->op == ERGO_AGGREGATE && result->width == 1 && !result->keys.count &&
                       ergo_expr_is_test(result->outputs.items->value);
    ergo_pattern rows;
    ergo_scope *scope = &rows.scope;
    match_rows(writer, result->op == ERGO_EXISTS ? result->input : result,
               result->op != ERGO_EXISTS, &rows);
    if (tests)
        ergo_sparql_require(scope, (ergo_test){ergo_text_like(scope, rows.columns,
                                                              &(ergo_case){.kind = ERGO_BOOLEAN}),
                                               true});
    const char *query = tests || result->op == ERGO_EXISTS
                            ? ERGO_TEXT(scope, "ASK %s", ergo_sparql_group(scope, &scope->lines))
                            : write_select(&rows, result);
    return ERGO_TEXT(
        scope, "%s%s\n",
        strstr(query, "xsd:") ? "PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n" : "", query);
}

const char *ergo_plan_sparql(ergo_arena *arena, const ergo_graph *graph, const ergo_plan *plan)
{
    ergo_sparql_writer w = {.writer = {.graph = graph, .dialect = &sparql}};
    const json_t *files = json_object_get(graph->about, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *format = json_string_value(json_object_get(json_array_get(files, i), "format"));
        w.reads_turtle |= format && strcmp(format, "turtle") == 0;
    }
    return ergo_write_query(arena, &w.writer, plan, write_query);
}
