/* Cutting a text at its punctuation and connectives. Private to core/choice. */
#ifndef ERGO_CHOICE_CLAUSES_H
#define ERGO_CHOICE_CLAUSES_H

#include "core/choice/prose.h"
#include "core/english/connectives.h"

typedef struct {
    size_t first, end;            /* Words, without the connectives that open it. */
    ergo_gap gap;                 /* Before it and its connectives. */
    const ergo_connective *lead;  /* The opener that adds no edge: "and", "then", "however". */
    const ergo_connective *back;  /* The opener that looks back: "therefore". */
    const ergo_connective *makes; /* The opener that makes it a condition or a reason: "if". */
    bool fronted;                 /* If it is a condition, its main clause follows it. */
} ergo_clause;

typedef ERGO_VEC(ergo_clause) ergo_clauses;

ergo_clauses ergo_find_clauses(ergo_arena *arena, const ergo_prose *prose);

/* Whether its `lead` is this word, or is of this class. */
bool ergo_clause_opens_with(const ergo_clause *clause, const char *word);
bool ergo_clause_opens_with_any(const ergo_clause *clause, ergo_word_class class);

#endif
