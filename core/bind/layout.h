/* Multiple-choice rows, for train/. The conventions are those of bind.h. */
#ifndef ERGO_BIND_LAYOUT_H
#define ERGO_BIND_LAYOUT_H

#include "core/bind/bind.h"
#include "core/choice/layout.h"

/* The layout of a {"context", "question", "options"} row; a long passage is cut. */
char *ergo_bind_choice_layout(const ergo_tokenizer *tokenizer, const char *row, size_t max_tokens,
                              float delta);

ergo_choice_request ergo_bind_choice_request(const json_t *row);

#endif
