/* General English that points to an operation. */
#include <string.h>

#include "core/question/question.h"

static ergo_word_set contractions(const ergo_question *q)
{
    ergo_word_set found =
        ergo_words_in(q, "isnt arent wasnt werent dont doesnt didnt hasnt havent cant wont");
    for (size_t i = 0; i < q->words.count; i++)
        if (strstr(q->words.items[i].folded, "n't"))
            found |= ergo_word_span(i, i + 1);
    return found;
}

/* Those that deny a condition, and not "not only", "or not", "no. 5" or "I don't remember". */
static ergo_word_set denials(const ergo_question *q)
{
    const ergo_word_set idle =
        ergo_words_in(
            q, "only just sure know remember recall think matter mind care of worries rush") >>
            1 |
        ergo_words_in(q, "or") << 1 | (ergo_words_in(q, "i i'm") << 1 & ~ergo_words_in(q, "never"));
    ergo_word_set found = ergo_words_in(q, "not no never without except excluding neither nor");
    for (size_t i = 0; i < q->numbers.count; i++)
        found &= ~(ergo_place_words(q->numbers.items[i].place) >> 1);
    return (found | contractions(q)) & ~idle;
}

/* Words that start a sentence or a clause. */
static ergo_word_set openings(const ergo_question *q)
{
    ergo_word_set found = 1;
    for (size_t i = 1; i < q->words.count; i++) {
        const char *gap = q->request.question + q->words.items[i - 1].end;
        if (strcspn(gap, ",.?!:;") < q->words.items[i].start - q->words.items[i - 1].end)
            found |= ergo_word_span(i, i + 1);
    }
    return found;
}

static void find_operations(ergo_question *q, ergo_word_set taken)
{
    static const char *const lists[ERGO_CUES] = {
        [ERGO_CUE_NONE] = "",
        [ERGO_CUE_NEGATION] = "none nobody nothing cannot non lack lacks lacking missing besides "
                              "apart aside outside yet exclude bar minus",
        [ERGO_CUE_EITHER] = "or either combined",
        [ERGO_CUE_BOTH] = "both also",
        [ERGO_CUE_THAN] =
            "than above below before after exceed exceeds beat beats predate predates",
        [ERGO_CUE_RANK] = "",
        [ERGO_CUE_COUNT] = "many number count often times",
        [ERGO_CUE_DISTINCT] = "different distinct unique",
        [ERGO_CUE_SUM] = "total totals sum combined altogether overall together add",
        [ERGO_CUE_AVERAGE] = "average averages averaging avg mean typical typically",
        [ERGO_CUE_GROUP] = "each per every most fewest least common commonest frequent frequently "
                           "popular busiest prolific breakdown break",
        [ERGO_CUE_CONTAINS] = "contain contains containing include includes including substring "
                              "string letter word phrase mention mentions mentioning like char "
                              "character search somewhere anywhere",
        [ERGO_CUE_STARTS] = "start starts starting begin begins beginning prefix",
        [ERGO_CUE_ENDS] = "end ends ending suffix",
        [ERGO_CUE_COLUMN] = "and with along plus alongside well showing including each",
        [ERGO_CUE_SORT] =
            "order ordered sort sorted ascending descending alphabetical "
            "alphabetically rank ranked arrange arranged chronological chronologically "
            "increasing decreasing",
        [ERGO_CUE_VERIFY] = "whether if true",
    };
    ergo_word_set *of = q->cues.of;
    for (size_t cue = 0; cue < ERGO_CUES; cue++)
        of[cue] = ergo_words_in(q, lists[cue]);
    const ergo_word_set opens = openings(q), ranking = ergo_ranking_words(&q->cues);
    const ergo_word_set denied = denials(q);
    of[ERGO_CUE_NEGATION] |= denied | ergo_pairs_in(q, "other rather", "than");
    of[ERGO_CUE_CONTAINS] |= ergo_words_in(q, "in") &
                             (ergo_words_in(q, "it them name names title") >> 1 |
                              ergo_pairs_in(q, "in", "its their the his her") >> 1) &
                             (q->quoted << 1 | ergo_words_in(q, "with has have had having") << 2);
    of[ERGO_CUE_COLUMN] |= opens & ~(ergo_word_set)1;
    of[ERGO_CUE_SORT] |= (ergo_words_in(q, "to") & ranking << 1) |
                         (ergo_words_in(q, "first") & (ranking << 1 | ranking << 2));
    of[ERGO_CUE_VERIFY] |=
        opens & ergo_words_in(q, "is are was were do does did has have had can will");
    for (size_t cue = 0; cue < ERGO_CUES; cue++)
        of[cue] &= ~taken;
    const ergo_word_set either =
        ergo_words_in(q, "or") &
        ~(ergo_words_in(q, "more so not no less fewer two equal else") >> 1);
    q->cues.binding = (denied | either | ergo_words_in(q, "average than")) & ~taken;
}

static void find_comparatives(ergo_question *q, ergo_word_set taken)
{
    q->cues.more = ergo_words_in(q, "more greater higher larger bigger longer later newer taller "
                                    "heavier wider deeper better stronger pricier dearer costlier "
                                    "busier hotter further above over after exceed exceeds "
                                    "descending decreasing desc") &
                   ~taken;
    q->cues.less = ergo_words_in(q, "less fewer lower smaller shorter earlier cheaper lighter "
                                    "narrower shallower worse weaker colder closer sooner below "
                                    "under before ascending increasing alphabetical "
                                    "alphabetically") &
                   ~taken;
    q->cues.older = ergo_words_in(q, "older elder") & ~taken;
    q->cues.younger = ergo_words_in(q, "younger") & ~taken;
}

void ergo_find_cues(ergo_question *q)
{
    ergo_word_set taken = q->names;
    for (size_t i = 0; i < q->numbers.count; i++)
        taken |= q->numbers.items[i].hint_words;
    q->cues = (ergo_cues){
        .greatest =
            ergo_words_in(q, "most highest largest biggest greatest longest tallest heaviest "
                             "widest deepest fastest thickest richest priciest best top maximum "
                             "latest last newest final lengthiest busiest") &
            ~taken,
        .least =
            ergo_words_in(q, "least fewest lowest smallest shortest lightest narrowest shallowest "
                             "slowest thinnest poorest cheapest worst minimum first earliest debut "
                             "briefest") &
            ~taken,
        .oldest = ergo_words_in(q, "oldest eldest") & ~taken,
        .youngest = ergo_words_in(q, "youngest") & ~taken,
        .about_time =
            ergo_words_in(q, "first earliest debut latest last newest final recent recently "
                             "oldest eldest youngest") &
            ~taken,
        .count = ergo_pairs_in(q, "how", "many") || ergo_pairs_in(q, "number", "of") ||
                 ergo_words_in(q, "count") & ~taken,
        .others = ergo_words_in(q, "other else also co same share shares shared another besides "
                                   "alongside fellow opposite costar costars costarred") &
                  ~taken,
        .who = ergo_words_in(q, "who whom who's") & 3,
        .when =
            ergo_words_in(q, "when") & ~taken || ergo_pairs_in(q, "what which", "year years date"),
        .where = ergo_words_in(q, "where where's") & ~taken,
    };
    find_operations(q, taken);
    if (q->format > 1) {
        find_comparatives(q, taken);
        q->cues.greatest |=
            ergo_words_in(q, "max dearest costliest strongest hottest warmest furthest "
                             "farthest brightest loudest hardest") &
            ~taken;
        q->cues.least |=
            ergo_words_in(q, "min quickest soonest weakest coldest nearest closest slimmest "
                             "tiniest rarest easiest") &
            ~taken;
    }
    q->cues.of[ERGO_CUE_RANK] = ergo_ranking_words(&q->cues);
}
