/* Whether a reply's table has the rows that a data set expects. Both are lists of lists of cells.
 */
#ifndef ERGO_SERVER_CLI_TABLE_MATCH_H
#define ERGO_SERVER_CLI_TABLE_MATCH_H

#include <jansson.h>
#include <stdbool.h>

/* Some of its columns, in any position, must hold exactly those rows. Repeats are ignored. */
bool ergo_table_matches(const json_t *expected, const json_t *rows, bool ordered);

/* Whether `row` has all the cells of one of `expected`. */
bool ergo_row_is_among(const json_t *row, const json_t *expected);

#endif
