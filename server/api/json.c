#include "server/api/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"

static void discard(json_t **container)
{
    json_decref(*container);
    *container = NULL;
}

void ergo_json_append(json_t **array, json_t *value)
{
    if (json_array_append_new(*array, value) != 0)
        discard(array);
}

void ergo_json_put(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0)
        discard(object);
}

void ergo_json_merge(json_t **object, json_t *more)
{
    if (json_object_update_new(*object, more) != 0)
        discard(object);
}

json_t *ergo_json_text(const char *text)
{
    json_t *json = json_string(text);
    char *copy = json || !text ? NULL : strdup(text);
    if (copy) {
        ergo_utf8_scrub(copy);
        json = json_string(copy);
        free(copy);
    }
    return json;
}

json_t *ergo_json_size(size_t value)
{
    return json_integer((json_int_t)value);
}

json_t *ergo_json_float(float value)
{
    return json_real(round((double)value * 1e6) / 1e6 + 0.0); /* Adding 0 turns -0 into 0. */
}

json_t *ergo_json_floats(const float *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        ergo_json_append(&array, ergo_json_float(values[i]));
    return array;
}

json_t *ergo_json_number(double value)
{
    const bool whole = fabs(value) <= 0x1p53 && value == trunc(value);
    return whole ? json_integer((json_int_t)value) : json_real(value);
}

json_t *ergo_json_milliseconds(double seconds)
{
    return json_real(round(seconds * 1e5) / 1e2);
}

char *ergo_json_line(json_t *json)
{
    char *text = json ? json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(15)) : NULL;
    json_decref(json);
    if (!text)
        return NULL;
    const size_t size = strlen(text);
    char *line = realloc(text, size + 2);
    if (!line) {
        free(text);
        return NULL;
    }
    line[size] = '\n';
    line[size + 1] = '\0';
    return line;
}

json_t *ergo_json_parse(const char *text, size_t size, json_error_t *why)
{
    const size_t bom = ergo_utf8_bom(text, size);
    json_t *json =
        json_loadb(text + bom, size - bom, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, why);
    if (!json && json_error_code(why) == json_error_null_character)
        snprintf(why->text, sizeof why->text - 1, "a string may not hold \\u0000");
    return json;
}

const char *ergo_json_string_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double ergo_json_number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}
