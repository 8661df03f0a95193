/* An item is one request of a body, as JSON in and a line of JSON out. call.h runs them. */
#ifndef ERGO_SERVER_API_ITEM_H
#define ERGO_SERVER_API_ITEM_H

#include "server/api/endpoint.h"

/* From a reply's `timing_ms`, if it has that. */
typedef struct {
    bool known;
    double queue_ms, compute_ms;
} ergo_timing;

/* Zero it, and fill the first group and the request's `service` and `started`. */
typedef struct {
    const ergo_endpoint *endpoint;
    char pointer[8]; /* To it in an array, such as "/3"; else empty. */

    ergo_request request;
    json_t *id;  /* Borrowed, or NULL. */
    char *reply; /* From malloc(). NULL until there is one, and when memory ran out. */
    ergo_timing timing;
} ergo_item;

/* Read the fields of `json`, which must outlive the item. False when the request is refused. */
bool ergo_item_read(ergo_item *item, json_t *json);

/* Set `reply` to the answer, or else fill the request's problem. `reply_bytes` counts the answers
 * of the whole body, for their limit. */
void ergo_item_answer(ergo_item *item, atomic_size_t *reply_bytes);

/* Set `reply` to the request's problem. */
void ergo_item_refuse(ergo_item *item);

/* Free all but the reply. It may be called again. */
void ergo_item_release(ergo_item *item);

#endif
