#include "server/http/server.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/http/exchange.h"
#include "server/http/greeting.h"
#include "server/log.h"

enum {
    MAX_CONNECTIONS = 4096,
    SPARE_DESCRIPTORS = 64,
    IDLE_SECONDS = 75, /* Longer than the 60 for which proxies keep a connection for reuse. */
    SLOW_LOAD_SECONDS = 10,
    FLUSH_SECONDS = 1,
};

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
    for (int pass = 0; pass < MAX_CONNECTIONS; pass++) {
        const size_t before = server->connections;
        MHD_run(server->daemon);
        if (server->connections <= before)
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

/* A further signal cuts the present phase short. */
static void on_signal(uv_signal_t *handle, int number)
{
    ergo_server *server = handle->loop->data;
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

static void *load(void *context)
{
    ergo_server *server = context;
    server->load_error.status = ergo_service_load(&server->service, &server->load_error);
    uv_async_send(&server->load_ended);
    return NULL;
}

static void on_load_ended(uv_async_t *handle)
{
    ergo_server *server = handle->loop->data;
    pthread_join(server->loader, NULL);
    server->loader_running = false;
    if (server->phase != ERGO_LOADING)
        return;
    uv_timer_stop(&server->phase_timer);
    if (server->load_error.status != ERGO_OK) {
        server->failure = server->load_error;
        stop(server);
        return;
    }
    server->phase = ERGO_READY;
    ergo_greet(&server->service, &server->listener, server->access.keys.count > 0);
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
    (void)connection, (void)socket_context;
    ergo_server *server = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        server->connections++;
    } else {
        server->connections--;
        ergo_server_run_soon(server); /* At the limit, only another run starts accepting again. */
    }
}

/* No route needs an escape, and decoding one would let "/health%00x" pass for "/health". */
static size_t keep_escapes(void *context, struct MHD_Connection *connection,
                           char *text) // NOLINT(readability-non-const-parameter): MHD's type.
{
    (void)context, (void)connection;
    return strlen(text);
}

/* A waiting request holds two descriptors. */
static unsigned connection_limit(void)
{
    const rlim_t wanted = (rlim_t)2 * MAX_CONNECTIONS + SPARE_DESCRIPTORS;
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    const struct rlimit raised = {ERGO_MIN(limit.rlim_max, wanted), limit.rlim_max};
    if (limit.rlim_cur < wanted && setrlimit(RLIMIT_NOFILE, &raised) == 0)
        limit = raised;
    const rlim_t usable = ERGO_MIN(limit.rlim_cur, wanted);
    return usable > SPARE_DESCRIPTORS + 2 ? (unsigned)(usable - SPARE_DESCRIPTORS) / 2 : 1;
}

static ergo_status start_daemon(ergo_server *server, ergo_error *err)
{
    // clang-format off
    server->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, ergo_exchange_handle, server,
        MHD_OPTION_LISTEN_SOCKET, server->listener.socket,
        MHD_OPTION_CONNECTION_LIMIT, connection_limit(),
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_NOTIFY_COMPLETED, ergo_exchange_complete, server,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, server,
        MHD_OPTION_UNESCAPE_CALLBACK, keep_escapes, NULL,
        MHD_OPTION_END);
    // clang-format on
    if (!server->daemon)
        return ergo_fail(err, ERGO_IO, "cannot start the HTTP server at %s", server->listener.url);
    return ERGO_OK;
}

static int start_handles(ergo_server *server)
{
    static const int numbers[] = {SIGTERM, SIGINT};
    uv_loop_t *loop = &server->loop;
    const int epoll = MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    int code = uv_poll_init(loop, &server->sockets, epoll);
    code = code ? code : uv_poll_start(&server->sockets, UV_READABLE, on_sockets);
    code = code ? code : uv_async_init(loop, &server->load_ended, on_load_ended);
    code = code ? code : uv_async_init(loop, &server->calls_ended, on_calls_ended);
    for (size_t i = 0; i < ERGO_COUNT(numbers); i++) {
        code = code ? code : uv_signal_init(loop, &server->signals[i]);
        code = code ? code : uv_signal_start(&server->signals[i], on_signal, numbers[i]);
    }
    return code;
}

static ergo_status run(ergo_server *server, ergo_error *err)
{
    const ergo_config *config = server->config;
    uv_timer_init(&server->loop, &server->next_run);
    uv_timer_init(&server->loop, &server->phase_timer);
    uv_idle_init(&server->loop, &server->run_soon);
    ERGO_TRY(ergo_access_load(&server->arena, config, &server->access, err));
    ERGO_TRY(ergo_service_open(&server->service, config,
                               ERGO_NEEDS_CHOICE | ERGO_NEEDS_POLICY | ERGO_NEEDS_GRAPHS, err));
    ERGO_TRY(ergo_listen(config->host, config->port, &server->listener, err));
    ERGO_TRY(start_daemon(server, err));
    const int code = start_handles(server);
    if (code)
        return ergo_fail(err, ERGO_IO, "cannot start the event loop: %s", uv_strerror(code));
    if (pthread_create(&server->loader, NULL, load, server) != 0)
        return ergo_fail(err, ERGO_NO_MEMORY, "cannot start a thread to load the models");
    server->loader_running = true;
    uv_timer_start(&server->phase_timer, on_slow_load, SLOW_LOAD_SECONDS * UINT64_C(1000), 0);
    ergo_server_run_soon(server);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    /* A download cannot be interrupted, and exit() would pull libraries out from under it. */
    if (server->loader_running)
        _Exit(EXIT_SUCCESS);
    *err = server->failure;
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
    const int code = uv_loop_init(&server.loop);
    if (code)
        return ergo_fail(err, ERGO_IO, "cannot start the event loop: %s", uv_strerror(code));
    server.loop.data = &server;
    signal(SIGPIPE, SIG_IGN);
    const ergo_status status = run(&server, err);

    /* No connection is suspended by now, which would abort MHD_stop_daemon(). */
    if (uv_is_active((uv_handle_t *)&server.sockets))
        uv_close((uv_handle_t *)&server.sockets, NULL);
    if (server.daemon)
        MHD_stop_daemon(server.daemon);
    ergo_service_close(&server.service);
    ergo_exchanges_collect(&server);
    uv_walk(&server.loop, close_handle, NULL);
    uv_run(&server.loop, UV_RUN_DEFAULT);
    uv_loop_close(&server.loop);
    ergo_arena_free(&server.arena);
    return status;
}
