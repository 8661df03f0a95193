/* Finding the names in a question.
 *
 * Every run of words is looked up whole, which ignores case, accents and plurals. Words that are
 * still unexplained are then tried as a misspelling, and as part of a longer name. Ordinary words
 * are often names too, so doubtful mentions stay, and the search chooses. */
#include "core/question/mentions.h"

#include <stdlib.h>
#include <string.h>

#include "core/english/countries.h"
#include "core/english/nouns.h"
#include "core/english/other_names.h"
#include "core/english/slips.h"
#include "core/question/taught_words.h"
#include "core/store/name_index.h"
#include "core/store/spelt_terms.h"

enum {
    MAX_NAME_WORDS = 24,
    MAX_OTHER_NAME_WORDS = 3,
    MAX_PARTIAL_NAMES = 400,
    MAX_LOWER_CASE_PARTIALS = 4,
    MAX_RUNS = 128, /* Whole names found, past which the rest of the question is not searched. */
};

static ergo_postings look_up(const ergo_postings *index, const ergo_word *words, size_t count)
{
    return ergo_postings_find(index, words, count, MAX_PARTIAL_NAMES + 1);
}

/* A point after a short word with a capital is taken for an abbreviation's: "St. Ives". */
static bool opens_sentence(const ergo_question *q, const ergo_word *word)
{
    const char *gap = q->request.question + word[-1].end;
    const size_t stop = strcspn(gap, ".?!");
    return stop < word->start - word[-1].end &&
           (stop || *gap != '.' || !word[-1].capital || word[-1].end - word[-1].start > 3);
}

/* Capitals mark names, unless the writer used them for most small words too. */
static ergo_word_set capitalised_words(const ergo_question *q, ergo_word_set in_exact_names)
{
    ergo_word_set capitals = 0;
    size_t raised = 0, plain = 0;
    for (size_t i = 1; i < q->words.count; i++) {
        const ergo_word *word = &q->words.items[i];
        if (word->capital && !opens_sentence(q, word) &&
            !ergo_word_is(word->folded, ERGO_WORD_FIRST_PERSON))
            capitals |= ergo_word_span(i, i + 1);
        if (!ergo_word_set_has(in_exact_names, i)) {
            raised += word->capital && ergo_is_stop_word(word->folded);
            plain += !word->capital && *word->folded > '9';
        }
    }
    const bool shouted =
        raised > plain || (!plain && capitals & ~in_exact_names && q->words.count > 3);
    if (q->words.count > 2 && !strpbrk(q->request.question, "abcdefghijklmnopqrstuvwxyz"))
        return 0;
    return shouted ? capitals & in_exact_names : capitals;
}

static ergo_words name_words(ergo_arena *arena, const ergo_graph *graph, const ergo_name *name)
{
    const char *text = ergo_names_text(&graph->texts, name->text);
    return ergo_words_split(arena, text, strlen(text));
}

static bool same_but_for_possessive(const char *word, const char *name_word)
{
    const size_t size = strlen(name_word);
    return strncmp(word, name_word, size) == 0 && (!word[size] || strcmp(word + size, "'s") == 0);
}

static ergo_fit whole_name_fit(ergo_arena *arena, const ergo_question *q, ergo_place place,
                               const char *name, bool is_alias)
{
    const ergo_words words = ergo_words_split(arena, name, strlen(name));
    if (is_alias || words.count != place.end - place.first)
        return ERGO_VARIANT;
    ergo_fit fit = ERGO_EXACT;
    for (size_t i = 0; i < words.count; i++) {
        const ergo_word *word = &q->words.items[place.first + i];
        if (!same_but_for_possessive(word->folded, words.items[i].folded))
            return ERGO_VARIANT;
        if (word->capital != words.items[i].capital)
            fit = ERGO_FOLDED;
    }
    return fit;
}

static void add_candidate(ergo_arena *arena, ergo_mention *mention, uint32_t term, ergo_fit fit)
{
    for (size_t i = 0; i < mention->candidates.count; i++)
        if (mention->candidates.items[i].term == term) {
            mention->candidates.items[i].fit = ERGO_MIN(mention->candidates.items[i].fit, fit);
            return;
        }
    ERGO_PUSH(arena, &mention->candidates, (ergo_candidate){term, fit, NULL});
}

static int compare_candidates(const void *a, const void *b)
{
    const ergo_candidate *x = a, *y = b;
    return x->fit != y->fit ? (int)x->fit - (int)y->fit : (x->term > y->term) - (x->term < y->term);
}

static void add_mention(ergo_arena *arena, ergo_question *q, ergo_mention mention)
{
    if (!mention.candidates.count)
        return;
    qsort(mention.candidates.items, mention.candidates.count, sizeof(ergo_candidate),
          compare_candidates);
    mention.candidates.count = ERGO_MIN(mention.candidates.count, ERGO_MAX_CANDIDATES);
    ERGO_PUSH(arena, &q->mentions, mention);
}

static bool has_content(const ergo_question *q, ergo_place place)
{
    for (size_t i = place.first; i < place.end; i++) {
        const ergo_word *word = &q->words.items[i];
        if (!(ergo_is_stop_word(word->folded) || ergo_word_is(word->folded, ERGO_WORD_EACH)) ||
            ergo_word_set_has(q->quoted, i) ||
            (word->capital && i && strcmp(word->folded, "i") != 0))
            return true;
    }
    return false;
}

/* Elsewhere, CA may be California and FRA an airport. */
static bool is_only_country(const ergo_graph *graph, uint32_t term)
{
    bool all = ergo_graph_kind(graph, term) == ERGO_STRING;
    ERGO_EACH_ROLE (edges, graph, term)
        all &= ergo_phrase_has(ergo_graph_relation(graph, edges.role)->caption.label,
                               ERGO_WORD_COUNTRY_COLUMN);
    return all;
}

/* `names` are separated by "|", or NULL. */
static void add_names(ergo_arena *arena, const ergo_question *q, ergo_mention *mention,
                      const char *names, bool are_countries)
{
    for (size_t size; names && *names; names += size + (names[size] != '\0')) {
        const ergo_words words = ergo_words_split(arena, names, size = strcspn(names, "|"));
        const ergo_postings found = look_up(&q->graph->by_phrase, words.items, words.count);
        for (size_t i = 0; i < found.count; i++) {
            const uint32_t term = q->graph->names.items[found.items[i].name].term;
            if (!are_countries || is_only_country(q->graph, term))
                add_candidate(arena, mention, term, ERGO_VARIANT);
        }
    }
}

/* "French" for France or for FR, and "women" for F. */
static void add_other_names(ergo_arena *arena, const ergo_question *q, ergo_mention *mention)
{
    const ergo_word *words = q->words.items + mention->place.first;
    const size_t count = mention->place.end - mention->place.first;
    const char *names = ergo_other_names(words, count);
    const char *name = names ? names : q->request.question + words->start;
    const size_t size = names ? strcspn(names, "|") : words[count - 1].end - words->start;
    add_names(arena, q, mention, names, false);
    add_names(arena, q, mention, ergo_country_codes(name, size), true);
}

/* "Sale 17", in a table too large for each row to have its name in the index. */
static void add_numbered_rows(ergo_arena *arena, const ergo_question *q, ergo_mention *mention)
{
    const ergo_place place = mention->place;
    ERGO_EACH (table, q->graph->packed.tables) {
        const uint32_t row = ergo_find_numbered_row(
            arena, q->graph, table, q->words.items + place.first, place.end - place.first);
        if (row != ERGO_NONE)
            add_candidate(
                arena, mention, row,
                whole_name_fit(arena, q, place, ergo_graph_term(q->graph, row).label, false));
    }
}

/* Look up each run of `words`. With `corrected` set, only runs that hold one of those words. */
static void link_whole_names(ergo_arena *arena, ergo_question *q, const ergo_word *words,
                             ergo_word_set corrected)
{
    for (uint32_t first = 0; first < q->words.count && q->mentions.count < MAX_RUNS; first++)
        for (uint32_t end = first + 1; end <= ERGO_MIN(q->words.count, first + MAX_NAME_WORDS);
             end++) {
            ergo_mention mention = {.place = {.first = first, .end = end}};
            const ergo_word_set span = ergo_place_words(mention.place);
            /* One lower-case word is too little to correct on. */
            if (corrected && (!(span & corrected) || (end == first + 1 && !(span & q->names) &&
                                                      strlen(words[first].folded) < 8)))
                continue;
            const ergo_postings found = look_up(&q->graph->by_phrase, words + first, end - first);
            if (!corrected)
                add_numbered_rows(arena, q, &mention);
            if ((!found.count && !mention.candidates.count && end > first + MAX_OTHER_NAME_WORDS) ||
                !has_content(q, mention.place))
                continue;
            if (!corrected && end <= first + MAX_OTHER_NAME_WORDS)
                add_other_names(arena, q, &mention);
            for (size_t i = 0; i < found.count; i++) {
                const ergo_name *name = &q->graph->names.items[found.items[i].name];
                add_candidate(arena, &mention, name->term,
                              corrected
                                  ? ERGO_MISSPELT
                                  : whole_name_fit(arena, q, mention.place,
                                                   ergo_names_text(&q->graph->texts, name->text),
                                                   name->alias));
            }
            add_mention(arena, q, mention);
        }
}

static ergo_word_set linked_words(const ergo_question *q, ergo_fit worst, size_t least_words)
{
    ergo_word_set linked = 0;
    for (size_t i = 0; i < q->mentions.count; i++) {
        const ergo_mention *mention = &q->mentions.items[i];
        if (mention->candidates.items[0].fit <= worst &&
            mention->place.end - mention->place.first >= least_words)
            linked |= ergo_place_words(mention->place);
    }
    return linked;
}

/* For a word that is in no name, the word of one that it is surely a slip for; else NULL. */
static const char *correction(const ergo_graph *graph, const char *word)
{
    char singular[ERGO_SINGULAR_BYTES];
    const size_t size = ergo_word_singular(word, singular);
    if (size < 5 || strpbrk(word, "0123456789") || ergo_is_stop_word(word) ||
        ergo_names_find(&graph->vocabulary, singular, size) != ERGO_NONE)
        return NULL;
    const char *nearest = ergo_graph_nearest_word(graph, singular, 1);
    return nearest && ergo_is_slip(singular, nearest) ? nearest : NULL;
}

static bool name_contains(ergo_arena *arena, const ergo_graph *graph, const ergo_name *name,
                          const ergo_word *words, size_t count)
{
    const ergo_words all = name_words(arena, graph, name);
    const uint64_t key = ergo_phrase_key(words, count);
    for (size_t i = 0; i + count <= all.count; i++)
        if (ergo_phrase_key(all.items + i, count) == key)
            return true;
    return false;
}

/* "Spielberg", "Best Picture": the words as a piece of longer names. */
static bool link_part(ergo_arena *arena, ergo_question *q, const ergo_word *words, ergo_place place,
                      ergo_fit fit)
{
    ergo_postings rarest = {.count = SIZE_MAX};
    for (size_t i = place.first; i < place.end; i++) {
        const ergo_postings found = look_up(&q->graph->by_word, words + i, 1);
        if (!ergo_is_stop_word(words[i].folded) && found.count < rarest.count)
            rarest = found;
    }
    if (rarest.count > MAX_PARTIAL_NAMES)
        return false;
    ergo_mention mention = {.place = place};
    const size_t count = place.end - place.first;
    for (size_t i = 0; i < rarest.count; i++) {
        const ergo_name *name = &q->graph->names.items[rarest.items[i].name];
        if (count == 1 || name_contains(arena, q->graph, name, words + place.first, count))
            add_candidate(arena, &mention, name->term, fit);
    }
    if (!(ergo_place_words(place) & q->names) && mention.candidates.count > MAX_LOWER_CASE_PARTIALS)
        return false;
    add_mention(arena, q, mention);
    return mention.candidates.count > 0;
}

/* Longest first, over words that no whole name explains. "Steven Zorblax" may link "Steven", but
 * its other word stays unexplained, so no reading is accepted. */
static void link_parts(ergo_arena *arena, ergo_question *q, const ergo_word *words,
                       ergo_word_set corrected)
{
    enum { MAX_PART_WORDS = 6 };
    ergo_word_set linked = linked_words(q, ERGO_MISSPELT, 1);
    const ergo_word_set in_long_names = linked_words(q, ERGO_MISSPELT, 2);
    for (uint32_t count = MAX_PART_WORDS; count; count--)
        for (uint32_t first = 0; first + count <= q->words.count; first++) {
            const ergo_place place = {.first = first, .end = first + count};
            const ergo_word_set span = ergo_place_words(place);
            const bool named = span & q->names;
            const bool fresh = span & ~linked || (count > 1 && named && span & ~in_long_names);
            if (!fresh || ergo_is_stop_word(words[first].folded) ||
                ergo_is_stop_word(words[place.end - 1].folded) || (span & corrected && !named) ||
                (count == 1 &&
                 (*words[first].folded <= '9' || (!named && strlen(words[first].folded) < 4))))
                continue;
            if (link_part(arena, q, words, place, span & corrected ? ERGO_MISSPELT : ERGO_PARTIAL))
                linked |= span;
        }
}

static ergo_status apply_pin(ergo_arena *arena, ergo_question *q, size_t index, ergo_error *err)
{
    const ergo_pin *pin = &q->request.pins[index];
    uint32_t term = ergo_graph_find(q->graph, arena, ERGO_NODE, pin->id);
    if (term == ERGO_NONE)
        term = ergo_graph_find(q->graph, arena, ERGO_STRING, pin->id);
    if (term == ERGO_NONE)
        return ergo_fail_at(err, ERGO_INVALID, ergo_arena_format(arena, "/pins/%zu/id", index),
                            "pins[%zu].id is \"%.120s\", which is not in the graph", index,
                            pin->id);
    const ergo_words words = ergo_words_split(arena, pin->text, strnlen(pin->text, 1024));
    const uint64_t key = ergo_phrase_key(words.items, words.count);
    const size_t before = q->mentions.count;
    for (uint32_t i = 0; words.count && i + words.count <= q->words.count; i++)
        if (ergo_phrase_key(q->words.items + i, words.count) == key) {
            ergo_mention mention = {.place = {i, i + (uint32_t)words.count, 0, 0}, .pinned = true};
            add_candidate(arena, &mention, term, ERGO_EXACT);
            add_mention(arena, q, mention);
            q->names |= ergo_place_words(mention.place);
        }
    if (q->mentions.count == before && !arena->failed)
        return ergo_fail_at(err, ERGO_INVALID, ergo_arena_format(arena, "/pins/%zu/text", index),
                            "pins[%zu].text is \"%.120s\", which is not in the question", index,
                            pin->text);
    return ERGO_OK;
}

static int strength(const ergo_question *q, const ergo_mention *mention)
{
    const int words = (int)(mention->place.end - mention->place.first);
    return 1000 * mention->pinned + (ergo_place_words(mention->place) & q->names ? 100 : 0) +
           3 * words - (int)mention->candidates.items[0].fit;
}

/* Whether `outer` makes `inner` pointless. "the Alien" does not hide "Alien", which fits better. */
static bool hides(const ergo_question *q, const ergo_mention *outer, const ergo_mention *inner)
{
    const ergo_word_set a = ergo_place_words(outer->place), b = ergo_place_words(inner->place);
    if (outer->pinned || inner->pinned)
        return !inner->pinned && a & b;
    if (a == b || (a & b) != b)
        return false;
    const ergo_fit fit = outer->candidates.items[0].fit;
    if (fit <= inner->candidates.items[0].fit)
        return true;
    return fit <= ERGO_VARIANT && (!(b & q->names) || a & ~b & q->names);
}

static void keep_strongest(ergo_question *q)
{
    ergo_mention kept[ERGO_MAX_MENTIONS];
    size_t count = 0;
    for (size_t i = 0; i < q->mentions.count; i++) {
        const ergo_mention *mention = &q->mentions.items[i];
        bool hidden = false;
        for (size_t j = 0; j < q->mentions.count; j++)
            hidden |= hides(q, &q->mentions.items[j], mention);
        if (hidden)
            continue;
        size_t at = count;
        for (; at && strength(q, &kept[at - 1]) < strength(q, mention); at--)
            if (at < ERGO_MAX_MENTIONS)
                kept[at] = kept[at - 1];
        if (at < ERGO_MAX_MENTIONS)
            kept[at] = *mention;
        count = ERGO_MIN(count + 1, ERGO_MAX_MENTIONS);
    }
    for (size_t i = 0; i < count; i++)
        q->mentions.items[i] = kept[i];
    q->mentions.count = count;
}

ergo_status ergo_link_mentions(ergo_arena *arena, ergo_question *q, ergo_error *err)
{
    link_whole_names(arena, q, q->words.items, 0);
    ergo_link_taught_values(arena, q);
    q->names = capitalised_words(q, linked_words(q, ERGO_EXACT, 1)) | q->quoted;

    ergo_word words[ERGO_MAX_WORDS];
    ergo_word_set corrected = 0;
    for (size_t i = 0; i < q->words.count; i++) {
        words[i] = q->words.items[i];
        const char *nearest = correction(q->graph, words[i].folded);
        if (nearest) {
            words[i].folded = nearest;
            corrected |= ergo_word_span(i, i + 1);
        }
    }
    if (corrected)
        link_whole_names(arena, q, words, corrected);
    link_parts(arena, q, words, corrected);
    for (size_t i = 0; i < q->request.n_pins; i++)
        ERGO_TRY(apply_pin(arena, q, i, err));
    keep_strongest(q);
    return ergo_arena_check(arena, err);
}
