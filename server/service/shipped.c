#include "server/service/shipped.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"

enum { MAX_FOLDERS_UP = 4 };

static const char *program_path(ergo_arena *arena)
{
    char path[PATH_MAX];
    return realpath("/proc/self/exe", path) ? ergo_arena_text(arena, path, strlen(path)) : "";
}

/* NULL unless the program is installed. Such a one must not look above itself, where a
 * container's volume at /models would pass for its own. */
static const char *installed_data(ergo_arena *arena, const char *program)
{
    static const char home[] = "/lib/ergo/ergo";
    const int prefix = (int)strlen(program) - (int)strlen(home);
    if (prefix < 0 || strcmp(program + prefix, home) != 0)
        return NULL;
    return ergo_arena_format(arena, "%.*s/share/ergo", prefix, program);
}

static const char *folder_or_null(const char *path)
{
    return ergo_is_folder(path) ? path : NULL;
}

static const char *find_folder(ergo_arena *arena, const char *relative)
{
    const char *program = program_path(arena), *data = installed_data(arena, program);
    if (data)
        return folder_or_null(ergo_arena_format(arena, "%s/%s", data, relative));
    const char *found = NULL, *slash = program + strlen(program);
    for (int up = 0; !found && up < MAX_FOLDERS_UP; up++) {
        slash = memrchr(program, '/', (size_t)(slash - program));
        if (!slash)
            break;
        found = folder_or_null(
            ergo_arena_format(arena, "%.*s/%s", (int)(slash - program), program, relative));
    }
    return found;
}

const char *ergo_shipped_find(ergo_arena *arena, const char *shelf, const char *name)
{
    return find_folder(arena, ergo_arena_format(arena, "%s/%s", shelf, name));
}

const char *ergo_shipped_place(ergo_arena *arena)
{
    const char *program = program_path(arena), *data = installed_data(arena, program);
    return data ? data : ergo_arena_format(arena, "a folder above %s", program);
}

static bool has_kind(const char *config_path, const char *kind)
{
    json_t *config;
    ergo_error ignored;
    if (ergo_file_read_json(config_path, &config, &ignored) != ERGO_OK)
        return false;
    const char *found = json_string_value(json_object_get(config, "kind"));
    const bool same = found && strcmp(found, kind) == 0;
    json_decref(config);
    return same;
}

ergo_shipped_names ergo_shipped_models(ergo_arena *arena, const char *kind)
{
    ergo_shipped_names names = {0};
    struct dirent **entries = NULL;
    const char *folder = find_folder(arena, "models");
    const int count = folder ? scandir(folder, &entries, NULL, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (*name != '.' &&
            has_kind(ergo_arena_format(arena, "%s/%s/config.json", folder, name), kind))
            ERGO_PUSH(arena, &names, ergo_arena_text(arena, name, strlen(name)));
        free(entries[i]);
    }
    free(entries);
    return names;
}
