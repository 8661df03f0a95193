/* Logiformer above its encoder: Xu et al. 2022, Eq. 4 to 15. Private to core/choice.
 *
 * The head sees the passage anew with each option, so its rows can be many times the encoder's.
 * It therefore takes a batch's options in groups that fit a workspace of fixed size. */
#ifndef ERGO_CHOICE_HEAD_H
#define ERGO_CHOICE_HEAD_H

#include "core/choice/head_lists.h"
#include "core/nn/loader.h"

/* As config.json names them, and the encoder's width. */
typedef struct {
    size_t width, graph_width, graph_heads, graph_layers, graph_feed_forward;
    size_t unit_positions, score_width;
} ergo_head_sizes;

typedef struct ergo_head ergo_head;

/* It lives in the loader's holdings. */
ergo_head *ergo_head_create(ergo_loader *loader, const ergo_head_sizes *sizes,
                            const ergo_head_load *limits);

/* Fill in all of a group's results but their probabilities, and wait for the device. */
ergo_status ergo_head_run(ergo_head *head, ergo_tensor states, const ergo_head_option *options,
                          const ergo_head_load *load, ergo_error *err);

#endif
