/* Attention in general: any width of head, a bias, and maps. It serves the graph transformers,
 * whose segments have a few dozen rows.
 *
 * A block takes one query at a time, of the segment blockIdx.x. It keeps the scores of as many
 * heads as fit in shared memory (`room` floats), so the maps are averaged without atomics, and a
 * result never varies from run to run. */
#ifndef ERGO_KERNELS_CUDA_ATTENTION_CUH
#define ERGO_KERNELS_CUDA_ATTENTION_CUH

#include "kernels/cuda/vector.cuh"

template <int V, typename T> __device__ inline float dot(const T *a, const T *b, unsigned count)
{
    float sum = 0;
#pragma unroll 4
    for (unsigned c = 0; c < count; c += V) {
        const floats<V> x = load<V>(a + c), y = load<V>(b + c);
        for (int i = 0; i < V; i++)
            sum += x.at[i] * y.at[i];
    }
    return sum;
}

/* In place, by one warp. */
__device__ inline void softmax(float *scores, unsigned count)
{
    float most = -INFINITY, total = 0;
    for (unsigned i = lane(); i < count; i += WARP)
        most = fmaxf(most, scores[i]);
    most = max_lanes(most);
    for (unsigned i = lane(); i < count; i += WARP)
        total += scores[i] = expf(scores[i] - most);
    total = sum_lanes(total);
    for (unsigned i = lane(); i < count; i += WARP)
        scores[i] /= total;
}

/* One query, and the heads [first, first + heads). */
template <typename T, int V>
__device__ inline void attend_heads(const ergo_cuda_args &a, const ergo_segment &segment,
                                    unsigned query, unsigned first, unsigned heads)
{
    const auto &it = a.as.attention;
    const unsigned width = static_cast<unsigned>(a.columns) / static_cast<unsigned>(it.heads);
    const unsigned keys = segment.prefix.count + segment.keys.count;
    const size_t row = segment.queries.first + query, cell = segment.cells + size_t{query} * keys;
    const float scale = 1 / sqrtf(static_cast<float>(width));
    float *scores = static_cast<float *>(shared_memory()); /* [heads, keys] */

    for (unsigned i = threadIdx.x; i < heads * keys; i += blockDim.x) {
        const unsigned column = (first + i / keys) * width, key = i % keys;
        const float product = dot<V>(row_of<T>(a.in, row) + column,
                                     row_of<T>(it.k, key_row(segment, key)) + column, width);
        scores[i] = product * scale + (it.bias ? it.bias[cell + key] : 0.0f);
    }
    __syncthreads();
    for (unsigned h = warp(); h < heads; h += WARPS)
        softmax(scores + h * keys, keys);
    __syncthreads();
    for (unsigned key = threadIdx.x; it.maps && key < keys; key += blockDim.x) {
        float sum = 0;
        for (unsigned h = 0; h < heads; h++)
            sum += scores[h * keys + key];
        it.maps[cell + key] =
            (first ? it.maps[cell + key] : 0.0f) + sum / static_cast<float>(it.heads);
    }
    for (unsigned c = threadIdx.x; c < heads * width; c += blockDim.x) {
        const float *weights = scores + c / width * keys;
        const unsigned column = first * width + c;
        float sum = 0;
#pragma unroll 8
        for (unsigned key = 0; key < keys; key++)
            sum +=
                weights[key] * static_cast<float>(row_of<T>(it.v, key_row(segment, key))[column]);
        row_of<T>(a.out, row)[column] = T(sum);
    }
    __syncthreads();
}

/* Left to itself, the compiler spills registers to fit more blocks. */
template <typename T, int V>
__global__ __launch_bounds__(ERGO_CUDA_THREADS, 8) void attend(const ergo_cuda_args a)
{
    const ergo_segment segment = a.as.attention.segments[blockIdx.x];
    const unsigned heads = static_cast<unsigned>(a.as.attention.heads);
    const unsigned room = static_cast<unsigned>(a.as.attention.room);
    for (unsigned query = blockIdx.y; query < segment.queries.count; query += gridDim.y) {
        const unsigned fit = room / (segment.prefix.count + segment.keys.count);
        for (unsigned first = 0; first < heads; first += fit)
            attend_heads<T, V>(a, segment, query, first, heads - first < fit ? heads - first : fit);
    }
}

#endif
