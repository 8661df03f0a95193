#include "core/question/rewording.h"

#include "core/base/utf8.h"

/* What a word comes to. Any other is the hash of its singular. */
enum { IDLE, COUNTS, ASKS_YES_OR_NO, FIRST_SYNONYM };

typedef struct {
    uint64_t items[ERGO_MAX_WORDS + 1];
    size_t count;
} gist;

static bool is_idle(const char *word)
{
    return ergo_word_is(word, ERGO_WORD_IDLE_IN_REWORDING) ||
           ergo_word_is(word, ERGO_WORD_PLAIN_PREPOSITION);
}

static bool says_pair(const ergo_words *words, size_t i, const char *first, const char *second)
{
    return ergo_word_equals(ergo_word_at(words, i), first) &&
           ergo_word_equals(ergo_word_at(words, i + 1), second);
}

static uint64_t sense_of(const ergo_words *words, size_t i)
{
    const char *word = ergo_word_at(words, i);
    if (says_pair(words, i, "how", "many") || says_pair(words, i, "number", "of") ||
        ergo_word_equals(word, "count"))
        return COUNTS;
    if (is_idle(word) || says_pair(words, i - 1, "how", "many"))
        return IDLE;
    for (ergo_word_class c = ERGO_WORD_SAYS_HOW; c <= ERGO_WORD_SAYS_SUMMARY; c++)
        if (ergo_word_is(word, c))
            return FIRST_SYNONYM + c;
    return ergo_phrase_key(&words->items[i], 1);
}

/* The words of names, in which "Adams" is not a form of "Adam". */
static ergo_word_set exact_words(const ergo_question *q)
{
    ergo_word_set words = q->quoted;
    ERGO_EACH (it, q->mentions)
        words |= it->candidates.items->fit <= ERGO_FOLDED ? ergo_place_words(it->place) : 0;
    return words;
}

/* The words of columns and tables, which may be idle elsewhere: "list price". */
static ergo_word_set label_words(const ergo_question *q)
{
    ergo_word_set words = 0;
    ERGO_EACH (it, q->relations)
        words |= it->share > 0.99f ? it->matches : 0;
    ERGO_EACH (it, q->classes)
        words |= it->share > 0.99f ? it->matches : 0;
    return words;
}

/* "over" and "more than" differ only in what the quantity's hint says already. */
static ergo_word_set plain_bounds(const ergo_question *q, const ergo_quantity *quantity)
{
    ergo_word_set words = 0;
    for (size_t i = 0; i < q->words.count; i++) {
        const ergo_degree degree = ergo_word_degree(q->words.items[i].folded);
        if (ergo_is_stop_word(q->words.items[i].folded) ||
            (degree.form && degree.dimension <= ERGO_DIMENSION_QUANTITY))
            words |= ergo_word_span(i, i + 1);
    }
    return words & quantity->hint_words;
}

/* Whether a gap comes with "in" or the like, or is a date that nothing brings in. */
static bool stands_apart(const ergo_question *q, const ergo_gap *gap)
{
    size_t before = (size_t)gap->place.first - 1;
    before -= ergo_says_any(q, before, ERGO_WORD_ARTICLE);
    const char *word = ergo_question_word(q, before);
    if (gap->quantity && (!gap->quantity->temporal || gap->quantity->hint_words))
        return false;
    return ergo_word_is(word, ERGO_WORD_PLAIN_PREPOSITION) ||
           (gap->quantity && (is_idle(word) || !ergo_is_stop_word(word) ||
                              ergo_word_is(word, ERGO_WORD_SAYS_FARING)));
}

/* "In 2024, how is the shop doing?" A gap may move if the question is of one piece, about one
 * table, and has no other gap of its sort. */
static bool may_move(const ergo_gapped_question *it, size_t index)
{
    const ergo_question *q = it->question;
    const ergo_gap *gap = &it->gaps[index];
    size_t tables = 0, alike = 0;
    ERGO_EACH (class, q->classes)
        tables += class->matches != 0;
    for (size_t i = 0; i < it->count; i++)
        alike += !it->gaps[i].quantity == !gap->quantity &&
                 (!gap->quantity || it->gaps[i].quantity->temporal);
    return tables <= 1 && alike == 1 && stands_apart(q, gap) &&
           !(ergo_words_of(q, ERGO_WORD_DIVIDES_QUESTION) >> 1);
}

static void add(gist *out, uint64_t sense)
{
    const bool repeats = out->count && out->items[out->count - 1] == sense; /* "by each" */
    if (sense != IDLE && !(repeats && sense == FIRST_SYNONYM + ERGO_WORD_SAYS_EACH))
        out->items[out->count++] = sense;
}

static bool is_negative(const ergo_question *q, const ergo_word *word)
{
    return ergo_is_digit(*word->folded) && word->start &&
           q->request.question[word->start - 1] == '-';
}

/* `moves` has a bit for each gap that is left out, because it may stand anywhere. */
static void find_gist(const ergo_gapped_question *it, unsigned moves, gist *out)
{
    const ergo_question *q = it->question;
    const ergo_word_set names = exact_words(q), labels = label_words(q);
    ergo_word_set skipped = 0;
    for (const ergo_gap *gap = it->gaps; gap < it->gaps + it->count; gap++)
        skipped |=
            ergo_place_words(gap->place) | (gap->quantity ? plain_bounds(q, gap->quantity) : 0);
    out->count = 0;
    if (ergo_says_any(q, 0, ERGO_WORD_OPENS_YES_OR_NO) &&
        !(ergo_says_any(q, 0, ERGO_WORD_MODAL) && ergo_says_any(q, 1, ERGO_WORD_ADDRESSES_READER)))
        add(out, ASKS_YES_OR_NO);
    for (size_t i = 0; i < q->words.count; i++) {
        const ergo_word *word = &q->words.items[i];
        for (size_t g = 0; g < it->count; g++) {
            const uint64_t parts[] = {g, it->gaps[g].quantity ? it->gaps[g].quantity->hint : 0};
            if (it->gaps[g].place.first == i && !(moves >> g & 1))
                add(out, ergo_hash(0, parts, sizeof parts));
        }
        if (ergo_word_set_has(skipped, i))
            continue;
        if (ergo_word_set_has(names, i) || ergo_is_digit(*word->folded))
            add(out, ergo_hash(is_negative(q, word), word->folded,
                               strlen(word->folded) - (ergo_ends_in(word->folded, "'s") ? 2 : 0)));
        else
            add(out,
                ergo_word_set_has(labels, i) ? ergo_phrase_key(word, 1) : sense_of(&q->words, i));
    }
}

/* Signs that are in no word, and yet say something. */
static uint64_t signs_of(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        if (strchr("<>=%$+*", *text) || strncmp(text, "!=", 2) == 0)
            hash = ergo_hash(hash, text, 1);
    return hash;
}

bool ergo_is_rewording(const ergo_gapped_question *a, const ergo_gapped_question *b)
{
    unsigned moves = 0;
    for (size_t g = 0; g < a->count; g++)
        moves |= (unsigned)(may_move(a, g) && may_move(b, g)) << g;
    gist first, second;
    find_gist(a, moves, &first);
    find_gist(b, moves, &second);
    return first.count && first.count == second.count &&
           memcmp(first.items, second.items, first.count * sizeof *first.items) == 0 &&
           signs_of(a->question->request.question) == signs_of(b->question->request.question);
}

bool ergo_may_be_rewording(const ergo_question *q, const ergo_words *other)
{
    ergo_word_set open = ergo_linkable_words(q);
    ERGO_EACH (it, q->numbers)
        open |= it->hint_words;
    for (size_t i = 0; i < q->words.count; i++) {
        const uint64_t sense = ergo_word_set_has(open, i) ? IDLE : sense_of(&q->words, i);
        size_t at = 0;
        while (sense != IDLE && at < other->count && sense_of(other, at) != sense)
            at++;
        if (sense != IDLE && at == other->count)
            return false;
    }
    return true;
}
