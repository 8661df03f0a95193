/* The lexicon: the classes that an English word belongs to and, for a word that compares or ranks,
 * its direction and dimension.
 *
 *     if (ergo_word_is(word, ERGO_WORD_ARTICLE)) ...
 *
 * The data is in lexicon/, a file for each subject. A class is one row there, WORDS(name, words).
 * Its words are separated by spaces, or by "|" if any is a phrase. A look-up is exact, so words are
 * written as ergo_words_split() folds them unless the row says otherwise.
 *
 * Trained models depend on the classes that their inputs are made with. For a new rule, add a class
 * and leave the others as they are.
 *
 * Threads  Any thread may call these. They allocate nothing, and a look-up takes constant time. */
#ifndef ERGO_ENGLISH_LEXICON_H
#define ERGO_ENGLISH_LEXICON_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
#define WORDS(name, words) name,
#include "core/english/lexicon/classes.def"
#undef WORDS
    ERGO_WORD_CLASSES
} ergo_word_class;

bool ergo_word_is(const char *word, ergo_word_class class);

/* The word's place in its class, counted from 1, or 0: 3 for "third" in ERGO_WORD_ORDINAL. */
long ergo_word_rank(const char *word, ergo_word_class class);

/* The same for `size` bytes of a longer text. */
long ergo_text_rank(const char *text, size_t size, ergo_word_class class);

/* A word of a class. `text` has no terminator. */
typedef struct {
    const char *text;
    size_t size;
} ergo_listed_word;

/* Step through a class: for (ergo_listed_word w = {0}; ergo_next_word(class, &w);) */
bool ergo_next_word(ergo_word_class class, ergo_listed_word *word);

/* What a word of degree measures. */
typedef enum {
    ERGO_DIMENSION_ANY, /* "high", "above" */
    ERGO_DIMENSION_QUANTITY,
    ERGO_DIMENSION_SIZE,
    ERGO_DIMENSION_LENGTH, /* In space or in time. */
    ERGO_DIMENSION_HEIGHT,
    ERGO_DIMENSION_WIDTH,
    ERGO_DIMENSION_DEPTH,
    ERGO_DIMENSION_DISTANCE,
    ERGO_DIMENSION_WEIGHT,
    ERGO_DIMENSION_SPEED,
    ERGO_DIMENSION_DURATION,
    ERGO_DIMENSION_TIME,
    ERGO_DIMENSION_AGE, /* Its direction turns round for a date: the older, the earlier. */
    ERGO_DIMENSION_PRICE,
    ERGO_DIMENSION_WEALTH,
    ERGO_DIMENSION_QUALITY,
    ERGO_DIMENSION_TEMPERATURE,
    ERGO_DIMENSION_INTENSITY,
    ERGO_DIMENSION_DIFFICULTY,
} ergo_dimension;

typedef enum {
    ERGO_NO_DEGREE,
    ERGO_BASE_FORM,
    ERGO_COMPARATIVE,
    ERGO_SUPERLATIVE
} ergo_degree_form;

/* Where a question's reader takes a word of degree into account. */
enum {
    ERGO_COMPARES = 1, /* Its comparative is a cue to compare or sort. */
    ERGO_BOUNDS = 2,   /* Its comparative says how a number beside it is meant: "over 90". */
    ERGO_RANKS = 4,    /* Its superlative is a cue to rank. */
};

typedef struct {
    ergo_degree_form form;
    int direction; /* 1 towards more of the dimension, -1 towards less. */
    ergo_dimension dimension;
    unsigned uses; /* Those of its row that apply to this form. */
} ergo_degree;

/* For "long", "cheaper", "top" and the like. All zeros for any other word. */
ergo_degree ergo_word_degree(const char *word);

#endif
