/* The records of a delimited file, through libcsv.
 *
 * Quoting is that of RFC 4180. A line whose quotes break it, as in `5" disk`, keeps them as text.
 * A quote that opens and never closes is an error, since it would swallow the rows after it. */
#ifndef ERGO_IMPORT_RECORDS_H
#define ERGO_IMPORT_RECORDS_H

#include <csv.h>

#include "core/base/stream.h"

enum { ERGO_SAMPLE_RECORDS = 1000, ERGO_MAX_LINE_CELLS = 1 << 16 };

/* The delimiter of a file of one column, which no line holds. */
#define ERGO_NO_DELIMITER '\x1F'

/* A record that is not blank. */
typedef struct {
    char **cells; /* Trimmed. A blank one is "". */
    size_t width; /* Up to the last cell that is not blank. */
    size_t count; /* With the blank ones after that. */
    size_t filled;
    size_t line; /* Where it starts. */
    bool after_blank;
} ergo_record;

typedef struct {
    ergo_stream *stream;
    char delimiter;
    ERGO_VEC(ergo_record) sample; /* The first records, which are read ahead. */
    size_t taken;                 /* Of those. */

    ergo_arena arena;
    struct csv_parser parser;
    bool is_wide;   /* Some record has over three cells. */
    bool complete;  /* The parser has ended the record. */
    char *composed; /* The last line that had to be normalised. */
    ergo_chars bytes;
    ERGO_VEC(size_t) starts;
    ERGO_VEC(char *) cells;
    ergo_record current;
} ergo_records;

/* The likeliest of tab, semicolon, bar and comma, for the first lines of a file; `usual` if they
 * have none of these. */
char ergo_guess_delimiter(const char *text, char usual);

/* Whether the few lines that hold the delimiter are only text that happens to. */
bool ergo_is_one_column(const char *text, char delimiter);

/* Read the sample. Ownership  Call ergo_records_close(), after a failure too. */
ergo_status ergo_records_open(ergo_records *records, ergo_stream *stream, char delimiter,
                              ergo_error *err);
void ergo_records_close(ergo_records *records);

/* NULL after the last. One of the sample lasts as long as `records`; others, until the next call.
 */
ergo_status ergo_records_next(ergo_records *records, const ergo_record **out, ergo_error *err);

static inline const char *ergo_record_cell(const ergo_record *record, size_t index)
{
    return index < record->width ? record->cells[index] : "";
}

static inline bool ergo_is_comment(const ergo_record *record)
{
    return record->width == 1 && *record->cells[0] == '#';
}

/* "tab", "comma", ... */
const char *ergo_delimiter_name(char delimiter);

#endif
