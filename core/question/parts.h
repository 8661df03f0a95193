/* The parts of an earlier query, which a follow-up may keep. */
#ifndef ERGO_QUESTION_PARTS_H
#define ERGO_QUESTION_PARTS_H

#include "core/question/place.h"
#include "core/store/value.h"

enum { ERGO_MAX_PARTS = 14, ERGO_MAX_PART_RELATIONS = 4, ERGO_MAX_EARLIER_TOKENS = 100 };

typedef enum {
    ERGO_PART_TABLE,
    ERGO_PART_CONDITION,
    ERGO_PART_KEY,
    ERGO_PART_MEASURE,
    ERGO_PART_COLUMN,
    ERGO_PART_STEP, /* A test of the groups, a limit, an order and so on. */
} ergo_part_kind;

typedef struct {
    ergo_part_kind kind;
    const char *text;
    uint32_t table;                  /* The class that its paths start from. */
    const struct ergo_expr *expr;    /* NULL for the table and for a step. */
    const struct ergo_expr *value;   /* What it works out from several columns, or NULL. */
    const struct ergo_expr *per_row; /* For a measure: the column after the rows, or NULL. */
    uint32_t relations[ERGO_MAX_PART_RELATIONS]; /* Of the graph: those that its paths end in. */
    size_t n_relations;
    const char *action, *variant; /* That would make a step again. */
    ergo_value number;            /* A step's limit or threshold, if it has one. */

    /* Once it has been laid out beside the question. */
    ergo_place place;      /* It has tokens, and no words. */
    ergo_word_set matches; /* The question's words that its text has too. */
} ergo_part;

/* The table is the first part. An earlier plan that is no query has none. */
typedef struct ergo_earlier {
    ergo_part parts[ERGO_MAX_PARTS];
    size_t count;
} ergo_earlier;

static inline bool ergo_part_reads(const ergo_part *part, uint32_t relation)
{
    for (size_t i = 0; i < part->n_relations; i++)
        if (part->relations[i] == relation)
            return true;
    return false;
}

/* A bit for each ergo_part_kind that reads the graph's relation. */
static inline unsigned ergo_earlier_uses(const ergo_earlier *earlier, uint32_t relation)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < earlier->count; i++)
        kinds |= (unsigned)ergo_part_reads(&earlier->parts[i], relation) << earlier->parts[i].kind;
    return kinds;
}

#endif
