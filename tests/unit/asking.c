#include "tests/unit/asking.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "core/source/load.h"

static ergo_graph *graph;
static ergo_tokenizer *tokenizer;
ergo_arena asking_arena;

int asking_load(const char *path)
{
    ergo_error err;
    return ergo_graph_load(path, &graph, &err) ||
           ergo_tokenizer_load("tests/fixtures/v1/bert/tokenizer.json", &tokenizer, &err);
}

int asking_set_up(void **state)
{
    (void)state;
    return asking_load("tests/fixtures/graphs/ships.ttl");
}

int asking_tear_down(void **state)
{
    (void)state;
    ergo_graph_free(graph);
    ergo_tokenizer_free(tokenizer);
    ergo_arena_free(&asking_arena);
    return 0;
}

ergo_question read_question(const char *text)
{
    return read_request((ergo_question_request){.question = text});
}

ergo_question read_request(ergo_question_request request)
{
    ergo_question q;
    ergo_error err;
    assert_int_equal(ergo_question_read(&asking_arena, tokenizer, graph, &request, NULL, &q, &err),
                     ERGO_OK);
    return q;
}

ergo_state take_steps(ergo_environment *env, const char *steps)
{
    ergo_state now = ergo_state_start(env);
    for (size_t size; (size = strcspn(steps, "|")); steps += size + (steps[size] == '|')) {
        const char *wanted = ergo_arena_text(&asking_arena, steps, size);
        const ergo_state before = now;
        ergo_actions actions = {0};
        ergo_state_actions(env, &asking_arena, &before, &actions);
        ERGO_EACH (action, actions) {
            const ergo_label *label = ergo_action_label(env->question, action);
            const char *name = ergo_arena_format(
                &asking_arena, "%s %s %s", ergo_op_kind(action->op)->name,
                ergo_action_variant(action)->name, label ? label->caption.label : "-");
            ergo_state next;
            if (now.n_steps == before.n_steps && strcmp(name, wanted) == 0 &&
                ergo_state_step(env, &before, action, &next) == ERGO_STEPPED)
                now = next;
        }
        if (now.n_steps == before.n_steps)
            fail_msg("for \"%s\", no action is %s", env->question->request.question, wanted);
    }
    return now;
}

const char *join(const char *list, const char *item)
{
    return ergo_arena_format(&asking_arena, "%s%s%s", list, *list ? "|" : "", item);
}
