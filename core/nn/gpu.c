#include "core/nn/gpu.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"

static const char library_name[] = "libergo_cuda.so";

/* `path` has room for PATH_MAX bytes and the name. */
static bool locate(char *path)
{
    Dl_info symbol;
    void *map = NULL;
    dladdr1(library_name, &symbol, &map, RTLD_DL_LINKMAP);
    const char *holder = map ? ((struct link_map *)map)->l_name : ""; /* Empty for the program. */
    if (!realpath(*holder ? holder : "/proc/self/exe", path))
        return false;
    memcpy(strrchr(path, '/') + 1, library_name, sizeof library_name);
    return true;
}

ergo_status ergo_gpu_find(const ergo_ops **out, ergo_error *err)
{
    char path[PATH_MAX + sizeof library_name];
    const bool located = locate(path);
    if (!located || !ergo_is_file(path))
        return ergo_fail(err, ERGO_IO, "there is no CUDA back end at %s (`make cuda` builds it)",
                         located ? path : library_name);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, "ergo_cuda_ops") : NULL;
    if (!symbol) // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the text for each thread.
        return ergo_fail(err, ERGO_DEVICE, "the CUDA back end does not load (%s)", dlerror());
    __typeof__(ergo_cuda_ops) *get;
    memcpy(&get, &symbol, sizeof symbol);
    *out = get(ERGO_OPS_VERSION);
    if (!*out)
        return ergo_fail(err, ERGO_DEVICE, "%s is of another version (`make cuda` rebuilds it)",
                         path);
    return ERGO_OK;
}
