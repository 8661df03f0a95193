#include "core/source/files.h"

#include <string.h>

#include "core/base/utf8.h"
#include "core/english/words.h"
#include "core/import/formats.h"
#include "core/import/readers.h"
#include "core/remote/database.h"
#include "core/source/manifest.h"

enum { MAX_FOLDER_DEPTH = 16 };

typedef struct {
    ergo_builder *builder;
    const ergo_places *places;
    json_t *manifests;
    ergo_sources named; /* Files and folders, as the paths and the manifests name them. */
    ergo_names taken;   /* The ergo_place_id of each of those, and of whatever has been found. */
    bool is_one;        /* There is one path. It may hold a comma. */
    size_t found;       /* Files that have been read. */
    const char *unread; /* The first file in a format that ergo does not read. */
} finder;

#define FORMAT(...) ergo_arena_format(&f->builder->scratch, __VA_ARGS__)

/* False if the file or folder has been taken before, by this path or another. */
static bool take(finder *f, const char *path)
{
    ergo_place_id id;
    const uint32_t count = ergo_names_count(&f->taken);
    return !ergo_place_identify(f->places, path, &id) ||
           ergo_names_add(&f->builder->scratch, &f->taken, (const char *)&id, sizeof id) >= count;
}

static const char *shown_name(finder *f, const char *folder, const char *name)
{
    ergo_chars shown = {0};
    ergo_chars_put(&f->builder->scratch, &shown, folder);
    ergo_chars_put(&f->builder->scratch, &shown, name);
    if (shown.count)
        ergo_utf8_scrub(shown.items);
    return ergo_chars_text(&shown);
}

/* A sheet that has an entry of its own is not read again with its file. */
static void list_other_sheets(finder *f, ergo_source *source)
{
    ergo_place_id own, other;
    for (size_t i = 0; i < f->named.count; i++) {
        const ergo_source *it = &f->named.items[i];
        if (it->sheet && ergo_place_identify(f->places, source->path, &own) &&
            ergo_place_identify(f->places, it->path, &other) &&
            memcmp(&own, &other, sizeof own) == 0)
            ERGO_PUSH(&f->builder->scratch, &source->other_sheets, it->sheet);
    }
}

static ergo_status read_file(finder *f, ergo_source source, ergo_error *err)
{
    list_other_sheets(f, &source);
    ERGO_TRY(ergo_place_fetch(f->places, &source, err));
    ERGO_TRY(ergo_builder_check(f->builder, err));
    if (!source.bytes)
        ergo_graph_add_input(f->builder->graph, source.path);
    f->found++;
    ergo_stream stream;
    ergo_status status = ergo_open_source(&source, &stream, err);
    if (status == ERGO_OK)
        status = ergo_read_source(f->builder, &source, &stream, err);
    ergo_stream_close(&stream);
    return status;
}

static ergo_status open_manifest(const finder *f, const char *path, json_t **manifest,
                                 ergo_error *err)
{
    ergo_source file = {.path = path};
    *manifest = NULL;
    if (!ergo_has_extension(path, "json") || !ergo_place_is_file(f->places, path))
        return ERGO_OK;
    ERGO_TRY(ergo_place_fetch(f->places, &file, err));
    return ergo_open_manifest(&file, manifest, err);
}

/* Hidden files, editors' locks and backups, and what programs keep beside their files. */
static bool is_litter(const char *name)
{
    return strchr(".~", *name) || name[strlen(name) - 1] == '~' ||
           ergo_word_in(name, "__MACOSX __pycache__ node_modules Thumbs.db desktop.ini");
}

static ergo_status read_found_file(finder *f, const ergo_source *source, ergo_error *err)
{
    const ergo_foreign_format *foreign = ergo_foreign_by_name(source->path);
    json_t *manifest;
    ERGO_TRY(open_manifest(f, source->path, &manifest, err));
    if (manifest) {
        json_decref(manifest);
        ergo_warn(f->builder,
                  "%s is a manifest, and is not followed; name it in place of the folder, or call "
                  "it graph.json",
                  source->name);
    } else if (ergo_is_data_name(source->path)) {
        return read_file(f, *source, err);
    } else if (foreign && !ergo_has_extension(source->path, "sql html htm pdf")) {
        f->unread = f->unread ? f->unread : source->path;
        return ergo_refuse_format(f->builder, source, foreign, err);
    } else {
        ergo_note(f->builder, "%s is not read; name it, if it belongs to the graph", source->name);
    }
    return ERGO_OK;
}

/* `folder->name` is "" for a folder that was named, and ends in "/" for one within it. */
static ergo_status read_folder(finder *f, const ergo_source *folder, size_t depth, ergo_error *err)
{
    ergo_entry_names names;
    ERGO_TRY(ergo_place_list(f->places, &f->builder->scratch, folder->path, &names, err));
    for (size_t pass = 0; pass < 2; pass++) /* Its own files come before its folders. */
        for (size_t i = 0; i < names.count; i++) {
            const char *name = names.items[i];
            ergo_source source = *folder;
            source.path = FORMAT("%s%s%s", folder->path, *basename(folder->path) ? "/" : "", name);
            const bool is_folder = ergo_place_is_folder(f->places, source.path);
            if (is_folder != pass || (!is_litter(name) && !take(f, source.path)))
                continue;
            source.name = shown_name(f, folder->name, is_folder ? FORMAT("%s/", name) : name);
            source.is_found = true;
            if (is_litter(name))
                ergo_note(f->builder, "%s is not read: it is hidden, or a program's own",
                          source.name);
            else if (is_folder && depth == MAX_FOLDER_DEPTH)
                ergo_warn(f->builder, "%s is not read: it lies over %d folders deep", source.name,
                          MAX_FOLDER_DEPTH);
            else if (!is_folder && !ergo_place_is_file(f->places, source.path))
                ergo_warn(f->builder, "%s is not read: it is no plain file, or a link to nothing",
                          source.name);
            else
                ERGO_TRY(is_folder ? read_folder(f, &source, depth + 1, err)
                                   : read_found_file(f, &source, err));
        }
    return ERGO_OK;
}

static ergo_status read_named(finder *f, ergo_source source, ergo_error *err)
{
    if (!ergo_place_is_folder(f->places, source.path)) {
        source.name = source.name ? source.name : basename(source.path);
        source.name = shown_name(f, "", source.name);
        return read_file(f, source, err);
    }
    const size_t before = f->found;
    source.name = "";
    ERGO_TRY(read_folder(f, &source, 0, err));
    if (f->found > before || f->named.count > 1)
        return ERGO_OK;
    if (f->unread)
        return ergo_refuse_format(f->builder, &(ergo_source){.path = f->unread},
                                  ergo_foreign_by_name(f->unread), err);
    if (f->places->files)
        return ergo_fail(err, ERGO_INVALID,
                         "no file's name ends in .csv, .tsv, .xlsx, .json, .sqlite, .ttl or .nt; "
                         "rename the files, or list them in a graph.json");
    return ergo_fail(err, ERGO_IO,
                     "the folder %s has no .csv, .tsv, .xlsx, .json, .sqlite, .ttl or .nt file; "
                     "name the files themselves",
                     source.path);
}

/* A folder that has one of these is that file alone. */
static ergo_status find_main_file(finder *f, const char **path, ergo_error *err)
{
    static const char *const names[] = {"graph.ttl", "graph.tsv", "graph.ttl.gz", "graph.tsv.gz",
                                        "graph.json"};
    for (size_t i = 0; **path && i < ERGO_COUNT(names); i++) {
        const char *file = FORMAT("%s/%s", *path, names[i]);
        if (!ergo_place_is_file(f->places, file))
            continue;
        ergo_entry_names others;
        if (i + 1 < ERGO_COUNT(names) &&
            ergo_place_list(f->places, &f->builder->scratch, *path, &others, err) == ERGO_OK &&
            others.count > 1)
            ergo_note(f->builder, "%s stands for its folder, whose %zu other files are not read",
                      names[i], others.count - 1);
        *path = file;
        break;
    }
    return ergo_builder_check(f->builder, err);
}

static ergo_status add_path(finder *f, const char *path, ergo_error *err)
{
    if (ergo_is_database_uri(path))
        return ergo_fail(err, ERGO_INVALID, "a database cannot be part of a graph with files");
    json_t *manifest = json_incref(f->places->manifest);
    if (!manifest) {
        ERGO_TRY(find_main_file(f, &path, err));
        ERGO_TRY(open_manifest(f, path, &manifest, err));
    }
    if (!manifest) {
        ERGO_PUSH(&f->builder->scratch, &f->named, (ergo_source){.path = path});
        return ERGO_OK;
    }
    if (json_array_append_new(f->manifests, manifest) != 0)
        return ergo_fail_memory(err);
    if (!f->places->files)
        ergo_graph_add_input(f->builder->graph, path);
    take(f, path);
    ERGO_TRY(ergo_read_manifest(f->builder, path, manifest, &f->named, err));
    if (json_object_get(manifest, "database") && (!f->is_one || f->places->files))
        return ergo_fail(err, ERGO_INVALID,
                         "%s names a database, so it must be the only path of a --graph", path);
    return ERGO_OK;
}

/* Files of one name from several folders are told apart by those: "2023/sales.csv". */
static void name_namesakes(finder *f)
{
    ergo_names names = {0};
    ergo_u32s counts = {0};
    for (size_t pass = 0; pass < 2; pass++)
        ERGO_EACH (it, f->named) {
            const char *name = basename(it->path), *folder = name - (name > it->path);
            const uint32_t index = ergo_names_add(&f->builder->scratch, &names, name, strlen(name));
            if (index == counts.count)
                ERGO_PUSH(&f->builder->scratch, &counts, 0);
            while (folder > it->path && folder[-1] != '/')
                folder--;
            if (index < counts.count && !pass)
                counts.items[index] += !it->sheet;
            else if (index < counts.count && counts.items[index] > 1)
                it->name = folder;
        }
}

ergo_status ergo_read_paths(ergo_builder *builder, const ergo_places *places, const char *paths,
                            json_t *manifests, ergo_error *err)
{
    finder f = {.builder = builder, .places = places, .manifests = manifests};
    f.is_one = places->manifest || ergo_place_is_file(places, paths) ||
               ergo_place_is_folder(places, paths);
    const char *at = paths;
    do {
        const size_t size = f.is_one ? strlen(at) : strcspn(at, ",");
        ERGO_TRY(add_path(&f, ergo_arena_text(&builder->scratch, at, size), err));
        at += size;
    } while (*at++);
    if (json_object_get(json_array_get(manifests, 0), "database"))
        return ERGO_OK;
    /* What is named itself, perhaps with settings, is not read again as part of its folder. */
    for (size_t i = 0; i < f.named.count; i++)
        if (!f.named.items[i].sheet)
            take(&f, f.named.items[i].path);
    name_namesakes(&f);
    for (size_t i = 0; i < f.named.count; i++)
        ERGO_TRY(read_named(&f, f.named.items[i], err));
    /* An empty document is valid Turtle, but an empty table is a mistake. */
    if (!builder->triples.count && !builder->row_ids && !builder->has_turtle) {
        const char *warning = ergo_graph_warning(builder->graph, 0);
        return ergo_fail(err, ERGO_INVALID, "%s holds no triples, and no rows under a header%s%s",
                         places->files ? "what was sent" : paths, warning ? ": " : "",
                         warning ? warning : "");
    }
    return ERGO_OK;
}
