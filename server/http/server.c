#include "server/http/server.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "server/http/exchange.h"
#include "server/http/greeting.h"
#include "server/log.h"

enum { SLOW_LOAD_SECONDS = 10, FLUSH_SECONDS = 1 };

static void run_daemon(ergo_server *server);

static void on_sockets(uv_poll_t *handle, int status, int events)
{
    (void)status, (void)events;
    run_daemon(handle->loop->data);
}

static void on_next_run(uv_timer_t *handle)
{
    run_daemon(handle->loop->data);
}

static void on_run_soon(uv_idle_t *handle)
{
    run_daemon(handle->loop->data);
}

void ergo_server_run_soon(ergo_server *server)
{
    uv_idle_start(&server->run_soon, on_run_soon);
}

static void stop(ergo_server *server)
{
    server->phase = ERGO_STOPPED;
    uv_stop(&server->loop);
}

static void run_daemon(ergo_server *server)
{
    uv_idle_stop(&server->run_soon);
    uv_timer_stop(&server->next_run);
    MHD_run(server->daemon);
    MHD_UNSIGNED_LONG_LONG milliseconds;
    if (MHD_get_timeout(server->daemon, &milliseconds) == MHD_YES) {
        /* A timer of 0 that is set from its own callback would run again before any other event. */
        if (milliseconds)
            uv_timer_start(&server->next_run, on_next_run, milliseconds, 0);
        else
            ergo_server_run_soon(server);
    }
    if (server->phase >= ERGO_DRAINING && !server->exchanges)
        stop(server);
}

static void advance(ergo_server *server);

static void on_phase_timer(uv_timer_t *handle)
{
    advance(handle->loop->data);
}

static void enter(ergo_server *server, ergo_phase phase, double seconds)
{
    server->phase = phase;
    uv_timer_start(&server->phase_timer, on_phase_timer, (uint64_t)ceil(seconds * 1000), 0);
    ergo_server_run_soon(server);
}

/* Clients that have connected already are let in, and their requests read, before it closes. */
static void close_listener(ergo_server *server)
{
    for (int pass = 0; pass < SOMAXCONN; pass++) {
        const size_t before = server->clients.arrivals;
        MHD_run(server->daemon);
        if (server->clients.arrivals == before)
            break;
    }
    const MHD_socket listener = MHD_quiesce_daemon(server->daemon);
    if (listener != MHD_INVALID_SOCKET)
        close(listener);
}

/* Take the next step towards stopping. */
static void advance(ergo_server *server)
{
    switch (server->phase) {
    case ERGO_READY:
        enter(server, ERGO_LEAVING, server->failure.status ? 0 : server->config->shutdown_delay);
        break;
    case ERGO_LEAVING:
        close_listener(server);
        enter(server, ERGO_DRAINING, server->config->drain_timeout);
        break;
    case ERGO_DRAINING:
        ergo_log("the drain was cut short; the requests that are left get 503");
        ergo_exchanges_refuse(server);
        enter(server, ERGO_FLUSHING, FLUSH_SECONDS);
        break;
    default:
        stop(server);
    }
}

/* A further signal to stop cuts the present phase short. */
static void on_signal(uv_signal_t *handle, int number)
{
    ergo_server *server = handle->loop->data;
    if (number == SIGHUP || number == SIGUSR1) {
        if (server->phase <= ERGO_READY)
            ergo_loading_again(&server->loading, number == SIGUSR1);
        return;
    }
    if (server->phase <= ERGO_READY)
        ergo_log("stopping on %s", number == SIGTERM ? "SIGTERM" : "SIGINT");
    advance(server);
}

static void on_calls_ended(uv_async_t *handle)
{
    ergo_server *server = handle->loop->data;
    ergo_exchanges_collect(server);
    if (server->phase == ERGO_READY &&
        ergo_scheduler_check(server->service.scheduler, &server->failure) != ERGO_OK)
        advance(server);
}

static void on_started(void *context, const ergo_error *err)
{
    ergo_server *server = context;
    if (server->phase != ERGO_LOADING)
        return;
    uv_timer_stop(&server->phase_timer);
    if (err->status != ERGO_OK) {
        server->failure = *err;
        stop(server);
        return;
    }
    server->phase = ERGO_READY;
    ergo_greet(&server->loading.edition->service, &server->listener, server->access.keys.count > 0);
}

/* Nothing is logged sooner, so that a start that fails says only why. */
static void on_slow_load(uv_timer_t *handle)
{
    const ergo_server *server = handle->loop->data;
    ergo_log("still loading; until then %s answers 503", server->listener.url);
}

static void on_connection(void *context, struct MHD_Connection *connection, void **socket_context,
                          enum MHD_ConnectionNotificationCode code)
{
    ergo_server *server = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *socket_context = ergo_client_arrive(&server->clients, connection);
    } else {
        ergo_client_depart(&server->clients, *socket_context);
        ergo_server_run_soon(server); /* At the limit, only another run starts accepting again. */
    }
}

static void on_sweep(uv_timer_t *handle)
{
    ergo_server *server = handle->loop->data;
    ergo_clients_sweep(&server->clients);
    ergo_file_cache_sweep(server->service.file_cache, ergo_now());
    ergo_log_flush(0);
}

/* No route needs an escape, and decoding one would let "/health%00x" pass for "/health". */
static size_t keep_escapes(void *context, struct MHD_Connection *connection,
                           char *text) // NOLINT(readability-non-const-parameter): MHD's type.
{
    (void)context, (void)connection;
    return strlen(text);
}

static ergo_status start_daemon(ergo_server *server, ergo_error *err)
{
    const ergo_clients *clients = &server->clients;
    /* It times only silence, and is left to catch a reply that is not being read. */
    const unsigned silent_seconds = (unsigned)ceil(clients->timeout) + 1;
    // clang-format off
    server->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, ergo_exchange_handle, server,
        MHD_OPTION_LISTEN_SOCKET, server->listener.socket,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)clients->limit + ERGO_SPARE_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, silent_seconds,
        MHD_OPTION_NOTIFY_COMPLETED, ergo_exchange_complete, server,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, server,
        MHD_OPTION_UNESCAPE_CALLBACK, keep_escapes, NULL,
        MHD_OPTION_END);
    // clang-format on
    if (!server->daemon)
        return ergo_fail(err, ERGO_IO, "cannot start the HTTP server at %s", server->listener.url);
    return ERGO_OK;
}

static ergo_status check_loop(int code, ergo_error *err)
{
    if (code)
        return ergo_fail(err, ERGO_IO, "cannot start the event loop: %s", uv_strerror(code));
    return ERGO_OK;
}

/* It comes first: as process 1, a signal that has no handler yet would be lost. */
static int catch_signals(ergo_server *server)
{
    static const int numbers[] = {SIGTERM, SIGINT, SIGHUP, SIGUSR1};
    int code = 0;
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < ERGO_COUNT(numbers); i++) {
        code = code ? code : uv_signal_init(&server->loop, &server->signals[i]);
        code = code ? code : uv_signal_start(&server->signals[i], on_signal, numbers[i]);
    }
    return code;
}

/* The kernel's table of descriptors stalls the loop each time that it grows, and libuv aborts if
 * its own cannot. So both get their full size now. */
static void reserve_descriptors(ergo_server *server, int pollable)
{
    const int last = fcntl(pollable, F_DUPFD_CLOEXEC, (int)server->clients.files - 1);
    if (last < 0)
        return;
    if (uv_poll_init(&server->loop, &server->last_file, last) == 0) {
        uv_poll_start(&server->last_file, UV_READABLE, on_sockets);
        uv_close((uv_handle_t *)&server->last_file, NULL);
    }
    close(last);
}

static int start_handles(ergo_server *server)
{
    uv_loop_t *loop = &server->loop;
    const int epoll = MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    const uint64_t period = (uint64_t)ceil(ergo_clients_sweep_seconds(&server->clients) * 1000);
    reserve_descriptors(server, epoll);
    uv_timer_start(&server->sweep, on_sweep, period, period);
    uv_timer_start(&server->phase_timer, on_slow_load, SLOW_LOAD_SECONDS * UINT64_C(1000), 0);
    int code = uv_poll_init(loop, &server->sockets, epoll);
    code = code ? code : uv_poll_start(&server->sockets, UV_READABLE, on_sockets);
    return code ? code : uv_async_init(loop, &server->calls_ended, on_calls_ended);
}

static ergo_status run(ergo_server *server, ergo_error *err)
{
    const ergo_config *config = server->config;
    uv_timer_init(&server->loop, &server->next_run);
    uv_timer_init(&server->loop, &server->phase_timer);
    uv_timer_init(&server->loop, &server->sweep);
    uv_idle_init(&server->loop, &server->run_soon);
    ERGO_TRY(check_loop(catch_signals(server), err));
    ERGO_TRY(ergo_access_load(&server->arena, config, &server->access, err));
    ERGO_TRY(ergo_service_open(&server->service, config,
                               ERGO_NEEDS_CHOICE | ERGO_NEEDS_POLICY | ERGO_NEEDS_GRAPHS, err));
    ERGO_TRY(ergo_clients_start(&server->clients, config, server->service.metrics, err));
    ERGO_TRY(ergo_listen(config->host, config->port, &server->listener, err));
    ERGO_TRY(ergo_access_settle(&server->access, config, &server->listener,
                                &server->service.catalog.graphs, err));
    ERGO_TRY(start_daemon(server, err));
    ERGO_TRY(check_loop(start_handles(server), err));
    ERGO_TRY(ergo_loading_start(&server->loading, &server->loop, &server->service, on_started,
                                server, err));
    ergo_log_stop_waiting();
    ergo_server_run_soon(server);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    ergo_log_flush(FLUSH_SECONDS * 1000);
    *err = server->failure;
    /* A load cannot be interrupted, and exit() would pull libraries out from under it. */
    if (server->loading.running) {
        if (err->status)
            ergo_log("%s", err->message);
        _Exit(err->status ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    return err->status;
}

static void close_handle(uv_handle_t *handle, void *context)
{
    (void)context;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

ergo_status ergo_serve(const ergo_config *config, ergo_error *err)
{
    ergo_server server = {.config = config, .ended_lock = PTHREAD_MUTEX_INITIALIZER};
    ERGO_TRY(check_loop(uv_loop_init(&server.loop), err));
    server.loop.data = &server;
    const ergo_status status = run(&server, err);

    /* No connection is suspended by now, which would abort MHD_stop_daemon(). */
    if (uv_is_active((uv_handle_t *)&server.sockets))
        uv_close((uv_handle_t *)&server.sockets, NULL);
    if (server.daemon)
        MHD_stop_daemon(server.daemon);
    ergo_service_stop(&server.service);
    ergo_exchanges_collect(&server);
    uv_walk(&server.loop, close_handle, NULL);
    uv_run(&server.loop, UV_RUN_DEFAULT);
    uv_loop_close(&server.loop);
    ergo_edition_release(server.loading.edition);
    ergo_service_close(&server.service);
    ergo_arena_free(&server.arena);
    return status;
}
