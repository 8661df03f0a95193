/* The graphs, multiple-choice models, policies and embeddings that are served, each under its name.
 */
#ifndef ERGO_SERVER_SERVICE_CATALOG_H
#define ERGO_SERVER_SERVICE_CATALOG_H

#include "core/ask/ask.h"
#include "core/choice/choice.h"
#include "server/config.h"

/* What a command needs, as flags. */
enum { ERGO_NEEDS_CHOICE = 1, ERGO_NEEDS_POLICY = 2, ERGO_NEEDS_GRAPHS = 4 };

typedef struct {
    const char *name, *path;
    union {
        ergo_graph *graph;
        ergo_choice_model *model;
        ergo_policy *policy;
        ergo_embeddings *embeddings;
    };
    bool is_shipped;
    bool fits_embeddings; /* For a graph: the catalog has embeddings of its facts. */
} ergo_entry;

typedef ERGO_VEC(ergo_entry) ergo_entries;

/* All zeros is an empty catalog. Once loaded it never changes. */
typedef struct {
    ergo_arena arena;
    ergo_entries graphs;
    ergo_entries models;     /* The first is the default. */
    ergo_entries policies;   /* Each has its graph's name; the one for all others is named "". */
    ergo_entries embeddings; /* Each has its graph's name. */
} ergo_catalog;

/* Settle each name and path, with what ergo ships where `config` names nothing, or gives a bare
 * name that is no path. Checks that each model's folder is there, and loads nothing.
 * Ownership  Release `catalog` with ergo_catalog_free(), after a failure too. */
ergo_status ergo_catalog_plan(const ergo_config *config, unsigned needs, ergo_catalog *catalog,
                              ergo_error *err);

/* Load the graphs, and only then the models, which may need a download. */
ergo_status ergo_catalog_load(ergo_catalog *catalog, bool offline, ergo_error *err);

/* Note which of `graphs` their embeddings fit. Fails for the first that they do not, but goes on.
 */
ergo_status ergo_match_embeddings(const ergo_entries *embeddings, ergo_entries *graphs,
                                  ergo_error *err);

void ergo_catalog_free(ergo_catalog *catalog);

/* Whether it may stand before the "=" of "NAME=PATH". */
bool ergo_is_entry_name(const char *name);

/* The entry called `name`, or NULL. */
const ergo_entry *ergo_entries_find(const ergo_entries *entries, const char *name);

/* The policy for the graph called `name`; "" gives the general one. */
const ergo_entry *ergo_catalog_policy(const ergo_catalog *catalog, const char *name);

#endif
