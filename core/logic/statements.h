/* Whole sentences: from words to a formula. */
#ifndef ERGO_LOGIC_STATEMENTS_H
#define ERGO_LOGIC_STATEMENTS_H

#include "core/logic/reader.h"

typedef enum {
    ERGO_READ_PREMISE,
    ERGO_READ_CLAIM, /* A statement to be judged. */

    ERGO_READ_QUESTION, /* "May Ann vote?", as the claim that she may. */
} ergo_reading_mode;

typedef struct {
    const ergo_formula *formula;     /* NULL if the words were not read. */
    const ergo_formula *presupposed; /* What they take for granted. */
    bool partial;                    /* The formula may say less than the words do. */
    ergo_modality asks; /* Its "could" or "must" is about what is known, and was left out. */
    bool loose;         /* Some of the words were taken as they stand, unparsed. */
} ergo_statement_meaning;

/* Read the next sentence of the passage, or a claim about it. */
ergo_statement_meaning ergo_read_words(ergo_reader *reader, const ergo_lexeme *words, size_t count,
                                       ergo_reading_mode mode);

#endif
