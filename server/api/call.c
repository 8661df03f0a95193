#include "server/api/call.h"

#include <errno.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/api/json.h"
#include "server/service/clock.h"

struct ergo_call_item {
    ergo_request request;
    ergo_call *call;
    ergo_task task;
    json_t *json; /* The request as sent; its strings are borrowed until it is answered. */
    json_t *id;   /* Inside `json`, or NULL. */
    bool admitted;
    char *reply;
};

static bool is_cancelled(const ergo_call *call)
{
    return atomic_load(&call->cancelled);
}

/* Each reply is a line, whose newline makes room for the comma or bracket after it. */
static char *join_replies(const ergo_call *call)
{
    size_t size = sizeof "[]\n";
    for (size_t i = 0; i < call->n_items; i++) {
        if (!call->items[i].reply)
            return NULL;
        size += strlen(call->items[i].reply);
    }
    char *joined = malloc(size);
    if (!joined)
        return NULL;
    char *end = stpcpy(joined, "[");
    for (size_t i = 0; i < call->n_items; i++) {
        end = stpcpy(end, call->items[i].reply);
        end[-1] = ',';
    }
    stpcpy(call->n_items ? end - 1 : end, "]\n");
    return joined;
}

static void end_call(ergo_call *call)
{
    for (size_t i = 0; i < call->n_items; i++)
        free(call->items[i].reply);
    free(call->items);
    call->items = NULL;
    if (!call->reply)
        call->status = ergo_problem_status(ERGO_PROBLEM_OUT_OF_MEMORY);
    call->done(call->context);
}

static void refuse_call(ergo_call *call, const ergo_problem *problem)
{
    call->status = ergo_problem_status(problem->code);
    call->reply = ergo_json_line(ergo_problem_json(problem, ""));
    end_call(call);
}

/* Each admitted item holds one count, and start_call() holds another. */
static void count_down(ergo_call *call)
{
    if (atomic_fetch_sub(&call->pending, 1) > 1)
        return;
    if (call->is_array) {
        call->status = ergo_problem_status(ERGO_NO_PROBLEM);
        call->reply = join_replies(call);
    } else {
        call->status = ergo_problem_status(call->items[0].request.problem.code);
        call->reply = call->items[0].reply;
        call->items[0].reply = NULL;
    }
    end_call(call);
}

/* Takes `json` over. */
static char *reply_line(const ergo_call_item *item, json_t *json)
{
    if (!item->id)
        return ergo_json_line(json);
    json_t *with_id = json_pack("{sO}", "id", item->id);
    ergo_json_merge(&with_id, json);
    return ergo_json_line(with_id);
}

static char *problem_line(const ergo_call_item *item)
{
    const ergo_problem *problem = &item->request.problem;
    if (!item->call->is_array)
        return reply_line(item, ergo_problem_json(problem, ""));
    char prefix[24];
    snprintf(prefix, sizeof prefix, "/%td", item - item->call->items);
    return reply_line(item, json_pack("{so}", "error", ergo_problem_json(problem, prefix)));
}

static void release_item(ergo_call_item *item)
{
    if (item->request.state && item->call->endpoint->release)
        item->call->endpoint->release(&item->request);
    item->request.state = NULL;
    ergo_arena_free(&item->request.arena);
    json_decref(item->json);
    item->json = item->id = NULL;
}

/* End an admitted item: with its reply, with its problem, or dropped. */
static void end_item(ergo_call_item *item)
{
    ergo_call *call = item->call;
    ergo_queue *queue = item->request.queue;
    if (!item->reply && is_cancelled(call))
        ergo_metrics_record(call->service->metrics, ERGO_METRIC_DROPPED, queue->labels, 1);
    else if (!item->reply)
        item->reply = problem_line(item);
    release_item(item);
    ergo_scheduler_leave(call->service->scheduler, queue);
    count_down(call);
}

static void write_answer(ergo_call_item *item)
{
    ergo_problem *problem = &item->request.problem;
    json_t *json = item->call->endpoint->answer(&item->request);
    if (problem->code ||
        !ergo_succeeded(ergo_arena_check(&item->request.arena, &problem->error), problem)) {
        json_decref(json);
        return;
    }
    char *line = reply_line(item, json);
    const size_t size = line ? strlen(line) : 0;
    if (!line) {
        ergo_problem_set(problem, ERGO_PROBLEM_INTERNAL, "",
                         "the reply could not be written: memory ran out, or a number in it is "
                         "not finite");
    } else if (atomic_fetch_add(&item->call->reply_bytes, size) + size > ERGO_MAX_REPLY_BYTES) {
        ergo_problem_set(problem, ERGO_PROBLEM_REPLY_TOO_LARGE, "",
                         "the reply passes the limit of %d bytes; send fewer requests at once, or "
                         "ask for less with \"explain\"",
                         ERGO_MAX_REPLY_BYTES);
        free(line);
    } else {
        item->reply = line;
    }
}

static void answer_item(void *context);

static void after_forward_pass(void *context)
{
    ergo_call_item *item = context;
    ergo_pool_submit(item->call->service->pool, &item->task, answer_item, item);
}

static void submit_work(ergo_call_item *item)
{
    ergo_work *work = &item->request.work;
    work->cancelled = &item->call->cancelled;
    work->done = after_forward_pass;
    work->context = item;
    ergo_scheduler_submit(item->call->service->scheduler, item->request.queue, work);
}

static void answer_item(void *context)
{
    ergo_call_item *item = context;
    ergo_request *request = &item->request;
    const ergo_endpoint *endpoint = item->call->endpoint;
    request->problem.error = request->work.error;
    if (request->work.device_lost) {
        request->problem.code = ERGO_PROBLEM_DEVICE_LOST;
    } else if (!is_cancelled(item->call) &&
               ergo_succeeded(request->work.error.status, &request->problem)) {
        if (endpoint->again && endpoint->again(request)) {
            submit_work(item);
            return;
        }
        if (!request->problem.code)
            write_answer(item);
    }
    end_item(item);
}

static void prepare_item(void *context)
{
    ergo_call_item *item = context;
    if (is_cancelled(item->call) || !item->call->endpoint->prepare(&item->request))
        end_item(item);
    else
        submit_work(item);
}

static bool read_id(ergo_call_item *item, const ergo_fields *fields)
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

/* An item that is refused here gets its reply at once, and takes no place in a queue. */
static bool read_item(ergo_call *call, ergo_call_item *item, json_t *json)
{
    ergo_request *request = &item->request;
    item->call = call;
    item->json = json_incref(json);
    request->service = call->service;
    request->started = call->started;
    request->state = ergo_arena_array(&request->arena, 1, call->endpoint->state_size);
    const ergo_fields fields = {json, "", &request->arena, &request->problem};
    if (ergo_succeeded(ergo_arena_check(&request->arena, &request->problem.error),
                       &request->problem) &&
        read_id(item, &fields) && call->endpoint->read(request, &fields))
        return true;
    item->reply = problem_line(item);
    release_item(item);
    return false;
}

static json_t *parse_body(const ergo_call *call, ergo_problem *problem)
{
    if (!call->body_size) {
        ergo_problem_set(problem, ERGO_PROBLEM_INVALID_JSON, "",
                         "the body is empty; send a JSON object, or an array of them");
        return NULL;
    }
    json_error_t why;
    json_t *json = ergo_json_parse(call->body, call->body_size, &why);
    if (!json) {
        ergo_problem_set(problem, ERGO_PROBLEM_INVALID_JSON, "",
                         "the body is not JSON: line %d, column %d: %s", why.line, why.column,
                         why.text);
    } else if (json_array_size(json) > call->service->max_array_items) {
        ergo_problem_set(problem, ERGO_PROBLEM_TOO_LONG, "",
                         "the array has %zu requests; the limit is %zu", json_array_size(json),
                         call->service->max_array_items);
        json_decref(json);
        return NULL;
    }
    return json;
}

static bool admit_items(ergo_call *call, json_t *json, ergo_problem *problem)
{
    call->is_array = json_is_array(json);
    const size_t count = call->is_array ? json_array_size(json) : 1;
    call->items = calloc(ERGO_MAX(count, (size_t)1), sizeof *call->items);
    if (!call->items)
        return ergo_refuse(problem, ERGO_PROBLEM_OUT_OF_MEMORY, "", "out of memory");
    call->n_items = count;

    ergo_queue *queues[ERGO_MAX_ARRAY_ITEMS];
    size_t n_admitted = 0;
    for (size_t i = 0; i < count; i++) {
        ergo_call_item *item = &call->items[i];
        item->admitted = read_item(call, item, call->is_array ? json_array_get(json, i) : json);
        if (item->admitted)
            queues[n_admitted++] = item->request.queue;
    }
    const ergo_queue *full = ergo_scheduler_admit(call->service->scheduler, queues, n_admitted);
    if (full) {
        for (size_t i = 0; i < count; i++)
            release_item(&call->items[i]);
        return ergo_refuse(problem, ERGO_PROBLEM_QUEUE_FULL, "",
                           "the queue \"%s\" holds %zu questions and has no room for %zu more; try "
                           "again shortly",
                           full->name, call->service->max_queue, n_admitted);
    }
    atomic_store(&call->pending, n_admitted + 1);
    return true;
}

static void start_call(void *context)
{
    ergo_call *call = context;
    if (is_cancelled(call)) {
        end_call(call);
        return;
    }
    ergo_problem problem;
    json_t *json = parse_body(call, &problem);
    const bool admitted = json && admit_items(call, json, &problem);
    json_decref(json);
    if (!admitted) {
        refuse_call(call, &problem);
        return;
    }
    for (size_t i = 0; i < call->n_items; i++)
        if (call->items[i].admitted)
            ergo_pool_submit(call->service->pool, &call->items[i].task,
                             call->endpoint->prepare ? prepare_item : answer_item, &call->items[i]);
    count_down(call);
}

void ergo_call_start(ergo_call *call)
{
    call->started = ergo_now();
    ergo_pool_submit(call->service->pool, &call->task, start_call, call);
}

void ergo_call_cancel(ergo_call *call)
{
    atomic_store(&call->cancelled, true);
}

static void wake_caller(void *semaphore)
{
    sem_post(semaphore);
}

void ergo_call_run(ergo_call *call)
{
    sem_t ended;
    sem_init(&ended, 0, 0);
    call->done = wake_caller;
    call->context = &ended;
    ergo_call_start(call);
    while (sem_wait(&ended) != 0 && errno == EINTR)
        continue;
    call->context = NULL;
    sem_destroy(&ended);
}
