/* A reply's table in columns, on standard output. */
#ifndef ERGO_SERVER_CLI_TABLE_H
#define ERGO_SERVER_CLI_TABLE_H

#include <jansson.h>

/* `answers` say which rows are inferred. */
void ergo_print_table(const json_t *table, const json_t *answers);

#endif
