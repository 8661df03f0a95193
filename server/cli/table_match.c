/* A column of the reply is chosen for each expected one in turn, and is kept only if the rows agree
 * in all that are chosen so far. */
#include "server/cli/table_match.h"

#include "core/plan/operation.h"
#include "server/cli/cells.h"

/* Many columns that are alike could be chosen in more ways than can be tried. */
enum { MAX_TRIES = 4096 };

typedef struct {
    const json_t *expected, *rows;
    bool ordered;
    size_t chosen[ERGO_MAX_TABLE_COLUMNS], n_chosen, tries;
    bool is_taken[ERGO_MAX_TABLE_COLUMNS];
} matcher;

static bool same_row(const matcher *m, size_t expected, size_t row)
{
    for (size_t c = 0; c < m->n_chosen; c++)
        if (!ergo_cell_matches(json_array_get(json_array_get(m->expected, expected), c),
                               json_array_get(json_array_get(m->rows, row), m->chosen[c])))
            return false;
    return true;
}

static bool rows_agree(const matcher *m, bool in_order)
{
    const size_t n_expected = json_array_size(m->expected), n_rows = json_array_size(m->rows);
    for (size_t row = 0; row < n_rows; row++) {
        size_t e = 0;
        while (e < n_expected && !same_row(m, e, row))
            e++;
        if (e == n_expected)
            return false;
    }
    for (size_t e = 0, latest = 0; e < n_expected; e++) {
        size_t row = 0, earlier = 0;
        while (row < n_rows && !same_row(m, e, row))
            row++;
        if (row == n_rows)
            return false;
        while (in_order && row < latest && earlier < e && !same_row(m, earlier, row))
            earlier++;
        if (in_order && row < latest && earlier == e) /* Out of place, and no repeat. */
            return false;
        latest = ERGO_MAX(latest, row);
    }
    return true;
}

static bool choose_columns(matcher *m)
{
    const size_t wanted = json_array_size(json_array_get(m->expected, 0)), at = m->n_chosen;
    const size_t width = json_array_size(json_array_get(m->rows, 0));
    if (at == wanted)
        return true;
    for (size_t c = 0; c < ERGO_MIN(width, (size_t)ERGO_MAX_TABLE_COLUMNS); c++) {
        if (m->is_taken[c] || ++m->tries > MAX_TRIES)
            continue;
        m->chosen[at] = c;
        m->n_chosen = at + 1;
        m->is_taken[c] = true;
        if (rows_agree(m, m->ordered && at + 1 == wanted) && choose_columns(m))
            return true;
        m->is_taken[c] = false;
    }
    return false;
}

bool ergo_table_matches(const json_t *expected, const json_t *rows, bool ordered)
{
    if (!json_array_size(expected) || !json_array_size(rows))
        return json_array_size(expected) == json_array_size(rows);
    return choose_columns(&(matcher){expected, rows, .ordered = ordered});
}

bool ergo_row_is_among(const json_t *row, const json_t *expected)
{
    bool has_all = false;
    for (size_t e = 0; !has_all && e < json_array_size(expected); e++) {
        const json_t *cells = json_array_get(expected, e);
        has_all = true;
        for (size_t w = 0; has_all && w < json_array_size(cells); w++) {
            has_all = false;
            for (size_t c = 0; !has_all && c < json_array_size(row); c++)
                has_all = ergo_cell_matches(json_array_get(cells, w), json_array_get(row, c));
        }
    }
    return has_all;
}
