/* Names and rows decide together. "visits_2024_01" and "visits_2024_02" are parts by their names;
 * "sales_oslo" and "sales_rome" are parts if they are about different things, which "sales_actual"
 * and "sales_budget" are not; and "customers" and "suppliers" never are, however alike. */
#include "core/import/parts.h"

#include <ctype.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/import/formats.h"
#include "core/import/likeness.h"
#include "core/import/periods.h"

#define FORMAT(...) ergo_arena_format(&builder->table_arena, __VA_ARGS__)

typedef ERGO_VEC(const char *) tokens;

typedef struct piece {
    ergo_table *table; /* NULL once it is left out. */
    ergo_likeness likeness;
    const char *file;          /* The file's name, with no folder or extension. */
    const char *place;         /* Its folder, and its workbook if it is called after a sheet. */
    tokens name, where;        /* The words of its name, and of its place. */
    const char *core, *period; /* The name's other words; and the words of both that tell a part. */
    bool is_copy, lies_in_copy; /* By its name, and by its place. */
    struct piece *next;         /* The next part of the same table. */
    bool is_later_part;
} piece;

typedef enum { APART, ALIKE, PART, COPY, OLD_COPY, CONFLICT } verdict;

/* Runs of digits, and of letters. */
static tokens split_name(ergo_arena *arena, const char *name)
{
    tokens found = {0};
    for (const char *at = name, *end; *at; at = end + (end == at)) {
        const bool is_number = isdigit((unsigned char)*at);
        for (end = at; is_number ? isdigit((unsigned char)*end)
                                 : isalpha((unsigned char)*end) || (unsigned char)*end >= 0x80;)
            end++;
        if (end > at)
            ERGO_PUSH(arena, &found, ergo_arena_text(arena, at, (size_t)(end - at)));
    }
    return found;
}

static void add_token(ergo_arena *arena, ergo_chars *text, const char *separator, const char *token)
{
    ergo_chars_put(arena, text, text->count ? separator : "");
    ergo_chars_put(arena, text, token);
}

/* Sort the words into `core` and `period`, and say whether one marks a copy. */
static bool sort_tokens(ergo_arena *arena, tokens words, ergo_chars *core, ergo_chars *period)
{
    bool is_copy = false;
    ergo_chars buffer = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = ergo_cell_fold(arena, &buffer, words.items[i]);
        char value[ERGO_VALUE_BYTES];
        if (ergo_word_is(word, ERGO_WORD_COPY))
            is_copy = true;
        else if (isdigit((unsigned char)*word) || ergo_word_is(word, ERGO_WORD_PART) ||
                 ergo_period_named(word, value))
            add_token(arena, period, " ", word);
        else
            add_token(arena, core, " ", word);
    }
    return is_copy;
}

static piece describe(ergo_builder *builder, ergo_table *table)
{
    ergo_arena *arena = &builder->table_arena;
    const char *path = table->source.name,
               *sheet = *path && path[strlen(path) - 1] == ']' ? strrchr(path, '[') : NULL;
    path = sheet ? ergo_arena_text(arena, path, (size_t)(sheet - path)) : path;
    piece p = {.table = table,
               .likeness = ergo_likeness_start(table),
               .file = ergo_path_stem(arena, path)};
    p.place = FORMAT("%.*s%s", (int)(basename(path) - path), path,
                     strcmp(p.file, table->name) != 0 ? p.file : "");
    /* "sales (1)" is what a second download is called. */
    const char *bracket = strrchr(table->name, '(');
    const size_t count = bracket ? strspn(bracket + 1, "0123456789") : 0;
    const bool is_again = count && count <= 2 && strcmp(bracket + 1 + count, ")") == 0;
    p.name = split_name(
        arena, is_again ? ergo_arena_text(arena, table->name, (size_t)(bracket - table->name))
                        : table->name);
    p.where = split_name(arena, p.place);
    ergo_chars core = {0}, period = {0}, ignored = {0};
    p.is_copy = sort_tokens(arena, p.name, &core, &period) || is_again;
    p.lies_in_copy = sort_tokens(arena, p.where, &ignored, &period);
    p.core = ergo_chars_text(&core);
    p.period = ergo_chars_text(&period);
    return p;
}

static bool has_token(tokens words, const char *word)
{
    for (size_t i = 0; i < words.count; i++)
        if (strcasecmp(words.items[i], word) == 0)
            return true;
    return false;
}

/* Whether the words in which the names differ could be values, as towns are, and not sorts of
 * thing.
 */
static bool differ_by_values(ergo_builder *builder, const piece *a, const piece *b)
{
    ergo_arena *arena = &builder->table_arena;
    size_t shared = 0;
    for (size_t side = 0; side < 2; side++) {
        const tokens own = side ? b->name : a->name, other = side ? a->name : b->name;
        size_t differing = 0;
        for (size_t i = 0; i < own.count; i++) {
            const char *word = ergo_english_name(arena, own.items[i]);
            const bool is_shared = has_token(other, own.items[i]);
            shared += is_shared && !ergo_word_is(word, ERGO_WORD_TABLE_PREFIX);
            differing += !is_shared;
            if (!is_shared && (ergo_word_is(ergo_singular(arena, word), ERGO_WORD_PEOPLE) ||
                               ergo_word_is(word, ERGO_WORD_OTHER_VIEW) ||
                               (i + 1 == own.count && islower((unsigned char)*own.items[i]) &&
                                ergo_singular(arena, word) != word)))
                return false;
        }
        if (!differing)
            return false;
    }
    const bool are_sheets =
        *a->place && strcmp(a->place, b->place) == 0 && strcmp(a->file, b->file) == 0;
    const bool are_plurals =
        strcmp(a->table->label, ergo_english_name(arena, a->table->name)) != 0 &&
        strcmp(b->table->label, ergo_english_name(arena, b->table->name)) != 0;
    return shared || (are_sheets && !are_plurals);
}

static verdict judge_namesakes(ergo_builder *builder, piece *a, piece *b, bool same_columns)
{
    if (same_columns && ergo_same_rows(builder, &a->likeness, &b->likeness))
        return COPY;
    if (a->lies_in_copy != b->lies_in_copy)
        return OLD_COPY;
    const bool are_beside = strcmp(a->place, b->place) == 0 || strcmp(a->file, b->file) == 0;
    const size_t folder = (size_t)(basename(a->table->source.name) - a->table->source.name);
    if (are_beside && strncmp(a->table->source.name, b->table->source.name, folder) == 0 &&
        !strchr(b->table->source.name + folder, '/'))
        return CONFLICT;
    if (!same_columns)
        return APART;
    return ergo_shared_things(builder, &a->likeness, &b->likeness) < 0.5 ? PART : CONFLICT;
}

static verdict judge(ergo_builder *builder, piece *a, piece *b)
{
    const ergo_table *x = a->table, *y = b->table;
    const bool same_name = strcasecmp(x->name, y->name) == 0;
    if (x->source.table || y->source.table)
        return !same_name ? APART : x->source.table && y->source.table ? PART : CONFLICT;
    const bool same_core = strcmp(a->core, b->core) == 0,
               same_period = strcmp(a->period, b->period) == 0;
    const bool same_columns = a->likeness.columns == b->likeness.columns;
    const bool is_one_file =
        strcmp(a->file, b->file) == 0 && strcmp(a->place, b->place) == 0 && *a->place;
    const bool is_one_database = x->is_declared && y->is_declared && is_one_file;
    const bool is_file_named = same_columns && !is_one_file &&
                               (!strcasecmp(a->file, y->name) || !strcasecmp(b->file, x->name));
    if ((same_name && (same_period || a->lies_in_copy != b->lies_in_copy)) ||
        (is_file_named && !same_core))
        return judge_namesakes(builder, a, b, same_columns);
    if (same_core && (a->is_copy || a->lies_in_copy) != (b->is_copy || b->lies_in_copy))
        return same_columns && ergo_shared_things(builder, &a->likeness, &b->likeness) >= 0.5
                   ? OLD_COPY
                   : APART;
    const bool is_large = x->rows.count >= 3 && x->columns.count >= 2;
    const bool are_periods = same_core && *a->period && *b->period && !same_period;
    if (same_columns && is_large && !is_one_database && !(are_periods && strlen(a->period) > 2) &&
        ergo_same_rows(builder, &a->likeness, &b->likeness))
        return COPY;
    if (are_periods && (same_columns || ergo_columns_drift(x, y)))
        return PART;
    if (!same_columns || is_one_database || (x->columns.count < 3 && !same_core))
        return APART;
    if (same_core)
        return ergo_shared_things(builder, &a->likeness, &b->likeness) < 0.5 ? PART : CONFLICT;
    if (!differ_by_values(builder, a, b))
        return APART;
    return ergo_shared_things(builder, &a->likeness, &b->likeness) < 0.5 ? PART : ALIKE;
}

/* Take the table, and those nested in it, off the builder's list. */
static void remove_table(ergo_builder *builder, const ergo_table *table)
{
    size_t kept = 0;
    for (size_t t = 0; t < builder->tables.count; t++) {
        const ergo_table *above = builder->tables.items[t];
        while (above && above != table)
            above = above->parent;
        if (!above)
            builder->tables.items[kept++] = builder->tables.items[t];
    }
    builder->tables.count = kept;
}

static ergo_table *nested_in(const ergo_builder *builder, const ergo_table *table,
                             const char *member)
{
    for (size_t t = 0; t < builder->tables.count; t++) {
        ergo_table *other = builder->tables.items[t];
        if (other->parent == table && (!member || strcmp(other->member, member) == 0))
            return other;
    }
    return NULL;
}

static void append_table(ergo_builder *builder, ergo_table *table, ergo_table *part)
{
    ergo_arena *arena = &builder->table_arena;
    const size_t first = table->rows.count;
    for (size_t c = 0; c < part->columns.count; c++) {
        const ergo_column *from = &part->columns.items[c];
        ergo_column *to = ergo_table_column(table, from->name);
        to = to ? to : ergo_table_add_column(builder, table, from->name);
        for (size_t row = 0; to && row < part->rows.count; row++)
            ERGO_PUSH(arena, &to->cells, from->cells.items[row]);
        if (to)
            to->is_typed &= from->is_typed;
    }
    for (size_t row = 0; row < part->rows.count; row++)
        ERGO_PUSH(arena, &table->rows, part->rows.items[row]);
    for (size_t c = 0; c < table->columns.count; c++)
        ergo_builder_pad(builder, &table->columns.items[c].cells, table->rows.count);
    ERGO_PUSH(arena, &table->parts, (ergo_file_part){first, part->source.path, part->source.name});
    table->remark = table->remark ? table->remark : part->remark;
    for (ergo_table *nested; (nested = nested_in(builder, part, NULL));) {
        ergo_table *own = nested_in(builder, table, nested->member);
        if (own)
            append_table(builder, own, nested);
        else
            nested->parent = table;
    }
    remove_table(builder, part);
}

static bool is_in_all(const piece *first, const char *word)
{
    bool found = true;
    for (const piece *p = first; p; p = p->next)
        found &= has_token(p->name, word) || has_token(p->where, word);
    return found;
}

/* What tells this part from the others: "2024-01", "north". A year goes with its month. */
static const char *part_name(ergo_builder *builder, const piece *first, const piece *p)
{
    ergo_chars text = {0};
    for (size_t i = 0; i < p->where.count + p->name.count; i++) {
        const char *word =
            i < p->where.count ? p->where.items[i] : p->name.items[i - p->where.count];
        const bool is_number = isdigit((unsigned char)*word);
        const char last = text.count ? text.items[text.count - 1] : ' ';
        if (!is_in_all(first, word) || (is_number && strlen(word) == 4) ||
            strcasecmp(word, "q") == 0)
            add_token(&builder->table_arena, &text,
                      !is_number                            ? " "
                      : isdigit((unsigned char)last)        ? "-"
                      : toupper((unsigned char)last) == 'Q' ? ""
                                                            : " ",
                      word);
    }
    return text.count ? text.items : p->table->source.name;
}

static const char *whole_name(ergo_builder *builder, const piece *first)
{
    ergo_chars text = {0}, buffer = {0};
    for (size_t i = 0; i < first->name.count; i++) {
        const char *word = first->name.items[i];
        const char *folded = ergo_cell_fold(&builder->table_arena, &buffer, word);
        if (is_in_all(first, word) && !isdigit((unsigned char)*word) &&
            !ergo_word_is(folded, ERGO_WORD_PART))
            add_token(&builder->table_arena, &text, "_", word);
    }
    const bool has_place =
        first->where.count && is_in_all(first, first->where.items[first->where.count - 1]);
    return text.count  ? text.items
           : has_place ? first->where.items[first->where.count - 1]
                       : "rows";
}

static void join_parts(ergo_builder *builder, piece *first)
{
    ergo_table *table = first->table;
    ergo_u32s cells = {0};
    const char *kind = NULL;
    size_t count = 0;
    bool has_one_name = true;
    for (const piece *p = first; p; p = p->next, count++) {
        char value[ERGO_VALUE_BYTES];
        const char *name = part_name(builder, first, p), *period = ergo_period_named(name, value);
        const uint32_t cell = ergo_builder_cell(builder, period ? value : name);
        kind = period && (p == first || (kind && strcmp(kind, period) == 0)) ? period : NULL;
        has_one_name &= strcasecmp(p->table->name, table->name) == 0;
        for (size_t row = 0; row < p->table->rows.count; row++)
            ERGO_PUSH(&builder->table_arena, &cells, cell);
    }
    const char *name = has_one_name ? table->name : whole_name(builder, first);
    for (piece *p = first->next; p; p = p->next)
        append_table(builder, table, p->table);
    ergo_column *column = ergo_table_add_column(
        builder, table, kind && !ergo_table_column(table, kind) ? kind : "part");
    if (column && cells.count == table->rows.count) {
        column->cells = cells;
        column->tells_part = column->is_unlinked = true;
    }
    ergo_table_rename(builder, table, name);
    ergo_warn(builder,
              "%s and %zu more are read as the one table \"%s\"; a \"table\" for each in a "
              "manifest keeps them apart",
              table->source.name, count - 1, table->name);
}

static void leave_out(ergo_builder *builder, piece *kept, piece *copy, verdict why)
{
    const char *text = ergo_warn(builder, "%s is left out, as %s of %s", copy->table->source.name,
                                 why == COPY ? "a copy" : "an old copy", kept->table->source.name);
    if (why != COPY && !ergo_same_rows(builder, &kept->likeness, &copy->likeness))
        kept->table->remark = text;
    remove_table(builder, copy->table);
    copy->table = NULL;
}

static bool is_marked(const piece *p)
{
    return p->is_copy || p->lies_in_copy;
}

/* Settle `b` against the pieces before it. */
static ergo_status place_piece(ergo_builder *builder, piece *pieces, piece *b, ergo_error *err)
{
    piece *whole = NULL;
    for (piece *a = pieces; a < b && b->table; a++) {
        /* Among many parts, only a namesake or a copy can change anything. */
        const bool matters =
            a->table &&
            (!whole || !a->is_later_part || ergo_same_rows(builder, &a->likeness, &b->likeness) ||
             (strcmp(a->core, b->core) == 0 && strcmp(a->period, b->period) == 0));
        const verdict v = matters ? judge(builder, a, b) : APART;
        if (v == CONFLICT)
            return ergo_fail(err, ERGO_INVALID,
                             "%s and %s are both the table \"%s\", and differ; keep one, list the "
                             "\"files\" to read in a manifest, or give each a \"table\" there",
                             a->table->source.path, b->table->source.path, a->table->name);
        if (v == COPY || v == OLD_COPY)
            leave_out(builder, a, b, v);
        else if (v == PART && !whole)
            whole = a;
        else if (v == ALIKE && !b->table->remark)
            a->table->remark = b->table->remark =
                ergo_warn(builder,
                          "%s and %s have the same columns, and are read as two tables; the same "
                          "\"table\" for both in a manifest makes them one",
                          a->table->source.name, b->table->source.name);
    }
    while (whole && whole->next)
        whole = whole->next;
    if (whole && b->table) {
        whole->next = b;
        b->is_later_part = true;
    }
    return ergo_builder_check(builder, err);
}

/* Of two tables with one name, the later is called after its place too. */
static void rename_namesakes(ergo_builder *builder, const piece *pieces, size_t count)
{
    for (const piece *p = pieces; p < pieces + count; p++)
        if (p->table && !p->is_later_part &&
            ergo_table_named(builder, p->table->name) != p->table) {
            const char *place = p->where.count ? p->where.items[p->where.count - 1] : "other";
            ergo_table_rename(
                builder, p->table,
                ergo_table_free_name(builder, FORMAT("%s_%s", place, p->table->name)));
        }
}

ergo_status ergo_settle_parts(ergo_builder *builder, ergo_error *err)
{
    piece *pieces = ERGO_NEW(&builder->table_arena, piece, builder->tables.count);
    size_t count = 0;
    /* Those that are marked as copies come last, so that it is they that are left out. */
    for (size_t pass = 0; pieces && pass < 2; pass++)
        for (size_t t = 0; t < builder->tables.count; t++)
            if (!builder->tables.items[t]->parent) {
                const piece p = describe(builder, builder->tables.items[t]);
                if (is_marked(&p) == pass)
                    pieces[count++] = p;
            }
    for (size_t i = 0; i < count; i++)
        ERGO_TRY(place_piece(builder, pieces, &pieces[i], err));
    for (size_t i = 0; i < count && ergo_builder_has_room(builder); i++)
        if (pieces[i].next && !pieces[i].is_later_part)
            join_parts(builder, &pieces[i]);
    rename_namesakes(builder, pieces, count);
    return ergo_builder_check(builder, err);
}
