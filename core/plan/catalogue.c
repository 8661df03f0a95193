#include "core/plan/catalogue.h"

#include <string.h>

static const ergo_column_type types[] = {
    {"int2", ERGO_NUMBER, "", "", .key_type = "bigint"},
    {"int4", ERGO_NUMBER, "", "", .key_type = "bigint"},
    {"int8", ERGO_NUMBER, "", "", .key_type = "bigint"},
    {"numeric", ERGO_NUMBER, "", "", .key_type = "numeric"},
    {"float4", ERGO_NUMBER, "", .after = "::numeric"},
    {"float8", ERGO_NUMBER, "", .after = "::numeric"},
    {"money", ERGO_NUMBER, "", .after = "::numeric"},
    {"text", ERGO_STRING, "", "", .key_type = "text"},
    {"varchar", ERGO_STRING, "", "", .key_type = "text"},
    {"bpchar", ERGO_STRING, "", "::text", .key_type = "text"},
    {"citext", ERGO_STRING, "", "::text", .key_type = "text"},
    {"name", ERGO_STRING, "", "::text", .key_type = "text"},
    {"enum", ERGO_STRING, "", "::text", .key_type = "text"},
    {"uuid", ERGO_STRING, "", "::text", .key_type = "uuid"},
    {"bool", ERGO_BOOLEAN, "", .after = ""},
    {"date", ERGO_DATE, "", "", .key_type = "date"},
    {"timestamp", ERGO_DATE, "date_trunc('second', ", ")", .is_instant = true},
    {"timestamptz", ERGO_DATE, "date_trunc('second', ", ")", .is_instant = true, .has_zone = true},
    {"time", ERGO_TIME, "date_trunc('second', ", .after = "::interval)::time"},
    {"interval", ERGO_DURATION, "round(extract(epoch FROM ", .after = ")::numeric, 3)"},
};

const ergo_column_type *ergo_column_type_named(const char *name)
{
    for (size_t i = 0; i < ERGO_COUNT(types); i++)
        if (strcmp(types[i].name, name) == 0)
            return &types[i];
    return NULL;
}

uint32_t ergo_live_column_named(const ergo_live_table *table, const char *name)
{
    for (size_t pass = 0; pass < 2; pass++)
        for (uint32_t c = 0; c < table->columns.count; c++)
            if ((pass ? strcasecmp : strcmp)(table->columns.items[c].name, name) == 0)
                return c;
    return ERGO_NONE;
}

const char *ergo_live_value(ergo_arena *arena, const ergo_live_column *column, const char *alias)
{
    return ergo_arena_format(arena, "%s%s.%s%s", column->type->before, alias, column->sql,
                             column->type->after);
}

const char *ergo_live_key(ergo_arena *arena, const ergo_live_column *column, const char *alias)
{
    return strcmp(column->type->name, "uuid") == 0
               ? ergo_arena_format(arena, "%s.%s", alias, column->sql)
               : ergo_live_value(arena, column, alias);
}

const char *ergo_live_quote(ergo_arena *arena, const char *name)
{
    ergo_chars quoted = {0};
    for (const char *at = name; *at; at++)
        ergo_chars_add(arena, &quoted, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    return ergo_arena_format(arena, "\"%s\"", ergo_chars_text(&quoted));
}

const ergo_live_table *ergo_live_table_of(const ergo_catalogue *catalogue, const char *id,
                                          const char **key)
{
    const ergo_live_table *found = NULL;
    ERGO_EACH (table, catalogue->tables) {
        const size_t size = strlen(table->name);
        if (strncmp(id, table->name, size) == 0 && id[size] == '/' &&
            (!found || size > strlen(found->name))) {
            found = table;
            *key = id + size + 1;
        }
    }
    return found;
}

bool ergo_is_keyless_row(const ergo_graph *graph, uint32_t term)
{
    const char *id = graph->catalogue ? ergo_graph_term(graph, term).id : NULL, *key;
    const ergo_live_table *table = id ? ergo_live_table_of(graph->catalogue, id, &key) : NULL;
    return table && table->key == ERGO_NONE;
}
