/* A text file of any size, read as UTF-8 a block at a time.
 *
 * The file may be gzipped. Its encoding is judged by the first block that holds more than ASCII.
 * Every error names the path. */
#ifndef ERGO_BASE_STREAM_H
#define ERGO_BASE_STREAM_H

#include <iconv.h>
#include <zlib.h>

#include "core/base/arena.h"

enum { ERGO_MAX_LINE_BYTES = 256 << 20 };

typedef struct {
    const char *path;
    const char *encoding; /* NULL while all has been ASCII. It may be set before the first fill. */
    bool takes_nul;       /* A NUL reads as U+FFFD, where it would be an error. */

    ergo_chars raw;  /* Unpacked and not yet decoded. */
    ergo_chars text; /* Decoded, with a terminator. */
    size_t at;       /* The bytes of `text` that have been taken. */
    size_t taken;    /* The bytes that came before `text`. */
    size_t line;     /* The lines that have been taken. */
    bool ended;      /* No more will come after `text`. */
    bool open_line;  /* The line that was taken last had no line end. */

    ergo_arena arena;
    gzFile file;
    iconv_t converter;
    bool drained, started;
} ergo_stream;

/* Open the file ("-" is standard input), and put its first block in `raw`.
 * Ownership  `path` is borrowed. Call ergo_stream_close(), after a failure too. */
ergo_status ergo_stream_open(ergo_stream *stream, const char *path, ergo_error *err);
void ergo_stream_close(ergo_stream *stream);

/* The same for a file's bytes, which are copied. */
ergo_status ergo_stream_open_bytes(ergo_stream *stream, const char *name, const char *bytes,
                                   size_t size, ergo_error *err);

/* For a file that is not text: put all of it in `raw`. More than `limit` bytes is ERGO_TOO_LONG. */
ergo_status ergo_stream_drain(ergo_stream *stream, size_t limit, ergo_error *err);

/* Drop the text that has been taken, and decode a block more.
 * Errors     ERGO_INVALID: damaged gzip, or bytes that the encoding lacks, with their line. */
ergo_status ergo_stream_fill(ergo_stream *stream, ergo_error *err);

/* Take the next line, without its LF, CRLF or CR; NULL after the last. The caller may change it,
 * and it lasts until the next call. */
ergo_status ergo_stream_line(ergo_stream *stream, char **line, ergo_error *err);

#endif
