/* Triple files: one fact a line, as subject, relation and object between tabs.
 *
 * Cells have no types, so each relation is judged as a whole. Its objects are literals when most
 * read as numbers or dates and few of those are subjects too. So the film "1941" stays a node
 * while the year 1941 is a number, and numeric ids stay nodes. */
#include <ctype.h>
#include <string.h>

#include "core/base/utf8.h"
#include "core/graph/builder.h"
#include "core/graph/literal.h"

/* "Salary" and "salary" are one relation, named as it was first written. */
static const char *first_spelling(ergo_builder *builder, const char *relation)
{
    ergo_arena *arena = &builder->scratch;
    ergo_chars *key = &builder->key;
    key->count = 0;
    ergo_chars_put(arena, key, relation);
    for (size_t i = 0; i < key->count; i++)
        key->items[i] = (char)tolower((unsigned char)key->items[i]);
    const uint32_t found =
        ergo_names_add(arena, &builder->spellings, ergo_chars_text(key), key->count);
    if (found < builder->spelled.count && !arena->failed)
        return ergo_names_text(&builder->relations, builder->spelled.items[found]);
    ERGO_PUSH(arena, &builder->spelled,
              ergo_names_add(arena, &builder->relations, relation, strlen(relation)));
    return relation;
}

void ergo_builder_add_cells(ergo_builder *builder, const char *const cells[3])
{
    const uint32_t subject = ergo_builder_term(builder, ERGO_NODE, cells[0]);
    const uint32_t object = ergo_builder_term(builder, ERGO_NODE, cells[2]);
    ergo_builder_add(builder, first_spelling(builder, cells[1]),
                     (ergo_triple){.subject = subject, .object = object, .untyped = true});
}

/* Trim a cell, and undo the quoting that spreadsheets add. */
static char *clean_cell(char *cell)
{
    cell += strspn(cell, " ");
    size_t size = strlen(cell);
    while (size && cell[size - 1] == ' ')
        cell[--size] = '\0';
    if (size < 2 || cell[0] != '"' || cell[size - 1] != '"')
        return cell;
    for (size_t i = 1; i < size - 1; i++)
        if (cell[i] == '"' && (cell[++i] != '"' || i == size - 1))
            return cell; /* A lone quote inside: these are the name's own quotes. */
    size_t kept = 0;
    for (size_t i = 1; i < size - 1; i += cell[i] == '"' ? 2 : 1)
        cell[kept++] = cell[i];
    cell[kept] = '\0';
    return cell;
}

static bool is_header(const char *const cells[3])
{
    return (!strcasecmp(cells[0], "subject") && !strcasecmp(cells[2], "object")) ||
           (!strcasecmp(cells[0], "head") && !strcasecmp(cells[2], "tail")) ||
           (!strcasecmp(cells[0], "source") && !strcasecmp(cells[2], "target"));
}

static ergo_status read_line(ergo_builder *builder, const char *path, size_t number, char *line,
                             ergo_error *err)
{
    static const char *const columns[] = {"subject", "relation", "object"};
    const char *cells[3] = {"", "", ""};
    size_t count = 0; /* Up to the last cell that is not blank. */
    for (size_t i = 0; line; i++) {
        const char *cell = clean_cell(strsep(&line, "\t"));
        if (i < 3)
            cells[i] = cell;
        count = ergo_is_blank(cell) ? count : i + 1;
    }
    if (!count || (count == 1 && *cells[0] == '#') || is_header(cells))
        return ERGO_OK;
    if (count != 3)
        return ergo_fail(
            err, ERGO_INVALID,
            "%s:%zu: the line has %zu tab-separated cell%s; a triple needs 3: subject, "
            "relation, object",
            path, number, count, count == 1 ? "" : "s");
    for (size_t i = 0; i < 2; i++)
        if (ergo_is_blank(cells[i]))
            return ergo_fail(err, ERGO_INVALID, "%s:%zu: the %s is blank", path, number,
                             columns[i]);
    ergo_builder_add_cells(builder, cells);
    return ERGO_OK;
}

ergo_status ergo_read_tsv(ergo_builder *builder, const char *path, char *text, ergo_error *err)
{
    for (size_t number = 1; *text; number++) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        ERGO_TRY(read_line(builder, path, number, line, err));
    }
    return ERGO_OK;
}

/* The kind that a cell's text could have. Digits that a number would lose stay a string. */
static ergo_term_kind cell_kind(const char *text, double *value)
{
    if (ergo_parse_number(text, value)) {
        const size_t digits = strspn(text, "0123456789");
        return (text[0] == '0' && digits > 1) || digits > 15 ? ERGO_STRING : ERGO_NUMBER;
    }
    return ergo_parse_date(text, value) ? ERGO_DATE : ERGO_NODE;
}

void ergo_type_cells(ergo_builder *builder)
{
    typedef struct {
        size_t cells, literal, also_subject;
    } tally;
    const ergo_names *terms = &builder->graph->terms;
    bool *is_subject = ERGO_NEW(&builder->scratch, bool, ergo_names_count(terms));
    tally *tallies = ERGO_NEW(&builder->scratch, tally, ergo_names_count(&builder->relations));
    if (!is_subject || !tallies)
        return;
    ergo_triple *triples = builder->triples.items;
    double value;
    for (size_t i = 0; i < builder->triples.count; i++)
        is_subject[triples[i].subject] = true;
    for (size_t i = 0; i < builder->triples.count; i++) {
        if (!triples[i].untyped)
            continue;
        tally *t = &tallies[triples[i].relation];
        const bool literal = cell_kind(ergo_names_text(terms, triples[i].object) + 1, &value);
        t->cells++;
        t->literal += literal;
        t->also_subject += literal && is_subject[triples[i].object];
    }
    for (size_t i = 0; i < builder->triples.count; i++) {
        const tally *t = &tallies[triples[i].relation];
        if (!triples[i].untyped || 2 * t->literal <= t->cells || 2 * t->also_subject > t->literal)
            continue;
        const char *text = ergo_names_text(terms, triples[i].object) + 1;
        const ergo_term_kind kind = cell_kind(text, &value);
        triples[i].object = kind == ERGO_NUMBER ? ergo_builder_number(builder, value)
                                                : ergo_builder_term(builder, kind, text);
    }
}
