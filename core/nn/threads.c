#include "core/nn/threads.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/file.h"

static const char *read_text(ergo_arena *arena, const char *path)
{
    ergo_chars text;
    ergo_error ignored;
    return ergo_file_read(arena, path, 1 << 16, &text, &ignored) == ERGO_OK ? text.items : "";
}

/* Version 2 has "QUOTA PERIOD" in cpu.max, with "max" for none. Version 1 has two files, and -1. */
static size_t folder_cores(ergo_arena *arena, const char *folder)
{
    const char *limit = read_text(arena, ergo_arena_format(arena, "%s/cpu.max", folder));
    if (!*limit)
        limit = ergo_arena_format(
            arena, "%s %s",
            read_text(arena, ergo_arena_format(arena, "%s/cpu.cfs_quota_us", folder)),
            read_text(arena, ergo_arena_format(arena, "%s/cpu.cfs_period_us", folder)));
    char *rest;
    const long long quota = strtoll(limit, &rest, 10), period = strtoll(rest, NULL, 10);
    return quota > 0 && period > 0 ? (size_t)ERGO_MAX(quota / period, 1) : SIZE_MAX;
}

/* Every group above this one binds it too. A container sees only the top of the path. */
static size_t group_cores(ergo_arena *arena, const char *mount, const char *group, size_t length)
{
    size_t cores = SIZE_MAX;
    for (size_t end = 0; end <= length; end++)
        if (end == length || group[end] == '/') {
            const size_t here =
                folder_cores(arena, ergo_arena_format(arena, "%s%.*s", mount, (int)end, group));
            cores = ERGO_MIN(cores, here);
        }
    return cores;
}

size_t ergo_cgroup_cores(const char *membership, const char *root)
{
    ergo_arena arena = {0};
    size_t cores = SIZE_MAX;
    for (const char *line = read_text(&arena, membership); *line;) {
        const char *end = strchrnul(line, '\n'); /* ID:CONTROLLERS:GROUP */
        const char *names = memchr(line, ':', (size_t)(end - line));
        const char *group = names ? memchr(names + 1, ':', (size_t)(end - names - 1)) : NULL;
        line = *end ? end + 1 : end;
        if (!group)
            continue;
        const char *list = ergo_arena_format(&arena, ",%.*s,", (int)(group - names - 1), names + 1);
        const bool unified = group == names + 1;
        if (!unified && !strstr(list, ",cpu,"))
            continue;
        const char *mount = unified ? root : ergo_arena_format(&arena, "%s/cpu", root);
        const size_t here = group_cores(&arena, mount, group + 1, (size_t)(end - group - 1));
        cores = ERGO_MIN(cores, here);
    }
    ergo_arena_free(&arena);
    return cores;
}

size_t ergo_available_threads(void)
{
    cpu_set_t mask;
    const long visible = sched_getaffinity(0, sizeof mask, &mask) == 0
                             ? CPU_COUNT(&mask)
                             : sysconf(_SC_NPROCESSORS_ONLN);
    const size_t allowed = ergo_cgroup_cores("/proc/self/cgroup", "/sys/fs/cgroup");
    return visible > 1 ? ERGO_MIN((size_t)visible, allowed) : 1;
}
