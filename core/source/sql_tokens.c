#include "core/source/sql_tokens.h"

#include <string.h>

#include "core/base/utf8.h"
#include "core/english/words.h"

/* The end of the run of characters from `at` on that pass. */
static size_t run_end(const char *text, size_t at, bool (*passes)(int32_t c))
{
    const size_t size = at + strlen(text + at);
    for (size_t next = at; at < size && passes(ergo_utf8_next(text, size, &next));)
        at = next;
    return at;
}

static bool is_in_word(int32_t c)
{
    return c == '_' || ergo_is_alnum(c);
}

/* A closing quote that is written twice stands for itself. */
static void read_quoted(ergo_arena *arena, const char *text, ergo_sql_token *token)
{
    const char opening = text[token->start], closing = (char)(opening == '[' ? ']' : opening);
    ergo_chars inside = {0};
    const char *at = text + token->start + 1;
    for (; *at && (*at != closing || at[1] == closing); at += 1 + (*at == closing))
        ergo_chars_add(arena, &inside, at, 1);
    token->kind = !*at ? ERGO_SQL_UNCLOSED : opening == '\'' ? ERGO_SQL_STRING : ERGO_SQL_QUOTED;
    token->text = ergo_chars_text(&inside);
    token->end = (size_t)(at - text) + (*at != '\0');
}

static size_t number_end(const char *text, size_t at)
{
    at += strspn(text + at, "0123456789.");
    const bool has_signed_power = (text[at] | 0x20) == 'e' && text[at + 1] &&
                                  strchr("+-", text[at + 1]) && ergo_is_digit(text[at + 2]);
    return run_end(text, at + (has_signed_power ? 2 : 0), is_in_word);
}

ergo_sql_token ergo_sql_token_at(ergo_arena *arena, const char *text, size_t from)
{
    from = run_end(text, from, ergo_is_space);
    while (strncmp(text + from, "--", 2) == 0)
        from = run_end(text, from + strcspn(text + from, "\n"), ergo_is_space);
    ergo_sql_token token = {ERGO_SQL_END, "", from, from};
    const char *at = text + from;
    if (!*at)
        return token;
    if (strchr("'\"`[", *at)) {
        read_quoted(arena, text, &token);
        return token;
    }
    const bool is_number = ergo_is_digit(at[*at == '.']);
    token.end = is_number ? number_end(text, from) : run_end(text, from, is_in_word);
    token.kind = is_number ? ERGO_SQL_NUMBER : token.end > from ? ERGO_SQL_WORD : ERGO_SQL_SIGN;
    if (token.kind == ERGO_SQL_SIGN) {
        ergo_utf8_next(text, from + strlen(at), &token.end);
        token.end += at[1] && ergo_word_in((char[]){at[0], at[1], '\0'}, "<= >= <> != == || ::");
    }
    token.text = ergo_arena_text(arena, at, token.end - from);
    return token;
}
