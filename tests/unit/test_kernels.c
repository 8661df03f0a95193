/* Every operation of every back end against the reference, on ragged shapes.
 *
 * `test_kernels LIBRARY PRECISION` tests a CUDA back end in place of the host's. */
#include <dlfcn.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "core/base/error.h"
#include "kernels/host.h"
#include "tests/unit/emulated_kernels.h"
#include "tests/unit/rig.h"

enum { PLAIN, GELU, RESIDUAL, IN_PLACE };

static ergo_linear *seeded_map(rig *r, shape s)
{
    const size_t count = s.width * (s.other + 1);
    float *weight = seeded(r, calloc(count, sizeof(float)), count, 4 / sqrtf((float)s.other));
    ergo_linear *map = DO(r, linear_create, weight + s.width, weight, s.width, s.other);
    free(weight);
    return map;
}

static void run_linear(rig *r, shape s)
{
    ergo_linear *map = seeded_map(r, s);
    const ergo_tensor in = view(r, s.rows, s.other), out = view(r, s.rows, s.width);
    const ergo_tensor residuals[] = {[RESIDUAL] = view(r, s.rows, s.width), [IN_PLACE] = out};
    DO(r, linear, out, in, map, residuals[s.variant],
       s.variant == GELU ? ERGO_GELU : ERGO_IDENTITY);
    settle(r);
    DO(r, release, map);
}

static void linear_matches(void **state)
{
    static const shape cases[] = {
        {0, 5, 5, PLAIN},       {1, 1, 1, PLAIN},     {2, 7, 9, GELU},
        {3, 16, 8, RESIDUAL},   {5, 17, 7, IN_PLACE}, {6, 32, 64, GELU},
        {7, 33, 23, RESIDUAL},  {13, 65, 769, GELU},  {10, 47, 1601, IN_PLACE},
        {9, 40, 800, RESIDUAL}, {200, 1, 130, PLAIN}, {577, 35, 40, IN_PLACE},
        {1153, 9, 17, GELU},    {50, 400, 96, GELU},  {9, 24, 40, PLAIN},
        {21, 64, 72, IN_PLACE},
    };
    compare(*state, run_linear, cases, ERGO_COUNT(cases));
}

/* Rows that are the worst for sums of integers, in pairs of an input and a weight. */
static float extreme(size_t kind, size_t i)
{
    const float values[] = {1, -1, i % 2 ? 1 : -1, i == 5 ? 1 : 0, i % 97 ? 0.02f : -1, 0, 1e-20f};
    return values[kind % ERGO_COUNT(values)];
}

static void run_extremes(rig *r, shape s)
{
    float *values = calloc(s.width * (s.other + 1), sizeof(float));
    assert_non_null(values);
    for (size_t i = 0; i < s.width * s.other; i++)
        values[i] = extreme(i / s.other, i % s.other);
    ergo_linear *map = DO(r, linear_create, values, values + s.width * s.other, s.width, s.other);
    const ergo_tensor in = view(r, s.rows, s.other);
    DO(r, upload, in, values);
    DO(r, linear, view(r, s.rows, s.width), in, map, (ergo_tensor){0}, ERGO_IDENTITY);
    DO(r, release, map);
    free(values);
}

/* Only large maps are narrowed. */
static void large_maps_match(void **state)
{
    static const shape cases[] = {
        {1, 171, 769, PLAIN},      {13, 65, 2100, GELU},    {7, 4230, 31, RESIDUAL},
        {12, 256, 512, GELU},      {5, 86, 1537, IN_PLACE}, {11, 343, 383, PLAIN},
        {25, 128, 1024, RESIDUAL}, {49, 1370, 96, GELU},    {70, 65, 2020, IN_PLACE},
    };
    compare(*state, run_linear, cases, ERGO_COUNT(cases));
}

static void extremes_are_rounded_and_never_overflow(void **state)
{
    static const shape extremes[] = {{7, 171, 768, 0}, {7, 50, 3072, 0}, {7, 1400, 97, 0}};
    compare(*state, run_extremes, extremes, ERGO_COUNT(extremes));
}

/* More rows than are packed at once. They overlap, for want of room. */
static void run_rounds(rig *r, shape s)
{
    ergo_linear *map = seeded_map(r, s);
    const ergo_tensor line = view(r, 1, s.rows + s.other), out = view(r, s.rows, s.width);
    const ergo_tensor in = {r->buffer, line.offset, s.rows, s.other, 1};
    DO(r, linear, out, in, map, out, ERGO_IDENTITY);
    DO(r, release, map);
}

static void rounds_match(void **state)
{
    static const shape cases[] = {{130, 22, 6000, 0}};
    compare(*state, run_rounds, cases, ERGO_COUNT(cases));
}

/* `variant` says whether the short cut is taken. */
static void run_feed_forward(rig *r, shape s)
{
    const size_t count = s.width * s.other;
    float *weight = seeded(r, calloc(count, sizeof(float)), count, 1 / sqrtf((float)s.other));
    ergo_linear *first = DO(r, linear_create, weight, weight, s.other, s.width);
    ergo_linear *second = DO(r, linear_create, weight, weight, s.width, s.other);
    free(weight);
    const ergo_tensor x = view(r, s.rows, s.width);
    const ergo_tensor inside = {DO(r, buffer_create, s.rows * s.other), 0, s.rows, s.other,
                                s.other};
    if (s.variant) {
        assert_true(DO(r, feed_forward, x, first, second, s.other));
    } else {
        DO(r, linear, inside, x, first, (ergo_tensor){0}, ERGO_GELU);
        DO(r, linear, x, inside, second, x, ERGO_IDENTITY);
    }
    DO(r, release, inside.buffer);
    DO(r, release, first);
    DO(r, release, second);
}

static void the_short_cut_changes_no_bit(void **state)
{
    static const shape cases[] = {{1, 171, 769, 0}, {50, 400, 333, 0}, {130, 22, 6000, 0}};
    need(*state);
    for (size_t c = 0; c < ERGO_COUNT(cases); c++) {
        shape s = cases[c];
        float *wanted = outcome(*state, 1, run_feed_forward, s);
        s.variant = true;
        float *got = outcome(*state, 3, run_feed_forward, s);
        assert_memory_equal(got, wanted, ROOM * sizeof *got);
        free(wanted);
        free(got);
    }
}

/* The second row has a value that is not finite. */
static void run_spoiled(rig *r, shape s)
{
    ergo_host_row((ergo_tensor){r->buffer, 1, 0, 0, s.other + 3}, 1)[9] =
        s.variant ? NAN : INFINITY;
    s.variant = PLAIN;
    run_linear(r, s);
}

static void narrowing_hides_no_overflow_of_the_input(void **state)
{
    need(*state);
    for (int kind = 0; kind < 2; kind++) {
        const shape s = {3, 171, 769, kind};
        float *got = outcome(*state, 1, run_spoiled, s);
        const float *out = got + 2 + s.rows * (s.other + 3);
        for (size_t row = 0; row < s.rows; row++)
            assert_int_equal(ergo_all_finite(out + row * (s.width + 3), s.width), row != 1);
        free(got);
    }
}

enum { BIAS = 1, WITH_MAPS = 2, NO_PREFIX = 4 };

/* A prefix of `rows`, three segments that may share it, and one with queries apart from its keys.
 */
static void run_attention(rig *r, shape s)
{
    const uint32_t n = (uint32_t)s.rows;
    const ergo_span all = {0, n}, shared = {0, s.variant & NO_PREFIX ? 0 : n};
    ergo_segment segments[] = {{all, {0}, all, 0},
                               {{n, 1}, shared, {n, 1}, 0},
                               {{n + 1, 13}, shared, {n + 1, 13}, 0},
                               {{n + 14, 0}, shared, {n, 2}, 0},
                               {{n + 15, 5}, {0}, {1, n + 16}, 0}};
    uint32_t cells = 0;
    for (ergo_segment *g = segments; g < segments + ERGO_COUNT(segments); g++) {
        g->cells = cells;
        cells += g->queries.count * (g->prefix.count + g->keys.count);
    }
    assert_true(cells <= MAPS && DO(r, reserve, n + 16, s.width));
    if (r->ops->expect && !(s.variant & (BIAS | WITH_MAPS)))
        assert_true(DO(r, expect, &(ergo_attention_shape){n + 20, n + 16, s.other, s.width}));
    ergo_attention a = {.heads = s.other, .n_segments = ERGO_COUNT(segments)};
    ergo_tensor *tensors[] = {&a.q, &a.k, &a.v, &a.out};
    for (size_t i = 0; i < ERGO_COUNT(tensors); i++)
        *tensors[i] = view(r, n + 20, s.width * s.other);
    a.segments = mirror(r, segments, sizeof segments);
    float *maps = seeded(r, r->values + ROOM, cells, 30);
    a.bias = s.variant & BIAS ? mirror(r, maps, cells * sizeof *maps) : NULL;
    a.maps = s.variant & WITH_MAPS ? mirror(r, maps, cells * sizeof *maps) : NULL;
    DO(r, attend, &a);
    if (a.maps) {
        DO(r, mirror_fetch, a.maps, cells * sizeof *maps);
        settle(r);
        memcpy(maps, a.maps, cells * sizeof *maps);
    }
}

static void attention_matches(void **state)
{
    static const shape cases[] = {
        {1, 1, 1, 0},
        {7, 3, 5, BIAS | WITH_MAPS},
        {16, 32, 2, NO_PREFIX},
        {33, 64, 3, 0},
        {31, 204, 2, BIAS | WITH_MAPS | NO_PREFIX},
        {130, 12, 2, WITH_MAPS},
        {65, 17, 1, BIAS},
        {129, 64, 1, 0},
        {64, 32, 1, 0},
        {20, 24, 2, 0},
    };
    compare(*state, run_attention, cases, ERGO_COUNT(cases));
}

/* A longer batch comes first, with values that are not finite. */
static void run_after_overflow(rig *r, shape s)
{
    enum { ROWS = 200 };
    const ergo_segment segment = {{0, ROWS}, {0}, {0, ROWS}, 0};
    const size_t columns = s.width * s.other, count = ROWS * columns;
    float *values = calloc(count, sizeof *values);
    assert_true(values && DO(r, reserve, ROWS, s.width));
    assert_true(!r->ops->expect ||
                DO(r, expect, &(ergo_attention_shape){ROWS, ROWS, s.other, s.width}));
    for (size_t i = 0; i < count; i++)
        values[i] = INFINITY;
    ergo_buffer *buffer = DO(r, buffer_create, 2 * count);
    ergo_attention a = {.heads = s.other, .n_segments = 1};
    a.q = a.k = a.v = (ergo_tensor){buffer, 0, ROWS, columns, columns};
    a.out = (ergo_tensor){buffer, count, ROWS, columns, columns};
    a.segments = mirror(r, &segment, sizeof segment);
    DO(r, upload, a.v, values);
    DO(r, attend, &a);
    settle(r);
    DO(r, release, buffer);
    free(values);
    run_attention(r, s);
}

static void attention_forgets_an_overflow(void **state)
{
    compare(*state, run_after_overflow, &(shape){5, 16, 1, 0}, 1);
}

static void ragged_heads_match(void **state)
{
    static const shape cases[] = {{40, 57, 2, BIAS}, {97, 33, 3, 0}, {17, 80, 1, NO_PREFIX}};
    compare(*state, run_attention, cases, ERGO_COUNT(cases));
}

/* `rows` segments of one to three rows, after a prefix of `variant` rows that all of them see. The
 * last has so many queries that a block must take several turns. Two more are padding. */
static void run_many_segments(rig *r, shape s)
{
    ergo_segment segments[200] = {0};
    const ergo_span prefix = {0, (uint32_t)s.variant};
    uint32_t row = prefix.count;
    for (uint32_t i = 0; i < s.rows; i++) {
        const ergo_span own = {row, 1 + i % 3};
        segments[i] = (ergo_segment){{row, i + 1 < s.rows ? own.count : 520}, prefix, own, 0};
        row += segments[i].queries.count;
    }
    assert_true(DO(r, reserve, 520, s.width));
    assert_true(!r->ops->expect ||
                DO(r, expect, &(ergo_attention_shape){row, 520, s.other, s.width}));
    ergo_attention a = {.heads = s.other, .n_segments = s.rows + 2};
    a.q = a.k = view(r, row, s.width * s.other);
    a.v = view(r, row, s.width * s.other);
    a.out = view(r, row, s.width * s.other);
    a.segments = mirror(r, segments, sizeof segments);
    DO(r, attend, &a);
}

/* The last two pass the room that cuDNN's keys have, and the sequences that it has plans for. */
static void many_segments_match(void **state)
{
    static const shape cases[] = {{7, 32, 1, 5}, {70, 8, 2, 9}, {60, 8, 1, 90}, {198, 8, 1, 0}};
    compare(*state, run_many_segments, cases, ERGO_COUNT(cases));
}

/* More scores than a GPU's block has room for, so that the heads take turns. */
static void run_wide_maps(rig *r, shape s)
{
    const ergo_segment segment = {{0, 2}, {0}, {0, (uint32_t)s.rows}, 0};
    const size_t bytes = 2 * s.rows * sizeof(float);
    assert_true(DO(r, reserve, s.rows, s.width));
    ergo_attention a = {.heads = s.other, .n_segments = 1};
    a.q = a.k = a.v = view(r, s.rows, s.width * s.other);
    a.out = view(r, 2, s.width * s.other);
    a.segments = mirror(r, &segment, sizeof segment);
    a.maps = mirror(r, r->values, bytes);
    DO(r, attend, &a);
    DO(r, mirror_fetch, a.maps, bytes);
    settle(r);
    for (size_t i = 0; i < 2 * s.rows; i++)
        r->values[ROOM + i] = a.maps[i] * (float)s.rows;
}

static void wide_maps_match(void **state)
{
    compare(*state, run_wide_maps, &(shape){900, 2, 16, 0}, 1);
}

static void run_embed(rig *r, ergo_tensor out)
{
    static const uint16_t halves[] = {0x3c00, 0xc000, 0x3555, 0x0001, 0x8000, 0x4248, 0xb800};
    const size_t count = 4 * out.columns;
    float *floats = seeded(r, calloc(count, sizeof(float)), count, 1);
    char *bytes = calloc(2 * count + 1, 1);
    assert_non_null(bytes);
    for (size_t i = 0; i < count; i++) /* At odd addresses. */
        memcpy(bytes + 1 + 2 * i, &halves[i % ERGO_COUNT(halves)], 2);
    uint32_t ids[64];
    ergo_table *tables[3];
    ergo_lookup lookups[3];
    for (uint32_t t = 0; t < 3; t++) {
        for (uint32_t i = 0; i < ERGO_COUNT(ids); i++)
            ids[i] = (i / (t + 1) + t) % 4;
        const ergo_stored stored = {t ? bytes + 1 : (char *)floats, (ergo_dtype)t, 4, out.columns};
        tables[t] = DO(r, table_create, &stored);
        lookups[t] = (ergo_lookup){tables[t], mirror(r, ids, sizeof ids)};
    }
    DO(r, embed, out, lookups, 3);
    settle(r);
    for (size_t t = 0; t < 3; t++)
        DO(r, release, tables[t]);
    free(floats);
    free(bytes);
}

static void run_rows(rig *r, shape s)
{
    const ergo_tensor in = view(r, s.rows, s.width), other = view(r, s.rows, s.width);
    uint32_t to[64], from[64];
    ergo_span spans[64];
    for (uint32_t i = 0, n = (uint32_t)s.rows; i < n; i++) {
        to[i] = i % 5 == 3 ? ERGO_ZERO_ROW : n - 1 - i;
        from[i] = i % 3 == 1 ? ERGO_ZERO_ROW : i / 2;
        spans[i] = (ergo_span){i / 2, i % 4 == 2 ? 0 : (n + 1) / 2};
    }
    DO(r, copy, view(r, s.rows, s.width), mirror(r, to, sizeof to), in,
       mirror(r, from, sizeof from), s.rows);
    DO(r, pool, view(r, s.rows, s.width), in, mirror(r, spans, sizeof spans));
    DO(r, add, view(r, s.rows, s.width), in);
    const ergo_tensor gate = view(r, s.rows, 1);
    DO(r, blend, view(r, s.rows, s.width), gate, in, other);
    run_embed(r, view(r, s.rows, s.width));

    float *gain = seeded(r, calloc(2 * s.width, sizeof(float)), 2 * s.width, 1);
    ergo_norm *scaling = DO(r, norm_create, gain, gain + s.width, s.width, 1e-2f);
    free(gain);
    DO(r, norm, view(r, s.rows, s.width), in, scaling);
    DO(r, norm, other, other, scaling);
    settle(r);
    DO(r, release, scaling);
}

static void row_operations_match(void **state)
{
    static const shape cases[] = {{0, 4, 0, 0},    {1, 1, 0, 0},   {2, 7, 0, 0},
                                  {3, 9, 0, 0},    {5, 16, 0, 0},  {9, 33, 0, 0},
                                  {40, 771, 0, 0}, {6, 264, 0, 0}, {5, 1288, 0, 0}};
    compare(*state, run_rows, cases, ERGO_COUNT(cases));
}

/* GELU through a 1 × 1 identity map, at values from tables of the normal distribution. */
static void run_gelu(rig *r, shape s)
{
    (void)s;
    static const float in[] = {-1e30f, -3, -1, 0, 0.5f, 2, 1e30f, NAN}, one = 1, zero = 0;
    ergo_linear *map = DO(r, linear_create, &one, &zero, 1, 1);
    const ergo_tensor x = {r->buffer, 8, 8, 1, 1};
    DO(r, upload, x, in);
    DO(r, linear, (ergo_tensor){r->buffer, 0, 8, 1, 1}, x, map, (ergo_tensor){0}, ERGO_GELU);
    settle(r);
    DO(r, release, map);
}

static void gelu_is_the_erf_form_and_keeps_nan(void **state)
{
    static const float wanted[] = {0, -0.0040497f, -0.1586553f, 0, 0.3457312f, 1.9544997f, 1e30f};
    const ergo_ops *ops = *state;
    need(ops);
    float *got = outcome(ops, 1, run_gelu, (shape){0});
    for (size_t i = 0; i < ERGO_COUNT(wanted); i++)
        if (!(fabsf(got[i] - wanted[i]) <= 1e-6f))
            fail_msg("%s: %g for %g", ops->name, (double)got[i], (double)wanted[i]);
    assert_true(isnan(got[7]));
    free(got);
}

/* More than a GPU's staging area holds, and more downloads than it keeps track of. */
static void large_transfers_arrive(void **state)
{
    enum { ROWS = 2100, COLUMNS = 4001 };
    const size_t count = (size_t)ROWS * COLUMNS;
    rig r = {*state, setting.gpu, .values = calloc(2 * count, sizeof(float))};
    const ergo_tensor t = {DO(&r, buffer_create, count + ROWS), 1, ROWS, COLUMNS, COLUMNS + 1};
    DO(&r, upload, t, seeded(&r, r.values, count, 2));
    for (size_t i = 0; i < ROWS; i++)
        DO(&r, download, r.values + count + i * COLUMNS, ergo_tensor_rows(t, i, 1));
    settle(&r);
    assert_true(memcmp((char *)r.values, (char *)(r.values + count), count * sizeof(float)) == 0);
    DO(&r, release, t.buffer);
    free(r.values);
}

static int test_table(ergo_ops ops)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(linear_matches, &ops),
        cmocka_unit_test_prestate(attention_matches, &ops),
        cmocka_unit_test_prestate(attention_forgets_an_overflow, &ops),
        cmocka_unit_test_prestate(many_segments_match, &ops),
        cmocka_unit_test_prestate(wide_maps_match, &ops),
        cmocka_unit_test_prestate(row_operations_match, &ops),
    };
    const struct CMUnitTest gelu[] = {
        cmocka_unit_test_prestate(gelu_is_the_erf_form_and_keeps_nan, &ops)};
    const struct CMUnitTest transfers[] = {cmocka_unit_test_prestate(large_transfers_arrive, &ops)};
    print_message("Kernels: %s, %s%s\n", ops.name, setting.precision,
                  setting.aligned ? ", aligned" : "");
    int failed = cmocka_run_group_tests_name(ops.name, tests, NULL, NULL);
    if (!setting.narrow && !setting.aligned)
        failed += cmocka_run_group_tests_name(ops.name, gelu, NULL, NULL);
    if (!setting.narrow && setting.aligned)
        failed += cmocka_run_group_tests_name(ops.name, transfers, NULL, NULL);
    return failed;
}

static int test_host(ergo_ops ops)
{
    const struct CMUnitTest narrow[] = {
        cmocka_unit_test_prestate(large_maps_match, &ops),
        cmocka_unit_test_prestate(extremes_are_rounded_and_never_overflow, &ops),
        cmocka_unit_test_prestate(narrowing_hides_no_overflow_of_the_input, &ops),
    };
    setting = (rig_setting){.precision = "f32", .tolerance = 2e-5f};
    const int failed = test_table(ops);
    setting = (rig_setting){.precision = "int16", .tolerance = 4e-3f};
    return failed + cmocka_run_group_tests_name(ops.name, narrow, NULL, NULL);
}

static int test_bf16(ergo_ops ops)
{
    const struct CMUnitTest exact[] = {
        cmocka_unit_test_prestate(large_maps_match, &ops),
        cmocka_unit_test_prestate(rounds_match, &ops),
        cmocka_unit_test_prestate(the_short_cut_changes_no_bit, &ops)};
    const struct CMUnitTest rounded[] = {
        cmocka_unit_test_prestate(extremes_are_rounded_and_never_overflow, &ops),
        cmocka_unit_test_prestate(narrowing_hides_no_overflow_of_the_input, &ops),
        cmocka_unit_test_prestate(attention_matches, &ops),
        cmocka_unit_test_prestate(ragged_heads_match, &ops),
        cmocka_unit_test_prestate(many_segments_match, &ops),
    };
    setting = (rig_setting){.precision = "bf16", .tolerance = 2e-5f, .narrow = true};
    const int failed = cmocka_run_group_tests_name(ops.name, exact, NULL, NULL);
    setting.tolerance = 0x1p-7f; /* Attention rounds weights by 2⁻⁸, and values reach 2. */
    return failed + cmocka_run_group_tests_name(ops.name, rounded, NULL, NULL);
}

/* `only` may name some tests, with * for any text. */
static int test_library(const char *path, const char *precision, const char *only)
{
    void *library = dlopen(path, RTLD_NOW),
         *symbol = library ? dlsym(library, "ergo_cuda_ops") : NULL;
    __typeof__(ergo_cuda_ops) *get;
    memcpy(&get, &symbol, sizeof symbol);
    const ergo_ops *ops = get ? get(ERGO_OPS_VERSION) : NULL;
    const char *why = "the library is of another version";
    setting.gpu = ops ? ops->open(&(ergo_backend_options){1, 0, precision}, &why) : NULL;
    if (!setting.gpu) { // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread.
        print_error("%s\n", symbol ? why : dlerror());
        return 1;
    }
    setting.precision = precision;
    setting.narrow = strcmp(precision, "f32") != 0;
    /* Some roundings: of a product before its bias, of the weights of attention, of the result. */
    setting.tolerance = !setting.narrow ? 5e-5f : strcmp(precision, "f16") == 0 ? 0x1p-9f : 0x1p-6f;
    cmocka_set_test_filter(only);
    int failed = test_table(*ops);
    setting.aligned = true;
    failed += test_table(*ops);
    ops->close(setting.gpu);
    return failed;
}

int main(int argc, char **argv)
{
    if (argc > 2)
        return test_library(argv[1], argv[2], argv[3]);
    return test_host(ergo_ops_portable) + test_host(ergo_ops_avx2) + test_host(ergo_ops_avx512) +
           test_host(ergo_ops_avx512vnni) + test_host(emulated_kernels) + test_bf16(ergo_ops_amx) +
           test_bf16(emulated_kernels);
}
