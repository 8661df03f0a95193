#include "core/logic/exceptions.h"

#include <string.h>

#include "core/logic/noun_predicates.h"

static void narrow(ergo_reader *reader, ergo_referent *subject, const ergo_formula *excepted)
{
    ergo_formula *rule = subject->rule;
    rule->left = ergo_join(reader->arena, ERGO_AND, rule->left, ergo_not(reader->arena, excepted));
    reader->partial = true;
}

/* "Sale tickets are not refundable", after "Tickets are refundable". */
static bool is_more_specific(const ergo_rule_case *later, const ergo_rule_case *earlier)
{
    const ergo_referent *some = later->subject, *all = earlier->subject;
    return *all->head && strcmp(all->head, some->head) == 0 &&
           all->words.count == all->n_own_words && later->how == ERGO_IF &&
           earlier->condition->op == ERGO_TRUE && ergo_strings_within(&all->words, &some->words) &&
           (some->words.count > all->words.count || later->condition->op != ERGO_TRUE) &&
           strcmp(later->outcome, earlier->outcome) == 0 && later->denies != earlier->denies &&
           earlier->statement + 1 == later->statement;
}

void ergo_narrow_earlier_rules(ergo_reader *reader, size_t first, bool contrasts)
{
    ergo_arena *arena = reader->arena;
    const ergo_rule_case *cases = reader->cases.items;
    for (size_t i = first; i < reader->cases.count; i++)
        for (size_t k = 0; k < first && ergo_reader_step(reader); k++) {
            const ergo_rule_case *later = &cases[i], *earlier = &cases[k];
            if (!later->subject || !earlier->subject || later->subject == earlier->subject ||
                !(contrasts || is_more_specific(later, earlier)))
                continue;
            const bool unmet = later->how == ERGO_UNLESS || later->how == ERGO_ONLY_IF;
            const ergo_formula *applies = ergo_formula_replace(
                arena,
                ergo_join(arena, ERGO_AND, later->restriction,
                          unmet ? ergo_not(arena, later->condition) : later->condition),
                later->subject, earlier->subject);
            const ergo_formula *alone =
                ergo_bind(arena, ERGO_ALL, earlier->subject, applies, ergo_true());
            if (earlier->subject->rule && alone && ergo_formula_is_closed(alone))
                narrow(reader, earlier->subject, applies);
            else
                ergo_reader_fail(reader);
        }
}

const ergo_formula *ergo_read_exemption(ergo_reader *reader, const ergo_chart_phrase *whom)
{
    const ergo_rule_case *last =
        reader->cases.count ? &reader->cases.items[reader->cases.count - 1] : NULL;
    if (!last || reader->asking || last->statement + 1 != reader->statement || !last->subject ||
        !last->subject->rule)
        return ergo_reader_fail(reader);
    ergo_referent *subject = last->subject;
    const ergo_formula *restriction = subject->rule->left, *body = subject->rule->right;
    const ergo_formula *exempt =
        ergo_read_is_a(reader, whom, (ergo_setting){.condition = true, .subject = subject}, whom);
    const ergo_formula *not_for_them = ergo_bind(
        reader->arena, ERGO_ALL, subject, ergo_join(reader->arena, ERGO_AND, restriction, exempt),
        ergo_not(reader->arena, body));
    /* Only a duty or a permission with no condition is plainly reversed for those it leaves out. */
    const ergo_formula *said = body->op == ERGO_NOT ? body->left : body;
    if (reader->failed || !not_for_them || !ergo_formula_is_closed(not_for_them))
        return ergo_reader_fail(reader);
    narrow(reader, subject, exempt);
    return said->frame && (said->frame->modality ||
                           ergo_word_is(said->frame->head, ERGO_WORD_LIKE_A_MODAL))
               ? not_for_them
               : ergo_true();
}
