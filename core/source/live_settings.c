#include "core/source/live_settings.h"

#include <string.h>

static ergo_status find_column(const ergo_live_table *table, const char *setting, const char *name,
                               uint32_t *out, ergo_error *err)
{
    *out = ergo_live_column_named(table, name);
    return *out != ERGO_NONE ? ERGO_OK
                             : ergo_fail(err, ERGO_INVALID,
                                         "the manifest's \"%s\" names the column \"%.80s\", which "
                                         "%s lacks, or ergo cannot read",
                                         setting, name, table->name);
}

static ergo_status check_key_type(const ergo_live_table *table, uint32_t c, ergo_error *err)
{
    const ergo_live_column *column = &table->columns.items[c];
    return column->type->key_type
               ? ERGO_OK
               : ergo_fail(err, ERGO_INVALID, "%s.%s cannot be a key or a link, as its type is %s",
                           table->name, column->name, column->type->name);
}

static ergo_status apply_to_columns(ergo_live *live, ergo_live_table *table, ergo_error *err)
{
    json_t *hidden = json_object_get(table->settings, "hidden");
    json_t *label = json_object_get(table->settings, "label");
    const json_t *key = json_object_get(table->settings, "key"), *value;
    const char *name;
    uint32_t c;
    for (size_t i = 0; i < json_array_size(hidden); i++) {
        ERGO_TRY(
            find_column(table, "hidden", json_string_value(json_array_get(hidden, i)), &c, err));
        table->columns.items[c].hidden = table->columns.items[c].is_unread = true;
    }
    for (size_t i = 0; i < (json_is_string(label) ? 1 : json_array_size(label)); i++) {
        name = json_string_value(json_is_string(label) ? label : json_array_get(label, i));
        ERGO_TRY(find_column(table, "label", name, &c, err));
        ERGO_PUSH(&live->arena, &table->naming, c);
    }
    json_object_foreach(json_object_get(table->settings, "units"), name, value)
    {
        ERGO_TRY(find_column(table, "units", name, &c, err));
        table->columns.items[c].unit = json_string_value(value);
    }
    table->declares_key |= key != NULL;
    table->key = key ? ERGO_NONE : table->key;
    if (!json_is_string(key))
        return ERGO_OK;
    ERGO_TRY(find_column(table, "key", json_string_value(key), &table->key, err));
    return check_key_type(table, table->key, err);
}

/* "TABLE.COLUMN", or a "TABLE" that has a key. */
static ergo_status add_link(ergo_live *live, ergo_live_table *table, uint32_t column,
                            const char *to, ergo_error *err)
{
    ERGO_TRY(check_key_type(table, column, err));
    for (size_t t = 0; t < live->catalogue.tables.count; t++) {
        const ergo_live_table *other = &live->catalogue.tables.items[t];
        const size_t size = strlen(other->name);
        if (strncmp(to, other->name, size) != 0 || (to[size] && to[size] != '.'))
            continue;
        const uint32_t target =
            to[size] ? ergo_live_column_named(other, to + size + 1) : other->key;
        if (target == ERGO_NONE)
            continue;
        ERGO_TRY(check_key_type(other, target, err));
        ergo_live_link link = {t, .is_given = true};
        ERGO_PUSH(&live->arena, &link.columns, column);
        ERGO_PUSH(&live->arena, &link.targets, target);
        ERGO_PUSH(&live->arena, &table->links, link);
        return ergo_arena_check(&live->arena, err);
    }
    return ergo_fail(err, ERGO_INVALID,
                     "the manifest links %s.%s to \"%.80s\"; it must be TABLE.COLUMN, or a TABLE "
                     "whose key the database or the manifest gives",
                     table->name, table->columns.items[column].name, to);
}

static ergo_status apply_links(ergo_live *live, ergo_live_table *table, ergo_error *err)
{
    const char *name;
    const json_t *to;
    json_object_foreach(json_object_get(table->settings, "links"), name, to)
    {
        uint32_t c;
        ERGO_TRY(find_column(table, "links", name, &c, err));
        size_t kept = 0;
        ERGO_EACH (link, table->links)
            if (link->columns.count > 1 || link->columns.items[0] != c)
                table->links.items[kept++] = *link;
        table->links.count = kept;
        table->columns.items[c].is_unlinked = !json_is_string(to);
        if (json_is_string(to))
            ERGO_TRY(add_link(live, table, c, json_string_value(to), err));
    }
    return ERGO_OK;
}

static void keep_reading(ergo_live_table *table, const ergo_u32s *columns)
{
    ERGO_EACH (c, *columns)
        table->columns.items[*c].is_unread = false;
}

ergo_status ergo_apply_live_settings(ergo_live *live, ergo_error *err)
{
    ERGO_EACH (table, live->catalogue.tables)
        ERGO_TRY(apply_to_columns(live, table, err));
    ERGO_EACH (table, live->catalogue.tables)
        ERGO_TRY(apply_links(live, table, err));
    ERGO_EACH (table, live->catalogue.tables) {
        keep_reading(table, &(ergo_u32s){&table->key, table->key != ERGO_NONE, 1});
        keep_reading(table, &table->naming);
        ERGO_EACH (link, table->links) {
            keep_reading(table, &link->columns);
            keep_reading(&live->catalogue.tables.items[link->table], &link->targets);
        }
    }
    return ergo_arena_check(&live->arena, err);
}
