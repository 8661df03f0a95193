#include "core/logic/duties.h"

static bool is_duty(const ergo_logic_frame *frame, int sign)
{
    return !frame->supposed &&
           (frame->modality == ERGO_MUST ? sign >= 0 : frame->modality == ERGO_MAY && sign <= 0);
}

static void find_duty(void *found, const ergo_logic_frame *frame, int sign)
{
    if (is_duty(frame, sign))
        *(const ergo_logic_frame **)found = frame;
}

/* The frame of the formula's last duty, or NULL. */
static const ergo_logic_frame *duty_in(const ergo_formula *formula)
{
    const ergo_logic_frame *found = NULL;
    ergo_formula_visit(formula, 1, find_duty, &found);
    return found;
}

void ergo_keep_duty(ergo_reader *reader, const ergo_formula *formula, const ergo_lexeme *words,
                    size_t count)
{
    if (formula && duty_in(formula))
        ERGO_PUSH(reader->arena, &reader->duties, formula);
    else
        reader->other_duties |= ergo_phrase_within(words, count, ERGO_WORD_MAY_OBLIGE) ||
                                ((!formula || formula->variable) &&
                                 ergo_phrase_within(words, count, ERGO_WORD_MAY_DENY_CLAIM));
}

/* The formula with deeds in place of duties. What is merely allowed can be left undone. */
static const ergo_formula *as_deeds(ergo_reader *reader, const ergo_formula *formula, int sign)
{
    ergo_arena *arena = reader->arena;
    formula = ergo_formula_core(formula);
    if (formula->frame) {
        ergo_logic_frame deed = *formula->frame;
        /* "May borrow up to five" forbids six. */
        reader->failed |= deed.modality == ERGO_MAY && deed.unit && sign > 0;
        if (deed.modality && !deed.supposed && !is_duty(&deed, sign))
            return sign > 0 ? ergo_true() : ergo_not(arena, ergo_true());

        if (deed.modality && !deed.supposed) {
            deed.modality = ERGO_DOES;
            deed.auxiliary = deed.auxiliary && strchr(deed.auxiliary, ' ') ? "is" : NULL;
        }
        deed.of_breach = true;
        deed.ruled = false;
        return ergo_atom(arena, &deed);
    }
    const ergo_formula *left = formula->left, *right = formula->right;
    if (formula->op == ERGO_TRUE || !ergo_reader_step(reader))
        return formula;
    if (formula->op == ERGO_NOT)
        return ergo_not(arena, as_deeds(reader, left, -sign));
    if (formula->op == ERGO_EQUIVALENT)
        return as_deeds(reader,
                        ergo_join(arena, ERGO_AND, ergo_join(arena, ERGO_IMPLIES, left, right),
                                  ergo_join(arena, ERGO_IMPLIES, right, left)),
                        sign);
    left = as_deeds(reader, left,
                    formula->op == ERGO_IMPLIES || formula->op == ERGO_ALL ? -sign : sign);
    right = as_deeds(reader, right, sign);
    const ergo_formula *all = formula->variable
                                  ? ergo_bind(arena, formula->op, formula->variable, left, right)
                                  : ergo_join(arena, formula->op, left, right);
    return all ? all : ergo_reader_fail(reader);
}

static bool has_other_person(const ergo_reader *reader, const ergo_referent *who)
{
    ERGO_EACH (it, reader->individuals)
        if (*it != who && !(*it)->of_rule && !(*it)->place && ((*it)->named || (*it)->person))
            return true;
    return false;
}

/* That `who`, or everyone if that is NULL, kept the rule. */
static const ergo_formula *kept_by(ergo_reader *reader, const ergo_formula *rule,
                                   ergo_referent *who)
{
    ergo_arena *arena = reader->arena;
    rule = ergo_formula_core(rule);
    const ergo_logic_frame *duty = duty_in(rule);
    if (!duty)
        return ergo_true();
    if (rule->op == ERGO_AND)
        return ergo_join(arena, ERGO_AND, kept_by(reader, rule->left, who),
                         kept_by(reader, rule->right, who));
    const ergo_formula *deeds = as_deeds(reader, rule, 1);
    ergo_referent *bound = duty->roles->filler;
    const bool active = strcmp(duty->roles->name, "subject") == 0 || bound->person;
    if (!who || bound == who)
        return deeds;
    if (deeds->op == ERGO_ALL && deeds->variable == bound &&
        (active || !(who->named || who->person)))
        return ergo_formula_replace(
            arena, ergo_join(arena, ERGO_IMPLIES, deeds->left, deeds->right), bound, who);
    /* "Dogs must be on a lead" binds whoever the case is about. So does "The tenant must". */
    reader->partial = true;
    reader->failed |= has_other_person(reader, who) || (active && !who->named) ||
                      (active && !(bound->of_rule && reader->duties.count == 1));
    if (!active)
        return deeds;
    const ergo_logic_frame same = {ERGO_SAME_AS,
                                   ERGO_VERB,
                                   ERGO_DOES,
                                   {{"object", who, true, ""}, {"as", bound, true, ""}},
                                   2,
                                   .auxiliary = "is",
                                   .verb = "",
                                   .base = ""};
    return ergo_join(arena, ERGO_IMPLIES, ergo_atom(arena, &same), deeds);
}

const ergo_formula *ergo_read_breach(ergo_reader *reader, const ergo_logic_frame *frame)
{
    const bool breaks = ergo_word_is(frame->head, ERGO_WORD_BREAKS_RULES);
    const ergo_role *rules = ergo_frame_role(frame, "with"),
                    *doer = ergo_frame_role(frame, "subject");
    rules = rules ? rules : ergo_frame_role(frame, "object");
    if (!(breaks || ergo_word_is(frame->head, ERGO_WORD_KEEPS_RULES)) || !rules ||
        !ergo_word_is(rules->filler->head, ERGO_WORD_RULEBOOK) || !reader->duties.count)
        return NULL;
    /* "Rule 2" and "the parking rule" are one of several. */
    const bool one = !rules->filler->plural && strcmp(rules->filler->head, "rule") == 0;
    if (frame->modality || frame->n_roles > (doer ? 2u : 1u) ||
        ((one || rules->filler->words.count > 1) &&
         (reader->duties.count > 1 || reader->other_duties)))
        return ergo_reader_fail(reader);
    ergo_arena *arena = reader->arena;
    const ergo_formula *kept = ergo_true();
    ERGO_EACH (rule, reader->duties)
        kept = ergo_join(arena, ERGO_AND, kept, kept_by(reader, *rule, doer ? doer->filler : NULL));
    reader->partial |= !doer;
    /* With other duties, keeping these is not known to be enough. */
    if (reader->other_duties) {
        ergo_logic_frame rest = *frame;
        rest.of_breach = true;
        const ergo_formula *said = ergo_atom(arena, &rest);
        kept = ergo_join(arena, ERGO_AND, kept, breaks ? ergo_not(arena, said) : said);
    }
    return breaks ? ergo_not(arena, kept) : kept;
}
