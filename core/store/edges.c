#include "core/store/edges.h"

#include "core/store/store.h"

/* The first edge from `low` to `high` whose role is `role` or later. */
static size_t first_of_role(const ergo_edge *edges, size_t low, size_t high, uint32_t role)
{
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (edges[middle].role < role)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ergo_edges ergo_graph_listed_edges(const ergo_graph *graph, uint32_t term, uint32_t role)
{
    if (term >= graph->edged_terms)
        return (ergo_edges){0};
    const ergo_edge *edges = graph->edges;
    const size_t end = graph->first_edges[term + 1];
    const size_t first = first_of_role(edges, graph->first_edges[term], end, role);
    if (first == end)
        return (ergo_edges){0};
    role = edges[first].role;
    return (ergo_edges){first_of_role(edges, first + 1, end, role + 1) - first, role,
                        .offsets = &edges[first].term, .stride = 2};
}

static ergo_edges rows_with_code(const ergo_packed *packed, const ergo_packed_column *column,
                                 uint32_t code)
{
    const ergo_codes *codes = &packed->codes.items[column->codes];
    const uint32_t first = packed->tables.items[codes->table].first;
    const uint32_t role = ergo_role(column->relation, true);
    if (!codes->width)
        return (ergo_edges){1, role, .base = first + code - 1};
    return (ergo_edges){ergo_code_rows(codes, code), role, first, codes->rows + codes->starts[code],
                        1};
}

/* The edges that a listed one stands for, if it comes back to a packed table's row. */
static ergo_edges unpack(const ergo_graph *graph, ergo_edges listed)
{
    const ergo_packed *packed = &graph->packed;
    const uint32_t end = ergo_edges_end(listed, 0);
    const ergo_packed_table *table =
        listed.count && ergo_role_is_inverse(listed.role) && !ergo_graph_lists(graph, end)
            ? ergo_packed_table_of(packed, end)
            : NULL;
    if (!table)
        return listed;
    if (ergo_role_relation(listed.role) == table->type)
        return (ergo_edges){table->rows, listed.role, .base = table->first};
    const ergo_packed_column *column = ergo_graph_relation(graph, listed.role)->packed;
    const ergo_codes *codes = column ? &packed->codes.items[column->codes] : NULL;
    return codes && &packed->tables.items[codes->table] == table
               ? rows_with_code(packed, column, ergo_code_at(codes, end - table->first))
               : listed;
}

/* From a row to its cell; or from a number that the column counts, to its rows. */
static ergo_edges column_edges(const ergo_packed *packed, const ergo_packed_column *column,
                               uint32_t term)
{
    const ergo_codes *codes = &packed->codes.items[column->codes];
    const ergo_packed_table *table = &packed->tables.items[codes->table];
    if (!column->terms && term - column->first < codes->count - 1)
        return rows_with_code(packed, column, term - column->first + 1);
    const uint32_t end = term - table->first < table->rows
                             ? ergo_code_term(column, ergo_code_at(codes, term - table->first))
                             : ERGO_NONE;
    return (ergo_edges){end != ERGO_NONE, ergo_role(column->relation, false), .base = end};
}

static bool comes_sooner(ergo_edges edges, uint32_t from_role, ergo_edges best)
{
    return edges.count && edges.role >= from_role && (!best.count || edges.role < best.role);
}

ergo_edges ergo_graph_next_edges(const ergo_graph *graph, uint32_t term, uint32_t role)
{
    const ergo_packed *packed = &graph->packed;
    ergo_edges best = unpack(graph, ergo_graph_listed_edges(graph, term, role));
    if (ergo_graph_lists(graph, term))
        return best;
    const ergo_packed_table *table = ergo_packed_table_of(packed, term);
    if (table) {
        const ergo_edges to_class = {1, ergo_role(table->type, false), .base = table->class};
        best = comes_sooner(to_class, role, best) ? to_class : best;
    }
    ERGO_EACH (column, packed->columns) {
        if (column->relation < ergo_role_relation(role))
            continue;
        if (best.count && column->relation > ergo_role_relation(best.role))
            break;
        const ergo_edges edges = column_edges(packed, column, term);
        best = comes_sooner(edges, role, best) ? edges : best;
    }
    return best;
}

ergo_edges ergo_graph_edges(const ergo_graph *graph, uint32_t term, uint32_t role)
{
    const ergo_packed_column *column = ergo_role_relation(role) < graph->relations.count
                                           ? ergo_graph_relation(graph, role)->packed
                                           : NULL;
    const ergo_edges edges = column && !(column->terms && ergo_role_is_inverse(role))
                                 ? column_edges(&graph->packed, column, term)
                                 : ergo_graph_next_edges(graph, term, role);
    return edges.role == role ? edges : (ergo_edges){.role = role};
}

bool ergo_edges_reach(ergo_edges edges, uint32_t term)
{
    size_t low = 0;
    for (size_t high = edges.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (ergo_edges_end(edges, middle) < term)
            low = middle + 1;
        else
            high = middle;
    }
    return low < edges.count && ergo_edges_end(edges, low) == term;
}
