/* Looking up in the database what a request names, since the sample may lack it or be out of date.
 */
#ifndef ERGO_REMOTE_LOOKUP_H
#define ERGO_REMOTE_LOOKUP_H

#include "core/remote/live.h"

/* A word that may be part of a name. */
typedef struct {
    const char *folded, *typed;
    bool is_known; /* It is a number, or part of a name that the sample has. */
    bool is_name;  /* It is written as one. */
} ergo_sought_word;

typedef struct {
    ERGO_VEC(ergo_sought_word) words;
    ERGO_VEC(const char *) other_words; /* The rest of the question's, folded. */
    ergo_names ids;                     /* Of rows. */
} ergo_sought;

typedef struct {
    ergo_text_rows *rows; /* [tables] As a sample's are. */
    bool is_news;         /* They, or the lack of some, say what the sample does not. */
} ergo_found;

/* Once the samples, keys and links are settled: make ready for look-ups. */
void ergo_prepare_lookups(ergo_live *live);

/* Find the rows with those ids, and rows whose texts have those words: all that could bear on what
 * a name means. A large table is searched only for what the sample leaves in doubt.
 * Errors     Those of the database. */
ergo_status ergo_look_up(const ergo_live *live, ergo_patience patience, const ergo_sought *sought,
                         ergo_arena *arena, ergo_found *out, ergo_error *err);

#endif
