/* WordNet 3.0 (Princeton University), read in place from the files of Debian's wordnet-base, or
 * from the folder that WNSEARCHDIR names.
 *
 * Threads  Any thread may call these. The files are mapped once, and stay mapped. */
#ifndef ERGO_ENGLISH_WORDNET_H
#define ERGO_ENGLISH_WORDNET_H

#include "core/base/arena.h"

typedef enum { ERGO_NOUN, ERGO_VERB, ERGO_ADJECTIVE, ERGO_ADVERB, ERGO_PARTS } ergo_part_of_speech;

/* ERGO_IO if a file cannot be read. The other functions then know no word. */
ergo_status ergo_wordnet_open(ergo_error *err);

bool ergo_wordnet_has(const char *lemma, ergo_part_of_speech part);

/* How often the lemma was this part of speech in WordNet's tagged texts. */
unsigned ergo_wordnet_count(const char *lemma, ergo_part_of_speech part);

/* The lemma of which `word` is an inflection: "pay" for "paid". NULL if there is none. */
const char *ergo_wordnet_lemma(ergo_arena *arena, const char *word, ergo_part_of_speech part);

/* Whether the noun's commonest sense is a person. */
bool ergo_wordnet_is_person(const char *noun);

/* Whether one of its three commonest senses is something made. */
bool ergo_wordnet_may_be_artifact(const char *noun);

typedef enum {
    ERGO_SYNONYM, /* They share a sense. */
    ERGO_ANTONYM,
    ERGO_KIND_OF, /* The first is a kind of the second, at any remove. */
    ERGO_COUSIN,  /* Each is a kind of one thing, at one or two removes. */
    ERGO_AKIN,    /* Any one pointer joins them: derivation, entailment, similarity, a part. */
} ergo_word_relation;

/* Whether the relation holds among the `senses` commonest senses of each lemma. */
bool ergo_wordnet_relates(const char *a, ergo_part_of_speech a_part, ergo_word_relation relation,
                          const char *b, ergo_part_of_speech b_part, size_t senses);

#endif
