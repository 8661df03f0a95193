/* A relation's label in a sentence. It may be a noun ("director"), a noun with a participle
 * ("position held") or a verb phrase ("directed by", "plays for"), and each takes its own frame. */
#ifndef ERGO_ENGLISH_PHRASES_H
#define ERGO_ENGLISH_PHRASES_H

#include "core/base/arena.h"

typedef struct {
    enum { ERGO_NOUN_PHRASE, ERGO_PARTICIPLE_PHRASE, ERGO_PASSIVE_PHRASE, ERGO_VERB_PHRASE } shape;
    const char *text;
    const char *head, *last; /* Before its last word, and that word. */
} ergo_phrase;

ergo_phrase ergo_phrase_read(ergo_arena *arena, const char *label);

/* As a noun: "director", "position held", "\"plays for\" value". */
const char *ergo_phrase_noun(ergo_arena *arena, ergo_phrase phrase);

/* What the relation's subject does to `object`: "has X as director", "is directed by X". `many` is
 * about the subject, and `is_set` about the object. */
const char *ergo_subject_predicate(ergo_arena *arena, ergo_phrase phrase, const char *object,
                                   bool many, bool is_set);

/* What the relation's object is to `subject`: "is the director of X". */
const char *ergo_object_predicate(ergo_arena *arena, ergo_phrase phrase, const char *subject,
                                  bool many, bool many_subjects);

/* "A", "A or B", "A, B or C": `joint` is the last one. */
const char *ergo_join_list(ergo_arena *arena, const char *const *items, size_t count,
                           const char *joint);

/* "second", "21st" */
const char *ergo_ordinal_text(ergo_arena *arena, size_t place);

#endif
