/* The encoding of a text that does not state one, as ICU judges it. */
#ifndef ERGO_BASE_ENCODING_H
#define ERGO_BASE_ENCODING_H

#include "core/base/arena.h"

/* Set *name to a name that iconv knows, for a text that starts with or holds these bytes.
 * Errors     ERGO_INVALID: there is too little to tell by; the message gives the best guess. */
ergo_status ergo_detect_encoding(const char *bytes, size_t size, const char **name,
                                 ergo_error *err);

#endif
