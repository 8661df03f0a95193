#include "server/api/call.h"

#include <errno.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/clock.h"
#include "server/api/json.h"

/* More of an array sets out while what is out is under both of these. */
enum { BATCHES_OUT = 4, BYTES_OUT = 32 << 20 };

/* A large body is heavy before it has cost anything, or a few would fill the light places. */
static const double expected_seconds_per_byte = 1e-6;

struct ergo_call_item {
    ergo_item item;
    ergo_call *call;
    ergo_task task;
    ergo_share share; /* In its request's own pool. */
    void (*stage)(ergo_call_item *it);
    bool admitted;
    size_t tokens;         /* Its part of the call's `tokens_out`. */
    double waited_seconds; /* For the host pool and for workers, at every stage. */
};

/* Each reply is a line, whose newline makes room for the comma or bracket after it. */
static char *join_replies(const ergo_call *call)
{
    size_t size = sizeof "[]\n";
    for (size_t i = 0; i < call->n_items; i++) {
        if (!call->items[i].item.reply)
            return NULL;
        size += strlen(call->items[i].item.reply);
    }
    char *joined = malloc(size);
    if (!joined)
        return NULL;
    char *end = stpcpy(joined, "[");
    for (size_t i = 0; i < call->n_items; i++) {
        end = stpcpy(end, call->items[i].item.reply);
        end[-1] = ',';
    }
    stpcpy(call->n_items ? end - 1 : end, "]\n");
    return joined;
}

static void refuse_for_memory(ergo_call *call)
{
    const ergo_budget *budget = call->account.budget;
    if (call->account.shortage == ERGO_OVERDRAWN)
        ergo_problem_set(&call->refusal, ERGO_PROBLEM_TOO_LONG, "",
                         "the request needs more than %lld bytes of memory, which is the limit; "
                         "send less, or raise the server's --max-request-memory",
                         (long long)ergo_account_limit(budget));
    else
        ergo_problem_set(&call->refusal, ERGO_PROBLEM_QUEUE_FULL, "",
                         "other requests hold too much of the server's memory; try again shortly");
}

static void write_reply(ergo_call *call)
{
    if (call->account.shortage)
        refuse_for_memory(call);
    if (call->refusal.code) {
        call->status = ergo_problem_status(call->refusal.code);
        call->reply = ergo_json_line(ergo_problem_json(&call->refusal, ""));
    } else if (call->is_array) {
        call->status = ergo_problem_status(ERGO_NO_PROBLEM);
        call->reply = join_replies(call);
    } else if (call->n_items) {
        ergo_item *only = &call->items[0].item;
        call->status = ergo_problem_status(only->request.problem.code);
        call->reply = only->reply;
        only->reply = NULL;
    }
    if (!call->reply)
        call->status = ergo_problem_status(ERGO_PROBLEM_OUT_OF_MEMORY);
}

static void end_call(ergo_call *call)
{
    write_reply(call);
    for (size_t i = 0; i < call->n_items; i++) {
        const ergo_item *item = &call->items[i].item;
        call->timing.known |= item->timing.known;
        call->timing.queue_ms = ERGO_MAX(call->timing.queue_ms, item->timing.queue_ms);
        call->timing.compute_ms = ERGO_MAX(call->timing.compute_ms, item->timing.compute_ms);
        free(item->reply);
    }
    ergo_arena_free(&call->arena);
    ergo_account_close(&call->account);
    call->done(call->context);
}

/* Every task runs between these two, so the call outlives it and ends outside its account. */
static double begin_task(ergo_call *call)
{
    call->holders++;
    ergo_account_enter(&call->account);
    return ergo_thread_seconds();
}

static void end_task(ergo_call *call, double begun)
{
    ergo_share_charge(&call->share, ergo_thread_seconds() - begun);
    ergo_account_leave();
    if (--call->holders == 0)
        end_call(call);
}

static void run_stage(void *context)
{
    ergo_call_item *it = context;
    ergo_call *call = it->call;
    const double begun = begin_task(call);
    it->waited_seconds += it->task.waited_seconds;
    it->item.request.held_seconds += it->task.waited_seconds;
    it->stage(it);
    end_task(call, begun);
}

static void submit_stage(ergo_call_item *it, void (*stage)(ergo_call_item *it))
{
    it->stage = stage;
    if (it->item.request.pool && !it->call->cancelled)
        ergo_pool_submit(it->item.request.pool, &it->share, &it->task, run_stage, it);
    else
        ergo_pool_submit(it->call->service->pool, &it->call->share, &it->task, run_stage, it);
}

static void prepare_item(ergo_call_item *it);

static void send_next_item(ergo_call *call)
{
    for (size_t i; (i = call->next_item++) < call->n_items;)
        if (call->items[i].admitted) {
            call->items_out++;
            submit_stage(&call->items[i], prepare_item);
            return;
        }
}

/* An item's size is known only once it is prepared, so their number grows step by step. */
static void send_more_items(ergo_call *call)
{
    const ergo_service *service = call->service;
    if (call->tokens_out < BATCHES_OUT * service->n_workers * service->max_batch_tokens &&
        call->account.used < BYTES_OUT) {
        send_next_item(call);
        send_next_item(call);
    }
}

/* End an admitted item: with its reply, with its problem, or dropped. */
static void end_item(ergo_call_item *it)
{
    ergo_call *call = it->call;
    ergo_item *item = &it->item;
    ergo_queue *queue = item->request.queue;
    if (!item->reply && call->cancelled)
        ergo_metrics_record(call->service->metrics, ERGO_METRIC_DROPPED, queue->labels, 1);
    else if (!item->reply)
        ergo_item_refuse(item);
    ergo_item_release(item);
    if (item->reply)
        ergo_account_charge(&call->account, (int64_t)strlen(item->reply));
    if (call->account.shortage)
        ergo_call_cancel(call);
    ergo_scheduler_leave(call->service->scheduler, queue, call->is_light);
    ergo_metrics_record(call->service->metrics, ERGO_METRIC_QUEUE_SECONDS, queue->labels,
                        call->task.waited_seconds + it->waited_seconds);
    call->tokens_out -= it->tokens;
    send_more_items(call);
    if (--call->items_out == 0)
        send_next_item(call);
    call->holders--;
}

static void answer_item(ergo_call_item *it);

static void after_forward_pass(void *context)
{
    ergo_call_item *it = context;
    it->call->last_pass = ergo_now();
    it->waited_seconds += it->item.request.work.queue_seconds;
    submit_stage(it, answer_item);
}

static void submit_work(ergo_call_item *it)
{
    ergo_request *request = &it->item.request;
    request->work.done = after_forward_pass;
    request->work.context = it;
    request->work.owner = it->call;
    ergo_scheduler_submit(it->call->service->scheduler,
                          request->detour ? request->detour : request->queue, &request->work);
}

static void answer_item(ergo_call_item *it)
{
    ergo_request *request = &it->item.request;
    const ergo_endpoint *endpoint = it->call->endpoint;
    request->problem.error = request->work.error;
    if (request->work.device_lost) {
        request->problem.code = ERGO_PROBLEM_DEVICE_LOST;
    } else if (!it->call->cancelled &&
               ergo_succeeded(request->work.error.status, &request->problem)) {
        if (endpoint->again && endpoint->again(request)) {
            submit_work(it);
            return;
        }
        if (!request->problem.code)
            ergo_item_answer(&it->item, &it->call->reply_bytes);
    }
    end_item(it);
}

static void prepare_item(ergo_call_item *it)
{
    ergo_call *call = it->call;
    ergo_request *request = &it->item.request;
    request->held_seconds = ergo_now() - call->started - call->read_seconds;
    request->work.cancelled = &call->cancelled;
    if (call->endpoint->prepare && (call->cancelled || !call->endpoint->prepare(request))) {
        end_item(it);
    } else if (!request->work.job) {
        answer_item(it);
    } else {
        it->tokens = request->work.cost;
        call->tokens_out += it->tokens;
        send_more_items(call);
        submit_work(it);
    }
}

/* An item that is refused here gets its reply at once, and takes no place in a queue. */
static bool read_item(ergo_call *call, size_t index, json_t *json)
{
    ergo_item *item = &call->items[index].item;
    call->items[index].call = call;
    item->endpoint = call->endpoint;
    item->request.service = call->service;
    item->request.started = call->started;
    item->request.has_deadline = call->has_deadline;
    if (call->is_array)
        snprintf(item->pointer, sizeof item->pointer, "/%hhu", (unsigned char)index);
    if (ergo_item_read(item, json))
        return true;
    ergo_item_refuse(item);
    ergo_item_release(item);
    return false;
}

static bool has_files(const json_t *json)
{
    bool found = json_is_array(json_object_get(json, "files"));
    for (size_t i = 0; i < json_array_size(json); i++)
        found |= json_is_array(json_object_get(json_array_get(json, i), "files"));
    return found;
}

static json_t *parse_body(ergo_call *call)
{
    ergo_problem *problem = &call->refusal;
    if (!call->body_size) {
        ergo_problem_set(problem, ERGO_PROBLEM_INVALID_JSON, "",
                         "the body is empty; send a JSON object, or an array of them");
        return NULL;
    }
    json_error_t why;
    json_t *json = ergo_json_parse_into(&call->arena, call->body, call->body_size, &why);
    if (!ergo_succeeded(ergo_arena_check(&call->arena, &problem->error), problem))
        return NULL;
    if (!json) {
        ergo_problem_set(problem, ERGO_PROBLEM_INVALID_JSON, "",
                         "the body is not JSON: line %d, column %d: %s", why.line, why.column,
                         why.text);
    } else if (json_array_size(json) > call->service->max_array_items) {
        ergo_problem_set(problem, ERGO_PROBLEM_TOO_LONG, "",
                         "the array has %zu requests; the limit is %zu", json_array_size(json),
                         call->service->max_array_items);
        return NULL;
    } else if (call->endpoint->takes_files && call->body_size > ERGO_MAX_BODY_BYTES &&
               !has_files(json)) {
        ergo_problem_set(problem, ERGO_PROBLEM_BODY_TOO_LARGE, "",
                         "the body has %zu bytes; the limit is %d, unless it has files",
                         call->body_size, ERGO_MAX_BODY_BYTES);
        return NULL;
    }
    return json;
}

static bool admit_items(ergo_call *call, json_t *json)
{
    call->is_array = json_is_array(json);
    const size_t count = call->is_array ? json_array_size(json) : 1;
    call->items = ERGO_NEW(&call->arena, ergo_call_item, count);
    if (!call->items)
        return ergo_refuse(&call->refusal, ERGO_PROBLEM_OUT_OF_MEMORY, "", "out of memory");
    call->n_items = count;

    ergo_queue *queues[ERGO_MAX_ARRAY_ITEMS];
    size_t n_admitted = 0;
    for (size_t i = 0; i < count; i++) {
        ergo_call_item *it = &call->items[i];
        it->admitted = read_item(call, i, call->is_array ? json_array_get(json, i) : json);
        if (it->admitted)
            queues[n_admitted++] = it->item.request.queue;
    }
    call->is_light = count == 1 && ergo_share_is_light(&call->share);
    const ergo_queue *full =
        ergo_scheduler_admit(call->service->scheduler, queues, n_admitted, call->is_light);
    if (full) {
        for (size_t i = 0; i < count; i++)
            ergo_item_release(&call->items[i].item);
        return ergo_refuse(&call->refusal, ERGO_PROBLEM_QUEUE_FULL, "",
                           "the queue \"%s\" holds %zu questions and has no room for %zu more; try "
                           "again shortly",
                           full->name, call->service->max_queue, n_admitted);
    }
    call->holders += n_admitted;
    return true;
}

static void start_call(void *context)
{
    ergo_call *call = context;
    const double begun = begin_task(call), start = ergo_now();
    json_t *json = call->cancelled ? NULL : parse_body(call);
    if (json && admit_items(call, json)) {
        call->read_seconds = ergo_now() - start;
        send_next_item(call);
    }
    end_task(call, begun);
}

void ergo_call_start(ergo_call *call)
{
    call->started = ergo_now();
    call->account.budget = call->service->budget;
    ergo_share_charge(&call->share, (double)call->body_size * expected_seconds_per_byte);
    ergo_pool_submit(call->service->pool, &call->share, &call->task, start_call, call);
}

void ergo_call_cancel(ergo_call *call)
{
    call->cancelled = true;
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
