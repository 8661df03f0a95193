/* A database's views are programs, and it may come from anyone. So it is opened read-only, with no
 * trust in its schema, and with a budget of steps in line with its size. */
#include "core/import/database.h"

#include <sqlite3.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/file.h"
#include "core/base/utf8.h"
#include "core/import/table.h"
#include "core/import/totals.h"
#include "core/store/literal.h"

enum { STEPS_PER_CALL = 1000, FREE_CALLS = 5000, BYTES_PER_CALL = 10, FREE_VALUE_BYTES = 1 << 16 };
enum { VERSION_AT = 18, WITH_LOG = 2 }; /* In the file's header. */

#define MAX_LOADED_BYTES ((size_t)2 << 30)

typedef struct {
    ergo_builder *builder;
    const ergo_source *source;
    sqlite3 *db;
    size_t bytes, calls_left;
} database;

static int count_steps(void *handle)
{
    database *d = handle;
    return !d->calls_left || !--d->calls_left;
}

static ergo_status refuse(const database *d, ergo_error *err)
{
    if (sqlite3_errcode(d->db) == SQLITE_NOMEM)
        return ergo_fail_memory(err);
    return ergo_fail(err, ERGO_INVALID, "%s cannot be read as a SQLite database: %s",
                     d->source->path, sqlite3_errmsg(d->db));
}

/* A database that keeps a log cannot be read without making files beside it, unless it is declared
 * unchanging. It is, when no program has it open, and so it has no log. */
static int open_path(database *d, bool keeps_log)
{
    ergo_arena arena = {0};
    ergo_chars uri = {0};
    struct stat file = {0}, log = {0};
    const bool has_log = stat(ergo_arena_format(&arena, "%s-wal", d->source->path), &log) == 0;
    d->bytes = stat(d->source->path, &file) == 0 ? (size_t)(file.st_size + log.st_size) : 0;
    ergo_chars_put(&arena, &uri, *d->source->path == '/' ? "file://" : "file:./");
    for (const char *at = d->source->path; *at; at++)
        ergo_chars_put(&arena, &uri,
                       ergo_arena_format(&arena, strchr("%?#", *at) ? "%%%02X" : "%c", *at));
    ergo_chars_put(&arena, &uri, keeps_log && !has_log ? "?immutable=1" : "");
    const int code =
        arena.failed
            ? SQLITE_NOMEM
            : sqlite3_open_v2(uri.items, &d->db,
                              SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    ergo_arena_free(&arena);
    return code;
}

static int open_bytes(database *d, ergo_chars *bytes)
{
    d->bytes = bytes->count;
    if (bytes->count > VERSION_AT + 1)
        bytes->items[VERSION_AT] = bytes->items[VERSION_AT + 1] = 1; /* Memory has no log. */
    const int code =
        sqlite3_open_v2(":memory:", &d->db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);
    return code != SQLITE_OK
               ? code
               : sqlite3_deserialize(d->db, "main", (unsigned char *)bytes->items,
                                     (sqlite3_int64)bytes->count, (sqlite3_int64)bytes->count,
                                     SQLITE_DESERIALIZE_READONLY);
}

static ergo_status open_database(database *d, ergo_stream *stream, ergo_error *err)
{
    enum { BUSY_MS = 5000 };
    const bool is_on_disk = !d->source->bytes && gzdirect(stream->file) &&
                            strcmp(stream->path, "-") != 0 && ergo_is_file(stream->path);
    if (!is_on_disk)
        ERGO_TRY(ergo_stream_drain(stream, MAX_LOADED_BYTES, err));
    const bool keeps_log =
        stream->raw.count > VERSION_AT && stream->raw.items[VERSION_AT] == WITH_LOG;
    if ((is_on_disk ? open_path(d, keeps_log) : open_bytes(d, &stream->raw)) != SQLITE_OK)
        return refuse(d, err);
    sqlite3_db_config(d->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(d->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_limit(d->db, SQLITE_LIMIT_LENGTH,
                  (int)ERGO_MIN(d->bytes + FREE_VALUE_BYTES, ERGO_MAX_LINE_BYTES));
    sqlite3_busy_timeout(d->db, BUSY_MS);
    d->calls_left = FREE_CALLS + d->bytes / BYTES_PER_CALL;
    sqlite3_progress_handler(d->db, STEPS_PER_CALL, count_steps, d);
    if (d->source->bytes) /* Else a view's sort would put a request's data on the disk. */
        sqlite3_exec(d->db, "PRAGMA temp_store = MEMORY", NULL, NULL, NULL);
    /* One transaction, so that all tables are read as they were at one moment. */
    if (sqlite3_exec(d->db, "PRAGMA cell_size_check = ON; BEGIN", NULL, NULL, NULL) != SQLITE_OK)
        return refuse(d, err);
    return ERGO_OK;
}

/* Release it with sqlite3_finalize(). NULL if it fails. */
static sqlite3_stmt *prepare(const database *d, const char *sql, const char *parameter)
{
    sqlite3_stmt *statement = NULL;
    if (sql && sqlite3_prepare_v2(d->db, sql, -1, &statement, NULL) == SQLITE_OK && parameter)
        sqlite3_bind_text(statement, 1, parameter, -1, SQLITE_STATIC);
    return statement;
}

static const char *keep_name(const database *d, const void *name)
{
    ergo_chars copy = {0};
    ergo_chars_put(&d->builder->table_arena, &copy, name ? name : "");
    if (copy.count)
        ergo_utf8_scrub(copy.items);
    return ergo_chars_text(&copy);
}

static ergo_status put_value(database *d, ergo_sheet *sheet, sqlite3_stmt *rows, int c,
                             size_t *blobs, ergo_error *err)
{
    char number[ERGO_NUMBER_BYTES];
    const int type = sqlite3_column_type(rows, c);
    *blobs += type == SQLITE_BLOB;
    if (type == SQLITE_NULL || type == SQLITE_BLOB)
        return ERGO_OK;
    if (type == SQLITE_FLOAT)
        ergo_format_number(sqlite3_column_double(rows, c), number);
    const char *text = type == SQLITE_FLOAT ? number : (const char *)sqlite3_column_text(rows, c);
    const size_t size = type == SQLITE_TEXT ? (size_t)sqlite3_column_bytes(rows, c) : 0;
    if (!text)
        return ergo_fail_memory(err);
    if (ergo_utf8_valid_prefix(text, size) < size)
        return ergo_fail(err, ERGO_INVALID, "%s:%zu: the %s is not UTF-8 text", sheet->source.path,
                         sheet->rows.count + 1, sheet->columns.items[c].name);
    d->calls_left -= ERGO_MIN(d->calls_left, size / STEPS_PER_CALL);
    sheet->columns.items[c].is_typed |= type != SQLITE_TEXT;
    ergo_sheet_put(d->builder, sheet, (size_t)c, ergo_sheet_intern(d->builder, text));
    return ERGO_OK;
}

static ergo_status fill_sheet(database *d, ergo_sheet *sheet, sqlite3_stmt *rows, ergo_error *err)
{
    const int count = sqlite3_column_count(rows);
    for (int c = 0; c < count; c++) {
        ergo_sheet_column *column = ergo_sheet_reach(d->builder, sheet, (size_t)c);
        if (!column)
            return ergo_fail_memory(err);
        column->name = keep_name(d, sqlite3_column_name(rows, c));
    }
    size_t blobs = 0;
    int code;
    while ((code = sqlite3_step(rows)) == SQLITE_ROW) {
        for (int c = 0; c < count; c++)
            ERGO_TRY(put_value(d, sheet, rows, c, &blobs, err));
        ERGO_TRY(ergo_sheet_end_row(d->builder, sheet, sheet->rows.count + 1, 0, err));
    }
    if (blobs && code == SQLITE_DONE)
        ergo_warn(d->builder, "%s: %zu cells are BLOBs, and are read as absent", sheet->source.name,
                  blobs);
    return code == SQLITE_DONE ? ERGO_OK : refuse(d, err);
}

static void read_key(const database *d, const char *name, ergo_table *table)
{
    sqlite3_stmt *parts = prepare(d, "SELECT name FROM pragma_table_info(?) WHERE pk", name);
    while (parts && sqlite3_step(parts) == SQLITE_ROW) {
        table->declared_key =
            table->declares_key ? NULL : keep_name(d, sqlite3_column_text(parts, 0));
        table->declares_key = true;
    }
    sqlite3_finalize(parts);
}

static void read_links(const database *d, const char *name, ergo_table *table)
{
    /* A link that names no columns of its target is to those of the primary key. */
    static const char sql[] =
        "SELECT seq, \"table\", \"from\", coalesce(\"to\", (SELECT name FROM "
        "pragma_table_info(f.\"table\") WHERE pk = seq + 1)) FROM pragma_foreign_key_list(?) AS f "
        "ORDER BY id DESC, seq";
    ergo_arena *arena = &d->builder->table_arena;
    sqlite3_stmt *parts = prepare(d, sql, name);
    while (parts && sqlite3_step(parts) == SQLITE_ROW) {
        if (!sqlite3_column_int(parts, 0))
            ERGO_PUSH(arena, &table->declared_links,
                      (ergo_declared_link){.table = keep_name(d, sqlite3_column_text(parts, 1))});
        if (!table->declared_links.count)
            break;
        ergo_declared_link *link = &table->declared_links.items[table->declared_links.count - 1];
        ERGO_PUSH(arena, &link->columns, keep_name(d, sqlite3_column_text(parts, 2)));
        if (sqlite3_column_type(parts, 3) != SQLITE_NULL)
            ERGO_PUSH(arena, &link->targets, keep_name(d, sqlite3_column_text(parts, 3)));
    }
    sqlite3_finalize(parts);
}

/* A view may need a function that only its own program has. Then it is left out. */
static ergo_status read_table(database *d, const char *name, bool is_stored, size_t *count,
                              ergo_error *err)
{
    ergo_builder *builder = d->builder;
    const char *shown = keep_name(d, name);
    const ergo_source source = ergo_source_within(builder, d->source, shown);
    ergo_sheet sheet = ergo_sheet_start(builder, &source, shown);
    char *sql =
        sqlite3_mprintf("SELECT * FROM main.\"%w\" %s", name, is_stored ? "NOT INDEXED" : "");
    sqlite3_stmt *rows = prepare(d, sql, NULL);
    sqlite3_free(sql);
    const size_t cells = builder->cell_count;
    const ergo_status status = rows ? fill_sheet(d, &sheet, rows, err) : refuse(d, err);
    if (status == ERGO_INVALID && !is_stored) {
        builder->cell_count = cells;
        ergo_warn(builder, "%s is left out: %s", source.name,
                  d->calls_left ? sqlite3_errmsg(d->db)
                                : "it takes too long to work out; store it as a table");
    }
    sqlite3_finalize(rows);
    if (status != ERGO_OK)
        return status == ERGO_INVALID && !is_stored ? ERGO_OK : status;
    ergo_table *table = ergo_table_add(builder, &source, sheet.name);
    if (!table)
        return ergo_fail_memory(err);
    table->is_declared = true;
    ergo_table_take_sheet(builder, table, &sheet);
    read_key(d, name, table);
    read_links(d, name, table);
    ERGO_TRY(table->declares_key ? ergo_builder_check(builder, err)
                                 : ergo_drop_totals(builder, table, err));
    *count += table->rows.count;
    return ERGO_OK;
}

typedef struct {
    const char *name;
    bool is_stored;
} listed;

static ergo_status read_tables(database *d, ergo_error *err)
{
    /* The tables behind a full-text index are called after it. */
    static const char sql[] =
        "SELECT name, rootpage > 0 FROM sqlite_schema AS t WHERE type IN ('table', 'view') AND "
        "name "
        "NOT LIKE 'sqlite\\_%' ESCAPE '\\' AND NOT EXISTS (SELECT 1 FROM sqlite_schema WHERE type "
        "= "
        "'table' AND rootpage = 0 AND t.type = 'table' AND substr(t.name, 1, length(name) + 1) = "
        "name || '_' "
        "AND substr(t.name, length(name) + 2) IN ('data', 'idx', 'content', 'docsize', 'config', "
        "'segments', 'segdir', 'stat', 'node', 'parent', 'rowid')) ORDER BY rootpage = 0, name";
    ERGO_VEC(listed) tables = {0};
    sqlite3_stmt *list = prepare(d, sql, NULL);
    int code = SQLITE_ERROR;
    while (list && (code = sqlite3_step(list)) == SQLITE_ROW) {
        const char *name = (const char *)sqlite3_column_text(list, 0);
        if (name && ergo_source_wants(d->source, name))
            ERGO_PUSH(&d->builder->scratch, &tables,
                      (listed){ergo_arena_text(&d->builder->scratch, name, strlen(name)),
                               sqlite3_column_int(list, 1)});
    }
    const ergo_status status = code == SQLITE_DONE ? ERGO_OK : refuse(d, err);
    sqlite3_finalize(list);
    ERGO_TRY(status);
    if (d->source->sheet && !tables.count)
        return ergo_fail(err, ERGO_INVALID, "%s has no table \"%.60s\"", d->source->path,
                         d->source->sheet);
    size_t rows = 0;
    for (size_t i = 0; i < tables.count; i++)
        ERGO_TRY(read_table(d, tables.items[i].name, tables.items[i].is_stored, &rows, err));
    ergo_source_record(d->builder, d->source, "sqlite", NULL, rows);
    return ERGO_OK;
}

ergo_status ergo_read_database(ergo_builder *builder, const ergo_source *source,
                               ergo_stream *stream, ergo_error *err)
{
    database d = {.builder = builder, .source = source};
    ergo_status status = open_database(&d, stream, err);
    if (status == ERGO_OK)
        status = read_tables(&d, err);
    sqlite3_close(d.db);
    return status;
}
