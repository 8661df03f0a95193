/* What train/ calls through ctypes, so that text and graph logic exist once.
 *
 * Every call takes plain strings and returns JSON text, which the caller releases with
 * ergo_bind_release(). A failure is {"error": message}. NULL means that memory ran out. */
#ifndef ERGO_BIND_BIND_H
#define ERGO_BIND_BIND_H

#include <jansson.h>

#include "core/nn/device.h"
#include "core/token/tokenizer.h"

void ergo_bind_release(char *reply);

/* [id, ...] */
char *ergo_bind_tokenize(const ergo_tokenizer *tokenizer, const char *text);

/* Shared by the bindings. ergo_bind_reply() takes over `value` and frees `arena`. */
const char *ergo_bind_text(const json_t *value);  /* "" if it is not a string. */
static inline int ergo_bind_index(uint32_t index) /* -1 for none. */
{
    return index == UINT32_MAX ? -1 : (int)index;
}
ergo_status ergo_bind_open_device(ergo_device **out, ergo_error *err); /* One thread, in f32. */
json_t *ergo_bind_u32s(const uint32_t *values, size_t count);
json_t *ergo_bind_floats(const float *values, size_t count);
char *ergo_bind_reply(ergo_arena *arena, json_t *value, const ergo_error *err);

#endif
