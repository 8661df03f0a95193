#include "core/logic/assumptions.h"

#include "core/english/lexicon.h"

enum { ALL_USUAL_SENSES = 6 };

static ergo_referent *about(const ergo_frame_use *use)
{
    return use->frame->roles->filler;
}

/* The noun by which a rule names whom it is for. */
static bool names_sort(const ergo_frame_use *use)
{
    return use->frame->part == ERGO_NOUN && use->premise != SIZE_MAX &&
           (use->sign < 0 || use->frame->supposed) && about(use)->sort == ERGO_VARIABLE &&
           strcmp(about(use)->head, use->frame->head) == 0;
}

/* Whether the noun only ever names whom a rule is for; or, unless `at_all`, is said of no
 * individual. */
static bool is_never_said(const ergo_passage *passage, const char *noun, bool at_all)
{
    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        if (use->frame->part == ERGO_NOUN && strcmp(use->frame->head, noun) == 0 &&
            !(about(use)->sort == ERGO_VARIABLE &&
              (!at_all || strcmp(about(use)->head, noun) == 0 ||
               (!*about(use)->head && use->frame->supposed && about(use)->is_rest))))
            return false;
    }
    return true;
}

/* Whether a rule asks for it of those whom it calls something else: "if an applicant is a
 * resident". */
static bool is_condition(const ergo_passage *passage, const char *noun)
{
    bool found = false;
    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        if (use->frame->part != ERGO_NOUN || strcmp(use->frame->head, noun) != 0)
            continue;
        if (names_sort(use))
            return false;
        found |= use->frame->supposed && about(use)->sort == ERGO_VARIABLE && *about(use)->head;
    }
    return found;
}

bool ergo_has_sort(const ergo_passage *passage, const ergo_referent *referent, bool or_denied)
{
    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        if (use->frame->part == ERGO_NOUN && about(use) == referent && use->fact &&
            (use->sign > 0 || or_denied) && !is_condition(passage, use->frame->head) &&
            !(use->presupposed && referent->branded))
            return true;
    }
    return false;
}

bool ergo_frame_concerns(const ergo_logic_frame *frame, const ergo_referent *referent)
{
    for (size_t i = 0; i < frame->n_roles; i++)
        for (const ergo_referent *it = frame->roles[i].filler; it; it = it->owner)
            if (it == referent)
                return true;
    return false;
}

/* Not the "red" of "red vans", which may be said of anything. */
static bool is_after_noun(const ergo_referent *variable, const ergo_logic_frame *frame)
{
    for (size_t i = 0; i < variable->n_own_words; i++)
        if (strcmp(variable->words.items[i], frame->head) == 0)
            return false;
    return true;
}

static bool is_bound_in(const ergo_passage *passage, const ergo_referent *variable, size_t premise)
{
    ERGO_EACH (use, passage->frames)
        if (use->premise == premise && about(use) == variable)
            return true;
    return false;
}

/* Whether a fact about the individual, or unless `by_fact` any premise, speaks to a condition on
 * the variable. */
static bool meets_condition(const ergo_passage *passage, const ergo_referent *variable,
                            const ergo_referent *individual, bool by_fact)
{
    const ergo_frame_use *uses = passage->frames.items, *end = uses + passage->frames.count;
    for (const ergo_frame_use *condition = uses; condition < end; condition++) {
        const ergo_logic_frame *frame = condition->frame;
        if ((!frame->supposed && condition->sign) || names_sort(condition) ||
            !(ergo_frame_concerns(frame, variable) ||
              (ergo_word_is(variable->head, ERGO_WORD_ANY_PARTY) && variable->person &&
               is_bound_in(passage, variable, condition->premise))) ||
            (frame->part != ERGO_VERB && !ergo_word_is(variable->head, ERGO_WORD_ANY_PARTY) &&
             !is_after_noun(variable, frame)))
            continue;
        for (const ergo_frame_use *fact = uses; fact < end; fact++)
            if ((fact->fact || (!by_fact && fact->premise != SIZE_MAX)) &&
                strcmp(fact->frame->head, frame->head) == 0 &&
                ergo_frame_concerns(fact->frame, individual))
                return true;
    }
    return false;
}

static bool has_rival_sort(const ergo_passage *passage, const ergo_frame_use *sort)
{
    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        if (names_sort(use) && about(use)->person == about(sort)->person &&
            strcmp(use->frame->head, sort->frame->head) != 0 &&
            is_never_said(passage, use->frame->head, true))
            return true;
    }
    return false;
}

bool ergo_is_kind_of(const ergo_passage *passage, const ergo_referent *it, const char *sort)
{
    ERGO_EACH (use, passage->frames)
        if (use->frame->part == ERGO_NOUN && about(use) == it && use->fact && use->sign > 0 &&
            (ergo_wordnet_relates(use->frame->head, ERGO_NOUN, ERGO_KIND_OF, sort, ERGO_NOUN,
                                  use->presupposed ? 2 : 1) ||
             (use->presupposed &&
              ergo_wordnet_relates(use->frame->head, ERGO_NOUN, ERGO_SYNONYM, sort, ERGO_NOUN, 2))))
            return true;
    return false;
}

/* Whether "the van" or "the drill" is, in any usual sense, a vehicle or a piece of equipment. */
static bool may_be_of_sort(ergo_arena *arena, const ergo_referent *it, const char *sort)
{
    if (it->named || it->exact || !*it->head)
        return false;
    const size_t size = strlen(sort);
    for (ergo_listed_word pair = {0}; ergo_next_word(ERGO_WORD_TAKES_IN, &pair);)
        if (pair.size > size && strncmp(pair.text, sort, size) == 0 && pair.text[size] == ' ') {
            const char *kind = ergo_arena_text(arena, pair.text + size + 1, pair.size - size - 1);
            if (strcmp(it->head, kind) == 0 ||
                ergo_wordnet_relates(it->head, ERGO_NOUN, ERGO_KIND_OF, kind, ERGO_NOUN, 2))
                return true;
        }
    return ergo_word_is(sort, ERGO_WORD_MANY_THINGS) &&
           ergo_wordnet_relates(it->head, ERGO_NOUN, ERGO_KIND_OF, sort, ERGO_NOUN,
                                ALL_USUAL_SENSES);
}

/* A rule's "greenhouse bay" may be the only sort of bay that there is. */
static void grant_modifiers(ergo_world *world, const ergo_passage *passage, ergo_referent *variable,
                            uint32_t thing)
{
    ERGO_EACH (use, passage->frames)
        if (about(use) == variable && use->frame->supposed &&
            !is_after_noun(variable, use->frame) && !ergo_is_met_elsewhere(passage, use))
            ergo_world_assert(
                world,
                ergo_world_ground_as(world, &(ergo_formula){.op = ERGO_ATOM, .frame = use->frame},
                                     false, variable, thing),
                ERGO_FROM_GENEROSITY, 0);
}

static bool is_condition_on_noun(const ergo_passage *passage, const ergo_frame_use *sort)
{
    ERGO_EACH (use, passage->frames)
        if (use != sort && about(use) == about(sort) && use->frame->part == ERGO_NOUN &&
            use->frame->supposed)
            return true;
    return false;
}

static void assume_sort(ergo_world *world, const ergo_passage *passage, const ergo_frame_use *sort)
{
    ergo_referent *variable = about(sort);
    const ergo_formula atom = {.op = ERGO_ATOM, .frame = sort->frame};
    const bool unsaid = is_never_said(passage, sort->frame->head, true);
    /* "Students who are also nurses" makes a condition of being a student. */
    const bool alone =
        sort->frame->n_roles == 1 && !has_rival_sort(passage, sort) &&
        !(passage->premises.items[sort->premise].text.adds && is_condition_on_noun(passage, sort));
    const bool of_individual = !is_never_said(passage, sort->frame->head, false);
    const bool any_party = ergo_word_is(variable->head, ERGO_WORD_ANY_PARTY) && !variable->person;
    for (uint32_t t = 0, count = (uint32_t)world->things.count; t < count; t++) {
        const ergo_thing thing = world->things.items[t];
        const ergo_referent *it = thing.referent;
        /* "Some cafes are family-run. Family-run businesses ..." takes cafes to be businesses. */
        if (thing.in_domain && thing.depth && variable->words.count > 1 &&
            !ergo_is_met_elsewhere(passage, sort))
            ergo_world_assert(world, ergo_world_ground_as(world, &atom, false, variable, t),
                              ERGO_FROM_GENEROSITY, 0);
        if (!thing.in_domain || thing.depth || variable->owner)
            continue;
        const bool met = meets_condition(passage, variable, it, true);
        if (!it->named && strcmp(it->head, variable->head) == 0)
            grant_modifiers(world, passage, variable, t);
        if (of_individual)
            continue;
        const bool unsorted = !ergo_has_sort(passage, it, true);
        const bool kind_of =
            sort->frame->n_roles == 1 &&
            (ergo_is_kind_of(passage, it, variable->head) ||
             (alone && met && !it->person && may_be_of_sort(world->arena, it, variable->head)));
        const bool sure =
            unsaid &&
            (kind_of || ((any_party || !ergo_has_sort(passage, it, false)) && alone && met));
        if (sure || (unsaid ? unsorted || met || (it->person == variable->person && !it->named)
                            : unsorted && meets_condition(passage, variable, it, false)))
            ergo_world_assert(world, ergo_world_ground_as(world, &atom, false, variable, t),
                              sure ? ERGO_FROM_ASSUMPTION : ERGO_FROM_GENEROSITY, 0);
    }
}

void ergo_world_assume_sorts(ergo_world *world, const ergo_passage *passage)
{
    for (size_t i = 0; i < passage->frames.count && !world->too_large; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        if (names_sort(use))
            assume_sort(world, passage, use);
    }
}

const ergo_formula *ergo_classes_exist(ergo_arena *arena, const ergo_formula *formula)
{
    formula = ergo_formula_core(formula);
    if (formula->op == ERGO_AND)
        return ergo_join(arena, ERGO_AND, ergo_classes_exist(arena, formula->left),
                         ergo_classes_exist(arena, formula->right));
    const ergo_formula *some =
        formula->op == ERGO_ALL
            ? ergo_bind(arena, ERGO_SOME, formula->variable, formula->left, ergo_true())
            : NULL;
    return some && ergo_formula_is_closed(some) ? some : ergo_true();
}

/* Whether a rule says that it "cannot" be, or that someone "must be" so. */
static bool is_impossible(const ergo_passage *passage, const char *head)
{
    ERGO_EACH (use, passage->frames) {
        const ergo_logic_frame *frame = use->frame;
        if (use->premise != SIZE_MAX && ergo_frame_is(frame, head) && frame->modality &&
            frame->auxiliary &&
            (use->sign < 0 ? strncmp(frame->auxiliary, "can", 3) == 0
                           : frame->modality == ERGO_MUST && frame->part == ERGO_NOUN))
            return true;
    }
    return false;
}

/* "Students must submit an essay" is far from saying that each did. */
static bool is_standing_duty(const ergo_passage *passage, const char *head)
{
    ERGO_EACH (use, passage->frames) {
        if (use->premise == SIZE_MAX || !ergo_frame_is(use->frame, head) ||
            use->frame->modality != ERGO_MUST || use->frame->part != ERGO_VERB)
            continue;
        const ergo_sentence *text = &passage->premises.items[use->premise].text;
        if (about(use)->sort == ERGO_VARIABLE && about(use)->person &&
            about(use)->words.count == about(use)->n_own_words &&
            !ergo_phrase_within(text->words, text->count, ERGO_WORD_IF))
            return true;
    }
    return false;
}

ergo_strings ergo_rules_kept(ergo_arena *arena, const ergo_passage *passage)
{
    ergo_strings done = {0};
    ERGO_EACH (use, passage->frames)
        if (use->frame->of_breach)
            return done;
    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        bool asked = false;
        for (size_t k = 0; k < passage->frames.count && use->fact; k++)
            asked |= passage->frames.items[k].premise == SIZE_MAX &&
                     strcmp(passage->frames.items[k].frame->head, use->frame->head) == 0;
        /* What must be paid is paid, and "will" asks what the rules bring about. */
        const bool foretold =
            use->premise == SIZE_MAX && !use->frame->modality &&
            (use->frame->tense == ERGO_TO_COME ||
             (!use->frame->tense && (ergo_word_is(use->frame->head, ERGO_WORD_GAINS_OR_PAYS) ||
                                     is_impossible(passage, use->frame->head))));
        if (foretold && !ergo_strings_has(&done, use->frame->head))
            ERGO_PUSH(arena, &done, use->frame->head);
        if (use->premise != SIZE_MAX &&
            (use->fact ? !asked
                       : use->frame->supposed && !is_standing_duty(passage, use->frame->head)) &&
            !use->frame->modality && !ergo_strings_has(&done, use->frame->head))
            ERGO_PUSH(arena, &done, use->frame->head);
    }
    return done;
}
