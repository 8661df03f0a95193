/* The 8-bit product, on typical values and on those that come closest to overflowing it. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/base/error.h"
#include "kernels/cpu/int8.h"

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

/* The error's length, as a share of the exact result's. */
static double relative_error(filler *input, filler *weight, size_t rows)
{
    static float x[MAX_ROWS][INPUTS], w[OUTPUTS][INPUTS], y[MAX_ROWS + 1][OUTPUTS];
    static ergo_int8_weights packed[OUTPUTS / ERGO_INT8_COLUMNS * (INPUTS / ERGO_INT8_BLOCK)];
    float centre[INPUTS], factor[INPUTS], bias[OUTPUTS];
    assert_int_equal(ergo_int8_packed_size(OUTPUTS, INPUTS), sizeof packed);
    for (size_t k = 0; k < INPUTS; k++) {
        centre[k] = (float)(k % 5);
        factor[k] = k % 3 ? 0.5f : 4;
        for (size_t m = 0; m < rows; m++)
            x[m][k] = input(m, k) / factor[k] + centre[k];
        for (size_t n = 0; n < OUTPUTS; n++)
            w[n][k] = weight(n, k);
    }
    for (size_t n = 0; n < OUTPUTS; n++)
        bias[n] = (float)n / OUTPUTS;
    y[rows][0] = 42;
    ergo_int8_pack(packed, (float *)w, OUTPUTS, INPUTS);
#ifdef __x86_64__
    const ergo_int8_map map = {packed, centre, factor, bias, OUTPUTS, INPUTS};
    assert_true(ergo_int8_linear((float *)y, (float *)x, rows, &map));
#endif
    assert_true(y[rows][0] == 42);
    double errors = 0, squares = 0;
    for (size_t m = 0; m < rows; m++)
        for (size_t n = 0; n < OUTPUTS; n++) {
            double exact = (double)bias[n];
            for (size_t k = 0; k < INPUTS; k++)
                exact += (double)(input(m, k) * w[n][k]);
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
    if (!ergo_int8_packed_size(OUTPUTS, INPUTS)) {
        print_message("skipped: this processor has no AVX2\n");
        skip();
    }
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        const double error = relative_error(cases[i].input, cases[i].weight, cases[i].rows);
        if (!(error <= cases[i].tolerance))
            fail_msg("%s: off by %g", cases[i].name, error);
    }
}

static void part_blocks_are_refused(void **state)
{
    (void)state;
    assert_int_equal(ergo_int8_packed_size(OUTPUTS + 1, INPUTS), 0);
    assert_int_equal(ergo_int8_packed_size(OUTPUTS, INPUTS + 64), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_are_close_and_never_overflow),
        cmocka_unit_test(part_blocks_are_refused),
    };
    return cmocka_run_group_tests_name("int8", tests, NULL, NULL);
}
