/* Units of measure and currencies, as cells and the names of columns write them. */
#ifndef ERGO_ENGLISH_UNITS_H
#define ERGO_ENGLISH_UNITS_H

#include "core/english/lexicon.h"

typedef struct {
    const char *symbol; /* "kg", "$", "%" */
    ergo_dimension dimension;
    /* Units with one base convert into each other. `size` is how many of the base this one is, as
     * an exact decimal. A currency or a degree is its own base. */
    const char *base, *size;
    const char *spellings; /* Separated by "|". Those in lower case stand for any case. */
} ergo_unit_of_measure;

/* The unit that `size` bytes spell, or NULL. A single letter must be in its own case. */
const ergo_unit_of_measure *ergo_unit_named(const char *text, size_t size);

/* What a column's name says of its numbers: "Revenue (£m)" has the unit "£" and the scale 6. */
typedef struct {
    const ergo_unit_of_measure *unit; /* Or NULL. */
    int scale;                        /* The power of ten that a cell is to be multiplied by. */
} ergo_measure;

/* `label` is the name as ergo_english_name() gives it. */
ergo_measure ergo_measure_in_name(const char *name, const char *label);

/* The power of ten that `size` bytes stand for after a number: 3 for "K", 6 for "million"; else 0.
 * "m" is not one, since it may be a unit. */
int ergo_magnitude_named(const char *text, size_t size);

#endif
