/* The `files` that a request brings in place of a graph. */
#ifndef ERGO_SERVER_API_FILES_H
#define ERGO_SERVER_API_FILES_H

#include "server/api/endpoint.h"

enum { ERGO_MAX_FILES = 256, ERGO_MAX_FILE_NAME_BYTES = 255 };

/* Check the field's form, which is quick. *out is kept if it is optional and absent. */
bool ergo_read_files(const ergo_fields *fields, ergo_presence presence, json_t **out);

/* Load what ergo_read_files() gave, and cache it. NULL, with the request's problem filled in, if
 * that fails. Release it with ergo_file_cache_release(). */
ergo_cached *ergo_load_files(ergo_request *request, const json_t *files);

/* Why a name that starts as the cache's do names no graph; NULL for any other name. */
const char *ergo_why_not_cached(const char *name);

#endif
