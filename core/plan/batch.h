/* A batch: an operation's input, where that is rows of one packed table. Its operators read the
 * table's codes a block at a time, on several threads, and leave what is left to the general ones.
 */
#ifndef ERGO_PLAN_BATCH_H
#define ERGO_PLAN_BATCH_H

#include "core/plan/run.h"

enum { ERGO_BLOCK_ROWS = 512 };

typedef struct {
    ergo_run *run;
    const ergo_rows *rows;
    const ergo_packed_table *table;
    bool is_consecutive;
    bool has_stopped; /* The run must stop. */
    ergo_arena scratch;
} ergo_batch;

/* Some of a batch's rows. */
typedef struct {
    size_t part, first, count; /* `first` is a multiple of ERGO_BLOCK_ROWS. */
    const uint32_t *terms;     /* [count] */
    uint32_t first_term;       /* The table's. */
    bool is_consecutive;
} ergo_block_of_rows;

/* False unless the rows start with different rows of one packed table. */
bool ergo_batch_open(ergo_run *run, const ergo_rows *rows, ergo_batch *out);

/* False if the run must stop. */
bool ergo_batch_close(ergo_batch *batch);

/* The parts to cut it into, if each must keep so many results of its own. */
size_t ergo_batch_parts(const ergo_batch *batch, size_t results);

/* Call `work` on each block. Those of a part come in order, on one thread. With several parts,
 * `work` must allocate nothing. False if the run must stop. */
bool ergo_batch_each(ergo_batch *batch, size_t parts,
                     void (*work)(const ergo_block_of_rows *block, void *context), void *context);

#endif
