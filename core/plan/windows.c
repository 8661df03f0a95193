#include "core/plan/windows.h"

#include "core/plan/order.h"
#include "core/store/calendar.h"
#include "core/store/number.h"

/* The rows of one part, in order. */
typedef struct {
    const ergo_ordering *ordering;
    const uint32_t *rows;
    size_t count;
    const ergo_value *values; /* By row, as `results` are. */
    ergo_value *results;
} part;

static bool is_number(ergo_value value)
{
    return value.kind == ERGO_NUMBER;
}

static void find_shares(const part *p)
{
    ergo_sum sum = {0};
    for (size_t i = 0; i < p->count; i++)
        if (is_number(p->values[p->rows[i]]))
            ergo_sum_add(&sum, p->values[p->rows[i]]);
    const ergo_value total = ergo_sum_result(&sum);
    for (size_t i = 0; is_number(total) && i < p->count; i++)
        if (is_number(p->values[p->rows[i]]))
            p->results[p->rows[i]] = ergo_number_percent(p->values[p->rows[i]], total);
}

/* The end of the rows that tie with the one at `first`. */
static size_t end_of_ties(const part *p, size_t first)
{
    const uint32_t *ranks = p->ordering->ranks;
    size_t end = first;
    while (end < p->count && ranks[p->rows[end]] == ranks[p->rows[first]])
        end++;
    return end;
}

static void find_running_totals(const part *p)
{
    ergo_sum sum = {0};
    bool has_any = false;
    for (size_t first = 0, end; first < p->count; first = end) {
        end = end_of_ties(p, first);
        if (p->ordering->by->values[p->rows[first]].kind == ERGO_MISSING)
            return;
        for (size_t i = first; i < end; i++)
            if (is_number(p->values[p->rows[i]])) {
                ergo_sum_add(&sum, p->values[p->rows[i]]);
                has_any = true;
            }
        for (size_t i = first; has_any && i < end; i++)
            p->results[p->rows[i]] = ergo_sum_result(&sum);
    }
}

static bool is_next_period(ergo_value earlier, ergo_value later)
{
    if (earlier.kind == ERGO_DATE)
        return ergo_value_same(ergo_date_shift(earlier, 1), later);
    return is_number(earlier) &&
           ergo_value_same(ergo_number_add(earlier, ergo_value_of(ERGO_NUMBER, 1)), later);
}

/* A period that is absent, or that has several rows, gives the next one no change. */
static void find_changes(const part *p, bool percent)
{
    const ergo_value *periods = p->ordering->by->values;
    for (size_t first = 0, next; first < p->count; first = next) {
        next = end_of_ties(p, first);
        const ergo_value before = p->values[p->rows[first]];
        if (next > first + 1 || next == p->count || !is_number(before) ||
            !is_next_period(periods[p->rows[first]], periods[p->rows[next]]))
            continue;
        for (size_t i = next, end = end_of_ties(p, next); i < end; i++) {
            const ergo_value now = p->values[p->rows[i]];
            const ergo_value change =
                is_number(now) ? ergo_number_add(now, ergo_number_negate(before)) : ergo_missing();
            p->results[p->rows[i]] =
                percent && is_number(change) ? ergo_number_percent(change, before) : change;
        }
    }
}

const ergo_rows *ergo_run_window(ergo_run *run, const ergo_operation *operation,
                                 const ergo_rows *input)
{
    ergo_ordering ordering;
    const ergo_value *values = ergo_key_values(run, input, &(ergo_spec){.value = operation->value});
    ergo_value *results = ERGO_NEW(run->arena, ergo_value, input->count);
    ergo_cells *columns = ERGO_NEW(run->arena, ergo_cells, operation->width);
    if (!values || !results || !columns || !ergo_order_input(run, operation, input, &ordering))
        return NULL;
    for (size_t row = 0; row < input->count; row++)
        results[row] = ergo_missing();
    for (size_t first = 0, end = 0; first < input->count; first = end) {
        while (end < input->count && ordering.parts[ordering.sorted[end]] == first)
            end++;
        const part p = {&ordering, ordering.sorted + first, end - first, values, results};
        if (operation->op == ERGO_SHARE)
            find_shares(&p);
        else if (operation->op == ERGO_CHANGE)
            find_changes(&p, operation->percent);
        else
            find_running_totals(&p);
    }
    for (size_t c = 0; c < input->width; c++)
        columns[c] = input->columns[c];
    columns[input->width].values = results;
    return ergo_rows_make(
        run->arena, (ergo_rows){input->count, operation->width, columns,
                                .ranks = operation->by.count ? ordering.ranks : input->ranks});
}
