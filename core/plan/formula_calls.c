#include "core/plan/formula_calls.h"

#include <string.h>

ergo_case ergo_case_as_argument(ergo_scope *scope, const ergo_case *it)
{
    const ergo_dialect *dialect = scope->writer->dialect;
    ergo_case given = *it;
    if (it->is_ancient)
        ergo_refuse_formula(scope);
    if (it->kind == ERGO_NODE) {
        given.text = dialect->label(scope, it);
    } else if (it->kind == ERGO_DATE && it->period < ERGO_DAY) {
        given.text = dialect->view(scope, 'd', it);
        given.period = ERGO_DAY;
    } else if (it->kind == ERGO_DATE && it->source && ergo_is_postgres(scope)) {
        given.text = it->source; /* No function looks at parts of a second. */
    }
    return given;
}

ergo_case ergo_case_of_result(const ergo_function *function, const ergo_case *args, size_t n_args)
{
    ergo_case result = {.text = "",
                        .kind = function->gives ? (ergo_term_kind)__builtin_ctz(function->gives)
                                                : args->kind,
                        .period = function->period,
                        .names = function->names,
                        .has_fractions = function->divides,
                        .is_loose = function->divides};
    for (size_t i = 0; i < n_args; i++)
        if (!(ergo_function_takes(function, i) & ~ERGO_AMOUNTS)) {
            result.has_fractions |= args[i].has_fractions;
            result.is_rough = result.has_fractions;
            result.is_loose |= result.has_fractions || args[i].is_loose;
        }
    return result;
}

/* Choose the `index`th mix of the arguments' cases. False after the last. */
static bool choose(const ergo_formula *args, size_t n_args, size_t index, ergo_case *out)
{
    for (size_t a = 0; a < n_args; a++) {
        if (!args[a].cases.count)
            return false;
        out[a] = args[a].cases.items[index % args[a].cases.count];
        index /= args[a].cases.count;
    }
    return !index;
}

static bool takes(const ergo_function *function, const ergo_case *args, size_t n_args)
{
    for (size_t a = 0; a < n_args; a++)
        if (!(ergo_function_takes(function, a) & ERGO_KIND(args[a].kind)) ||
            (args[a].kind == ERGO_DATE && args[a].period < function->needs) ||
            (function->compares && function->gives != ERGO_CONDITION && args[a].kind != args->kind))
            return false;
    return true;
}

static const char *write_call(ergo_scope *scope, const ergo_function *function,
                              const ergo_case *args, size_t n_args)
{
    ergo_case given[ERGO_MAX_ARGUMENTS];
    for (size_t a = 0; a < n_args; a++)
        given[a] = ergo_case_as_argument(scope, &args[a]);
    return ergo_fill_cases(scope, function->query[scope->writer->dialect->language], given);
}

ergo_formula ergo_formula_call(ergo_scope *scope, const ergo_function *function,
                               const ergo_formula *args, size_t n_args)
{
    ergo_formula result = {.is_total = !function->divides};
    ergo_case chosen[ERGO_MAX_ARGUMENTS] = {0};
    for (size_t a = 0; a < n_args; a++)
        result.is_total &= args[a].is_total;
    for (size_t i = 0; choose(args, n_args, i, chosen); i++) {
        if (!takes(function, chosen, n_args)) {
            result.is_total = false;
            continue;
        }
        ergo_case it = ergo_case_of_result(function, chosen, n_args);
        it.text = write_call(scope, function, chosen, n_args);
        ergo_formula_add(scope, &result, it);
    }
    return result;
}

const char *ergo_case_sortable_text(ergo_scope *scope, const ergo_case *it)
{
    const char *template = scope->writer->dialect->by_code_point;
    const char *text = ergo_case_as_argument(scope, it).text;
    return template ? ERGO_FILL(scope, template, text) : text;
}

static bool is_text(const ergo_case *it)
{
    return ERGO_KIND(it->kind) & ERGO_TEXTS;
}

static const char *part_of_date(ergo_scope *scope, const char *function, const ergo_case *date)
{
    return write_call(scope, ergo_function_named(function), date, 1);
}

const char *ergo_case_year(ergo_scope *scope, const ergo_case *date)
{
    return date->is_ancient ? ERGO_FILL(scope, scope->writer->dialect->signed_year, date->text)
                            : part_of_date(scope, "year", date);
}

static const char *truncated(ergo_scope *scope, const ergo_case *date, ergo_period period)
{
    static const char *const functions[] = {"year", "quarter", "month", "week", "day"};
    return period < date->period ? part_of_date(scope, functions[period], date) : date->text;
}

const char *ergo_case_ancient_key(ergo_scope *scope, const ergo_case *date, ergo_period period)
{
    const ergo_dialect *dialect = scope->writer->dialect;
    const ergo_case plain = {ERGO_FILL(scope, dialect->unsigned_date, date->text), ERGO_DATE,
                             .period = date->period};
    if (date->period == ERGO_WEEK)
        return ergo_refuse_formula(scope);
    return ERGO_FILL(scope, dialect->ancient_key, date->text,
                     period == ERGO_YEAR ? "\"\"" : truncated(scope, &plain, period));
}

static const char *date_beside_date(ergo_scope *scope, const ergo_case *it, const ergo_case *other)
{
    const ergo_period period = ERGO_MIN(it->period, other->period);
    if (period == ERGO_YEAR)
        return ergo_case_year(scope, it);
    if (it->is_ancient || other->is_ancient)
        return ergo_case_ancient_key(scope, it, period);
    const bool in_utc = it->period == other->period && (it->has_offsets || other->has_offsets);
    return in_utc ? scope->writer->dialect->view(scope, 's', it) : truncated(scope, it, period);
}

/* The text by which a value is compared with another, as in ergo_value_compare(); or NULL. */
static const char *beside(ergo_scope *scope, const ergo_case *it, const ergo_case *other,
                          bool is_equality)
{
    const ergo_dialect *dialect = scope->writer->dialect;
    if (it->kind == ERGO_NODE && other->kind == ERGO_NODE && is_equality)
        return it->class == other->class ? it->text : ERGO_TEXT(scope, "%u", it->class);
    if (it->names && it->names == other->names && !is_equality) {
        const ergo_value names = ergo_string(it->names);
        return ERGO_FILL(scope, dialect->place_among, it->text,
                         dialect->constant(scope, &names).text);
    }
    if (is_text(it) && is_text(other))
        return is_equality ? ergo_case_as_argument(scope, it).text
                           : ergo_case_sortable_text(scope, it);
    if (it->kind == ERGO_DATE && other->kind == ERGO_DATE)
        return date_beside_date(scope, it, other);
    if (it->kind == other->kind)
        return (it->is_rough || other->is_rough) && it->has_fractions && !it->constant
                   ? ERGO_FILL(scope, dialect->tidy, it->text)
                   : it->text;
    const ergo_case *date = it->kind == ERGO_DATE ? it : other, *rest = date == it ? other : it;
    if (date->kind == ERGO_DATE && rest->kind == ERGO_NUMBER)
        return date == it ? ergo_case_year(scope, it) : it->text;
    const bool meet = date->period == ERGO_SECOND && rest->kind == ERGO_TIME;
    if (meet && date->is_ancient)
        return ergo_refuse_formula(scope);
    return meet ? dialect->view(scope, 'c', it) : NULL;
}

/* NULL if they cannot be compared. */
static const char *write_comparison(ergo_scope *scope, const ergo_function *function,
                                    const ergo_case *args, size_t n_args)
{
    const bool is_equality = function->takes[0] == ERGO_ANY_VALUE;
    const ergo_dialect *dialect = scope->writer->dialect;
    const char *special = dialect->compare ? dialect->compare(scope, function, args, n_args) : NULL;
    if (special)
        return special;
    const char *own[3] = {0}, *others[3] = {0};
    for (size_t a = 1; a < ERGO_MIN(n_args, 3); a++) {
        own[a] = beside(scope, &args[0], &args[a], is_equality);
        others[a] = beside(scope, &args[a], &args[0], is_equality);
        if (!own[a])
            return NULL;
    }
    if (own[1] && own[2] && strcmp(own[1], own[2]) != 0)
        return ergo_test_and(scope, (ergo_test){ERGO_WRITE(scope, ">=", own[1], others[1]), false},
                             (ergo_test){ERGO_WRITE(scope, "<=", own[2], others[2]), false})
            .text;
    const char *text = ERGO_WRITE(scope, function->name, own[1], others[1], others[2]);
    if (!is_equality || args[0].kind != ERGO_NODE || args[1].kind != ERGO_NODE ||
        args[0].class == args[1].class)
        return text;
    /* Rows of two tables differ, where both are there. */
    ergo_test test = {text, true};
    for (size_t a = 0; a < 2; a++)
        test = ergo_test_and(scope, test,
                             (ergo_test){ERGO_WRITE(scope, "present", args[a].text), true});
    return test.text;
}

ergo_test ergo_formula_test(ergo_scope *scope, const ergo_function *function,
                            const ergo_formula *args, size_t n_args)
{
    const ergo_dialect *dialect = scope->writer->dialect;
    ergo_test any = ergo_test_of(scope, false);
    ergo_case chosen[ERGO_MAX_ARGUMENTS] = {0};
    bool is_total = true;
    for (size_t a = 0; a < n_args; a++)
        is_total &= args[a].is_total && args[a].cases.count == 1;
    for (size_t i = 0; choose(args, n_args, i, chosen); i++) {
        if (!takes(function, chosen, n_args))
            continue;
        const char *text = function->compares ? write_comparison(scope, function, chosen, n_args)
                           : function->like && dialect->like && chosen[1].constant
                               ? dialect->like(scope, ergo_case_as_argument(scope, chosen).text,
                                               function->like, chosen[1].constant->text)
                               : write_call(scope, function, chosen, n_args);
        any = text ? ergo_test_or(scope, any, (ergo_test){text, is_total}) : any;
    }
    return any;
}

ergo_formula ergo_formula_if(ergo_scope *scope, ergo_test test, const ergo_formula *yes,
                             const ergo_formula *no)
{
    const char *missing = scope->writer->dialect->missing;
    const bool needs_total = scope->writer->dialect->language == ERGO_SPARQL;
    const char *holds = needs_total ? ergo_test_total(scope, test) : test.text;
    ergo_formula result = ergo_formula_either(scope, yes, no);
    for (size_t i = 0; i < result.cases.count; i++) {
        ergo_case *it = &result.cases.items[i];
        const ergo_case *a = ergo_case_like(yes, it), *b = ergo_case_like(no, it);
        it->text = ERGO_WRITE(scope, "if", holds, a ? a->text : missing, b ? b->text : missing);
        if (it->label)
            it->label =
                ERGO_WRITE(scope, "if", holds, a ? a->label : missing, b ? b->label : missing);
    }
    return result;
}

ergo_formula ergo_formula_otherwise(ergo_scope *scope, const ergo_formula *first,
                                    const ergo_formula *second)
{
    if (first->is_total || !first->cases.count)
        return first->is_total ? *first : *second;
    ergo_formula result = ergo_formula_only(scope, first, ERGO_ANY_VALUE);
    if (first->cases.count == 1 && second->cases.count == 1 &&
        ergo_case_like(first, second->cases.items))
        ergo_formula_add(scope, &result, second->cases.items[0]);
    else
        result = ergo_formula_if(scope, ergo_formula_present(scope, first), first, second);
    result.is_total = second->is_total;
    result.whole = NULL;
    return result;
}
