/* Plain English for the names of tables and columns. */
#ifndef ERGO_ENGLISH_NOUNS_H
#define ERGO_ENGLISH_NOUNS_H

#include "core/base/arena.h"
#include "core/english/lexicon.h"

/* Lower-case words, with the usual abbreviations written out: "CUST_DOB" is "customer date of
 * birth", and "firstname" is "first name". A name with no letters or digits stays as it is. */
const char *ergo_english_name(ergo_arena *arena, const char *name);

/* Of a lower-case noun or noun phrase. */
const char *ergo_singular(ergo_arena *arena, const char *noun);
const char *ergo_plural(ergo_arena *arena, const char *noun);

static inline const char *ergo_last_word(const char *phrase)
{
    const char *last = phrase;
    for (const char *at = phrase; *at; at++)
        last = *at == ' ' ? at + 1 : last;
    return last;
}

/* Whether any word of a lower-case phrase is in the class. */
bool ergo_phrase_has(const char *phrase, ergo_word_class class);

/* Whether a word says that its column identifies things: "id", "code", "number". */
bool ergo_is_key_word(const char *word);

/* Whether a cell is what a table's first column is often called, such as "Name" or "order_id". */
bool ergo_is_column_name(ergo_arena *arena, const char *cell);

#endif
