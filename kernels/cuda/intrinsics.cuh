/* All that the kernels need beyond CUDA C++: shared memory and two tensor-core instructions. */
#ifndef ERGO_KERNELS_CUDA_INTRINSICS_CUH
#define ERGO_KERNELS_CUDA_INTRINSICS_CUH

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdint.h>

/* As many bytes as the launch asked for. */
__device__ inline void *shared_memory()
{
    extern __shared__ uint4 shared_words[];
    return shared_words;
}

/* ldmatrix: a warp loads four 8 × 8 matrices of 16-bit values from shared memory. Lane 8m + r
 * points at row r of matrix m. Lane 4g + t gets, in out[m], elements 2t and 2t + 1 of that
 * matrix's row g, or of its column g if TRANSPOSED. */
template <bool TRANSPOSED> __device__ inline void load_matrices(uint32_t (&out)[4], const void *row)
{
    const uint32_t address = (uint32_t)__cvta_generic_to_shared(row);
    if constexpr (TRANSPOSED)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3])
                     : "r"(address)
                     : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3])
                     : "r"(address)
                     : "memory");
}

/* mma.m16n8k16: c [16, 8] += a [16, 16] · b [16, 8], across a warp. Lane 4g + t holds pairs:
 *     a[0]  row g, columns 2t…        a[1]  row g + 8, columns 2t…
 *     a[2]  row g, columns 2t + 8…    a[3]  row g + 8, columns 2t + 8…
 *     b0    column g, rows 2t…        b1    column g, rows 2t + 8…
 *     c[0], c[1]  row g, columns 2t…  c[2], c[3]  row g + 8, columns 2t… */
template <typename T>
__device__ void multiply_add(float (&c)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1);

#define ERGO_MMA_16(type)                                               \
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." type "." type \
                 ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "  \
                 "{%0, %1, %2, %3};"                                    \
                 : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])       \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1))

template <>
__device__ inline void multiply_add<__half>(float (&c)[4], const uint32_t (&a)[4], uint32_t b0,
                                            uint32_t b1)
{
#if __CUDA_ARCH__ >= 800
    ERGO_MMA_16("f16");
#else /* Turing has half the depth. */
#pragma unroll
    for (int i = 0; i < 2; i++)
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                     "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                     : "r"(a[2 * i]), "r"(a[2 * i + 1]), "r"(i ? b1 : b0));
#endif
}

template <>
__device__ inline void multiply_add<__nv_bfloat16>(float (&c)[4], const uint32_t (&a)[4],
                                                   uint32_t b0, uint32_t b1)
{
#if __CUDA_ARCH__ >= 800
    ERGO_MMA_16("bf16");
#else /* The back end does not open in bf16 there. */
    (void)c, (void)a, (void)b0, (void)b1;
    __trap();
#endif
}

#endif
