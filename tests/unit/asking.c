#include "tests/unit/asking.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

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

const char *join(const char *list, const char *item)
{
    return ergo_arena_format(&asking_arena, "%s%s%s", list, *list ? "|" : "", item);
}
