#include "core/english/words.h"

#include <libstemmer.h>
#include <string.h>
#include <utf8proc.h>

#include "core/base/names.h"
#include "core/base/utf8.h"

static bool is_apostrophe(int32_t c)
{
    return c == '\'' || c == 0x2019 || c == 0x02BC;
}

static bool joins(int32_t before, int32_t c, int32_t after)
{
    if (is_apostrophe(c))
        return ergo_is_alnum(after);
    return (c == '.' || c == ',') && ergo_is_digit(before) && ergo_is_digit(after);
}

static void add_folded(ergo_arena *arena, ergo_chars *folded, int32_t c)
{
    if (c < 0x80) {
        ergo_chars_add(arena, folded, &(char){(char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c)}, 1);
        return;
    }
    const utf8proc_option_t options =
        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK;
    int32_t parts[18];
    const utf8proc_ssize_t count =
        utf8proc_decompose_char(is_apostrophe(c) ? '\'' : c, parts, 18, options, NULL);
    for (utf8proc_ssize_t i = 0; i < ERGO_MIN(count, 18); i++) {
        utf8proc_uint8_t bytes[4];
        const size_t size = (size_t)utf8proc_encode_char(parts[i], bytes);
        ergo_chars_add(arena, folded, (const char *)bytes, size);
    }
}

ergo_words ergo_words_split(ergo_arena *arena, const char *text, size_t size)
{
    ergo_words words = {0};
    ergo_chars folded = {0};
    for (size_t at = 0; at < size;) {
        ergo_word word = {.start = (uint32_t)at};
        int32_t c = ergo_utf8_next(text, size, &at);
        if (!ergo_is_alnum(c))
            continue;
        word.capital = utf8proc_category(c) == UTF8PROC_CATEGORY_LU;
        folded.count = 0;
        for (bool inside = true; inside;) {
            add_folded(arena, &folded, c);
            word.end = (uint32_t)at;
            const int32_t before = c;
            c = at < size ? ergo_utf8_next(text, size, &at) : 0;
            size_t ahead = at;
            inside = ergo_is_alnum(c) ||
                     (at < size && joins(before, c, ergo_utf8_next(text, size, &ahead)));
        }
        word.folded = ergo_arena_text(arena, ergo_chars_text(&folded), folded.count);
        if (*word.folded)
            ERGO_PUSH(arena, &words, word);
    }
    return words;
}

bool ergo_ends_in(const char *word, const char *ending)
{
    const size_t size = strlen(word), tail = strlen(ending);
    return size > tail && strcmp(word + size - tail, ending) == 0;
}

bool ergo_word_in(const char *word, const char *list)
{
    const size_t size = strlen(word);
    for (const char *at = list; size && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[size] == ' ' || !at[size]))
            return true;
    return false;
}

bool ergo_is_stop_word(const char *folded)
{
    return ergo_word_is(folded, ERGO_WORD_STOP);
}

ergo_words ergo_content_words(ergo_arena *arena, const char *text)
{
    ergo_words words = ergo_words_split(arena, text, strlen(text));
    size_t kept = 0;
    for (size_t i = 0; i < words.count; i++)
        if (!ergo_is_stop_word(words.items[i].folded))
            words.items[kept++] = words.items[i];
    words.count = kept;
    return words;
}

size_t ergo_word_singular(const char *folded, char singular[ERGO_SINGULAR_BYTES])
{
    size_t n = strnlen(folded, ERGO_SINGULAR_BYTES - 1);
    memcpy(singular, folded, n);
    if (n > 2 && memcmp(singular + n - 2, "'s", 2) == 0)
        n -= 2;
    if (n > 3 && singular[n - 1] == 's' && singular[n - 2] != 's')
        n--;
    if (n > 3 && singular[n - 1] == 'e' && strchr("ihxs", singular[n - 2])) {
        n--;
        if (singular[n - 1] == 'i') /* comedies and comedy; movies and movie */
            singular[n - 1] = 'y';
    }
    singular[n] = '\0';
    return n;
}

bool ergo_resembles(const char *a, const char *b)
{
    size_t common = 0;
    while (a[common] && a[common] == b[common])
        common++;
    if (common < 3)
        return (!a[common] && !b[common]) ||
               (common == 2 && strcmp(a + common, "s") == 0 && !b[common]); /* "ids" */
    const size_t shorter = ERGO_MIN(strlen(a), strlen(b));
    if (common >= 4)
        return common + 2 >= shorter;
    return (!a[common] && ergo_word_is(b + common, ERGO_WORD_ENDING_AFTER_E)) ||
           (!b[common] && ergo_word_is(a + common, ERGO_WORD_ENDING_AFTER_E)) ||
           (!a[common] && !b[common]) ||
           (ergo_word_is(a + common, ERGO_WORD_Y_ENDING) &&
            ergo_word_is(b + common, ERGO_WORD_Y_ENDING));
}

uint64_t ergo_phrase_key(const ergo_word *words, size_t count)
{
    uint64_t key = 0;
    for (size_t i = 0; i < count; i++) {
        char singular[ERGO_SINGULAR_BYTES];
        key = ergo_hash(key, singular, ergo_word_singular(words[i].folded, singular) + 1);
    }
    return key;
}

uint32_t *ergo_words_stems(ergo_arena *arena, const ergo_words *words)
{
    uint32_t *stems = ERGO_NEW(arena, uint32_t, words->count);
    struct sb_stemmer *stemmer = sb_stemmer_new("english", "UTF_8");
    arena->failed |= !stemmer;
    for (size_t i = 0; i < words->count && !arena->failed; i++) {
        const char *word = words->items[i].folded;
        const sb_symbol *stem =
            sb_stemmer_stem(stemmer, (const sb_symbol *)word, (int)strlen(word));
        if (stem)
            stems[i] = (uint32_t)ergo_hash(0, stem, (size_t)sb_stemmer_length(stemmer));
        else
            arena->failed = true;
    }
    sb_stemmer_delete(stemmer);
    return arena->failed ? NULL : stems;
}

size_t ergo_edit_distance(const char *a, const char *b, size_t limit)
{
    enum { MAX_BYTES = 64 };
    const size_t n = strnlen(a, MAX_BYTES), m = strnlen(b, MAX_BYTES);
    if (n == MAX_BYTES || m == MAX_BYTES || ERGO_MAX(n, m) - ERGO_MIN(n, m) > limit)
        return limit + 1;
    size_t rows[3][MAX_BYTES] = {{0}};
    for (size_t j = 0; j <= m; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= n; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= m; j++) {
            const size_t replaced = above[j - 1] + (a[i - 1] != b[j - 1]);
            row[j] = ERGO_MIN(ERGO_MIN(above[j], row[j - 1]) + 1, replaced);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = ERGO_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return ERGO_MIN(rows[n % 3][m], limit + 1);
}
