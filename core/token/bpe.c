/* Byte-level BPE, as in GPT-2 and RoBERTa.
 *
 * A pattern splits the text into words. Each word starts as one symbol per byte, and the adjacent
 * pair of lowest rank is merged until none is left. Pairs wait in a heap, so a long run of one
 * character costs n log n; an entry that a neighbouring merge has outdated is skipped. */
#include "core/token/bpe.h"

#include <string.h>
#include <utf8proc.h>

/* Spelled out because PCRE2's \s also matches U+180E, which the reference's does not. */
#define SPACE "\\t-\\r\\x{85}\\p{Z}"
static const char split_pattern[] = "'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+"
                                    "| ?[^" SPACE "\\p{L}\\p{N}]+"
                                    "|[" SPACE "]+(?![^" SPACE "])|[" SPACE "]+";

typedef struct {
    uint32_t id;             /* ERGO_NONE once merged into the symbol before it. */
    uint32_t previous, next; /* Byte offsets of its neighbours. */
} symbol;

typedef struct {
    const ergo_tokenizer *tokenizer;
    symbol *symbols; /* [bytes] */
    uint64_t *heap;  /* [3 * bytes] rank << 32 | offset */
    size_t heap_size;
    uint32_t word_end;
} merger;

/* The vocabulary spells each byte as a printable character. */
static ergo_status load_bytes(ergo_tokenizer *tokenizer, ergo_error *err)
{
    int32_t spare = 256;
    for (int32_t byte = 0; byte < 256; byte++) {
        const bool printable = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
        utf8proc_uint8_t piece[4];
        const size_t size = (size_t)utf8proc_encode_char(printable ? byte : spare++, piece);
        tokenizer->byte_ids[byte] = ergo_vocabulary_id(tokenizer, (const char *)piece, size);
        if (tokenizer->byte_ids[byte] == ERGO_NONE)
            return ergo_fail(err, ERGO_INVALID, "no token for byte %d: not byte-level BPE", byte);
    }
    return ERGO_OK;
}

/* A merge is "left right" in older files and ["left", "right"] in newer ones. */
static bool add_merge(ergo_tokenizer *tokenizer, const json_t *merge, ergo_chars *joined)
{
    const char *left = json_string_value(json_is_array(merge) ? json_array_get(merge, 0) : merge);
    if (!left)
        return false;
    const size_t split = json_is_array(merge) ? strlen(left) : strcspn(left, " ");
    const char *right =
        left[split] ? left + split + 1 : json_string_value(json_array_get(merge, 1));
    if (!right)
        return false;
    joined->count = 0;
    ergo_chars_add(&tokenizer->arena, joined, left, split);
    ergo_chars_put(&tokenizer->arena, joined, right);
    const uint32_t pair[2] = {ergo_vocabulary_id(tokenizer, left, split),
                              ergo_vocabulary_id(tokenizer, right, strlen(right))};
    const uint32_t merged = ergo_vocabulary_id(tokenizer, ergo_chars_text(joined), joined->count);
    if (pair[0] == ERGO_NONE || pair[1] == ERGO_NONE || merged == ERGO_NONE)
        return false;
    if (ergo_names_add(&tokenizer->arena, &tokenizer->merges, (const char *)pair, sizeof pair) ==
        tokenizer->merged_ids.count)
        ERGO_PUSH(&tokenizer->arena, &tokenizer->merged_ids, merged);
    return true;
}

ergo_status ergo_bpe_load(ergo_tokenizer *tokenizer, const json_t *root, ergo_error *err)
{
    ERGO_TRY(load_bytes(tokenizer, err));
    const json_t *merges = json_object_get(json_object_get(root, "model"), "merges");
    ergo_chars joined = {0};
    for (size_t i = 0; i < json_array_size(merges); i++)
        if (!add_merge(tokenizer, json_array_get(merges, i), &joined) && !tokenizer->arena.failed)
            return ergo_fail(err, ERGO_INVALID, "merge %zu is not a pair of known tokens", i);
    int code;
    PCRE2_SIZE offset;
    tokenizer->splitter = pcre2_compile((PCRE2_SPTR)split_pattern, PCRE2_ZERO_TERMINATED,
                                        PCRE2_UTF | PCRE2_ANCHORED, &code, &offset, NULL);
    if (!tokenizer->splitter)
        return ergo_fail_memory(err);
    return ergo_arena_check(&tokenizer->arena, err);
}

/* The rank of merging the symbol at `at` with the next, or ERGO_NONE. */
static uint32_t pair_rank(const merger *m, uint32_t at)
{
    if (at == ERGO_NONE || m->symbols[at].id == ERGO_NONE || m->symbols[at].next == m->word_end)
        return ERGO_NONE;
    const uint32_t pair[2] = {m->symbols[at].id, m->symbols[m->symbols[at].next].id};
    return ergo_names_find(&m->tokenizer->merges, (const char *)pair, sizeof pair);
}

static void offer_pair(merger *m, uint32_t at)
{
    const uint32_t rank = pair_rank(m, at);
    if (rank == ERGO_NONE)
        return;
    const uint64_t entry = (uint64_t)rank << 32 | at;
    size_t child = m->heap_size++;
    for (; child && m->heap[(child - 1) / 2] > entry; child = (child - 1) / 2)
        m->heap[child] = m->heap[(child - 1) / 2];
    m->heap[child] = entry;
}

static uint64_t take_pair(merger *m)
{
    const uint64_t least = m->heap[0], last = m->heap[--m->heap_size];
    size_t parent = 0;
    for (size_t child = 1; child < m->heap_size; parent = child, child = 2 * child + 1) {
        child += child + 1 < m->heap_size && m->heap[child + 1] < m->heap[child];
        if (m->heap[child] >= last)
            break;
        m->heap[parent] = m->heap[child];
    }
    m->heap[parent] = last;
    return least;
}

static void merge_word(merger *m, const char *text, uint32_t start, uint32_t end)
{
    m->word_end = end;
    for (uint32_t at = start; at < end; at++)
        m->symbols[at] = (symbol){m->tokenizer->byte_ids[(unsigned char)text[at]],
                                  at == start ? ERGO_NONE : at - 1, at + 1};
    for (uint32_t at = start; at < end; at++)
        offer_pair(m, at);
    while (m->heap_size) {
        const uint64_t entry = take_pair(m);
        const uint32_t rank = (uint32_t)(entry >> 32), at = (uint32_t)entry;
        if (pair_rank(m, at) != rank)
            continue;
        symbol *left = &m->symbols[at], *right = &m->symbols[left->next];
        left->id = m->tokenizer->merged_ids.items[rank];
        left->next = right->next;
        right->id = ERGO_NONE;
        if (left->next != end)
            m->symbols[left->next].previous = at;
        offer_pair(m, left->previous);
        offer_pair(m, at);
    }
}

void ergo_bpe_encode(const ergo_tokenizer *tokenizer, ergo_arena *arena, const char *text,
                     size_t size, bool continues, ergo_tokens *out)
{
    const uint32_t shift = continues && size;
    if (shift) {
        text = ergo_arena_format(arena, " %.*s", (int)size, text);
        size++;
    }
    merger m = {tokenizer, ERGO_NEW(arena, symbol, size), ERGO_NEW(arena, uint64_t, 3 * size), 0,
                0};
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    arena->failed |= !match;
    for (uint32_t start = 0; start < size && !arena->failed;) {
        /* The pattern matches at every position, so only a lack of memory can fail it. */
        if (pcre2_match(tokenizer->splitter, (PCRE2_SPTR)text, size, start, PCRE2_NO_UTF_CHECK,
                        match, NULL) < 0) {
            arena->failed = true;
            break;
        }
        const uint32_t end = (uint32_t)pcre2_get_ovector_pointer(match)[1];
        merge_word(&m, text, start, end);
        for (; start < end; start = m.symbols[start].next)
            ERGO_PUSH(arena, out,
                      (ergo_token){m.symbols[start].id, start ? start - shift : 0,
                                   m.symbols[start].next - shift});
    }
    pcre2_match_data_free(match);
}
