#include "core/plan/sql_groups.h"

#include <string.h>

#include "core/plan/formula_paths.h"
#include "core/plan/formula_tally.h"
#include "core/plan/sql_tables.h"

typedef struct {
    ergo_select *input, *groups;
    const ergo_formula *keys; /* Of the input's entries. */
    size_t n_keys;
    const char
        *row; /* What tells the input's rows apart, if one may be several entries; or NULL. */
    bool may_repeat;          /* For the aggregate that is being written. */
    ergo_formula_texts joins; /* For the groups, once all their measures are written. */
} grouping;

static const char *template_of(const ergo_gathering *g, const ergo_function *function)
{
    const char *template = function->query[g->scope->writer->dialect->language];
    return template ? template : ergo_refuse_formula(g->scope);
}

static bool takes_table(const ergo_gathering *g, const ergo_function *function)
{
    return strncmp(template_of(g, function), "SELECT ", 7) == 0;
}

static const char *call(ergo_gathering *g, const ergo_function *function, const char *of)
{
    return ERGO_FILL(g->scope, template_of(g, function), of ? of : "*");
}

/* Whether two rows of one table may lead to the same owner along the path. */
static bool may_meet(const ergo_writer *writer, ergo_owner owner, bool from_one_row)
{
    for (size_t i = 0; i < owner.n_hops; i++) {
        const ergo_hop hop = owner.path->hops[i];
        const ergo_hop back = {ergo_role_reverse(hop.role), hop.repeats};
        if (!from_one_row && !ergo_sql_is_single(writer, back))
            return true;
        from_one_row &= ergo_sql_is_single(writer, hop);
    }
    return false;
}

static ergo_owner owner_of(const ergo_expr *aggregate)
{
    return aggregate->n_args ? ergo_expr_owner(aggregate->args[0]) : (ergo_owner){0};
}

static void add_cases(const ergo_scope *scope, ergo_formula_texts *columns,
                      const ergo_formula *formula)
{
    for (size_t i = 0; i < formula->cases.count; i++)
        ergo_sql_add_column(scope, columns, "once_for", formula->cases.items[i].text);
}

/* Add the value, and what it counts once for, to the columns. Returns the list, and sets the order.
 */
static const char *list_values(ergo_gathering *g, const ergo_function *function, const char *of,
                               bool may_repeat, ergo_formula_texts *columns,
                               ergo_order_terms *order)
{
    ergo_scope *scope = g->scope;
    const bool is_list = function->mixing == ERGO_KINDS_AS_TEXT;
    may_repeat &= !function->ignores_repeats;
    if (is_list)
        add_cases(scope, columns, &g->value);
    for (size_t i = 0; may_repeat && i < g->places.count; i++)
        add_cases(scope, columns, &g->places.items[i]);
    if (takes_table(g, function))
        ergo_order_by(scope, order, &g->value, false);
    for (size_t i = 0; i < order->count; i++)
        order->items[i].text =
            ergo_sql_add_column(scope, columns, "sort_key", order->items[i].text);
    ergo_texts_add(scope, columns, ERGO_TEXT(scope, "%s AS value", of ? of : "1"));
    return ERGO_TEXT(scope, "%s%s", may_repeat || is_list ? "DISTINCT " : "",
                     ergo_texts_join(scope, columns, ", "));
}

/* The aggregate over the column `value` of a table, in the rows that pass the tests. */
static const char *over_table(ergo_gathering *g, const ergo_function *function, const char *table,
                              ergo_formula_texts tests, const ergo_order_terms *order)
{
    const char *from = ERGO_TEXT(g->scope, "FROM %s", table);
    ergo_scope rows = {g->scope->writer, .lines = {&from, 1, 1}, .conditions = tests};
    if (!takes_table(g, function))
        return ergo_sql_brackets(&rows, ergo_sql_query(&rows, call(g, function, "value")));
    ergo_texts_add(&rows, &rows.conditions, "value IS NOT NULL");
    const char *placed = ergo_sql_query(
        &rows,
        ERGO_TEXT(&rows,
                  "value, row_number() OVER (ORDER BY %s) AS place, count(*) OVER () AS total",
                  ergo_sql_order(&rows, order)));
    return ergo_sql_brackets(&rows, call(g, function, ergo_sql_brackets(&rows, placed)));
}

static const char *write_for_row(ergo_gathering *g, const ergo_function *function, const char *of)
{
    ergo_scope *scope = g->scope;
    const bool may_repeat = may_meet(scope->writer, owner_of(g->aggregate), true);
    /* SQL gives an aggregate to the outer query, if it reads only that one's columns. */
    const bool reads_own =
        scope->lines.count && g->aggregate->n_args && g->aggregate->args[0]->form == ERGO_PATH;
    if (reads_own && (!may_repeat || function->ignores_repeats) && !takes_table(g, function))
        return ergo_sql_brackets(scope, ergo_sql_query(scope, call(g, function, of)));
    ergo_formula_texts columns = {0};
    ergo_order_terms order = {0};
    const char *values =
        ergo_sql_query(scope, list_values(g, function, of, may_repeat, &columns, &order));
    return over_table(g, function, ergo_sql_subquery(scope, values), (ergo_formula_texts){0},
                      &order);
}

ergo_formula ergo_sql_row_aggregate(ergo_scope *scope, const ergo_expr *aggregate)
{
    ergo_scope inner = ergo_scope_inside(scope, true);
    inner.is_strict = !aggregate->n_args || ergo_expr_is_strict(aggregate->args[0]);
    ergo_gathering g = ergo_gather(&inner, aggregate);
    if (!inner.lines.count && !aggregate->where &&
        aggregate->function->mixing == ERGO_KINDS_AS_TEXT && ergo_test_is(scope, g.test, true))
        return g.value;
    ergo_texts_add(scope, &inner.conditions, g.test.text);
    g.write = write_for_row;
    return ergo_gathered(scope, &g);
}

static const char *write_in_place(ergo_gathering *g, const ergo_function *function, const char *of)
{
    const grouping *context = g->context;
    const char *text = call(g, function, of);
    const bool is_narrowed = !ergo_test_is(g->scope, g->test, true);
    if (is_narrowed && strncmp(text, "CAST(", 5) == 0) /* FILTER can follow only a plain call. */
        text = call(g, function,
                    ERGO_FILL(g->scope, g->scope->writer->dialect->only_if, g->test.text, of));
    else if (is_narrowed)
        text = ERGO_TEXT(g->scope, "%s FILTER (WHERE %s)", text, g->test.text);
    ergo_texts_add(g->scope, &context->groups->aggregates,
                   ERGO_TEXT(g->scope, "%.*s", (int)strcspn(text, "\n"), text));
    return text;
}

/* The aggregate over a table's column `value`, for each group of its columns `keys`. */
static const char *for_each_group(ergo_gathering *g, const ergo_function *function,
                                  const char *table, const char *keys,
                                  const ergo_order_terms *order)
{
    const ergo_scope *scope = g->scope;
    if (!takes_table(g, function))
        return ERGO_TEXT(scope, "SELECT %s, %s AS value\nFROM %s\nGROUP BY %s", keys,
                         call(g, function, "value"), table, keys);
    const char *placed =
        ERGO_TEXT(scope,
                  "SELECT %s, value, row_number() OVER (PARTITION BY %s ORDER BY %s) AS place, "
                  "count(*) OVER (PARTITION BY %s) AS total\nFROM %s\nWHERE value IS NOT NULL",
                  keys, keys, ergo_sql_order(scope, order), keys, table);
    return ERGO_TEXT(scope, "SELECT %s, %s\nGROUP BY %s", keys,
                     call(g, function, ergo_sql_brackets(scope, placed)) + strlen("SELECT "), keys);
}

/* PostgreSQL would read the whole table again for each group. So there it is grouped once, and
 * joined. `tests` match its keys with a group's, and call it `alias`. */
static const char *join_groups(ergo_gathering *g, const ergo_function *function, const char *query,
                               const char *alias, const ergo_formula_texts *tests)
{
    grouping *context = g->context;
    ergo_scope *scope = g->scope;
    const char *value = ERGO_TEXT(scope, "%s.value", alias);
    ergo_texts_add(scope, &context->joins,
                   ERGO_TEXT(scope, "LEFT JOIN %s AS %s ON %s",
                             ergo_sql_with(scope, "totals", query), alias,
                             ergo_texts_join(scope, tests, " AND ")));
    if (context->groups == context->input)
        ergo_select_add_group(context->groups, value); /* A group has just one. */
    return function->mixing == ERGO_KINDS_ADD ? ERGO_WRITE(scope, "otherwise", value, "0") : value;
}

static const char *write_apart(ergo_gathering *g, const ergo_function *function, const char *of)
{
    const grouping *context = g->context;
    const ergo_scope *input = &context->input->scope;
    ergo_scope all = {input->writer, .lines = ergo_texts_copy(input, &input->lines),
                      .conditions = ergo_texts_copy(input, &input->conditions)};
    if (!all.lines.count)
        ergo_texts_add(&all, &all.lines,
                       ERGO_TEXT(&all, "FROM %s", ergo_sql_subquery(&all, "SELECT 1")));
    for (size_t i = 1; i < g->scope->lines.count; i++)
        ergo_texts_add(&all, &all.lines, g->scope->lines.items[i]);
    ergo_texts_add(&all, &all.conditions, g->test.text);
    ergo_formula_texts columns = {0}, names = {0}, wanted = {0}, tests = {0};
    ergo_formula kinds = {0};
    for (size_t k = 0; k < context->n_keys; k++) {
        const ergo_formula *own = &context->keys[k], *group = &context->groups->columns[k];
        const ergo_formula both = ergo_formula_either(&all, own, group);
        for (size_t i = 0; i < both.cases.count; i++) {
            const char *name = ergo_sql_add_column(&all, &columns, "key",
                                                   ergo_text_like(&all, own, &both.cases.items[i]));
            ERGO_PUSH(all.writer->arena, &names, name);
            ERGO_PUSH(all.writer->arena, &kinds.cases, both.cases.items[i]);
            ERGO_PUSH(all.writer->arena, &wanted,
                      ergo_text_like(&all, group, &both.cases.items[i]));
        }
    }
    if (context->row && g->row_owns)
        ergo_sql_add_column(&all, &columns, "once_for", context->row);
    ergo_order_terms order = {0};
    const char *list = list_values(g, function, of, context->may_repeat, &columns, &order);
    const char *table = ergo_sql_with(&all, "measured", ergo_sql_query(&all, list));
    const bool joins = ergo_is_postgres(&all) && names.count;
    const char *alias =
        joins ? ergo_db_unique(all.writer->arena, &ergo_sql_writer_of(&all)->db.taken, "total")
              : table;
    for (size_t i = 0; i < names.count && !all.writer->arena->failed; i++)
        ergo_texts_add(&all, &tests,
                       ergo_sql_same(&all, &kinds.cases.items[i],
                                     ERGO_TEXT(&all, "%s.%s", alias, names.items[i]),
                                     wanted.items[i]));
    if (!joins)
        return over_table(g, function, table, tests, &order);
    const char *keys = ergo_texts_join(&all, &names, ", ");
    return join_groups(g, function, for_each_group(g, function, table, keys, &order), alias,
                       &tests);
}

static ergo_formula measure(void *context, const ergo_expr *aggregate)
{
    grouping *it = context;
    ergo_scope inner = ergo_scope_inside(&it->input->scope, false);
    inner.measure = NULL;
    inner.is_strict = !aggregate->n_args || ergo_expr_is_strict(aggregate->args[0]);
    ergo_texts_add(&inner, &inner.lines, ""); /* Its joins go on from the input's. */
    ergo_gathering g = ergo_gather(&inner, aggregate);
    const ergo_owner owner = owner_of(aggregate);
    it->may_repeat = it->row || (owner.path && (owner.path->column || !it->input->is_set ||
                                                may_meet(inner.writer, owner, false)));
    const bool in_place = it->groups == it->input && inner.lines.count == 1 &&
                          (!it->may_repeat || aggregate->function->ignores_repeats) &&
                          !takes_table(&g, aggregate->function);
    g.write = in_place ? write_in_place : write_apart;
    g.context = it;
    return ergo_gathered(&it->groups->scope, &g);
}

/* Where a key may make several entries of one row, a measure must be able to tell. */
static const char *mark_rows(ergo_select *select, const ergo_operation *aggregate)
{
    bool multiplies = false;
    for (size_t k = 0; k < aggregate->keys.count; k++)
        multiplies |= ergo_scope_would_multiply(&select->scope, aggregate->keys.items[k].value);
    if (!multiplies || !aggregate->outputs.count)
        return NULL;
    return select->is_set && select->columns->cases.count == 1
               ? select->columns->cases.items->text
               : ergo_select_place(select, "row_number() OVER ()");
}

void ergo_sql_group(ergo_select *select, const ergo_operation *aggregate, ergo_select *wanted)
{
    const size_t n_keys = aggregate->keys.count;
    ergo_formula keys[ERGO_MAX_TABLE_COLUMNS], input[ERGO_COUNT(select->columns)];
    ergo_select_make_plain(select);
    grouping it = {select, wanted ? wanted : select, keys, n_keys,
                   .row = mark_rows(select, aggregate)};
    ergo_scope_values(&select->scope, aggregate->keys, keys);
    for (size_t k = 0; k < n_keys; k++) {
        keys[k] = ergo_formula_tidy(&select->scope, &keys[k]);
        if (aggregate->drop_missing)
            ergo_select_require(select, ergo_formula_present(&select->scope, &keys[k]));
    }
    ergo_select *groups = it.groups;
    memcpy(input, select->columns, sizeof input);
    select->scope.columns =
        input; /* The measures read these, while the groups' columns are made. */
    if (wanted) {
        if (wanted->width != n_keys)
            ergo_select_make_plain(wanted);
        wanted->width = n_keys;
        if (n_keys > 1 || !wanted->is_set)
            ergo_select_make_distinct(wanted);
        ergo_select_make_plain(wanted);
    } else {
        memcpy(select->columns, keys, n_keys * sizeof *keys);
        ergo_select_group_by(select, n_keys);
    }
    ergo_scope outer = ergo_scope_inside(&groups->scope, false);
    outer.measure = measure;
    outer.grouping = &it;
    ergo_scope_values(&outer, aggregate->outputs, groups->columns + n_keys);
    if (it.joins.count && !groups->scope.lines.count)
        ergo_texts_add(&outer, &groups->scope.lines,
                       ERGO_TEXT(&outer, "FROM %s", ergo_sql_subquery(&outer, "SELECT 1")));
    ERGO_EACH (join, it.joins)
        ergo_texts_add(&outer, &groups->scope.lines, *join);
    if (wanted)
        *select = *wanted;
    select->scope.columns = select->columns;
    select->width = n_keys + aggregate->outputs.count;
    select->is_set = n_keys <= 1;
}
