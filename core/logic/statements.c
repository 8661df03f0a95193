#include "core/logic/statements.h"

#include "core/logic/clauses.h"
#include "core/logic/exceptions.h"
#include "core/logic/noun_phrases.h"
#include "core/logic/quantifiers.h"

static const ergo_formula *is_individual(ergo_reader *reader, ergo_referent *referent,
                                         ergo_setting setting, const void *context)
{
    (void)setting, (void)context;
    return referent->sort == ERGO_INDIVIDUAL ? ergo_true() : ergo_reader_fail(reader);
}

/* Clauses that "and" joins at the top are statements of their own, for "other" and for pronouns. */
static const ergo_formula *read_statement(ergo_reader *reader, const ergo_chart_phrase *phrase)
{
    if (phrase->construction == ERGO_SEQUENCE ||
        (phrase->construction == ERGO_JOIN_AND && phrase->category == ERGO_CLAUSES &&
         !ergo_word_within(phrase->words, phrase->count, "or"))) {
        const ergo_formula *first = read_statement(reader, phrase->parts[0]);
        return ergo_join(reader->arena, ERGO_AND, first, read_statement(reader, phrase->parts[1]));
    }
    if (phrase->construction == ERGO_KNOWN) {
        /* Whoever knows it must be someone in particular: "nobody knows that" asserts nothing. */
        ergo_read_noun_phrase(reader, phrase->parts[0], ERGO_AS_SUBJECT,
                              (ergo_setting){.episodic = true}, (ergo_scope){is_individual, NULL});
        return reader->asking ? ergo_reader_fail(reader) : read_statement(reader, phrase->parts[1]);
    }
    reader->main_subject = NULL;
    const ergo_formula *body = phrase->construction == ERGO_EXEMPTION
                                   ? ergo_read_exemption(reader, phrase->parts[0])
                                   : ergo_read_clause(reader, phrase, (ergo_setting){0}, NULL);
    reader->failed |= reader->floating_only;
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
    if (ergo_lexeme_is(word, "few"))
        return !at || !ergo_lexeme_is(word - 1, "a");
    return ergo_word_is(word->text, ERGO_WORD_HEDGE) && !(next && ergo_lexeme_is(next, "both"));
}

static bool says_less_than_it_seems(const ergo_chart_phrase *tree, const ergo_lexeme *words,
                                    size_t count)
{
    for (size_t at = 0; at < count; at++)
        if (is_hedged(words, at, count))
            return true;
    return tree->construction != ERGO_EXEMPTION &&
           (ergo_holds_word(tree, ERGO_WORD_ABOUT_RULES) ||
            ergo_holds_word(tree, ERGO_WORD_DOES_NOT_APPLY));
}

ergo_statement_meaning ergo_read_words(ergo_reader *reader, const ergo_lexeme *words, size_t count,
                                       ergo_reading_mode mode)
{
    const size_t n_individuals = reader->individuals.count, n_classes = reader->classes.count,
                 n_cases = reader->cases.count;
    reader->asking = mode != ERGO_READ_PREMISE;
    reader->inverted = mode == ERGO_READ_QUESTION;
    reader->failed = reader->partial = reader->floating_only = false;
    reader->hoisted.count = 0;
    reader->first_word = words;
    reader->asks = ERGO_DOES;
    reader->presupposed = ergo_true();
    const ergo_chart_phrase *tree = ergo_chart_parse(
        reader->arena, words, count, reader->inverted ? ERGO_QUESTION : ERGO_STATEMENT,
        &reader->verbs, &reader->effort);
    const ergo_formula *formula = !tree || says_less_than_it_seems(tree, words, count)
                                      ? ergo_reader_fail(reader)
                                  : reader->inverted ? read_question(reader, tree)
                                                     : read_statement(reader, tree);
    if (!reader->failed && !reader->asking && ergo_word_is(words->text, ERGO_WORD_CONTRASTS))
        ergo_narrow_earlier_rules(reader, n_cases);
    if (!reader->failed && ergo_formula_is_closed(formula) &&
        ergo_formula_is_closed(reader->presupposed))
        return (ergo_statement_meaning){formula, reader->presupposed, reader->partial,
                                        reader->asks};
    /* A later pronoun may mean something in this sentence, so it must find nothing. */
    reader->individuals.count = n_individuals;
    reader->classes.count = n_classes;
    reader->cases.count = n_cases;
    reader->last_said = NULL;
    reader->mentions.count = 0;
    reader->statement += 2;
    return (ergo_statement_meaning){NULL, ergo_true(), true, ERGO_DOES};
}
