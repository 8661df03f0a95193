#include "core/store/samples.h"

#include <ctype.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/store/name_index.h"
#include "core/store/spelt_terms.h"

enum { MAX_LABEL_BYTES = 60, MAX_NAMESAKES = 8, MAX_TRIED = 64, MAX_CLASSES = 4096 };

typedef enum { LOOK_UP, LIST, RANK, FORMS, LAST_RESORT } form;

static bool is_plain(const char *label)
{
    return strnlen(label, MAX_LABEL_BYTES) < MAX_LABEL_BYTES && !strpbrk(label, "/:_\n");
}

/* Whether the term's label finds it, and no other node. */
static bool is_nameable(ergo_arena *arena, const ergo_graph *graph, uint32_t term)
{
    const char *label = ergo_graph_term(graph, term).label;
    if (!is_plain(label))
        return false;
    const ergo_words words = ergo_words_split(arena, label, strlen(label));
    const ergo_postings found =
        ergo_postings_find(&graph->by_phrase, words.items, words.count, MAX_NAMESAKES);
    const ergo_packed_table *table = ergo_packed_table_of(&graph->packed, term);
    bool finds =
        table && ergo_find_numbered_row(arena, graph, table, words.items, words.count) == term;
    for (size_t i = 0; i < found.count; i++) {
        const uint32_t other = graph->names.items[found.items[i].name].term;
        if (other != term && ergo_graph_kind(graph, other) == ERGO_NODE)
            return false;
        finds |= other == term;
    }
    return finds && ergo_content_words(arena, label).count;
}

/* "Ship" is "ship", but "NGO" stays. */
static const char *class_noun(ergo_arena *arena, const ergo_class *class)
{
    const char *label = class->caption.label;
    return *label && islower((unsigned char)label[1])
               ? ergo_arena_format(arena, "%c%s", tolower((unsigned char)*label), label + 1)
               : label;
}

/* The largest of the first classes that holds `term`, or of them all for ERGO_NONE. */
static const char *noun_for(ergo_arena *arena, const ergo_graph *graph, uint32_t term)
{
    const ergo_class *best = NULL;
    for (size_t c = 0; c < ERGO_MIN(graph->info.classes, MAX_CLASSES); c++) {
        const ergo_class *class = &graph->classes.items[c];
        if ((!best || class->members.count > best->members.count) &&
            is_plain(class->caption.label) && !strstr(class->caption.label, " of ") &&
            (term == ERGO_NONE || ergo_u32s_has(&class->members, term)))
            best = class;
    }
    return best ? class_noun(arena, best) : NULL;
}

static const char *word_question(ergo_arena *arena, const ergo_graph *graph, uint32_t r, form shape)
{
    const ergo_relation *relation = &graph->relations.items[r];
    const char *label = relation->caption.label, *last = ergo_last_word(label);
    if (relation->meaning != ERGO_FACT || !relation->offered[0] || relation->example == ERGO_NONE ||
        !is_plain(label) || ergo_is_key_word(last) || ergo_word_is(last, ERGO_WORD_NAME_OR_TITLE) ||
        (relation->table && !relation->column))
        return NULL;
    const ergo_edges edges = ergo_graph_edges(graph, relation->example, 2 * r);
    if (!edges.count)
        return NULL;
    const ergo_term subject = ergo_graph_term(graph, relation->example);
    const ergo_term object = ergo_graph_term(graph, ergo_edges_end(edges, 0));
    const char *first = ergo_arena_text(arena, label, strcspn(label, " "));
    const bool is_past = strlen(first) > 4 && strcmp(first + strlen(first) - 2, "ed") == 0;
    const bool is_passive = is_past && ergo_is_stop_word(last);
    const bool is_verb = is_past || ergo_is_stop_word(last) || ergo_is_stop_word(first) ||
                         (last > label && *first && first[strlen(first) - 1] == 's');
    if (shape == LAST_RESORT && is_verb && is_nameable(arena, graph, relation->example))
        return ergo_arena_format(arena, "%s %s what?", subject.label, label);
    if (object.kind == ERGO_BOOLEAN || (is_verb && !is_passive))
        return NULL;
    const char *noun = noun_for(arena, graph, relation->example);
    if (shape == LOOK_UP && is_nameable(arena, graph, relation->example))
        return is_passive ? ergo_arena_format(arena, "What is %s %s?", subject.label, label)
                          : ergo_arena_format(arena, "What is the %s of %s?", label, subject.label);
    if (shape == LIST && relation->offered[1] && relation->triples > relation->holders[1] &&
        is_nameable(arena, graph, ergo_edges_end(edges, 0)))
        return noun ? ergo_arena_format(arena, "Which %s %s %s %s?", ergo_plural(arena, noun),
                                        is_passive ? "are" : "have the", label, object.label)
                    : ergo_arena_format(arena, "What %s %s %s?", is_passive ? "is" : "has the",
                                        label, object.label);
    if (shape == RANK && relation->ordered && noun && !is_passive)
        return ergo_arena_format(arena, "Which %s has the %s %s?",
                                 strcmp(noun, "people") == 0 ? "person" : noun,
                                 relation->temporal ? "latest" : "highest", label);
    return NULL;
}

size_t ergo_sample_questions(ergo_arena *arena, const ergo_graph *graph,
                             const char *out[ERGO_MAX_SAMPLES])
{
    static const form forms[] = {LOOK_UP, LIST, RANK, LOOK_UP, LIST};
    const uint32_t relations = (uint32_t)ERGO_MIN(graph->relations.count, MAX_TRIED);
    bool used[MAX_TRIED] = {false};
    size_t count = 0;
    for (uint32_t i = 0; i < ERGO_COUNT(forms); i++)
        for (uint32_t step = 0; step < relations; step++) {
            /* The later ones start half-way, which in a folder of tables is another table. */
            const uint32_t r = (step + (i >= FORMS) * relations / 2) % relations;
            const char *question = used[r] ? NULL : word_question(arena, graph, r, forms[i]);
            if (question) {
                out[count++] = question;
                used[r] = true;
                break;
            }
        }
    for (uint32_t r = 0; r < relations && count < 2; r++) {
        out[count] = used[r] ? NULL : word_question(arena, graph, r, LAST_RESORT);
        count += out[count] != NULL;
    }
    const char *noun = noun_for(arena, graph, ERGO_NONE);
    if (noun)
        out[count++] = ergo_arena_format(arena, "How many %s are there?", ergo_plural(arena, noun));
    return count;
}
