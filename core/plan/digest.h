/* A result in a few numbers, to tell whether two plans give the same answer. */
#ifndef ERGO_PLAN_DIGEST_H
#define ERGO_PLAN_DIGEST_H

#include "core/plan/operation.h"
#include "core/plan/rows.h"

typedef struct {
    size_t count, width;
    /* A hash of the cells that each column shows, in any order. A row shows as its name. */
    uint64_t columns[ERGO_MAX_TABLE_COLUMNS];
    uint64_t ranked[ERGO_MAX_TABLE_COLUMNS]; /* Of each cell with its rank; 0 if they have none. */
    uint64_t whole;                          /* Of the rows, in any order. */
    size_t blanks; /* Groups that it leaves out, since their one measure is 0 or missing. */
} ergo_digest;

/* Whether it is 0 or missing. */
bool ergo_is_nothing(ergo_value cell);

ergo_digest ergo_rows_digest(const ergo_graph *graph, const ergo_operation *of,
                             const ergo_rows *rows);

/* Whether `a` has the rows of `b` in their order, and perhaps further columns. */
bool ergo_digest_covers(const ergo_digest *a, const ergo_digest *b);

#endif
