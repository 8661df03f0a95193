/* Random passages are put into words, and each verdict is held against a search of every model. The
 * prover may stay silent, but only now and then. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "core/logic/prove.h"

enum { ROUNDS = 120, PREMISES = 4, TRAITS = 3, TYPES = 1 << TRAITS, PEOPLE = 2, RUNNERS = 5 };

static const char *const names[RUNNERS] = {"Ann", "Bob", "Carla", "Dev", "Elif"};

/* Each trait affirmed and denied, in two wordings. */
static const char *const traits[TRAITS][2][2] = {
    {{"is a pilot", "is a pilot"}, {"is not a pilot", "isn't a pilot"}},
    {{"has paid the fee", "paid the fee"}, {"has not paid the fee", "did not pay the fee"}},
    {{"may borrow a book", "is allowed to borrow a book"},
     {"may not borrow a book", "must not borrow a book"}},
};

static int pick(unsigned *seed, int count)
{
    return rand_r(seed) / 16 % count;
}

/* A model says which combinations of traits someone has, and which of them each person has. */
typedef struct {
    unsigned inhabited;
    int types[PEOPLE];
} model;

typedef struct {
    int who, trait;
    bool denied;
} literal;

typedef struct {
    int form;
    literal parts[3];
} statement;

/* In a form, a digit is that literal said of its person, and a letter is it with no subject. Bit n
 * of `table` is its truth when the literals have the bits of n. */
static const struct {
    const char *words;
    char quantifier; /* 'A' or 'E', or 0 for none. */
    unsigned table;
} forms[] = {
    {"0.", 0, 0xAA},
    {"0 and b.", 0, 0x88},
    {"0 or 1, or both.", 0, 0xEE},
    {"It is not the case that both 0 and 1.", 0, 0x77},
    {"If 0, then 1.", 0, 0xDD},
    {"1 provided that 0.", 0, 0xDD},
    {"0 only if 1.", 0, 0xDD},
    {"0 if and only if 1.", 0, 0x99},
    {"0 unless 1.", 0, 0xEE},
    {"If 0 and 1, 2.", 0, 0xF7},
    {"2 if 0 or 1.", 0, 0xF1},
    {"Everyone who a b.", 'A', 0xDD},
    {"If someone a, then he or she b.", 'A', 0xDD},
    {"Anyone who a and b c.", 'A', 0xF7},
    {"No one who a b.", 'A', 0x77},
    {"Only someone who a b.", 'A', 0xBB},
    {"Someone who a b.", 'E', 0x88},
    {"Not everyone who a b.", 'E', 0x22},
};

static bool holds_of(const statement *s, const int *types)
{
    unsigned row = 0;
    for (int i = 0; i < 3; i++)
        row |= (unsigned)((types[s->parts[i].who] >> s->parts[i].trait & 1) != s->parts[i].denied)
               << i;
    return forms[s->form].table >> row & 1;
}

static bool holds(const statement *s, const model *m)
{
    const char quantifier = forms[s->form].quantifier;
    if (!quantifier)
        return holds_of(s, m->types);
    for (int type = 0; type < TYPES; type++)
        if (m->inhabited >> type & 1 &&
            holds_of(s, (int[PEOPLE]){type, type}) == (quantifier == 'E'))
            return quantifier == 'E';
    return quantifier == 'A';
}

static statement random_statement(unsigned *seed, bool simple)
{
    statement s = {.form = simple ? 0 : pick(seed, ERGO_COUNT(forms))};
    const int first = pick(seed, TRAITS);
    for (int i = 0; i < 3; i++)
        s.parts[i] = (literal){pick(seed, PEOPLE), (first + i) % TRAITS, pick(seed, 3) == 0};
    if (s.form == 1)
        s.parts[1].who = s.parts[0].who;
    return s;
}

static void put_into_words(ergo_arena *arena, unsigned *seed, const statement *s, ergo_chars *text)
{
    const char *words = forms[s->form].words;
    for (const char *at = words; *at; at++) {
        const bool letter = *at >= 'a' && *at <= 'c' && at[-1] == ' ' && at[1] < 'A';
        if (!letter && !(*at >= '0' && *at <= '2')) {
            ergo_chars_add(arena, text, at, 1);
            continue;
        }
        const literal *it = &s->parts[*at - (letter ? 'a' : '0')];
        ergo_chars_put(arena, text,
                       ergo_arena_format(arena, "%s%s%s", letter ? "" : names[it->who],
                                         letter ? "" : " ",
                                         traits[it->trait][it->denied][pick(seed, 2)]));
    }
    ergo_chars_put(arena, text, " ");
}

typedef struct {
    size_t wanted[ERGO_OPEN + 1], given[ERGO_OPEN + 1];
} tally;

/* `seen` says whether a model of the premises makes the claim false, and whether one makes it true.
 */
static void check(ergo_arena *arena, const char *context, const char *claim, const bool seen[2],
                  tally *counts)
{
    static const char *const options[] = {"True", "False", "Unknown"};
    static const ergo_verdict verdicts[2][2] = {{ERGO_UNREAD, ERGO_FOLLOWS},
                                                {ERGO_CONTRADICTED, ERGO_OPEN}};
    const ergo_prove_request request = {
        context, ergo_arena_format(arena, "True, false or unknown? %s", claim), options, 3, NULL};
    ergo_proved proved;
    ergo_error err;
    assert_int_equal(ergo_prove(arena, &request, &proved, &err), ERGO_OK);
    const ergo_verdict wanted = verdicts[seen[0]][seen[1]], given = proved.verdicts[0];
    if ((given != ERGO_UNREAD && given != wanted) || (proved.inconsistent && wanted != ERGO_UNREAD))
        fail_msg("%s| %s: %s, not %s", context, claim, ergo_verdict_name(given),
                 ergo_verdict_name(wanted));
    counts->wanted[wanted]++;
    counts->given[given]++;
}

static void check_coverage(const tally *counts)
{
    for (int verdict = ERGO_FOLLOWS; verdict <= ERGO_OPEN; verdict++)
        if (counts->given[verdict] < 10 ||
            counts->given[verdict] * 10 < counts->wanted[verdict] * 6)
            fail_msg("%s was given only %zu times of %zu", ergo_verdict_name((ergo_verdict)verdict),
                     counts->given[verdict], counts->wanted[verdict]);
}

static void rules_agree_with_enumeration(void **state)
{
    (void)state;
    tally counts = {0};
    for (unsigned round = 0, seed = 1; round < ROUNDS; round++) {
        ergo_arena arena = {0};
        statement all[PREMISES + 1];
        ergo_chars context = {0}, claim = {0};
        for (int i = 0; i <= PREMISES; i++) {
            all[i] = random_statement(&seed, !i || (i == PREMISES && pick(&seed, 2)));
            put_into_words(&arena, &seed, &all[i], i < PREMISES ? &context : &claim);
        }
        bool seen[2] = {false, false};
        for (unsigned code = 0; code < (TYPES * TYPES) << TYPES; code++) {
            const model m = {code / (TYPES * TYPES), {code % TYPES, code / TYPES % TYPES}};
            bool fits = m.inhabited >> m.types[0] & m.inhabited >> m.types[1] & 1;
            for (int i = 0; fits && i < PREMISES; i++)
                fits = holds(&all[i], &m);
            if (fits)
                seen[holds(&all[PREMISES], &m)] = true;
        }
        check(&arena, ergo_chars_text(&context), ergo_chars_text(&claim), seen, &counts);
        ergo_arena_free(&arena);
    }
    check_coverage(&counts);
}

/* A clue bounds how far one runner is behind another, or behind the start. */
static const struct {
    const char *words;
    int least, most;
    bool of_other, either_side, denied;
} clues[] = {
    {"finished before", -4, -1, true, false, false},
    {"finished behind", 1, 4, true, false, false},
    {"finished immediately after", 1, 1, true, false, false},
    {"finished two places ahead of", -2, -2, true, false, false},
    {"did not finish next to", 1, 1, true, true, true},
    {"finished third", 2, 2, false, false, false},
    {"came last", 4, 4, false, false, false},
    {"finished second-to-last", 3, 3, false, false, false},
    {"was not first", 0, 0, false, false, true},
};

typedef struct {
    int kind, who, other;
} clue;

static bool clue_holds(const clue *c, const int *places)
{
    int gap = places[c->who] - (clues[c->kind].of_other ? places[c->other] : 0);
    gap = clues[c->kind].either_side ? abs(gap) : gap;
    return (gap >= clues[c->kind].least && gap <= clues[c->kind].most) != clues[c->kind].denied;
}

static void search_orders(const clue *all, int *places, int next, unsigned taken, bool seen[2])
{
    bool fits = next == RUNNERS;
    for (int i = 0; fits && i < PREMISES; i++)
        fits = clue_holds(&all[i], places);
    if (fits)
        seen[clue_holds(&all[PREMISES], places)] = true;
    for (int place = 0; next < RUNNERS && place < RUNNERS; place++)
        if (!(taken >> place & 1)) {
            places[next] = place;
            search_orders(all, places, next + 1, taken | 1u << place, seen);
        }
}

static void orders_agree_with_enumeration(void **state)
{
    (void)state;
    tally counts = {0};
    for (unsigned round = 0, seed = 1; round < ROUNDS; round++) {
        ergo_arena arena = {0};
        clue all[PREMISES + 1];
        const char *context = "Five runners were in a race.", *words = "";
        for (int i = 0; i <= PREMISES; i++) {
            context = ergo_arena_format(&arena, "%s %s", context, words);
            all[i] = (clue){pick(&seed, ERGO_COUNT(clues)), pick(&seed, RUNNERS), 0};
            all[i].other = (all[i].who + 1 + pick(&seed, RUNNERS - 1)) % RUNNERS;
            const bool other = clues[all[i].kind].of_other;
            words =
                ergo_arena_format(&arena, "%s %s%s%s.", names[all[i].who], clues[all[i].kind].words,
                                  other ? " " : "", other ? names[all[i].other] : "");
        }
        bool seen[2] = {false, false};
        search_orders(all, (int[RUNNERS]){0}, 0, 0, seen);
        check(&arena, context, words, seen, &counts);
        ergo_arena_free(&arena);
    }
    check_coverage(&counts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_agree_with_enumeration),
        cmocka_unit_test(orders_agree_with_enumeration),
    };
    return cmocka_run_group_tests_name("prove, at random", tests, NULL, NULL);
}
