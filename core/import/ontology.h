/* What RDF says in a roundabout way, put so that a question can reach it. */
#ifndef ERGO_IMPORT_ONTOLOGY_H
#define ERGO_IMPORT_ONTOLOGY_H

#include "core/import/builder.h"

/* Before names are settled: name what has no label of its own. That is a Wikidata property, by the
 * entity that stands for it; a person, by given and family name; a blank node, by its values. */
void ergo_derive_names(ergo_builder *builder);

/* Add a relation for the labels in each language but English, and one for the OWL restrictions on
 * each property. */
void ergo_derive_facts(ergo_builder *builder);

#endif
