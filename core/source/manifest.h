/* The manifest: a JSON file that lists a graph's files, and overrides what would be guessed. */
#ifndef ERGO_SOURCE_MANIFEST_H
#define ERGO_SOURCE_MANIFEST_H

#include "core/import/source.h"

/* Set *manifest to the file's JSON if it is a manifest, and to NULL if it may be data.
 * Ownership  Release *manifest with json_decref(), once the graph is finished. */
ergo_status ergo_open_manifest(const ergo_source *file, json_t **manifest, ergo_error *err);

/* Add the manifest's files to `out`, and its labels and aliases to the graph. One that names a
 * database is only checked. */
ergo_status ergo_read_manifest(ergo_builder *builder, const char *path, json_t *manifest,
                               ergo_sources *out, ergo_error *err);

/* Only its own words: labels, aliases, definitions and examples. */
void ergo_name_by_manifest(ergo_builder *builder, json_t *manifest);

/* Check that the finished graph has whatever the manifest gives a label or an alias. */
ergo_status ergo_check_manifest(const ergo_graph *graph, const json_t *manifest, ergo_error *err);

#endif
