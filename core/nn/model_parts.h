/* What an open model is made of. */
#ifndef ERGO_NN_MODEL_PARTS_H
#define ERGO_NN_MODEL_PARTS_H

#include <jansson.h>

#include "core/nn/model.h"
#include "core/nn/safetensors.h"

typedef struct {
    const char *path;
    json_t *root;
} ergo_config_file;

struct ergo_model {
    ergo_arena arena;
    ergo_config_file config;
    ergo_model_info info;
    ergo_tokenizer *tokenizer;
    ergo_safetensors *weights;
    ergo_safetensors *pretrained; /* NULL when `weights` holds a whole encoder. */

    size_t heads, inner, vocabulary, positions, types; /* The encoder's other sizes. */
    size_t first_position;
    double epsilon;
    struct {
        size_t rank, first_layer;
        double alpha;
    } lora;
};

#endif
