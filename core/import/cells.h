/* Numbers and dates in cells that have no types, as people and spreadsheets write them.
 *
 * "1,234" and "01/02/2024" each read in two ways. So a column is surveyed first: a cell that reads
 * in only one way votes for that way, and the votes settle the style of the whole column. */
#ifndef ERGO_IMPORT_CELLS_H
#define ERGO_IMPORT_CELLS_H

#include "core/store/graph.h"
#include "core/store/spellings.h"

typedef struct {
    ergo_way decimal, dates;
} ergo_style;

typedef struct {
    size_t cells;   /* That read in either way. */
    size_t only[2]; /* That read in the first way alone, and in the second. */
    /* The first cell that reads in both, differently. `line` is 0 if there is none. */
    const char *file;
    size_t line;
    char doubt[ERGO_VALUE_BYTES];
} ergo_votes;

/* All zeros is an empty survey. */
typedef struct {
    size_t cells;
    ergo_votes numbers, dates;
    size_t codes;       /* Digits that a number would lose: a leading zero, or over 15 of them. */
    size_t short_years; /* Dates with a year of two digits. */
    unsigned units;     /* A bit for each currency sign, and for "%". */
    ergo_style given;   /* What a manifest says. */
    bool european;      /* Its file has semicolons, so a point need not be the decimal mark. */
} ergo_survey;

void ergo_survey_add(ergo_survey *survey, const char *text, const char *file, size_t line);

/* Add the votes of a column to those of its file, if it is mostly numbers or mostly dates. */
void ergo_survey_pool(ergo_survey *file, const ergo_survey *column);

/* The given style, else that of the column's votes, else that of its file's. */
ergo_style ergo_survey_settle(const ergo_survey *column, const ergo_survey *file);

/* If the style leaves a cell of the column in doubt: a message that says where, why, and what to
 * do. Otherwise NULL. */
const char *ergo_survey_doubt(ergo_arena *arena, const ergo_survey *column, ergo_style style,
                              const char *name);

/* Read a cell. ERGO_NUMBER and ERGO_DATE put its usual spelling in `value`. ERGO_STRING is digits
 * that a number would lose, and ERGO_NODE is anything else, a cell in doubt too. */
ergo_term_kind ergo_cell_read(const char *text, ergo_style style, char value[ERGO_VALUE_BYTES]);

/* The kind that a cell has in some style. *number is its value, or 0 if it is no number. */
ergo_term_kind ergo_loose_kind(const char *text, double *number);

#endif
