/* A first manifest for some files: what ergo guessed about them, written out to be edited. */
#ifndef ERGO_SOURCE_DRAFT_H
#define ERGO_SOURCE_DRAFT_H

#include "core/store/graph.h"

typedef struct {
    json_t *manifest;
    const char
        *left_out; /* The settings that it lacks because they would change the graph; or NULL. */
} ergo_draft;

/* `graph` was loaded from `paths`, and the manifest is to lie at `place`. It is tried out, and
 * gives that same graph.
 *
 * Errors     ERGO_INVALID: the graph is a built one, has a manifest, or is not from files.
 * Ownership  Release out->manifest with json_decref(). */
ergo_status ergo_draft_manifest(const ergo_graph *graph, const char *paths, const char *place,
                                ergo_draft *out, ergo_error *err);

#endif
