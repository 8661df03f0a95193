/* SHA-256 of files, as lower-case hex. */
#ifndef ERGO_NN_DIGEST_H
#define ERGO_NN_DIGEST_H

#include "core/base/arena.h"

enum { ERGO_SHA256_DIGITS = 64 };

ergo_status ergo_file_sha256(const char *path, char out[ERGO_SHA256_DIGITS + 1], ergo_error *err);

/* The same, but the file is read only if it has changed since its digest was kept in the file
 * `note`. A note that cannot be written is no error. Decay of the disk itself goes unseen. */
ergo_status ergo_file_sha256_noted(const char *path, const char *note,
                                   char out[ERGO_SHA256_DIGITS + 1], ergo_error *err);

/* Whether `text` is from `least` to `most` lower-case hex digits, and nothing else. */
bool ergo_is_hex(const char *text, size_t least, size_t most);

#endif
