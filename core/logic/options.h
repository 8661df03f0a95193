/* A question's options, as claims about the passage or as answers to one claim. */
#ifndef ERGO_LOGIC_OPTIONS_H
#define ERGO_LOGIC_OPTIONS_H

#include "core/logic/passage.h"
#include "core/logic/stem.h"

typedef enum {
    ERGO_OPTION_CLAIM,
    ERGO_OPTION_YES,
    ERGO_OPTION_NO,
    ERGO_OPTION_OPEN,      /* "Cannot be determined" */
    ERGO_OPTION_QUALIFIED, /* "Only if she pays", "Yes, but only on Sundays" */
    ERGO_OPTION_NONE,      /* "None of the above" */
    ERGO_OPTION_BOTH,      /* Of those that fill a gap. */
    ERGO_OPTION_NEITHER,   /* The same. */
} ergo_option_kind;

typedef struct {
    ergo_option_kind kind;
    ergo_sentence text; /* With no words if it is not one sentence. */
} ergo_option;

ergo_option ergo_option_read(ergo_arena *arena, const char *text, const char *passage);

/* Whether the options answer with "yes" and "no", and perhaps "cannot tell" or "only if". */
bool ergo_options_are_answers(const ergo_option *options, size_t count);

/* Add a claim to the passage for each option, and its words to `texts`. A claim's formula is NULL
 * if the option is not read, or is no claim. */
void ergo_options_claim(ergo_reader *reader, const ergo_stem *stem, const ergo_option *options,
                        size_t count, ergo_passage *passage, ergo_strings *texts);

/* Add a claim to the passage for each option: the reason that it gives for its "yes" or "no". */
void ergo_options_claim_reasons(ergo_reader *reader, const ergo_option *options, size_t count,
                                ergo_passage *passage);

#endif
