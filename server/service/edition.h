/* An edition is the service as a request sees it from start to end: the models, queues and threads
 * that all share, with one loading of the graphs. A reload makes a new edition, and the old one
 * lasts until its last request has ended. */
#ifndef ERGO_SERVER_SERVICE_EDITION_H
#define ERGO_SERVER_SERVICE_EDITION_H

#include "server/service/service.h"

typedef struct {
    ergo_service service; /* Borrows all but its graphs. */

    /* The edition's own. */
    ergo_catalog graphs;
    size_t holders;
    ergo_share share;
    ergo_task disposal;
} ergo_edition;

/* Take the graphs of a loaded service over.
 * Ownership  *out has one holder. Every hold must be released before `service` is closed. */
ergo_status ergo_edition_first(ergo_service *service, ergo_edition **out, ergo_error *err);

/* Read the files of `previous`'s graphs again.
 *
 * Errors     Those of ergo_graph_load() and, unless `forced`, of ergo_check_reload().
 * Threads    Any, while `previous` is held. */
ergo_status ergo_edition_next(const ergo_edition *previous, bool forced, ergo_edition **out,
                              ergo_error *err);

/* Threads  One and the same for all holds. The graphs are freed on the host pool. */
ergo_edition *ergo_edition_hold(ergo_edition *edition);
void ergo_edition_release(ergo_edition *edition); /* Accepts NULL. */

#endif
