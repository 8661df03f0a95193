#include "server/api/info.h"

#include "core/choice/influence.h"
#include "core/logic/prove.h"
#include "server/api/files.h"
#include "server/api/json.h"

static json_t *model_json(const char *name, const char *kind, const ergo_model_info *info)
{
    return json_pack("{ss ss so so so so so}", "name", name, "kind", kind, "encoder",
                     ergo_json_text(info->encoder), "licence", ergo_json_text(info->licence),
                     "width", ergo_json_size(info->width), "layers", ergo_json_size(info->layers),
                     "max_tokens", ergo_json_size(info->max_tokens));
}

static json_t *models_json(const ergo_catalog *catalog)
{
    json_t *list = json_array();
    for (size_t i = 0; i < catalog->models.count; i++) {
        const ergo_entry *it = &catalog->models.items[i];
        json_t *json = model_json(it->name, "choice", ergo_choice_model_describe(it->model));
        ergo_json_put(&json, "shared_layers", ergo_json_size(ergo_choice_shared_layers(it->model)));
        ergo_json_append(&list, json);
    }
    for (size_t i = 0; i < catalog->policies.count; i++) {
        const ergo_entry *it = &catalog->policies.items[i];
        json_t *json = model_json("policy", "policy", ergo_model_describe(it->policy->model));
        if (*it->name)
            ergo_json_put(&json, "graph", json_string(it->name));
        ergo_json_append(&list, json);
    }
    return list;
}

static json_t *limits_json(const ergo_service *service)
{
    const size_t encoder_tokens =
        ergo_choice_model_describe(service->catalog.models.items[0].model)->max_tokens;
    const struct {
        const char *name;
        size_t value;
    } limits[] = {
        {"max_body_bytes", ERGO_MAX_BODY_BYTES},
        {"max_reply_bytes", ERGO_MAX_REPLY_BYTES},
        {"max_array_items", service->max_array_items},
        {"max_id_bytes", ERGO_MAX_ID_BYTES},
        {"min_options", ERGO_MIN_OPTIONS},
        {"max_options", ERGO_MAX_OPTIONS},
        {"max_choice_tokens", ERGO_MIN(encoder_tokens, (size_t)ERGO_MAX_CHOICE_TOKENS)},
        {"max_influence_units", ERGO_MAX_INFLUENCE_UNITS},
        {"max_prove_bytes", ERGO_MAX_PROVE_BYTES},
        {"max_question_tokens", ERGO_MAX_QUESTION_TOKENS},
        {"max_inline_triples", ERGO_MAX_INLINE_TRIPLES},
        {"max_files", ERGO_MAX_FILES},
        {"max_files_body_bytes", ergo_files_body_limit(service->config)},
        {"max_unpacked_bytes", ERGO_MAX_ACCOUNT_READ_BYTES},
        {"max_file_cache_bytes", (size_t)ergo_file_cache_limit(service->file_cache)},
        {"file_cache_idle_seconds", ERGO_CACHE_IDLE_SECONDS},
        {"max_pins", ERGO_MAX_PINS},
        {"max_answers", ERGO_MAX_ANSWERS},
        {"max_step_items", ERGO_MAX_STEP_ITEMS},
        {"max_analyze_bytes", ERGO_MAX_ANALYZE_BYTES},
        {"max_analyze_edges", ERGO_MAX_ANALYZE_EDGES},
        {"max_request_memory_bytes", (size_t)ergo_account_limit(service->budget)},
        {"max_queue", service->max_queue},
        {"max_batch_tokens", service->max_batch_tokens},
    };
    json_t *json = json_object();
    for (size_t i = 0; i < ERGO_COUNT(limits); i++)
        ergo_json_put(&json, limits[i].name, ergo_json_size(limits[i].value));
    ergo_json_put(&json, "request_timeout_seconds",
                  ergo_json_number(service->config->request_timeout));
    ergo_json_put(&json, "progress_timeout_seconds",
                  ergo_json_number(service->config->progress_timeout));
    return json;
}

json_t *ergo_info_json(const ergo_service *service)
{
    const ergo_device_info device = ergo_device_describe(service->devices[0]);
    return json_pack("{ss so ss ss ss so so so}", "version", ERGO_VERSION, "models",
                     models_json(&service->catalog), "device", device.name, "precision",
                     device.precision, "kernels", device.kernels, "threads",
                     ergo_json_size(device.threads), "workers", ergo_json_size(service->n_devices),
                     "limits", limits_json(service));
}
