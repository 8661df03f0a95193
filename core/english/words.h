/* English words: splitting, folding, stemming and comparing. lexicon.h has their classes. */
#ifndef ERGO_ENGLISH_WORDS_H
#define ERGO_ENGLISH_WORDS_H

#include <string.h>

#include "core/base/arena.h"
#include "core/english/lexicon.h"

typedef struct {
    const char *folded;  /* Lower case, no accents, and any apostrophe as '. */
    uint32_t start, end; /* Bytes of the text. */
    bool capital;        /* It starts with an upper-case letter. */
} ergo_word;

typedef ERGO_VEC(ergo_word) ergo_words;

/* Split into runs of letters and digits. An apostrophe between letters stays inside a word, and
 * so does a point or comma between digits. On failure, `arena->failed` is set. */
ergo_words ergo_words_split(ergo_arena *arena, const char *text, size_t size);

/* Word `i`, folded, or "" outside the text. An index that went below 0 is outside too. */
static inline const char *ergo_word_at(const ergo_words *words, size_t i)
{
    return i < words->count ? words->items[i].folded : "";
}

static inline bool ergo_word_equals(const char *word, const char *other)
{
    return strcmp(word, other) == 0;
}

/* Whether `word` is `ending` with something before it. */
bool ergo_ends_in(const char *word, const char *ending);

/* Whether `word` is in `list`, whose words are separated by single spaces. This is for lists that
 * are not English, such as file extensions. */
bool ergo_word_in(const char *word, const char *list);

/* Articles, pronouns, auxiliaries, prepositions and the like. */
bool ergo_is_stop_word(const char *folded);

/* The words of `text` that are not stop words. */
ergo_words ergo_content_words(ergo_arena *arena, const char *text);

/* A form that a noun shares with its plural and possessive. It need not be a real word. */
enum { ERGO_SINGULAR_BYTES = 48 };
size_t ergo_word_singular(const char *folded, char singular[ERGO_SINGULAR_BYTES]);

/* Whether two folded words are forms of one, as "director" and "directed" are. */
bool ergo_resembles(const char *a, const char *b);

/* A hash of the singulars of `count` words. */
uint64_t ergo_phrase_key(const ergo_word *words, size_t count);

/* A hash of each word's Snowball stem, without any possessive. NULL when memory runs out. */
uint32_t *ergo_words_stems(ergo_arena *arena, const ergo_words *words);

/* Edits (insert, delete, replace, swap) between two strings, or `limit` + 1 if there are more. */
size_t ergo_edit_distance(const char *a, const char *b, size_t limit);

#endif
