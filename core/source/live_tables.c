#include "core/source/live_tables.h"

#include <string.h>

#include "core/english/nouns.h"
#include "core/english/units.h"
#include "core/import/columns.h"
#include "core/import/facts.h"
#include "core/import/finish.h"
#include "core/import/joint_links.h"
#include "core/import/keys.h"
#include "core/import/links.h"
#include "core/remote/results.h"
#include "core/remote/sample.h"

static void add_column(ergo_builder *builder, ergo_table *table, const ergo_live_column *from)
{
    ergo_arena *arena = &builder->table_arena;
    ergo_column *column = ergo_table_add_column(builder, table, from->name);
    if (!column)
        return;
    column->kind = from->type->kind;
    column->hidden = from->hidden;
    column->is_unlinked = from->is_unlinked || !from->type->key_type;
    if (column->kind != ERGO_NUMBER)
        return;
    const char *name = from->unit ? ergo_arena_format(arena, "(%s)", from->unit) : from->name;
    const ergo_measure measure = ergo_measure_in_name(name, ergo_english_name(arena, name));
    column->unit = measure.unit ? measure.unit->symbol : measure.scale ? NULL : from->unit;
    column->scale = measure.scale;
}

/* `keys` are those of the rows to pass over, and gains this one's. */
static void add_row(ergo_builder *builder, ergo_table *table, const ergo_live_table *from,
                    const char **row, ergo_names *keys)
{
    ergo_arena *arena = &builder->table_arena;
    const char *key = from->key == ERGO_NONE ? NULL : row[from->key];
    const uint32_t before = ergo_names_count(keys);
    if (from->key != ERGO_NONE && (!key || ergo_names_add(arena, keys, key, strlen(key)) != before))
        return;
    ergo_table_add_row(builder, table, (uint32_t)table->rows.count + 1, ERGO_NONE);
    for (size_t c = 0; c < table->columns.count; c++) {
        ergo_column *column = &table->columns.items[c];
        ERGO_PUSH(arena, &column->cells, row[c] ? ergo_builder_cell(builder, row[c]) : ERGO_NONE);
        ERGO_PUSH(arena, &column->kinds, (uint8_t)column->kind);
    }
}

static ergo_status add_table(ergo_builder *builder, const ergo_live *live, size_t t,
                             const ergo_sought *sought, const ergo_found *found, ergo_error *err)
{
    const ergo_live_table *from = &live->catalogue.tables.items[t];
    ergo_table *table =
        ergo_table_add(builder, &(ergo_source){.path = from->name, .name = from->name}, from->name);
    if (!table)
        return ergo_fail_memory(err);
    ERGO_EACH (column, from->columns)
        add_column(builder, table, column);
    ERGO_TRY(ergo_builder_check(builder, err));
    ergo_names keys = {0};
    if (found)
        ERGO_EACH (row, found->rows[t])
            add_row(builder, table, from, *row, &keys);
    for (uint32_t i = 0; found && i < ergo_names_count(&sought->ids); i++) {
        const char *key;
        if (ergo_live_table_of(&live->catalogue, ergo_names_text(&sought->ids, i), &key) == from)
            ergo_names_add(&builder->table_arena, &keys, key, strlen(key));
    }
    ERGO_EACH (row, live->samples[t].rows)
        add_row(builder, table, from, *row, &keys);
    ERGO_TRY(ergo_builder_check(builder, err));
    ERGO_EACH (column, table->columns)
        ergo_describe_column(builder, column);
    table->key = from->key == ERGO_NONE ? NULL : &table->columns.items[from->key];
    ERGO_EACH (c, from->naming)
        ERGO_PUSH(&builder->table_arena, &table->naming, &table->columns.items[*c]);
    return ergo_builder_check(builder, err);
}

static void add_link(ergo_builder *builder, ergo_table *table, const ergo_live_link *link)
{
    ergo_matches matches = {0};
    for (size_t i = 0; i < link->columns.count; i++)
        ERGO_PUSH(&builder->table_arena, &matches,
                  (ergo_match){
                      &table->columns.items[link->columns.items[i]],
                      &builder->tables.items[link->table]->columns.items[link->targets.items[i]]});
    ergo_column *own = &table->columns.items[link->columns.items[0]];
    if (matches.count > 1)
        ergo_join_by(builder, table, matches, 0);
    else if (matches.count && !own->target)
        own->target = matches.items->target;
}

static ergo_status add_tables(ergo_builder *builder, const ergo_live *live,
                              const ergo_sought *sought, const ergo_found *found, ergo_error *err)
{
    const size_t count = live->catalogue.tables.count;
    for (size_t t = 0; t < count; t++)
        ERGO_TRY(add_table(builder, live, t, sought, found, err));
    /* Simple links first, since one over several columns is held by a column that is left. */
    for (size_t i = 0; i < 2 * count; i++)
        ERGO_EACH (link, live->catalogue.tables.items[i % count].links)
            if ((link->columns.count > 1) == (i >= count))
                add_link(builder, builder->tables.items[i % count], link);
    return ergo_builder_check(builder, err);
}

/* Settling. */

static uint32_t index_of(const ergo_column *column)
{
    return (uint32_t)(column - column->table->columns.items);
}

/* Whether the columns tell the table's rows apart. Where no index sees to that, a small table is
 * checked now and at each use, and of a large one only the manifest's word is taken. */
static ergo_status check_unique(ergo_live *live, ergo_live_table *table, const ergo_u32s *columns,
                                bool is_key, bool is_given, bool *holds, ergo_error *err)
{
    *holds = false;
    if (!columns->count)
        return ergo_fail_memory(err);
    const ergo_live_column *first = &table->columns.items[columns->items[0]];
    const bool is_alone = columns->count == 1;
    bool can_be_key = true;
    const bool is_enforced =
        is_alone && (is_key ? first->is_unique && first->is_filled
                            : first->is_unique || columns->items[0] == table->key);
    ERGO_EACH (c, *columns)
        can_be_key &= table->columns.items[*c].type->key_type != NULL;
    *holds = can_be_key && (is_enforced || (is_given && table->is_large));
    if (*holds || !can_be_key || table->is_large)
        return ERGO_OK;
    ergo_arena *arena = &live->arena;
    const char *sql = ergo_repeats_sql(arena, table, columns, is_key);
    ergo_text_rows repeats = {0};
    ERGO_TRY(ergo_database_fetch(live->database, ergo_opening_patience(),
                                 ergo_arena_format(arena, "%s LIMIT 1", sql), (ergo_parameters){0},
                                 arena, &repeats, err));
    *holds = !repeats.count;
    if (!*holds && is_given)
        return ergo_fail(err, ERGO_INVALID,
                         "the manifest takes %s.%s for a key, but it is %sthe same in two rows",
                         table->name, first->name, is_key ? "empty in a row, or " : "");
    if (*holds && !(table->repeats_sql && strstr(table->repeats_sql, sql)))
        table->repeats_sql = table->repeats_sql ? ergo_arena_format(arena, "%s UNION ALL %s",
                                                                    table->repeats_sql, sql)
                                                : sql;
    return ERGO_OK;
}

static ergo_status settle_key(ergo_builder *builder, ergo_live *live, size_t t, ergo_error *err)
{
    ergo_live_table *own = &live->catalogue.tables.items[t];
    ergo_table *table = builder->tables.items[t];
    const bool is_given = json_object_get(own->settings, "key");
    if (!own->declares_key)
        ERGO_TRY(ergo_find_key(builder, table, err));
    uint32_t key = table->key ? index_of(table->key) : ERGO_NONE;
    bool holds = false;
    if (table->key)
        ERGO_TRY(check_unique(live, own, &(ergo_u32s){&key, 1, 1}, true, is_given, &holds, err));
    if (table->key && !holds && own->is_large)
        ERGO_LIVE_REMARK(live, notes,
                         "%s has no key, since no index says that %s is one; a manifest's \"key\" "
                         "can",
                         own->name, table->key->name);
    own->key = holds ? key : ERGO_NONE;
    table->key = holds ? table->key : NULL;
    return ERGO_OK;
}

/* The link that the builder's column holds: the catalogue's, or else a guess. */
static ergo_live_link link_of(const ergo_builder *builder, ergo_live *live,
                              const ergo_live_table *own, const ergo_column *column)
{
    ergo_live_link link = {0};
    while (builder->tables.items[link.table] != column->target->table)
        link.table++;
    const ergo_matches matches = column->joint.count
                                     ? column->joint
                                     : (ergo_matches){&(ergo_match){column, column->target}, 1, 1};
    ERGO_EACH (it, matches) {
        ERGO_PUSH(&live->arena, &link.columns, index_of(it->own));
        ERGO_PUSH(&live->arena, &link.targets, index_of(it->target));
    }
    ERGO_EACH (it, own->links)
        if (it->table == link.table && link.columns.count &&
            it->columns.count == link.columns.count &&
            !memcmp(it->columns.items, link.columns.items, it->columns.count * sizeof(uint32_t)))
            return *it;
    return link;
}

static ergo_status settle_links(ergo_builder *builder, ergo_live *live, size_t t, ergo_error *err)
{
    ergo_live_table *own = &live->catalogue.tables.items[t];
    ergo_table *table = builder->tables.items[t];
    ergo_live_table settled = {0};
    ERGO_EACH (column, table->columns) {
        if (!column->target)
            continue;
        const ergo_live_link link = link_of(builder, live, own, column);
        ERGO_TRY(ergo_arena_check(&live->arena, err));
        ergo_live_table *other = &live->catalogue.tables.items[link.table];
        bool holds = link.is_stated;
        if (!holds)
            ERGO_TRY(check_unique(live, other, &link.targets, false, link.is_given, &holds, err));
        if (holds)
            ERGO_PUSH(&live->arena, &settled.links, link);
        else
            ERGO_LIVE_REMARK(live, notes, "%s.%s is not linked to %s, where %s may repeat",
                             own->name, column->name, other->name, column->target->name);
        column->target = holds ? column->target : NULL;
    }
    own->links = settled.links;
    if (json_object_get(own->settings, "label"))
        return ERGO_OK;
    ERGO_TRY(ergo_find_naming(builder, table, err));
    ERGO_EACH (column, table->naming)
        ERGO_PUSH(&live->arena, &own->naming, index_of(*column));
    return ERGO_OK;
}

static ergo_status settle(ergo_builder *builder, ergo_live *live, ergo_error *err)
{
    static ergo_status (*const guesses[])(ergo_builder *, ergo_table *, ergo_error *) = {
        ergo_find_links, ergo_find_joint_links, ergo_find_loose_links};
    const size_t count = live->catalogue.tables.count;
    ERGO_TRY(add_tables(builder, live, NULL, NULL, err));
    for (size_t t = 0; t < count; t++)
        ERGO_TRY(settle_key(builder, live, t, err));
    for (size_t i = 0; i < ERGO_COUNT(guesses) * count; i++)
        ERGO_TRY(guesses[i / count](builder, builder->tables.items[i % count], err));
    for (size_t t = 0; t < count; t++)
        ERGO_TRY(settle_links(builder, live, t, err));
    ERGO_TRY(ergo_builder_check(builder, err));
    return ergo_arena_check(&live->arena, err);
}

ergo_status ergo_settle_live_tables(ergo_live *live, ergo_error *err)
{
    ergo_builder builder;
    ergo_graph *unwanted;
    ergo_status status = ergo_builder_start(&builder, err);
    if (status == ERGO_OK)
        status = settle(&builder, live, err);
    ergo_finish_graph(&builder, ERGO_INVALID, &unwanted, err); /* Only to release it. */
    return status;
}

/* The graph. */

/* The short phrases that a comment opens with: "Turnover, takings; before tax is taken off it". */
static void add_aliases(ergo_builder *builder, const char *id, const char *comment)
{
    enum { MAX_WORDS = 4 };
    ergo_arena *arena = &builder->table_arena;
    for (const char *at = comment; at; at = *at && strchr(",;", *at) ? at + 1 : NULL) {
        at += strspn(at, " ");
        const char *phrase = ergo_arena_text(arena, at, strcspn(at, ",;.:(\n"));
        if (ergo_words_split(arena, phrase, strlen(phrase)).count > MAX_WORDS)
            return;
        ergo_builder_name(
            builder, (ergo_name){ergo_builder_term(builder, ERGO_NODE, id), 0, true, ERGO_BY_NONE},
            phrase);
        at += strlen(phrase);
    }
}

ergo_status ergo_add_live_tables(ergo_builder *builder, const ergo_live *live,
                                 const ergo_sought *sought, const ergo_found *found,
                                 ergo_error *err)
{
    ERGO_TRY(add_tables(builder, live, sought, found, err));
    ERGO_EACH (table, builder->tables)
        ERGO_TRY(ergo_add_rows(builder, *table, err));
    ERGO_EACH (table, builder->tables)
        ERGO_TRY(ergo_add_facts(builder, *table, err));
    builder->tables.count = 0; /* They are not for the stages that tidy a file's. */
    json_array_clear(
        json_object_get(builder->graph->about, "notes")); /* Those were of the sample. */
    ERGO_EACH (table, live->catalogue.tables) {
        add_aliases(builder, table->name, table->comment);
        ERGO_EACH (column, table->columns)
            add_aliases(
                builder,
                ergo_arena_format(&builder->table_arena, "%s.%s", table->name, column->name),
                column->hidden ? NULL : column->comment);
    }
    return ergo_builder_check(builder, err);
}
