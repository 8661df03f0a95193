#include "core/plan/sql_tables.h"

#include <ctype.h>
#include <string.h>

#include "core/plan/formula_paths.h"
#include "core/plan/sql_live_tables.h"
#include "core/plan/sql_postgres.h"
#include "core/plan/sql_values.h"

/* How a hop joins two tables: where the cell `near` is the cell `far`; or with `through`, where a
 * row of that table has them as `near_end` and `far_end`. With no `near` it starts from a value. */
typedef struct {
    const ergo_db_column *near, *far;
    const char *through, *near_end, *far_end;
    bool is_exact; /* Each row of `through` joins two rows, and no two the same. */
} route;

static const char *quoted(const ergo_scope *scope, const char *name)
{
    return ergo_db_quote(scope->writer->arena, name);
}

static const char *cell_of(const ergo_scope *scope, const char *alias, const ergo_db_column *column)
{
    if (column && ergo_is_postgres(scope))
        return ergo_sql_live_cell(scope, column, alias);
    return column ? ERGO_TEXT(scope, "%s.%s", alias, quoted(scope, column->name)) : "";
}

static const char *from_of(const ergo_scope *scope, const ergo_db_table *table)
{
    return ergo_is_postgres(scope) ? ergo_sql_live_from(scope, table) : quoted(scope, table->name);
}

/* A live graph's rows are a sample, and say nothing of the rest. */
static bool is_filled(const ergo_scope *scope, const ergo_db_table *table, uint32_t relation)
{
    return ergo_is_postgres(scope)
               ? ergo_sql_live_is_filled(ergo_sql_writer_of(scope)->db.relations[relation].values)
               : ergo_db_is_filled(scope->writer->graph, table, relation);
}

static const char *new_alias(const ergo_scope *scope, const char *table)
{
    const unsigned char first = (unsigned char)table[*table == '"'];
    return ergo_db_unique(scope->writer->arena, &ergo_sql_writer_of(scope)->db.taken,
                          ERGO_TEXT(scope, "%c", isalpha(first) ? tolower(first) : 't'));
}

const ergo_db_table *ergo_sql_table(const ergo_scope *scope, uint32_t class)
{
    const ergo_db_table *table = ergo_db_table_of(&ergo_sql_writer_of(scope)->db, class);
    if (!table)
        ergo_refuse_formula(scope);
    return table;
}

static const char *label_of(ergo_scope *scope, const ergo_db_table *table, const char *alias)
{
    const ergo_graph *graph = scope->writer->graph;
    ergo_formula_texts parts = {0}, spaced = {0};
    size_t filled = 0;
    const bool is_live = ergo_is_postgres(scope);
    for (size_t i = 0; i < table->naming.count; i++) {
        const ergo_db_column *column = table->naming.items[i];
        const char *cell = cell_of(scope, alias, column);
        const bool is_number = column->relation != ERGO_NONE &&
                               graph->relations.items[column->relation].kind == ERGO_NUMBER;
        if (is_live) {
            const ergo_formula value = ergo_sql_live_values(scope, column, alias);
            if (value.cases.count && value.cases.items->kind != ERGO_STRING)
                cell = scope->writer->dialect->view(scope, 't', value.cases.items);
        }
        filled += is_live ? ergo_sql_live_is_filled(column)
                          : ergo_db_is_filled(graph, table, column->relation);
        ERGO_PUSH(scope->writer->arena, &parts,
                  is_number ? ERGO_TEXT(scope, "CAST(%s AS TEXT)", cell) : cell);
        ERGO_PUSH(scope->writer->arena, &spaced, ERGO_TEXT(scope, "coalesce(' ' || %s, '')", cell));
    }
    const char *name = parts.count < 2 || filled == parts.count
                           ? ergo_texts_join(scope, &parts, " || ' ' || ")
                           : ERGO_TEXT(scope, "nullif(substr(%s, 2), '')",
                                       ergo_texts_join(scope, &spaced, " || "));
    if (filled)
        return name;
    const char *noun = ERGO_TEXT(scope, "%s ", graph->classes.items[table->class].caption.label);
    const char *numbered = ERGO_TEXT(scope, "%s || %s",
                                     is_live ? ergo_postgres_parameter(scope, "text", noun)
                                             : ergo_sql_string(scope, noun),
                                     cell_of(scope, alias, table->id));
    return parts.count ? ERGO_WRITE(scope, "otherwise", name, numbered) : numbered;
}

static ergo_case row_of(ergo_scope *scope, const ergo_db_table *table, const char *alias)
{
    return (ergo_case){cell_of(scope, alias, table->id), ERGO_NODE, .class = table->class,
                       .label = label_of(scope, table, alias), .source = alias};
}

static void join(ergo_scope *scope, const char *table, const char *alias, const char *on,
                 bool is_inner)
{
    ergo_arena *arena = scope->writer->arena;
    if (!scope->lines.count && is_inner) {
        ERGO_PUSH(arena, &scope->lines, ERGO_TEXT(scope, "FROM %s AS %s", table, alias));
        ERGO_PUSH(arena, &scope->conditions, on);
        return;
    }
    if (!scope->lines.count)
        ERGO_PUSH(arena, &scope->lines,
                  ERGO_TEXT(scope, "FROM %s", ergo_sql_subquery(scope, "SELECT 1")));
    ERGO_PUSH(arena, &scope->lines,
              ERGO_TEXT(scope, "%sJOIN %s AS %s ON %s", is_inner ? "" : "LEFT ", table, alias, on));
}

void ergo_sql_scan(ergo_writer *writer, const ergo_db_table *table, ergo_select *out)
{
    ergo_select_start(writer, out);
    ergo_scope *scope = &out->scope;
    out->width = 1;
    out->names[0] = "value";
    out->is_set = true;
    if (!table) {
        ergo_select_require(out, ergo_test_of(scope, false));
        return;
    }
    const char *alias = new_alias(scope, table->name);
    join(scope, from_of(scope, table), alias, writer->dialect->yes, true);
    ergo_case row = row_of(scope, table, alias);
    row.witness = ergo_is_postgres(scope) ? "1" : NULL;
    out->columns[0] = ergo_formula_of(scope, row, true);
}

ergo_case ergo_sql_join_row(ergo_scope *scope, const ergo_case *thing, bool is_total)
{
    const ergo_db_table *table = ergo_sql_table(scope, thing->class);
    if (!table)
        return *thing;
    const ergo_case row = row_of(scope, table, new_alias(scope, table->name));
    join(scope, from_of(scope, table), row.source, ERGO_WRITE(scope, "=", row.text, thing->text),
         is_total);
    return row;
}

/* How a cell's kind is known, in a column that has several. */
static const char *test_of_kind(const ergo_case *it)
{
    static const char *const dates[] = {
        [ERGO_YEAR] = "%1 GLOB '[0-9][0-9][0-9][0-9]'",
        [ERGO_QUARTER] = "%1 GLOB '[0-9]*[0-9]-Q[1-4]'",
        [ERGO_MONTH] = "date(%1 || '-01') = %1 || '-01'",
        [ERGO_WEEK] = "%1 GLOB '[0-9]*[0-9]-W[0-5][0-9]'",
        [ERGO_DAY] = "date(%1, '+0 days') = %1",
        [ERGO_SECOND] = "substr(%1, 11, 1) = 'T' AND unixepoch(%1) IS NOT NULL"};
    return it->kind == ERGO_DATE   ? dates[it->period]
           : it->kind == ERGO_TIME ? "time(%1) IN (%1, %1 || ':00')"
                                   : "typeof(%1) <> 'text'";
}

/* A file mostly writes all its instants one way, so one stands for the rest. */
static bool has_spaced_instants(const ergo_graph *graph, const ergo_db_column *column)
{
    const uint32_t row = graph->relations.items[column->relation].example;
    const ergo_value cell = row == ERGO_NONE ? ergo_missing() : ergo_db_cell(graph, column, row);
    return cell.kind == ERGO_DATE && !strchr(ergo_graph_term(graph, cell.term).label, 'T');
}

static ergo_formula values_of(ergo_scope *scope, const ergo_db_column *column, const char *alias)
{
    if (ergo_is_postgres(scope))
        return ergo_sql_live_values(scope, column, alias);
    ergo_formula values =
        ergo_formula_of_literals(scope, &scope->writer->graph->relations.items[column->relation]);
    values.whole = cell_of(scope, alias, column);
    ergo_test is_typed = ergo_test_of(scope, false);
    for (size_t i = 0; i < values.cases.count; i++)
        if (values.cases.items[i].kind != ERGO_STRING)
            is_typed = ergo_test_or(
                scope, is_typed,
                (ergo_test){ERGO_FILL(scope, test_of_kind(&values.cases.items[i]), values.whole),
                            false});
    for (size_t i = 0; i < values.cases.count; i++) {
        ergo_case *it = &values.cases.items[i];
        it->is_spaced =
            it->period == ERGO_SECOND && has_spaced_instants(scope->writer->graph, column);
        if (values.cases.count == 1)
            it->text = values.whole;
        else if (it->is_ancient)
            ergo_refuse_formula(scope);
        else if (it->kind == ERGO_STRING)
            it->text = ERGO_WRITE(scope, "if", is_typed.text, "NULL", values.whole);
        else
            it->text = ERGO_WRITE(scope, "if", ERGO_FILL(scope, test_of_kind(it), values.whole),
                                  values.whole, "NULL");
    }
    return values;
}

static const ergo_db_relation *place_of(const ergo_writer *writer, ergo_hop hop)
{
    return &((const ergo_sql_writer *)writer)->db.relations[ergo_role_relation(hop.role)];
}

bool ergo_sql_is_single(const ergo_writer *writer, ergo_hop hop)
{
    return !ergo_role_is_inverse(hop.role) && !hop.repeats && !place_of(writer, hop)->hop;
}

static const ergo_db_column *values_read_by(const ergo_writer *writer, ergo_hop hop)
{
    return ergo_role_is_inverse(hop.role) ? NULL : place_of(writer, hop)->values;
}

static route repeated(ergo_scope *scope, ergo_hop hop, const ergo_db_table *table);

/* It has no `far`, and the writer gives up, if no table holds the relation. */
static route route_of(ergo_scope *scope, ergo_hop hop)
{
    const ergo_db_relation *place = place_of(scope->writer, hop);
    const bool back = ergo_role_is_inverse(hop.role);
    route r = {.far = place->values};
    if (place->link)
        r = back ? (route){place->link->target, .far = place->link}
                 : (route){place->link, .far = place->link->target};
    if (place->hop) {
        const ergo_db_column *near = place->hop->ends[back], *far = place->hop->ends[!back];
        r = ergo_is_postgres(scope)
                ? (route){near->target, far->target, ergo_sql_live_pairs(scope, near, far),
                          "near",       "far",       true}
                : (route){near->target,
                          far->target,
                          quoted(scope, place->hop->name),
                          quoted(scope, near->name),
                          quoted(scope, far->name),
                          place->hop->class == ERGO_NONE};
    }
    if (!r.far)
        ergo_refuse_formula(scope);
    return hop.repeats && r.near && r.far && r.near->table == r.far->table
               ? repeated(scope, hop, r.near->table)
               : r;
}

/* Through a WITH table of each row beside each that it leads to. */
static route repeated(ergo_scope *scope, ergo_hop hop, const ergo_db_table *table)
{
    ergo_select once;
    ergo_sql_scan(scope->writer, table, &once);
    once.scope.is_strict = true;
    const ergo_formula end = ergo_sql_hop(&once.scope, once.columns, (ergo_hop){hop.role, false});
    const ergo_case like = {.kind = ERGO_NODE, .class = table->class};
    const char *from = ergo_text_like(scope, once.columns, &like),
               *to = ergo_text_like(scope, &end, &like);
    ergo_select_require(&once, ergo_formula_present(scope, &end));
    const char *steps = ergo_sql_with(
        scope, "one_hop",
        ergo_sql_query(&once.scope, ERGO_TEXT(scope, "%s AS near, %s AS far", from, to)));
    ergo_sql_writer *w = ergo_sql_writer_of(scope);
    const char *name = ergo_db_unique(w->writer.arena, &w->db.taken, "all_hops");
    ERGO_PUSH(w->writer.arena, &w->names, name);
    ERGO_PUSH(w->writer.arena, &w->bodies,
              ERGO_TEXT(scope,
                        "SELECT near, far FROM %s\nUNION\nSELECT a.near, b.far FROM %s AS a JOIN "
                        "%s AS b ON b.near = a.far",
                        steps, name, steps));
    w->is_recursive = true;
    return (route){table->id, table->id, name, "near", "far", true};
}

static const ergo_case *thing_of(const ergo_formula *from, const ergo_db_table *table)
{
    return ergo_case_like(from, &(ergo_case){.kind = ERGO_NODE, .class = table->class});
}

/* The cell of a thing, whose row is joined if it is not yet. */
static const char *cell_of_thing(ergo_scope *scope, const ergo_case *thing,
                                 const ergo_db_column *column)
{
    return column == column->table->id
               ? thing->text
               : cell_of(scope,
                         thing->source ? thing->source
                                       : ergo_sql_join_row(scope, thing, false).source,
                         column);
}

static ergo_test holds_value(ergo_scope *scope, const ergo_formula *cells,
                             const ergo_formula *value)
{
    const ergo_formula tidy = ergo_formula_tidy(scope, value);
    ergo_test any = ergo_test_of(scope, false);
    for (size_t i = 0; i < cells->cases.count; i++) {
        const ergo_case *it = &cells->cases.items[i], *like = ergo_case_like(&tidy, it);
        if (like)
            any = ergo_test_or(scope, any,
                               (ergo_test){ERGO_WRITE(scope, "=", it->text, like->text), false});
    }
    return any;
}

/* The cells `far` that some cells `near`, for which `test` is a template, lead to. */
static const char *ends_through(ergo_scope *scope, const route *r, const char *test,
                                const char *near)
{
    const char *alias = new_alias(scope, r->through);
    return ergo_sql_brackets(
        scope, ERGO_TEXT(scope, "SELECT %s.%s\nFROM %s AS %s\nWHERE %s.%s %s %s", alias, r->far_end,
                         r->through, alias, alias, r->near_end, test, near));
}

ergo_formula ergo_sql_hop(ergo_scope *scope, const ergo_formula *from, ergo_hop hop)
{
    const ergo_db_column *values = values_read_by(scope->writer, hop);
    const route r = values ? (route){values, .far = values} : route_of(scope, hop);
    const ergo_case *thing = r.near ? thing_of(from, r.near->table) : NULL;
    if (!r.far || (r.near && !thing))
        return (ergo_formula){0};
    const bool is_total = from->is_total && from->cases.count == 1 &&
                          ergo_sql_is_single(scope->writer, hop) && r.near &&
                          is_filled(scope, r.near->table, ergo_role_relation(hop.role));
    if (values) {
        ergo_formula cells = values_of(
            scope, values,
            thing->source ? thing->source : ergo_sql_join_row(scope, thing, false).source);
        cells.is_total = is_total;
        return cells;
    }
    const bool is_inner = is_total || (scope->is_strict && !ergo_sql_is_single(scope->writer, hop));
    const ergo_db_table *table = r.far->table;
    const char *near = thing ? cell_of_thing(scope, thing, r.near) : NULL, *on;
    if (r.is_exact) {
        const char *link = new_alias(scope, r.through);
        join(scope, r.through, link,
             ERGO_WRITE(scope, "=", ERGO_TEXT(scope, "%s.%s", link, r.near_end), near), is_inner);
        near = ERGO_TEXT(scope, "%s.%s", link, r.far_end);
    }
    const char *alias = new_alias(scope, table->name), *far = cell_of(scope, alias, r.far);
    if (!near) {
        const ergo_formula cells = values_of(scope, r.far, alias);
        on = holds_value(scope, &cells, from).text;
    } else if (r.through && !r.is_exact) {
        on = ERGO_TEXT(scope, "%s IN %s", far, ends_through(scope, &r, "=", near));
    } else {
        on = ERGO_WRITE(scope, "=", far, near);
    }
    join(scope, from_of(scope, table), alias, on, is_inner);
    ergo_case row = row_of(scope, table, alias);
    row.witness = ergo_is_postgres(scope) ? far : NULL;
    return ergo_formula_of(scope, row, is_inner);
}

/* In brackets: the cells of the things that a select gives. */
static const char *cells_of_rows(ergo_select *select, const ergo_case *thing,
                                 const ergo_operation *listed, const ergo_db_column *column)
{
    ergo_scope *scope = &select->scope;
    const ergo_graph *graph = scope->writer->graph;
    if (!listed)
        return ergo_select_one(select, cell_of_thing(scope, thing, column));
    ergo_formula_texts cells = {0};
    for (const ergo_value *it = listed->things; it < listed->things + listed->n_things; it++)
        if (it->kind == ERGO_NODE && ergo_graph_table_of(graph, it->term) == thing->class)
            ergo_texts_add(scope, &cells,
                           ergo_sql_literal(scope, ergo_db_cell(graph, column, it->term)));
    return ERGO_TEXT(scope, "(%s)", ergo_texts_join(scope, &cells, ", "));
}

static void follow_to_values(ergo_select *select, size_t column, ergo_hop hop)
{
    select->columns[0] = ergo_sql_hop(&select->scope, &select->columns[column], hop);
    select->width = 1;
    ergo_select_require(select, ergo_formula_present(&select->scope, select->columns));
    select->columns[0].is_total = select->columns[0].cases.count > 0;
    ergo_select_make_distinct(select);
}

void ergo_sql_follow(ergo_select *select, size_t column, const ergo_operation *listed, ergo_hop hop)
{
    ergo_scope *scope = &select->scope;
    if (!listed)
        ergo_select_make_plain(select);
    if (values_read_by(scope->writer, hop)) {
        follow_to_values(select, column, hop);
        return;
    }
    const route r = route_of(scope, hop);
    const ergo_case *thing = r.near ? thing_of(&select->columns[column], r.near->table) : NULL;
    ergo_select ends;
    ergo_sql_scan(scope->writer, r.far && (thing || !r.near) ? r.far->table : NULL, &ends);
    const char *alias = ends.columns->cases.count ? ends.columns->cases.items->source : NULL;
    if (alias && thing) {
        const char *cells = cells_of_rows(select, thing, listed, r.near);
        cells = r.through ? ends_through(scope, &r, "IN", cells) : cells;
        ergo_select_require(
            &ends,
            (ergo_test){ERGO_TEXT(scope, "%s IN %s", cell_of(scope, alias, r.far), cells), false});
    } else if (alias && r.far) {
        const ergo_formula cells = values_of(scope, r.far, alias);
        ergo_select_require(&ends, listed ? ergo_scope_listed(scope, &cells, listed)
                                          : ergo_sql_among_rows(scope, &cells, select, column));
    }
    *select = ends;
    select->scope.columns = select->columns;
}
