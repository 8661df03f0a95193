/* Replies as text for people, on standard output. */
#ifndef ERGO_SERVER_CLI_PRINT_H
#define ERGO_SERVER_CLI_PRINT_H

#include <jansson.h>
#include <stdbool.h>

#include "core/base/error.h"

/* printf(), with any control character replaced: users' text cannot steer the terminal. */
void ergo_print(const char *format, ...) ERGO_PRINTF(1, 2);

enum { ERGO_CELL_BYTES = 32 };

/* A table's cell as people see it. It lies in `buffer`, or is the cell's own. */
const char *ergo_shown_cell(const json_t *cell, char buffer[ERGO_CELL_BYTES]);

/* As the server would send it. */
ergo_status ergo_print_json(json_t *json, ergo_error *err);

/* Up to `most` items with commas between, then how many of `total` are left. An item is an answer,
 * a cell or a row of cells. */
void ergo_print_list(const json_t *items, size_t most, size_t total);

/* As a tree: each step is drawn below those that it builds on. */
void ergo_print_steps(const json_t *steps, const char *indent);

/* With `prompts`, the user can choose among an unsure reply's readings by their numbers. */
void ergo_print_ask(const json_t *reply, bool prompts);

/* Those readings; NULL for any other reply. */
json_t *ergo_readings_to_choose(const json_t *reply);

void ergo_print_choice(const json_t *request, const json_t *reply);

#endif
