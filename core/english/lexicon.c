/* One hash table, filled on first use, holds every pair of a word and a list that has it. */
#include "core/english/lexicon.h"

#include <pthread.h>
#include <string.h>

#include "core/base/names.h"

static const char *const classes[] = {
#define WORDS(name, words) [name] = (words),
#include "core/english/lexicon/classes.def"
#undef WORDS
};

static const struct {
    const char *forms[3];
    int direction;
    ergo_dimension dimension;
    unsigned uses;
} degrees[] = {
#include "core/english/lexicon/degrees.def"
};

/* It has no instance: its size is that of all the classes' text. */
struct all_words {
#define WORDS(name, words) char name##_text[sizeof(words)];
#include "core/english/lexicon/classes.def"
#undef WORDS
};

enum {
    FORMS = ERGO_COUNT(degrees->forms),
    DEGREES = ERGO_WORD_CLASSES, /* The list of all the words of degree. */
    /* A listed word takes two bytes or more, so some slots always stay free. */
    SLOTS = sizeof(struct all_words) / 2 + ERGO_COUNT(degrees) * FORMS * 2,
};

typedef struct {
    const char *text; /* NULL in a free slot. */
    uint16_t size, list;
    uint16_t rank; /* From 1. */
} slot;

static slot slots[SLOTS];

/* The word's slot, or the free one where it would go. */
static slot *find(const char *text, size_t size, size_t list)
{
    for (size_t at = ergo_hash(list, text, size) % SLOTS;; at = (at + 1) % SLOTS) {
        slot *s = &slots[at];
        if (!s->text || (s->list == list && s->size == size && memcmp(s->text, text, size) == 0))
            return s;
    }
}

static void add(const char *text, size_t size, size_t list, size_t rank)
{
    slot *s = find(text, size, list);
    if (size && !s->text)
        *s = (slot){text, (uint16_t)size, (uint16_t)list, (uint16_t)rank};
}

static void fill_slots(void)
{
    for (ergo_word_class c = 0; c < ERGO_WORD_CLASSES; c++) {
        size_t rank = 0;
        for (ergo_listed_word word = {0}; ergo_next_word(c, &word);)
            add(word.text, word.size, c, ++rank);
    }
    for (size_t i = 0; i < ERGO_COUNT(degrees) * FORMS; i++) {
        const char *word = degrees[i / FORMS].forms[i % FORMS];
        add(word, strlen(word), DEGREES, i + 1);
    }
}

static size_t rank_in(const char *text, size_t size, size_t list)
{
    static pthread_once_t filled = PTHREAD_ONCE_INIT;
    pthread_once(&filled, fill_slots);
    return find(text, size, list)->rank;
}

long ergo_text_rank(const char *text, size_t size, ergo_word_class class)
{
    return (long)rank_in(text, size, class);
}

long ergo_word_rank(const char *word, ergo_word_class class)
{
    return ergo_text_rank(word, strlen(word), class);
}

bool ergo_word_is(const char *word, ergo_word_class class)
{
    return ergo_word_rank(word, class) > 0;
}

bool ergo_next_word(ergo_word_class class, ergo_listed_word *word)
{
    if (word->text && !word->text[word->size])
        return false;
    word->text = word->text ? word->text + word->size + 1 : classes[class];
    word->size = strcspn(word->text, strchr(classes[class], '|') ? "|" : " ");
    return true;
}

ergo_degree ergo_word_degree(const char *word)
{
    static const unsigned uses_of_form[FORMS] = {0, ERGO_COMPARES | ERGO_BOUNDS, ERGO_RANKS};
    const size_t rank = rank_in(word, strlen(word), DEGREES);
    if (!rank)
        return (ergo_degree){0};
    const size_t row = (rank - 1) / FORMS, form = (rank - 1) % FORMS;
    return (ergo_degree){(ergo_degree_form)(ERGO_BASE_FORM + form), degrees[row].direction,
                         degrees[row].dimension, degrees[row].uses & uses_of_form[form]};
}
