/* Reading files. Every error names the path. */
#ifndef ERGO_BASE_FILE_H
#define ERGO_BASE_FILE_H

#include <jansson.h>

#include "core/base/arena.h"

/* Fail with ERGO_IO: "cannot <action> <path>: <errno's text>". */
ergo_status ergo_fail_errno(ergo_error *err, const char *action, const char *path);

/* Read a whole file, unpacking it if it is gzipped. "-" is standard input. A byte-order mark is
 * dropped. More than `limit` bytes is ERGO_TOO_LONG. */
ergo_status ergo_file_read(ergo_arena *arena, const char *path, size_t limit, ergo_chars *out,
                           ergo_error *err);

/* Read a file that holds one JSON object. Release *out with json_decref(). */
ergo_status ergo_file_read_json(const char *path, json_t **out, ergo_error *err);

bool ergo_is_file(const char *path);
bool ergo_is_folder(const char *path);

#endif
