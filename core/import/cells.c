#include "core/import/cells.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "core/base/utf8.h"
#include "core/store/number.h"

static const char digits[] = "0123456789";

static bool is_code(const char *text)
{
    const size_t count = strspn(text + (*text == '+'), digits);
    return (*text == '0' && count > 1) || count > (*text == '+' ? 9 : 15);
}

static ergo_cell_form parse_amount(const char *text, ergo_cell *out)
{
    out->reads[0] = ergo_spelt_amount(text, ERGO_POINT, &out->amounts[0]);
    const bool has_mark = strpbrk(text, ".,");
    out->amounts[1] = out->amounts[0];
    out->reads[1] =
        has_mark ? ergo_spelt_amount(text, ERGO_COMMA, &out->amounts[1]) : out->reads[0];
    if (!out->reads[0] && !out->reads[1])
        return ERGO_CELL_WORDS;
    const ergo_amount *amount = &out->amounts[!out->reads[0]];
    const ergo_unit_of_measure *unit = amount->unit;
    if (amount->magnitude ||
        (unit && unit->dimension != ERGO_DIMENSION_PRICE && *unit->symbol != '%'))
        return ERGO_CELL_MEASURE;
    return !unit && out->reads[0] && is_code(text) ? ERGO_CELL_CODE : ERGO_CELL_NUMBER;
}

/* Copy the text with ASCII for the full-width signs and digits of East Asian keyboards. */
static const char *narrow(const char *text, char copy[ERGO_VALUE_BYTES])
{
    size_t size = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at && size + 1 < ERGO_VALUE_BYTES;
         at++) {
        const bool is_wide = at[0] == 0xEF && at[1] == 0xBC && at[2] >= 0x81 && at[2] <= 0x9A;
        at += is_wide ? 2 : 0;
        copy[size++] = (char)(is_wide ? *at - 0x60 : *at);
    }
    copy[size] = '\0';
    return copy;
}

void ergo_cell_parse(const char *text, ergo_cell *out)
{
    char copy[ERGO_VALUE_BYTES];
    out->form = *text ? ERGO_CELL_WORDS : ERGO_CELL_BLANK;
    out->reads[0] = out->reads[1] = out->short_year = false;
    int64_t whole;
    if (ergo_whole_parse(text, &whole)) { /* The commonest by far, and so first. */
        out->form = ERGO_CELL_NUMBER;
        out->reads[0] = out->reads[1] = true;
        out->amounts[0] = out->amounts[1] =
            (ergo_amount){.number = ergo_value_of(ERGO_NUMBER, whole)};
        return;
    }
    if (strnlen(text, ERGO_VALUE_BYTES) == ERGO_VALUE_BYTES)
        return;
    text = strchr(text, '\xEF') ? narrow(text, copy) : text;
    if (!strpbrk(text, digits))
        return;
    const char *mark = strpbrk(text, "/-");
    const bool has_two_marks = mark && strpbrk(mark + 1, "/-"); /* Or no way could matter. */
    ergo_value date;
    if (has_two_marks && ergo_value_parse(ERGO_DATE, text, &date) && date.period >= ERGO_DAY) {
        out->form = ERGO_CELL_DATE;
        for (size_t i = 0; i < 2; i++)
            memcpy(out->dates[i], text, strlen(text) + 1);
        out->reads[0] = out->reads[1] = true;
        return;
    }
    out->form = parse_amount(text, out);
    if (out->form != ERGO_CELL_WORDS)
        return;
    for (size_t i = 0; i < 2 && (!i || has_two_marks || out->reads[0]); i++)
        out->reads[i] = ergo_spelt_date(text, (ergo_way)(i + 1), out->dates[i], &out->short_year);
    if (out->reads[0] || out->reads[1])
        out->form = ERGO_CELL_DATE;
    else if (ergo_spelt_clock(text, &out->clock))
        out->form = ERGO_CELL_CLOCK;
    else if (ergo_spelt_duration(text, &out->span))
        out->form = ERGO_CELL_SPAN;
}

bool ergo_cell_in_doubt(const ergo_cell *cell)
{
    if (!cell->reads[0] || !cell->reads[1])
        return false;
    return cell->form == ERGO_CELL_DATE
               ? strcmp(cell->dates[0], cell->dates[1]) != 0
               : ergo_number_compare(cell->amounts[0].number, cell->amounts[1].number) != 0;
}

int ergo_cell_way(const ergo_cell *cell, ergo_style style)
{
    const ergo_way way = cell->form == ERGO_CELL_DATE ? style.dates : style.decimal;
    const int index = way ? (int)way - 1 : !cell->reads[0];
    return cell->reads[index] && (way || !ergo_cell_in_doubt(cell)) ? index : -1;
}

ergo_cell_form ergo_cell_form_of(const char *text)
{
    ergo_cell cell;
    if (ergo_cell_is_absent(text, false))
        return ERGO_CELL_ABSENT;
    ergo_cell_parse(text, &cell);
    return cell.form;
}

bool ergo_cell_number(const char *text, ergo_way way, double *number)
{
    ergo_amount amount;
    if (!ergo_spelt_amount(text, way, &amount))
        return false;
    *number = ergo_number_to_double(amount.number) * pow(10, amount.magnitude);
    return true;
}

bool ergo_cell_is_null(const char *text)
{
    return strcasecmp(text, "NULL") == 0 || strcmp(text, "\\N") == 0 ||
           strcmp(text, ERGO_UNSAVED_CELL) == 0;
}

bool ergo_cell_is_absent(const char *text, bool among_words)
{
    char lower[24];
    const size_t size = strnlen(text, sizeof lower);
    if (size == sizeof lower || (*text >= '1' && *text <= '9'))
        return false;
    for (size_t i = 0; i <= size; i++)
        lower[i] = (char)tolower((unsigned char)text[i]);
    return ergo_cell_is_null(text) || ergo_word_is(text, ERGO_WORD_NO_VALUE) ||
           (!among_words && ergo_word_is(lower, ERGO_WORD_NO_AMOUNT));
}

bool ergo_cell_is_like_amount(const char *text)
{
    char word[16] = "";
    for (size_t i = 0; i + 1 < sizeof word && isalpha((unsigned char)text[i + (*text == '-')]); i++)
        word[i] = (char)tolower((unsigned char)text[i + (*text == '-')]);
    return (strnlen(text, ERGO_VALUE_BYTES) < ERGO_VALUE_BYTES && strpbrk(text, digits)) ||
           ergo_word_is(word, ERGO_WORD_UNDER_TWENTY) || ergo_word_is(word, ERGO_WORD_TENS) ||
           ergo_word_is(word, ERGO_WORD_UNREAD_AMOUNT);
}

static bool is_visible(char c)
{
    return c > ' ' && (unsigned char)c < 0x7F;
}

const char *ergo_cell_bare(const char *cell, size_t *size)
{
    const size_t all = strlen(cell);
    size_t start = all, end = 0;
    const bool is_bare = is_visible(*cell) && is_visible(cell[all - 1]);
    if (is_bare && *cell != '=') {
        *size = all;
        return cell;
    }
    for (size_t at = 0; at < all && !is_bare;) {
        const size_t here = at;
        const int32_t c = ergo_utf8_next(cell, all, &at);
        if (!ergo_is_space(c) && c != 0xFEFF && c != 0x200B) {
            start = ERGO_MIN(start, here);
            end = at;
        }
    }
    start = is_bare ? 0 : start;
    end = is_bare ? all : end;
    const bool is_formula = end >= start + 3 && strncmp(cell + start, "=\"", 2) == 0 &&
                            strchr(cell + start + 2, '"') == cell + end - 1;
    *size = end > start ? end - start - (is_formula ? 3 : 0) : 0;
    return cell + start + (is_formula ? 2 : 0);
}

static utf8proc_int32_t plain_space(utf8proc_int32_t c, void *unused)
{
    (void)unused;
    return c == 0xA0 ? ' ' : c;
}

const char *ergo_cell_compose(const char *text, char **owned)
{
    const char *at = text;
    while (*at && (unsigned char)*at < 0xCC && (*at != '\xC2' || at[1] != '\xA0'))
        at++; /* Up to U+02FF, all is composed. */
    if (!*at)
        return text;
    uint8_t *composed = NULL;
    utf8proc_map_custom((const uint8_t *)text, 0, &composed,
                        UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE, plain_space, NULL);
    free(*owned);
    return *owned = (char *)composed;
}

const char *ergo_cell_fold(ergo_arena *arena, ergo_chars *buffer, const char *text)
{
    const size_t size = strlen(text);
    buffer->count = 0;
    if (!ERGO_RESERVE(arena, buffer, 2 * size + 4) || !buffer->items)
        return "";
    for (size_t at = 0; at < size;) {
        char *to = buffer->items + buffer->count;
        if ((unsigned char)text[at] >= 0x80) {
            const int32_t c = utf8proc_tolower(ergo_utf8_next(text, size, &at));
            buffer->count += (size_t)utf8proc_encode_char(c, (utf8proc_uint8_t *)to);
            continue;
        }
        *to = (char)tolower((unsigned char)text[at++]);
        buffer->count += *to != ' ' || text[at] != ' ';
    }
    buffer->items[buffer->count] = '\0';
    return buffer->items;
}
