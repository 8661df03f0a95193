/* The tokens of an SQL expression. */
#ifndef ERGO_SOURCE_SQL_TOKENS_H
#define ERGO_SOURCE_SQL_TOKENS_H

#include "core/base/arena.h"

typedef enum {
    ERGO_SQL_END,
    ERGO_SQL_WORD,
    ERGO_SQL_QUOTED, /* A name in "", `` or []. */
    ERGO_SQL_STRING,
    ERGO_SQL_NUMBER,
    ERGO_SQL_SIGN,
    ERGO_SQL_UNCLOSED, /* A quote that never closes. */
} ergo_sql_token_kind;

typedef struct {
    ergo_sql_token_kind kind;
    const char *text; /* Without its quotes. */
    size_t start, end;
} ergo_sql_token;

/* The first token from byte `from` on. */
ergo_sql_token ergo_sql_token_at(ergo_arena *arena, const char *text, size_t from);

#endif
