#include "core/import/json_rows.h"

#include <string.h>

#include "core/english/lexicon.h"
#include "core/import/formats.h"
#include "core/import/json_records.h"
#include "core/import/json_values.h"

enum { MAX_WRAPPING = 4 };

typedef struct {
    ergo_builder *builder;
    const ergo_source *source;
    size_t rows;
} reading;

bool ergo_looks_like_json(const char *text)
{
    static const char spaces[] = " \t\r\n";
    text += strspn(text, spaces);
    if (*text == '[')
        text += 1 + strspn(text + 1, spaces);
    return *text == '{' && text[1 + strspn(text + 1, spaces)] == '"';
}

static bool holds_rows(const json_t *value)
{
    const json_t *first = json_array_get(value, 0);
    return json_is_object(first) || json_is_array(first);
}

/* How many members of the object pass the test. */
static size_t count_members(json_t *object, bool (*test)(const char *key, json_t *value))
{
    size_t count = 0;
    for (void *it = json_object_iter(object); it; it = json_object_iter_next(object, it))
        count += test(json_object_iter_key(it), json_object_iter_value(it));
    return count;
}

static bool is_numbered(const char *key, json_t *value)
{
    return *key && !key[strspn(key, "0123456789")] && !json_is_object(value) &&
           !json_is_array(value);
}

/* An array of plain values, or an object of them by number, as pandas writes a column. */
static bool is_column(const char *key, json_t *value)
{
    (void)key;
    return json_is_array(value) ? json_array_size(value) && !holds_rows(value)
                                : json_object_size(value) &&
                                      count_members(value, is_numbered) == json_object_size(value);
}

static bool is_object(const char *key, json_t *value)
{
    (void)key;
    return json_is_object(value);
}

static bool is_table(const char *key, json_t *value)
{
    (void)key;
    return holds_rows(value);
}

static size_t size_of(const json_t *value)
{
    return json_array_size(value) + json_object_size(value);
}

/* The rows of an object of columns; NULL if those differ in length. Release them. */
static json_t *rows_of_columns(json_t *object, bool *failed)
{
    json_t *first = json_object_iter_value(json_object_iter(object)), *rows = json_array(), *column;
    void *place = json_object_iter(first);
    const char *name;
    for (size_t i = 0; rows && i < size_of(first);
         i++, place = json_object_iter_next(first, place)) {
        json_t *row = json_object();
        *failed |= json_array_append_new(rows, row) != 0;
        json_object_foreach(object, name, column)
        {
            json_t *cell = place ? json_object_get(column, json_object_iter_key(place))
                                 : json_array_get(column, i);
            if (!cell || size_of(column) != size_of(first) || *failed) {
                json_decref(rows);
                return NULL;
            }
            *failed |= json_object_set(row, name, cell) != 0;
        }
    }
    return rows;
}

/* The rows of an object of records, each with its name as "key". Release them. */
static json_t *rows_of_records(json_t *object, bool *failed)
{
    json_t *rows = json_array(), *record;
    const char *key;
    json_object_foreach(object, key, record)
    {
        json_t *row = json_pack("{ss}", json_object_get(record, "key") ? "record" : "key", key);
        *failed |= json_object_update(row, record) != 0;
        *failed |= json_array_append_new(rows, row) != 0;
    }
    return rows;
}

/* `name` is NULL for that of the file. `header` may be the names of the cells of rows that are
 * arrays.
 */
static ergo_status add_array(reading *r, json_t *rows, json_t *header, const char *name,
                             ergo_error *err)
{
    if (name && !ergo_source_wants(r->source, name))
        return ERGO_OK;
    const ergo_source source = name ? ergo_source_within(r->builder, r->source, name) : *r->source;
    name = name ? ergo_arena_text(&r->builder->table_arena, name, strlen(name))
                : ergo_path_stem(&r->builder->table_arena, r->source->name);
    ergo_collector *collector = ergo_collector_start(r->builder, &source, name);
    if (!collector)
        return ergo_fail_memory(err);
    if (json_is_array(header) && json_is_array(json_array_get(rows, 0)))
        ERGO_TRY(ergo_collect(collector, header, 0, err));
    for (size_t i = 0; i < json_array_size(rows); i++)
        ERGO_TRY(ergo_collect(collector, json_array_get(rows, i), i + 1, err));
    return ergo_collector_end(collector, &r->rows, err);
}

/* Whether most of the first record's members are in the second. */
static bool are_alike(json_t *object)
{
    void *it = json_object_iter(object);
    json_t *first = json_object_iter_value(it),
           *second = json_object_iter_value(json_object_iter_next(object, it));
    size_t shared = 0;
    for (it = json_object_iter(first); it; it = json_object_iter_next(first, it))
        shared += json_object_get(second, json_object_iter_key(it)) != NULL;
    return shared && 2 * shared >= json_object_size(first);
}

/* Find the tables in an object that is the whole file: {"orders": [...], "customers": [...]}. */
static ergo_status add_wrapped(reading *r, json_t *object, const char *name, size_t depth,
                               bool *found, ergo_error *err)
{
    const size_t size = json_object_size(object);
    bool failed = false;
    json_t *rows = size > 1 && count_members(object, is_column) == size
                       ? rows_of_columns(object, &failed)
                   : size > 1 && count_members(object, is_object) == size && are_alike(object)
                       ? rows_of_records(object, &failed)
                       : NULL;
    if (rows || failed) {
        const ergo_status status =
            failed ? ergo_fail_memory(err) : add_array(r, rows, NULL, name, err);
        json_decref(rows);
        *found = true;
        return status;
    }
    const bool has_one = count_members(object, is_table) <= 1;
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        const char *own = has_one && !*found && ergo_word_is(key, ERGO_WORD_ROWS) ? name : key;
        bool holds_tables = holds_rows(value);
        if (holds_tables)
            ERGO_TRY(add_array(r, value, json_object_get(object, "columns"), own, err));
        else if (json_is_object(value) && depth < MAX_WRAPPING)
            ERGO_TRY(add_wrapped(r, value, own, depth + 1, &holds_tables, err));
        *found |= holds_tables;
    }
    return ERGO_OK;
}

static ergo_status add_document(reading *r, json_t *object, bool *is_read, ergo_error *err)
{
    if (json_object_get(object, "@context"))
        return ergo_refuse_format(r->builder, r->source, ergo_foreign_by_name("other.jsonld"), err);
    const bool describes = json_object_get(object, "$schema") ||
                           json_is_string(json_object_get(
                               json_array_get(json_object_get(object, "resources"), 0), "path"));
    if (!describes || !r->source->is_found)
        ERGO_TRY(add_wrapped(r, object, NULL, 0, is_read, err));
    if (*is_read && count_members(object, is_table) < json_object_size(object))
        ergo_note(r->builder, "%s: what lies outside its arrays of rows is not read",
                  r->source->name);
    if (*is_read || !r->source->is_found)
        return ERGO_OK;
    ergo_warn(r->builder, "%s is not read: it holds no array of rows", r->source->name);
    return ERGO_OK;
}

/* Take what follows an item of the file's array. *more is whether another comes. */
static ergo_status take_separator(ergo_stream *stream, bool *more, ergo_error *err)
{
    char next;
    ERGO_TRY(ergo_json_peek(stream, &next, err));
    if (next != ',' && next != ']')
        return ergo_fail(err, ERGO_INVALID, "%s:%zu: not valid JSON: %s", stream->path,
                         stream->line + 1,
                         next ? "\",\" or \"]\" must follow an item"
                              : "the array has no end, so the file may be cut short");
    stream->at++;
    *more = next == ',';
    return ERGO_OK;
}

static ergo_status collect_next(ergo_stream *stream, ergo_collector *collector, ergo_error *err)
{
    json_t *value;
    const size_t line = stream->line + 1;
    ERGO_TRY(ergo_json_take(stream, &value, err));
    const ergo_status status = ergo_collect(collector, value, line, err);
    json_decref(value);
    return status;
}

static ergo_status collect_array(ergo_stream *stream, ergo_collector *collector, ergo_error *err)
{
    stream->at++;
    for (bool more = true; more;) {
        char next;
        ERGO_TRY(ergo_json_peek(stream, &next, err));
        if (next && next != ']')
            ERGO_TRY(collect_next(stream, collector, err));
        ERGO_TRY(take_separator(stream, &more, err));
    }
    return ERGO_OK;
}

/* An object alone in its file may wrap tables. *is_read is set if that is all there is to do. */
static ergo_status read_first_object(reading *r, ergo_stream *stream, ergo_collector *collector,
                                     bool *is_read, ergo_error *err)
{
    json_t *object;
    char next = 0;
    const size_t line = stream->line + 1;
    ERGO_TRY(ergo_json_take(stream, &object, err));
    ergo_status status = ergo_json_peek(stream, &next, err);
    if (status == ERGO_OK && !next)
        status = add_document(r, object, is_read, err);
    *is_read |= !next && r->source->is_found;
    if (status == ERGO_OK && !*is_read)
        status = ergo_collect(collector, object, line, err);
    json_decref(object);
    return status;
}

ergo_status ergo_read_json(ergo_builder *builder, const ergo_source *source, ergo_stream *stream,
                           ergo_error *err)
{
    reading r = {.builder = builder, .source = source};
    ergo_collector *collector = ergo_collector_start(builder, source, NULL);
    if (!collector)
        return ergo_fail_memory(err);
    const bool has_lines = ergo_has_extension(source->path, "jsonl ndjson");
    bool is_read = false;
    char next;
    ERGO_TRY(ergo_json_peek(stream, &next, err));
    if (next == '{' && !has_lines)
        ERGO_TRY(read_first_object(&r, stream, collector, &is_read, err));
    for (bool is_first = true; !is_read; is_first = false) {
        ERGO_TRY(ergo_json_peek(stream, &next, err));
        if (!next)
            break;
        const bool is_whole_file =
            next == '[' &&
            (!has_lines || (is_first && ergo_looks_like_json(stream->text.items + stream->at)));
        ERGO_TRY(is_whole_file ? collect_array(stream, collector, err)
                               : collect_next(stream, collector, err));
    }
    ERGO_TRY(ergo_collector_end(collector, &r.rows, err));
    if (r.rows || !is_read)
        ergo_source_record(builder, source, "json", stream->encoding, r.rows);
    return ERGO_OK;
}
