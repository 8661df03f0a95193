#include "core/import/formats.h"

#include <string.h>

#include "core/english/words.h"

static const char as_csv[] = "save each table as CSV, in one folder",
                  as_workbook[] = "save it as .xlsx with no password, or each sheet as CSV",
                  as_turtle[] = "save it as Turtle (.ttl) or N-Triples (.nt)",
                  as_either[] = "save it as CSV, as Turtle (.ttl) or as tab-separated triples",
                  unpack[] = "unpack it first; a single file may be gzipped";

static const ergo_foreign_format foreign[] = {
    {"an Excel workbook that is binary or has a password", as_workbook, "xlsb xls",
     "\xD0\xCF\x11\xE0"},
    {"a spreadsheet", as_workbook, "ods numbers", NULL},
    {"a database other than SQLite", as_csv, "mdb accdb duckdb dbf", NULL},
    {"a statistics package's file", as_csv, "sav dta sas7bdat rds rdata", NULL},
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
    {"a PDF", as_either, "pdf", "%PDF-"},
    {"a zip archive", unpack, "zip", NULL},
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
    for (size_t i = 0; i < ERGO_COUNT(foreign); i++)
        if (foreign[i].start && strncasecmp(bytes, foreign[i].start, strlen(foreign[i].start)) == 0)
            return &foreign[i];
    return NULL;
}

ergo_status ergo_refuse_format(ergo_builder *builder, const ergo_source *source,
                               const ergo_foreign_format *format, ergo_error *err)
{
    if (!source->is_found || ergo_has_extension(source->path, "csv tsv xlsx"))
        return ergo_fail(err, ERGO_INVALID, "%s is %s, which ergo does not read; %s", source->path,
                         format->name, format->cure);
    ergo_warn(builder, "%s is not read: it is %s; %s", source->name, format->name, format->cure);
    return ERGO_OK;
}
