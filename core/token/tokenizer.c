#include "core/token/tokenizer.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/utf8.h"
#include "core/token/bpe.h"
#include "core/token/wordpiece.h"

static ergo_status load(ergo_tokenizer *tokenizer, const json_t *root, ergo_error *err)
{
    const json_t *model = json_object_get(root, "model");
    ERGO_TRY(ergo_vocabulary_load(tokenizer, json_object_get(model, "vocab"), err));
    /* Older files do not state the model's type. */
    const bool bpe = json_is_array(json_object_get(model, "merges"));
    ERGO_TRY(bpe ? ergo_bpe_load(tokenizer, root, err) : ergo_wordpiece_load(tokenizer, root, err));

    const char *cls = bpe ? "<s>" : "[CLS]", *sep = bpe ? "</s>" : "[SEP]";
    ergo_framing *framing = &tokenizer->framing;
    framing->cls = ergo_vocabulary_id(tokenizer, cls, strlen(cls));
    framing->sep = ergo_vocabulary_id(tokenizer, sep, strlen(sep));
    framing->pair_separators = bpe ? 2 : 1;
    framing->second_type = bpe ? 0 : 1;
    if (framing->cls == ERGO_NONE || framing->sep == ERGO_NONE)
        return ergo_fail(err, ERGO_INVALID, "the vocabulary lacks %s or %s", cls, sep);
    return ERGO_OK;
}

ergo_status ergo_tokenizer_load(const char *path, ergo_tokenizer **out, ergo_error *err)
{
    json_t *root;
    *out = NULL;
    ERGO_TRY(ergo_file_read_json(path, &root, err));
    ergo_tokenizer *tokenizer = calloc(1, sizeof *tokenizer);
    const ergo_status status = tokenizer ? load(tokenizer, root, err) : ergo_fail_memory(err);
    json_decref(root);
    if (status == ERGO_OK) {
        *out = tokenizer;
    } else {
        ergo_error_prefix(err, path);
        ergo_tokenizer_free(tokenizer);
    }
    return status;
}

void ergo_tokenizer_free(ergo_tokenizer *tokenizer)
{
    if (!tokenizer)
        return;
    pcre2_code_free(tokenizer->splitter);
    ergo_arena_free(&tokenizer->arena);
    free(tokenizer);
}

const ergo_framing *ergo_tokenizer_framing(const ergo_tokenizer *tokenizer)
{
    return &tokenizer->framing;
}

ergo_status ergo_tokenize(const ergo_tokenizer *tokenizer, ergo_arena *arena, const char *text,
                          size_t size, bool continues, ergo_tokens *out, ergo_error *err)
{
    const size_t valid = ergo_utf8_valid_prefix(text, size);
    if (valid < size)
        return ergo_fail(err, ERGO_INVALID, "the text is not UTF-8 at byte %zu", valid);
    if (tokenizer->splitter)
        ergo_bpe_encode(tokenizer, arena, text, size, continues, out);
    else
        ergo_wordpiece_encode(tokenizer, arena, text, size, out);
    return ergo_arena_check(arena, err);
}
