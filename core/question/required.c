#include "core/question/required.h"

#include <string.h>

#include "core/base/utf8.h"
#include "core/english/other_names.h"

static ergo_word_set beyond_format_1(const ergo_question *q, ergo_word_set things)
{
    const ergo_cues *cues = &q->cues;
    const ergo_word_set superlatives = ergo_ranking_words(cues);
    ergo_word_set found =
        ergo_words_in(q, "not no never without except excluding neither nor or average "
                         "sum median combined per percentage than");
    found |= ergo_words_in(q, "second third fourth fifth") &
             (superlatives >> 1 | ergo_occurrences(q, "the") << 1 |
              ergo_after(ergo_occurrences(q, "s"), ergo_words_in(q, "second third")));
    found |= ergo_after(ergo_words_in(q, "for by in of does did"), ergo_occurrences(q, "each")) &
             ~(ergo_occurrences(q, "other") >> 1);
    if (!cues->count)
        found |= ergo_occurrences(q, "total");
    for (size_t i = 0; i < q->words.count; i++)
        if (strstr(q->words.items[i].folded, "n't"))
            found |= ergo_word_span(i, i + 1);
    found &= ~ergo_after(ergo_occurrences(q, "other"), ergo_occurrences(q, "than"));
    /* "The most films" needs a count for each member. */
    found |= ergo_words_in(q, "most fewest least") & superlatives & things >> 1;
    /* A yes-or-no question, which "do you know who..." is not. */
    if (!ergo_words_in(q, "who whom whose what which when where how you there"))
        found |= ergo_words_in(q, "is are was were do does did has have had") & 1;
    return found;
}

/* Lower-case words that may be names, or that nothing shows to be about this graph at all. */
static ergo_word_set doubtful_words(const ergo_question *q, ergo_word_set in_labels)
{
    const ergo_cues *cues = &q->cues;
    const size_t last = q->words.count - 1;
    const char *word = q->words.items[last].folded;
    if (!in_labels && !cues->count && !(cues->greatest | cues->least | cues->about_time) &&
        !q->numbers.count && !ergo_words_in(q, "what which who list show name give find all every"))
        return ergo_word_span(0, q->words.count);
    const bool ordinary =
        ergo_is_stop_word(word) || word[strlen(word) - 1] == 's' ||
        ergo_word_in(word, "total common general order length size time age name");
    return ordinary ? 0
                    : ergo_words_in(q, "from by in at with") << 1 & ergo_word_span(last, last + 1);
}

/* Capitals that name nothing: "Dr", a unit after a number, an abbreviation that is not linked. */
static ergo_word_set idle_capitals(const ergo_question *q)
{
    ergo_word_set idle = ergo_words_of(q, ERGO_WORD_IDLE_CAPITAL);
    const ergo_word_set linkable = ergo_linkable_words(q);
    for (size_t i = 0; i < q->words.count; i++) {
        const ergo_word *word = &q->words.items[i];
        const size_t capitals =
            strspn(q->request.question + word->start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        const bool is_short = word->end - word->start <= 4 && !ergo_word_set_has(linkable, i);
        if (is_short && (capitals > 1 || (i && ergo_is_digit(*word[-1].folded))) &&
            !ergo_is_digit(*word->folded) && !strpbrk(word->folded, "0123456789"))
            idle |= ergo_word_span(i, i + 1);
    }
    return idle;
}

/* Lower-case words that are surely names: countries, their peoples, and the like. */
static ergo_word_set known_names(const ergo_question *q)
{
    ergo_word_set found = 0;
    for (size_t i = 0; i < q->words.count; i++)
        if (!ergo_is_stop_word(q->words.items[i].folded) && ergo_other_names(&q->words.items[i], 1))
            found |= ergo_word_span(i, i + 1);
    return found;
}

/* "At least one" is met by having any. */
static bool is_required(const ergo_question *q, const ergo_number *n)
{
    if (q->format > 1 && n->high == 1 && n->hint == ERGO_AT_LEAST)
        return false;
    return n->hint_words ||
           (n->is_place && ergo_place_words(n->place) << 1 & q->cues.of[ERGO_CUE_RANK]);
}

void ergo_find_required(ergo_question *q, ergo_word_set split_up)
{
    ergo_word_set amounts = 0, things = ergo_matched_words(q->classes.items, q->classes.count),
                  in_aliases = 0;
    for (size_t i = 0; i < q->relations.count; i++) {
        const ergo_label *label = &q->relations.items[i];
        *(q->graph->relations.items[label->index].ordered ? &amounts : &things) |= label->matches;
        in_aliases |= label->alias_matches;
    }
    const ergo_word_set in_labels = amounts | things, ranking = ergo_ranking_words(&q->cues);
    ergo_word_set taken = q->names;
    for (size_t i = 0; i < q->numbers.count; i++)
        taken |= q->numbers.items[i].hint_words;
    q->unsupported = (q->format == 1 ? beyond_format_1(q, things & ~amounts)
                                     : ergo_words_of(q, ERGO_WORD_UNSUPPORTED)) &
                     ~taken;
    q->required = q->unsupported | (q->format == 1 ? 0 : known_names(q) & ~ergo_linkable_words(q));
    for (size_t i = 0; i < q->words.count; i++) {
        const char *word = q->words.items[i].folded;
        if ((ergo_word_set_has(q->names, i) && !ergo_is_stop_word(word)) || ergo_is_digit(*word))
            q->required |= ergo_word_span(i, i + 1);
        if (strlen(word) > 5 && strcmp(word + strlen(word) - 3, "est") == 0)
            q->cues.superlatives |= ergo_word_span(i, i + 1) & ranking & ~in_labels;
    }
    for (size_t i = 0; i < q->numbers.count; i++)
        if (is_required(q, &q->numbers.items[i]))
            q->required |= ergo_place_words(q->numbers.items[i].place);
    q->required &= ~in_labels; /* "IMDb rating", "average speed" */
    q->cues.binding &= q->format == 1 ? 0 : ~in_labels;
    if (q->format > 1)
        q->required &= ~idle_capitals(q) & ~in_aliases;
    for (size_t i = 0; i < q->mentions.count; i++)
        if (q->mentions.items[i].pinned)
            q->required |= ergo_place_words(q->mentions.items[i].place);
    if (q->format == 1) /* Later ones learn to refuse such words. */
        q->rare = (split_up | doubtful_words(q, in_labels)) & ~(in_labels | in_aliases | ranking);
}
