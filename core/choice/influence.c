#include "core/choice/influence.h"

/* The passage's units come first in every option's graph. */
static const ergo_unit_graph *first_graph(const ergo_choice_job *job)
{
    return &job->layout.options[0].analysis.logical;
}

ergo_status ergo_influence_begin(ergo_arena *arena, const ergo_choice_request *request,
                                 const ergo_choice_job *whole, ergo_influence **out,
                                 ergo_error *err)
{
    const ergo_unit_graph *graph = first_graph(whole);
    size_t count = 0;
    while (count < graph->units.count && !graph->units.items[count].in_option)
        count++;
    if (count > ERGO_MAX_INFLUENCE_UNITS)
        return ergo_fail_at(err, ERGO_TOO_LONG, "/context",
                            "context has %zu units; with \"influence\" the limit is %d", count,
                            ERGO_MAX_INFLUENCE_UNITS);
    if (!(*out = ERGO_NEW(arena, ergo_influence, 1)))
        return ergo_fail_memory(err);
    **out = (ergo_influence){.request = request,
                             .whole = whole,
                             .n_units = count,
                             .falls = ergo_arena_array(arena, count, sizeof *(*out)->falls)};
    return ergo_arena_check(arena, err);
}

ergo_status ergo_influence_prepare(const ergo_choice_model *model, ergo_influence *influence,
                                   ergo_error *err)
{
    ergo_arena *scratch = &influence->scratch;
    ergo_arena_free(scratch);
    const ergo_unit *unit = &first_graph(influence->whole)->units.items[influence->n_done];
    ergo_choice_request without = *influence->request;
    without.context = ergo_arena_format(scratch, "%.*s%s", (int)unit->start, unit->source,
                                        unit->source + unit->end);
    without.truncate = true; /* What is left may split into a token more. */
    ERGO_TRY(ergo_arena_check(scratch, err));
    return ergo_choice_prepare(model, scratch, &without, &influence->job, err);
}

void ergo_influence_record(ergo_influence *influence)
{
    float *falls = influence->falls[influence->n_done++];
    for (size_t i = 0; i < influence->request->n_options; i++)
        falls[i] = influence->whole->options[i].probability - influence->job.options[i].probability;
}

void ergo_influence_end(ergo_influence *influence)
{
    if (influence)
        ergo_arena_free(&influence->scratch);
}
