/* A graph's ConvE embeddings: a folder that `ergo-train embeddings` wrote.
 *
 * They know entities and relations by name, so they fit any graph that states the same facts,
 * whatever its files' order or its labels. */
#ifndef ERGO_NN_EMBEDDINGS_H
#define ERGO_NN_EMBEDDINGS_H

#include "core/base/names.h"
#include "core/nn/model.h"

enum { ERGO_MAX_ENTITIES = 500000, ERGO_MAX_EMBEDDED_RELATIONS = 8192 };

typedef struct {
    ergo_model *model;
    ergo_arena arena;
    ergo_names entities;  /* As the graph's `terms` are written. */
    ergo_names relations; /* Ids. */
    size_t rows, columns; /* An embedding as an image. */
    size_t filters;
    const char *facts; /* The digest of the graph that they were made for. */
} ergo_embeddings;

/* Errors, ownership and threads are those of ergo_model_open(). */
ergo_status ergo_embeddings_load(const char *path, ergo_embeddings **out, ergo_error *err);
void ergo_embeddings_free(ergo_embeddings *embeddings);

#endif
