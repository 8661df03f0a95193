#include "server/cli/table.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "core/base/utf8.h"
#include "core/plan/operation.h"
#include "server/api/json.h"
#include "server/cli/print.h"
#include "server/cli/terminal.h"

/* A longer cell is printed whole, and pushes the rest of its own row along. */
enum { MAX_WIDTH = 48 };

typedef struct {
    int width;
    bool is_numeric;
} column;

static int width_of(const char *text)
{
    int width = 0;
    for (size_t at = 0, size = strlen(text); at < size && width < MAX_WIDTH;)
        width += utf8proc_charwidth(ergo_utf8_next(text, size, &at));
    return width;
}

static void print_cell(const char *text, const column *columns, size_t index, size_t count)
{
    const column it = columns[index];
    const int room = ERGO_MAX(it.width - width_of(text), 0);
    ergo_print("%s%*s%s%*s", index ? "  " : "", it.is_numeric ? room : 0, "", text,
               it.is_numeric || index + 1 == count ? 0 : room, "");
}

void ergo_print_table(const json_t *table, const json_t *answers)
{
    const json_t *headings = json_object_get(table, "columns");
    const json_t *rows = json_object_get(table, "rows");
    const size_t count = json_array_size(headings);
    column columns[ERGO_MAX_TABLE_COLUMNS];
    char buffer[ERGO_CELL_BYTES];
    ergo_ink_use(ERGO_FAINT);
    for (size_t c = 0; c < count; c++) {
        const json_t *heading = json_array_get(headings, c);
        const char *name = ergo_json_string_at(heading, "name");
        columns[c] =
            (column){width_of(name), strcmp(ergo_json_string_at(heading, "type"), "number") == 0};
        for (size_t i = 0; i < json_array_size(rows); i++) {
            const int width =
                width_of(ergo_shown_cell(json_array_get(json_array_get(rows, i), c), buffer));
            columns[c].width = ERGO_MAX(columns[c].width, width);
        }
        print_cell(name, columns, c, count);
    }
    ergo_ink_use(ERGO_PLAIN);
    putchar('\n');
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *answer = json_array_get(answers, i);
        const bool is_inferred = json_is_true(json_object_get(answer, "inferred"));
        ergo_ink_use(is_inferred ? ERGO_AMBER : ERGO_BOLD);
        for (size_t c = 0; c < count; c++)
            print_cell(ergo_shown_cell(json_array_get(json_array_get(rows, i), c), buffer), columns,
                       c, count);
        if (is_inferred)
            printf(" (inferred, %.2g)", ergo_json_number_at(answer, "score"));
        ergo_ink_use(ERGO_PLAIN);
        putchar('\n');
    }
}
