#include "core/import/ontology.h"

#include <string.h>
#include <unicode/uloc.h>
#include <unicode/ustring.h>

#include "core/base/utf8.h"
#include "core/english/nouns.h"
#include "core/store/labels.h"

#define OWL "http://www.w3.org/2002/07/owl#"
#define RDFS "http://www.w3.org/2000/01/rdf-schema#"

enum { MAX_BLANK_LABEL_BYTES = 200, MAX_LANGUAGES = 512 };

static uint32_t relation_with(const ergo_builder *builder, const char *id)
{
    return ergo_names_find(&builder->relations, id, strlen(id));
}

static const char *text_of(const ergo_graph *graph, uint32_t term)
{
    return ergo_names_text(&graph->terms, term) + 1;
}

static bool is_blank_node(const ergo_graph *graph, uint32_t term)
{
    return ergo_graph_kind(graph, term) == ERGO_NODE && strncmp(text_of(graph, term), "_:", 2) == 0;
}

/* [terms] Each one's first object, plus one, by any of the relations that `chosen` marks. */
static uint32_t *first_objects(ergo_builder *builder, const bool *chosen)
{
    uint32_t *objects =
        ERGO_NEW(&builder->scratch, uint32_t, ergo_names_count(&builder->graph->terms));
    for (size_t i = builder->triples.count; objects && i--;) {
        const ergo_triple *t = &builder->triples.items[i];
        if (chosen[t->relation])
            objects[t->subject] = t->object + 1;
    }
    return objects;
}

/* The same for the relations with these ids, which end with NULL. NULL if the graph has none. */
static uint32_t *objects_by_id(ergo_builder *builder, const char *const *ids)
{
    bool *chosen = ERGO_NEW(&builder->scratch, bool, builder->graph->relations.count), any = false;
    for (; chosen && *ids; ids++)
        if (relation_with(builder, *ids) != ERGO_NONE)
            any = chosen[relation_with(builder, *ids)] = true;
    return any ? first_objects(builder, chosen) : NULL;
}

/* The same for the relations that are called by a phrase of the class. */
static uint32_t *objects_by_name(ergo_builder *builder, ergo_word_class class)
{
    const ergo_graph *graph = builder->graph;
    bool *chosen = ERGO_NEW(&builder->scratch, bool, graph->relations.count), any = false;
    for (size_t r = 0; chosen && r < graph->relations.count; r++) {
        const ergo_relation *it = &graph->relations.items[r];
        const char *name =
            ergo_name_from_id(&builder->scratch, &builder->key, it->caption.id, true);
        any |= chosen[r] =
            !it->table && ergo_word_is(ergo_english_name(&builder->scratch, name), class);
    }
    return any ? first_objects(builder, chosen) : NULL;
}

/* The entity keeps its label, but a question's words now lead to the property. */
static void name_direct_claims(ergo_builder *builder)
{
    ergo_graph *graph = builder->graph;
    const uint32_t *claims =
        objects_by_id(builder, (const char *[]){"http://wikiba.se/ontology#directClaim", NULL});
    for (size_t i = 0, count = graph->names.count; claims && i < count; i++) {
        ergo_name name = graph->names.items[i];
        if (!claims[name.term])
            continue;
        graph->names.items[i].found_by = name.found_by = ERGO_BY_NONE;
        name.term = claims[name.term] - 1;
        ERGO_PUSH(&graph->arena, &graph->names, name);
    }
}

static void name_people(ergo_builder *builder, bool *is_named)
{
    const ergo_graph *graph = builder->graph;
    const uint32_t *given = objects_by_name(builder, ERGO_WORD_GIVEN_NAME);
    const uint32_t *family = given ? objects_by_name(builder, ERGO_WORD_FAMILY_NAME) : NULL;
    for (uint32_t term = 0; family && term < ergo_names_count(&graph->terms); term++) {
        const bool has_id_only = strchr(text_of(graph, term), ':');
        if (is_named[term] || !has_id_only || !given[term] || !family[term] ||
            strchr(text_of(graph, given[term] - 1), '/'))
            continue;
        builder->key.count = 0;
        ergo_chars_put(&builder->scratch, &builder->key, text_of(graph, given[term] - 1));
        ergo_chars_put(&builder->scratch, &builder->key, " ");
        ergo_chars_put(&builder->scratch, &builder->key, text_of(graph, family[term] - 1));
        ergo_builder_name(builder, (ergo_name){.term = term}, ergo_chars_text(&builder->key));
        is_named[term] = true;
    }
}

/* "9 Quay Side, Whitby" for an address. Each value can be asked for itself, so the label is not. */
static void name_blank_nodes(ergo_builder *builder, const bool *is_named)
{
    const ergo_graph *graph = builder->graph;
    ergo_arena arena = {0};
    ergo_names nodes = {0};
    ERGO_VEC(ergo_chars) labels = {0};
    ERGO_EACH (t, builder->triples) {
        if (t->untyped || t->language || is_named[t->subject] ||
            !is_blank_node(graph, t->subject) || ergo_graph_kind(graph, t->object) == ERGO_NODE)
            continue;
        const uint32_t index =
            ergo_names_add(&arena, &nodes, (const char *)&t->subject, sizeof t->subject);
        if (index == labels.count)
            ERGO_PUSH(&arena, &labels, (ergo_chars){0});
        const char *text = text_of(graph, t->object);
        if (index >= labels.count ||
            labels.items[index].count + strlen(text) > MAX_BLANK_LABEL_BYTES)
            continue;
        ergo_chars_put(&arena, &labels.items[index], labels.items[index].count ? ", " : "");
        ergo_chars_put(&arena, &labels.items[index], text);
    }
    for (uint32_t i = 0; i < labels.count; i++) {
        ergo_name name = {.found_by = ERGO_BY_NONE};
        memcpy(&name.term, ergo_names_text(&nodes, i), sizeof name.term);
        ergo_builder_name(builder, name, ergo_chars_text(&labels.items[i]));
    }
    builder->scratch.failed |= arena.failed;
    ergo_arena_free(&arena);
}

void ergo_derive_names(ergo_builder *builder)
{
    const ergo_graph *graph = builder->graph;
    bool *is_named = builder->has_turtle
                         ? ERGO_NEW(&builder->scratch, bool, ergo_names_count(&graph->terms))
                         : NULL;
    if (!is_named)
        return;
    name_direct_claims(builder);
    for (size_t i = 0; i < graph->names.count; i++)
        is_named[graph->names.items[i].term] |= !graph->names.items[i].alias;
    name_people(builder, is_named);
    name_blank_nodes(builder, is_named);
}

/* ERGO_NONE if it cannot be added. Its label comes from `label`, as no file gives one. */
static uint32_t derive_relation(ergo_builder *builder, const char *from, const char *language,
                                const char *label)
{
    ergo_graph *graph = builder->graph;
    const char *id =
        ergo_arena_format(&builder->scratch, "%s@%s", from, language ? language : "some");
    if (graph->relations.count >= ERGO_MAX_RELATIONS || relation_with(builder, id) != ERGO_NONE)
        return ERGO_NONE;
    const uint32_t index = ergo_builder_relation(builder, id);
    if (index == ERGO_NONE)
        return index;
    ergo_relation *it = &graph->relations.items[index];
    it->derived_from = ergo_arena_text(&graph->arena, from, strlen(from));
    it->language = language ? ergo_arena_text(&graph->arena, language, strlen(language)) : NULL;
    /* Its term is the newest, so the stated names stay sorted. */
    const uint32_t terms = ergo_names_count(&graph->terms);
    if (ergo_builder_term(builder, ERGO_NODE, id) == terms)
        ergo_builder_name(builder, (ergo_name){terms, 0, false, ERGO_BY_NONE}, label);
    graph->stated_names = graph->names.count;
    return index;
}

/* "German label" for the tag "de". */
static const char *label_in_language(ergo_arena *arena, const char *tag)
{
    UChar wide[ULOC_FULLNAME_CAPACITY];
    char name[ULOC_FULLNAME_CAPACITY] = "";
    UErrorCode code = U_ZERO_ERROR;
    const int32_t size = uloc_getDisplayName(tag, "en", wide, ULOC_FULLNAME_CAPACITY, &code);
    u_strToUTF8(name, sizeof name - 1, NULL, wide, size, &code);
    return ergo_arena_format(arena, "%s label", U_SUCCESS(code) ? name : tag);
}

static void add_foreign_labels(ergo_builder *builder)
{
    const ergo_graph *graph = builder->graph;
    ergo_names pairs = {0};
    ergo_u32s relations = {0};
    for (size_t i = 0, count = builder->triples.count; i < count; i++) {
        const ergo_triple t = builder->triples.items[i];
        if (!t.language || graph->relations.items[t.relation].meaning != ERGO_LABEL)
            continue;
        const uint16_t pair[] = {t.relation, t.language};
        const uint32_t index =
            ergo_names_add(&builder->scratch, &pairs, (const char *)pair, sizeof pair);
        const char *tag = ergo_names_text(&builder->languages, t.language - 1u);
        if (index == relations.count && index < MAX_LANGUAGES)
            ERGO_PUSH(&builder->scratch, &relations,
                      derive_relation(builder, graph->relations.items[t.relation].caption.id, tag,
                                      label_in_language(&builder->scratch, tag)));
        if (index < relations.count && relations.items[index] != ERGO_NONE)
            ergo_builder_add(builder, relations.items[index], t);
    }
}

/* "spoke subClassOf [onProperty partOf; someValuesFrom wheel]" says that a spoke is part of a
 * wheel.
 */
static void add_restrictions(ergo_builder *builder)
{
    const ergo_graph *graph = builder->graph;
    const uint32_t *properties = objects_by_id(builder, (const char *[]){OWL "onProperty", NULL});
    const uint32_t *fillers =
        objects_by_id(builder, (const char *[]){OWL "someValuesFrom", OWL "hasValue", NULL});
    const uint32_t below = relation_with(builder, RDFS "subClassOf"),
                   same = relation_with(builder, OWL "equivalentClass");
    uint32_t *relations = properties && fillers ? ERGO_NEW(&builder->scratch, uint32_t,
                                                           ergo_names_count(&graph->terms))
                                                : NULL;
    for (size_t i = 0, count = builder->triples.count; relations && i < count; i++) {
        const ergo_triple t = builder->triples.items[i];
        if ((t.relation != below && t.relation != same) || !properties[t.object] ||
            !fillers[t.object])
            continue;
        const uint32_t property = properties[t.object] - 1, filler = fillers[t.object] - 1;
        if (is_blank_node(graph, property) || is_blank_node(graph, filler) ||
            is_blank_node(graph, t.subject))
            continue;
        if (!relations[property]) {
            const char *id = ergo_arena_format(&builder->scratch, "%s", text_of(graph, property));
            const char *label = ergo_stated_label(graph, property);
            label = ergo_arena_format(
                &builder->scratch, "%s",
                label ? label : ergo_name_from_id(&builder->scratch, &builder->key, id, true));
            const uint32_t relation = derive_relation(builder, id, NULL, label);
            relations[property] = relation == ERGO_NONE ? ERGO_NONE : relation + 1;
        }
        if (relations[property] != ERGO_NONE)
            ergo_builder_add(builder, relations[property] - 1,
                             (ergo_triple){.subject = t.subject, .object = filler});
    }
}

void ergo_derive_facts(ergo_builder *builder)
{
    if (!builder->has_turtle)
        return;
    add_restrictions(builder);
    add_foreign_labels(builder);
}
