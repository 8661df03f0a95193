#include "core/choice/senses.h"

#include <string.h>

/* A connective's words are [at, after), and the phrase after it ends at `end`. */
typedef struct {
    const ergo_prose *p;
    const ergo_connective *connective;
    const ergo_clause *open;
    size_t at, after, end;
    bool opening, in_rule;
} place;

static bool comes_after(const place *x, ergo_word_class class)
{
    return !x->opening && ergo_prose_is(x->p, x->at - 1, class);
}

static bool comes_before(const place *x, ergo_word_class class)
{
    return x->p->gaps[x->after] == ERGO_GAP_NONE && ergo_prose_is(x->p, x->after, class);
}

static bool comes_before_word(const place *x, const char *word)
{
    return x->p->gaps[x->after] == ERGO_GAP_NONE && ergo_prose_says(x->p, x->after, word);
}

static bool clause_follows(const place *x, bool strict)
{
    return ergo_prose_is_clause(x->p, x->after, x->end, strict);
}

static bool subject_and_verb_follow(const place *x)
{
    return clause_follows(x, !ergo_prose_starts_subject(x->p, x->after));
}

static const ergo_connective *kept_if(const place *x, bool condition)
{
    return condition ? x->connective : NULL;
}

/* It ends a unit, and makes no edge. */
static const ergo_connective *of_time(void)
{
    return ergo_connective_named("while");
}

static bool asks(const place *x)
{
    return comes_after(x, ERGO_WORD_TAKES_QUESTION) ||
           (comes_after(x, ERGO_WORD_OBJECT_PRONOUN) && x->at >= 2 &&
            ergo_prose_is(x->p, x->at - 2, ERGO_WORD_ASK));
}

/* "You can only enter if" is "only if". */
static bool has_early_only(const place *x)
{
    for (size_t i = x->open->first + 1; i + 1 < x->at; i++)
        if (ergo_prose_says(x->p, i, "only") && !ergo_prose_starts_subject(x->p, i + 1) &&
            (ergo_prose_is_auxiliary(x->p, i - 1) || ergo_prose_is_pronoun(x->p, i - 1) ||
             (!ergo_is_stop_word(x->p->words[i - 1].folded) && i <= x->open->first + 2)))
            return !ergo_prose_is(x->p, i + 1, ERGO_WORD_AFTER_COUNTING_ONLY);
    return false;
}

static const ergo_connective *read_if(const place *x)
{
    if (asks(x) || (!x->opening && comes_before_word(x, "not") && !clause_follows(x, false)))
        return NULL;
    return has_early_only(x) ? ergo_connective_named("only if") : x->connective;
}

/* "When" states a rule, unless it tells of one time in the past. */
static const ergo_connective *read_when(const place *x)
{
    if (asks(x) || comes_before_word(x, "to") || !clause_follows(x, false))
        return NULL;
    if (ergo_prose_is_past(x->p, x->after, x->end))
        return of_time();
    return has_early_only(x) ? ergo_connective_named("only when") : x->connective;
}

static const ergo_connective *read_once(const place *x)
{
    const bool adverb = comes_after(x, ERGO_WORD_BEFORE_ADVERB_ONCE) ||
                        (!x->opening && ergo_prose_is_auxiliary(x->p, x->at - 1)) ||
                        (comes_before(x, ERGO_WORD_AFTER_ADVERB_ONCE) &&
                         ergo_prose_is(x->p, x->after + 1, ERGO_WORD_PERIOD));
    return adverb || !subject_and_verb_follow(x) ? NULL : read_when(x);
}

/* Of time, it goes with the perfect: "He has played since he was six". */
static const ergo_connective *read_since(const place *x)
{
    const ergo_prose *p = x->p;
    const size_t sentence_end = ergo_prose_next_gap(p, x->at, ERGO_GAP_SEMICOLON);
    const bool long_subject = x->opening && p->gaps[x->at] == ERGO_GAP_COMMA &&
                              ergo_prose_is_clause(p, x->after, sentence_end, false);
    if (comes_before(x, ERGO_WORD_WEEKDAY) || comes_before(x, ERGO_WORD_MONTH) ||
        comes_before(x, ERGO_WORD_POINT_IN_TIME) || comes_after(x, ERGO_WORD_HAVE) ||
        !(long_subject || clause_follows(x, false)))
        return NULL;
    const bool fronted = x->opening && p->gaps[x->at] >= ERGO_GAP_SEMICOLON;
    const bool perfect = fronted ? ergo_prose_is_perfect(p, x->end, sentence_end)
                                 : ergo_prose_is_perfect(p, x->open->first, x->at);
    if (comes_after(x, ERGO_WORD_PERIOD) ||
        (perfect && (!x->opening || ergo_prose_is_past(p, x->after, x->end))))
        return clause_follows(x, true) ? of_time() : NULL;
    return x->connective;
}

static const ergo_connective *read_as(const place *x)
{
    if (!x->opening || !subject_and_verb_follow(x) ||
        ergo_prose_is(x->p, x->end - 1, ERGO_WORD_REPORTING))
        return NULL;
    bool state = ergo_prose_is_pronoun(x->p, x->after) && x->p->gaps[x->at] == ERGO_GAP_COMMA;
    for (size_t i = x->after; i < x->end; i++) {
        if (ergo_prose_is(x->p, i, ERGO_WORD_PAST_OF_BE) &&
            ergo_prose_has_ending(x->p, i + 1, "ing"))
            return x->connective;
        state |= ergo_prose_is_auxiliary(x->p, i);
    }
    static const ergo_connective because = {"as", ERGO_BEFORE_CLAUSE, ERGO_LINK_CAUSE, false};
    if (state)
        return &because;
    return kept_if(x, ergo_prose_is_pronoun(x->p, x->after));
}

static const ergo_connective *read_so(const place *x)
{
    if (!x->opening)
        return kept_if(x, !comes_after(x, ERGO_WORD_BEFORE_PRONOUN_SO) &&
                              (ergo_prose_starts_subject(x->p, x->after) ||
                               (ergo_prose_has_ending(x->p, x->after, "s") &&
                                !ergo_prose_has_ending(x->p, x->after, "us") &&
                                !ergo_prose_has_ending(x->p, x->after, "ss"))) &&
                              !comes_before(x, ERGO_WORD_MANY_OR_FEW) && clause_follows(x, false));
    const bool inverted =
        ergo_prose_is_auxiliary(x->p, x->after) && ergo_prose_starts_subject(x->p, x->after + 1);
    return kept_if(x, !inverted && !comes_before(x, ERGO_WORD_AFTER_ADVERB_SO));
}

static const ergo_connective *read_provided(const place *x)
{
    if (!x->opening && ergo_prose_is_auxiliary(x->p, x->at - 1))
        return NULL;
    const bool after_clause = ergo_prose_is_clause(x->p, x->open->first, x->at, false);
    return kept_if(x, clause_follows(x, !x->opening && !after_clause));
}

static const ergo_connective *read_as_long_as(const place *x)
{
    const bool length = comes_after(x, ERGO_WORD_BEFORE_LENGTH);
    return kept_if(x, !length && clause_follows(x, false));
}

/* Inside a condition or its result, a split would make the edge unsound. */
static const ergo_connective *read_and_or(const place *x)
{
    if (x->opening)
        return x->connective;
    const bool joins_rules = comes_before(x, ERGO_WORD_OPENS_RULE);
    if (x->open->makes || x->in_rule)
        return kept_if(x, joins_rules && !x->open->makes);
    const size_t first = x->open->first + ergo_prose_says(x->p, x->open->first, "either");
    return kept_if(x, ergo_prose_is_clause(x->p, first, x->at, false) &&
                          (joins_rules || clause_follows(x, true)));
}

static const ergo_connective *read_for(const place *x)
{
    return kept_if(x, x->opening && !x->open->back && clause_follows(x, true) &&
                          (ergo_prose_is_pronoun(x->p, x->after) || comes_before_word(x, "the")));
}

/* "If so, ...", but not "if so many" or "if not paid". */
static const ergo_connective *read_if_so(const place *x)
{
    return kept_if(x, x->opening && x->p->gaps[x->after] == ERGO_GAP_COMMA);
}

/* "A number is even if and only if", "is even when". */
static const ergo_connective *read_even(const place *x)
{
    return kept_if(x, !comes_before(x, ERGO_WORD_AFTER_EVEN_IF) &&
                          !comes_after(x, ERGO_WORD_BEFORE_ADJECTIVE_EVEN));
}

/* "Should it rain, we stay in", but not a question. */
static const ergo_connective *read_inversion(const place *x)
{
    const ergo_prose *p = x->p;
    const size_t last = ergo_prose_next_gap(p, x->at, ERGO_GAP_SENTENCE) - 1;
    return kept_if(x, p->gaps[x->at] >= ERGO_GAP_SEMICOLON && x->end <= last &&
                          ergo_prose_starts_subject(p, x->after) &&
                          p->text[p->words[last].end] == '.');
}

static const struct {
    const char *text;
    const ergo_connective *(*read)(const place *x);
} readers[] = {
    {"if", read_if},
    {"if so", read_if_so},
    {"if not", read_if_so},
    {"even if", read_even},
    {"even when", read_even},
    {"should", read_inversion},
    {"had", read_inversion},
    {"when", read_when},
    {"as soon as", read_when},
    {"once", read_once},
    {"since", read_since},
    {"as", read_as},
    {"so", read_so},
    {"provided", read_provided},
    {"providing", read_provided},
    {"as long as", read_as_long_as},
    {"and", read_and_or},
    {"or", read_and_or},
    {"for", read_for},
};

static const ergo_connective *read_by_placement(const place *x)
{
    const ergo_connective *connective = x->connective;
    if (connective->placement == ERGO_ANYWHERE)
        return connective;
    if (connective->placement == ERGO_BEFORE_CLAUSE)
        return kept_if(x, clause_follows(x, false) ||
                              (x->opening && ergo_prose_says(x->p, x->at, "yet")));
    if (x->opening || (connective->looks_back && connective->kind == ERGO_LINK_CAUSE))
        return kept_if(x, !comes_before(x, ERGO_WORD_AFTER_IDLE_OPENER));
    if (strcmp(connective->text, "then") == 0)
        return kept_if(x, x->open->makes != NULL);
    return kept_if(x, connective->looks_back && !ergo_prose_says(x->p, x->at, "else") &&
                          !ergo_prose_says(x->p, x->at - 1, "unless") &&
                          ergo_prose_starts_subject(x->p, x->after) && clause_follows(x, false));
}

static const ergo_connective *read_sense(const place *x)
{
    if (x->after == x->p->count || x->p->gaps[x->after] == ERGO_GAP_SENTENCE ||
        x->p->text[x->p->words[x->after - 1].end] == '-')
        return NULL;
    for (size_t i = 0; i < ERGO_COUNT(readers); i++)
        if (strcmp(readers[i].text, x->connective->text) == 0)
            return readers[i].read(x);
    return read_by_placement(x);
}

const ergo_connective *ergo_connective_at(const ergo_prose *p, size_t i, const ergo_clause *open,
                                          bool in_rule, size_t *length)
{
    /* Only "if, and only if," runs over a comma. */
    size_t room = ergo_prose_next_gap(p, i, ERGO_GAP_SEMICOLON) - i;
    const ergo_connective *connective = ergo_connective_match(p->words + i, room, length);
    if (connective && connective->kind != ERGO_LINK_EQUIVALENT)
        connective = ergo_connective_match(p->words + i,
                                           ergo_prose_next_gap(p, i, ERGO_GAP_COMMA) - i, length);
    while (connective) {
        const size_t after = i + *length;
        const place x = {p,
                         connective,
                         open,
                         i,
                         after,
                         ergo_prose_next_gap(p, after, ERGO_GAP_COMMA),
                         open->first == i,
                         in_rule};
        const ergo_connective *sense = read_sense(&x);
        if (sense || connective->placement != ERGO_OPENING)
            return sense;
        room = *length - 1; /* "If not paid" is a plain "if". */
        connective = ergo_connective_match(p->words + i, room, length);
    }
    return NULL;
}
