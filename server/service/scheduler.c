#include "server/service/scheduler.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/clock.h"

enum { LIGHT_PART = 8 };

typedef struct {
    ergo_scheduler *scheduler;
    size_t index;
    pthread_t thread;
} worker;

struct ergo_scheduler {
    ergo_scheduler_options options;
    pthread_mutex_t lock; /* Guards the queues, `busy`, `stopping` and `fault`. */
    pthread_cond_t wake;
    size_t busy[ERGO_MAX_DEVICES]; /* The workers that have a batch. */
    bool stopping;
    ergo_error fault;
    worker workers[ERGO_MAX_WORKERS];
    size_t n_started;
};

/* What a worker takes from the queues in one go. */
typedef struct {
    ergo_queue *queue; /* NULL when there is nothing to run. */
    ergo_work *batch, *dropped;
} turn;

static void drop_cancelled(ergo_queue *queue, ergo_work **dropped)
{
    for (ergo_work **link = &queue->first; *link;) {
        ergo_work *work = *link;
        if (atomic_load(work->cancelled)) {
            *link = work->next;
            work->next = *dropped;
            *dropped = work;
        } else {
            link = &work->next;
        }
    }
}

static ergo_work *cut_batch(ergo_queue *queue, size_t max_tokens)
{
    ergo_work *batch = queue->first, *last = batch;
    size_t tokens = last->cost;
    for (size_t n = 1; n < ERGO_MAX_BATCH_JOBS && last->next; n++) {
        tokens += last->next->cost;
        if (tokens > max_tokens)
            break;
        last = last->next;
    }
    queue->first = last->next;
    queue->round = last->round;
    last->next = NULL;
    return batch;
}

/* With the lock held. */
static turn take_turn(const ergo_scheduler_options *options, bool short_only)
{
    turn it = {0};
    for (size_t i = 0; i < options->n_queues; i++) {
        ergo_queue *queue = &options->queues[i];
        drop_cancelled(queue, &it.dropped);
        if (queue->first && (queue->is_short || !short_only) &&
            (!it.queue || queue->first->queued_at < it.queue->first->queued_at))
            it.queue = queue;
    }
    if (it.queue)
        it.batch = cut_batch(it.queue, options->max_batch_tokens);
    return it;
}

static void hand_back(ergo_work *list)
{
    while (list) {
        ergo_work *next = list->next;
        list->done(list->context);
        list = next;
    }
}

static ergo_status run_probe(const ergo_queue *queue, size_t index, ergo_error *err)
{
    return queue->kind->run(queue->runners[index], &queue->probes[index], 1, NULL, err);
}

/* A pass failed. Whether that is the device's fault, which is then kept. */
static bool is_broken(worker *self, const ergo_queue *queue)
{
    ergo_error fault;
    if (run_probe(queue, self->index, &fault) != ERGO_DEVICE)
        return false;
    pthread_mutex_lock(&self->scheduler->lock);
    if (self->scheduler->fault.status == ERGO_OK)
        self->scheduler->fault = fault;
    pthread_mutex_unlock(&self->scheduler->lock);
    return true;
}

/* Run `count` jobs, whose work starts at `work`. If the pass fails and the device still works, run
 * each half, so that in the end only the questions at fault fail. Returns the work after theirs. */
static ergo_work *run_jobs(worker *self, const ergo_queue *queue, ergo_work *work,
                           void *const *jobs, size_t count, const ergo_pause *pause)
{
    ergo_error failure;
    const ergo_status status =
        queue->kind->run(queue->runners[self->index], jobs, count, pause, &failure);
    const bool broken = status != ERGO_OK && status != ERGO_NO_MEMORY && is_broken(self, queue);
    if (status != ERGO_OK && !broken && count > 1) {
        ergo_metrics_record(self->scheduler->options.metrics, ERGO_METRIC_SPLITS, queue->labels, 1);
        work = run_jobs(self, queue, work, jobs, count / 2, NULL);
        return run_jobs(self, queue, work, jobs + count / 2, count - count / 2, NULL);
    }
    for (; count && work; count--, work = work->next)
        if (status != ERGO_OK) {
            work->error = failure;
            work->device_lost = broken;
        }
    return work;
}

static void run_batch(worker *self, const ergo_queue *queue, ergo_work *batch,
                      const ergo_pause *pause)
{
    ergo_metrics *metrics = self->scheduler->options.metrics;
    void *jobs[ERGO_MAX_BATCH_JOBS];
    size_t n_jobs = 0, tokens = 0;
    const double start = ergo_now();
    for (ergo_work *work = batch; work; work = work->next) {
        jobs[n_jobs++] = work->job;
        tokens += work->cost;
        work->queue_seconds = start - work->queued_at;
    }
    run_jobs(self, queue, batch, jobs, n_jobs, pause);

    const double seconds = ergo_now() - start;
    for (ergo_work *work = batch; work; work = work->next)
        work->compute_seconds = seconds;
    ergo_metrics_record(metrics, ERGO_METRIC_COMPUTE_SECONDS, queue->labels, seconds);
    ergo_metrics_record(metrics, ERGO_METRIC_BATCH_SIZE, queue->labels, (double)n_jobs);
    ergo_metrics_record(metrics, ERGO_METRIC_BATCH_TOKENS, queue->labels, (double)tokens);
}

static void play_turn(worker *self, turn it, const ergo_pause *pause)
{
    hand_back(it.dropped);
    if (it.queue)
        run_batch(self, it.queue, it.batch, it.queue->is_short ? NULL : pause);
    hand_back(it.batch);
}

/* One batch for each pause, so that a stream of short work cannot starve the long pass. */
static void fit_short_batch_in(void *context)
{
    worker *self = context;
    pthread_mutex_lock(&self->scheduler->lock);
    const turn it = take_turn(&self->scheduler->options, true);
    pthread_mutex_unlock(&self->scheduler->lock);
    play_turn(self, it, NULL);
}

/* With the lock held. */
static bool is_least_busy(const ergo_scheduler *scheduler, size_t device)
{
    for (size_t i = 0; i < scheduler->options.n_devices; i++)
        if (scheduler->busy[i] < scheduler->busy[device])
            return false;
    return true;
}

/* With the lock held. Among several devices, not every worker may take what has come. */
static void wake_workers(ergo_scheduler *scheduler)
{
    if (scheduler->options.n_devices > 1)
        pthread_cond_broadcast(&scheduler->wake);
    else
        pthread_cond_signal(&scheduler->wake);
}

static void *work_until_stopped(void *context)
{
    worker *self = context;
    ergo_scheduler *scheduler = self->scheduler;
    const size_t device = self->index % scheduler->options.n_devices;
    const ergo_pause pause = {fit_short_batch_in, self};
    pthread_mutex_lock(&scheduler->lock);
    for (;;) {
        const turn it = scheduler->stopping || is_least_busy(scheduler, device)
                            ? take_turn(&scheduler->options, false)
                            : (turn){0};
        if (it.queue || it.dropped) {
            scheduler->busy[device]++;
            if (scheduler->options.n_devices > 1)
                wake_workers(scheduler);
            pthread_mutex_unlock(&scheduler->lock);
            play_turn(self, it, scheduler->options.pauses ? &pause : NULL);
            pthread_mutex_lock(&scheduler->lock);
            scheduler->busy[device]--;
        } else if (scheduler->stopping) {
            break;
        } else {
            pthread_cond_wait(&scheduler->wake, &scheduler->lock);
        }
    }
    pthread_mutex_unlock(&scheduler->lock);
    return NULL;
}

static ergo_status open_queue(const ergo_scheduler_options *options, ergo_queue *queue,
                              ergo_error *err)
{
    snprintf(queue->labels, sizeof queue->labels, "queue=\"%s\"", queue->name);
    ergo_metrics_record(options->metrics, ERGO_METRIC_QUEUE_DEPTH, queue->labels, 0);
    ergo_metrics_record(options->metrics, ERGO_METRIC_DROPPED, queue->labels, 0);
    ergo_metrics_record(options->metrics, ERGO_METRIC_QUEUE_LIMIT, queue->labels,
                        (double)options->max_queue);
    for (size_t i = 0; queue->kind && i < options->n_workers; i++) {
        if (run_probe(queue, i, err) != ERGO_OK) {
            char context[128];
            snprintf(context, sizeof context, "%s fails on a trial question", queue->name);
            ergo_error_prefix(err, context);
            return err->status;
        }
    }
    return ERGO_OK;
}

ergo_status ergo_scheduler_start(const ergo_scheduler_options *options, ergo_scheduler **out,
                                 ergo_error *err)
{
    *out = NULL;
    for (size_t i = 0; i < options->n_queues; i++)
        ERGO_TRY(open_queue(options, &options->queues[i], err));
    ergo_scheduler *scheduler = calloc(1, sizeof *scheduler);
    if (!scheduler)
        return ergo_fail_memory(err);
    scheduler->options = *options;
    pthread_mutex_init(&scheduler->lock, NULL);
    pthread_cond_init(&scheduler->wake, NULL);
    for (; scheduler->n_started < options->n_workers; scheduler->n_started++) {
        worker *it = &scheduler->workers[scheduler->n_started];
        *it = (worker){.scheduler = scheduler, .index = scheduler->n_started};
        if (pthread_create(&it->thread, NULL, work_until_stopped, it) != 0) {
            ergo_scheduler_stop(scheduler);
            ergo_scheduler_free(scheduler);
            return ergo_fail(err, ERGO_NO_MEMORY, "cannot start a worker thread");
        }
        pthread_setname_np(it->thread, "ergo-worker");
    }
    *out = scheduler;
    return ERGO_OK;
}

void ergo_scheduler_stop(ergo_scheduler *scheduler)
{
    if (!scheduler)
        return;
    pthread_mutex_lock(&scheduler->lock);
    scheduler->stopping = true;
    pthread_cond_broadcast(&scheduler->wake);
    pthread_mutex_unlock(&scheduler->lock);
    while (scheduler->n_started)
        pthread_join(scheduler->workers[--scheduler->n_started].thread, NULL);
}

void ergo_scheduler_free(ergo_scheduler *scheduler)
{
    if (!scheduler)
        return;
    pthread_cond_destroy(&scheduler->wake);
    pthread_mutex_destroy(&scheduler->lock);
    free(scheduler);
}

static void record_depth(const ergo_scheduler *scheduler, const ergo_queue *queue)
{
    ergo_metrics_record(scheduler->options.metrics, ERGO_METRIC_QUEUE_DEPTH, queue->labels,
                        (double)queue->admitted);
}

const ergo_queue *ergo_scheduler_admit(ergo_scheduler *scheduler, ergo_queue *const *queues,
                                       size_t count, bool is_light)
{
    const size_t most = scheduler->options.max_queue;
    const ergo_queue *full = NULL;
    pthread_mutex_lock(&scheduler->lock);
    for (size_t i = 0; i < count; i++) {
        const bool has_kept_place = is_light && queues[i]->light * LIGHT_PART < most;
        queues[i]->light += is_light;
        if (++queues[i]->admitted > most && !has_kept_place)
            full = queues[i];
    }
    for (size_t i = 0; i < count; i++) {
        if (full) {
            queues[i]->admitted--;
            queues[i]->light -= is_light;
        } else {
            record_depth(scheduler, queues[i]);
        }
    }
    pthread_mutex_unlock(&scheduler->lock);
    return full;
}

void ergo_scheduler_leave(ergo_scheduler *scheduler, ergo_queue *queue, bool is_light)
{
    pthread_mutex_lock(&scheduler->lock);
    queue->admitted--;
    queue->light -= is_light;
    record_depth(scheduler, queue);
    pthread_mutex_unlock(&scheduler->lock);
}

/* At the end of the first round to come in which its owner has no work. With the lock held. */
static void enqueue(ergo_queue *queue, ergo_work *work)
{
    work->round = queue->round + 1;
    for (const ergo_work *it = queue->first; it; it = it->next)
        if (it->owner == work->owner)
            work->round = it->round + 1;
    ergo_work **link = &queue->first;
    while (*link && (*link)->round <= work->round)
        link = &(*link)->next;
    work->next = *link;
    *link = work;
}

void ergo_scheduler_submit(ergo_scheduler *scheduler, ergo_queue *queue, ergo_work *work)
{
    work->error.status = ERGO_OK;
    work->device_lost = false;
    work->next = NULL;
    pthread_mutex_lock(&scheduler->lock);
    const bool stopping = scheduler->stopping;
    if (!stopping) {
        work->queued_at = ergo_now();
        enqueue(queue, work);
        wake_workers(scheduler);
    }
    pthread_mutex_unlock(&scheduler->lock);
    if (stopping) {
        ergo_error_set(&work->error, ERGO_DEVICE, "", "the workers have stopped");
        hand_back(work);
    }
}

ergo_status ergo_scheduler_check(ergo_scheduler *scheduler, ergo_error *err)
{
    pthread_mutex_lock(&scheduler->lock);
    const bool broken = scheduler->fault.status != ERGO_OK;
    if (broken)
        ergo_error_set(err, ERGO_DEVICE, "", "the device has failed and ergo must be restarted: %s",
                       scheduler->fault.message);
    pthread_mutex_unlock(&scheduler->lock);
    return broken ? ERGO_DEVICE : ERGO_OK;
}
