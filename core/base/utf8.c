#include "core/base/utf8.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

static size_t decode(const char *text, size_t size, int32_t *c)
{
    const utf8proc_ssize_t used =
        utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)size, c);
    return used > 0 ? (size_t)used : 0;
}

int32_t ergo_utf8_next(const char *text, size_t size, size_t *at)
{
    int32_t c = (unsigned char)text[*at];
    const size_t used = c < 0x80 ? 1 : decode(text + *at, size - *at, &c);
    *at += used ? used : 1;
    return used ? c : 0xFFFD;
}

/* Whether eight bytes are all ASCII, and none is NUL. */
static bool is_plain(const char *text)
{
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    return !((bytes | (bytes - 0x0101010101010101u)) & 0x8080808080808080u);
}

size_t ergo_utf8_valid_prefix(const char *text, size_t size)
{
    size_t at = 0;
    while (at < size && text[at]) {
        if (size - at >= 8 && is_plain(text + at)) {
            at += 8;
            continue;
        }
        int32_t c;
        const size_t used = (unsigned char)text[at] < 0x80 ? 1 : decode(text + at, size - at, &c);
        if (!used)
            break;
        at += used;
    }
    return at;
}

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

size_t ergo_utf8_length(const char *text, size_t size)
{
    size_t length = 0;
    for (size_t i = 0; i < size; i++)
        length += !is_continuation(text[i]);
    return length;
}

size_t ergo_utf8_clip(const char *text, size_t limit)
{
    size_t size = strnlen(text, limit);
    while (size && is_continuation(text[size]))
        size--;
    return size;
}

void ergo_utf8_scrub(char *text)
{
    const size_t size = strlen(text);
    for (size_t at = 0; (at += ergo_utf8_valid_prefix(text + at, size - at)) < size;)
        text[at] = '?';
    for (size_t at = 0; at < size; at++)
        if ((unsigned char)text[at] < 0x20 || text[at] == 0x7F)
            text[at] = ' ';
}

static bool steers_terminal(int32_t c)
{
    const bool is_control = c < 0x20 || (c >= 0x7F && c <= 0x9F);
    /* The line and paragraph separators, bidirectional embeddings and overrides, and isolates. */
    return is_control || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

size_t ergo_utf8_harmless_prefix(const char *text, size_t size)
{
    size_t at = 0;
    for (size_t next = 0; at < size && !steers_terminal(ergo_utf8_next(text, size, &next));)
        at = next;
    return at;
}

void ergo_utf8_defuse(char *text)
{
    ergo_utf8_scrub(text);
    const size_t size = strlen(text);
    size_t kept = 0;
    for (size_t at = 0; at < size;) {
        const size_t run = ergo_utf8_harmless_prefix(text + at, size - at);
        memmove(text + kept, text + at, run);
        kept += run;
        at += run;
        if (at < size) {
            ergo_utf8_next(text, size, &at);
            text[kept++] = ' ';
        }
    }
    text[kept] = '\0';
}

bool ergo_utf8_write_escaped(const char *text, size_t size, ergo_text_sink sink, void *context)
{
    for (size_t at = 0; at < size;) {
        const size_t run = ergo_utf8_harmless_prefix(text + at, size - at);
        if (sink(text + at, run, context) != 0)
            return false;
        at += run;
        if (at < size) {
            char escape[16];
            snprintf(escape, sizeof escape, "\\u%04X", (unsigned)ergo_utf8_next(text, size, &at));
            if (sink(escape, strlen(escape), context) != 0)
                return false;
        }
    }
    return true;
}

bool ergo_is_space(int32_t c)
{
    if (c < 0x80)
        return c == ' ' || (c >= '\t' && c <= '\r');
    const utf8proc_category_t category = utf8proc_category(c);
    return c == 0x85 || (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

bool ergo_is_alnum(int32_t c)
{
    const utf8proc_category_t category = utf8proc_category(c);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

bool ergo_is_blank(const char *text)
{
    if (*text > ' ' && (unsigned char)*text < 0x7F)
        return false;
    const size_t size = strlen(text);
    for (size_t at = 0; at < size;)
        if (!ergo_is_space(ergo_utf8_next(text, size, &at)))
            return false;
    return true;
}

size_t ergo_utf8_bom(const char *text, size_t size)
{
    return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}
