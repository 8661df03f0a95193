/* Model folders, safetensors, devices and quotas, good and bad. */
#include <ftw.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>

#include "core/base/file.h"
#include "core/choice/choice.h"
#include "core/nn/safetensors.h"
#include "core/nn/threads.h"

static char scratch[] = "/tmp/ergo-test-XXXXXX";
static ergo_arena arena;
static ergo_error err;

static const char *in_scratch(const char *name)
{
    return ergo_arena_format(&arena, "%s/%s", scratch, name);
}

static const char *put(const char *name, const char *bytes, size_t size)
{
    for (const char *slash = name; (slash = strchr(slash + 1, '/'));)
        mkdir(in_scratch(ergo_arena_text(&arena, name, (size_t)(slash - name))), 0700);
    FILE *file = fopen(in_scratch(name), "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
    return in_scratch(name);
}

static void expect_failure(ergo_status got, ergo_status wanted, const char *words)
{
    if (got != wanted || !strstr(err.message, words))
        fail_msg("wanted %d with \"%s\"; got %d: %s", wanted, words, got, got ? err.message : "");
}

/* Read the 1 × 2 tensor "t" from a file with this description of it and eight bytes of data. */
static ergo_status read_pair(const char *description, const char *data, float *out)
{
    const char *header = ergo_arena_format(&arena, "{\"__metadata__\":{},\"t\":%s}", description);
    const uint64_t length = strlen(header);
    ergo_chars bytes = {0};
    ergo_chars_add(&arena, &bytes, (const char *)&length, sizeof length);
    ergo_chars_put(&arena, &bytes, header);
    ergo_chars_add(&arena, &bytes, data, 8);
    ergo_safetensors *file;
    ERGO_TRY(ergo_safetensors_open(put("t", bytes.items, bytes.count), &file, &err));
    const ergo_status status = ergo_safetensors_read(file, "t", 1, 2, out, &err);
    ergo_safetensors_close(file);
    return status;
}

#define TENSOR(dtype, shape, offsets) \
    "{\"dtype\":\"" dtype "\",\"shape\":[" shape "],\"data_offsets\":[" offsets "]}"

static void each_type_is_read(void **state)
{
    (void)state;
    static const struct {
        const char *description, *data;
        float values[2];
    } cases[] = {
        {TENSOR("F32", "2", "0,8"), "\0\0\x80\x3f\0\0\x20\xc0", {1, -2.5f}},
        {TENSOR("F16", "1,2", "1,5"), "\0\xff\x7b\x01\x80\0\0\0", {65504, -0x1p-24f}},
        {TENSOR("BF16", "2", "4,8"), "\0\0\0\0\x80\x3f\x49\xc0", {1, -3.140625f}},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        float got[2] = {0};
        assert_int_equal(read_pair(cases[i].description, cases[i].data, got), ERGO_OK);
        assert_true(got[0] == cases[i].values[0] && got[1] == cases[i].values[1]);
    }
}

static void bad_tensors_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"nonsense", "not a JSON object"},
        {"7", "no sound dtype"},
        {TENSOR("F32", "2", "4,12"), "ends at byte"},
        {TENSOR("F32", "2", "0,9223372036854775807"), "ends at byte"},
        {TENSOR("F32", "2", "8,0"), "no sound dtype"},
        {TENSOR("F32", "2", "-4,4"), "no sound dtype"},
        {TENSOR("F32", "-2", "0,8"), "no sound dtype"},
        {TENSOR("F32", "2", "0,4"), "do not fit"},
        {TENSOR("F32", "4611686018427387906", "0,8"), "do not fit"},
        {TENSOR("F32", "2,1", "0,8"), "is 2 by 1, not 1 by 2"},
        {TENSOR("I32", "2", "0,8"), "cannot be read"},
        {TENSOR("F16", "2", "0,4"), "not finite"},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++)
        expect_failure(read_pair(cases[i][0], "\0\0\0\x7c\0\0\0\0", NULL), ERGO_INVALID,
                       cases[i][1]);
}

typedef struct {
    const char *file;
    const char *text, *replacement; /* With no text, the file is cut to `size` bytes. */
    size_t size;
    ergo_status status;
    const char *words;
} damage;

static void copy_fixture(const damage *d)
{
    static const char *const files[] = {"choice/config.json", "choice/model.safetensors",
                                        "roberta/config.json", "roberta/model.safetensors",
                                        "roberta/tokenizer.json"};
    for (size_t i = 0; i < ERGO_COUNT(files); i++) {
        ergo_chars whole, changed = {0};
        const char *path = ergo_arena_format(&arena, "tests/fixtures/v1/%s", files[i]);
        assert_int_equal(ergo_file_read(&arena, path, 1 << 20, &whole, &err), ERGO_OK);
        if (strcmp(files[i], d->file) != 0) {
            changed = whole;
        } else if (d->text) {
            const char *at = memmem(whole.items, whole.count, d->text, strlen(d->text));
            assert_non_null(at);
            const size_t before = (size_t)(at - whole.items), after = before + strlen(d->text);
            ergo_chars_add(&arena, &changed, whole.items, before);
            ergo_chars_put(&arena, &changed, d->replacement);
            ergo_chars_add(&arena, &changed, whole.items + after, whole.count - after);
        } else {
            ergo_chars_add(&arena, &changed, whole.items, d->size);
        }
        put(files[i], changed.items, changed.count);
    }
}

static ergo_status load(const char *path, size_t max_batch_tokens)
{
    ergo_choice_model *model;
    ergo_device *device;
    ergo_choice_runner *runner;
    ERGO_TRY(ergo_choice_model_load(path, &(ergo_hub_options){.offline = true}, &model, &err));
    assert_int_equal(ergo_device_open(&(ergo_device_options){0}, &device, &err), ERGO_OK);
    const ergo_status status =
        ergo_choice_runner_create(model, device, max_batch_tokens, &runner, &err);
    ergo_choice_runner_free(runner);
    ergo_device_close(device);
    ergo_choice_model_free(model);
    return status;
}

static void damaged_models_are_refused(void **state)
{
    (void)state;
    static const char config[] = "choice/config.json", weights[] = "choice/model.safetensors";
    static const damage cases[] = {
        {config, NULL, NULL, 40, ERGO_INVALID, "config.json is not JSON"},
        {config, "\"choice\"", "\"policy\"", 0, ERGO_INVALID, "name a choice model"},
        {config, "version\": 1", "version\": 2", 0, ERGO_INVALID, "use a newer ergo"},
        {config, "../roberta", "../gone", 0, ERGO_IO, "../gone is missing"},
        {config, "../roberta", "nobody/nothing", 0, ERGO_IO, "ergo pull"},
        {config, "\"sha256\"", "\"sha\"", 0, ERGO_INVALID, "encoder.sha256"},
        {config, "\"delta\"", "\"d\"", 0, ERGO_INVALID, "is missing; it must be a number"},
        {config, "heads\": 5", "heads\": 0", 0, ERGO_INVALID, "\"graph_heads\""},
        {config, "width\": 17", "width\": 16000", 0, ERGO_INVALID, "not 16000 by 24"},
        {config, "rank\": 2", "rank\": 3", 0, ERGO_INVALID, "lora_a"},
        {config, "rank\": 2", "rank\": 0", 0, ERGO_INVALID, "no tensor encoder.embeddings"},
        {weights, NULL, NULL, 0, ERGO_INVALID, "only 0 bytes"},
        {weights, NULL, NULL, 100, ERGO_INVALID, "header claims"},
        {weights, NULL, NULL, 20000, ERGO_INVALID, "ends at byte"},
        {weights, "gate.bias", "gate.bIas", 0, ERGO_INVALID, "no tensor gate.bias"},
        {"roberta/model.safetensors", "\"pt\"", "\"tf\"", 0, ERGO_INVALID, "was made for"},
        {"roberta/config.json", "\"roberta\"", "\"gpt2\"", 0, ERGO_INVALID, "bert or roberta"},
        {"roberta/config.json", "\"gelu\"", "\"relu\"", 0, ERGO_INVALID, "variant"},
        {"roberta/config.json", "heads\": 2", "heads\": 5", 0, ERGO_INVALID, "do not divide"},
        {"roberta/tokenizer.json", "\"<pad>\":1", "\"<pad>\":5000", 0, ERGO_INVALID, "lacks"},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        copy_fixture(&cases[i]);
        expect_failure(load(in_scratch("choice"), 512), cases[i].status, cases[i].words);
    }
    copy_fixture(&(damage){.file = ""});
    assert_int_equal(load(in_scratch("choice"), 512), ERGO_OK);
    expect_failure(load(in_scratch("choice"), SIZE_MAX), ERGO_INVALID, "the limit is");
    expect_failure(load(in_scratch("nowhere"), 512), ERGO_IO, "config.json is missing");
}

static void bad_devices_are_refused(void **state)
{
    (void)state;
    static const struct {
        ergo_device_options options;
        ergo_status status;
        const char *words;
    } cases[] = {
        {{.name = "tpu"}, ERGO_INVALID, "\"tpu\""},
        {{.name = "cuda:"}, ERGO_INVALID, "\"cuda:\""},
        {{.name = "cuda:1x"}, ERGO_INVALID, "\"cuda:1x\""},
        {{.name = "cuda:1"}, ERGO_DEVICE, "CUDA"},
        {{.precision = "f8"}, ERGO_INVALID, "\"f8\""},
        {{.precision = "int8", .kernels = "portable"}, ERGO_DEVICE, "no int8 without AVX2"},
        {{.precision = "int16", .kernels = "ref"}, ERGO_DEVICE, "ref kernels have no int16"},
        {{.precision = "bf16", .kernels = "portable"}, ERGO_DEVICE, "no bf16 without the amx"},
        {{.kernels = "mmx"}, ERGO_INVALID, "\"mmx\""},
        {{.threads = 100000}, ERGO_INVALID, "the limit is"},
    };
    ergo_device *device;
    for (size_t i = 0; i < ERGO_COUNT(cases); i++)
        expect_failure(ergo_device_open(&cases[i].options, &device, &err), cases[i].status,
                       cases[i].words);
}

static void the_tightest_quota_counts(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"groups/cpu.max", "max 100000\n"},
        {"groups/pod/cpu.max", "350000 100000\n"},
        {"groups/pod/wide/cpu.max", "800000 100000\n"},
        {"groups/pod/thin/cpu.max", "50000 100000\n"},
        {"groups/cpu/cpu.cfs_quota_us", "200000\n"},
        {"groups/cpu/cpu.cfs_period_us", "100000\n"},
    };
    static const struct {
        const char *membership;
        size_t cores;
    } cases[] = {{"0::/\n", SIZE_MAX},     {"0::/pod/wide\n", 3},
                 {"0::/pod/thin", 1},      {"3:cpuset:/\n", SIZE_MAX},
                 {"nonsense\n", SIZE_MAX}, {"5:memory:/\n4:cpu,cpuacct:/docker/unseen\n", 2}};
    for (size_t i = 0; i < ERGO_COUNT(files); i++)
        put(files[i][0], files[i][1], strlen(files[i][1]));
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        const char *path = put("membership", cases[i].membership, strlen(cases[i].membership));
        assert_int_equal(ergo_cgroup_cores(path, in_scratch("groups")), cases[i].cores);
    }
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    return remove(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_is_read),          cmocka_unit_test(bad_tensors_are_refused),
        cmocka_unit_test(damaged_models_are_refused), cmocka_unit_test(bad_devices_are_refused),
        cmocka_unit_test(the_tightest_quota_counts),
    };
    if (!mkdtemp(scratch))
        return 1;
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS); /* NOLINT(concurrency-mt-unsafe) */
    ergo_arena_free(&arena);
    return failed;
}
