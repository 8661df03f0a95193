/* The loops of amx.h. Registers 0 to 3 hold a tile's sums, 4 and 5 its strips, 6 and 7 its panel.
 *
 * A test that supplies the instructions itself defines AMX_NAME and includes this. */
#include "kernels/cpu/amx.h"

#if defined(__x86_64__) && !defined(AMX_NAME)
#include <immintrin.h>
#define AMX_NAME ergo_amx_bf16
/* In assembly, since GCC 12's intrinsics do not tell the compiler what memory they touch.
 * Rows are 64 bytes apart in strips and panels, and 128 in the sums. */
#define AMX_CONFIGURE(shapes) __asm__ volatile("ldtilecfg %0" ::"m"(shapes))
#define AMX_RELEASE() __asm__ volatile("tilerelease")
#define AMX_ZERO(t) __asm__ volatile("tilezero %tmm" #t)
#define AMX_LOAD(t, from) \
    __asm__ volatile("tileloadd (%0,%1,1), %%tmm" #t ::"r"(from), "r"(64L) : "memory")
#define AMX_STORE(t, to) \
    __asm__ volatile("tilestored %%tmm" #t ", (%0,%1,1)" ::"r"(to), "r"(128L) : "memory")
#define AMX_ADD_PRODUCT(sum, a, b) __asm__ volatile("tdpbf16ps %tmm" #b ", %tmm" #a ", %tmm" #sum)
#endif

#if defined(AMX_NAME)
#include "kernels/cpu/vec_avx512.h"

#include "kernels/cpu/simd_math.h"

static const size_t side = ERGO_AMX_SIDE, square = (size_t)ERGO_AMX_SIDE * ERGO_AMX_SIDE;

static void begin(void)
{
    static const struct {
        uint8_t palette, reserved[15];
        uint16_t row_bytes[16];
        uint8_t rows[16];
    } shapes = {.palette = 1,
                .row_bytes = {64, 64, 64, 64, 64, 64, 64, 64},
                .rows = {16, 16, 16, 16, 16, 16, 16, 16}};
    AMX_CONFIGURE(shapes);
}

/* Or the system saves 8 KiB of registers whenever it switches threads. */
static void end(void)
{
    AMX_RELEASE();
}

/* Each rounded to the nearest bf16. A NaN that arithmetic made stays one. */
INLINE vec pair(vec low, vec high)
{
    return (vec)(((vec_bits)low + 0x8000) >> 16 | (((vec_bits)high + 0x8000) & 0xffff0000));
}

INLINE void finish(const ergo_tile *t, size_t row, const float *sums, bool into_strips)
{
    sums += row % ERGO_AMX_TILE * TILE_COLUMNS;
    if (into_strips) {
        const vec low = vec_gelu(vec_load(sums) + vec_load(t->bias));
        const vec high = vec_gelu(vec_load(sums + side) + vec_load(t->bias + side));
        vec_store(t->out + row / side * side * t->out_stride + row % side * side, pair(low, high));
        return;
    }
    if (t->columns < TILE_COLUMNS) {
        finish_narrow_row(t, row, sums);
        return;
    }
    if (row + ERGO_AMX_TILE < t->rows) /* A store that misses the cache holds up the next loads. */
        for (size_t c = 0; c < TILE_COLUMNS; c += side)
            __builtin_prefetch(t->out + (row + ERGO_AMX_TILE) * t->out_stride + c, 0, 2);
    finish_row(t->out + row * t->out_stride, sums, t->bias,
               t->addend ? t->addend + row * t->addend_stride : NULL, t->gelu);
}

INLINE void multiply_step(const float *upper, const float *lower, const float *panel)
{
    AMX_LOAD(4, upper);
    AMX_LOAD(6, panel);
    AMX_ADD_PRODUCT(0, 4, 6);
    AMX_LOAD(7, panel + square);
    AMX_ADD_PRODUCT(1, 4, 7);
    if (!lower)
        return;
    AMX_LOAD(5, lower);
    AMX_ADD_PRODUCT(2, 5, 6);
    AMX_ADD_PRODUCT(3, 5, 7);
}

/* The vector units finish the rows of one tile while the matrix unit multiplies the next. */
INLINE void run_tiles(const ergo_tile *t, bool into_strips)
{
    _Alignas(64) float sums[ERGO_AMX_TILE * TILE_COLUMNS];
    const size_t steps = t->depth / side, rows_a_step = (ERGO_AMX_TILE + steps - 1) / steps;
    const char *ahead = t->ahead;
    size_t done = 0;
    for (size_t row = 0; row < t->rows; row += ERGO_AMX_TILE) {
        const float *strip = t->strip + row * t->depth;
        const bool whole = t->rows - row > side;
        AMX_ZERO(0);
        AMX_ZERO(1);
        AMX_ZERO(2);
        AMX_ZERO(3);
        for (size_t k = 0; k < steps * square; k += square) {
            multiply_step(strip + k, whole ? strip + side * t->depth + k : NULL, t->panel + 2 * k);
            for (const char *last = ahead + t->ahead_step; ahead < last; ahead += sizeof(vec))
                __builtin_prefetch(ahead, 0, 2);
            for (size_t i = 0; i < rows_a_step && done < row; i++)
                finish(t, done++, sums, into_strips);
        }
        AMX_STORE(0, sums);
        AMX_STORE(1, sums + side);
        AMX_STORE(2, sums + 2 * square);
        AMX_STORE(3, sums + 2 * square + side);
    }
    while (done < t->rows)
        finish(t, done++, sums, into_strips);
}

static void multiply_strips(const ergo_tile *t)
{
    run_tiles(t, false);
}

static void multiply_into_strips(const ergo_tile *t)
{
    run_tiles(t, true);
}

/* A vector from `first` on, with zeros past `length`. */
INLINE vec load_padded(const float *in, size_t first, size_t length)
{
    if (first + side <= length)
        return vec_load(in + first);
    float padded[LANES] = {0};
    if (first < length)
        memcpy(padded, in + first, (length - first) * sizeof *in);
    return vec_load(padded);
}

INLINE vec load_pairs(const float *in, size_t first, size_t length)
{
    return pair(load_padded(in, first, length), load_padded(in, first + side, length));
}

static void pack_strips(float *strips, const float *in, size_t stride, size_t rows, size_t length)
{
    const size_t depth = ergo_amx_depth(length);
    for (size_t r = 0; r < rows || r % side; r++) {
        float *to = strips + r / side * side * depth + r % side * side;
        for (size_t k = 0; k < length; k += 2 * side, to += square)
            vec_store(to, r < rows ? load_pairs(in + r * stride, k, length) : vec_splat(0));
    }
}

/* Four perfect shuffles of the rows. */
INLINE void transpose(vec rows[LANES])
{
    UNROLLED
    for (int round = 0; round < 4; round++) {
        vec mixed[LANES];
        UNROLLED
        for (size_t i = 0; i < side / 2; i++) {
            const vec a = rows[i], b = rows[i + side / 2];
            mixed[2 * i] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21,
                                                   6, 22, 7, 23);
            mixed[2 * i + 1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28,
                                                       13, 29, 14, 30, 15, 31);
        }
        UNROLLED
        for (size_t i = 0; i < side; i++)
            rows[i] = mixed[i];
    }
}

static void pack_columns(float *panel, const float *const *sources, size_t count, size_t length)
{
    for (size_t k = 0; k < length; k += 2 * side)
        for (size_t c = 0; c < TILE_COLUMNS; c += side, panel += square) {
            vec rows[LANES];
            for (size_t i = 0; i < side; i++)
                rows[i] = c + i < count ? load_pairs(sources[c + i], k, length) : vec_splat(0);
            transpose(rows);
            UNROLLED
            for (size_t i = 0; i < side; i++)
                vec_store(panel + i * side, rows[i]);
        }
}

static void pack_rows(float *panel, const float *const *sources, size_t count, size_t length)
{
    for (size_t i = 0; i < side; i++)
        for (size_t c = 0; c < TILE_COLUMNS; c += side) {
            const vec low = i < count ? load_padded(sources[i], c, length) : vec_splat(0);
            const vec high =
                i + side < count ? load_padded(sources[i + side], c, length) : vec_splat(0);
            vec_store(panel + (c + i) * side, pair(low, high));
        }
}

const ergo_amx AMX_NAME = {begin,       end,          multiply_strips, multiply_into_strips,
                           pack_strips, pack_columns, pack_rows};
#endif
