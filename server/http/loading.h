/* Loading on a thread of its own, while the loop answers: everything at the start, and the graphs
 * again on a signal. */
#ifndef ERGO_SERVER_HTTP_LOADING_H
#define ERGO_SERVER_HTTP_LOADING_H

#include <pthread.h>
#include <uv.h>

#include "server/service/edition.h"

typedef struct {
    ergo_service *service;
    ergo_edition *edition; /* What new requests get. NULL until the first load has ended. */
    bool running;

    /* The loading's own. */
    void (*started)(void *context, const ergo_error *err);
    void *context;
    uv_async_t ended;
    pthread_t thread;
    bool forced; /* The load that is running. */
    bool wanted_again, wanted_forced;
    ergo_edition *loaded; /* The thread's, with `error`, until it is joined. */
    ergo_error error;
} ergo_loading;

/* Load the open `service`. Then `started` is called on the loop, with ERGO_OK or the cause.
 * Ownership  Release `edition` before the service is closed, which must not be while `running`. */
ergo_status ergo_loading_start(ergo_loading *loading, uv_loop_t *loop, ergo_service *service,
                               void (*started)(void *context, const ergo_error *err), void *context,
                               ergo_error *err);

/* Load the graphs again, after any load that is under way. All are replaced at once or, if one is
 * bad, none. The outcome goes to the log and the metrics. A `forced` load takes the files as
 * they are, whether or not they look finished. */
void ergo_loading_again(ergo_loading *loading, bool forced);

#endif
