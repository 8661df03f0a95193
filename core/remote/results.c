#include "core/remote/results.h"

#include <stdlib.h>
#include <string.h>

#include "core/remote/cells.h"

typedef struct {
    ergo_remote_run *run;
    ergo_statement statement;
    bool only_counts;
} receiver;

static ergo_value thing_of(ergo_arena *arena, const char *label, const char *id)
{
    ergo_chars both = {0};
    ergo_chars_add(arena, &both, label, strlen(label) + 1);
    ergo_chars_put(arena, &both, id);
    ergo_value thing = ergo_string(arena->failed ? "\0" : both.items);
    thing.kind = ERGO_NODE;
    return thing;
}

const char *ergo_thing_id(const ergo_graph *graph, ergo_value thing)
{
    return thing.term == ERGO_NONE ? thing.text + strlen(thing.text) + 1
                                   : ergo_graph_term(graph, thing.term).id;
}

ergo_value ergo_cell_kept(ergo_arena *arena, ergo_value cell)
{
    if (cell.kind == ERGO_NODE)
        return thing_of(arena, cell.text, cell.text + strlen(cell.text) + 1);
    if (cell.kind == ERGO_STRING)
        cell.text = ergo_arena_text(arena, cell.text, strlen(cell.text));
    return cell;
}

static ergo_value read_thing(ergo_arena *arena, const ergo_graph *graph, uint32_t class,
                             const char *key, const char *label)
{
    const char *name = graph->classes.items[class].caption.id;
    ERGO_EACH (table, graph->catalogue->tables)
        if (table->key != ERGO_NONE && strcmp(table->name, name) == 0)
            key = ergo_key_text(arena, table->columns.items[table->key].type, key);
    return thing_of(arena, label ? label : key, ergo_arena_format(arena, "%s/%s", name, key));
}

static ergo_status take_row(void *context, const char *const *texts, size_t count, ergo_error *err)
{
    const receiver *r = context;
    ergo_remote_run *run = r->run;
    ergo_arena arena = {0};
    ergo_value cells[ERGO_MAX_TABLE_COLUMNS];
    for (size_t c = 0; c < run->operation->width; c++)
        cells[c] = ergo_missing();
    run->total = strtoull(texts[count - 1], NULL, 10);
    ERGO_EACH (field, r->statement.fields) {
        if (*texts)
            cells[field->column] =
                field->kind == ERGO_NODE
                    ? read_thing(&arena, run->graph, field->class, texts[0], texts[1])
                    : ergo_cell_value(field->kind, field->period, *texts);
        texts += 1 + (field->kind == ERGO_NODE);
    }
    if (!r->only_counts && !arena.failed)
        run->take(run->context, cells);
    run->arena->failed |= arena.failed;
    ergo_arena_free(&arena);
    return ergo_arena_check(run->arena, err);
}

const char *ergo_repeats_sql(ergo_arena *arena, const ergo_live_table *table,
                             const ergo_u32s *columns, bool is_key)
{
    const char *list = "", *lacks = "";
    ERGO_EACH (c, *columns) {
        const char *cell = ergo_live_key(arena, &table->columns.items[*c], "t");
        list = ergo_arena_format(arena, "%s%s%s", list, *list ? ", " : "", cell);
        lacks = ergo_arena_format(arena, "%s%s%s IS NULL", lacks, *lacks ? " OR " : "", cell);
    }
    return ergo_arena_format(arena, "SELECT 1 FROM %s AS t GROUP BY %s HAVING count(*) > 1 %s (%s)",
                             table->sql, list, is_key ? "OR" : "AND NOT", lacks);
}

/* With a key that repeats, a join would count rows twice. */
static ergo_status check_keys(ergo_remote_run *run, uint32_t t, ergo_arena *scratch,
                              ergo_error *err)
{
    const ergo_live *live = ergo_live_of(run->graph);
    const ergo_live_table *table = &live->catalogue.tables.items[t];
    if (!table->repeats_sql || ergo_u32s_has(run->checked, t))
        return ERGO_OK;
    ergo_text_rows repeats = {0};
    ERGO_TRY(ergo_database_fetch(live->database, run->patience,
                                 ergo_arena_format(scratch, "%s LIMIT 1", table->repeats_sql),
                                 (ergo_parameters){0}, scratch, &repeats, err));
    if (repeats.count)
        return ergo_fail(err, ERGO_UNAVAILABLE,
                         "a column of %s that told its rows apart no longer does; mend the rows, "
                         "or send ergo SIGHUP",
                         table->name);
    ERGO_PUSH(run->arena, run->checked, t);
    ergo_u32s_make_set(run->checked);
    return ERGO_OK;
}

static ergo_status fetch_page(receiver *r, ergo_arena *scratch, size_t offset, size_t count,
                              ergo_error *err)
{
    const char *sql = ergo_arena_format(scratch, "%s\nLIMIT %zu OFFSET %zu", r->statement.text,
                                        ERGO_MIN(count, (size_t)INT64_MAX), offset);
    ERGO_TRY(ergo_arena_check(scratch, err));
    return ergo_database_run(ergo_live_of(r->run->graph)->database, r->run->patience, sql,
                             r->statement.parameters, take_row, r, err);
}

static ergo_status run_in(ergo_remote_run *run, ergo_arena *scratch, ergo_error *err)
{
    receiver r = {.run = run};
    if (!ergo_statement_write(scratch, run->graph, run->operation, &r.statement)) {
        ERGO_TRY(ergo_arena_check(scratch, err));
        return ergo_fail(err, ERGO_TOO_LONG,
                         "the plan cannot be one SQL statement: it is too large, or it names a row "
                         "of a table with no key, a date before the year 1, or what is no table's");
    }
    run->is_ordered = r.statement.is_ordered;
    ERGO_EACH (t, r.statement.tables)
        ERGO_TRY(check_keys(run, *t, scratch, err));
    ERGO_TRY(fetch_page(&r, scratch, run->offset, run->count, err));
    r.only_counts = true; /* A page past the end has no row to say how many there are. */
    return run->offset && !run->total ? fetch_page(&r, scratch, 0, 1, err) : ERGO_OK;
}

ergo_status ergo_run_remotely(ergo_remote_run *run, ergo_error *err)
{
    ergo_arena scratch = {0};
    const ergo_status status = run_in(run, &scratch, err);
    ergo_arena_free(&scratch);
    return status;
}

ergo_cost ergo_remote_cost(const ergo_graph *graph, const ergo_operation *operation)
{
    ergo_arena arena = {0};
    ergo_statement statement;
    bool found = false;
    const bool is_sql = ergo_statement_write(&arena, graph, operation, &statement);
    ERGO_EACH (t, statement.tables)
        found |= graph->catalogue->tables.items[*t].is_large;
    ergo_arena_free(&arena);
    return !is_sql ? ERGO_CANNOT_BE_SQL : found ? ERGO_READS_LARGE_TABLE : ERGO_READS_LITTLE;
}
