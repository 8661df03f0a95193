/* WordPiece. Private to core/token. */
#ifndef ERGO_TOKEN_WORDPIECE_H
#define ERGO_TOKEN_WORDPIECE_H

#include "core/token/vocabulary.h"

ergo_status ergo_wordpiece_load(ergo_tokenizer *tokenizer, const json_t *root, ergo_error *err);
void ergo_wordpiece_encode(const ergo_tokenizer *tokenizer, ergo_arena *arena, const char *text,
                           size_t size, ergo_tokens *out);

#endif
