#include "server/http/loading.h"

#include "server/cli/terminal.h"
#include "server/http/greeting.h"
#include "server/log.h"

static const char succeeded[] = "result=\"ok\"", failed[] = "result=\"failed\"";

static ergo_status load_edition(ergo_loading *loading, ergo_error *err)
{
    if (loading->edition)
        return ergo_edition_next(loading->edition, loading->forced, &loading->loaded, err);
    ergo_progress_show("Loading");
    const ergo_status status = ergo_service_load(loading->service, err);
    ergo_progress_end();
    ERGO_TRY(status);
    return ergo_edition_first(loading->service, &loading->loaded, err);
}

static void *load(void *context)
{
    ergo_loading *loading = context;
    pthread_setname_np(pthread_self(), "ergo-loader");
    loading->error.status = load_edition(loading, &loading->error);
    uv_async_send(&loading->ended);
    return NULL;
}

static ergo_status start_thread(ergo_loading *loading, ergo_error *err)
{
    if (pthread_create(&loading->thread, NULL, load, loading) != 0)
        return ergo_fail(err, ERGO_NO_MEMORY, "cannot start a thread to load with");
    loading->running = true;
    return ERGO_OK;
}

static void report_reload(const ergo_loading *loading, const ergo_error *err)
{
    ergo_metrics_record(loading->service->metrics, ERGO_METRIC_RELOADS,
                        err->status ? failed : succeeded, 1);
    if (err->status) {
        ergo_log("warning: the reload failed, so the graphs stay as they were: %s", err->message);
        return;
    }
    ergo_show_graphs(&loading->edition->service);
    ergo_log("reloaded the graphs");
}

static void on_ended(uv_async_t *handle)
{
    ergo_loading *loading = handle->data;
    const bool is_first = !loading->edition;
    pthread_join(loading->thread, NULL);
    loading->running = false;
    if (loading->error.status == ERGO_OK) {
        ergo_edition_release(loading->edition);
        loading->edition = loading->loaded;
    }
    if (is_first)
        loading->started(loading->context, &loading->error);
    else
        report_reload(loading, &loading->error);
    if (loading->wanted_again && loading->edition)
        ergo_loading_again(loading, loading->wanted_forced);
}

ergo_status ergo_loading_start(ergo_loading *loading, uv_loop_t *loop, ergo_service *service,
                               void (*started)(void *context, const ergo_error *err), void *context,
                               ergo_error *err)
{
    *loading = (ergo_loading){.service = service, .started = started, .context = context};
    const int code = uv_async_init(loop, &loading->ended, on_ended);
    if (code)
        return ergo_fail(err, ERGO_IO, "cannot start the event loop: %s", uv_strerror(code));
    loading->ended.data = loading;
    ergo_metrics_record(service->metrics, ERGO_METRIC_RELOADS, succeeded, 0);
    ergo_metrics_record(service->metrics, ERGO_METRIC_RELOADS, failed, 0);
    return start_thread(loading, err);
}

void ergo_loading_again(ergo_loading *loading, bool forced)
{
    ergo_error err;
    loading->wanted_again = loading->running;
    loading->wanted_forced = loading->running && (forced || loading->wanted_forced);
    if (loading->running)
        return;
    loading->forced = forced;
    if (start_thread(loading, &err) != ERGO_OK)
        report_reload(loading, &err);
}
