#include "core/logic/overrides.h"

#include "core/logic/likeness.h"
#include "core/logic/uses.h"

/* Whether a word of the sentence is what the frame says, or is done to. */
static bool has_word_of(const ergo_sentence *text, const ergo_logic_frame *frame)
{
    const ergo_role *object = frame->n_roles > 1 ? &frame->roles[1] : NULL;
    for (const ergo_lexeme *word = text->words; word < text->words + text->count; word++)
        for (const ergo_word_use *use = word->uses; use < word->uses + word->n_uses; use++)
            if (ergo_frame_is(frame, use->lemma) ||
                (object && object->filler && strcmp(object->filler->head, use->lemma) == 0))
                return true;
    return false;
}

/* Whether a premise concludes something that the claim or another rule takes up. */
static bool leads_somewhere(const ergo_passage *passage, size_t premise,
                            const ergo_logic_frame *asked)
{
    ERGO_EACH (use, passage->frames) {
        if (use->premise != premise || use->presupposed)
            continue;
        if (ergo_frame_is(use->frame, asked->head) && use->frame->part == asked->part)
            return true;
        ERGO_EACH (other, passage->frames)
            if (!use->frame->supposed && other->premise != premise &&
                (other->frame->supposed || other->premise == SIZE_MAX) && !other->presupposed &&
                ergo_frame_is(other->frame, use->frame->head) && !ergo_frame_is(use->frame, "be"))
                return true;
    }
    return false;
}

static bool is_granted(const ergo_logic_frame *frame)
{
    return frame->modality == ERGO_MAY || ergo_word_is(frame->head, ERGO_WORD_IS_GRANTED);
}

/* "New members must wait a year before they vote" limits a right, and "Belts are optional in the
 * back" lifts a duty. */
static bool may_limit(const ergo_sentence *text, const ergo_logic_frame *asked)
{
    if (asked->modality == ERGO_MUST || ergo_word_is(asked->head, ERGO_WORD_LIKE_A_DUTY))
        return ergo_phrase_within(text->words, text->count, ERGO_WORD_RELEASES);
    return is_granted(asked) &&
           ergo_phrase_within(text->words, text->count, ERGO_WORD_SETS_LIMIT) &&
           (text->adds || text->however || has_word_of(text, asked) ||
            ergo_word_is(text->words->text, ERGO_WORD_STANDING));
}

/* Whether the fact says what has become of a rule or a right, or of the thing that is to be used.
 */
static bool may_change_things(const ergo_frame_use *fact, const ergo_logic_frame *asked)
{
    const ergo_logic_frame *frame = fact->frame;
    const ergo_referent *about = frame->roles->filler;
    const bool befell = frame->tense && strcmp(frame->roles->name, "object") == 0 &&
                        frame->part == ERGO_VERB && !ergo_frame_is(frame, "be");
    if (ergo_word_is(about->head, ERGO_WORD_IN_FORCE))
        return frame->tense || ergo_frame_is(frame, "take");
    for (size_t i = 1; asked->modality && i < asked->n_roles; i++)
        if (asked->roles[i].filler == about &&
            (ergo_word_is(frame->head, ERGO_WORD_PUTS_OUT_OF_USE) ||
             (befell && asked->modality == ERGO_MAY && !about->owner)))
            return true;
    return false;
}

/* The noun for a person that comes straight after the word in a sentence, or NULL. */
static const char *person_after(const ergo_sentence *text, const char *word)
{
    for (size_t i = 1; word && i < text->count; i++) {
        const ergo_word_use *noun = ergo_use_as(&text->words[i], ERGO_NOUN);
        if (noun && ergo_lexeme_is(&text->words[i - 1], word) &&
            ergo_wordnet_is_person(noun->lemma) && !ergo_word_is(noun->lemma, ERGO_WORD_SOMEBODY))
            return noun->lemma;
    }
    return NULL;
}

/* A new employee who is a customer need not be a new customer. */
static bool may_be_of_other_role(const ergo_passage *passage, const ergo_frame_use *fact)
{
    const char *word = fact->frame->part == ERGO_NOUN ? NULL : fact->frame->verb;
    const char *own = person_after(&passage->premises.items[fact->premise].text, word);
    ERGO_EACH (premise, passage->premises) {
        const char *other = own ? person_after(&premise->text, word) : NULL;
        if (other && strcmp(own, other) != 0)
            return true;
    }
    return false;
}

/* "Children go free. Everyone else pays" has already left room for the first rule. */
static bool is_said_of_the_rest(const ergo_passage *passage, const ergo_logic_frame *asked)
{
    ERGO_EACH (use, passage->frames)
        if (use->frame->roles->filler->is_rest && !is_granted(asked))
            return true;
    return false;
}

static bool concludes(const ergo_frame_use *use)
{
    return use->premise != SIZE_MAX && !use->presupposed && !use->frame->supposed && use->sign > 0;
}

static bool has_head(const ergo_passage *passage, size_t premise, const ergo_frame_use *like)
{
    ERGO_EACH (use, passage->frames)
        if ((premise == SIZE_MAX ? use->fact : use->premise == premise) &&
            ergo_frame_is(use->frame, like->frame->head))
            return true;
    return false;
}

/* Whether one rule has all the conditions of another and more, and the facts speak to each. */
static bool is_special_case(const ergo_passage *passage, size_t special, size_t general)
{
    size_t more = 0, fewer = 0;
    ERGO_EACH (use, passage->frames) {
        if (!use->frame->supposed || use->presupposed)
            continue;
        if (use->premise == general ? !has_head(passage, special, use)
                                    : use->premise == special && !has_head(passage, SIZE_MAX, use))
            return false;
        more += use->premise == special ? use->frame->n_roles : 0;
        fewer += use->premise == general ? use->frame->n_roles : 0;
    }
    return more > fewer;
}

/* "Is sent by courier" for "is sent by post", or "is blocked" for "may borrow". */
static bool may_replace(const ergo_passage *passage, const ergo_frame_use *outcome,
                        const ergo_logic_frame *asked)
{
    const ergo_logic_frame *frame = outcome->frame;
    if (!ergo_frame_is(frame, asked->head))
        return !ergo_is_met_elsewhere(passage, outcome) && !frame->modality &&
               ((is_granted(asked) && !ergo_frame_is(asked, "get") &&
                 !ergo_frame_role(frame, "subject")) ||
                ergo_words_related(frame->head, frame->part, asked->head, asked->part));
    if (frame->part != ERGO_VERB || frame->modality || frame->unit ||
        ergo_word_is(frame->head, ERGO_WORD_ADDS_UP))
        return false;
    for (size_t i = 1; i < asked->n_roles; i++) {
        const ergo_role *wanted = &asked->roles[i], *own = ergo_frame_role(frame, wanted->name);
        if (strcmp(wanted->name, "object") != 0 &&
            (!own || (own->filler && wanted->filler && own->filler->sort != ERGO_VARIABLE &&
                      !ergo_strings_within(&wanted->filler->words, &own->filler->words))))
            return true;
    }
    return false;
}

/* "Orders go by post. Large orders go by courier": the narrower rule is meant to win. */
static bool has_special_case(const ergo_passage *passage, const ergo_logic_frame *asked)
{
    ERGO_EACH (general, passage->frames) {
        if (!concludes(general) || !ergo_frame_is(general->frame, asked->head) ||
            may_replace(passage, general, asked))
            continue;
        ERGO_EACH (special, passage->frames)
            if (concludes(special) && special->premise != general->premise &&
                may_replace(passage, special, asked) &&
                is_special_case(passage, special->premise, general->premise))
                return true;
    }
    return false;
}

static bool overrides(const ergo_passage *passage, const ergo_logic_frame *asked)
{
    for (size_t i = 0; i < passage->premises.count && !is_said_of_the_rest(passage, asked); i++)
        if (!passage->premises.items[i].scene &&
            may_limit(&passage->premises.items[i].text, asked) &&
            !leads_somewhere(passage, i, asked))
            return true;
    ERGO_EACH (use, passage->frames)
        if (use->fact && use->sign > 0 &&
            (may_be_of_other_role(passage, use) ||
             (!use->presupposed && may_change_things(use, asked) &&
              !ergo_is_met_elsewhere(passage, use))))
            return true;
    return has_special_case(passage, asked);
}

bool ergo_may_be_overridden(const ergo_passage *passage, size_t claim)
{
    ERGO_EACH (asked, passage->frames)
        if (asked->claim == claim && !asked->presupposed && asked->sign > 0 &&
            overrides(passage, asked->frame))
            return true;
    return false;
}
