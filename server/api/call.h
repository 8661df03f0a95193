/* A call turns one body, a request or an array of them, into one reply.
 *
 *     host pool    parse, read each request's fields, admit them all or none
 *     host pool    prepare, each request on its own
 *     worker       the forward pass, in a batch with any others
 *     host pool    answer
 *     host pool    the last request to end joins the replies
 *
 * An array's requests set out as earlier ones end, a few batches' worth at a time. So a large one
 * holds little memory, and other calls take turns with it. All that a call allocates is charged to
 * its account; if that is refused, the whole call is. */
#ifndef ERGO_SERVER_API_CALL_H
#define ERGO_SERVER_API_CALL_H

#include "server/api/item.h"

typedef struct ergo_call_item ergo_call_item;

/* Zero it, fill the first group, and keep it and the body alive until `done` is called. */
typedef struct {
    const ergo_service *service;
    const ergo_endpoint *endpoint;
    const char *body;
    size_t body_size;
    bool has_deadline;           /* It will be cancelled by the server's timeouts. */
    void (*done)(void *context); /* Called once, on the pool, for a cancelled call too. */
    void *context;

    /* Out. The reply is one line of JSON, which the caller frees; a problem unless the status is
     * 200. It is NULL when memory ran out, and may be when the call was cancelled. */
    unsigned status;
    char *reply;
    ergo_timing timing; /* The longest of its requests'. */

    /* When its latest forward pass ended, by ergo_now(), or 0. Any thread may read it. */
    _Atomic double last_pass;

    /* The call's own. */
    ergo_share share;
    ergo_task task;
    double started;
    double read_seconds; /* To parse the body and read its fields. */
    ergo_account account;
    ergo_arena arena; /* The parsed body, and the items. */
    ergo_problem refusal;
    bool is_array;
    bool is_light; /* One question, in a small body. */
    ergo_call_item *items;
    size_t n_items;
    atomic_bool cancelled;
    atomic_size_t holders; /* Each admitted item that has not ended, and each running task. */
    atomic_size_t next_item, items_out, tokens_out, reply_bytes;
} ergo_call;

void ergo_call_start(ergo_call *call);

/* Drop whatever has not begun. Any thread may call it. */
void ergo_call_cancel(ergo_call *call);

/* Start a call, setting `done` and `context`, and wait for it. */
void ergo_call_run(ergo_call *call);

#endif
