/* Finding a graph's files, in folders and manifests, and reading each once. */
#ifndef ERGO_SOURCE_FILES_H
#define ERGO_SOURCE_FILES_H

#include "core/source/places.h"

/* Read the paths, which are separated by commas, into the builder. Each manifest is added to
 * `manifests`, an array, which must outlast the builder. If it names a database, nothing is read.
 */
ergo_status ergo_read_paths(ergo_builder *builder, const ergo_places *places, const char *paths,
                            json_t *manifests, ergo_error *err);

#endif
