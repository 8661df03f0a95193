/* Logiformer above its encoder: Xu et al. 2022, Eq. 4 to 15. Private to core/choice.
 *
 * The head sees the passage anew with each option, so its rows can be many times the encoder's.
 * It therefore takes a batch's options in groups that fit a workspace of fixed size. */
#ifndef ERGO_CHOICE_HEAD_H
#define ERGO_CHOICE_HEAD_H

#include "core/choice/choice.h"
#include "core/nn/loader.h"

/* The most units that a graph may have. */
enum { ERGO_MAX_UNITS = ERGO_MAX_CHOICE_TOKENS };

/* As config.json names them, and the encoder's width. */
typedef struct {
    size_t width, graph_width, graph_heads, graph_layers, graph_feed_forward;
    size_t unit_positions, score_width;
} ergo_head_sizes;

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
    struct ergo_branch_plan {
        ergo_span *members;     /* [units] Of the tokens. */
        uint32_t *positions;    /* [units] */
        uint32_t *token_units;  /* [tokens] Each one's unit, or ERGO_ZERO_ROW. */
        ergo_segment *segments; /* [options] */
    } branches[ERGO_BRANCHES];
    /* Cells: the logical graphs', the syntax graphs', and then, in the maps alone, Eq. 14's. */
    float *bias, *maps;
    size_t n_cells;
} ergo_head_plan;

/* Planning, on the host (plan.c). */

ergo_head_load ergo_head_limits(size_t max_batch_tokens);
/* The counts that `device` works with. Cells are not padded, as no operation counts them. */
ergo_head_load ergo_head_pad(const ergo_device *device, const ergo_head_load *load);
size_t ergo_head_plan_bytes(const ergo_head_load *padded);
size_t ergo_head_cells(const ergo_head_load *load);

/* Add an option to a group's load, unless that would pass `limits`. */
bool ergo_head_admit(ergo_head_load *load, const ergo_head_option *option,
                     const ergo_head_load *limits);

/* `maps` is a mirror with room for ergo_head_cells(). */
ergo_head_plan ergo_head_make_plan(const ergo_device *device, ergo_plan *mirror, float *maps,
                                   const ergo_head_option *options, const ergo_head_load *load,
                                   size_t unit_positions);

/* Copy the fetched maps to the options' results. False if a value is not finite. */
bool ergo_head_read_maps(const ergo_head_plan *plan, const ergo_head_option *options, size_t count);

/* The network (head.c). */

typedef struct ergo_head ergo_head;

/* It lives in the loader's holdings. */
ergo_head *ergo_head_create(ergo_loader *loader, const ergo_head_sizes *sizes,
                            const ergo_head_load *limits);

/* Fill in all of a group's results but their probabilities, and wait for the device. */
ergo_status ergo_head_run(ergo_head *head, ergo_tensor states, const ergo_head_option *options,
                          const ergo_head_load *load, ergo_error *err);

#endif
