/* A column links to a unique column that has 90% of its values. Small whole numbers are in every
 * table, so for those the names must agree as well. Of several targets, the best agreement wins. */
#include "core/import/links.h"

#include <string.h>

#include "core/english/nouns.h"
#include "core/import/joint_links.h"
#include "core/import/keys.h"
#include "core/import/texts.h"

enum { SMALL = 100, LONG = 1000, PROBES = 16 };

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
    const bool says_id = strlen(stem) < strlen(column->label), to_key = target == table->key;
    const bool specific = *own && !ergo_word_is(own, ERGO_WORD_NAME_OR_TITLE);
    if (table == column->table)
        return to_key && (ergo_word_is(stem, ERGO_WORD_SELF_LINK) ||
                          (says_id && strcmp(stem, own) != 0 &&
                           (ends_with_words(stem, ergo_last_word(table->label)) ||
                            (*own && ends_with_words(stem, own)))));
    int score = 0;
    if (specific && (says_id || strlen(own) < strlen(target->label) || to_key))
        score += strcmp(column->label, target->label) == 0 ? 3
                 : to_key && ends_with_words(stem, own)    ? 2
                                                           : 0;
    if (ergo_names_table(arena, stem, table) && (says_id || strlen(stem) >= 3))
        score += to_key || column->kind == ERGO_STRING ? 4 : 0;
    else if (to_key &&
             (says_id ? mentions_table(arena, stem, table) : ends_with_words(stem, table->label)))
        score += 2;
    else if (to_key && says_id && *stem && ends_with_words(table->label, stem))
        score += 1;
    return score;
}

static bool is_id(const ergo_column *column)
{
    return ergo_is_key_word(ergo_last_word(column->label));
}

static bool holds_people(const ergo_table *table)
{
    bool found = ergo_phrase_has(table->label, ERGO_WORD_PEOPLE);
    for (size_t c = 0; c < table->columns.count; c++)
        found |= ergo_phrase_has(table->columns.items[c].label, ERGO_WORD_PERSONAL) &&
                 table->columns.items[c].kind == ERGO_STRING;
    return found;
}

/* Whether the column is called as a person's part in something is: "borrower", "created by". */
static bool names_role(ergo_arena *arena, const ergo_column *column)
{
    const char *last = ergo_last_word(ergo_column_stem(arena, column));
    const bool is_agent =
        strlen(last) > 4 && (ergo_ends_in(last, "er") || ergo_ends_in(last, "or") ||
                             ergo_ends_in(last, "ee") || ergo_ends_in(last, "ist"));
    return ergo_word_is(last, ERGO_WORD_ROLE) || strcmp(last, "by") == 0 ||
           (is_id(column) && is_agent && !ergo_word_is(last, ERGO_WORD_NO_ROLE));
}

static bool names_measure(const ergo_column *column)
{
    static const ergo_word_class classes[] = {ERGO_WORD_AMOUNT_NAME, ERGO_WORD_MONEY_NAME,
                                              ERGO_WORD_LENGTH_NAME, ERGO_WORD_WEIGHT_NAME,
                                              ERGO_WORD_SPAN_NAME};
    bool found = column->unit;
    for (size_t i = 0; i < ERGO_COUNT(classes); i++)
        found |= ergo_phrase_has(column->label, classes[i]);
    return found && !is_id(column);
}

/* Whether values alone are evidence: they are text, or numbers too sparse to meet by chance. */
static bool is_telling(ergo_arena *arena, const ergo_column *column, const ergo_column *target)
{
    if (target != target->table->key)
        return false;
    if (column->kind == ERGO_STRING)
        return true;
    const bool packed = 2 * (double)target->values.count > target->most - target->least;
    const bool is_long = column->least >= LONG && target->values.count < SMALL &&
                         !ergo_phrase_has(column->label, ERGO_WORD_DATE_PART);
    return column->least >= SMALL && !names_measure(column) &&
           (is_id(column) || !packed || is_long ||
            (names_role(arena, column) && holds_people(target->table)));
}

/* 0 for no link. */
static double link_score(ergo_arena *arena, const ergo_column *column, const ergo_column *target)
{
    const ergo_table *own = column->table;
    if (target == column || !ergo_is_unique(target) || target->target == column ||
        target == target->table->numbering || target->table->is_list ||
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
    if (!agreed && !is_telling(arena, column, target))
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

static ergo_status follow_manifest(const ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    const char *name;
    const json_t *target;
    json_object_foreach(table->source.links, name, target)
    {
        ergo_column *column;
        ERGO_TRY(ergo_named_column(table, "links", name, &column, err));
        column->is_unlinked = !json_is_string(target);
        if (json_is_string(target))
            ERGO_TRY(given_link(builder, column, json_string_value(target), err));
    }
    return ERGO_OK;
}

static bool follow_declared(ergo_builder *builder, ergo_table *table,
                            const ergo_declared_link *link)
{
    const ergo_table *other = ergo_table_named(builder, link->table);
    ergo_matches matches = {0};
    ergo_column *own = NULL;
    for (size_t i = 0; other && i < link->columns.count; i++) {
        const ergo_column *target =
            i < link->targets.count ? ergo_table_column(other, link->targets.items[i]) : other->key;
        own = ergo_table_column(table, link->columns.items[i]);
        if (own && target)
            ERGO_PUSH(&builder->table_arena, &matches, (ergo_match){own, target});
    }
    if (!own || !matches.count || matches.count < link->columns.count)
        return false;
    if (matches.count > 1)
        return !table->rows.count || ergo_join_by(builder, table, matches, 0);
    const bool can_link = ergo_is_unique(matches.items->target);
    if (can_link && !own->target && !own->is_unlinked)
        own->target = matches.items->target;
    return can_link || !other->rows.count;
}

/* "ACME" is the customer "Acme", if the column is named for that table. */
static void respell_for_target(ergo_builder *builder, ergo_column *column, const ergo_column *key)
{
    enum { NAMES_TABLE = 4 };
    ergo_arena arena = {0};
    if (column->kind == ERGO_STRING && key->kind == ERGO_STRING && key->table != column->table &&
        ergo_is_unique(key) &&
        (key == key->table->key || ergo_word_is(key->label, ERGO_WORD_NAME_OR_TITLE)) &&
        agreement(&arena, column, key) >= NAMES_TABLE)
        ergo_respell_like(builder, column, key);
    ergo_arena_free(&arena);
}

static void guess_link(ergo_builder *builder, ergo_column *column)
{
    double best = 0;
    for (size_t t = 0; t < builder->tables.count; t++) {
        const ergo_table *table = builder->tables.items[t];
        for (size_t c = 0; c < table->columns.count; c++) {
            ergo_arena arena = {0};
            respell_for_target(builder, column, &table->columns.items[c]);
            const double score = link_score(&arena, column, &table->columns.items[c]);
            column->target = score > best ? &table->columns.items[c] : column->target;
            best = ERGO_MAX(best, score);
            ergo_arena_free(&arena);
        }
    }
}

static bool is_open(const ergo_column *column)
{
    return !column->target && !column->is_unlinked && column->filled &&
           (column->kind == ERGO_STRING || column->whole);
}

ergo_status ergo_find_links(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    ERGO_TRY(follow_manifest(builder, table, err));
    /* Simple links first, since one over several columns is held by a column that is left. */
    for (size_t pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < table->declared_links.count; i++) {
            const ergo_declared_link *link = &table->declared_links.items[i];
            if ((link->columns.count > 1) == pass && !follow_declared(builder, table, link))
                ergo_warn(
                    builder,
                    "%s: its foreign key to %.60s is not followed, since it finds no one row there",
                    table->source.name, link->table);
        }
    for (size_t c = 0; c < table->columns.count; c++)
        if (is_open(&table->columns.items[c]))
            guess_link(builder, &table->columns.items[c]);
    return ERGO_OK;
}

static bool is_in_joint_link(const ergo_column *column)
{
    const ergo_table *table = column->table;
    for (size_t c = 0; c < table->columns.count; c++)
        for (size_t i = 0; i < table->columns.items[c].joint.count; i++)
            if (table->columns.items[c].joint.items[i].own == column)
                return true;
    return false;
}

/* The column is named for a table whose id comes twice. If it never uses such an id, it links. */
static bool link_despite_repeats(ergo_builder *builder, ergo_arena *arena, ergo_column *column,
                                 const ergo_table *table)
{
    const ergo_column *id = NULL;
    ERGO_EACH (other, table->columns)
        id = !id && ergo_is_own_key_name(arena, other) ? other : id;
    if (!id || ergo_is_unique(id) || id->filled - id->values.count > 1 + id->filled / 10 ||
        coverage(column, id) == 0)
        return false;
    for (size_t i = 0; i < column->values.count; i++) {
        const ergo_occurrence *value = ergo_find_value(id, column->values.items[i].cell);
        if (!value || value->count == 1)
            continue;
        column->remark =
            ergo_warn(builder,
                      "%s:%u: another row has the %s %.60s too, so %s.%s is not linked "
                      "to it; keep one of those rows",
                      ERGO_ROW_NAME(table, value->row), id->name,
                      ergo_builder_text(builder, value->cell), column->table->name, column->name);
        return true;
    }
    column->target = id;
    return true;
}

static bool is_pointed_at_from(const ergo_table *table, const ergo_table *other)
{
    for (size_t c = 0; c < table->columns.count; c++)
        if (table->columns.items[c].target && table->columns.items[c].target->table == other)
            return true;
    return false;
}

/* Whether the column is called as a link between two things of one kind is: "mother id", "sequel
 * to", "flows into id". */
static bool relates_like_things(ergo_arena *arena, const ergo_column *column)
{
    const char *stem = ergo_column_stem(arena, column), *last = ergo_last_word(stem);
    const bool ends_open = last > stem && ergo_word_is(last, ERGO_WORD_ENDS_LINK);
    return ergo_phrase_has(stem, ERGO_WORD_SAME_KIND) ? is_id(column) || ends_open
                                                      : is_id(column) && ends_open;
}

static bool are_ever_equal(const ergo_column *a, const ergo_column *b)
{
    for (size_t row = 0; row < a->cells.count; row++)
        if (a->cells.items[row] == b->cells.items[row] && a->cells.items[row] != ERGO_NONE)
            return true;
    return false;
}

/* Whether another id of the table takes its values from the same key, as the other side of a sale
 * or a match does: the two are never equal, and between them they use most of the key. */
static bool has_other_side(const ergo_column *column, const ergo_column *key)
{
    ERGO_EACH (other, column->table->columns) {
        if (other == column || other == column->table->key || !is_id(other) || !other->whole ||
            (other->target && other->target != key) || coverage(other, key) < 1)
            continue;
        size_t shared = 0;
        ERGO_EACH (value, column->values)
            shared += ergo_column_row(other, value->cell) != ERGO_NONE;
        const size_t used = column->values.count + other->values.count - shared;
        if (shared >= 3 && 2 * shared >= used && 4 * used >= 3 * key->values.count &&
            !are_ever_equal(column, other))
            return true;
    }
    return false;
}

/* How well a key that has all of the column's values suits it: 2 for a role and a table of people,
 * a like name, or a pair of sides; 1 for an id that uses most of the key; 0 for a mere chance; -1
 * for no. */
static int loose_fit(ergo_arena *arena, const ergo_column *column, const ergo_table *table)
{
    const ergo_column *key = table->key;
    if (!key || key->target || !key->whole || coverage(column, key) < 1)
        return -1;
    if (table == column->table && relates_like_things(arena, column) &&
        !are_ever_equal(column, key))
        return 1;
    if (table != column->table && is_id(column) && has_other_side(column, key))
        return 2;
    if (names_role(arena, column) && holds_people(table))
        return table == column->table ? 1 : 2;
    const char *stem = ergo_column_stem(arena, column), *own = ergo_column_stem(arena, key);
    if (is_id(column) && table != column->table && strncmp(own, stem, strlen(stem)) == 0 &&
        own[strlen(stem)] == ' ')
        return 2; /* "claim id" and "claim header id" */
    if (!is_id(column) || table == column->table || is_pointed_at_from(column->table, table) ||
        is_pointed_at_from(table, column->table))
        return -1;
    const bool spans =
        column->most == key->most && 4 * column->values.count >= 3 * key->values.count;
    return spans && column->values.count >= 5;
}

static void guess_loose_link(ergo_builder *builder, ergo_arena *arena, ergo_column *column)
{
    const char *stem = ergo_column_stem(arena, column);
    const ergo_table *best = NULL;
    int best_fit = -1;
    size_t ties = 0;
    for (size_t t = 0; t < builder->tables.count; t++) {
        const ergo_table *table = builder->tables.items[t];
        if (strlen(stem) >= 3 && ergo_names_table(arena, stem, table)) {
            const ergo_column *first = table->columns.items;
            if (table != column->table && !link_despite_repeats(builder, arena, column, table) &&
                !table->key && table->columns.count && ergo_is_unique(first) &&
                !names_measure(first) && strcmp(stem, table->label) == 0 &&
                coverage(column, first) == 1)
                column->target = first;
            return;
        }
        const int fit = column->whole && *stem ? loose_fit(arena, column, table) : -1;
        ties = fit > best_fit ? 0 : ties + (fit == best_fit);
        best = fit > best_fit ? table : best;
        best_fit = ERGO_MAX(best_fit, fit);
    }
    if (best && best_fit > 0 && !ties) {
        column->target = best->key;
        ergo_note(builder, "%s: %s is linked to %s by its values", column->table->source.name,
                  column->name, best->name);
    } else if (best) {
        ergo_warn(builder,
                  "%s: %s is not linked, though %s has all its values; \"links\": {\"%s\": \"%s\"} "
                  "in a manifest links it, and null says not to",
                  column->table->source.name, column->name, best->name, column->name, best->name);
    }
}

static bool has_texts(const ergo_table *table)
{
    bool found = false;
    for (size_t c = 0; c < table->columns.count; c++)
        found |= table->columns.items[c].kind == ERGO_STRING && table->columns.items[c].filled;
    return found;
}

/* Whether the key's table holds further details of some rows of the other. Then the keys have one
 * name that is neither table's, or share numbers too sparse to meet by chance. */
static bool adds_details(ergo_arena *arena, const ergo_column *key, const ergo_column *target)
{
    enum { SPARSENESS = 10 };
    if (!target || target == key || target->target || !target->whole || coverage(key, target) < 1)
        return false;
    const bool has_fewer = key->filled < target->filled;
    if (strcmp(key->label, target->label) == 0 && is_id(key) && !ergo_is_own_key_name(arena, key))
        return has_fewer || (has_texts(target->table) && !has_texts(key->table));
    return has_fewer && key->filled > 1 && key->least >= SMALL && is_id(key) &&
           SPARSENESS * (double)target->filled < target->most - target->least;
}

static void guess_details_link(const ergo_builder *builder, ergo_arena *arena, ergo_column *key)
{
    for (size_t t = 0; key->whole && t < builder->tables.count; t++) {
        const ergo_column *target = builder->tables.items[t]->key;
        if (adds_details(arena, key, target) &&
            (!key->target || target->table->columns.count > key->target->table->columns.count))
            key->target = target;
    }
}

ergo_status ergo_find_loose_links(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    for (size_t c = 0; c < table->columns.count; c++) {
        ergo_column *column = &table->columns.items[c];
        ergo_arena arena = {0};
        if (is_open(column) && column == table->key)
            guess_details_link(builder, &arena, column);
        else if (is_open(column) && !is_in_joint_link(column))
            guess_loose_link(builder, &arena, column);
        builder->scratch.failed |= arena.failed;
        ergo_arena_free(&arena);
    }
    return ergo_builder_check(builder, err);
}
