#include "core/store/packed_file.h"

#include <string.h>

/* Limits on what a crafted file can make of a few bytes. */
enum { MAX_NAME_BYTES = 1024, TERMS_PER_BYTE = 64 };

static const json_int_t most_number = 999999999999999;

static size_t padded(size_t bytes)
{
    return bytes + -bytes % sizeof(uint32_t);
}

static size_t code_bytes(const ergo_packed *packed, const ergo_codes *codes)
{
    return (size_t)packed->tables.items[codes->table].rows * codes->width;
}

static size_t dictionary_bytes(const ergo_packed *packed, const ergo_packed_column *column)
{
    return packed->codes.items[column->codes].count * sizeof *column->terms;
}

json_t *ergo_packed_to_json(const ergo_packed *packed)
{
    json_t *ranges = json_array(), *tables = json_array(), *codes = json_array();
    json_t *columns = json_array();
    int failed = 0;
    ERGO_EACH (it, packed->ranges)
        failed |=
            json_array_append_new(ranges, json_pack("[Ii]", (json_int_t)it->least, (int)it->count));
    ERGO_EACH (it, packed->tables)
        failed |= json_array_append_new(
            tables, json_pack("[ssbiiii]", it->name, it->label, it->is_named, (int)it->rows,
                              (int)it->type, (int)it->class, (int)it->key));
    ERGO_EACH (it, packed->codes)
        failed |= json_array_append_new(
            codes, json_pack("[iii]", (int)it->table, (int)it->count, (int)it->width));
    ERGO_EACH (it, packed->columns)
        failed |=
            json_array_append_new(columns, json_pack("[iiI]", (int)it->relation, (int)it->codes,
                                                     (json_int_t)(it->terms ? -1 : it->least)));
    return json_pack("{so so so so}", failed ? NULL : "ranges", ranges, "tables", tables, "codes",
                     codes, "columns", columns);
}

ergo_chars ergo_packed_arrays(ergo_arena *arena, const ergo_packed *packed)
{
    ergo_chars all = {0};
    ERGO_EACH (codes, packed->codes)
        if (codes->width) {
            ergo_chars_add(arena, &all, codes->of_rows, code_bytes(packed, codes));
            ergo_chars_add(arena, &all, "\0\0\0", padded(all.count) - all.count);
        }
    ERGO_EACH (column, packed->columns)
        if (column->terms)
            ergo_chars_add(arena, &all, (const char *)column->terms,
                           dictionary_bytes(packed, column));
    return all;
}

typedef struct {
    ergo_graph *graph;
    char *next;
    size_t left;
} reader;

static void *take(reader *r, size_t bytes)
{
    if (padded(bytes) > r->left)
        return NULL;
    r->left -= padded(bytes);
    r->next += padded(bytes);
    return r->next - padded(bytes);
}

static bool is_below(int number, size_t limit)
{
    return number >= 0 && (size_t)number < limit;
}

static bool read_range(reader *r, json_t *json)
{
    ergo_packed *packed = &r->graph->packed;
    const ergo_number_range last = packed->ranges.count
                                       ? packed->ranges.items[packed->ranges.count - 1]
                                       : (ergo_number_range){0};
    json_int_t least;
    int count;
    if (json_unpack(json, "[Ii]", &least, &count) != 0 || count < 0 ||
        least < last.least + last.count || least > most_number)
        return false;
    ERGO_PUSH(&r->graph->arena, &packed->ranges,
              (ergo_number_range){least, .count = (uint32_t)count});
    return true;
}

static bool read_table(reader *r, json_t *json)
{
    ergo_graph *graph = r->graph;
    const char *name, *label;
    int is_named, rows, type, class, key;
    if (json_unpack(json, "[ssbiiii]", &name, &label, &is_named, &rows, &type, &class, &key) != 0 ||
        strlen(name) + strlen(label) > MAX_NAME_BYTES || !rows || rows < 0 ||
        !is_below(type, graph->relations.count) ||
        !is_below(class, ergo_names_count(&graph->terms)) || !ergo_names_count(&graph->texts))
        return false;
    ERGO_PUSH(&graph->arena, &graph->packed.tables,
              (ergo_packed_table){ergo_arena_text(&graph->arena, name, strlen(name)),
                                  ergo_arena_text(&graph->arena, label, strlen(label)), is_named,
                                  (uint32_t)rows, (uint32_t)type, (uint32_t) class,
                                  .key = (uint32_t)key});
    return true;
}

static bool read_codes(reader *r, json_t *json)
{
    ergo_packed *packed = &r->graph->packed;
    int table, count, width;
    if (json_unpack(json, "[iii]", &table, &count, &width) != 0 ||
        !is_below(table, packed->tables.count) || !is_below(width, 5) || width == 3 || count < 2 ||
        !is_below(count, TERMS_PER_BYTE * r->graph->mapped_bytes))
        return false;
    const uint32_t rows = packed->tables.items[table].rows;
    ergo_codes codes = {(uint32_t)table, (uint32_t)count, .width = (uint32_t)width};
    codes.of_rows = take(r, code_bytes(packed, &codes));
    bool valid = codes.of_rows && (width || codes.count == rows + 1);
    for (uint32_t row = 0; valid && width && row < rows; row++)
        valid = ergo_code_at(&codes, row) < codes.count;
    ERGO_PUSH(&r->graph->arena, &packed->codes, codes);
    return valid;
}

static bool read_column(reader *r, json_t *json)
{
    ergo_packed *packed = &r->graph->packed;
    const size_t before = packed->columns.count;
    int relation, codes;
    json_int_t least;
    if (json_unpack(json, "[iiI]", &relation, &codes, &least) != 0 ||
        !is_below(relation, r->graph->relations.count) || !is_below(codes, packed->codes.count) ||
        least > most_number ||
        (before && packed->columns.items[before - 1].relation >= (uint32_t)relation))
        return false;
    ergo_packed_column column = {(uint32_t)relation, (uint32_t)codes, .least = least};
    column.terms = least < 0 ? take(r, dictionary_bytes(packed, &column)) : NULL;
    ERGO_PUSH(&r->graph->arena, &packed->columns, column);
    return least >= 0 || column.terms;
}

static bool has_valid_terms(const ergo_graph *graph, const ergo_packed_column *column)
{
    bool valid = !column->terms || column->terms[0] == ERGO_NONE;
    for (uint32_t code = 0;
         valid && column->terms && code < graph->packed.codes.items[column->codes].count; code++)
        valid = column->terms[code] == ERGO_NONE || column->terms[code] < ergo_graph_terms(graph);
    return valid;
}

/* Each row's id is spelt from its key, which is a value. */
static bool has_valid_key(const ergo_graph *graph, const ergo_packed_table *table)
{
    const ergo_packed *packed = &graph->packed;
    if (table->key >= packed->columns.count)
        return table->key == ERGO_NONE;
    const ergo_packed_column *key = &packed->columns.items[table->key];
    const ergo_codes *codes = &packed->codes.items[key->codes];
    bool valid = &packed->tables.items[codes->table] == table;
    for (uint32_t row = 0; valid && row < table->rows; row++) {
        const uint32_t term = ergo_code_term(key, ergo_code_at(codes, row));
        valid = term != ERGO_NONE && ergo_graph_kind(graph, term) != ERGO_NODE;
    }
    return valid;
}

bool ergo_packed_read(ergo_graph *graph, json_t *json, char *arrays, size_t size)
{
    static const struct {
        const char *name;
        bool (*read)(reader *r, json_t *json);
    } lists[] = {{"ranges", read_range},
                 {"tables", read_table},
                 {"codes", read_codes},
                 {"columns", read_column}};
    reader r = {graph, .left = size};
    r.next = arrays;
    bool valid = true;
    for (size_t l = 0; l < ERGO_COUNT(lists); l++) {
        const json_t *list = json_object_get(json, lists[l].name);
        valid &= json_array_size(list) <= ERGO_MAX_RELATIONS;
        for (size_t i = 0; valid && i < json_array_size(list); i++)
            valid = lists[l].read(&r, json_array_get(list, i)) && !graph->arena.failed;
    }
    valid = valid && graph->packed.tables.count &&
            ergo_packed_number(&graph->packed, ergo_names_count(&graph->terms)) &&
            graph->packed.rows <= graph->mapped_bytes &&
            graph->packed.numbers <= TERMS_PER_BYTE * graph->mapped_bytes;
    ERGO_EACH (column, graph->packed.columns)
        valid = valid && has_valid_terms(graph, column);
    ERGO_EACH (table, graph->packed.tables)
        valid = valid && has_valid_key(graph, table);
    return valid;
}
