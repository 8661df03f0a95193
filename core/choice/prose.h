/* Guesses about English syntax. There is no parser: closed word classes (pronouns, determiners,
 * auxiliaries) and verb endings are all that these go by. Private to core/choice. */
#ifndef ERGO_CHOICE_PROSE_H
#define ERGO_CHOICE_PROSE_H

#include "core/choice/gaps.h"

typedef struct {
    const char *text;
    const ergo_word *words;
    const ergo_gap *gaps;
    size_t count;
} ergo_prose;

/* Whether there is a word `i`, and it is of this class, or is this word. */
bool ergo_prose_is(const ergo_prose *p, size_t i, ergo_word_class class);
bool ergo_prose_says(const ergo_prose *p, size_t i, const char *word);

/* The first word after `i` that has at least `gap` before it, or the count. It looks no further
 * than a long sentence would run. */
size_t ergo_prose_next_gap(const ergo_prose *p, size_t i, ergo_gap gap);

bool ergo_prose_is_auxiliary(const ergo_prose *p, size_t i);
bool ergo_prose_is_pronoun(const ergo_prose *p, size_t i); /* One that can be a subject. */

/* A pronoun, a determiner or a name. */
bool ergo_prose_starts_subject(const ergo_prose *p, size_t i);

/* Whether words [first, end) seem to hold a subject and its verb. `strict` trusts no ending. */
bool ergo_prose_is_clause(const ergo_prose *p, size_t first, size_t end, bool strict);

/* Whether the first verb that shows its tense is in the past. */
bool ergo_prose_is_past(const ergo_prose *p, size_t first, size_t end);

/* "has played", "have not been"; but not "must have". */
bool ergo_prose_is_perfect(const ergo_prose *p, size_t first, size_t end);

/* Whether what follows a comma at `i` comments on what came before: "which", "including". */
bool ergo_prose_starts_aside(const ergo_prose *p, size_t i);

bool ergo_prose_has_ending(const ergo_prose *p, size_t i, const char *ending);

#endif
