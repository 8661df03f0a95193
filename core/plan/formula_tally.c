#include "core/plan/formula_tally.h"

#include "core/plan/formula_calls.h"
#include "core/plan/formula_order.h"
#include "core/plan/formula_paths.h"

static void list_places(ergo_gathering *g, const ergo_expr *expr, size_t owner_hops)
{
    const ergo_writer *writer = g->scope->writer;
    for (size_t n = owner_hops + 1; n <= expr->n_hops; n++) {
        const ergo_formula place = ergo_scope_reach(g->scope, expr, n);
        if (!writer->dialect->is_single || !writer->dialect->is_single(writer, expr->hops[n - 1]))
            ERGO_PUSH(writer->arena, &g->places, place);
    }
    if (ergo_expr_is_test(expr) || ergo_expr_is_aggregate(expr))
        return;
    for (size_t i = 0; i < expr->n_args; i++)
        if (ergo_function_takes(expr->function, i) != ERGO_CONDITION)
            list_places(g, expr->args[i], owner_hops);
}

ergo_gathering ergo_gather(ergo_scope *scope, const ergo_expr *aggregate)
{
    const ergo_expr *argument = aggregate->n_args ? aggregate->args[0] : NULL;
    const ergo_owner owner = argument ? ergo_expr_owner(argument) : (ergo_owner){0};
    ergo_gathering g = {scope, aggregate, .test = ergo_test_of(scope, true),
                        .row_owns = !owner.path};
    if (owner.path) {
        const ergo_formula place = ergo_scope_reach(scope, owner.path, owner.n_hops);
        ERGO_PUSH(scope->writer->arena, &g.places, place);
        if (argument->form != ERGO_PATH)
            g.test = ergo_formula_present(scope, &place);
    }
    if (argument) {
        const ergo_formula value = ergo_scope_value(scope, argument);
        g.value = ergo_formula_only(scope, &value, aggregate->function->takes[0]);
        if (aggregate->function->ignores_repeats && aggregate->function->gives)
            g.value = ergo_formula_tidy(scope, &g.value);
        list_places(&g, argument, owner.n_hops);
    }
    if (aggregate->where)
        g.test = ergo_test_and(scope, g.test, ergo_scope_test(scope, aggregate->where, true));
    return g;
}

static ergo_formula added_up(ergo_scope *scope, ergo_gathering *g, const ergo_function *function)
{
    const char *total = g->aggregate->n_args ? "0" : g->write(g, function, NULL);
    for (size_t i = 0; i < g->value.cases.count; i++) {
        const ergo_case *it = &g->value.cases.items[i];
        const bool has_witness = it->source && it->witness && !function->ignores_repeats;
        const char *count = g->write(g, function, has_witness ? it->witness : it->text);
        total = i ? ERGO_WRITE(scope, "+", total, count) : count;
    }
    return ergo_formula_of(scope, (ergo_case){total, .kind = ERGO_NUMBER}, true);
}

/* The aggregate over one case. */
static ergo_case over_case(ergo_scope *scope, ergo_gathering *g, const ergo_function *function,
                           const ergo_case *of)
{
    const ergo_dialect *dialect = scope->writer->dialect;
    const bool picks = function->mixing != ERGO_KINDS_CLASH;
    ergo_case result = picks ? *of : ergo_case_of_result(function, of, 1);
    result.source = NULL;
    result.constant = NULL;
    if (of->names && function == g->aggregate->function)
        ergo_refuse_formula(scope);
    if (of->is_ancient) {
        const char *ranked = ERGO_FILL(g->scope, dialect->ranked_ancient, of->text,
                                       ergo_case_ancient_key(g->scope, of, of->period));
        result.text = ERGO_FILL(scope, dialect->ancient, g->write(g, function, ranked));
    } else if (of->has_offsets) {
        const char *ranked = ergo_fill_cases(g->scope, dialect->ranked, of);
        result.text = ERGO_FILL(scope, dialect->rest, g->write(g, function, ranked));
    } else if (of->kind == ERGO_NODE && function == g->aggregate->function) {
        const char *ranked =
            ERGO_FILL(g->scope, dialect->ranked_thing, of->text, dialect->label(g->scope, of));
        result.text = ERGO_FILL(scope, dialect->thing, g->write(g, function, ranked));
    } else if (dialect->type_of && (of->kind == ERGO_NODE || of->kind == ERGO_BOOLEAN)) {
        /* Not every type has a least value, but text has. */
        const char *least = g->write(g, function, ERGO_FILL(g->scope, "%1::text", of->text));
        result.text = ERGO_FILL(scope, "%1::%2", least, dialect->type_of(scope, of));
    } else {
        result.text = g->write(g, function, of->text);
    }
    if (of->label)
        result.label = g->write(g, function, of->label);
    if (result.kind == ERGO_DURATION && function->divides) { /* To the millisecond. */
        const ergo_value places = ergo_value_of(ERGO_NUMBER, 3);
        result.text = ergo_fill_cases(scope, ergo_template(scope, "round"),
                                      (ergo_case[]){result, dialect->constant(scope, &places)});
    }
    return result;
}

/* The terms that sort `all`, for a value that is its case `index`. */
static ergo_order_terms terms_of_case(ergo_scope *scope, const ergo_formula *all, size_t index,
                                      bool descending)
{
    ergo_formula one = ergo_formula_only(scope, all, ERGO_ANY_VALUE);
    ergo_order_terms terms = {0};
    for (size_t i = 0; i < one.cases.count; i++)
        one.cases.items[i].text =
            i == index ? one.cases.items[i].text : ergo_text_missing(scope, &one.cases.items[i]);
    ergo_order_by(scope, &terms, &one, descending);
    return terms;
}

/* Whether the result for one kind is the aggregate's, beside that for another. */
static ergo_test prevails(ergo_scope *scope, ergo_mixing mixing, const ergo_formula *all,
                          size_t own, size_t other)
{
    if (mixing == ERGO_KINDS_CLASH)
        return (ergo_test){ERGO_WRITE(scope, "missing", all->cases.items[other].text), true};
    const ergo_order_terms a = terms_of_case(scope, all, own, mixing == ERGO_KINDS_LAST);
    const ergo_order_terms b = terms_of_case(scope, all, other, mixing == ERGO_KINDS_LAST);
    return ergo_order_before(scope, &a, &b);
}

static ergo_formula one_of_kinds(ergo_scope *scope, ergo_gathering *g,
                                 const ergo_function *function)
{
    ergo_formula all = {0};
    for (size_t i = 0; i < g->value.cases.count; i++)
        ergo_formula_add(scope, &all, over_case(scope, g, function, &g->value.cases.items[i]));
    ergo_formula result = ergo_formula_only(scope, &all, ERGO_ANY_VALUE);
    for (size_t i = 0; result.cases.count > 1 && i < result.cases.count; i++) {
        ergo_test wins = ergo_test_of(scope, true);
        for (size_t other = 0; other < all.cases.count; other++)
            if (other != i)
                wins =
                    ergo_test_and(scope, wins, prevails(scope, function->mixing, &all, i, other));
        result.cases.items[i].text =
            ERGO_FILL(scope, scope->writer->dialect->only_if, wins.text, all.cases.items[i].text);
    }
    return result;
}

/* As ergo_value_format(). */
static const char *spelt(ergo_scope *scope, const ergo_case *it)
{
    const ergo_dialect *dialect = scope->writer->dialect;
    const ergo_value yes = ergo_string("yes"), no = ergo_string("no");
    if (it->kind == ERGO_BOOLEAN)
        return ERGO_FILL(scope, dialect->only_if, ERGO_WRITE(scope, "present", it->text),
                         ERGO_WRITE(scope, "if", it->text, dialect->constant(scope, &yes).text,
                                    dialect->constant(scope, &no).text));
    if (it->kind == ERGO_DURATION)
        return ERGO_FILL(scope, dialect->duration_text, it->text);
    if (ergo_is_postgres(scope) && (it->kind == ERGO_DATE || it->kind == ERGO_TIME))
        return dialect->view(scope, 't', it);
    return it->kind == ERGO_NODE     ? dialect->label(scope, it)
           : it->kind == ERGO_NUMBER ? ERGO_FILL(scope, dialect->number_text, it->text)
                                     : it->text;
}

/* One value as it is, or several as text. */
static ergo_formula as_text(ergo_scope *scope, ergo_gathering *g, const ergo_function *function)
{
    ergo_formula only = {0};
    ergo_formula_texts texts = {0};
    for (size_t i = 0; i < g->value.cases.count; i++)
        ergo_texts_add(scope, &texts, spelt(g->scope, &g->value.cases.items[i]));
    const char *text = g->write(g, function, ergo_first_present(g->scope, &texts));
    const ergo_formula several =
        ergo_formula_of(scope, (ergo_case){text, .kind = ERGO_STRING}, false);
    if (!ergo_formula_only(scope, &g->value, ERGO_ANY_VALUE & ~ERGO_STRINGS).cases.count)
        return several;
    for (size_t i = 0; i < g->value.cases.count; i++)
        ergo_formula_add(scope, &only,
                         over_case(scope, g, ergo_function_named("min"), &g->value.cases.items[i]));
    const ergo_formula count = added_up(scope, g, ergo_function_named("count_distinct"));
    const ergo_test is_one = {
        ERGO_WRITE(scope, "=", count.cases.count ? count.cases.items->text : "", "1"), true};
    ergo_formula result = ergo_formula_if(scope, is_one, &only, &several);
    if (!ergo_formula_only(scope, &g->value, ERGO_AMOUNTS | ERGO_CONDITION).cases.count &&
        scope->writer->dialect->language == ERGO_SQLITE)
        result.whole = text;
    return result;
}

ergo_formula ergo_gathered(ergo_scope *scope, ergo_gathering *g)
{
    const ergo_function *function = g->aggregate->function;
    switch (function->mixing) {
    case ERGO_KINDS_ADD:
        return added_up(scope, g, function);
    case ERGO_KINDS_AS_TEXT:
        return g->value.cases.count ? as_text(scope, g, function) : g->value;
    case ERGO_KINDS_CLASH:
    case ERGO_KINDS_FIRST:
    case ERGO_KINDS_LAST:
        break;
    }
    return one_of_kinds(scope, g, function);
}
