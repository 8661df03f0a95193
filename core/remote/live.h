/* What ergo keeps of a live database: its catalogue, a sample of its rows, and connections to it.
 *
 * Once its graph is open it never changes, so threads share it. */
#ifndef ERGO_REMOTE_LIVE_H
#define ERGO_REMOTE_LIVE_H

#include "core/plan/catalogue.h"
#include "core/remote/database.h"

/* Some rows of a table, each with a cell for each of its columns. A cell is NULL, or a value as
 * ergo_value_parse() reads it. */
typedef struct {
    ergo_text_rows rows;
    bool is_whole;    /* When they were read, the table had no others. */
    ergo_names facts; /* What they hold; see lookup.c. */
} ergo_sample;

typedef struct {
    ergo_catalogue catalogue; /* First, so that a graph leads here. */
    ergo_arena arena;
    ergo_database *database;
    json_t *manifest;
    ergo_sample *samples;                   /* [tables] */
    ERGO_VEC(const char *) notes, warnings; /* For the graph's summary. */
    const char *accented['z' - 'a' + 1];    /* The letters that fold to each of these. */
} ergo_live;

/* NULL for a graph that holds all its data. */
static inline const ergo_live *ergo_live_of(const ergo_graph *graph)
{
    return (const ergo_live *)graph->catalogue;
}

#define ERGO_LIVE_REMARK(live, list, ...) \
    ERGO_PUSH(&(live)->arena, &(live)->list, ergo_arena_format(&(live)->arena, __VA_ARGS__))

#endif
