/* The readers of each format. */
#ifndef ERGO_IMPORT_READERS_H
#define ERGO_IMPORT_READERS_H

#include "core/import/builder.h"
#include "core/import/records.h"

typedef enum { ERGO_ANY_FORMAT, ERGO_TURTLE, ERGO_TRIPLES, ERGO_TABLE } ergo_format;

/* A file or folder, and what a manifest says about it. Zeros leave everything to be guessed. The
 * strings and JSON last as long as the builder. */
typedef struct {
    const char *path;
    const char *name; /* The path's last part. It is all that a graph keeps of the path. */
    ergo_format format;
    const char *encoding, *base;
    char delimiter;
    size_t header; /* Its line. */
    ergo_style style;

    /* For a table. */
    const char *table;
    json_t *columns, *key, *label, *links, *hidden, *types;
} ergo_source;

typedef ERGO_VEC(ergo_source) ergo_sources;

/* Each takes a stream that has been filled once. */
ergo_status ergo_read_turtle(ergo_builder *builder, const ergo_source *source, ergo_stream *stream,
                             ergo_error *err);
ergo_status ergo_read_delimited(ergo_builder *builder, const ergo_source *source,
                                ergo_stream *stream, ergo_error *err);

/* The two kinds of delimited file. The next record is the header or, if there is none, a row.
 * *rows is how many were added. */
ergo_status ergo_read_triples(ergo_builder *builder, const ergo_source *source,
                              ergo_records *records, size_t *rows, ergo_error *err);
ergo_status ergo_read_table(ergo_builder *builder, const ergo_source *source, ergo_records *records,
                            size_t *rows, ergo_error *err);

/* Whether the record names the columns of triples. If so, order[0] is the subject's, order[1] the
 * relation's and order[2] the object's. */
bool ergo_is_triple_header(const ergo_record *record, size_t order[3]);

/* Add one row of a triple file, which is at `line` of `source`. */
void ergo_add_cells(ergo_builder *builder, const char *const cells[3], const ergo_source *source,
                    size_t line);

/* Add the manifest's files to `out`, and its labels and aliases to the graph.
 * Ownership  Release *manifest with json_decref(), once the graph is finished. */
ergo_status ergo_read_manifest(ergo_builder *builder, const char *path, json_t **manifest,
                               ergo_sources *out, ergo_error *err);

/* Check that the finished graph has whatever the manifest gives a label or an alias. */
ergo_status ergo_check_manifest(const ergo_graph *graph, const json_t *manifest, ergo_error *err);

/* List a file that has been read, for the summary. */
void ergo_record_file(ergo_builder *builder, const ergo_source *source, const ergo_stream *stream,
                      const char *format, char delimiter, size_t rows);

/* Put "path:line: " before an error's message. */
void ergo_locate_error(const char *path, size_t line, ergo_error *err);

#endif
