/* A multiple-choice question as tokens and graphs, ready for the network.
 *
 *     prefix    <s> passage </s></s> question
 *     option    <s> option </s>                  once for each option
 *
 * An option's <s> is its summary token. It takes position 0, as the CLS token that it stands for
 * does; the option's other tokens continue from the end of the prefix. */
#ifndef ERGO_CHOICE_LAYOUT_H
#define ERGO_CHOICE_LAYOUT_H

#include "core/choice/units.h"
#include "core/token/tokenizer.h"

enum { ERGO_MIN_OPTIONS = 2, ERGO_MAX_OPTIONS = 16, ERGO_MAX_CHOICE_TOKENS = 512 };

/* Logiformer's two branches, as indices. */
enum { ERGO_LOGICAL, ERGO_SYNTAX, ERGO_BRANCHES };

typedef struct {
    const char *context; /* May be empty. */
    const char *question;
    const char *options[ERGO_MAX_OPTIONS];
    size_t n_options;
    bool truncate; /* Cut the passage's end if the question is too long. */
    bool is_exact; /* Small differences in its probabilities matter, so no draft will do. */
} ergo_choice_request;

typedef struct {
    uint32_t first, count;
} ergo_range;

typedef struct {
    ergo_range tokens; /* Of the layout, with the summary token and the closing separator. */
    ergo_analysis analysis;
    /* Each unit's tokens, counted over [summary; passage; option], which is Eq. 15's V. */
    ergo_range *unit_tokens[ERGO_BRANCHES];
} ergo_option_layout;

typedef struct {
    ergo_u32s ids, positions, types; /* The prefix, then each option. */
    uint32_t n_prefix;
    ergo_range context, question; /* Of the prefix. */
    ergo_option_layout options[ERGO_MAX_OPTIONS];
    size_t n_options;
    bool truncated;
} ergo_choice_layout;

static inline const ergo_unit_graph *ergo_branch_graph(const ergo_analysis *analysis, int branch)
{
    return branch == ERGO_LOGICAL ? &analysis->logical : &analysis->syntax;
}

/* Tokenise and analyse a request. The layout borrows the request's texts.
 *
 * Errors     ERGO_INVALID: a blank question or option. ERGO_TOO_LONG: the passage, the question
 *            and one option pass `max_tokens`. Both set err->pointer. */
ergo_status ergo_choice_lay_out(ergo_arena *arena, const ergo_tokenizer *tokenizer,
                                const ergo_choice_request *request, size_t max_tokens, float delta,
                                ergo_choice_layout *out, ergo_error *err);

#endif
