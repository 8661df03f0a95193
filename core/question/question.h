/* A question linked to a graph and laid out for the encoder.
 *
 *     [CLS] question [SEP] earlier part ; ... [SEP] relation ; relation ; ... class ; ... [SEP]
 *
 * The search knows relations and classes only by their place in this list, and the policy knows
 * them only by these words. That is what lets one policy serve any graph. */
#ifndef ERGO_QUESTION_QUESTION_H
#define ERGO_QUESTION_QUESTION_H

#include "core/question/comparator.h"
#include "core/question/parts.h"
#include "core/question/request.h"
#include "core/store/store.h"
#include "core/token/tokenizer.h"

enum {
    ERGO_MAX_MENTIONS = 8,
    ERGO_MAX_NUMBERS = 6,
    ERGO_MAX_CANDIDATES = 64,
    ERGO_MAX_PIECES = 3,
    ERGO_SHOWN_RELATIONS = 48,
    ERGO_SHOWN_CLASSES = 16,
    ERGO_MAX_READ_TOKENS = 512,
};

/* A set of shown roles: 2 * relation, plus 1 for the way back. */
__extension__ typedef unsigned __int128 ergo_role_set;

static inline ergo_role_set ergo_role_bit(uint32_t role)
{
    return (ergo_role_set)1 << role;
}

/* How well words fit a name, best first. */
typedef enum {
    ERGO_EXACT,
    ERGO_FOLDED,
    ERGO_VARIANT,
    ERGO_PARTIAL,
    ERGO_MISSPELT,
    ERGO_KINDRED, /* See kindred.h. */
} ergo_fit;

typedef struct {
    uint32_t term;
    ergo_fit fit;
    const struct ergo_value_name *taught; /* The manifest's name that it was found by, or NULL. */
} ergo_candidate;

typedef struct {
    ergo_place place;
    ERGO_VEC(ergo_candidate) candidates; /* Best fit first. */
    bool pinned;
} ergo_mention;

/* A number, a date, or a range of them: "between 5 and 9", "the 1990s", "May 2001". */
typedef struct {
    ergo_place place;
    ergo_value from, to;
    /* For a month or a weekday of any year: the function that gives it. `from` and `to` are then
     * places in the calendar, from 1. */
    const char *part;
    double low, high; /* The same, roughly. */
    bool is_date;     /* The ends are ergo_date_value()s. */
    bool temporal;    /* It is a date, or looks like a year. */
    bool is_place;    /* "The second largest". */
    bool is_percentage;
    const char *unit; /* The next word, if ergo_unit_named() knows it; else NULL. */
    /* What the words around it suggest, and those words. */
    ergo_comparator hint;
    ergo_word_set hint_words;
} ergo_quantity;

/* It is the earlier query's, and has no words. */
static inline bool ergo_number_is_earlier(const ergo_quantity *number)
{
    return !number->place.end;
}

/* Text that a name may have to contain. */
typedef struct {
    ergo_place place;
    const char *text;
} ergo_piece;

/* What a word may call for. */
typedef enum {
    ERGO_CUE_NONE,
    ERGO_CUE_NEGATION,
    ERGO_CUE_EITHER,
    ERGO_CUE_BOTH,
    ERGO_CUE_THAN,
    ERGO_CUE_RANK,
    ERGO_CUE_COUNT,
    ERGO_CUE_DISTINCT,
    ERGO_CUE_SUM,
    ERGO_CUE_AVERAGE,
    ERGO_CUE_GROUP,
    ERGO_CUE_CONTAINS, /* This and the next two are in the order of ergo_match. */
    ERGO_CUE_STARTS,
    ERGO_CUE_ENDS,
    ERGO_CUE_COLUMN,
    ERGO_CUE_SORT,
    ERGO_CUE_VERIFY,
    ERGO_CUE_MEDIAN,
    ERGO_CUE_PERCENT,
    ERGO_CUE_RATIO,
    ERGO_CUE_DIFFERENCE,
    ERGO_CUE_TIMES,
    ERGO_CUE_PLUS,
    ERGO_CUE_RUNNING,
    ERGO_CUE_SAME,
    ERGO_CUE_SIGN,
    ERGO_CUE_LEVELS,
    ERGO_CUE_EACH,
    ERGO_CUE_YEAR,
    ERGO_CUE_QUARTER,
    ERGO_CUE_MONTH,
    ERGO_CUE_WEEK,
    ERGO_CUE_DAY,
    ERGO_CUE_HOUR,
    ERGO_CUE_MINUTE,
    ERGO_CUE_AGE,
    ERGO_CUE_EARLIER, /* It leans on the earlier question, if there is one. */
    ERGO_CUES,
} ergo_cue;

#define ERGO_CUE_BIT(cue) ((uint64_t)1 << (cue))

/* General English that hints at an operation. The policy weighs these; none decides alone. */
typedef struct {
    ergo_word_set of[ERGO_CUES];
    ergo_word_set binding;                    /* Those of them that a reading may not pass over. */
    ergo_word_set greatest, least;            /* "longest", "first" */
    ergo_word_set oldest, youngest;           /* These turn round between an age and a date. */
    ergo_word_set more, less, older, younger; /* The same, for comparing and sorting. */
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

    /* For a relation. Arrays are by direction. */
    uint32_t target[2];      /* The shown class that it leads to, or ERGO_NONE. */
    ergo_role_set onward[2]; /* The roles that may be taken next. */
    uint32_t yes, no;        /* Its values, if it has no others; else ERGO_NONE. */
    uint32_t none;           /* The value "None", if it stands where a gap would; else ERGO_NONE. */
    bool is_naming;          /* Its values are its subjects' own labels. */
    ergo_word_set said;      /* For a definition: where the question has its whole name. */
    bool gives_way;          /* It only resembles a definition that is said. */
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
    ERGO_MARK_AMOUNT = ERGO_MARK_CLASS + 2,
    ERGO_MARK_TIME = ERGO_MARK_AMOUNT + 2,
    ERGO_MARK_READING = ERGO_MARK_TIME + 2, /* Of a plan's English. */
    ERGO_MARK_JUDGE = ERGO_MARK_READING + 2,
    ERGO_MARKS,
};

/* Training varies which labels are shown, in what order, and under what names. */
struct ergo_showing {
    size_t relations, classes; /* The most to show. */
    uint64_t seed;             /* 0 keeps the graph's order. */
    const char *const *keep;   /* Ids to show for certain. */
    size_t n_keep;
    const char *const *hide; /* Ids never to show. */
    size_t n_hide;
    const ergo_pin *renames; /* Show `id` as `text`, with no aliases. */
    size_t n_renames;
};

struct ergo_question {
    const ergo_graph *graph;
    ergo_question_request request;
    ergo_words words;
    ergo_tokens tokens; /* Token i of these is token i + 1 of the encoder's input. */

    ERGO_VEC(ergo_mention) mentions;
    ERGO_VEC(ergo_quantity) numbers;
    ERGO_VEC(ergo_piece) pieces;
    ergo_cues cues;
    ergo_word_set quoted;
    ergo_word_set content;     /* Words that mean something of their own. */
    ergo_word_set names;       /* Words written as names, or pinned. */
    ergo_word_set unsupported; /* Words that ask for what only a query over tables can do. */
    ergo_word_set firm_cues;   /* Those and others, which a query must answer to. */
    ergo_word_set taught;      /* Words that a manifest gives as a value's alias. */
    ergo_word_set required;    /* Words that a reading must account for. */

    ERGO_VEC(ergo_label) relations, classes;
    ergo_earlier earlier;
    ergo_u32s ids, types, marks;
    size_t n_attended; /* The first tokens: [CLS], the question and any earlier parts. */
};

/* Link the question to the graph and lay it out. A NULL `showing` is the usual one.
 *
 * Errors     ERGO_INVALID: a blank question, or a pin that fits neither it nor the graph.
 *            ERGO_TOO_LONG: too many tokens. Both set err->pointer.
 * Ownership  *q lives in the arena, and borrows the graph and the request's texts. */
ergo_status ergo_question_read(ergo_arena *arena, const ergo_tokenizer *tokenizer,
                               const ergo_graph *graph, const ergo_question_request *request,
                               const ergo_showing *showing, ergo_question *q, ergo_error *err);

/* The question's words that are of a class, and those that are this very word. */
ergo_word_set ergo_words_of(const ergo_question *question, ergo_word_class class);
ergo_word_set ergo_occurrences(const ergo_question *question, const char *word);

/* Words that belong to a mention or a number. */
ergo_word_set ergo_linkable_words(const ergo_question *question);

/* The question's words that resemble any of these labels. */
ergo_word_set ergo_matched_words(const ergo_label *labels, size_t count);

/* Whether a word of the label is of the class. */
bool ergo_label_has(const ergo_label *label, ergo_word_class class);

/* A word, or "" outside the question. An index that went below 0 is outside too. */
static inline const char *ergo_question_word(const ergo_question *question, size_t i)
{
    return ergo_word_at(&question->words, i);
}

/* Whether word `i` is this one. */
static inline bool ergo_says(const ergo_question *question, size_t i, const char *word)
{
    return ergo_word_equals(ergo_question_word(question, i), word);
}

static inline bool ergo_says_any(const ergo_question *question, size_t i, ergo_word_class class)
{
    return ergo_word_is(ergo_question_word(question, i), class);
}

/* The graph's role for a shown one. */
static inline uint32_t ergo_graph_role(const ergo_question *question, uint32_t shown)
{
    return 2 * question->relations.items[shown / 2].index + shown % 2;
}

static inline const ergo_relation *ergo_shown_relation(const ergo_question *question,
                                                       uint32_t shown)
{
    return &question->graph->relations.items[question->relations.items[shown / 2].index];
}

static inline const ergo_u32s *ergo_shown_members(const ergo_question *question, uint32_t shown)
{
    return &question->graph->classes.items[question->classes.items[shown].index].members;
}

/* The shown class that a shown role leads to, or ERGO_NONE. */
static inline uint32_t ergo_shown_target(const ergo_question *question, uint32_t shown)
{
    return question->relations.items[shown / 2].target[shown % 2];
}

/* The question's own text for a place. */
const char *ergo_place_text(ergo_arena *arena, const ergo_question *question, ergo_place place);

#endif
