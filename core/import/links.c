/* Which columns point at the rows of a table.
 *
 * A column links to a unique column that has 90% of its values. Small whole numbers are in every
 * table, so for those the names must agree as well. Of several targets, the best agreement wins. */
#include <string.h>

#include "core/english/nouns.h"
#include "core/import/table.h"

enum { SMALL = 100, PROBES = 16 };

/* The share of the column's values that the target has; 0 as soon as it is plainly under 90%. */
static double coverage(const ergo_column *column, const ergo_column *target)
{
    const size_t count = column->values.count;
    size_t misses = 0;
    for (size_t i = 0; count > PROBES && i < PROBES; i++)
        misses +=
            ergo_column_row(target, column->values.items[i * count / PROBES].cell) == ERGO_NONE;
    if (2 * misses > PROBES)
        return 0;
    misses = 0;
    for (size_t i = 0; i < count; i++) {
        misses += ergo_column_row(target, column->values.items[i].cell) == ERGO_NONE;
        if (10 * misses > count)
            return 0;
    }
    return 1 - (double)misses / (double)count;
}

/* Whether some run of the phrase's words names the table: "home team", "customer billed". */
static bool mentions_table(ergo_arena *arena, const char *phrase, const ergo_table *table)
{
    for (const char *start = phrase; *start; start += strcspn(start, " "), start += *start == ' ')
        for (const char *end = start; *end;) {
            end += 1 + strcspn(end + 1, " ");
            if (end - start >= 3 &&
                ergo_names_table(arena, ergo_arena_text(arena, start, (size_t)(end - start)),
                                 table))
                return true;
        }
    return false;
}

static bool ends_with_words(const char *phrase, const char *ending)
{
    const size_t size = strlen(phrase), tail = strlen(ending);
    return size >= tail && strcmp(phrase + size - tail, ending) == 0 &&
           (size == tail || phrase[size - tail - 1] == ' ');
}

/* 0 when the names do not agree. */
static int agreement(ergo_arena *arena, const ergo_column *column, const ergo_column *target)
{
    const ergo_table *table = target->table;
    const char *stem = ergo_column_stem(arena, column), *own = ergo_column_stem(arena, target);
    const bool is_id = strlen(stem) < strlen(column->label), to_key = target == table->key;
    const bool specific = *own && !ergo_word_in(own, "name title");
    if (table == column->table)
        return to_key && (ergo_word_in(stem, "parent manager supervisor boss") ||
                          strcmp(stem, "reports to") == 0 ||
                          (is_id && ends_with_words(stem, ergo_last_word(table->label)) &&
                           strcmp(stem, own) != 0));
    int score = 0;
    if (specific && (is_id || strlen(own) < strlen(target->label) || to_key))
        score += strcmp(column->label, target->label) == 0 ? 3
                 : to_key && ends_with_words(stem, own)    ? 2
                                                           : 0;
    if (ergo_names_table(arena, stem, table) && (is_id || strlen(stem) >= 3))
        score += to_key || column->kind == ERGO_STRING ? 4 : 0;
    else if (to_key &&
             (is_id ? mentions_table(arena, stem, table) : ends_with_words(stem, table->label)))
        score += 2;
    else if (to_key && is_id && *stem && ends_with_words(table->label, stem))
        score += 1;
    return score;
}

/* Whether values alone are evidence: they are text, or numbers too large to meet by chance. */
static bool is_telling(const ergo_column *column, const ergo_column *target)
{
    if (target != target->table->key)
        return false;
    if (column->kind == ERGO_STRING)
        return true;
    const bool packed = 2 * (double)target->values.count > target->most - target->least;
    const bool is_id = ergo_is_key_word(ergo_last_word(column->label));
    return column->least >= SMALL && (is_id || !packed || target->values.count < SMALL);
}

/* 0 for no link. */
static double link_score(ergo_arena *arena, const ergo_column *column, const ergo_column *target)
{
    const ergo_table *own = column->table;
    if (target == column || !ergo_is_unique(target) || target->target == column ||
        (target->kind != ERGO_STRING && !target->whole))
        return 0;
    const bool to_key = target == target->table->key;
    if (!to_key && (target->table == own ||
                    (target->whole && !ergo_is_key_word(ergo_last_word(target->label)))))
        return 0;
    const double share = coverage(column, target);
    if (share == 0)
        return 0;
    const int agreed = agreement(arena, column, target);
    const char *stem = ergo_column_stem(arena, column);
    /* A key links only when it is named for the other table, as in a table of further details. */
    if (column == own->key && (!*stem || ergo_names_table(arena, stem, own) || agreed < 4))
        return 0;
    if (target->table == own &&
        ergo_column_row(target, column->values.items[0].cell) == column->values.items[0].row &&
        !agreed)
        return 0; /* It only says again what the row is called. */
    if (!agreed && !is_telling(column, target))
        return 0;
    if (!to_key && ergo_is_unique(column) && agreed < 4)
        return 0;
    return 1 + agreed + to_key + share + 1 / (1 + (double)target->values.count);
}

static ergo_status given_link(const ergo_builder *builder, ergo_column *column, const char *name,
                              ergo_error *err)
{
    for (size_t t = 0; t < builder->tables.count; t++) {
        const ergo_table *table = builder->tables.items[t];
        const size_t size = strlen(table->name);
        if (strncmp(name, table->name, size) != 0 || (name[size] && name[size] != '.'))
            continue;
        column->target = name[size] ? ergo_table_column(table, name + size + 1) : table->key;
        if (column->target && ergo_is_unique(column->target))
            return ERGO_OK;
    }
    return ergo_fail(err, ERGO_INVALID,
                     "the manifest links %s.%s to \"%.80s\"; it must be TABLE.COLUMN, for a column "
                     "with no value twice, or a TABLE that has a key",
                     column->table->name, column->name, name);
}

static void guess_link(const ergo_builder *builder, ergo_column *column)
{
    double best = 0;
    for (size_t t = 0; t < builder->tables.count; t++) {
        const ergo_table *table = builder->tables.items[t];
        for (size_t c = 0; c < table->columns.count; c++) {
            ergo_arena arena = {0};
            const double score = link_score(&arena, column, &table->columns.items[c]);
            column->target = score > best ? &table->columns.items[c] : column->target;
            best = ERGO_MAX(best, score);
            ergo_arena_free(&arena);
        }
    }
}

ergo_status ergo_find_links(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    bool *settled = ERGO_NEW(&builder->table_arena, bool, table->columns.count);
    if (!settled)
        return ergo_fail_memory(err);
    const char *name;
    const json_t *target;
    json_object_foreach(table->source.links, name, target)
    {
        ergo_column *column;
        ERGO_TRY(ergo_named_column(table, "links", name, &column, err));
        settled[column - table->columns.items] = true;
        if (json_is_string(target))
            ERGO_TRY(given_link(builder, column, json_string_value(target), err));
    }
    for (size_t c = 0; c < table->columns.count; c++) {
        ergo_column *column = &table->columns.items[c];
        if (!settled[c] && column->filled && (column->kind == ERGO_STRING || column->whole))
            guess_link(builder, column);
    }
    return ERGO_OK;
}
