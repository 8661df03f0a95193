#include "core/plan/sql_live_tables.h"

#include <string.h>

/* Every ergo_db_column of a live database is the start of one of these. */
typedef struct {
    ergo_db_column column;
    const ergo_live_table *table;
    ergo_u32s parts; /* The table's columns that make it. A row's number has none. */
    enum { AS_VALUE, AS_KEY, AS_TEXT } form;
} live_column;

typedef struct {
    ergo_sql_writer *w;
    ergo_arena *arena;
    const ergo_catalogue *catalogue;
    ergo_names relation_ids;
} describer;

static const live_column *live(const ergo_db_column *column)
{
    return (const live_column *)column;
}

static const ergo_live_column *first_part(const ergo_db_column *column)
{
    const live_column *it = live(column);
    return it->parts.count ? &it->table->columns.items[it->parts.items[0]] : NULL;
}

static uint32_t relation_of(const describer *d, const json_t *owner)
{
    const char *id = json_string_value(json_object_get(owner, "relation"));
    return id ? ergo_names_find(&d->relation_ids, id, strlen(id)) : ERGO_NONE;
}

static ergo_db_column *make_column(const describer *d, size_t table, ergo_u32s parts, int form)
{
    live_column *made = ERGO_NEW(d->arena, live_column, 1);
    if (!made)
        return NULL;
    *made = (live_column){{"", &d->w->db.tables[table], .relation = ERGO_NONE},
                          &d->catalogue->tables.items[table],
                          .form = form};
    ERGO_EACH (part, parts)
        ERGO_PUSH(d->arena, &made->parts, *part);
    return &made->column;
}

static ergo_db_column *one_column(const describer *d, size_t table, uint32_t column, int form)
{
    return make_column(d, table, (ergo_u32s){&column, column != ERGO_NONE, 1}, form);
}

static void add_table(const describer *d, size_t t, const json_t *about)
{
    const ergo_graph *graph = d->w->writer.graph;
    const ergo_live_table *own = &d->catalogue->tables.items[t];
    ergo_db *db = &d->w->db;
    ergo_db_table *table = &db->tables[t];
    *table =
        (ergo_db_table){own->name, ERGO_NONE, .hop = relation_of(d, json_object_get(about, "hop"))};
    for (uint32_t c = 0; c < graph->classes.count; c++)
        if (strcmp(graph->classes.items[c].caption.id, own->name) == 0)
            table->class = c;
    for (uint32_t c = 0; c < own->columns.count; c++) {
        const uint32_t relation =
            relation_of(d, json_array_get(json_object_get(about, "columns"), c));
        if (relation != ERGO_NONE)
            db->relations[relation].values = one_column(d, t, c, AS_VALUE);
    }
    ergo_db_column *id = one_column(d, t, own->key, AS_KEY);
    if (id && own->key == ERGO_NONE)
        id->name = ergo_arena_format(d->arena, "row_%zu_number", t + 1);
    table->id = id;
    ERGO_EACH (column, own->naming)
        ERGO_PUSH(d->arena, &table->naming, one_column(d, t, *column, AS_VALUE));
}

/* Keys of two types, or of several columns, meet as text. */
static const ergo_db_column *make_link(const describer *d, size_t t, const ergo_live_link *link)
{
    const ergo_live_table *own = &d->catalogue->tables.items[t];
    const ergo_live_table *other = &d->catalogue->tables.items[link->table];
    const ergo_column_type *from = own->columns.items[link->columns.items[0]].type;
    const ergo_column_type *to = other->columns.items[link->targets.items[0]].type;
    const bool are_alike = link->columns.count == 1 && from->kind == to->kind &&
                           (from->kind != ERGO_STRING || !strcmp(from->key_type, to->key_type));
    ergo_db_column *column = make_column(d, t, link->columns, are_alike ? AS_KEY : AS_TEXT);
    if (column)
        column->target = are_alike && link->targets.items[0] == other->key
                             ? d->w->db.tables[link->table].id
                             : make_column(d, link->table, link->targets, live(column)->form);
    return column;
}

/* The catalogue's link that the graph's column `c` holds, or NULL. */
static const ergo_live_link *link_held(const describer *d, size_t t, uint32_t c,
                                       const json_t *about)
{
    const char *target = json_string_value(json_object_get(about, "table"));
    const size_t width = ERGO_MAX(json_array_size(json_object_get(about, "columns")), 1);
    ERGO_EACH (link, d->catalogue->tables.items[t].links)
        for (size_t i = 0; target && width == link->columns.count && i < width; i++)
            if (link->columns.items[i] == c &&
                strcmp(d->catalogue->tables.items[link->table].name, target) == 0)
                return link;
    return NULL;
}

static void add_links(const describer *d, size_t t, const json_t *about)
{
    ergo_db *db = &d->w->db;
    ergo_db_table *table = &db->tables[t];
    const json_t *columns = json_object_get(about, "columns"), *hop = json_object_get(about, "hop");
    for (uint32_t c = 0; c < json_array_size(columns); c++) {
        const json_t *it = json_array_get(columns, c), *stated = json_object_get(it, "link");
        const ergo_live_link *link = link_held(d, t, c, stated);
        const ergo_db_column *column = link ? make_link(d, t, link) : NULL;
        if (column && relation_of(d, stated) != ERGO_NONE)
            db->relations[relation_of(d, stated)].link = column;
        for (size_t end = 0; end < 2; end++)
            if (json_equal(json_object_get(hop, end ? "to" : "from"), json_object_get(it, "name")))
                table->ends[end] = column;
    }
    if (table->hop != ERGO_NONE && table->ends[0] && table->ends[1])
        db->relations[table->hop].hop = table;
}

bool ergo_sql_describe_live(ergo_sql_writer *w)
{
    const ergo_graph *graph = w->writer.graph;
    describer d = {w, w->writer.arena, .catalogue = graph->catalogue};
    const json_t *tables = json_object_get(graph->about, "tables");
    const size_t count = d.catalogue->tables.count;
    w->db = (ergo_db){ERGO_NEW(d.arena, ergo_db_table, count), count,
                      .relations = ERGO_NEW(d.arena, ergo_db_relation, graph->relations.count)};
    w->is_read = ERGO_NEW(d.arena, bool, count);
    w->is_numbered = ERGO_NEW(d.arena, bool, count);
    ERGO_EACH (relation, graph->relations)
        ergo_names_add(d.arena, &d.relation_ids, relation->caption.id,
                       strlen(relation->caption.id));
    for (size_t t = 0; t < count && !d.arena->failed; t++)
        add_table(&d, t, json_array_get(tables, t));
    for (size_t t = 0; t < count && !d.arena->failed; t++)
        add_links(&d, t, json_array_get(tables, t));
    return !d.arena->failed;
}

static size_t index_of(const ergo_scope *scope, const ergo_db_table *table)
{
    return (size_t)(table - ergo_sql_writer_of(scope)->db.tables);
}

const ergo_live_table *ergo_sql_live_table(const ergo_scope *scope, const ergo_db_table *table)
{
    return &scope->writer->graph->catalogue->tables.items[index_of(scope, table)];
}

const char *ergo_sql_live_from(const ergo_scope *scope, const ergo_db_table *table)
{
    ergo_sql_writer *w = ergo_sql_writer_of(scope);
    const ergo_live_table *own = ergo_sql_live_table(scope, table);
    w->is_read[index_of(scope, table)] = true;
    if (!w->is_numbered[index_of(scope, table)])
        return own->sql;
    ergo_formula_texts columns = {0}; /* Not "*": the role may be denied the others. */
    ergo_texts_add(scope, &columns,
                   ERGO_TEXT(scope, "row_number() OVER () AS %s", table->id->name));
    ERGO_EACH (column, own->columns)
        if (!column->is_unread)
            ERGO_PUSH(w->writer.arena, &columns, column->sql);
    return ergo_sql_with(
        scope, "numbered",
        ERGO_TEXT(scope, "SELECT %s\nFROM %s", ergo_texts_join(scope, &columns, ", "), own->sql));
}

const char *ergo_sql_live_pairs(const ergo_scope *scope, const ergo_db_column *near,
                                const ergo_db_column *far)
{
    const char *end = ergo_sql_live_cell(scope, far, "pair");
    return ergo_sql_brackets(scope,
                             ERGO_TEXT(scope,
                                       "SELECT DISTINCT %s AS near, %s AS far\nFROM %s AS pair\n"
                                       "JOIN %s AS far_row ON %s = %s",
                                       ergo_sql_live_cell(scope, near, "pair"), end,
                                       ergo_sql_live_from(scope, near->table),
                                       ergo_sql_live_from(scope, far->target->table),
                                       ergo_sql_live_cell(scope, far->target, "far_row"), end));
}

const char *ergo_sql_live_cell(const ergo_scope *scope, const ergo_db_column *column,
                               const char *alias)
{
    ergo_arena *arena = scope->writer->arena;
    const live_column *it = live(column);
    if (!it->parts.count)
        return ERGO_TEXT(scope, "%s.%s", alias, column->name);
    if (it->form != AS_TEXT)
        return (it->form == AS_KEY ? ergo_live_key : ergo_live_value)(arena, first_part(column),
                                                                      alias);
    ergo_formula_texts parts = {0};
    ERGO_EACH (part, it->parts)
        ERGO_PUSH(arena, &parts,
                  ERGO_TEXT(scope, "quote_literal(%s)",
                            ergo_live_value(arena, &it->table->columns.items[*part], alias)));
    return ERGO_TEXT(scope, "(%s)", ergo_texts_join(scope, &parts, " || "));
}

ergo_formula ergo_sql_live_values(const ergo_scope *scope, const ergo_db_column *column,
                                  const char *alias)
{
    const ergo_live_column *own = first_part(column);
    ergo_case it = {ergo_sql_live_cell(scope, column, alias), own->type->kind,
                    .has_offsets = own->type->has_zone};
    if (it.kind == ERGO_DATE) {
        it.period = own->type->is_instant ? ERGO_SECOND : ERGO_DAY;
        it.source = ERGO_TEXT(scope, "%s.%s", alias, own->sql);
    }
    return ergo_formula_of(scope, it, false);
}

bool ergo_sql_live_is_filled(const ergo_db_column *column)
{
    return column && first_part(column)->is_filled;
}

bool ergo_sql_number_rows(ergo_sql_writer *w, const char *statement)
{
    bool any = false;
    for (size_t t = 0; t < w->db.count; t++) {
        const char *name = w->db.tables[t].id->name;
        any |= w->is_numbered[t] = *name && strstr(statement, name);
    }
    return any;
}
