#include "core/import/texts.h"

#include <string.h>

#include "core/english/nouns.h"
#include "core/import/values.h"

enum { MANY_ROWS = 50 };

static const char capitals[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/* "NA" is Namibia or North America among other such codes, and "-" is meant beside "+". */
static void mark_absent(const ergo_builder *builder, const ergo_column *column, uint32_t *cells)
{
    size_t codes = 0, others = 0;
    bool has_plus = false;
    for (size_t i = 0; i < column->values.count; i++) {
        const char *text = ergo_value_text(builder, column, i);
        const size_t size = strspn(text, capitals);
        cells[i] = ergo_cell_is_absent(text, true) ? ERGO_NONE : cells[i];
        codes += cells[i] != ERGO_NONE && !text[size] && size >= 2 && size <= 5;
        others += cells[i] != ERGO_NONE;
        has_plus |= strcmp(text, "+") == 0;
    }
    const bool is_place = ergo_phrase_has(column->label, ERGO_WORD_PLACE_CODE_NAME);
    for (size_t i = 0; i < column->values.count; i++) {
        const char *text = cells[i] == ERGO_NONE ? ergo_value_text(builder, column, i) : "";
        const bool is_code = 2 * codes > others && (is_place || column->values.items[i].count == 1);
        if ((is_code && strcmp(text, "NA") == 0) || (has_plus && *text == '-'))
            cells[i] = column->values.items[i].cell;
    }
}

/* The commonest spelling; of equals, one with both cases, and then the first. */
static bool is_better(const ergo_builder *builder, const ergo_occurrence *a,
                      const ergo_occurrence *b)
{
    const char *texts[] = {ergo_builder_text(builder, a->cell),
                           ergo_builder_text(builder, b->cell)};
    bool mixed[2];
    for (size_t i = 0; i < 2; i++)
        mixed[i] = strpbrk(texts[i], capitals) && strpbrk(texts[i], "abcdefghijklmnopqrstuvwxyz");
    return a->count != b->count   ? a->count > b->count
           : mixed[0] != mixed[1] ? mixed[0]
                                  : a->row < b->row;
}

static void merge_spellings(ergo_builder *builder, ergo_arena *arena, ergo_column *column,
                            uint32_t *cells)
{
    const ergo_occurrence *values = column->values.items, *changed = NULL;
    uint32_t *groups = ERGO_NEW(arena, uint32_t, column->values.count);
    ergo_names folded = {0};
    ergo_u32s best = {0};
    ergo_chars buffer = {0};
    for (uint32_t i = 0; groups && i < column->values.count && !arena->failed; i++) {
        const char *text = ergo_cell_fold(arena, &buffer, ergo_value_text(builder, column, i));
        groups[i] = ergo_names_add(arena, &folded, text, buffer.count);
        if (groups[i] == best.count)
            ERGO_PUSH(arena, &best, i);
        else if (groups[i] < best.count &&
                 is_better(builder, &values[i], &values[best.items[groups[i]]]))
            best.items[groups[i]] = i;
    }
    for (size_t i = 0; !arena->failed && groups && best.items && i < column->values.count; i++) {
        const uint32_t chosen = cells[best.items[groups[i]]];
        if (cells[i] == ERGO_NONE || chosen == ERGO_NONE || chosen == cells[i])
            continue;
        cells[i] = chosen;
        changed = changed ? changed : &values[i];
    }
    if (changed && !column->hidden)
        ergo_note(builder,
                  "%s:%u: the %s \"%.60s\" is read as \"%.60s\", and so are others that differ "
                  "only in case or spaces",
                  ERGO_ROW_NAME(column->table, changed->row), column->name,
                  ergo_builder_text(builder, changed->cell),
                  ergo_builder_text(builder, cells[changed - values]));
}

void ergo_tidy_texts(ergo_builder *builder, ergo_column *column)
{
    ergo_arena arena = {0};
    uint32_t *cells = ergo_copy_values(&arena, column);
    const bool identifies =
        column == column->table->columns.items || ergo_is_key_word(ergo_last_word(column->label));
    /* Where nearly every cell differs, each is a thing's own name, and stays as it is written. */
    const bool are_names =
        (identifies && ergo_is_unique(column)) ||
        (column->filled >= MANY_ROWS && 5 * column->values.count > 4 * column->filled);
    if (cells) {
        mark_absent(builder, column, cells);
        if (!are_names && !ergo_phrase_has(column->label, ERGO_WORD_CASE_MATTERS) &&
            !ergo_word_is(ergo_last_word(column->label), ERGO_WORD_OPAQUE_KEY))
            merge_spellings(builder, &arena, column, cells);
        ergo_replace_values(builder, column, cells, NULL);
    }
    builder->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
}

void ergo_respell_like(ergo_builder *builder, ergo_column *column, const ergo_column *target)
{
    size_t i = 0;
    while (i < column->values.count && ergo_find_value(target, column->values.items[i].cell))
        i++;
    ergo_arena arena = {0};
    uint32_t *cells = i < column->values.count ? ergo_copy_values(&arena, column) : NULL;
    ergo_names folded = {0};
    ergo_chars buffer = {0};
    for (size_t v = 0; cells && v < target->values.count; v++) {
        const char *text = ergo_cell_fold(&arena, &buffer, ergo_value_text(builder, target, v));
        cells = ergo_names_add(&arena, &folded, text, buffer.count) == v ? cells : NULL;
    }
    for (; cells && i < column->values.count; i++) {
        const char *text = ergo_cell_fold(&arena, &buffer, ergo_value_text(builder, column, i));
        const uint32_t found = ergo_names_find(&folded, text, buffer.count);
        cells[i] = found == ERGO_NONE ? cells[i] : target->values.items[found].cell;
    }
    if (cells)
        ergo_replace_values(builder, column, cells, NULL);
    builder->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
}
