/* Building JSON so that no failure goes unseen: a NULL part makes the whole NULL, as it does in
 * json_pack(), where jansson's own setters would leave a shorter array. */
#ifndef ERGO_SERVER_API_JSON_H
#define ERGO_SERVER_API_JSON_H

#include <jansson.h>
#include <stdbool.h>

#include "core/base/arena.h"

/* Set jansson up, so that its memory is charged to accounts. Call it before there are threads. */
void ergo_json_start(void);

/* Both take `value` over. On failure they release *container and set it to NULL. */
void ergo_json_append(json_t **array, json_t *value);
void ergo_json_put(json_t **object, const char *key, json_t *value);

/* Copy the members of `more`, and release it. */
void ergo_json_merge(json_t **object, json_t *more);

/* A string. Bytes that are not UTF-8 are replaced. */
json_t *ergo_json_text(const char *text);

json_t *ergo_json_size(size_t value);

/* A model's output, to six decimal places. NULL if it is not finite. */
json_t *ergo_json_float(float value);
json_t *ergo_json_floats(const float *values, size_t count);

/* A number from the user's data: whole if it can be, else to 15 digits. */
json_t *ergo_json_number(double value);

json_t *ergo_json_milliseconds(double seconds);

/* Release `json`, and return it as one line with its newline, or NULL. Release that with free(). */
char *ergo_json_line(json_t *json);

/* Parse a document from a user: any byte-order mark is skipped, and a repeated key is an error. */
json_t *ergo_json_parse(const char *text, size_t size, json_error_t *why);

/* The same, into `arena`, whose `failed` is set if memory ran out. The document is for reading
 * only, and goes with the arena: never release it. */
json_t *ergo_json_parse_into(ergo_arena *arena, const char *text, size_t size, json_error_t *why);

/* The member's string, or "" when it is absent or of another type. */
const char *ergo_json_string_at(const json_t *object, const char *key);
double ergo_json_number_at(const json_t *object, const char *key);

#endif
