#include "core/store/glossary.h"

bool ergo_graph_holds(const ergo_graph *graph, uint32_t term, uint32_t role)
{
    const ergo_definition *definition = ergo_role_definition(graph, role);
    if (!definition)
        return ergo_graph_edges(graph, term, role).count;
    if (!ergo_role_is_inverse(role))
        return ergo_u32s_has(&graph->classes.items[definition->table].members, term);
    ERGO_EACH (source, definition->sources)
        if (ergo_graph_edges(graph, term, ergo_role_reverse(*source)).count)
            return true;
    return ergo_u32s_has(&definition->values, term);
}

const char *ergo_value_alias(const ergo_graph *graph, uint32_t role, ergo_value value)
{
    if (!graph->glossary)
        return NULL;
    ERGO_EACH (it, graph->glossary->value_names)
        if (it->is_alias && ergo_role(it->relation, false) == role &&
            ergo_value_same(ergo_graph_value(graph, it->term), value))
            return it->text;
    return NULL;
}
