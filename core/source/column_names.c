#include "core/source/column_names.h"

#include <ctype.h>

#include "core/base/json_read.h"
#include "core/store/relational.h"

#define FORMAT(...) ergo_arena_format(planner->arena, __VA_ARGS__)

static const char *folded(ergo_arena *arena, const char *name)
{
    ergo_chars text = {0};
    for (; *name; name++)
        if (!strchr("_ -", *name))
            ergo_chars_add(arena, &text, &(char){(char)tolower((unsigned char)*name)}, 1);
    return ergo_chars_text(&text);
}

bool ergo_nearest_offer(ergo_arena *arena, ergo_nearest *nearest, const char *name)
{
    enum { FAR = 64 };
    const char *a = folded(arena, nearest->sought), *b = folded(arena, name);
    const bool is_part = ERGO_MIN(strlen(a), strlen(b)) > 2 && (strstr(a, b) || strstr(b, a));
    const size_t edits = 2 * ergo_edit_distance(a, b, FAR);
    const size_t distance = is_part ? ERGO_MIN(edits, 3) : edits;
    if (nearest->name && distance >= nearest->distance)
        return false;
    nearest->name = name;
    nearest->distance = distance;
    return true;
}

const char *ergo_nearest_hint(ergo_arena *arena, const ergo_nearest *nearest)
{
    return nearest->name ? ergo_arena_format(arena, "; the nearest is \"%.120s\"", nearest->name)
                         : "";
}

uint32_t ergo_class_of_table(const ergo_graph *graph, const char *name)
{
    uint32_t found = ERGO_NONE;
    for (uint32_t c = 0; c < graph->classes.count; c++) {
        const ergo_class *it = &graph->classes.items[c];
        if ((found == ERGO_NONE ? strcasecmp : strcmp)(it->caption.id, name) == 0 &&
            it->members.count && ergo_graph_table_of(graph, it->members.items[0]) == c)
            found = c;
    }
    return found;
}

uint32_t ergo_relation_with_id(const ergo_graph *graph, const char *id, size_t size)
{
    for (uint32_t r = 0; r < graph->relations.count; r++) {
        const char *own = graph->relations.items[r].caption.id;
        if (strncmp(own, id, size) == 0 && !own[size])
            return r;
    }
    return ERGO_NONE;
}

const json_t *ergo_about_column(const ergo_graph *graph, const char *table, const char *column)
{
    const json_t *tables = json_object_get(graph->about, "tables");
    for (size_t t = 0; t < json_array_size(tables); t++) {
        const json_t *it = json_array_get(tables, t), *columns = json_object_get(it, "columns");
        for (size_t c = 0;
             strcmp(ergo_text_at(it, "name"), table) == 0 && c < json_array_size(columns); c++)
            if (strcmp(ergo_text_at(json_array_get(columns, c), "name"), column) == 0)
                return json_array_get(columns, c);
    }
    return NULL;
}

static bool is_link(const ergo_relation *relation)
{
    return relation->table && relation->kinds == ERGO_THINGS;
}

/* The role of a table's column, or of the link that the column makes; or ERGO_NONE. */
static uint32_t role_named(const ergo_graph *graph, uint32_t table, const char *name, bool link)
{
    uint32_t found = ERGO_NONE;
    for (uint32_t r = 0; r < graph->relations.count; r++) {
        const ergo_relation *it = &graph->relations.items[r];
        if (it->table && it->column && is_link(it) == link &&
            (found == ERGO_NONE ? strcasecmp : strcmp)(it->column, name) == 0 &&
            strcmp(it->table, graph->classes.items[table].caption.id) == 0)
            found = ergo_role(r, false);
    }
    return found;
}

/* The shortest way to a table. */
typedef struct {
    ergo_column_way way;
    uint32_t own, rival; /* Where another is as short, the links at which they differ. */
    bool is_reached;
} arrival;

/* The shortest ways from a table to the others; with `to_one`, only by links that lead to one row.
 */
static const arrival *explore(const ergo_planner *planner, uint32_t table, bool to_one)
{
    const ergo_graph *graph = planner->graph;
    arrival *all = ERGO_NEW(planner->arena, arrival, graph->classes.count);
    if (all)
        all[table] = (arrival){.rival = ERGO_NONE, .is_reached = true};
    for (size_t length = 0; all && length + 1 < ERGO_MAX_HOPS; length++)
        for (uint32_t role = 0; role < 2 * graph->relations.count; role++) {
            const ergo_relation *link = ergo_graph_relation(graph, role);
            if (!is_link(link) || (to_one && (ergo_role_is_inverse(role) || !link->column)))
                continue;
            const uint32_t from = ergo_table_at_end(graph, ergo_role_reverse(role));
            const uint32_t to = ergo_table_at_end(graph, role);
            if (from == ERGO_NONE || to == ERGO_NONE || !all[from].is_reached ||
                all[from].way.count != length)
                continue;
            if (!all[to].is_reached) {
                all[to] = all[from];
                all[to].way.roles[all[to].way.count++] = role;
            } else if (all[to].way.count == length + 1) {
                all[to].rival = role;
                all[to].own = all[to].way.roles[length];
            }
        }
    return all;
}

static ergo_status add_role(const ergo_planner *planner, uint32_t role, ergo_column_way *way)
{
    if (way->count == ERGO_MAX_HOPS)
        return ergo_fail(planner->err, ERGO_INVALID, "the column is over %d links away",
                         ERGO_MAX_HOPS - 1);
    way->roles[way->count++] = role;
    return ERGO_OK;
}

static ergo_status go_to_table(const ergo_planner *planner, uint32_t from, uint32_t to,
                               ergo_column_way *way)
{
    const ergo_graph *graph = planner->graph;
    const char *names[] = {graph->classes.items[from].caption.id,
                           graph->classes.items[to].caption.id};
    const arrival *all = explore(planner, from, true);
    all = all && !all[to].is_reached ? explore(planner, from, false) : all;
    if (!all)
        return ergo_fail_memory(planner->err);
    if (!all[to].is_reached)
        return ergo_fail(planner->err, ERGO_INVALID,
                         "no link leads from %s to %s; a file's \"links\" can make one", names[0],
                         names[1]);
    if (all[to].rival != ERGO_NONE)
        return ergo_fail(planner->err, ERGO_INVALID,
                         "there are two ways from %s to %s, by %s and by %s; name the linking "
                         "column in place of the table",
                         names[0], names[1], ergo_graph_relation(graph, all[to].own)->caption.id,
                         ergo_graph_relation(graph, all[to].rival)->caption.id);
    for (size_t hop = 0; hop < all[to].way.count; hop++)
        ERGO_TRY(add_role(planner, all[to].way.roles[hop], way));
    return ERGO_OK;
}

static ergo_status refuse_table(const ergo_planner *planner, const char *name)
{
    const ergo_graph *graph = planner->graph;
    ergo_nearest nearest = {.sought = name};
    ERGO_EACH (it, graph->classes)
        ergo_nearest_offer(planner->arena, &nearest, it->caption.id);
    return ergo_fail(planner->err, ERGO_INVALID, "there is no table \"%.80s\"%s", name,
                     ergo_nearest_hint(planner->arena, &nearest));
}

static ergo_status refuse_column(const ergo_planner *planner, uint32_t table, const char *name)
{
    const ergo_graph *graph = planner->graph;
    const char *own = graph->classes.items[table].caption.id;
    const json_t *about = ergo_about_column(graph, own, name);
    if (about)
        return ergo_fail(planner->err, ERGO_INVALID, "the column \"%.80s\" of %s %s", name, own,
                         json_is_true(json_object_get(about, "hidden")) ? "is hidden"
                                                                        : "has no values");
    ergo_nearest nearest = {.sought = name}, elsewhere = nearest;
    const ergo_relation *other = NULL;
    ERGO_EACH (it, graph->relations) {
        if (!it->table || !it->column || is_link(it))
            continue;
        if (strcmp(it->table, own) == 0)
            ergo_nearest_offer(planner->arena, &nearest, it->column);
        else if (ergo_nearest_offer(planner->arena, &elsewhere, it->column))
            other = it;
    }
    if (other && elsewhere.distance <= 2 && elsewhere.distance < nearest.distance)
        nearest.name = FORMAT("%s.%s", ergo_db_quote(planner->arena, other->table),
                              ergo_db_quote(planner->arena, other->column));
    return ergo_fail(planner->err, ERGO_INVALID, "%s has no column \"%.80s\"%s", own, name,
                     ergo_nearest_hint(planner->arena, &nearest));
}

ergo_status ergo_find_column(const ergo_planner *planner, uint32_t table, const char *const *parts,
                             size_t count, ergo_column_way *out)
{
    const ergo_graph *graph = planner->graph;
    for (out->count = 0; count; parts++, count--) {
        const char *rest = parts[0]; /* A nested object's columns have points in their names. */
        for (size_t i = 1; i < ERGO_MIN(count, ERGO_MAX_HOPS); i++)
            rest = FORMAT("%s.%s", rest, parts[i]);
        const uint32_t column = role_named(graph, table, rest, false);
        if (column != ERGO_NONE && count <= ERGO_MAX_HOPS)
            return add_role(planner, column, out);
        if (count == 1)
            break;
        const uint32_t link = role_named(graph, table, parts[0], true);
        const uint32_t next = link == ERGO_NONE ? ergo_class_of_table(graph, parts[0])
                                                : ergo_table_at_end(graph, link);
        if (next == ERGO_NONE)
            return refuse_table(planner, parts[0]);
        ERGO_TRY(link == ERGO_NONE ? go_to_table(planner, table, next, out)
                                   : add_role(planner, link, out));
        table = next;
    }
    return refuse_column(planner, table, count ? parts[0] : "");
}
