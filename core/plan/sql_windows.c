#include "core/plan/sql_windows.h"

#include <string.h>

#include "core/plan/formula_calls.h"
#include "core/plan/formula_paths.h"

typedef struct {
    ergo_scope *scope;
    const char *partition; /* "PARTITION BY ...", or "". */
    ergo_order_terms by;
    ergo_formula first; /* The first key of `by`. */
} window;

static const ergo_case any_number = {.kind = ERGO_NUMBER};

static const char *first_value(ergo_scope *inner, const char *text, const ergo_order_terms *terms)
{
    ergo_formula_texts columns = {0};
    ergo_order_terms order = {0};
    for (size_t i = 0; i < terms->count; i++) {
        ergo_order_term it = terms->items[i];
        it.text = ergo_sql_add_column(inner, &columns, "sort_key", it.text);
        ERGO_PUSH(inner->writer->arena, &order, it);
    }
    ergo_texts_add(inner, &columns, ERGO_TEXT(inner, "%s AS value", text));
    const char *values = ergo_sql_query(inner, ergo_texts_join(inner, &columns, ", "));
    return ergo_sql_brackets(inner, ERGO_TEXT(inner, "SELECT value\nFROM %s\nORDER BY %s LIMIT 1",
                                              ergo_sql_subquery(inner, values),
                                              ergo_sql_order(inner, &order)));
}

/* As ergo_key_values(). */
static ergo_formula key_value(ergo_scope *scope, const ergo_spec *key)
{
    ergo_scope inner = ergo_scope_inside(scope, false);
    inner.is_strict = ergo_expr_is_strict(key->value);
    const ergo_formula all = ergo_scope_value(&inner, key->value);
    ergo_formula value = ergo_order_key(scope, key->value, &all);
    if (!inner.lines.count)
        return value;
    ergo_order_terms terms = {0};
    ergo_order_by(&inner, &terms, &value, key->descending);
    for (size_t i = 0; i < value.cases.count; i++) {
        ergo_case *it = &value.cases.items[i];
        it->text = first_value(&inner, it->text, &terms);
        it->label = it->label ? first_value(&inner, it->label, &terms) : NULL;
        it->source = NULL;
    }
    value.is_total = false;
    value.whole = NULL;
    return value;
}

static const char *over(const window *w, const char *order)
{
    return ERGO_TEXT(w->scope, "OVER (%s%s%s%s)", w->partition, *w->partition && *order ? " " : "",
                     *order ? "ORDER BY " : "", order);
}

static const char *over_in_order(window *w)
{
    ergo_order_tidy(w->scope, &w->by, SIZE_MAX);
    return over(w, ergo_sql_order(w->scope, &w->by));
}

/* The change from the row whose key is one period, or 1, less. */
static const char *change_by(const window *w, const ergo_case *key, const char *value, bool percent)
{
    static const int lengths[] = {[ERGO_YEAR] = 12 * 32,
                                  [ERGO_QUARTER] = 3 * 32,
                                  [ERGO_MONTH] = 32,
                                  [ERGO_WEEK] = 7 * ERGO_DAY_SECONDS,
                                  [ERGO_DAY] = ERGO_DAY_SECONDS,
                                  [ERGO_SECOND] = 1};
    ergo_scope *scope = w->scope;
    const bool is_date = key->kind == ERGO_DATE;
    const ergo_case start = ergo_case_as_argument(scope, key);
    const char *place = ergo_fill_cases(scope,
                                        !is_date                  ? "%1"
                                        : key->period < ERGO_WEEK ? "%m1"
                                                                  : "%s1",
                                        &start);
    const int step = is_date ? lengths[key->period] : 1;
    const char *frame = over(
        w, ERGO_TEXT(scope, "%s RANGE BETWEEN %d PRECEDING AND %d PRECEDING", place, step, step));
    const char *before = ERGO_TEXT(scope, "sum(%s) %s", value, frame);
    const char *change = ERGO_WRITE(scope, "-", value, before);
    return ERGO_WRITE(scope, "if", ERGO_TEXT(scope, "count(%s) %s = 1", key->text, frame),
                      percent ? ERGO_WRITE(scope, "percent", change, before) : change, "NULL");
}

static const char *window_text(window *w, const ergo_operation *step, const char *value)
{
    ergo_scope *scope = w->scope;
    if (step->op == ERGO_SHARE)
        return ERGO_WRITE(scope, "percent", value,
                          ERGO_TEXT(scope, "sum(%s) %s", value, over(w, "")));
    if (step->op == ERGO_RUNNING_TOTAL) {
        const char *total = ERGO_TEXT(scope, "sum(%s) %s", value, over_in_order(w));
        return w->first.is_total
                   ? total
                   : ERGO_WRITE(scope, "if", ergo_formula_present(scope, &w->first).text, total,
                                "NULL");
    }
    const ergo_formula tidy = ergo_formula_tidy(scope, &w->first);
    const ergo_formula keys = ergo_formula_only(scope, &tidy, ERGO_NUMBERS | ERGO_DATES);
    ergo_formula_texts changes = {0};
    for (size_t i = 0; i < keys.cases.count; i++)
        ergo_texts_add(scope, &changes, change_by(w, &keys.cases.items[i], value, step->percent));
    return changes.count ? ergo_first_present(scope, &changes)
                         : ergo_text_missing(scope, &any_number);
}

static void add_window(ergo_select *select, window *w, const ergo_operation *step)
{
    const ergo_formula value = key_value(w->scope, &(ergo_spec){.value = step->value});
    const ergo_case *number = ergo_case_like(&value, &any_number);
    const bool is_rough =
        (number && number->has_fractions) || step->percent || step->op == ERGO_SHARE;
    select->columns[select->width] = ergo_formula_of(
        w->scope,
        (ergo_case){
            window_text(w, step, number ? number->text : ergo_text_missing(w->scope, &any_number)),
            ERGO_NUMBER, .has_fractions = is_rough, .is_rough = is_rough},
        false);
    select->is_windowed = true;
}

/* rank() sorts every row. PostgreSQL finds the last key that is kept by an index or a small heap,
 * so that only the rows up to it are sorted. */
static void narrow_to_first(ergo_select *select, window *w, size_t count)
{
    ergo_scope *scope = w->scope;
    ergo_order_tidy(scope, &w->by, 1);
    const ergo_order_term first = w->by.items[0];
    const char *keys = ergo_sql_query(scope, ERGO_TEXT(scope, "%s AS sort_key", first.text));
    const char *kept = ERGO_TEXT(scope, "%s\nORDER BY 1%s LIMIT %zu", keys,
                                 first.descending ? " DESC" : "", count);
    const char *last = ERGO_TEXT(scope, "SELECT %s(sort_key)\nFROM %s",
                                 first.descending ? "min" : "max", ergo_sql_subquery(scope, kept));
    ergo_select_require(select, (ergo_test){ERGO_WRITE(scope, first.descending ? ">=" : "<=",
                                                       first.text, ergo_sql_brackets(scope, last)),
                                            false});
}

static void keep_first(ergo_select *select, window *w, const ergo_operation *limit)
{
    ergo_select_require(select, ergo_formula_present(w->scope, &w->first));
    if (ergo_is_postgres(w->scope) && !select->is_grouped && !*w->partition &&
        !limit->exact_place && w->first.cases.count == 1 && w->by.count)
        narrow_to_first(select, w, limit->count);
    const char *place =
        ergo_select_place(select, ERGO_TEXT(w->scope, "%srank() %s",
                                            limit->exact_place ? "dense_" : "", over_in_order(w)));
    const char *test =
        ERGO_TEXT(w->scope, "%s %s %zu", place,
                  limit->exact_place || limit->count == 1 ? "=" : "<=", limit->count);
    ergo_select_require(select, (ergo_test){test, true});
}

void ergo_sql_window(ergo_select *select, const ergo_operation *step, bool ordered)
{
    ergo_scope *scope = &select->scope;
    ergo_order_terms order = {0};
    ergo_formula_texts parts = {0};
    for (size_t k = 0; k < step->keys.count; k++) {
        const ergo_formula rough = key_value(scope, &step->keys.items[k]),
                           key = ergo_formula_tidy(scope, &rough);
        ergo_order_by_part(scope, &order, &key);
        for (size_t i = 0; i < key.cases.count; i++)
            ergo_texts_add(scope, &parts, key.cases.items[i].text);
    }
    window w = {scope, .partition = parts.count ? ERGO_TEXT(scope, "PARTITION BY %s",
                                                            ergo_texts_join(scope, &parts, ", "))
                                                : ""};
    ergo_formula keys[ERGO_MAX_TABLE_COLUMNS];
    for (size_t k = 0; k < step->by.count; k++) {
        keys[k] = key_value(scope, &step->by.items[k]);
        ergo_order_by(scope, &w.by, &keys[k], step->by.items[k].descending);
        w.first = keys[0];
    }
    for (size_t i = 0; i < w.by.count; i++)
        ERGO_PUSH(scope->writer->arena, &order, w.by.items[i]);
    if (ordered && step->by.count)
        select->order = order;
    if (step->op != ERGO_SORT && step->op != ERGO_LIMIT) {
        add_window(select, &w, step);
        return;
    }
    for (size_t k = 0; k < step->by.count; k++)
        if (step->by.items[k].name) {
            const size_t column = ergo_key_column(step, &step->by.items[k]);
            select->columns[column] = keys[k];
            select->names[column] = step->by.items[k].name;
        }
    select->width = step->width;
    if (step->op == ERGO_LIMIT)
        keep_first(select, &w, step);
}
