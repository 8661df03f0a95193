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

/* The one row of the period before, or ERGO_NONE. */
static uint32_t row_before(const part *p, ergo_value period)
{
    const ergo_sort_key *key = p->ordering->by;
    if (period.kind != ERGO_DATE && !is_number(period))
        return ERGO_NONE;
    const ergo_value sought = is_number(period)
                                  ? ergo_number_add(period, ergo_value_of(ERGO_NUMBER, -1))
                                  : ergo_date_shift(period, -1);
    size_t first = 0;
    for (size_t end = p->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (ergo_sort_order(key->values[p->rows[middle]], sought, key->descending) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    const uint32_t *ranks = p->ordering->ranks;
    const bool is_one =
        first < p->count && !ergo_value_order(key->values[p->rows[first]], sought) &&
        (first + 1 == p->count || ranks[p->rows[first + 1]] != ranks[p->rows[first]]);
    return is_one ? p->rows[first] : ERGO_NONE;
}

static void find_changes(const part *p, bool percent)
{
    for (const uint32_t *row = p->rows; row < p->rows + p->count; row++) {
        const uint32_t earlier = row_before(p, p->ordering->by->values[*row]);
        if (earlier == ERGO_NONE || !is_number(p->values[earlier]) || !is_number(p->values[*row]))
            continue;
        const ergo_value before = p->values[earlier];
        const ergo_value change = ergo_number_add(p->values[*row], ergo_number_negate(before));
        p->results[*row] =
            percent && is_number(change) ? ergo_number_percent(change, before) : change;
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
