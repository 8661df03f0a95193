#include "core/source/manifest.h"

#include <string.h>

#include "core/base/json_read.h"
#include "core/base/utf8.h"
#include "core/import/readers.h"
#include "core/remote/database.h"
#include "core/source/vocabulary.h"

enum { FORMAT_VERSION = 1, MAX_BYTES = 64 << 20 };

/* What a value may be, as bits. */
enum { TEXT = 1, TEXTS = 2, NOTHING = 4, LINE = 8, LIST = 16, MAP = 32, LINES = 64 };

typedef struct {
    const char *name;
    unsigned shapes, member_shapes;
    const char *wanted;
} setting;

static const setting top_settings[] = {
    {"format_version", LINE, 0, "1"},
    {"files", LIST, 0, "a list of paths, or of objects that have a \"path\""},
    {"database", TEXT, 0, "a URI that starts with postgresql://, in place of \"files\""},
    {"tables", LIST, 0, "a list of a database's tables: names, or objects that have a \"table\""},
    {"labels", MAP, TEXT, "an object from ids to labels"},
    {"aliases", MAP, TEXT | TEXTS, "an object from ids to lists of names"},
    {"define", MAP, TEXT, "an object from TABLE.NAME to expressions, each a string"},
    {"examples", LIST, 0, "a list of objects, each with a \"question\" and a \"plan\""},
    {0},
};

static const setting file_settings[] = {
    {"path", TEXT, 0, "a path"},
    {"format", TEXT, 0, "turtle, triples or table"},
    {"encoding", TEXT, 0, "an encoding's name"},
    {"base", TEXT, 0, "an IRI"},
    {"delimiter", TEXT, 0, "one character"},
    {"header", LINE, 0, "a line's number, from 1"},
    {"decimal", TEXT, 0, "\".\" or \",\""},
    {"dates", TEXT, 0, "month-first or day-first"},
    {"years_from", LINE, 0, "a year, from 1000 to 2900"},
    {"sheet", TEXT, 0, "the name of a sheet, or of a database's table"},
    {"table", TEXT, 0, "a name"},
    {"columns", TEXTS, 0, "a list of names"},
    {"key", TEXT | NOTHING, 0, "a column, or null"},
    {"label", TEXT | TEXTS, 0, "a column, or a list of them"},
    {"links", MAP, TEXT | NOTHING, "an object from columns to TABLE.COLUMN or null"},
    {"hidden", TEXTS, 0, "a list of columns"},
    {"types", MAP, TEXT, "an object from columns to the names of types"},
    {"units", MAP, TEXT, "an object from columns to units"},
    {"totals", LINES, 0, "a list of lines' numbers"},
    {"fill", TEXTS, 0, "a list of columns"},
    {"periods", TEXTS, 0, "a list of columns"},
    {0},
};

static unsigned shapes_of(const json_t *value)
{
    if (json_is_array(value)) {
        unsigned shapes = LIST | TEXTS | LINES;
        for (size_t i = 0; i < json_array_size(value); i++) {
            const json_t *item = json_array_get(value, i);
            shapes &= LIST | (json_is_string(item)           ? TEXTS
                              : json_integer_value(item) > 0 ? LINES
                                                             : 0u);
        }
        return shapes;
    }
    return json_string_length(value)       ? TEXT
           : json_is_null(value)           ? NOTHING
           : json_integer_value(value) > 0 ? LINE
           : json_is_object(value)         ? MAP
                                           : 0;
}

static ergo_status refuse_value(const setting *settings, const char *name, ergo_error *err)
{
    while (strcmp(settings->name, name) != 0)
        settings++;
    return ergo_fail(err, ERGO_INVALID, "\"%s\" must be %s", name, settings->wanted);
}

static ergo_status check_settings(ergo_arena *arena, json_t *object, const setting *settings,
                                  ergo_error *err)
{
    const char *name, *key;
    json_t *value, *member;
    json_object_foreach(object, name, value)
    {
        ergo_chars known = {0};
        const setting *it = settings;
        for (; it->name && strcmp(it->name, name) != 0; it++) {
            ergo_chars_put(arena, &known, known.count ? ", " : "");
            ergo_chars_put(arena, &known, it->name);
        }
        if (!it->name)
            return ergo_fail(err, ERGO_INVALID, "there is no setting \"%.60s\" here; there are %s",
                             name, ergo_chars_text(&known));
        bool fits = shapes_of(value) & it->shapes;
        json_object_foreach(value, key, member) fits &=
            (shapes_of(member) & it->member_shapes) != 0;
        if (!fits)
            return refuse_value(settings, name, err);
    }
    return ERGO_OK;
}

/* The place of the setting's value among `words`, from 1; 0 if it is absent. */
static ergo_status read_choice(const json_t *entry, const char *name, const char *const *words,
                               unsigned *out, ergo_error *err)
{
    const char *text = json_string_value(json_object_get(entry, name));
    for (*out = 0; text && words[*out];)
        if (strcmp(words[(*out)++], text) == 0)
            return ERGO_OK;
    return text ? refuse_value(file_settings, name, err) : ERGO_OK;
}

static ergo_status read_entry(ergo_arena *arena, json_t *entry, ergo_source *out, ergo_error *err)
{
    *out = (ergo_source){.path = json_string_value(entry)};
    if (out->path)
        return ERGO_OK;
    if (!json_object_get(entry, "path"))
        return refuse_value(top_settings, "files", err);
    ERGO_TRY(check_settings(arena, entry, file_settings, err));
    unsigned format, decimal, dates;
    ERGO_TRY(read_choice(entry, "format", (const char *[]){"turtle", "triples", "table", NULL},
                         &format, err));
    ERGO_TRY(read_choice(entry, "decimal", (const char *[]){".", ",", NULL}, &decimal, err));
    ERGO_TRY(read_choice(entry, "dates", (const char *[]){"month-first", "day-first", NULL}, &dates,
                         err));
    const char *delimiter = "";
    json_int_t header = 0;
    json_unpack(entry, "{ss s?s s?s s?s s?I s?s s?o s?o s?o s?o s?o s?o}", "path", &out->path,
                "encoding", &out->encoding, "base", &out->base, "delimiter", &delimiter, "header",
                &header, "table", &out->table, "columns", &out->columns, "key", &out->key, "label",
                &out->label, "links", &out->links, "hidden", &out->hidden, "types", &out->types);
    json_int_t first_year = 0;
    json_unpack(entry, "{s?I s?s s?o s?o s?o s?o}", "years_from", &first_year, "sheet", &out->sheet,
                "units", &out->units, "totals", &out->totals, "fill", &out->fill, "periods",
                &out->periods);
    if (first_year && (first_year < 1000 || first_year > 2900))
        return refuse_value(file_settings, "years_from", err);
    out->years_from = (int)first_year;
    if (strlen(delimiter) > 1 || strpbrk(delimiter, "\" \r\n"))
        return refuse_value(file_settings, "delimiter", err);
    if (out->columns && !json_array_size(out->columns))
        return refuse_value(file_settings, "columns", err);
    const bool is_table = out->table || out->columns || out->key || out->label || out->links ||
                          out->hidden || out->types || out->units || out->totals || out->fill ||
                          out->periods;
    if (is_table && format && format != ERGO_TABLE)
        return ergo_fail(err, ERGO_INVALID,
                         "%s has a table's settings, so its format must be table", out->path);
    out->format = is_table ? ERGO_TABLE : (ergo_format)format;
    out->style = (ergo_style){(ergo_way)decimal, (ergo_way)dates};
    out->delimiter = *delimiter;
    out->header = (size_t)header;
    return ERGO_OK;
}

/* A database states the rest of what a file's settings do. */
static ergo_status check_database(ergo_arena *arena, const json_t *manifest, ergo_error *err)
{
    const char *uri = json_string_value(json_object_get(manifest, "database"));
    const json_t *tables = json_object_get(manifest, "tables");
    if (!uri || !ergo_is_database_uri(uri) || json_object_get(manifest, "files"))
        return refuse_value(top_settings, "database", err);
    setting settings[ERGO_COUNT(file_settings)] = {0}, *end = settings;
    for (const setting *it = file_settings; it->name; it++)
        if (ergo_word_in(it->name, "table key label links hidden units"))
            *end++ = *it;
    for (size_t i = 0; i < json_array_size(tables); i++) {
        json_t *entry = json_array_get(tables, i);
        if (!json_is_string(entry) && !json_object_get(entry, "table"))
            return refuse_value(top_settings, "tables", err);
        ERGO_TRY(check_settings(arena, entry, settings, err));
    }
    return tables && !json_array_size(tables) ? refuse_value(top_settings, "tables", err) : ERGO_OK;
}

static void add_names(ergo_builder *builder, json_t *names, bool alias)
{
    const char *id;
    const json_t *value;
    json_object_foreach(names, id, value)
    {
        const ergo_name name = {.term = ergo_builder_term(builder, ERGO_NODE, id), .alias = alias};
        for (size_t i = 0; i < (json_is_array(value) ? json_array_size(value) : 1); i++)
            ergo_builder_name(
                builder, name,
                json_string_value(json_is_array(value) ? json_array_get(value, i) : value));
    }
}

void ergo_name_by_manifest(ergo_builder *builder, json_t *manifest)
{
    json_t *labels = json_object_get(manifest, "labels");
    add_names(builder, labels, false);
    for (void *it = json_object_iter(labels); it; it = json_object_iter_next(labels, it))
        ergo_builder_record(builder, "relabelled", json_string(json_object_iter_key(it)));
    add_names(builder, json_object_get(manifest, "aliases"), true);
    ergo_keep_vocabulary(builder, manifest);
}

static ergo_status read_settings(ergo_builder *builder, const char *path, json_t *manifest,
                                 ergo_sources *out, ergo_error *err)
{
    ergo_arena *arena = &builder->scratch;
    const json_int_t version = json_integer_value(json_object_get(manifest, "format_version"));
    if (version > FORMAT_VERSION)
        return ergo_fail(err, ERGO_INVALID,
                         "\"format_version\" is %" JSON_INTEGER_FORMAT ", and this ergo reads %d; "
                         "use a newer ergo",
                         version, FORMAT_VERSION);
    ERGO_TRY(check_settings(arena, manifest, top_settings, err));
    if (json_object_get(manifest, "database") || json_object_get(manifest, "tables"))
        return check_database(arena, manifest, err);
    const json_t *files = json_object_get(manifest, "files");
    if (!json_array_size(files))
        return refuse_value(top_settings, "files", err);
    for (size_t i = 0; i < json_array_size(files); i++) {
        ergo_source source;
        ERGO_TRY(read_entry(arena, json_array_get(files, i), &source, err));
        if (*source.path != '/')
            source.path =
                ergo_arena_format(arena, "%.*s%s", (int)(basename(path) - path), path, source.path);
        ERGO_PUSH(arena, out, source);
    }
    ergo_name_by_manifest(builder, manifest);
    return ERGO_OK;
}

/* A manifest has a list of "files", each a path or an object with one; or a database's URI; or its
 * version. */
static bool is_manifest(const json_t *json)
{
    const json_t *files = json_object_get(json, "files"), *first = json_array_get(files, 0);
    const char *database = json_string_value(json_object_get(json, "database"));
    return json_object_get(json, "format_version") ||
           (database && ergo_is_database_uri(database)) ||
           (files && (!json_is_object(first) || json_object_get(first, "path") ||
                      json_object_size(json) == 1));
}

ergo_status ergo_open_manifest(const ergo_source *file, json_t **manifest, ergo_error *err)
{
    ergo_stream stream;
    ergo_status status = ergo_open_source(file, &stream, err);
    const ergo_chars *raw = &stream.raw;
    const size_t start = status == ERGO_OK ? ergo_utf8_bom(raw->items, raw->count) : 0;
    const bool is_object =
        status == ERGO_OK && raw->items[start + strspn(raw->items + start, " \t\r\n")] == '{';
    if (is_object)
        status = ergo_stream_drain(&stream, MAX_BYTES, err);
    const bool may_be = is_object && status == ERGO_OK &&
                        (strstr(raw->items, "\"files\"") || strstr(raw->items, "\"database\"") ||
                         strstr(raw->items, "\"format_version\""));
    *manifest = may_be ? ergo_json_read(raw->items + start, raw->count - start, 0, NULL) : NULL;
    if (!is_manifest(*manifest)) {
        json_decref(*manifest);
        *manifest = NULL;
    }
    ergo_stream_close(&stream);
    return status == ERGO_TOO_LONG ? ERGO_OK : status;
}

ergo_status ergo_read_manifest(ergo_builder *builder, const char *path, json_t *manifest,
                               ergo_sources *out, ergo_error *err)
{
    if (read_settings(builder, path, manifest, out, err) == ERGO_OK)
        return ERGO_OK;
    ergo_error_prefix(err, path);
    return err->status;
}

/* An alias whose id has a "=" may be a value's, which is checked with the vocabulary. */
ergo_status ergo_check_manifest(const ergo_graph *graph, const json_t *manifest, ergo_error *err)
{
    static const char *const lists[] = {"labels", "aliases"};
    for (size_t i = 0; i < ERGO_COUNT(lists); i++) {
        json_t *names = json_object_get(manifest, lists[i]);
        for (void *it = json_object_iter(names); it; it = json_object_iter_next(names, it)) {
            const char *id = json_object_iter_key(it);
            if (!ergo_graph_has_id(graph, id) && !(i && strchr(id, '=')))
                return ergo_fail(err, ERGO_INVALID,
                                 "the manifest's \"%s\" has the id \"%.120s\", which the graph "
                                 "lacks; `ergo graph info` lists the ids of relations and classes",
                                 lists[i], id);
        }
    }
    return ERGO_OK;
}
