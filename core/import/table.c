#include "core/import/table.h"

#include <string.h>

#include "core/base/utf8.h"
#include "core/english/nouns.h"

enum { MAX_NAME_BYTES = 256 };

ergo_table *ergo_table_add(ergo_builder *builder, const ergo_source *source, const char *name)
{
    ergo_table *table = ERGO_NEW(&builder->table_arena, ergo_table, 1);
    if (!table)
        return NULL;
    table->source = *source;
    table->packed = ERGO_NONE;
    ergo_table_rename(builder, table, source->table ? source->table : name);
    ERGO_PUSH(&builder->table_arena, &builder->tables, table);
    return builder->table_arena.failed ? NULL : table;
}

ergo_table *ergo_table_add_nested(ergo_builder *builder, ergo_table *parent, const char *member)
{
    const ergo_source *from = &parent->source;
    const ergo_source source = {.path = from->path,
                                .name = from->name,
                                .delimiter = from->delimiter,
                                .style = from->style,
                                .years_from = from->years_from};
    member = ergo_arena_text(&builder->table_arena, member, ergo_utf8_clip(member, MAX_NAME_BYTES));
    ergo_table *table = ergo_table_add(builder, &source, "");
    if (table) {
        table->parent = parent;
        table->member = *member ? member : "items";
        table->remark = parent->remark;
    }
    return table;
}

void ergo_table_rename(ergo_builder *builder, ergo_table *table, const char *name)
{
    ergo_arena *arena = &builder->table_arena;
    table->name = ergo_arena_text(arena, name, ergo_utf8_clip(name, MAX_NAME_BYTES));
    table->label = ergo_singular(arena, ergo_english_name(arena, table->name));
}

ergo_table *ergo_table_named(const ergo_builder *builder, const char *name)
{
    for (size_t t = 0; t < builder->tables.count; t++)
        if (strcasecmp(builder->tables.items[t]->name, name) == 0)
            return builder->tables.items[t];
    return NULL;
}

const char *ergo_table_free_name(ergo_builder *builder, const char *name)
{
    const int size = (int)ergo_utf8_clip(name, MAX_NAME_BYTES / 2);
    const char *free_name = ergo_arena_text(&builder->table_arena, name, (size_t)size);
    for (size_t number = 2; ergo_table_named(builder, free_name) && !builder->table_arena.failed;
         number = ERGO_MAX(number + 1, builder->tables.count))
        free_name = ergo_arena_format(&builder->table_arena, "%.*s %zu", size, name, number);
    return free_name;
}

ergo_column *ergo_table_add_column(ergo_builder *builder, ergo_table *table, const char *name)
{
    ergo_arena *arena = &builder->table_arena;
    const size_t number = table->columns.count + 1;
    name = *name ? ergo_arena_text(arena, name, ergo_utf8_clip(name, MAX_NAME_BYTES))
                 : ergo_arena_format(arena, "column %zu", number);
    while (ergo_table_column(table, name) && !arena->failed)
        name = ergo_arena_format(arena, "%s %zu", name, number);
    ergo_column column = {.table = table, .name = name, .label = ergo_english_name(arena, name)};
    if (ergo_builder_pad(builder, &column.cells, table->rows.count))
        ERGO_PUSH(arena, &table->columns, column);
    return table->columns.count == number ? &table->columns.items[number - 1] : NULL;
}

void ergo_table_remove_column(ergo_table *table, size_t index)
{
    ergo_column *column = &table->columns.items[index];
    memmove(column, column + 1, (--table->columns.count - index) * sizeof *column);
}

void ergo_table_add_row(ergo_builder *builder, ergo_table *table, uint32_t line, uint32_t parent)
{
    ERGO_PUSH(&builder->table_arena, &table->rows,
              (ergo_table_origin){line, builder->row_ids++, parent});
}

static void drop_nested_rows(ergo_builder *builder, ergo_table *nested, const bool *dropped)
{
    const ergo_table *parent = nested->parent;
    ergo_u32s ids = {0};
    for (size_t row = 0; row < parent->rows.count; row++)
        if (dropped[row])
            ERGO_PUSH(&builder->table_arena, &ids, parent->rows.items[row].id);
    ergo_u32s_make_set(&ids);
    bool *orphans = ERGO_NEW(&builder->table_arena, bool, nested->rows.count);
    for (size_t row = 0; orphans && row < nested->rows.count; row++)
        orphans[row] = ergo_u32s_has(&ids, nested->rows.items[row].parent);
    if (orphans)
        ergo_table_drop_rows(builder, nested, orphans);
}

void ergo_table_drop_rows(ergo_builder *builder, ergo_table *table, const bool *dropped)
{
    for (size_t t = 0; t < builder->tables.count; t++)
        if (builder->tables.items[t]->parent == table)
            drop_nested_rows(builder, builder->tables.items[t], dropped);
    for (size_t c = 0; c < table->columns.count; c++) {
        ergo_u32s *cells = &table->columns.items[c].cells;
        size_t kept = 0;
        for (size_t row = 0; row < cells->count; row++)
            if (!dropped[row])
                cells->items[kept++] = cells->items[row];
        cells->count = kept;
    }
    size_t kept = 0, part = 0;
    for (size_t row = 0; row < table->rows.count; row++) {
        for (; part < table->parts.count && table->parts.items[part].first == row; part++)
            table->parts.items[part].first = kept;
        if (!dropped[row])
            table->rows.items[kept++] = table->rows.items[row];
    }
    table->parts.count = part;
    table->rows.count = kept;
}

void ergo_table_take_rows(ergo_builder *builder, ergo_table *table, ergo_sheet *sheet, size_t first,
                          size_t end)
{
    for (size_t c = 0; c < table->columns.count; c++) {
        ergo_column *column = &table->columns.items[c];
        ergo_sheet_column none = {0};
        ergo_sheet_column *from = c < sheet->columns.count ? &sheet->columns.items[c] : &none;
        const size_t count =
            from->cells.count > first ? ERGO_MIN(from->cells.count, end) - first : 0;
        const uint32_t *cells = from->cells.items;
        column->is_typed = from->is_typed;
        if (end == sheet->rows.count) {
            column->cells = from->cells;
            from->cells = (ergo_u32s){0};
        }
        column->cells.count = 0;
        if (count && ERGO_RESERVE(&builder->table_arena, &column->cells, count)) {
            memmove(column->cells.items, cells + first, count * sizeof *cells);
            column->cells.count = count;
        }
        ergo_builder_pad(builder, &column->cells, end - first);
    }
    for (size_t row = first; row < end; row++)
        ergo_table_add_row(builder, table, sheet->rows.items[row].line, ERGO_NONE);
}

void ergo_table_take_sheet(ergo_builder *builder, ergo_table *table, ergo_sheet *sheet)
{
    for (size_t c = 0; c < sheet->columns.count; c++) {
        const char *name = sheet->columns.items[c].name;
        ergo_table_add_column(builder, table, name ? name : "");
    }
    ergo_table_take_rows(builder, table, sheet, 0, sheet->rows.count);
}

ergo_column *ergo_table_column(const ergo_table *table, const char *name)
{
    for (size_t c = 0; c < table->columns.count; c++)
        if (strcasecmp(table->columns.items[c].name, name) == 0)
            return &table->columns.items[c];
    return NULL;
}

ergo_status ergo_named_column(const ergo_table *table, const char *setting, const char *name,
                              ergo_column **out, ergo_error *err)
{
    *out = ergo_table_column(table, name);
    if (*out)
        return ERGO_OK;
    ergo_arena arena = {0};
    ergo_chars list = {0};
    for (size_t c = 0; c < table->columns.count; c++) {
        ergo_chars_put(&arena, &list, c ? ", " : "");
        ergo_chars_put(&arena, &list, table->columns.items[c].name);
    }
    ergo_error_set(err, ERGO_INVALID, "",
                   "the manifest's \"%s\" names the column \"%.80s\", which %s lacks; it has %s",
                   setting, name, table->source.name, ergo_chars_text(&list));
    ergo_arena_free(&arena);
    return ERGO_INVALID;
}

bool ergo_setting_names(json_t *setting, const ergo_column *column)
{
    bool named = json_is_string(setting) && !strcasecmp(json_string_value(setting), column->name);
    for (size_t i = 0; i < json_array_size(setting); i++)
        named |= ergo_setting_names(json_array_get(setting, i), column);
    for (void *it = json_object_iter(setting); it; it = json_object_iter_next(setting, it))
        named |= strcasecmp(json_object_iter_key(it), column->name) == 0;
    return named;
}

bool ergo_is_declared(const ergo_column *column)
{
    const ergo_table *table = column->table;
    bool found = table->declared_key && strcasecmp(table->declared_key, column->name) == 0;
    for (size_t i = 0; i < table->declared_links.count; i++)
        for (size_t c = 0; c < table->declared_links.items[i].columns.count; c++)
            found |= strcasecmp(table->declared_links.items[i].columns.items[c], column->name) == 0;
    return found;
}

ergo_file_part ergo_table_part(const ergo_table *table, size_t row)
{
    size_t after = 0;
    for (size_t end = table->parts.count; after < end;) {
        const size_t middle = after + (end - after) / 2;
        if (table->parts.items[middle].first <= row)
            after = middle + 1;
        else
            end = middle;
    }
    return after ? table->parts.items[after - 1]
                 : (ergo_file_part){0, table->source.path, table->source.name};
}
