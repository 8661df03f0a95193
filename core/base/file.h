/* Reading and writing files. Every error names the path. */
#ifndef ERGO_BASE_FILE_H
#define ERGO_BASE_FILE_H

#include <jansson.h>
#include <stdio.h>
#include <zlib.h>

#include "core/base/arena.h"
#include "core/base/audience.h"

/* Fail with ERGO_IO: "cannot <action> <path>: <errno's text>". */
ergo_status ergo_fail_errno(ergo_error *err, const char *action, const char *path);

/* Read a whole file, unpacking it if it is gzipped. "-" is standard input. A byte-order mark is
 * dropped. More than `limit` bytes is ERGO_TOO_LONG. */
ergo_status ergo_file_read(ergo_arena *arena, const char *path, size_t limit, ergo_chars *out,
                           ergo_error *err);

/* The parts of ergo_file_read(). Release *out with gzclose(). */
ergo_status ergo_file_open(const char *path, gzFile *out, ergo_error *err);

/* Append up to `size` bytes to `out`, and a terminator. *got is less only at the end. */
ergo_status ergo_file_read_block(ergo_arena *arena, gzFile file, const char *path, size_t size,
                                 ergo_chars *out, size_t *got, ergo_error *err);

/* Write a file whole or not at all: `fill` writes a new one beside `path`, which takes its place
 * once it is on the disk. `fill` need not check its writes. */
ergo_status ergo_file_replace(const char *path, ergo_audience audience,
                              void (*fill)(FILE *file, const void *context), const void *context,
                              ergo_error *err);

/* Read `size` bytes from `offset` on. A file that ends sooner is ERGO_IO. */
ergo_status ergo_file_read_at(int descriptor, const char *path, size_t offset, size_t size,
                              void *out, ergo_error *err);

/* Whether two results of stat() are of one file, with no write between them. */
bool ergo_file_is_unchanged(const struct stat *before, const struct stat *after);

/* Read a file that holds one JSON object. Release *out with json_decref(). */
ergo_status ergo_file_read_json(const char *path, json_t **out, ergo_error *err);

bool ergo_is_file(const char *path);
bool ergo_is_folder(const char *path);

#endif
