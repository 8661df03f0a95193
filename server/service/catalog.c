#include "server/service/catalog.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/remote/database.h"
#include "core/source/load.h"
#include "server/log.h"
#include "server/service/shipped.h"

enum { MAX_NAME_BYTES = 64 };

/* One of the flags that name something to load. */
typedef struct {
    const char *flag;
    const char *shelf, *usual; /* Where ergo ships such things, and the default one. */
    const char *model_kind;    /* NULL for a graph. */
    bool needs_name;
} source_kind;

static const source_kind GRAPH = {"--graph", "examples", "films", NULL, true};
static const source_kind MODEL = {"--model", "models", "choice", "choice", true};
static const source_kind POLICY = {"--policy", "models", "policy", "policy", false};
static const source_kind EMBEDDINGS = {"--embeddings", "models", NULL, "embeddings", false};

/* A name goes into URLs and metric labels as it is. */
static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '.' || c == '_' || c == '-';
}

bool ergo_is_entry_name(const char *name)
{
    size_t size = 0;
    while (is_name_character(name[size]))
        size++;
    return size && size <= MAX_NAME_BYTES && !name[size];
}

/* The last part of the first `*size` bytes of `path`; *size becomes the length of what is before.
 */
static const char *cut_last_part(ergo_arena *arena, const char *path, size_t *size)
{
    while (*size && path[*size - 1] == '/')
        --*size;
    const size_t end = *size;
    while (*size && path[*size - 1] != '/')
        --*size;
    size_t length = 0;
    char name[MAX_NAME_BYTES];
    for (size_t i = *size; i < end && path[i] != '.' && length < sizeof name; i++)
        name[length++] = is_name_character(path[i]) ? path[i] : '-';
    return ergo_arena_text(arena, name, length);
}

/* "data/books.ttl" and "books/graph.ttl" are both "books". */
static const char *name_from_path(ergo_arena *arena, const char *path)
{
    if (ergo_is_database_uri(path)) /* No part of it may show, as any could be of a password. */
        return "database";
    size_t size = strcspn(path, ",");
    const char *name = cut_last_part(arena, path, &size);
    const char *folder = cut_last_part(arena, path, &size);
    if (strcmp(name, "graph") == 0 && *folder)
        return folder;
    return *name ? name : "default";
}

const ergo_entry *ergo_entries_find(const ergo_entries *entries, const char *name)
{
    for (size_t i = 0; i < entries->count; i++)
        if (strcmp(entries->items[i].name, name) == 0)
            return &entries->items[i];
    return NULL;
}

const ergo_entry *ergo_catalog_policy(const ergo_catalog *catalog, const char *name)
{
    const ergo_entry *own = ergo_entries_find(&catalog->policies, name);
    return own ? own : ergo_entries_find(&catalog->policies, "");
}

/* Read "[NAME=]PATH". An "=" after a "/" belongs to the path. */
static ergo_status split_source(ergo_arena *arena, const char *flag, const char *source,
                                ergo_entry *out, ergo_error *err)
{
    const size_t length = strcspn(source, "=/");
    const bool named = source[length] == '=';
    *out = (ergo_entry){.name = named ? ergo_arena_text(arena, source, length) : "",
                        .path = named ? source + length + 1 : source};
    if (named && !ergo_is_entry_name(out->name))
        return ergo_fail(err, ERGO_INVALID,
                         "%s %s: a name is 1 to %d letters, digits, dots, hyphens or underscores",
                         flag, source, MAX_NAME_BYTES);
    if (!*out->path)
        return ergo_fail(err, ERGO_INVALID, "%s %s names no path; give NAME=PATH", flag, source);
    return ERGO_OK;
}

/* A path that is there always wins over a shipped thing of the same name. */
static bool is_bare_name(const char *path)
{
    return !strchr(path, '/') && access(path, F_OK) != 0;
}

static ergo_status add_sources(ergo_arena *arena, const source_kind *kind,
                               const ergo_texts *sources, ergo_entries *out, ergo_error *err)
{
    for (size_t i = 0; i < sources->count; i++) {
        ergo_entry entry;
        ERGO_TRY(split_source(arena, kind->flag, sources->items[i], &entry, err));
        if (kind->needs_name && !*entry.name)
            entry.name = name_from_path(arena, entry.path);
        if (ergo_entries_find(out, entry.name))
            return ergo_fail(err, ERGO_INVALID,
                             "%s is given twice for the name \"%s\"; give each its own NAME=",
                             kind->flag, entry.name);
        if (is_bare_name(entry.path)) {
            const char *shipped = ergo_shipped_find(arena, kind->shelf, entry.path);
            entry.is_shipped = shipped;
            entry.path = shipped ? shipped : entry.path;
        }
        ERGO_PUSH(arena, out, entry);
    }
    return ERGO_OK;
}

/* An installation may leave the usual model out, for its licence; another then stands in. */
static ergo_status add_default(ergo_arena *arena, const source_kind *kind, ergo_entries *out,
                               ergo_error *err)
{
    const char *name = kind->usual;
    if (kind->model_kind && !ergo_shipped_find(arena, kind->shelf, name)) {
        const ergo_shipped_names others = ergo_shipped_models(arena, kind->model_kind);
        name = others.count ? others.items[0] : name;
    }
    const char *path = ergo_shipped_find(arena, kind->shelf, name);
    if (!path)
        return ergo_fail(err, ERGO_IO, "cannot find %s/%s in %s; name one with %s", kind->shelf,
                         name, ergo_shipped_place(arena), kind->flag);
    ERGO_PUSH(arena, out,
              (ergo_entry){.name = kind->needs_name ? name : "", .path = path, .is_shipped = true});
    return ERGO_OK;
}

static ergo_status check_graph_names(const ergo_catalog *catalog, const source_kind *kind,
                                     const ergo_entries *entries, ergo_error *err)
{
    for (size_t i = 0; i < entries->count; i++) {
        const ergo_entry *it = &entries->items[i];
        if (*it->name && !ergo_entries_find(&catalog->graphs, it->name))
            return ergo_fail(err, ERGO_INVALID,
                             "%s %s=%s is for a graph that is not served; add --graph %s=PATH",
                             kind->flag, it->name, it->path, it->name);
    }
    return ERGO_OK;
}

/* With one graph, they need not name it. */
static ergo_status add_embeddings(const ergo_config *config, ergo_catalog *catalog, ergo_error *err)
{
    ergo_entries *all = &catalog->embeddings;
    ERGO_TRY(add_sources(&catalog->arena, &EMBEDDINGS, &config->embeddings, all, err));
    for (size_t i = 0; i < all->count; i++) {
        if (*all->items[i].name)
            continue;
        if (catalog->graphs.count != 1 || all->count != 1)
            return ergo_fail(err, ERGO_INVALID,
                             "--embeddings %s does not say which graph they are of; give GRAPH=DIR",
                             all->items[i].path);
        all->items[i].name = catalog->graphs.items[0].name;
    }
    return check_graph_names(catalog, &EMBEDDINGS, all, err);
}

/* So that a mistyped second folder is not found only after the first one's download. */
static ergo_status check_folders(ergo_arena *arena, const source_kind *kind,
                                 const ergo_entries *entries, ergo_error *err)
{
    for (size_t i = 0; i < entries->count; i++) {
        if (ergo_is_folder(entries->items[i].path))
            continue;
        const ergo_shipped_names names = ergo_shipped_models(arena, kind->model_kind);
        ergo_chars list = {0};
        for (size_t n = 0; n < names.count; n++) {
            ergo_chars_put(arena, &list, n ? ", " : ", or a shipped one's name: ");
            ergo_chars_put(arena, &list, names.items[n]);
        }
        return ergo_fail(err, ERGO_IO,
                         "%s is not a folder; %s takes one that holds config.json and "
                         "model.safetensors%s",
                         entries->items[i].path, kind->flag, ergo_chars_text(&list));
    }
    return ERGO_OK;
}

ergo_status ergo_catalog_plan(const ergo_config *config, unsigned needs, ergo_catalog *catalog,
                              ergo_error *err)
{
    ergo_arena *arena = &catalog->arena;
    if (needs & ERGO_NEEDS_GRAPHS) {
        ERGO_TRY(add_sources(arena, &GRAPH, &config->graphs, &catalog->graphs, err));
        if (!catalog->graphs.count)
            ERGO_TRY(add_default(arena, &GRAPH, &catalog->graphs, err));
        ERGO_TRY(add_embeddings(config, catalog, err));
    }
    if (needs & ERGO_NEEDS_CHOICE) {
        ERGO_TRY(add_sources(arena, &MODEL, &config->models, &catalog->models, err));
        if (!catalog->models.count)
            ERGO_TRY(add_default(arena, &MODEL, &catalog->models, err));
    }
    if (needs & ERGO_NEEDS_POLICY) {
        ERGO_TRY(add_sources(arena, &POLICY, &config->policies, &catalog->policies, err));
        if (needs & ERGO_NEEDS_GRAPHS)
            ERGO_TRY(check_graph_names(catalog, &POLICY, &catalog->policies, err));
        if (!ergo_entries_find(&catalog->policies, ""))
            ERGO_TRY(add_default(arena, &POLICY, &catalog->policies, err));
    }
    ERGO_TRY(check_folders(arena, &MODEL, &catalog->models, err));
    ERGO_TRY(check_folders(arena, &POLICY, &catalog->policies, err));
    ERGO_TRY(check_folders(arena, &EMBEDDINGS, &catalog->embeddings, err));
    return ergo_arena_check(arena, err);
}

ergo_status ergo_match_embeddings(const ergo_entries *embeddings, ergo_entries *graphs,
                                  ergo_error *err)
{
    ergo_status status = ERGO_OK;
    for (size_t i = 0; i < graphs->count; i++) {
        ergo_entry *graph = &graphs->items[i];
        const ergo_entry *own = ergo_entries_find(embeddings, graph->name);
        graph->fits_embeddings =
            own && !graph->graph->catalogue && ergo_embeddings_fit(own->embeddings, graph->graph);
        if (own && !graph->fits_embeddings && status == ERGO_OK)
            status = ergo_fail(err, ERGO_INVALID,
                               "the embeddings in %s were made for another graph than %s; run "
                               "`ergo-train embeddings --graph %s --out DIR`",
                               own->path, graph->name, graph->path);
    }
    return status;
}

ergo_status ergo_catalog_load(ergo_catalog *catalog, bool offline, ergo_error *err)
{
    const ergo_hub_options hub = {.offline = offline, .progress = true};
    for (size_t i = 0; i < catalog->graphs.count; i++) {
        ergo_entry *entry = &catalog->graphs.items[i];
        const ergo_status status = ergo_graph_open(entry->path, &entry->graph, err);
        if (status == ERGO_UNAVAILABLE || status == ERGO_TIMED_OUT)
            ergo_error_prefix(err, entry->name);
        ERGO_TRY(status);
        for (size_t w = 0; ergo_graph_warning(entry->graph, w); w++)
            ergo_log("warning: %s", ergo_graph_warning(entry->graph, w));
    }
    for (size_t i = 0; i < catalog->embeddings.count; i++) {
        ergo_entry *entry = &catalog->embeddings.items[i];
        ERGO_TRY(ergo_embeddings_load(entry->path, &entry->embeddings, err));
    }
    ERGO_TRY(ergo_match_embeddings(&catalog->embeddings, &catalog->graphs, err));
    for (size_t i = 0; i < catalog->models.count; i++) {
        ergo_entry *entry = &catalog->models.items[i];
        ERGO_TRY(ergo_choice_model_load(entry->path, &hub, &entry->model, err));
    }
    for (size_t i = 0; i < catalog->policies.count; i++) {
        ergo_entry *entry = &catalog->policies.items[i];
        ERGO_TRY(ergo_policy_load(entry->path, &hub, &entry->policy, err));
    }
    return ERGO_OK;
}

void ergo_catalog_free(ergo_catalog *catalog)
{
    for (size_t i = 0; i < catalog->graphs.count; i++)
        ergo_graph_free(catalog->graphs.items[i].graph);
    for (size_t i = 0; i < catalog->models.count; i++)
        ergo_choice_model_free(catalog->models.items[i].model);
    for (size_t i = 0; i < catalog->policies.count; i++)
        ergo_policy_free(catalog->policies.items[i].policy);
    for (size_t i = 0; i < catalog->embeddings.count; i++)
        ergo_embeddings_free(catalog->embeddings.items[i].embeddings);
    ergo_arena_free(&catalog->arena);
    *catalog = (ergo_catalog){0};
}
