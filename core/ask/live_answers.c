#include "core/ask/live_answers.h"

#include <math.h>

#include "core/ask/report.h"
#include "core/ask/step_kind.h"
#include "core/ask/sub_question.h"

enum { COMPARED_ROWS = 3000 };

typedef struct {
    ergo_arena *arena;
    size_t width;
    ERGO_VEC(ergo_value) columns[ERGO_MAX_TABLE_COLUMNS];
} keeper;

static void keep_row(void *context, const ergo_value *cells)
{
    keeper *k = context;
    for (size_t c = 0; c < k->width; c++)
        ERGO_PUSH(k->arena, &k->columns[c], ergo_cell_kept(k->arena, cells[c]));
}

/* Rows that were not all fetched are taken to be like no others. */
static ergo_digest digest_of(const ergo_run *run, const ergo_live_rows *it, bool is_ordered)
{
    if (it->rows.count < it->total)
        return (ergo_digest){it->total, 0, .whole = it->of->hash};
    ergo_rows rows = it->rows;
    uint32_t *ranks = is_ordered ? ERGO_NEW(run->arena, uint32_t, rows.count) : NULL;
    for (uint32_t row = 0; ranks && row < rows.count; row++)
        ranks[row] = row;
    rows.ranks = ranks;
    return ergo_rows_digest(run->graph, it->of, &rows);
}

static const ergo_live_rows *fetch(ergo_live_answers *live, const ergo_operation *operation,
                                   size_t first, size_t count)
{
    ergo_arena *arena = live->run->arena;
    ERGO_EACH (it, live->results) {
        const size_t end = (*it)->first + (*it)->rows.count;
        if ((*it)->of == operation && (*it)->first <= first &&
            end >= ERGO_MIN(first + count, (*it)->total))
            return *it;
    }
    keeper k = {arena, .width = operation->width};
    ergo_remote_run run = {live->run->graph, live->patience, operation, first, count, keep_row, &k,
                           &live->checked,   .arena = arena};
    ergo_error err;
    if (!live->fault.status && ergo_run_remotely(&run, &err) != ERGO_OK)
        live->fault = err;
    ergo_live_rows *result = ERGO_NEW(arena, ergo_live_rows, 1);
    ergo_cells *columns = ERGO_NEW(arena, ergo_cells, k.width);
    if (live->fault.status || !result || !columns || arena->failed)
        return NULL;
    for (size_t c = 0; c < k.width; c++)
        columns[c].values = k.columns[c].items;
    *result = (ergo_live_rows){operation, first, run.total,
                               .rows = {k.columns->count, k.width, .columns = columns}};
    result->digest = digest_of(live->run, result, run.is_ordered);
    ERGO_PUSH(arena, &live->results, result);
    return result;
}

const ergo_live_rows *ergo_live_answer(ergo_live_answers *live, const ergo_operation *operation)
{
    const size_t first = live->offset > COMPARED_ROWS ? live->offset : 0;
    return fetch(live, operation, first,
                 ERGO_MAX(live->offset + live->max_answers, (size_t)COMPARED_ROWS) - first);
}

size_t ergo_live_count_among(ergo_live_answers *live, const ergo_operation *operation,
                             const ergo_u32s *things)
{
    ergo_error err;
    const ergo_planner *planner = &(ergo_planner){live->run->arena, live->run->graph, &err};
    const ergo_operation *named = ergo_scan_terms(planner, things);
    const ergo_operation *both =
        named ? ergo_operation_make(planner,
                                    (ergo_operation){ERGO_INTERSECT, operation, named, .count = 1})
              : NULL;
    const ergo_live_rows *found = both ? fetch(live, both, 0, 1) : NULL;
    return found ? found->total : things->count;
}

static ergo_page page_of(ergo_live_answers *live, const ergo_operation *operation,
                         const ergo_live_rows *found, size_t offset, size_t count)
{
    ergo_run *run = live->run;
    ergo_page page = {.of = operation};
    if (!found || (found->rows.count && !ergo_count_answers(run, operation, &found->rows)))
        return page;
    page.total = found->total;
    for (size_t row = offset - found->first; row < found->rows.count && page.answers.count < count;
         row++) {
        ergo_value *cells = ERGO_NEW(run->arena, ergo_value, operation->width);
        for (size_t c = 0; cells && c < operation->width; c++)
            cells[c] = ergo_rows_cell(run->graph, &found->rows, row, c);
        ERGO_PUSH(run->arena, &page.answers,
                  (ergo_answer){.cells = cells, .width = operation->width});
    }
    return page;
}

ergo_parse ergo_live_report(ergo_live_answers *live, const ergo_plan *plan, bool wants_steps)
{
    ergo_run *run = live->run;
    const ergo_operation *result = ergo_plan_result(plan);
    ergo_parse parse = {.page = page_of(live, result, ergo_live_answer(live, result), live->offset,
                                        live->max_answers)};
    for (size_t i = 0; wants_steps && i < plan->count; i++)
        wants_steps = ergo_remote_cost(run->graph, plan->steps[i]) == ERGO_READS_LITTLE;
    for (size_t i = 0; wants_steps && i < plan->count && !run->arena->failed; i++) {
        const ergo_operation *operation = plan->steps[i];
        ergo_step step = {.question = ergo_sub_question(run, plan, operation),
                          .chosen_by = "plan",
                          .probability = 1};
        ergo_describe_step(run->arena, run->graph, plan, operation, &step);
        step.page = page_of(live, operation, fetch(live, operation, 0, ERGO_MAX_STEP_ITEMS), 0,
                            ERGO_MAX_STEP_ITEMS);
        step.entropy = step.page.total ? logf((float)step.page.total) : 0;
        ERGO_PUSH(run->arena, &parse.steps, step);
    }
    return parse;
}
