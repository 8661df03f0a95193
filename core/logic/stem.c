/* A part of a question is formal if all its words are those that such questions are framed in:
 * "Based on the above, which of the following must be true". Anything else is about the case. So
 * "Which most weakens the argument?" is not taken for a question about what follows. */
#include "core/logic/stem.h"

typedef struct {
    ergo_arena *arena;
    ergo_stem stem;
    ergo_sentence asked, stated; /* The question about the case, and the last statement. */
    size_t n_asked;
    bool embedded; /* The last statement is what a question asks about. */
    bool possible, impossible, falsely, denied, except, certain, judges, argument;
} reading;

ergo_wanted ergo_wanted_opposite(ergo_wanted wanted)
{
    return (ergo_wanted)(wanted ^ 1);
}

static size_t formal_words(const ergo_sentence *text)
{
    size_t n = 0;
    while (n < text->count && ergo_word_is(text->words[n].text, ERGO_WORD_OF_STEM))
        n++;
    return n;
}

static ergo_sentence slice(const ergo_sentence *text, size_t from, size_t to)
{
    return (ergo_sentence){text->words + from, to - from,
                           from < to ? text->words[from].start : text->end,
                           to < text->count && to ? text->words[to - 1].end : text->end,
                           .mark = to < text->count ? '.' : text->mark};
}

static void take_formal(reading *r, const ergo_lexeme *words, size_t count)
{

    /* "If the statements above are true" and "true, false or unknown" ask for no verdict. */
    const bool lists = ergo_word_within(words, count, "or");
    r->judges |= ergo_phrase_within(words, count, ERGO_WORD_ASKS_TRUTH);
    r->argument |= ergo_phrase_within(words, count, ERGO_WORD_ASKS_VALIDITY);
    r->stem.entailment |= ergo_phrase_within(words, count, ERGO_WORD_ASKS_ENTAILMENT) &&
                          !(lists && ergo_word_within(words, count, "false"));
    r->stem.exactly |= ergo_phrase_within(words, count, ERGO_WORD_ASKS_EQUIVALENT);
    if (lists)
        return;
    r->certain |= ergo_phrase_within(words, count, ERGO_WORD_ASKS_CERTAIN);
    r->possible |= ergo_phrase_within(words, count, ERGO_WORD_ASKS_POSSIBLE);
    r->impossible |= ergo_phrase_within(words, count, ERGO_WORD_ASKS_IMPOSSIBLE);
    r->falsely |= ergo_phrase_within(words, count, ERGO_WORD_ASKS_FALSE);
    r->denied |= ergo_word_within(words, count, "not");
    r->except |= ergo_word_within(words, count, "except");
}

static bool opens_question(const ergo_lexeme *word)
{
    return ergo_word_is(word->text, ERGO_WORD_ASKS_WHICH) ||
           ergo_word_is(word->text, ERGO_WORD_MODAL) ||
           ergo_word_is(word->text, ERGO_WORD_PRESENT_AUXILIARY) ||
           ergo_word_is(word->text, ERGO_WORD_PAST_AUXILIARY);
}

static void take_statement(reading *r, ergo_sentence text)
{
    text.mark = '.';
    if (r->stated.count)
        ERGO_PUSH(r->arena, &r->stem.supposed, r->stated);
    r->stated = text;
}

/* "If Ann is first, who is last?" Returns the words before the question itself. */
static size_t take_supposition(reading *r, const ergo_sentence *text)
{
    const size_t opening = ergo_phrase_at(text->words, text->count, ERGO_WORD_IF);
    for (size_t comma = text->count - 1; opening && comma > opening; comma--) {
        if (!ergo_lexeme_is(&text->words[comma - 1], ","))
            continue;
        const size_t next =
            comma + (comma + 1 < text->count && ergo_lexeme_is(&text->words[comma], "then"));
        const ergo_sentence rest = slice(text, next, text->count);
        const ergo_sentence supposed = slice(text, opening, comma - 1);
        if (formal_words(&rest) < rest.count && !(text->mark == '?' && opens_question(rest.words)))
            continue;
        if (formal_words(&supposed) < supposed.count)
            ERGO_PUSH(r->arena, &r->stem.supposed, supposed);
        return next;
    }
    return 0;
}

/* "Which must be true of Van 6?" */
static bool ends_with_topic(const ergo_sentence *text, size_t formal)
{
    size_t at = formal;
    while (at && (ergo_word_is(text->words[at - 1].text, ERGO_WORD_ARTICLE) ||
                  ergo_lexeme_is(&text->words[at - 1], "this")))
        at--;
    if (at < 2 || text->count - at > 5 ||
        ergo_phrase_within(text->words + at, text->count - at, ERGO_WORD_IF))
        return false;
    return ergo_lexeme_is(&text->words[at - 1], "about") ||
           (ergo_lexeme_is(&text->words[at - 1], "of") &&
            ergo_lexeme_is(&text->words[at - 2], "true"));
}

static void take_sentence(reading *r, ergo_sentence text)
{
    text = slice(&text, take_supposition(r, &text), text.count);
    const size_t formal = formal_words(&text);
    for (size_t at = 2; at < text.count && at <= formal + 2 && text.mark == '?'; at++)
        if (ergo_phrase_is(text.words + at - 2, 2, ERGO_WORD_BEFORE_TOPIC) ||
            ergo_lexeme_is(&text.words[at - 1], "about"))
            r->stem.topic = slice(&text, at, text.count);
    if (formal == text.count || ends_with_topic(&text, formal)) {
        take_formal(r, text.words, formal);
        r->except |= text.count && ergo_lexeme_is(&text.words[text.count - 1], "except");
        return;
    }
    /* "Is the statement “...” true or false?" */
    size_t from = formal, to = text.count;
    while (from && !ergo_word_is(text.words[from - 1].text, ERGO_WORD_BEFORE_QUOTED_CLAIM))
        from--;
    while (to > formal && ergo_word_is(text.words[to - 1].text, ERGO_WORD_OF_STEM))
        to--;
    while (to < text.count && !ergo_word_is(text.words[to].text, ERGO_WORD_AFTER_QUOTED_CLAIM))
        to++;
    if (from && from + 2 < to && to < text.count && text.mark == '?' &&
        !ergo_word_is(text.words[from].text, ERGO_WORD_ENDS_FRAMING) &&
        opens_question(text.words)) {
        take_formal(r, text.words + to, text.count - to);
        take_statement(r, slice(&text, from, to));
        return;
    }
    size_t cut = formal;
    while (cut && !ergo_word_is(text.words[cut - 1].text, ERGO_WORD_ENDS_FRAMING))
        cut--;
    /* The "that" of "Is that door open?" frames nothing. */
    if (cut && ergo_lexeme_is(&text.words[cut - 1], "that") && cut < 3)
        cut = 0;
    const bool embeds = cut && !ergo_lexeme_is(&text.words[cut - 1], ",");
    const ergo_sentence rest = slice(&text, cut, text.count);
    if (embeds || (cut && !opens_question(rest.words) && text.mark != '?'))
        take_formal(r, text.words, cut);
    const bool asks =
        opens_question(rest.words) && (text.mark == '?' || !rest.words->capital || !embeds);
    if ((asks && text.mark != '.') || (text.mark == '?' && !embeds) ||
        ergo_phrase_within(rest.words, rest.count, ERGO_WORD_THE_FOLLOWING)) {
        r->asked = rest;
        r->n_asked++;
    } else {
        take_statement(r, rest);
        r->embedded = embeds && text.mark == '?';
    }
}

static ergo_wanted wanted_by(const reading *r)
{
    ergo_wanted wanted = r->falsely ? ERGO_WANTS_IMPOSSIBLE : ERGO_WANTS_CERTAIN;
    if (r->impossible)
        wanted = ERGO_WANTS_IMPOSSIBLE;
    else if (r->possible && !r->certain)
        wanted = r->falsely ? ERGO_WANTS_UNCERTAIN : ERGO_WANTS_POSSIBLE;
    return r->denied != r->except ? ergo_wanted_opposite(wanted) : wanted;
}

/* "Who", "which book", "all of the following". */
static bool find_gap(ergo_stem *stem)
{
    const ergo_lexeme *words = stem->words;
    if (stem->count > 1 && ergo_lexeme_is(&words[stem->count - 1], "except")) {
        stem->count--;
        stem->wanted = ergo_wanted_opposite(stem->wanted);
    }
    for (size_t at = 0; at < stem->count; at++) {
        stem->gap = at;
        stem->gap_size = ergo_phrase_at(words + at, stem->count - at, ERGO_WORD_THE_FOLLOWING);
        if (stem->gap_size)
            return true;
    }
    /* "On which day" asks as "when" does. */
    if (stem->count > 2 && ergo_word_is(words->text, ERGO_WORD_PREPOSITION) &&
        ergo_word_is(words[1].text, ERGO_WORD_WHICH_OR_WHAT)) {
        stem->preposition = words;
        words = ++stem->words;
        stem->count--;
    }
    stem->gap = 0;
    stem->gap_size = ergo_phrase_at(words, stem->count, ERGO_WORD_ASKS_WHICH);
    return stem->gap_size > 0;
}

/* "Which could be the order of the talks, from first to last?" */
static bool asks_for_order(const ergo_sentence *text)
{
    return ergo_phrase_within(text->words, text->count, ERGO_WORD_ASKS_ORDER) &&
           !ergo_phrase_within(text->words, text->count, ERGO_WORD_FROM_THE_END) &&
           !ergo_phrase_within(text->words, text->count, ERGO_WORD_IF);
}

static ergo_stem_kind choose_kind(reading *r, bool yes_or_no, bool of_validity)
{
    ergo_stem *stem = &r->stem;
    const ergo_sentence *text = r->n_asked ? &r->asked : &r->stated;
    stem->words = text->words;
    stem->count = text->count;
    stem->wanted = wanted_by(r);
    if (r->n_asked > 1 || (r->embedded && (!yes_or_no || r->n_asked)))
        return ERGO_STEM_UNREAD;
    if (yes_or_no && !r->n_asked && r->stated.count) {
        r->stated.count = 0;
        return ERGO_STEM_STATEMENT;
    }
    const bool of_argument = r->n_asked &&
                             ergo_phrase_within(text->words, text->count, ERGO_WORD_AN_ARGUMENT) &&
                             ergo_phrase_within(text->words, text->count, ERGO_WORD_ASKS_VALID) &&
                             !ergo_phrase_within(text->words, text->count, ERGO_WORD_IF) &&
                             !ergo_phrase_within(text->words, text->count, ERGO_WORD_NOT);
    if (yes_or_no &&
        (of_argument ||
         (of_validity &&
          (!r->n_asked || ergo_phrase_within(text->words, text->count, ERGO_WORD_AN_ARGUMENT) ||
           ergo_phrase_within(text->words, text->count, ERGO_WORD_OF_VALIDITY)))))
        return ERGO_STEM_ARGUMENT;
    if (r->n_asked && !yes_or_no && asks_for_order(text)) {
        take_formal(r, text->words, text->count);
        stem->wanted =
            r->denied != r->except || r->impossible ? ERGO_WANTS_IMPOSSIBLE : ERGO_WANTS_POSSIBLE;
        stem->of_orders = true;
        return ERGO_STEM_OPTIONS;
    }
    if (r->n_asked && !yes_or_no &&
        ergo_phrase_within(text->words, text->count, ERGO_WORD_ASKS_OF_TRUTH))
        return ERGO_STEM_UNREAD;
    if (yes_or_no && r->n_asked && text->count && !opens_question(text->words))
        return ERGO_STEM_STATEMENT; /* "Bob is tall?" */
    if (yes_or_no)
        return r->n_asked    ? ERGO_STEM_QUESTION
               : r->argument ? ERGO_STEM_ARGUMENT
                             : ERGO_STEM_UNREAD;
    /* "Is the door open?" may have whole sentences for answers. */
    if (r->n_asked && text->count && opens_question(text->words) &&
        !ergo_word_is(text->words->text, ERGO_WORD_ASKS_WHICH) &&
        !ergo_phrase_within(text->words, text->count, ERGO_WORD_IF) &&
        !ergo_phrase_within(text->words, text->count, ERGO_WORD_THE_FOLLOWING))
        return ERGO_STEM_OPTIONS;
    if (r->n_asked)
        return find_gap(stem) ? ERGO_STEM_GAP : ERGO_STEM_UNREAD;
    return r->judges || r->certain || r->impossible || r->falsely ? ERGO_STEM_OPTIONS
                                                                  : ERGO_STEM_UNREAD;
}

ergo_stem ergo_stem_read(ergo_arena *arena, const ergo_sentences *question, bool yes_or_no,
                         bool of_validity)
{
    reading r = {.arena = arena};
    for (size_t i = 0; i < question->count; i++)
        take_sentence(&r, question->items[i]);
    r.stem.kind = choose_kind(&r, yes_or_no, of_validity);
    r.stem.entailment |= r.stem.kind == ERGO_STEM_ARGUMENT;
    if (r.stem.kind == ERGO_STEM_ARGUMENT && of_validity)
        r.stem.wanted = ERGO_WANTS_CERTAIN;
    take_statement(&r, (ergo_sentence){0});
    return r.stem;
}
