/* The HTTP server: libmicrohttpd, with no thread of its own, under a libuv loop that only moves
 * bytes. Everything here belongs to the loop's thread unless it says otherwise. */
#ifndef ERGO_SERVER_HTTP_SERVER_H
#define ERGO_SERVER_HTTP_SERVER_H

#include <microhttpd.h>
#include <pthread.h>
#include <uv.h>

#include "server/http/access.h"
#include "server/http/clients.h"
#include "server/http/listener.h"
#include "server/http/loading.h"

typedef struct ergo_exchange ergo_exchange;

/* In the order that they pass. */
typedef enum {
    ERGO_LOADING,
    ERGO_READY,
    ERGO_LEAVING,  /* Unready, but still taking requests, for --shutdown-delay. */
    ERGO_DRAINING, /* Finishing the requests that it took. */
    ERGO_FLUSHING, /* Out of time: sending refusals for the rest. */
    ERGO_STOPPED,
} ergo_phase;

typedef struct {
    const ergo_config *config;
    ergo_arena arena;
    ergo_access access;
    ergo_listener listener;
    ergo_service service; /* Requests get it through `loading.edition`, which has the graphs. */
    ergo_loading loading;
    ergo_phase phase;
    ergo_error failure; /* Why it stopped, unless by a signal. */

    struct MHD_Daemon *daemon;
    uv_loop_t loop;
    uv_poll_t sockets;      /* libmicrohttpd's epoll descriptor. */
    uv_poll_t last_file;    /* Only while starting. */
    uv_timer_t next_run;    /* Its next timeout. */
    uv_idle_t run_soon;     /* Active while it has work that no socket will announce. */
    uv_timer_t phase_timer; /* The end of this phase. */
    uv_timer_t sweep;
    uv_signal_t signals[4];
    uv_async_t calls_ended;

    ergo_clients clients;
    ergo_exchange *exchanges; /* Those that still have a connection. */
    size_t body_bytes;

    pthread_mutex_t ended_lock;
    ergo_exchange *ended; /* Exchanges whose calls have ended; the host pool adds to it. */
} ergo_server;

/* Serve until SIGTERM or SIGINT, then drain. SIGHUP or SIGUSR1 reloads the graphs. An error is a
 * failed start or a broken device. */
ergo_status ergo_serve(const ergo_config *config, ergo_error *err);

/* Have libmicrohttpd run on the loop's next turn. Resuming a connection wakes nothing by itself. */
void ergo_server_run_soon(ergo_server *server);

#endif
