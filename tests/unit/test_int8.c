/* The 8-bit product, on typical values and on those that come closest to overflowing it. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/base/error.h"
#include "kernels/cpu/int8.h"
#include "kernels/ops.h"

/* With AVX-512, 64 of these columns take its path, and the rest that of AVX2. */
enum { OUTPUTS = 96, INPUTS = 3 * ERGO_INT8_BLOCK, MAX_ROWS = 503 };

typedef float filler(size_t row, size_t k);

static float noise(size_t row, size_t k)
{
    const uint32_t mixed = (uint32_t)(row * INPUTS + k + 1) * 2654435761u;
    return (float)((mixed ^ mixed >> 15) * 2246822519u >> 8) / (1 << 23) - 1;
}

static float other_noise(size_t row, size_t k)
{
    return noise(row + MAX_ROWS, k);
}

/* With itself, this meets the Cauchy-Schwarz bound. */
static float level(size_t row, size_t k)
{
    (void)k;
    return row % 2 ? 1 : -1;
}

/* With itself, this is the largest sum of two neighbours. */
static float pair(size_t row, size_t k)
{
    return k % ERGO_INT8_BLOCK < 2 ? level(row, k) : 0;
}

static float zero(size_t row, size_t k)
{
    return 0 * level(row, k);
}

static float x[MAX_ROWS][INPUTS], w[OUTPUTS][INPUTS], y[MAX_ROWS + 1][OUTPUTS];
static float channels[2][INPUTS], bias[OUTPUTS];

/* Channels lie off centre, and differ in size by `unevenness`. The weights make up for it. */
static void fill(filler *input, filler *weight, float unevenness)
{
    for (size_t n = 0; n < OUTPUTS; n++)
        bias[n] = (float)n / OUTPUTS;
    for (size_t k = 0; k < INPUTS; k++) {
        const float mean = channels[0][k] = unevenness > 1 ? (float)(k % 5) : 0;
        const float size = channels[1][k] = k % 37 ? 1 : unevenness;
        for (size_t m = 0; m < MAX_ROWS; m++)
            x[m][k] = input(m, k) * size + mean;
        for (size_t n = 0; n < OUTPUTS; n++) {
            w[n][k] = weight(n, k) / size;
            bias[n] -= w[n][k] * mean;
        }
    }
}

static void multiply(size_t rows)
{
    ergo_int8_map *map = malloc(ergo_int8_size(OUTPUTS, INPUTS));
    assert_non_null(map);
    ergo_int8_make(
        map, &(ergo_int8_source){(float *)w, bias, channels[0], channels[1], OUTPUTS, INPUTS});
    y[rows][0] = 42;
#ifdef __x86_64__
    assert_true(ergo_int8_linear((float *)y, (float *)x, rows, map));
#endif
    assert_true(y[rows][0] == 42);
    free(map);
}

static void need_avx2(void)
{
    if (!ergo_int8_size(OUTPUTS, INPUTS)) {
        print_message("skipped: this processor has no AVX2\n");
        skip();
    }
}

/* The error's length, as a share of the exact result's. */
static double relative_error(size_t rows)
{
    multiply(rows);
    double errors = 0, squares = 0;
    for (size_t m = 0; m < rows; m++)
        for (size_t n = 0; n < OUTPUTS; n++) {
            double exact = (double)bias[n];
            for (size_t k = 0; k < INPUTS; k++)
                exact += (double)x[m][k] * (double)w[n][k];
            errors += pow((double)y[m][n] - exact, 2);
            squares += exact * exact;
        }
    return sqrt(errors / squares);
}

static void products_are_close_and_never_overflow(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        filler *input, *weight;
        size_t rows;
        double tolerance;
    } cases[] = {
        {"one row", noise, other_noise, 1, 0.03},
        {"one past a tile", noise, other_noise, 7, 0.025},
        {"two chunks", noise, other_noise, MAX_ROWS, 0.025},
        {"rows of W itself", noise, noise, 6, 0.02},
        {"parallel", level, level, 6, 0.02},
        {"neighbours", pair, pair, 6, 0.02},
        {"no input", zero, noise, 2, 1e-6},
        {"no weights", noise, zero, 2, 1e-6},
    };
    need_avx2();
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        fill(cases[i].input, cases[i].weight, 1);
        const double error = relative_error(cases[i].rows);
        if (!(error <= cases[i].tolerance))
            fail_msg("%s: off by %g", cases[i].name, error);
    }
}

static void a_few_large_channels_do_not_drown_the_rest(void **state)
{
    (void)state;
    need_avx2();
    fill(noise, other_noise, 20);
    assert_true(relative_error(MAX_ROWS) < 0.035);
}

static void draft_with(const ergo_ops *ops, size_t threads, size_t rows)
{
    static float got[MAX_ROWS][OUTPUTS];
    const char *why;
    ergo_backend *backend = ops->open(&(ergo_backend_options){threads, 0, "int8"}, &why);
    assert_true(ops->drafts(backend, OUTPUTS, INPUTS));
    ergo_linear *map =
        ops->draft_create(backend, (float *)w, bias, (float *)channels, OUTPUTS, INPUTS);
    const ergo_tensor in = {ops->buffer_create(backend, rows * INPUTS), 0, rows, INPUTS, INPUTS};
    const ergo_tensor out = {ops->buffer_create(backend, rows * OUTPUTS), 0, rows, OUTPUTS,
                             OUTPUTS};
    ops->upload(backend, in, (float *)x);
    ops->draft(backend, out, in, map, (ergo_tensor){0}, ERGO_IDENTITY);
    ops->download(backend, (float *)got, out);
    assert_memory_equal(got, y, rows * sizeof *got);
    ops->draft(backend, out, in, map, out, ERGO_GELU);
    ops->download(backend, (float *)got, out);
    for (size_t m = 0; m < rows; m++)
        for (size_t n = 0; n < OUTPUTS; n++)
            assert_true(fabsf(got[m][n] - y[m][n] * (1 + erff(y[m][n] * sqrtf(2)))) < 1e-4f);
    ops->release(backend, map);
    ops->release(backend, in.buffer);
    ops->release(backend, out.buffer);
    ops->close(backend);
}

static void a_draft_is_that_product_for_any_threads_and_rows(void **state)
{
    (void)state;
    need_avx2();
    fill(noise, other_noise, 20);
    multiply(MAX_ROWS);
    for (size_t i = 0; i < ERGO_HOST_BACKENDS; i++)
        if (ergo_host_backends[i]->drafts && ergo_host_backends[i]->available()) {
            draft_with(ergo_host_backends[i], 1, 7);
            draft_with(ergo_host_backends[i], 3, MAX_ROWS);
        }
}

static void part_blocks_are_refused(void **state)
{
    (void)state;
    assert_int_equal(ergo_int8_size(OUTPUTS + 1, INPUTS), 0);
    assert_int_equal(ergo_int8_size(OUTPUTS, INPUTS + 64), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_are_close_and_never_overflow),
        cmocka_unit_test(a_few_large_channels_do_not_drown_the_rest),
        cmocka_unit_test(a_draft_is_that_product_for_any_threads_and_rows),
        cmocka_unit_test(part_blocks_are_refused),
    };
    return cmocka_run_group_tests_name("int8", tests, NULL, NULL);
}
