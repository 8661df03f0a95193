#include "core/logic/parties.h"

#include <string.h>

#include "core/base/utf8.h"
#include "core/english/lexicon.h"
#include "core/english/words.h"
#include "core/logic/assumptions.h"

/* The one person in the case, or ERGO_NONE. */
static uint32_t only_person(const ergo_world *world, const ergo_passage *passage)
{
    uint32_t found = ERGO_NONE;
    for (uint32_t t = 0; t < world->things.count; t++) {
        const ergo_thing *thing = &world->things.items[t];
        const ergo_referent *it = thing->referent;
        if (thing->same || thing->depth || it->sort != ERGO_INDIVIDUAL || !it->named || it->place ||
            strcmp(it->head, "we") == 0 || strcmp(it->head, "it") == 0)
            continue;
        if (found != ERGO_NONE)
            return ERGO_NONE;
        found = t;
    }
    ERGO_EACH (premise, passage->premises)
        if (!premise->meaning.formula && !premise->scene && premise->text.mark == '.' &&
            premise->text.count > 4)
            return ERGO_NONE;
    return found;
}

/* Whether a rule's "is returned" is about what the one person in the case does or gets. */
static bool is_left_to_case(const ergo_passage *passage, const char *head)
{
    const bool gets = ergo_word_is(head, ERGO_WORD_OF_THE_PARTY);
    bool denied = false;
    ERGO_EACH (use, passage->frames) {
        if (!ergo_frame_is(use->frame, head))
            continue;
        if (use->fact ? !ergo_frame_role(use->frame, "subject") : use->premise == SIZE_MAX && !gets)
            return false;
        denied |= use->fact && use->sign < 0;
    }
    return gets || denied;
}

/* "Items may be returned" and "The filter must be replaced" do not say by whom. */
static bool is_open_to_anyone(const ergo_passage *passage, const ergo_logic_frame *frame)
{
    ERGO_EACH (use, passage->frames)
        if (use->premise != SIZE_MAX && !use->fact && ergo_frame_is(use->frame, frame->head) &&
            ergo_frame_role(use->frame, "subject"))
            return false;
    return frame->modality && ergo_word_is(frame->head, ERGO_WORD_DONE_BY_USER);
}

/* Whether the rules say this of no one but "we", or "the policy": what it does not cover is not
 * covered. */
static bool is_sole_doer(const ergo_passage *passage, const ergo_logic_frame *frame,
                         const ergo_referent *doer)
{
    if (!(doer->fixed && strcmp(doer->head, "we") == 0) &&
        !ergo_word_is(doer->head, ERGO_WORD_WHO_WE_ARE) &&
        !ergo_word_is(doer->head, ERGO_WORD_GIVES_COVER))
        return false;
    ERGO_EACH (use, passage->frames) {
        const ergo_role *subject = ergo_frame_role(use->frame, "subject");
        if (ergo_frame_is(use->frame, frame->head) && subject && subject->filler != doer)
            return false;
    }
    return true;
}

static void assume_doer(ergo_world *world, const ergo_passage *passage, uint32_t person)
{
    const ergo_proposition *all = world->propositions.items;
    for (uint32_t own = 0; own < world->propositions.count; own++) {
        const ergo_logic_frame *frame = all[own].frame;
        const ergo_filled_role *doer = ergo_proposition_role(&all[own], "subject");
        if (!doer || frame->unit ||
            !(doer->thing == person
                  ? is_left_to_case(passage, frame->head) || is_open_to_anyone(passage, frame)
                  : is_sole_doer(passage, frame, world->things.items[doer->thing].referent)))
            continue;
        for (uint32_t any = 0; any < world->propositions.count; any++) {
            bool same = all[any].head == all[own].head &&
                        all[any].frame->n_roles + 1 == frame->n_roles &&
                        !ergo_proposition_role(&all[any], "subject");
            for (size_t i = 0; same && i + 1 < frame->n_roles; i++) {
                const ergo_filled_role *role =
                    ergo_proposition_role(&all[own], all[any].roles[i].name);
                same = role && role->thing == all[any].roles[i].thing;
            }
            if (same)
                ergo_world_assert(world,
                                  ergo_ground_join(world, ERGO_EITHER,
                                                   ergo_ground_literal(world, any, true),
                                                   ergo_ground_literal(world, own, false)),
                                  ERGO_FROM_ASSUMPTION, 0);
        }
    }
}

static bool is_used(const ergo_passage *passage, const ergo_logic_frame *like, bool in_rule)
{
    ERGO_EACH (use, passage->frames) {
        bool same = ergo_frame_is(use->frame, like->head) && use->frame->n_roles == like->n_roles &&
                    use->premise != SIZE_MAX && use->fact != in_rule;
        for (size_t i = 0; same && i < like->n_roles; i++)
            same = ergo_frame_role(use->frame, like->roles[i].name);
        if (same)
            return true;
    }
    return false;
}

static bool is_spoken_of(const ergo_passage *passage, const ergo_referent *referent, bool in_claim)
{
    ERGO_EACH (use, passage->frames)
        if ((in_claim ? use->premise == SIZE_MAX : use->fact) && !use->presupposed &&
            ergo_frame_concerns(use->frame, referent))
            return true;
    return false;
}

/* Whether the role is all that `full` has beyond `brief`, and goes without saying: the case has
 * "withdrew" for the rule's "withdraws from the sale", or the question adds "for her order". */
static bool is_understood(const ergo_world *world, const ergo_passage *passage,
                          const ergo_proposition *brief, const ergo_proposition *full)
{
    const ergo_filled_role *extra = NULL;
    for (size_t i = 0; i < full->frame->n_roles; i++) {
        const ergo_filled_role *role = ergo_proposition_role(brief, full->roles[i].name);
        if (role ? role->thing != full->roles[i].thing : extra != NULL)
            return false;
        extra = role ? extra : &full->roles[i];
    }
    const ergo_thing *thing =
        extra && extra->thing != ERGO_NONE ? &world->things.items[extra->thing] : NULL;
    if (!thing || thing->depth || thing->referent->sort != ERGO_INDIVIDUAL ||
        thing->referent->exact || ergo_word_is(thing->referent->head, ERGO_WORD_TIME_NOUN))
        return false;
    const bool brief_ruled = is_used(passage, brief->frame, true),
               full_ruled = is_used(passage, full->frame, true);
    if (full_ruled && !brief_ruled)
        return !thing->referent->named && thing->referent->of_rule &&
               ergo_word_in(extra->name, "object for to from") &&
               !is_used(passage, full->frame, false);
    /* "During the drill she is not at her desk", where the drill is what is asked about. */
    if (brief_ruled && !full_ruled && strcmp(extra->name, "during") == 0 &&
        is_spoken_of(passage, thing->referent, true))
        return true;
    return brief_ruled && !full_ruled && !is_used(passage, full->frame, false) &&
           !brief->frame->modality && ergo_word_is(extra->name, ERGO_WORD_BEFORE_OCCASION) &&
           is_spoken_of(passage, thing->referent, false) && !thing->referent->named;
}

static void assume_same(ergo_world *world, uint32_t a, uint32_t b)
{
    for (int denied = 0; denied < 2; denied++)
        ergo_world_assert(world,
                          ergo_ground_join(world, ERGO_EITHER,
                                           ergo_ground_literal(world, a, !denied),
                                           ergo_ground_literal(world, b, denied)),
                          ERGO_FROM_ASSUMPTION, 0);
}

static void assume_understood(ergo_world *world, const ergo_passage *passage)
{
    const ergo_proposition *all = world->propositions.items;
    for (uint32_t brief = 0; brief < world->propositions.count; brief++) {
        uint32_t found = ERGO_NONE, n = 0;
        for (uint32_t full = 0; all[brief].frame->part != ERGO_NOUN && !all[brief].frame->unit &&
                                full < world->propositions.count;
             full++)
            if (all[full].head == all[brief].head &&
                all[full].frame->n_roles == all[brief].frame->n_roles + 1 &&
                is_understood(world, passage, &all[brief], &all[full])) {
                found = full;
                n++;
            }
        if (n == 1)
            assume_same(world, brief, found);
    }
}

/* Who stands in frame `b` where `in_a` stands in `a`, if the two have one head; or NULL. */
static ergo_referent *counterpart(const ergo_logic_frame *a, const ergo_referent *in_a,
                                  const ergo_logic_frame *b)
{
    for (size_t i = 0; i < a->n_roles && ergo_frame_is(a, b->head); i++) {
        const ergo_role *role = ergo_frame_role(b, a->roles[i].name);
        const ergo_referent *own = a->roles[i].filler;
        if (role && role->filler && own && (own == in_a || own->owner == in_a))
            return own == in_a ? role->filler : role->filler->owner;
    }
    return NULL;
}

static bool names_another(const ergo_passage *passage, const ergo_referent *referent)
{
    ERGO_EACH (use, passage->frames)
        for (size_t i = 0; i < use->frame->n_roles; i++) {
            const ergo_referent *it = use->frame->roles[i].filler;
            if (it && it != referent && it->named && !it->fixed &&
                !ergo_word_is(it->head, ERGO_WORD_TIME_NOUN) &&
                !ergo_word_is(it->head, ERGO_WORD_MONTH))
                return true;
        }
    return false;
}

/* Who plays the part that the rules call `role`, or NULL. */
static ergo_referent *player_of(const ergo_passage *passage, const ergo_referent *role)
{
    ergo_referent *stated = NULL, *asked = NULL;
    ERGO_EACH (rule, passage->frames) {
        if (rule->presupposed || !ergo_frame_concerns(rule->frame, role))
            continue;
        if (rule->fact || rule->premise == SIZE_MAX)
            return NULL;
        ERGO_EACH (use, passage->frames) {
            ergo_referent *it = (use->fact || use->premise == SIZE_MAX) && !use->presupposed
                                    ? counterpart(rule->frame, role, use->frame)
                                    : NULL;
            if (it && ((stated && stated != it) || (asked && asked != it)))
                return NULL;
            if (it)
                *(use->fact ? &stated : &asked) = it;
        }
    }
    if (!stated || stated->sort != ERGO_INDIVIDUAL || stated->of_rule)
        return NULL;
    /* "Pump 3" is "the pump", though "the spare pump" may not be. */
    if (strcmp(stated->head, role->head) == 0)
        return asked && role->words.count == 1 && stated->words.count == 2 &&
                       ergo_is_digit(*stated->words.items[1])
                   ? stated
                   : NULL;
    const bool plain =
        ergo_word_is(role->head, ERGO_WORD_ANY_PARTY) && role->words.count == 1 &&
        (stated->named ? !names_another(passage, stated) : stated->person == role->person);
    return plain || (role->words.count == 1 && ergo_is_kind_of(passage, stated, role->head)) ||
                   (asked && stated->named && !ergo_has_sort(passage, stated, true))
               ? stated
               : NULL;
}

ergo_proof_steps ergo_world_identify_parties(ergo_world *world, const ergo_passage *passage)
{
    ergo_arena *arena = world->arena;
    ergo_proof_steps steps = {0};
    for (int assumed = 0; assumed < 2; assumed++)
        ERGO_EACH (use, passage->frames) {
            ergo_referent *role = use->frame->roles->filler, *individual = NULL;
            if (assumed && use->presupposed && role->of_rule && !role->owner && !role->same &&
                use->frame->part == ERGO_NOUN)
                individual = player_of(passage, role);
            if (!assumed && use->fact && use->sign > 0 && ergo_frame_is(use->frame, ERGO_SAME_AS)) {
                individual = use->frame->roles[!role->named].filler;
                role = use->frame->roles[role->named].filler;
            }
            if (!individual)
                continue;
            ergo_world_identify(world, role, individual);
            ergo_proof_step step = {
                .text = ergo_arena_format(arena, "%s%s is %s.",
                                          assumed ? "The passage takes it for granted that " : "",
                                          individual->shown, role->shown)};
            if (!assumed)
                ERGO_PUSH(arena, &step.premises, (uint32_t)use->premise);
            ERGO_PUSH(arena, &steps, step);
        }
    return steps;
}

/* Whoever made the order or the claim that the thing is, if they made no other; or ERGO_NONE. */
static uint32_t dealer_of(const ergo_world *world, uint32_t thing)
{
    const ergo_thing *things = world->things.items;
    const ergo_referent *it = things[thing].referent, *who = it->owner ? it->owner : it->holder;
    uint32_t found = ERGO_NONE;
    for (uint32_t t = 0;
         who && ergo_word_is(it->head, ERGO_WORD_DEALING) && t < world->things.count; t++) {
        const ergo_referent *other = things[t].referent;
        if (t != thing && (other->owner == who || other->holder == who) &&
            ergo_word_is(other->head, ERGO_WORD_DEALING))
            return ERGO_NONE;
        found = other == who && who->named ? t : found;
    }
    return found;
}

/* If Ann's order gets free delivery, so does Ann. */
static void assume_dealers(ergo_world *world)
{
    const ergo_proposition *all = world->propositions.items;
    for (uint32_t own = 0; own < world->propositions.count; own++) {
        const ergo_logic_frame *frame = all[own].frame;
        const uint32_t dealer = ergo_word_is(frame->head, ERGO_WORD_FOR_WHOEVER_DEALS) &&
                                        strcmp(all[own].roles->name, "subject") == 0
                                    ? dealer_of(world, all[own].roles->thing)
                                    : ERGO_NONE;
        for (uint32_t other = 0; dealer != ERGO_NONE && other < world->propositions.count;
             other++) {
            bool same = all[other].head == all[own].head &&
                        all[other].frame->n_roles == frame->n_roles &&
                        all[other].frame->value == frame->value &&
                        all[other].frame->comparison == frame->comparison;
            for (size_t i = 0; same && i < frame->n_roles; i++) {
                const ergo_filled_role *role =
                    ergo_proposition_role(&all[other], all[own].roles[i].name);
                same = role && role->thing == (i ? all[own].roles[i].thing : dealer);
            }
            if (same)
                assume_same(world, own, other);
        }
    }
}

static bool is_had_in_fact(const ergo_passage *passage, const char *noun)
{
    ERGO_EACH (use, passage->frames) {
        const ergo_role *object = ergo_frame_role(use->frame, "object");
        if (use->fact && use->sign > 0 && ergo_frame_is(use->frame, "have") && object &&
            strcmp(object->filler->head, noun) == 0)
            return true;
    }
    return false;
}

/* Whoever is not wearing a helmet is "without a helmet". And what is done "only with a receipt"
 * needs one from the person in the case, whatever it is done to. */
static void assume_with(ergo_world *world, const ergo_passage *passage, uint32_t person)
{
    const ergo_proposition *all = world->propositions.items;
    const ergo_thing *things = world->things.items;
    for (uint32_t with = 0; with < world->propositions.count; with++) {
        if (!all[with].frame->of_with || all[with].frame->n_roles != 2 || all[with].frame->unit)
            continue;
        const ergo_referent *who = things[all[with].roles->thing].referent,
                            *what = things[all[with].roles[1].thing].referent;
        for (uint32_t other = 0; other < world->propositions.count; other++) {
            const ergo_proposition *it = &all[other];
            if (it->frame->n_roles != 2 || it->frame->modality || it->frame->unit ||
                it->roles[1].thing != all[with].roles[1].thing)
                continue;
            const bool worn = it->roles->thing == all[with].roles->thing && it->forbidden &&
                              ergo_word_is(it->frame->head, ERGO_WORD_COMES_WITH) &&
                              !is_had_in_fact(passage, what->head);
            const bool brought = it->head == all[with].head && it->roles->thing == person &&
                                 !who->person && !who->named &&
                                 ergo_word_is(what->head, ERGO_WORD_CREDENTIAL);
            if (worn || brought)
                assume_same(world, with, other);
        }
    }
}

void ergo_world_assume_roles(ergo_world *world, const ergo_passage *passage)
{
    if (world->too_large)
        return;
    assume_understood(world, passage);
    const uint32_t person = only_person(world, passage);
    assume_doer(world, passage, person);
    assume_with(world, passage, person);
    assume_dealers(world);
}
