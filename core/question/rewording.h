/* Whether two questions say the same thing. They may differ in idle words, in number, and in a few
 * synonyms. Any other word that one has, the other must have in the same order; so no condition can
 * be in one alone. */
#ifndef ERGO_QUESTION_REWORDING_H
#define ERGO_QUESTION_REWORDING_H

#include "core/question/question.h"

enum { ERGO_MAX_GAPS = 6 };

/* Words that stand for a value, which the other question has in its own gap of the same index. */
typedef struct {
    ergo_place place;
    const ergo_quantity *quantity; /* If it is one. */
} ergo_gap;

typedef struct {
    const ergo_question *question;
    ergo_gap gaps[ERGO_MAX_GAPS];
    size_t count;
} ergo_gapped_question;

bool ergo_is_rewording(const ergo_gapped_question *a, const ergo_gapped_question *b);

/* A quick test, before the other has been read: false if no choice of gaps could make it one. */
bool ergo_may_be_rewording(const ergo_question *q, const ergo_words *other);

#endif
