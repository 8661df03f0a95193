#include "core/import/nested.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/import/columns.h"
#include "core/import/keys.h"
#include "core/import/values.h"

#define FORMAT(...) ergo_arena_format(&builder->table_arena, __VA_ARGS__)

static bool is_member_elsewhere(const ergo_builder *builder, const ergo_table *table)
{
    for (size_t t = 0; t < builder->tables.count; t++) {
        const ergo_table *other = builder->tables.items[t];
        if (other != table && other->member && strcasecmp(other->member, table->member) == 0)
            return true;
    }
    return ergo_table_named(builder, table->member);
}

ergo_status ergo_name_nested(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    /* Columns are pointed at from here on, and two more may come: to a parent, and for children. */
    if (!ERGO_RESERVE(&builder->table_arena, &table->columns, 2))
        return ergo_fail_memory(err);
    if (!table->parent || *table->name)
        return ERGO_OK;
    const bool is_plain = !table->is_list && !is_member_elsewhere(builder, table);
    const char *name =
        is_plain ? table->member : FORMAT("%s_%s", table->parent->name, table->member);
    ergo_table_rename(builder, table, ergo_table_free_name(builder, name));
    return ERGO_OK;
}

static ergo_column *add_typed_column(ergo_builder *builder, ergo_table *table, const char *name,
                                     ergo_term_kind kind)
{
    ergo_column *column = ergo_table_add_column(builder, table, name);
    if (!column || !ERGO_RESERVE(&builder->table_arena, &column->kinds, table->rows.count))
        return NULL;
    column->kind = kind;
    while (column->kinds.count < table->rows.count)
        column->kinds.items[column->kinds.count++] = (uint8_t)kind;
    return column;
}

/* The parent's key; else a column of its rows' numbers, which is added once. */
static const ergo_column *parent_column(ergo_builder *builder, ergo_table *parent)
{
    if (parent->key || parent->numbering)
        return parent->key ? parent->key : parent->numbering;
    ergo_column *column = add_typed_column(builder, parent, "row", ERGO_NUMBER);
    for (size_t row = 0; column && row < parent->rows.count; row++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", row + 1);
        column->cells.items[row] = ergo_builder_cell(builder, number);
    }
    if (column) {
        column->is_unlinked = true;
        ergo_describe_column(builder, column);
    }
    return parent->numbering = column;
}

static int compare_pairs(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static void fill_link(ergo_builder *builder, ergo_column *column, const ergo_column *target)
{
    const ergo_table *table = column->table, *parent = target->table;
    ergo_arena arena = {0};
    uint32_t(*pairs)[2] = ergo_arena_array(&arena, parent->rows.count, sizeof *pairs);
    for (size_t row = 0; pairs && row < parent->rows.count; row++) {
        pairs[row][0] = parent->rows.items[row].id;
        pairs[row][1] = target->cells.items[row];
    }
    if (pairs)
        qsort(pairs, parent->rows.count, sizeof *pairs, compare_pairs);
    for (size_t row = 0; pairs && row < table->rows.count; row++) {
        const uint32_t *pair = bsearch(&table->rows.items[row].parent, pairs, parent->rows.count,
                                       sizeof *pairs, compare_pairs);
        column->cells.items[row] = pair ? pair[1] : ERGO_NONE;
    }
    builder->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
}

ergo_status ergo_attach_nested(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    const ergo_column *target = table->parent ? parent_column(builder, table->parent) : NULL;
    if (!target)
        return ergo_builder_check(builder, err);
    const char *stem = ergo_column_stem(&builder->table_arena, target);
    const bool is_vague =
        !*stem || target != table->parent->key || ergo_word_is(stem, ERGO_WORD_NAME_OR_TITLE);
    const char *name =
        is_vague ? FORMAT("%s_%s", table->parent->label, target->name) : target->name;
    ergo_column *own = ergo_table_column(table, name);
    ergo_column *column = add_typed_column(builder, table, name, target->kind);
    if (!column)
        return ergo_fail_memory(err);
    fill_link(builder, column, target);
    const size_t bytes = table->rows.count * sizeof(uint32_t);
    if (own && bytes && memcmp(own->cells.items, column->cells.items, bytes) == 0) {
        table->columns.count--;
        column = own;
    }
    column->target = target;
    column->hidden |= target->hidden;
    table->to_parent = column;
    ergo_describe_column(builder, column);
    return ergo_builder_check(builder, err);
}

ergo_status ergo_add_list_values(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    ergo_column *items = table->columns.items;
    if (!table->is_list || items->target || items->kind != ERGO_STRING || !items->filled)
        return ERGO_OK;
    const bool is_taken = ergo_table_named(builder, table->member);
    const char *name = is_taken ? FORMAT("%s_%s", table->name, "values") : table->member;
    ergo_table *values =
        ergo_table_add(builder, &table->source, ergo_table_free_name(builder, name));
    if (!values)
        return ergo_fail_memory(err);
    values->label = ergo_singular(&builder->table_arena,
                                  ergo_english_name(&builder->table_arena, table->member));
    for (size_t i = 0; i < items->values.count; i++)
        ergo_table_add_row(builder, values, table->rows.items[items->values.items[i].row].line,
                           ERGO_NONE);
    ergo_column *column = add_typed_column(builder, values, "name", ERGO_STRING);
    ERGO_TRY(ergo_builder_check(builder, err));
    for (size_t i = 0; column && i < items->values.count; i++)
        column->cells.items[i] = items->values.items[i].cell;
    if (column)
        ergo_describe_column(builder, column);
    values->key = items->target = column;
    return ergo_builder_check(builder, err);
}
