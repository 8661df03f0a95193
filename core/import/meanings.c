#include "core/import/meanings.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/import/ontology.h"
#include "core/store/index.h"
#include "core/store/labels.h"

static ergo_meaning meaning_of(const char *id, const char *name)
{
    static const struct {
        const char *name;
        ergo_meaning meaning;
    } known[] = {
        {"label", ERGO_LABEL},
        {"name", ERGO_LABEL},
        {"pref label", ERGO_LABEL},
        {"alias", ERGO_ALIAS},
        {"alt label", ERGO_ALIAS},
        {"alternate name", ERGO_ALIAS},
        {"type", ERGO_TYPE},
        {"is a", ERGO_TYPE},
        {"instance of", ERGO_TYPE},
        {"subclass of", ERGO_SUBCLASS},
        {"sub class of", ERGO_SUBCLASS},
    };
    for (size_t i = 0; i < ERGO_COUNT(known); i++)
        if (strcasecmp(name, known[i].name) == 0)
            return known[i].meaning;
    if (strstr(id, "purl.org/dc/") && strcmp(name, "title") == 0)
        return ERGO_LABEL;
    return ergo_is_schema_iri(id) && strcmp(name, "comment") != 0 ? ERGO_SCHEMA : ERGO_FACT;
}

static void add_stated_names(ergo_builder *builder, bool foreign)
{
    const ergo_graph *graph = builder->graph;
    for (size_t i = 0; i < builder->triples.count; i++) {
        const ergo_triple *triple = &builder->triples.items[i];
        const ergo_meaning meaning = graph->relations.items[triple->relation].meaning;
        if ((meaning == ERGO_LABEL || meaning == ERGO_ALIAS) && (triple->language > 0) == foreign)
            ergo_builder_name(builder,
                              (ergo_name){.term = triple->subject, .alias = meaning == ERGO_ALIAS},
                              ergo_names_text(&graph->terms, triple->object) + 1);
    }
}

static int compare_names(const void *a, const void *b)
{
    const ergo_name *x = a, *y = b;
    return x->term != y->term ? (x->term > y->term) - (x->term < y->term)
                              : (x->text > y->text) - (x->text < y->text);
}

/* A term's first English label is its label. Every other name of it is an alias. */
static void settle_names(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    add_stated_names(builder, false);
    add_stated_names(builder, true);
    ergo_derive_names(builder);
    bool *labelled = ERGO_NEW(&builder->scratch, bool, ergo_names_count(&graph->terms));
    if (!labelled || !graph->names.count)
        return;
    ERGO_EACH (name, graph->names) {
        name->alias |= labelled[name->term];
        labelled[name->term] |= !name->alias;
    }
    qsort(graph->names.items, graph->names.count, sizeof(ergo_name), compare_names);
    graph->stated_names = graph->names.count;
}

void ergo_settle_meanings(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    for (size_t r = 0; r < graph->relations.count; r++) {
        ergo_relation *relation = &graph->relations.items[r];
        const char *id = relation->caption.id;
        if (!relation->table)
            relation->meaning =
                meaning_of(id, ergo_name_from_id(&builder->scratch, &builder->key, id, true));
    }
    settle_names(builder);
    /* An opaque id, such as Wikidata's P31, shows its meaning only in its label. */
    for (size_t r = 0; r < graph->relations.count && !graph->arena.failed; r++) {
        ergo_relation *relation = &graph->relations.items[r];
        const char *id = relation->caption.id;
        const char *label =
            ergo_stated_label(graph, ergo_graph_find(graph, &builder->scratch, ERGO_NODE, id));
        const ergo_meaning meaning = label && !relation->table ? meaning_of(id, label) : ERGO_FACT;
        if (relation->meaning == ERGO_FACT && (meaning == ERGO_TYPE || meaning == ERGO_SUBCLASS))
            relation->meaning = meaning;
    }
}
