#include "kernels/cpu/int8_tile.h"

#ifdef __AVX2__
#include <immintrin.h>
#include <stdlib.h>
#include <string.h>

/* The step that keeps both halves of a block short enough, and every value in a byte. */
static float find_step(const float *x)
{
    __m256 squares = _mm256_setzero_ps(), largest = _mm256_setzero_ps();
    for (size_t k = 0; k < ERGO_INT8_BLOCK; k += 16) {
        const __m256 a = _mm256_loadu_ps(x + k), b = _mm256_loadu_ps(x + k + 8);
        const __m256 aa = _mm256_mul_ps(a, a), bb = _mm256_mul_ps(b, b);
        squares = _mm256_add_ps(squares, _mm256_add_ps(aa, bb));
        largest = _mm256_max_ps(largest, _mm256_max_ps(aa, bb));
    }
    __m128 halves = _mm_add_ps(_mm256_castps256_ps128(squares), _mm256_extractf128_ps(squares, 1));
    halves = _mm_div_ps(_mm_hadd_ps(halves, halves),
                        _mm_set1_ps(ERGO_INT8_INPUT_LENGTH * ERGO_INT8_INPUT_LENGTH));
    __m128 most = _mm_max_ps(_mm256_castps256_ps128(largest), _mm256_extractf128_ps(largest, 1));
    most = _mm_div_ps(most, _mm_set1_ps(127.0f * 127.0f));
    most = _mm_max_ps(_mm_max_ps(most, _mm_set1_ps(1e-36f)), halves);
    most = _mm_max_ps(most, _mm_movehl_ps(most, most));
    return _mm_cvtss_f32(_mm_sqrt_ss(_mm_max_ss(most, _mm_movehdup_ps(most))));
}

static __m256i round_eight(const float *x, __m256 factor)
{
    return _mm256_cvtps_epi32(_mm256_mul_ps(_mm256_loadu_ps(x), factor));
}

static void quantise_block(uint8_t *to, const float *x, float step)
{
    const __m256 factor = _mm256_set1_ps(1 / step);
    const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7); /* Packing interleaves. */
    for (size_t k = 0; k < ERGO_INT8_BLOCK; k += 32, x += 32) {
        const __m256i bytes = _mm256_packs_epi16(
            _mm256_packs_epi32(round_eight(x, factor), round_eight(x + 8, factor)),
            _mm256_packs_epi32(round_eight(x + 16, factor), round_eight(x + 24, factor)));
        _mm256_storeu_si256((void *)(to + k),
                            _mm256_xor_si256(_mm256_permutevar8x32_epi32(bytes, order),
                                             _mm256_set1_epi8(INT8_MIN)));
    }
}

void ergo_int8_quantise(ergo_int8_inputs *strip, const float *x, size_t stride, size_t rows,
                        const ergo_int8_map *map)
{
    for (size_t m = 0; m < rows; m++, x += stride)
        for (size_t b = 0, at = 0; b < map->blocks; b++, at += ERGO_INT8_BLOCK) {
            float even[ERGO_INT8_BLOCK];
            for (size_t k = 0; k < ERGO_INT8_BLOCK; k++)
                even[k] = (x[at + k] - map->centre[at + k]) * map->factor[at + k];
            strip[b].scale[m] = find_step(even);
            quantise_block(strip[b].values[m], even, strip[b].scale[m]);
        }
    for (size_t b = 0; b < map->blocks; b++) /* Stale scales could be subnormal, which is slow. */
        for (size_t m = rows; m < ERGO_INT8_ROWS; m++)
            strip[b].scale[m] = 0;
}

static __m256i load(const void *from)
{
    return _mm256_loadu_si256(from);
}

/* In assembly, or the compiler reorders the sums and spills them. */
static __m256i multiply_add(__m256i sum, __m256i x, __m256i w)
{
    __m256i product;
    __asm__("vpmaddubsw %3, %2, %1\n\tvpaddw %1, %0, %0"
            : "+x"(sum), "=x"(product)
            : "x"(x), "x"(w));
    return sum;
}

static void add_block(__m256 totals[ERGO_INT8_ROWS][2], const ergo_int8_inputs *x,
                      const ergo_int8_weights *w)
{
    __m256i sums[ERGO_INT8_ROWS][2];
#pragma GCC unroll 6
    for (size_t m = 0; m < ERGO_INT8_ROWS; m++) {
        sums[m][0] = load(w->start[0]);
        sums[m][1] = load(w->start[8]);
    }
#pragma GCC unroll 2
    for (size_t k = 0; k < ERGO_INT8_BLOCK / 4; k++) {
        const __m256i left = load(w->values[k][0]), right = load(w->values[k][8]);
#pragma GCC unroll 6
        for (size_t m = 0; m < ERGO_INT8_ROWS; m++) {
            int32_t four;
            memcpy(&four, &x->values[m][4 * k], sizeof four);
            sums[m][0] = multiply_add(sums[m][0], _mm256_set1_epi32(four), left);
            sums[m][1] = multiply_add(sums[m][1], _mm256_set1_epi32(four), right);
        }
    }
#pragma GCC unroll 6
    for (size_t m = 0; m < ERGO_INT8_ROWS; m++)
#pragma GCC unroll 2
        for (size_t j = 0; j < 2; j++) {
            const __m256i whole = _mm256_madd_epi16(sums[m][j], _mm256_set1_epi16(1));
            const __m256 scale =
                _mm256_mul_ps(_mm256_set1_ps(x->scale[m]), _mm256_loadu_ps(w->scale + 8 * j));
            totals[m][j] = _mm256_fmadd_ps(_mm256_cvtepi32_ps(whole), scale, totals[m][j]);
        }
}

void ergo_int8_narrow_tile(float *y, size_t stride, size_t rows, const ergo_int8_inputs *x,
                           const ergo_int8_weights *w, size_t blocks, const float *bias)
{
    __m256 totals[ERGO_INT8_ROWS][2];
    for (size_t m = 0; m < ERGO_INT8_ROWS; m++) {
        totals[m][0] = _mm256_loadu_ps(bias);
        totals[m][1] = _mm256_loadu_ps(bias + 8);
    }
    for (size_t b = 0; b < blocks; b++)
        add_block(totals, &x[b], &w[b]);
    for (size_t m = 0; m < rows; m++) {
        _mm256_storeu_ps(y + m * stride, totals[m][0]);
        _mm256_storeu_ps(y + m * stride + 8, totals[m][1]);
    }
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

bool ergo_int8_linear(float *y, const float *x, size_t rows, const ergo_int8_map *map)
{
    const size_t blocks = map->blocks, inputs = blocks * ERGO_INT8_BLOCK, outputs = map->outputs;
    const size_t tiles = ergo_int8_strips(map);
    const size_t wide = __builtin_cpu_supports("avx512bw") ? outputs - outputs % ERGO_INT8_WIDE : 0;
    ergo_int8_inputs *chunk = calloc(tiles * blocks, sizeof *chunk);
    if (!chunk)
        return false;
    for (size_t first = 0; first < rows; first += tiles * ERGO_INT8_ROWS) {
        const size_t end = smaller(rows, first + tiles * ERGO_INT8_ROWS);
        for (size_t m = first, t = 0; m < end; m += ERGO_INT8_ROWS, t++)
            ergo_int8_quantise(chunk + t * blocks, x + m * inputs, inputs,
                               smaller(ERGO_INT8_ROWS, end - m), map);
        for (size_t n = 0; n < outputs; n += n < wide ? ERGO_INT8_WIDE : ERGO_INT8_COLUMNS)
            for (size_t m = first, t = 0; m < end; m += ERGO_INT8_ROWS, t++)
                (n < wide ? ergo_int8_wide_tile : ergo_int8_narrow_tile)(
                    y + m * outputs + n, outputs, smaller(ERGO_INT8_ROWS, end - m),
                    chunk + t * blocks, map->panels + n / ERGO_INT8_COLUMNS * blocks, blocks,
                    map->bias + n);
    }
    free(chunk);
    return true;
}
#endif
