/* Small UTF-8 helpers over utf8proc. Offsets are bytes unless a name says otherwise. */
#ifndef ERGO_BASE_UTF8_H
#define ERGO_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ERGO_REPLACEMENT "\xEF\xBF\xBD" /* U+FFFD */

/* The character at text[*at], moving *at past it. A broken byte reads as U+FFFD. */
int32_t ergo_utf8_next(const char *text, size_t size, size_t *at);

/* Offset of the first broken byte or NUL, or `size` when there is none. */
size_t ergo_utf8_valid_prefix(const char *text, size_t size);

/* Code points in the first `size` bytes. */
size_t ergo_utf8_length(const char *text, size_t size);

/* The size of `text`, cut to `limit` bytes at a character boundary. */
size_t ergo_utf8_clip(const char *text, size_t limit);

/* Replace control characters and broken bytes in place, so the text is one safe line. */
void ergo_utf8_scrub(char *text);

bool ergo_is_space(int32_t c); /* Unicode White_Space. */
bool ergo_is_alnum(int32_t c); /* A letter, a digit or a combining mark. */
bool ergo_is_blank(const char *text);

static inline bool ergo_is_digit(int32_t c)
{
    return c >= '0' && c <= '9';
}

/* The length of the byte-order mark at the start of `text`: 3 or 0. */
size_t ergo_utf8_bom(const char *text, size_t size);

#endif
