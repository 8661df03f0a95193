/* The result of a complex question, as JSON. */
#ifndef ERGO_SERVER_API_ASK_REPLY_H
#define ERGO_SERVER_API_ASK_REPLY_H

#include <jansson.h>

#include "core/ask/result.h"

/* `question` is NULL for a plan. NULL when memory runs out. */
json_t *ergo_ask_result_json(ergo_arena *arena, const ergo_graph *graph, const char *question,
                             const ergo_ask_result *result, bool explain);

#endif
