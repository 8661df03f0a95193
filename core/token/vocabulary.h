/* What the two kinds of tokenizer share. */
#ifndef ERGO_TOKEN_VOCABULARY_H
#define ERGO_TOKEN_VOCABULARY_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <jansson.h>
#include <pcre2.h>

#include "core/base/names.h"
#include "core/token/tokenizer.h"

struct ergo_tokenizer {
    ergo_arena arena;
    ergo_framing framing;
    ergo_names pieces;
    ergo_u32s piece_ids; /* [pieces] */

    /* Byte-level BPE; `splitter` is NULL for WordPiece. */
    pcre2_code *splitter;
    uint32_t byte_ids[256];
    ergo_names merges;    /* Keyed by the bytes of two ids; a merge's number is its rank. */
    ergo_u32s merged_ids; /* [merges] */

    /* WordPiece. */
    uint32_t unknown;
    bool lowercase, strip_accents;
};

/* Read the "vocab" object of a tokenizer.json. */
ergo_status ergo_vocabulary_load(ergo_tokenizer *tokenizer, json_t *vocabulary, ergo_error *err);

/* A piece's token id, or ERGO_NONE. */
uint32_t ergo_vocabulary_id(const ergo_tokenizer *tokenizer, const char *piece, size_t size);

#endif
