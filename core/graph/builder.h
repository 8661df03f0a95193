/* From triples to a store. Private to core/graph.
 *
 * Readers add terms and triples. A lack of memory is noticed once, by ergo_builder_finish(). */
#ifndef ERGO_GRAPH_BUILDER_H
#define ERGO_GRAPH_BUILDER_H

#include "core/graph/store.h"

/* What a relation says about names and classes, if anything. */
typedef enum {
    ERGO_FACT,
    ERGO_LABEL,
    ERGO_ALIAS,
    ERGO_TYPE,
    ERGO_SUBCLASS,
    ERGO_SCHEMA,
} ergo_meaning;

typedef struct {
    uint32_t subject, relation, object;
    bool untyped; /* From a triple file: the object may turn out to be a literal. */
    bool foreign; /* The object is tagged with a language other than English. */
} ergo_triple;

typedef struct {
    ergo_graph *graph;
    ergo_arena scratch;
    ergo_names relations;
    ergo_names spellings; /* The relations of triple files, in lower case. */
    ergo_u32s spelled;    /* [spellings] The relation that each stands for. */
    ERGO_VEC(ergo_triple) triples;
    ergo_chars key;
    size_t class_work;      /* Classes and members visited while subclasses are followed. */
    ergo_meaning *meanings; /* [relations] */
} ergo_builder;

uint32_t ergo_builder_term(ergo_builder *builder, ergo_term_kind kind, const char *text);
uint32_t ergo_builder_number(ergo_builder *builder, double value);
void ergo_builder_add(ergo_builder *builder, const char *relation, ergo_triple triple);

/* The readers. `text` is valid UTF-8, and may be changed. */
ergo_status ergo_read_tsv(ergo_builder *builder, const char *path, char *text, ergo_error *err);
ergo_status ergo_read_turtle(ergo_builder *builder, const char *path, const char *text,
                             ergo_error *err);

/* Add one row of a triple file. */
void ergo_builder_add_cells(ergo_builder *builder, const char *const cells[3]);

ergo_status ergo_builder_finish(ergo_builder *builder, ergo_error *err);

/* The stages of ergo_builder_finish(), in order. */
void ergo_type_cells(ergo_builder *builder);
void ergo_assign_labels(ergo_builder *builder);
void ergo_describe_relations(ergo_builder *builder);
void ergo_collect_classes(ergo_builder *builder);
void ergo_index_names(ergo_builder *builder);

/* Whether subclasses nest so deeply that listing each class's members was given up. */
static inline bool ergo_classes_too_deep(const ergo_builder *builder)
{
    return builder->class_work > 64 * builder->triples.count + 1000000;
}

/* Caption a relation or class from the names of `term`, which may be ERGO_NONE, or from its id. */
void ergo_caption_build(ergo_builder *builder, ergo_caption *caption, const char *id,
                        uint32_t term);

/* Whether an IRI belongs to the RDF, RDFS or OWL vocabulary. */
bool ergo_is_schema_iri(const char *id);

#endif
