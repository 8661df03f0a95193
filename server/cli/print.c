#include "server/cli/print.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/utf8.h"
#include "server/api/json.h"

enum { ANSWERS_IN_A_STEP = 8 };

void ergo_print(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (size < 0)
        return;
    ergo_utf8_scrub(text);
    fputs(text, stdout);
    free(text);
}

ergo_status ergo_print_json(json_t *json, ergo_error *err)
{
    char *line = ergo_json_line(json_incref(json));
    if (!line)
        return ergo_fail_memory(err);
    fputs(line, stdout);
    free(line);
    return ERGO_OK;
}

static void print_scalar(const json_t *value)
{
    if (json_is_number(value))
        printf("%.15g", json_number_value(value));
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "yes" : "no", stdout);
    else if (json_is_string(value))
        ergo_print("%s", json_string_value(value));
}

static void print_item(const json_t *item)
{
    print_scalar(json_is_object(item) ? json_object_get(item, "label") : item);
    json_t *values = json_object_get(item, "values");
    for (void *at = json_object_iter(values); at; at = json_object_iter_next(values, at)) {
        ergo_print(" (%s: ", json_object_iter_key(at));
        print_scalar(json_object_iter_value(at));
        putchar(')');
    }
    if (json_is_true(json_object_get(item, "inferred")))
        printf(" (inferred, %.2g)", ergo_json_number_at(item, "score"));
}

void ergo_print_list(const json_t *items, size_t most, size_t total)
{
    const size_t shown = ERGO_MIN(json_array_size(items), most);
    for (size_t i = 0; i < shown; i++) {
        fputs(i ? ", " : "", stdout);
        print_item(json_array_get(items, i));
    }
    if (total > shown)
        printf(" and %zu more", total - shown);
    puts(total ? "" : "nothing");
}

static size_t total_answers(const json_t *holder)
{
    return (size_t)ergo_json_number_at(holder, "total_answers");
}

void ergo_print_steps(const json_t *steps, const char *indent)
{
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        ergo_print("%s%zu. %s", indent, i + 1, ergo_json_string_at(step, "question"));
        printf("\n%s   ", indent);
        ergo_print_list(json_object_get(step, "answers"), ANSWERS_IN_A_STEP, total_answers(step));
    }
}

static void print_candidates(const json_t *entities)
{
    for (size_t i = 0; i < json_array_size(entities); i++) {
        const json_t *entity = json_array_get(entities, i);
        const json_t *candidates = json_object_get(entity, "candidates");
        for (size_t c = 0; json_array_size(candidates) > 1 && c < json_array_size(candidates);
             c++) {
            const json_t *candidate = json_array_get(candidates, c);
            ergo_print("  %s: --pin \"%s=%s\"", ergo_json_string_at(candidate, "label"),
                       ergo_json_string_at(entity, "text"), ergo_json_string_at(candidate, "id"));
            putchar('\n');
        }
    }
}

void ergo_print_ask(const json_t *reply)
{
    const json_t *answers = json_object_get(reply, "answers");
    const json_t *steps = json_object_get(reply, "steps");
    for (size_t i = 0; i < json_array_size(answers); i++) {
        print_item(json_array_get(answers, i));
        putchar('\n');
    }
    if (total_answers(reply) > json_array_size(answers))
        printf("and %zu more; see --max-answers\n",
               total_answers(reply) - json_array_size(answers));
    if (!json_array_size(answers)) {
        ergo_print("No answer (%s): %s", ergo_json_string_at(reply, "status"),
                   ergo_json_string_at(reply, "detail"));
        putchar('\n');
        print_candidates(json_object_get(reply, "entities"));
    }
    if (json_array_size(steps)) {
        printf("\nSteps (confidence %.2f):\n", ergo_json_number_at(reply, "confidence"));
        ergo_print_steps(steps, "  ");
    }
}

static void print_logic(const json_t *logical, int letter)
{
    const json_t *units = json_object_get(logical, "units");
    printf("\nUnits of the passage and option %c:\n", letter);
    for (size_t i = 0; i < json_array_size(units); i++) {
        const json_t *unit = json_array_get(units, i);
        ergo_print("  %-4s %-9s %-7s %s", ergo_json_string_at(unit, "name"),
                   ergo_json_string_at(unit, "role"),
                   json_is_true(json_object_get(unit, "negated")) ? "negated" : "",
                   ergo_json_string_at(unit, "text"));
        putchar('\n');
    }
    if (*ergo_json_string_at(logical, "expression"))
        printf("The passage reads: %s\n", ergo_json_string_at(logical, "expression"));
}

void ergo_print_choice(const json_t *request, const json_t *reply)
{
    const json_t *texts = json_object_get(request, "options");
    const json_t *options = json_object_get(reply, "options");
    const size_t answer = (size_t)ergo_json_number_at(json_object_get(reply, "answer"), "index");
    ergo_print("%s", ergo_json_string_at(request, "question"));
    fputs("\n\n", stdout);
    for (size_t i = 0; i < json_array_size(options); i++) {
        ergo_print("%c %c %5.1f%%  %s", i == answer ? '>' : ' ', 'A' + (int)i,
                   100 * ergo_json_number_at(json_array_get(options, i), "probability"),
                   json_string_value(json_array_get(texts, i)));
        putchar('\n');
    }
    if (json_is_true(json_object_get(json_object_get(reply, "usage"), "truncated")))
        puts("The passage was too long, and its end was cut.");
    for (size_t i = 0; i < json_array_size(options); i++) {
        const json_t *explanation = json_object_get(json_array_get(options, i), "explanation");
        if (explanation)
            print_logic(json_object_get(explanation, "logical"), 'A' + (int)i);
    }
}
