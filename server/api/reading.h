/* The result of a complex question as JSON. */
#ifndef ERGO_SERVER_API_READING_H
#define ERGO_SERVER_API_READING_H

#include <jansson.h>

#include "core/ask/ask.h"

/* From `status` to `entities` and, if `explain`, on to `steps`, `attention` and `alternatives`. */
json_t *ergo_ask_result_json(const char *question, const ergo_ask_result *result, bool explain);

#endif
