/* Text to token ids, as Hugging Face `tokenizers` gives them: byte-level BPE and WordPiece. */
#ifndef ERGO_TOKEN_TOKENIZER_H
#define ERGO_TOKEN_TOKENIZER_H

#include "core/base/arena.h"

typedef struct ergo_tokenizer ergo_tokenizer;

typedef struct {
    uint32_t id;
    uint32_t start, end; /* Bytes of the text. A BPE token includes the space before its word. */
} ergo_token;

typedef ERGO_VEC(ergo_token) ergo_tokens;

/* How the encoder expects texts to be framed. */
typedef struct {
    uint32_t cls, sep;
    uint32_t pair_separators; /* Between the texts of a pair: RoBERTa has two, BERT one. */
    uint32_t second_type;     /* The token type of a pair's second text. */
    uint32_t vocabulary;      /* One past the largest id. */
} ergo_framing;

/* Load a tokenizer.json.
 *
 * Errors     ERGO_IO: unreadable. ERGO_INVALID: malformed, or of another kind.
 * Ownership  Release *out with ergo_tokenizer_free(), which accepts NULL.
 * Threads    A loaded tokenizer never changes. */
ergo_status ergo_tokenizer_load(const char *path, ergo_tokenizer **out, ergo_error *err);
void ergo_tokenizer_free(ergo_tokenizer *tokenizer);

const ergo_framing *ergo_tokenizer_framing(const ergo_tokenizer *tokenizer);

/* Append the tokens of `text` to `out`, with no framing. A literal "</s>" or "[SEP]" stays text.
 * `continues` reads the text as if a space came before it.
 *
 * Errors     ERGO_INVALID: not UTF-8. ERGO_NO_MEMORY. */
ergo_status ergo_tokenize(const ergo_tokenizer *tokenizer, ergo_arena *arena, const char *text,
                          size_t size, bool continues, ergo_tokens *out, ergo_error *err);

#endif
