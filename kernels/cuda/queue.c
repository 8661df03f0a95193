/* Recorded commands, and the CUDA graphs that replay them.
 *
 * One question is some 250 launches of a few microseconds each, which the host cannot issue as fast
 * as the GPU runs them. The networks pad their counts to a few sizes and keep what varies in
 * mirrors, so passes repeat their commands to the byte. A list of commands is launched one by one
 * when it is first met, which also lets the libraries load their code. The second time it is
 * captured, and from then on it is one launch. Nothing is assumed of the networks: a list that
 * differs in any byte is another list. */
#include <stdlib.h>
#include <string.h>

#include "kernels/cuda/backend.h"

enum { MAX_COMMANDS = 1024, MAX_GRAPHS = 256, LEAST_GRAPH_COMMANDS = 4 };

typedef struct {
    uint64_t hash, last_used;
    size_t count;
    ergo_cuda_command *commands; /* These two are NULL until it is met again. */
    cudaGraphExec_t graph;
} known_list;

struct ergo_cuda_queue {
    ergo_cuda_command commands[MAX_COMMANDS];
    size_t count, most_rows;
    known_list known[MAX_GRAPHS];
    uint64_t clock;
};

bool ergo_cuda_queue_open(ergo_cuda *cuda)
{
    cuda->queue = calloc(1, sizeof *cuda->queue);
    return cuda->queue != NULL;
}

static void forget(known_list *list)
{
    if (list->graph)
        cudaGraphExecDestroy(list->graph); /* One that is running is freed when it ends. */
    free(list->commands);
    *list = (known_list){0};
}

void ergo_cuda_queue_close(ergo_cuda *cuda)
{
    for (size_t i = 0; cuda->queue && i < MAX_GRAPHS; i++)
        forget(&cuda->queue->known[i]);
    free(cuda->queue);
}

ergo_cuda_command *ergo_cuda_record(ergo_cuda *cuda, const char *name, size_t rows, size_t columns)
{
    struct ergo_cuda_queue *queue = cuda->queue;
    if (queue->count == MAX_COMMANDS)
        ergo_cuda_submit((ergo_backend *)cuda);
    ergo_cuda_command *command = memset(&queue->commands[queue->count++], 0, sizeof *command);
    command->name = name;
    command->rows = rows;
    command->columns = columns;
    queue->most_rows = rows > queue->most_rows ? rows : queue->most_rows;
    return command;
}

ergo_cuda_args *ergo_cuda_record_kernel(ergo_cuda *cuda, ergo_cuda_kernel_id id, bool vectors,
                                        ergo_tensor out, dim3 grid, size_t shared_bytes)
{
    static const char *const names[ERGO_CUDA_KERNELS] = {
        [ERGO_CUDA_IMPORT] = "import",  [ERGO_CUDA_EXPORT] = "export",
        [ERGO_CUDA_EMBED] = "embed",    [ERGO_CUDA_PRODUCT] = "slow-product",
        [ERGO_CUDA_BIAS] = "bias",      [ERGO_CUDA_BIAS_GELU] = "bias-gelu",
        [ERGO_CUDA_NORM] = "norm",      [ERGO_CUDA_COPY] = "copy",
        [ERGO_CUDA_POOL] = "pool",      [ERGO_CUDA_ADD] = "add",
        [ERGO_CUDA_BLEND] = "blend",    [ERGO_CUDA_ATTEND] = "attend",
        [ERGO_CUDA_FLASH_32] = "flash", [ERGO_CUDA_FLASH_64] = "flash",
        [ERGO_CUDA_PACK] = "pack",      [ERGO_CUDA_UNPACK] = "unpack",
    };
    ergo_cuda_command *command = ergo_cuda_record(cuda, names[id], out.rows, out.columns);
    command->kind = ERGO_CUDA_RUN_KERNEL;
    command->kernel = ergo_cuda_kernel(id, cuda->type, vectors);
    command->grid = grid;
    command->shared_bytes = (unsigned)shared_bytes;
    command->args.out = ergo_cuda_matrix_of(cuda, out);
    command->args.rows = out.rows;
    command->args.columns = out.columns;
    return &command->args;
}

static void launch(ergo_cuda *cuda, ergo_cuda_command *command)
{
    void *args = &command->args;
    if (command->kind == ERGO_CUDA_RUN_PRODUCT)
        ergo_cuda_matmul_run(cuda, &command->product);
    else if (command->kind == ERGO_CUDA_RUN_SDPA)
        ergo_cuda_sdpa_run(cuda, command->plan);
    else
        ergo_cuda_check(cuda,
                        cudaLaunchKernel(command->kernel, command->grid,
                                         (dim3){ERGO_CUDA_THREADS, 1, 1}, &args,
                                         command->shared_bytes, cuda->stream),
                        command->name);
}

static void launch_each(ergo_cuda *cuda)
{
    for (size_t i = 0; i < cuda->queue->count && !cuda->fault; i++) {
        ergo_cuda_command *command = &cuda->queue->commands[i];
        if (cuda->switches & ERGO_CUDA_TRACE)
            ergo_cuda_log(cuda, "%s %zu x %zu", command->name, command->rows, command->columns);
        ergo_cuda_profile_begin(cuda);
        launch(cuda, command);
        ergo_cuda_profile_end(cuda, command);
        if (cuda->switches & ERGO_CUDA_SYNC)
            ergo_cuda_check(cuda, cudaStreamSynchronize(cuda->stream), command->name);
    }
}

/* Capturing runs nothing, so when it fails the commands can still be launched one by one. */
static void capture(ergo_cuda *cuda, known_list *list)
{
    const size_t bytes = list->count * sizeof *list->commands;
    list->commands = malloc(bytes);
    if (!list->commands)
        return;
    memcpy(list->commands, cuda->queue->commands, bytes);
    cudaGraph_t graph = NULL;
    /* Thread-local, since other workers go on waiting for their own streams meanwhile. */
    if (ergo_cuda_check(cuda,
                        cudaStreamBeginCapture(cuda->stream, cudaStreamCaptureModeThreadLocal),
                        "starting a capture")) {
        for (size_t i = 0; i < list->count && !cuda->fault; i++)
            launch(cuda, &list->commands[i]);
        ergo_cuda_check(cuda, cudaStreamEndCapture(cuda->stream, &graph), "ending a capture");
    }
    cudaGraphExec_t made;
    if (!cuda->fault &&
        ergo_cuda_check(cuda, cudaGraphInstantiate(&made, graph, 0), "making a graph"))
        list->graph = made;
    if (graph)
        cudaGraphDestroy(graph);
    if (cuda->fault == ERGO_FAULT_FATAL) {
        ergo_cuda_log(cuda, "warning: CUDA graphs are off from now on: %s", cuda->why);
        cuda->switches |= ERGO_CUDA_NO_GRAPHS;
    }
    if (cuda->fault)
        forget(list);
    cuda->fault = ERGO_FAULT_NONE;
    cudaGetLastError();
}

/* The graph of the recorded commands, or NULL. A new list takes the place of the stalest. */
static cudaGraphExec_t find_graph(ergo_cuda *cuda)
{
    struct ergo_cuda_queue *queue = cuda->queue;
    const size_t bytes = queue->count * sizeof *queue->commands;
    const uint64_t hash = ergo_cuda_hash(queue->commands, bytes);
    known_list *stalest = queue->known;
    for (known_list *list = queue->known; list < queue->known + MAX_GRAPHS; list++) {
        if (list->hash == hash && list->count == queue->count &&
            (!list->commands || memcmp((char *)list->commands, queue->commands, bytes) == 0)) {
            list->last_used = ++queue->clock;
            if (!list->commands)
                capture(cuda, list);
            return list->graph;
        }
        stalest = list->last_used < stalest->last_used ? list : stalest;
    }
    forget(stalest);
    *stalest = (known_list){.hash = hash, .last_used = ++queue->clock, .count = queue->count};
    return NULL;
}

void ergo_cuda_submit(ergo_backend *backend)
{
    ergo_cuda *cuda = (ergo_cuda *)backend;
    struct ergo_cuda_queue *queue = cuda->queue;
    if (queue->count && ergo_cuda_enter(cuda)) {
        const bool is_short = queue->most_rows <= ERGO_CUDA_SHORT_ROWS;
        const bool worth_a_graph = is_short && queue->count >= LEAST_GRAPH_COMMANDS &&
                                   !(cuda->switches & ERGO_CUDA_NO_GRAPHS);
        cudaGraphExec_t graph = worth_a_graph ? find_graph(cuda) : NULL;
        if (graph && cuda->switches & ERGO_CUDA_TRACE)
            ergo_cuda_log(cuda, "graph of %zu commands", queue->count);
        if (graph)
            ergo_cuda_check(cuda, cudaGraphLaunch(graph, cuda->stream), "launching a graph");
        else
            launch_each(cuda);
        cuda->busy_for_long |= !is_short;
    }
    queue->count = queue->most_rows = 0;
}
