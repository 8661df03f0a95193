/* This reads pg_catalog, since information_schema shows no keys to a role that can only SELECT. */
#include "core/remote/schema.h"

#include <stdlib.h>
#include <string.h>

enum { OID, SCHEMA, NAME, IS_VISIBLE, HAS_HEIRS, COMMENT, NUMBER, COLUMN, TYPE, NOT_NULL, REMARK };

/* A partition is read through its parent. What an extension brings is not the owner's data. */
static const char columns_sql[] =
    "SELECT c.oid, n.nspname, c.relname, pg_catalog.pg_table_is_visible(c.oid), "
    "c.relkind = 'r' AND c.relhassubclass, pg_catalog.obj_description(c.oid, 'pg_class'), "
    "a.attnum, a.attname, CASE WHEN b.typtype = 'e' THEN 'enum' ELSE b.typname::text END, "
    "a.attnotnull AND c.relkind <> 'f', pg_catalog.col_description(c.oid, a.attnum) "
    "FROM pg_catalog.pg_class AS c "
    "JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace "
    "JOIN pg_catalog.pg_attribute AS a ON a.attrelid = c.oid "
    "JOIN pg_catalog.pg_type AS t ON t.oid = a.atttypid "
    "JOIN pg_catalog.pg_type AS b ON b.oid = coalesce(nullif(t.typbasetype, 0), t.oid) "
    "WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND c.relispopulated "
    "AND a.attnum > 0 AND NOT a.attisdropped "
    "AND n.nspname <> 'information_schema' AND left(n.nspname, 3) <> 'pg_' "
    "AND pg_catalog.has_schema_privilege(n.oid, 'USAGE') "
    "AND pg_catalog.has_column_privilege(c.oid, a.attnum, 'SELECT') "
    "AND NOT EXISTS (SELECT 1 FROM pg_catalog.pg_depend AS d WHERE d.objid = c.oid "
    "AND d.classid = 'pg_catalog.pg_class'::regclass AND d.deptype = 'e') "
    "ORDER BY c.relname, n.nspname, a.attnum";

enum { OWNER, KIND, COLUMNS, TARGET, TARGETS };

/* The kinds are p for a primary key, u for another unique index, and f for a foreign key. */
static const char keys_sql[] =
    "SELECT indrelid, CASE WHEN indisprimary THEN 'p' ELSE 'u' END, "
    "array_to_string((indkey::int2[])[0:indnkeyatts - 1], ' '), NULL, NULL "
    "FROM pg_catalog.pg_index "
    "WHERE indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL "
    "UNION ALL SELECT conrelid, 'f', array_to_string(conkey, ' '), confrelid, "
    "array_to_string(confkey, ' ') FROM pg_catalog.pg_constraint WHERE contype = 'f' "
    "ORDER BY 1, 2, 3";

/* A table as the database lists it. */
typedef struct {
    ergo_text_rows columns;
    json_t *settings;
    bool is_chosen;
    ergo_u32s numbers; /* The database's, for each column that is kept. */
} listed;

typedef struct {
    ergo_live *live;
    ergo_arena scratch;
    ERGO_VEC(listed) tables;
    ergo_text_rows keys;
    ergo_names oids; /* [the catalogue's tables] */
} reader;

static const char *field(const listed *table, size_t index)
{
    return table->columns.items[0][index];
}

static const char *keep(const reader *r, const char *text)
{
    return text ? ergo_arena_text(&r->live->arena, text, strlen(text)) : NULL;
}

static const char *full_name(reader *r, const listed *table)
{
    return ergo_arena_format(&r->scratch, "%s.%s", field(table, SCHEMA), field(table, NAME));
}

static void list_tables(reader *r, const ergo_text_rows *columns)
{
    for (size_t i = 0; i < columns->count; i++) {
        if (!i || strcmp(columns->items[i][OID], columns->items[i - 1][OID]) != 0)
            ERGO_PUSH(&r->scratch, &r->tables, (listed){.columns.items = columns->items + i});
        if (r->tables.count)
            r->tables.items[r->tables.count - 1].columns.count++;
    }
}

/* "SCHEMA.*", "SCHEMA.TABLE", or a table's name alone: the one on the search path, if any. */
static ergo_status choose(reader *r, json_t *entry, ergo_error *err)
{
    const char *name =
        json_string_value(json_is_object(entry) ? json_object_get(entry, "table") : entry);
    listed *found = NULL;
    size_t best = 0, ties = 0, in_schema = 0;
    ERGO_EACH (it, r->tables) {
        const bool is_in_schema =
            json_is_string(entry) &&
            strcmp(name, ergo_arena_format(&r->scratch, "%s.*", field(it, SCHEMA))) == 0;
        const size_t fit = strcmp(name, full_name(r, it)) == 0 ? 3
                           : strcmp(name, field(it, NAME)) != 0
                               ? 0
                               : 1u + (*field(it, IS_VISIBLE) == 't');
        it->is_chosen |= is_in_schema;
        in_schema += is_in_schema;
        ties = fit > best ? 0 : ties + (fit == best);
        found = fit > best ? it : found;
        best = ERGO_MAX(best, fit);
    }
    if (found && !ties) {
        found->is_chosen = true;
        if (found->settings && json_is_object(entry))
            return ergo_fail(err, ERGO_INVALID, "\"tables\" has settings for %.120s twice", name);
        found->settings = json_is_object(entry) ? entry : found->settings;
    }
    if (in_schema || (found && !ties))
        return ERGO_OK;
    return ergo_fail(err, ERGO_INVALID, "\"tables\" has \"%.120s\", %s", name,
                     found ? "which is in several schemas; write SCHEMA.TABLE"
                           : "which the database lacks, or the role may not read; case matters");
}

/* With its schema, only where that is needed to tell it from another. */
static const char *name_table(reader *r, const listed *table)
{
    bool is_shared = false;
    ERGO_EACH (it, r->tables)
        is_shared |= it != table && it->is_chosen && !strcmp(field(it, NAME), field(table, NAME));
    return keep(r, is_shared && *field(table, IS_VISIBLE) != 't' ? full_name(r, table)
                                                                 : field(table, NAME));
}

static void add_table(reader *r, listed *from)
{
    ergo_arena *arena = &r->live->arena;
    ergo_live_table table = {
        name_table(r, from),
        ergo_arena_format(arena, "%s.%s", ergo_live_quote(&r->scratch, field(from, SCHEMA)),
                          ergo_live_quote(&r->scratch, field(from, NAME))),
        keep(r, field(from, COMMENT)), .key = ERGO_NONE, .settings = from->settings};
    ERGO_EACH (row, from->columns) {
        const char **it = *row;
        const ergo_column_type *type = ergo_column_type_named(it[TYPE]);
        if (!type) {
            ERGO_LIVE_REMARK(r->live, notes, "%s.%s is left out, since its type is %s%s",
                             table.name, it[COLUMN], it[TYPE] + (*it[TYPE] == '_'),
                             *it[TYPE] == '_' ? "[]" : "");
            continue;
        }
        ERGO_PUSH(&r->scratch, &from->numbers, (uint32_t)strtoul(it[NUMBER], NULL, 10));
        ERGO_PUSH(arena, &table.columns,
                  (ergo_live_column){keep(r, it[COLUMN]), ergo_live_quote(arena, it[COLUMN]),
                                     keep(r, it[REMARK]), type, .is_filled = *it[NOT_NULL] == 't'});
    }
    ERGO_PUSH(arena, &r->live->catalogue.tables, table);
    ergo_names_add(&r->scratch, &r->oids, field(from, OID), strlen(field(from, OID)));
}

/* The columns with these numbers. None, unless each is kept and can be a key. */
static ergo_u32s columns_numbered(reader *r, uint32_t t, const char *numbers)
{
    const ergo_u32s *own = &r->tables.items[t].numbers;
    ergo_u32s found = {0};
    for (char *end; *numbers; numbers = end) {
        const unsigned long number = strtoul(numbers, &end, 10);
        uint32_t c = 0;
        while (c < own->count && own->items[c] != number)
            c++;
        if (c == own->count || !r->live->catalogue.tables.items[t].columns.items[c].type->key_type)
            return (ergo_u32s){0};
        ERGO_PUSH(&r->live->arena, &found, c);
    }
    return found;
}

static uint32_t table_of(const reader *r, const char *oid)
{
    return oid ? ergo_names_find(&r->oids, oid, strlen(oid)) : ERGO_NONE;
}

/* An index does not reach the rows of the tables that inherit from its own. */
static void add_key(reader *r, const char **row)
{
    const uint32_t t = table_of(r, row[OWNER]), target = table_of(r, row[TARGET]);
    if (t == ERGO_NONE)
        return;
    ergo_live_table *table = &r->live->catalogue.tables.items[t];
    const ergo_u32s columns = columns_numbered(r, t, row[COLUMNS]);
    if (target != ERGO_NONE) {
        const ergo_live_link link = {target, columns, columns_numbered(r, target, row[TARGETS]),
                                     .is_stated =
                                         *field(&r->tables.items[target], HAS_HEIRS) != 't'};
        if (link.columns.count && link.targets.count)
            ERGO_PUSH(&r->live->arena, &table->links, link);
    }
    if (*row[KIND] == 'f' || *field(&r->tables.items[t], HAS_HEIRS) == 't')
        return;
    table->declares_key |= *row[KIND] == 'p';
    if (columns.count == 1)
        table->columns.items[columns.items[0]].is_unique = true;
    if (columns.count == 1 && *row[KIND] == 'p')
        table->key = columns.items[0];
}

static ergo_status read_all(reader *r, ergo_patience patience, ergo_error *err)
{
    ergo_live *live = r->live;
    ergo_text_rows columns = {0};
    ERGO_TRY(ergo_database_fetch(live->database, patience, columns_sql, (ergo_parameters){0},
                                 &r->scratch, &columns, err));
    ERGO_TRY(ergo_database_fetch(live->database, patience, keys_sql, (ergo_parameters){0},
                                 &r->scratch, &r->keys, err));
    list_tables(r, &columns);
    const json_t *chosen = json_object_get(live->manifest, "tables");
    for (size_t i = 0; i < json_array_size(chosen); i++)
        ERGO_TRY(choose(r, json_array_get(chosen, i), err));
    size_t count = 0, n_columns = 0;
    ERGO_EACH (it, r->tables) {
        it->is_chosen |= !chosen;
        n_columns += it->is_chosen ? it->columns.count : 0;
        if (it->is_chosen)
            r->tables.items[count++] = *it;
    }
    r->tables.count = count;
    if (n_columns > ERGO_MAX_RELATIONS / 2)
        return ergo_fail(err, ERGO_TOO_LONG,
                         "the database's tables have %zu columns; the limit is %d. Choose some "
                         "with a manifest's \"tables\"",
                         n_columns, ERGO_MAX_RELATIONS / 2);
    ERGO_EACH (it, r->tables)
        add_table(r, it);
    ERGO_TRY(ergo_arena_check(&r->scratch, err));
    ERGO_TRY(ergo_arena_check(&live->arena, err));
    ERGO_EACH (row, r->keys)
        add_key(r, *row);
    return ergo_arena_check(&live->arena, err);
}

ergo_status ergo_read_catalogue(ergo_live *live, ergo_patience patience, ergo_error *err)
{
    reader r = {.live = live};
    const ergo_status status = read_all(&r, patience, err);
    ergo_arena_free(&r.scratch);
    return status;
}
