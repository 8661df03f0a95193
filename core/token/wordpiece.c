/* WordPiece, as in BERT: normalise, split at spaces and punctuation, then take the longest known
 * piece from the left. A word that cannot be covered is one unknown token. */
#include "core/token/wordpiece.h"

#include <string.h>
#include <utf8proc.h>

#include "core/base/utf8.h"

enum { MAX_WORD_CHARS = 100 };

/* A normalised word, with the source bytes of each character. */
typedef struct {
    char bytes[4 * MAX_WORD_CHARS];
    uint32_t offsets[MAX_WORD_CHARS + 1]; /* Into `bytes`. */
    uint32_t starts[MAX_WORD_CHARS], ends[MAX_WORD_CHARS];
    uint32_t length, end; /* `length` may pass the limit; only the first characters are kept. */
} word;

ergo_status ergo_wordpiece_load(ergo_tokenizer *tokenizer, const json_t *root, ergo_error *err)
{
    const json_t *normalizer = json_object_get(root, "normalizer");
    const char *type = json_string_value(json_object_get(normalizer, "type"));
    tokenizer->unknown = ergo_vocabulary_id(tokenizer, "[UNK]", 5);
    if (!type || strcmp(type, "BertNormalizer") != 0 || tokenizer->unknown == ERGO_NONE)
        return ergo_fail(err, ERGO_INVALID, "it is neither byte-level BPE nor BERT's WordPiece");
    const json_t *strip = json_object_get(normalizer, "strip_accents");
    tokenizer->lowercase = json_is_true(json_object_get(normalizer, "lowercase"));
    tokenizer->strip_accents = json_is_boolean(strip) ? json_is_true(strip) : tokenizer->lowercase;
    return ERGO_OK;
}

static bool is_dropped(int32_t c)
{
    const utf8proc_category_t category = utf8proc_category(c);
    return c != '\t' && c != '\n' && c != '\r' &&
           (c == 0xFFFD || category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
            category == UTF8PROC_CATEGORY_CO);
}

static bool is_ideograph(int32_t c)
{
    static const int32_t ranges[][2] = {{0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},
                                        {0x20000, 0x2A6DF}, {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF},
                                        {0x2F800, 0x2FA1F}};
    for (size_t i = 0; i < ERGO_COUNT(ranges) && c >= ranges[i][0]; i++)
        if (c <= ranges[i][1])
            return true;
    return false;
}

static bool is_punctuation(int32_t c)
{
    const utf8proc_category_t category = utf8proc_category(c);
    return c < 0x7F ? c > ' ' && !ergo_is_alnum(c)
                    : category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
}

static void add_char(word *w, int32_t c, uint32_t start, uint32_t end)
{
    if (w->length < MAX_WORD_CHARS) {
        const uint32_t at = w->offsets[w->length];
        w->offsets[w->length + 1] =
            at + (uint32_t)utf8proc_encode_char(c, (utf8proc_uint8_t *)w->bytes + at);
        w->starts[w->length] = start;
        w->ends[w->length] = end;
    }
    w->length++;
    w->end = end;
}

static bool cover(const ergo_tokenizer *tokenizer, ergo_arena *arena, const word *w,
                  ergo_tokens *out)
{
    for (uint32_t first = 0, last; first < w->length; first = last) {
        char piece[2 + sizeof w->bytes] = "##";
        const size_t mark = first ? 2 : 0;
        memcpy(piece + mark, w->bytes + w->offsets[first],
               w->offsets[w->length] - w->offsets[first]);
        uint32_t id = ERGO_NONE;
        for (last = w->length; last > first; last--) {
            id = ergo_vocabulary_id(tokenizer, piece, mark + w->offsets[last] - w->offsets[first]);
            if (id != ERGO_NONE)
                break;
        }
        if (id == ERGO_NONE)
            return false;
        ERGO_PUSH(arena, out, (ergo_token){id, w->starts[first], w->ends[last - 1]});
    }
    return true;
}

static void flush(const ergo_tokenizer *tokenizer, ergo_arena *arena, word *w, ergo_tokens *out)
{
    const size_t before = out->count;
    if (w->length > MAX_WORD_CHARS || !cover(tokenizer, arena, w, out)) {
        out->count = before;
        ERGO_PUSH(arena, out, (ergo_token){tokenizer->unknown, w->starts[0], w->end});
    }
    w->length = 0;
}

void ergo_wordpiece_encode(const ergo_tokenizer *tokenizer, ergo_arena *arena, const char *text,
                           size_t size, ergo_tokens *out)
{
    word w = {0};
    for (size_t at = 0; at < size;) {
        const uint32_t start = (uint32_t)at;
        const int32_t source = ergo_utf8_next(text, size, &at);
        if (is_dropped(source))
            continue;
        int32_t parts[8] = {source};
        const utf8proc_ssize_t count =
            tokenizer->strip_accents && source >= 0x80
                ? utf8proc_decompose_char(source, parts, 8, UTF8PROC_DECOMPOSE, NULL)
                : 1;
        for (utf8proc_ssize_t i = 0; i < ERGO_MIN(count, 8); i++) {
            const int32_t c = tokenizer->lowercase ? utf8proc_tolower(parts[i]) : parts[i];
            if (tokenizer->strip_accents && utf8proc_category(c) == UTF8PROC_CATEGORY_MN)
                continue;
            const bool alone = is_punctuation(c) || is_ideograph(source);
            if (alone || ergo_is_space(c))
                flush(tokenizer, arena, &w, out);
            if (!ergo_is_space(c))
                add_char(&w, c, start, (uint32_t)at);
            if (alone)
                flush(tokenizer, arena, &w, out);
        }
    }
    flush(tokenizer, arena, &w, out);
}
