/* From JSON values to the rows of a table, and of the tables nested in it. */
#ifndef ERGO_IMPORT_JSON_RECORDS_H
#define ERGO_IMPORT_JSON_RECORDS_H

#include "core/import/table.h"

typedef struct ergo_collector ergo_collector;

/* Start a table. NULL when memory runs out. It lasts as long as the builder's tables. */
ergo_collector *ergo_collector_start(ergo_builder *builder, const ergo_source *source,
                                     const char *name);

/* Add a row: an object, a plain value, or an array of cells. Arrays are read as a delimited file's
 * rows are, so the first is their header. */
ergo_status ergo_collect(ergo_collector *collector, json_t *value, size_t line, ergo_error *err);

/* End the table, and add the number of its rows to *rows. */
ergo_status ergo_collector_end(ergo_collector *collector, size_t *rows, ergo_error *err);

#endif
