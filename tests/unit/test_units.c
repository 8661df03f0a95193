/* Logical units, both graphs and the expression. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <string.h>

#include "core/choice/expression.h"
#include "core/choice/units.h"

static ergo_analysis analyze(ergo_arena *arena, const char *text)
{
    ergo_analysis analysis;
    ergo_error err;
    assert_int_equal(ergo_analyze(arena, text, strlen(text), 0.5f, &analysis, &err), ERGO_OK);
    return analysis;
}

static const char *unit_texts(ergo_arena *arena, const ergo_unit_graph *graph)
{
    const char *all = "";
    for (size_t i = 0; i < graph->units.count; i++) {
        const ergo_unit *unit = &graph->units.items[i];
        all = ergo_arena_format(arena, "%s%s%.*s", all, i ? "|" : "",
                                (int)(unit->end - unit->start), unit->source + unit->start);
    }
    return all;
}

static void texts_give_units_and_expressions(void **state)
{
    (void)state;
    static const struct {
        const char *text, *units, *expression;
    } cases[] = {
        {"If it rains, then we stay in.", "it rains|we stay in", "(U1 → U2)"},
        {"If it rains we stay in.", "it rains|we stay in", "(U1 → U2)"},
        {"We stay in IF it rains.", "We stay in|it rains", "(U2 → U1)"},
        {"Only if Ann signs, the deal closes.", "Ann signs|the deal closes", "(U2 → U1)"},
        {"Unless Bo calls, we won’t go.", "Bo calls|we won’t go", "(¬U1 → ¬U2)"},
        {"It floats if and only if it is light.", "It floats|it is light", "(U2 ↔ U1)"},
        {"Nobody came. Therefore, it was off.", "Nobody came|it was off", "¬U1 ∧ U2"},
        {"Pay now; otherwise we sue.", "Pay now|we sue", "(¬U1 → U2)"},
        {"Since it was late, we left.", "it was late|we left", "U1 ∧ U2"},
        {"It has grown so fast since 1990.", "It has grown so fast since 1990", "U1"},
        {"Tea is hot, or it is iced.", "Tea is hot|it is iced", "(U1 ∨ U2)"},
        {"Dr. Lee paid 1,500.50 at 10:30 in the U.S. today.",
         "Dr. Lee paid 1,500.50 at 10:30 in the U.S. today", "U1"},
        {"If A, B. If B, C.", "A|B|B|C", "(U1 → U2) ∧ (U3 → U4)"},
        {"Cats and dogs are not only pets.", "Cats and dogs are not only pets", "U1"},
        {"Either it does not rain or we go.", "Either it does not rain|we go", "(¬U1 ∨ U2)"},
        {"You can only vote if you pay.", "You can only vote|you pay", "(U1 → U2)"},
        {"If it is red, stop. Otherwise, go.", "it is red|stop|go", "(U1 → U2) ∧ (¬U1 → U3)"},
        {"If it is cold but dry, we ski.", "it is cold but dry|we ski", "(U1 → U2)"},
        {"Should it rain, we stay in.", "it rain|we stay in", "(U1 → U2)"},
        {"Should we stay, or go?", "Should we stay, or go", ""},
        {"In town, if it snows, we ski.", "In town|it snows|we ski", ""},
        {"If it is full and not open, it stops.", "it is full and not open|it stops", "(U1 → U2)"},
        {"Some birds do not fly.", "Some birds do not fly", "U1"},
        {"The road is wet. So it rained.", "The road is wet|it rained", "U1 ∧ U2"},
        {"If it snows, we ski unless it is dark. It snows.", "it snows|we ski|it is dark|It snows",
         "U4"},
        {"Al, who is not here, agrees.", "Al, who is not here, agrees", "U1"},
        {"if", "if", "U1"},
        {" ¬∀ ", "¬∀", "U1"},
        {" ", "", ""},
    };
    ergo_arena arena = {0};
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        const ergo_analysis analysis = analyze(&arena, cases[i].text);
        assert_string_equal(unit_texts(&arena, &analysis.logical), cases[i].units);
        assert_string_equal(ergo_logical_expression(&arena, &analysis.logical),
                            cases[i].expression);
    }
    ergo_arena_free(&arena);
}

static void biases_follow_the_paper(void **state)
{
    (void)state;
    ergo_arena arena = {0};
    const ergo_analysis analysis = analyze(
        &arena, "Bill will not golf unless Dee golfs. However, BILL is golfing. Tea is hot.");
    assert_string_equal(unit_texts(&arena, &analysis.syntax),
                        "Bill will not golf unless Dee golfs|However, BILL is golfing|Tea is hot");
    float logical[4][4] = {{0}}, syntax[3][3] = {{0}};
    static const float causal[4][4] = {{-1}, {1}}, occurring[3][3] = {{0, 1}, {1}};
    assert_int_equal(analysis.logical.units.count, 4);
    ergo_unit_graph_bias(&analysis.logical, (float *)logical);
    ergo_unit_graph_bias(&analysis.syntax, (float *)syntax);
    assert_memory_equal(logical, causal, sizeof causal);
    assert_memory_equal(syntax, occurring, sizeof occurring);
    ergo_arena_free(&arena);
}

static void an_overlap_of_exactly_delta_is_no_edge(void **state)
{
    (void)state;
    ergo_arena arena = {0};
    assert_int_equal(analyze(&arena, "Cats purr. Cats hunt.").syntax.edges.count, 0);
    ergo_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texts_give_units_and_expressions),
        cmocka_unit_test(biases_follow_the_paper),
        cmocka_unit_test(an_overlap_of_exactly_delta_is_no_edge),
    };
    return cmocka_run_group_tests_name("units", tests, NULL, NULL);
}
