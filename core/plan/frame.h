/* A frame: a block of rows, joined to whatever some paths lead to.
 *
 * It is SQL's left join. A hop with several ends makes an entry for each, and one with none leaves
 * the entry with a missing end. Paths that begin alike share the hops that they have in common. */
#ifndef ERGO_PLAN_FRAME_H
#define ERGO_PLAN_FRAME_H

#include "core/plan/run.h"

typedef struct {
    uint32_t from; /* An earlier binding; or ERGO_NONE, and it starts from this column: */
    size_t column;
    ergo_hop hop;
    const uint32_t *terms; /* [entries] */
} ergo_binding;

/* An aggregate's value for each row, where the rows are groups. */
typedef struct {
    const ergo_expr *aggregate;
    const ergo_value *values;
} ergo_measured;

typedef struct {
    ergo_run *run;
    ergo_arena *scratch;
    const ergo_rows *rows;
    size_t count;           /* Entries. */
    const uint32_t *row;    /* [count] Rising. */
    const uint32_t *origin; /* [count] Its entry in the frame that this one was opened inside. */
    bool has_multiplied;    /* Some row may have several entries. */
    size_t most_ends;       /* Unless it is 0, a hop that is bound takes only its first so many. */
    ERGO_VEC(ergo_binding) bindings;
    const ergo_measured *measured;
    size_t n_measured;
} ergo_frame;

/* Call `work` on a frame for each block of the rows. False when it is, or when the run must stop.
 */
bool ergo_frame_each(ergo_run *run, const ergo_rows *rows,
                     bool (*work)(ergo_frame *frame, void *context), void *context);

/* A frame with the same entries, in which more may be bound. With `afresh`, only their rows are
 * the same. When memory runs out it has no entries. */
ergo_frame ergo_frame_inside(const ergo_frame *outer, bool afresh);

/* Bind the first `n_hops` of a path. False when the run must stop. */
bool ergo_frame_bind(ergo_frame *frame, const ergo_expr *path, size_t n_hops);

/* The terms that many hops along a path that has been bound; NULL if memory runs out. */
const uint32_t *ergo_frame_terms(const ergo_frame *frame, const ergo_expr *path, size_t n_hops);

#endif
