#include "core/logic/loose_ends.h"

#include <string.h>

#include "core/english/words.h"
#include "core/logic/likeness.h"
#include "core/logic/uses.h"

enum { LONG_PASSAGE = 8, LONG_WORD = 5 };

static bool is_plain(const ergo_logic_frame *frame)
{
    for (size_t i = 1; i < frame->n_roles; i++)
        if (strcmp(frame->roles[i].name, "object") != 0 ||
            frame->roles[i].filler->sort == ERGO_KIND)
            return false;
    return !frame->modality && !frame->unit;
}

/* A long list of one-word facts and rules has no paraphrases. */
static bool is_formal(const ergo_passage *passage)
{
    ERGO_EACH (use, passage->frames)
        if (!is_plain(use->frame))
            return false;
    return passage->premises.count >= LONG_PASSAGE;
}

static bool says(const ergo_premise *premise, ergo_word_class class)
{
    return ergo_phrase_within(premise->text.words, premise->text.count, class);
}

bool ergo_settles_nothing(const ergo_premise *premise)
{
    return premise->scene ||
           (says(premise, ERGO_WORD_MERE_CHANCE) && !says(premise, ERGO_WORD_MAY_DENY_CLAIM));
}

static bool counts(const ergo_passage *passage, const ergo_frame_use *use)
{
    return use->premise != SIZE_MAX && !use->frame->implied &&
           !ergo_settles_nothing(&passage->premises.items[use->premise]);
}

static bool has_word_like(const ergo_premise *premise, const char *lemma, ergo_part_of_speech part)
{
    for (const ergo_lexeme *word = premise->text.words;
         word < premise->text.words + premise->text.count; word++)
        for (const ergo_word_use *use = word->uses; use < word->uses + word->n_uses; use++)
            if (strcmp(use->lemma, lemma) == 0 ||
                (use->cost < 3 && ergo_words_related(use->lemma, use->part, lemma, part)))
                return true;
    return false;
}

/* Whether the sentence has a word of the frame, other than of what the frame is about. */
static bool touches(const ergo_premise *premise, const ergo_logic_frame *frame)
{
    for (size_t i = 1; i < frame->n_roles; i++) {
        const ergo_referent *filler = frame->roles[i].filler;
        if (filler
                ? filler->sort != ERGO_VARIABLE && has_word_like(premise, filler->head, ERGO_NOUN)
                : has_word_like(premise, frame->roles[i].name, ERGO_ADJECTIVE))
            return true;
    }
    return has_word_like(premise, frame->head, frame->part) ||
           (frame->base && has_word_like(premise, frame->base, frame->part));
}

static bool has_head(const ergo_passage *passage, size_t premise, const char *head)
{
    ERGO_EACH (use, passage->frames)
        if (use->premise == premise && ergo_frame_is(use->frame, head))
            return true;
    return false;
}

static bool is_rule(const ergo_passage *passage, size_t premise)
{
    ERGO_EACH (use, passage->frames)
        if (use->premise == premise && !use->fact && !use->presupposed)
            return true;
    return false;
}

/* "Orders under 50 pay a fee", beside "Orders over 50 ship free", may mean that they do not. */
static bool may_be_other_case(const ergo_passage *passage, size_t premise, const char *head)
{
    bool loose = false, shares = says(&passage->premises.items[premise], ERGO_WORD_CLOSES_CASES);
    ERGO_EACH (use, passage->frames) {
        if (use->premise != premise || use->presupposed)
            continue;
        loose |= !use->frame->supposed && !ergo_is_met_elsewhere(passage, use);
        ERGO_EACH (other, passage->frames)
            shares |= use->frame->supposed && other->frame->supposed &&
                      use->frame->part != ERGO_NOUN && other->premise != SIZE_MAX &&
                      ergo_frame_is(other->frame, use->frame->head) &&
                      (use->frame->unit || use->sign != other->sign) &&
                      has_head(passage, other->premise, head);
    }
    return loose && shares;
}

/* "If the light is green, the machine runs" may mean that it does not stop. And what goes in the
 * south lot does not go in the north. */
static bool may_be_other_outcome(const ergo_passage *passage, size_t premise,
                                 const ergo_logic_frame *asked)
{
    bool applies = false, rival = false;
    ERGO_EACH (use, passage->frames) {
        const ergo_logic_frame *frame = use->frame;
        if (use->premise != premise || use->presupposed || use->fact)
            continue;
        if (frame->supposed && ergo_frame_is(frame, asked->head))
            return false;
        ERGO_EACH (fact, passage->frames)
            applies |= frame->supposed && fact->fact && !fact->presupposed &&
                       ergo_frame_is(fact->frame, frame->head);
        const ergo_referent *about = frame->roles->filler;
        if (frame->supposed || frame->part != ERGO_VERB || use->sign < 0 ||
            (about != asked->roles->filler && about->sort != ERGO_VARIABLE))
            continue;
        const ergo_role *last = &frame->roles[frame->n_roles - 1],
                        *own = ergo_frame_role(asked, last->name);
        rival |= ergo_frame_is(frame, asked->head)
                     ? frame->n_roles > 1 && own && own->filler && last->filler &&
                           (strcmp(last->name, "object") != 0 ||
                            (last->filler->definite &&
                             strcmp(last->filler->head, own->filler->head) == 0)) &&
                           !ergo_strings_within(&last->filler->words, &own->filler->words)
                     : !ergo_is_met_elsewhere(passage, use);
    }
    return applies && rival && asked->part == ERGO_VERB && !asked->modality;
}

static bool may_rule_on(const ergo_passage *passage, size_t index, const ergo_logic_frame *asked)
{
    const ergo_premise *premise = &passage->premises.items[index];
    const ergo_statement_meaning *meaning = &premise->meaning;
    if (ergo_settles_nothing(premise))
        return false;
    if (!meaning->formula)
        return true;
    if (meaning->loose)
        return touches(premise, asked) || says(premise, ERGO_WORD_MARKS_RULE) ||
               says(premise, ERGO_WORD_CLOSES_CASES) || says(premise, ERGO_WORD_IF) ||
               (says(premise, ERGO_WORD_MAY_DENY_CLAIM) && !says(premise, ERGO_WORD_ONE_PERSON)) ||
               ergo_word_is(premise->text.words->text, ERGO_WORD_POINTS_BACK);
    /* "Most" is read as "some", and says no more of any one. */
    const bool share =
        says(premise, ERGO_WORD_VAGUE_SHARE) && asked->roles->filler->sort == ERGO_INDIVIDUAL;
    const bool own = has_head(passage, index, asked->head);
    /* "Passing both guarantees promotion", if it was read as a fact about passing. */
    ERGO_EACH (use, passage->frames)
        if (!own && use->premise == index && !use->presupposed &&
            !ergo_is_met_elsewhere(passage, use) && !ergo_frame_is(asked, "be") &&
            has_word_like(premise, asked->head, asked->part))
            return true;
    return (meaning->partial && !share && (own || is_rule(passage, index))) ||
           (!own && may_be_other_case(passage, index, asked->head));
}

/* "To vote, you must ..." is about both voting and being allowed to. One of the two is enough. */
static bool is_other_mode(const ergo_passage *passage, const ergo_frame_use *use,
                          ergo_modality modality)
{
    ERGO_EACH (other, passage->frames)
        if (use->frame->modality != modality && other->premise == use->premise &&
            other->frame->modality == modality && ergo_frame_is(other->frame, use->frame->head))
            return true;
    return false;
}

/* Whether the premises speak of what is asked in the same words, and in no others. */
static bool is_plainly_asked(const ergo_passage *passage, const ergo_frame_use *asked, bool formal)
{
    const ergo_logic_frame *a = asked->frame;
    bool met = formal;
    ERGO_EACH (use, passage->frames) {
        if (!counts(passage, use) || is_other_mode(passage, use, a->modality))
            continue;
        ergo_logic_frame b = *use->frame;
        ergo_frame_use other = *use;
        other.frame = &b;
        /* What is allowed need not be required. */
        b.modality = a->modality == ERGO_MUST && b.modality == ERGO_MAY && use->sign > 0
                         ? ERGO_MUST
                         : b.modality;
        const bool same = ergo_frame_is(a, b.head);
        /* The other parts of a rule about the claim are not other words for it. */
        if (!same && !use->fact && a->part != ERGO_NOUN && has_head(passage, use->premise, a->head))
            continue;
        if (ergo_are_alike(asked, &other) || (!formal && ergo_are_turned_round(a, &b)) ||
            (!formal && !same && (a->part != ERGO_NOUN || b.part != ERGO_NOUN) &&
             ergo_words_related(a->head, a->part, b.head, b.part)))
            return false;
        met |= same && (a->part == ERGO_NOUN || ergo_same_shape(a, &b, true) ||
                        ergo_same_shape(&b, a, false));
    }
    return met;
}

static bool has_same_fillers(const ergo_logic_frame *rule, const ergo_logic_frame *other,
                             size_t first)
{
    for (size_t i = first; i < rule->n_roles; i++) {
        const ergo_role *own = &rule->roles[i], *role = ergo_frame_role(other, own->name);
        if (!role ||
            (own->filler && own->filler->sort != ERGO_VARIABLE &&
             !(role->filler && ergo_strings_within(&own->filler->words, &role->filler->words))))
            return false;
    }
    return true;
}

/* Whether places might bear on each other. "On the top floor", however often said, is a property.
 */
static bool has_places(const ergo_passage *passage)
{
    const ergo_logic_frame *first = NULL;
    ERGO_EACH (use, passage->frames) {
        const ergo_logic_frame *frame = use->frame;
        const ergo_role *than = ergo_frame_role(frame, "than");
        if (!frame->place.placing)
            continue;
        first = first ? first : frame;
        if (!frame->amount != !first->amount ||
            (frame->amount && strcmp(frame->amount, first->amount) != 0) ||
            (than &&
             (frame->place.graded || than->filler->named || !has_same_fillers(first, frame, 1))) ||
            (!than && frame->roles->filler->sort != ERGO_VARIABLE && use->fact && use->sign > 0))
            return true;
    }
    return false;
}

bool ergo_has_loose_rules(const ergo_passage *passage, const ergo_world *world, size_t claim)
{
    const bool formal = is_formal(passage);
    if (world->weakened || world->orders.count > 1 || passage->claims.items[claim].partial ||
        (passage->places.count && !world->orders.count))
        return true;
    ERGO_EACH (asked, passage->frames) {
        if (asked->claim != claim || asked->presupposed || asked->frame->implied)
            continue;
        if (world->orders.count ? !asked->frame->place.placing
                                : asked->frame->place.placing && has_places(passage))
            return true;
        if (!world->orders.count && !is_plainly_asked(passage, asked, formal))
            return true;
        for (size_t i = 0; i < passage->premises.count; i++)
            if (may_rule_on(passage, i, asked->frame) ||
                (!formal && may_be_other_outcome(passage, i, asked->frame)))
                return true;
    }
    return false;
}

static bool is_first_of_head(const ergo_frame_use *uses, const ergo_frame_use *use)
{
    for (; uses < use; uses++)
        if (strcmp(uses->frame->head, use->frame->head) == 0)
            return false;
    return true;
}

/* Between nouns, links.c has already granted what WordNet might. */
static bool have_related_heads(const ergo_frame_use *uses, const ergo_frame_use *a,
                               const ergo_frame_use *b)
{
    return (a->frame->part != ERGO_NOUN || b->frame->part != ERGO_NOUN) &&
           !(a->presupposed && b->presupposed) && is_first_of_head(uses, a) &&
           is_first_of_head(uses, b) &&
           ergo_words_related(a->frame->head, a->frame->part, b->frame->head, b->frame->part);
}

static void add_words(ergo_arena *arena, const ergo_logic_frame *frame, ergo_strings *words)
{
    for (size_t i = 0; i <= frame->n_roles; i++) {
        const ergo_referent *filler = i ? frame->roles[i - 1].filler : NULL;
        for (size_t k = 0; k < (filler ? filler->n_own_words : 1); k++) {
            const char *word = filler ? filler->words.items[k]
                               : i    ? frame->roles[i - 1].name
                                      : frame->head;
            if (strlen(word) >= LONG_WORD && !ergo_strings_has(words, word))
                ERGO_PUSH(arena, words, word);
        }
    }
}

/* "large-size" and "large-sized", or "colour" and "color". */
static bool has_near_spellings(ergo_arena *arena, const ergo_passage *passage)
{
    ergo_strings words = {0};
    for (size_t i = 0; i < passage->frames.count; i++)
        add_words(arena, passage->frames.items[i].frame, &words);
    for (size_t a = 0; a < words.count; a++)
        for (size_t b = 0; b < a; b++)
            if (*words.items[a] == *words.items[b] &&
                ergo_edit_distance(words.items[a], words.items[b], 1) <= 1)
                return true;
    return false;
}

/* Whether a sentence that no rule uses may yet speak to a condition. */
static bool may_meet_condition(const ergo_passage *passage, const ergo_premise *premise)
{
    bool of_someone = says(premise, ERGO_WORD_THIRD_PERSON) || says(premise, ERGO_WORD_POSSESSIVE);
    ERGO_EACH (use, passage->frames) {
        const ergo_referent *about = use->frame->roles->filler;
        of_someone |= about->sort == ERGO_INDIVIDUAL &&
                      ergo_word_within(premise->text.words, premise->text.count, about->head);
        if (use->premise != SIZE_MAX && !use->fact && !use->presupposed &&
            strcmp(about->head, use->frame->head) != 0 && touches(premise, use->frame))
            return true;
    }
    return of_someone;
}

static bool is_stray(const ergo_passage *passage, const ergo_frame_use *fact)
{
    ERGO_EACH (other, passage->frames)
        if (other->premise != fact->premise && ergo_frame_is(other->frame, fact->frame->head) &&
            (fact->frame->part == ERGO_NOUN || ergo_same_shape(other->frame, fact->frame, true) ||
             !ergo_are_alike(fact, other)))
            return false;
    return !ergo_frame_is(fact->frame, ERGO_SAME_AS);
}

/* Whether a rule has a part that nothing else speaks to, or a fact is of what is asked. Then a
 * stray fact may be meant to bear on it. */
static bool has_unmet_part(const ergo_passage *passage)
{
    ERGO_EACH (use, passage->frames) {
        const ergo_logic_frame *frame = use->frame;
        bool met = !counts(passage, use) || use->fact || use->presupposed;
        ERGO_EACH (other, passage->frames)
            met |= (other->premise != use->premise || other->presupposed) &&
                   ergo_frame_is(other->frame, frame->head) &&
                   (other->fact || other->premise == SIZE_MAX || other->sign != use->sign) &&
                   (frame->part == ERGO_NOUN || ergo_same_shape(frame, other->frame, true)) &&
                   has_same_fillers(frame, other->frame,
                                    frame->roles->filler->same || frame->roles->filler->owner);
        ERGO_EACH (asked, passage->frames)
            met &= !(use->fact && !use->presupposed && asked->premise == SIZE_MAX &&
                     !asked->presupposed && ergo_frame_is(asked->frame, frame->head));
        if (!met && !is_other_mode(passage, use, frame->modality ? ERGO_DOES : ERGO_MAY))
            return true;
    }
    return false;
}

/* Whether another sentence has this very frame, so that it needs no other to stand for it. */
static bool is_matched(const ergo_passage *passage, const ergo_frame_use *use)
{
    ERGO_EACH (other, passage->frames)
        if (other->premise != use->premise && ergo_frame_is(other->frame, use->frame->head) &&
            ergo_same_shape(use->frame, other->frame, false) &&
            has_same_fillers(use->frame, other->frame, 1) &&
            has_same_fillers(other->frame, use->frame, 1))
            return true;
    return false;
}

/* "If Ivo plays, Jude is left out. Jude plays." What no rule asks of Jude may speak to what no fact
 * says of her. */
static bool may_answer_outcome(const ergo_passage *passage, const ergo_frame_use *fact)
{
    const ergo_referent *who = fact->frame->roles->filler;
    bool loose = false;
    ERGO_EACH (use, passage->frames) {
        const ergo_referent *about = use->frame->roles->filler;
        if (!counts(passage, use) || use->fact || use->presupposed ||
            (about != who && about->sort != ERGO_VARIABLE))
            continue;
        if (ergo_frame_is(use->frame, fact->frame->head))
            return false;
        loose |= about == who && !ergo_is_met_elsewhere(passage, use);
    }
    return loose;
}

bool ergo_has_loose_facts(const ergo_passage *passage, const ergo_world *world)
{
    const bool formal = is_formal(passage);
    const bool unmet = world->orders.count || has_unmet_part(passage);
    ERGO_EACH (premise, passage->premises)
        if (!ergo_settles_nothing(premise) &&
            (premise->meaning.formula
                 ? premise->meaning.partial && !says(premise, ERGO_WORD_VAGUE_SHARE)
                 : world->orders.count || (unmet && may_meet_condition(passage, premise))))
            return true;
    const ergo_frame_use *uses = passage->frames.items;
    ERGO_EACH (a, passage->frames) {
        if (!counts(passage, a))
            continue;
        if (!a->presupposed &&
            (world->orders.count ? !a->frame->place.placing
                                 : a->frame->place.placing && has_places(passage)))
            return true;
        if (world->orders.count)
            continue;
        if (unmet && !formal && a->fact && !a->presupposed &&
            (is_stray(passage, a) || may_answer_outcome(passage, a)))
            return true;
        for (const ergo_frame_use *b = uses; b < a; b++)
            if (counts(passage, b) &&
                !(ergo_frame_is(a->frame, b->frame->head) &&
                  is_other_mode(passage, a, b->frame->modality)) &&
                (ergo_are_alike(a, b) || (!formal && (ergo_are_turned_round(a->frame, b->frame) ||
                                                      have_related_heads(uses, a, b)))) &&
                !(is_matched(passage, a) && is_matched(passage, b)))
                return true;
    }
    return !formal && !world->orders.count && has_near_spellings(world->arena, passage);
}

static bool speaks_of_some(const ergo_formula *formula)
{
    formula = ergo_formula_core(formula);
    return formula->op == ERGO_SOME || (formula->op == ERGO_NOT && formula->left->op == ERGO_ALL) ||
           (formula->op == ERGO_AND &&
            (speaks_of_some(formula->left) || speaks_of_some(formula->right)));
}

/* Whether the fact is about one named person, and each claim about another. */
static bool is_of_someone_else(const ergo_passage *passage, const ergo_frame_use *fact)
{
    const ergo_referent *who = fact->frame->roles->filler;
    ERGO_EACH (asked, passage->frames) {
        const ergo_referent *about = asked->frame->roles->filler;
        if (asked->premise == SIZE_MAX && !asked->presupposed &&
            (!about->named || ergo_strings_has(&about->words, who->head) ||
             ergo_strings_has(&who->words, about->head)))
            return false;
    }
    return who->named && !who->fixed;
}

/* Whether a fact sets a rule going. One that only agrees with its conclusion does not. */
static bool has_trigger(const ergo_passage *passage)
{
    ERGO_EACH (part, passage->frames) {
        if (!counts(passage, part) || part->fact || part->presupposed ||
            strcmp(part->frame->roles->filler->head, part->frame->head) == 0)
            continue;
        ERGO_EACH (fact, passage->frames)
            if (fact->fact && ergo_frame_is(fact->frame, part->frame->head) &&
                (fact->sign != part->sign || part->frame->unit) &&
                !is_of_someone_else(passage, fact))
                return true;
    }
    return false;
}

bool ergo_should_be_settled(const ergo_passage *passage, const ergo_world *world, size_t claim)
{
    size_t n_rules = 0;
    for (size_t i = 0; i < passage->premises.count; i++)
        n_rules += is_rule(passage, i);
    if (world->orders.count || n_rules > 2 || !has_trigger(passage))
        return false;
    ERGO_EACH (premise, passage->premises)
        if (premise->meaning.formula && speaks_of_some(premise->meaning.formula))
            return false;
    ERGO_EACH (use, passage->frames) {
        if (use->claim == claim && use->frame->roles->filler->sort == ERGO_VARIABLE)
            return false;
        /* A part that no other sentence has, or that only another rule concludes. */
        const bool part = counts(passage, use) && !use->fact && !use->presupposed &&
                          strcmp(use->frame->roles->filler->head, use->frame->head) != 0;
        bool met = !part;
        ERGO_EACH (other, passage->frames)
            met |= (other->fact || other->premise == SIZE_MAX ||
                    (other->premise != use->premise && other->sign == 1 && use->sign == 1)) &&
                   other != use && ergo_frame_is(other->frame, use->frame->head) &&
                   (use->frame->part == ERGO_NOUN || has_same_fillers(use->frame, other->frame, 1));
        if (!met)
            return false;
    }
    return true;
}
