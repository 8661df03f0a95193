#include "core/import/records.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/import/cells.h"

enum { SNIFFED_LINES = 200, SAMPLE_BYTES = 4 << 20 };

const char *ergo_delimiter_name(char delimiter)
{
    return delimiter == '\t'  ? "tab"
           : delimiter == ',' ? "comma"
           : delimiter == ';' ? "semicolon"
           : delimiter == '|' ? "bar"
                              : "other";
}

/* Count the delimiters outside quotes in the record at *text, and move past it. */
static size_t count_delimiters(const char **text, char delimiter)
{
    size_t count = 0;
    const char *at = *text;
    for (bool starts_cell = true; *at && *at != '\n' && *at != '\r'; at++) {
        const char *close = starts_cell && *at == '"' ? strchr(at + 1, '"') : NULL;
        while (close && close[1] == '"')
            close = strchr(close + 2, '"');
        if (close && delimiter != '\t' && strchr("\t;|,\r\n ", close[1]))
            at = close;
        count += *at == delimiter;
        starts_cell = strchr("\t;|,", *at) || (starts_cell && *at == ' ');
    }
    *text = at;
    return count;
}

/* The most lines that hold the delimiter equally often. A line of text seldom has a tab, so tabs
 * in half of the lines outscore anything. */
static size_t score_delimiter(const char *text, char delimiter)
{
    size_t counts[SNIFFED_LINES], lines = 0, holding = 0, best = 0;
    while (*(text += strspn(text, " \r\n")) && lines < SNIFFED_LINES) {
        const bool is_comment = *text == '#';
        counts[lines] = count_delimiters(&text, delimiter);
        holding += counts[lines] > 0;
        lines += counts[lines] || !is_comment;
    }
    for (size_t i = 0; i < lines; i++) {
        size_t alike = 0;
        for (size_t j = 0; counts[i] && j < lines; j++)
            alike += counts[j] == counts[i];
        best = ERGO_MAX(best, alike);
    }
    if (delimiter == '\t' && holding && 2 * holding >= lines)
        return SIZE_MAX;
    return best + holding;
}

char ergo_guess_delimiter(const char *text, char usual)
{
    char best = usual;
    size_t best_score = 0;
    for (const char *delimiter = "\t;|,"; *delimiter; delimiter++) {
        const size_t score = score_delimiter(text, *delimiter);
        if (score > best_score) {
            best = *delimiter;
            best_score = score;
        }
    }
    return best;
}

bool ergo_is_one_column(const char *text, char delimiter)
{
    size_t lines = 0, holding = 0, run = 0, longest_run = 0;
    for (; *(text += strspn(text, " \r\n")) && lines < SNIFFED_LINES; lines++) {
        const bool is_comment = *text == '#';
        run = count_delimiters(&text, delimiter) ? run + 1 : 0;
        if (run && !lines && !is_comment)
            return false;
        holding += run > 0;
        longest_run = ERGO_MAX(longest_run, run);
    }
    return holding && 2 * holding <= lines && (longest_run < 2 || (!run && 4 * holding < lines));
}

static char *trim(char *cell)
{
    while (*cell == ' ')
        cell++;
    for (size_t size = strlen(cell); size && cell[size - 1] == ' ';)
        cell[--size] = '\0';
    return cell;
}

/* If the cell is properly quoted up to a delimiter or the end, undo that, and return its end. */
static char *unquote(char *cell, char delimiter, bool may_hold_delimiter)
{
    char *close = cell + 1;
    for (; *close && (*close != '"' || close[1] == '"'); close += *close == '"' ? 2 : 1)
        if (*close == delimiter && !may_hold_delimiter)
            return NULL;
    char *end = *close ? close + 1 + strspn(close + 1, " ") : NULL;
    if (!end || (*end && *end != delimiter))
        return NULL;
    char *to = cell;
    for (const char *from = cell + 1; from < close; from += *from == '"' ? 2 : 1)
        *to++ = *from;
    *to = '\0';
    return end;
}

/* Split one line in place. Quotes that do not enclose a whole cell are text. */
static void split_line(ergo_records *r, char *line, bool quotes_hold_delimiters)
{
    r->cells.count = 0;
    for (bool more = true; more && r->cells.count <= ERGO_MAX_LINE_CELLS;) {
        char *cell = line;
        while (*cell == ' ')
            cell++;
        char *end = *cell == '"' ? unquote(cell, r->delimiter, quotes_hold_delimiters) : NULL;
        end = end ? end : strchrnul(cell, r->delimiter);
        more = *end;
        *end = '\0';
        line = end + 1;
        ERGO_PUSH(&r->arena, &r->cells, cell);
    }
}

static ergo_status take_line(ergo_records *r, char **line, ergo_error *err)
{
    ERGO_TRY(ergo_stream_line(r->stream, line, err));
    if (!*line || !r->stream->encoding /* All has been ASCII. */ ||
        ergo_cell_compose(*line, &r->composed) == *line)
        return ERGO_OK;
    *line = r->composed;
    return *line ? ERGO_OK : ergo_fail_memory(err);
}

static void on_cell(void *text, size_t size, void *handle)
{
    ergo_records *r = handle;
    if (r->starts.count > ERGO_MAX_LINE_CELLS)
        return;
    ERGO_PUSH(&r->arena, &r->starts, r->bytes.count);
    ergo_chars_add(&r->arena, &r->bytes, size ? text : "", size);
    r->bytes.count += !r->arena.failed;
}

static void on_record_end(int terminator, void *handle)
{
    (void)terminator;
    ((ergo_records *)handle)->complete = true;
}

static bool feed(ergo_records *r, const char *line)
{
    return csv_parse(&r->parser, line, strlen(line), on_cell, on_record_end, r) == strlen(line) &&
           csv_parse(&r->parser, "\n", 1, on_cell, on_record_end, r) == 1;
}

/* Read the record that starts with `line`, and may go on over more lines. */
static ergo_status parse_quoted(ergo_records *r, char *line, ergo_error *err)
{
    const size_t first = r->stream->line;
    r->starts.count = r->bytes.count = r->cells.count = 0;
    r->complete = false;
    bool well_formed = feed(r, line);
    if (!well_formed && csv_error(&r->parser) == CSV_EPARSE) {
        csv_fini(&r->parser, NULL, NULL, NULL);
        split_line(r, line, true);
        return ERGO_OK;
    }
    while (well_formed && !r->complete) {
        ERGO_TRY(take_line(r, &line, err));
        well_formed =
            line && csv_get_buffer_size(&r->parser) < ERGO_MAX_LINE_BYTES && feed(r, line);
    }
    if (csv_error(&r->parser) == CSV_ENOMEM || r->arena.failed)
        return ergo_fail_memory(err);
    if (!well_formed)
        return ergo_fail(err, ERGO_INVALID,
                         "%s:%zu: a quote opens a cell and nothing closes it; put quotes around "
                         "the whole cell, and double those inside it",
                         r->stream->path, first);
    for (size_t i = 0; i < r->starts.count; i++)
        ERGO_PUSH(&r->arena, &r->cells, r->bytes.items + r->starts.items[i]);
    return ERGO_OK;
}

/* In a line of triples between tabs or bars, a quote is seldom more than part of a name. */
static bool is_plain_triple(const ergo_records *r, const char *line)
{
    size_t width = 0;
    for (size_t i = 1; *line; line++) {
        i += *line == r->delimiter;
        width = *line == r->delimiter || *line == ' ' ? width : i;
    }
    return width == 3 && !r->is_wide && strchr("\t|", r->delimiter);
}

/* What a chat window puts around a table. */
static bool is_fence(const char *line)
{
    return strncmp(line, "```", 3) == 0 &&
           !line[3 + strspn(line + 3, "abcdefghijklmnopqrstuvwxyz")];
}

static ergo_status read_record(ergo_records *r, bool *found, ergo_error *err)
{
    ergo_record *record = &r->current;
    for (bool after_blank = false;; after_blank = true) {
        char *line;
        ERGO_TRY(take_line(r, &line, err));
        *found = line;
        if (!line)
            return ERGO_OK;
        if (is_fence(line))
            continue;
        *record = (ergo_record){.line = r->stream->line, .after_blank = after_blank};
        const bool is_tidy = !strpbrk(line, "\" ");
        if (!is_tidy && strchr(line, '"') && !is_plain_triple(r, line))
            ERGO_TRY(parse_quoted(r, line, err));
        else
            split_line(r, line, false);
        ERGO_TRY(ergo_arena_check(&r->arena, err));
        if (r->cells.count > ERGO_MAX_LINE_CELLS)
            return ergo_fail(err, ERGO_TOO_LONG, "%s:%zu: the line has more than %d cells",
                             r->stream->path, record->line, ERGO_MAX_LINE_CELLS);
        record->cells = r->cells.items;
        record->count = r->cells.count;
        for (size_t i = 0; i < record->count; i++) {
            record->cells[i] = is_tidy ? record->cells[i] : trim(record->cells[i]);
            if (ergo_is_blank(record->cells[i])) {
                *record->cells[i] = '\0';
                continue;
            }
            record->filled++;
            record->width = i + 1;
        }
        r->is_wide |= record->width > 3;
        if (record->filled)
            return ERGO_OK;
    }
}

ergo_status ergo_records_open(ergo_records *r, ergo_stream *stream, char delimiter, ergo_error *err)
{
    *r = (ergo_records){.stream = stream, .delimiter = delimiter};
    csv_init(&r->parser, CSV_STRICT);
    csv_set_delim(&r->parser, (unsigned char)delimiter);
    csv_set_blk_size(&r->parser, 64 << 10);
    while (r->sample.count < ERGO_SAMPLE_RECORDS && r->arena.reserved < SAMPLE_BYTES) {
        bool found;
        ERGO_TRY(read_record(r, &found, err));
        if (!found)
            break;
        ergo_record copy = r->current;
        copy.cells = ERGO_NEW(&r->arena, char *, copy.width);
        for (size_t i = 0; copy.cells && i < copy.width; i++) {
            ergo_chars text = {0};
            ergo_chars_put(&r->arena, &text, r->current.cells[i]);
            copy.cells[i] = text.items;
        }
        ERGO_PUSH(&r->arena, &r->sample, copy);
        ERGO_TRY(ergo_arena_check(&r->arena, err));
    }
    return ERGO_OK;
}

void ergo_records_close(ergo_records *r)
{
    csv_free(&r->parser);
    free(r->composed);
    ergo_arena_free(&r->arena);
}

ergo_status ergo_records_next(ergo_records *r, const ergo_record **out, ergo_error *err)
{
    bool found = false;
    *out = r->taken < r->sample.count ? &r->sample.items[r->taken++] : NULL;
    if (!*out)
        ERGO_TRY(read_record(r, &found, err));
    if (found)
        *out = &r->current;
    return ERGO_OK;
}
