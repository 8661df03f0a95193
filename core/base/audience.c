#include "core/base/audience.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Those who get past one file or folder, which lets its group and others do what `mode` says. */
static void pass(ergo_audience *audience, const char *path, mode_t mode, gid_t group)
{
    /* With an access list, the mode no longer says who is let in. */
    if (getxattr(path, "system.posix_acl_access", NULL, 0) > 0)
        mode = 0;
    const mode_t others = mode & (mode >> 3) & S_IRWXO;
    if (!audience->has_group && (mode & S_IRWXG) != others << 3)
        *audience = (ergo_audience){audience->mode, true, group};
    const bool same_group = audience->has_group && audience->group == group;
    audience->mode &= S_IRWXU | (same_group ? mode & S_IRWXG : others << 3) | others;
}

static bool is_inside(const char *path, const char *folder)
{
    const size_t size = strlen(folder);
    return strncmp(path, folder, size) == 0 && (!path[size] || path[size] == '/');
}

void ergo_audience_narrow(ergo_audience *audience, const char *source, const struct stat *state,
                          const char *output)
{
    pass(audience, source, state->st_mode, state->st_gid);
    char folder[PATH_MAX], home[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", output);
    if (!realpath(dirname(folder), home)) // NOLINT(concurrency-mt-unsafe): glibc's is safe.
        *home = '\0';
    if (!realpath(source, folder))
        return;
    for (char *slash; (slash = strrchr(folder, '/')) && slash != folder;) {
        *slash = '\0';
        struct stat gate;
        if (is_inside(home, folder) || stat(folder, &gate) != 0)
            break;
        pass(audience, folder,
             (gate.st_mode & S_IXGRP ? S_IRWXG : 0) | (gate.st_mode & S_IXOTH ? S_IRWXO : 0),
             gate.st_gid);
    }
}

void ergo_audience_admit(ergo_audience audience, int descriptor)
{
    if (audience.has_group && fchown(descriptor, (uid_t)-1, audience.group) != 0)
        audience.mode &= S_IRWXU | (audience.mode & S_IRWXO) << 3 | S_IRWXO;
    const mode_t mask = umask(S_IRWXG | S_IRWXO); /* It can be read only by setting it. */
    umask(mask);
    fchmod(descriptor, audience.mode & ~mask);
}
