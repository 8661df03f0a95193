/* Which column identifies a table's rows, and which columns name them. */
#include <string.h>

#include "core/english/nouns.h"
#include "core/import/table.h"

const char *ergo_column_stem(ergo_arena *arena, const ergo_column *column)
{
    const char *stem = column->label;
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
    if (space && ergo_word_in(ergo_arena_text(arena, table->label, (size_t)(space - table->label)),
                              "ref tbl dim lkp lookup all"))
        name = squeezed(arena, space + 1);
    return space ? strcmp(said, name) == 0 : shortens(said, name);
}

static bool is_key_like(const ergo_column *column)
{
    return ergo_is_key_word(ergo_last_word(column->label)) ||
           strncmp(column->label, "id ", 3) == 0 ||
           ergo_word_in(column->label, "sku isbn ssn iban vin ean upc");
}

/* 0 for a column that is no key, however unique its values happen to be. */
static int key_score(ergo_arena *arena, const ergo_column *column)
{
    const ergo_table *table = column->table;
    const bool first = column == table->columns.items;
    if (!ergo_is_unique(column) || column->filled < table->lines.count || column->hidden ||
        (column->kind != ERGO_STRING && !column->whole))
        return 0;
    const char *stem = ergo_column_stem(arena, column);
    const bool own = !*stem || ergo_names_table(arena, stem, table);
    if (is_key_like(column) && own)
        return 4 + 2 * ergo_word_in(ergo_last_word(column->label), "id") + first;
    if (is_key_like(column))
        return first ? 3 : strcmp(stem, ergo_last_word(table->label)) == 0;
    const bool is_name = ergo_word_in(ergo_last_word(column->label), "name title");
    if (column->kind == ERGO_STRING)
        return first ? 2 : is_name;
    const size_t size = strlen(column->label);
    const bool is_terse = size >= 3 && size <= 4 && ergo_word_in(column->label + size - 2, "id no");
    return first && (own || is_terse) ? 2 : 0;
}

ergo_status ergo_find_key(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    const char *given = json_string_value(table->source.key);
    if (given) {
        ergo_column *key;
        ERGO_TRY(ergo_named_column(table, "key", given, &key, err));
        for (uint32_t row = 0; row < table->lines.count; row++)
            if (ergo_column_row(key, key->cells.items[row]) != row)
                return ergo_fail(err, ERGO_INVALID,
                                 "%s:%zu: the key %s is empty, or the same as in an earlier row",
                                 table->source.path, table->lines.items[row], key->name);
        table->key = key;
    }
    int best = 0;
    for (size_t c = 0; !table->source.key && c < table->columns.count; c++) {
        const int score = key_score(&builder->table_arena, &table->columns.items[c]);
        table->key = score > best ? &table->columns.items[c] : table->key;
        best = ERGO_MAX(best, score);
    }
    return ERGO_OK;
}

static bool could_name(const ergo_column *column)
{
    return !column->hidden && !column->target && column->kind == ERGO_STRING &&
           2 * column->filled > column->table->lines.count;
}

static bool is_short(const ergo_builder *builder, const ergo_column *column)
{
    enum { MAX_MEAN_BYTES = 60 };
    size_t bytes = 0;
    for (size_t i = 0; i < column->values.count; i++)
        bytes += strlen(ergo_names_text(&builder->cells, column->values.items[i].cell));
    return bytes <= MAX_MEAN_BYTES * column->values.count;
}

static int naming_score(ergo_builder *builder, const ergo_column *column)
{
    ergo_arena *arena = &builder->table_arena;
    const ergo_table *table = column->table;
    const char *last = ergo_last_word(column->label);
    const char *stem = ergo_arena_text(arena, column->label,
                                       (size_t)(last - column->label) - (last > column->label));
    const bool own = !*stem || ergo_word_in(stem, "full display official common english") ||
                     ergo_names_table(arena, stem, table) ||
                     strcmp(stem, ergo_last_word(table->label)) == 0;
    const bool distinct = 5 * column->values.count >= 4 * column->filled;
    if (!could_name(column))
        return 0;
    if (own && ergo_word_in(last, "name label"))
        return 7;
    if (strcmp(ergo_singular(arena, column->label), table->label) == 0)
        return 6;
    if (own && strcmp(last, "title") == 0 && 2 * column->values.count > column->filled)
        return 5;
    if (distinct && ergo_word_in(last, "name title surname username nickname"))
        return 3;
    const bool among_first = column < table->columns.items + 2;
    if (!among_first || !ergo_is_unique(column) || !is_short(builder, column) ||
        is_key_like(column) ||
        ergo_word_in(last, "email phone url address status type gender sex date time"))
        return 0;
    return 1;
}

/* The first column whose label ends in one of the phrases, which end with NULL. */
static const ergo_column *labelled(const ergo_table *table, const char *const *phrases)
{
    for (size_t c = 0; c < table->columns.count; c++) {
        const ergo_column *column = &table->columns.items[c];
        for (const char *const *phrase = phrases; *phrase && could_name(column); phrase++) {
            const char *at = strstr(column->label, *phrase);
            if (at && !at[strlen(*phrase)])
                return column;
        }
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
    static const char *const given_names[] = {"first name", "given name", "fore name", NULL};
    static const char *const surnames[] = {"last name", "family name", "surname", NULL};
    const ergo_column *best = NULL, *first = labelled(table, given_names),
                      *last = labelled(table, surnames);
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
