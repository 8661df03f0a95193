#include "core/base/stream.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/activity.h"
#include "core/base/encoding.h"
#include "core/base/file.h"
#include "core/base/memory.h"
#include "core/base/utf8.h"

enum { BLOCK_BYTES = 256 << 10, EVIDENCE_BYTES = 64 << 10, MOST_UTF8_BYTES = 4 };

static ergo_status read_block(ergo_stream *s, ergo_error *err)
{
    size_t got;
    ERGO_TRY(ergo_file_read_block(&s->arena, s->file, s->path, BLOCK_BYTES, &s->raw, &got, err));
    s->drained = got < BLOCK_BYTES;
    const char *slash = strrchr(s->path, '/');
    ergo_activity_say("read %lld MB of %s", (long long)gztell(s->file) / 1000000,
                      slash ? slash + 1 : s->path);
    return ergo_account_read(got, err);
}

ergo_status ergo_stream_open(ergo_stream *s, const char *path, ergo_error *err)
{
    *s = (ergo_stream){.path = path};
    ERGO_TRY(ergo_file_open(path, &s->file, err));
    return read_block(s, err);
}

ergo_status ergo_stream_open_bytes(ergo_stream *s, const char *name, const char *bytes, size_t size,
                                   ergo_error *err)
{
    *s = (ergo_stream){.path = name};
    const int file = memfd_create("ergo", MFD_CLOEXEC); /* zlib unpacks only from a descriptor. */
    ssize_t written = 0;
    for (size_t at = 0; file >= 0 && written >= 0 && at < size; at += (size_t)written)
        written = pwrite(file, bytes + at, size - at, (off_t)at);
    s->file = file >= 0 && written >= 0 ? gzdopen(file, "rb") : NULL;
    if (s->file)
        return read_block(s, err);
    if (file >= 0)
        close(file);
    return ergo_fail_memory(err);
}

ergo_status ergo_stream_drain(ergo_stream *s, size_t limit, ergo_error *err)
{
    while (!s->drained && s->raw.count <= limit)
        ERGO_TRY(read_block(s, err));
    if (s->raw.count > limit)
        return ergo_fail(err, ERGO_TOO_LONG, "%s holds more than the limit of %zu MiB", s->path,
                         limit >> 20);
    return ERGO_OK;
}

void ergo_stream_close(ergo_stream *s)
{
    if (s->file)
        gzclose(s->file);
    if (s->converter)
        iconv_close(s->converter);
    ergo_arena_free(&s->arena);
}

/* The fault is just after the text that has been decoded. */
static ergo_status refuse(const ergo_stream *s, const char *cause, ergo_error *err)
{
    size_t line = s->line + 1;
    for (const char *at = ergo_chars_text(&s->text) + s->at; *at; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return ergo_fail(err, ERGO_INVALID, "%s:%zu: %s, or save the file as UTF-8 text", s->path, line,
                     cause);
}

static size_t ascii_prefix(const ergo_chars *raw)
{
    size_t at = 0;
    for (uint64_t eight; at + sizeof eight <= raw->count; at += sizeof eight) {
        memcpy(&eight, raw->items + at, sizeof eight);
        if (eight & 0x8080808080808080u)
            break;
    }
    while (at < raw->count && (unsigned char)raw->items[at] < 0x80)
        at++;
    return at;
}

/* Up to the first byte outside ASCII, any encoding will do; but not at the start of a wide one. */
static ergo_status settle_encoding(ergo_stream *s, size_t ascii, ergo_error *err)
{
    const bool is_wide = !s->started && memchr(s->raw.items, '\0', ERGO_MIN(s->raw.count, 4));
    const size_t after = s->raw.count - ascii;
    if (s->encoding || (!is_wide && (!after || (after < EVIDENCE_BYTES && !s->drained))))
        return ERGO_OK;
    if (ergo_detect_encoding(s->raw.items, s->raw.count, &s->encoding, err) == ERGO_OK)
        return ERGO_OK;
    ergo_error_prefix(err, s->path);
    return err->status;
}

/* Append `bytes` up to any broken character; *used is how far that was. */
static ergo_status add_utf8(ergo_stream *s, const char *bytes, size_t size, size_t *used,
                            ergo_error *err)
{
    for (*used = 0;; ++*used) {
        const size_t valid = ergo_utf8_valid_prefix(bytes + *used, size - *used);
        ergo_chars_add(&s->arena, &s->text, bytes + *used, valid);
        *used += valid;
        if (*used == size || bytes[*used])
            return ergo_arena_check(&s->arena, err);
        if (!s->takes_nul)
            return refuse(s, "a NUL byte, which text does not have; remove it", err);
        ergo_chars_put(&s->arena, &s->text, ERGO_REPLACEMENT);
    }
}

static ergo_status convert(ergo_stream *s, size_t *used, ergo_error *err)
{
    if (!s->converter) {
        iconv_t converter = iconv_open("UTF-8", s->encoding);
        if ((intptr_t)converter == -1)
            return ergo_fail(err, ERGO_INVALID,
                             "%s: this system cannot read the encoding %s; save the file as UTF-8",
                             s->path, s->encoding);
        s->converter = converter;
    }
    char *from = s->raw.items;
    for (size_t left = s->raw.count, more = 1; more;) {
        char buffer[4096], *to = buffer;
        size_t room = sizeof buffer, added;
        more = iconv(s->converter, &from, &left, &to, &room) == (size_t)-1 && errno == E2BIG;
        ERGO_TRY(add_utf8(s, buffer, sizeof buffer - room, &added, err));
    }
    *used = (size_t)(from - s->raw.items);
    return ERGO_OK;
}

ergo_status ergo_stream_fill(ergo_stream *s, ergo_error *err)
{
    if (s->at && s->text.items) {
        s->taken += s->at;
        s->text.count -= s->at;
        memmove(s->text.items, s->text.items + s->at, s->text.count + 1);
        s->at = 0;
    }
    if (s->started && !s->drained)
        ERGO_TRY(read_block(s, err));
    const size_t ascii = s->encoding ? 0 : ascii_prefix(&s->raw);
    ERGO_TRY(settle_encoding(s, ascii, err));
    size_t used = 0;
    ERGO_TRY(s->encoding && strcasecmp(s->encoding, "UTF-8") != 0
                 ? convert(s, &used, err)
                 : add_utf8(s, s->raw.items, s->encoding ? s->raw.count : ascii, &used, err));
    s->raw.count -= used;
    if (s->encoding && s->raw.count > (s->drained ? 0 : MOST_UTF8_BYTES))
        return refuse(s,
                      ergo_arena_format(&s->arena,
                                        "not %s text, and its bytes do not tell what it is; set "
                                        "its \"encoding\" in a manifest",
                                        s->encoding),
                      err);
    memmove(s->raw.items, s->raw.items + used, s->raw.count);
    ergo_chars_add(&s->arena, &s->text, "", 0);
    if (!s->taken && !s->at)
        s->at = ergo_utf8_bom(s->text.items, s->text.count);
    s->started = true;
    s->ended = s->drained;
    return ergo_arena_check(&s->arena, err);
}

ergo_status ergo_stream_line(ergo_stream *s, char **line, ergo_error *err)
{
    size_t size = 0;
    for (*line = NULL;;) {
        if (s->text.items)
            size += strcspn(s->text.items + s->at + size, "\r\n");
        if (s->ended || s->at + size + 1 < s->text.count) /* A CR's LF would be here too. */
            break;
        if (size > ERGO_MAX_LINE_BYTES)
            return ergo_fail(err, ERGO_TOO_LONG,
                             "%s:%zu: the line is longer than the limit of %d bytes", s->path,
                             s->line + 1, ERGO_MAX_LINE_BYTES);
        ERGO_TRY(ergo_stream_fill(s, err));
    }
    if (s->at == s->text.count || !s->text.items)
        return ERGO_OK;
    *line = s->text.items + s->at;
    char *end = *line + size;
    s->at += size + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    s->open_line = !*end;
    *end = '\0';
    s->line++;
    return ERGO_OK;
}
