#include "core/plan/sparql_groups.h"

#include "core/plan/formula_paths.h"
#include "core/plan/formula_tally.h"

typedef struct {
    ergo_scope *input, *groups;
    ergo_formula_texts joints; /* The variables of both that give a group. */
    ergo_formula_texts identity;
} grouping;

static const char *sorted_by(ergo_scope *scope, const ergo_formula *value,
                             ergo_formula_texts *variables)
{
    ergo_order_terms terms = {0};
    ergo_formula_texts keys = {0};
    ergo_order_by(scope, &terms, value, false);
    for (size_t i = 0; i < terms.count; i++) {
        const char *key = ergo_sparql_variable(scope, terms.items[i].text);
        ergo_texts_add(scope, variables, key);
        ergo_texts_add(scope, &keys,
                       terms.count > 1 ? ERGO_TEXT(scope, "DESC(BOUND(%s)) %s", key, key) : key);
    }
    return ERGO_TEXT(scope, "ORDER BY %s", ergo_texts_join(scope, &keys, " "));
}

static const char *write_measure(ergo_gathering *g, const ergo_function *function, const char *of)
{
    const grouping *it = g->context;
    ergo_scope values = {g->scope->writer, .lines = ergo_texts_copy(g->scope, &g->scope->lines)};
    ergo_formula_texts variables = ergo_texts_copy(&values, &it->joints);
    for (size_t i = 0; !function->ignores_repeats && g->row_owns && i < it->identity.count; i++)
        ergo_texts_add(&values, &variables, it->identity.items[i]);
    for (size_t i = 0; !function->ignores_repeats && i < g->places.count; i++) {
        const ergo_formula place = ergo_sparql_named(&values, &g->places.items[i], true);
        ergo_sparql_add_variables(&values, &variables, &place);
    }
    const char *value = of ? ergo_sparql_variable(&values, of) : "*", *order = "";
    if (of) {
        ergo_texts_add(&values, &variables, value);
        if (!g->value.is_total || g->value.cases.count > 1)
            ERGO_LINE(&values, "FILTER(BOUND(%s))", value);
    }
    if (function->mixing == ERGO_KINDS_AS_TEXT) {
        ergo_sparql_add_variables(&values, &variables, &g->value);
        order = sorted_by(&values, &g->value, &variables);
    }
    const char *distinct = ergo_sparql_subquery(
        &values, ERGO_TEXT(&values, "DISTINCT %s", ergo_pattern_list(&values, &variables)), order);
    const ergo_scope all = {values.writer, .lines = {&distinct, 1, 1}};
    const bool counts = function->mixing == ERGO_KINDS_ADD, has_keys = it->joints.count > 0;
    const char *result = ergo_sparql_fresh(&all, function->name);
    const char *what = ERGO_TEXT(&all, "%s%s(%s AS %s)", ergo_texts_join(&all, &it->joints, " "),
                                 has_keys ? " " : "",
                                 ERGO_FILL(&values, function->query[ERGO_SPARQL], value), result);
    const char *rest = has_keys
                           ? ERGO_TEXT(&all, "GROUP BY %s", ergo_texts_join(&all, &it->joints, " "))
                       : counts ? ""
                                : "HAVING(COUNT(*) > 0)";
    ERGO_LINE(it->groups, "%s%s", counts && !has_keys ? "" : "OPTIONAL ",
              ergo_sparql_subquery(&all, what, rest));
    return counts && has_keys ? ERGO_WRITE(it->groups, "otherwise", result, "0") : result;
}

static ergo_formula conclude(grouping *it, ergo_gathering g)
{
    const ergo_function *function = g.aggregate->function;
    ergo_sparql_require(g.scope, g.test);
    g.value = ergo_sparql_named(g.scope, &g.value, function->ignores_repeats && function->gives);
    g.write = write_measure;
    g.context = it;
    return ergo_gathered(it->groups, &g);
}

static ergo_formula measure(void *context, const ergo_expr *aggregate)
{
    grouping *it = context;
    ergo_scope inner = ergo_pattern_copy(it->input);
    for (size_t i = 0; i < it->input->reached.count; i++)
        ERGO_PUSH(inner.writer->arena, &inner.reached, it->input->reached.items[i]);
    inner.is_strict = !aggregate->n_args || ergo_expr_is_strict(aggregate->args[0]);
    return conclude(it, ergo_gather(&inner, aggregate));
}

/* Each row is a group. `afresh` gets a copy of the rows, with none of their hops. */
static grouping by_row(ergo_scope *scope, const ergo_expr *reading, ergo_scope *afresh)
{
    grouping it = {afresh, .groups = ergo_scope_root(scope)};
    ergo_pattern_read_by(it.groups, reading, &it.joints);
    *afresh = ergo_pattern_copy(it.groups);
    return it;
}

ergo_formula ergo_sparql_row_aggregate(ergo_scope *scope, const ergo_expr *aggregate)
{
    ergo_scope afresh;
    grouping it = by_row(scope, aggregate, &afresh);
    return measure(&it, aggregate);
}

ergo_formula ergo_sparql_first_value(ergo_scope *scope, const ergo_spec *key)
{
    ergo_scope afresh;
    grouping it = by_row(scope, key->value, &afresh);
    afresh.is_strict = ergo_expr_is_strict(key->value);
    const ergo_formula all = ergo_scope_value(&afresh, key->value);
    const ergo_expr first = {ERGO_CALL,
                             .function = ergo_function_named(key->descending ? "max" : "min")};
    return conclude(&it, (ergo_gathering){&afresh, &first, ergo_order_key(scope, key->value, &all),
                                          .test = ergo_test_of(scope, true)});
}

void ergo_sparql_grouped(ergo_pattern *input, const ergo_operation *aggregate, ergo_pattern *wanted,
                         ergo_pattern *out)
{
    ergo_scope *scope = &input->scope;
    const size_t n_keys = aggregate->keys.count;
    ergo_formula keys[ERGO_MAX_TABLE_COLUMNS];
    scope->is_strict = aggregate->drop_missing;
    for (size_t k = 0; k < n_keys; k++)
        scope->is_strict &= ergo_expr_is_strict(aggregate->keys.items[k].value);
    ergo_scope_values(scope, aggregate->keys, keys);
    grouping it = {scope, &out->scope, .identity = input->identity};
    for (size_t k = 0; k < n_keys; k++) {
        keys[k] = ergo_sparql_named(scope, &keys[k], true);
        if (aggregate->drop_missing)
            ergo_sparql_require_present(scope, &keys[k]);
    }
    ergo_scope *groups = wanted ? &wanted->scope : scope;
    for (size_t k = 0; k < n_keys; k++) {
        out->columns[k] = wanted ? ergo_sparql_named(groups, &wanted->columns[k], true) : keys[k];
        ergo_sparql_add_variables(scope, &out->identity, &out->columns[k]);
    }
    ergo_formula_texts listed = ergo_texts_copy(scope, &out->identity);
    if (wanted) {
        const ergo_joints joints = ergo_pattern_joints(groups, out->columns, scope, keys, n_keys);
        for (size_t i = 0; i < ERGO_MIN(joints.own.count, joints.renamed.count); i++) {
            ERGO_LINE(scope, "BIND%s", joints.renamed.items[i]);
            ergo_texts_add(scope, &it.joints, joints.own.items[i]);
        }
    }
    for (size_t k = 0; !wanted && k < n_keys; k++)
        for (size_t i = 0; i < keys[k].cases.count; i++)
            ergo_texts_add(scope, &it.joints,
                           ergo_sparql_joint(scope, keys[k].cases.items[i].text,
                                             keys[k].is_total && keys[k].cases.count == 1));
    for (size_t i = 0; i < it.joints.count; i++)
        ergo_texts_add(scope, &listed, it.joints.items[i]);
    if (n_keys)
        ERGO_LINE(
            &out->scope, "%s",
            ergo_sparql_subquery(
                groups, ERGO_TEXT(scope, "DISTINCT %s", ergo_pattern_list(scope, &listed)), ""));
    out->scope.measure = measure;
    out->scope.grouping = &it;
    ergo_scope_values(&out->scope, aggregate->outputs, out->columns + n_keys);
    out->scope.measure = NULL;
    out->scope.grouping = NULL;
    out->width = n_keys + aggregate->outputs.count;
    for (size_t c = n_keys; c < out->width; c++)
        out->columns[c] = ergo_sparql_named(&out->scope, &out->columns[c], false);
}
