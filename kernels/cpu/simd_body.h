/* The inner loops of simd.h, written once over a vector type. The including file defines:
 *
 *     SIMD_NAME, LANES, TILE_ROWS (a multiple of 3), vec
 *     vec_load, vec_store, vec_splat   with no need of alignment
 *     vec_fma(a, b, c)                 a·b + c
 *     vec_max(a, b)                    b if either is NaN
 *     vec_dot(a, b)                    in each lane, the int32 dot product of two pairs of int16
 *     ADD_DOT(sum, a, b)               adds that to `sum`; only if one instruction does so
 *
 * The operators + - * / work on any vector type. A tile is two vectors wide. */
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "kernels/cpu/simd_math.h"

static const size_t tile_rows = TILE_ROWS, step = ERGO_STEP;
_Static_assert(2 * LANES <= ERGO_MAX_TILE_COLUMNS && TILE_ROWS <= ERGO_MAX_TILE_ROWS, "too large");
_Static_assert(TILE_ROWS % 3 == 0, "a short tile has a third of the rows, or two");

INLINE vec add_products(vec sum, vec x, vec w, bool int16)
{
    if (!int16)
        return vec_fma(x, w, sum);
#ifdef ADD_DOT
    ADD_DOT(sum, x, w);
#else
    sum = (vec)((vec_bits)sum + (vec_bits)vec_dot(x, w));
#endif
#ifdef KEEP_IN_REGISTER
    KEEP_IN_REGISTER(sum); /* Or the compiler reorders the sums, and spills them. */
#endif
    return sum;
}

INLINE vec rescale(const ergo_tile *t, vec sum, size_t row, size_t column)
{
    return __builtin_convertvector((vec_ints)sum, vec) * vec_load(t->column_scales + column) *
           vec_splat(t->row_scales[row]);
}

/* sums [rows, TILE_COLUMNS] = strip·panel. `rows` is a constant, so the sums stay in registers. */
INLINE void multiply(const ergo_tile *t, float *sums, size_t rows, bool int16)
{
    vec left[TILE_ROWS], right[TILE_ROWS];
    UNROLLED
    for (size_t r = 0; r < rows; r++)
        left[r] = right[r] = vec_splat(0);
    const float *strip = t->strip, *panel = t->panel;
    const char *ahead = t->ahead;
    const size_t ahead_step = t->ahead_step;
    for (size_t steps = t->depth / step; steps; steps--) {
        __builtin_prefetch(ahead, 0, 2);
        ahead += ahead_step;
        _Pragma("GCC unroll 2") for (size_t k = 0; k < step; k++, panel += TILE_COLUMNS)
        {
            const vec low = vec_load(panel), high = vec_load(panel + lanes);
            UNROLLED
            for (size_t r = 0; r < rows; r++) {
                const vec x = vec_splat(strip[r * step + k]);
                left[r] = add_products(left[r], x, low, int16);
                right[r] = add_products(right[r], x, high, int16);
            }
        }
        strip += tile_rows * step;
    }
    UNROLLED
    for (size_t r = 0; r < rows; r++) {
        vec_store(sums + r * TILE_COLUMNS, int16 ? rescale(t, left[r], r, 0) : left[r]);
        vec_store(sums + r * TILE_COLUMNS + lanes,
                  int16 ? rescale(t, right[r], r, lanes) : right[r]);
    }
}

INLINE void run_tile(const ergo_tile *tile_in, bool int16)
{
    const ergo_tile t = *tile_in;
    _Alignas(64) float sums[TILE_ROWS * TILE_COLUMNS];
    for (size_t r = 0; r < t.rows; r++) {
        __builtin_prefetch(t.out + r * t.out_stride, 1);
        if (t.addend)
            __builtin_prefetch(t.addend + r * t.addend_stride);
    }
    if (t.rows > 2 * tile_rows / 3)
        multiply(&t, sums, tile_rows, int16);
    else if (t.rows > tile_rows / 3)
        multiply(&t, sums, 2 * tile_rows / 3, int16);
    else
        multiply(&t, sums, tile_rows / 3, int16);
    if (t.columns < TILE_COLUMNS) {
        for (size_t r = 0; r < t.rows; r++)
            finish_narrow_row(tile_in, r, sums + r * TILE_COLUMNS);
        return;
    }
    for (size_t r = 0; r < t.rows; r++)
        finish_row(t.out + r * t.out_stride, sums + r * TILE_COLUMNS, t.bias,
                   t.addend ? t.addend + r * t.addend_stride : NULL, t.gelu);
}

static void tile(const ergo_tile *t)
{
    run_tile(t, false);
}

static void tile_int16(const ergo_tile *t)
{
    run_tile(t, true);
}

/* Rounding adds at most √768 / 2 to a block's length, and 46,100² is below 2³¹. */
static float find_scale(const float *in, size_t count)
{
    vec squares[2] = {vec_splat(0), vec_splat(0)}, most = vec_splat(0);
    for (size_t i = 0; i < count; i += 2 * lanes) {
        const vec a = vec_load(in + i), b = vec_load(in + i + lanes);
        squares[0] = squares[0] + a * a;
        squares[1] = squares[1] + b * b;
        most = vec_max(most, vec_max(a * a, b * b));
    }
    const float by_length = sqrtf(vec_total(squares[0] + squares[1])) / 46000;
    const float by_size = sqrtf(vec_largest(most)) / 32000 + 1e-15f; /* Squares can underflow. */
    return by_size > by_length ? by_size : by_length;
}

static float quantise(float *pairs, const float *in, size_t count)
{
    float padded[ERGO_INT16_BLOCK];
    if (count % ERGO_INT16_STEP) {
        in = memcpy(padded, in, count * sizeof *in);
        for (; count % ERGO_INT16_STEP; count++)
            padded[count] = 0;
    }
    const float scale = find_scale(in, count);
    const vec factor = vec_splat(1 / scale);
    const vec rounder = vec_splat(0x1.8p23f); /* Leaves the integer in the lowest bits. */
    for (size_t i = 0; i < count; i += 2 * lanes) {
        const vec_bits low = (vec_bits)vec_fma(vec_load(in + i), factor, rounder);
        const vec_bits high = (vec_bits)vec_fma(vec_load(in + i + lanes), factor, rounder);
        vec_store(pairs + i / 2, (vec)((low & 0xffff) | high << 16));
    }
    return scale;
}

static void pack_strip(float *strip, const float *in, size_t stride, size_t rows, size_t depth)
{
    const size_t whole = depth / step * step;
    if (rows < tile_rows)
        memset(strip, 0, whole * tile_rows * sizeof *strip);
    for (size_t k = 0; k < whole; k += step, strip += tile_rows * step)
        for (size_t r = 0; r < rows; r++)
            memcpy(strip + r * step, in + r * stride + k, step * sizeof *in);
    if (whole == depth)
        return;
    memset(strip, 0, tile_rows * step * sizeof *strip);
    for (size_t r = 0; r < rows; r++)
        memcpy(strip + r * step, in + r * stride + whole, (depth - whole) * sizeof *in);
}

/* Four columns of a panel, four values deep. */
INLINE void transpose_4x4(float *panel, const float *const *sources, size_t k)
{
    typedef float quad __attribute__((vector_size(16)));
    quad in[4];
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        memcpy(&in[i], sources[i] + k, sizeof in[i]);
    const quad a = __builtin_shufflevector(in[0], in[1], 0, 4, 1, 5);
    const quad b = __builtin_shufflevector(in[2], in[3], 0, 4, 1, 5);
    const quad c = __builtin_shufflevector(in[0], in[1], 2, 6, 3, 7);
    const quad d = __builtin_shufflevector(in[2], in[3], 2, 6, 3, 7);
    const quad out[4] = {
        __builtin_shufflevector(a, b, 0, 1, 4, 5), __builtin_shufflevector(a, b, 2, 3, 6, 7),
        __builtin_shufflevector(c, d, 0, 1, 4, 5), __builtin_shufflevector(c, d, 2, 3, 6, 7)};
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        memcpy(panel + (k + i) * TILE_COLUMNS, &out[i], sizeof out[i]);
}

static void pack_panel(float *panel, const float *const *sources, size_t count, size_t depth)
{
    const size_t padded = (depth + step - 1) / step * step;
    const size_t whole_count = count / 4 * 4, whole_depth = depth / 4 * 4;
    if (count < TILE_COLUMNS || depth < padded)
        memset(panel, 0, padded * TILE_COLUMNS * sizeof *panel);
    for (size_t k = 0; k < whole_depth; k += 4)
        for (size_t c = 0; c < whole_count; c += 4)
            transpose_4x4(panel + c, sources + c, k);
    for (size_t c = 0; c < count; c++)
        for (size_t k = c < whole_count ? whole_depth : 0; k < depth; k++)
            panel[k * TILE_COLUMNS + c] = sources[c][k];
}

static void softmax(float *row, size_t count, float scale, const float *bias)
{
    if (bias) {
        for (size_t i = 0; i < count; i++)
            row[i] = row[i] * scale + bias[i];
        scale = 1;
    }
    for (size_t i = count; i % lanes; i++)
        row[i] = -INFINITY;
    vec most = vec_splat(-INFINITY), total = vec_splat(0);
    for (size_t i = 0; i < count; i += lanes)
        most = vec_max(most, vec_load(row + i));
    most = vec_splat(vec_largest(most));
    for (size_t i = 0; i < count; i += lanes) {
        const vec weight = vec_exp((vec_load(row + i) - most) * vec_splat(scale));
        vec_store(row + i, weight);
        total = total + weight;
    }
    const vec share = vec_splat(1 / vec_total(total));
    for (size_t i = 0; i < count; i += lanes)
        vec_store(row + i, vec_load(row + i) * share);
}

static void norm(float *out, const float *in, size_t count, const float *gain, const float *shift,
                 float epsilon)
{
    const size_t whole = count / lanes * lanes;
    vec sums = vec_splat(0), squares = vec_splat(0);
    for (size_t i = 0; i < whole; i += lanes)
        sums = sums + vec_load(in + i);
    float mean = vec_total(sums);
    for (size_t i = whole; i < count; i++)
        mean += in[i];
    mean /= (float)count;

    for (size_t i = 0; i < whole; i += lanes) {
        const vec centred = vec_load(in + i) - vec_splat(mean);
        squares = vec_fma(centred, centred, squares);
    }
    float spread = vec_total(squares);
    for (size_t i = whole; i < count; i++)
        spread += (in[i] - mean) * (in[i] - mean);
    const float scale = 1 / sqrtf(spread / (float)count + epsilon);

    for (size_t i = 0; i < whole; i += lanes) {
        const vec y = (vec_load(in + i) - vec_splat(mean)) * vec_splat(scale);
        vec_store(out + i, vec_fma(y, vec_load(gain + i), vec_load(shift + i)));
    }
    for (size_t i = whole; i < count; i++)
        out[i] = (in[i] - mean) * scale * gain[i] + shift[i];
}

static void finish_sums(float *out, const float *sums, const float *addend, size_t count, bool gelu)
{
    for (size_t i = 0; i < count; i += lanes) {
        vec y = vec_load(sums + i);
        if (addend)
            y = y + vec_load(addend + i);
        vec_store(out + i, gelu ? vec_gelu(y) : y);
    }
}

const ergo_simd SIMD_NAME = {TILE_ROWS,  TILE_COLUMNS, tile,    tile_int16, quantise,
                             pack_strip, pack_panel,   softmax, norm,       finish_sums};
