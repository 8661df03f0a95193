/* Sets and runs of a question's words. */
#ifndef ERGO_QUESTION_PLACE_H
#define ERGO_QUESTION_PLACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ERGO_MAX_WORDS = 128 };

/* A set of the question's words. */
__extension__ typedef unsigned __int128 ergo_word_set;

static inline ergo_word_set ergo_word_span(size_t first, size_t end)
{
    const ergo_word_set all = ~(ergo_word_set)0;
    return end > first ? all >> (ERGO_MAX_WORDS - (end - first)) << first : 0;
}

/* False outside the question. An index that went below 0 is outside too. */
static inline bool ergo_word_set_has(ergo_word_set set, size_t word)
{
    return word < ERGO_MAX_WORDS && set >> word & 1;
}

/* Those of `words` that come straight after one of `before`. */
static inline ergo_word_set ergo_after(ergo_word_set before, ergo_word_set words)
{
    return before << 1 & words;
}

static inline int ergo_word_count(ergo_word_set set)
{
    return __builtin_popcountll((uint64_t)set) + __builtin_popcountll((uint64_t)(set >> 64));
}

/* Words [first, end) of the question, and the tokens that cover them. */
typedef struct {
    uint32_t first, end;
    uint32_t first_token, end_token;
} ergo_place;

static inline ergo_word_set ergo_place_words(ergo_place place)
{
    return ergo_word_span(place.first, place.end);
}

#endif
