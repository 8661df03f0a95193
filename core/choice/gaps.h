/* The punctuation between words, less the points and commas inside abbreviations and numbers. */
#ifndef ERGO_CHOICE_GAPS_H
#define ERGO_CHOICE_GAPS_H

#include "core/english/words.h"

/* The strongest punctuation before a word. */
typedef enum { ERGO_GAP_NONE, ERGO_GAP_COMMA, ERGO_GAP_SEMICOLON, ERGO_GAP_SENTENCE } ergo_gap;

/* The gap before each word; NULL when memory runs out. */
ergo_gap *ergo_find_gaps(ergo_arena *arena, const char *text, const ergo_words *words);

#endif
