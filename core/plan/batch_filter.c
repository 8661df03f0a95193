#include "core/plan/batch_filter.h"

#include "core/plan/vectorise.h"

/* A shortlist must be this many times shorter than its input. */
enum { LEAST_SAVING = 8 };

typedef struct {
    const ergo_vector *condition;
    uint64_t *bits;
} marking;

static void mark_block(const ergo_block_of_rows *block, void *context)
{
    const marking *m = context;
    int64_t holds[ERGO_BLOCK_ROWS];
    ergo_vector_run(m->condition, block, holds);
    for (size_t first = 0; first < block->count; first += 64) {
        uint64_t word = 0;
        for (size_t i = ERGO_MIN(first + 64, block->count); i-- > first;)
            word = 2 * word + (uint64_t)holds[i];
        m->bits[(block->first + first) / 64] = word;
    }
}

static const ergo_rows *rows_where(ergo_batch *batch, const ergo_vector *condition)
{
    const ergo_rows *input = batch->rows;
    const size_t words = input->count / 64 + 1;
    marking m = {condition, ERGO_NEW(&batch->scratch, uint64_t, words)};
    if (!ergo_batch_each(batch, ergo_batch_parts(batch, 0), mark_block, &m))
        return NULL;
    size_t count = 0;
    for (size_t word = 0; word < words; word++)
        count += (size_t)__builtin_popcountll(m.bits[word]);
    const uint32_t *terms = input->columns->terms;
    const bool is_set = input->width == 1 && !input->ranks && terms == input->members.items;
    ergo_u32s chosen = {ERGO_NEW(is_set ? batch->run->arena : &batch->scratch, uint32_t, count),
                        count, count};
    if (!chosen.items)
        return NULL;
    uint32_t *next = chosen.items;
    for (size_t word = 0; word < words; word++)
        for (uint64_t rest = m.bits[word]; rest; rest &= rest - 1) {
            const uint32_t row = (uint32_t)(64 * word) + (uint32_t)__builtin_ctzll(rest);
            *next++ = is_set ? terms[row] : row;
        }
    return is_set ? ergo_rows_of_set(batch->run->arena, chosen)
                  : ergo_rows_subset(batch->run->arena, input, &chosen);
}

/* Close the batch, which `condition` is NULL for if it cannot help. */
static bool conclude(ergo_batch *batch, const ergo_vector *condition, const ergo_rows **out)
{
    const ergo_rows *rows = condition ? rows_where(batch, condition) : NULL;
    const bool is_going = ergo_batch_close(batch);
    *out = is_going ? rows : NULL;
    return condition || !is_going;
}

bool ergo_batch_filter(ergo_run *run, const ergo_rows *input, const ergo_expr *condition,
                       const ergo_rows **out)
{
    ergo_batch batch;
    return ergo_batch_open(run, input, &batch) &&
           conclude(&batch, ergo_vectorise_condition(&batch, condition), out);
}

/* Each part keeps its best keys in a heap, with the worst of them first. */
typedef struct {
    const ergo_vector *key;
    int64_t sign; /* So that the greater is the better. */
    size_t count;
    int64_t *heaps; /* [parts, count] */
} contest;

static void replace_worst(int64_t *heap, size_t count, int64_t key)
{
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (heap[child] >= key)
            break;
        heap[at] = heap[child];
    }
    heap[at] = key;
}

static void contest_block(const ergo_block_of_rows *block, void *context)
{
    const contest *c = context;
    int64_t keys[ERGO_BLOCK_ROWS], *heap = c->heaps + block->part * c->count;
    ergo_vector_run(c->key, block, keys);
    for (size_t i = 0; i < block->count; i++)
        if (keys[i] != ERGO_NO_DIGITS && c->sign * keys[i] > *heap)
            replace_worst(heap, c->count, c->sign * keys[i]);
}

/* A key that at least `count` rows reach; or if there is none, one that all do. */
static int64_t find_bar(ergo_batch *batch, contest c)
{
    const size_t parts = ergo_batch_parts(batch, c.count);
    int64_t bar = INT64_MIN + 1;
    c.heaps = ERGO_NEW(&batch->scratch, int64_t, parts * c.count);
    for (size_t i = 0; c.heaps && i < parts * c.count; i++)
        c.heaps[i] = bar;
    if (ergo_batch_each(batch, parts, contest_block, &c) && c.heaps)
        for (size_t part = 0; part < parts; part++)
            bar = ERGO_MAX(bar, c.heaps[part * c.count]);
    return c.sign * bar;
}

bool ergo_batch_shortlist(ergo_run *run, const ergo_rows *input, const ergo_operation *limit,
                          const ergo_rows **out)
{
    ergo_batch batch;
    if (limit->keys.count || limit->exact_place || !limit->count ||
        limit->count > input->count / LEAST_SAVING || !ergo_batch_open(run, input, &batch))
        return false;
    const bool descending = limit->by.items->descending;
    const ergo_vector *key = ergo_vectorise_amount(&batch, limit->by.items->value);
    const ergo_vector bar = {
        ERGO_VECTOR_CONSTANT,
        .constant =
            key ? find_bar(&batch, (contest){key, descending ? 1 : -1, .count = limit->count}) : 0};
    const ergo_vector reaches = {ERGO_VECTOR_COMPARE,
                                 key,
                                 &bar,
                                 {1, 1},
                                 .orders =
                                     ERGO_IS_EQUAL | (descending ? ERGO_IS_ABOVE : ERGO_IS_BELOW)};
    return conclude(&batch, key ? &reaches : NULL, out);
}
