#include "core/plan/batch_tally.h"

#include "core/plan/vectorise.h"

__extension__ typedef __int128 wide;

/* What one part has found in one slot. */
typedef struct {
    wide amount; /* The sum; or the best, times the folder's `sign`. */
    uint32_t count, best_row;
} finding;

typedef struct {
    ergo_batch *batch;
    const ergo_slots *slots;
    const uint32_t *groups;
    ergo_tally *tally;
    const ergo_vector *where, *values; /* Either may be NULL. */
    const ergo_value_vector *whole_values;
    int64_t blank; /* Among those values, a missing one. */

    finding *findings; /* [parts, slots] */
    int64_t sign;      /* 1 for the highest, -1 for the lowest, and 0 for a sum. */

    uint64_t *seen; /* [slots, values] bits; or NULL, and they are in: */
    ergo_pairs pairs;
    ergo_u32s chosen;
    bool lists_rows;

    size_t *ends; /* [slots] In `gathered`. */
    int64_t *gathered;
} folder;

/* Each row's value, or ERGO_NO_DIGITS where it has none or fails the aggregate's condition. */
static void read_block(const folder *f, const ergo_block_of_rows *block, int64_t *restrict values)
{
    const size_t count = block->count;
    ergo_vector_run(f->values ? f->values : &(ergo_vector){ERGO_VECTOR_CONSTANT}, block, values);
    for (size_t i = 0; f->values && !f->blank && i < count; i++)
        values[i] = values[i] ? values[i] : ERGO_NO_DIGITS;
    if (!f->where)
        return;
    int64_t passes[ERGO_BLOCK_ROWS];
    ergo_vector_run(f->where, block, passes);
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] & -passes[i]) | (ERGO_NO_DIGITS & (passes[i] - 1));
}

static void add_to(finding *it, int64_t value)
{
    const int64_t is_there = value != ERGO_NO_DIGITS;
    it->amount += value & -is_there;
    it->count += (uint32_t)is_there;
}

static void sum_block(const ergo_block_of_rows *block, void *context)
{
    const folder *f = context;
    int64_t values[ERGO_BLOCK_ROWS];
    read_block(f, block, values);
    finding *findings = f->findings + block->part * f->slots->count;
    if (f->slots->of_rows) {
        const uint32_t *slots = f->slots->of_rows + block->first;
        for (size_t i = 0; i < block->count; i++)
            add_to(&findings[slots[i]], values[i]);
        return;
    }
    finding own = *findings; /* In registers. */
    for (size_t i = 0; i < block->count; i++)
        add_to(&own, values[i]);
    *findings = own;
}

static void best_block(const ergo_block_of_rows *block, void *context)
{
    const folder *f = context;
    int64_t values[ERGO_BLOCK_ROWS];
    read_block(f, block, values);
    finding *findings = f->findings + block->part * f->slots->count;
    for (size_t i = 0; i < block->count; i++) {
        finding *it = &findings[ergo_slot_of(f->slots, block->first + i)];
        if (values[i] != ERGO_NO_DIGITS &&
            (f->sign * values[i] > (int64_t)it->amount || !it->count))
            *it = (finding){(wide)f->sign * values[i], 1, (uint32_t)(block->first + i)};
    }
}

/* Leave in the first part's findings those of all the parts. */
static bool fold(folder *f)
{
    const size_t slots = f->slots->count, parts = ergo_batch_parts(f->batch, slots);
    f->findings = ERGO_NEW(&f->batch->scratch, finding, parts * slots);
    if (!ergo_batch_each(f->batch, parts, f->sign ? best_block : sum_block, f) || !f->findings)
        return false;
    for (size_t i = slots; i < parts * slots; i++) {
        finding *all = &f->findings[i % slots], own = f->findings[i];
        if (!f->sign)
            *all = (finding){all->amount + own.amount, all->count + own.count, 0};
        else if (own.count && (!all->count || own.amount > all->amount))
            *all = own;
    }
    return true;
}

static bool hand_over_totals(const folder *f)
{
    for (size_t slot = 0; slot < f->slots->count; slot++)
        if (f->groups[slot] != ERGO_NONE && f->findings[slot].count)
            ergo_tally_set_total(
                f->tally, f->groups[slot], f->findings[slot].count,
                (ergo_sum){f->findings[slot].amount, .scale = f->values ? f->values->scale : 0});
    return true;
}

static bool tally_frame(ergo_frame *frame, void *context)
{
    const folder *f = context;
    uint32_t *groups = ERGO_NEW(frame->scratch, uint32_t, frame->count);
    for (size_t i = 0; groups && i < frame->count; i++) {
        const uint32_t row = frame->row[i];
        groups[i] = f->groups[ergo_slot_of(f->slots, f->chosen.count ? f->chosen.items[row] : row)];
    }
    return groups && ergo_tally_add(f->tally, frame, groups);
}

static bool hand_over_chosen(folder *f)
{
    const ergo_rows *rows = ergo_rows_subset(&f->batch->scratch, f->batch->rows, &f->chosen);
    return rows && ergo_frame_each(f->batch->run, rows, tally_frame, f);
}

static bool hand_over_best(folder *f)
{
    for (size_t slot = 0; slot < f->slots->count; slot++)
        if (f->findings[slot].count)
            ERGO_PUSH(&f->batch->scratch, &f->chosen, f->findings[slot].best_row);
    return hand_over_chosen(f);
}

static bool is_new_pair(folder *f, uint32_t slot, uint32_t value)
{
    if (!f->seen) {
        const size_t before = f->pairs.pairs.count;
        return ergo_pairs_add(&f->batch->scratch, &f->pairs, slot, value) == before;
    }
    const size_t bit = value * f->slots->count + slot;
    const bool is_new = !(f->seen[bit / 64] >> bit % 64 & 1);
    if (is_new)
        f->seen[bit / 64] |= UINT64_C(1) << bit % 64;
    return is_new;
}

static void distinct_block(const ergo_block_of_rows *block, void *context)
{
    folder *f = context;
    int64_t values[ERGO_BLOCK_ROWS];
    read_block(f, block, values);
    for (size_t i = 0; i < block->count; i++) {
        const uint32_t slot = ergo_slot_of(f->slots, block->first + i);
        if (values[i] == ERGO_NO_DIGITS || !is_new_pair(f, slot, (uint32_t)values[i]))
            continue;
        f->findings[slot].count++;
        if (f->lists_rows)
            ERGO_PUSH(&f->batch->scratch, &f->chosen, (uint32_t)(block->first + i));
    }
}

/* Count, and perhaps list, the rows that are the first in their slots to have their values. */
static bool find_distinct(folder *f)
{
    ergo_arena *scratch = &f->batch->scratch;
    const size_t words = f->slots->count * ((size_t)f->values->bound + 1) / 64 + 1;
    f->seen = words <= f->batch->rows->count ? ERGO_NEW(scratch, uint64_t, words) : NULL;
    f->findings = ERGO_NEW(scratch, finding, f->slots->count);
    return ergo_batch_each(f->batch, 1, distinct_block, f) && f->findings;
}

static void gather_block(const ergo_block_of_rows *block, void *context)
{
    const folder *f = context;
    int64_t values[ERGO_BLOCK_ROWS];
    read_block(f, block, values);
    for (size_t i = 0; i < block->count; i++)
        if (values[i] != ERGO_NO_DIGITS)
            f->gathered[f->ends[ergo_slot_of(f->slots, block->first + i)]++] = values[i];
}

/* The value that a sort would put at `place`: found a byte at a time from the top, so that no order
 * of the values can make it slow. */
static int64_t value_at(const int64_t *values, size_t count, size_t place)
{
    int64_t least = *values, most = *values;
    for (size_t i = 1; i < count; i++) {
        least = ERGO_MIN(least, values[i]);
        most = ERGO_MAX(most, values[i]);
    }
    const uint64_t span = (uint64_t)most - (uint64_t)least;
    uint64_t found = 0;
    for (int shift = span ? (63 - __builtin_clzll(span)) / 8 * 8 : -1; shift >= 0; shift -= 8) {
        uint32_t counts[256] = {0}, byte = 0;
        for (size_t i = 0; i < count; i++) {
            const uint64_t top = ((uint64_t)values[i] - (uint64_t)least) >> shift;
            counts[top & 255] += top >> 8 == found;
        }
        while (place >= counts[byte])
            place -= counts[byte++];
        found = found << 8 | byte;
    }
    return (int64_t)((uint64_t)least + found);
}

/* The median of the middle two is that of all. */
static bool hand_over_middles(folder *f)
{
    size_t total = 0;
    f->ends = ERGO_NEW(&f->batch->scratch, size_t, f->slots->count);
    for (size_t slot = 0; f->ends && slot < f->slots->count; total += f->findings[slot++].count)
        f->ends[slot] = total;
    f->gathered = ERGO_NEW(&f->batch->scratch, int64_t, total);
    if (!ergo_batch_each(f->batch, 1, gather_block, f) || !f->ends || !f->gathered)
        return false;
    for (size_t slot = 0; slot < f->slots->count; slot++) {
        const size_t count = f->groups[slot] == ERGO_NONE ? 0 : f->findings[slot].count;
        for (size_t place = (count - 1) / 2; count && place <= count / 2; place++)
            ergo_tally_put(
                f->tally, f->groups[slot],
                ergo_number_decimal(value_at(f->gathered + f->ends[slot] - count, count, place),
                                    f->values->scale));
    }
    return true;
}

/* Each is false if it has no way to help. Otherwise it sets *is_going. */

static bool count_rows(folder *f, const ergo_expr *argument, bool *is_going)
{
    const bool is_row =
        !argument || (argument->form == ERGO_PATH && !argument->n_hops && !argument->column);
    const bool is_distinct = ergo_expr_is(f->tally->aggregate, "count_distinct") && !is_row;
    f->blank = 0;
    f->values = is_row ? NULL : ergo_vectorise_identity(f->batch, argument);
    if (!is_row && !f->values)
        return false;
    *is_going = (is_distinct ? find_distinct(f) : fold(f)) && hand_over_totals(f);
    return true;
}

static bool measure_amounts(folder *f, const ergo_expr *argument, bool *is_going)
{
    const ergo_expr *aggregate = f->tally->aggregate;
    const bool is_median = ergo_expr_is(aggregate, "median");
    f->sign = ergo_expr_is(aggregate, "max") - ergo_expr_is(aggregate, "min");
    if (!f->sign && !is_median && !ergo_expr_is(aggregate, "sum") &&
        !ergo_expr_is(aggregate, "average"))
        return false;
    f->values = ergo_vectorise_amount(f->batch, argument);
    if (!f->values || (f->values->is_date && !f->sign))
        return false;
    *is_going = fold(f) && (f->sign     ? hand_over_best(f)
                            : is_median ? hand_over_middles(f)
                                        : hand_over_totals(f));
    return true;
}

static void put_block(const ergo_block_of_rows *block, void *context)
{
    const folder *f = context;
    const ergo_kinds takes = f->tally->aggregate->function->takes[0];
    int64_t passing[ERGO_BLOCK_ROWS];
    ergo_value values[ERGO_BLOCK_ROWS];
    read_block(f, block, passing);
    ergo_value_vector_run(f->whole_values, block, values);
    for (size_t i = 0; i < block->count; i++) {
        const uint32_t group = f->groups[ergo_slot_of(f->slots, block->first + i)];
        if (passing[i] != ERGO_NO_DIGITS && group != ERGO_NONE && takes & ERGO_KIND(values[i].kind))
            ergo_tally_put(f->tally, group, values[i]);
    }
}

static bool put_each_value(folder *f, const ergo_expr *argument, bool *is_going)
{
    f->values = NULL;
    f->whole_values = ergo_vectorise_values(f->batch, argument);
    if (f->whole_values)
        *is_going = ergo_batch_each(f->batch, 1, put_block, f);
    return f->whole_values;
}

/* For an aggregate to which rows with the same code all bring the same. */
static bool take_one_of_each_code(folder *f, const ergo_expr *argument, bool *is_going)
{
    f->blank = ERGO_NO_DIGITS;
    f->values = argument->type.many ? NULL : ergo_vectorise_source(f->batch, argument);
    f->lists_rows = true;
    if (f->values)
        *is_going = find_distinct(f) && hand_over_chosen(f);
    return f->values;
}

bool ergo_batch_tally(ergo_batch *batch, const ergo_slots *slots, const uint32_t *groups,
                      ergo_tally *tally)
{
    const ergo_expr *aggregate = tally->aggregate;
    const ergo_expr *argument = aggregate->n_args ? aggregate->args[0] : NULL;
    folder f = {batch, slots, groups, tally, .blank = ERGO_NO_DIGITS};
    f.where = aggregate->where ? ergo_vectorise_condition(batch, aggregate->where) : NULL;
    const bool ignores_repeats = aggregate->function->ignores_repeats;
    const bool is_shared = argument && ergo_expr_owner(argument).n_hops > 0;
    const bool counts =
        ergo_expr_is(aggregate, "count") || ergo_expr_is(aggregate, "count_distinct");
    const bool can_help = f.where || !aggregate->where;
    bool is_going = false, is_done = false;
    if (can_help && (ignores_repeats || !is_shared))
        is_done = counts ? count_rows(&f, argument, &is_going)
                         : argument && measure_amounts(&f, argument, &is_going);
    if (!is_done && can_help && argument && (ignores_repeats || is_shared))
        is_done = take_one_of_each_code(&f, argument, &is_going);
    if (!is_done && can_help && argument && (ignores_repeats || !is_shared))
        is_done = put_each_value(&f, argument, &is_going);
    if (!is_done && !batch->has_stopped)
        is_going = ergo_frame_each(batch->run, batch->rows, tally_frame, &f);
    batch->has_stopped |= !is_going || tally->arena.failed;
    return !batch->has_stopped;
}
