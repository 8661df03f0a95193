#include "core/plan/batch.h"

#include "core/base/parallel.h"

/* Fewer are read in the time that a thread takes to start. */
enum { LEAST_PART_ROWS = 32768, ROWS_FOR_EACH_RESULT = 4 };

bool ergo_batch_open(ergo_run *run, const ergo_rows *rows, ergo_batch *out)
{
    if (!rows->count || !rows->columns->terms || !ergo_rows_are_distinct_terms(rows))
        return false;
    const uint32_t least = rows->members.items[0], most = rows->members.items[rows->count - 1];
    const ergo_packed_table *table = ergo_packed_table_of(&run->graph->packed, least);
    *out = (ergo_batch){run, rows, table,
                        .is_consecutive = rows->columns->terms == rows->members.items &&
                                          most - least == rows->count - 1};
    return table && most - table->first < table->rows;
}

bool ergo_batch_close(ergo_batch *batch)
{
    batch->run->arena->failed |= batch->scratch.failed;
    ergo_arena_free(&batch->scratch);
    return !batch->has_stopped && ergo_run_charge(batch->run, 0);
}

size_t ergo_batch_parts(const ergo_batch *batch, size_t results)
{
    const size_t worth =
        batch->rows->count / ERGO_MAX(ROWS_FOR_EACH_RESULT * results, LEAST_PART_ROWS);
    return ERGO_MAX(ERGO_MIN(worth, ergo_parallel_threads()), 1);
}

typedef struct {
    const ergo_batch *batch;
    size_t parts;
    void (*work)(const ergo_block_of_rows *block, void *context);
    void *context;
} sweep;

static void sweep_part(void *context, size_t part)
{
    const sweep *s = context;
    const ergo_batch *batch = s->batch;
    const size_t rows = batch->rows->count, blocks = (rows - 1) / ERGO_BLOCK_ROWS + 1;
    for (size_t b = part * blocks / s->parts;
         b < (part + 1) * blocks / s->parts && !ergo_run_is_cancelled(batch->run); b++) {
        const size_t first = b * ERGO_BLOCK_ROWS;
        s->work(&(ergo_block_of_rows){part, first, ERGO_MIN(rows - first, ERGO_BLOCK_ROWS),
                                      batch->rows->columns->terms + first, batch->table->first,
                                      batch->is_consecutive},
                s->context);
    }
}

bool ergo_batch_each(ergo_batch *batch, size_t parts,
                     void (*work)(const ergo_block_of_rows *block, void *context), void *context)
{
    if (batch->has_stopped || batch->scratch.failed)
        return false;
    ergo_parallel_run(parts, sweep_part, &(sweep){batch, parts, work, context});
    batch->has_stopped = !ergo_run_charge(batch->run, batch->rows->count);
    return !batch->has_stopped && !batch->scratch.failed;
}
