/* Replies as text for people, on standard output. */
#ifndef ERGO_SERVER_CLI_PRINT_H
#define ERGO_SERVER_CLI_PRINT_H

#include <jansson.h>

#include "core/base/error.h"

/* printf(), with any control character replaced: users' text cannot steer the terminal. */
void ergo_print(const char *format, ...) ERGO_PRINTF(1, 2);

/* As the server would send it. */
ergo_status ergo_print_json(json_t *json, ergo_error *err);

/* Up to `most` items with commas between, then how many of `total` are left. An item is an answer,
 * a string or a number. */
void ergo_print_list(const json_t *items, size_t most, size_t total);

/* As a tree: each step is drawn below those that it builds on. */
void ergo_print_steps(const json_t *steps, const char *indent);
void ergo_print_ask(const json_t *reply);
void ergo_print_choice(const json_t *request, const json_t *reply);

#endif
