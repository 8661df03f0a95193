/* What a question asks: which verdict it wants, and of what. */
#ifndef ERGO_LOGIC_STEM_H
#define ERGO_LOGIC_STEM_H

#include "core/logic/sentences.h"

typedef enum {
    ERGO_WANTS_CERTAIN,    /* "must be true" */
    ERGO_WANTS_UNCERTAIN,  /* "could be false", "must be true EXCEPT" */
    ERGO_WANTS_IMPOSSIBLE, /* "cannot be true", "could be true EXCEPT" */
    ERGO_WANTS_POSSIBLE,   /* "could be true" */
} ergo_wanted;

typedef enum {
    ERGO_STEM_UNREAD,
    ERGO_STEM_OPTIONS,   /* Each option is a statement. */
    ERGO_STEM_GAP,       /* Each option fills a gap in `words`: "Who may vote?" */
    ERGO_STEM_QUESTION,  /* `words` ask for yes or no. */
    ERGO_STEM_STATEMENT, /* `words` are to be called true or false. */
    ERGO_STEM_ARGUMENT,  /* The passage's conclusion is to be called valid or not. */
} ergo_stem_kind;

typedef struct {
    ergo_stem_kind kind;
    ergo_wanted wanted;
    bool entailment; /* It asks whether something follows, so "open" means no. */
    bool exactly;   /* It asks which option says the same, so one that merely follows may not do. */
    bool of_orders; /* Each option lists things in order. */
    const ergo_lexeme *words;
    size_t count;
    size_t gap, gap_size;           /* The words that an option replaces. */
    const ergo_lexeme *preposition; /* That of "In which room", or NULL. */
    ergo_sentence topic;     /* The "Van 6" of "What is true of Van 6?", for an option's "it". */
    ergo_sentences supposed; /* What it adds to the passage. */
} ergo_stem;

/* `yes_or_no` says that the options are such answers, and `of_validity` that they are "valid"
 * and "invalid". */
ergo_stem ergo_stem_read(ergo_arena *arena, const ergo_sentences *question, bool yes_or_no,
                         bool of_validity);

/* The verdict that an EXCEPT asks for in place of `wanted`. */
ergo_wanted ergo_wanted_opposite(ergo_wanted wanted);

#endif
