#include "core/logic/relevance.h"

#include "core/logic/assumptions.h"
#include "core/logic/uses.h"

size_t ergo_count_unread(const ergo_passage *passage)
{
    size_t unread = 0;
    ERGO_EACH (premise, passage->premises)
        unread += !premise->meaning.formula && !premise->scene;
    return unread;
}

static bool is_used(const ergo_proof *proof, size_t premise)
{
    ERGO_EACH (step, proof->steps)
        ERGO_EACH (own, step->premises)
            if (*own == premise)
                return true;
    return false;
}

static bool is_asked(const ergo_frame_use *use, size_t claim)
{
    return use->premise == SIZE_MAX && use->claim == claim && !use->presupposed;
}

static bool is_individual(const ergo_referent *it)
{
    return it && it->sort == ERGO_INDIVIDUAL;
}

/* Whether the claim is about a particular thing that the fact concerns; with no fact, about any. */
static bool shares_thing(const ergo_passage *passage, size_t claim, const ergo_logic_frame *fact)
{
    ERGO_EACH (use, passage->frames)
        for (size_t i = 0; is_asked(use, claim) && i < use->frame->n_roles; i++) {
            const ergo_referent *it = use->frame->roles[i].filler;
            if (is_individual(it) && (!fact || ergo_frame_concerns(fact, it)))
                return true;
        }
    return false;
}

/* Whether the claim has every word by which the fact calls its things. "The damage" may not be the
 * storm damage, and the boss who is away every Monday may not be today. */
static bool is_asked_outright(const ergo_logic_frame *fact, const char *text)
{
    if (ergo_text_has_word(text, "other", true) || ergo_text_has_word(text, "else", true))
        return false;
    for (size_t i = 0; i < fact->n_roles; i++) {
        const ergo_referent *it = fact->roles[i].filler;
        for (size_t w = 0; it && !it->named && w < it->words.count; w++)
            if (!strcasestr(text, it->words.items[w]))
                return false;
    }
    return true;
}

/* "Delivery costs 5, but furniture always costs 20 to deliver." */
static bool has_rival_amount(const ergo_passage *passage, const ergo_frame_use *fact)
{
    ERGO_EACH (use, passage->frames)
        if (fact->frame->unit && !fact->frame->roles->filler->person && use->frame->unit &&
            use->premise != SIZE_MAX && use->premise != fact->premise &&
            strcmp(use->frame->unit, fact->frame->unit) == 0)
            return true;
    return false;
}

/* A fact, or a part of one such as "neither has a badge" or "Rose is young or a student". */
static bool tells_of_case(const ergo_passage *passage, const ergo_frame_use *use)
{
    bool is_report = true;
    ERGO_EACH (other, passage->frames)
        if (other->premise == use->premise && !other->presupposed)
            is_report &= other->sign && !other->frame->supposed &&
                         is_individual(other->frame->roles->filler);
    return !use->presupposed && use->premise != SIZE_MAX && (use->fact || is_report);
}

bool ergo_proof_misses_case(const ergo_passage *passage, size_t claim, const char *text,
                            const ergo_proof *proof, bool of_order)
{
    const size_t unread = ergo_count_unread(passage);
    size_t used = 0;
    for (size_t i = 0; i < passage->premises.count; i++)
        used += is_used(proof, i);
    if (of_order)
        return unread > used + 1;
    if (!used || !shares_thing(passage, claim, NULL))
        return !used;
    bool uses_fact = false, is_outright = false, leaves_fact = false, leaves_own_fact = false;
    ERGO_EACH (use, passage->frames) {
        if (!tells_of_case(passage, use))
            continue;
        const bool is_in = is_used(proof, use->premise);
        const bool is_own = shares_thing(passage, claim, use->frame);
        uses_fact |= is_in;
        is_outright |= is_in && is_own && is_asked_outright(use->frame, text) &&
                       !has_rival_amount(passage, use);
        leaves_fact |= !is_in;
        leaves_own_fact |= !is_in && is_own;
    }
    if (is_outright)
        return false;
    return used == 1 ? leaves_fact || unread
                     : (!uses_fact && (leaves_own_fact || unread)) || unread > used;
}

/* A person who is named only in the question is just someone else. */
static bool is_stranger(const ergo_referent *it)
{
    return is_individual(it) && it->of_claim && !it->fixed && (!it->named || it->words.count > 1);
}

/* "The side that is sued" may be any that the case has, if no other sentence calls one so. */
static bool is_only_described(const ergo_passage *passage, const ergo_frame_use *use)
{
    const ergo_referent *it = use->frame->roles->filler;
    if (!is_individual(it) || it->n_own_words == it->words.count || use->premise == SIZE_MAX)
        return false;
    ERGO_EACH (other, passage->frames)
        if (other->premise != use->premise && ergo_frame_concerns(other->frame, it))
            return false;
    return true;
}

/* "None of those who came" is no one thing that is "of" another. */
static bool is_part_of_anyone(const ergo_logic_frame *frame)
{
    const ergo_role *whole = ergo_frame_is(frame, "be") ? ergo_frame_role(frame, "of") : NULL;
    return whole && whole->filler && whole->filler->sort == ERGO_VARIABLE;
}

/* Whether `brief` is the other noun with some of its words, but not all, left out. */
static bool shortens_noun(const ergo_logic_frame *brief, const ergo_logic_frame *full)
{
    bool is_within = brief->part == ERGO_NOUN && full->part == ERGO_NOUN && full->supposed &&
                     ergo_frame_is(full, brief->head) && brief->n_roles > 1 &&
                     brief->n_roles < full->n_roles;
    for (size_t i = 1; is_within && i < brief->n_roles; i++)
        is_within = ergo_frame_role(full, brief->roles[i].name);
    return is_within;
}

/* "A warning", after a rule that gives "a written warning". What a condition asks for is another
 * matter: a permit need not be a valid one. */
static bool shortens_outcome(const ergo_logic_frame *brief, const ergo_frame_use *outcome)
{
    const ergo_role *own = ergo_frame_role(brief, "object"),
                    *full = ergo_frame_role(outcome->frame, "object");
    return !outcome->fact && !outcome->frame->supposed && own && full &&
           ergo_frame_is(brief, outcome->frame->head) && own->filler->sort == ERGO_KIND &&
           own->filler->words.count < full->filler->words.count &&
           ergo_strings_within(&own->filler->words, &full->filler->words);
}

/* "Is in the crew" for one of the crew, and "came with a visa" for having one. */
static bool says_by_phrase(const ergo_logic_frame *frame, const ergo_logic_frame *other)
{
    const ergo_role *with = ergo_frame_role(frame, "with"), *had = ergo_frame_role(other, "object");
    if (other->of_with && with && with->filler && had)
        return strcmp(with->filler->head, had->filler->head) == 0;
    const ergo_referent *group = frame->n_roles == 2 ? frame->roles[1].filler : NULL;
    return group && ergo_frame_is(frame, "be") && frame->roles->filler->named &&
           other->part == ERGO_NOUN && other->roles->filler->sort == ERGO_VARIABLE &&
           ergo_frame_is(other, group->head);
}

bool ergo_may_be_renamed(const ergo_passage *passage, size_t claim)
{
    ERGO_EACH (use, passage->frames) {
        for (size_t i = 0; is_asked(use, claim) && i < use->frame->n_roles; i++)
            if (is_stranger(use->frame->roles[i].filler))
                return true;
        if (is_part_of_anyone(use->frame) || is_only_described(passage, use))
            return true;
        ERGO_EACH (other, passage->frames)
            if (says_by_phrase(use->frame, other->frame) ||
                (other->premise < use->premise &&
                 (shortens_noun(use->frame, other->frame) || shortens_outcome(use->frame, other))))
                return true;
    }
    return false;
}
