/* Parsing JSON that may have come with a request. */
#ifndef ERGO_BASE_JSON_READ_H
#define ERGO_BASE_JSON_READ_H

#include <jansson.h>

/* json_loadb(), but safe inside an account (memory.h). If that runs short, the parse fails. */
json_t *ergo_json_read(const char *text, size_t size, size_t flags, json_error_t *why);

/* A member that is a string, or "". */
static inline const char *ergo_text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

#endif
