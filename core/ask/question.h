/* A question linked to a graph and laid out for the encoder. Private to core/ask and core/bind.
 *
 *     [CLS] question [SEP] relation ; relation ; ... class ; ... [SEP]
 *
 * The search knows relations and classes only by their place in this list, and the policy knows
 * them only by these words. That is what lets one policy serve any graph. */
#ifndef ERGO_ASK_QUESTION_H
#define ERGO_ASK_QUESTION_H

#include "core/ask/ask.h"
#include "core/tree/tree.h"

enum {
    ERGO_MAX_WORDS = 128,
    ERGO_MAX_MENTIONS = 8,
    ERGO_MAX_NUMBERS = 4,
    ERGO_MAX_CANDIDATES = 64,
    ERGO_SHOWN_RELATIONS = 32, /* So a set of their roles fits 64 bits. */
    ERGO_SHOWN_CLASSES = 12,
};

/* A set of the question's words. */
__extension__ typedef unsigned __int128 ergo_word_set;

static inline ergo_word_set ergo_word_span(size_t first, size_t end)
{
    const ergo_word_set all = ~(ergo_word_set)0;
    return end > first ? all >> (ERGO_MAX_WORDS - (end - first)) << first : 0;
}

static inline bool ergo_word_set_has(ergo_word_set set, size_t word)
{
    return set >> word & 1;
}

/* Words [first, end) of the question, and the tokens that cover them. */
typedef struct {
    uint32_t first, end;
    uint32_t first_token, end_token;
} ergo_place;

static inline ergo_word_set ergo_place_words(ergo_place place)
{
    return ergo_word_span(place.first, place.end);
}

/* How well words fit a name, best first. */
typedef enum { ERGO_EXACT, ERGO_FOLDED, ERGO_VARIANT, ERGO_PARTIAL, ERGO_MISSPELT } ergo_fit;

typedef struct {
    uint32_t term;
    ergo_fit fit;
} ergo_candidate;

typedef struct {
    ergo_place place;
    ERGO_VEC(ergo_candidate) candidates; /* Best fit first. */
    bool pinned;
} ergo_mention;

/* A number, a date, or a range of them: "between 5 and 9", "the 1990s", "May 2001". */
typedef struct {
    ergo_place place;
    double low, high;
    bool is_date;  /* The ends are ergo_date_value()s. */
    bool temporal; /* It is a date, or looks like a year. */
    /* What the words around it suggest, and those words. */
    ergo_comparator hint;
    ergo_word_set hint_words;
} ergo_number;

/* General English that hints at an operation. The policy weighs these; none decides alone. */
typedef struct {
    ergo_word_set greatest, least;  /* "longest", "first" */
    ergo_word_set oldest, youngest; /* These turn round between an age and a date. */
    ergo_word_set about_time;
    ergo_word_set superlatives; /* Those in -est, which a reading may not pass over. */
    bool count, others, who, when, where;
} ergo_cues;

/* The words that ask for `best`, in either direction. */
static inline ergo_word_set ergo_ranking_words(const ergo_cues *cues)
{
    return cues->greatest | cues->least | cues->oldest | cues->youngest;
}

typedef struct {
    uint32_t index; /* Of the relation or class in the graph. */
    ergo_caption caption;
    uint32_t first_token, end_token;
    ergo_word_set matches, alias_matches; /* Question words that resemble its words. */
    float share;                          /* Of its own words, those that the question has. */
} ergo_label;

/* How a token is marked for the encoder. A label that the question resembles adds 1. */
enum {
    ERGO_MARK_NONE,
    ERGO_MARK_MATCH,
    ERGO_MARK_MENTION,
    ERGO_MARK_NAME,
    ERGO_MARK_NUMBER,
    ERGO_MARK_RELATION,
    ERGO_MARK_CLASS = ERGO_MARK_RELATION + 2,
    ERGO_MARKS = ERGO_MARK_CLASS + 2,
};

/* Training varies which labels are shown, in what order, and under what names. */
typedef struct {
    size_t relations, classes; /* The most to show. */
    uint64_t seed;             /* 0 keeps the graph's order. */
    const char *const *keep;   /* Ids to show for certain. */
    size_t n_keep;
    const ergo_pin *renames; /* Show `id` as `text`, with no aliases. */
    size_t n_renames;
} ergo_showing;

struct ergo_question {
    const ergo_graph *graph;
    ergo_ask_request request;
    ergo_words words;
    ergo_tokens tokens; /* Token i of these is token i + 1 of the encoder's input. */

    ERGO_VEC(ergo_mention) mentions;
    ERGO_VEC(ergo_number) numbers;
    ergo_cues cues;
    ergo_word_set names;       /* Words written as names, or pinned. */
    ergo_word_set unsupported; /* Words that ask for an operation that ergo lacks. */
    ergo_word_set required;    /* Words that a reading must account for. */
    ergo_word_set rare; /* Also required of a reading that uses no name: they may be names. */

    ERGO_VEC(ergo_label) relations, classes;
    ergo_u32s ids, types, marks;
};

/* Errors are those of ergo_ask_prepare(). `showing` may be NULL. */
ergo_status ergo_question_read(ergo_arena *arena, const ergo_tokenizer *tokenizer,
                               const ergo_graph *graph, const ergo_ask_request *request,
                               const ergo_showing *showing, ergo_question *q, ergo_error *err);

/* Its stages, in order. */
ergo_status ergo_link_mentions(ergo_arena *arena, ergo_question *question, ergo_error *err);
void ergo_find_numbers(ergo_arena *arena, ergo_question *question);
void ergo_find_cues(ergo_question *question);
void ergo_choose_labels(ergo_arena *arena, ergo_question *question, const ergo_showing *showing);
void ergo_find_required(ergo_question *q, ergo_word_set split_up);

/* The question's words that resemble any of these labels. */
ergo_word_set ergo_matched_words(const ergo_label *labels, size_t count);

/* A word, or "" outside the question. An index that went below 0 is outside too. */
static inline const char *ergo_question_word(const ergo_question *question, size_t i)
{
    return i < question->words.count ? question->words.items[i].folded : "";
}

/* The question's own text for a place. */
const char *ergo_place_text(ergo_arena *arena, const ergo_question *question, ergo_place place);

#endif
