/* A model folder: config.json, model.safetensors, and the pretrained encoder that they name. */
#ifndef ERGO_NN_MODEL_H
#define ERGO_NN_MODEL_H

#include <jansson.h>

#include "core/token/tokenizer.h"

typedef struct ergo_model ergo_model;

typedef struct {
    bool offline;  /* Use the cache only. */
    bool progress; /* Show downloads on standard error. */
    bool recheck;  /* Hash cached files even if they have not changed since they last were. */
} ergo_hub_options;

typedef struct {
    const char *encoder; /* Its hub name or folder. */
    const char *licence;
    size_t width, layers, max_tokens; /* Of the encoder. */
} ergo_model_info;

/* Open the model of `kind` ("choice", "policy" or "embeddings") at `path`, fetching its encoder if
 * need be. Embeddings have none.
 *
 * Errors     ERGO_IO: missing, or no network. ERGO_INVALID: damaged, of another kind or format
 *            version, or made for another encoder. The message names the file and the cure.
 * Ownership  Release *out with ergo_model_close(), which accepts NULL.
 * Threads    An open model never changes. */
ergo_status ergo_model_open(const char *path, const char *kind, const ergo_hub_options *hub,
                            ergo_model **out, ergo_error *err);
void ergo_model_close(ergo_model *model);

const ergo_model_info *ergo_model_describe(const ergo_model *model);
const ergo_tokenizer *ergo_model_tokenizer(const ergo_model *model);

/* A part of config.json, or NULL. It belongs to the model. */
const json_t *ergo_model_setting(const ergo_model *model, const char *key);

/* A list of `count` numbers from config.json. "a.2" is the third in the list a. */
ergo_status ergo_model_list(const ergo_model *model, const char *key, size_t count, float *out,
                            ergo_error *err);

/* A string from config.json, or "". */
const char *ergo_model_text(const ergo_model *model, const char *key);

/* A number from config.json, which must lie in [least, most]. "a.b" is b in the object a. */
ergo_status ergo_model_number(const ergo_model *model, const char *key, double least, double most,
                              double *out, ergo_error *err);

/* The same, for a whole number. */
ergo_status ergo_model_size(const ergo_model *model, const char *key, size_t least, size_t most,
                            size_t *out, ergo_error *err);

/* A tensor of model.safetensors as f32, into `out` [rows, columns]. A vector has 1 row.
 * A missing tensor, another shape or a value that is not finite is ERGO_INVALID. */
ergo_status ergo_model_read(const ergo_model *model, const char *name, size_t rows, size_t columns,
                            float *out, ergo_error *err);

#endif
