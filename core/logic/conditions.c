#include "core/logic/conditions.h"

#include "core/logic/clauses.h"
#include "core/logic/quantifiers.h"
#include "core/logic/referents.h"
#include "core/logic/verb_phrases.h"

/* Whether the condition is read first. A pronoun looks back, unless there is nothing to look at. */
static bool condition_first(const ergo_reader *reader, const ergo_chart_phrase *main,
                            const ergo_chart_phrase *condition)
{
    const bool pronoun = ergo_starts_with(condition, ERGO_WORD_THIRD_PERSON) ||
                         (condition->construction == ERGO_SUBJECT &&
                          (ergo_word_within(condition->words, condition->count, "it") ||
                           ergo_word_within(condition->words, condition->count, "them")));
    const bool general = ergo_starts_with(main, ERGO_WORD_INDEFINITE) ||
                         ergo_starts_with(main, ERGO_WORD_QUANTIFIER) ||
                         (!reader->statement && !ergo_starts_with(main, ERGO_WORD_SUBJECT_PRONOUN));
    const bool weather = condition->construction == ERGO_SUBJECT &&
                         ergo_is_empty_subject(condition->parts[0], condition->parts[1]);
    const bool own = !ergo_starts_with(condition, ERGO_WORD_THIRD_PERSON) &&
                     ergo_holds_word(condition, ERGO_WORD_AND_OR);
    return condition->words < main->words && condition->construction != ERGO_ELLIPTIC &&
           !(pronoun && general && !weather && !own);
}

static const ergo_formula *join_condition(ergo_reader *reader, ergo_construction how,
                                          const ergo_formula *main, const ergo_formula *condition)
{
    ergo_arena *arena = reader->arena;
    if (how == ERGO_IF)
        return ergo_join(arena, ERGO_IMPLIES, condition, main);
    if (how == ERGO_ONLY_IF)
        return ergo_join(arena, ERGO_IMPLIES, main, condition);
    if (how == ERGO_IFF)
        return ergo_join(arena, ERGO_EQUIVALENT, main, condition);
    if (how == ERGO_EVEN_IF)
        return main;
    condition = ergo_not(arena, condition);
    return ergo_join(arena, ERGO_VAGUE, ergo_join(arena, ERGO_IMPLIES, condition, main),
                     ergo_join(arena, ERGO_EQUIVALENT, condition, main));
}

const ergo_formula *ergo_read_conditional(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                          ergo_setting setting)
{
    const ergo_chart_phrase *main = phrase->parts[0], *condition = phrase->parts[1];
    ergo_construction how = phrase->construction;
    const bool nested = setting.conditional;
    /* In "A if B, and C", C may stand alone. Taking it as a part of the rule says less, except
     * after "unless". */
    const ergo_chart_phrase *last = main->words > condition->words ? main : condition;
    const bool may_stand_alone = last->construction == ERGO_JOIN_AND &&
                                 last->category == ERGO_CLAUSES &&
                                 ergo_lexeme_is(last->parts[0]->words + last->parts[0]->count, ",");
    reader->partial |= may_stand_alone;
    reader->failed |=
        may_stand_alone && (how == ERGO_IFF || (how == ERGO_UNLESS && last == condition) ||
                            (how == ERGO_ONLY_IF && last == main));
    /* In "A, or B if C", C may be a condition on B alone. */
    for (size_t i = 1; i + 1 < main->count && condition->words > main->words &&
                       !ergo_lexeme_is(main->words + main->count, ",");
         i++)
        reader->partial |= ergo_lexeme_is(main->words + i, ",") &&
                           ergo_word_is(main->words[i + 1].text, ERGO_WORD_AND_OR);
    /* "Ann left when the bell rang" is a report, not a rule. */
    ergo_setting tense = {0};
    if (main->construction == ERGO_SUBJECT)
        ergo_take_tense(main->parts[1], &tense);
    reader->failed |=
        (tense.episodic || (!tense.modal && condition->words > main->words &&
                            ergo_lexeme_is(condition->words - 1, "while") &&
                            (tense.copular || !ergo_holds_word(main, ERGO_WORD_NOT)))) &&
        how == ERGO_IF && condition->words != reader->first_word &&
        ergo_word_is(condition->words[-1].text, ERGO_WORD_AT_THE_TIME);
    /* "Before" is "until" only in a ban. "In case" after its main part gives a precaution. */
    const ergo_lexeme *link = condition->words > main->words ? condition->words - 1 : NULL;
    reader->failed |= link && (ergo_lexeme_is(link, "before")
                                   ? !tense.modal || !(ergo_holds_word(main, ERGO_WORD_NOT) ||
                                                       ergo_starts_with(main, ERGO_WORD_NONE))
                                   : how == ERGO_IF && ergo_lexeme_is(link, "case"));
    /* "A if B unless C" has one meaning; "A unless B if C" and the like have two. */
    reader->failed |= main->construction >= ERGO_IF && main->construction <= ERGO_UNLESS &&
                      main->words < condition->words &&
                      !(how == ERGO_UNLESS || how == ERGO_EVEN_IF);
    reader->failed |= how == ERGO_EVEN_IF && last == condition &&
                      ergo_word_within(condition->words, condition->count, ",");
    if (how == ERGO_EVEN_IF && !reader->asking)
        return ergo_read_clause(reader, main, setting, NULL);
    setting.conditional = true;
    const ergo_setting supposing = {.condition = true};
    const ergo_formula *supposed = condition_first(reader, main, condition)
                                       ? ergo_read_clause(reader, condition, supposing, NULL)
                                       : NULL;
    const ergo_formula *said = ergo_read_clause(reader, main, setting, NULL);
    ergo_referent *subject = reader->main_subject;
    if (reader->floating_only && how == ERGO_IF && !supposed) {
        how = ERGO_ONLY_IF;
        reader->floating_only = false;
    }
    if (!supposed)
        supposed = ergo_read_clause(reader, condition, supposing, NULL);
    if (subject && subject->sort != ERGO_VARIABLE)
        subject = subject->owner && subject->owner->sort == ERGO_VARIABLE ? subject->owner : NULL;
    if (how != ERGO_EVEN_IF && !nested)
        ERGO_PUSH(reader->arena, &reader->cases,
                  (ergo_rule_case){subject, subject ? subject->description : ergo_true(), supposed,
                                   reader->statement, ergo_outcome_of(said),
                                   ergo_formula_core(said)->op == ERGO_NOT, how});
    const bool bans = ergo_formula_core(said)->op == ERGO_NOT;
    if (reader->converse && !nested && how != ERGO_EVEN_IF &&
        (reader->converse == ERGO_NOTHING_ELSE_NEEDED) == (how == ERGO_ONLY_IF || bans)) {
        reader->converse = ERGO_AS_WRITTEN;
        /* To deny it of all is less than is meant. */
        reader->partial |= ergo_formula_core(said)->variable != NULL;
        return ergo_join(reader->arena, ERGO_EQUIVALENT, said,
                         how == ERGO_UNLESS ? ergo_not(reader->arena, supposed) : supposed);
    }
    const ergo_formula *rule = join_condition(reader, how, said, supposed);
    if (!phrase->parts[2])
        return rule;
    const ergo_formula *in_which_case = ergo_read_clause(reader, phrase->parts[2], setting, NULL);
    return ergo_join(reader->arena, ERGO_AND, rule,
                     ergo_join(reader->arena, ERGO_IMPLIES, supposed, in_which_case));
}

const ergo_formula *ergo_read_otherwise(ergo_reader *reader, const ergo_chart_phrase *phrase,
                                        ergo_setting setting)
{
    const size_t n_cases = reader->cases.count;
    const ergo_rule_case *last = n_cases ? &reader->cases.items[n_cases - 1] : NULL;
    const bool same = phrase->construction == ERGO_IN_THAT_CASE;
    /* After "unless", "otherwise" may mean either case. */
    if (!last || last->statement + 1 != reader->statement ||
        (same ? last->condition->op == ERGO_TRUE : last->how == ERGO_UNLESS))
        return ergo_reader_fail(reader);
    const ergo_formula *condition = last->condition;
    ergo_referent *subject = last->subject;
    /* After "Students who score 70 pass", it is of students who do not that the rest is said. */
    if (subject && last->condition->op == ERGO_TRUE) {
        ergo_referent other = *subject;
        other.description = ergo_true();
        subject = ergo_referent_keep(reader, &other);
    }
    if (subject) {
        ergo_referent_mention(reader, subject, true);
        ergo_referent_hoist(reader, subject);
    }
    setting.conditional = true;
    reader->same_subject = subject;
    ergo_referent *shared = subject ? subject : reader->last_subject;
    const ergo_formula *said = phrase->parts[0]->category >= ERGO_PROPOSITION
                                   ? ergo_read_clause(reader, phrase->parts[0], setting, NULL)
                               : shared ? ergo_say_of(reader, shared, setting, phrase->parts[0])
                                        : ergo_reader_fail(reader);
    reader->same_subject = NULL;
    reader->cases.count = n_cases;
    return ergo_join(reader->arena, ERGO_IMPLIES,
                     same ? condition : ergo_no_earlier_case(reader, subject, said), said);
}
