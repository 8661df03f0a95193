#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/nn/digest.h"
#include "core/nn/hub.h"
#include "core/nn/model_parts.h"

enum { MAX_WIDTH = 1 << 16, MAX_LAYERS = 256, MAX_ROWS = 1 << 24 };

static const json_t *config_get(const ergo_config_file *config, const char *key)
{
    const json_t *object = config->root;
    for (const char *dot; (dot = strchr(key, '.')); key = dot + 1) {
        char name[64]; /* Ubuntu 22.04's jansson has no json_object_getn(). */
        snprintf(name, sizeof name, "%.*s", (int)(dot - key), key);
        object = json_object_get(object, name);
    }
    return json_is_array(object) ? json_array_get(object, strtoul(key, NULL, 10))
                                 : json_object_get(object, key);
}

static const char *config_text(const ergo_config_file *config, const char *key,
                               const char *otherwise)
{
    const char *text = json_string_value(config_get(config, key));
    return text ? text : otherwise;
}

static ergo_status config_number(const ergo_config_file *config, const char *key, bool whole,
                                 double least, double most, double *out, ergo_error *err)
{
    const json_t *value = config_get(config, key);
    *out = json_number_value(value);
    if ((whole ? json_is_integer(value) : json_is_number(value)) && *out >= least && *out <= most)
        return ERGO_OK;
    char *seen = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(9));
    ergo_error_set(err, ERGO_INVALID, "",
                   "\"%s\" in %s is %.40s; it must be a %snumber from %.9g to %.9g", key,
                   config->path, seen ? seen : "missing", whole ? "whole " : "", least, most);
    free(seen);
    return ERGO_INVALID;
}

static ergo_status config_size(const ergo_config_file *config, const char *key, size_t least,
                               size_t most, size_t *out, ergo_error *err)
{
    double value;
    ERGO_TRY(config_number(config, key, true, (double)least, (double)most, &value, err));
    *out = (size_t)value;
    return ERGO_OK;
}

static bool has_encoder(const char *kind)
{
    return strcmp(kind, "embeddings") != 0;
}

static ergo_status read_config(ergo_model *model, const char *folder, const char *kind,
                               ergo_error *err)
{
    ergo_config_file *config = &model->config;
    config->path = ergo_arena_format(&model->arena, "%s/config.json", folder);
    if (!ergo_is_file(config->path))
        return ergo_fail(err, ERGO_IO,
                         "%s is missing; name the folder of a %s model, such as "
                         "`ergo-train %s` writes",
                         config->path, kind, kind);
    ERGO_TRY(ergo_file_read_json(config->path, &config->root, err));
    const char *found = config_text(config, "kind", "");
    if (strcmp(found, kind) != 0)
        return ergo_fail(err, ERGO_INVALID, "\"kind\" in %s is \"%.40s\"; name a %s model's folder",
                         config->path, found, kind);
    size_t version;
    ERGO_TRY(config_size(config, "format_version", 1, INT32_MAX, &version, err));
    const size_t newest = strcmp(kind, "policy") == 0 ? 3 : 1;
    if (version > newest)
        return ergo_fail(err, ERGO_INVALID,
                         "%s is of format %zu, and this ergo reads up to format %zu; "
                         "use a newer ergo",
                         config->path, version, newest);
    model->info.licence = config_text(config, "licence", "unknown");
    model->info.encoder = config_text(config, "encoder.name", "");
    if (!has_encoder(kind))
        return ERGO_OK;
    if (!*model->info.encoder)
        return ergo_fail(err, ERGO_INVALID, "%s lacks \"encoder.name\", a hub name or a folder",
                         config->path);
    ERGO_TRY(config_size(config, "lora.rank", 0, MAX_WIDTH, &model->lora.rank, err));
    if (!model->lora.rank)
        return ERGO_OK;
    ERGO_TRY(config_number(config, "lora.alpha", false, 0, 1e6, &model->lora.alpha, err));
    return config_size(config, "lora.first_layer", 0, MAX_LAYERS, &model->lora.first_layer, err);
}

static ergo_status check_folder(ergo_model *model, const char *folder,
                                const ergo_hub_request *request, ergo_error *err)
{
    for (size_t i = 0; i < ERGO_ENCODER_FILES; i++) {
        if (!request->sha256[i])
            continue;
        char digest[ERGO_SHA256_DIGITS + 1];
        const char *path =
            ergo_arena_format(&model->arena, "%s/%s", folder, ergo_encoder_files[i].name);
        ERGO_TRY(ergo_file_sha256(path, digest, err));
        if (strcmp(digest, request->sha256[i]) != 0)
            return ergo_fail(err, ERGO_INVALID,
                             "%s has SHA-256 %s, and the model was made for %s; use the "
                             "encoder that it was trained on",
                             path, digest, request->sha256[i]);
    }
    return ERGO_OK;
}

/* The weights' digest is needed unless the model holds a whole encoder. The others are optional. */
static ergo_status read_digests(const ergo_model *model, ergo_hub_request *request, ergo_error *err)
{
    const ergo_config_file *config = &model->config;
    for (size_t i = 0; i < ERGO_ENCODER_FILES; i++) {
        const char *key = ergo_encoder_files[i].key;
        if (i == ERGO_ENCODER_WEIGHTS ? !model->lora.rank : !config_get(config, key))
            continue;
        request->sha256[i] = config_text(config, key, "");
        if (!ergo_is_hex(request->sha256[i], ERGO_SHA256_DIGITS, ERGO_SHA256_DIGITS))
            return ergo_fail(err, ERGO_INVALID, "\"%s\" in %s must be 64 lower-case hex digits",
                             key, config->path);
    }
    return ERGO_OK;
}

static ergo_status find_encoder(ergo_model *model, const char *home, const ergo_hub_options *hub,
                                const char **folder, ergo_error *err)
{
    const ergo_config_file *config = &model->config;
    ergo_hub_request request = {.name = model->info.encoder,
                                .revision = config_text(config, "encoder.revision", "main")};
    ERGO_TRY(read_digests(model, &request, err));
    *folder = *request.name == '/' ? request.name
                                   : ergo_arena_format(&model->arena, "%s/%s", home, request.name);
    if (ergo_is_folder(*folder))
        return check_folder(model, *folder, &request, err);
    if (!ergo_is_hub_name(request.name))
        return ergo_fail(err, ERGO_IO,
                         "the encoder's folder %s is missing; put it there, or change "
                         "\"encoder.name\" in %s",
                         *folder, config->path);
    return ergo_hub_snapshot(&model->arena, &request, hub, folder, err);
}

static ergo_status read_architecture(ergo_model *model, const ergo_config_file *config,
                                     ergo_error *err)
{
    const char *type = config_text(config, "model_type", "");
    const bool roberta = strcmp(type, "roberta") == 0;
    if (!roberta && strcmp(type, "bert") != 0)
        return ergo_fail(err, ERGO_INVALID,
                         "\"model_type\" in %s is \"%.40s\"; use a bert or "
                         "roberta",
                         config->path, type);
    if (strcmp(config_text(config, "hidden_act", "gelu"), "gelu") != 0 ||
        strcmp(config_text(config, "position_embedding_type", "absolute"), "absolute") != 0)
        return ergo_fail(err, ERGO_INVALID,
                         "%s is of a variant that ergo does not run; use an "
                         "encoder with gelu and absolute positions",
                         config->path);
    ergo_model_info *info = &model->info;
    ERGO_TRY(config_size(config, "hidden_size", 1, MAX_WIDTH, &info->width, err));
    ERGO_TRY(config_size(config, "num_hidden_layers", 1, MAX_LAYERS, &info->layers, err));
    ERGO_TRY(config_size(config, "num_attention_heads", 1, info->width, &model->heads, err));
    ERGO_TRY(config_size(config, "intermediate_size", 1, MAX_WIDTH, &model->inner, err));
    ERGO_TRY(config_size(config, "vocab_size", 1, MAX_ROWS, &model->vocabulary, err));
    ERGO_TRY(config_size(config, "type_vocab_size", 1, MAX_ROWS, &model->types, err));
    ERGO_TRY(config_size(config, "max_position_embeddings", 16, MAX_WIDTH, &model->positions, err));
    ERGO_TRY(config_number(config, "layer_norm_eps", false, 1e-30, 1, &model->epsilon, err));
    if (info->width % model->heads)
        return ergo_fail(err, ERGO_INVALID, "in %s, %zu heads do not divide the width %zu",
                         config->path, model->heads, info->width);
    if (roberta) {
        ERGO_TRY(config_size(config, "pad_token_id", 0, model->positions - 9,
                             &model->first_position, err));
        model->first_position++;
    }
    info->max_tokens = model->positions - model->first_position;
    return ERGO_OK;
}

static ergo_status open_encoder(ergo_model *model, const char *folder, ergo_error *err)
{
    ergo_arena *arena = &model->arena;
    ergo_config_file config = {.path = ergo_arena_format(arena, "%s/config.json", folder)};
    ERGO_TRY(ergo_file_read_json(config.path, &config.root, err));
    const ergo_status status = read_architecture(model, &config, err);
    json_decref(config.root);
    ERGO_TRY(status);

    const char *path = ergo_arena_format(arena, "%s/tokenizer.json", folder);
    ERGO_TRY(ergo_tokenizer_load(path, &model->tokenizer, err));
    const ergo_framing *framing = ergo_tokenizer_framing(model->tokenizer);
    if (framing->vocabulary > model->vocabulary || framing->second_type >= model->types)
        return ergo_fail(err, ERGO_INVALID,
                         "%s has tokens or token types that the encoder lacks; "
                         "use the encoder's own tokenizer",
                         path);
    if (!model->lora.rank)
        return ERGO_OK;
    path = ergo_arena_format(arena, "%s/model.safetensors", folder);
    return ergo_safetensors_open(path, &model->pretrained, err);
}

static ergo_status open_parts(ergo_model *model, const char *path, const char *kind,
                              const ergo_hub_options *hub, ergo_error *err)
{
    const char *encoder;
    ERGO_TRY(read_config(model, path, kind, err));
    ERGO_TRY(ergo_safetensors_open(ergo_arena_format(&model->arena, "%s/model.safetensors", path),
                                   &model->weights, err));
    if (has_encoder(kind)) {
        ERGO_TRY(find_encoder(model, path, hub ? hub : &(ergo_hub_options){0}, &encoder, err));
        ERGO_TRY(open_encoder(model, encoder, err));
    }
    return ergo_arena_check(&model->arena, err);
}

ergo_status ergo_model_open(const char *path, const char *kind, const ergo_hub_options *hub,
                            ergo_model **out, ergo_error *err)
{
    *out = calloc(1, sizeof **out);
    const ergo_status status =
        *out ? open_parts(*out, path, kind, hub, err) : ergo_fail_memory(err);
    if (status != ERGO_OK) {
        ergo_model_close(*out);
        *out = NULL;
    }
#ifdef __GLIBC__
    malloc_trim(0); /* Parsing a tokenizer leaves megabytes of small free blocks. */
#endif
    return status;
}

void ergo_model_close(ergo_model *model)
{
    if (!model)
        return;
    ergo_safetensors_close(model->pretrained);
    ergo_safetensors_close(model->weights);
    ergo_tokenizer_free(model->tokenizer);
    json_decref(model->config.root);
    ergo_arena_free(&model->arena);
    free(model);
}

const ergo_model_info *ergo_model_describe(const ergo_model *model)
{
    return &model->info;
}

const ergo_tokenizer *ergo_model_tokenizer(const ergo_model *model)
{
    return model->tokenizer;
}

const json_t *ergo_model_setting(const ergo_model *model, const char *key)
{
    return config_get(&model->config, key);
}

ergo_status ergo_model_list(const ergo_model *model, const char *key, size_t count, float *out,
                            ergo_error *err)
{
    const json_t *list = config_get(&model->config, key);
    bool valid = json_array_size(list) == count;
    for (size_t i = 0; valid && i < count; i++) {
        const json_t *item = json_array_get(list, i);
        valid = json_is_number(item) && fabs(json_number_value(item)) <= 1e9;
        out[i] = valid ? (float)json_number_value(item) : 0;
    }
    return valid ? ERGO_OK
                 : ergo_fail(err, ERGO_INVALID, "\"%s\" in %s must list %zu numbers within ±1e9",
                             key, model->config.path, count);
}

const char *ergo_model_text(const ergo_model *model, const char *key)
{
    return config_text(&model->config, key, "");
}

ergo_status ergo_model_number(const ergo_model *model, const char *key, double least, double most,
                              double *out, ergo_error *err)
{
    return config_number(&model->config, key, false, least, most, out, err);
}

ergo_status ergo_model_size(const ergo_model *model, const char *key, size_t least, size_t most,
                            size_t *out, ergo_error *err)
{
    return config_size(&model->config, key, least, most, out, err);
}

ergo_status ergo_model_read(const ergo_model *model, const char *name, size_t rows, size_t columns,
                            float *out, ergo_error *err)
{
    return ergo_safetensors_read(model->weights, name, rows, columns, out, err);
}
