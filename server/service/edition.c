#include "server/service/edition.h"

#include <stdlib.h>

#include "server/log.h"
#include "server/service/reload_checks.h"

static void dispose(void *context)
{
    ergo_edition *edition = context;
    ergo_catalog_free(&edition->graphs);
    free(edition);
}

/* With the names and paths of the service's graphs, and none of them loaded. */
static ergo_status begin(const ergo_service *service, ergo_edition **out, ergo_error *err)
{
    ergo_edition *edition = calloc(1, sizeof *edition);
    if (!edition)
        return ergo_fail_memory(err);
    ergo_catalog *own = &edition->graphs;
    for (size_t i = 0; i < service->catalog.graphs.count; i++) {
        const ergo_entry *it = &service->catalog.graphs.items[i];
        ERGO_PUSH(&own->arena, &own->graphs, (ergo_entry){.name = it->name, .path = it->path});
    }
    if (own->arena.failed) {
        dispose(edition);
        return ergo_fail_memory(err);
    }
    edition->service = *service;
    edition->service.catalog.graphs = own->graphs;
    edition->holders = 1;
    *out = edition;
    return ERGO_OK;
}

ergo_status ergo_edition_first(ergo_service *service, ergo_edition **out, ergo_error *err)
{
    ERGO_TRY(begin(service, out, err));
    ergo_entries *from = &service->catalog.graphs;
    for (size_t i = 0; i < from->count; i++)
        (*out)->graphs.graphs.items[i] = from->items[i];
    from->count = 0;
    return ERGO_OK;
}

ergo_status ergo_edition_next(const ergo_edition *previous, bool forced, ergo_edition **out,
                              ergo_error *err)
{
    ergo_edition *next;
    ERGO_TRY(begin(&previous->service, &next, err));
    ergo_status status = ergo_catalog_load(&next->graphs, true, err);
    if (status == ERGO_OK && !forced)
        status = ergo_check_reload(&previous->graphs.graphs, &next->graphs.graphs, err);
    ergo_error stale;
    if (status == ERGO_OK && ergo_match_embeddings(&previous->service.catalog.embeddings,
                                                   &next->graphs.graphs, &stale) != ERGO_OK)
        ergo_log("warning: infer is refused from now on, as %s", stale.message);
    if (status == ERGO_OK)
        *out = next;
    else
        dispose(next);
    return status;
}

ergo_edition *ergo_edition_hold(ergo_edition *edition)
{
    edition->holders++;
    return edition;
}

void ergo_edition_release(ergo_edition *edition)
{
    if (edition && !--edition->holders)
        ergo_pool_submit(edition->service.pool, &edition->share, &edition->disposal, dispose,
                         edition);
}
