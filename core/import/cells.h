/* What one cell of text could be: an amount, a date, a clock's time, a span of time, or a code. */
#ifndef ERGO_IMPORT_CELLS_H
#define ERGO_IMPORT_CELLS_H

#include "core/store/spellings.h"

/* What stands for a formula whose workbook holds no value for it. */
#define ERGO_UNSAVED_CELL "#NO VALUE SAVED"

typedef struct {
    ergo_way decimal, dates;
} ergo_style;

typedef enum {
    ERGO_CELL_BLANK,
    ERGO_CELL_ABSENT, /* "NULL", "n/a" */
    ERGO_CELL_WORDS,
    ERGO_CELL_NUMBER,  /* With a currency or "%" at most. */
    ERGO_CELL_MEASURE, /* With another unit, or a magnitude. */
    ERGO_CELL_CODE,    /* Digits with a leading zero or "+", or over 15 of them. */
    ERGO_CELL_DATE,
    ERGO_CELL_CLOCK,
    ERGO_CELL_SPAN,
} ergo_cell_form;

static inline bool ergo_is_value(ergo_cell_form form)
{
    return form > ERGO_CELL_WORDS;
}

/* "1,234" and "01/02/2024" each read in two ways. The arrays are by ergo_way, less one. */
typedef struct {
    ergo_cell_form form; /* Never ERGO_CELL_ABSENT: that depends on the column. */
    bool reads[2];
    ergo_amount amounts[2];
    char dates[2][ERGO_VALUE_BYTES];
    bool short_year;
    ergo_clock clock;
    ergo_value span;
} ergo_cell;

void ergo_cell_parse(const char *text, ergo_cell *out);

/* Whether it reads in both ways, differently. */
bool ergo_cell_in_doubt(const ergo_cell *cell);

/* The index of the way to take, or -1 if the cell does not read in that style or is in doubt. */
int ergo_cell_way(const ergo_cell *cell, ergo_style style);

ergo_cell_form ergo_cell_form_of(const char *text);

/* An amount with its magnitude, as a rough number. */
bool ergo_cell_number(const char *text, ergo_way way, double *number);

/* Whether it says "no value". Among words, "none" and "unknown" are meant. */
bool ergo_cell_is_absent(const char *text, bool among_words);
bool ergo_cell_is_null(const char *text);

/* Whether it is short and holds a figure, as "ca. 40", "10-20" and "twelve" do. */
bool ergo_cell_is_like_amount(const char *text);

/* A cell less Unicode's spaces, and the ="007" that keeps a spreadsheet from making a number. */
const char *ergo_cell_bare(const char *cell, size_t *size);

/* The text, composed (NFC) and with plain spaces for no-break ones: what looks alike is alike. If
 * that changes it, the result replaces *owned, which is for free(). NULL when memory runs out. */
const char *ergo_cell_compose(const char *text, char **owned);

/* The text in lower case, with single spaces. It lies in `buffer`. */
const char *ergo_cell_fold(ergo_arena *arena, ergo_chars *buffer, const char *text);

#endif
