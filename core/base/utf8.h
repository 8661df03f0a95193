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

/* The offset of the first character that steers a terminal, or `size`: a control character, or one
 * that reorders the text after it. Broken bytes do not count. */
size_t ergo_utf8_harmless_prefix(const char *text, size_t size);

/* ergo_utf8_scrub(), and a space for each character that steers a terminal. For text on display. */
void ergo_utf8_defuse(char *text);

/* Pass `text` on in pieces, with \uXXXX for each character that steers a terminal, which JSON and
 * N-Triples read back unchanged. False as soon as the sink returns anything but 0. */
typedef int (*ergo_text_sink)(const char *text, size_t size, void *context);
bool ergo_utf8_write_escaped(const char *text, size_t size, ergo_text_sink sink, void *context);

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
