/* What one kind of request does at each stage of a call (see call.h). */
#ifndef ERGO_SERVER_API_ENDPOINT_H
#define ERGO_SERVER_API_ENDPOINT_H

#include "server/api/fields.h"
#include "server/service/service.h"

/* One request: the body, or one element of it. It belongs to one thread at a time. */
typedef struct {
    const ergo_service *service;
    ergo_arena arena;
    ergo_problem problem;
    void *state;         /* The endpoint's own, zeroed. */
    ergo_queue *queue;   /* Set by `read`. */
    ergo_queue *detour;  /* If `again` sets it, the next pass waits there instead. */
    ergo_pool *pool;     /* If `read` sets it, the later stages run there, and may wait. */
    bool has_deadline;   /* The server's timeouts hold for it. */
    ergo_work work;      /* `prepare` sets its job and cost. */
    double started;      /* When the body was complete, by ergo_now(). */
    double held_seconds; /* All its waiting, but for a worker in its latest pass. */
} ergo_request;

/* All stages run on the host pool. One that fails fills the request's problem. */
typedef struct {
    size_t state_size;
    bool takes_files; /* Then its body may be larger. */
    /* Check the fields and choose a queue. It comes before admission, so it must be quick. */
    bool (*read)(ergo_request *request, const ergo_fields *fields);
    /* Make the job for the worker, if the request needs one. May be NULL. */
    bool (*prepare)(ergo_request *request);
    /* After each pass: true if it has set the job for another, which takes its turn in the queue.
     * May be NULL. */
    bool (*again)(ergo_request *request);
    /* The reply, or NULL. */
    json_t *(*answer)(ergo_request *request);
    /* Free what the arena does not hold. May be NULL. */
    void (*release)(ergo_request *request);
} ergo_endpoint;

extern const ergo_endpoint ergo_choice_endpoint, ergo_ask_endpoint, ergo_analyze_endpoint,
    ergo_split_endpoint, ergo_files_endpoint;

/* Parts that endpoints share. */

enum { ERGO_EXPLAIN_NONE, ERGO_EXPLAIN_ANSWER, ERGO_EXPLAIN_ALL };

/* Members of a data set's row, which a request may carry. */
extern const char *const ergo_row_fields[];

bool ergo_read_explain(const ergo_fields *fields, size_t *out);

/* The entry that the field `name` ("model" or "graph") names; *out is kept when it is absent. */
bool ergo_read_entry(const ergo_fields *fields, const char *name, const ergo_entries *entries,
                     ergo_problem_code unknown, const ergo_entry **out);

/* The entries' names, as a list for ergo_suggest(). */
ergo_name_list ergo_entry_names(ergo_arena *arena, const ergo_entries *entries);

/* `timing_ms`. `host_seconds` counts as compute, with the forward pass. */
json_t *ergo_timing_json(const ergo_request *request, double host_seconds);

#endif
