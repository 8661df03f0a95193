/* The choice of kernels at start-up, among tables with planted faults. */
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "core/nn/kernels.h"
#include "kernels/cpu/cpu.h"
#include "tests/unit/rig.h"

/* What the planted table does wrong, and which precision is the slower. */
static struct {
    const char *fault, *slow;
} planted;

static const char *precision_of(ergo_backend *backend)
{
    return ((ergo_cpu *)backend)->int16 ? "int16" : "f32";
}

static void spoil(const char *what, ergo_tensor out)
{
    if (strcmp(planted.fault, what) == 0)
        ergo_host_row(out, out.rows - 1)[out.columns - 1] += 0.02f;
}

static void linear(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_linear *map,
                   ergo_tensor residual, ergo_activation activation)
{
    ergo_cpu_linear(backend, out, in, map, residual, activation);
    spoil(precision_of(backend), out);
    spoil("both", out);
}

static void norm(ergo_backend *backend, ergo_tensor out, ergo_tensor in, const ergo_norm *scaling)
{
    ergo_cpu_norm(backend, out, in, scaling);
    spoil("norm", out);
}

static void attend(ergo_backend *backend, const ergo_attention *attention)
{
    ergo_cpu_attend(backend, attention);
    spoil("attend", attention->out);
}

static bool gains_from_int16(const ergo_ops *ops)
{
    return ops != &ergo_ops_ref && strcmp(planted.slow, "f32") == 0;
}

static void the_fastest_right_kernels_are_taken(void **state)
{
    (void)state;
    static const struct {
        const char *fault, *slow, *asked;
        size_t count;
        const char *kernels, *precision, *mismatch; /* No kernels stand for a refusal. */
    } cases[] = {
        {"", "f32", NULL, 2, "planted", "int16", NULL},
        {"", "int16", NULL, 2, "planted", "f32", NULL},
        {"", "f32", "f32", 2, "planted", "f32", NULL},
        {"", "int16", "int16", 2, "planted", "int16", NULL},
        {"int16", "f32", NULL, 2, "planted", "f32", "planted kernels fail their check in int16"},
        {"f32", "", NULL, 2, "ref", "f32", "planted kernels fail their check in f32"},
        {"norm", "", NULL, 2, "ref", "f32", "planted kernels fail"},
        {"attend", "", "f32", 2, "ref", "f32", "planted kernels fail"},
        {"both", "", NULL, 1, NULL, NULL, "use --kernels auto"},
        {"int16", "", "int16", 2, NULL, NULL, "--precision auto"},
    };
    ergo_ops faulty = ergo_ops_avx2.available() ? ergo_ops_avx2 : ergo_ops_portable;
    faulty.name = "planted", faulty.linear = linear, faulty.norm = norm, faulty.attend = attend;
    faulty.drafts = NULL;
    const ergo_ops *const tables[] = {&faulty, &ergo_ops_ref};
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        planted.fault = cases[i].fault, planted.slow = cases[i].slow;
        ergo_kernel_choice chosen;
        ergo_error err;
        const ergo_status status =
            ergo_kernels_choose((ergo_kernel_list){tables, cases[i].count, gains_from_int16},
                                cases[i].asked, &chosen, &err);
        assert_int_equal(status, cases[i].kernels ? ERGO_OK : ERGO_DEVICE);
        if (cases[i].kernels) {
            assert_string_equal(chosen.ops->name, cases[i].kernels);
            assert_string_equal(chosen.precision, cases[i].precision);
            err = chosen.mismatch;
        }
        if (cases[i].mismatch ? !strstr(err.message, cases[i].mismatch) : err.status != ERGO_OK)
            fail_msg("case %zu: \"%s\"", i, err.message);
    }
}

static void spoilt_draft(ergo_backend *backend, ergo_tensor out, ergo_tensor in,
                         const ergo_linear *map, ergo_tensor residual, ergo_activation activation)
{
    ergo_ops_avx2.draft(backend, out, in, map, residual, activation);
    ergo_host_row(out, out.rows - 1)[out.columns - 1] += 0.25f;
}

static void int8_is_taken_if_its_drafts_are_right(void **state)
{
    (void)state;
    need(&ergo_ops_avx2);
    ergo_ops faulty = ergo_ops_avx2;
    faulty.draft = spoilt_draft;
    const ergo_ops *const tables[] = {&ergo_ops_avx2, &faulty};
    planted.slow = "f32";
    for (size_t i = 0; i < ERGO_COUNT(tables); i++) {
        ergo_kernel_choice chosen;
        ergo_error err;
        assert_int_equal(ergo_kernels_choose((ergo_kernel_list){&tables[i], 1, gains_from_int16},
                                             NULL, &chosen, &err),
                         ERGO_OK);
        assert_string_equal(chosen.precision, i ? "int16" : "int8");
        assert_int_equal(chosen.mismatch.status, i ? ERGO_DEVICE : ERGO_OK);
    }
}

static void every_table_of_this_processor_passes(void **state)
{
    (void)state;
    for (const ergo_ops *const *ops = ergo_host_backends; *ops != &ergo_ops_ref; ops++)
        for (int narrow = 0; narrow < 2 && (*ops)->available(); narrow++) {
            ergo_kernel_choice chosen;
            ergo_error err;
            if (ergo_kernels_choose((ergo_kernel_list){ops, 1, NULL}, narrow ? "int16" : "f32",
                                    &chosen, &err) != ERGO_OK)
                fail_msg("%s", err.message);
        }
}

static void bf16_is_taken_only_when_named(void **state)
{
    (void)state;
    need(&ergo_ops_amx);
    const ergo_kernel_list all = {ergo_host_backends, ERGO_HOST_BACKENDS,
                                  ergo_host_gains_from_int16};
    for (int named = 0; named < 2; named++) {
        ergo_kernel_choice chosen;
        ergo_error err;
        assert_int_equal(ergo_kernels_choose(all, named ? "bf16" : NULL, &chosen, &err), ERGO_OK);
        assert_string_equal(chosen.mismatch.message, "");
        assert_string_equal(chosen.ops->name, named ? "amx" : "avx512vnni");
        assert_string_equal(chosen.precision, named ? "bf16" : "int8");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fastest_right_kernels_are_taken),
        cmocka_unit_test(int8_is_taken_if_its_drafts_are_right),
        cmocka_unit_test(every_table_of_this_processor_passes),
        cmocka_unit_test(bf16_is_taken_only_when_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
