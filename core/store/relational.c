#include "core/store/relational.h"

#include <ctype.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    ergo_arena *arena;
    const ergo_graph *graph;
    ergo_db *db;
    const json_t *tables;
    ergo_names relation_ids;
    ergo_names *column_names; /* [tables] */
} describer;

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

const char *ergo_db_unique(ergo_arena *arena, ergo_names *taken, const char *name)
{
    for (size_t n = 1; !arena->failed; n++) {
        const char *tried = n > 1 ? ergo_arena_format(arena, "%s_%zu", name, n) : name;
        const size_t size = strlen(tried);
        char *folded = ERGO_NEW(arena, char, size + 1);
        for (size_t i = 0; folded && i < size; i++)
            folded[i] = (char)tolower((unsigned char)tried[i]);
        const uint32_t before = ergo_names_count(taken);
        if (folded && ergo_names_add(arena, taken, folded, size) == before)
            return tried;
    }
    return name;
}

const char *ergo_db_quote(ergo_arena *arena, const char *name)
{
    bool is_plain = *name && !isdigit((unsigned char)*name);
    for (const char *at = name; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || *at == '_';
    if (is_plain && !sqlite3_keyword_check(name, (int)strlen(name)) &&
        !ergo_word_in(name, "true false"))
        return name;
    ergo_chars quoted = {0};
    for (const char *at = name; *at; at++)
        ergo_chars_add(arena, &quoted, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    return ergo_arena_format(arena, "\"%s\"", ergo_chars_text(&quoted));
}

const ergo_db_table *ergo_db_table_of(const ergo_db *db, uint32_t class)
{
    for (size_t t = 0; class != ERGO_NONE && t < db->count; t++)
        if (db->tables[t].class == class)
            return &db->tables[t];
    return NULL;
}

static int compare_terms(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

ergo_value ergo_db_cell(const ergo_graph *graph, const ergo_db_column *column, uint32_t row)
{
    if (column->holds == ERGO_HOLDS_LABELS)
        return ergo_string(ergo_graph_term(graph, row).label);
    if (column->holds == ERGO_HOLDS_ROW_NUMBERS) {
        const ergo_u32s *rows = &graph->classes.items[column->table->class].members;
        const uint32_t *at = bsearch(&row, rows->items, rows->count, sizeof row, compare_terms);
        return at ? ergo_value_of(ERGO_NUMBER, at - rows->items + 1) : ergo_missing();
    }
    const ergo_edges edges = column->relation == ERGO_NONE
                                 ? (ergo_edges){0}
                                 : ergo_graph_edges(graph, row, ergo_role(column->relation, false));
    if (!edges.count)
        return ergo_missing();
    return column->holds == ERGO_HOLDS_LINKS
               ? ergo_db_cell(graph, column->target, ergo_edges_end(edges, 0))
               : ergo_graph_value(graph, ergo_edges_end(edges, 0));
}

bool ergo_db_is_filled(const ergo_graph *graph, const ergo_db_table *table, uint32_t relation)
{
    return relation == ERGO_NONE || graph->relations.items[relation].holders[0] ==
                                        graph->classes.items[table->class].members.count;
}

static uint32_t relation_of(const describer *d, const json_t *owner)
{
    const char *id = text_at(owner, "relation");
    return *id ? ergo_names_find(&d->relation_ids, id, strlen(id)) : ERGO_NONE;
}

static ergo_db_column *add_column(describer *d, ergo_db_table *table, ergo_db_column draft)
{
    ergo_db_column *column = ERGO_NEW(d->arena, ergo_db_column, 1);
    if (!column)
        return NULL;
    *column = draft;
    column->table = table;
    column->name = ergo_db_unique(d->arena, &d->column_names[table - d->db->tables], draft.name);
    if (draft.holds != ERGO_HOLDS_ROW_NUMBERS || strcmp(column->name, "rowid") != 0)
        ERGO_PUSH(d->arena, &table->columns, column);
    return column;
}

/* The kind of a column's cells if they are all numbers or all strings, which a database holds just
 * as the file had them; else ERGO_MISSING. */
static ergo_term_kind plain_kind(const describer *d, const ergo_db_column *column)
{
    if (!column || column->relation == ERGO_NONE)
        return ERGO_MISSING;
    const ergo_relation *it = &d->graph->relations.items[column->relation];
    const bool is_plain =
        it->kind == ERGO_STRING || (it->kind == ERGO_NUMBER && !(it->periods & ERGO_HAS_FRACTIONS));
    return is_plain && it->kinds == ERGO_KIND(it->kind) ? it->kind : ERGO_MISSING;
}

static ergo_db_column *shown_column(const ergo_db_table *table, const char *name)
{
    for (size_t c = 0; name && c < table->columns.count; c++)
        if (table->columns.items[c]->holds == ERGO_HOLDS_VALUES &&
            strcmp(table->columns.items[c]->name, name) == 0)
            return table->columns.items[c];
    return NULL;
}

/* Whether a manifest labels a row of the table; or, if the rows may be called after it, its class.
 */
static bool is_relabelled(const describer *d, const char *class, bool class_too)
{
    const json_t *ids = json_object_get(d->graph->about, "relabelled");
    const size_t size = strlen(class);
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        if (id && strncmp(id, class, size) == 0 && (id[size] == '/' || (class_too && !id[size])))
            return true;
    }
    return false;
}

static void find_naming(describer *d, ergo_db_table *table, const json_t *about)
{
    const json_t *names = json_object_get(about, "label");
    bool is_plain = true, names_all = false;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const ergo_db_column *it = shown_column(table, json_string_value(json_array_get(names, i)));
        is_plain &= plain_kind(d, it) != ERGO_MISSING;
        names_all |= is_plain && ergo_db_is_filled(d->graph, table, it->relation);
        ERGO_PUSH(d->arena, &table->naming, it);
    }
    const bool id_names =
        json_is_null(json_object_get(about, "key")) || table->id->holds == ERGO_HOLDS_VALUES;
    if (is_plain && (names_all || id_names) &&
        !is_relabelled(d, text_at(about, "class"), !names_all))
        return;
    table->naming.count = 0;
    const ergo_db_column *labels = add_column(
        d, table, (ergo_db_column){"label", .holds = ERGO_HOLDS_LABELS, .relation = ERGO_NONE});
    ERGO_PUSH(d->arena, &table->naming, labels);
}

static void add_table(describer *d, ergo_db_table *table, const json_t *about)
{
    const char *name = text_at(about, "name"), *class = text_at(about, "class");
    if (strncasecmp(name, "sqlite_", strlen("sqlite_")) == 0) /* SQLite keeps these for itself. */
        name = ergo_arena_format(d->arena, "_%s", name);
    *table = (ergo_db_table){.name = ergo_db_unique(d->arena, &d->db->taken, name),
                             .class = ERGO_NONE,
                             .hop = relation_of(d, json_object_get(about, "hop"))};
    for (uint32_t c = 0; *class && c < d->graph->classes.count; c++)
        if (strcmp(d->graph->classes.items[c].caption.id, class) == 0)
            table->class = c;
    const json_t *columns = json_object_get(about, "columns");
    for (size_t c = 0; c < json_array_size(columns); c++) {
        const json_t *it = json_array_get(columns, c);
        const uint32_t relation = table->class == ERGO_NONE ? ERGO_NONE : relation_of(d, it);
        if (json_is_true(json_object_get(it, "hidden")))
            continue;
        const ergo_db_column *column =
            add_column(d, table, (ergo_db_column){text_at(it, "name"), .relation = relation});
        if (relation != ERGO_NONE)
            d->db->relations[relation].values = column;
    }
    if (table->class == ERGO_NONE)
        return;
    table->id = shown_column(table, json_string_value(json_object_get(about, "key")));
    if (plain_kind(d, table->id) == ERGO_MISSING)
        table->id = add_column(
            d, table,
            (ergo_db_column){"rowid", .holds = ERGO_HOLDS_ROW_NUMBERS, .relation = ERGO_NONE});
    if (table->id)
        find_naming(d, table, about);
}

static const ergo_db_table *table_named(const describer *d, const char *name)
{
    for (size_t t = 0; t < d->db->count; t++)
        if (strcmp(text_at(json_array_get(d->tables, t), "name"), name) == 0)
            return d->db->tables[t].id ? &d->db->tables[t] : NULL;
    return NULL;
}

/* The column by which this one's link is followed: itself, if equal cells are what make the link.
 */
static const ergo_db_column *add_link(describer *d, ergo_db_table *table, const json_t *about)
{
    const json_t *link = json_object_get(about, "link");
    const ergo_db_table *other =
        json_is_object(link) ? table_named(d, text_at(link, "table")) : NULL;
    const bool only_joins = table->class == ERGO_NONE;
    const uint32_t relation = only_joins ? ERGO_NONE : relation_of(d, link);
    if (!other || (relation == ERGO_NONE && !only_joins))
        return NULL;
    ergo_db_column *column = shown_column(table, text_at(about, "name"));
    const ergo_db_column *target = shown_column(other, text_at(link, "column"));
    const ergo_term_kind kind = plain_kind(d, target);
    const bool is_by_cell = !json_object_get(link, "columns");
    if (is_by_cell && column && kind != ERGO_MISSING &&
        (only_joins || plain_kind(d, column) == kind))
        column->target = target;
    else
        column = add_column(d, table,
                            (ergo_db_column){ergo_arena_format(d->arena, "%s->%s",
                                                               text_at(about, "name"), other->name),
                                             table, ERGO_HOLDS_LINKS, relation, other->id});
    if (relation != ERGO_NONE)
        d->db->relations[relation].link = column;
    return column;
}

static void add_links(describer *d, ergo_db_table *table, const json_t *about)
{
    const json_t *columns = json_object_get(about, "columns"), *hop = json_object_get(about, "hop");
    for (size_t c = 0; c < json_array_size(columns); c++) {
        const json_t *it = json_array_get(columns, c);
        const ergo_db_column *link = add_link(d, table, it);
        for (size_t end = 0; end < 2; end++)
            if (strcmp(text_at(hop, end ? "to" : "from"), text_at(it, "name")) == 0)
                table->ends[end] = link;
    }
    if (table->hop != ERGO_NONE && table->ends[0] && table->ends[1])
        d->db->relations[table->hop].hop = table;
    else
        table->hop = ERGO_NONE;
}

bool ergo_db_describe(ergo_arena *arena, const ergo_graph *graph, ergo_db *out)
{
    describer d = {arena, graph, out, .tables = json_object_get(graph->about, "tables")};
    const size_t count = json_array_size(d.tables);
    *out = (ergo_db){ERGO_NEW(arena, ergo_db_table, count), count,
                     .relations = ERGO_NEW(arena, ergo_db_relation, graph->relations.count)};
    d.column_names = ERGO_NEW(arena, ergo_names, count);
    for (size_t r = 0; count && r < graph->relations.count; r++) {
        const char *id = graph->relations.items[r].caption.id;
        ergo_names_add(arena, &d.relation_ids, id, strlen(id));
    }
    for (size_t t = 0; t < count && !arena->failed; t++)
        add_table(&d, &out->tables[t], json_array_get(d.tables, t));
    for (size_t t = 0; t < count && !arena->failed; t++)
        add_links(&d, &out->tables[t], json_array_get(d.tables, t));
    return !arena->failed;
}
