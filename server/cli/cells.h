/* Whether a cell that a data set expects is one that a reply gives. */
#ifndef ERGO_SERVER_CLI_CELLS_H
#define ERGO_SERVER_CLI_CELLS_H

#include <jansson.h>
#include <stdbool.h>

/* An expected answer matches an answer's label, id or value; numbers match as numbers. */
bool ergo_answer_matches(const json_t *expected, const json_t *answer);

/* For a table's cell. Two whole numbers must be equal, and others within one part in 10,000. A
 * boolean matches 1, yes or true, and their opposites. Runs of spaces count as one. */
bool ergo_cell_matches(const json_t *expected, const json_t *cell);

#endif
