/* Files of questions: JSON Lines, or one JSON document. stream.h has the encodings. */
#ifndef ERGO_SERVER_CLI_ROWS_H
#define ERGO_SERVER_CLI_ROWS_H

#include <jansson.h>

#include "core/base/arena.h"

typedef struct {
    json_t *json;
    size_t line; /* From 1. */
} ergo_eval_row;

typedef struct {
    ergo_arena arena;
    const char *name; /* Of the file, for messages. */
    ERGO_VEC(ergo_eval_row) rows;
} ergo_row_file;

/* Each allows what those above it do. */
typedef enum {
    ERGO_JSON_LINES,
    ERGO_JSON_DOCUMENT,    /* A file whose first line is not a whole value is one value. */
    ERGO_PRINTED_QUESTION, /* One that is no JSON at all is a multiple-choice question. */
} ergo_row_form;

/* Read one value from each line that is not blank.
 *
 * Errors     ERGO_IO. ERGO_INVALID: no row, or one that is not JSON; the message names its line.
 * Ownership  Release `out` with ergo_row_file_free(), after a failure too. */
ergo_status ergo_row_file_read(const char *path, ergo_row_form form, ergo_row_file *out,
                               ergo_error *err);
void ergo_row_file_free(ergo_row_file *rows);

#endif
