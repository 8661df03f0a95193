#include "core/token/vocabulary.h"

#include <string.h>

uint32_t ergo_vocabulary_id(const ergo_tokenizer *tokenizer, const char *piece, size_t size)
{
    const uint32_t found = ergo_names_find(&tokenizer->pieces, piece, size);
    return found == ERGO_NONE ? ERGO_NONE : tokenizer->piece_ids.items[found];
}

ergo_status ergo_vocabulary_load(ergo_tokenizer *tokenizer, json_t *vocabulary, ergo_error *err)
{
    const char *piece;
    json_t *value;
    if (!json_object_size(vocabulary))
        return ergo_fail(err, ERGO_INVALID, "model.vocab is missing");
    json_object_foreach(vocabulary, piece, value)
    {
        const json_int_t id = json_integer_value(value);
        if (!json_is_integer(value) || id < 0 || id >= INT32_MAX)
            return ergo_fail(err, ERGO_INVALID, "the id of \"%.40s\" is not a count", piece);
        ergo_names_add(&tokenizer->arena, &tokenizer->pieces, piece, strlen(piece));
        ERGO_PUSH(&tokenizer->arena, &tokenizer->piece_ids, (uint32_t)id);
        tokenizer->framing.vocabulary = ERGO_MAX(tokenizer->framing.vocabulary, (uint32_t)id + 1);
    }
    return ergo_arena_check(&tokenizer->arena, err);
}
