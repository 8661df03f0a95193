#include "core/logic/statements.h"

#include "core/english/words.h"
#include <string.h>

#include "core/logic/clauses.h"
#include "core/logic/duties.h"
#include "core/logic/exceptions.h"
#include "core/logic/noun_phrases.h"
#include "core/logic/quantifiers.h"
#include "core/logic/uses.h"

/* Clauses that "and" joins at the top are statements of their own, for "other" and for pronouns. */
static const ergo_formula *read_statement(ergo_reader *reader, const ergo_chart_phrase *phrase)
{
    if (phrase->construction == ERGO_SEQUENCE ||
        (phrase->construction == ERGO_JOIN_AND && phrase->category == ERGO_CLAUSES &&
         !ergo_word_within(phrase->words, phrase->count, "or"))) {
        const ergo_formula *first = read_statement(reader, phrase->parts[0]);
        /* In "A if B, but not C" the last part may be a further condition. */
        const ergo_chart_phrase *rule = phrase->parts[0], *rest = phrase->parts[1];
        reader->failed |=
            rule->construction >= ERGO_IF && rule->construction <= ERGO_UNLESS &&
            rule->parts[1]->words > rule->parts[0]->words && rest->construction == ERGO_SUBJECT &&
            ergo_lexeme_is(rest->words - 1, "but") && !ergo_holds_word(rest, ERGO_WORD_MARKS_RULE);
        const size_t n_cases = reader->cases.count;
        const ergo_formula *second = read_statement(reader, rest);
        if (!reader->failed && !reader->asking)
            ergo_narrow_earlier_rules(reader, n_cases, false);
        return ergo_join(reader->arena, ERGO_AND, first, second);
    }
    reader->last_subject = reader->main_subject;
    reader->main_subject = NULL;
    const ergo_formula *body =
        phrase->construction == ERGO_EXEMPTION && !strstr(reader->question, "exempt")
            ? ergo_read_exemption(reader, phrase->parts[0])
            : ergo_read_clause(reader, phrase, (ergo_setting){0}, NULL);
    /* "Bo only swims" says at least that he swims. */
    reader->partial |= reader->floating_only;
    reader->failed |= reader->converse != ERGO_AS_WRITTEN;
    reader->failed |= reader->floating_only && (reader->asking || body->op != ERGO_ATOM ||
                                                body->frame->modality || reader->hoisted.count);
    reader->floating_only = false;
    return ergo_close_statement(reader, body);
}

/* "Does it ship free if it costs 60 euros?" supposes that it does. */
static const ergo_formula *read_question(ergo_reader *reader, const ergo_chart_phrase *phrase)
{
    if (phrase->construction != ERGO_IF)
        return read_statement(reader, phrase);
    const ergo_formula *asked = ergo_read_clause(reader, phrase->parts[0], (ergo_setting){0}, NULL);
    reader->asking = reader->inverted = false;
    const ergo_formula *supposed = read_statement(reader, phrase->parts[1]);
    reader->presupposed = ergo_join(reader->arena, ERGO_AND, reader->presupposed, supposed);
    return asked;
}

static bool is_hedged(const ergo_lexeme *words, size_t at, size_t count)
{
    const ergo_lexeme *word = &words[at], *next = at + 1 < count ? word + 1 : NULL;
    if (ergo_word_is(word->text, ERGO_WORD_ROUGHLY))
        return next && next->is_number;
    if (ergo_word_is(word->text, ERGO_WORD_ALLEGES))
        return next && (ergo_lexeme_is(next, "to") ||
                        ergo_word_is(next->text, ERGO_WORD_SUBJECT_PRONOUN) || next->capital ||
                        (ergo_lexeme_is(next, "that") && at && word[-1].n_uses &&
                         !ergo_lexeme_is(word, "claim")));
    if (ergo_lexeme_is(word, "alone"))
        return !at || !ergo_use_as(word - 1, ERGO_VERB) || word[-1].capital ||
               (next && next->n_uses);
    if (ergo_lexeme_is(word, "normally"))
        return next;
    if (ergo_lexeme_is(word, "few"))
        return !at || !ergo_lexeme_is(word - 1, "a");
    return ergo_word_is(word->text, ERGO_WORD_HEDGE) && !(next && ergo_lexeme_is(next, "both"));
}

/* The grammar would make "even guide dogs" a sort of dog, and "Bex is too" a way to be. */
static bool takes_adverb_for_quality(const ergo_lexeme *words, size_t count)
{
    return count > 2 &&
           ((ergo_lexeme_is(words, "even") && !ergo_word_in(words[1].text, "if though when")) ||
            (ergo_lexeme_is(&words[count - 1], "too") &&
             ergo_word_in(words[count - 2].text, "is are was were")));
}

/* An "and" that lists cases, where the grammar would want both at once or start a clause: "except
 * trainees and those who have resigned", "pay means salary and bonus". */
static bool misreads_list(const ergo_chart_phrase *tree, const ergo_lexeme *words, size_t count)
{
    bool excepts = false, defines = false;
    for (size_t at = 0; at + 1 < count; at++) {
        if (ergo_lexeme_is(&words[at], "and") &&
            (defines ||
             (excepts && (ergo_is_joined(tree) || ergo_lexeme_is(&words[at + 1], "those")))))
            return true;
        const bool ends = ergo_word_in(words[at].text, ", that who which");
        excepts = (excepts && !ends) || ergo_phrase_at(words + at, count - at, ERGO_WORD_EXCEPT);
        defines = (defines && !ends && !ergo_word_is(words[at].text, ERGO_WORD_ARTICLE)) ||
                  ergo_lexeme_is(&words[at], "means");
    }
    return false;
}

/* "A heavy vehicle is one that ..." and "A sale item is never ..." tell of no one thing. */
static bool takes_rule_for_report(const ergo_reader *reader, const ergo_lexeme *words, size_t count)
{
    bool is_general = reader->always || ergo_word_within(words, count, "never");
    for (size_t at = 1; at + 1 < count; at++)
        is_general |= ergo_lexeme_is(&words[at - 1], "is") && ergo_lexeme_is(&words[at], "one");
    return is_general && count && ergo_word_in(words->text, "a an") && !reader->asking &&
           reader->main_subject && reader->main_subject->sort == ERGO_INDIVIDUAL;
}

static bool says_less_than_it_seems(const ergo_reader *reader, const ergo_chart_phrase *tree,
                                    const ergo_lexeme *words, size_t count)
{
    for (size_t at = 0; at < count; at++)
        if (is_hedged(words, at, count))
            return true;
    if (takes_adverb_for_quality(words, count) || misreads_list(tree, words, count))
        return true;
    /* Whether someone is exempt may be the very thing that is asked. */
    for (size_t at = 0; tree->construction != ERGO_EXEMPTION && at < count; at++)
        if (ergo_word_is(words[at].text, ERGO_WORD_ABOUT_RULES) &&
            !(ergo_word_is(ergo_likeliest_lemma(&words[at]), ERGO_WORD_EXEMPTS) &&
              (strstr(reader->question, ergo_likeliest_lemma(&words[at])) ||
               ergo_phrase_within(words, count, ERGO_WORD_LEVY))))
            return true;
    return tree->construction != ERGO_EXEMPTION && tree->construction != ERGO_IN_THAT_CASE &&
           ergo_holds_word(tree, ERGO_WORD_DOES_NOT_APPLY);
}

static bool may_be_someone_new(const ergo_reader *reader, const ergo_lexeme *word)
{
    const ergo_word_use *noun = ergo_use_as(word, ERGO_NOUN);
    ERGO_EACH (it, reader->individuals)
        if (ergo_strings_has(&(*it)->words, word->text))
            return false;
    return noun && noun->form == ERGO_FORM_SINGULAR &&
           (ergo_wordnet_is_person(noun->lemma) ||
            (word->capital && (!word->opens || !ergo_wordnet_has(word->text, ERGO_NOUN))));
}

ergo_statement_meaning ergo_read_words(ergo_reader *reader, const ergo_lexeme *words, size_t count,
                                       ergo_reading_mode mode)
{
    const size_t n_individuals = reader->individuals.count, n_classes = reader->classes.count,
                 n_cases = reader->cases.count;
    reader->asking = mode != ERGO_READ_PREMISE;
    reader->inverted = mode == ERGO_READ_QUESTION;
    reader->failed = reader->elided = reader->partial = reader->floating_only = false;
    reader->hoisted.count = 0;
    reader->first_word = words;
    reader->last_word = count ? &words[count - 1] : words;
    reader->asks = ERGO_DOES;
    reader->presupposed = ergo_true();
    const ergo_chart_phrase *tree = NULL;
    for (int loosely = 0; loosely < (reader->guessing ? 1 : 2) && !tree; loosely++) {
        reader->partial = loosely;
        tree = ergo_chart_parse(reader->arena, words, count,
                                reader->inverted ? ERGO_QUESTION : ERGO_STATEMENT, &reader->verbs,
                                loosely, &reader->effort);
    }
    const bool loose = reader->partial;
    const ergo_formula *formula = !tree || says_less_than_it_seems(reader, tree, words, count)
                                      ? ergo_reader_fail(reader)
                                  : reader->inverted ? read_question(reader, tree)
                                                     : read_statement(reader, tree);
    reader->failed |= takes_rule_for_report(reader, words, count);
    if (!reader->failed && !reader->asking)
        ergo_narrow_earlier_rules(
            reader, n_cases, reader->however || ergo_word_is(words->text, ERGO_WORD_CONTRASTS));
    const bool read = !reader->failed && ergo_formula_is_closed(formula) &&
                      ergo_formula_is_closed(reader->presupposed);
    if (!reader->asking)
        ergo_keep_duty(reader, read ? formula : NULL, words, count);
    if (read)
        return (ergo_statement_meaning){formula, reader->presupposed, reader->partial, reader->asks,
                                        loose};
    /* A later pronoun may mean something in this sentence, so it must find nothing. */
    reader->individuals.count = n_individuals;
    reader->classes.count = n_classes;
    reader->cases.count = n_cases;
    reader->last_said = NULL;
    reader->last_place = NULL;
    reader->demand.count +=
        2 * (size_t)(!reader->asking && ergo_phrase_within(words, count, ERGO_WORD_OBLIGES));
    for (size_t i = 0; i < count; i++)
        reader->others_unread |= may_be_someone_new(reader, &words[i]);
    reader->mentions.count = 0;
    reader->statement += 2;
    return (ergo_statement_meaning){NULL, ergo_true(), true, ERGO_DOES, false};
}
