/* Plain attention on tensor cores, for heads of width D = 32 or 64, after Dao 2023,
 * "FlashAttention-2". It stands in for cuDNN, and reads a shared prefix where it lies.
 *
 * A block has a segment (x), a head (y) and 64 queries at a time (z), 16 to a warp. Keys and values
 * pass through shared memory 64 at a time. Scores stay in registers, in the layout that
 * multiply_add() describes: lane 4g + t has parts of rows g and g + 8, so a row's maximum and sum
 * take two shuffles. Shared memory: 2 × 64 rows of D + 8 elements; the 8 spread rows over banks. */
#ifndef ERGO_KERNELS_CUDA_FLASH_CUH
#define ERGO_KERNELS_CUDA_FLASH_CUH

#include "kernels/cuda/vector.cuh"

template <typename T, unsigned D> struct flash_warp {
    static constexpr unsigned TILE = ERGO_CUDA_TILE, PITCH = D + ERGO_CUDA_VECTOR;

    uint32_t q[D / 16][4];
    float scores[TILE / 8][4], out[D / 8][4] = {};
    float most[2] = {-INFINITY, -INFINITY}, total[2] = {}; /* `total` is this lane's part. */

    /* `rows` points at the warp's first query. Those from `count` on are zeros. */
    __device__ void read_queries(const T *rows, size_t stride, unsigned count)
    {
#pragma unroll
        for (unsigned i = 0; i < D / 4; i++) {
            const unsigned row = lane() / 4 + i % 2 * 8, column = i / 2 * 8 + lane() % 4 * 2;
            q[i / 4][i % 4] = row < count ? fetch<2>(rows + row * stride + column) : 0;
        }
    }

    /* In powers of two, and -∞ from key `count` on. */
    __device__ void score(const T *keys, unsigned count)
    {
        constexpr float SCALE = 1.44269504f * (D == 64 ? 0.125f : 0.17677670f); /* log₂e / √D */
#pragma unroll
        for (unsigned j = 0; j < TILE / 8; j++) {
            float sums[4] = {};
#pragma unroll
            for (unsigned c = 0; c < D / 32; c++) {
                uint32_t b[4];
                load_matrices<false>(b,
                                     keys + (j * 8 + lane() % 8) * PITCH + c * 32 + lane() / 8 * 8);
                multiply_add<T>(sums, q[2 * c], b[0], b[1]);
                multiply_add<T>(sums, q[2 * c + 1], b[2], b[3]);
            }
#pragma unroll
            for (unsigned i = 0; i < 4; i++)
                scores[j][i] = j * 8 + lane() % 4 * 2 + i % 2 < count ? sums[i] * SCALE : -INFINITY;
        }
    }

    /* Turn scores into weights under the new maximum, and bring the sums so far under it too. */
    __device__ void weigh()
    {
#pragma unroll
        for (unsigned r = 0; r < 2; r++) {
            float top = most[r];
#pragma unroll
            for (unsigned j = 0; j < TILE / 8; j++)
                top = fmaxf(top, fmaxf(scores[j][2 * r], scores[j][2 * r + 1]));
            top = max_lanes<4>(top);
            const float fade = exp2f(most[r] - top);
            most[r] = top;
            total[r] *= fade;
#pragma unroll
            for (unsigned i = 0; i < D / 4; i++)
                out[i / 2][2 * r + i % 2] *= fade;
#pragma unroll
            for (unsigned i = 0; i < TILE / 4; i++) {
                float &weight = scores[i / 2][2 * r + i % 2];
                total[r] += weight = exp2f(weight - top);
            }
        }
    }

    __device__ void mix(const T *values)
    {
#pragma unroll
        for (unsigned j = 0; j < TILE / 16; j++) {
            uint32_t weights[4];
#pragma unroll
            for (unsigned i = 0; i < 4; i++) {
                const float(&from)[4] = scores[2 * j + i / 2];
                weights[i] = narrowed<T>(floats<2>{{from[i % 2 * 2], from[i % 2 * 2 + 1]}});
            }
#pragma unroll
            for (unsigned c = 0; c < D / 16; c++) {
                uint32_t b[4];
                load_matrices<true>(b, values + (j * 16 + lane() % 16) * PITCH + c * 16 +
                                           lane() / 16 * 8);
                multiply_add<T>(out[2 * c], weights, b[0], b[1]);
                multiply_add<T>(out[2 * c + 1], weights, b[2], b[3]);
            }
        }
    }

    __device__ void write(T *rows, size_t stride, unsigned count)
    {
#pragma unroll
        for (unsigned r = 0; r < 2; r++) {
            const float share = 1 / sum_lanes<4>(total[r]);
            const unsigned row = lane() / 4 + r * 8;
#pragma unroll
            for (unsigned c = 0; c < D / 8; c++)
                if (row < count)
                    store(rows + row * stride + c * 8 + lane() % 4 * 2,
                          floats<2>{{out[c][2 * r] * share, out[c][2 * r + 1] * share}});
        }
    }
};

/* The block fills a tile with the segment's keys or values from `first` on, and then zeros. */
template <typename T, unsigned D>
__device__ inline void fill_tile(T *tile, ergo_cuda_matrix from, const ergo_segment &segment,
                                 unsigned first)
{
    constexpr unsigned V = ERGO_CUDA_VECTOR, EACH = ERGO_CUDA_TILE * D / V / ERGO_CUDA_THREADS;
    constexpr unsigned ROWS_APART = ERGO_CUDA_TILE / EACH;
    const unsigned row = threadIdx.x / (D / V), column = threadIdx.x % (D / V) * V;
    words<T, V> held[EACH] = {}; /* All loads are under way before the first store. */
#pragma unroll
    for (unsigned i = 0; i < EACH; i++) {
        const unsigned key = first + row + i * ROWS_APART;
        if (key < segment.prefix.count + segment.keys.count)
            held[i] = fetch<V>(row_of<T>(from, key_row(segment, key)) + blockIdx.y * D + column);
    }
#pragma unroll
    for (unsigned i = 0; i < EACH; i++)
        put<V>(tile + (row + i * ROWS_APART) * flash_warp<T, D>::PITCH + column, held[i]);
}

template <typename T, unsigned D> KERNEL flash(const ergo_cuda_args a)
{
    static_assert(D == 32 || D == 64, "see SCALE");
    constexpr unsigned TILE = ERGO_CUDA_TILE;
    const ergo_segment segment = a.as.attention.segments[blockIdx.x];
    const unsigned n_queries = segment.queries.count;
    const unsigned n_keys = segment.prefix.count + segment.keys.count;
    T *keys = static_cast<T *>(shared_memory()), *values = keys + TILE * flash_warp<T, D>::PITCH;

    for (unsigned base = blockIdx.z * TILE; base < n_queries; base += gridDim.z * TILE) {
        const unsigned first = base + warp() * 16;
        const unsigned count = first < n_queries ? n_queries - first : 0;
        const size_t row = size_t{segment.queries.first} + first;
        flash_warp<T, D> mine;
        mine.read_queries(row_of<T>(a.in, row) + blockIdx.y * D, a.in.stride, count);
        for (unsigned key = 0; key < n_keys; key += TILE) {
            fill_tile<T, D>(keys, a.as.attention.k, segment, key);
            fill_tile<T, D>(values, a.as.attention.v, segment, key);
            __syncthreads();
            if (count) {
                mine.score(keys, n_keys - key);
                mine.weigh();
                mine.mix(values);
            }
            __syncthreads();
        }
        if (count)
            mine.write(row_of<T>(a.out, row) + blockIdx.y * D, a.out.stride, count);
    }
}

#endif
