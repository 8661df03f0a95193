#include "core/plan/sparql_graph.h"

#include <string.h>

#include "core/english/nouns.h"
#include "core/store/labels.h"
#include "core/store/rdf.h"

#define OWL(name) "<http://www.w3.org/2002/07/owl#" name ">"

static bool reads_turtle(const ergo_scope *scope)
{
    return ergo_sparql_writer_of(scope)->reads_turtle;
}

static const char *predicate_of(const ergo_scope *scope, const ergo_relation *relation)
{
    return ergo_sparql_rdf(scope, ergo_caption_term(&relation->caption));
}

/* Add the relations that have this meaning, in the order in which the files first use them. */
static void add_predicates(const ergo_scope *scope, ergo_meaning meaning, ergo_formula_texts *list)
{
    const ergo_graph *graph = scope->writer->graph;
    for (size_t r = 0; r < graph->relations.count; r++)
        if (graph->relations.items[r].meaning == meaning)
            ergo_texts_add(scope, list, predicate_of(scope, &graph->relations.items[r]));
}

static const char *either_path(const ergo_scope *scope, const ergo_formula_texts *predicates)
{
    const char *text = ergo_texts_join(scope, predicates, "|");
    return predicates->count > 1         ? ERGO_TEXT(scope, "(%s)", text)
           : strcmp(text, ERGO_RDF_TYPE) ? text
                                         : "a";
}

/* Where there are no classes, every node of a fact is a thing. */
static void put_every_node(ergo_scope *scope, const char *x)
{
    ergo_formula_texts names = {0};
    ergo_texts_add(scope, &names, ERGO_RDF_LABEL);
    ergo_texts_add(scope, &names, ERGO_RDF_ALIAS);
    add_predicates(scope, ERGO_LABEL, &names);
    add_predicates(scope, ERGO_ALIAS, &names);
    const char *p = ergo_sparql_fresh(scope, "p");
    ERGO_LINE(scope, "{ %s %s [] } UNION { [] %s %s }", x, p, p, x);
    ERGO_LINE(
        scope,
        "FILTER(!isLiteral(%s) && %s != <http://www.w3.org/2002/07/owl#Thing> && %s NOT IN (%s))",
        x, x, p, ergo_texts_join(scope, &names, ", "));
}

void ergo_sparql_class(ergo_scope *scope, const char *variable, uint32_t class)
{
    const ergo_term term = ergo_rdf_class(scope->writer->graph, class);
    const char *name = ergo_sparql_rdf(scope, term);
    if (!reads_turtle(scope)) {
        ERGO_LINE(scope, "%s a %s .", variable, name);
        return;
    }
    if (scope->writer->graph->classes.items[class].term == ERGO_NONE) {
        put_every_node(scope, variable);
        return;
    }
    ergo_formula_texts types = {0}, subclasses = {0};
    add_predicates(scope, ERGO_TYPE, &types);
    add_predicates(scope, ERGO_SUBCLASS, &subclasses);
    const char *path = subclasses.count ? ERGO_TEXT(scope, "%s/%s*", either_path(scope, &types),
                                                    either_path(scope, &subclasses))
                                        : either_path(scope, &types);
    const char *end = term.kind == ERGO_STRING ? ergo_sparql_fresh(scope, "class") : name;
    ERGO_LINE(scope, "%s %s %s .", variable, path, end);
    if (end != name)
        ERGO_LINE(scope, "FILTER(isLiteral(%s) && STR(%s) = %s)", end, end, name);
}

/* The relations that are called by a phrase of the class, as a path; or NULL. */
static const char *path_called(const ergo_scope *scope, ergo_word_class class)
{
    ergo_arena *arena = scope->writer->arena;
    const ergo_graph *graph = scope->writer->graph;
    ergo_formula_texts found = {0};
    ergo_chars buffer = {0};
    for (const ergo_relation *it = graph->relations.items;
         it < graph->relations.items + graph->relations.count; it++)
        if (ergo_word_is(
                ergo_english_name(arena, ergo_name_from_id(arena, &buffer, it->caption.id, true)),
                class))
            ergo_texts_add(scope, &found, predicate_of(scope, it));
    return found.count ? either_path(scope, &found) : NULL;
}

/* Rows of a VALUES, for the things that a manifest labels. */
static const char *given_labels(const ergo_scope *scope)
{
    const ergo_graph *graph = scope->writer->graph;
    const json_t *ids = json_object_get(graph->about, "relabelled");
    ergo_formula_texts rows = {0};
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        const uint32_t node =
            id ? ergo_graph_find(graph, scope->writer->arena, ERGO_NODE, id) : ERGO_NONE;
        if (node == ERGO_NONE || !ergo_graph_has_edges(graph, node))
            continue;
        const ergo_term term = ergo_graph_term(graph, node);
        ERGO_PUSH(scope->writer->arena, &rows,
                  ERGO_TEXT(scope, "(%s %s)", ergo_sparql_rdf(scope, term),
                            ergo_sparql_rdf(scope, (ergo_term){ERGO_STRING, .label = term.label})));
    }
    return ergo_texts_join(scope, &rows, " ");
}

/* Each name gets five characters before it that say how good it is. A manifest's comes first; then
 * English before other languages, and the first relation before the next; then a person's two
 * names. */
static const char *label_in_turtle(ergo_scope *scope, const char *x)
{
    ergo_formula_texts predicates = {0}, rows = {0}, ways = {0};
    add_predicates(scope, ERGO_LABEL, &predicates);
    ergo_texts_add(scope, &predicates, ERGO_RDF_LABEL);
    for (size_t i = 0; i < predicates.count; i++)
        ergo_texts_add(scope, &rows, ERGO_TEXT(scope, "(%s \"%04zu\")", predicates.items[i], i));
    ergo_scope stated = {.writer = scope->writer}, names = stated;
    ERGO_LINE(&stated, "VALUES (?relation ?place) { %s }", ergo_texts_join(scope, &rows, " "));
    ERGO_LINE(&stated, "%s ?relation ?text .", x);
    ERGO_LINE(&stated, "BIND(CONCAT(IF(LANG(?text) = \"\" || LANGMATCHES(LANG(?text), \"en\"), "
                       "\"b\", \"c\"), ?place, STR(?text)) AS ?name)");
    ergo_texts_add(scope, &ways, ergo_sparql_group(scope, &stated.lines));
    const char *given = given_labels(scope), *first = path_called(scope, ERGO_WORD_GIVEN_NAME);
    const char *last = first ? path_called(scope, ERGO_WORD_FAMILY_NAME) : NULL;
    if (*given)
        ergo_texts_add(
            scope, &ways,
            ERGO_TEXT(scope, "{ VALUES (%s ?text) { %s } BIND(CONCAT(\"a0000\", ?text) AS ?name) }",
                      x, given));
    if (last)
        ergo_texts_add(scope, &ways,
                       ERGO_TEXT(scope,
                                 "{ %s %s ?first ; %s ?last . BIND(CONCAT(\"d0000\", STR(?first), "
                                 "\" \", STR(?last)) AS ?name) }",
                                 x, first, last));
    ERGO_LINE(&names, "%s", ergo_texts_join(scope, &ways, " UNION "));
    const char *label = ergo_sparql_fresh(scope, "label");
    ERGO_LINE(scope, "OPTIONAL %s",
              ergo_sparql_subquery(&names,
                                   ERGO_TEXT(scope, "%s (SUBSTR(MIN(?name), 6) AS %s)", x, label),
                                   ERGO_TEXT(scope, "GROUP BY %s", x)));
    return label;
}

const char *ergo_sparql_label(ergo_scope *scope, const ergo_case *thing)
{
    if (thing->constant)
        return ergo_sparql_rdf(scope, (ergo_term){ERGO_STRING, .label = thing->constant->text});
    const char *x = ergo_sparql_joint(scope, thing->text, thing->source != NULL);
    if (reads_turtle(scope))
        return ergo_sparql_variable(scope,
                                    ERGO_FILL(scope,
                                              "COALESCE(%1, REPLACE(REPLACE(STR(%2), "
                                              "\"^.*[/#:](.)\", \"$1\"), \"_|[%]20\", \" \"))",
                                              label_in_turtle(scope, x), thing->text));
    const char *label = ergo_sparql_fresh(scope, "label");
    ERGO_LINE(scope, "OPTIONAL { %s " ERGO_RDF_LABEL " %s }", x, label);
    return label;
}

static const char *seconds_of_duration(ergo_scope *scope, const char *term)
{
    static const struct {
        const char *before, *letter;
        int seconds;
    } units[] = {{"[^T]*?", "Y", 31556952}, {"[^T]*?", "M", 2629746}, {"[^T]*?", "W", 604800},
                 {"[^T]*?", "D", 86400},    {".*T.*?", "H", 3600},    {".*T.*?", "M", 60},
                 {".*T.*?", "S", 1}};
    ergo_formula_texts parts = {0};
    for (size_t i = 0; i < ERGO_COUNT(units); i++)
        ergo_texts_add(
            scope, &parts,
            ERGO_TEXT(
                scope,
                "COALESCE(%d * xsd:decimal(REPLACE(STR(%s), \"^%s([0-9.]+)%s.*\", \"$1\")), 0)",
                units[i].seconds, term, units[i].before, units[i].letter));
    return ERGO_FILL(scope, "IF(STRSTARTS(STR(%1), \"-\"), -1, 1) * %2", term,
                     ergo_texts_join(scope, &parts, " + "));
}

/* The value of a term that is of this kind. */
static const char *value_of_term(ergo_scope *scope, const ergo_case *it, const char *term)
{
    static const int sizes[] = {
        [ERGO_YEAR] = 4, [ERGO_QUARTER] = 7, [ERGO_MONTH] = 7, [ERGO_WEEK] = 8, [ERGO_DAY] = 10};
    const bool is_free = reads_turtle(scope);
    const char *text = ERGO_TEXT(scope, "STR(%s)", term);
    switch (it->kind) {
    case ERGO_DATE:
        if (it->period == ERGO_SECOND && is_free)
            return ERGO_TEXT(
                scope, "REPLACE(REPLACE(%s, \"[.][0-9]+\", \"\"), \"[+-]00:00$\", \"Z\")", text);
        return is_free && !it->is_ancient
                   ? ERGO_TEXT(scope, "SUBSTR(%s, 1, %d)", text, sizes[it->period])
                   : text;
    case ERGO_TIME:
        return is_free ? ERGO_TEXT(scope, "SUBSTR(%s, 1, 8)", text) : text;
    case ERGO_DURATION:
        return seconds_of_duration(scope, term);
    case ERGO_STRING:
        return is_free ? text : term;
    case ERGO_BOOLEAN:
        return is_free ? ERGO_TEXT(scope, "%s = true", term) : term;
    case ERGO_NODE:
    case ERGO_NUMBER:
    case ERGO_MISSING:
        break;
    }
    return term;
}

/* A template for whether a term is of this kind. A string is whatever is of no other. */
static const char *test_of_kind(const ergo_case *it)
{
#define DATED(form)                                                        \
    "DATATYPE(%1) IN (xsd:gYear, xsd:gYearMonth, xsd:date, xsd:dateTime, " \
    "xsd:dateTimeStamp, " ERGO_RDF_OTHER_DATE ") && REGEX(STR(%1), \"^-?[0-9]{4}" form "\")"
#define ZONE "(Z|[+-]..:..)?$"
    static const char *const dates[] = {
        [ERGO_YEAR] = DATED(ZONE),           [ERGO_QUARTER] = DATED("-Q"),
        [ERGO_MONTH] = DATED("-[01]." ZONE), [ERGO_WEEK] = DATED("-W"),
        [ERGO_DAY] = DATED("-..-.." ZONE),   [ERGO_SECOND] = DATED("-..-..T")};
    static const char *const others[ERGO_MISSING + 1] = {
        [ERGO_NODE] = "!isLiteral(%1)",
        [ERGO_NUMBER] = "isNumeric(%1)",
        [ERGO_STRING] = "false",
        [ERGO_BOOLEAN] = "DATATYPE(%1) = xsd:boolean",
        [ERGO_TIME] = "DATATYPE(%1) = xsd:time",
        [ERGO_DURATION] =
            "DATATYPE(%1) IN (xsd:duration, xsd:dayTimeDuration, xsd:yearMonthDuration)"};
    return it->kind == ERGO_DATE ? dates[it->period] : others[it->kind];
}

/* The value of a variable that holds one of the relation's objects. See ergo_sparql_named(). */
static ergo_formula object_of(ergo_scope *scope, const ergo_relation *relation, const char *term,
                              bool as_terms)
{
    ergo_formula value = ergo_formula_of_literals(scope, relation);
    if (relation->kinds & ERGO_THINGS)
        ergo_formula_add(scope, &value, (ergo_case){term, .kind = ERGO_NODE});
    ergo_test is_typed = ergo_test_of(scope, false);
    for (size_t i = 0; value.cases.count > 1 && i < value.cases.count; i++)
        is_typed = ergo_test_or(
            scope, is_typed,
            (ergo_test){ERGO_FILL(scope, test_of_kind(&value.cases.items[i]), term), false});
    for (size_t i = 0; i < value.cases.count; i++) {
        ergo_case *it = &value.cases.items[i];
        it->text = value_of_term(scope, it, term);
        it->is_loose =
            it->kind == ERGO_DURATION || (it->kind == ERGO_NUMBER && reads_turtle(scope));
        if (value.cases.count > 1)
            it->text = ERGO_FILL(scope, scope->writer->dialect->only_if,
                                 it->kind == ERGO_STRING ? ergo_test_not(scope, is_typed).text
                                                         : ERGO_FILL(scope, test_of_kind(it), term),
                                 it->text);
    }
    return ergo_sparql_named(scope, &value, as_terms);
}

static void put_named(ergo_scope *scope, const char *term)
{
    if (*term == '?') /* The export gives a blank node an IRI. */
        ERGO_LINE(scope, "FILTER(!isBlank(%s) && !STRSTARTS(STR(%s), \"urn:ergo:id:_\"))", term,
                  term);
}

/* A relation that no file states is written as what it follows from. */
static void put_triple(ergo_scope *scope, const char *subject, ergo_hop hop, const char *object)
{
    const ergo_relation *relation = ergo_graph_relation(scope->writer->graph, hop.role);
    const char *predicate = predicate_of(scope, relation);
    if (!relation->derived_from) {
        ERGO_LINE(scope, "%s %s%s %s .", subject, predicate, hop.repeats ? "+" : "", object);
        return;
    }
    const char *source =
        ergo_sparql_rdf(scope, (ergo_term){ERGO_NODE, .id = relation->derived_from});
    if (relation->language) {
        ERGO_LINE(scope, "%s %s|%s %s .", subject, source, predicate, object);
        ERGO_LINE(scope, "FILTER(LCASE(LANG(%s)) = %s || EXISTS { %s %s %s })", object,
                  ergo_sparql_rdf(scope, (ergo_term){ERGO_STRING, .label = relation->language}),
                  subject, predicate, object);
        return;
    }
    if (hop.repeats)
        ergo_refuse_formula(scope);
    const char *restriction = ergo_sparql_fresh(scope, "restriction");
    ERGO_LINE(
        scope,
        "%s <http://www.w3.org/2000/01/rdf-schema#subClassOf>|" OWL("equivalentClass") " %s .",
        subject, restriction);
    ERGO_LINE(scope,
              "%s " OWL("onProperty") " %s ; " OWL("someValuesFrom") "|" OWL("hasValue") " %s .",
              restriction, source, object);
    put_named(scope, subject);
    put_named(scope, object);
}

/* What stands for a value in a triple. */
static const char *term_in_triple(ergo_scope *scope, const ergo_formula *from, const ergo_case *it)
{
    return it->constant && it->kind != ERGO_DURATION && it->kind != ERGO_DATE &&
                   it->kind != ERGO_TIME
               ? it->text
               : ergo_sparql_joint(scope, ergo_sparql_term(scope, it),
                                   from->is_total && from->cases.count == 1);
}

/* Add to `into` the patterns that bind `subject` to whatever has the value as its object. */
static void put_back(ergo_scope *scope, ergo_scope *into, ergo_hop hop, const ergo_formula *from,
                     const char *subject)
{
    const ergo_relation *relation = ergo_graph_relation(scope->writer->graph, hop.role);
    const ergo_formula fitting = ergo_formula_only(scope, from, relation->kinds);
    const ergo_case *only = fitting.cases.count == 1 ? fitting.cases.items : NULL;
    if (only &&
        (only->kind == ERGO_NODE || (!reads_turtle(scope) && only->kind != ERGO_DURATION))) {
        const ergo_formula exact =
            only->constant ? fitting : ergo_sparql_named(scope, &fitting, true);
        for (size_t i = 0; i < exact.cases.count; i++)
            put_triple(into, subject, hop, term_in_triple(scope, &exact, &exact.cases.items[i]));
        return;
    }
    const ergo_formula sought = ergo_formula_tidy(scope, &fitting);
    const char *object = ergo_sparql_fresh(scope, "v");
    put_triple(into, subject, hop, object);
    const ergo_formula value = object_of(into, relation, object, false);
    ergo_test same = ergo_test_of(scope, false);
    for (size_t i = 0; i < value.cases.count; i++) {
        const ergo_case *like = ergo_case_like(&sought, &value.cases.items[i]);
        if (like)
            same = ergo_test_or(
                scope, same,
                (ergo_test){ERGO_WRITE(scope, "=", value.cases.items[i].text, like->text), false});
    }
    ergo_sparql_require(into, same);
}

/* The export adds rdf:type for a class's subclasses, and for other relations of that meaning. */
static bool differs_in_export(const ergo_scope *scope, const char *predicate)
{
    ergo_formula_texts sources = {0};
    add_predicates(scope, ERGO_TYPE, &sources);
    add_predicates(scope, ERGO_SUBCLASS, &sources);
    return sources.count > 1 && strcmp(predicate, ERGO_RDF_TYPE) == 0;
}

ergo_formula ergo_sparql_hop(ergo_scope *scope, const ergo_formula *from, ergo_hop hop)
{
    const ergo_relation *relation = ergo_graph_relation(scope->writer->graph, hop.role);
    const bool is_back = ergo_role_is_inverse(hop.role);
    const ergo_case *thing = ergo_case_like(from, &(ergo_case){.kind = ERGO_NODE});
    if (!relation->triples || (!is_back && !thing))
        return (ergo_formula){0};
    if (differs_in_export(scope, predicate_of(scope, relation)))
        ergo_refuse_formula(scope);
    const char *end = ergo_sparql_fresh(scope, is_back || relation->kind == ERGO_NODE ? "x" : "v");
    ergo_scope optional = {.writer = scope->writer}, *into = scope->is_strict ? scope : &optional;
    ergo_formula reached = ergo_formula_of(scope, (ergo_case){end, .kind = ERGO_NODE}, true);
    if (is_back) {
        put_back(scope, into, hop, from, end);
    } else {
        put_triple(into, term_in_triple(scope, from, thing), hop, end);
        /* Outside a test, 2 and 2.0 must not make two rows. */
        reached = object_of(into, relation, end, !scope->outer);
    }
    if (into != scope)
        ERGO_LINE(scope, "OPTIONAL %s", ergo_sparql_group(scope, &optional.lines));
    reached.is_total = scope->is_strict;
    if (reached.is_total && reached.cases.count == 1)
        reached.cases.items->source = end;
    return reached;
}
