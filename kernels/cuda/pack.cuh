/* From segments to the sequences that cuDNN takes, and back.
 *
 * A sequence has its segment's queries, and its prefix and keys side by side. A plan is for a fixed
 * number of sequences, and cuDNN before 9.25 does not promise to take an empty one. So those that
 * are left over get one row of zeros. A block has a sequence (x) and a share of its rows (y). */
#ifndef ERGO_KERNELS_CUDA_PACK_CUH
#define ERGO_KERNELS_CUDA_PACK_CUH

#include "kernels/cuda/vector.cuh"

/* Only bits are moved, so one kernel serves both 16-bit types. */
using bits16 = uint16_t;

struct sequence_size {
    unsigned queries, keys;
};

__device__ inline ergo_segment segment_or_none(const ergo_cuda_args &a, unsigned i)
{
    return i < a.as.attention.n_segments ? a.as.attention.segments[i] : ergo_segment{};
}

__device__ inline sequence_size size_of(const ergo_segment &segment)
{
    if (!segment.queries.count)
        return {1, 1};
    return {segment.queries.count, segment.prefix.count + segment.keys.count};
}

/* By one warp. `from` NULL gives zeros. */
__device__ inline void move_row(bits16 *__restrict__ to, const bits16 *__restrict__ from,
                                size_t columns)
{
    constexpr int V = ERGO_CUDA_VECTOR;
#pragma unroll 4
    for (size_t c = lane() * V; c < columns; c += WARP * V)
        put<V>(to + c, from ? fetch<V>(from + c) : words<bits16, V>{});
}

__device__ inline void write_extent(const ergo_cuda_args &a, sequence_size start,
                                    sequence_size size)
{
    const ergo_cuda_packed &packed = a.as.attention.packed;
    packed.query_offsets[blockIdx.x + 1] =
        static_cast<int64_t>((start.queries + size.queries) * a.columns);
    packed.key_offsets[blockIdx.x + 1] = static_cast<int64_t>((start.keys + size.keys) * a.columns);
    packed.query_counts[blockIdx.x] = static_cast<int32_t>(size.queries);
    packed.key_counts[blockIdx.x] = static_cast<int32_t>(size.keys);
    if (blockIdx.x == 0)
        packed.query_offsets[0] = packed.key_offsets[0] = 0;
}

/* cuDNN may multiply the rows after the last sequence by zero. A NaN that an earlier batch left
 * there would survive that. */
__device__ inline void clear_after(const ergo_cuda_args &a, sequence_size end, unsigned first,
                                   unsigned step)
{
    const ergo_cuda_packed &packed = a.as.attention.packed;
    for (unsigned i = first; i < ERGO_CUDA_CUDNN_TILE; i += step) {
        move_row(row_of<bits16>({packed.q, a.columns}, end.queries + i), nullptr, a.columns);
        move_row(row_of<bits16>({packed.k, a.columns}, end.keys + i), nullptr, a.columns);
        move_row(row_of<bits16>({packed.v, a.columns}, end.keys + i), nullptr, a.columns);
    }
}

/* Each warp adds up the sequences before its own, which costs less than a launch to do it once. */
static KERNEL pack(const ergo_cuda_args a)
{
    const auto &it = a.as.attention;
    const ergo_segment segment = segment_or_none(a, blockIdx.x);
    const sequence_size size = size_of(segment);
    const unsigned first = blockIdx.y * WARPS + warp(), step = gridDim.y * WARPS;
    const bool is_last = blockIdx.x + 1 == gridDim.x;
    if (first >= size.queries && first >= size.keys && !is_last)
        return;
    sequence_size start = {0, 0};
    for (unsigned i = lane(); i < blockIdx.x; i += WARP) {
        const sequence_size earlier = size_of(segment_or_none(a, i));
        start = {start.queries + earlier.queries, start.keys + earlier.keys};
    }
    start = {sum_lanes(start.queries), sum_lanes(start.keys)};
    if (first == 0 && lane() == 0)
        write_extent(a, start, size);
    if (is_last)
        clear_after(a, {start.queries + size.queries, start.keys + size.keys}, first, step);

    const auto move = [&](void *to, size_t row, ergo_cuda_matrix from, size_t source) {
        move_row(row_of<bits16>({to, a.columns}, row),
                 segment.queries.count ? row_of<bits16>(from, source) : nullptr, a.columns);
    };
    for (unsigned i = first; i < size.queries; i += step)
        move(it.packed.q, start.queries + i, a.in, segment.queries.first + i);
    for (unsigned i = first; i < size.keys; i += step) {
        move(it.packed.k, start.keys + i, it.k, key_row(segment, i));
        move(it.packed.v, start.keys + i, it.v, key_row(segment, i));
    }
}

static KERNEL unpack(const ergo_cuda_args a)
{
    const auto &it = a.as.attention;
    const ergo_span queries = it.segments[blockIdx.x].queries;
    const bits16 *from =
        static_cast<const bits16 *>(it.packed.out) + it.packed.query_offsets[blockIdx.x];
    for (unsigned i = blockIdx.y * WARPS + warp(); i < queries.count; i += gridDim.y * WARPS)
        move_row(row_of<bits16>(a.out, queries.first + i), from + i * a.columns, a.columns);
}

#endif
