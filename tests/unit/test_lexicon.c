/* The lexicon's look-ups, and the soundness of its rows. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/base/error.h"
#include "core/english/lexicon.h"

static void a_word_has_its_rank_in_its_own_classes_only(void **state)
{
    (void)state;
    static const struct {
        const char *word;
        ergo_word_class class;
        long rank;
    } cases[] = {
        {"third", ERGO_WORD_ORDINAL, 3},
        {"twentieth", ERGO_WORD_ORDINAL, 20},
        {"ten", ERGO_WORD_TENS, 1},
        {"ten", ERGO_WORD_UNDER_TWENTY, 10},
        {"ten", ERGO_WORD_DIGIT, 0},
        {"answer choices", ERGO_WORD_OPTIONS_HEADING, 3},
        {"answer", ERGO_WORD_OPTIONS_HEADING, 0},
        {"a an", ERGO_WORD_ARTICLE, 0},
        {"th", ERGO_WORD_ARTICLE, 0},
        {"then", ERGO_WORD_ARTICLE, 0},
        {"The", ERGO_WORD_ARTICLE, 0},
        {"", ERGO_WORD_ARTICLE, 0},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++)
        if (ergo_word_rank(cases[i].word, cases[i].class) != cases[i].rank ||
            ergo_word_is(cases[i].word, cases[i].class) != (cases[i].rank > 0))
            fail_msg("case %zu, \"%s\"", i, cases[i].word);
}

/* Two pieces of a row that are joined with a space too many, or a repeated word, fail this. */
static void every_listed_word_is_found_in_its_place(void **state)
{
    (void)state;
    for (ergo_word_class c = 0; c < ERGO_WORD_CLASSES; c++) {
        if (c == ERGO_WORD_SAME_VERB) /* It has pairs, and several may end in one word. */
            continue;
        long rank = 0;
        for (ergo_listed_word word = {0}; ergo_next_word(c, &word);)
            if (ergo_text_rank(word.text, word.size, c) != ++rank)
                fail_msg("empty or repeated: the first word of \"%s\"", word.text);
    }
}

static void each_word_of_degree_has_one_row(void **state)
{
    (void)state;
    static const struct {
        const char *forms[3];
        int direction;
        ergo_dimension dimension;
        unsigned uses;
    } rows[] = {
#include "core/english/lexicon/degrees.def"
    };
    for (size_t i = 0; i < ERGO_COUNT(rows); i++) {
        unsigned uses = 0;
        for (size_t form = 0; form < 3; form++) {
            const char *word = rows[i].forms[form];
            const ergo_degree found = ergo_word_degree(word);
            uses |= found.uses;
            if (*word &&
                (found.form != ERGO_BASE_FORM + form || found.direction != rows[i].direction ||
                 found.dimension != rows[i].dimension))
                fail_msg("\"%s\" is found in another row", word);
        }
        assert_int_equal(uses, rows[i].uses);
    }
    assert_int_equal(ergo_word_degree("cheapest").uses, ERGO_RANKS);
    assert_int_equal(ergo_word_degree("cheap").uses, 0);
    assert_int_equal(ergo_word_degree("forest").form, ERGO_NO_DEGREE);
    assert_int_equal(ergo_word_degree("").form, ERGO_NO_DEGREE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_word_has_its_rank_in_its_own_classes_only),
        cmocka_unit_test(every_listed_word_is_found_in_its_place),
        cmocka_unit_test(each_word_of_degree_has_one_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
