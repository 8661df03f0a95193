#include "core/logic/uses.h"

#include <math.h>

#include "core/base/utf8.h"
#include "core/logic/numerals.h"
#include "core/logic/synonyms.h"

enum { MAX_COST = 7, UNLISTED_COST = 8, NOUN_OF_VERB_COST = 4 };

static bool ends_with(const char *text, const char *ending)
{
    const size_t size = strlen(text), cut = strlen(ending);
    return size > cut + 1 && strcmp(text + size - cut, ending) == 0;
}

static void add_use(ergo_lexeme *word, ergo_part_of_speech part, const char *lemma, unsigned form,
                    int cost)
{
    if (word->n_uses < ERGO_MAX_USES)
        word->uses[word->n_uses++] = (ergo_word_use){part, lemma, form, cost};
}

/* For a word that WordNet lacks: "wumpus" of "wumpuses". NULL if it looks like no plural. */
static const char *guess_singular(ergo_arena *arena, const char *text)
{
    const int size = (int)strlen(text);
    if (size < 4 || !ends_with(text, "s") || ends_with(text, "ss") || ends_with(text, "us"))
        return NULL;
    if (ends_with(text, "ies"))
        return ergo_arena_format(arena, "%.*sy", size - 3, text);
    const bool es = ends_with(text, "uses") || ends_with(text, "sses") || ends_with(text, "xes") ||
                    ends_with(text, "ches") || ends_with(text, "shes");
    return ergo_arena_format(arena, "%.*s", size - 1 - es, text);
}

static unsigned inflected_form(const char *text)
{
    if (ends_with(text, "ing"))
        return ERGO_FORM_ING;
    return ends_with(text, "s") ? ERGO_FORM_SINGULAR : ERGO_FORM_FINITE | ERGO_FORM_PARTICIPLE;
}

static void add_nouns(ergo_arena *arena, ergo_lexeme *word)
{
    const char *text = word->text, *singular = ergo_wordnet_lemma(arena, text, ERGO_NOUN);
    if (ergo_word_is(text, ERGO_WORD_HAS_OR_HAVE))
        return;
    const bool listed = ergo_wordnet_has(text, ERGO_NOUN);
    /* "data" and "news" are commoner than what they might be plurals of. */
    if (singular && (strcmp(singular, text) == 0 || (word->capital && strlen(singular) < 3) ||
                     (listed && ergo_wordnet_count(text, ERGO_NOUN) >
                                    4 * (ergo_wordnet_count(singular, ERGO_NOUN) + 1))))
        singular = NULL;
    if (singular)
        add_use(word, ERGO_NOUN, singular, ERGO_FORM_PLURAL, 0);
    else if (listed)
        add_use(word, ERGO_NOUN, text,
                ergo_word_is(text, ERGO_WORD_PLURAL_ALSO) || ends_with(text, "s")
                    ? ERGO_FORM_FINITE &
                          ~(ends_with(text, "ss") || ends_with(text, "us") ? ERGO_FORM_PLURAL : 0u)
                    : ERGO_FORM_SINGULAR,
                0);
}

static void add_verbs(ergo_arena *arena, ergo_lexeme *word)
{
    const char *text = word->text, *lemma = ergo_wordnet_lemma(arena, text, ERGO_VERB);
    const bool listed = ergo_wordnet_has(text, ERGO_VERB);
    /* "feed" and "need" are no forms of "fee" and "nee". */
    if (lemma && strcmp(lemma, text) != 0 && !(listed && ends_with(text, "eed")))
        add_use(word, ERGO_VERB, lemma, inflected_form(text), 0);
    if (listed)
        add_use(word, ERGO_VERB, text,
                ERGO_FORM_PLURAL | ERGO_FORM_BASE |
                    (ergo_word_is(text, ERGO_WORD_PARTICIPLE_AS_BASE)
                         ? ERGO_FORM_SINGULAR | ERGO_FORM_PARTICIPLE
                         : 0u),
                0);
}

static void add_listed(ergo_arena *arena, ergo_lexeme *word)
{
    const char *text = word->text;
    add_nouns(arena, word);
    add_verbs(arena, word);
    /* "locked" is taken as a participle, so that it meets "locks". */
    const ergo_word_use *verb = ergo_use_as(word, ERGO_VERB);
    const bool inflected = verb && strcmp(verb->lemma, text) != 0;
    if (ergo_wordnet_has(text, ERGO_ADJECTIVE) && !(inflected && !ends_with(text, "s")))
        add_use(word, ERGO_ADJECTIVE, text, 0, 0);
    if (ergo_word_is(text, ERGO_WORD_PLAIN_ADVERB) ||
        (ends_with(text, "ly") && ergo_wordnet_has(text, ERGO_ADVERB)))
        add_use(word, ERGO_ADVERB, text,
                ends_with(text, "ly") || ergo_lexeme_is(word, "often") ? ERGO_FORM_BASE : 0, 0);
    double counts[ERGO_MAX_USES], most = 0;
    for (size_t i = 0; i < word->n_uses; i++) {
        counts[i] = 2.0 + ergo_wordnet_count(word->uses[i].lemma, word->uses[i].part);
        most = fmax(most, counts[i]);
    }
    /* What can be an adjective is one before a noun and after "is", so that the two always agree.
     */
    for (size_t i = 0; i < word->n_uses; i++)
        word->uses[i].cost = (int)fmin(word->uses[i].part == ERGO_ADJECTIVE ? 1 : MAX_COST,
                                       round(log2(most / counts[i])));
    for (size_t i = 0; i < word->n_uses; i++)
        if (word->uses[i].part == ERGO_NOUN)
            word->uses[i].lemma = ergo_usual_noun(arena, word->uses[i].lemma);
    if (verb && !ergo_use_as(word, ERGO_NOUN) && ends_with(text, "ing"))
        add_use(word, ERGO_NOUN, text, ERGO_FORM_SINGULAR, UNLISTED_COST);
    /* WordNet has "download" and "repaint" as verbs alone. */
    else if (word->n_uses == 1 && verb && !(verb->form & ERGO_FORM_PARTICIPLE) &&
             !ergo_wordnet_count(verb->lemma, ERGO_VERB))
        add_use(word, ERGO_NOUN, verb->lemma, inflected ? ERGO_FORM_PLURAL : ERGO_FORM_SINGULAR,
                NOUN_OF_VERB_COST);
    if (inflected && ends_with(text, "ed") && ergo_wordnet_has(text, ERGO_ADJECTIVE))
        add_use(word, ERGO_ADJECTIVE, text, 0, UNLISTED_COST);
}

static void add_guessed(ergo_arena *arena, ergo_lexeme *word)
{
    const char *text = word->text, *singular = guess_singular(arena, text);
    const int size = (int)strlen(text);
    add_use(word, ERGO_NOUN, singular ? singular : text,
            singular ? ERGO_FORM_PLURAL : ERGO_FORM_SINGULAR, 1);
    add_use(word, ERGO_ADJECTIVE, text, 0, singular ? 4 : strchr(text, '-') ? 0 : 2);
    if (singular)
        add_use(word, ERGO_VERB, singular, ERGO_FORM_SINGULAR, 4);
    else if (ends_with(text, "ed"))
        add_use(word, ERGO_VERB, ergo_arena_format(arena, "%.*s", size - 2, text),
                inflected_form(text), 2);
    else
        add_use(word, ERGO_VERB, text, ERGO_FORM_PLURAL | ERGO_FORM_BASE, 5);
}

bool ergo_text_has_word(const char *passage, const char *word, bool any_case)
{
    const size_t size = strlen(word);
    for (const char *at = passage;
         size && (at = any_case ? strcasestr(at, word) : strstr(at, word)); at++)
        if ((at == passage || !ergo_is_alnum(at[-1])) && !ergo_is_alnum(at[size]))
            return true;
    return false;
}

/* A capital makes a name likely, and within a sentence it rules a verb out. */
static void add_name(ergo_lexeme *word, const char *passage)
{
    const ergo_word_use *noun = ergo_use_as(word, ERGO_NOUN);
    const bool plural = noun && noun->form == ERGO_FORM_PLURAL;
    const bool common =
        ergo_text_has_word(passage, word->text, false) ||
        (plural &&
         (ergo_text_has_word(passage, noun->lemma, true) ||
          (ergo_wordnet_has(noun->lemma, ERGO_NOUN) && !ergo_wordnet_has(word->text, ERGO_NOUN))));
    const bool unlisted = !noun || noun->cost == UNLISTED_COST;
    for (size_t i = 0; i < word->n_uses; i++) {
        ergo_word_use *use = &word->uses[i];
        if (use->part != ERGO_NOUN)
            use->cost += word->opens ? 0 : use->part == ERGO_ADJECTIVE ? 1 : 2 * UNLISTED_COST;
        else if (plural && !common)
            use->cost = 3;
        else
            use->cost = word->opens ? ERGO_MIN(use->cost, unlisted ? 5 : 2) : 0;
    }
    if (!noun || plural)
        add_use(word, ERGO_NOUN, word->text, ERGO_FORM_SINGULAR,
                common || (word->opens && !plural) ? 5 : 0);
}

/* The "Overtime" that opens a sentence is no name, if it has no capital anywhere else. */
static bool is_only_opening_capital(const ergo_lexeme *word, const char *passage)
{
    const ergo_word_use *noun = ergo_use_as(word, ERGO_NOUN);
    if (!word->opens || !noun || noun->form != ERGO_FORM_SINGULAR || strlen(word->text) < 3 ||
        !ergo_text_has_word(passage, word->text, false) ||
        ergo_word_is(word->text, ERGO_WORD_NAME_OF_MAN) ||
        ergo_word_is(word->text, ERGO_WORD_NAME_OF_WOMAN))
        return false;
    for (const char *at = passage; (at = strstr(at, word->written)); at++)
        if (at > passage + 1 && at[-1] == ' ' && !strchr(".?!:", at[-2]))
            return false;
    return true;
}

static void find_degree(ergo_arena *arena, ergo_lexeme *word)
{
    const ergo_degree_form form = ergo_word_degree(word->text).form;
    const bool er = ends_with(word->text, "er") || form == ERGO_COMPARATIVE;
    if (er || ends_with(word->text, "st"))
        word->plain = ergo_wordnet_lemma(arena, word->text, ERGO_ADJECTIVE);
    if (form >= ERGO_COMPARATIVE && ergo_word_degree(word->text).dimension == ERGO_DIMENSION_AGE &&
        !word->plain)
        word->plain = "old"; /* "eldest" */
    if (word->plain && strcmp(word->plain, word->text) != 0)
        word->degree = er ? ERGO_COMPARATIVE : ERGO_SUPERLATIVE;
    if (word->degree && !word->n_uses)
        add_use(word, ERGO_ADJECTIVE, word->text, 0, 2);
}

void ergo_uses_find(ergo_arena *arena, ergo_lexeme *word, const char *passage)
{
    size_t at = 0;
    if (word->is_number && word->opens && !word->unit && ergo_is_digit(*word->text))
        add_use(word, ERGO_NOUN, word->text, ERGO_FORM_SINGULAR, MAX_COST);
    if (ergo_lexeme_is(word, "one") && !word->opens)
        add_use(word, ERGO_NOUN, "one", ERGO_FORM_SINGULAR, 2);
    if (word->is_number || !ergo_is_alnum(ergo_utf8_next(word->text, strlen(word->text), &at)))
        return;
    if (ergo_word_is(word->text, ERGO_WORD_STRUCTURAL)) {
        /* "Plan A" and "Will" are names, but the "A" and "Will" that open a sentence seldom are. */
        const bool may_name = ergo_lexeme_is(word, "a") || ergo_lexeme_is(word, "will") ||
                              ergo_lexeme_is(word, "may") || strcmp(word->written, "US") == 0;
        if (ergo_word_is(word->text, ERGO_WORD_FORM_OF_DO))
            add_use(word, ERGO_VERB, "do", ERGO_FORM_FINITE | ERGO_FORM_BASE, 5);
        if (ergo_lexeme_is(word, "other") || ergo_lexeme_is(word, "even"))
            add_use(word, ERGO_ADJECTIVE, word->text, 0, 1);
        if (ergo_lexeme_is(word, "longer")) {
            word->degree = ERGO_COMPARATIVE;
            word->plain = "long";
        }
        if (ergo_lexeme_is(word, "will") && !word->capital)
            add_use(word, ERGO_NOUN, "will", ERGO_FORM_SINGULAR, 5);
        if (word->capital && may_name)
            add_use(word, ERGO_NOUN, word->text,
                    word->text[1] ? ERGO_FORM_SINGULAR : ERGO_FORM_FINITE, word->opens ? 6 : 0);
        return;
    }
    add_listed(arena, word);
    find_degree(arena, word);
    const bool listed = word->n_uses > 0;
    if (!listed)
        add_guessed(arena, word);
    if (word->capital && !listed && !strchr(word->text, '-'))
        word->n_uses = 1;
    double scale = 1;
    if (strlen(word->text) <= 3 && ergo_unit_convert(word->text, &scale) != word->text &&
        word->n_uses && word->uses->part == ERGO_NOUN && !ergo_lexeme_is(word, "day"))
        word->uses->form = ERGO_FORM_FINITE; /* "5 kg" */
    word->capital &= !is_only_opening_capital(word, passage);
    if (word->capital)
        add_name(word, passage);
    /* The letters of "All A are B" are classes. */
    if (word->capital && !word->text[1]) {
        word->n_uses = 0;
        add_use(word, ERGO_NOUN, word->text, ERGO_FORM_FINITE, 0);
    }
}

const ergo_word_use *ergo_use_as(const ergo_lexeme *word, ergo_part_of_speech part)
{
    const ergo_word_use *best = NULL;
    for (const ergo_word_use *use = word->uses; use < word->uses + word->n_uses; use++)
        if ((use->part == part || part == ERGO_PARTS) && (!best || use->cost < best->cost))
            best = use;
    return best;
}

const char *ergo_likeliest_lemma(const ergo_lexeme *word)
{
    const ergo_word_use *use = ergo_use_as(word, ERGO_PARTS);
    return use ? use->lemma : word->text;
}
