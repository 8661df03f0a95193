#include "core/import/keys.h"

#include <string.h>

#include "core/english/nouns.h"
#include "core/import/values.h"

const char *ergo_column_stem(ergo_arena *arena, const ergo_column *column)
{
    const char *stem = column->label, *end = ergo_last_word(stem);
    const char *less = end > stem && !end[strspn(end, "0123456789")]
                           ? ergo_arena_text(arena, stem, (size_t)(end - stem) - 1)
                           : "";
    stem = strchr(less, ' ') && ergo_word_equals(ergo_last_word(less), "id")
               ? less
               : stem; /* "club id 2" */
    for (const char *last; *stem && ergo_is_key_word(last = ergo_last_word(stem));)
        stem = ergo_arena_text(arena, stem, (size_t)(last - stem) - (last > stem));
    return strncmp(stem, "id ", 3) == 0 || strncmp(stem, "fk ", 3) == 0 ? stem + 3 : stem;
}

static const char *squeezed(ergo_arena *arena, const char *phrase)
{
    ergo_chars text = {0};
    for (const char *at = ergo_singular(arena, phrase); *at; at++)
        ergo_chars_add(arena, &text, at, *at != ' ');
    return ergo_chars_text(&text);
}

/* "a" or "auth" for "author", and "org" for "organization". */
static bool shortens(const char *word, const char *full)
{
    return *word && strncmp(word, full, strlen(word)) == 0;
}

bool ergo_names_table(ergo_arena *arena, const char *phrase, const ergo_table *table)
{
    const char *said = squeezed(arena, phrase), *name = squeezed(arena, table->label);
    if (strcmp(name, "people") == 0 && strcmp(said, "person") == 0)
        return true;
    /* "Ref_Colors" and "tbl_orders" are known by what follows their first word. */
    const char *space = strchr(table->label, ' ');
    if (space &&
        ergo_text_rank(table->label, (size_t)(space - table->label), ERGO_WORD_TABLE_PREFIX))
        name = squeezed(arena, space + 1);
    return space ? strcmp(said, name) == 0 : shortens(said, name);
}

static bool is_key_like(const ergo_column *column)
{
    return ergo_is_key_word(ergo_last_word(column->label)) ||
           strncmp(column->label, "id ", 3) == 0 ||
           ergo_word_is(column->label, ERGO_WORD_STANDARD_KEY);
}

bool ergo_is_own_key_name(ergo_arena *arena, const ergo_column *column)
{
    const char *stem = ergo_column_stem(arena, column);
    return is_key_like(column) && (!*stem || ergo_names_table(arena, stem, column->table));
}

/* Whether a table other than the column's own is called as the column is. */
static bool names_other_table(const ergo_builder *builder, ergo_arena *arena,
                              const ergo_column *column)
{
    const char *stem = ergo_column_stem(arena, column);
    for (size_t t = 0; strlen(stem) >= 3 && t < builder->tables.count; t++) {
        const ergo_table *table = builder->tables.items[t];
        if (table != column->table &&
            ((table->columns.count && strcmp(table->columns.items->label, column->label) == 0 &&
              column != column->table->columns.items) ||
             ergo_names_table(arena, stem, table)))
            return true;
    }
    return false;
}

bool ergo_may_identify(ergo_builder *builder, const ergo_column *column)
{
    ergo_arena arena = {0};
    const bool may = (column == column->table->columns.items && ergo_is_unique(column)) ||
                     ergo_is_declared(column) || names_other_table(builder, &arena, column);
    builder->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
    return may;
}

static bool is_referred_to(const ergo_builder *builder, ergo_arena *arena, const ergo_table *table)
{
    for (size_t t = 0; t < builder->tables.count; t++)
        for (size_t c = 0;
             builder->tables.items[t] != table && c < builder->tables.items[t]->columns.count;
             c++) {
            const char *stem = ergo_column_stem(arena, &builder->tables.items[t]->columns.items[c]);
            if (strlen(stem) >= 3 && ergo_names_table(arena, stem, table))
                return true;
        }
    return false;
}

/* The column that ought to be the key: the manifest's, an id, or the first of a table that others
 * refer to. */
static ergo_column *meant_key(const ergo_builder *builder, ergo_arena *arena, ergo_table *table)
{
    if (table->source.key)
        return NULL;
    for (size_t c = 0; c < table->columns.count; c++) {
        ergo_column *column = &table->columns.items[c];
        if (ergo_is_own_key_name(arena, column) &&
            (!c || ergo_word_is(ergo_last_word(column->label), ERGO_WORD_OPAQUE_KEY)))
            return column;
    }
    return table->columns.count > 1 && is_referred_to(builder, arena, table) &&
                   !names_other_table(builder, arena, table->columns.items)
               ? table->columns.items
               : NULL;
}

/* Mark the rows whose key is an earlier row's. False unless each is that row again. */
static bool mark_repeats(const ergo_column *key, bool *dropped, size_t *first)
{
    const ergo_table *table = key->table;
    for (size_t row = table->rows.count; row--;) {
        const uint32_t earliest = ergo_column_row(key, key->cells.items[row]);
        dropped[row] = earliest != ERGO_NONE && earliest != row;
        *first = dropped[row] ? row : *first;
        for (size_t c = 0; dropped[row] && c < table->columns.count; c++) {
            const ergo_column *column = &table->columns.items[c];
            if (!column->tells_part && column->cells.items[row] != column->cells.items[earliest])
                return false;
        }
    }
    return true;
}

ergo_status ergo_drop_repeats(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    ergo_arena arena = {0};
    ergo_column *key = table->parent ? NULL : meant_key(builder, &arena, table);
    if (key)
        ergo_list_values(builder, key);
    const size_t repeats = key ? key->filled - key->values.count : 0;
    bool *dropped =
        repeats && table->columns.count > 1 ? ERGO_NEW(&arena, bool, table->rows.count) : NULL;
    size_t first = 0;
    if (dropped && mark_repeats(key, dropped, &first)) {
        table->remark =
            ergo_warn(builder,
                      "%s:%u: the row repeats an earlier one, its %s too, and is left "
                      "out (%zu such rows in all); \"key\": null in a manifest keeps them",
                      ERGO_ROW_NAME(table, first), key->name, repeats);
        ergo_table_drop_rows(builder, table, dropped);
    }
    builder->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
    return ergo_builder_check(builder, err);
}

/* 0 for a column that is no key, however unique its values happen to be. */
static int key_score(ergo_arena *arena, const ergo_column *column)
{
    const ergo_table *table = column->table;
    const bool first = column == table->columns.items;
    if (!ergo_is_unique(column) || column->filled < table->rows.count || column->hidden ||
        column->tells_part || (column->kind != ERGO_STRING && !column->whole))
        return 0;
    const char *stem = ergo_column_stem(arena, column);
    const bool own = !*stem || ergo_names_table(arena, stem, table);
    if (is_key_like(column) && own)
        return 4 + 2 * ergo_word_equals(ergo_last_word(column->label), "id") + first;
    if (is_key_like(column))
        return first ? 3 : strcmp(stem, ergo_last_word(table->label)) == 0;
    const bool is_name = ergo_word_is(ergo_last_word(column->label), ERGO_WORD_NAME_OR_TITLE);
    if (column->kind == ERGO_STRING)
        return first ? 2 : is_name;
    const size_t size = strlen(column->label);
    const bool is_terse =
        size >= 3 && size <= 4 && ergo_word_is(column->label + size - 2, ERGO_WORD_TERSE_KEY);
    return first && (own || is_terse) ? 2 : 0;
}

ergo_status ergo_find_key(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    const char *given = json_string_value(table->source.key);
    if (given) {
        ergo_column *key;
        ERGO_TRY(ergo_named_column(table, "key", given, &key, err));
        for (uint32_t row = 0; row < table->rows.count; row++)
            if (ergo_column_row(key, key->cells.items[row]) != row)
                return ergo_fail(err, ERGO_INVALID,
                                 "%s:%u: the key %s is empty, or the same as in an earlier row",
                                 ERGO_ROW_PATH(table, row), key->name);
        table->key = key;
    }
    const ergo_column *declared = table->declared_key && !table->source.key
                                      ? ergo_table_column(table, table->declared_key)
                                      : NULL;
    if (declared && ergo_is_unique(declared) && declared->filled == table->rows.count)
        table->key = declared;
    const bool guesses =
        !table->source.key && !table->key && !table->is_list && (declared || !table->declares_key);
    int best = 0;
    for (size_t c = 0; guesses && c < table->columns.count; c++) {
        const int score = key_score(&builder->table_arena, &table->columns.items[c]);
        table->key = score > best ? &table->columns.items[c] : table->key;
        best = ERGO_MAX(best, score);
    }
    return ERGO_OK;
}

static bool could_name(const ergo_column *column)
{
    return !column->hidden && (!column->target || column->joint_rows) && !column->tells_part &&
           column->kind == ERGO_STRING && 2 * column->filled > column->table->rows.count;
}

static bool is_short(const ergo_builder *builder, const ergo_column *column)
{
    enum { MAX_MEAN_BYTES = 60 };
    size_t bytes = 0;
    for (size_t i = 0; i < column->values.count; i++)
        bytes += strlen(ergo_names_text(&builder->cells.texts, column->values.items[i].cell));
    return bytes <= MAX_MEAN_BYTES * column->values.count;
}

static int naming_score(ergo_builder *builder, const ergo_column *column)
{
    ergo_arena *arena = &builder->table_arena;
    const ergo_table *table = column->table;
    const char *last = ergo_last_word(column->label);
    const char *stem = ergo_arena_text(arena, column->label,
                                       (size_t)(last - column->label) - (last > column->label));
    const bool own = !*stem || ergo_word_is(stem, ERGO_WORD_BEFORE_OWN_NAME) ||
                     ergo_names_table(arena, stem, table) ||
                     strcmp(stem, ergo_last_word(table->label)) == 0;
    const bool distinct = 5 * column->values.count >= 4 * column->filled;
    if (!could_name(column))
        return 0;
    if (own && ergo_word_is(last, ERGO_WORD_OWN_NAME))
        return 7;
    if (strcmp(ergo_singular(arena, column->label), table->label) == 0)
        return 6;
    if (own && strcmp(last, "title") == 0 && 2 * column->values.count > column->filled)
        return 5;
    if (distinct && ergo_word_is(last, ERGO_WORD_ANY_NAME))
        return 3;
    const bool among_first = column < table->columns.items + 2;
    if (!among_first || !ergo_is_unique(column) || !is_short(builder, column) ||
        is_key_like(column) || ergo_word_is(last, ERGO_WORD_NO_NAME))
        return 0;
    return 1;
}

/* The first column whose label ends in one of the class's phrases. */
static const ergo_column *labelled(const ergo_table *table, ergo_word_class class)
{
    for (size_t c = 0; c < table->columns.count; c++) {
        const ergo_column *column = &table->columns.items[c];
        for (const char *at = column->label; *at && could_name(column); at++)
            if (ergo_word_is(at, class))
                return column;
    }
    return NULL;
}

ergo_status ergo_find_naming(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    enum { FULL_NAME_SCORE = 5 };
    ergo_arena *arena = &builder->table_arena;
    const json_t *given = table->source.label;
    for (size_t i = 0; i < (json_is_string(given) ? 1 : json_array_size(given)); i++) {
        ergo_column *column;
        const char *name =
            json_string_value(json_is_string(given) ? given : json_array_get(given, i));
        ERGO_TRY(ergo_named_column(table, "label", name, &column, err));
        ERGO_PUSH(arena, &table->naming, column);
    }
    if (given)
        return ERGO_OK;
    const ergo_column *best = NULL, *first = labelled(table, ERGO_WORD_GIVEN_NAME),
                      *last = labelled(table, ERGO_WORD_FAMILY_NAME);
    int best_score = 0;
    for (size_t c = 0; c < table->columns.count; c++) {
        const int score = naming_score(builder, &table->columns.items[c]);
        best = score > best_score ? &table->columns.items[c] : best;
        best_score = ERGO_MAX(best_score, score);
    }
    if (first && last && best_score <= FULL_NAME_SCORE) {
        ERGO_PUSH(arena, &table->naming, first);
        ERGO_PUSH(arena, &table->naming, last);
    } else if (best) {
        ERGO_PUSH(arena, &table->naming, best);
    } else if (table->key && could_name(table->key)) {
        ERGO_PUSH(arena, &table->naming, table->key);
    }
    return ERGO_OK;
}
