#include "core/import/readers.h"

#include <string.h>

#include "core/import/database.h"
#include "core/import/delimited.h"
#include "core/import/formats.h"
#include "core/import/json_rows.h"
#include "core/import/turtle.h"
#include "core/import/workbook.h"
#include "core/store/built.h"

typedef struct {
    const char *extensions;
    const char *magic;                    /* The first bytes of a format that is not text. */
    bool (*looks_like)(const char *text); /* For one that is. */
    ergo_format format;                   /* That a manifest may give it. */
    /* A stream of text has been filled once. */
    ergo_status (*read)(ergo_builder *, const ergo_source *, ergo_stream *, ergo_error *);
} reader;

/* The last reads whatever the others do not. */
static const reader readers[] = {
    {"xlsx xlsm", "PK\x03\x04", NULL, ERGO_TABLE, ergo_read_workbook},
    {"sqlite sqlite3 db db3", "SQLite format 3", NULL, ERGO_TABLE, ergo_read_database},
    {"json jsonl ndjson", NULL, ergo_looks_like_json, ERGO_TABLE, ergo_read_json},
    {"ttl turtle nt n3", NULL, ergo_looks_like_turtle, ERGO_TURTLE, ergo_read_turtle},
    {"csv tsv psv tab", NULL, NULL, ERGO_ANY_FORMAT, ergo_read_delimited},
};

static const reader *const delimited = &readers[ERGO_COUNT(readers) - 1];

bool ergo_is_data_name(const char *path)
{
    for (const reader *r = readers; r <= delimited; r++)
        if (ergo_has_extension(path, r->extensions))
            return true;
    return false;
}

ergo_status ergo_open_source(const ergo_source *source, ergo_stream *stream, ergo_error *err)
{
    return source->bytes
               ? ergo_stream_open_bytes(stream, source->path, source->bytes, source->size, err)
               : ergo_stream_open(stream, source->path, err);
}

/* By the first bytes, the manifest or the name; NULL if only the text can tell. */
static const reader *named_reader(const ergo_source *source, const char *start)
{
    for (const reader *r = readers; r < delimited; r++)
        if (r->magic && strncmp(start, r->magic, strlen(r->magic)) == 0)
            return r;
    for (const reader *r = readers; r < delimited; r++) {
        const bool is_allowed = !source->format || source->format == r->format;
        if (!r->magic && is_allowed &&
            (ergo_has_extension(source->path, r->extensions) || source->format == ERGO_TURTLE))
            return r;
    }
    return source->format ? delimited : NULL;
}

ergo_status ergo_read_source(ergo_builder *builder, const ergo_source *source, ergo_stream *stream,
                             ergo_error *err)
{
    if (ergo_starts_as_built(stream->raw.items, stream->raw.count))
        return ergo_fail(err, ERGO_INVALID,
                         "%s is a built graph; name it alone, as a file that is not gzipped",
                         source->path);
    const reader *chosen = named_reader(source, stream->raw.items);
    const ergo_foreign_format *foreign = source->format ? NULL : ergo_foreign_by_name(source->path);
    if (!source->format && !foreign && (!chosen || !chosen->magic))
        foreign = ergo_foreign_by_start(stream->raw.items);
    if (!chosen && !foreign && ergo_has_extension(source->path, "db"))
        foreign = ergo_foreign_by_name("other.mdb");
    if (foreign)
        return ergo_refuse_format(builder, source, foreign, err);
    if (chosen && chosen->magic)
        return chosen->read(builder, source, stream, err);
    stream->takes_nul = chosen && chosen->format == ERGO_TURTLE;
    stream->encoding = source->encoding;
    ERGO_TRY(ergo_stream_fill(stream, err));
    for (const reader *r = readers; !chosen && r < delimited; r++)
        if (r->looks_like && r->looks_like(stream->text.items + stream->at))
            chosen = r;
    return (chosen ? chosen : delimited)->read(builder, source, stream, err);
}
