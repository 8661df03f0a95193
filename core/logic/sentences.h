/* Text as the prover's parser takes it: sentences of lexemes, each with the parts of speech that it
 * could be. */
#ifndef ERGO_LOGIC_SENTENCES_H
#define ERGO_LOGIC_SENTENCES_H

#include <string.h>

#include "core/english/lexicon.h"
#include "core/english/wordnet.h"

/* Of a noun or a verb, and of the phrase that it heads. */
enum {
    ERGO_FORM_SINGULAR = 1,
    ERGO_FORM_PLURAL = 2,
    ERGO_FORM_FINITE = ERGO_FORM_SINGULAR | ERGO_FORM_PLURAL,
    ERGO_FORM_BASE = 4, /* Also of an adverb that may stand before its verb. */
    ERGO_FORM_PARTICIPLE = 8,
    ERGO_FORM_ING = 16,
    ERGO_FORM_PASSIVE = 32, /* A participle that has not been given its object. */
    ERGO_FORM_AND = 64,     /* The phrase is several, joined so. */
    ERGO_FORM_OR = 128,
    ERGO_FORM_JOINED = ERGO_FORM_AND | ERGO_FORM_OR,
};

/* One way to take a word. The parser prefers the least total cost. */
typedef struct {
    ergo_part_of_speech part;
    const char *lemma;
    unsigned form;
    int cost;
} ergo_word_use;

enum { ERGO_MAX_USES = 6 };

typedef struct {
    const char *text;    /* Folded, with any contraction written out; or a mark. */
    const char *written; /* As in the source, except for a contraction. */
    uint32_t start, end; /* Bytes of the source. */
    bool capital, opens; /* It has a capital; it is the first of its sentence. */
    bool is_number;
    double value;
    const char *unit;        /* Of "$5", "5%", "5 pm" or "5 May"; else NULL. */
    long ordinal;            /* 3 for "third" and "3rd"; else 0. */
    ergo_degree_form degree; /* Of "taller" and "tallest", whose `plain` form is "tall". */
    const char *plain;
    ergo_word_use uses[ERGO_MAX_USES];
    size_t n_uses;
} ergo_lexeme;

typedef struct {
    ergo_lexeme *words; /* Without the final mark, a list's marker, or idle adverbs. */
    size_t count;
    uint32_t start, end; /* Bytes of the source. */
    char mark;           /* What ends it: '.', '?', '!', ':' or 0. */
    bool item;           /* It had a list's marker. */
    bool listed;     /* It was made of a list, so its words are not in the order of the source. */
    bool over_more;  /* It has no mark, and the text after it does, as a heading does. */
    bool sets_scene; /* It names the places of a puzzle, and says no more. */
    size_t places;   /* How many things or places a puzzle has, if this opens one. */
    bool always, however; /* It had that word. */
    bool adds;            /* It had an "also", so it may go on from the sentence before. */
} ergo_sentence;

typedef ERGO_VEC(ergo_sentence) ergo_sentences;

/* `passage` helps to tell a name from a plural that has a capital only because it comes first. */
ergo_sentences ergo_sentences_split(ergo_arena *arena, const char *text, const char *passage);

typedef ERGO_VEC(ergo_lexeme) ergo_lexemes;

void ergo_lexemes_add(ergo_arena *arena, ergo_lexemes *to, const ergo_lexeme *words, size_t count);

/* Add words of the grammar that are not in the source, parted by spaces. They are placed at `at`.
 */
void ergo_lexemes_put(ergo_arena *arena, ergo_lexemes *to, const char *words, uint32_t at);

static inline bool ergo_lexeme_is(const ergo_lexeme *word, const char *text)
{
    return strcmp(word->text, text) == 0;
}

/* The words in the longest phrase of the class that starts at `words`, or 0. */
size_t ergo_phrase_at(const ergo_lexeme *words, size_t count, ergo_word_class class);

/* Whether the words are one phrase of the class; whether they hold one. */
bool ergo_phrase_is(const ergo_lexeme *words, size_t count, ergo_word_class class);
bool ergo_phrase_within(const ergo_lexeme *words, size_t count, ergo_word_class class);

bool ergo_word_within(const ergo_lexeme *words, size_t count, const char *text);

/* The words as written, with spaces. */
const char *ergo_phrase_written(ergo_arena *arena, const ergo_lexeme *words, size_t count);

#endif
