/* A passage as the prover has read it, with the claims that are made about it. */
#ifndef ERGO_LOGIC_PASSAGE_H
#define ERGO_LOGIC_PASSAGE_H

#include "core/logic/statements.h"

/* A sentence, or a part of one that stands alone. */
typedef struct {
    ergo_sentence text;
    ergo_text_source source;
    ergo_statement_meaning meaning;
    bool scene; /* It only sets the scene of a puzzle, or says that the rules are kept. */
} ergo_premise;

typedef ERGO_VEC(ergo_premise) ergo_premises;

enum { ERGO_MAX_FRAMES = 400 }; /* In the passage and the claims together. */

/* A frame, and where it was met. */
typedef struct {
    const ergo_logic_frame *frame;
    int sign;       /* As in ergo_formula_visit(). */
    size_t premise; /* Or SIZE_MAX in a claim. */
    bool fact;      /* It is stated outright, of individuals. */
    bool presupposed;
    size_t claim; /* Which, if it is in one. */
} ergo_frame_use;

typedef struct {
    ergo_premises premises;
    ERGO_VEC(ergo_statement_meaning) claims;
    ergo_strings places;             /* What a puzzle calls them, if it lists them. */
    ERGO_VEC(ergo_frame_use) frames; /* Of all that were read. */
} ergo_passage;

/* Read a sentence and add it, as one premise for each part between semicolons. */
void ergo_passage_add(ergo_reader *reader, ergo_passage *passage, ergo_sentence sentence,
                      ergo_text_source source);

/* Fill `frames`, once the premises and claims are all there. */
void ergo_passage_index(ergo_arena *arena, ergo_passage *passage);

/* Whether another sentence has a frame with the same head. */
bool ergo_is_met_elsewhere(const ergo_passage *passage, const ergo_frame_use *use);

#endif
