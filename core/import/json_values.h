/* The JSON values of a stream, one at a time, so that a large file is never in memory whole. */
#ifndef ERGO_IMPORT_JSON_VALUES_H
#define ERGO_IMPORT_JSON_VALUES_H

#include <jansson.h>

#include "core/base/stream.h"

/* Pass white space, Markdown's fences and // comments. Return the character that comes next, or 0
 * at the end. */
ergo_status ergo_json_peek(ergo_stream *stream, char *next, ergo_error *err);

/* Take the value that comes next. NaN, which Python writes, is read as "".
 * Errors     ERGO_INVALID, with the line. ERGO_TOO_LONG: the value passes ERGO_MAX_LINE_BYTES.
 * Ownership  Release *out with json_decref(). */
ergo_status ergo_json_take(ergo_stream *stream, json_t **out, ergo_error *err);

#endif
