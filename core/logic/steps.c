/* The solver says which assertions a proof needs. The steps come from applying those one at a time,
 * each as soon as it leaves only one way to be true. If that does not reach the claim, its opposite
 * is supposed; and if that does not end in a contradiction, the last step is by cases. */
#include "core/logic/steps.h"

#include <ctype.h>
#include <string.h>

#include "core/logic/wording.h"

enum { MAX_CASE_FACTS = 12 };

typedef struct {
    const ergo_world *world;
    ergo_proof_steps steps;
    int8_t *values;                  /* [propositions] 1, -1, or 0 while unknown. */
    uint32_t *step_of;               /* [propositions] */
    bool *introduced;                /* [things] */
    const ergo_assertion *assertion; /* The one being applied. */
    bool supposing;
} prover;

static bool compares(ergo_comparison comparison, double a, double b)
{
    return a < b   ? comparison <= ERGO_AT_MOST
           : a > b ? comparison >= ERGO_AT_LEAST
                   : comparison >= ERGO_AT_MOST && comparison <= ERGO_AT_LEAST;
}

/* What one known comparison says of another of the same amount: 1, -1 or 0. */
static int amount_implies(const ergo_logic_frame *known, bool holds, const ergo_logic_frame *other)
{
    const double a = known->value, b = other->value;
    const double trials[] = {a, b, (a + b) / 2, ERGO_MIN(a, b) - 1, ERGO_MAX(a, b) + 1};
    bool seen[2] = {false, false};
    for (size_t i = 0; i < ERGO_COUNT(trials); i++)
        if (compares(known->comparison, trials[i], a) == holds)
            seen[compares(other->comparison, trials[i], b)] = true;
    return seen[1] - seen[0];
}

static const char *sentence(ergo_arena *arena, const char *opening, const char *text)
{
    return *opening ? ergo_arena_format(arena, "%s %s.", opening, text)
                    : ergo_arena_format(arena, "%c%s.", toupper((unsigned char)*text),
                                        text + (*text != 0));
}

static void add_step(prover *p, const char *text, const ergo_u32s *from, bool cites)
{
    ergo_arena *arena = p->world->arena;
    ergo_proof_step step = {.text = text};
    for (size_t i = 0; i < from->count; i++)
        ERGO_PUSH(arena, &step.from, from->items[i]);
    ergo_u32s_make_set(&step.from);
    if (cites && p->assertion->origin == ERGO_FROM_PREMISE)
        ERGO_PUSH(arena, &step.premises, (uint32_t)p->assertion->sentence);
    ERGO_PUSH(arena, &p->steps, step);
}

/* That "the red van" is a van goes without saying, as does that a club member is a member. */
static bool goes_without_saying(const prover *p, const ergo_proposition *it, bool denied,
                                const ergo_u32s *from)
{
    const ergo_thing *about = &p->world->things.items[it->roles->thing];
    if (it->frame->part != ERGO_NOUN || denied || p->supposing)
        return false;
    return (!from->count && !about->depth && !about->referent->named &&
            strcmp(about->referent->head, it->frame->head) == 0) ||
           (p->assertion->origin == ERGO_FROM_WORDING && from->count <= 1);
}

static void learn(prover *p, uint32_t proposition, bool denied, const char *opening,
                  const ergo_u32s *from, bool cites)
{
    const ergo_world *world = p->world;
    const ergo_proposition *it = &world->propositions.items[proposition];
    const uint32_t about = it->roles->thing;
    p->values[proposition] = denied ? -1 : 1;
    if (cites && goes_without_saying(p, it, denied, from)) {
        p->step_of[proposition] = from->count ? *from->items : ERGO_NONE;
        return;
    }
    if (world->things.items[about].depth && !p->introduced[about] && !p->supposing)
        opening = ergo_arena_format(world->arena,
                                    "Call one such case %s:", ergo_thing_text(world, about));
    p->introduced[about] = true;
    p->step_of[proposition] = (uint32_t)p->steps.count;
    add_step(p, sentence(world->arena, opening, ergo_proposition_text(world, proposition, denied)),
             from, cites);
}

static int value_of(prover *p, uint32_t proposition)
{
    const ergo_proposition *all = p->world->propositions.items, *it = &all[proposition];
    for (uint32_t i = 0;
         it->frame->unit && !p->values[proposition] && i < p->world->propositions.count; i++) {
        const int implied = p->values[i] && all[i].quantity == it->quantity
                                ? amount_implies(all[i].frame, p->values[i] > 0, it->frame)
                                : 0;
        if (implied)
            learn(p, proposition, implied < 0, "So", &(ergo_u32s){&p->step_of[i], 1, 1}, false);
    }
    return p->values[proposition];
}

/* Whether what is known makes it false. If so, the steps that do are added to `from`. */
static bool is_false(prover *p, const ergo_ground *ground, ergo_u32s *from)
{
    const size_t before = from->count;
    bool result = ground->op == ERGO_NEVER;
    if (ground->op == ERGO_LITERAL) {
        result = value_of(p, ground->proposition) == (ground->denied ? 1 : -1);
        if (p->step_of[ground->proposition] != ERGO_NONE)
            ERGO_PUSH(p->world->arena, from, p->step_of[ground->proposition]);
    } else if (ground->left) {
        result = is_false(p, ground->left, from);
        if (ground->op == (result ? ERGO_EITHER : ERGO_BOTH))
            result = is_false(p, ground->right, from);
    }
    from->count = result ? from->count : before;
    return result;
}

static const char *opening_of(const prover *p, const ergo_u32s *from)
{
    if (p->assertion->origin == ERGO_FROM_ASSUMPTION)
        return "The passage takes it for granted that";
    if (p->assertion->origin == ERGO_FROM_OBEDIENCE)
        return "So, if the rules are kept,";
    if (p->supposing && !from->count)
        return "Suppose that";
    return from->count                               ? "So"
           : p->assertion->origin == ERGO_FROM_CLAIM ? "The question has it that"
                                                     : "";
}

static void apply(prover *p, const ergo_ground *ground, ergo_u32s *from)
{
    const size_t before = from->count;
    if (ground->op == ERGO_LITERAL && !p->values[ground->proposition]) {
        learn(p, ground->proposition, ground->denied, opening_of(p, from), from, true);
    } else if (ground->op == ERGO_EITHER) {
        if (is_false(p, ground->left, from))
            apply(p, ground->right, from);
        else if (is_false(p, ground->right, from))
            apply(p, ground->left, from);
    } else if (ground->left) {
        apply(p, ground->left, from);
        if (ground->op == ERGO_BOTH)
            apply(p, ground->right, from);
    }
    from->count = before;
}

/* Apply the core until nothing more comes of it. True if an assertion turns out false, which is
 * then `p->assertion`. */
static bool propagate(prover *p, const ergo_u32s *core, uint32_t supposed, bool suppose,
                      ergo_u32s *from)
{
    for (size_t before = SIZE_MAX; before != p->steps.count && !p->world->arena->failed;) {
        before = p->steps.count;
        for (size_t i = 0; i < core->count; i++) {
            p->assertion = &p->world->assertions.items[core->items[i]];
            p->supposing = core->items[i] == supposed;
            if (is_false(p, p->assertion->ground, from))
                return true;
            if (suppose || !p->supposing)
                apply(p, p->assertion->ground, from);
        }
    }
    return false;
}

/* Drop the steps that the last does not rest on. */
static void prune(prover *p)
{
    ergo_proof_step *steps = p->steps.items;
    uint32_t *places = ERGO_NEW(p->world->arena, uint32_t, p->steps.count), n = 0;
    if (!places || !p->steps.count)
        return;
    places[p->steps.count - 1] = 1;
    for (size_t i = p->steps.count; i--;)
        for (size_t k = 0; places[i] && k < steps[i].from.count; k++)
            places[steps[i].from.items[k]] = 1;
    for (size_t i = 0; i < p->steps.count; i++) {
        if (!places[i])
            continue;
        for (size_t k = 0; k < steps[i].from.count; k++)
            steps[i].from.items[k] = places[steps[i].from.items[k]];
        places[i] = n;
        steps[n++] = steps[i];
    }
    p->steps.count = n;
}

static void end_by_cases(prover *p, const ergo_u32s *core, const char *conclusion)
{
    ergo_arena *arena = p->world->arena;
    ergo_proof_step step = {.text = ergo_arena_format(arena, "In every %s that fits these, %s.",
                                                      p->world->orders.count ? "order" : "case",
                                                      conclusion)};
    for (uint32_t i = 0; i < p->steps.count; i++)
        ERGO_PUSH(arena, &step.from, i);
    for (size_t i = 0; i < core->count; i++) {
        const ergo_assertion *assertion = &p->world->assertions.items[core->items[i]];
        if (assertion->origin == ERGO_FROM_PREMISE && assertion->ground->op != ERGO_LITERAL)
            ERGO_PUSH(arena, &step.premises, (uint32_t)assertion->sentence);
    }
    ergo_u32s_make_set(&step.premises);
    ERGO_PUSH(arena, &p->steps, step);
}

static bool start(prover *p, const ergo_world *world)
{
    *p = (prover){world, .values = ERGO_NEW(world->arena, int8_t, world->propositions.count),
                  .step_of = ERGO_NEW(world->arena, uint32_t, world->propositions.count),
                  .introduced = ERGO_NEW(world->arena, bool, world->things.count)};
    return !world->arena->failed;
}

ergo_proof_steps ergo_steps_write(const ergo_world *world, const ergo_u32s *core, uint32_t supposed,
                                  const char *claim, bool holds)
{
    ergo_arena *arena = world->arena;
    const ergo_ground *opposite = world->assertions.items[supposed].ground;
    const bool simple = opposite->op == ERGO_LITERAL;
    const char *conclusion =
        simple ? ergo_proposition_text(world, opposite->proposition, !opposite->denied)
               : ergo_arena_format(arena, "“%s” is %s", claim, holds ? "true" : "false");
    prover p;
    ergo_u32s from = {0};
    for (int suppose = 0; suppose < 2; suppose++) {
        if (!start(&p, world))
            return p.steps;
        if (!propagate(&p, core, supposed, suppose, &from))
            continue;
        if (!p.supposing || suppose)
            add_step(&p, ergo_arena_format(arena, "That cannot be, so %s.", conclusion), &from,
                     true);
        else if (!simple || !p.steps.count ||
                 !strcasestr(p.steps.items[p.steps.count - 1].text, conclusion) ||
                 from.count != 1 || *from.items + 1 != p.steps.count)
            add_step(&p, sentence(arena, "So", conclusion), &from, false);
        prune(&p);
        return p.steps;
    }
    if (start(&p, world) && !propagate(&p, core, supposed, false, &from))
        end_by_cases(&p, core, conclusion);
    return p.steps;
}

static const char *order_text(const ergo_world *world, ergo_solver *solver)
{
    const ergo_order *order = world->orders.items;
    const char *names[ERGO_MAX_ORDER_SIZE + 1] = {0};
    for (size_t i = 0; i < order->things.count; i++)
        names[ERGO_MIN(ergo_solver_place(solver, 0, order->things.items[i]), order->size)] =
            ergo_thing_text(world, order->things.items[i]);
    ergo_chars text = {0};
    for (size_t place = 1; place <= order->size; place++) {
        ergo_chars_put(world->arena, &text, place > 1 ? ", " : "");
        ergo_chars_put(world->arena, &text, names[place] ? names[place] : "another");
        if (place <= order->names.count)
            ergo_chars_put(world->arena, &text,
                           ergo_arena_format(world->arena, " (%s)", order->names.items[place - 1]));
    }
    if (order->names.count)
        return ergo_arena_format(world->arena, "They are paired so: %s.", ergo_chars_text(&text));
    const bool graded = strcmp(order->axis, ERGO_AXIS_TIME) != 0 && !strchr(order->axis, ' ');
    return ergo_arena_format(world->arena, "The order%s%s%s is %s.",
                             graded                     ? " by "
                             : strchr(order->axis, ' ') ? " from "
                                                        : "",
                             strcmp(order->axis, ERGO_AXIS_TIME) == 0 ? "" : order->axis,
                             graded ? ", greatest first," : "", ergo_chars_text(&text));
}

static void collect(ergo_arena *arena, const ergo_ground *ground, ergo_u32s *propositions)
{
    if (ground->op == ERGO_LITERAL)
        ERGO_PUSH(arena, propositions, ground->proposition);
    if (ground->left)
        collect(arena, ground->left, propositions);
    if (ground->left && ground->op != ERGO_BY_READING)
        collect(arena, ground->right, propositions);
}

/* Add the propositions of the premises that speak of `chosen`, while there is room. */
static void widen(const ergo_world *world, ergo_u32s *chosen)
{
    for (size_t before = 0; before != chosen->count;) {
        before = chosen->count;
        for (size_t i = 0; i < world->assertions.count; i++) {
            ergo_u32s own = {0};
            if (world->assertions.items[i].origin == ERGO_FROM_PREMISE)
                collect(world->arena, world->assertions.items[i].ground, &own);
            size_t shared = 0;
            for (size_t k = 0; k < own.count; k++)
                shared += ergo_u32s_has(chosen, own.items[k]);
            if (!shared || chosen->count + own.count - shared > MAX_CASE_FACTS)
                continue;
            collect(world->arena, world->assertions.items[i].ground, chosen);
            ergo_u32s_make_set(chosen);
        }
    }
}

/* Whether the propositions are a claim said of one thing after another. */
static bool is_of_everything(const ergo_world *world, const ergo_u32s *chosen)
{
    const ergo_proposition *all = world->propositions.items;
    for (size_t i = 0; i < chosen->count; i++) {
        const uint32_t about = all[chosen->items[i]].roles->thing;
        if (world->things.items[about].depth && about != all[*chosen->items].roles->thing)
            return true;
    }
    return chosen->count > MAX_CASE_FACTS;
}

/* All that is so, which is shorter than all that is not. */
static ergo_strings whole_case(const ergo_world *world, ergo_solver *solver)
{
    ergo_strings facts = {0};
    for (uint32_t thing = 0; thing < world->things.count; thing++)
        for (uint32_t i = 0; i < world->propositions.count; i++)
            if (world->propositions.items[i].roles->thing == thing && ergo_solver_holds(solver, i))
                ERGO_PUSH(world->arena, &facts,
                          sentence(world->arena, "", ergo_proposition_text(world, i, false)));
    ERGO_PUSH(world->arena, &facts, "Nothing else that the passage speaks of is so.");
    return facts;
}

ergo_strings ergo_case_write(const ergo_world *world, ergo_solver *solver, uint32_t claim)
{
    ergo_arena *arena = world->arena;
    ergo_strings facts = {0};
    if (world->orders.count) {
        ERGO_PUSH(arena, &facts, order_text(world, solver));
        return facts;
    }
    ergo_u32s chosen = {0};
    collect(arena, world->assertions.items[claim].ground, &chosen);
    ergo_u32s_make_set(&chosen);
    if (is_of_everything(world, &chosen))
        return whole_case(world, solver);
    widen(world, &chosen);
    for (size_t i = 0; i < chosen.count; i++) {
        const bool denied = !ergo_solver_holds(solver, chosen.items[i]);
        ERGO_PUSH(arena, &facts,
                  sentence(arena, "", ergo_proposition_text(world, chosen.items[i], denied)));
    }
    return facts;
}
