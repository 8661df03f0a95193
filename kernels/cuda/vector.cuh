/* Moving V neighbouring elements of type T at once, and working on them as f32. */
#ifndef ERGO_KERNELS_CUDA_VECTOR_CUH
#define ERGO_KERNELS_CUDA_VECTOR_CUH

#include "kernels/cuda/args.h"
#include "kernels/cuda/intrinsics.cuh"

#define KERNEL __global__ __launch_bounds__(ERGO_CUDA_THREADS) void

constexpr unsigned WARP = ERGO_CUDA_WARP, WARPS = ERGO_CUDA_WARPS, ALL_LANES = 0xffffffff;

template <typename T, int V> struct alignas(sizeof(T) * V < 16 ? sizeof(T) * V : 16) elements {
    T at[V];
};

/* The plain words that carry them. The compiler would copy an array of halves one by one. */
template <size_t BYTES> struct carrier {
    using type = elements<uint4, BYTES / 16>;
};
template <> struct carrier<2> {
    using type = uint16_t;
};
template <> struct carrier<4> {
    using type = uint32_t;
};
template <typename T, int V> using words = typename carrier<sizeof(T) * V>::type;

template <int V, typename T> __device__ inline words<T, V> fetch(const T *from)
{
    return *reinterpret_cast<const words<T, V> *>(from);
}

template <int V, typename T> __device__ inline void put(T *to, words<T, V> value)
{
    *reinterpret_cast<words<T, V> *>(to) = value;
}

template <int V> struct floats {
    float at[V];

    __device__ floats &operator+=(const floats &other)
    {
#pragma unroll
        for (int i = 0; i < V; i++)
            at[i] += other.at[i];
        return *this;
    }
};

template <int V, typename T> __device__ inline floats<V> load(const T *from)
{
    const words<T, V> raw = fetch<V>(from);
    elements<T, V> narrow;
    memcpy(static_cast<void *>(&narrow), &raw, sizeof raw);
    floats<V> wide;
#pragma unroll
    for (int i = 0; i < V; i++)
        wide.at[i] = static_cast<float>(narrow.at[i]);
    return wide;
}

template <typename T, int V> __device__ inline words<T, V> narrowed(const floats<V> &wide)
{
    elements<T, V> narrow;
#pragma unroll
    for (int i = 0; i < V; i++)
        narrow.at[i] = T(wide.at[i]);
    words<T, V> raw;
    memcpy(&raw, &narrow, sizeof raw);
    return raw;
}

template <typename T, int V> __device__ inline void store(T *to, const floats<V> &wide)
{
    put<V>(to, narrowed<T>(wide));
}

template <typename T> __device__ inline T *row_of(ergo_cuda_matrix matrix, size_t row)
{
    return static_cast<T *>(matrix.data) + row * matrix.stride;
}

__device__ inline unsigned lane()
{
    return threadIdx.x % WARP;
}

__device__ inline unsigned warp()
{
    return threadIdx.x / WARP;
}

/* Over each group of LANES neighbouring lanes. All of a warp must call these together. */

template <unsigned LANES = WARP, typename N> __device__ inline N sum_lanes(N value)
{
#pragma unroll
    for (int step = LANES / 2; step; step /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, step);
    return value;
}

template <unsigned LANES = WARP> __device__ inline float max_lanes(float value)
{
#pragma unroll
    for (int step = LANES / 2; step; step /= 2)
        value = fmaxf(value, __shfl_xor_sync(ALL_LANES, value, step));
    return value;
}

/* The row of k and v that holds a segment's key number `i`. */
__device__ inline size_t key_row(const ergo_segment &segment, unsigned i)
{
    return i < segment.prefix.count ? segment.prefix.first + i
                                    : segment.keys.first + (i - segment.prefix.count);
}

#endif
