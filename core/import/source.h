/* A file that is to be read, and what a manifest says about it. */
#ifndef ERGO_IMPORT_SOURCE_H
#define ERGO_IMPORT_SOURCE_H

#include "core/import/builder.h"

typedef enum { ERGO_ANY_FORMAT, ERGO_TURTLE, ERGO_TRIPLES, ERGO_TABLE } ergo_format;

/* Zeros leave everything to be guessed. The strings and JSON last as long as the builder. */
typedef struct {
    const char *path;
    const char *name;  /* Its path within the folder that was named. A graph keeps no more. */
    const char *bytes; /* The file itself, or NULL if it lies at `path`. */
    size_t size;
    bool is_found; /* It came with its folder, so it need not be data. */

    ergo_format format;
    const char *encoding, *base;
    char delimiter;
    size_t header; /* Its line. */
    ergo_style style;
    int years_from; /* The first year that two digits may stand for. */

    /* For a file of several tables: the one to read; else those that are read on their own. */
    const char *sheet;
    ERGO_VEC(const char *) other_sheets;

    /* For a table. */
    const char *table;
    json_t *columns, *key, *label, *links, *hidden, *types, *units, *totals, *fill, *periods;
} ergo_source;

typedef ERGO_VEC(ergo_source) ergo_sources;

/* Whether this sheet of a workbook, or this table of a database, is to be read. */
bool ergo_source_wants(const ergo_source *source, const char *sheet);

/* The source for one of a file's tables, which messages call "shop.xlsx[orders]". */
ergo_source ergo_source_within(ergo_builder *builder, const ergo_source *file, const char *sheet);

/* List a file that has been read, for the summary. A NULL encoding is UTF-8. */
void ergo_source_record(ergo_builder *builder, const ergo_source *source, const char *format,
                        const char *encoding, size_t rows);

/* Put "path:line: " before an error's message, and return its status. */
ergo_status ergo_locate_error(const char *path, size_t line, ergo_error *err);

#endif
