#include "core/logic/doubts.h"

#include <math.h>

#include "core/english/words.h"
#include "core/logic/numerals.h"
#include "core/logic/uses.h"

/* Whether a sentence has a word of what is asked, or of a rule's conclusion, or points back at one.
 */
static bool speaks_of_rules(const ergo_passage *passage, const ergo_sentence *text)
{
    const size_t opener = ergo_phrase_at(text->words, text->count, ERGO_WORD_IDLE_OPENER);
    if (ergo_phrase_within(text->words, text->count, ERGO_WORD_RULE_NOUN) ||
        ergo_lexeme_is(text->words, "but") ||
        ergo_phrase_at(text->words + opener, text->count - opener, ERGO_WORD_POINTS_BACK) ||
        ergo_phrase_at(text->words + opener, text->count - opener, ERGO_WORD_MAY_DENY_CLAIM) ||
        ergo_phrase_within(text->words, text->count, ERGO_WORD_MODAL) ||
        ergo_lexeme_is(&text->words[text->count - 1], "not"))
        return true;
    for (size_t f = 0; f < passage->frames.count; f++) {
        const ergo_frame_use *use = &passage->frames.items[f];
        const char *verb = use->frame->base ? use->frame->base : "";
        for (size_t i = 0; !use->presupposed && !use->frame->supposed && i < text->count; i++)
            for (size_t k = 0; k < text->words[i].n_uses; k++)
                if (strcmp(text->words[i].uses[k].lemma, use->frame->head) == 0 ||
                    strcmp(text->words[i].uses[k].lemma, verb) == 0)
                    return true;
    }
    return false;
}

static bool may_be_exception(const ergo_passage *passage, const ergo_premise *premise)
{
    const ergo_sentence *text = &premise->text;
    const ergo_lexeme *words = text->words;
    const size_t count = text->count;
    if (ergo_phrase_within(words, count, ERGO_WORD_ABOUT_RULES) ||
        ergo_phrase_within(words, count, ERGO_WORD_DOES_NOT_APPLY) ||
        (!premise->meaning.formula && ergo_word_within(words, count, "longer") &&
         !ergo_word_within(words, count, "than")) ||
        (ergo_phrase_within(words, count, ERGO_WORD_MAY_EXCEPT) &&
         !(premise->meaning.formula && ergo_phrase_within(words, count, ERGO_WORD_UNLESS))))
        return true;
    if (premise->meaning.formula)
        return false;
    /* "That is a myth." */
    if (count > 2 && ergo_word_in(words->text, "this that") &&
        ergo_word_is(words[1].text, ERGO_WORD_BE_ONE) &&
        !ergo_phrase_within(words, count, ERGO_WORD_NO_MORE) &&
        !ergo_word_within(words, count, "all"))
        return true;
    for (size_t i = 0; i < count; i++) {
        const ergo_word_use *verb = ergo_use_as(&words[i], ERGO_VERB);
        if (verb &&
            (verb->form & (ERGO_FORM_PARTICIPLE | ERGO_FORM_BASE)) == ERGO_FORM_PARTICIPLE &&
            ergo_word_is(verb->lemma, ERGO_WORD_UNDOES))
            return true;
    }
    /* "... if any of these holds:" makes conditions of the sentences after it, and "He said:" makes
     * them hearsay. */
    if (text->mark == ':' && (ergo_phrase_within(words, count, ERGO_WORD_IF) ||
                              ergo_phrase_within(words, count, ERGO_WORD_OPENS_CHOICES)))
        return true;
    for (size_t i = 0; i < count; i++)
        if (ergo_word_is(words[i].text, ERGO_WORD_REPORTS_SPEECH) &&
            (i + 1 == count || strchr(",:", *words[i + 1].text)))
            return true;
    /* "No other fee applies" says only that there is nothing more. */
    return ergo_phrase_within(words, count, ERGO_WORD_MAY_DENY_CLAIM) &&
           !ergo_phrase_within(words, count, ERGO_WORD_THE_REST) && speaks_of_rules(passage, text);
}

static bool is_being_done(const ergo_logic_frame *frame)
{
    return frame->part == ERGO_VERB && frame->auxiliary && strstr(frame->auxiliary, "being");
}

/* Whether a fact is of another time than a rule or the question needs: "will pay" for "has paid",
 * or "was a member" for someone who is asked about now. */
static bool is_of_other_time(const ergo_passage *passage, const ergo_logic_frame *fact)
{
    ERGO_EACH (use, passage->frames)
        if (is_being_done(fact) && ergo_frame_is(use->frame, fact->head) && use->frame->supposed &&
            !is_being_done(use->frame))
            return true;
    const bool lasting = fact->part == ERGO_NOUN;
    for (size_t i = 0; fact->tense && i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        const ergo_logic_frame *frame = use->frame;
        const bool asked = use->premise == SIZE_MAX && !use->presupposed;
        if (lasting ? asked && frame->tense != fact->tense
                    : fact->tense != ERGO_OVER && (asked || frame->supposed) &&
                          (ergo_frame_is(frame, fact->head)
                               ? frame->tense == ERGO_OVER
                               : fact->tense == ERGO_TO_COME && frame->tense != ERGO_TO_COME &&
                                     ergo_frame_is(fact, "get") && ergo_frame_is(frame, "have")))
            return true;
    }
    return false;
}

/* "The door was locked. Bo unlocked it." */
static bool is_reversed(const ergo_passage *passage, const ergo_frame_use *fact)
{
    const ergo_logic_frame *frame = fact->frame;
    ERGO_EACH (use, passage->frames)
        if (use->fact && use->sign > 0 && frame->part == ERGO_VERB &&
            strncmp(frame->head, "un", 2) == 0 && ergo_frame_is(use->frame, frame->head + 2))
            return true;
    return false;
}

/* Is 5 January after 1 December, or 1 am after 10 pm? */
static bool may_wrap_round(const ergo_passage *passage, const ergo_logic_frame *bound)
{
    const bool date = bound->unit && strcmp(bound->unit, ERGO_UNIT_DATE) == 0;
    if (!date && !(bound->unit && strcmp(bound->unit, ERGO_UNIT_CLOCK) == 0))
        return false;
    ERGO_EACH (use, passage->frames)
        if (use->frame->unit && strcmp(use->frame->unit, bound->unit) == 0 &&
            bound->comparison != use->frame->comparison && use->frame->comparison == ERGO_EQUAL &&
            fabs(use->frame->value - bound->value) > (date ? 700 : 16 * 60))
            return true;
    return false;
}

/* Whether a rule takes away something unnamed, or has a word of what is asked. */
static bool may_undo_claim(const ergo_passage *passage, const ergo_frame_use *use)
{
    const ergo_sentence *text = &passage->premises.items[use->premise].text;
    const ergo_role *object = ergo_frame_role(use->frame, "object");
    if (!object || object->filler->sort == ERGO_VARIABLE)
        return !use->frame->unit;
    ERGO_EACH (asked, passage->frames)
        for (size_t i = 0; asked->premise == SIZE_MAX && i < asked->frame->n_roles; i++) {
            const ergo_referent *filler = i ? asked->frame->roles[i].filler : NULL;
            if (ergo_word_within(text->words, text->count,
                                 filler ? filler->head : asked->frame->head))
                return true;
        }
    return ergo_word_is(object->filler->head, ERGO_WORD_STANDING);
}

/* "The ferry sails, but not in fog. There is fog." The question may leave out "in fog". */
static bool is_limited_by_case(const ergo_passage *passage, const ergo_frame_use *ban)
{
    const ergo_role *last = &ban->frame->roles[ban->frame->n_roles - 1];
    if (ban->sign >= 0 || ban->frame->supposed || ban->frame->place.placing ||
        ban->frame->n_roles < 2 || !last->filler || last->filler->sort == ERGO_VARIABLE ||
        ergo_word_in(last->name, "subject object"))
        return false;
    bool granted = false, arises = false;
    ERGO_EACH (use, passage->frames) {
        const bool same = ergo_frame_is(use->frame, ban->frame->head);
        if (use->premise == SIZE_MAX && same && ergo_frame_role(use->frame, last->name))
            return false;
        granted |= same && use->premise != SIZE_MAX && use->sign > 0 && !use->frame->supposed &&
                   !ergo_frame_role(use->frame, last->name);
        const ergo_sentence *text = use->premise == SIZE_MAX || use->premise == ban->premise
                                        ? NULL
                                        : &passage->premises.items[use->premise].text;
        arises |= text && ergo_word_within(text->words, text->count, last->filler->head);
    }
    return granted && arises;
}

/* "Sale items cannot be returned", where the case has the word "sale" but no "sale item". */
static bool may_be_of_excepted_sort(const ergo_passage *passage, const ergo_frame_use *sort)
{
    const ergo_logic_frame *frame = sort->frame;
    if (frame->part != ERGO_NOUN || !frame->supposed || frame->n_roles != 2 ||
        frame->roles[1].filler || !ergo_may_clash(passage, sort->premise))
        return false;
    bool mentioned = false;
    ERGO_EACH (use, passage->frames) {
        if (!use->fact)
            continue;
        if (ergo_frame_is(use->frame, frame->head) &&
            ergo_frame_role(use->frame, frame->roles[1].name))
            return false;
        const ergo_sentence *text = &passage->premises.items[use->premise].text;
        mentioned |= use->premise != sort->premise &&
                     ergo_word_within(text->words, text->count, frame->roles[1].name);
    }
    return mentioned;
}

/* "The fee is waived in winter" is an exception that no paraphrase ties to paying. */
static bool is_loose_waiver(const ergo_passage *passage, const ergo_frame_use *use)
{
    ERGO_EACH (asked, passage->frames)
        if (asked->premise == SIZE_MAX && ergo_frame_is(asked->frame, use->frame->head))
            return false;
    const ergo_logic_frame *frame = use->frame;
    if (!ergo_word_is(frame->head, ERGO_WORD_EXEMPTS))
        return false;
    const ergo_role *other = ergo_frame_role(frame, ergo_frame_is(frame, "waive") ? "for" : "from");
    return !other || frame->n_roles != 2 || frame->modality;
}

bool ergo_may_have_exception(const ergo_passage *passage)
{

    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        if (use->premise == SIZE_MAX || use->presupposed)
            continue;
        if ((use->fact && use->sign > 0 && is_of_other_time(passage, use->frame)) ||
            (use->sign > 0 && ergo_word_is(use->frame->head, ERGO_WORD_UNDOES) &&
             !use->frame->place.placing && (use->fact || may_undo_claim(passage, use)) &&
             !ergo_is_met_elsewhere(passage, use)) ||
            may_wrap_round(passage, use->frame) || is_limited_by_case(passage, use) ||
            may_be_of_excepted_sort(passage, use) || is_loose_waiver(passage, use) ||
            (use->fact && is_reversed(passage, use)))
            return true;
    }
    for (size_t i = 0; i < passage->premises.count; i++) {
        const ergo_premise *premise = &passage->premises.items[i];
        if ((!premise->meaning.formula || premise->meaning.loose) && !premise->scene &&
            may_be_exception(passage, premise))
            return true;
    }
    return false;
}

static bool concludes_of_class(const ergo_frame_use *use)
{
    const ergo_referent *about = use->frame->roles->filler;
    return use->premise != SIZE_MAX && !use->frame->supposed && about->sort == ERGO_VARIABLE &&
           *about->head && strcmp(about->head, use->frame->head) != 0;
}

bool ergo_may_clash(const ergo_passage *passage, size_t premise)
{
    const ergo_frame_use *uses = passage->frames.items, *end = uses + passage->frames.count;
    for (const ergo_frame_use *a = uses; a < end; a++)
        for (const ergo_frame_use *b = uses;
             b < end && a->premise == premise && concludes_of_class(a); b++)
            if (a->sign * b->sign < 0 && concludes_of_class(b) &&
                strcmp(a->frame->head, b->frame->head) == 0)
                return true;
    return false;
}
