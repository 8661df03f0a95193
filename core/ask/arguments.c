/* A step's `arguments`: the names, numbers and settings that its operation took. */
#include <math.h>

#include "core/ask/search.h"

/* The role by which a later step reads the things that `named` names, or ERGO_NONE. */
static uint32_t next_role(const ergo_state *state, const ergo_subgraph *named)
{
    for (size_t i = 0; i < state->n_steps; i++) {
        const ergo_action *action = &state->steps[i]->made_by;
        if (action->source != named && action->other != named)
            continue;
        if (action->label != ERGO_NONE && !ergo_op_takes_class(action->op))
            return action->label ^ (action->other == named && action->op == ERGO_OP_INTERSECT);
        named = state->steps[i];
    }
    return ERGO_NONE;
}

ergo_u32s ergo_settled_names(ergo_arena *arena, const ergo_question *q, const ergo_state *state,
                             const ergo_subgraph *step)
{
    const uint32_t role = step->is_named ? next_role(state, step) : ERGO_NONE;
    ergo_u32s kept = {0};
    for (size_t i = 0; role != ERGO_NONE && i < step->named.count; i++)
        if (ergo_graph_edges(q->graph, step->named.items[i], ergo_graph_role(q, role)).count)
            ERGO_PUSH(arena, &kept, step->named.items[i]);
    return kept.count ? kept : step->named;
}

static void add_word(ergo_arena *arena, ergo_step *step, const char *name, const char *word)
{
    ERGO_PUSH(arena, &step->arguments, (ergo_argument){name, ERGO_ARGUMENT_WORD, {.label = word}});
}

/* A date goes as ISO text; see ergo_date_value(). */
static void add_bound(ergo_arena *arena, ergo_step *step, const char *name, const ergo_number *n,
                      double value)
{
    const int parts = (int)((value - floor(value)) * 512);
    if (!n->is_date)
        ERGO_PUSH(arena, &step->arguments,
                  (ergo_argument){name, ERGO_ARGUMENT_NUMBER, {.number = value}});
    else if (n->low == n->high)
        add_word(
            arena, step, name,
            ergo_arena_format(arena, "%04.0f-%02d-%02d", floor(value), parts / 32, parts % 32));
    else
        add_word(arena, step, name,
                 ergo_arena_format(arena, "%04.0f-%02d", floor(value), parts / 32));
}

static void add_entities(ergo_arena *arena, const ergo_question *q, const ergo_state *state,
                         const ergo_subgraph *g, ergo_step *step)
{
    const ergo_subgraph *const naming[] = {g->made_by.source, g->made_by.other, g};
    for (size_t i = 0; i < ERGO_COUNT(naming); i++) {
        if (!naming[i] || (naming[i] != g && naming[i]->made_by.op != ERGO_OP_TAKE))
            continue;
        const ergo_u32s named = ergo_settled_names(arena, q, state, naming[i]);
        const char *name = step->arguments.count ? "other_entity" : "entity";
        if (named.count)
            ERGO_PUSH(arena, &step->arguments,
                      (ergo_argument){name, ERGO_ARGUMENT_TERM,
                                      ergo_graph_term(q->graph, named.items[0])});
    }
}

static void add_test(ergo_arena *arena, const ergo_action *action, ergo_step *step)
{
    static const char *const comparators[ERGO_OPS][ERGO_VARIANTS] = {
        [ERGO_OP_FILTER] = {"=", "<", "<=", ">", ">="},
        [ERGO_OP_COMPARE] = {"=", "<", "<=", ">", ">="},
        [ERGO_OP_HAS] = {"present", "absent", "yes", "no"},
        [ERGO_OP_MATCH] = {"contains", "starts", "ends"},
    };
    const ergo_number *n = action->number;
    const char *comparator = comparators[action->op][action->variant];
    if (!comparator)
        return;
    const bool between = n && action->variant == ERGO_EQUAL && n->low != n->high;
    const bool from_top = action->variant == ERGO_AT_MOST || action->variant == ERGO_ABOVE;
    add_word(arena, step, "comparator", between ? "between" : comparator);
    if (n)
        add_bound(arena, step, "threshold", n, from_top ? n->high : n->low);
    if (between)
        add_bound(arena, step, "upper", n, n->high);
    if (action->piece)
        add_word(arena, step, "text", action->piece->text);
}

void ergo_add_arguments(ergo_arena *arena, const ergo_question *q, const ergo_state *state,
                        const ergo_subgraph *g, ergo_step *step)
{
    const ergo_action *action = &g->made_by;
    const ergo_number *n = action->number;
    add_entities(arena, q, state, g, step);
    add_test(arena, action, step);
    if (ergo_op_takes_class(action->op))
        ERGO_PUSH(arena, &step->arguments,
                  (ergo_argument){"class", ERGO_ARGUMENT_TERM,
                                  ergo_caption_term(&ergo_action_label(q, action)->caption)});
    if (action->op == ERGO_OP_FOLLOW && action->variant)
        ERGO_PUSH(arena, &step->arguments,
                  (ergo_argument){.name = "exclude_start", .kind = ERGO_ARGUMENT_FLAG});
    if (action->op == ERGO_OP_BEST) {
        add_word(arena, step, "direction", action->variant ? "max" : "min");
        if (n)
            add_bound(arena, step, n->is_place ? "place" : "limit", n, n->low);
    }
    if (action->op == ERGO_OP_SHOW && action->variant)
        add_word(arena, step, "direction", action->variant == ERGO_FALLING ? "max" : "min");
    if (action->op == ERGO_OP_GROUP)
        add_word(arena, step, "function", "count");
    if (action->op == ERGO_OP_MEASURE)
        add_word(arena, step, "function", action->variant == ERGO_SUM ? "sum" : "average");
}
