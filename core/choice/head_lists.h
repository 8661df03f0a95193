/* The lists that tell the device about a group of options, and the way back from its maps. */
#ifndef ERGO_CHOICE_HEAD_LISTS_H
#define ERGO_CHOICE_HEAD_LISTS_H

#include "core/choice/choice.h"
#include "core/nn/backend.h"

/* The most units that a graph may have. */
enum { ERGO_MAX_UNITS = ERGO_MAX_CHOICE_TOKENS };

/* One option, and where the encoder left its states. */
typedef struct {
    const ergo_choice_layout *question;
    const ergo_option_layout *layout;
    ergo_option_result *result;
    uint32_t prefix_row, option_row;
} ergo_head_option;

/* What a group of options takes up. A cell is one entry of an attention map. */
typedef struct {
    size_t options, tokens, question_tokens, question_cells;
    size_t units[ERGO_BRANCHES], cells[ERGO_BRANCHES];
} ergo_head_load;

/* A group's mirrored lists. Tokens are Eq. 15's V, [summary; passage; option], option by option.
 * Where each list starts depends on the padded load alone. */
typedef struct {
    ergo_head_load padded;
    uint32_t *token_rows, *question_rows;       /* Of the encoder's states. */
    uint32_t *summaries;                        /* [options] Of the tokens. */
    ergo_span *words, *passages, *option_words; /* [options] Of the tokens. */
    ergo_span *questions;                       /* [options] Of the question's rows. */
    ergo_segment *question_segments;            /* [options] */
    struct ergo_branch_lists {
        ergo_span *members;     /* [units] Of the tokens. */
        uint32_t *positions;    /* [units] */
        uint32_t *token_units;  /* [tokens] Each one's unit, or ERGO_ZERO_ROW. */
        ergo_segment *segments; /* [options] */
    } branches[ERGO_BRANCHES];
    /* Cells: the logical graphs', the syntax graphs', and then, in the maps alone, Eq. 14's. */
    float *bias, *maps;
    size_t n_cells;
} ergo_head_lists;

ergo_head_load ergo_head_limits(size_t max_batch_tokens);
/* The counts that `device` works with. Cells are not padded, as no operation counts them. */
ergo_head_load ergo_head_pad(const ergo_device *device, const ergo_head_load *load);
size_t ergo_head_list_bytes(const ergo_head_load *padded);
size_t ergo_head_cells(const ergo_head_load *load);

/* Add an option to a group's load, unless that would pass `limits`. */
bool ergo_head_admit(ergo_head_load *load, const ergo_head_option *option,
                     const ergo_head_load *limits);

/* `maps` is a mirror with room for ergo_head_cells(). */
ergo_head_lists ergo_head_make_lists(const ergo_device *device, ergo_lists *mirror, float *maps,
                                     const ergo_head_option *options, const ergo_head_load *load,
                                     size_t unit_positions);

/* Copy the fetched maps to the options' results. False if a value is not finite. */
bool ergo_head_read_maps(const ergo_head_lists *lists, const ergo_head_option *options,
                         size_t count);

#endif
