#include "server/api/item.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/api/json.h"

static bool read_id(ergo_item *item, const ergo_fields *fields)
{
    json_t *id = ergo_field(fields, "id");
    if (id && !json_is_string(id) && !json_is_number(id))
        return ergo_refuse_type(fields->problem, "/id", id, "a string or a number");
    if (json_string_length(id) > ERGO_MAX_ID_BYTES)
        return ergo_refuse(fields->problem, ERGO_PROBLEM_TOO_LONG, "/id",
                           "id has %zu bytes; the limit is %d", json_string_length(id),
                           ERGO_MAX_ID_BYTES);
    item->id = id;
    return true;
}

/* Whatever else went wrong after an allocation failed may have come of that. */
static bool has_memory(ergo_request *request)
{
    return !request->arena.failed ||
           ergo_succeeded(ergo_fail_memory(&request->problem.error), &request->problem);
}

bool ergo_item_read(ergo_item *item, json_t *json)
{
    ergo_request *request = &item->request;
    const ergo_fields fields = {json, "", &request->arena, &request->problem};
    if (!read_id(item, &fields))
        return false;
    request->state = ergo_arena_array(&request->arena, 1, item->endpoint->state_size);
    return has_memory(request) && item->endpoint->read(request, &fields);
}

/* A reply's numbers have 15 digits, and an id must come back as the same number. */
static char *add_long_id(double id, char *line)
{
    const size_t size = line ? strlen(line) + 32 : 0;
    char *joined = line ? malloc(size) : NULL;
    if (joined)
        snprintf(joined, size, "{\"id\":%.17g,%s", id, line + 1);
    free(line);
    return joined;
}

static bool is_long_number(const json_t *id)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", json_real_value(id));
    return strtod(text, NULL) != json_real_value(id);
}

/* Takes `json` over. */
static char *reply_line(const ergo_item *item, json_t *json)
{
    if (!item->id)
        return ergo_json_line(json);
    if (is_long_number(item->id))
        return add_long_id(json_real_value(item->id), ergo_json_line(json));
    json_t *with_id = json_pack("{sO}", "id", item->id);
    ergo_json_merge(&with_id, json);
    return ergo_json_line(with_id);
}

static bool fits(size_t reply_bytes, ergo_problem *problem)
{
    return reply_bytes <= ERGO_MAX_REPLY_BYTES ||
           ergo_refuse(problem, ERGO_PROBLEM_REPLY_TOO_LARGE, "",
                       "the reply passes the limit of %d bytes; send fewer requests at once, or "
                       "ask for less with \"explain\"",
                       ERGO_MAX_REPLY_BYTES);
}

void ergo_item_answer(ergo_item *item, atomic_size_t *reply_bytes)
{
    ergo_problem *problem = &item->request.problem;
    if (!fits(*reply_bytes, problem))
        return;
    json_t *json = item->endpoint->answer(&item->request);
    if (problem->code || !has_memory(&item->request)) {
        json_decref(json);
        return;
    }
    const json_t *timing = json_object_get(json, "timing_ms");
    item->timing = (ergo_timing){timing != NULL, ergo_json_number_at(timing, "queue"),
                                 ergo_json_number_at(timing, "compute")};
    char *line = reply_line(item, json);
    const size_t size = line ? strlen(line) : 0;
    if (!line)
        ergo_problem_set(problem, ERGO_PROBLEM_INTERNAL, "",
                         "the reply could not be written: memory ran out, or a number in it is "
                         "not finite");
    else if (fits(atomic_fetch_add(reply_bytes, size) + size, problem))
        item->reply = line;
    else
        free(line);
}

void ergo_item_refuse(ergo_item *item)
{
    /* A limit stays the cause, since an endpoint may find one by an arena's own budget. */
    if (item->request.problem.code != ERGO_PROBLEM_TOO_LONG)
        has_memory(&item->request);
    json_t *problem = ergo_problem_json(&item->request.problem, item->pointer);
    item->reply = reply_line(item, *item->pointer ? json_pack("{so}", "error", problem) : problem);
}

void ergo_item_release(ergo_item *item)
{
    if (item->request.state && item->endpoint->release)
        item->endpoint->release(&item->request);
    item->request.state = NULL;
    ergo_arena_free(&item->request.arena);
}
