/* A sample's `facts` are texts: "COLUMN=VALUE" for each string, "COLUMN~WORD" for the singular of
 * each of its words, and "/KEY LABEL" for each row. */
#include "core/remote/lookup.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "core/english/words.h"
#include "core/remote/cells.h"

enum {
    /* One more than a question's reader takes, so that it can tell when there are too many. */
    MOST_VALUES = 401,
    MOST_NAMESAKES = 65,
    MOST_ROWS = 2000, /* Of one table. */
    FIRST_ACCENTED = 0xC0,
    LAST_ACCENTED = 0x21F,
    UUID_PART = 8,
};

#define GAP "[^[:alnum:]]"
#define FORMAT(...) ergo_arena_format(arena, __VA_ARGS__)

static const char *row_fact(ergo_arena *arena, const ergo_live_table *table, const char **row)
{
    const char *fact = FORMAT("/%s", row[table->key] ? row[table->key] : "");
    ERGO_EACH (c, table->naming)
        fact = FORMAT("%s %s", fact, row[*c] ? row[*c] : "");
    return fact;
}

static const char *word_fact(ergo_arena *arena, size_t column, const char *folded)
{
    char singular[ERGO_SINGULAR_BYTES];
    ergo_word_singular(folded, singular);
    return FORMAT("%zu~%s", column, singular);
}

static bool holds(const ergo_sample *sample, const char *fact)
{
    return ergo_names_find(&sample->facts, fact, strlen(fact)) != ERGO_NONE;
}

static void note(ergo_live *live, ergo_sample *sample, const char *fact)
{
    ergo_names_add(&live->arena, &sample->facts, fact, strlen(fact));
}

static void note_row(ergo_live *live, size_t t, const char **row, ergo_arena *arena)
{
    const ergo_live_table *table = &live->catalogue.tables.items[t];
    if (table->key != ERGO_NONE)
        note(live, &live->samples[t], row_fact(arena, table, row));
    for (size_t c = 0; c < table->columns.count; c++) {
        if (!row[c] || table->columns.items[c].type->kind != ERGO_STRING)
            continue;
        note(live, &live->samples[t], FORMAT("%zu=%s", c, row[c]));
        const ergo_words words =
            table->is_large ? ergo_words_split(arena, row[c], strlen(row[c])) : (ergo_words){0};
        ERGO_EACH (word, words)
            note(live, &live->samples[t], word_fact(arena, c, word->folded));
    }
}

void ergo_prepare_lookups(ergo_live *live)
{
    ergo_arena arena = {0};
    ergo_chars accented[ERGO_COUNT(live->accented)] = {0};
    for (int32_t c = FIRST_ACCENTED; c <= LAST_ACCENTED; c++) {
        char letter[5] = "";
        const size_t size = (size_t)utf8proc_encode_char(c, (uint8_t *)letter);
        const ergo_words words = ergo_words_split(&arena, letter, size);
        const char *folded = ergo_word_at(&words, 0);
        if (*folded >= 'a' && *folded <= 'z' && !folded[1])
            ergo_chars_put(&live->arena, &accented[*folded - 'a'], letter);
    }
    for (size_t i = 0; i < ERGO_COUNT(accented); i++)
        live->accented[i] = ergo_chars_text(&accented[i]);
    for (size_t t = 0; t < live->catalogue.tables.count; t++)
        ERGO_EACH (row, live->samples[t].rows)
            note_row(live, t, *row, &arena);
    live->arena.failed |= arena.failed;
    ergo_arena_free(&arena);
}

/* Patterns. */

static const char *spelling(const ergo_live *live, ergo_arena *arena, const char *text, size_t size)
{
    ergo_chars out = {0};
    for (const char *at = text; at < text + size; at++)
        if (*at >= 'a' && *at <= 'z')
            ergo_chars_put(arena, &out, FORMAT("[%c%s]", *at, live->accented[*at - 'a']));
        else if (*at & 0x80 || (*at >= '0' && *at <= '9') || (*at >= 'A' && *at <= 'Z'))
            ergo_chars_add(arena, &out, at, 1);
        else
            ergo_chars_put(arena, &out, *at == '\'' ? "(?:'|’)" : GAP);
    return ergo_chars_text(&out);
}

/* The word with any accents, in the singular or the plural. */
static const char *word_pattern(const ergo_live *live, ergo_arena *arena, const char *folded)
{
    char singular[ERGO_SINGULAR_BYTES];
    size_t size = ergo_word_singular(folded, singular);
    if (size + 1 == sizeof singular) /* It may have been cut, and inside a character. */
        return spelling(live, arena, folded, strlen(folded));
    const bool ends_in_y = size > 1 && singular[size - 1] == 'y';
    return FORMAT("%s%se?s?", spelling(live, arena, singular, size - ends_in_y),
                  ends_in_y ? "[yýÿi]" : "");
}

typedef struct {
    const ergo_live *live;
    const ergo_sought *sought;
    ergo_arena *arena;
    ergo_parameters parameters;
    const char **patterns; /* [words] */
    const char *whole;     /* The parameter for a text that has only the question's words. */
    size_t width;          /* Of the widest table. */
} searcher;

static const char *parameter(searcher *s, const char *text)
{
    size_t i = 0;
    while (i < s->parameters.count && strcmp(s->parameters.items[i].text, text) != 0)
        i++;
    if (i == s->parameters.count)
        ERGO_PUSH(s->arena, &s->parameters, (ergo_parameter){"text", text});
    return ergo_arena_format(s->arena, "$%zu", i + 1);
}

static const char *as_word(searcher *s, const char *pattern)
{
    return parameter(s, ergo_arena_format(s->arena, "(?:^|" GAP ")(?:%s)(?:$|" GAP ")", pattern));
}

static const char *joined(ergo_arena *arena, const char *list, const char *joint, const char *item)
{
    return *list ? FORMAT("%s%s%s", list, joint, item) : item;
}

static void make_patterns(searcher *s)
{
    ergo_arena *arena = s->arena;
    const char *all = "";
    for (size_t i = 0; i < s->sought->words.count; i++) {
        const ergo_sought_word *it = &s->sought->words.items[i];
        s->patterns[i] = word_pattern(s->live, arena, it->folded);
        if (strcasecmp(it->folded, it->typed) != 0)
            s->patterns[i] = FORMAT("%s|%s", s->patterns[i],
                                    spelling(s->live, arena, it->typed, strlen(it->typed)));
        all = joined(arena, all, "|", s->patterns[i]);
    }
    ERGO_EACH (it, s->sought->other_words)
        all = joined(arena, all, "|", spelling(s->live, arena, *it, strlen(*it)));
    s->whole = parameter(s, FORMAT("^" GAP "*(?:(?:%s)(?:$|" GAP "+))+$", all));
}

/* The search. */

static bool is_link(const ergo_live_table *table, uint32_t column)
{
    bool found = false;
    ERGO_EACH (link, table->links)
        found |= link->columns.count == 1 && link->columns.items[0] == column;
    return found;
}

static bool is_naming(const ergo_live_table *table, uint32_t column)
{
    bool found = false;
    ERGO_EACH (c, table->naming)
        found |= *c == column;
    return found;
}

/* Whether the column may have a name with this word that the sample lacks. */
static bool is_searched(const searcher *s, size_t t, uint32_t c, const ergo_sought_word *word)
{
    const ergo_live_table *table = &s->live->catalogue.tables.items[t];
    const ergo_live_column *column = &table->columns.items[c];
    const bool names_rows = is_naming(table, c) && table->key != ERGO_NONE;
    if (column->type->kind != ERGO_STRING || (!names_rows && (column->hidden || is_link(table, c))))
        return false;
    if (strcmp(column->type->name, "uuid") == 0)
        return strspn(word->folded, "0123456789abcdef") >= UUID_PART;
    if (column->has_few_values && !names_rows)
        return !word->is_known && (word->is_name || !table->is_large);
    return !table->is_large || !word->is_known ||
           holds(&s->live->samples[t], word_fact(s->arena, c, word->folded));
}

/* For each word and column: the likeliest values, and for a label the rows that share it. Each row
 * starts with its table and the column that matched, or -1 for its label. "" if nothing is sought.
 */
static const char *search_table(searcher *s, size_t t)
{
    ergo_arena *arena = s->arena;
    const ergo_live_table *table = &s->live->catalogue.tables.items[t];
    const char *tests = "", *texts = "", *words = "", *cells = "", *label = "";
    for (uint32_t c = 0; c < table->columns.count; c++) {
        const char *any = "";
        for (size_t i = 0; i < s->sought->words.count; i++)
            if (is_searched(s, t, c, &s->sought->words.items[i]))
                any = joined(arena, any, "|", s->patterns[i]);
        if (!*any)
            continue;
        const char *value = ergo_live_value(arena, &table->columns.items[c], "t");
        tests = joined(arena, tests, " OR ", FORMAT("%s ~* %s", value, as_word(s, any)));
        texts = joined(arena, texts, ", ", FORMAT("(%u, c%u COLLATE \"default\")", c, c));
    }
    if (!*tests || !s->live->samples[t].rows.count)
        return "";
    ERGO_EACH (c, table->naming)
        label = joined(arena, label, ", ", FORMAT("c%u COLLATE \"default\"", *c));
    if (*label && table->key != ERGO_NONE)
        texts = FORMAT("%s, (-1, concat_ws(' ', %s))", texts, label);
    for (size_t i = 0; i < s->sought->words.count; i++)
        words = joined(arena, words, ", ", FORMAT("(%zu, %s)", i, as_word(s, s->patterns[i])));
    for (size_t c = 0; c < s->width; c++)
        cells =
            FORMAT("%s, %s", cells, c < table->columns.count ? FORMAT("c%zu", c) : "NULL::text");
    return FORMAT(
        "(SELECT %zu, part%s FROM (SELECT hit.*, part, phrase ~* %s AS is_whole, "
        "row_number() OVER (PARTITION BY part, word, phrase) AS copy, "
        "dense_rank() OVER (PARTITION BY part, word "
        "ORDER BY phrase ~* %s DESC, length(phrase), phrase) AS place "
        "FROM (%s) AS hit, "
        "LATERAL (VALUES %s) AS parts (part, phrase), (VALUES %s) AS words (word, pattern) "
        "WHERE phrase ~* pattern) AS ranked "
        "WHERE place <= %d AND copy <= CASE WHEN part < 0 THEN %d ELSE 1 END "
        "ORDER BY is_whole DESC, copy, place LIMIT %d)",
        t, cells, s->whole, s->whole, ergo_sample_sql(arena, table, tests), texts, words,
        MOST_VALUES, MOST_NAMESAKES, MOST_ROWS);
}

static ergo_status search(searcher *s, ergo_patience patience, ergo_found *out, ergo_error *err)
{
    ergo_arena *arena = s->arena;
    const ergo_catalogue *catalogue = &s->live->catalogue;
    ERGO_EACH (table, catalogue->tables)
        s->width = ERGO_MAX(s->width, table->columns.count);
    make_patterns(s);
    ergo_chars sql = {0};
    for (size_t t = 0; t < catalogue->tables.count; t++) {
        const char *own = search_table(s, t);
        ergo_chars_put(arena, &sql, sql.count && *own ? " UNION ALL " : "");
        ergo_chars_put(arena, &sql, own);
    }
    ergo_text_rows rows = {0};
    if (sql.count)
        ERGO_TRY(ergo_database_fetch(s->live->database, patience, sql.items, s->parameters, arena,
                                     &rows, err));
    ERGO_EACH (it, rows) {
        const size_t t = strtoul((*it)[0], NULL, 10);
        const long c = strtol((*it)[1], NULL, 10);
        const ergo_live_table *table = &catalogue->tables.items[t];
        const char **row = *it + 2;
        ergo_sample_tidy(arena, table, row);
        if (holds(&s->live->samples[t],
                  c < 0 ? row_fact(arena, table, row) : FORMAT("%ld=%s", c, row[c])))
            continue;
        ERGO_PUSH(arena, &out->rows[t], row);
        out->is_news = true;
    }
    return ERGO_OK;
}

static ergo_status fetch_rows(const ergo_live *live, ergo_patience patience, const ergo_names *ids,
                              size_t t, ergo_arena *arena, ergo_found *out, ergo_error *err)
{
    const ergo_live_table *table = &live->catalogue.tables.items[t];
    ergo_names keys = {0};
    for (uint32_t i = 0; table->key != ERGO_NONE && i < ergo_names_count(ids); i++) {
        const char *key;
        if (ergo_live_table_of(&live->catalogue, ergo_names_text(ids, i), &key) == table)
            ergo_names_add(arena, &keys, key, strlen(key));
    }
    if (!ergo_names_count(&keys))
        return ERGO_OK;
    ERGO_TRY(ergo_sample_fetch_keys(live, patience, table, table->key, &keys, arena, &out->rows[t],
                                    err));
    size_t sampled = 0;
    ERGO_EACH (row, live->samples[t].rows) {
        const char *key = (*row)[table->key];
        sampled += key && ergo_names_find(&keys, key, strlen(key)) != ERGO_NONE;
    }
    out->is_news |= sampled != out->rows[t].count;
    ERGO_EACH (row, out->rows[t])
        out->is_news |= !holds(&live->samples[t], row_fact(arena, table, *row));
    return ERGO_OK;
}

ergo_status ergo_look_up(const ergo_live *live, ergo_patience patience, const ergo_sought *sought,
                         ergo_arena *arena, ergo_found *out, ergo_error *err)
{
    *out = (ergo_found){.rows = ERGO_NEW(arena, ergo_text_rows, live->catalogue.tables.count)};
    searcher s = {live, sought, arena,
                  .patterns = ERGO_NEW(arena, const char *, sought->words.count)};
    if (!out->rows || !s.patterns)
        return ergo_fail_memory(err);
    for (size_t t = 0; t < live->catalogue.tables.count; t++)
        ERGO_TRY(fetch_rows(live, patience, &sought->ids, t, arena, out, err));
    if (sought->words.count)
        ERGO_TRY(search(&s, patience, out, err));
    return ergo_arena_check(arena, err);
}
