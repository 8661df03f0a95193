#include "core/import/formats.h"

#include <string.h>

#include "core/english/words.h"

static const char as_csv[] = "save each sheet or table as CSV, in one folder",
                  as_turtle[] = "save it as Turtle (.ttl) or N-Triples (.nt)",
                  as_either[] = "save it as CSV, as Turtle (.ttl) or as tab-separated triples",
                  unpack[] = "unpack it first; a single file may be gzipped";

static const ergo_foreign_format foreign[] = {
    {"an Excel workbook", as_csv, "xlsx xlsm xlsb xls", "\xD0\xCF\x11\xE0"},
    {"a spreadsheet", as_csv, "ods numbers", NULL},
    {"a SQLite database", as_csv, "sqlite sqlite3", "SQLite format 3"},
    {"a database", as_csv, "db mdb accdb duckdb dbf", NULL},
    {"an SQL script", as_csv, "sql", NULL},
    {"a Parquet file", as_csv, "parquet", "PAR1\x15"},
    {"an Arrow file", as_csv, "arrow feather", NULL},
    {"RDF/XML", as_turtle, "rdf owl", "<rdf:RDF"},
    {"JSON-LD", as_turtle, "jsonld", NULL},
    {"RDF with named graphs", as_turtle, "nq trig", NULL},
    {"HDT", as_turtle, "hdt", NULL},
    {"XML", as_either, "xml graphml gexf", "<?xml"},
    {"a web page", as_either, "html htm", "<!DOCTYPE html"},
    {"a web page", as_either, "", "<html"},
    {"JSON data", as_either, "jsonl ndjson", "{\""},
    {"JSON data", as_either, "", "[{\""},
    {"a PDF", as_either, "pdf", "%PDF-"},
    {"a zip archive or a workbook", "unpack it, or save each sheet as CSV", "zip", "PK\x03\x04"},
    {"an archive", unpack, "tar tgz 7z rar", NULL},
    {"a bzip2 file", unpack, "bz2", "BZh91AY"},
    {"an xz file", unpack, "xz", "\xFD\x37zXZ"},
    {"a Zstandard file", unpack, "zst", "\x28\xB5\x2F\xFD"},
};

/* Where the last part's extension starts, or its end. *end is before any ".gz". */
static const char *find_extension(const char *path, const char **end)
{
    *end = path + strlen(path);
    if (*end - path > 3 && strcasecmp(*end - 3, ".gz") == 0)
        *end -= 3;
    const char *point = memrchr(basename(path), '.', (size_t)(*end - basename(path)));
    return point ? point : *end;
}

bool ergo_has_extension(const char *path, const char *list)
{
    const char *end, *point = find_extension(path, &end);
    char extension[9] = "";
    for (size_t i = 0; point + 1 + i < end && i + 1 < sizeof extension; i++)
        extension[i] = (char)(point[1 + i] | 0x20);
    return ergo_word_in(extension, list);
}

const char *ergo_path_stem(ergo_arena *arena, const char *path)
{
    const char *end, *point = find_extension(path, &end);
    return ergo_arena_text(arena, basename(path), (size_t)(point - basename(path)));
}

const ergo_foreign_format *ergo_foreign_by_name(const char *path)
{
    for (size_t i = 0; i < ERGO_COUNT(foreign); i++)
        if (ergo_has_extension(path, foreign[i].extensions))
            return &foreign[i];
    return NULL;
}

const ergo_foreign_format *ergo_foreign_by_start(const char *bytes)
{
    /* JSON may have white space after its brackets. */
    char start[4] = "";
    for (size_t i = 0, size = 0; bytes[i] && size + 1 < sizeof start; i++)
        if (!strchr(" \r\n", bytes[i]))
            start[size++] = bytes[i];
    for (size_t i = 0; i < ERGO_COUNT(foreign); i++) {
        const char *magic = foreign[i].start;
        if (magic && strncasecmp(strchr("[{", *magic) ? start : bytes, magic, strlen(magic)) == 0)
            return &foreign[i];
    }
    return NULL;
}

ergo_status ergo_refuse_format(const char *path, const ergo_foreign_format *format, ergo_error *err)
{
    return ergo_fail(err, ERGO_INVALID, "%s is %s, which ergo does not read; %s", path,
                     format->name, format->cure);
}

bool ergo_looks_like_turtle(const char *text)
{
    while (*(text += strspn(text, " \t\r\n")) == '#')
        text += strcspn(text, "\r\n");
    size_t size = strcspn(text, "\r\n");
    const bool has_iri = memchr(text, '<', size) && memchr(text, '>', size);
    if (strncmp(text, "@prefix ", 8) == 0 || strncmp(text, "@base ", 6) == 0)
        return true;
    if (strncasecmp(text, "prefix ", 7) == 0 || strncasecmp(text, "base ", 5) == 0)
        return has_iri && !memchr(text, '\t', size);
    while (size && text[size - 1] == ' ')
        size--;
    const char *tab = memchr(text, '\t', size);
    return has_iri && (*text == '<' || strncmp(text, "_:", 2) == 0) && text[size - 1] == '.' &&
           (!tab || text[size - 2] == '\t');
}
