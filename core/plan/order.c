#include "core/plan/order.h"

#include <stdlib.h>

#include "core/plan/evaluate.h"

typedef struct {
    const ergo_sort_key *items;
    size_t count;
} key_list;

int ergo_sort_order(ergo_value a, ergo_value b, bool descending)
{
    const bool turned = descending && a.kind != ERGO_MISSING && b.kind != ERGO_MISSING;
    return turned ? ergo_value_order(b, a) : ergo_value_order(a, b);
}

static int compare_rows(const void *first, const void *second, void *context)
{
    const key_list *keys = context;
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    int order = 0;
    for (const ergo_sort_key *key = keys->items; !order && key < keys->items + keys->count; key++)
        order = ergo_sort_order(key->values[a], key->values[b], key->descending);
    return order;
}

/* Two things with one label are still two parts. */
static int compare_parts(const void *first, const void *second, void *context)
{
    const key_list *keys = context;
    int order = compare_rows(first, second, context);
    for (size_t k = 0; !order && k < keys->count; k++) {
        const ergo_value a = keys->items[k].values[*(const uint32_t *)first];
        const ergo_value b = keys->items[k].values[*(const uint32_t *)second];
        order = ergo_value_same(a, b) ? 0 : (a.term > b.term) - (a.term < b.term);
    }
    return order;
}

typedef int comparison(const void *, const void *, void *);

/* Sort rows [first, end) of `sorted`, and give each the place of the first that it ties with. */
static void rank(uint32_t *sorted, size_t first, size_t end, comparison *compare, key_list keys,
                 uint32_t *ranks)
{
    if (keys.count)
        qsort_r(sorted + first, end - first, sizeof *sorted, compare, &keys);
    for (size_t i = first; i < end; i++)
        ranks[sorted[i]] = i > first && !compare(&sorted[i - 1], &sorted[i], &keys)
                               ? ranks[sorted[i - 1]]
                               : (uint32_t)i;
}

static uint32_t *row_numbers(ergo_arena *arena, size_t count)
{
    uint32_t *numbers = ERGO_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; numbers && i < count; i++)
        numbers[i] = i;
    return numbers;
}

const uint32_t *ergo_rank_rows(ergo_arena *arena, const ergo_sort_key *keys, size_t n_keys,
                               size_t count)
{
    uint32_t *sorted = row_numbers(arena, count), *ranks = ERGO_NEW(arena, uint32_t, count);
    if (sorted && ranks)
        rank(sorted, 0, count, compare_rows, (key_list){keys, n_keys}, ranks);
    return ranks;
}

typedef struct {
    const ergo_spec *key;
    ergo_value *best;
} key_search;

static bool find_best(ergo_frame *frame, void *context)
{
    const key_search *search = context;
    const ergo_spec *key = search->key;
    const ergo_kinds taken = ergo_type_sorted_kinds(key->value->type);
    const ergo_value **values = ergo_evaluate_all(frame, (ergo_specs){key, 1});
    for (size_t i = 0; values && i < frame->count; i++) {
        const ergo_value value = values[0][i];
        ergo_value *best = &search->best[frame->row[i]];
        if (taken & ERGO_KIND(value.kind) && ergo_sort_order(value, *best, key->descending) < 0)
            *best = value;
    }
    return values != NULL;
}

const ergo_value *ergo_key_values(ergo_run *run, const ergo_rows *rows, const ergo_spec *key)
{
    key_search search = {key, ERGO_NEW(run->arena, ergo_value, rows->count)};
    for (size_t row = 0; search.best && row < rows->count; row++)
        search.best[row] = ergo_missing();
    return search.best && ergo_frame_each(run, rows, find_best, &search) ? search.best : NULL;
}

static const ergo_sort_key *read_keys(ergo_run *run, const ergo_rows *rows, ergo_specs specs)
{
    ergo_sort_key *keys = ERGO_NEW(run->arena, ergo_sort_key, specs.count);
    for (size_t k = 0; keys && k < specs.count; k++) {
        keys[k] =
            (ergo_sort_key){ergo_key_values(run, rows, &specs.items[k]), specs.items[k].descending};
        if (!keys[k].values)
            return NULL;
    }
    return keys;
}

bool ergo_order_input(ergo_run *run, const ergo_operation *operation, const ergo_rows *input,
                      ergo_ordering *out)
{
    const size_t count = input->count;
    const ergo_sort_key *keys = read_keys(run, input, operation->keys);
    const ergo_sort_key *by = keys ? read_keys(run, input, operation->by) : NULL;
    uint32_t *sorted = row_numbers(run->arena, count);
    uint32_t *parts = ERGO_NEW(run->arena, uint32_t, count);
    uint32_t *ranks = ERGO_NEW(run->arena, uint32_t, count);
    if (!by || !sorted || !parts || !ranks)
        return false;
    rank(sorted, 0, count, compare_parts, (key_list){keys, operation->keys.count}, parts);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && parts[sorted[end]] == first)
            end++;
        rank(sorted, first, end, compare_rows, (key_list){by, operation->by.count}, ranks);
    }
    *out = (ergo_ordering){by, sorted, ranks, parts};
    return true;
}

/* The rows that a limit keeps, rising. */
static ergo_u32s within_limit(ergo_arena *arena, const ergo_operation *limit,
                              const ergo_ordering *o, size_t count)
{
    ergo_u32s kept = {0};
    size_t place = 0; /* Among the distinct keys of its part, from 1. */
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = o->sorted[i];
        place = (o->parts[row] == i ? 0 : place) + (o->ranks[row] == i);
        const bool is_within = limit->exact_place ? place == limit->count
                                                  : o->ranks[row] - o->parts[row] < limit->count;
        if (is_within && o->by->values[row].kind != ERGO_MISSING)
            ERGO_PUSH(arena, &kept, row);
    }
    ergo_u32s_make_set(&kept);
    return kept;
}

const ergo_rows *ergo_run_sort(ergo_run *run, const ergo_operation *operation,
                               const ergo_rows *input)
{
    ergo_ordering ordering;
    ergo_cells *columns = ERGO_NEW(run->arena, ergo_cells, operation->width);
    if (!columns || !ergo_order_input(run, operation, input, &ordering))
        return NULL;
    for (size_t c = 0; c < input->width; c++)
        columns[c] = input->columns[c];
    for (size_t k = 0; k < operation->by.count; k++)
        if (operation->by.items[k].name)
            columns[ergo_key_column(operation, &operation->by.items[k])] =
                (ergo_cells){.values = ordering.by[k].values};
    ergo_rows rows = {input->count, operation->width, columns, ordering.ranks, {0}};
    if (operation->op == ERGO_LIMIT) {
        const ergo_rows all = rows;
        const ergo_u32s kept = within_limit(run->arena, operation, &ordering, input->count);
        ergo_rows_choose(run->arena, &all, &kept, all.width, &rows);
    }
    return ergo_rows_make(run->arena, rows);
}
