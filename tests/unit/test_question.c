/* What is found in a question: names, numbers and pieces of text. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include <string.h>

#include "core/english/other_names.h"
#include "tests/unit/asking.h"

static ergo_question q;

static void names_are_linked(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"ships of ines castellano", "Inés Castellano"},
        {"Is it Whitlock's?", "Tom Whitlock"},
        {"ships of Tom Whitlok", "Tom Whitlock"},
        {"captain of Storm Petrel", "The Storm Petrel"},
        {"captain of the Northern Lights", "Aurora"},
        {"captain of Aurora", "Aurora|Ada Brandt"}, /* A label comes before an alias. */
        {"captain of Mary", "Mary|Mary"},
        {"ships from MALMO", "Malmö"},
        {"which is the one", ""},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        q = read_question(cases[i][0]);
        const char *found = "";
        for (size_t c = 0; q.mentions.count && c < q.mentions.items[0].candidates.count; c++)
            found =
                join(found,
                     ergo_graph_term(q.graph, q.mentions.items[0].candidates.items[c].term).label);
        assert_string_equal(found, cases[i][1]);
    }
}

static void numbers_are_read_as_people_write_them(void **state)
{
    (void)state;
    static const struct {
        const char *text, *range;
        ergo_comparator hint;
    } cases[] = {
        {"over 1,500 tons", "1500 1500", ERGO_ABOVE},
        {"under 1.5 million", "1500000 1500000", ERGO_BELOW},
        {"no more than twenty five", "25 25", ERGO_AT_MOST},
        {"900 tons or more", "900 900", ERGO_AT_LEAST},
        {"with 6+ masts", "6 6", ERGO_AT_LEAST},
        {"from 1990 onwards", "1990 1990", ERGO_AT_LEAST},
        {"aged 12 and under", "12 12", ERGO_AT_MOST},
        {"in 1990 and above the average", "1990 1990", ERGO_EQUAL},
        {"ticket 2015-000184", "2015 2015|184 184", ERGO_EQUAL},
        {"below -4", "-4 -4", ERGO_BELOW},
        {"in the 1990s", "1990 1999", ERGO_EQUAL},
        {"between 2 and 3 million", "2000000 3000000", ERGO_EQUAL},
        {"ships older than 1990", "1990 1990", ERGO_BELOW},
        {"over 1.1 million", "1100000 1100000", ERGO_ABOVE},
        {"over 1.500,5", "1500.5 1500.5", ERGO_ABOVE},
        {"over 2,5", "2.5 2.5", ERGO_ABOVE},
        {"over 1,50,000", "150000 150000", ERGO_ABOVE},
        {"under .5", "0.5 0.5", ERGO_BELOW},
        {"under $2.5m", "2500000 2500000", ERGO_BELOW},
        {"under 3M", "3000000 3000000", ERGO_BELOW},
        {"under 3m", "3 3", ERGO_BELOW},
        {"under 12k", "12000 12000", ERGO_BELOW},
        {"below minus four", "-4 -4", ERGO_BELOW},
        {"above zero", "0 0", ERGO_ABOVE},
        {"more than once", "1 1", ERGO_ABOVE},
        {"which one sailed once", "", ERGO_EQUAL},
        {"at least a dozen", "12 12", ERGO_AT_LEAST},
        {"over half a million", "500000 500000", ERGO_ABOVE},
        {"over two and a half thousand", "2500 2500", ERGO_ABOVE},
        {"over four point two five", "4.25 4.25", ERGO_ABOVE},
        {"over two hundred and fifty tons", "250 250", ERGO_ABOVE},
        {"over two million three hundred and five thousand", "2305000 2305000", ERGO_ABOVE},
        {"between one hundred and two hundred", "100 200", ERGO_EQUAL},
        {"between a hundred and five thousand", "100 5000", ERGO_EQUAL},
        {"before nineteen eighty-four", "1984 1984", ERGO_BELOW},
        {"in the nineties", "1990 1999", ERGO_EQUAL},
        {"in the '80s", "1980 1989", ERGO_EQUAL},
        {"captains in their thirties", "30 39", ERGO_EQUAL},
        {"in the 1800s", "1800 1899", ERGO_EQUAL},
        {"before the twentieth century", "1900 1999", ERGO_BELOW},
        {"in 1998-03", "1998.1875 1998.248046875", ERGO_EQUAL},
        {"in 1990-95", "1990 1995", ERGO_EQUAL},
        {"in 2010-11", "2010 2011", ERGO_EQUAL},
        {"on 2001-05-16", "2001.34375 2001.34375", ERGO_EQUAL},
        {"on 16/05/2001", "2001.34375 2001.34375", ERGO_EQUAL},
        {"on 5/16/2001", "2001.34375 2001.34375", ERGO_EQUAL},
        {"on 16.05.2001", "2001.34375 2001.34375", ERGO_EQUAL},
        {"on May 16, 2001", "2001.34375 2001.34375", ERGO_EQUAL},
        {"after the 16th of May 2001", "2001.34375 2001.34375", ERGO_ABOVE},
        {"since Mar. 1998", "1998.1875 1998.248046875", ERGO_AT_LEAST},
        {"on 01/02/2001", "", ERGO_EQUAL},
        {"captain of Tern 2", "", ERGO_EQUAL},
        {"since the start of 1990", "1990 1990", ERGO_AT_LEAST},
        {"over 8 or above 70", "8 8|70 70", ERGO_ABOVE},
        {"on or after 1990", "1990 1990", ERGO_AT_LEAST},
        {"the third heaviest", "3 3", ERGO_EQUAL},
        {"the 2nd oldest", "2 2", ERGO_EQUAL},
        {"the first, in metres per second", "", ERGO_EQUAL},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        q = read_question(cases[i].text);
        const char *found = "";
        for (const ergo_quantity *n = q.numbers.items; n && n < q.numbers.items + q.numbers.count;
             n++) {
            found = join(found, ergo_arena_format(&asking_arena, "%.15g %.15g", n->low, n->high));
            if (n->hint != cases[i].hint)
                fail_msg("%s: the hint is %d", cases[i].text, n->hint);
        }
        if (strcmp(found, cases[i].range) != 0)
            fail_msg("%s: read as \"%s\"", cases[i].text, found);
    }
}

static void pieces_of_text_are_found(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"Which names contain \"sea dog\"?", "sea dog"},
        {"Whose name starts with the letter A?", "A"},
        {"Which of Tom's ships end in ‘ra’?", "ra"},
        {"emails ending with @example.org", "@example.org"},
        {"ships with storm in their name", "storm"},
        {"Who is the captain of \"Aurora\"?", ""},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        q = read_question(cases[i][0]);
        const char *found = "";
        for (size_t p = 0; p < q.pieces.count; p++)
            found = join(found, q.pieces.items[p].text);
        assert_string_equal(found, cases[i][1]);
    }
}

static void a_people_stands_for_its_country(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"Swedish", "Sweden|Swedish|Swedes"},
        {"Germans", "Germany|German"},
        {"south african", "South Africa|South African"},
        {"South", NULL},
        {"f", NULL},
    };
    for (size_t i = 0; i < ERGO_COUNT(cases); i++) {
        const ergo_words words = ergo_words_split(&asking_arena, cases[i][0], strlen(cases[i][0]));
        const char *names = ergo_other_names(words.items, words.count);
        assert_string_equal(names ? names : "none", cases[i][1] ? cases[i][1] : "none");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_linked),
        cmocka_unit_test(numbers_are_read_as_people_write_them),
        cmocka_unit_test(pieces_of_text_are_found),
        cmocka_unit_test(a_people_stands_for_its_country),
    };
    return cmocka_run_group_tests_name("question", tests, asking_set_up, asking_tear_down);
}
