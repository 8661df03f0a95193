#include "core/import/json_values.h"

#include <string.h>

#include "core/base/json_read.h"

ergo_status ergo_json_peek(ergo_stream *s, char *next, ergo_error *err)
{
    for (;;) {
        for (; (*next = s->text.items[s->at]) && strchr(" \t\r\n", *next); s->at++)
            s->line += *next == '\n';
        const bool is_aside = *next == '`' || *next == '/';
        if ((*next || s->ended) && !is_aside)
            return ERGO_OK;
        char *line;
        ERGO_TRY(is_aside ? ergo_stream_line(s, &line, err) : ergo_stream_fill(s, err));
        if (is_aside && strncmp(line, "```", 3) != 0 && strncmp(line, "//", 2) != 0)
            return ergo_fail(err, ERGO_INVALID, "%s:%zu: not valid JSON: %.20s", s->path, s->line,
                             line);
    }
}

typedef struct {
    size_t size, depth, lines;
    bool in_string, is_whole;
} extent;

/* Go on towards the value's end, as far as `available`. jansson then judges what lies within. */
static void measure(char *text, size_t available, extent *e)
{
    for (; e->size < available && !e->is_whole; e->size++) {
        char *at = text + e->size;
        e->lines += *at == '\n';
        if (e->in_string) {
            e->size += *at == '\\' && at[1];
            e->in_string = *at != '"' && *at != '\n';
        } else if (*at == '"') {
            e->in_string = true;
        } else if (*at == '[' || *at == '{') {
            e->depth++;
        } else if (*at == ']' || *at == '}') {
            e->depth -= e->depth > 0;
        } else if (*at == 'N' && strncmp(at, "NaN", 3) == 0) {
            at[0] = at[1] = '"';
            at[2] = ' ';
            e->size += 2;
        }
        const bool ends = strchr("\"]}", *at) || strchr(" \t\r\n,]", at[1]);
        e->is_whole = !e->depth && !e->in_string && ends;
    }
}

ergo_status ergo_json_take(ergo_stream *s, json_t **out, ergo_error *err)
{
    enum { LOOKAHEAD = 4 };
    extent e = {0};
    *out = NULL;
    for (;;) {
        const size_t available = s->text.count - s->at;
        measure(s->text.items + s->at,
                s->ended ? available : available - ERGO_MIN(available, LOOKAHEAD), &e);
        if (e.is_whole || s->ended)
            break;
        if (e.size > ERGO_MAX_LINE_BYTES)
            return ergo_fail(err, ERGO_TOO_LONG,
                             "%s:%zu: the value is longer than the limit of %d bytes; save its "
                             "rows as an array, or as JSON Lines",
                             s->path, s->line + 1, ERGO_MAX_LINE_BYTES);
        ERGO_TRY(ergo_stream_fill(s, err));
    }
    json_error_t why;
    *out = ergo_json_read(s->text.items + s->at, e.size, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES,
                          &why);
    if (!*out && json_error_code(&why) == json_error_out_of_memory)
        return ergo_fail_memory(err);
    if (!*out)
        return ergo_fail(err, ERGO_INVALID, "%s:%zu: not valid JSON: %s", s->path,
                         s->line + (size_t)ERGO_MAX(why.line, 1), why.text);
    s->at += e.size;
    s->line += e.lines;
    return ERGO_OK;
}
