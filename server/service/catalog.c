#include "server/service/catalog.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"

enum { MAX_NAME_BYTES = 64, MAX_FOLDERS_UP = 4 };

/* A name goes into URLs and metric labels as it is. */
static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '.' || c == '_' || c == '-';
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
    bool valid = !named || (length && length <= MAX_NAME_BYTES);
    for (const char *c = out->name; *c; c++)
        valid &= is_name_character(*c);
    if (!valid)
        return ergo_fail(err, ERGO_INVALID,
                         "%s %s: a name is 1 to %d letters, digits, dots, hyphens or underscores",
                         flag, source, MAX_NAME_BYTES);
    if (!*out->path)
        return ergo_fail(err, ERGO_INVALID, "%s %s names no path; give NAME=PATH", flag, source);
    return ERGO_OK;
}

static ergo_status add_sources(ergo_arena *arena, const char *flag, const ergo_texts *sources,
                               bool needs_name, ergo_entries *out, ergo_error *err)
{
    for (size_t i = 0; i < sources->count; i++) {
        ergo_entry entry;
        ERGO_TRY(split_source(arena, flag, sources->items[i], &entry, err));
        if (needs_name && !*entry.name)
            entry.name = name_from_path(arena, entry.path);
        if (ergo_entries_find(out, entry.name))
            return ergo_fail(err, ERGO_INVALID,
                             "%s is given twice for the name \"%s\"; give each its own NAME=", flag,
                             entry.name);
        ERGO_PUSH(arena, out, entry);
    }
    return ERGO_OK;
}

/* What ergo ships lies in a folder above the program, wherever that is run from. */
static ergo_status add_shipped(ergo_arena *arena, const char *flag, const char *name,
                               const char *relative, ergo_entries *out, ergo_error *err)
{
    char folder[PATH_MAX];
    if (!realpath("/proc/self/exe", folder))
        folder[0] = '\0';
    const char *program = ergo_arena_text(arena, folder, strlen(folder));
    char *slash;
    for (int up = 0; up < MAX_FOLDERS_UP && (slash = strrchr(folder, '/')); up++) {
        *slash = '\0';
        const char *path = ergo_arena_format(arena, "%s/%s", folder, relative);
        if (ergo_is_folder(path)) {
            ERGO_PUSH(arena, out, (ergo_entry){.name = name, .path = path});
            return ERGO_OK;
        }
    }
    return ergo_fail(err, ERGO_IO, "cannot find %s in a folder above %s; name one with %s",
                     relative, program, flag);
}

static ergo_status check_policy_names(const ergo_catalog *catalog, ergo_error *err)
{
    for (size_t i = 0; i < catalog->policies.count; i++) {
        const ergo_entry *policy = &catalog->policies.items[i];
        if (*policy->name && !ergo_entries_find(&catalog->graphs, policy->name))
            return ergo_fail(err, ERGO_INVALID,
                             "--policy %s=%s is for a graph that is not served; add --graph "
                             "%s=PATH",
                             policy->name, policy->path, policy->name);
    }
    return ERGO_OK;
}

ergo_status ergo_catalog_plan(const ergo_config *config, unsigned needs, ergo_catalog *catalog,
                              ergo_error *err)
{
    ergo_arena *arena = &catalog->arena;
    if (needs & ERGO_NEEDS_GRAPHS) {
        ERGO_TRY(add_sources(arena, "--graph", &config->graphs, true, &catalog->graphs, err));
        if (!catalog->graphs.count)
            ERGO_TRY(
                add_shipped(arena, "--graph", "films", "examples/films", &catalog->graphs, err));
    }
    if (needs & ERGO_NEEDS_CHOICE) {
        ERGO_TRY(add_sources(arena, "--model", &config->models, true, &catalog->models, err));
        if (!catalog->models.count)
            ERGO_TRY(
                add_shipped(arena, "--model", "choice", "models/choice", &catalog->models, err));
    }
    if (needs & ERGO_NEEDS_POLICY) {
        ERGO_TRY(add_sources(arena, "--policy", &config->policies, false, &catalog->policies, err));
        if (needs & ERGO_NEEDS_GRAPHS)
            ERGO_TRY(check_policy_names(catalog, err));
        if (!ergo_entries_find(&catalog->policies, ""))
            ERGO_TRY(add_shipped(arena, "--policy", "", "models/policy", &catalog->policies, err));
    }
    return ergo_arena_check(arena, err);
}

/* So that a mistyped second folder is not found only after the first one's download. */
static ergo_status check_folders(const ergo_entries *entries, const char *flag, ergo_error *err)
{
    for (size_t i = 0; i < entries->count; i++)
        if (!ergo_is_folder(entries->items[i].path))
            return ergo_fail(err, ERGO_IO,
                             "%s is not a folder; %s takes one that holds config.json and "
                             "model.safetensors",
                             entries->items[i].path, flag);
    return ERGO_OK;
}

ergo_status ergo_catalog_load(ergo_catalog *catalog, bool offline, ergo_error *err)
{
    const ergo_hub_options hub = {.offline = offline, .progress = true};
    ERGO_TRY(check_folders(&catalog->models, "--model", err));
    ERGO_TRY(check_folders(&catalog->policies, "--policy", err));
    for (size_t i = 0; i < catalog->graphs.count; i++) {
        ergo_entry *entry = &catalog->graphs.items[i];
        ERGO_TRY(ergo_graph_load(entry->path, &entry->graph, err));
    }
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
    ergo_arena_free(&catalog->arena);
    *catalog = (ergo_catalog){0};
}
