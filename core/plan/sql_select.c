#include "core/plan/sql_select.h"

#include <string.h>

#include "core/base/utf8.h"
#include "core/plan/catalogue.h"
#include "core/plan/sql_tables.h"

enum { SHORT_LINE = 72, SHORT_NAME = 48 /* PostgreSQL cuts a name at 63 bytes. */ };

void ergo_select_start(ergo_writer *writer, ergo_select *select)
{
    *select = (ergo_select){.scope = {.writer = writer, .columns = select->columns}};
}

/* In GROUP BY and ORDER BY, SQL takes a whole number for that of a column. PostgreSQL refuses any
 * other constant there. */
static bool is_constant(const ergo_scope *scope, const char *text)
{
    return !text[strspn(text, "-$0123456789")] ||
           (ergo_is_postgres(scope) && ergo_word_in(text, "TRUE FALSE NULL"));
}

const char *ergo_sql_order(const ergo_scope *scope, const ergo_order_terms *terms)
{
    ergo_formula_texts parts = {0};
    for (size_t i = 0; i < terms->count; i++) {
        const ergo_order_term *it = &terms->items[i];
        const char *way = it->descending ? " DESC" : "";
        const bool is_nulls_last = it->descending != ergo_is_postgres(scope);
        if (!is_constant(scope, it->text))
            ergo_texts_add(scope, &parts,
                           ERGO_TEXT(scope, "%s%s%s", it->text, way,
                                     is_nulls_last || it->is_total ? "" : " NULLS LAST"));
    }
    return ergo_texts_join(scope, &parts, ", ");
}

const char *ergo_sql_brackets(const ergo_scope *scope, const char *query)
{
    if (strlen(query) <= SHORT_LINE)
        return ERGO_TEXT(scope, "(%s)", ergo_break_lines(scope, query, " "));
    return ERGO_TEXT(scope, "(\n  %s)", ergo_indent(scope, query));
}

const char *ergo_sql_subquery(const ergo_scope *scope, const char *query)
{
    return ERGO_TEXT(scope, "%s%s", ergo_sql_brackets(scope, query),
                     ergo_is_postgres(scope) ? " AS given" : "");
}

const char *ergo_sql_name(const ergo_scope *scope, const char *name)
{
    return (ergo_is_postgres(scope) ? ergo_live_quote : ergo_db_quote)(scope->writer->arena, name);
}

/* PostgreSQL can hash equal arrays for a join, but not IS NOT DISTINCT FROM. */
const char *ergo_sql_same(ergo_scope *scope, const ergo_case *like, const char *a, const char *b)
{
    return ergo_is_postgres(scope) ? ERGO_FILL(scope, "ARRAY[%1::%3] = ARRAY[%2::%3]", a, b,
                                               scope->writer->dialect->type_of(scope, like))
                                   : ERGO_FILL(scope, "%1 IS %2", a, b);
}

const char *ergo_sql_with(const ergo_scope *scope, const char *stem, const char *query)
{
    ergo_sql_writer *w = ergo_sql_writer_of(scope);
    for (size_t i = 0; i < ERGO_MIN(w->names.count, w->bodies.count); i++)
        if (strcmp(w->bodies.items[i], query) == 0)
            return w->names.items[i];
    const char *name = ergo_db_unique(w->writer.arena, &w->db.taken, stem);
    ERGO_PUSH(w->writer.arena, &w->names, name);
    ERGO_PUSH(w->writer.arena, &w->bodies, query);
    return name;
}

const char *ergo_sql_add_column(const ergo_scope *scope, ergo_formula_texts *columns,
                                const char *stem, const char *text)
{
    const char *name = ERGO_TEXT(scope, "%s%zu", stem, columns->count + 1);
    ERGO_PUSH(scope->writer->arena, columns, ERGO_TEXT(scope, "%s AS %s", text, name));
    return name;
}

static const char *clause(const ergo_scope *scope, const char *opening,
                          const ergo_formula_texts *tests)
{
    ergo_scope spare = {.writer = scope->writer};
    ergo_test all = ergo_test_of(scope, true);
    for (size_t i = 0; i < tests->count; i++)
        all = ergo_test_and(&spare, all, (ergo_test){tests->items[i], true});
    return ergo_test_is(scope, all, true) ? "" : ERGO_TEXT(scope, "\n%s %s", opening, all.text);
}

const char *ergo_sql_query(const ergo_scope *scope, const char *columns)
{
    return ERGO_TEXT(scope, "SELECT %s%s%s%s", columns, scope->lines.count ? "\n" : "",
                     ergo_texts_join(scope, &scope->lines, "\n"),
                     clause(scope, "WHERE", &scope->conditions));
}

const char *ergo_select_text(const ergo_select *select, const ergo_formula_texts *columns)
{
    const ergo_scope *scope = &select->scope;
    const char *list = columns->count ? ergo_texts_join(scope, columns, ", ") : "NULL";
    if (strlen(list) > SHORT_LINE)
        list = ergo_indent(scope, ergo_texts_join(scope, columns, ",\n"));
    bool reads_rows = !select->is_grouped || select->groups.count;
    for (size_t i = 0; i < select->aggregates.count; i++)
        reads_rows |= strstr(list, select->aggregates.items[i]) != NULL;
    if (!reads_rows)
        return ERGO_TEXT(scope, "SELECT %s", list);
    return ERGO_TEXT(scope, "%s%s%s%s",
                     ergo_sql_query(scope, ERGO_TEXT(scope, "%s%s",
                                                     select->is_distinct ? "DISTINCT " : "", list)),
                     select->groups.count ? "\nGROUP BY " : "",
                     ergo_texts_join(scope, &select->groups, ", "),
                     clause(scope, "HAVING", &select->having));
}

const char *ergo_sql_statement(const ergo_select *select, const ergo_formula_texts *columns)
{
    const ergo_scope *scope = &select->scope;
    const ergo_sql_writer *w = ergo_sql_writer_of(scope);
    const char *order = ergo_sql_order(scope, &select->order);
    ergo_formula_texts tables = {0};
    for (size_t i = 0; i < ERGO_MIN(w->names.count, w->bodies.count); i++)
        ergo_texts_add(scope, &tables,
                       ERGO_TEXT(scope, "%s AS %s", w->names.items[i],
                                 ergo_sql_brackets(scope, w->bodies.items[i])));
    const char *with = ERGO_TEXT(scope, "WITH %s%s\n", w->is_recursive ? "RECURSIVE " : "",
                                 ergo_texts_join(scope, &tables, ",\n"));
    return ERGO_TEXT(scope, "%s%s%s%s", tables.count ? with : "", ergo_select_text(select, columns),
                     *order ? "\nORDER BY " : "", order);
}

/* SQLite's parser has room for few levels of brackets, and so has a reader. */
const char *ergo_select_one(const ergo_select *select, const char *column)
{
    const ergo_scope *scope = &select->scope;
    const char *query = ergo_select_text(select, &(ergo_formula_texts){&column, 1, 1});
    const char *inner = strstr(query + (*query != '\0'), "SELECT ");
    if (inner && strstr(inner + 1, "SELECT "))
        query = ERGO_TEXT(scope, "SELECT * FROM %s", ergo_sql_with(scope, "step", query));
    return ergo_sql_brackets(scope, query);
}

ergo_formula_texts ergo_select_case_names(const ergo_select *select)
{
    ergo_arena *arena = select->scope.writer->arena;
    ergo_names taken = {0};
    ergo_formula_texts names = {0};
    ergo_db_unique(arena, &taken, "true"); /* SQLite renames a subquery's columns of these names. */
    ergo_db_unique(arena, &taken, "false");
    for (size_t c = 0; c < select->width; c++)
        for (size_t i = 0; i < select->columns[c].cases.count; i++) {
            const char *name = select->names[c];
            if (ergo_is_postgres(&select->scope))
                name = ergo_arena_text(arena, name, ergo_utf8_clip(name, SHORT_NAME));
            ERGO_PUSH(arena, &names,
                      ergo_sql_name(&select->scope, ergo_db_unique(arena, &taken, name)));
        }
    return names;
}

void ergo_select_from(ergo_select *select, const char *table, const ergo_formula_texts *names)
{
    ergo_scope *scope = &select->scope;
    *scope = (ergo_scope){.writer = scope->writer, .columns = select->columns};
    select->groups = select->having = select->aggregates = (ergo_formula_texts){0};
    select->is_grouped = select->is_windowed = select->is_distinct = false;
    ergo_texts_add(scope, &scope->lines, ERGO_TEXT(scope, "FROM %s", table));
    for (size_t c = 0, n = 0; c < select->width; c++) {
        ergo_formula *column = &select->columns[c];
        *column = ergo_formula_only(scope, column, ERGO_ANY_VALUE);
        column->whole = NULL;
        for (size_t i = 0; i < column->cases.count && n < names->count; i++) {
            ergo_case *it = &column->cases.items[i];
            it->text = ERGO_TEXT(scope, "%s.%s", table, names->items[n++]);
            it->constant = NULL;
            it->source = NULL;
            if (it->kind == ERGO_NODE)
                *it = ergo_sql_join_row(scope, it, column->is_total && column->cases.count == 1);
        }
    }
}

/* What stands for a text of the `before` columns among the select's own, or NULL. */
static const char *counterpart(const ergo_select *select, const ergo_formula *before,
                               const char *text)
{
    for (size_t c = 0; c < select->width; c++)
        for (size_t i = 0; i < ERGO_MIN(before[c].cases.count, select->columns[c].cases.count);
             i++) {
            const ergo_case *old = &before[c].cases.items[i],
                            *now = &select->columns[c].cases.items[i];
            if (strcmp(old->text, text) == 0)
                return now->text;
            if (old->label && strcmp(old->label, text) == 0)
                return now->label;
        }
    return NULL;
}

void ergo_select_nest(ergo_select *select)
{
    ergo_scope *scope = &select->scope;
    ergo_formula_texts names = ergo_select_case_names(select), columns = {0};
    ergo_formula before[ERGO_COUNT(select->columns)];
    memcpy(before, select->columns, sizeof before);
    for (size_t c = 0; c < select->width; c++)
        for (size_t i = 0; i < before[c].cases.count && columns.count < names.count; i++) {
            const char *name = names.items[columns.count];
            ERGO_PUSH(scope->writer->arena, &columns,
                      ERGO_TEXT(scope, "%s AS %s", before[c].cases.items[i].text, name));
        }
    const char **added = ERGO_NEW(scope->writer->arena, const char *, select->order.count);
    for (size_t i = 0; added && i < select->order.count; i++) {
        if (counterpart(select, before, select->order.items[i].text))
            continue;
        const char *stem = "sort_key";
        while (strcasestr(ergo_texts_join(scope, &names, " "), stem) && *stem)
            stem = ERGO_TEXT(scope, "%s_", stem);
        added[i] = ergo_sql_add_column(scope, &columns, stem, select->order.items[i].text);
    }
    const char *table = ergo_sql_with(scope, "step", ergo_select_text(select, &columns));
    ergo_select_from(select, table, &names);
    for (size_t i = 0; added && i < select->order.count; i++) {
        ergo_order_term *it = &select->order.items[i];
        const char *same = counterpart(select, before, it->text);
        it->text = added[i] ? ERGO_TEXT(scope, "%s.%s", table, added[i]) : same ? same : "";
    }
}

void ergo_select_make_plain(ergo_select *select)
{
    if (select->is_grouped || select->is_windowed || select->is_distinct)
        ergo_select_nest(select);
}

const char *ergo_select_place(ergo_select *select, const char *place)
{
    select->names[select->width] = "place";
    select->columns[select->width++] =
        ergo_formula_of(&select->scope, (ergo_case){place, .kind = ERGO_NUMBER}, true);
    ergo_select_nest(select);
    const ergo_formula *column = &select->columns[--select->width];
    return column->cases.count ? column->cases.items->text : "";
}

void ergo_select_add_group(ergo_select *select, const char *text)
{
    if (!is_constant(&select->scope, text))
        ergo_texts_add(&select->scope, &select->groups, text);
}

/* PostgreSQL lets later clauses read only the very texts that it groups by. */
void ergo_select_group_by(ergo_select *select, size_t n_columns)
{
    ergo_scope *scope = &select->scope;
    for (size_t c = 0; c < n_columns; c++)
        ERGO_EACH (it, select->columns[c].cases) {
            ergo_select_add_group(select, it->text);
            if (it->label && ergo_is_postgres(scope))
                ergo_select_add_group(select, it->label);
            it->source = it->kind == ERGO_NODE ? it->source : NULL;
        }
    if (n_columns && !select->groups.count)
        ergo_texts_add(scope, &select->groups, ergo_is_postgres(scope) ? "NULL::text" : "NULL");
    select->is_grouped = true;
}

void ergo_select_make_distinct(ergo_select *select)
{
    ergo_scope *scope = &select->scope;
    ergo_select_make_plain(select);
    /* After DISTINCT, PostgreSQL could sort by nothing else. */
    bool shows_all = !ergo_is_postgres(scope), shows_order = true;
    for (size_t c = 0; c < select->width; c++) {
        const ergo_formula *it = &select->columns[c];
        select->columns[c] = ergo_formula_tidy(scope, it);
        shows_all &= it->cases.count == 1 && it->cases.items->kind != ERGO_NODE;
    }
    for (size_t i = 0; i < select->order.count; i++)
        shows_order &= counterpart(select, select->columns, select->order.items[i].text) != NULL;
    if (!shows_order && select->order.count > 1) {
        ergo_order_tidy(scope, &select->order, SIZE_MAX);
        const char *order = ergo_sql_order(scope, &select->order);
        select->order.count = 0;
        const char *place = ergo_select_place(
            select, ERGO_TEXT(scope, "rank() OVER (%s%s)", *order ? "ORDER BY " : "", order));
        ERGO_PUSH(scope->writer->arena, &select->order, (ergo_order_term){place, .is_total = true});
    }
    for (size_t i = 0; !shows_order && i < select->order.count; i++) {
        ergo_order_term *it = &select->order.items[i];
        it->text = ERGO_WRITE(scope, it->descending ? "max" : "min", it->text);
    }
    select->is_set |= select->width == 1;
    select->is_distinct = shows_all && shows_order;
    if (!select->is_distinct)
        ergo_select_group_by(select, select->width);
}

void ergo_select_require(ergo_select *select, ergo_test test)
{
    ergo_texts_add(&select->scope, select->is_grouped ? &select->having : &select->scope.conditions,
                   test.text);
}
