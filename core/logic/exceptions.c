#include "core/logic/exceptions.h"

#include "core/logic/noun_predicates.h"

static void narrow(ergo_reader *reader, ergo_referent *subject, const ergo_formula *excepted)
{
    ergo_formula *rule = subject->rule;
    rule->left = ergo_join(reader->arena, ERGO_AND, rule->left, ergo_not(reader->arena, excepted));
    reader->partial = true;
}

void ergo_narrow_earlier_rules(ergo_reader *reader, size_t first)
{
    const ergo_rule_case *cases = reader->cases.items;
    for (size_t i = first; i < reader->cases.count; i++)
        for (size_t k = 0; k < first && ergo_reader_step(reader); k++) {
            if (!cases[i].subject || !cases[k].subject || cases[i].subject == cases[k].subject)
                continue;
            const ergo_formula *applies = ergo_formula_replace(
                reader->arena,
                ergo_join(reader->arena, ERGO_AND, cases[i].restriction, cases[i].condition),
                cases[i].subject, cases[k].subject);
            const ergo_formula *alone =
                ergo_bind(reader->arena, ERGO_ALL, cases[k].subject, applies, ergo_true());
            if (cases[k].subject->rule && alone && ergo_formula_is_closed(alone))
                narrow(reader, cases[k].subject, applies);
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
    if (reader->failed || !not_for_them || !said->frame || !said->frame->modality ||
        !ergo_formula_is_closed(not_for_them))
        return ergo_reader_fail(reader);
    narrow(reader, subject, exempt);
    return not_for_them;
}
