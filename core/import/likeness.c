#include "core/import/likeness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/store/number.h"

static uint64_t hash_text(const char *text)
{
    return ergo_hash(0, text, strlen(text));
}

ergo_likeness ergo_likeness_start(const ergo_table *table)
{
    ergo_likeness likeness = {.table = table};
    for (size_t c = 0; c < table->columns.count; c++)
        likeness.columns += hash_text(table->columns.items[c].label);
    return likeness;
}

/* The first digits of a number, which are the same whichever mark is the decimal one. */
static uint64_t hash_amount(const ergo_amount *amount)
{
    enum { KEPT_DIGITS = 11 };
    const double value = ergo_number_to_double(amount->number);
    if (fabs(value) < 1e-200)
        return 0;
    double digits = value * pow(10, KEPT_DIGITS - floor(log10(fabs(value)) + 1e-9));
    return (uint64_t)llround(digits);
}

/* The same whether the day or the month comes first, and in any century. */
static uint64_t hash_date(const char *iso)
{
    long parts[3] = {0};
    char *end;
    for (size_t i = 0; i < 3 && *iso; i++, iso = end + (*end != '\0'))
        parts[i] = labs(strtol(iso, &end, 10));
    return (uint64_t)(parts[0] % 100 + 100 * (parts[1] + parts[2]) + 10000 * parts[1] * parts[2]);
}

static uint64_t hash_cell(ergo_arena *arena, ergo_chars *buffer, const char *text, bool *is_amount)
{
    ergo_cell cell;
    ergo_cell_parse(text, &cell);
    *is_amount = cell.form == ERGO_CELL_NUMBER || cell.form == ERGO_CELL_MEASURE;
    if (!*text || ergo_cell_is_absent(text, true))
        return 0;
    if (*is_amount || cell.form == ERGO_CELL_CODE)
        return 1 + hash_amount(&cell.amounts[!cell.reads[0]]);
    if (cell.form == ERGO_CELL_DATE)
        return hash_date(cell.dates[!cell.reads[0]]);
    if (cell.form == ERGO_CELL_CLOCK)
        return (uint64_t)cell.clock.milliseconds;
    return hash_text(ergo_cell_fold(arena, buffer, text));
}

static void hash_rows(ergo_builder *builder, ergo_likeness *it)
{
    const ergo_table *table = it->table;
    ergo_arena arena = {0};
    ergo_chars buffer = {0};
    uint64_t(*hashes)[2] =
        it->is_hashed ? NULL : ergo_arena_array(&arena, table->rows.count, sizeof *hashes);
    for (size_t c = 0; hashes && c < table->columns.count; c++) {
        const ergo_column *column = &table->columns.items[c];
        const char *last = ergo_last_word(column->label);
        const bool identifies = ergo_is_key_word(last) || ergo_word_is(last, ERGO_WORD_DATE_PART);
        const uint64_t seed = hash_text(column->label);
        for (size_t row = 0; row < table->rows.count; row++) {
            bool is_amount;
            const uint64_t cell =
                hash_cell(&arena, &buffer, ergo_cell_text(builder, column, row), &is_amount);
            const uint64_t hash = cell ? ergo_hash(seed, &cell, sizeof cell) : 0;
            hashes[row][0] += hash;
            hashes[row][1] += identifies || !is_amount ? hash : 0;
        }
    }
    for (size_t row = 0; hashes && row < table->rows.count; row++) {
        it->rows += ergo_hash(0, &hashes[row][0], sizeof(uint64_t));
        ERGO_PUSH(&builder->table_arena, &it->things, (uint32_t)hashes[row][1]);
    }
    if (hashes)
        ergo_u32s_make_set(&it->things);
    it->is_hashed = true;
    builder->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
}

bool ergo_same_rows(ergo_builder *builder, ergo_likeness *a, ergo_likeness *b)
{
    if (a->table->rows.count != b->table->rows.count)
        return false;
    hash_rows(builder, a);
    hash_rows(builder, b);
    return a->rows == b->rows;
}

double ergo_shared_things(ergo_builder *builder, ergo_likeness *a, ergo_likeness *b)
{
    hash_rows(builder, a);
    hash_rows(builder, b);
    const ergo_u32s *fewer = a->things.count < b->things.count ? &a->things : &b->things;
    const ergo_u32s *more = fewer == &a->things ? &b->things : &a->things;
    size_t shared = 0;
    for (size_t i = 0; i < fewer->count; i++)
        shared += ergo_u32s_has(more, fewer->items[i]);
    return (double)shared / (double)ERGO_MAX(fewer->count, 1);
}

bool ergo_columns_drift(const ergo_table *a, const ergo_table *b)
{
    const ergo_table *fewer = a->columns.count < b->columns.count ? a : b,
                     *more = fewer == a ? b : a;
    bool has_all = 3 * fewer->columns.count >= 2 * more->columns.count;
    for (size_t c = 0; has_all && c < fewer->columns.count; c++)
        has_all = ergo_table_column(more, fewer->columns.items[c].name);
    return has_all;
}
