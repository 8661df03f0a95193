#include "core/import/workbook.h"

#include <stdlib.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/import/formats.h"
#include "core/import/layout.h"
#include "core/import/table.h"
#include "core/import/worksheet.h"

enum { MAX_LISTED = 1 << 16 };

/* A part that another refers to, by `id`. */
typedef struct {
    const char *id, *type, *part;
} reference;

typedef struct {
    const char *name, *id;
    bool is_hidden;
} tab;

typedef struct {
    ergo_workbook book;
    const char *folder; /* Of the part whose references are being read. */
    ERGO_VEC(reference) references;
    ERGO_VEC(tab) tabs;
    ergo_names code_ids;              /* The numbers of the workbook's own formats, */
    ERGO_VEC(ergo_cell_format) codes; /* and what each says. */
    bool in_cell_styles;
} contents;

static const char *keep(ergo_xml *xml, const char **attributes, const char *name)
{
    const char *value = ergo_xml_attribute(attributes, name);
    return ergo_arena_text(xml->arena, value, strlen(value));
}

static void open_in_references(ergo_xml *xml, const char *name, const char **attributes)
{
    contents *c = xml->context;
    if (strcmp(name, "Relationship") != 0 || c->references.count == MAX_LISTED)
        return;
    const char *target = keep(xml, attributes, "Target");
    const char *part =
        *target == '/' ? target + 1 : ergo_arena_format(xml->arena, "%s%s", c->folder, target);
    ERGO_PUSH(
        xml->arena, &c->references,
        (reference){keep(xml, attributes, "Id"), basename(keep(xml, attributes, "Type")), part});
}

static ergo_status parse(contents *c, const char *part,
                         void (*open)(ergo_xml *, const char *, const char **), ergo_error *err)
{
    ergo_xml xml = {open, NULL, c, &c->book.arena, .err = err};
    return ergo_package_parse(&c->book.package, part, &xml);
}

/* Those of "xl/workbook.xml" are in "xl/_rels/workbook.xml.rels". */
static ergo_status read_references(contents *c, const char *part, ergo_error *err)
{
    c->folder = ergo_arena_text(&c->book.arena, part, (size_t)(basename(part) - part));
    c->references.count = 0;
    const char *list =
        ergo_arena_format(&c->book.arena, "%s_rels/%s.rels", c->folder, basename(part));
    return ergo_package_has(&c->book.package, list) ? parse(c, list, open_in_references, err)
                                                    : ERGO_OK;
}

/* The first part of this type and, unless it is NULL, with this id; or NULL. */
static const char *find_part(const contents *c, const char *type, const char *id)
{
    ERGO_EACH (it, c->references)
        if (strcmp(it->type, type) == 0 && (!id || strcmp(it->id, id) == 0))
            return it->part;
    return NULL;
}

static void open_in_workbook(ergo_xml *xml, const char *name, const char **attributes)
{
    contents *c = xml->context;
    const char *flag = ergo_xml_attribute(attributes, "date1904"),
               *state = ergo_xml_attribute(attributes, "state");
    if (strcmp(name, "workbookPr") == 0)
        c->book.from_1904 |= *flag == '1' || *flag == 't';
    else if (strcmp(name, "sheet") == 0 && c->tabs.count < ERGO_MAX_RELATIONS)
        ERGO_PUSH(xml->arena, &c->tabs,
                  (tab){keep(xml, attributes, "name"), keep(xml, attributes, "id"),
                        *state && strcmp(state, "visible") != 0});
    else if (strcmp(name, "sheet") == 0)
        xml->status = ergo_fail(xml->err, ERGO_TOO_LONG, "%s has more sheets than the limit of %d",
                                c->book.package.path, ERGO_MAX_RELATIONS);
}

static void open_in_styles(ergo_xml *xml, const char *name, const char **attributes)
{
    contents *c = xml->context;
    const char *id = ergo_xml_attribute(attributes, "numFmtId");
    if (strcmp(name, "cellXfs") == 0 || strcmp(name, "cellStyleXfs") == 0)
        c->in_cell_styles = strcmp(name, "cellXfs") == 0;
    if (strcmp(name, "numFmt") == 0 && c->codes.count < MAX_LISTED &&
        ergo_names_add(xml->arena, &c->code_ids, id, strlen(id)) == c->codes.count)
        ERGO_PUSH(xml->arena, &c->codes,
                  ergo_format_code(ergo_xml_attribute(attributes, "formatCode"), 0));
    if (strcmp(name, "xf") != 0 || !c->in_cell_styles || c->book.formats.count == MAX_LISTED)
        return;
    const uint32_t own = ergo_names_find(&c->code_ids, id, strlen(id));
    ERGO_PUSH(xml->arena, &c->book.formats,
              own < c->codes.count ? c->codes.items[own]
                                   : ergo_format_code(NULL, strtol(id, NULL, 10)));
}

/* "Sheet1" and "Data" say less than the file's name does. */
static bool is_plain_name(ergo_arena *arena, const char *name)
{
    ergo_chars buffer = {0};
    const char *folded = ergo_cell_fold(arena, &buffer, name);
    const size_t size = strcspn(folded, " _0123456789");
    return size && ergo_text_rank(folded, size, ERGO_WORD_PLAIN_SHEET) &&
           !folded[size + strspn(folded + size, " _0123456789")];
}

/* Among several, a sheet that is no table is left out: it is a cover, or a summary. */
static ergo_status read_sheet(contents *c, const ergo_source *file, const tab *it, size_t *rows,
                              ergo_error *err)
{
    ergo_builder *builder = c->book.builder;
    const char *part = find_part(c, "worksheet", it->id);
    const ergo_source source = ergo_source_within(builder, file, it->name);
    if (!part || (it->is_hidden && !file->sheet)) {
        ergo_warn(builder, "%s is not read: it is %s", source.name,
                  part ? "hidden; name it as a \"sheet\" in a manifest to read it" : "a chart");
        return ERGO_OK;
    }
    const bool takes_file_name = is_plain_name(&c->book.arena, it->name) && !*rows;
    const char *name = takes_file_name
                           ? ergo_path_stem(&builder->table_arena, file->name)
                           : ergo_arena_text(&builder->table_arena, it->name, strlen(it->name));
    ergo_sheet sheet = ergo_sheet_start(builder, &source, name);
    ERGO_TRY(ergo_read_worksheet(&c->book, part, &sheet, err));
    ergo_chars buffer = {0};
    if (c->tabs.count > 1 && !file->sheet && sheet.columns.count == 1 &&
        ergo_word_is(ergo_cell_fold(&c->book.arena, &buffer, name), ERGO_WORD_COVER_SHEET)) {
        ergo_note(builder, "%s is not read: it holds only remarks", source.name);
        return ERGO_OK;
    }
    const ergo_status status = ergo_add_sheet(builder, &sheet, rows, err);
    if (status != ERGO_INVALID || c->tabs.count == 1 || file->format || file->sheet)
        return status;
    const char *cause = strstr(err->message, source.path) == err->message
                            ? err->message + strlen(source.path)
                            : ": it is no table";
    ergo_warn(builder, "%s%s. The sheet is left out", source.name, cause);
    return ERGO_OK;
}

static ergo_status read_contents(contents *c, const ergo_source *source, ergo_error *err)
{
    ERGO_TRY(read_references(c, "", err));
    const char *main = find_part(c, "officeDocument", NULL);
    if (main && ergo_has_extension(main, "xml"))
        ERGO_TRY(parse(c, main, open_in_workbook, err));
    if (!main || !c->tabs.count)
        return ergo_refuse_format(c->book.builder, source, ergo_foreign_by_name("other.zip"), err);
    ERGO_TRY(read_references(c, main, err));
    if (find_part(c, "styles", NULL))
        ERGO_TRY(parse(c, find_part(c, "styles", NULL), open_in_styles, err));
    if (find_part(c, "sharedStrings", NULL))
        ERGO_TRY(ergo_read_shared_strings(&c->book, find_part(c, "sharedStrings", NULL), err));
    size_t rows = 0, wanted = 0;
    ERGO_EACH (it, c->tabs)
        if (ergo_source_wants(source, it->name)) {
            wanted++;
            ERGO_TRY(read_sheet(c, source, it, &rows, err));
        }
    if (source->sheet && !wanted)
        return ergo_fail(err, ERGO_INVALID, "%s has no sheet \"%.60s\"", source->path,
                         source->sheet);
    if (wanted)
        ergo_source_record(c->book.builder, source, "xlsx", NULL, rows);
    return ERGO_OK;
}

ergo_status ergo_read_workbook(ergo_builder *builder, const ergo_source *source,
                               ergo_stream *stream, ergo_error *err)
{
    ERGO_TRY(ergo_stream_drain(stream, ERGO_MAX_UNPACKED_BYTES, err));
    contents c = {.book.builder = builder};
    ergo_status status =
        ergo_package_open(&c.book.package, source->path, stream->raw.items, stream->raw.count, err);
    if (status == ERGO_OK)
        status = read_contents(&c, source, err);
    ergo_package_close(&c.book.package);
    builder->scratch.failed |= c.book.arena.failed;
    ergo_arena_free(&c.book.arena);
    return status;
}
