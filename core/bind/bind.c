#include "core/bind/bind.h"

#include <stdlib.h>
#include <string.h>

void ergo_bind_release(char *reply)
{
    free(reply);
}

const char *ergo_bind_text(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

ergo_status ergo_bind_open_device(ergo_device **out, ergo_error *err)
{
    return ergo_device_open(&(ergo_device_options){"cpu", "f32", NULL, 1}, out, err);
}

json_t *ergo_bind_u32s(const uint32_t *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_integer(values[i]));
    return array;
}

json_t *ergo_bind_floats(const float *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_real((double)values[i]));
    return array;
}

char *ergo_bind_reply(ergo_arena *arena, json_t *value, const ergo_error *err)
{
    if (!value)
        value = json_pack("{ss}", "error", err->message);
    char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(value);
    ergo_arena_free(arena);
    return text;
}

char *ergo_bind_tokenize(const ergo_tokenizer *tokenizer, const char *text)
{
    ergo_arena arena = {0};
    ergo_error err = {0};
    ergo_tokens tokens = {0};
    json_t *ids = NULL;
    if (ergo_tokenize(tokenizer, &arena, text, strlen(text), false, &tokens, &err) == ERGO_OK) {
        ids = json_array();
        for (size_t i = 0; i < tokens.count; i++)
            json_array_append_new(ids, json_integer(tokens.items[i].id));
    }
    return ergo_bind_reply(&arena, ids, &err);
}
