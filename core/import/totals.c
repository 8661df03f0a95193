/* A word is not enough, since Total is a company and Total Recall a film. So a row that is called a
 * total is checked against the sums of the rows around it. */
#include "core/import/totals.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/english/nouns.h"

/* How far the runs of rows that a total may cover are tried, in other totals passed. */
enum { MAX_NESTING = 64, MAX_LABEL_BYTES = 80, TELLING_SUM = 100 };

typedef enum {
    UNCALLED,
    MEAN,
    WHOLE,   /* "All regions", "World" */
    PARTLY,  /* "Kitchen total" */
    PLAINLY, /* "Total" */
    SURELY,  /* "Subtotal" */
} calling;

typedef struct {
    uint32_t row, column, cell;
    calling called;
    size_t numbers, sums; /* Its cells that are numbers, and those that add up two rows or more. */
    bool is_telling;      /* One such sum is too large, or of too many rows, to be chance. */
    bool repeats_one;     /* One of them adds up a single row. */
    bool is_largest;      /* One of them is no less than any of its column. */
} candidate;

typedef struct {
    ergo_builder *builder;
    ergo_table *table;
    ergo_arena arena;
    ERGO_VEC(candidate) found; /* In the order of their rows. */
    bool *is_called;           /* [rows] */
    double *sums;              /* [rows + 1] Of one column, over the rows that are not called. */
} finder;

static calling calling_of(const char *cell)
{
    char text[MAX_LABEL_BYTES];
    cell += strspn(cell, "*(-= ");
    size_t size = strnlen(cell, sizeof text);
    if (size == sizeof text || size < 3 ||
        (isdigit((unsigned char)*cell) && isdigit((unsigned char)cell[size - 1])))
        return UNCALLED;
    while (size && strchr(":*) .", cell[size - 1]))
        size--;
    for (size_t i = 0; i < size; i++)
        text[i] = (char)tolower((unsigned char)cell[i]);
    text[size] = '\0';
    const size_t first = strcspn(text, " :,");
    if (ergo_word_is(text, ERGO_WORD_SURE_TOTAL) ||
        ergo_word_is(ergo_last_word(text), ERGO_WORD_SURE_TOTAL) ||
        ergo_text_rank(text, first, ERGO_WORD_SURE_TOTAL))
        return SURELY;
    if (ergo_text_rank(text, first, ERGO_WORD_TOTAL))
        return first == size ? PLAINLY : PARTLY;
    if (first < size && ergo_word_is(ergo_last_word(text), ERGO_WORD_TOTAL))
        return PARTLY;
    if (ergo_text_rank(text, first, ERGO_WORD_WHOLE))
        return WHOLE;
    return ergo_word_is(text, ERGO_WORD_MEAN) ? MEAN : UNCALLED;
}

bool ergo_is_called_total(const char *cell)
{
    return calling_of(cell) >= PARTLY;
}

/* The marks remember each distinct cell's calling, plus one. */
static void find_called(finder *f)
{
    const ergo_table *table = f->table;
    uint32_t *marks = ergo_builder_marks(f->builder);
    for (uint32_t row = 0; marks && row < table->rows.count; row++) {
        candidate best = {0};
        for (uint32_t c = 0; c < table->columns.count; c++) {
            const uint32_t cell = table->columns.items[c].cells.items[row];
            if (cell != ERGO_NONE && !marks[cell])
                marks[cell] = 1 + calling_of(ergo_builder_text(f->builder, cell));
            if (cell != ERGO_NONE && marks[cell] - 1 > best.called)
                best = (candidate){row, c, cell, .called = (calling)(marks[cell] - 1)};
        }
        f->is_called[row] = best.called;
        if (best.called)
            ERGO_PUSH(&f->arena, &f->found, best);
    }
    if (marks && f->builder->marks.count < table->rows.count * table->columns.count) {
        memset(marks, 0, f->builder->marks.count * sizeof *marks);
        return;
    }
    for (size_t c = 0; marks && c < table->columns.count; c++)
        for (size_t row = 0; row < table->rows.count; row++)
            if (table->columns.items[c].cells.items[row] != ERGO_NONE)
                marks[table->columns.items[c].cells.items[row]] = 0;
}

static ergo_way way_of(const ergo_builder *builder, const ergo_column *column)
{
    double ignored;
    for (size_t row = 0; row < ERGO_MIN(column->cells.count, 100); row++) {
        const char *text = ergo_cell_text(builder, column, row);
        const bool as_point = ergo_cell_number(text, ERGO_POINT, &ignored);
        if (as_point != ergo_cell_number(text, ERGO_COMMA, &ignored))
            return as_point ? ERGO_POINT : ERGO_COMMA;
    }
    return column->table->source.delimiter == ';' ? ERGO_COMMA : ERGO_POINT;
}

/* A total may have been rounded, or its parts. */
static bool is_close(double sum, double total, calling called)
{
    return total != 0 && fabs(sum - total) <= (called >= PLAINLY ? 1e-3 : 1e-5) * fabs(total);
}

/* Try the runs of rows that end just above the candidate, and those that start just below it. */
static void check_runs(finder *f, size_t index, double total)
{
    candidate *it = &f->found.items[index];
    const size_t rows = f->table->rows.count, count = f->found.count;
    size_t longest = is_close(f->sums[rows], total, it->called) ? rows - count : 0;
    for (size_t step = 1; step <= MAX_NESTING && longest < 2; step++) {
        const size_t start = step > index ? 0 : f->found.items[index - step].row + 1;
        const size_t end = index + step >= count ? rows : f->found.items[index + step].row;
        if (step <= index + 1 && is_close(f->sums[it->row] - f->sums[start], total, it->called))
            longest = ERGO_MAX(longest, it->row - start - (step - 1));
        if (index + step <= count && is_close(f->sums[end] - f->sums[it->row], total, it->called))
            longest = ERGO_MAX(longest, end - it->row - step);
    }
    it->sums += longest > 1;
    it->is_telling |= longest > 1 && (longest == rows - count || fabs(total) >= TELLING_SUM ||
                                      total != floor(total));
    it->repeats_one |= longest == 1;
}

/* Totals that are strewn among their parts, as for each year's "Male", "Female" and "Total", still
 * add up to all the other rows. The marks hold each label's place in `totals`. */
static void check_labels(finder *f, const ergo_column *column, ergo_way way)
{
    ergo_arena arena = {0};
    uint32_t *marks = ergo_builder_marks(f->builder);
    double *totals = marks ? ERGO_NEW(&arena, double, f->found.count) : NULL, value;
    for (size_t pass = 0; totals && pass < 3; pass++)
        for (uint32_t i = 0; i < f->found.count; i++) {
            candidate *it = &f->found.items[i];
            uint32_t *mark = &marks[it->cell];
            *mark = pass == 2 ? 0 : *mark ? *mark : i + 1;
            if (pass == 0 &&
                ergo_cell_number(ergo_cell_text(f->builder, column, it->row), way, &value))
                totals[*mark - 1] += value;
            if (pass == 1 && f->table->rows.count > f->found.count + 1 &&
                is_close(f->sums[f->table->rows.count], totals[*mark - 1], it->called)) {
                it->sums += it->sums < it->numbers;
                it->is_telling = true;
            }
        }
    f->arena.failed |= arena.failed;
    ergo_arena_free(&arena);
}

static void check_column(finder *f, const ergo_column *column)
{
    const size_t rows = f->table->rows.count;
    const ergo_way way = way_of(f->builder, column);
    double value, largest = 0, total;
    size_t numbers = 0;
    bool has_total = false;
    for (size_t i = 0; i < f->found.count && !has_total; i++)
        has_total = ergo_cell_number(ergo_cell_text(f->builder, column, f->found.items[i].row), way,
                                     &value);
    for (size_t row = 0; has_total && row < rows; row++) {
        const bool counts = !f->is_called[row] &&
                            ergo_cell_number(ergo_cell_text(f->builder, column, row), way, &value);
        f->sums[row + 1] = f->sums[row] + (counts ? value : 0);
        largest = counts ? fmax(largest, value) : largest;
        numbers += counts;
    }
    for (size_t i = 0; numbers && i < f->found.count; i++) {
        candidate *it = &f->found.items[i];
        if (!ergo_cell_number(ergo_cell_text(f->builder, column, it->row), way, &total))
            continue;
        it->numbers++;
        it->is_largest |= total > largest;
        if (it->called == MEAN)
            it->sums +=
                numbers > 1 && fabs(f->sums[rows] / (double)numbers - total) <= 0.01 * fabs(total);
        else
            check_runs(f, i, total);
    }
    if (numbers)
        check_labels(f, column, way);
}

/* The row's words that are not its label or a neighbour's, and its blanks under words. */
static void count_cells(const finder *f, size_t row, size_t label, size_t *words, size_t *blanks)
{
    const size_t other = row ? row - 1 : row + 1;
    *words = *blanks = 0;
    for (size_t c = 0; c < f->table->columns.count; c++) {
        const uint32_t *cells = f->table->columns.items[c].cells.items;
        const ergo_cell_form form = ergo_builder_form(f->builder, cells[row]);
        const bool is_shared = cells[row] == cells[other] ||
                               (row + 1 < f->table->rows.count && cells[row] == cells[row + 1]);
        *words += c != label && form == ERGO_CELL_WORDS && !is_shared;
        *blanks += form < ERGO_CELL_WORDS &&
                   ergo_builder_form(f->builder, cells[other]) >= ERGO_CELL_WORDS;
    }
}

/* `among_others`: some row of the table is shown to be a total. */
static bool is_total(const finder *f, size_t index, bool among_others)
{
    const candidate *it = &f->found.items[index];
    const size_t rows = f->table->rows.count;
    const bool is_outer = !it->row || rows - it->row == f->found.count - index;
    size_t words, blanks;
    count_cells(f, it->row, it->column, &words, &blanks);
    const bool is_firm = it->is_telling || it->sums > 1;
    const bool mostly_sums = 2 * it->sums > it->numbers;
    switch (it->called) {
    case SURELY:
        return it->numbers || (!words && blanks);
    case PLAINLY:
        return words ? it->sums && is_firm
                     : it->sums || it->repeats_one || blanks || (is_outer && it->is_largest);
    case PARTLY:
        if (words)
            return mostly_sums && is_firm;
        return (it->sums && (is_firm || blanks)) ||
               ((it->sums || it->repeats_one) && among_others) ||
               (is_outer && blanks && it->is_largest);
    case WHOLE:
        return is_firm && (mostly_sums || (!words && is_outer));
    case MEAN:
        return is_outer && !words && it->sums;
    case UNCALLED:
        break;
    }
    return false;
}

/* A label that comes many times is a total in all of its rows, or in none. */
static void judge_called(finder *f, bool *dropped)
{
    uint32_t *marks = ergo_builder_marks(f->builder);
    int64_t *votes = marks ? ERGO_NEW(&f->arena, int64_t, f->found.count) : NULL;
    size_t shown = 0; /* Two that may each be chance bear each other out. */
    for (size_t i = 0; i < f->found.count; i++)
        if (f->found.items[i].sums && f->found.items[i].called >= PARTLY)
            shown += is_total(f, i, false) ? 2 : 1;
    const bool among_others = shown >= 2;
    for (uint32_t i = 0; votes && i < f->found.count; i++) {
        uint32_t *mark = &marks[f->found.items[i].cell];
        *mark = *mark ? *mark : i + 1;
        votes[*mark - 1] += is_total(f, i, among_others) ? 1 : -1;
    }
    for (size_t i = 0; votes && i < f->found.count; i++) {
        const candidate *it = &f->found.items[i];
        const int64_t vote = votes[marks[it->cell] - 1];
        dropped[it->row] = vote > 0 || (vote == 0 && it->called >= PLAINLY);
        size_t words = 1, blanks;
        if (!dropped[it->row] && it->called == PLAINLY && it->numbers && !f->table->remark)
            count_cells(f, it->row, it->column, &words, &blanks);
        if (!words)
            f->table->remark = ergo_warn(
                f->builder,
                "%s:%u: the row is called \"%.60s\" but does not add up others, so it counts as "
                "data; if it is a total, list its line under \"totals\" in a manifest",
                ERGO_ROW_NAME(f->table, it->row), ergo_builder_text(f->builder, it->cell));
    }
    for (size_t i = 0; votes && i < f->found.count; i++)
        marks[f->found.items[i].cell] = 0;
}

/* Whether the row's cell is the sum of the column's other cells. This soon gives up if it is not.
 */
static bool sums_the_rest(const finder *f, const ergo_column *column, size_t last,
                          const bool *dropped)
{
    const ergo_way way = way_of(f->builder, column);
    double total, sum = 0, value;
    size_t parts = 0;
    if (!ergo_cell_number(ergo_cell_text(f->builder, column, last), way, &total))
        return false;
    for (size_t row = 0; row < column->cells.count && fabs(sum) <= 4 * fabs(total); row++)
        if (row != last && !dropped[row] &&
            ergo_cell_number(ergo_cell_text(f->builder, column, row), way, &value)) {
            sum += value;
            parts += value != 0;
        }
    return parts > 1 && is_close(sum, total, UNCALLED);
}

/* A first or last row by any name, such as a country's over its regions, must show more. */
static bool is_unnamed_total(const finder *f, size_t row, const bool *dropped)
{
    size_t numbers = 0, sums = 0, words, blanks;
    for (size_t c = 0; c < f->table->columns.count; c++) {
        const ergo_column *column = &f->table->columns.items[c];
        if (ergo_builder_form(f->builder, column->cells.items[row]) != ERGO_CELL_NUMBER)
            continue;
        numbers++;
        sums += !ergo_is_key_word(ergo_last_word(column->label)) &&
                sums_the_rest(f, column, row, dropped);
    }
    count_cells(f, row, SIZE_MAX, &words, &blanks);
    const bool is_unlabelled = f->table->columns.items[0].cells.items[row] == ERGO_NONE;
    if (is_unlabelled && !words && blanks)
        return sums && row;
    return sums >= 2 && 3 * sums >= 2 * numbers && f->table->rows.count > 4;
}

/* Whether each row with no label adds up those since the last such row, or all that have one. */
static bool blanks_add_up(const finder *f, const ergo_column *labels, const ergo_column *column,
                          const bool *dropped)
{
    const ergo_way way = way_of(f->builder, column);
    double run = 0, all = 0, value;
    size_t length = 0, shown = 0;
    for (size_t row = 0; row < column->cells.count; row++) {
        const bool is_number =
            !dropped[row] && ergo_cell_number(ergo_cell_text(f->builder, column, row), way, &value);
        if (is_number && labels->cells.items[row] != ERGO_NONE) {
            run += value;
            all += value;
            length++;
        } else if (!dropped[row] && labels->cells.items[row] == ERGO_NONE) {
            if (!is_number || !is_close(length ? run : all, value, UNCALLED))
                return false;
            shown += length > 1;
            run = 0;
            length = 0;
        }
    }
    return shown >= 2;
}

/* Subtotals may be marked only by a blank where other rows have a name. */
static void mark_unlabelled(const finder *f, bool *dropped)
{
    enum { LABEL_COLUMNS = 3 };
    const ergo_table *table = f->table;
    for (size_t l = 0; l < ERGO_MIN(table->columns.count, LABEL_COLUMNS); l++) {
        const ergo_column *labels = &table->columns.items[l];
        size_t blanks = 0;
        for (size_t row = 0; row < table->rows.count; row++)
            blanks += labels->cells.items[row] == ERGO_NONE;
        bool adds_up = false;
        for (size_t c = l + 1; blanks >= 2 && !adds_up && c < table->columns.count; c++)
            adds_up = blanks_add_up(f, labels, &table->columns.items[c], dropped);
        for (size_t row = 0; adds_up && row < table->rows.count; row++)
            dropped[row] |= labels->cells.items[row] == ERGO_NONE;
    }
}

static ergo_status mark_listed(const ergo_table *table, bool *dropped, ergo_error *err)
{
    for (size_t i = 0; i < json_array_size(table->source.totals); i++) {
        const json_int_t line = json_integer_value(json_array_get(table->source.totals, i));
        size_t row = 0;
        while (row < table->rows.count && table->rows.items[row].line != line)
            row++;
        if (row == table->rows.count)
            return ergo_fail(err, ERGO_INVALID,
                             "%s: \"totals\" has %" JSON_INTEGER_FORMAT " in the manifest, but no "
                             "row of data starts on that line",
                             table->source.path, line);
        dropped[row] = true;
    }
    return ERGO_OK;
}

static void mark_found(finder *f, bool *dropped)
{
    const size_t rows = f->table->rows.count;
    f->is_called = ERGO_NEW(&f->arena, bool, rows);
    if (!f->is_called || rows < 3)
        return;
    find_called(f);
    f->sums = f->found.count ? ERGO_NEW(&f->arena, double, rows + 1) : NULL;
    for (size_t c = 0; f->sums && c < f->table->columns.count; c++)
        if (!ergo_is_key_word(ergo_last_word(f->table->columns.items[c].label)))
            check_column(f, &f->table->columns.items[c]); /* Ids 1 and 2 add up to 3 by chance. */
    judge_called(f, dropped);
    mark_unlabelled(f, dropped);
    if (!dropped[rows - 1])
        dropped[rows - 1] = is_unnamed_total(f, rows - 1, dropped);
    if (!dropped[0])
        dropped[0] = is_unnamed_total(f, 0, dropped);
}

static void leave_out(ergo_builder *builder, ergo_table *table, const bool *dropped)
{
    size_t count = 0, first = 0;
    for (size_t row = 0; row < table->rows.count; row++)
        if (dropped[row] && !count++)
            first = row;
    if (!count)
        return;
    const char *text = "";
    for (size_t c = 0; !*text && c < table->columns.count; c++)
        text = ergo_cell_text(builder, &table->columns.items[c], first);
    if (!table->source.totals)
        ergo_warn(builder,
                  "%s:%u: read as the total of other rows, and left out: %.60s (%zu such rows in "
                  "all; \"totals\" in a manifest says which are)",
                  ERGO_ROW_NAME(table, first), text, count);
    ergo_table_drop_rows(builder, table, dropped);
}

ergo_status ergo_drop_totals(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    finder f = {.builder = builder, .table = table};
    bool *dropped = ERGO_NEW(&f.arena, bool, table->rows.count);
    ergo_status status = ergo_builder_check(builder, err);
    if (dropped && status == ERGO_OK && table->source.totals)
        status = mark_listed(table, dropped, err);
    else if (dropped && status == ERGO_OK && table->columns.count > 1)
        mark_found(&f, dropped);
    if (dropped && status == ERGO_OK)
        leave_out(builder, table, dropped);
    builder->scratch.failed |= f.arena.failed;
    ergo_arena_free(&f.arena);
    return status == ERGO_OK ? ergo_builder_check(builder, err) : status;
}
