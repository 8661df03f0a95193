/* The graph as RDF: the one mapping that the export, and any SPARQL to be run over it, share.
 *
 *     a node or relation whose id is an IRI   <that IRI>
 *     any other id, or a blank node           <urn:ergo:id:ID>, percent-encoded but for "/"
 *     a whole number                          "12"^^xsd:integer
 *     any other number                        "0.5"^^xsd:double
 *     a date, in ISO form                     xsd:gYear, gYearMonth, date or dateTime
 *     a quarter or a week                     "2019-Q1"^^<urn:ergo:date>
 *     a time; a duration                      xsd:time; xsd:duration
 *     a boolean; a string                     "true"^^xsd:boolean; "its text"
 *
 * Different values never map to the same RDF term. */
#ifndef ERGO_STORE_RDF_H
#define ERGO_STORE_RDF_H

#include <stdio.h>

#include "core/store/graph.h"

#define ERGO_RDF_TYPE "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
#define ERGO_RDF_LABEL "<http://www.w3.org/2000/01/rdf-schema#label>"
#define ERGO_RDF_ALIAS "<http://www.w3.org/2004/02/skos/core#altLabel>"
#define ERGO_RDF_OTHER_DATE "<urn:ergo:date>"

/* XML Schema's name for a date of this length, or NULL for ERGO_RDF_OTHER_DATE. */
const char *ergo_rdf_date_type(ergo_period period);

/* Append a node, a relation (from ergo_caption_term()) or a literal, in the syntax that N-Triples
 * and SPARQL share. */
void ergo_rdf_put(ergo_arena *arena, ergo_chars *out, ergo_term term);

/* The term for the graph's class `index`. A graph with no classes has one: owl:Thing. */
ergo_term ergo_rdf_class(const ergo_graph *graph, size_t index);

/* Write N-Triples: every triple of the store; one ERGO_RDF_LABEL for each node and relation, and
 * their aliases; and ERGO_RDF_TYPE from each member of a class to the class, subclasses included.
 * So `?x rdf:type CLASS` matches a class's members and no more. Stops at a write that fails, which
 * the caller sees in ferror(). */
ergo_status ergo_graph_export(const ergo_graph *graph, FILE *file, ergo_error *err);

#endif
