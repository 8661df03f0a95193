/* The real cuDNN, with no GPU: it must have an engine for every graph that the back end builds.
 * This catches a graph that is not supported. It says nothing of offsets or numbers. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include "core/base/error.h"
#include "kernels/cuda/sdpa_graph.h"

typedef struct {
    const char *name;
    int version, processors, shared_bytes, cache_bytes, clock_khz, memory_khz;
} gpu;

static gpu h100 = {"NVIDIA H100 80GB HBM3", 900, 132, 232448, 52428800, 1980000, 2619000};
static gpu a100 = {"NVIDIA A100-SXM4-80GB", 800, 108, 166912, 41943040, 1410000, 1593000};

static int describe(void **state)
{
    const gpu *it = *state;
    char json[1024];
    snprintf(json, sizeof json,
             "{\"deviceName\": \"%s\", \"deviceVer\": %d, \"multiProcessorCount\": %d, "
             "\"maxSharedMemoryPerBlockOptin\": %d, \"l2CacheSize\": %d, \"smClockRateKHz\": %d, "
             "\"memClockRateKHz\": %d, \"totalGlobalMem\": 85029158912, \"driverVer\": 13000, "
             "\"cudaDeviceId\": 0, \"pciDeviceId\": 0, \"isTccDriver\": 0, \"warpSize\": 32, "
             "\"supportCoopLaunch\": 1, \"maxGridSize\": [2147483647, 65535, 65535], "
             "\"maxBlockSize\": [1024, 1024, 64], \"maxThreadsPerBlock\": 1024, "
             "\"maxThreadsPerSM\": 2048, \"maxCtasPerSM\": 32, \"regsPerBlock\": 65536, "
             "\"maxRegistersPerSM\": 65536, \"maxSharedMemoryPerBlock\": 49152, "
             "\"reservedSharedMemoryPerBlock\": 1024, \"memoryBusWidth\": 5120, "
             "\"oversizedSharedMemoryPerBlock\": 0}",
             it->name, it->version, it->processors, it->shared_bytes, it->cache_bytes,
             it->clock_khz, it->memory_khz);
    return cudnnBackendCreateDescriptor(CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR, state) ||
           cudnnBackendSetAttribute(*state, CUDNN_ATTR_DEVICEPROP_JSON_REPRESENTATION,
                                    CUDNN_TYPE_CHAR, (int64_t)strlen(json), json) ||
           cudnnBackendFinalize(*state);
}

static int forget(void **state)
{
    return (int)cudnnBackendDestroyDescriptor(*state);
}

static cudnnStatus_t search(void *properties, ergo_sdpa_shape shape)
{
    ergo_sdpa_graph graph;
    const ergo_sdpa_target target = {.properties = properties, .search_only = true};
    const cudnnStatus_t status = ergo_sdpa_graph_build(&shape, &target, &graph);
    ergo_sdpa_graph_free(&graph);
    return status;
}

static void every_graph_has_an_engine(void **state)
{
    static const size_t encoders[][2] = {{12, 64}, {16, 64}, {12, 32}}; /* Base, large, MiniLM. */
    for (ergo_dtype type = ERGO_F16; type <= ERGO_BF16; type++)
        for (size_t e = 0; e < ERGO_COUNT(encoders); e++)
            for (size_t size = 0; size < ERGO_SDPA_SIZES; size++) {
                const ergo_sdpa_shape shape = {type, ergo_sdpa_sequences(size), encoders[e][0],
                                               encoders[e][1], 512};
                const cudnnStatus_t status = search(*state, shape);
                if (status)
                    fail_msg("type %d, %zu sequences, %zu heads of %zu: %s", (int)type,
                             shape.sequences, shape.heads, shape.head_width,
                             cudnnGetErrorString(status));
            }
}

static void heads_of_50_have_none(void **state)
{
    assert_int_not_equal(search(*state, (ergo_sdpa_shape){ERGO_F16, 8, 12, 50, 512}), 0);
}

/* NVRTC compiles the kernel, and only the last step may fail: loading it into the driver's stub. */
static void a_plan_compiles(void **state)
{
    ergo_sdpa_graph graph;
    const cudnnStatus_t status =
        ergo_sdpa_graph_build(&(ergo_sdpa_shape){ERGO_F16, 512, 12, 64, 512},
                              &(ergo_sdpa_target){.properties = *state}, &graph);
    ergo_sdpa_graph_free(&graph);
    if (status != CUDNN_STATUS_EXECUTION_FAILED_CUDA_DRIVER)
        assert_int_equal(status, CUDNN_STATUS_SUCCESS);
}

/* Binding does not look behind the pointers. */
static void the_arguments_bind(void **state)
{
    (void)state;
    static _Alignas(256) char room[9][256];
    const ergo_cuda_packed packed = {room[0],         room[1],         room[2],
                                     room[3],         (void *)room[4], (void *)room[5],
                                     (void *)room[6], (void *)room[7]};
    ergo_sdpa_graph graph = {0};
    assert_int_equal(ergo_sdpa_graph_bind(&graph, &packed, room[8]), 0);
    ergo_sdpa_graph_free(&graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        {"H100: every graph has an engine", every_graph_has_an_engine, describe, forget, &h100},
        {"A100: every graph has an engine", every_graph_has_an_engine, describe, forget, &a100},
        {"H100: heads of 50 have none", heads_of_50_have_none, describe, forget, &h100},
        {"A100: heads of 50 have none", heads_of_50_have_none, describe, forget, &a100},
        {"H100: a plan compiles", a_plan_compiles, describe, forget, &h100},
        cmocka_unit_test(the_arguments_bind),
    };
    print_message("cuDNN %zu\n", cudnnGetVersion());
    return cmocka_run_group_tests(tests, NULL, NULL);
}
