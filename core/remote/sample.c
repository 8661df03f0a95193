#include "core/remote/sample.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/clock.h"
#include "core/english/nouns.h"
#include "core/english/words.h"
#include "core/remote/cells.h"

enum {
    SAMPLE_CELLS = 40000, /* Shared out among the tables. */
    LEAST_ROWS = 100,
    MOST_ROWS = 1000,
    GROWTH = 4, /* Rows that others point at may make a sample so many times larger. */
    FEW_VALUES = 300,
    LINK_DEPTH = 3,
    STATEMENT_SECONDS = 30,
    SEARCH_SECONDS = 120, /* For all the passes over whole tables, which are only a help. */
};

typedef struct {
    ergo_live *live;
    ergo_arena scratch;
    size_t rows;
    double search_deadline;
} sampler;

ergo_patience ergo_opening_patience(void)
{
    return (ergo_patience){.deadline = ergo_now() + STATEMENT_SECONDS};
}

static ergo_patience search_patience(const sampler *s)
{
    return (ergo_patience){.deadline =
                               ERGO_MIN(ergo_opening_patience().deadline, s->search_deadline)};
}

static ergo_names values_of(ergo_arena *arena, const ergo_sample *sample, uint32_t column)
{
    ergo_names values = {0};
    ERGO_EACH (row, sample->rows)
        if ((*row)[column])
            ergo_names_add(arena, &values, (*row)[column], strlen((*row)[column]));
    return values;
}

/* Keep those of the rows that bring the column a new value. */
static void add_new(ergo_live *live, size_t t, uint32_t column, const ergo_text_rows *rows)
{
    const ergo_live_table *table = &live->catalogue.tables.items[t];
    ergo_arena arena = {0};
    ergo_names values = values_of(&arena, &live->samples[t], column);
    ERGO_EACH (row, *rows) {
        const char *value = (*row)[column];
        const uint32_t before = ergo_names_count(&values);
        if (!value || ergo_names_add(&arena, &values, value, strlen(value)) != before)
            continue;
        const char **kept = ERGO_NEW(&live->arena, const char *, table->columns.count);
        for (size_t c = 0; kept && c < table->columns.count; c++)
            kept[c] = (*row)[c] ? ergo_arena_format(&live->arena, "%s", (*row)[c]) : NULL;
        if (kept)
            ERGO_PUSH(&live->arena, &live->samples[t].rows, kept);
    }
    live->arena.failed |= arena.failed;
    ergo_arena_free(&arena);
}

static ergo_status take_first_rows(sampler *s, size_t t, ergo_error *err)
{
    ergo_live *live = s->live;
    ergo_live_table *table = &live->catalogue.tables.items[t];
    ergo_sample *sample = &live->samples[t];
    const ergo_patience patience = ergo_opening_patience();
    ERGO_TRY(ergo_sample_fetch(
        live, patience, table,
        ergo_sample_sql(&s->scratch, table,
                        ergo_arena_format(&s->scratch, "TRUE LIMIT %zu", s->rows)),
        (ergo_parameters){0}, &live->arena, &sample->rows, err));
    sample->is_whole = sample->rows.count < s->rows;
    ergo_text_rows beyond = {0};
    const char *sql = ergo_arena_format(&s->scratch, "SELECT 1 FROM %s OFFSET %d LIMIT 1",
                                        table->sql, ERGO_LARGE_TABLE_ROWS);
    if (!sample->is_whole)
        table->is_large = ergo_database_fetch(live->database, patience, sql, (ergo_parameters){0},
                                              &s->scratch, &beyond, err) != ERGO_OK ||
                          beyond.count;
    return ERGO_OK;
}

/* A row for each of the column's values, up to one more than FEW_VALUES. Where a large table has no
 * key to find them by, one row is made up for each: it never reaches an answer. */
static ergo_status fetch_values(sampler *s, size_t t, uint32_t c, ergo_patience patience,
                                ergo_text_rows *rows, ergo_error *err)
{
    ergo_arena *arena = &s->scratch;
    const ergo_live_table *table = &s->live->catalogue.tables.items[t];
    const ergo_live_column *key =
        table->key == ERGO_NONE ? NULL : &table->columns.items[table->key];
    const char *value = ergo_live_value(arena, &table->columns.items[c], "t");
    if (!key && !table->is_large)
        return ergo_sample_fetch(
            s->live, patience, table,
            ergo_arena_format(arena, "SELECT DISTINCT ON (%s) %s FROM %s AS t LIMIT %d", value,
                              ergo_sample_columns(arena, table), table->sql, FEW_VALUES + 1),
            (ergo_parameters){0}, arena, rows, err);
    ergo_text_rows found = {0};
    const char *chosen = key ? ergo_arena_format(arena, "min(%s)", ergo_live_value(arena, key, "t"))
                             : ergo_arena_format(arena, "left((%s)::text, %d)", value, UINT8_MAX);
    const char *sql = ergo_arena_format(arena, "SELECT %s FROM %s AS t GROUP BY %s LIMIT %d",
                                        chosen, table->sql, value, FEW_VALUES + 1);
    ERGO_TRY(ergo_database_fetch(s->live->database, patience, sql, (ergo_parameters){0}, arena,
                                 &found, err));
    ergo_names keys = {0};
    ERGO_EACH (it, found) {
        const char **row = key ? NULL : ERGO_NEW(arena, const char *, table->columns.count);
        if (key && **it)
            ergo_names_add(arena, &keys, **it, strlen(**it));
        if (!row)
            continue;
        row[c] = **it && strlen(**it) < UINT8_MAX ? **it : NULL;
        ergo_sample_tidy(arena, table, row);
        ERGO_PUSH(arena, rows, row);
    }
    return key ? ergo_sample_fetch_keys(s->live, patience, table, table->key, &keys, arena, rows,
                                        err)
               : ergo_arena_check(arena, err);
}

/* That a column is sometimes empty bears on how a question is read: "not shipped yet". It is not
 * worth a pass over a large table for each column. */
static ergo_status find_gap(sampler *s, size_t t, uint32_t c, ergo_error *err)
{
    const ergo_live_table *table = &s->live->catalogue.tables.items[t];
    ergo_sample *sample = &s->live->samples[t];
    bool is_known = table->columns.items[c].is_filled;
    ERGO_EACH (row, sample->rows)
        is_known |= !(*row)[c];
    const char *test =
        ergo_arena_format(&s->scratch, "t.%s IS NULL LIMIT 1", table->columns.items[c].sql);
    return is_known || table->is_large
               ? ERGO_OK
               : ergo_sample_fetch(s->live, search_patience(s), table,
                                   ergo_sample_sql(&s->scratch, table, test), (ergo_parameters){0},
                                   &s->live->arena, &sample->rows, err);
}

/* A column that the first rows leave empty gets a few that do not; one with few values gets all. */
static ergo_status complete_column(sampler *s, size_t t, uint32_t c, ergo_error *err)
{
    ergo_live_table *table = &s->live->catalogue.tables.items[t];
    ergo_live_column *column = &table->columns.items[c];
    ERGO_TRY(find_gap(s, t, c, err));
    const ergo_names values = values_of(&s->scratch, &s->live->samples[t], c);
    const size_t count = ergo_names_count(&values);
    const ergo_patience patience = search_patience(s);
    ergo_text_rows rows = {0};
    if (!count) {
        ERGO_TRY(ergo_sample_fetch(
            s->live, patience, table,
            ergo_sample_sql(&s->scratch, table,
                            ergo_arena_format(&s->scratch, "t.%s IS NOT NULL LIMIT %d", column->sql,
                                              LEAST_ROWS)),
            (ergo_parameters){0}, &s->scratch, &rows, err));
        add_new(s->live, t, c, &rows);
        if (!rows.count)
            return ERGO_OK;
        rows.count = 0;
    }
    if ((column->type->kind != ERGO_STRING && column->type->kind != ERGO_BOOLEAN) ||
        column->hidden || column->is_unique || count > ERGO_MIN(s->rows / 2, (size_t)FEW_VALUES))
        return ERGO_OK;
    ERGO_TRY(fetch_values(s, t, c, patience, &rows, err));
    column->has_few_values = rows.count <= FEW_VALUES;
    if (column->has_few_values)
        add_new(s->live, t, c, &rows);
    return ERGO_OK;
}

ergo_status ergo_sample_keys(ergo_live *live, size_t table, uint32_t column, const ergo_names *keys,
                             ergo_error *err)
{
    ergo_arena arena = {0};
    ergo_text_rows rows = {0};
    const ergo_status status =
        ergo_sample_fetch_keys(live, ergo_opening_patience(), &live->catalogue.tables.items[table],
                               column, keys, &arena, &rows, err);
    add_new(live, table, column, &rows);
    ergo_arena_free(&arena);
    return status;
}

/* Add the rows of another table whose `target` the sample's cells in `column` point at. */
static ergo_status follow(sampler *s, size_t t, uint32_t column, size_t other, uint32_t target,
                          ergo_error *err)
{
    const ergo_sample *to = &s->live->samples[other];
    if (to->is_whole)
        return ERGO_OK;
    const ergo_names held = values_of(&s->scratch, to, target);
    ergo_names keys = {0};
    ERGO_EACH (row, s->live->samples[t].rows) {
        const char *key = (*row)[column];
        const size_t count = ergo_names_count(&keys);
        if (key && ergo_names_find(&held, key, strlen(key)) == ERGO_NONE &&
            (count < LEAST_ROWS / GROWTH || to->rows.count + count < GROWTH * s->rows))
            ergo_names_add(&s->scratch, &keys, key, strlen(key));
    }
    const ergo_status status = ergo_sample_keys(s->live, other, target, &keys, err);
    return status == ERGO_TIMED_OUT ? ERGO_OK : status;
}

/* A link over several columns needs only some rows at both of its ends. */
static ergo_status follow_jointly(sampler *s, size_t t, const ergo_live_link *link, ergo_error *err)
{
    const ergo_live_table *tables[] = {&s->live->catalogue.tables.items[t],
                                       &s->live->catalogue.tables.items[link->table]};
    ergo_sample *to = &s->live->samples[link->table];
    const char *test = "TRUE";
    ergo_parameters parameters = {0};
    const char **row = NULL;
    ERGO_EACH (it, s->live->samples[t].rows) {
        bool is_filled = !row;
        ERGO_EACH (c, link->columns)
            is_filled &= (*it)[*c] != NULL;
        row = is_filled ? *it : row;
    }
    for (size_t i = 0; row && i < link->columns.count; i++) {
        const ergo_live_column *target = &tables[1]->columns.items[link->targets.items[i]];
        ERGO_PUSH(&s->scratch, &parameters,
                  (ergo_parameter){target->type->key_type, row[link->columns.items[i]]});
        test = ergo_arena_format(&s->scratch, "%s = $%zu AND %s",
                                 ergo_live_key(&s->scratch, target, "t"), i + 1, test);
    }
    bool is_held = !row;
    ERGO_EACH (it, to->rows) {
        bool is_same = row;
        for (size_t i = 0; is_same && i < link->columns.count; i++) {
            const char *cell = (*it)[link->targets.items[i]];
            is_same = cell && strcmp(cell, row[link->columns.items[i]]) == 0;
        }
        is_held |= is_same;
    }
    return is_held ? ERGO_OK
                   : ergo_sample_fetch(
                         s->live, ergo_opening_patience(), tables[1],
                         ergo_sample_sql(&s->scratch, tables[1],
                                         ergo_arena_format(&s->scratch, "%s LIMIT 1", test)),
                         parameters, &s->live->arena, &to->rows, err);
}

/* What a column that points at the table would be called: "customer id". NULL if it has no key. */
static const char *link_name(ergo_arena *arena, const ergo_live_table *table, uint32_t *key)
{
    *key = table->key != ERGO_NONE ? table->key : 0;
    if (*key >= table->columns.count || !table->columns.items[*key].type->key_type)
        return NULL;
    const char *own = ergo_english_name(arena, table->columns.items[*key].name);
    const char *noun = ergo_singular(arena, ergo_english_name(arena, table->name));
    return strchr(own, ' ') ? own : ergo_arena_format(arena, "%s %s", ergo_last_word(noun), own);
}

/* Links that are not declared are guessed from the samples, so those must hold both their ends. */
static ergo_status follow_by_name(sampler *s, size_t other, ergo_error *err)
{
    const ergo_catalogue *catalogue = &s->live->catalogue;
    uint32_t key;
    const char *name = link_name(&s->scratch, &catalogue->tables.items[other], &key);
    for (size_t t = 0; name && t < catalogue->tables.count; t++)
        for (uint32_t c = 0; c < catalogue->tables.items[t].columns.count; c++) {
            const char *label =
                ergo_english_name(&s->scratch, catalogue->tables.items[t].columns.items[c].name);
            if ((t != other || c != key) && (!strcmp(label, name) || ergo_ends_in(label, name)))
                ERGO_TRY(follow(s, t, c, other, key, err));
        }
    return ERGO_OK;
}

static ergo_status follow_links(sampler *s, size_t t, ergo_error *err)
{
    ERGO_EACH (link, s->live->catalogue.tables.items[t].links)
        ERGO_TRY(link->columns.count > 1 ? follow_jointly(s, t, link, err)
                                         : follow(s, t, link->columns.items[0], link->table,
                                                  link->targets.items[0], err));
    return s->live->samples[t].is_whole ? ERGO_OK : follow_by_name(s, t, err);
}

/* A table's own fault is a warning. If the database answers nothing at all, that is an error. */
static ergo_status excuse(sampler *s, size_t t, ergo_error *err)
{
    const ergo_error fault = *err;
    if (fault.status == ERGO_NO_MEMORY)
        return fault.status;
    ERGO_TRY(ergo_database_run(s->live->database, ergo_opening_patience(), "SELECT 1",
                               (ergo_parameters){0}, NULL, NULL, err));
    ERGO_LIVE_REMARK(s->live, warnings, "%s is left out: %s",
                     s->live->catalogue.tables.items[t].name, fault.message);
    s->live->samples[t].is_whole = true;
    return ERGO_OK;
}

static ergo_status take_all(sampler *s, ergo_error *err)
{
    ergo_live *live = s->live;
    const size_t count = live->catalogue.tables.count;
    for (size_t t = 0; t < count; t++)
        if (take_first_rows(s, t, err) != ERGO_OK)
            ERGO_TRY(excuse(s, t, err));
    s->search_deadline = ergo_now() + SEARCH_SECONDS;
    for (size_t t = 0; t < count; t++) {
        const ergo_live_table *table = &live->catalogue.tables.items[t];
        for (uint32_t c = 0; !live->samples[t].is_whole && c < table->columns.count; c++) {
            const ergo_status status =
                table->columns.items[c].is_unread ? ERGO_OK : complete_column(s, t, c, err);
            ERGO_TRY(status == ERGO_TIMED_OUT ? ERGO_OK : status);
            ergo_arena_free(&s->scratch);
        }
    }
    for (size_t i = 0; i < LINK_DEPTH * count; i++) {
        ERGO_TRY(follow_links(s, i % count, err));
        ergo_arena_free(&s->scratch);
    }
    return ergo_arena_check(&live->arena, err);
}

ergo_status ergo_take_samples(ergo_live *live, ergo_error *err)
{
    size_t columns = 1;
    ERGO_EACH (table, live->catalogue.tables)
        columns += table->columns.count;
    sampler s = {live, .rows = ERGO_MAX(ERGO_MIN(SAMPLE_CELLS / columns, (size_t)MOST_ROWS),
                                        (size_t)LEAST_ROWS)};
    live->samples = ERGO_NEW(&live->arena, ergo_sample, live->catalogue.tables.count);
    const ergo_status status = live->samples ? take_all(&s, err) : ergo_fail_memory(err);
    ergo_arena_free(&s.scratch);
    return status;
}
