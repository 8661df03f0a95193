#include "core/import/json_records.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/import/layout.h"
#include "core/import/totals.h"
#include "core/store/literal.h"

/* What lies deeper is one cell of JSON text. */
enum { MAX_DEPTH = 12, MAX_KEY_BYTES = 200 };

typedef struct {
    uint32_t column; /* In the sheet, or ERGO_NONE. */
    ergo_collector *nested;
} member;

struct ergo_collector {
    ergo_builder *builder;
    ergo_table *table; /* NULL until an object or a plain value comes. */
    ergo_sheet sheet;
    ergo_names paths;         /* "address.city" */
    ERGO_VEC(member) members; /* [paths] */
    ergo_chars path;
    size_t depth;
    bool has_objects;
};

ergo_collector *ergo_collector_start(ergo_builder *builder, const ergo_source *source,
                                     const char *name)
{
    ergo_collector *c = ERGO_NEW(&builder->table_arena, ergo_collector, 1);
    if (c)
        *c = (ergo_collector){.builder = builder, .sheet = ergo_sheet_start(builder, source, name)};
    return c;
}

static uint32_t cell_of(ergo_builder *builder, const json_t *value)
{
    char number[ERGO_NUMBER_BYTES];
    if (json_is_string(value) || json_is_null(value))
        return json_is_null(value) ? ERGO_NONE
                                   : ergo_sheet_intern(builder, json_string_value(value));
    if (json_is_boolean(value))
        return ergo_builder_cell(builder, json_is_true(value) ? "true" : "false");
    if (json_is_integer(value))
        snprintf(number, sizeof number, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        ergo_format_number(json_real_value(value), number);
    if (json_is_number(value))
        return ergo_builder_cell(builder, number);
    char *text = json_dumps(value, JSON_COMPACT);
    builder->table_arena.failed |= !text;
    const uint32_t cell = text ? ergo_sheet_intern(builder, text) : ERGO_NONE;
    free(text);
    return cell;
}

static void put_cell(ergo_collector *c, size_t column, const json_t *value)
{
    ergo_sheet_put(c->builder, &c->sheet, column, cell_of(c->builder, value));
    if (column < c->sheet.columns.count)
        c->sheet.columns.items[column].is_typed |= json_is_number(value);
}

/* What the path in c->path has held so far. NULL when memory runs out. */
static member *member_here(ergo_collector *c)
{
    ergo_arena *arena = &c->builder->table_arena;
    const uint32_t index =
        ergo_names_add(arena, &c->paths, ergo_chars_text(&c->path), c->path.count);
    if (index == c->members.count)
        ERGO_PUSH(arena, &c->members, (member){.column = ERGO_NONE});
    return index < c->members.count ? &c->members.items[index] : NULL;
}

static void put_member(ergo_collector *c, member *m, const json_t *value)
{
    if (m->column == ERGO_NONE) {
        m->column = (uint32_t)c->sheet.columns.count;
        ergo_sheet_column *column = ergo_sheet_reach(c->builder, &c->sheet, m->column);
        if (column)
            column->name = c->path.count ? ergo_arena_text(&c->builder->table_arena, c->path.items,
                                                           c->path.count)
                           : c->table->member ? c->table->member
                                              : "value";
    }
    put_cell(c, m->column, value);
}

static ergo_status add_row(ergo_collector *c, json_t *value, uint32_t line, uint32_t parent,
                           ergo_error *err);

static ergo_status put_items(ergo_collector *c, member *m, json_t *items, ergo_error *err)
{
    if (!m->nested) {
        m->nested = ergo_collector_start(c->builder, &c->sheet.source, c->sheet.name);
        if (!m->nested || !(m->nested->table = ergo_table_add_nested(c->builder, c->table,
                                                                     ergo_chars_text(&c->path))))
            return ergo_fail_memory(err);
        m->nested->depth = c->depth + 1;
    }
    const ergo_table_origin origin = c->table->rows.items[c->table->rows.count - 1];
    ergo_collector *nested = m->nested;
    for (size_t i = 0; i < json_array_size(items); i++)
        if (!json_is_null(json_array_get(items, i)))
            ERGO_TRY(add_row(nested, json_array_get(items, i), origin.line, origin.id, err));
    return ERGO_OK;
}

static ergo_status put_value(ergo_collector *c, json_t *value, size_t depth, ergo_error *err)
{
    const size_t size = c->path.count;
    if (json_is_object(value) && depth < MAX_DEPTH) {
        const char *key;
        json_t *inner;
        json_object_foreach(value, key, inner)
        {
            c->path.count = size;
            ergo_chars_put(&c->builder->table_arena, &c->path, size ? "." : "");
            ergo_chars_add(&c->builder->table_arena, &c->path, key,
                           ergo_utf8_clip(key, MAX_KEY_BYTES));
            ERGO_TRY(put_value(c, inner, depth + 1, err));
        }
        return ERGO_OK;
    }
    member *m = c->sheet.too_far ? NULL : member_here(c);
    if (m && json_is_array(value) && size && depth < MAX_DEPTH)
        return json_array_size(value) ? put_items(c, m, value, err) : ERGO_OK;
    if (m)
        put_member(c, m, value);
    return ERGO_OK;
}

static ergo_status add_row(ergo_collector *c, json_t *value, uint32_t line, uint32_t parent,
                           ergo_error *err)
{
    ergo_table_add_row(c->builder, c->table, line, parent);
    ERGO_TRY(ergo_builder_check(c->builder, err));
    c->path.count = 0;
    c->has_objects |= json_is_object(value);
    ERGO_TRY(put_value(c, value, c->depth, err));
    return ergo_sheet_end_row(c->builder, &c->sheet, line, 0, err);
}

ergo_status ergo_collect(ergo_collector *c, json_t *value, size_t line, ergo_error *err)
{
    if (json_is_null(value))
        return ERGO_OK;
    if (c->sheet.rows.count && json_is_array(value) == (c->table != NULL))
        return ergo_fail(err, ERGO_INVALID,
                         "%s:%zu: some rows are arrays and some are not; make each an object",
                         c->sheet.source.path, line);
    if (!json_is_array(value)) {
        c->table =
            c->table ? c->table : ergo_table_add(c->builder, &c->sheet.source, c->sheet.name);
        return c->table ? add_row(c, value, (uint32_t)line, ERGO_NONE, err) : ergo_fail_memory(err);
    }
    for (size_t i = 0; i < json_array_size(value) && !c->sheet.too_far; i++)
        put_cell(c, i, json_array_get(value, i));
    if (!c->sheet.open.filled && !c->sheet.too_far)
        return ERGO_OK;
    return ergo_sheet_end_row(c->builder, &c->sheet, line, 0, err);
}

/* A member that is an array in some rows may be a single value in others. That is its one item. */
static void move_lone_values(ergo_collector *c, const member *m)
{
    ergo_collector *nested = m->nested;
    for (size_t row = 0; row < c->table->rows.count && ergo_builder_has_room(c->builder); row++) {
        const uint32_t cell = ergo_sheet_cell(&c->sheet, row, m->column);
        if (cell == ERGO_NONE)
            continue;
        const ergo_table_origin origin = c->table->rows.items[row];
        ergo_error ignored;
        json_t *value = json_string(ergo_builder_text(c->builder, cell));
        c->builder->table_arena.failed |=
            !value || add_row(nested, value, origin.line, origin.id, &ignored) == ERGO_NO_MEMORY;
        json_decref(value);
    }
}

/* A null where other rows have an object or an array makes no column. */
static bool stands_for_more(const ergo_collector *c, uint32_t index)
{
    const member *m = &c->members.items[index];
    const char *path = ergo_names_text(&c->paths, index);
    bool found = m->nested;
    const bool is_empty = !c->sheet.columns.items[m->column].cells.count;
    for (uint32_t other = 0; is_empty && !found && other < c->members.count; other++)
        found = strncmp(ergo_names_text(&c->paths, other), path, strlen(path)) == 0 &&
                ergo_names_text(&c->paths, other)[strlen(path)] == '.';
    return found;
}

static void end_table(ergo_collector *c)
{
    ergo_builder *builder = c->builder;
    for (uint32_t i = 0; i < c->members.count; i++) {
        const member *m = &c->members.items[i];
        if (m->nested && m->column < c->sheet.columns.count)
            move_lone_values(c, m);
        if (m->nested)
            end_table(m->nested);
        if (m->column < c->sheet.columns.count && stands_for_more(c, i))
            c->sheet.columns.items[m->column].name = NULL;
    }
    ERGO_EACH (from, c->sheet.columns) {
        const size_t count = c->table->rows.count;
        c->table->rows.count = 0; /* So that the new column starts with no cells. */
        ergo_column *column =
            from->name ? ergo_table_add_column(builder, c->table, from->name) : NULL;
        c->table->rows.count = count;
        if (!column)
            continue;
        column->cells = from->cells;
        column->is_typed = from->is_typed;
        ergo_builder_pad(builder, &column->cells, count);
    }
    c->table->is_list = c->table->parent && !c->has_objects;
}

ergo_status ergo_collector_end(ergo_collector *c, size_t *rows, ergo_error *err)
{
    if (!c->table)
        return ergo_add_sheet(c->builder, &c->sheet, rows, err);
    end_table(c);
    ERGO_TRY(ergo_builder_check(c->builder, err));
    ERGO_TRY(ergo_drop_totals(c->builder, c->table, err));
    *rows += c->table->rows.count;
    return ERGO_OK;
}
