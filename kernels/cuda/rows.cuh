/* The kernels that work row by row. All are bound by memory, so each reads its inputs once, 16
 * bytes a thread where it can, and works in f32 in between.
 *
 * Unless a kernel says otherwise, each warp has a row (by blockIdx.x), and blockIdx.y picks 32
 * vectors of it. So even one short question spreads over the whole device. */
#ifndef ERGO_KERNELS_CUDA_ROWS_CUH
#define ERGO_KERNELS_CUDA_ROWS_CUH

#include "kernels/cuda/vector.cuh"

__device__ inline size_t warp_row()
{
    return size_t{blockIdx.x} * WARPS + warp();
}

/* Call `visit(row, column)` for each of this thread's vectors. */
template <int V, typename F> __device__ inline void each_vector(const ergo_cuda_args &a, F visit)
{
    const size_t row = warp_row();
    if (row < a.rows)
        for (size_t c = (blockIdx.y * WARP + lane()) * V; c < a.columns; c += gridDim.y * WARP * V)
            visit(row, c);
}

/* Between dense f32 and a matrix. The grid is flat. */
template <typename T, bool IMPORT> KERNEL transfer(const ergo_cuda_args a)
{
    const auto &t = a.as.transfer;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < t.count;
         i += gridDim.x * blockDim.x) {
        T *element = row_of<T>(a.out, (t.first + i) / a.columns) + (t.first + i) % a.columns;
        if (IMPORT)
            *element = T(t.values[i]);
        else
            t.values[i] = static_cast<float>(*element);
    }
}

template <typename T, int V> KERNEL embed(const ergo_cuda_args a)
{
    each_vector<V>(a, [&](size_t row, size_t c) {
        floats<V> sum = {};
#pragma unroll
        for (int i = 0; i < ERGO_MAX_LOOKUPS; i++)
            if (const T *table = static_cast<const T *>(a.as.embed.tables[i]))
                sum += load<V>(table + a.as.embed.ids[i][row] * a.columns + c);
        store(row_of<T>(a.out, row) + c, sum);
    });
}

/* out = in·weightᵀ + residual, slowly, for a shape that cuBLASLt has no algorithm for. */
template <typename T> KERNEL product(const ergo_cuda_args a)
{
    const auto &p = a.as.product;
    each_vector<1>(a, [&](size_t row, size_t c) {
        const T *in = row_of<T>(a.in, row);
        const T *weight = static_cast<const T *>(p.weight) + c * p.inputs;
        float sum = p.residual.data ? static_cast<float>(row_of<T>(p.residual, row)[c]) : 0.0f;
        for (size_t i = 0; i < p.inputs; i++)
            sum += static_cast<float>(in[i]) * static_cast<float>(weight[i]);
        row_of<T>(a.out, row)[c] = T(sum);
    });
}

/* cuBLASLt's own GELU is the tanh form, which these encoders were not trained with. */
template <typename T, int V, bool GELU> KERNEL bias(const ergo_cuda_args a)
{
    each_vector<V>(a, [&](size_t row, size_t c) {
        T *out = row_of<T>(a.out, row) + c;
        floats<V> y = load<V>(out);
        y += load<V>(a.as.bias + c);
        if constexpr (GELU) {
#pragma unroll
            for (int i = 0; i < V; i++)
                y.at[i] *= 0.5f + 0.5f * erff(y.at[i] * 0.70710678f);
        }
        store(out, y);
    });
}

/* A warp has a whole row, and keeps its first 1024 aligned elements in registers. */
template <typename T, int V> KERNEL normalise(const ergo_cuda_args a)
{
    constexpr unsigned KEPT = 4, STEP = WARP * V;
    const size_t row = warp_row();
    if (row >= a.rows)
        return;
    const T *in = row_of<T>(a.in, row);
    const unsigned first = lane() * V, columns = static_cast<unsigned>(a.columns);
    floats<V> kept[KEPT];
#pragma unroll
    for (unsigned k = 0; k < KEPT; k++)
        kept[k] = first + k * STEP < columns ? load<V>(in + first + k * STEP) : floats<V>{};
    const auto each = [&](auto visit) {
#pragma unroll
        for (unsigned k = 0; k < KEPT; k++)
            if (first + k * STEP < columns)
                visit(kept[k], first + k * STEP);
        for (unsigned c = first + KEPT * STEP; c < columns; c += STEP)
            visit(load<V>(in + c), c);
    };

    float sum = 0, squares = 0;
    each([&](const floats<V> &x, unsigned) {
        for (int i = 0; i < V; i++)
            sum += x.at[i];
    });
    const float mean = sum_lanes(sum) / static_cast<float>(columns);
    each([&](const floats<V> &x, unsigned) {
        for (int i = 0; i < V; i++)
            squares += (x.at[i] - mean) * (x.at[i] - mean);
    });
    const float variance = sum_lanes(squares) / static_cast<float>(columns);
    const float scale = 1 / sqrtf(variance + static_cast<float>(a.as.norm.epsilon));
    each([&](floats<V> x, unsigned c) {
        const floats<V> gain = load<V>(a.as.norm.gain + c), shift = load<V>(a.as.norm.shift + c);
        for (int i = 0; i < V; i++)
            x.at[i] = (x.at[i] - mean) * scale * gain.at[i] + shift.at[i];
        store(row_of<T>(a.out, row) + c, x);
    });
}

template <typename T, int V> KERNEL copy(const ergo_cuda_args a)
{
    each_vector<V>(a, [&](size_t i, size_t c) {
        const size_t to = a.as.copy.to ? a.as.copy.to[i] : i;
        const size_t from = a.as.copy.from ? a.as.copy.from[i] : i;
        if (to != ERGO_ZERO_ROW)
            put<V>(row_of<T>(a.out, to) + c,
                   from == ERGO_ZERO_ROW ? words<T, V>{} : fetch<V>(row_of<T>(a.in, from) + c));
    });
}

/* A block has a row of the output, and its warps share the span between them.
 * Shared memory: floats<V> for each thread. */
template <typename T, int V> KERNEL pool(const ergo_cuda_args a)
{
    const ergo_span span = a.as.spans[blockIdx.x];
    float *parts = static_cast<float *>(shared_memory());
    for (size_t base = blockIdx.y * WARP * V; base < a.columns; base += gridDim.y * WARP * V) {
        const size_t c = base + lane() * V;
        floats<V> sum = {};
        if (c < a.columns) {
#pragma unroll 4
            for (unsigned i = warp(); i < span.count; i += WARPS)
                sum += load<V>(row_of<T>(a.in, span.first + i) + c);
        }
        store(parts + threadIdx.x * V, sum);
        __syncthreads();
        if (warp() == 0 && c < a.columns) {
            for (unsigned w = 1; w < WARPS; w++)
                sum += load<V>(parts + (w * WARP + lane()) * V);
            for (int i = 0; i < V; i++)
                sum.at[i] /= static_cast<float>(span.count ? span.count : 1);
            store(row_of<T>(a.out, blockIdx.x) + c, sum);
        }
        __syncthreads();
    }
}

template <typename T, int V> KERNEL add(const ergo_cuda_args a)
{
    each_vector<V>(a, [&](size_t row, size_t c) {
        floats<V> sum = load<V>(row_of<T>(a.out, row) + c);
        sum += load<V>(row_of<T>(a.in, row) + c);
        store(row_of<T>(a.out, row) + c, sum);
    });
}

/* A warp has a whole row, since the gate is rewritten in place. */
template <typename T, int V> KERNEL blend(const ergo_cuda_args a)
{
    const size_t row = warp_row();
    if (row >= a.rows)
        return;
    T *gate = row_of<T>(a.as.blend.gate, row);
    const float share = 1 / (1 + expf(-static_cast<float>(*gate)));
    __syncwarp();
    if (lane() == 0)
        *gate = T(share);
    for (size_t c = lane() * V; c < a.columns; c += WARP * V) {
        const floats<V> x = load<V>(row_of<T>(a.in, row) + c);
        const floats<V> y = load<V>(row_of<T>(a.as.blend.other, row) + c);
        floats<V> sum = load<V>(row_of<T>(a.out, row) + c);
        for (int i = 0; i < V; i++)
            sum.at[i] += share * x.at[i] + (1 - share) * y.at[i];
        store(row_of<T>(a.out, row) + c, sum);
    }
}

#endif
