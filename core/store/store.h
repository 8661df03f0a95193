/* The store behind ergo_graph.
 *
 * Nodes and literals are numbered together as terms. A role is a relation with a direction:
 * 2 * relation goes from subject to object, and 2 * relation + 1 comes back. Each term has its
 * edges in both directions, sorted by role and then by the term at the other end. */
#ifndef ERGO_STORE_STORE_H
#define ERGO_STORE_STORE_H

#include "core/base/names.h"
#include "core/english/words.h"
#include "core/store/inputs.h"

enum { ERGO_MAX_RELATIONS = 8192, ERGO_HAS_FRACTIONS = 0x40, ERGO_HAS_OFFSETS = 0x80 };

typedef struct {
    uint32_t role, term;
} ergo_edge;

/* A term's edges of one role. Read their ends, which rise, with ergo_edges_end(). */
typedef struct {
    size_t count;
    uint32_t role;
    uint32_t base;           /* It is added to each of `offsets`. */
    const uint32_t *offsets; /* NULL stands for 0, 1, 2 and so on. */
    size_t stride;
} ergo_edges;

/* The term that edge `i` leads to. */
static inline uint32_t ergo_edges_end(ergo_edges edges, size_t i)
{
    return edges.base + (edges.offsets ? edges.offsets[i * edges.stride] : (uint32_t)i);
}

static inline uint32_t ergo_role(uint32_t relation, bool inverse)
{
    return 2 * relation + inverse;
}

static inline uint32_t ergo_role_relation(uint32_t role)
{
    return role / 2;
}

static inline bool ergo_role_is_inverse(uint32_t role)
{
    return role % 2;
}

static inline uint32_t ergo_role_reverse(uint32_t role)
{
    return role ^ 1;
}

/* What a relation or a class is called. */
typedef struct {
    const char *id, *label;
    ergo_words words, alias_words; /* Content words. */
} ergo_caption;

/* What a relation says about names and classes, if anything. The numbers are in built files. */
typedef enum {
    ERGO_FACT,
    ERGO_LABEL,
    ERGO_ALIAS,
    ERGO_TYPE,
    ERGO_SUBCLASS,
    ERGO_SCHEMA,
    ERGO_MEANINGS,
} ergo_meaning;

typedef struct {
    ergo_caption caption;
    ergo_meaning meaning;
    const char *table, *column; /* Where it came from, or NULL. A join table's hop has no column. */
    size_t unread_amounts;      /* Cells that look like amounts or dates, but stayed text. */
    const char *remark;         /* What bears on an answer that reads it, or NULL. */
    const char *unit;           /* Of its numbers, or NULL. ergo_unit_named() knows most. */
    int scale;                  /* The power of ten that they stand for: 6 for "in millions". */
    /* NULL, unless no file states it and it follows from the relation with this id: as that one's
     * objects in `language`; or, with no language, as the OWL restrictions on it. */
    const char *derived_from, *language;

    size_t triples;
    size_t holders[2]; /* Terms that have each role. */
    bool offered[2];   /* False for schema, and where another role walks the same edges. */
    uint32_t twin;     /* The relation that this one reverses exactly (perhaps itself), or none. */
    bool literal;      /* Most objects are literals. */
    bool ordered; /* Most objects are numbers, dates, times or durations, from `least` to `most`. */
    bool temporal; /* They are dates, or look like years. */
    double least, most;
    ergo_kinds kinds;    /* Of its objects, */
    ergo_term_kind kind; /* and the commonest of those. */
    uint8_t periods;     /* A bit for the ergo_period of each date, and the ERGO_HAS_ bits. */
    uint32_t example;    /* The subject of one of its triples, or ERGO_NONE. */

    struct ergo_definition *definition; /* If a manifest defines it (glossary.h); else NULL. */
} ergo_relation;

typedef struct {
    ergo_caption caption;
    uint32_t term;     /* ERGO_NONE for "thing". */
    ergo_u32s members; /* A set, with those of its subclasses. */
} ergo_class;

/* Which words of a question find a name. */
enum { ERGO_BY_ANY_PART, ERGO_BY_WHOLE, ERGO_BY_NONE };

/* One way to call a node or a string. */
typedef struct {
    uint32_t term, text; /* `text` is in `texts`. */
    uint16_t alias;      /* 0 for the term's label. */
    uint16_t found_by;
} ergo_name;

typedef struct __attribute__((packed, aligned(4))) {
    uint64_t key;
    uint32_t name;
} ergo_posting;

typedef ERGO_VEC(ergo_posting) ergo_postings;

/* A word of the vocabulary. Words that are spelt nearly alike have nearly the same letters. */
typedef struct {
    uint32_t shape; /* 256 * its first byte + its size. */
    uint32_t letters, word;
} ergo_spelling;

/* In a built file's graph, the large arrays point into the file. */
struct ergo_graph {
    ergo_arena arena;
    void *mapping;
    size_t mapped_bytes;
    ergo_graph_info info;
    ergo_inputs inputs;

    /* What the files said. */
    /* "files", "tables", "notes" and "warnings", as in the summary; and in "relabelled", which
     * older built files lack, the ids that a manifest labels. */
    json_t *about;
    ergo_names terms; /* A kind's digit, then the id or the value's text. */
    ergo_names texts;
    ERGO_VEC(ergo_name) names; /* The first `stated_names` are sorted by term. */
    size_t stated_names;       /* The rest are made from ids. */
    uint32_t *first_edges;     /* [terms + 1] */
    ergo_edge *edges;
    ERGO_VEC(ergo_relation) relations;

    /* What follows from that. See index.h. */
    uint32_t *labels;                  /* [terms] In `texts`; ERGO_NONE when its own text serves. */
    double *values;                    /* [terms] Each literal as a rough number. */
    ERGO_VEC(ergo_class) classes;      /* A graph with none has one, "thing", of every node. */
    uint8_t *schema;                   /* [roles, roles] bits: some term has both. */
    ergo_postings by_phrase, by_word;  /* Sorted by ergo_phrase_key(). */
    ergo_names vocabulary;             /* The singular of each word of a name, but codes. */
    ERGO_VEC(ergo_spelling) spellings; /* Sorted by shape. */

    const struct ergo_glossary *glossary; /* Or NULL. */
};

static inline const ergo_relation *ergo_graph_relation(const ergo_graph *graph, uint32_t role)
{
    return &graph->relations.items[ergo_role_relation(role)];
}

/* Terms are numbered from 0 up to this. */
static inline uint32_t ergo_graph_terms(const ergo_graph *graph)
{
    return ergo_names_count(&graph->terms);
}

static inline ergo_term_kind ergo_graph_kind(const ergo_graph *graph, uint32_t term)
{
    return (ergo_term_kind)(*ergo_names_text(&graph->terms, term) - '0');
}

static inline bool ergo_graph_is_ordered(const ergo_graph *graph, uint32_t term)
{
    const ergo_term_kind kind = ergo_graph_kind(graph, term);
    return kind == ERGO_NUMBER || kind == ERGO_DATE || kind == ERGO_TIME || kind == ERGO_DURATION;
}

ergo_term ergo_graph_term(const ergo_graph *graph, uint32_t term);

/* Its exact value; missing for ERGO_NONE. */
ergo_value ergo_graph_value(const ergo_graph *graph, uint32_t term);

ergo_term ergo_caption_term(const ergo_caption *caption);

/* The term of a kind with this id or text, or ERGO_NONE. */
uint32_t ergo_graph_find(const ergo_graph *graph, ergo_arena *arena, ergo_term_kind kind,
                         const char *text);

/* The term's kind as a digit, and then its id or the text of its value; and the way back. */
const char *ergo_graph_spelling(const ergo_graph *graph, uint32_t term);
uint32_t ergo_graph_find_spelt(const ergo_graph *graph, const char *spelling);

ergo_edges ergo_graph_edges(const ergo_graph *graph, uint32_t term, uint32_t role);
bool ergo_edges_reach(ergo_edges edges, uint32_t term);

/* The edges of the term's first role from `role` on; none after its last. */
ergo_edges ergo_graph_next_edges(const ergo_graph *graph, uint32_t term, uint32_t role);

/* A loop in which `it` is the edges of each of the term's roles in turn. */
// NOLINTBEGIN(bugprone-macro-parentheses): `it` is a name that is declared.
#define ERGO_EACH_ROLE(it, graph, term)                                   \
    for (ergo_edges it = ergo_graph_next_edges(graph, term, 0); it.count; \
         it = ergo_graph_next_edges(graph, term, it.role + 1))
// NOLINTEND(bugprone-macro-parentheses)

static inline bool ergo_graph_has_edges(const ergo_graph *graph, uint32_t term)
{
    return ergo_graph_next_edges(graph, term, 0).count;
}

/* Whether some term has both roles. */
bool ergo_graph_allows(const ergo_graph *graph, uint32_t role, uint32_t other_role);

/* The class of the table that the term is a row of, or ERGO_NONE. */
uint32_t ergo_graph_table_of(const ergo_graph *graph, uint32_t term);

/* The term that has this value, or ERGO_NONE. */
uint32_t ergo_value_term(const ergo_graph *graph, ergo_arena *arena, ergo_value value);

/* Whether the terms are one thing: rows of one table that has no key, all with the same name. Each
 * row is still a node of its own, so that each counts in a sum. */
bool ergo_graph_one_thing(const ergo_graph *graph, const ergo_u32s *terms);

/* Give a caption its label, and the label's content words. */
void ergo_caption_set(ergo_arena *arena, ergo_caption *caption, const char *label);

#endif
