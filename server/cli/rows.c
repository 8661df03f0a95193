#include "server/cli/rows.h"

#include <string.h>

#include "core/base/stream.h"
#include "server/api/json.h"
#include "server/api/split.h"

enum { MAX_FILE_BYTES = 1 << 30 };

static ergo_status add_row(ergo_row_file *out, const char *text, size_t size, size_t line,
                           ergo_error *err)
{
    if (!ERGO_RESERVE(&out->arena, &out->rows, 1))
        return ergo_fail_memory(err);
    json_error_t why;
    json_t *json = ergo_json_parse(text, size, &why);
    if (!json)
        return ergo_fail(err, ERGO_INVALID, "%s, line %zu: not JSON: %s", out->name,
                         line + (size_t)ERGO_MAX(why.line, 1) - 1, why.text);
    out->rows.items[out->rows.count++] = (ergo_eval_row){json, line};
    return ERGO_OK;
}

static ergo_status add_rows(ergo_row_file *out, const ergo_chars *text, bool or_document,
                            ergo_error *err)
{
    const char *at = ergo_chars_text(text), *end = at + text->count;
    for (size_t line = 1; at < end; line++) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        const size_t size = (size_t)((newline ? newline : end) - at);
        if (strspn(at, " \t\r") < size && add_row(out, at, size, line, err) != ERGO_OK)
            return or_document && !out->rows.count ? add_row(out, at, (size_t)(end - at), line, err)
                                                   : err->status;
        at = newline ? newline + 1 : end;
    }
    return out->rows.count ? ERGO_OK : ergo_fail(err, ERGO_INVALID, "%s is blank", out->name);
}

/* A printed question may start with "[1]", but not with a brace. */
static bool is_printed(const char *text)
{
    text += strspn(text, "[ \t\r\n");
    return *text && *text != '{' && *text != ']';
}

static ergo_status add_printed(ergo_row_file *out, const ergo_chars *text, ergo_error *err)
{
    if (!ERGO_RESERVE(&out->arena, &out->rows, 1))
        return ergo_fail_memory(err);
    json_t *json;
    ergo_error why;
    if (ergo_split_json(&out->arena, text->items, &json, &why) != ERGO_OK)
        return ergo_fail(err, why.status, "%s is not JSON, and %s", out->name, why.message);
    out->rows.items[out->rows.count++] = (ergo_eval_row){json, 1};
    return ERGO_OK;
}

static ergo_status read_text(ergo_stream *stream, ergo_chars *text, ergo_error *err)
{
    for (char *line;;) {
        ERGO_TRY(ergo_stream_line(stream, &line, err));
        if (!line)
            return ergo_arena_check(&stream->arena, err);
        ergo_chars_put(&stream->arena, text, text->items ? "\n" : "");
        ergo_chars_put(&stream->arena, text, line);
        if (text->count > MAX_FILE_BYTES)
            return ergo_fail(err, ERGO_TOO_LONG, "%s has more than %d bytes", stream->path,
                             MAX_FILE_BYTES);
    }
}

ergo_status ergo_row_file_read(const char *path, ergo_row_form form, ergo_row_file *out,
                               ergo_error *err)
{
    *out = (ergo_row_file){.name = strcmp(path, "-") == 0 ? "standard input" : path};
    ergo_stream stream;
    ergo_chars text = {0};
    ergo_status status = ergo_stream_open(&stream, path, err);
    if (status == ERGO_OK)
        status = read_text(&stream, &text, err);
    if (status == ERGO_OK && form == ERGO_PRINTED_QUESTION && is_printed(ergo_chars_text(&text)))
        status = add_printed(out, &text, err);
    else if (status == ERGO_OK)
        status = add_rows(out, &text, form != ERGO_JSON_LINES, err);
    ergo_stream_close(&stream);
    return status;
}

void ergo_row_file_free(ergo_row_file *rows)
{
    for (size_t i = 0; i < rows->rows.count; i++)
        json_decref(rows->rows.items[i].json);
    ergo_arena_free(&rows->arena);
    *rows = (ergo_row_file){0};
}
