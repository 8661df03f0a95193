/* ERGO_CUDA_DEBUG=profile: the GPU's time, by command and shape. Each command is timed alone
 * between two events, which adds a few microseconds to it. */
#include <stdlib.h>

#include "kernels/cuda/backend.h"

enum { MAX_LINES = 256 };

typedef struct {
    const char *name;
    size_t columns, depth;
    bool is_short;
    size_t calls, rows;
    double milliseconds;
} line;

struct ergo_cuda_profile {
    cudaEvent_t begin, end;
    line lines[MAX_LINES];
    size_t count;
};

bool ergo_cuda_profile_open(ergo_cuda *cuda)
{
    if (!(cuda->switches & ERGO_CUDA_PROFILE))
        return true;
    struct ergo_cuda_profile *profile = cuda->profile = calloc(1, sizeof *profile);
    return profile &&
           ergo_cuda_check(cuda, cudaEventCreateWithFlags(&profile->begin, 0), "making an event") &&
           ergo_cuda_check(cuda, cudaEventCreateWithFlags(&profile->end, 0), "making an event");
}

void ergo_cuda_profile_begin(ergo_cuda *cuda)
{
    if (cuda->profile)
        ergo_cuda_check(cuda, cudaEventRecord(cuda->profile->begin, cuda->stream), "profiling");
}

void ergo_cuda_profile_end(ergo_cuda *cuda, const ergo_cuda_command *command)
{
    struct ergo_cuda_profile *profile = cuda->profile;
    float milliseconds;
    if (!profile ||
        !ergo_cuda_check(cuda, cudaEventRecord(profile->end, cuda->stream), command->name) ||
        !ergo_cuda_check(cuda, cudaEventSynchronize(profile->end), command->name) ||
        !ergo_cuda_check(cuda, cudaEventElapsedTime(&milliseconds, profile->begin, profile->end),
                         "profiling"))
        return;
    const bool is_short = command->rows <= ERGO_CUDA_SHORT_ROWS;
    line *it = profile->lines, *const end = it + profile->count;
    while (it < end && (it->name != command->name || it->columns != command->columns ||
                        it->depth != command->depth || it->is_short != is_short))
        it++;
    if (it == profile->lines + MAX_LINES)
        return;
    profile->count += it == end;
    *it = (line){command->name,
                 command->columns,
                 command->depth,
                 is_short,
                 it->calls + 1,
                 it->rows + command->rows,
                 it->milliseconds + (double)milliseconds};
}

static int longest_first(const void *a, const void *b)
{
    const double x = ((const line *)a)->milliseconds, y = ((const line *)b)->milliseconds;
    return (x < y) - (x > y);
}

void ergo_cuda_profile_close(ergo_cuda *cuda)
{
    struct ergo_cuda_profile *profile = cuda->profile;
    if (!profile)
        return;
    qsort(profile->lines, profile->count, sizeof(line), longest_first);
    if (profile->count)
        ergo_cuda_log(cuda, "profile: %-12s %9s %8s %6s %8s %10s %9s", "command", "mean rows",
                      "columns", "depth", "calls", "total ms", "mean us");
    for (const line *it = profile->lines; it < profile->lines + profile->count; it++)
        ergo_cuda_log(cuda, "profile: %-12s %9zu %8zu %6zu %8zu %10.2f %9.1f", it->name,
                      it->rows / it->calls, it->columns, it->depth, it->calls, it->milliseconds,
                      1000 * it->milliseconds / (double)it->calls);
    if (profile->begin)
        cudaEventDestroy(profile->begin);
    if (profile->end)
        cudaEventDestroy(profile->end);
    free(profile);
}
