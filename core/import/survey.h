/* How to read a column of cells that have no types.
 *
 * A cell alone seldom says what it is: "1,234" reads in two ways, "3M" may be a number or a name,
 * and "01" a month or a code. So the whole column is surveyed first. The survey and the column's
 * name give a recipe, by which each cell is then read. */
#ifndef ERGO_IMPORT_SURVEY_H
#define ERGO_IMPORT_SURVEY_H

#include "core/import/cells.h"

enum { ERGO_SURVEYED_UNITS = 6 };

/* A cell that reads in only one way votes for that way. */
typedef struct {
    size_t cells;   /* That read in either way. */
    size_t only[2]; /* That read in the first way alone, and in the second. */
    /* The first cell that reads in both, differently. `line` is 0 if there is none. */
    const char *file;
    size_t line;
    char doubt[ERGO_VALUE_BYTES];
} ergo_votes;

/* All zeros is an empty survey. Each number counts cells. */
typedef struct {
    size_t cells, forms[ERGO_CELL_SPAN + 1];
    ergo_votes numbers, dates;
    size_t month_starts[2]; /* Dates that fall on the 1st, in each way. */
    long first_year, last_year;
    size_t like_amounts, booleans, years, short_years;

    size_t bare, fractions; /* Numbers with no unit, other than 0; those of them under 1. */
    size_t asides;          /* "(1984)" and "1984-" */
    size_t magnitudes, firm_magnitudes; /* The firm ones are not "1B" or "2T". */
    size_t lettered;                    /* "12A" */
    size_t round_seconds;               /* "1990s" */
    size_t point_zero, respelt;         /* "2.0"; "2.10" and "12E3" */
    size_t padded, phones, widest_code, narrowest_code, decimal_codes;
    size_t short_clocks, timers, late_clocks, halves; /* "3:45"; "3:45.2"; "25:00"; "3 pm" */

    struct {
        const ergo_unit_of_measure *unit;
        size_t cells;
    } units[ERGO_SURVEYED_UNITS];
    bool has_more_units;

    ergo_style given; /* What a manifest says. */
    bool european;    /* Its file has semicolons, so a point need not be the decimal mark. */
} ergo_survey;

/* Add `count` cells with this text, of which the first is at `line`. */
void ergo_survey_add(ergo_survey *survey, const char *text, size_t count, const char *file,
                     size_t line);

/* Add the votes of a column to those of its file, if it is mostly numbers or mostly dates. */
void ergo_survey_pool(ergo_survey *file, const ergo_survey *column);

/* The given style, else that of the column's votes, else that of its file's. */
ergo_style ergo_survey_style(const ergo_survey *column, const ergo_survey *file);

/* If the style leaves a cell of the column in doubt: a message that says where, why, and what to
 * do. Otherwise NULL. */
const char *ergo_survey_doubt(ergo_arena *arena, const ergo_survey *column, ergo_style style,
                              const char *name);

#endif
