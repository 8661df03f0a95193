#include "core/plan/behind.h"

#include <string.h>

#include "core/plan/batch_filter.h"
#include "core/plan/batch_tally.h"
#include "core/plan/sets.h"

/* A row that is read alone costs about so many in a batch. */
enum { COST_ALONE = 32 };

/* The packed link that the path starts back along, or NULL. */
static const ergo_packed_column *link_of(const ergo_graph *graph, const ergo_expr *path)
{
    if (path->form != ERGO_PATH || path->column || path->n_hops < 2 || path->hops->repeats ||
        !ergo_role_is_inverse(path->hops->role))
        return NULL;
    const ergo_relation *relation = ergo_graph_relation(graph, path->hops->role);
    return relation->kinds == ERGO_THINGS ? relation->packed : NULL;
}

/* All the rows of the link's table, if the input leads back to enough of them; else NULL. */
static const ergo_rows *rows_behind(ergo_run *run, const ergo_rows *input,
                                    const ergo_packed_column *link)
{
    const ergo_packed *packed = &run->graph->packed;
    const ergo_packed_table *table = &packed->tables.items[packed->codes.items[link->codes].table];
    size_t reached = 0;
    for (size_t i = 0; i < input->members.count && COST_ALONE * reached < table->rows; i++)
        reached +=
            ergo_graph_edges(run->graph, input->members.items[i], ergo_role(link->relation, true))
                .count;
    ERGO_EACH (class, run->graph->classes)
        if (class->term == table->class && COST_ALONE * reached >= table->rows)
            return ergo_rows_of_set(run->arena, class->members);
    return NULL;
}

/* The expression, of a row behind the thing. NULL if it reads anything else, or memory runs out. */
static const ergo_expr *turn(ergo_run *run, const ergo_expr *expr, const ergo_packed_column *link)
{
    if (expr->form == ERGO_CONSTANT || expr->rows)
        return expr;
    ergo_expr *turned = ERGO_NEW(run->arena, ergo_expr, 1);
    const ergo_expr **args = ERGO_NEW(run->arena, const ergo_expr *, expr->n_args);
    if (!turned || !args || ergo_expr_is_aggregate(expr) ||
        (expr->form == ERGO_PATH && link_of(run->graph, expr) != link))
        return NULL;
    *turned = *expr;
    turned->written = turned->meant = turned->before = NULL;
    turned->args = args;
    turned->n_hops -= expr->form == ERGO_PATH;
    turned->type.many = false;
    for (size_t hop = 0; hop < turned->n_hops; hop++) {
        const ergo_hop it = turned->hops[hop] = expr->hops[hop + 1];
        const ergo_relation *relation = ergo_graph_relation(run->graph, it.role);
        turned->type.many |=
            it.repeats || relation->triples > relation->holders[ergo_role_is_inverse(it.role)];
    }
    for (size_t i = 0; i < expr->n_args; i++) {
        if (!(args[i] = turn(run, expr->args[i], link)))
            return NULL;
        turned->type.many |= args[i]->type.many && !ergo_expr_is_test(expr);
    }
    return turned;
}

bool ergo_test_behind(ergo_run *run, const ergo_rows *input, const ergo_expr *test,
                      const ergo_rows **out)
{
    /* Such a test fails where no row is behind the thing, and else holds if it does for any. */
    const ergo_packed_column *link =
        ergo_expr_is_test(test) && !test->function->is_denial &&
                ergo_function_takes(test->function, 0) != ERGO_CONDITION
            ? link_of(run->graph, test->args[0])
            : NULL;
    const ergo_rows *rows =
        link && ergo_rows_are_distinct_terms(input) ? rows_behind(run, input, link) : NULL;
    const ergo_expr *turned = rows ? turn(run, test, link) : NULL;
    const ergo_rows *passing;
    if (!turned || !ergo_batch_filter(run, rows, turned, &passing))
        return false;
    ergo_u32s things = {0};
    *out = passing && ergo_set_follow(run, run->arena, &passing->members,
                                      (ergo_hop){ergo_role(link->relation, false), false}, &things)
               ? ergo_rows_of_set(run->arena, things)
               : NULL;
    return true;
}

/* Tally the batch, with each code of the link as a group. False if it has no slots. */
static bool tally_by_link(ergo_batch *batch, const ergo_packed_column *link, ergo_tally *tally)
{
    const ergo_expr path = {ERGO_PATH, .hops = {{ergo_role(link->relation, false), false}},
                            .n_hops = 1, .type.kinds = ERGO_THINGS};
    const ergo_codes *codes = &batch->run->graph->packed.codes.items[link->codes];
    ergo_slots slots;
    uint32_t *groups = ergo_slot_rows(batch, (ergo_specs){&(ergo_spec){.value = &path}, 1}, &slots)
                           ? ERGO_NEW(&batch->scratch, uint32_t, slots.count)
                           : NULL;
    if (!groups)
        return false;
    ERGO_EACH (row, slots.firsts)
        groups[slots.of_rows[*row]] =
            ergo_code_at(codes, batch->rows->columns->terms[*row] - batch->table->first);
    return ergo_batch_tally(batch, &slots, groups, tally);
}

/* False if the run must stop. */
static bool work_out(ergo_run *run, const ergo_rows *input, const ergo_expr *aggregate,
                     const ergo_packed_column *link, ergo_totals_behind *out)
{
    const ergo_rows *rows = rows_behind(run, input, link);
    const ergo_expr *argument = rows ? turn(run, aggregate->args[0], link) : NULL;
    ergo_expr turned = *aggregate;
    turned.args = &argument;
    turned.where = argument && aggregate->where ? turn(run, aggregate->where, link) : NULL;
    ergo_batch batch;
    if (!argument || ergo_expr_owner(argument).n_hops || (aggregate->where && !turned.where) ||
        !ergo_batch_open(run, rows, &batch))
        return ergo_run_charge(run, 0);
    ergo_tally tally = {.aggregate = &turned};
    ergo_total *totals = tally_by_link(&batch, link, &tally)
                             ? ERGO_NEW(run->arena, ergo_total, tally.totals.count)
                             : NULL;
    if (totals && tally.totals.count)
        memcpy(totals, tally.totals.items, tally.totals.count * sizeof *totals);
    *out = (ergo_totals_behind){totals ? link : NULL, totals, tally.totals.count};
    ergo_tally_free(&tally, run);
    return ergo_batch_close(&batch);
}

const ergo_totals_behind *ergo_total_behind(const ergo_frame *frame, const ergo_expr *aggregate)
{
    static const ergo_totals_behind none;
    ergo_run *run = frame->run;
    const ergo_owner owner = aggregate->n_args && aggregate->function->keeps != ERGO_KEEPS_ALL
                                 ? ergo_expr_owner(aggregate->args[0])
                                 : (ergo_owner){0};
    const ergo_packed_column *link = owner.n_hops == 1 ? link_of(run->graph, owner.path) : NULL;
    if (!link || ergo_frame_terms(frame, owner.path, 1)) /* A key has chosen among those rows. */
        return &none;
    const ergo_totals_behind *known = ergo_run_recall(run, &aggregate->args);
    ergo_totals_behind *made = known ? NULL : ERGO_NEW(run->arena, ergo_totals_behind, 1);
    if (!made || !work_out(run, frame->rows, aggregate, link, made))
        return known;
    ERGO_PUSH(run->arena, &run->memos, (ergo_memo){&aggregate->args, made});
    return made;
}

const ergo_total *ergo_total_of_thing(const ergo_graph *graph, const ergo_totals_behind *totals,
                                      uint32_t thing)
{
    const ergo_codes *codes = &graph->packed.codes.items[totals->link->codes];
    const ergo_packed_table *table = &graph->packed.tables.items[codes->table];
    const ergo_edges rows =
        thing == ERGO_NONE
            ? (ergo_edges){0}
            : ergo_graph_edges(graph, thing, ergo_role(totals->link->relation, true));
    const uint32_t row = rows.count ? ergo_edges_end(rows, 0) - table->first : ERGO_NONE;
    const uint32_t code = row < table->rows ? ergo_code_at(codes, row) : ERGO_NONE;
    return code < totals->count && totals->of_codes[code].count ? &totals->of_codes[code] : NULL;
}
