/* The store behind ergo_graph.
 *
 * Nodes and literals are numbered together as terms. edges.h reads the edges between them. Most are
 * listed; but those of a large table are packed, as packed.h describes. */
#ifndef ERGO_STORE_STORE_H
#define ERGO_STORE_STORE_H

#include "core/base/names.h"
#include "core/english/words.h"
#include "core/store/edges.h"
#include "core/store/inputs.h"
#include "core/store/packed.h"

enum { ERGO_MAX_RELATIONS = 8192, ERGO_HAS_FRACTIONS = 0x40, ERGO_HAS_OFFSETS = 0x80 };
enum { ERGO_MAX_PACKED_KEY_BYTES = 1024 };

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
    const ergo_packed_column *packed; /* Or NULL. */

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

    /* NULL, unless its rows are only a sample of a live database (core/plan/catalogue.h). */
    struct ergo_catalogue *catalogue;
    void (*let_go)(struct ergo_catalogue *catalogue); /* When the graph is freed. */

    /* What the files said. */
    /* "files", "tables", "notes" and "warnings", as in the summary; and in "relabelled", which
     * older built files lack, the ids that a manifest labels. */
    json_t *about;
    ergo_names terms; /* A kind's digit, then the id or the value's text. */
    ergo_names texts;
    ERGO_VEC(ergo_name) names; /* The first `stated_names` are sorted by term. */
    size_t stated_names;       /* The rest are made from ids. */
    uint32_t edged_terms;      /* No later term has an edge that is listed. */
    uint32_t *first_edges;     /* [edged_terms + 1] */
    ergo_edge *edges;          /* Each term's, sorted by role and then by the other term. */
    ergo_packed packed;
    ERGO_VEC(ergo_relation) relations;

    /* What follows from that. See index.h. */
    uint32_t *labels;                  /* [listed terms] In `texts`; or ERGO_NONE for its own. */
    double *values;                    /* [listed terms] Each literal as a rough number. */
    ERGO_VEC(ergo_class) classes;      /* A graph with none has one, "thing", of every node. */
    uint8_t *schema;                   /* [roles, roles] bits: some term has both. */
    size_t widest_fan;                 /* The most facts that one term has in one role. */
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
    return ergo_names_count(&graph->terms) + graph->packed.numbers + graph->packed.rows;
}

static inline bool ergo_graph_lists(const ergo_graph *graph, uint32_t term)
{
    return term < graph->terms.starts.count;
}

static inline ergo_term_kind ergo_graph_kind(const ergo_graph *graph, uint32_t term)
{
    if (ergo_graph_lists(graph, term))
        return (ergo_term_kind)(*ergo_names_text(&graph->terms, term) - '0');
    return term - graph->terms.starts.count < graph->packed.numbers ? ERGO_NUMBER : ERGO_NODE;
}

static inline bool ergo_graph_is_ordered(const ergo_graph *graph, uint32_t term)
{
    const ergo_term_kind kind = ergo_graph_kind(graph, term);
    return kind == ERGO_NUMBER || kind == ERGO_DATE || kind == ERGO_TIME || kind == ERGO_DURATION;
}

ergo_term ergo_graph_term(const ergo_graph *graph, uint32_t term);

/* The `number` of ergo_graph_term(). */
double ergo_graph_rough_number(const ergo_graph *graph, uint32_t term);

/* Its exact value; missing for ERGO_NONE. */
ergo_value ergo_graph_value(const ergo_graph *graph, uint32_t term);

ergo_term ergo_caption_term(const ergo_caption *caption);

/* The term of a kind with this id or text, or ERGO_NONE. */
uint32_t ergo_graph_find(const ergo_graph *graph, ergo_arena *arena, ergo_term_kind kind,
                         const char *text);

/* The term's kind as a digit, and then its id or the text of its value; and the way back. */
const char *ergo_graph_spelling(const ergo_graph *graph, uint32_t term);
uint32_t ergo_graph_find_spelt(const ergo_graph *graph, const char *spelling);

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
