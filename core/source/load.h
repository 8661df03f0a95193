/* Opening a graph from files, or from the triples of a request. */
#ifndef ERGO_SOURCE_LOAD_H
#define ERGO_SOURCE_LOAD_H

#include "core/store/graph.h"

/* Load `paths`, separated by commas, as one graph. Each is a file in a format of
 * core/import/readers.c, perhaps gzipped; a folder of those; or a JSON manifest. Or the one path is
 * a file that ergo_graph_save() wrote, which needs no parsing.
 *
 * Errors     ERGO_IO: unreadable. ERGO_INVALID: malformed or ambiguous; the message names the file
 *            and line. ERGO_TOO_LONG: past a limit.
 * Ownership  Release *out with ergo_graph_free(), which accepts NULL. */
ergo_status ergo_graph_load(const char *paths, ergo_graph **out, ergo_error *err);

/* The same for a manifest that is in memory, as if it were the file `place`. */
ergo_status ergo_graph_from_manifest(json_t *manifest, const char *place, ergo_graph **out,
                                     ergo_error *err);

/* As ergo_graph_load(); but `paths` may also be a database's URI, or a manifest that has one. The
 * graph is then live, and its own rows are only a sample: see live_graph.h. */
ergo_status ergo_graph_open(const char *paths, ergo_graph **out, ergo_error *err);

typedef struct {
    const char *name; /* It may start with folders: "2024/sales.csv". */
    const char *bytes;
    size_t size;
} ergo_given_file;

/* Load files that are in memory, as a folder of them would be. Nothing is read from the disk,
 * whatever a manifest among them says. The files are borrowed for the call. */
ergo_status ergo_graph_from_files(const ergo_given_file *files, size_t count, ergo_graph **out,
                                  ergo_error *err);

/* Build a graph from `cells` [count, 3], read as the cells of a triple file are. A blank cell is
 * ERGO_INVALID, with err->pointer "/triples/<row>/<column>". */
ergo_status ergo_graph_from_triples(const char *const *cells, size_t count, ergo_graph **out,
                                    ergo_error *err);

#endif
