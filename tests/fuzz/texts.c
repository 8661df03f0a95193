/* The targets for what a request brings. */
#include <string.h>

#include "core/base/utf8.h"
#include "core/choice/exam.h"
#include "core/choice/expression.h"
#include "core/choice/layout.h"
#include "core/logic/prove.h"
#include "tests/fuzz/targets.h"

/* A body goes to every route, and those that it does not fit must refuse it. */
bool fuzz_requests(char *bytes, size_t size)
{
    const bool choice = fuzz_call(&fuzz_service, &ergo_choice_endpoint, bytes, size);
    const bool ask = fuzz_call(&fuzz_service, &ergo_ask_endpoint, bytes, size);
    fuzz_call(&fuzz_service, &ergo_split_endpoint, bytes, size);
    return fuzz_call(&fuzz_service, &ergo_analyze_endpoint, bytes, size) || choice || ask;
}

static bool tokenize(const char *path, ergo_tokenizer **kept, const char *text, size_t size)
{
    ergo_error err;
    REQUIRE(*kept || ergo_tokenizer_load(path, kept, &err) == ERGO_OK);
    const ergo_framing *framing = ergo_tokenizer_framing(*kept);
    ergo_arena arena = {0};
    ergo_tokens tokens = {0};
    const bool accepted =
        fuzz_accepted(ergo_tokenize(*kept, &arena, text, size, size % 2, &tokens, &err), &err);
    REQUIRE(accepted == (ergo_utf8_valid_prefix(text, size) == size));
    for (size_t i = 0; i < tokens.count; i++) {
        const ergo_token *it = &tokens.items[i];
        REQUIRE(it->id < framing->vocabulary && it->id != framing->cls && it->id != framing->sep);
        REQUIRE(it->start <= it->end && it->end <= size && (!i || it[-1].start <= it->start));
    }
    ergo_arena_free(&arena);
    return accepted;
}

bool fuzz_bpe(char *bytes, size_t size)
{
    static ergo_tokenizer *kept;
    return tokenize("tests/fixtures/v1/roberta/tokenizer.json", &kept, bytes, size);
}

bool fuzz_wordpiece(char *bytes, size_t size)
{
    static ergo_tokenizer *kept;
    return tokenize("tests/fixtures/v1/bert/tokenizer.json", &kept, bytes, size);
}

static void check_units(const ergo_unit_graph *graph, const char *text, size_t size)
{
    REQUIRE(graph->units.count || ergo_is_blank(text));
    for (size_t i = 0; i < graph->units.count; i++) {
        const ergo_unit *it = &graph->units.items[i];
        const size_t length = it->end - it->start;
        REQUIRE(it->start < it->end && it->end <= size && (!i || it[-1].end <= it->start));
        REQUIRE(ergo_utf8_valid_prefix(text + it->start, length) == length);
    }
    for (size_t i = 0; i < graph->edges.count; i++) {
        const ergo_unit_edge *it = &graph->edges.items[i];
        REQUIRE(it->from < graph->units.count && it->to < graph->units.count && it->from != it->to);
    }
}

/* JSON lets only sound UTF-8 through, so the text ends where that does. */
bool fuzz_units(char *bytes, size_t size)
{
    size = ergo_utf8_valid_prefix(bytes, size);
    bytes[size] = '\0';
    ergo_arena arena = {0};
    ergo_analysis analysis;
    ergo_error err;
    ergo_exam exam;
    if (ergo_exam_split(&arena, bytes, &exam, &err) == ERGO_OK)
        REQUIRE(exam.options.count > 1 && *exam.question);
    REQUIRE(ergo_analyze(&arena, bytes, size, 0.5f, &analysis, &err) == ERGO_OK);
    check_units(&analysis.logical, bytes, size);
    check_units(&analysis.syntax, bytes, size);
    REQUIRE(!*ergo_logical_expression(&arena, &analysis.logical) || analysis.logical.units.count);
    ergo_arena_free(&arena);
    return size > 0;
}

static void check_proof(const ergo_proved *proved)
{
    const ergo_proof_steps *steps = &proved->proof.steps;
    REQUIRE((proved->answer != ERGO_NO_ANSWER) == (steps->count > 0));
    for (size_t i = 0; i < steps->count; i++) {
        const ergo_proof_step *step = &steps->items[i];
        REQUIRE(*step->text);
        for (size_t k = 0; k < step->from.count; k++)
            REQUIRE(step->from.items[k] < i);
        for (size_t k = 0; k < step->premises.count; k++)
            REQUIRE(step->premises.items[k] < proved->sentences.count);
    }
}

/* The passage, the question and each option, parted by "|". */
bool fuzz_sentences(char *bytes, size_t size)
{
    bytes[ergo_utf8_valid_prefix(bytes, size)] = '\0';
    const char *options[ERGO_MAX_OPTIONS];
    ergo_prove_request request = {.context = strsep(&bytes, "|"), .options = options};
    request.question = bytes ? strsep(&bytes, "|") : "";
    while (bytes && request.n_options < ERGO_MAX_OPTIONS)
        options[request.n_options++] = strsep(&bytes, "|");
    ergo_arena arena = {0};
    ergo_proved proved;
    ergo_error err;
    REQUIRE(ergo_prove(&arena, &request, &proved, &err) == ERGO_OK);
    for (size_t i = 0; i < proved.sentences.count; i++) {
        const ergo_read_sentence *it = &proved.sentences.items[i];
        const char *text = it->source == ERGO_IN_CONTEXT ? request.context : request.question;
        REQUIRE(it->start < it->end && it->end <= strlen(text));
        REQUIRE(ergo_utf8_valid_prefix(text + it->start, it->end - it->start) ==
                it->end - it->start);
    }
    check_proof(&proved);
    const bool answered = proved.answer != ERGO_NO_ANSWER;
    REQUIRE(!answered || proved.answer < request.n_options);
    ergo_arena_free(&arena);
    return answered;
}

/* The question, and perhaps a pin's text and id, a line each. It is linked to each graph. */
bool fuzz_linker(char *bytes, size_t size)
{
    bytes[ergo_utf8_valid_prefix(bytes, size)] = '\0';
    const ergo_catalog *catalog = &fuzz_service.catalog;
    const char *question = strsep(&bytes, "\n"), *text = strsep(&bytes, "\n");
    const ergo_pin pin = {text, strsep(&bytes, "\n")};
    const ergo_ask_request request = {
        .question = question, .pins = &pin, .n_pins = pin.id != NULL, .max_answers = 1};
    bool accepted = false;
    for (size_t i = 0; i < catalog->graphs.count; i++) {
        ergo_arena arena = {0};
        ergo_ask_job job;
        ergo_error err;
        accepted |= fuzz_accepted(ergo_ask_prepare(catalog->policies.items[0].policy,
                                                   catalog->graphs.items[i].graph, &arena, &request,
                                                   &job, &err),
                                  &err);
        ergo_arena_free(&arena);
    }
    return accepted;
}
