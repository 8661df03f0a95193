#include "core/logic/verdicts.h"

#include "core/logic/assumptions.h"
#include "core/logic/doubts.h"
#include "core/logic/links.h"
#include "core/logic/loose_ends.h"
#include "core/logic/orders.h"
#include "core/logic/overrides.h"
#include "core/logic/paraphrases.h"
#include "core/logic/parties.h"
#include "core/logic/relevance.h"
#include "core/logic/wording.h"

enum { GIVEN, HOLDS, FAILS, CLAIM_PARTS };

typedef struct {
    const ergo_formula *formula;
    bool denied;
    ergo_origin origin;
    size_t sentence;
} source;

typedef ERGO_VEC(source) sources;

static void find_variable(void *found, const ergo_logic_frame *frame, int sign)
{
    (void)sign;
    *(bool *)found |= frame->roles->filler->sort == ERGO_VARIABLE;
}

static sources list_sources(ergo_arena *arena, const ergo_passage *passage)
{
    sources all = {0};
    bool general = false; /* Only then can it matter whether a class is empty. */
    for (size_t i = 0; i < passage->claims.count; i++) {
        const ergo_statement_meaning *claim = &passage->claims.items[i];
        const ergo_formula *formula = claim->formula ? claim->formula : ergo_true();
        const ergo_formula *given = claim->formula ? claim->presupposed : formula;
        const ergo_formula *exist = ergo_classes_exist(arena, formula);
        if (exist->op != ERGO_TRUE)
            given =
                ergo_join(arena, ERGO_AND, given, ergo_join(arena, ERGO_VAGUE, ergo_true(), exist));
        ERGO_PUSH(arena, &all, (source){given, false, ERGO_FROM_CLAIM, 0});
        ERGO_PUSH(arena, &all, (source){formula, false, ERGO_FROM_CLAIM, 0});
        ERGO_PUSH(arena, &all, (source){formula, true, ERGO_FROM_CLAIM, 0});
        ergo_formula_visit(formula, 1, find_variable, &general);
    }
    for (size_t i = 0; i < passage->premises.count; i++) {
        const ergo_statement_meaning *meaning = &passage->premises.items[i].meaning;
        if (!meaning->formula)
            continue;
        ERGO_PUSH(arena, &all, (source){meaning->presupposed, false, ERGO_FROM_PREMISE, i});
        ERGO_PUSH(arena, &all, (source){meaning->formula, false, ERGO_FROM_PREMISE, i});
        const bool clashes = ergo_may_clash(passage, i);
        if (general || clashes)
            ERGO_PUSH(arena, &all,
                      (source){ergo_classes_exist(arena, meaning->formula), false,
                               clashes ? ERGO_FROM_EXISTENCE : ERGO_FROM_GENEROSITY, i});
    }
    return all;
}

static void build_world(ergo_world *world, ergo_passage *passage)
{
    const sources all = list_sources(world->arena, passage);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < all.count; i++)
            ergo_world_survey(world, all.items[i].formula, all.items[i].denied);
        world->n_nodes = 0;
    }
    for (size_t i = 0; i < all.count; i++) {
        const source *it = &all.items[i];
        world->believing = it->origin == ERGO_FROM_PREMISE;
        ergo_world_assert(world, ergo_world_ground(world, it->formula, it->denied), it->origin,
                          it->sentence);
    }
    world->believing = false;
    ergo_world_assume_sorts(world, passage);
    ergo_world_paraphrase(world, passage);
    ergo_world_assume_roles(world, passage);
    const ergo_strings done = ergo_rules_kept(world->arena, passage);
    ergo_world_link(world, &done);
    if (!world->too_large && world->propositions.count)
        ergo_world_order(world, passage);
}

/* False if those that are sure contradict each other. */
static bool choose_assertions(ergo_judge *judge, bool obeyed)
{
    const ergo_world *world = &judge->world;
    judge->sure.count = judge->generous.count = 0;
    for (uint32_t i = 0; i < world->assertions.count; i++) {
        const ergo_origin origin = world->assertions.items[i].origin;
        if (origin == ERGO_FROM_CLAIM || (origin == ERGO_FROM_OBEDIENCE && !obeyed))
            continue;
        if (origin != ERGO_FROM_GENEROSITY && origin != ERGO_FROM_EXISTENCE)
            ERGO_PUSH(world->arena, &judge->sure, i);
        ERGO_PUSH(world->arena, &judge->generous, i);
    }
    return ergo_solver_check(&judge->solver, &judge->sure, false) != ERGO_IMPOSSIBLE;
}

/* "Tickets are refundable. Sale tickets are not." To the letter there are then no sale tickets, but
 * what is meant is an exception. */
static bool rules_clash(ergo_judge *judge)
{
    ergo_u32s all = {0};
    for (size_t i = 0; i < judge->generous.count; i++)
        if (judge->world.assertions.items[judge->generous.items[i]].origin != ERGO_FROM_GENEROSITY)
            ERGO_PUSH(judge->world.arena, &all, judge->generous.items[i]);
    return all.count > judge->sure.count &&
           ergo_solver_check(&judge->solver, &all, false) != ERGO_POSSIBLE;
}

/* Whether a fact has a verb that some rule has with "may" or "must". */
static bool tells_of_deed(const ergo_passage *passage)
{
    ERGO_EACH (fact, passage->frames)
        ERGO_EACH (use, passage->frames)
            if (fact->fact && !fact->frame->modality && use->frame->modality &&
                ergo_frame_is(use->frame, fact->frame->head))
                return true;
    return false;
}

ergo_status ergo_judge_open(ergo_judge *judge, ergo_arena *arena, ergo_passage *passage,
                            const atomic_bool *cancelled, ergo_error *err)
{
    *judge = (ergo_judge){.world = {.arena = arena}, .passage = passage};
    bool any_claim = false;
    for (size_t i = 0; i < passage->claims.count; i++)
        any_claim |= passage->claims.items[i].formula != NULL;
    if (!any_claim)
        return ERGO_OK;
    ergo_world *world = &judge->world;
    ergo_passage_index(arena, passage);
    if (arena->failed || !passage->frames.count || passage->frames.count > ERGO_MAX_FRAMES)
        return ERGO_OK;
    judge->parties = ergo_world_identify_parties(world, passage);
    build_world(world, passage);
    if (world->too_large || arena->failed || ergo_may_have_exception(passage))
        return ERGO_OK;
    ERGO_TRY(ergo_solver_open(&judge->solver, world, cancelled, err));
    judge->loose_facts = ergo_has_loose_facts(passage, world);
    /* A case may well tell of a rule that was broken. */
    judge->inconsistent = !choose_assertions(judge, true) &&
                          !(tells_of_deed(passage) && choose_assertions(judge, false));
    judge->ready = !judge->inconsistent && !rules_clash(judge);
    return ERGO_OK;
}

void ergo_judge_close(ergo_judge *judge)
{
    ergo_solver_close(&judge->solver);
}

typedef enum {
    TO_THE_LETTER,
    AS_MEANT,   /* Vague words are taken in their other sense. */
    GENEROUSLY, /* And whatever a reader might grant is granted. */
} reading;

static uint32_t part_of(size_t claim, int part)
{
    return (uint32_t)(claim * CLAIM_PARTS + (size_t)part);
}

static ergo_u32s with_claim(ergo_judge *judge, size_t claim, int part, reading how)
{
    const ergo_u32s *base = how == GENEROUSLY ? &judge->generous : &judge->sure;
    ergo_u32s all = {0};
    if (!ERGO_RESERVE(judge->world.arena, &all, base->count + 2) || !all.items)
        return all;
    for (size_t i = 0; i < base->count; i++)
        all.items[all.count++] = base->items[i];
    all.items[all.count++] = part_of(claim, GIVEN);
    all.items[all.count++] = part_of(claim, part);
    return all;
}

static ergo_possibility check(ergo_judge *judge, size_t claim, int part, reading how)
{
    const ergo_u32s all = with_claim(judge, claim, part, how);
    return all.count ? ergo_solver_check(&judge->solver, &all, how != TO_THE_LETTER) : ERGO_GAVE_UP;
}

static ergo_verdict decide(ergo_judge *judge, size_t claim, reading how)
{
    const ergo_possibility holds = check(judge, claim, HOLDS, how);
    const ergo_possibility fails = check(judge, claim, FAILS, how);
    const bool impossible = holds == ERGO_IMPOSSIBLE && fails == ERGO_IMPOSSIBLE;
    if (holds == ERGO_GAVE_UP || fails == ERGO_GAVE_UP || impossible)
        return ERGO_UNREAD;
    return holds == fails ? ERGO_OPEN : holds == ERGO_POSSIBLE ? ERGO_FOLLOWS : ERGO_CONTRADICTED;
}

/* Whether the formula has a proposition with the head of `asked`, and about the same thing. */
static bool speaks_of(const ergo_world *world, const ergo_ground *ground,
                      const ergo_proposition *asked)
{
    if (ground->op != ERGO_LITERAL)
        return ground->left &&
               (speaks_of(world, ground->left, asked) || speaks_of(world, ground->right, asked));
    const ergo_proposition *it = &world->propositions.items[ground->proposition];
    size_t shared = 0, things = 0;
    for (size_t i = 0; i < asked->frame->n_roles; i++) {
        const ergo_filled_role *role = ergo_proposition_role(it, asked->roles[i].name);
        const bool individual =
            role && role->thing != ERGO_NONE && world->things.items[role->thing].in_domain;
        things += individual;
        shared += individual && role->thing == asked->roles[i].thing;
    }
    return ergo_frame_is(it->frame, asked->frame->head) && shared == things;
}

/* Whether the other facts, generously read, already satisfy each rule about the claim, as when its
 * condition fails. Then no further fact could settle the claim, short of stating it. */
static bool are_rules_spent(ergo_judge *judge, size_t claim)
{
    const ergo_world *world = &judge->world;
    const ergo_ground *holds = world->assertions.items[part_of(claim, HOLDS)].ground;
    if (holds->op != ERGO_LITERAL || world->orders.count)
        return false;
    ergo_u32s rules = {0}, others = {0};
    ERGO_PUSH(world->arena, &others, part_of(claim, GIVEN));
    ERGO_EACH (index, judge->generous) {
        const ergo_assertion *it = &world->assertions.items[*index];
        if (!speaks_of(world, it->ground, &world->propositions.items[holds->proposition]))
            ERGO_PUSH(world->arena, &others, *index);
        else if (it->origin == ERGO_FROM_PREMISE &&
                 !ergo_settles_nothing(&judge->passage->premises.items[it->sentence]))
            ERGO_PUSH(world->arena, &rules, *index);
    }
    ERGO_EACH (rule, rules)
        if (!ergo_solver_entails(&judge->solver, &others, *rule))
            return false;
    return rules.count > 0;
}

ergo_verdicts ergo_judge_claim(ergo_judge *judge, size_t claim)
{
    const ergo_verdict letter = judge->ready && judge->passage->claims.items[claim].formula
                                    ? decide(judge, claim, TO_THE_LETTER)
                                    : ERGO_UNREAD;
    if (letter == ERGO_UNREAD ||
        (letter == ERGO_FOLLOWS && ergo_may_be_overridden(judge->passage, claim)) ||
        (letter == ERGO_OPEN &&
         (ergo_has_loose_rules(judge->passage, &judge->world, claim) ||
          ergo_may_be_renamed(judge->passage, claim) ||
          ((judge->loose_facts || ergo_should_be_settled(judge->passage, &judge->world, claim)) &&
           !are_rules_spent(judge, claim)))))
        return (ergo_verdicts){ERGO_UNREAD, ERGO_UNREAD};
    const ergo_verdict meant =
        judge->world.vague ? decide(judge, claim, letter == ERGO_OPEN ? GENEROUSLY : AS_MEANT)
                           : letter;
    return (ergo_verdicts){meant ? letter : ERGO_UNREAD, meant};
}

static void explain_open(ergo_judge *judge, size_t claim, const char *text, ergo_proof *proof)
{
    if (check(judge, claim, FAILS, TO_THE_LETTER) == ERGO_POSSIBLE)
        proof->counterexample =
            ergo_case_write(&judge->world, &judge->solver, part_of(claim, FAILS));
    if (check(judge, claim, HOLDS, TO_THE_LETTER) == ERGO_POSSIBLE)
        proof->example = ergo_case_write(&judge->world, &judge->solver, part_of(claim, HOLDS));
    const ergo_ground *holds = judge->world.assertions.items[part_of(claim, HOLDS)].ground;
    ergo_arena *arena = judge->world.arena;
    ergo_proof_step step = {
        .text = holds->op == ERGO_LITERAL
                    ? ergo_arena_format(
                          arena, "The premises leave it open whether %s.",
                          ergo_proposition_text(&judge->world, holds->proposition, holds->denied))
                    : ergo_arena_format(
                          arena, "The premises allow “%s” to be true, and to be false.", text)};
    for (uint32_t i = 0; i < judge->passage->premises.count; i++)
        if (!judge->passage->premises.items[i].scene &&
            judge->passage->premises.items[i].meaning.formula)
            ERGO_PUSH(arena, &step.premises, i);
    ERGO_PUSH(arena, &proof->steps, step);
}

void ergo_judge_explain(ergo_judge *judge, size_t claim, ergo_verdict verdict, const char *text,
                        ergo_proof *proof)
{
    if (verdict == ERGO_OPEN) {
        explain_open(judge, claim, text, proof);
        return;
    }
    const int opposite = verdict == ERGO_FOLLOWS ? FAILS : HOLDS;
    ergo_u32s core = with_claim(judge, claim, opposite, TO_THE_LETTER);
    if (!core.count)
        return;
    ergo_solver_shrink(&judge->solver, &core);
    const ergo_proof_steps steps = ergo_steps_write(&judge->world, &core, part_of(claim, opposite),
                                                    text, verdict == ERGO_FOLLOWS);
    const uint32_t first = (uint32_t)proof->steps.count;
    ERGO_EACH (party, judge->parties)
        ERGO_PUSH(judge->world.arena, &proof->steps, *party);
    const uint32_t before = (uint32_t)proof->steps.count;
    for (size_t i = 0; i < steps.count; i++) {
        for (size_t k = 0; k < steps.items[i].from.count; k++)
            steps.items[i].from.items[k] += before;
        for (uint32_t party = first; party < before && i + 1 == steps.count; party++)
            ERGO_PUSH(judge->world.arena, &steps.items[i].from, party);
        ergo_u32s_make_set(&steps.items[i].from);
        ERGO_PUSH(judge->world.arena, &proof->steps, steps.items[i]);
    }
}
