/* Each assertion is guarded by a flag of its own, so one script serves every check, and the flags
 * in an unsatisfiable core name the premises used. In the script, aN is a flag, pN a proposition,
 * qN an amount, oN_M a thing's place in an order, and g the generous reading. No word of the
 * passage is in it. */
#include "core/logic/solver.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put(ergo_solver *s, const char *format, ...) ERGO_PRINTF(2, 3);

static void put(ergo_solver *s, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ergo_chars_put(s->world->arena, &s->script, text);
}

/* Send what has been put. The reply is "" once Z3 has failed. */
static const char *run(ergo_solver *s)
{
    ergo_arena *arena = s->world->arena;
    const char *reply = s->broken || arena->failed
                            ? NULL
                            : ergo_z3_run(&s->z3, arena, ergo_chars_text(&s->script), s->cancelled);
    s->script.count = 0;
    s->broken = !reply || strstr(reply, "error") || strstr(reply, "unknown");
    return s->broken ? "" : reply;
}

static void put_place(ergo_solver *s, const ergo_proposition *it)
{
    const ergo_logic_place *place = &it->frame->place;
    const long size = (long)s->world->orders.items[it->order].size, places = place->places;
    const ergo_filled_role *than = ergo_proposition_role(it, "than");
    char own[24], other[24];
    snprintf(own, sizeof own, "o%u_%u", it->order, it->roles->thing);
    snprintf(other, sizeof other, "o%u_%u", it->order, (than ? than : it->roles)->thing);
    switch (place->placing) {
    case ERGO_BEFORE:
        put(s, "(%s (+ %s %ld) %s)", places ? "=" : "<", place->reversed ? other : own, places,
            place->reversed ? own : other);
        break;
    case ERGO_BESIDE:
        put(s, "(or (= (+ %s %ld) %s) (= (+ %s %ld) %s))", own, places, other, other, places, own);
        break;
    case ERGO_NTH_PLACE:
        put(s, "(= %s %ld)", own, place->reversed ? ERGO_MAX(size + 1 - places, 0) : places);
        break;
    case ERGO_AT_END:
        put(s, "(or (= %s 1) (= %s %ld))", own, own, size);
        break;
    case ERGO_MIDDLE:
    case ERGO_NO_PLACE:
        put(s, "(<= %ld %s %ld)", (size + 1) / 2, own, size / 2 + 1);
    }
}

static void put_proposition(ergo_solver *s, uint32_t index)
{
    static const char *const signs[] = {[ERGO_LESS] = "<",
                                        [ERGO_AT_MOST] = "<=",
                                        [ERGO_EQUAL] = "=",
                                        [ERGO_AT_LEAST] = ">=",
                                        [ERGO_MORE] = ">"};
    const ergo_proposition *it = &s->world->propositions.items[index];
    if (it->order != ERGO_NONE)
        put_place(s, it);
    else if (it->quantity != ERGO_NONE) /* In ten-thousandths, so that it is exact. */
        put(s, "(%s q%u %.0f.0)", signs[it->frame->comparison], it->quantity,
            it->frame->value * 10000);
    else
        put(s, "p%u", index);
}

static void put_ground(ergo_solver *s, const ergo_ground *ground)
{
    if (ground->op == ERGO_LITERAL) {
        put(s, ground->denied ? "(not " : " ");
        put_proposition(s, ground->proposition);
        put(s, ground->denied ? ")" : " ");
    } else if (!ground->left) {
        put(s, ground->op == ERGO_NEVER ? " false " : " true ");
    } else {
        put(s, ground->op == ERGO_BOTH     ? "(and "
               : ground->op == ERGO_EITHER ? "(or "
                                           : "(ite (not g) ");
        put_ground(s, ground->left);
        put_ground(s, ground->right);
        put(s, ")");
    }
}

static void put_order(ergo_solver *s, size_t index)
{
    const ergo_order *order = &s->world->orders.items[index];
    const uint32_t *things = order->things.items;
    for (size_t i = 0; i < order->things.count; i++) {
        put(s, "(declare-const o%zu_%u Int)(assert (<= 1 o%zu_%u %zu))", index, things[i], index,
            things[i], order->size);
        for (size_t k = 0; k < i; k++)
            put(s, "(assert (distinct o%zu_%u o%zu_%u))", index, things[i], index, things[k]);
    }
}

ergo_status ergo_solver_open(ergo_solver *solver, const ergo_world *world,
                             const atomic_bool *cancelled, ergo_error *err)
{
    *solver = (ergo_solver){world, cancelled, .broken = true};
    ERGO_TRY(ergo_z3_open(&solver->z3, err));
    solver->broken = false;
    put(solver,
        "(set-option :error-behavior immediate-exit)(set-option :produce-unsat-cores true)"
        "(set-option :rlimit %d)(set-logic QF_LIRA)(declare-const g Bool)",
        ERGO_SOLVER_STEPS);
    for (uint32_t i = 0; i < ergo_names_count(&world->quantities); i++)
        put(solver, "(declare-const q%u Real)", i);
    for (size_t i = 0; i < world->propositions.count; i++)
        put(solver, "(declare-const p%zu Bool)", i);
    for (size_t i = 0; i < world->orders.count; i++)
        put_order(solver, i);
    for (size_t i = 0; i < world->assertions.count; i++) {
        put(solver, "(declare-const a%zu Bool)(assert (= a%zu ", i, i);
        put_ground(solver, world->assertions.items[i].ground);
        put(solver, "))\n");
    }
    return ERGO_OK;
}

void ergo_solver_close(ergo_solver *solver)
{
    ergo_z3_close(&solver->z3);
}

/* `also` is a term that must hold too. */
static ergo_possibility check(ergo_solver *solver, const ergo_u32s *assertions, const char *also)
{
    if (++solver->n_checks > ERGO_SOLVER_CHECKS)
        return ERGO_GAVE_UP;
    put(solver, "(check-sat-assuming (%s", also);
    for (size_t i = 0; i < assertions->count; i++)
        put(solver, " a%u", assertions->items[i]);
    put(solver, "))");
    const char *reply = run(solver);
    return strncmp(reply, "sat", 3) == 0     ? ERGO_POSSIBLE
           : strncmp(reply, "unsat", 5) == 0 ? ERGO_IMPOSSIBLE
                                             : ERGO_GAVE_UP;
}

ergo_possibility ergo_solver_check(ergo_solver *solver, const ergo_u32s *assertions, bool generous)
{
    return check(solver, assertions, generous ? "g" : "(not g)");
}

bool ergo_solver_entails(ergo_solver *solver, const ergo_u32s *assertions, uint32_t goal)
{
    return check(solver, assertions,
                 ergo_arena_format(solver->world->arena, "(not g) (not a%u)", goal)) ==
           ERGO_IMPOSSIBLE;
}

void ergo_solver_shrink(ergo_solver *solver, ergo_u32s *assertions)
{
    if (ergo_solver_check(solver, assertions, false) != ERGO_IMPOSSIBLE)
        return;
    put(solver, "(get-unsat-core)");
    const size_t most = assertions->count;
    assertions->count = 0;
    for (const char *at = run(solver); assertions->count < most && (at = strchr(at, 'a'));)
        assertions->items[assertions->count++] = (uint32_t)strtoul(++at, NULL, 10);
    ergo_u32s_make_set(assertions);
    for (size_t i = assertions->count; i--;) {
        uint32_t *items = assertions->items, left_out = items[i];
        items[i] = items[--assertions->count];
        if (ergo_solver_check(solver, assertions, false) != ERGO_IMPOSSIBLE)
            items[assertions->count++] = left_out;
    }
    ergo_u32s_make_set(assertions);
}

bool ergo_solver_holds(ergo_solver *solver, uint32_t proposition)
{
    put(solver, "(eval ");
    put_proposition(solver, proposition);
    put(solver, " :completion true)");
    return *run(solver) == 't';
}

size_t ergo_solver_place(ergo_solver *solver, size_t order, uint32_t thing)
{
    put(solver, "(eval o%zu_%u :completion true)", order, thing);
    return strtoul(run(solver), NULL, 10);
}
