/* A multiple-choice reply as text for people. */
#include <stdio.h>
#include <string.h>

#include "core/base/utf8.h"
#include "server/api/json.h"
#include "server/cli/print.h"
#include "server/cli/terminal.h"

static const double close_call = 0.15; /* A smaller lead over the next option. */

typedef struct {
    const char *text;
    size_t size, at, point; /* `at` is in bytes, and `point` in code points. */
} cursor;

static void print_until(cursor *c, double point)
{
    while (c->at < c->size && (double)c->point < point) {
        const size_t start = c->at;
        if (ergo_is_space(ergo_utf8_next(c->text, c->size, &c->at)))
            putchar(' ');
        else
            ergo_print("%.*s", (int)(c->at - start), c->text + start);
        c->point++;
    }
}

static void print_marked(const char *text, const char *source, const json_t *units)
{
    cursor c = {text, strlen(text), 0, 0};
    for (size_t i = 0; i < json_array_size(units); i++) {
        const json_t *unit = json_array_get(units, i);
        if (strcmp(ergo_json_string_at(unit, "source"), source) != 0)
            continue;
        const char *role = ergo_json_string_at(unit, "role");
        print_until(&c, ergo_json_number_at(unit, "start"));
        const ergo_ink ink = strcmp(role, "condition") == 0 ? ERGO_BLUE : ERGO_GREEN;
        ergo_ink_use(ink);
        printf("[%s %s%s: ", ergo_json_string_at(unit, "name"), role,
               json_is_true(json_object_get(unit, "negated")) ? ", negated" : "");
        ergo_ink_use(ERGO_PLAIN);
        print_until(&c, ergo_json_number_at(unit, "end"));
        ergo_ink_use(ink);
        putchar(']');
        ergo_ink_use(ERGO_PLAIN);
    }
    print_until(&c, (double)c.size);
    putchar('\n');
}

static void print_logic(const json_t *request, const json_t *logical, size_t option)
{
    const json_t *units = json_object_get(logical, "units");
    const char *context = ergo_json_string_at(request, "context");
    putchar('\n');
    if (!ergo_is_blank(context)) {
        fputs("Passage:  ", stdout);
        print_marked(context, "context", units);
    }
    printf("Option %c: ", 'A' + (int)option);
    print_marked(json_string_value(json_array_get(json_object_get(request, "options"), option)),
                 "option", units);
    if (*ergo_json_string_at(logical, "expression"))
        printf("The passage reads: %s\n", ergo_json_string_at(logical, "expression"));
}

static void print_grounds(const json_t *step)
{
    const json_t *from = json_object_get(step, "from"),
                 *premises = json_object_get(step, "premises");
    const char *before = " (";
    ergo_ink_use(ERGO_FAINT);
    for (size_t i = 0; i < json_array_size(from); i++, before = ", ")
        printf("%sstep %.0f", before, json_number_value(json_array_get(from, i)));
    for (size_t i = 0; i < json_array_size(premises); i++, before = ", ")
        printf("%sP%.0f", before, json_number_value(json_array_get(premises, i)) + 1);
    fputs(*before == ',' ? ")" : "", stdout);
    ergo_ink_use(ERGO_PLAIN);
    putchar('\n');
}

static void print_case(const char *title, const json_t *facts)
{
    if (!facts)
        return;
    printf("A case where it %s:", title);
    for (size_t i = 0; i < json_array_size(facts); i++)
        ergo_print(" %s", json_string_value(json_array_get(facts, i)));
    putchar('\n');
}

static void print_proof(const json_t *proof)
{
    const json_t *premises = json_object_get(proof, "premises"),
                 *steps = json_object_get(proof, "steps");
    puts("\nProof:");
    for (size_t i = 0; i < json_array_size(premises); i++) {
        const char *text = ergo_json_string_at(json_array_get(premises, i), "text");
        printf("  P%zu  ", i + 1);
        print_until(&(cursor){text, strlen(text), 0, 0}, (double)strlen(text));
        putchar('\n');
    }
    for (size_t i = 0; i < json_array_size(steps); i++) {
        ergo_print("  %zu.  %s", i + 1, ergo_json_string_at(json_array_get(steps, i), "text"));
        print_grounds(json_array_get(steps, i));
    }
    print_case("fails", json_object_get(proof, "counterexample"));
    print_case("holds", json_object_get(proof, "example"));
}

static double probability_of(const json_t *options, size_t index)
{
    return ergo_json_number_at(json_array_get(options, index), "probability");
}

void ergo_print_choice(const json_t *request, const json_t *reply)
{
    const json_t *texts = json_object_get(request, "options");
    const json_t *options = json_object_get(reply, "options");
    const size_t answer = (size_t)ergo_json_number_at(json_object_get(reply, "answer"), "index");
    size_t next = !answer;
    ergo_print("%s", ergo_json_string_at(request, "question"));
    fputs("\n\n", stdout);
    for (size_t i = 0; i < json_array_size(options); i++) {
        ergo_ink_use(i == answer ? ERGO_BOLD : ERGO_PLAIN);
        ergo_print("%c %c %5.1f%%  %s", i == answer ? '>' : ' ', 'A' + (int)i,
                   100 * probability_of(options, i), json_string_value(json_array_get(texts, i)));
        ergo_ink_use(ERGO_PLAIN);
        putchar('\n');
        if (i != answer && probability_of(options, i) > probability_of(options, next))
            next = i;
    }
    if (probability_of(options, answer) - probability_of(options, next) < close_call)
        printf("A close call between %c and %c.\n", 'A' + (int)answer, 'A' + (int)next);
    if (json_is_true(json_object_get(json_object_get(reply, "usage"), "truncated")))
        puts("The passage was too long, and its end was cut.");
    if (json_object_get(reply, "proof"))
        print_proof(json_object_get(reply, "proof"));
    else if (json_is_true(json_object_get(json_object_get(reply, "logic"), "inconsistent")))
        puts("The premises contradict each other, so this is the model's estimate.");
    else if (json_object_get(reply, "logic"))
        puts("No proof was found, so this is the model's estimate.");
    for (size_t i = 0; i < json_array_size(options); i++) {
        const json_t *explanation = json_object_get(json_array_get(options, i), "explanation");
        if (explanation)
            print_logic(request, json_object_get(explanation, "logical"), i);
    }
}
