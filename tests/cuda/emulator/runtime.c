/* The CUDA runtime. Work runs at the last moment that CUDA allows: when its stream is waited for.
 *
 * Settings: gpus=N (1), sm=N (90), no-driver, megabytes=N for each GPU, no-graphs (instantiating
 * fails), fatal (a kernel faults, for good), and hold (waiting does not end, and is logged). */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tests/cuda/emulator/emulator.h"

enum { MAX_GPUS = 8, PINNED = -1, MOST_POISONED_BYTES = 4 << 20 };

typedef struct task {
    void (*run)(const void *payload);
    size_t bytes;
    struct task *next;
    _Alignas(16) char payload[];
} task;

typedef struct {
    task *first, *last;
} tasks;

struct CUgraph_st {
    tasks tasks;
};

struct CUgraphExec_st {
    tasks tasks;
    int device;
};

struct CUstream_st {
    tasks pending;
    cudaGraph_t capturing;
    int device;
};

struct CUevent_st {
    cudaStream_t stream;
    unsigned flags;
};

typedef struct block {
    char *start;
    size_t bytes;
    int device; /* Or PINNED. */
    struct block *next;
} block;

static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER,
                       run_lock = PTHREAD_MUTEX_INITIALIZER;
static block *blocks;
static _Atomic bool ruined[MAX_GPUS];
static _Thread_local int current;
static _Thread_local bool capturing; /* Then this thread may not allocate, free or wait. */

int emulator_device(void)
{
    return current;
}

static cudaError_t health(void)
{
    return ruined[current] ? cudaErrorIllegalAddress : cudaSuccess;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorIllegalAddress     ? "an illegal memory access was encountered"
           : error == cudaErrorMemoryAllocation ? "out of memory"
           : error == cudaErrorNoDevice         ? "no CUDA-capable device is detected"
                                                : "an emulated error";
}

cudaError_t cudaGetLastError(void)
{
    return health();
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = (int)emulator_setting("gpus", 1);
    if (emulator_setting("no-driver", 0))
        return cudaErrorInsufficientDriver;
    return *count ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    REQUIRE(device < emulator_setting("gpus", 1));
    const int sm = (int)emulator_setting("sm", 90);
    *prop = (struct cudaDeviceProp){.name = "an emulator", .major = sm / 10, .minor = sm % 10};
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    REQUIRE(device >= 0 && device < MAX_GPUS);
    current = device;
    return cudaSuccess;
}

static bool lies_in(const void *pointer, size_t bytes, int device)
{
    pthread_mutex_lock(&blocks_lock);
    const block *it = blocks;
    while (it && (it->device != device || (uintptr_t)pointer < (uintptr_t)it->start ||
                  (uintptr_t)pointer + bytes > (uintptr_t)it->start + it->bytes))
        it = it->next;
    pthread_mutex_unlock(&blocks_lock);
    return it != NULL;
}

bool emulator_on_device(const void *pointer, size_t bytes)
{
    return lies_in(pointer, bytes, current);
}

static cudaError_t allocate(void **out, size_t bytes, int device)
{
    REQUIRE(!capturing && bytes);
    if (health())
        return health();
    size_t total = bytes;
    pthread_mutex_lock(&blocks_lock);
    for (const block *it = blocks; it; it = it->next)
        total += it->device == device ? it->bytes : 0;
    const bool fits =
        device == PINNED || (long)(total >> 20) < emulator_setting("megabytes", 1 << 16);
    if (fits) {
        block *it = malloc(sizeof *it);
        REQUIRE(it && posix_memalign(out, 256, bytes) == 0);
        memset(*out, 0xff, bytes < MOST_POISONED_BYTES ? bytes : MOST_POISONED_BYTES);
        *it = (block){*out, bytes, device, blocks};
        blocks = it;
    }
    pthread_mutex_unlock(&blocks_lock);
    return fits ? cudaSuccess : cudaErrorMemoryAllocation;
}

static cudaError_t release(void *pointer, int device)
{
    if (!pointer)
        return cudaSuccess;
    pthread_mutex_lock(&blocks_lock);
    block **link = &blocks;
    while (*link && (*link)->start != pointer)
        link = &(*link)->next;
    block *it = *link;
    REQUIRE(!capturing && it && it->device == device);
    *link = it->next;
    pthread_mutex_unlock(&blocks_lock);
    free(pointer);
    free(it);
    return health();
}

/* The list keeps them from LeakSanitizer's sight. */
__attribute__((destructor)) static void check_for_leaks(void)
{
    if (blocks)
        emulator_refuse("%zu bytes of device or pinned memory were never freed", blocks->bytes);
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    return allocate(devPtr, size, current);
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags)
{
    REQUIRE(flags == cudaHostAllocDefault);
    return allocate(pHost, size, PINNED);
}

cudaError_t cudaFree(void *devPtr)
{
    return release(devPtr, current);
}

cudaError_t cudaFreeHost(void *ptr)
{
    return release(ptr, PINNED);
}

static void append(tasks *list, void (*run)(const void *), const void *payload, size_t bytes)
{
    task *it = malloc(sizeof *it + bytes);
    REQUIRE(it);
    *it = (task){run, bytes, NULL};
    memcpy(it->payload, payload, bytes);
    *(list->first ? &list->last->next : &list->first) = it;
    list->last = it;
}

static void append_all(tasks *list, const tasks *more)
{
    for (const task *it = more->first; it; it = it->next)
        append(list, it->run, it->payload, it->bytes);
}

static void empty(tasks *list, bool run)
{
    for (task *it; (it = list->first); free(it)) {
        list->first = it->next;
        if (run)
            it->run(it->payload);
    }
}

cudaError_t emulator_enqueue(cudaStream_t stream, void (*run)(const void *payload),
                             const void *payload, size_t bytes)
{
    REQUIRE(stream && stream->device == current);
    if (!health())
        append(stream->capturing ? &stream->capturing->tasks : &stream->pending, run, payload,
               bytes);
    return health();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    REQUIRE(flags == cudaStreamNonBlocking && (*pStream = calloc(1, sizeof **pStream)));
    (*pStream)->device = current;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    REQUIRE(!capturing && stream);
    if (!stream->pending.first)
        return health();
    for (bool told = false; emulator_setting("hold", 0); told = true) {
        if (!told)
            fprintf(stderr, "held: a stream of GPU %d\n", stream->device);
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    if (emulator_setting("fatal", 0))
        ruined[stream->device] = true;
    pthread_mutex_lock(&run_lock);
    empty(&stream->pending, !ruined[stream->device]);
    pthread_mutex_unlock(&run_lock);
    return ruined[stream->device] ? cudaErrorIllegalAddress : cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    REQUIRE(!stream->pending.first);
    free(stream);
    return health();
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    REQUIRE((*event = calloc(1, sizeof **event)));
    (*event)->flags = flags;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    REQUIRE(!stream->capturing && stream->device == current);
    event->stream = stream;
    return health();
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return cudaStreamSynchronize(event->stream);
}

/* There is no GPU time to tell. */
cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    REQUIRE(start->stream && end->stream &&
            !((start->flags | end->flags) & cudaEventDisableTiming));
    *ms = 0;
    return health();
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    free(event);
    return health();
}

typedef struct {
    void *to;
    const void *from; /* NULL to fill with `value`. */
    size_t bytes;
    int value;
} copying;

static void run_copy(const void *payload)
{
    const copying *it = payload;
    if (it->from)
        memcpy(it->to, it->from, it->bytes);
    else
        memset(it->to, it->value, it->bytes);
}

/* CUDA would take memory that is not pinned, but would make the host wait. */
cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    const bool up = kind == cudaMemcpyHostToDevice;
    REQUIRE(up || kind == cudaMemcpyDeviceToHost);
    REQUIRE(lies_in(up ? src : dst, count, PINNED) && lies_in(up ? dst : src, count, current));
    return emulator_enqueue(stream, run_copy, &(copying){dst, src, count, 0}, sizeof(copying));
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    REQUIRE(lies_in(devPtr, count, current));
    return emulator_enqueue(stream, run_copy, &(copying){devPtr, NULL, count, value},
                            sizeof(copying));
}

typedef struct {
    emulator_kernel *kernel;
    ergo_cuda_args args;
    dim3 grid;
    unsigned threads;
    size_t shared_bytes;
} launch;

static void run_launch(const void *payload)
{
    const launch *it = payload;
    emulator_run(it->kernel, &it->args, it->grid, it->threads, it->shared_bytes);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): CUDA's are our globals'.
cudaError_t cudaLaunchKernel(const void *func, dim3 grid, dim3 threads, void **args,
                             size_t sharedMem, cudaStream_t stream)
{
    REQUIRE(func && sharedMem <= 48 << 10 && threads.y == 1 && threads.z == 1);
    REQUIRE(grid.x && grid.x <= INT32_MAX && grid.y && grid.y <= 65535 && grid.z &&
            grid.z <= 65535);
    launch it = {NULL, *(const ergo_cuda_args *)args[0], grid, threads.x, sharedMem};
    memcpy(&it.kernel, &func, sizeof func);
    REQUIRE(emulator_on_device(it.args.out.data, 1));
    return emulator_enqueue(stream, run_launch, &it, sizeof it);
}

/* In the global mode, one worker's capture would fail when another waited. */
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    REQUIRE(!stream->capturing && mode == cudaStreamCaptureModeThreadLocal);
    if (health())
        return health();
    REQUIRE((stream->capturing = calloc(1, sizeof *stream->capturing)));
    capturing = true;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph)
{
    REQUIRE(capturing && stream->capturing);
    *pGraph = stream->capturing;
    stream->capturing = NULL;
    capturing = false;
    return health();
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                 unsigned long long flags)
{
    if (emulator_setting("no-graphs", 0))
        return cudaErrorNotSupported;
    REQUIRE(!flags && (*pGraphExec = calloc(1, sizeof **pGraphExec)));
    append_all(&(*pGraphExec)->tasks, &graph->tasks);
    (*pGraphExec)->device = current;
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream)
{
    REQUIRE(!stream->capturing && stream->device == current && graphExec->device == current);
    if (!health())
        append_all(&stream->pending, &graphExec->tasks);
    return health();
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    empty(&graph->tasks, false);
    free(graph);
    return health();
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec)
{
    empty(&graphExec->tasks, false);
    free(graphExec);
    return health();
}
