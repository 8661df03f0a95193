/* An expression in SQL's syntax, as a tree. Nothing here knows a graph. */
#ifndef ERGO_SOURCE_SQL_SYNTAX_H
#define ERGO_SOURCE_SQL_SYNTAX_H

#include "core/store/value.h"

enum { ERGO_MAX_DEFINITION_BYTES = 4096, ERGO_MAX_DEFINITION_DEPTH = 64 };

typedef struct ergo_sql_node ergo_sql_node;

/* An operator is a call too, named in lower case:
 *
 *     or  and  not  =  !=  <  <=  >  >=  +  -  *  /  between  in  like
 *     "is null"  "is true"  "minus sign"
 *
 * So is a CASE: "case", of each condition and its result, and then the ELSE. */
struct ergo_sql_node {
    enum { ERGO_SQL_LITERAL, ERGO_SQL_NAME, ERGO_SQL_CALL } form;
    size_t at; /* The byte where it, or its operator, starts. */
    ergo_value literal;
    ERGO_VEC(const char *) parts; /* Of a name, which had points between them. */
    const char *function;
    ERGO_VEC(const ergo_sql_node *) args;
    bool is_distinct;
    const ergo_sql_node *filter; /* Or NULL. */
    size_t depth;
};

/* NULL if the text is malformed: then `err` says why, and *at is the byte at fault. */
const ergo_sql_node *ergo_sql_parse(ergo_arena *arena, const char *text, size_t *at,
                                    ergo_error *err);

#endif
