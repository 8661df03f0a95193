#include "server/cli/print.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "server/api/json.h"
#include "server/cli/table.h"
#include "server/cli/terminal.h"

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
    ergo_utf8_defuse(text);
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

const char *ergo_shown_cell(const json_t *cell, char buffer[ERGO_CELL_BYTES])
{
    if (json_is_string(cell))
        return json_string_value(cell);
    if (json_is_integer(cell))
        snprintf(buffer, ERGO_CELL_BYTES, "%" JSON_INTEGER_FORMAT, json_integer_value(cell));
    else if (json_is_real(cell))
        snprintf(buffer, ERGO_CELL_BYTES, "%.15g", json_real_value(cell));
    return json_is_number(cell)  ? buffer
           : json_is_true(cell)  ? "yes"
           : json_is_false(cell) ? "no"
                                 : "";
}

static void print_scalar(const json_t *value)
{
    char buffer[ERGO_CELL_BYTES];
    ergo_print("%s", ergo_shown_cell(value, buffer));
}

static void print_item(const json_t *item)
{
    for (size_t i = 0; i < json_array_size(item); i++) {
        fputs(i ? " | " : "", stdout);
        print_scalar(json_array_get(item, i));
    }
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

/* A step's children are the steps that it is the first to build on. */
static size_t parent_of(const json_t *steps, size_t index)
{
    size_t later = index + 1;
    for (; later < json_array_size(steps); later++) {
        const json_t *inputs = json_object_get(json_array_get(steps, later), "inputs");
        for (size_t i = 0; i < json_array_size(inputs); i++)
            if ((size_t)json_integer_value(json_array_get(inputs, i)) == index + 1)
                return later;
    }
    return later;
}

static void print_lines(const char *stem, const char *twig)
{
    ergo_ink_use(ERGO_FAINT);
    printf("%s%s", stem, twig);
    ergo_ink_use(ERGO_PLAIN);
}

/* The children of `parent`, each after its own, so that the tree is read from the top down. Those
 * of one past the last step are the roots. */
static void print_children(const json_t *steps, size_t parent, const char *stem)
{
    const bool roots = parent == json_array_size(steps);
    for (size_t i = 0, printed = 0; i < parent; i++) {
        if (parent_of(steps, i) != parent)
            continue;
        const json_t *step = json_array_get(steps, i);
        char deeper[256];
        snprintf(deeper, sizeof deeper, "%.240s%s", stem, roots ? "" : printed ? "│  " : "   ");
        print_children(steps, i, deeper);
        print_lines(stem, roots ? "" : printed++ ? "├─ " : "┌─ ");
        ergo_print("%zu. %s", i + 1, ergo_json_string_at(step, "question"));
        putchar('\n');
        print_lines(stem, roots ? "   " : "│     ");
        ergo_ink_use(ERGO_BLUE);
        ergo_print_list(json_object_get(step, "answers"), ANSWERS_IN_A_STEP, total_answers(step));
        ergo_ink_use(ERGO_PLAIN);
    }
}

void ergo_print_steps(const json_t *steps, const char *indent)
{
    print_children(steps, json_array_size(steps), indent);
}

/* As one word for a shell. In $'...', what would steer the terminal keeps its bytes. */
static void print_quoted(const char *text)
{
    const size_t size = strlen(text);
    const bool is_harmless = ergo_utf8_harmless_prefix(text, size) == size;
    fputs(is_harmless ? "'" : "$'", stdout);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (!is_harmless && (*at < ' ' || *at > '~' || strchr("'\\!", *at)))
            printf("\\%03o", *at);
        else if (*at == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*at);
    }
    putchar('\'');
}

static void print_pin(const json_t *entity, const json_t *candidate)
{
    char *pin;
    if (asprintf(&pin, "%s=%s", ergo_json_string_at(entity, "text"),
                 ergo_json_string_at(candidate, "id")) < 0)
        return;
    ergo_print("  %s: --pin ", ergo_json_string_at(candidate, "label"));
    print_quoted(pin);
    putchar('\n');
    free(pin);
}

static void print_candidates(const json_t *entities)
{
    for (size_t i = 0; i < json_array_size(entities); i++) {
        const json_t *entity = json_array_get(entities, i);
        const json_t *candidates = json_object_get(entity, "candidates");
        for (size_t c = 0; json_array_size(candidates) > 1 && c < json_array_size(candidates); c++)
            print_pin(entity, json_array_get(candidates, c));
    }
}

static void print_answers(const json_t *answers)
{
    for (size_t i = 0; i < json_array_size(answers); i++) {
        const json_t *answer = json_array_get(answers, i);
        ergo_ink_use(json_is_true(json_object_get(answer, "inferred")) ? ERGO_AMBER : ERGO_BOLD);
        print_item(answer);
        ergo_ink_use(ERGO_PLAIN);
        putchar('\n');
    }
}

static void print_readings(const json_t *readings, bool prompts)
{
    for (size_t i = 0; i < json_array_size(readings); i++) {
        const json_t *it = json_array_get(readings, i);
        ergo_print("  %zu. %s (confidence %.2f)", i + 1, ergo_json_string_at(it, "reading"),
                   ergo_json_number_at(it, "confidence"));
        putchar('\n');
    }
    if (json_array_size(readings))
        puts(prompts ? "Type a number to run that reading, or ask again."
                     : "--min-confidence 0 takes the best reading.");
}

json_t *ergo_readings_to_choose(const json_t *reply)
{
    const bool is_unsure = strcmp(ergo_json_string_at(reply, "status"), "unsure") == 0;
    return is_unsure ? json_object_get(reply, "alternatives") : NULL;
}

void ergo_print_ask(const json_t *reply, bool prompts)
{
    const json_t *answers = json_object_get(reply, "answers");
    const json_t *table = json_object_get(reply, "table");
    const json_t *warnings = json_object_get(reply, "warnings");
    const json_t *steps = json_object_get(reply, "steps");
    if (!json_array_size(answers)) {
        ergo_print("No answer (%s): %s", ergo_json_string_at(reply, "status"),
                   ergo_json_string_at(reply, "detail"));
        putchar('\n');
        print_candidates(json_object_get(reply, "entities"));
        print_readings(ergo_readings_to_choose(reply), prompts);
    } else if (json_array_size(json_object_get(table, "columns")) > 1) {
        ergo_print_table(table, answers);
    } else {
        print_answers(answers);
    }
    if (total_answers(reply) > json_array_size(answers) && json_array_size(answers))
        printf("and %zu more; see --max-answers and --csv\n",
               total_answers(reply) - json_array_size(answers));
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        ergo_ink_use(ERGO_AMBER);
        ergo_print("Warning: %s", json_string_value(json_array_get(warnings, i)));
        ergo_ink_use(ERGO_PLAIN);
        putchar('\n');
    }
    if (ergo_readings_to_choose(reply))
        return;
    if (json_object_get(reply, "reading")) {
        putchar('\n');
        ergo_print("Read as: %s", ergo_json_string_at(reply, "reading"));
        putchar('\n');
    }
    if (json_array_size(steps)) {
        printf("\nSteps (confidence %.2f):\n", ergo_json_number_at(reply, "confidence"));
        ergo_print_steps(steps, "  ");
    }
}
