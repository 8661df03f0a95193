#include "core/store/rdf.h"

#include <ctype.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/store/glossary.h"
#include "core/store/index.h"
#include "core/store/labels.h"

#define OWN "urn:ergo:"
#define XSD "http://www.w3.org/2001/XMLSchema#"

/* RFC 3987's ucschar. */
static bool is_iri_letter(int32_t c)
{
    return (c >= 0xA0 && c <= 0xD7FF) || (c >= 0xF900 && c <= 0xFDCF) ||
           (c >= 0xFDF0 && c <= 0xFFEF) || (c >= 0x10000 && c < 0xE0000 && (c & 0xFFFF) < 0xFFFE);
}

/* [user@]host[:port], where the host is a name. */
static bool is_authority(const char *text)
{
    const char *end = text + strcspn(text, "/?#"), *at = memchr(text, '@', (size_t)(end - text));
    const char *host = at ? at + 1 : text, *colon = memchr(host, ':', (size_t)(end - host));
    return !memchr(host, '@', (size_t)(end - host)) &&
           (!colon || colon + 1 + strspn(colon + 1, "0123456789") == end);
}

/* Whether every strict parser takes the id for an absolute IRI. In doubt, it is not one. */
static bool is_iri(const char *id)
{
    const size_t scheme = strspn(id, "abcdefghijklmnopqrstuvwxyz0123456789+.-"), size = strlen(id);
    if (!islower((unsigned char)*id) || id[scheme] != ':' || strncmp(id, OWN, strlen(OWN)) == 0 ||
        strchr(id, '#') != strrchr(id, '#') ||
        (strncmp(id + scheme, "://", 3) == 0 && !is_authority(id + scheme + 3)))
        return false;
    for (size_t at = scheme; at < size;) {
        const int32_t c = ergo_utf8_next(id, size, &at);
        const bool allowed =
            c == '%'   ? isxdigit((unsigned char)id[at]) && isxdigit((unsigned char)id[at + 1])
            : c < 0x80 ? isalnum(c) || strchr("-._~!$&'()*+,;=:@/?#", c)
                       : is_iri_letter(c);
        if (!allowed)
            return false;
    }
    return true;
}

static void put_iri(ergo_arena *arena, ergo_chars *out, const char *id)
{
    const bool as_it_is = is_iri(id);
    ergo_chars_put(arena, out, as_it_is ? "<" : "<" OWN "id:");
    if (as_it_is)
        ergo_chars_put(arena, out, id);
    for (const char *at = as_it_is ? "" : id; *at; at++) {
        const unsigned char c = (unsigned char)*at;
        const char escape[] = {'%', "0123456789ABCDEF"[c >> 4], "0123456789ABCDEF"[c & 15]};
        /* Some parsers tidy "/./" and "/../" away. */
        const bool is_plain = (c < 0x80 && isalnum(c)) || strchr("-_~/", c) ||
                              (c == '.' && (at == id || at[-1] != '/'));
        ergo_chars_add(arena, out, is_plain ? at : escape, is_plain ? 1 : sizeof escape);
    }
    ergo_chars_put(arena, out, ">");
}

static void put_literal(ergo_arena *arena, ergo_chars *out, const char *text, const char *datatype)
{
    static const char escaped[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    ergo_chars_put(arena, out, "\"");
    for (const char *at = text; *at; at++) {
        const char *special = strchr(escaped, *at);
        char piece[8] = {*at};
        if (special)
            snprintf(piece, sizeof piece, "\\%c", letters[special - escaped]);
        else if ((unsigned char)*at < 0x20 || *at == 0x7F)
            snprintf(piece, sizeof piece, "\\u%04X", (unsigned char)*at);
        ergo_chars_put(arena, out, piece);
    }
    ergo_chars_put(arena, out, datatype ? "\"^^<" : "\"");
    if (datatype) {
        ergo_chars_put(arena, out, datatype);
        ergo_chars_put(arena, out, ">");
    }
}

const char *ergo_rdf_date_type(ergo_period period)
{
    static const char *const types[] = {[ERGO_YEAR] = "gYear",
                                        [ERGO_MONTH] = "gYearMonth",
                                        [ERGO_DAY] = "date",
                                        [ERGO_SECOND] = "dateTime"};
    return types[period];
}

/* In the one form that no store rewrites, however the file spelt it. */
static void put_date(ergo_arena *arena, ergo_chars *out, const char *text)
{
    char buffer[ERGO_FORMATTED_BYTES];
    ergo_value date;
    if (!ergo_value_parse(ERGO_DATE, text, &date)) {
        put_literal(arena, out, text, NULL);
        return;
    }
    const char *type = ergo_rdf_date_type((ergo_period)date.period);
    put_literal(arena, out, ergo_value_format(date, buffer), NULL);
    ergo_chars_put(arena, out, type ? "^^<" XSD : "^^" ERGO_RDF_OTHER_DATE);
    ergo_chars_put(arena, out, type ? type : "");
    ergo_chars_put(arena, out, type ? ">" : "");
}

static const char *number_type(const char *text)
{
    return strpbrk(text, ".e") ? XSD "double" : XSD "integer";
}

void ergo_rdf_put(ergo_arena *arena, ergo_chars *out, ergo_term term)
{
    switch (term.kind) {
    case ERGO_NODE:
        put_iri(arena, out, term.id);
        break;
    case ERGO_NUMBER:
        put_literal(arena, out, term.label, number_type(term.label));
        break;
    case ERGO_TIME:
        put_literal(
            arena, out,
            ergo_arena_format(arena, "%s%s", term.label, strlen(term.label) == 5 ? ":00" : ""),
            XSD "time");
        break;
    case ERGO_DURATION:
        put_literal(arena, out, term.label, XSD "duration");
        break;
    case ERGO_MISSING:
        break;
    case ERGO_DATE:
        put_date(arena, out, term.label);
        break;
    case ERGO_STRING:
        put_literal(arena, out, term.label, NULL);
        break;
    case ERGO_BOOLEAN:
        put_literal(arena, out, term.number != 0 ? "true" : "false", XSD "boolean");
        break;
    }
}

ergo_term ergo_rdf_class(const ergo_graph *graph, size_t index)
{
    const uint32_t term = graph->classes.items[index].term;
    return term == ERGO_NONE
               ? (ergo_term){ERGO_NODE, "http://www.w3.org/2002/07/owl#Thing", "thing", 0}
               : ergo_graph_term(graph, term);
}

typedef struct {
    const ergo_graph *graph;
    FILE *file;
    ergo_arena arena;
    ergo_chars line;
    const char **predicates; /* [relations] */
    uint32_t type;           /* The relation rdf:type, or ERGO_NONE. */
} exporter;

static bool is_going(const exporter *e)
{
    return !e->arena.failed && !ferror(e->file);
}

static int write_text(const char *text, size_t size, void *file)
{
    return fwrite(text, 1, size, file) != size;
}

static void write_triple(exporter *e, ergo_term subject, const char *predicate, ergo_term object)
{
    e->line.count = 0;
    ergo_rdf_put(&e->arena, &e->line, subject);
    ergo_chars_put(&e->arena, &e->line, " ");
    ergo_chars_put(&e->arena, &e->line, predicate);
    ergo_chars_put(&e->arena, &e->line, " ");
    ergo_rdf_put(&e->arena, &e->line, object);
    if (!e->arena.failed &&
        ergo_utf8_write_escaped(e->line.items, e->line.count, write_text, e->file))
        fputs(" .\n", e->file);
}

static void write_name(exporter *e, ergo_term subject, const char *predicate, const char *name)
{
    write_triple(e, subject, predicate, (ergo_term){.kind = ERGO_STRING, .label = name});
}

static bool has_label(const ergo_graph *graph, uint32_t term)
{
    return !ergo_graph_lists(graph, term) || graph->labels[term] != ERGO_NONE;
}

static void write_relations(exporter *e)
{
    const ergo_graph *graph = e->graph;
    for (uint32_t r = 0; r < graph->relations.count; r++) {
        const ergo_relation *relation = &graph->relations.items[r];
        const ergo_term term = ergo_caption_term(&relation->caption);
        ergo_chars iri = {0};
        ergo_rdf_put(&e->arena, &iri, term);
        e->predicates[r] = ergo_chars_text(&iri);
        e->type = strcmp(e->predicates[r], ERGO_RDF_TYPE) == 0 ? r : e->type;
        const uint32_t node = ergo_graph_find(graph, &e->arena, ERGO_NODE, term.id);
        if (relation->triples && !ergo_is_schema_iri(term.id) &&
            (node == ERGO_NONE || !has_label(graph, node)))
            write_name(e, term, ERGO_RDF_LABEL, term.label);
        if (relation->definition)
            write_name(e, term, "<http://www.w3.org/2000/01/rdf-schema#isDefinedBy>",
                       relation->definition->text);
    }
}

static void write_terms(exporter *e)
{
    const ergo_graph *graph = e->graph;
    size_t name = 0;
    for (uint32_t t = 0; t < ergo_graph_terms(graph) && is_going(e); t++) {
        const ergo_term term = ergo_graph_term(graph, t);
        if (term.kind == ERGO_NODE && has_label(graph, t))
            write_name(e, term, ERGO_RDF_LABEL, term.label);
        for (; name < graph->stated_names && graph->names.items[name].term == t; name++) {
            const ergo_name *it = &graph->names.items[name];
            const char *text = ergo_names_text(&graph->texts, it->text);
            if (it->alias && (!has_label(graph, t) || strcmp(text, term.label) != 0))
                write_name(e, term, ERGO_RDF_ALIAS, text);
        }
        ERGO_EACH_ROLE (edges, graph, t)
            for (size_t i = 0; edges.role % 2 == 0 && i < edges.count; i++)
                write_triple(e, term, e->predicates[edges.role / 2],
                             ergo_graph_term(graph, ergo_edges_end(edges, i)));
    }
}

static void write_classes(exporter *e)
{
    const ergo_graph *graph = e->graph;
    for (size_t c = 0; c < graph->classes.count; c++) {
        const ergo_class *class = &graph->classes.items[c];
        for (size_t i = 0; i < class->members.count && is_going(e); i++) {
            const uint32_t member = class->members.items[i];
            if (e->type == ERGO_NONE ||
                !ergo_edges_reach(ergo_graph_edges(graph, member, 2 * e->type), class->term))
                write_triple(e, ergo_graph_term(graph, member), ERGO_RDF_TYPE,
                             ergo_rdf_class(graph, c));
        }
    }
}

ergo_status ergo_graph_export(const ergo_graph *graph, FILE *file, ergo_error *err)
{
    exporter e = {.graph = graph, .file = file, .type = ERGO_NONE};
    e.predicates = ERGO_NEW(&e.arena, const char *, graph->relations.count);
    if (e.predicates) {
        write_relations(&e);
        write_terms(&e);
        write_classes(&e);
    }
    const ergo_status status = ergo_arena_check(&e.arena, err);
    ergo_arena_free(&e.arena);
    return status;
}
