/* General English that points to an operation: superlatives, counting, and what ergo lacks;
 * and from those, the words that a reading may not pass over. */
#include <string.h>

#include "core/ask/question.h"
#include "core/base/utf8.h"

static ergo_word_set words_in(const ergo_question *q, const char *list)
{
    ergo_word_set found = 0;
    for (size_t i = 0; i < q->words.count; i++)
        if (ergo_word_in(q->words.items[i].folded, list))
            found |= ergo_word_span(i, i + 1);
    return found;
}

/* Words of the second list that come straight after a word of the first. */
static ergo_word_set pairs_in(const ergo_question *q, const char *first, const char *second)
{
    return words_in(q, first) << 1 & words_in(q, second);
}

static ergo_word_set unsupported_words(const ergo_question *q)
{
    const ergo_cues *cues = &q->cues;
    const ergo_word_set superlatives = ergo_ranking_words(cues);
    ergo_word_set found =
        words_in(q, "not no never without except excluding neither nor or average "
                    "sum median combined per percentage than");
    found |= words_in(q, "second third fourth fifth") &
             (superlatives >> 1 | words_in(q, "the") << 1 | pairs_in(q, "s", "second third"));
    found |= pairs_in(q, "for by in of does did", "each") & ~(words_in(q, "other") >> 1);
    if (!cues->count)
        found |= words_in(q, "total");
    for (size_t i = 0; i < q->words.count; i++)
        if (strstr(q->words.items[i].folded, "n't"))
            found |= ergo_word_span(i, i + 1);
    found &= ~pairs_in(q, "other", "than");
    /* A yes-or-no question, which "do you know who..." is not. */
    if (!words_in(q, "who whom whose what which when where how you there"))
        found |= words_in(q, "is are was were do does did has have had") & 1;
    return found;
}

void ergo_find_cues(ergo_question *q)
{
    ergo_word_set taken = q->names;
    for (size_t i = 0; i < q->numbers.count; i++)
        taken |= q->numbers.items[i].hint_words;
    q->cues = (ergo_cues){
        .greatest = words_in(q, "most highest largest biggest greatest longest tallest heaviest "
                                "widest deepest fastest thickest richest priciest best top maximum "
                                "latest last newest final lengthiest busiest") &
                    ~taken,
        .least = words_in(q, "least fewest lowest smallest shortest lightest narrowest shallowest "
                             "slowest thinnest poorest cheapest worst minimum first earliest debut "
                             "briefest") &
                 ~taken,
        .oldest = words_in(q, "oldest eldest") & ~taken,
        .youngest = words_in(q, "youngest") & ~taken,
        .about_time = words_in(q, "first earliest debut latest last newest final recent recently "
                                  "oldest eldest youngest") &
                      ~taken,
        .count = pairs_in(q, "how", "many") || pairs_in(q, "number", "of") ||
                 words_in(q, "count") & ~taken,
        .others = words_in(q, "other else also co same share shares shared another besides "
                              "alongside fellow opposite costar costars costarred") &
                  ~taken,
        .who = words_in(q, "who whom who's") & 3,
        .when = words_in(q, "when") & ~taken || pairs_in(q, "what which", "year years date"),
        .where = words_in(q, "where where's") & ~taken,
    };
    q->unsupported = unsupported_words(q) & ~taken;
}

/* Lower-case words that may be names, or that nothing shows to be about this graph at all. */
static ergo_word_set doubtful_words(const ergo_question *q, ergo_word_set in_labels)
{
    const ergo_cues *cues = &q->cues;
    const size_t last = q->words.count - 1;
    const char *word = q->words.items[last].folded;
    if (!in_labels && !cues->count && !(cues->greatest | cues->least | cues->about_time) &&
        !q->numbers.count && !words_in(q, "what which who list show name give find all every"))
        return ergo_word_span(0, q->words.count);
    const bool ordinary =
        ergo_is_stop_word(word) || word[strlen(word) - 1] == 's' ||
        ergo_word_in(word, "total common general order length size time age name");
    return ordinary ? 0 : words_in(q, "from by in at with") << 1 & ergo_word_span(last, last + 1);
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
    /* "The most films" needs a count for each member. */
    q->unsupported |= words_in(q, "most fewest least") & ranking & (things & ~amounts) >> 1;
    q->required = q->unsupported;
    for (size_t i = 0; i < q->words.count; i++) {
        const char *word = q->words.items[i].folded;
        if ((ergo_word_set_has(q->names, i) && !ergo_is_stop_word(word)) || ergo_is_digit(*word))
            q->required |= ergo_word_span(i, i + 1);
        if (strlen(word) > 5 && strcmp(word + strlen(word) - 3, "est") == 0)
            q->cues.superlatives |= ergo_word_span(i, i + 1) & ranking & ~in_labels;
    }
    for (size_t i = 0; i < q->numbers.count; i++)
        if (q->numbers.items[i].hint_words)
            q->required |= ergo_place_words(q->numbers.items[i].place);
    q->required &= ~in_labels; /* "IMDb rating", "average speed" */
    for (size_t i = 0; i < q->mentions.count; i++)
        if (q->mentions.items[i].pinned)
            q->required |= ergo_place_words(q->mentions.items[i].place);
    q->rare = (split_up | doubtful_words(q, in_labels)) & ~(in_labels | in_aliases | ranking);
}
