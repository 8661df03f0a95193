#include "core/plan/aggregates.h"

#include <stdlib.h>

#include "core/store/number.h"

enum { MAX_LISTED = 20 };

static int compare_values(const void *a, const void *b)
{
    const ergo_value *x = a, *y = b;
    const int order = ergo_value_order(*x, *y);
    if (order || x->kind != y->kind)
        return order ? order : x->kind - y->kind;
    return x->kind == ERGO_DATE   ? x->offset - y->offset
           : x->kind == ERGO_NODE ? (x->term > y->term) - (x->term < y->term)
                                  : 0;
}

static void sort(const ergo_arguments *in)
{
    if (in->count)
        qsort(in->args, in->count, sizeof *in->args, compare_values);
}

/* Sort the values, and bring one of each to the front. Returns how many those are. */
static size_t keep_distinct(const ergo_arguments *in)
{
    size_t kept = 0;
    sort(in);
    for (size_t i = 0; i < in->count; i++)
        if (!kept || !ergo_value_same(in->args[kept - 1], in->args[i]))
            in->args[kept++] = in->args[i];
    return kept;
}

static ergo_value run_count(const ergo_arguments *in)
{
    return ergo_value_of(ERGO_NUMBER, (int64_t)in->count);
}

static ergo_value run_count_distinct(const ergo_arguments *in)
{
    return ergo_value_of(ERGO_NUMBER, (int64_t)keep_distinct(in));
}

ergo_value ergo_divide_sum(const ergo_sum *sum, ergo_term_kind kind, size_t divisor)
{
    const ergo_value total = kind == ERGO_MISSING ? ergo_missing() : ergo_sum_result(sum);
    if (total.kind == ERGO_MISSING)
        return total;
    const ergo_value result =
        ergo_number_divide(total, ergo_value_of(ERGO_NUMBER, (int64_t)divisor));
    if (kind == ERGO_NUMBER)
        return result;
    const ergo_value rounded = ergo_number_round(result, 0);
    return rounded.scale ? ergo_missing() : ergo_value_of(ERGO_DURATION, rounded.digits);
}

/* Numbers and durations do not add up together. */
static ergo_value divided_sum(const ergo_value *values, size_t count, size_t divisor)
{
    ergo_sum sum = {0};
    for (size_t i = 0; i < count; i++) {
        if (values[i].kind != values->kind)
            return ergo_missing();
        ergo_sum_add(&sum, values[i]); /* A duration's milliseconds are its digits. */
    }
    return ergo_divide_sum(&sum, count ? values->kind : ERGO_MISSING, divisor);
}

static ergo_value run_sum(const ergo_arguments *in)
{
    return divided_sum(in->args, in->count, 1);
}

static ergo_value run_average(const ergo_arguments *in)
{
    return divided_sum(in->args, in->count, in->count);
}

static ergo_value run_median(const ergo_arguments *in)
{
    sort(in);
    if (!in->count || in->args[0].kind != in->args[in->count - 1].kind)
        return ergo_missing();
    const size_t middle = 2 - in->count % 2;
    return divided_sum(in->args + (in->count - 1) / 2, middle, middle);
}

static ergo_value extreme(const ergo_arguments *in, int direction)
{
    ergo_value best = in->count ? in->args[0] : ergo_missing();
    for (size_t i = 1; i < in->count; i++)
        if (direction * compare_values(&in->args[i], &best) > 0)
            best = in->args[i];
    return best;
}

static ergo_value run_min(const ergo_arguments *in)
{
    return extreme(in, -1);
}

static ergo_value run_max(const ergo_arguments *in)
{
    return extreme(in, 1);
}

static ergo_value run_list(const ergo_arguments *in)
{
    const size_t count = keep_distinct(in);
    if (count < 2)
        return count ? in->args[0] : ergo_missing();
    ergo_chars text = {0};
    for (size_t i = 0; i < ERGO_MIN(count, MAX_LISTED); i++) {
        char buffer[ERGO_FORMATTED_BYTES];
        ergo_chars_put(in->scratch, &text, i ? "; " : "");
        ergo_chars_put(in->scratch, &text, ergo_value_format(in->args[i], buffer));
    }
    if (count > MAX_LISTED)
        ergo_chars_put(in->scratch, &text,
                       ergo_arena_format(in->scratch, "; and %zu more", count - MAX_LISTED));
    return ergo_string(ergo_arena_text(in->arena, ergo_chars_text(&text), text.count));
}

/* clang-format off */
static const ergo_function aggregates[] = {
    /* name, arguments, takes, gives, run, English; SQLite, SPARQL and PostgreSQL */
    {"count", 0, 1, {ERGO_ANY_VALUE}, ERGO_NUMBERS, run_count,
     "the number of %1", .is_aggregate = true, .keeps = ERGO_KEEPS_COUNT,
     .query = {"count(%1)", "COUNT(%1)", "count(%1)"},
     .mixing = ERGO_KINDS_ADD},
    {"count_distinct", 1, 1, {ERGO_ANY_VALUE}, ERGO_NUMBERS, run_count_distinct,
     "the number of different %1", .is_aggregate = true,
     .query = {"count(DISTINCT %1)", "COUNT(DISTINCT %1)", "count(DISTINCT %1)"},
     .mixing = ERGO_KINDS_ADD, .ignores_repeats = true},
    {"sum", 1, 1, {ERGO_AMOUNTS}, 0, run_sum, "the total %1", .is_aggregate = true,
     .keeps = ERGO_KEEPS_SUM,
     .query = {"sum(%1)", "SUM(%1)", "sum(%1)"}},
    {"average", 1, 1, {ERGO_AMOUNTS}, 0, run_average, "the average %1", .is_aggregate = true,
     .keeps = ERGO_KEEPS_SUM,
     .query = {"avg(%1)", "AVG(xsd:double(%1))", "avg(%1)"},
     .divides = true},
    {"median", 1, 1, {ERGO_AMOUNTS}, 0, run_median, "the median %1", .is_aggregate = true,
     .query = {"SELECT avg(value) FROM %1 WHERE place IN ((total + 1) / 2, total / 2 + 1)", NULL,
               "CAST(percentile_cont(0.5) WITHIN GROUP (ORDER BY %1) AS numeric)"},
     .divides = true},
    {"min", 1, 1, {ERGO_QUANTITIES}, 0, run_min,
     "the lowest %1", .dated = "the earliest %1", .is_aggregate = true, .keeps = ERGO_KEEPS_BEST,
     .query = {"min(%1)", "MIN(%1)", "min(%1)"},
     .mixing = ERGO_KINDS_FIRST, .ignores_repeats = true},
    {"max", 1, 1, {ERGO_QUANTITIES}, 0, run_max,
     "the highest %1", .dated = "the latest %1", .is_aggregate = true, .keeps = ERGO_KEEPS_BEST,
     .query = {"max(%1)", "MAX(%1)", "max(%1)"},
     .mixing = ERGO_KINDS_LAST, .ignores_repeats = true},
    {"list", 1, 1, {ERGO_ANY_VALUE}, ERGO_ANY_VALUE, run_list, "every %1", .is_aggregate = true,
     .query = {"SELECT group_concat(value, '; ') || "
               "iif(total > 20, '; and ' || (total - 20) || ' more', '') FROM %1 WHERE place <= 20",
               "GROUP_CONCAT(%1; SEPARATOR = \"; \")",
               "SELECT string_agg(value, '; ' ORDER BY place) || CASE WHEN max(total) > 20 "
               "THEN '; and ' || (max(total) - 20) || ' more' ELSE '' END AS value "
               "FROM %1 AS given WHERE place <= 20"},
     .mixing = ERGO_KINDS_AS_TEXT, .ignores_repeats = true},
};
/* clang-format on */

const ergo_function *ergo_aggregate_at(size_t index)
{
    return index < ERGO_COUNT(aggregates) ? &aggregates[index] : NULL;
}
