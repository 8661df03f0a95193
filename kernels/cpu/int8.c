#include <math.h>
#include <string.h>

#include "kernels/cpu/int8_tile.h"

enum { HEADER_BYTES = 64, LANES = 8 };
_Static_assert(sizeof(ergo_int8_map) <= HEADER_BYTES, "the panels follow the header");

/* The multiplier adds two products before we can, and saturates. X is at most 255, so two
 * neighbours in W may add up to 128, of which rounding takes one. */
static const float MAX_PAIR = 127.0f;

size_t ergo_int8_size(size_t outputs, size_t inputs)
{
#ifdef __x86_64__
    const bool usable = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    const bool usable = false;
#endif
    if (!usable || outputs % ERGO_INT8_COLUMNS || inputs % ERGO_INT8_BLOCK)
        return 0;
    return HEADER_BYTES + (2 * inputs + outputs) * sizeof(float) +
           outputs / ERGO_INT8_COLUMNS * (inputs / ERGO_INT8_BLOCK) * sizeof(ergo_int8_weights);
}

static void find_factors(float *restrict factor, const ergo_int8_source *from)
{
    const size_t inputs = from->inputs;
    float typical = 1e-30f;
    for (size_t k = 0; k < inputs; k++) {
        typical += from->deviation[k] * from->deviation[k] / (float)inputs;
        factor[k] = 0;
    }
    for (const float *w = from->weight; w < from->weight + from->outputs * inputs; w += inputs)
        for (size_t k = 0; k < inputs; k++)
            factor[k] += w[k] * w[k];
    for (size_t k = 0; k < inputs; k++) { /* A channel that was quiet may not always be. */
        const float spread = from->deviation[k] * from->deviation[k] / typical + 0.1f;
        factor[k] = sqrtf(sqrtf((factor[k] / (float)from->outputs + 1e-12f) / spread));
    }
}

void ergo_int8_begin(ergo_int8_map *map, const ergo_int8_source *from)
{
    map->outputs = from->outputs;
    map->blocks = from->inputs / ERGO_INT8_BLOCK;
    map->panels = (void *)((char *)map + HEADER_BYTES);
    map->centre = (void *)(map->panels + from->outputs / ERGO_INT8_COLUMNS * map->blocks);
    map->factor = map->centre + from->inputs;
    map->bias = map->factor + from->inputs;
    memcpy(map->centre, from->mean, from->inputs * sizeof(float));
    find_factors(map->factor, from);
}

/* Loops keep LANES partial results, so that the compiler may vectorise them. */
static float find_step(const float *w)
{
    float squares[LANES] = {0}, pairs[LANES] = {0}, halves[2] = {0}, step = 1e-30f;
    for (size_t k = 0; k < ERGO_INT8_BLOCK; k += LANES)
        for (size_t i = 0; i < LANES; i++) {
            const float pair = fabsf(w[k + i]) + fabsf(w[k + (i ^ 1)]);
            squares[i] += w[k + i] * w[k + i];
            pairs[i] = pair > pairs[i] ? pair : pairs[i];
        }
    for (size_t i = 0; i < LANES; i++) {
        halves[i / 2 % 2] += squares[i];
        step = pairs[i] / MAX_PAIR > step ? pairs[i] / MAX_PAIR : step;
    }
    return fmaxf(step, sqrtf(fmaxf(halves[0], halves[1])) / ERGO_INT8_WEIGHT_LENGTH);
}

static void pack_block(ergo_int8_weights *to, size_t column, const float *w)
{
    const float step = find_step(w);
    int8_t values[ERGO_INT8_BLOCK];
    for (size_t k = 0; k < ERGO_INT8_BLOCK; k++)
        values[k] = (int8_t)((int32_t)(w[k] / step + 128.5f) - 128);
    int32_t sums[2] = {0};
    for (size_t k = 0; k < ERGO_INT8_BLOCK; k += 4) {
        memcpy(to->values[k / 4][column], values + k, 4);
        sums[0] += values[k] + values[k + 1];
        sums[1] += values[k + 2] + values[k + 3];
    }
    to->scale[column] = step;
    to->whole_start[column] = -128 * (sums[0] + sums[1]);
    for (size_t half = 0; half < 2; half++)
        to->start[column][half] = (uint16_t)(-128 * sums[half]);
}

static void pack_row(ergo_int8_map *map, const ergo_int8_source *from, size_t n)
{
    const float *w = from->weight + n * from->inputs;
    float at_centre[ERGO_INT8_BLOCK] = {0}, even[ERGO_INT8_BLOCK];
    for (size_t b = 0, at = 0; b < map->blocks; b++, at += ERGO_INT8_BLOCK) {
        for (size_t k = 0; k < ERGO_INT8_BLOCK; k++) {
            even[k] = w[at + k] / map->factor[at + k];
            at_centre[k] += w[at + k] * map->centre[at + k];
        }
        pack_block(&map->panels[n / ERGO_INT8_COLUMNS * map->blocks + b], n % ERGO_INT8_COLUMNS,
                   even);
    }
    float bias = from->bias[n];
    for (size_t k = 0; k < ERGO_INT8_BLOCK; k++)
        bias += at_centre[k];
    map->bias[n] = bias;
}

void ergo_int8_pack(ergo_int8_map *map, const ergo_int8_source *from, size_t first, size_t end)
{
    for (size_t n = first * ERGO_INT8_COLUMNS; n < end * ERGO_INT8_COLUMNS; n++)
        pack_row(map, from, n);
}

void ergo_int8_make(ergo_int8_map *map, const ergo_int8_source *from)
{
    ergo_int8_begin(map, from);
    ergo_int8_pack(map, from, 0, from->outputs / ERGO_INT8_COLUMNS);
}
