#include "core/plan/sparql_windows.h"

#include "core/plan/formula_paths.h"
#include "core/plan/sparql_groups.h"

typedef struct {
    ergo_pattern *rows;
    ergo_scope *scope;
    ergo_formula_texts parts; /* Variables to join by. */
    ergo_order_terms by;
} window;

const char *ergo_sparql_order(const ergo_scope *scope, const ergo_order_terms *terms)
{
    ergo_formula_texts keys = {0};
    for (size_t i = 0; i < terms->count; i++) {
        const ergo_order_term *it = &terms->items[i];
        if (!it->is_total && !it->descending) /* What is unbound sorts lowest. */
            ergo_texts_add(scope, &keys, ERGO_TEXT(scope, "DESC(BOUND(%s))", it->text));
        ergo_texts_add(scope, &keys,
                       it->descending ? ERGO_TEXT(scope, "DESC(%s)", it->text) : it->text);
    }
    return keys.count ? ERGO_TEXT(scope, "ORDER BY %s", ergo_texts_join(scope, &keys, " ")) : "";
}

void ergo_sparql_name_terms(ergo_scope *scope, ergo_order_terms *terms)
{
    ergo_order_tidy(scope, terms, SIZE_MAX);
    for (size_t i = 0; i < terms->count; i++)
        terms->items[i].text = ergo_sparql_variable(scope, terms->items[i].text);
}

/* As ergo_key_values(). */
static ergo_formula key_value(ergo_scope *scope, const ergo_spec *key)
{
    const ergo_formula all = key->value->type.many ? ergo_sparql_first_value(scope, key)
                                                   : ergo_scope_value(scope, key->value);
    const ergo_formula value = ergo_order_key(scope, key->value, &all);
    return ergo_sparql_named(scope, &value, false);
}

/* New variables for the terms, and in `renamed` how a SELECT gives them. */
static ergo_order_terms rename_terms(const window *w, ergo_formula_texts *renamed)
{
    ergo_order_terms others = {0};
    for (size_t i = 0; i < w->by.count; i++) {
        ergo_order_term it = w->by.items[i];
        it.text = ergo_sparql_fresh(w->scope, "other");
        ergo_texts_add(w->scope, renamed,
                       ERGO_TEXT(w->scope, "(%s AS %s)", w->by.items[i].text, it.text));
        ERGO_PUSH(w->scope->writer->arena, &others, it);
    }
    return others;
}

static void add_renamed(const ergo_scope *scope, ergo_formula_texts *list,
                        const ergo_formula_texts *variables)
{
    for (size_t i = 0; i < variables->count; i++)
        ergo_texts_add(
            scope, list,
            ERGO_TEXT(scope, "(%s AS %s)", variables->items[i], ergo_sparql_fresh(scope, "row")));
}

static const char *distinct_rows(const ergo_scope *scope, const ergo_formula_texts *list,
                                 const char *rest)
{
    return ergo_sparql_subquery(
        scope, ERGO_TEXT(scope, "DISTINCT %s", ergo_pattern_list(scope, list)), rest);
}

/* Keep the rows up to the one in the last place that is wanted. */
static void keep_first(window *w, const ergo_operation *limit)
{
    ergo_scope *scope = w->scope;
    ergo_formula_texts list = {0};
    const ergo_order_terms last = rename_terms(w, &list);
    const char *found = ergo_sparql_fresh(scope, "found");
    ergo_texts_add(scope, &list, ERGO_TEXT(scope, "(true AS %s)", found));
    if (!limit->exact_place && limit->count > 1)
        add_renamed(scope, &list, &w->rows->identity);
    const char *offset = limit->count > 1 ? ERGO_TEXT(scope, " OFFSET %zu", limit->count - 1) : "";
    const bool needs_one = limit->exact_place || limit->count == 1;
    ERGO_LINE(
        scope, "%s%s", needs_one ? "" : "OPTIONAL ",
        distinct_rows(scope, &list,
                      ERGO_TEXT(scope, "%s%s LIMIT 1", ergo_sparql_order(scope, &last), offset)));
    const ergo_test too_few = needs_one ? ergo_test_of(scope, false)
                                        : (ergo_test){ERGO_TEXT(scope, "!BOUND(%s)", found), true};
    ergo_sparql_require(
        scope, ergo_test_or(scope, too_few,
                            ergo_test_not(scope, ergo_order_before(scope, &last, &w->by))));
    if (limit->exact_place)
        ergo_sparql_require(scope, ergo_test_not(scope, ergo_order_before(scope, &w->by, &last)));
}

/* For each row, the sum of `value` over those of its part that are not after it; or with no
 * `value`, how many are before it. Each counts once for each value of `identity`. */
static const char *over_earlier(window *w, const char *value, const ergo_formula_texts *identity)
{
    ergo_scope *scope = w->scope, pairs = {.writer = scope->writer};
    ergo_formula_texts own = ergo_texts_copy(scope, &w->parts),
                       list = ergo_texts_copy(scope, &w->parts),
                       joints = ergo_texts_copy(scope, &w->parts);
    for (size_t i = 0; i < w->by.count; i++) {
        ergo_texts_add(scope, &joints,
                       ergo_sparql_joint(scope, w->by.items[i].text, w->by.items[i].is_total));
        ergo_texts_add(scope, &own, w->by.items[i].text);
    }
    for (size_t i = 0; i < joints.count; i++)
        ergo_texts_add(scope, &own, joints.items[i]);
    const ergo_order_terms others = rename_terms(w, &list);
    add_renamed(scope, &list, identity);
    const char *each = ergo_sparql_fresh(scope, "v"),
               *result = ergo_sparql_fresh(scope, value ? "total" : "before");
    ergo_texts_add(scope, &list, ERGO_TEXT(scope, "(%s AS %s)", value ? value : "1", each));
    if (w->by.count)
        ERGO_LINE(&pairs, "%s", distinct_rows(scope, &own, ""));
    ERGO_LINE(&pairs, "%s", distinct_rows(scope, &list, ""));
    ERGO_LINE(&pairs, "FILTER(BOUND(%s))", each);
    ergo_sparql_require(&pairs,
                        value ? ergo_test_not(scope, ergo_order_before(&pairs, &w->by, &others))
                              : ergo_order_before(&pairs, &others, &w->by));
    const char *keys = ergo_texts_join(scope, &joints, " ");
    ERGO_LINE(scope, "OPTIONAL %s",
              ergo_sparql_subquery(
                  &pairs,
                  ERGO_TEXT(scope, "%s%s(SUM(%s) AS %s)", keys, *keys ? " " : "", each, result),
                  *keys ? ERGO_TEXT(scope, "GROUP BY %s", keys) : ""));
    return result;
}

static void keep_first_of_parts(window *w, const ergo_operation *limit)
{
    const char *before =
        over_earlier(w, NULL, limit->exact_place ? &(ergo_formula_texts){0} : &w->rows->identity);
    ERGO_LINE(w->scope, "FILTER(COALESCE(%s, 0) %s %zu)", before,
              limit->exact_place ? "=" : "<=", limit->count - 1);
}

static void add_window(window *w, const ergo_operation *step, ergo_test has_key)
{
    ergo_scope *scope = w->scope;
    const ergo_formula value = key_value(scope, &(ergo_spec){.value = step->value});
    const ergo_case *number = ergo_case_like(&value, &(ergo_case){.kind = ERGO_NUMBER});
    ergo_formula *column = &w->rows->columns[w->rows->width];
    *column = (ergo_formula){0};
    if (step->op == ERGO_CHANGE)
        ergo_refuse_formula(scope);
    if (!number)
        return;
    const bool is_share = step->op == ERGO_SHARE, is_rough = is_share || number->has_fractions;
    const char *total = over_earlier(w, number->text, &w->rows->identity);
    const char *text = is_share
                           ? ERGO_WRITE(scope, "percent", number->text, total)
                           : ERGO_FILL(scope, scope->writer->dialect->only_if, has_key.text, total);
    *column = ergo_formula_of(scope,
                              (ergo_case){ergo_sparql_variable(scope, text), ERGO_NUMBER,
                                          .has_fractions = is_rough, .is_rough = is_rough,
                                          .is_loose = true},
                              false);
}

void ergo_sparql_window(ergo_pattern *rows, const ergo_operation *step, bool ordered)
{
    ergo_scope *scope = &rows->scope;
    window w = {rows, .scope = scope};
    ergo_order_terms order = {0};
    for (size_t k = 0; k < step->keys.count; k++) {
        const ergo_formula loose = key_value(scope, &step->keys.items[k]),
                           key = ergo_sparql_named(scope, &loose, true);
        if (ordered && step->by.count)
            ergo_order_by_part(scope, &order, &key);
        for (size_t i = 0; i < key.cases.count; i++)
            ergo_texts_add(scope, &w.parts,
                           ergo_sparql_joint(scope, key.cases.items[i].text,
                                             key.is_total && key.cases.count == 1));
    }
    ergo_formula keys[ERGO_MAX_TABLE_COLUMNS] = {0};
    for (size_t k = 0; k < step->by.count; k++) {
        const ergo_spec *key = &step->by.items[k];
        const bool is_needed = !k && step->op == ERGO_LIMIT;
        scope->is_strict = is_needed && ergo_expr_is_strict(key->value);
        if (ordered || key->name || step->op != ERGO_SORT)
            keys[k] = key_value(scope, key);
        scope->is_strict = false;
        if (is_needed)
            ergo_sparql_require_present(scope, keys);
        const ergo_formula exact =
            step->exact_place ? ergo_sparql_named(scope, &keys[k], true) : keys[k];
        if (ordered || step->op != ERGO_SORT)
            ergo_order_by(scope, &w.by, &exact, key->descending);
    }
    ergo_sparql_name_terms(scope, &w.by);
    ergo_sparql_name_terms(scope, &order);
    for (size_t i = 0; i < w.by.count; i++)
        ERGO_PUSH(scope->writer->arena, &order, w.by.items[i]);
    if (ordered && step->by.count)
        rows->order = order;
    if (step->op != ERGO_SORT && step->op != ERGO_LIMIT) {
        add_window(&w, step, ergo_formula_present(scope, keys));
        return;
    }
    if (step->op == ERGO_LIMIT)
        (w.parts.count ? keep_first_of_parts : keep_first)(&w, step);
    for (size_t k = 0; k < step->by.count; k++)
        if (step->by.items[k].name)
            rows->columns[ergo_key_column(step, &step->by.items[k])] = keys[k];
}
