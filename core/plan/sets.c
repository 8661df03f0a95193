#include "core/plan/sets.h"

/* Those inside `within`, if that is given. */
static bool expand(ergo_run *run, ergo_arena *arena, const ergo_u32s *from, uint32_t role,
                   const ergo_u32s *within, ergo_u32s *out)
{
    for (size_t i = 0; i < from->count; i++) {
        const ergo_edges edges = ergo_graph_edges(run->graph, from->items[i], role);
        if (!ergo_run_charge(run, ERGO_MAX(edges.count, 1)))
            return false;
        for (size_t e = 0; e < edges.count; e++)
            if (!within || ergo_u32s_has(within, ergo_edges_end(edges, e)))
                ERGO_PUSH(arena, out, ergo_edges_end(edges, e));
    }
    ergo_u32s_make_set(out);
    return true;
}

/* Breadth first, so that a circle ends. */
static bool expand_repeatedly(ergo_run *run, ergo_arena *arena, const ergo_u32s *from,
                              uint32_t role, ergo_u32s *out)
{
    ergo_arena scratch = {0};
    ergo_names seen = {0};
    bool going = true;
    for (size_t i = 0; going && i < from->count + out->count; i++) {
        const uint32_t term = i < from->count ? from->items[i] : out->items[i - from->count];
        const ergo_edges edges = ergo_graph_edges(run->graph, term, role);
        going = ergo_run_charge(run, ERGO_MAX(edges.count, 1));
        for (size_t e = 0; going && e < edges.count; e++) {
            const uint32_t end = ergo_edges_end(edges, e);
            if (ergo_names_add(&scratch, &seen, (const char *)&end, sizeof end) == out->count)
                ERGO_PUSH(arena, out, end);
        }
    }
    arena->failed |= scratch.failed;
    ergo_arena_free(&scratch);
    ergo_u32s_make_set(out);
    return going;
}

bool ergo_set_follow(ergo_run *run, ergo_arena *arena, const ergo_u32s *from, ergo_hop hop,
                     ergo_u32s *out)
{
    return hop.repeats ? expand_repeatedly(run, arena, from, hop.role, out)
                       : expand(run, arena, from, hop.role, NULL, out);
}

static bool test_each(ergo_run *run, const ergo_u32s *members, uint32_t role,
                      const ergo_u32s *others, ergo_u32s *out)
{
    for (size_t i = 0; i < members->count; i++) {
        const ergo_edges edges = ergo_graph_edges(run->graph, members->items[i], role);
        bool linked = !others && edges.count;
        size_t tried = 0;
        for (; others && !linked && tried < ERGO_MIN(edges.count, others->count); tried++)
            linked = edges.count < others->count
                         ? ergo_u32s_has(others, ergo_edges_end(edges, tried))
                         : ergo_edges_reach(edges, others->items[tried]);
        if (!ergo_run_charge(run, ERGO_MAX(tried, 1)))
            return false;
        if (linked)
            ERGO_PUSH(run->arena, out, members->items[i]);
    }
    return true;
}

bool ergo_set_linked(ergo_run *run, const ergo_u32s *members, uint32_t role,
                     const ergo_u32s *others, ergo_u32s *out)
{
    const uint32_t back = ergo_role_reverse(role);
    size_t incoming = 0;
    for (size_t i = 0; others && i < others->count && incoming <= members->count; i++)
        incoming += ERGO_MAX(ergo_graph_edges(run->graph, others->items[i], back).count, 1);
    return others && incoming <= members->count
               ? expand(run, run->arena, others, back, members, out)
               : test_each(run, members, role, others, out);
}
