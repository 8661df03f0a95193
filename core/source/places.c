#include "core/source/places.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/file.h"

/* The path less each "./" at its start; "" for the top folder. */
static const char *plain_path(const char *path)
{
    while (*path == '.' && (path[1] == '/' || !path[1]))
        path += 1 + strspn(path + 1, "/");
    return path;
}

static const ergo_given_file *given_file(const ergo_places *places, const char *path)
{
    for (size_t i = 0; places->files && i < places->count; i++)
        if (strcmp(plain_path(places->files[i].name), plain_path(path)) == 0)
            return &places->files[i];
    return NULL;
}

/* What follows the folder in the given file's name, or NULL if it lies elsewhere. */
static const char *within(const ergo_given_file *file, const char *folder)
{
    const char *name = plain_path(file->name);
    folder = plain_path(folder);
    const size_t size = strlen(folder) - (*folder && folder[strlen(folder) - 1] == '/');
    return !*folder                                                ? name
           : strncmp(name, folder, size) == 0 && name[size] == '/' ? name + size + 1
                                                                   : NULL;
}

bool ergo_place_is_file(const ergo_places *places, const char *path)
{
    return places->files ? given_file(places, path) != NULL : ergo_is_file(path);
}

bool ergo_place_is_folder(const ergo_places *places, const char *path)
{
    for (size_t i = 0; places->files && i < places->count; i++)
        if (within(&places->files[i], path))
            return true;
    return !places->files && ergo_is_folder(path);
}

bool ergo_place_identify(const ergo_places *places, const char *path, ergo_place_id *id)
{
    struct stat info;
    if (places->files) {
        path = plain_path(path);
        *id = (ergo_place_id){
            0, ergo_hash(0, path, strlen(path) - (*path && path[strlen(path) - 1] == '/'))};
        return true;
    }
    if (stat(path, &info) != 0)
        return false;
    *id = (ergo_place_id){info.st_dev, info.st_ino};
    return true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static ergo_status list_disk(ergo_arena *arena, const char *path, ergo_entry_names *out,
                             ergo_error *err)
{
    DIR *folder = opendir(path);
    if (!folder)
        return ergo_fail_errno(err, "list", path);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream.
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            ERGO_PUSH(arena, out, ergo_arena_text(arena, entry->d_name, strlen(entry->d_name)));
    closedir(folder);
    return ERGO_OK;
}

ergo_status ergo_place_list(const ergo_places *places, ergo_arena *arena, const char *folder,
                            ergo_entry_names *out, ergo_error *err)
{
    *out = (ergo_entry_names){0};
    if (!places->files)
        ERGO_TRY(list_disk(arena, folder, out, err));
    ergo_names seen = {0};
    for (size_t i = 0; places->files && i < places->count; i++) {
        const char *rest = within(&places->files[i], folder);
        const size_t size = rest ? strcspn(rest, "/") : 0;
        if (size && ergo_names_add(arena, &seen, rest, size) == out->count)
            ERGO_PUSH(arena, out, ergo_arena_text(arena, rest, size));
    }
    if (out->count)
        qsort(out->items, out->count, sizeof *out->items, compare_names);
    return ergo_arena_check(arena, err);
}

ergo_status ergo_place_fetch(const ergo_places *places, ergo_source *source, ergo_error *err)
{
    const ergo_given_file *file = given_file(places, source->path);
    if (places->files && !file)
        return ergo_fail(err, ERGO_INVALID, "there is no file %s among those given",
                         plain_path(source->path));
    if (file) {
        source->path = plain_path(source->path);
        source->bytes = file->size ? file->bytes : "";
        source->size = file->size;
    }
    return ERGO_OK;
}
