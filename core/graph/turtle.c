/* Turtle and N-Triples, through serd. */
#include <serd/serd.h>
#include <stdio.h>
#include <string.h>

#include "core/graph/builder.h"
#include "core/graph/literal.h"

#define XSD "http://www.w3.org/2001/XMLSchema#"

/* serd recurses on "[" and "(", and has no limit of its own. */
enum { MAX_STACK_BYTES = 256 << 10 };

typedef struct {
    ergo_builder *builder;
    SerdEnv *env;
    const char *path, *at;
    size_t line;
    uintptr_t stack; /* An address in the frame that started the read. */
    ergo_error *err;
    bool failed;
} turtle;

static const char *text_of(const SerdNode *node)
{
    return node->buf ? (const char *)node->buf : "";
}

/* One byte at a time, so that `line` is the parser's own. */
static size_t next_byte(void *buffer, size_t size, size_t count, void *stream)
{
    (void)size, (void)count;
    turtle *t = stream;
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (!t->failed && ERGO_MAX(here, t->stack) - ERGO_MIN(here, t->stack) > MAX_STACK_BYTES) {
        ergo_error_set(t->err, ERGO_INVALID, "", "%s:%zu: brackets nest too deeply", t->path,
                       t->line);
        t->failed = true;
    }
    if (!*t->at || t->failed)
        return 0;
    t->line += *t->at == '\n' && t->at[1];
    *(char *)buffer = *t->at++;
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
    ergo_error_set(t->err, ERGO_INVALID, "", "%s:%u: not valid Turtle: %.*s", t->path, error->line,
                   (int)strcspn(cause, "\n"), cause);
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

/* The full IRI; release it with serd_node_free(). */
static SerdNode expand(turtle *t, const SerdNode *node)
{
    const SerdNode full = serd_env_expand_node(t->env, node);
    if (!full.buf && !t->failed) {
        ergo_error_set(t->err, ERGO_INVALID, "", "%s:%zu: no @prefix line declares that of %.80s",
                       t->path, t->line, text_of(node));
        t->failed = true;
    }
    return full;
}

static uint32_t add_literal(ergo_builder *builder, const char *text, const char *datatype)
{
    static const char numbers[] =
        "integer decimal double float int long short byte nonNegativeInteger positiveInteger "
        "nonPositiveInteger negativeInteger unsignedLong unsignedInt unsignedShort unsignedByte";
    const char *type = strncmp(datatype, XSD, strlen(XSD)) == 0 ? datatype + strlen(XSD) : "";
    double value;
    if (ergo_word_in(type, numbers) && ergo_parse_number(text, &value))
        return ergo_builder_number(builder, value);
    if (ergo_word_in(type, "date dateTime gYear gYearMonth") && ergo_parse_date(text, &value))
        return ergo_builder_term(builder, ERGO_DATE, text);
    if (strcmp(type, "boolean") == 0 && ergo_word_in(text, "true false 1 0"))
        return ergo_builder_term(builder, ERGO_BOOLEAN,
                                 ergo_word_in(text, "true 1") ? "yes" : "no");
    return ergo_builder_term(builder, ERGO_STRING, text);
}

static uint32_t add_term(turtle *t, const SerdNode *node, const SerdNode *datatype)
{
    if (node->type == SERD_BLANK)
        return ergo_builder_term(t->builder, ERGO_NODE, text_of(node));
    const SerdNode *iri = node->type == SERD_LITERAL ? datatype : node;
    SerdNode full = iri && iri->buf ? expand(t, iri) : SERD_NODE_NULL;
    const uint32_t term = node->type == SERD_LITERAL
                              ? add_literal(t->builder, text_of(node), text_of(&full))
                              : ergo_builder_term(t->builder, ERGO_NODE, text_of(&full));
    serd_node_free(&full);
    return term;
}

static SerdStatus on_statement(void *handle, SerdStatementFlags flags, const SerdNode *graph,
                               const SerdNode *subject, const SerdNode *predicate,
                               const SerdNode *object, const SerdNode *datatype,
                               const SerdNode *language)
{
    (void)flags, (void)graph;
    turtle *t = handle;
    const char *tag = language ? text_of(language) : "";
    ergo_triple triple = {.subject = add_term(t, subject, NULL)};
    triple.object = add_term(t, object, datatype);
    triple.foreign = *tag && strcasecmp(tag, "en") != 0 && strncasecmp(tag, "en-", 3) != 0;
    SerdNode relation = expand(t, predicate);
    ergo_builder_add(t->builder, text_of(&relation), triple);
    serd_node_free(&relation);
    return t->failed ? SERD_ERR_BAD_CURIE : SERD_SUCCESS;
}

ergo_status ergo_read_turtle(ergo_builder *builder, const char *path, const char *text,
                             ergo_error *err)
{
    /* Relative IRIs resolve against this, so that ids reveal no folder of the server. */
    const SerdNode base = serd_node_from_string(SERD_URI, (const uint8_t *)"file:///");
    turtle t = {
        builder, serd_env_new(&base), path, text, 1, (uintptr_t)__builtin_frame_address(0), err,
        false};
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
        return ERGO_INVALID;
    if (status > SERD_FAILURE)
        return ergo_fail(err, ERGO_INVALID, "%s:%zu: not valid Turtle: %s", path, t.line,
                         (const char *)serd_strerror(status));
    return ERGO_OK;
}
