/* One block at a time, with a fiber for each thread.
 *
 * A warp runs as far as the block's next barrier before another warp starts, and a lane as far as
 * the next point where its warp must meet. Both orders turn round from block to block. So a missing
 * barrier lets some thread read too early or too late, and the result is wrong.
 * This file is built without sanitizers, which do not follow a change of stack. */
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "tests/cuda/emulator/emulator.h"

enum { WARP = 32, MAX_THREADS = 256, STACK_BYTES = 96 << 10 };

typedef enum { RUNNABLE, AT_WARP, AT_BLOCK, ENDED } state;

typedef struct {
    void *place[5]; /* For __builtin_setjmp(), which unlike swapcontext() makes no system call. */
    state state;
    unsigned meetings;
    bool started;
} fiber;

uint3 threadIdx, blockIdx, blockDim, gridDim;
void *emulator_shared;

static fiber fibers[MAX_THREADS], scheduler;
static _Alignas(64) char stacks[MAX_THREADS][STACK_BYTES];
/* Two sets, as a lane may come to the next meeting before the others have read this one. */
static _Alignas(8) char shares[MAX_THREADS / WARP][2][WARP * EMULATOR_SHARE_BYTES];
static emulator_kernel *running;
static const ergo_cuda_args *arguments;

/* The two built-ins may not meet in one function. */
static __attribute__((noinline)) void jump(fiber *to)
{
    __builtin_longjmp(to->place, 1);
}

static void change(fiber *from, fiber *to)
{
    if (!__builtin_setjmp(from->place))
        jump(to);
}

static void stop_at(state point)
{
    fiber *self = &fibers[threadIdx.x];
    self->state = point;
    change(self, &scheduler);
}

static void live(void)
{
    for (;;) {
        running(*arguments);
        stop_at(ENDED);
    }
}

static void start(unsigned thread)
{
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stacks[thread], .ss_size = STACK_BYTES};
    makecontext(&context, live, 0);
    fibers[thread].started = true;
    if (!__builtin_setjmp(scheduler.place))
        setcontext(&context);
}

void emulator_sync_block(void)
{
    stop_at(AT_BLOCK);
}

void emulator_sync_warp(void)
{
    fibers[threadIdx.x].meetings++;
    stop_at(AT_WARP);
}

void *emulator_shares(void)
{
    return shares[threadIdx.x / WARP][fibers[threadIdx.x].meetings % 2];
}

/* Returns where the whole warp has stopped. */
static state run_warp(unsigned first, bool backwards)
{
    do {
        for (unsigned i = 0; i < WARP; i++) {
            threadIdx.x = first + (backwards ? WARP - 1 - i : i);
            if (fibers[threadIdx.x].started)
                change(&scheduler, &fibers[threadIdx.x]);
            else
                start(threadIdx.x);
        }
        for (unsigned i = 1; i < WARP; i++)
            if (fibers[first + i].state != fibers[first].state)
                emulator_refuse("only some lanes of a warp reach a shuffle or a barrier");
    } while (fibers[first].state == AT_WARP);
    return fibers[first].state;
}

static void run_block(bool backwards)
{
    const unsigned warps = blockDim.x / WARP;
    for (state reached = AT_BLOCK; reached != ENDED;)
        for (unsigned i = 0; i < warps; i++) {
            const state here = run_warp((backwards ? warps - 1 - i : i) * WARP, backwards);
            if (i && here != reached)
                emulator_refuse("only some warps of a block reach a barrier");
            reached = here;
        }
}

void emulator_run(emulator_kernel *kernel, const ergo_cuda_args *args, dim3 grid, unsigned threads,
                  size_t shared_bytes)
{
    static unsigned turn;
    REQUIRE(threads % WARP == 0 && threads <= MAX_THREADS);
    running = kernel;
    arguments = args;
    gridDim = (uint3){grid.x, grid.y, grid.z};
    blockDim = (uint3){threads, 1, 1};
    emulator_shared = shared_bytes ? malloc(shared_bytes) : NULL;
    const size_t blocks = (size_t)grid.x * grid.y * grid.z;
    const bool backwards = ++turn % 2;
    for (size_t i = 0; i < blocks; i++) {
        const size_t block = backwards ? blocks - 1 - i : i;
        blockIdx = (uint3){(unsigned)(block % grid.x), (unsigned)(block / grid.x % grid.y),
                           (unsigned)(block / grid.x / grid.y)};
        if (emulator_shared)
            memset(emulator_shared, 0xff, shared_bytes);
        run_block((i + turn / 2) % 2);
    }
    free(emulator_shared);
}
