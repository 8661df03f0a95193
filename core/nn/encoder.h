/* BERT and RoBERTa on a device, over sequences packed end to end. Private to the networks in core/.
 *
 * A pass is ergo_encoder_embed() and then the layers. All of it is only queued. */
#ifndef ERGO_NN_ENCODER_H
#define ERGO_NN_ENCODER_H

#include "core/nn/loader.h"

typedef struct ergo_encoder ergo_encoder;

/* Mirrored lists, [count] each. The count is padded. */
typedef struct {
    size_t count;
    uint32_t *ids, *positions, *types;
    ergo_lookup extra; /* Added before the normalisation, if it has a table. */
} ergo_encoder_input;

/* Load the model's encoder, with room for `max_rows` tokens. It lives in the loader's holdings. */
ergo_encoder *ergo_encoder_load(ergo_loader *loader, size_t max_rows);

/* Mirrored segments. The count is padded. */
typedef struct {
    size_t count;
    ergo_segment *items;
} ergo_segments;

/* A count of tokens, padded. It also bounds the padded count of as many segments. */
size_t ergo_encoder_rows(const ergo_device *device, size_t count);

/* Take those for `count` tokens from `lists`: 12 bytes a padded token. */
ergo_encoder_input ergo_encoder_list_tokens(const ergo_encoder *encoder, ergo_lists *lists,
                                            size_t count);
/* Take room for `count` segments, which the caller fills. */
ergo_segments ergo_encoder_list_segments(const ergo_encoder *encoder, ergo_lists *lists,
                                         size_t count);

/* Set token `row`. Positions count from 0 in either architecture. */
void ergo_encoder_put(const ergo_encoder *encoder, ergo_encoder_input *input, size_t row,
                      uint32_t id, uint32_t position, uint32_t type);

void ergo_encoder_embed(ergo_encoder *encoder, const ergo_encoder_input *input);

/* Whether it can make a draft pass, with the drafts of kernels/ops.h. That needs a device which
 * makes them, and a model which describes its channels. */
bool ergo_encoder_has_drafts(const ergo_encoder *encoder);

typedef enum { ERGO_DRAFT_PASS, ERGO_EXACT_PASS } ergo_care;

/* Run the layers [first, end), pausing after each third of one. The segments cover every row but
 * the padding, whose states mean nothing. */
void ergo_encoder_run(ergo_encoder *encoder, ergo_care care, size_t first, size_t end,
                      ergo_segments segments, const ergo_pause *pause);

/* Make the states anew from their mirrored `rows`, which may repeat. `count` is padded. */
void ergo_encoder_select(ergo_encoder *encoder, const uint32_t *rows, size_t count);

/* [padded rows, width] */
ergo_tensor ergo_encoder_states(const ergo_encoder *encoder);

#endif
