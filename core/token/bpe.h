/* Byte-level BPE. Private to core/token. */
#ifndef ERGO_TOKEN_BPE_H
#define ERGO_TOKEN_BPE_H

#include "core/token/vocabulary.h"

ergo_status ergo_bpe_load(ergo_tokenizer *tokenizer, const json_t *root, ergo_error *err);
void ergo_bpe_encode(const ergo_tokenizer *tokenizer, ergo_arena *arena, const char *text,
                     size_t size, bool continues, ergo_tokens *out);

#endif
