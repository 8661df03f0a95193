#include "core/logic/assumptions.h"

static ergo_referent *about(const ergo_frame_use *use)
{
    return use->frame->roles->filler;
}

/* The noun by which a rule names whom it is for. */
static bool names_sort(const ergo_frame_use *use)
{
    return use->frame->part == ERGO_NOUN && use->premise != SIZE_MAX && use->sign < 0 &&
           about(use)->sort == ERGO_VARIABLE && strcmp(about(use)->head, use->frame->head) == 0;
}

/* Whether the noun only ever names whom a rule is for; or, unless `at_all`, is said of no
 * individual. */
static bool is_never_said(const ergo_passage *passage, const char *noun, bool at_all)
{
    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        if (use->frame->part == ERGO_NOUN && strcmp(use->frame->head, noun) == 0 &&
            !(about(use)->sort == ERGO_VARIABLE &&
              (!at_all || strcmp(about(use)->head, noun) == 0)))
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

static bool has_sort(const ergo_passage *passage, const ergo_referent *referent)
{
    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        if (use->frame->part == ERGO_NOUN && about(use) == referent && use->fact && use->sign > 0 &&
            !is_condition(passage, use->frame->head) && !(use->presupposed && referent->branded))
            return true;
    }
    return false;
}

static bool concerns(const ergo_logic_frame *frame, const ergo_referent *referent)
{
    for (size_t i = 0; i < frame->n_roles; i++)
        for (const ergo_referent *it = frame->roles[i].filler; it; it = it->owner)
            if (it == referent)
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
        if (!frame->supposed || frame->part != ERGO_VERB || !concerns(frame, variable))
            continue;
        for (const ergo_frame_use *fact = uses; fact < end; fact++)
            if ((fact->fact || (!by_fact && fact->premise != SIZE_MAX)) &&
                strcmp(fact->frame->head, frame->head) == 0 && concerns(fact->frame, individual))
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

static void assume_sort(ergo_world *world, const ergo_passage *passage, const ergo_frame_use *sort)
{
    ergo_referent *variable = about(sort);
    const ergo_formula atom = {.op = ERGO_ATOM, .frame = sort->frame};
    const bool unsaid = is_never_said(passage, sort->frame->head, true);
    const bool alone = sort->frame->n_roles == 1 && !has_rival_sort(passage, sort);
    for (uint32_t t = 0, count = (uint32_t)world->things.count; t < count; t++) {
        const ergo_thing thing = world->things.items[t];
        const ergo_referent *it = thing.referent;
        if (!thing.in_domain || thing.depth || variable->owner)
            continue;
        const bool unsorted = !has_sort(passage, it);
        const bool kind_of =
            !it->named && sort->frame->n_roles == 1 &&
            ergo_wordnet_relates(it->head, ERGO_NOUN, ERGO_KIND_OF, variable->head, ERGO_NOUN, 2);
        const bool met = meets_condition(passage, variable, it, true);
        const bool sure = unsaid && (kind_of || (unsorted && alone && met));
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
        if (names_sort(use) && is_never_said(passage, use->frame->head, false))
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

ergo_strings ergo_rules_kept(ergo_arena *arena, const ergo_passage *passage)
{
    ergo_strings done = {0};
    for (size_t i = 0; i < passage->frames.count; i++) {
        const ergo_frame_use *use = &passage->frames.items[i];
        bool asked = false;
        for (size_t k = 0; k < passage->frames.count && use->fact; k++)
            asked |= passage->frames.items[k].premise == SIZE_MAX &&
                     strcmp(passage->frames.items[k].frame->head, use->frame->head) == 0;
        if (use->premise != SIZE_MAX && (use->fact ? !asked : use->frame->supposed) &&
            !use->frame->modality && !ergo_strings_has(&done, use->frame->head))
            ERGO_PUSH(arena, &done, use->frame->head);
    }
    return done;
}
