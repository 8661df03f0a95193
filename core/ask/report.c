#include "core/ask/report.h"

#include <math.h>

#include "core/ask/evidence.h"
#include "core/ask/step_kind.h"
#include "core/ask/sub_question.h"

/* So that showing a step takes no longer over a large table. */
enum { MOST_DRAWN = 16384 };

size_t ergo_count_answers(const ergo_run *run, const ergo_operation *operation,
                          const ergo_rows *rows)
{
    bool is_blank = operation->has_one_row && rows->count;
    for (size_t c = 0; is_blank && c < rows->width; c++)
        is_blank = ergo_rows_cell(run->graph, rows, 0, c).kind == ERGO_MISSING;
    return is_blank ? 0 : rows->count;
}

static void add_row(ergo_run *run, const ergo_rows *rows, size_t row, ergo_page *page)
{
    ergo_value *cells = ERGO_NEW(run->arena, ergo_value, rows->width);
    for (size_t c = 0; cells && c < rows->width; c++)
        cells[c] = ergo_rows_cell(run->graph, rows, row, c);
    ERGO_PUSH(run->arena, &page->answers, (ergo_answer){.cells = cells, .width = rows->width});
}

static void add_guess(ergo_run *run, const ergo_guess *guess, ergo_page *page)
{
    ergo_value *cell = ERGO_NEW(run->arena, ergo_value, 1);
    if (cell)
        *cell = ergo_graph_value(run->graph, guess->term);
    ERGO_PUSH(run->arena, &page->answers, (ergo_answer){cell, 1, true, guess->score});
}

/* *listed gets the rows from the first to the page's last. If they have no order of their own, they
 * are drawn from no more than the first `most_drawn`. */
static ergo_page list_rows(ergo_run *run, const ergo_operation *operation, size_t offset,
                           size_t count, size_t most_drawn, ergo_u32s *listed)
{
    const ergo_rows *rows = ergo_run_operation(run, operation);
    ergo_page page = {.of = operation,
                      .total = rows ? ergo_count_answers(run, operation, rows) : 0};
    if (offset < page.total) {
        ergo_rows drawn = *rows;
        drawn.count = rows->ranks ? rows->count : ERGO_MIN(rows->count, most_drawn);
        *listed = ergo_rows_in_order(run->arena, run->graph, &drawn, offset + count);
    }
    for (size_t i = offset; i < listed->count && !run->arena->failed; i++)
        add_row(run, rows, listed->items[i], &page);
    return page;
}

ergo_page ergo_report_page(ergo_run *run, const ergo_operation *operation,
                           const ergo_guesses *guesses, size_t offset, size_t count)
{
    ergo_page page = list_rows(run, operation, offset, count, SIZE_MAX, &(ergo_u32s){0});
    for (size_t i = offset - ERGO_MIN(offset, page.total);
         i < guesses->count && page.answers.count < count && !run->arena->failed; i++)
        add_guess(run, &guesses->items[i], &page);
    page.total += guesses->count;
    return page;
}

/* In nats. Each answer counts as its score, which is 1 for a proven one. */
static float entropy_of(size_t proven, const ergo_guesses *guesses)
{
    float total = (float)proven, spread = 0;
    for (size_t i = 0; i < guesses->count; i++) {
        total += guesses->items[i].score;
        spread -= guesses->items[i].score * logf(guesses->items[i].score);
    }
    return total > 0 ? fmaxf(logf(total) + spread / total, 0) : 0;
}

/* The guesses always have room, so that no inferred edge goes unshown. */
static void add_answers(ergo_run *run, const ergo_operation *operation, const ergo_guesses *guesses,
                        ergo_step *step)
{
    ergo_u32s listed = {0};
    step->page =
        list_rows(run, operation, 0, ERGO_MAX_STEP_ITEMS - guesses->count, MOST_DRAWN, &listed);
    step->entropy = entropy_of(step->page.total, guesses);
    step->page.total += guesses->count;
    ergo_add_evidence(run, operation, &listed, ERGO_MAX_STEP_ITEMS - guesses->count, step);
    for (const ergo_guess *it = guesses->items; it < guesses->items + guesses->count; it++) {
        add_guess(run, it, &step->page);
        if (it->via == ERGO_NONE)
            continue;
        const uint32_t role =
            operation->op == ERGO_FOLLOW ? ergo_role_reverse(step->role) : step->role;
        ergo_evidence fact = ergo_fact(it->term, role, it->via);
        fact.inferred = it->edge_score < 1;
        fact.score = it->edge_score;
        ERGO_PUSH(run->arena, &step->evidence, fact);
    }
}

ergo_parse ergo_report_steps(ergo_run *run, const ergo_plan *plan, const ergo_inference *inference)
{
    ergo_parse parse = {0};
    for (size_t i = 0; i < plan->count && !run->arena->failed; i++) {
        const ergo_operation *operation = plan->steps[i];
        ergo_step step = {.question = ergo_sub_question(run, plan, operation),
                          .chosen_by = "plan",
                          .probability = 1};
        ergo_describe_step(run->arena, run->graph, plan, operation, &step);
        add_answers(run, operation, ergo_guesses_of(inference, operation), &step);
        ERGO_PUSH(run->arena, &parse.steps, step);
    }
    return parse;
}
