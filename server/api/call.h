/* A call turns one body, a request or an array of them, into one reply.
 *
 *     host pool    parse, read each request's fields, admit them all or none
 *     host pool    prepare, each request on its own
 *     worker       the forward pass, in a batch with any others
 *     host pool    answer
 *     host pool    the last request to end joins the replies */
#ifndef ERGO_SERVER_API_CALL_H
#define ERGO_SERVER_API_CALL_H

#include "server/api/endpoint.h"

typedef struct ergo_call_item ergo_call_item;

/* Zero it, fill the first group, and keep it and the body alive until `done` is called. */
typedef struct {
    const ergo_service *service;
    const ergo_endpoint *endpoint;
    const char *body;
    size_t body_size;
    void (*done)(void *context); /* Called once, on the pool, for a cancelled call too. */
    void *context;

    /* Out. The reply is one line of JSON, which the caller frees; a problem unless the status is
     * 200. It is NULL when memory ran out, or the call was cancelled. */
    unsigned status;
    char *reply;

    /* The call's own. */
    ergo_task task;
    double started;
    bool is_array;
    ergo_call_item *items;
    size_t n_items;
    atomic_bool cancelled;
    atomic_size_t pending, reply_bytes;
} ergo_call;

void ergo_call_start(ergo_call *call);

/* Drop whatever has not begun. Any thread may call it. */
void ergo_call_cancel(ergo_call *call);

/* Start a call, setting `done` and `context`, and wait for it. */
void ergo_call_run(ergo_call *call);

#endif
