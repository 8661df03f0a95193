/* A multiple-choice question as it is printed, split into its passage, question and options. */
#ifndef ERGO_CHOICE_EXAM_H
#define ERGO_CHOICE_EXAM_H

#include "core/base/arena.h"

enum { ERGO_MAX_EXAM_BYTES = 64 << 10 };

typedef struct {
    const char *context, *question; /* The context may be "". */
    ERGO_VEC(const char *) options;
} ergo_exam;

/* Options are marked (A), A), [A], A. or A:, in capitals, small letters or digits. The question is
 * the last sentence before them. Line breaks become spaces; headings such as "Passage:", the
 * question's number and a closing "Answer: B" are left out. `text` must be UTF-8.
 *
 * Errors     ERGO_INVALID: no two options, or nothing before them. ERGO_TOO_LONG. */
ergo_status ergo_exam_split(ergo_arena *arena, const char *text, ergo_exam *out, ergo_error *err);

#endif
