/* The back end's kernels as host C++, with CUDA's built-ins and kernels/cuda/intrinsics.cuh
 * replaced. The two instructions follow the PTX ISA's sections on ldmatrix and on the fragments of
 * mma.m16n8k16, element by element. */
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>
#include <string.h>

#include "tests/cuda/emulator/emulator.h"

#define ERGO_KERNELS_CUDA_INTRINSICS_CUH
#undef __launch_bounds__
#define __launch_bounds__(...)
#define __syncthreads emulator_sync_block
#define __syncwarp emulator_sync_warp

/* Wait until each lane has brought a value. Returns them all. */
template <typename T> static const T *share(const T &mine)
{
    static_assert(sizeof mine <= EMULATOR_SHARE_BYTES, "it must fit");
    T *all = static_cast<T *>(emulator_shares());
    all[threadIdx.x % 32] = mine;
    emulator_sync_warp();
    return all;
}

template <typename T> static T __shfl_xor_sync(unsigned lanes, T value, int mask)
{
    REQUIRE(lanes == 0xffffffff && mask < 32);
    return share(value)[threadIdx.x % 32 ^ static_cast<unsigned>(mask)];
}

static void *shared_memory()
{
    return emulator_shared;
}

template <bool TRANSPOSED> static void load_matrices(uint32_t (&out)[4], const void *row)
{
    REQUIRE(reinterpret_cast<uintptr_t>(row) % 16 == 0);
    const uint16_t *const *rows = share(static_cast<const uint16_t *>(row));
    const unsigned group = threadIdx.x % 32 >> 2, first = threadIdx.x % 4 * 2;
    for (unsigned m = 0; m < 4; m++) {
        const auto at = [&](unsigned i) -> uint32_t {
            return TRANSPOSED ? rows[8 * m + i][group] : rows[8 * m + group][i];
        };
        out[m] = at(first) | at(first + 1) << 16;
    }
}

template <typename T>
static void multiply_add(float (&c)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1)
{
    struct fragments {
        T a[8], b[4];
    } mine;
    const uint32_t registers[] = {a[0], a[1], a[2], a[3], b0, b1};
    memcpy(static_cast<void *>(&mine), registers, sizeof mine);
    const fragments *lanes = share(mine);
    for (unsigned i = 0; i < 4; i++) {
        const unsigned row = (threadIdx.x % 32 >> 2) + (i >= 2 ? 8 : 0);
        const unsigned column = threadIdx.x % 4 * 2 + (i & 1);
        for (unsigned k = 0; k < 16; k++) {
            const T x =
                lanes[row % 8 * 4 + k % 8 / 2].a[(k >= 8 ? 4 : 0) + (row >= 8 ? 2 : 0) + (k & 1)];
            const T y = lanes[column * 4 + k % 8 / 2].b[(k >= 8 ? 2 : 0) + (k & 1)];
            c[i] += static_cast<float>(x) * static_cast<float>(y);
        }
    }
}

#include "kernels/cuda/kernels.cu"

float emulator_read(ergo_dtype type, const void *values, size_t index)
{
    return type == ERGO_F16 ? static_cast<float>(static_cast<const __half *>(values)[index])
           : type == ERGO_BF16
               ? static_cast<float>(static_cast<const __nv_bfloat16 *>(values)[index])
               : static_cast<const float *>(values)[index];
}

void emulator_write(ergo_dtype type, void *values, size_t index, float value)
{
    if (type == ERGO_F16)
        static_cast<__half *>(values)[index] = value;
    else if (type == ERGO_BF16)
        static_cast<__nv_bfloat16 *>(values)[index] = value;
    else
        static_cast<float *>(values)[index] = value;
}
