/* Each assertion is guarded by a flag of its own, so one solver serves every check, and the flags
 * in an unsatisfiable core name the premises used. */
#include "core/logic/solver.h"

#include <stdio.h>
#include <z3.h>

struct ergo_solver {
    const ergo_world *world;
    const atomic_bool *cancelled;
    Z3_context z3;
    Z3_solver solver;
    Z3_model model;
    Z3_ast generous;
    Z3_ast *propositions, *flags, *chosen;
    size_t n_checks;
    bool broken;
};

/* Z3 gives NULL when it fails, and must not be handed one. Truth stands in, and nothing is asked.
 */
static Z3_ast checked(ergo_solver *s, Z3_ast term)
{
    s->broken |= !term || Z3_get_error_code(s->z3) != Z3_OK;
    return s->broken ? s->generous : term;
}

static Z3_ast constant(ergo_solver *s, Z3_sort sort, char letter, size_t a, size_t b)
{
    char name[48];
    snprintf(name, sizeof name, "%c%zu_%zu", letter, a, b);
    return checked(s, Z3_mk_const(s->z3, Z3_mk_string_symbol(s->z3, name), sort));
}

static Z3_ast whole(ergo_solver *s, long value)
{
    return checked(s, Z3_mk_int64(s->z3, value, Z3_mk_int_sort(s->z3)));
}

static Z3_ast place_of(ergo_solver *s, size_t order, uint32_t thing)
{
    return constant(s, Z3_mk_int_sort(s->z3), 'o', order, thing);
}

static Z3_ast is_ahead_by(ergo_solver *s, Z3_ast first, Z3_ast second, long places)
{
    if (!places)
        return Z3_mk_lt(s->z3, first, second);
    return Z3_mk_eq(s->z3, checked(s, Z3_mk_add(s->z3, 2, (Z3_ast[]){first, whole(s, places)})),
                    second);
}

static Z3_ast encode_place(ergo_solver *s, const ergo_proposition *it)
{
    const ergo_logic_place *place = &it->frame->place;
    const long size = (long)s->world->orders.items[it->order].size;
    const ergo_filled_role *than = ergo_proposition_role(it, "than");
    Z3_ast own = place_of(s, it->order, it->roles->thing);
    Z3_ast other = than ? place_of(s, it->order, than->thing) : own;
    switch (place->placing) {
    case ERGO_BEFORE:
        return place->reversed ? is_ahead_by(s, other, own, place->places)
                               : is_ahead_by(s, own, other, place->places);
    case ERGO_BESIDE:
        return Z3_mk_or(s->z3, 2,
                        (Z3_ast[]){checked(s, is_ahead_by(s, own, other, place->places)),
                                   checked(s, is_ahead_by(s, other, own, place->places))});
    case ERGO_NTH_PLACE:
        return Z3_mk_eq(s->z3, own,
                        whole(s, place->reversed ? size + 1 - place->places : place->places));
    case ERGO_AT_END:
        return Z3_mk_or(s->z3, 2,
                        (Z3_ast[]){checked(s, Z3_mk_eq(s->z3, own, whole(s, 1))),
                                   checked(s, Z3_mk_eq(s->z3, own, whole(s, size)))});
    case ERGO_MIDDLE:
    case ERGO_NO_PLACE:
        break;
    }
    return Z3_mk_and(s->z3, 2,
                     (Z3_ast[]){checked(s, Z3_mk_ge(s->z3, own, whole(s, (size + 1) / 2))),
                                checked(s, Z3_mk_le(s->z3, own, whole(s, size / 2 + 1)))});
}

static Z3_ast encode_amount(ergo_solver *s, const ergo_proposition *it)
{
    static Z3_ast (*const compare[])(Z3_context, Z3_ast, Z3_ast) = {
        [ERGO_LESS] = Z3_mk_lt,     [ERGO_AT_MOST] = Z3_mk_le, [ERGO_EQUAL] = Z3_mk_eq,
        [ERGO_AT_LEAST] = Z3_mk_ge, [ERGO_MORE] = Z3_mk_gt,
    };
    char value[64];
    snprintf(value, sizeof value, "%.0f/10000", it->frame->value * 10000);
    Z3_sort real = Z3_mk_real_sort(s->z3);
    return compare[it->frame->comparison](s->z3, constant(s, real, 'q', it->quantity, 0),
                                          checked(s, Z3_mk_numeral(s->z3, value, real)));
}

static Z3_ast encode(ergo_solver *s, const ergo_ground *ground)
{
    if (s->broken || ground->op == ERGO_ALWAYS || ground->op == ERGO_NEVER)
        return checked(s, ground->op == ERGO_NEVER ? Z3_mk_false(s->z3) : Z3_mk_true(s->z3));
    if (ground->op == ERGO_LITERAL) {
        Z3_ast atom = s->propositions[ground->proposition];
        return ground->denied ? checked(s, Z3_mk_not(s->z3, atom)) : atom;
    }
    Z3_ast left = encode(s, ground->left);
    Z3_ast pair[] = {left, encode(s, ground->right)};
    return checked(s, ground->op == ERGO_BOTH ? Z3_mk_and(s->z3, 2, pair)
                      : ground->op == ERGO_EITHER
                          ? Z3_mk_or(s->z3, 2, pair)
                          : Z3_mk_ite(s->z3, s->generous, pair[1], pair[0]));
}

static void require(ergo_solver *s, Z3_ast term)
{
    Z3_solver_assert(s->z3, s->solver, checked(s, term));
}

static void encode_order(ergo_solver *s, size_t index)
{
    const ergo_order *order = &s->world->orders.items[index];
    for (size_t i = 0; i < order->things.count; i++) {
        Z3_ast place = place_of(s, index, order->things.items[i]);
        require(s, Z3_mk_ge(s->z3, place, whole(s, 1)));
        require(s, Z3_mk_le(s->z3, place, whole(s, (long)order->size)));
        for (size_t j = 0; j < i; j++)
            require(s,
                    Z3_mk_distinct(s->z3, 2,
                                   (Z3_ast[]){place, place_of(s, index, order->things.items[j])}));
    }
}

static void encode_world(ergo_solver *s)
{
    const ergo_world *world = s->world;
    Z3_sort boolean = Z3_mk_bool_sort(s->z3);
    for (size_t i = 0; i < world->propositions.count && !s->broken; i++) {
        const ergo_proposition *it = &world->propositions.items[i];
        s->propositions[i] =
            checked(s, it->order != ERGO_NONE      ? encode_place(s, it)
                       : it->quantity != ERGO_NONE ? encode_amount(s, it)
                                                   : constant(s, boolean, 'p', i, 0));
    }
    for (size_t i = 0; i < world->orders.count && !s->broken; i++)
        encode_order(s, i);
    for (size_t i = 0; i < world->assertions.count && !s->broken; i++) {
        s->flags[i] = constant(s, boolean, 'a', i, 0);
        require(s, Z3_mk_implies(s->z3, s->flags[i], encode(s, world->assertions.items[i].ground)));
    }
}

static bool start(ergo_solver *s)
{
    Z3_set_error_handler(s->z3, NULL);
    s->generous = constant(s, Z3_mk_bool_sort(s->z3), 'g', 0, 0);
    s->solver = s->broken ? NULL : Z3_mk_simple_solver(s->z3);
    if (!s->solver)
        return false;
    Z3_solver_inc_ref(s->z3, s->solver);
    Z3_params params = Z3_mk_params(s->z3);
    if (!params)
        return false;
    Z3_params_inc_ref(s->z3, params);
    Z3_params_set_uint(s->z3, params, Z3_mk_string_symbol(s->z3, "rlimit"), ERGO_SOLVER_STEPS);
    /* Or Z3 would take SIGINT from the server during each check. */
    Z3_params_set_bool(s->z3, params, Z3_mk_string_symbol(s->z3, "ctrl_c"), false);
    Z3_solver_set_params(s->z3, s->solver, params);
    s->broken |= Z3_get_error_code(s->z3) != Z3_OK;
    Z3_params_dec_ref(s->z3, params);
    encode_world(s);
    return !s->broken;
}

ergo_solver *ergo_solver_open(const ergo_world *world, const atomic_bool *cancelled)
{
    ergo_solver *s = ERGO_NEW(world->arena, ergo_solver, 1);
    Z3_ast *terms = ergo_arena_array(
        world->arena, world->propositions.count + 2 * world->assertions.count + 1, sizeof(Z3_ast));
    Z3_config config = s && terms ? Z3_mk_config() : NULL;
    if (!config)
        return NULL;
    *s = (ergo_solver){world,
                       cancelled,
                       Z3_mk_context(config),
                       .propositions = terms,
                       .flags = terms + world->propositions.count,
                       .chosen = terms + world->propositions.count + world->assertions.count};
    Z3_del_config(config);
    if (s->z3 && start(s))
        return s;
    ergo_solver_close(s);
    return NULL;
}

static void forget_model(ergo_solver *s)
{
    if (s->model)
        Z3_model_dec_ref(s->z3, s->model);
    s->model = NULL;
}

void ergo_solver_close(ergo_solver *solver)
{
    if (!solver || !solver->z3)
        return;
    forget_model(solver);
    if (solver->solver)
        Z3_solver_dec_ref(solver->z3, solver->solver);
    Z3_del_context(solver->z3);
    solver->z3 = NULL;
}

ergo_possibility ergo_solver_check(ergo_solver *solver, const ergo_u32s *assertions, bool generous)
{
    ergo_solver *s = solver;
    forget_model(s);
    if (s->broken || ++s->n_checks > ERGO_SOLVER_CHECKS || (s->cancelled && *s->cancelled))
        return ERGO_GAVE_UP;
    for (size_t i = 0; i < assertions->count; i++)
        s->chosen[i] = s->flags[assertions->items[i]];
    s->chosen[assertions->count] =
        generous ? s->generous : checked(s, Z3_mk_not(s->z3, s->generous));
    const Z3_lbool result =
        Z3_solver_check_assumptions(s->z3, s->solver, (unsigned)assertions->count + 1, s->chosen);
    s->broken |= result == Z3_L_UNDEF || Z3_get_error_code(s->z3) != Z3_OK;
    return s->broken ? ERGO_GAVE_UP : result == Z3_L_TRUE ? ERGO_POSSIBLE : ERGO_IMPOSSIBLE;
}

/* Keep those in the core of the last check. */
static void keep_core(ergo_solver *s, ergo_u32s *assertions)
{
    Z3_ast_vector core = Z3_solver_get_unsat_core(s->z3, s->solver);
    if (!core)
        return;
    Z3_ast_vector_inc_ref(s->z3, core);
    const unsigned size = Z3_ast_vector_size(s->z3, core);
    for (unsigned i = 0; i < size; i++)
        s->chosen[i] = Z3_ast_vector_get(s->z3, core, i);
    size_t kept = 0;
    for (size_t i = 0; i < assertions->count; i++)
        for (unsigned k = 0; k < size; k++)
            if (s->chosen[k] == s->flags[assertions->items[i]]) {
                assertions->items[kept++] = assertions->items[i];
                break;
            }
    assertions->count = kept;
    Z3_ast_vector_dec_ref(s->z3, core);
}

void ergo_solver_shrink(ergo_solver *solver, ergo_u32s *assertions)
{
    if (ergo_solver_check(solver, assertions, false) != ERGO_IMPOSSIBLE)
        return;
    keep_core(solver, assertions);
    for (size_t i = assertions->count; i--;) {
        uint32_t *items = assertions->items, left_out = items[i];
        items[i] = items[--assertions->count];
        if (ergo_solver_check(solver, assertions, false) != ERGO_IMPOSSIBLE)
            items[assertions->count++] = left_out;
    }
    ergo_u32s_make_set(assertions);
}

static Z3_ast evaluate(ergo_solver *s, Z3_ast term)
{
    if (!s->model && (s->model = Z3_solver_get_model(s->z3, s->solver)))
        Z3_model_inc_ref(s->z3, s->model);
    Z3_ast value = NULL;
    return s->model && Z3_model_eval(s->z3, s->model, term, true, &value) ? value : NULL;
}

bool ergo_solver_holds(ergo_solver *solver, uint32_t proposition)
{
    Z3_ast value = evaluate(solver, solver->propositions[proposition]);
    return value && Z3_get_bool_value(solver->z3, value) == Z3_L_TRUE;
}

size_t ergo_solver_place(ergo_solver *solver, size_t order, uint32_t thing)
{
    Z3_ast value = evaluate(solver, place_of(solver, order, thing));
    unsigned place = 0;
    return value && Z3_get_numeral_uint(solver->z3, value, &place) ? place : 0;
}
