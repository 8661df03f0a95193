/* Built files with a right checksum and wrong contents: each is refused, or is safe to use. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/ask/report.h"
#include "core/base/file.h"
#include "core/grammar/environment.h"
#include "core/import/packing.h"
#include "core/policy/features.h"
#include "core/source/load.h"
#include "core/store/built.h"
#include "core/store/rdf.h"
#include "core/store/save.h"
#include "core/store/summary.h"

static uint32_t draw(uint64_t *seed, size_t below)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*seed >> 33) % below);
}

/* Link a question, and take random steps. */
static void walk(const ergo_graph *graph, const ergo_tokenizer *tokenizer, uint64_t *seed)
{
    ergo_arena arena = {0};
    ergo_question q;
    ergo_error err;
    const ergo_question_request request = {.question =
                                               "Is Skua, Dunlim or Kiln over 5 at Far Haven?"};
    assert_int_equal(ergo_question_read(&arena, tokenizer, graph, &request, NULL, &q, &err),
                     ERGO_OK);
    ergo_environment env = ergo_environment_open(&arena, &q, ergo_full_repertoire());
    ergo_state state = ergo_state_start(&env), next;
    ergo_actions actions = {0};
    for (ergo_state_actions(&env, &arena, &state, &actions); actions.count;
         ergo_state_actions(&env, &arena, &state, &actions)) {
        const ergo_action *action = &actions.items[draw(seed, actions.count)];
        const ergo_situation situation = ergo_situation_of(&q, &state);
        ergo_features_of_action(&situation, action);
        const ergo_step_result result = ergo_state_step(&env, &state, action, &next);
        assert_int_not_equal(result, ERGO_OVER_BUDGET);
        if (result == ERGO_MISFIT)
            continue;
        state = next;
        const ergo_plan plan = ergo_state_plan(&state, true, (size_t[ERGO_MAX_PLAN_STEPS]){0});
        assert_int_equal(ergo_report_steps(&env.run, &plan, NULL).steps.count, plan.count);
    }
    ergo_arena_free(&arena);
}

/* Change one number of the table of sections, or of a section. */
static void spoil(char *bytes, size_t size, uint64_t *seed)
{
    ergo_built_header *header = (ergo_built_header *)bytes;
    const ergo_built_section *sections = (const ergo_built_section *)(header + 1);
    const uint32_t index = draw(seed, header->sections + 1);
    const size_t start = index < header->sections ? sections[index].offset : 24;
    const size_t room =
        index < header->sections ? sections[index].size : 32 * (size_t)header->sections;
    char *place = bytes + start + 4 * (size_t)draw(seed, room / 4);
    uint32_t old;
    memcpy(&old, place, sizeof old);
    const uint32_t values[] = {
        0, old + 1, old - 1, draw(seed, 64), old ^ 1u << draw(seed, 32), UINT32_MAX};
    memcpy(place, &values[draw(seed, ERGO_COUNT(values))], sizeof old);
    header->index_version += draw(seed, 4) == 0;
    header->checksum = (uint32_t)crc32_z(0, (const Bytef *)bytes + 16, size - 16);
}

static void spoil_many(const char *source, uint64_t rounds)
{
    char path[] = "/tmp/ergo-XXXXXX";
    ergo_arena arena = {0};
    ergo_chars sound;
    ergo_error err;
    ergo_graph *graph;
    ergo_tokenizer *tokenizer;
    close(mkstemp(path));
    assert_int_equal(ergo_tokenizer_load("tests/fixtures/v1/bert/tokenizer.json", &tokenizer, &err),
                     ERGO_OK);
    assert_int_equal(ergo_graph_load(source, &graph, &err), ERGO_OK);
    assert_int_equal(ergo_graph_save(graph, path, &err), ERGO_OK);
    ergo_graph_free(graph);
    assert_int_equal(ergo_file_read(&arena, path, 1 << 20, &sound, &err), ERGO_OK);
    char *bytes = ERGO_NEW(&arena, char, sound.count);
    FILE *file = fopen(path, "r+b"), *sink = tmpfile();
    assert_true(bytes && file && sink);
    size_t opened = 0;
    for (uint64_t round = 0, seed = 1; round < rounds; round++) {
        spoil(memcpy(bytes, sound.items, sound.count), sound.count, &seed);
        assert_int_equal(pwrite(fileno(file), bytes, sound.count, 0), sound.count);
        if (ergo_graph_load(path, &graph, &err) != ERGO_OK) {
            assert_non_null(strstr(err.message, "is damaged"));
            continue;
        }
        opened++;
        json_t *summary = ergo_graph_summary(graph, SIZE_MAX, true);
        assert_non_null(summary);
        json_decref(summary);
        rewind(sink);
        assert_int_equal(ergo_graph_export(graph, sink, &err), ERGO_OK);
        walk(graph, tokenizer, &seed);
        ergo_graph_free(graph);
    }
    assert_in_range(opened, rounds / 10, rounds - rounds / 10);
    fclose(file);
    fclose(sink);
    unlink(path);
    ergo_tokenizer_free(tokenizer);
    ergo_arena_free(&arena);
}

static void crafted_files_are_refused_or_safe(void **state)
{
    (void)state;
    spoil_many("tests/fixtures/v1/graph", 3000);
}

static void so_are_those_with_packed_tables(void **state)
{
    (void)state;
    ergo_least_packed_rows = 1;
    spoil_many("tests/fixtures/harbour", 2000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(crafted_files_are_refused_or_safe),
                                       cmocka_unit_test(so_are_those_with_packed_tables)};
    return cmocka_run_group_tests_name("built", tests, NULL, NULL);
}
