/* A plan's whole table as CSV, on standard output. */
#ifndef ERGO_SERVER_CLI_CSV_H
#define ERGO_SERVER_CLI_CSV_H

#include <jansson.h>

#include "core/store/graph.h"

/* Run a reply's plan, with no pages. Text is quoted, and gains a leading apostrophe if a
 * spreadsheet would take it for a formula. */
ergo_status ergo_print_csv(const ergo_graph *graph, json_t *plan, ergo_error *err);

#endif
