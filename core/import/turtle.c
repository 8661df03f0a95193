#include "core/import/turtle.h"

#include <serd/serd.h>
#include <stdio.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/store/calendar.h"

#define XSD "http://www.w3.org/2001/XMLSchema#"

/* serd recurses on "[" and "(", and has no limit of its own. */
enum { MAX_STACK_BYTES = 256 << 10 };

typedef struct {
    ergo_builder *builder;
    SerdEnv *env;
    ergo_stream *stream;
    ergo_chars texts[2]; /* Room for an IRI, and for a literal. */
    size_t after_quote;  /* The place in the text after the last quote that was read. */
    uintptr_t stack;     /* An address in the frame that started the read. */
    ergo_error *err;
    bool failed;
} turtle;

bool ergo_looks_like_turtle(const char *text)
{
    while (*(text += strspn(text, " \t\r\n")) == '#')
        text += strcspn(text, "\r\n");
    size_t size = strcspn(text, "\r\n");
    const bool has_iri = memchr(text, '<', size) && memchr(text, '>', size);
    if (strncmp(text, "@prefix ", 8) == 0 || strncmp(text, "@base ", 6) == 0)
        return true;
    if (strncasecmp(text, "prefix ", 7) == 0 || strncasecmp(text, "base ", 5) == 0)
        return has_iri && !memchr(text, '\t', size);
    while (size && text[size - 1] == ' ')
        size--;
    const char *tab = memchr(text, '\t', size);
    return has_iri && (*text == '<' || strncmp(text, "_:", 2) == 0) && text[size - 1] == '.' &&
           (!tab || text[size - 2] == '\t');
}

static const char *text_of(const SerdNode *node)
{
    return node->buf ? (const char *)node->buf : "";
}

/* The line that the parser is on. */
static size_t line_of(const turtle *t)
{
    const ergo_stream *s = t->stream;
    return s->line +
           !(s->ended && s->at == s->text.count && s->at && s->text.items[s->at - 1] == '\n');
}

static void check_depth(turtle *t)
{
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (ERGO_MAX(here, t->stack) - ERGO_MIN(here, t->stack) > MAX_STACK_BYTES) {
        ergo_error_set(t->err, ERGO_INVALID, "", "%s:%zu: brackets nest too deeply",
                       t->stream->path, line_of(t));
        t->failed = true;
    }
}

/* One byte at a time, so that the stream's line is the parser's own. */
static size_t next_byte(void *buffer, size_t size, size_t count, void *handle)
{
    (void)size, (void)count;
    turtle *t = handle;
    ergo_stream *s = t->stream;
    while (s->at == s->text.count && !s->ended && !t->failed)
        t->failed = ergo_stream_fill(s, t->err) != ERGO_OK;
    if (s->at == s->text.count || t->failed)
        return 0;
    const char byte = s->text.items[s->at++];
    if (byte == '\n')
        s->line++;
    else if (byte == '"' || byte == '\'')
        t->after_quote = s->taken + s->at;
    else if (byte == '(' || byte == '[')
        check_depth(t);
    *(char *)buffer = byte;
    return 1;
}

static int no_stream_error(void *stream)
{
    (void)stream;
    return 0;
}

static SerdStatus on_error(void *handle, const SerdError *error)
{
    turtle *t = handle;
    if (t->failed)
        return SERD_SUCCESS;
    char cause[200];
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* The format is one of serd's own. */
    vsnprintf(cause, sizeof cause, error->fmt, *error->args);
#pragma GCC diagnostic pop
    ergo_error_set(t->err, ERGO_INVALID, "", "%s:%u: not valid Turtle: %.*s", t->stream->path,
                   error->line, (int)strcspn(cause, "\n"), cause);
    t->failed = true;
    return SERD_SUCCESS;
}

static SerdStatus on_base(void *handle, const SerdNode *uri)
{
    return serd_env_set_base_uri(((turtle *)handle)->env, uri);
}

static SerdStatus on_prefix(void *handle, const SerdNode *name, const SerdNode *uri)
{
    return serd_env_set_prefix(((turtle *)handle)->env, name, uri);
}

/* A copy of the node's text, with U+FFFD for a NUL or lone surrogate that an escape has made. */
static const char *clean_text(turtle *t, const SerdNode *node, ergo_chars *copy)
{
    const char *text = text_of(node);
    copy->count = 0;
    for (size_t at = 0; at < node->n_bytes; at++) {
        const size_t valid = ergo_utf8_valid_prefix(text + at, node->n_bytes - at);
        ergo_chars_add(&t->builder->scratch, copy, text + at, valid);
        at += valid;
        if (at < node->n_bytes)
            ergo_chars_put(&t->builder->scratch, copy, ERGO_REPLACEMENT);
    }
    return ergo_chars_text(copy);
}

/* RFC 3986, 5.2.4, in place. serd resolves only the dots that a relative IRI starts with. */
static void remove_dot_segments(char *iri)
{
    char *path = iri + strcspn(iri, ":");
    if (strncmp(path, "://", 3) == 0)
        path += 3 + strcspn(path + 3, "/?#");
    char *to = path;
    const char *from = path;
    while (*from == '/') {
        const size_t size = 1 + strcspn(from + 1, "/?#");
        const bool is_dots = (size == 2 || size == 3) && strncmp(from, "/..", size) == 0;
        if (is_dots && size == 3)
            while (to > path && *--to != '/')
                continue;
        memmove(to, from, is_dots ? 0 : size);
        to += is_dots ? 0 : size;
        from += size;
        if (is_dots && *from != '/')
            *to++ = '/';
    }
    memmove(to, from, strlen(from) + 1);
}

/* The full IRI. It lasts until the next call. */
static const char *expand(turtle *t, const SerdNode *node)
{
    if (node->type == SERD_URI && serd_uri_string_has_scheme(node->buf))
        return clean_text(t, node, &t->texts[0]);
    SerdNode full = serd_env_expand_node(t->env, node);
    if (!full.buf && !t->failed) {
        ergo_error_set(t->err, ERGO_INVALID, "", "%s:%zu: no @prefix line declares that of %.80s",
                       t->stream->path, line_of(t), text_of(node));
        t->failed = true;
    }
    const char *iri = clean_text(t, &full, &t->texts[0]);
    serd_node_free(&full);
    if (node->type == SERD_URI && *iri && !strchr("?#", *text_of(node)))
        remove_dot_segments(t->texts[0].items);
    return iri;
}

static uint32_t add_literal(ergo_builder *builder, const char *text, const char *datatype)
{
    static const char numbers[] =
        "integer decimal double float int long short byte nonNegativeInteger positiveInteger "
        "nonPositiveInteger negativeInteger unsignedLong unsignedInt unsignedShort unsignedByte";
    const char *type = strncmp(datatype, XSD, strlen(XSD)) == 0 ? datatype + strlen(XSD) : "";
    ergo_value value;
    char buffer[ERGO_FORMATTED_BYTES];
    if (!*type)
        return ergo_builder_term(builder, ERGO_STRING, text);
    if ((ergo_word_in(type, numbers) && ergo_printed_number(text, &value)) ||
        (ergo_word_in(type, "duration dayTimeDuration yearMonthDuration") &&
         ergo_duration_parse(text, &value)) ||
        (strcmp(type, "time") == 0 && ergo_time_parse(text, &value)))
        return ergo_builder_term(builder, (ergo_term_kind)value.kind,
                                 ergo_value_format(value, buffer));
    if (ergo_word_in(type, "date dateTime dateTimeStamp gYear gYearMonth") &&
        ergo_date_parse(text, &value))
        return ergo_builder_term(builder, ERGO_DATE, text);
    if (strcmp(type, "boolean") == 0 && ergo_word_in(text, "true false 1 0"))
        return ergo_builder_term(builder, ERGO_BOOLEAN,
                                 ergo_word_in(text, "true 1") ? "yes" : "no");
    return ergo_builder_term(builder, ERGO_STRING, text);
}

/* Where a statement's full stop touches its object, serd 0.30 keeps it in the name of a blank node
 * ("_:a."), and forgets that an integer ("42.") had no quotes. */
static uint32_t add_term(turtle *t, const SerdNode *node, const SerdNode *datatype, bool tagged)
{
    if (node->type != SERD_BLANK && node->type != SERD_LITERAL)
        return ergo_builder_term(t->builder, ERGO_NODE, expand(t, node));
    const char *text = clean_text(t, node, &t->texts[1]);
    if (node->type == SERD_BLANK) {
        if (*text && text[strlen(text) - 1] == '.')
            t->texts[1].items[--t->texts[1].count] = '\0';
        return ergo_builder_term(t->builder, ERGO_NODE, text);
    }
    const bool is_bare = !tagged && t->stream->taken + t->stream->at > t->after_quote + 2;
    const char *implied = is_bare ? XSD "integer" : "";
    return add_literal(t->builder, text, datatype ? expand(t, datatype) : implied);
}

/* 0 for English, and for no tag. Tags past the most that a triple can tell apart share the last. */
static uint32_t language_of(turtle *t, const char *tag)
{
    enum { MAX_LANGUAGES = 0x7FFF };
    if (!*tag || strcasecmp(tag, "en") == 0 || strncasecmp(tag, "en-", 3) == 0)
        return 0;
    ergo_builder *builder = t->builder;
    tag = ergo_cell_fold(&builder->scratch, &t->texts[1], tag);
    const uint32_t index = ergo_names_add(&builder->scratch, &builder->languages, tag, strlen(tag));
    return index == ERGO_NONE ? 0 : ERGO_MIN(index + 1, MAX_LANGUAGES);
}

static SerdStatus on_statement(void *handle, SerdStatementFlags flags, const SerdNode *graph,
                               const SerdNode *subject, const SerdNode *predicate,
                               const SerdNode *object, const SerdNode *datatype,
                               const SerdNode *language)
{
    (void)flags, (void)graph;
    turtle *t = handle;
    const char *tag = language ? text_of(language) : "";
    ergo_triple triple = {.subject = add_term(t, subject, NULL, false)};
    triple.object = add_term(t, object, datatype && datatype->buf ? datatype : NULL, *tag);
    triple.language = language_of(t, tag) & 0x7FFF;
    ergo_builder_add(t->builder, ergo_builder_relation(t->builder, expand(t, predicate)), triple);
    if (!t->failed && ergo_builder_check(t->builder, t->err) != ERGO_OK) {
        ergo_locate_error(t->stream->path, line_of(t), t->err);
        t->failed = true;
    }
    return t->failed ? SERD_ERR_BAD_CURIE : SERD_SUCCESS;
}

ergo_status ergo_read_turtle(ergo_builder *builder, const ergo_source *source, ergo_stream *stream,
                             ergo_error *err)
{
    /* By default relative IRIs resolve against this, so that ids reveal no folder of the server. */
    const char *base_iri = source->base ? source->base : "file:///", *path = stream->path;
    const SerdNode base = serd_node_from_string(SERD_URI, (const uint8_t *)base_iri);
    turtle t = {.builder = builder,
                .env = serd_env_new(&base),
                .stream = stream,
                .stack = (uintptr_t)__builtin_frame_address(0),
                .err = err};
    const size_t before = builder->triples.count;
    SerdReader *reader =
        serd_reader_new(SERD_TURTLE, &t, NULL, on_base, on_prefix, on_statement, NULL);
    char blank_prefix[32]; /* Blank nodes of different files are different nodes. */
    snprintf(blank_prefix, sizeof blank_prefix, "_:f%zu_", builder->triples.count);
    SerdStatus status = SERD_ERR_INTERNAL;
    if (reader && t.env) {
        serd_reader_set_strict(reader, true);
        serd_reader_set_error_sink(reader, on_error, &t);
        serd_reader_add_blank_prefix(reader, (const uint8_t *)blank_prefix);
        status = serd_reader_read_source(reader, next_byte, no_stream_error, &t,
                                         (const uint8_t *)path, 1);
    }
    serd_reader_free(reader);
    serd_env_free(t.env);
    if (t.failed)
        return err->status;
    if (status > SERD_FAILURE)
        return ergo_fail(err, ERGO_INVALID, "%s:%zu: not valid Turtle: %s", path, line_of(&t),
                         (const char *)serd_strerror(status));
    builder->has_turtle = true;
    ergo_source_record(builder, source, "turtle", stream->encoding,
                       builder->triples.count - before);
    return ERGO_OK;
}
