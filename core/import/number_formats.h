/* A workbook holds dates, times and percentages as plain numbers. Their format tells them apart. */
#ifndef ERGO_IMPORT_NUMBER_FORMATS_H
#define ERGO_IMPORT_NUMBER_FORMATS_H

#include "core/store/spellings.h"

/* All zeros is a plain number. */
typedef struct {
    bool has_day, has_month, has_clock, has_hours, is_elapsed, is_percent;
    uint8_t padding; /* The digits of a format such as "00000". */
    const ergo_unit_of_measure *unit;
} ergo_cell_format;

/* For a format's code, such as "yyyy-mm-dd"; or, if that is NULL, for a built-in format's number.
 */
ergo_cell_format ergo_format_code(const char *code, long id);

/* Write a cell's number as text that reads back as what the format shows, with all of its digits.
 * A formula's result is rounded to the 15 digits that a spreadsheet works to. False if `text` is no
 * number. */
bool ergo_show_number(const char *text, const ergo_cell_format *format, bool from_1904,
                      bool is_result, char value[ERGO_VALUE_BYTES]);

#endif
