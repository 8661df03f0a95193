/* A separator alone proves nothing: "Akron, OH" is one place. In a list the number of items varies,
 * they are short, and the same ones come again in other cells and other places. */
#include "core/import/lists.h"

#include <string.h>

#include "core/english/nouns.h"
#include "core/import/values.h"

enum { MAX_ITEM_BYTES = 60, MAX_SURVEYED_VALUES = 20000 };

typedef struct {
    const char *at, *end;
    char separator;
    bool is_bracketed;
} item_reader;

static item_reader start_items(const char *text, char separator)
{
    const size_t size = strlen(text);
    const bool is_bracketed = size >= 2 && *text == '[' && text[size - 1] == ']';
    return (item_reader){text + is_bracketed, text + size - is_bracketed, separator, is_bracketed};
}

/* A separator within brackets or quotes is part of its item. */
static bool next_item(item_reader *r, const char **item, size_t *size)
{
    while (r->at < r->end && (*r->at == ' ' || *r->at == r->separator))
        r->at++;
    const bool is_quoted = r->is_bracketed && r->at < r->end && strchr("'\"", *r->at);
    const char *close = is_quoted ? memchr(r->at + 1, *r->at, (size_t)(r->end - r->at - 1)) : NULL;
    const char *end = close ? close : r->at;
    for (size_t depth = 0; !close && end < r->end && (depth || *end != r->separator); end++)
        depth += *end == '(' ? 1 : *end == ')' && depth ? SIZE_MAX : 0;
    *item = r->at + (close != NULL);
    r->at = end + (close != NULL);
    while (end > *item && end[-1] == ' ')
        end--;
    *size = (size_t)(end - *item);
    return *size || r->at < r->end;
}

typedef struct {
    uint32_t cells; /* The distinct cells that have it. */
    bool leads, follows, stands_alone;
} item_use;

typedef struct {
    size_t lists, bracketed, fewest, most, long_items;
    size_t alone;                /* Items in lists that are also whole cells. */
    size_t listed, again, moved; /* Items in lists; those also in other cells; in another place. */
} list_survey;

static list_survey survey_lists(ergo_builder *builder, const ergo_column *column, char separator)
{
    ergo_arena arena = {0};
    ergo_names items = {0};
    ERGO_VEC(item_use) uses = {0};
    ergo_u32s listed = {0};
    list_survey s = {.fewest = SIZE_MAX};
    for (size_t i = 0; i < ERGO_MIN(column->values.count, MAX_SURVEYED_VALUES) && !arena.failed;
         i++) {
        const char *text = ergo_value_text(builder, column, i), *item;
        if (ergo_cell_is_absent(text, false))
            continue;
        item_reader reader = start_items(text, separator);
        size_t count = 0;
        for (size_t size; next_item(&reader, &item, &size); count++) {
            const uint32_t id = ergo_names_add(&arena, &items, item, size);
            if (id == uses.count)
                ERGO_PUSH(&arena, &uses, (item_use){0});
            if (id >= uses.count)
                break;
            uses.items[id].cells++;
            *(count ? &uses.items[id].follows : &uses.items[id].leads) = true;
            s.long_items +=
                size > MAX_ITEM_BYTES || memchr(item, '{', size) || memchr(item, '[', size);
            ERGO_PUSH(&arena, &listed, id);
        }
        if (count == 1 && listed.count && uses.items)
            uses.items[listed.items[--listed.count]].stands_alone = true;
        s.lists += count > 1;
        s.bracketed += reader.is_bracketed;
        s.fewest = ERGO_MIN(s.fewest, count);
        s.most = ERGO_MAX(s.most, count);
    }
    for (size_t i = 0; i < listed.count && uses.items; i++) {
        const item_use *use = &uses.items[listed.items[i]];
        s.listed++;
        s.again += use->cells > 1;
        s.moved += use->leads && use->follows;
        s.alone += use->stands_alone;
    }
    builder->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
    return s;
}

static bool is_list(const ergo_column *column, list_survey s, char separator, bool is_plural)
{
    const size_t values = ERGO_MIN(column->values.count, MAX_SURVEYED_VALUES);
    if (!s.lists || 20 * s.long_items > s.listed)
        return false;
    if (s.bracketed)
        return 2 * s.bracketed > values;
    const bool varies = s.fewest < s.most;
    if (is_plural)
        return separator != ',' || (varies && s.again) || s.moved;
    if (separator != ',')
        return 2 * s.again >= s.listed && (varies || s.moved);
    return varies && s.lists > 1 && s.moved && 3 * ERGO_MAX(s.alone, s.moved) >= 2 * s.listed;
}

/* The number of the column's first values that have the separator; 0 if most of those are values,
 * as "1,234" and "May 1, 2020" are. */
static size_t count_holders(ergo_builder *builder, const ergo_column *column, char separator)
{
    enum { PROBES = 50 };
    size_t holders = 0, values = 0;
    for (size_t i = 0; i < column->values.count && holders < PROBES; i++)
        if (strchr(ergo_value_text(builder, column, i), separator)) {
            holders++;
            values += ergo_is_value(ergo_builder_form(builder, column->values.items[i].cell));
        }
    return 2 * values >= holders ? 0 : holders;
}

/* The column's separator, or 0 if it holds no lists. */
static char find_separator(ergo_builder *builder, ergo_column *column, bool is_declared)
{
    static const char separators[] = "|;\n,";
    const char *last = ergo_last_word(column->label);
    const char *singular = ergo_singular(&builder->table_arena, last);
    const bool is_prose =
        ergo_word_is(last, ERGO_WORD_PROSE_NAME) || ergo_word_is(last, ERGO_WORD_PLACE_CODE_NAME);
    ergo_list_values(builder, column);
    column->is_listed = true;
    size_t plain = 0;
    while (plain < column->values.count &&
           !strpbrk(ergo_value_text(builder, column, plain), separators))
        plain++;
    for (const char *separator = separators; plain < column->values.count && *separator;
         separator++) {
        if (!count_holders(builder, column, *separator) ||
            (is_prose && !is_declared && strchr(",\n", *separator)))
            continue;
        const bool is_plural =
            !is_prose && (strcmp(singular, last) != 0 || strcmp(last, "list") == 0);
        if (is_declared ||
            is_list(column, survey_lists(builder, column, *separator), *separator, is_plural))
            return *separator;
    }
    return is_declared ? ',' : '\0';
}

static void split_column(ergo_builder *builder, ergo_table *table, const ergo_column *column,
                         char separator)
{
    ergo_table *nested = ergo_table_add_nested(builder, table, column->name);
    ergo_column *items = nested ? ergo_table_add_column(builder, nested, column->name) : NULL;
    ergo_chars copy = {0};
    for (size_t row = 0; items && row < table->rows.count && ergo_builder_has_room(builder);
         row++) {
        const ergo_table_origin *origin = &table->rows.items[row];
        copy.count = 0; /* The cells' texts move as items are added. */
        ergo_chars_put(&builder->table_arena, &copy, ergo_cell_text(builder, column, row));
        item_reader reader = start_items(ergo_chars_text(&copy), separator);
        const char *item;
        for (size_t size; !ergo_cell_is_absent(ergo_chars_text(&copy), true) &&
                          next_item(&reader, &item, &size);) {
            if (!size)
                continue;
            ergo_table_add_row(builder, nested, origin->line, origin->id);
            ERGO_PUSH(&builder->table_arena, &items->cells,
                      ergo_builder_sized_cell(builder, item, size));
            builder->cell_count++;
        }
    }
    if (nested)
        nested->is_list = true;
    ergo_note(builder,
              "%s: the cells of %s are read as lists; its \"types\" as \"string\" in a manifest "
              "keeps them whole",
              table->source.name, column->name);
}

static const char *declared_type(const ergo_column *column)
{
    const char *name;
    const json_t *type;
    json_object_foreach(column->table->source.types, name, type)
    {
        if (strcasecmp(name, column->name) == 0)
            return json_string_value(type);
    }
    return NULL;
}

ergo_status ergo_split_lists(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    const ergo_source *source = &table->source;
    json_t *const settings[] = {source->key, source->label, source->links, source->hidden,
                                source->units};
    for (size_t c = 0; !table->is_list && c < table->columns.count && table->columns.count > 1;) {
        ergo_column *column = &table->columns.items[c];
        const char *type = declared_type(column);
        bool is_kept = type ? strcmp(type, "list") != 0 : !c || ergo_is_declared(column);
        for (size_t i = 0; i < ERGO_COUNT(settings); i++)
            is_kept |= ergo_setting_names(settings[i], column);
        const char separator = (char)(is_kept ? '\0' : find_separator(builder, column, type));
        if (separator) {
            split_column(builder, table, column, separator);
            ergo_table_remove_column(table, c);
        }
        c += !separator;
        ERGO_TRY(ergo_builder_check(builder, err));
    }
    return ERGO_OK;
}
