#include "core/logic/afterwords.h"

#include "core/logic/uses.h"

enum { MOST_ASSURING_WORDS = 9, MOST_WORDS = 14, MOST_BEFORE_OTHERWISE = 6 };

static bool says(const ergo_sentence *text, ergo_word_class class)
{
    return ergo_phrase_within(text->words, text->count, class);
}

bool ergo_has_condition(const ergo_lexeme *words, size_t count)
{
    return ergo_phrase_within(words, count, ERGO_WORD_IF) ||
           ergo_phrase_within(words, count, ERGO_WORD_UNLESS) ||
           ergo_phrase_within(words, count, ERGO_WORD_IT_IS_FALSE) ||
           ergo_word_within(words, count, "or");
}

/* NULL unless there is one, and it was read. */
static const ergo_premise *last_premise(const ergo_passage *passage)
{
    const size_t count = passage->premises.count;
    return count && passage->premises.items[count - 1].meaning.formula
               ? &passage->premises.items[count - 1]
               : NULL;
}

bool ergo_only_assures(const ergo_passage *passage, const ergo_sentence *text)
{
    const ergo_premise *last = last_premise(passage);
    if (text->count > MOST_WORDS || ergo_has_condition(text->words, text->count) ||
        says(text, ERGO_WORD_EXCEPT))
        return false;
    if ((text->always || says(text, ERGO_WORD_WITHOUT_FAIL)) && says(text, ERGO_WORD_KEPT_TO))
        return !says(text, ERGO_WORD_NOT) && !says(text, ERGO_WORD_QUANTIFIER) &&
               !says(text, ERGO_WORD_NONE) && !says(text, ERGO_WORD_HEDGE);
    if (says(text, ERGO_WORD_NOT_BY_ITSELF))
        return last && says(&last->text, ERGO_WORD_SAYS_NEEDED) &&
               !says(text, ERGO_WORD_SAYS_NEEDED);
    return text->count <= MOST_ASSURING_WORDS && says(text, ERGO_WORD_ASSURES) &&
           !says(text, ERGO_WORD_CONTRASTS) && !says(text, ERGO_WORD_NO_ASSURANCE);
}

static void find_outcome(void *found, const ergo_logic_frame *frame, int sign)
{
    (void)sign;
    if (!frame->supposed)
        *(const ergo_logic_frame **)found = frame;
}

static const ergo_logic_frame *outcome_of(const ergo_premise *premise)
{
    const ergo_logic_frame *found = NULL;
    if (premise->meaning.formula)
        ergo_formula_visit(premise->meaning.formula, 1, find_outcome, &found);
    return found;
}

static const char *object_of(const ergo_logic_frame *frame)
{
    return frame->n_roles > 1 && frame->roles[1].filler ? frame->roles[1].filler->head : "";
}

/* What the last rule concludes. NULL if an earlier one concludes it too, for then "no other way"
 * is said of them together. */
static const ergo_logic_frame *sole_outcome(const ergo_passage *passage)
{
    const ergo_premise *last = last_premise(passage);
    const ergo_logic_frame *outcome = last ? outcome_of(last) : NULL;
    for (const ergo_premise *earlier = passage->premises.items; outcome && earlier < last;
         earlier++) {
        const ergo_logic_frame *other = outcome_of(earlier);
        if (other && ergo_frame_is(other, outcome->head) &&
            strcmp(object_of(other), object_of(outcome)) == 0)
            return NULL;
    }
    return outcome;
}

static bool has_word_starting(const ergo_sentence *text, const char *start)
{
    for (size_t i = 0; strlen(start) > 2 && i < text->count; i++)
        if (strncmp(text->words[i].text, start, strlen(start)) == 0 ||
            strcmp(ergo_likeliest_lemma(&text->words[i]), start) == 0)
            return true;
    return false;
}

/* Whether the sentence speaks of what a rule concludes: "payment" for "is paid", or "no bonus is
 * given" for "gets a bonus". */
static bool echoes(const ergo_sentence *text, const ergo_logic_frame *outcome)
{
    const char *object = object_of(outcome);
    if (!ergo_frame_is(outcome, "get"))
        return has_word_starting(text, outcome->head) &&
               (!*object || has_word_starting(text, object));
    return has_word_starting(text, object) && says(text, ERGO_WORD_HANDED_OUT);
}

static bool denies_other_times(const ergo_sentence *text)
{
    const ergo_lexeme *words = text->words;
    size_t at = 0;
    while (at < text->count &&
           !ergo_phrase_is(words + at, text->count - at, ERGO_WORD_AT_OTHER_TIMES))
        at++;
    return at < text->count && at <= MOST_BEFORE_OTHERWISE &&
           ergo_phrase_within(words, at, ERGO_WORD_NO_OR_NOT) && !ergo_has_condition(words, at) &&
           !ergo_phrase_within(words, at, ERGO_WORD_PREPOSITION);
}

static ergo_converse says_no_more(const ergo_sentence *sentence)
{
    const ergo_lexeme *words = sentence->words;
    const size_t count = sentence->count;
    if (count > 12 || !ergo_phrase_within(words, count, ERGO_WORD_NO_MORE) ||
        ergo_phrase_within(words, count, ERGO_WORD_IF) ||
        ergo_phrase_within(words, count, ERGO_WORD_EXCEPT) ||
        ergo_phrase_within(words, count, ERGO_WORD_REPORTS_NO_MORE))
        return ERGO_AS_WRITTEN;
    for (size_t at = 0; at < count; at++) {
        const size_t size = ergo_phrase_at(words + at, count - at, ERGO_WORD_NO_MORE);
        /* "The only condition is that ..." goes on to give it. */
        if (size && at + size < count && (at || *words->text == 'n')) {
            const ergo_lexeme *noun =
                &words[at + size +
                       (at + size + 1 < count && ergo_lexeme_is(&words[at + size], "is"))];
            return ergo_word_is(noun->text, ERGO_WORD_CONDITIONS) ? ERGO_NOTHING_ELSE_NEEDED
                   : ergo_word_is(noun->text, ERGO_WORD_WAYS)     ? ERGO_NO_OTHER_WAY
                                                                  : ERGO_AS_WRITTEN;
        }
    }
    return ERGO_AS_WRITTEN;
}

ergo_converse ergo_converse_in(const ergo_passage *passage, const ergo_sentence *text)
{
    const ergo_logic_frame *outcome = sole_outcome(passage);
    if (!outcome)
        return ERGO_AS_WRITTEN;
    return denies_other_times(text) && echoes(text, outcome) ? ERGO_NO_OTHER_WAY
                                                             : says_no_more(text);
}

bool ergo_denies_the_rest(const ergo_passage *passage, const ergo_sentence *text)
{
    const ergo_logic_frame *outcome = sole_outcome(passage);
    return outcome && echoes(text, outcome) && text->count <= MOST_WORDS &&
           says(text, ERGO_WORD_ANY_OTHER) &&
           says(text, ERGO_WORD_NOT) != ergo_word_is(text->words->text, ERGO_WORD_NONE) &&
           !ergo_has_condition(text->words, text->count) && !says(text, ERGO_WORD_EXCEPT) &&
           !says(text, ERGO_WORD_HEDGE) && !ergo_word_within(text->words, text->count, ",");
}
