/* Pretrained encoders from the Hugging Face hub, in the cache that huggingface_hub uses too. */
#ifndef ERGO_NN_HUB_H
#define ERGO_NN_HUB_H

#include "core/nn/model.h"

typedef struct {
    const char *name;     /* "ORG/NAME" or "NAME" */
    const char *revision; /* A branch, a tag or a commit. */
    const char *sha256;   /* Of model.safetensors; NULL when that file is not wanted. */
} ergo_hub_request;

/* Whether `name` has the form of a model's name. */
bool ergo_is_hub_name(const char *name);

/* Set *folder to a snapshot that holds config.json, tokenizer.json and the wanted weights.
 * If the cache has one, no request is sent.
 *
 * Errors     ERGO_IO: offline, unreachable, refused, or the cache cannot be written.
 *            ERGO_INVALID: a malformed request, or the hub has other weights. */
ergo_status ergo_hub_snapshot(ergo_arena *arena, const ergo_hub_request *request,
                              const ergo_hub_options *options, const char **folder,
                              ergo_error *err);

#endif
