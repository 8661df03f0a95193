/* Dates that a cell alone does not settle: bare digits, and years without their century. */
#ifndef ERGO_IMPORT_DATES_H
#define ERGO_IMPORT_DATES_H

#include "core/import/table.h"

/* Set in a row's kind until ergo_settle_dates(): the year had two digits. */
enum { ERGO_SHORT_YEAR = 0x80 };

/* A spreadsheet's date, which counts days from the end of 1899, in ISO form. False out of range. */
bool ergo_serial_date(double days, bool with_time, char value[ERGO_VALUE_BYTES]);

/* If the column's numbers are dates, as 45292, 20240101 and 1704067200 may be, spell them so. */
void ergo_respell_digit_dates(ergo_builder *builder, ergo_column *column);

/* Once the columns have types: choose the century of each short year, and make days of a workbook's
 * instants where all are midnights.
 * Errors     ERGO_INVALID: nothing tells the century. */
ergo_status ergo_settle_dates(ergo_builder *builder, ergo_table *table, ergo_error *err);

#endif
