/* Cutting a text at its punctuation and connectives. Private to core/choice. */
#ifndef ERGO_CHOICE_CLAUSES_H
#define ERGO_CHOICE_CLAUSES_H

#include "core/choice/connectives.h"

/* The strongest punctuation before a word. */
typedef enum { ERGO_GAP_NONE, ERGO_GAP_COMMA, ERGO_GAP_SEMICOLON, ERGO_GAP_SENTENCE } ergo_gap;

typedef struct {
    size_t first, end;            /* Words, without the connectives that open it. */
    ergo_gap gap;                 /* Before it and its connectives. */
    const ergo_connective *lead;  /* The opener that adds no edge: "and", "then", "however". */
    const ergo_connective *back;  /* The opener that looks back: "therefore". */
    const ergo_connective *makes; /* The opener that makes it a condition or a reason: "if". */
} ergo_clause;

typedef ERGO_VEC(ergo_clause) ergo_clauses;

/* The gap before each word; NULL when memory runs out. */
ergo_gap *ergo_find_gaps(ergo_arena *arena, const char *text, const ergo_words *words);

ergo_clauses ergo_find_clauses(ergo_arena *arena, const char *text, const ergo_words *words,
                               const ergo_gap *gaps);

#endif
