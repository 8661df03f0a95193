/* Which of two parses is the likelier, where that turns on their words and not on the rules. */
#ifndef ERGO_LOGIC_ATTACHMENT_H
#define ERGO_LOGIC_ATTACHMENT_H

#include "core/logic/chart.h"

/* A rule's cost is so many times this. What is left over breaks ties. */
enum { ERGO_COST_SCALE = 8 };

typedef struct ergo_chart_edge {
    ergo_category category;
    ergo_construction construction;
    unsigned form;
    int cost;
    size_t start, end;
    const ergo_word_use *use;
    const struct ergo_chart_edge *parts[ERGO_MAX_PARTS];
    bool spent;    /* A cheaper edge has taken its place. */
    bool expanded; /* The rules that start with it have been tried. */
    struct ergo_chart_edge *next_of_category, *next_of_span;
} ergo_chart_edge;

static inline bool ergo_lexeme_is_name(const ergo_lexeme *word)
{
    return word->capital && !word->opens;
}

/* What to add to the cost of an edge that a rule has just built. It may be less than 0. */
int ergo_attachment_cost(const ergo_lexeme *words, const ergo_chart_edge *built);

#endif
