/* Pretrained encoders from the Hugging Face hub, in the cache that huggingface_hub uses too. */
#ifndef ERGO_NN_HUB_H
#define ERGO_NN_HUB_H

#include "core/nn/model.h"

typedef enum {
    ERGO_ENCODER_CONFIG,
    ERGO_ENCODER_TOKENIZER,
    ERGO_ENCODER_WEIGHTS,
    ERGO_ENCODER_FILES
} ergo_encoder_file;

/* An encoder's files, and the key of a model's config.json that holds each one's SHA-256. */
extern const struct ergo_encoder_file_row {
    const char *name, *key;
} ergo_encoder_files[ERGO_ENCODER_FILES];

typedef struct {
    const char *name;     /* "ORG/NAME" or "NAME" */
    const char *revision; /* A branch, a tag or a commit. */
    /* NULL when any content will do or, for the weights, when they are not wanted. */
    const char *sha256[ERGO_ENCODER_FILES];
} ergo_hub_request;

/* Whether `name` has the form of a model's name. */
bool ergo_is_hub_name(const char *name);

/* Set *folder to a snapshot that holds config.json, tokenizer.json and the wanted weights.
 * If the cache has one, no request is sent. A damaged file is downloaded again.
 *
 * Errors     ERGO_IO: offline, unreachable, refused, or the cache cannot be written.
 *            ERGO_INVALID: a malformed request, or the hub has other files. */
ergo_status ergo_hub_snapshot(ergo_arena *arena, const ergo_hub_request *request,
                              const ergo_hub_options *options, const char **folder,
                              ergo_error *err);

#endif
