#include "core/import/joint_links.h"

#include <string.h>

#include "core/english/nouns.h"
#include "core/import/keys.h"
#include "core/import/values.h"

enum { MAX_JOINT_COLUMNS = 8, MAX_GUESSED_COLUMNS = 5 };

/* The row's cells in the matched columns; 0 if one is absent, else their size in bytes. */
static size_t gather(ergo_matches matches, bool own, size_t row, uint32_t cells[MAX_JOINT_COLUMNS])
{
    for (size_t i = 0; i < matches.count; i++) {
        cells[i] = (own ? matches.items[i].own : matches.items[i].target)->cells.items[row];
        if (cells[i] == ERGO_NONE)
            return 0;
    }
    return matches.count * sizeof *cells;
}

/* Number the rows by their cells. False if two have the same, or one lacks a cell. */
static bool index_rows(ergo_arena *arena, ergo_matches matches, bool own, ergo_names *index)
{
    const ergo_table *table = (own ? matches.items[0].own : matches.items[0].target)->table;
    for (uint32_t row = 0; row < table->rows.count; row++) {
        uint32_t cells[MAX_JOINT_COLUMNS];
        const size_t size = gather(matches, own, row, cells);
        if (!size || ergo_names_add(arena, index, (const char *)cells, size) != row)
            return false;
    }
    return true;
}

static bool is_unique(ergo_builder *builder, ergo_matches matches, bool own)
{
    ergo_arena arena = {0};
    const bool unique = index_rows(&arena, matches, own, &(ergo_names){0});
    builder->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
    return unique;
}

bool ergo_join_by(ergo_builder *builder, ergo_table *table, ergo_matches matches, double share)
{
    size_t holder = matches.count;
    while (holder &&
           (matches.items[holder - 1].own->target || matches.items[holder - 1].own->is_unlinked))
        holder--;
    if (!holder || matches.count > MAX_JOINT_COLUMNS)
        return false;
    ergo_arena arena = {0};
    ergo_names index = {0};
    uint32_t *rows = index_rows(&arena, matches, false, &index)
                         ? ERGO_NEW(&arena, uint32_t, table->rows.count)
                         : NULL;
    size_t filled = 0, found = 0;
    for (size_t row = 0; rows && row < table->rows.count; row++) {
        uint32_t cells[MAX_JOINT_COLUMNS];
        const size_t size = gather(matches, true, row, cells);
        rows[row] = size ? ergo_names_find(&index, (const char *)cells, size) : ERGO_NONE;
        filled += size > 0;
        found += rows[row] != ERGO_NONE;
    }
    ergo_column *column =
        &table->columns.items[matches.items[holder - 1].own - table->columns.items];
    if (found && (double)found >= share * (double)filled)
        column->joint_rows = ERGO_NEW(&builder->table_arena, uint32_t, table->rows.count);
    if (rows && column->joint_rows) {
        memcpy(column->joint_rows, rows, table->rows.count * sizeof *rows);
        column->joint = matches;
        column->target = matches.items[holder - 1].target;
    }
    builder->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
    return column->joint_rows;
}

/* The table's column with the target's name, perhaps with that of the target's table before it. */
static const ergo_column *namesake(ergo_arena *arena, const ergo_table *table,
                                   const ergo_column *target)
{
    const char *longer = ergo_arena_format(arena, "%s %s", target->table->label, target->label);
    const ergo_column *found = NULL;
    ERGO_EACH (column, table->columns)
        if (strcmp(column->label, longer) == 0 ||
            (!found && strcmp(column->label, target->label) == 0))
            found = column;
    return found;
}

static bool can_identify(const ergo_column *column)
{
    return column->filled == column->table->rows.count &&
           (column->kind != ERGO_NUMBER || column->whole) &&
           !ergo_phrase_has(column->label, ERGO_WORD_MONEY_NAME);
}

static bool links_to(const ergo_table *table, const ergo_table *other)
{
    for (size_t c = 0; c < table->columns.count; c++)
        if (table->columns.items[c].target && table->columns.items[c].target->table == other)
            return true;
    return false;
}

static bool is_shared_axis(const ergo_column *column)
{
    return column->target || column->kind == ERGO_DATE ||
           ergo_word_is(ergo_last_word(column->label), ERGO_WORD_DATE_PART);
}

/* Several tables of figures by store and year are each about the stores, not about each other. */
static bool are_common_axes(const ergo_builder *builder, ergo_arena *arena, ergo_matches matches)
{
    size_t tables = 0;
    for (size_t t = 0; t < builder->tables.count; t++) {
        bool has_all = true;
        for (size_t i = 0; has_all && i < matches.count; i++)
            has_all = is_shared_axis(matches.items[i].target) &&
                      namesake(arena, builder->tables.items[t], matches.items[i].target);
        tables += has_all;
    }
    return tables > 2;
}

/* The other table's key is its first columns, after any plain id: as many as this table has too. */
static void guess_joint(ergo_builder *builder, ergo_table *table, const ergo_table *other)
{
    ergo_arena arena = {0};
    ergo_match items[MAX_GUESSED_COLUMNS];
    ergo_matches matches = {items, 0, 0};
    const ergo_column *first = other->columns.items;
    const bool has_id = other->key && other->key == first && ergo_is_own_key_name(&arena, first);
    for (size_t c = has_id;
         first && c < other->columns.count && matches.count < MAX_GUESSED_COLUMNS; c++) {
        const ergo_column *target = first + c,
                          *own = can_identify(target) ? namesake(&arena, table, target) : NULL;
        const bool is_measure = matches.count >= 2 && target->kind == ERGO_NUMBER &&
                                ergo_phrase_has(target->label, ERGO_WORD_AMOUNT_NAME);
        if (!own || own->kind != target->kind || is_measure || target == other->key)
            break;
        items[matches.count++] = (ergo_match){own, target};
    }
    const bool is_open = matches.count >= 2 && !are_common_axes(builder, &arena, matches);
    ergo_arena_free(&arena);
    if (!is_open || !is_unique(builder, matches, false))
        return;
    /* Where each table has each combination once, the smaller points at the larger. */
    const bool is_parent = table->rows.count != other->rows.count
                               ? table->rows.count > other->rows.count
                               : table->columns.count > other->columns.count;
    if (is_parent && is_unique(builder, matches, true))
        return;
    ergo_matches kept = {0};
    for (size_t i = 0; i < matches.count; i++)
        ERGO_PUSH(&builder->table_arena, &kept, items[i]);
    if (kept.count == matches.count)
        ergo_join_by(builder, table, kept, 0.9);
}

ergo_status ergo_find_joint_links(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    for (size_t t = 0; t < builder->tables.count && table->rows.count; t++) {
        const ergo_table *other = builder->tables.items[t];
        if (other != table && other->rows.count && !links_to(table, other) &&
            !links_to(other, table))
            guess_joint(builder, table, other);
    }
    return ergo_builder_check(builder, err);
}
