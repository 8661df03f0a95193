/* A subgraph's answers: their order, and the values that go with each. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/ask/search.h"
#include "core/english/nouns.h"
#include "core/store/literal.h"

typedef struct {
    ergo_line line;
    double rank;      /* Lower first. */
    const char *text; /* Then this, rising or falling, */
    bool falling;
    const char *label; /* and this. */
    uint64_t columns;  /* A hash of what it shows. */
} sortable;

static int compare_lines(const void *a, const void *b)
{
    const sortable *x = a, *y = b;
    if (x->rank != y->rank)
        return x->rank < y->rank ? -1 : 1;
    int order = x->falling ? strcmp(y->text, x->text) : strcmp(x->text, y->text);
    order = order ? order : strcmp(x->label, y->label);
    if (order || x->line.term != y->line.term)
        return order ? order : x->line.term < y->line.term ? -1 : 1;
    return (x->columns > y->columns) - (x->columns < y->columns);
}

/* The subgraph whose members have the columns: after the last of them, one step may follow. */
static const ergo_subgraph *rows_of(const ergo_subgraph *g)
{
    return g->columns && g->made_by.op == ERGO_OP_FOLLOW ? g->made_by.source : g;
}

/* The step that ranked these same members, or NULL. */
static const ergo_subgraph *ranking_of(const ergo_subgraph *g)
{
    while (g->made_by.op == ERGO_OP_SHOW || ergo_action_narrows(&g->made_by))
        g = g->made_by.source;
    return g->made_by.op == ERGO_OP_BEST ? g : NULL;
}

static ergo_edges cells_of(const ergo_question *q, const ergo_subgraph *column, uint32_t row)
{
    return ergo_graph_edges(q->graph, row, ergo_graph_role(q, column->made_by.label));
}

/* By a column if it was asked to, else by its ranking, its measure, its value or its label. */
static sortable place_line(const ergo_question *q, const ergo_subgraph *g, ergo_line line)
{
    const ergo_graph *graph = q->graph;
    const ergo_subgraph *rows = rows_of(g), *ranking = ranking_of(rows);
    const double measure = ergo_tree_measure(&rows->tree, line.row);
    sortable s = {line, .text = "", .label = ergo_graph_term(graph, line.term).label};
    s.rank = ranking             ? ergo_tree_rank(graph, &ranking->tree, line.row)
             : rows->tree.groups ? (isnan(measure) ? HUGE_VAL : -measure)
                                 : graph->values[line.term];
    for (; rows->made_by.op == ERGO_OP_SHOW; rows = rows->made_by.source) {
        const ergo_edges cells = cells_of(q, rows, line.row);
        s.columns = ergo_hash(s.columns, cells.items, cells.count * sizeof *cells.items);
        if (rows->made_by.variant == ERGO_PLAIN)
            continue;
        const uint32_t cell = cells.count ? cells.items[0].term : ERGO_NONE;
        s.falling = rows->made_by.variant == ERGO_FALLING;
        s.rank = cell == ERGO_NONE ? HUGE_VAL : graph->values[cell] * (s.falling ? -1 : 1);
        s.text = cell == ERGO_NONE ? "" : ergo_graph_term(graph, cell).label;
    }
    return s;
}

/* In a table, a name fits both a row and the cell that names it. One of them is enough to list. */
static bool is_name_of_node(const ergo_graph *graph, const ergo_u32s *members, uint32_t term)
{
    const ergo_term cell = ergo_graph_term(graph, term);
    for (size_t i = 0; cell.kind != ERGO_NODE && i < members->count; i++) {
        const ergo_term other = ergo_graph_term(graph, members->items[i]);
        if (other.kind == ERGO_NODE && strcmp(other.label, cell.label) == 0)
            return true;
    }
    return false;
}

ergo_lines ergo_list_lines(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *g)
{
    ergo_lines lines = {0};
    if (ergo_subgraph_is_number(g)) {
        if (!isnan(g->tree.number))
            ERGO_PUSH(arena, &lines, (ergo_line){ERGO_NONE, ERGO_NONE});
        return lines;
    }
    ERGO_VEC(sortable) all = {0};
    const ergo_subgraph *rows = rows_of(g);
    for (size_t i = 0; i < rows->members.count; i++) {
        const uint32_t row = rows->members.items[i];
        const ergo_edges firsts =
            rows == g ? (ergo_edges){&(ergo_edge){.term = row}, 1} : cells_of(q, g, row);
        for (size_t e = 0; e < firsts.count; e++)
            ERGO_PUSH(arena, &all, place_line(q, g, (ergo_line){firsts.items[e].term, row}));
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_lines);
    for (size_t i = 0; i < all.count; i++)
        if ((!i || compare_lines(&all.items[i - 1], &all.items[i])) &&
            !(g->is_named && is_name_of_node(q->graph, &g->members, all.items[i].line.term)))
            ERGO_PUSH(arena, &lines, all.items[i].line);
    return lines;
}

static ergo_term number_term(ergo_arena *arena, double number)
{
    char text[ERGO_NUMBER_BYTES];
    ergo_format_number(number, text);
    return (ergo_term){ERGO_NUMBER, NULL, ergo_arena_text(arena, text, strlen(text)), number};
}

const char *ergo_measure_name(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *g)
{
    while (g->made_by.op != ERGO_OP_GROUP && g->made_by.op != ERGO_OP_MEASURE)
        g = g->made_by.source;
    if (g->made_by.op == ERGO_OP_MEASURE)
        return ergo_arena_format(arena, "%s %s",
                                 g->made_by.variant == ERGO_SUM ? "total" : "average",
                                 ergo_action_label(q, &g->made_by)->caption.label);
    while (g->tree.groups)
        g = g->made_by.source;
    const char *items = ergo_class_name(q, g);
    return items ? ergo_arena_format(arena, "number of %s", ergo_plural(arena, items)) : "count";
}

/* Several values of one column become one text. */
static ergo_term cell_term(ergo_arena *arena, const ergo_graph *graph, ergo_edges cells)
{
    if (cells.count == 1)
        return ergo_graph_term(graph, cells.items[0].term);
    ergo_chars text = {0};
    for (size_t i = 0; i < ERGO_MIN(cells.count, ERGO_MAX_STEP_ITEMS); i++) {
        ergo_chars_put(arena, &text, i ? "; " : "");
        ergo_chars_put(arena, &text, ergo_graph_term(graph, cells.items[i].term).label);
    }
    if (cells.count > ERGO_MAX_STEP_ITEMS)
        ergo_chars_put(
            arena, &text,
            ergo_arena_format(arena, "; and %zu more", cells.count - ERGO_MAX_STEP_ITEMS));
    return (ergo_term){.kind = ERGO_STRING, .label = ergo_chars_text(&text)};
}

static void add_columns(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *column,
                        uint32_t row, ergo_answer *answer)
{
    if (column->made_by.op != ERGO_OP_SHOW)
        return;
    add_columns(arena, q, column->made_by.source, row, answer);
    const ergo_edges cells = cells_of(q, column, row);
    if (cells.count)
        ERGO_PUSH(arena, &answer->values,
                  (ergo_named_value){ergo_action_label(q, &column->made_by)->caption.label,
                                     cell_term(arena, q->graph, cells)});
}

ergo_answer ergo_line_answer(ergo_arena *arena, const ergo_question *q, const ergo_subgraph *g,
                             ergo_line line)
{
    const double number = g->tree.number;
    if (g->tree.op == ERGO_TREE_VERIFY)
        return (ergo_answer){.term = {ERGO_BOOLEAN, NULL, number != 0 ? "yes" : "no", number}};
    if (ergo_subgraph_is_number(g))
        return (ergo_answer){.term = number_term(arena, number)};
    ergo_answer answer = {.term = ergo_graph_term(q->graph, line.term)};
    const ergo_subgraph *rows = rows_of(g), *ranking = ranking_of(rows);
    const double measure = ergo_tree_measure(&rows->tree, line.row);
    if (ranking && ranking->made_by.label != ERGO_NONE) {
        const ergo_edge *edge = ergo_tree_deciding_edge(q->graph, &ranking->tree, line.row);
        ERGO_PUSH(arena, &answer.values,
                  (ergo_named_value){ergo_action_label(q, &ranking->made_by)->caption.label,
                                     ergo_graph_term(q->graph, edge->term)});
    }
    if (!isnan(measure))
        ERGO_PUSH(
            arena, &answer.values,
            (ergo_named_value){ergo_measure_name(arena, q, rows), number_term(arena, measure)});
    add_columns(arena, q, rows, line.row, &answer);
    return answer;
}
