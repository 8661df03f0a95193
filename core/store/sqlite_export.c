/* The database is made in memory, and its bytes are written as any other file's are. */
#include "core/store/sqlite_export.h"

#include <sqlite3.h>
#include <string.h>

#include "core/base/file.h"
#include "core/store/number.h"
#include "core/store/relational.h"

#define FORMAT(...) ergo_arena_format(&e->arena, __VA_ARGS__)
#define QUOTE(name) ergo_db_quote(&e->arena, name)

/* Fields of SQLite's header. It adds 1 to the count of changes with each write to the file. */
enum {
    CHANGES_AT = 24,
    JOURNAL_AT = 18,
    APPLICATION_AT = 68,
    VALID_FOR_AT = 92,
    HEADER_BYTES = 100
};
static const unsigned char application[4] = "ergo", unchanged[4] = {0, 0, 0, 1};

typedef struct {
    const ergo_graph *graph;
    const char *const *views;
    ergo_arena arena;
    ergo_db layout;
    sqlite3 *db;
    int code; /* SQLite's, from the first call that failed. */
    unsigned char *bytes;
    sqlite3_int64 size;
} exporter;

static void note(exporter *e, int code)
{
    e->code = e->code == SQLITE_OK && code != SQLITE_DONE ? code : e->code;
}

static void execute(exporter *e, const char *statement)
{
    if (e->code == SQLITE_OK)
        note(e, sqlite3_exec(e->db, statement, NULL, NULL, NULL));
}

/* A column of several kinds has no type, so that SQLite turns none into another. */
static const char *type_of(const ergo_graph *graph, const ergo_db_column *column)
{
    const ergo_kinds numeric = ERGO_KIND(ERGO_NUMBER) | ERGO_KIND(ERGO_DURATION);
    if (column->target && column->relation == ERGO_NONE)
        return type_of(graph, column->target);
    switch (column->holds) {
    case ERGO_HOLDS_LINKS:
        return type_of(graph, column->target);
    case ERGO_HOLDS_ROW_NUMBERS:
        return " INTEGER";
    case ERGO_HOLDS_LABELS:
        return " TEXT";
    case ERGO_HOLDS_VALUES:
        break;
    }
    const ergo_kinds kinds =
        column->relation == ERGO_NONE ? 0 : graph->relations.items[column->relation].kinds;
    return kinds & (kinds - 1)                ? ""
           : kinds & numeric                  ? " NUMERIC"
           : kinds == ERGO_KIND(ERGO_BOOLEAN) ? " BOOLEAN"
                                              : " TEXT";
}

static const char *definition(exporter *e, const ergo_db_column *column)
{
    const ergo_db_column *target = column->target;
    const bool can_refer = target && strcmp(target->name, "rowid") != 0;
    return FORMAT(
        "%s%s%s%s", QUOTE(column->name), type_of(e->graph, column),
        column == column->table->id ? " PRIMARY KEY" : "",
        can_refer ? FORMAT(" REFERENCES %s (%s)", QUOTE(target->table->name), QUOTE(target->name))
                  : "");
}

static int bind_cell(sqlite3_stmt *insert, int at, ergo_value cell)
{
    char buffer[ERGO_FORMATTED_BYTES];
    switch ((ergo_term_kind)cell.kind) {
    case ERGO_NUMBER:
    case ERGO_DURATION:
        cell = ergo_amount_of(cell);
        return cell.scale ? sqlite3_bind_double(insert, at, ergo_number_to_double(cell))
                          : sqlite3_bind_int64(insert, at, cell.digits);
    case ERGO_BOOLEAN:
        return sqlite3_bind_int64(insert, at, cell.truth);
    case ERGO_NODE:
    case ERGO_DATE:
    case ERGO_STRING:
    case ERGO_TIME:
        // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant.
        return sqlite3_bind_text(insert, at, ergo_value_format(cell, buffer), -1, SQLITE_TRANSIENT);
    case ERGO_MISSING:
        break;
    }
    return sqlite3_bind_null(insert, at);
}

/* A row of a table that has a class is `terms[0]`. One that only joins is the two that it joins. */
static void insert_row(exporter *e, sqlite3_stmt *insert, const ergo_db_table *table,
                       const uint32_t terms[2])
{
    for (size_t c = 0; c < table->columns.count; c++) {
        const ergo_db_column *column = table->columns.items[c];
        const bool is_end = column == table->ends[0] || column == table->ends[1];
        const ergo_value cell =
            table->class != ERGO_NONE ? ergo_db_cell(e->graph, column, terms[0])
            : is_end ? ergo_db_cell(e->graph, column->target, terms[column == table->ends[1]])
                     : ergo_missing();
        note(e, bind_cell(insert, (int)c + 1, cell));
    }
    note(e, sqlite3_step(insert));
    note(e, sqlite3_reset(insert));
}

static void insert_rows(exporter *e, sqlite3_stmt *insert, const ergo_db_table *table)
{
    const bool only_joins = table->class == ERGO_NONE;
    if (only_joins && table->hop == ERGO_NONE)
        return;
    const ergo_u32s *rows =
        &e->graph->classes.items[only_joins ? table->ends[0]->target->table->class : table->class]
             .members;
    for (size_t i = 0; i < rows->count && e->code == SQLITE_OK; i++) {
        const ergo_edges ends =
            only_joins ? ergo_graph_edges(e->graph, rows->items[i], ergo_role(table->hop, false))
                       : (ergo_edges){.count = 1};
        for (size_t end = 0; end < ends.count; end++)
            insert_row(e, insert, table, (uint32_t[]){rows->items[i], ergo_edges_end(ends, end)});
    }
}

static void add_table(exporter *e, const ergo_db_table *table)
{
    ergo_chars columns = {0}, places = {0};
    for (size_t c = 0; c < table->columns.count; c++) {
        ergo_chars_put(&e->arena, &columns,
                       FORMAT("%s\n  %s", c ? "," : "", definition(e, table->columns.items[c])));
        ergo_chars_put(&e->arena, &places, c ? ", ?" : "?");
    }
    /* A table must have a column, though all of its own are hidden. */
    const char *name = QUOTE(table->name);
    execute(e, FORMAT("CREATE TABLE %s (%s)", name,
                      columns.count ? columns.items : "rowid INTEGER PRIMARY KEY"));
    sqlite3_stmt *insert = NULL;
    if (e->code == SQLITE_OK)
        note(e, sqlite3_prepare_v2(e->db,
                                   FORMAT("INSERT INTO %s VALUES (%s)", name,
                                          places.count ? places.items : "NULL"),
                                   -1, &insert, NULL));
    if (insert)
        insert_rows(e, insert, table);
    sqlite3_finalize(insert);
    for (size_t c = 0; c < table->columns.count; c++) {
        const ergo_db_column *column = table->columns.items[c];
        if (!column->target)
            continue;
        const char *index = ergo_db_unique(&e->arena, &e->layout.taken,
                                           FORMAT("by %s.%s", table->name, column->name));
        execute(e, FORMAT("CREATE INDEX %s ON %s (%s)", QUOTE(index), name, QUOTE(column->name)));
    }
}

static void write_bytes(FILE *file, const void *context)
{
    const exporter *e = context;
    fwrite(e->bytes, 1, (size_t)e->size, file);
}

static ergo_status write_database(exporter *e, const char *path, ergo_error *err)
{
    if (!ergo_db_describe(&e->arena, e->graph, &e->layout))
        return ergo_fail_memory(err);
    if (!e->layout.count)
        return ergo_fail(err, ERGO_INVALID,
                         "the graph has no tables; without --sqlite it is exported as N-Triples");
    note(e, sqlite3_open(":memory:", &e->db));
    execute(e, "BEGIN");
    for (size_t t = 0; t < e->layout.count; t++)
        add_table(e, &e->layout.tables[t]);
    /* One whose brackets are too deep for SQLite is left out, as a plan's `sql` would fail. */
    for (const char *const *view = e->views; view && *view && e->code == SQLITE_OK; view++) {
        const int code = sqlite3_exec(e->db, *view, NULL, NULL, NULL);
        note(e, code == SQLITE_ERROR ? SQLITE_OK : code);
    }
    execute(e, "COMMIT");
    ERGO_TRY(ergo_arena_check(&e->arena, err));
    if (e->code != SQLITE_OK)
        return ergo_fail(err, ERGO_IO, "cannot write %s: %s", path, sqlite3_errmsg(e->db));
    e->bytes = sqlite3_serialize(e->db, "main", &e->size, 0);
    if (!e->bytes)
        return ergo_fail(
            err, ERGO_NO_MEMORY,
            "cannot write %s: its %lld MiB do not fit in memory, or pass the limit of 2,047", path,
            e->size >> 20);
    memcpy(e->bytes + APPLICATION_AT, application, sizeof application);
    memcpy(e->bytes + CHANGES_AT, unchanged, sizeof unchanged);
    memcpy(e->bytes + VALID_FOR_AT, unchanged, sizeof unchanged);
    return ergo_file_replace(path, ergo_graph_audience(e->graph, path), write_bytes, e, err);
}

static bool may_replace(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0 || (S_ISREG(info.st_mode) && !info.st_size))
        return true;
    unsigned char header[HEADER_BYTES] = {0};
    FILE *file = S_ISREG(info.st_mode) ? fopen(path, "rbe") : NULL;
    const bool was_read = file && fread(header, sizeof header, 1, file) == 1;
    if (file)
        fclose(file);
    return was_read && memcmp(header, "SQLite format 3", sizeof "SQLite format 3") == 0 &&
           header[JOURNAL_AT] == 1 && /* With a write-ahead log, changes are not counted. */
           memcmp(header + APPLICATION_AT, application, sizeof application) == 0 &&
           memcmp(header + CHANGES_AT, unchanged, sizeof unchanged) == 0;
}

ergo_status ergo_graph_export_sqlite(const ergo_graph *graph, const char *const *views,
                                     const char *path, ergo_error *err)
{
    if (!may_replace(path))
        return ergo_fail(
            err, ERGO_IO,
            "%s is there already, and is not an export as ergo left it; choose another name", path);
    exporter e = {.graph = graph, .views = views};
    const ergo_status status = write_database(&e, path, err);
    sqlite3_free(e.bytes);
    sqlite3_close(e.db);
    ergo_arena_free(&e.arena);
    return status;
}
