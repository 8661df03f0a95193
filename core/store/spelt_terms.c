#include "core/store/spelt_terms.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "core/store/number.h"

enum { NUMBER_BYTES = 24 };

/* A place's first byte is set last, so a reader who sees it needs no lock. */
static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;

static const ergo_packed_column *key_of(const ergo_graph *graph, const ergo_packed_table *table)
{
    return table->key == ERGO_NONE ? NULL : &graph->packed.columns.items[table->key];
}

/* The row's key, or its number if it has none. */
static ergo_value key_value(const ergo_graph *graph, const ergo_packed_table *table, uint32_t row)
{
    const ergo_packed_column *key = key_of(graph, table);
    const uint32_t code = key ? ergo_code_at(&graph->packed.codes.items[key->codes], row) : 0;
    return key && key->terms ? ergo_graph_value(graph, key->terms[code])
                             : ergo_value_of(ERGO_NUMBER, key ? key->least + code - 1 : row + 1);
}

/* The text of a value that is a term. */
static const char *value_text(const ergo_graph *graph, uint32_t term,
                              char buffer[ERGO_FORMATTED_BYTES])
{
    return ergo_graph_lists(graph, term) ? ergo_names_text(&graph->terms, term) + 1
                                         : ergo_value_format(ergo_graph_value(graph, term), buffer);
}

static size_t longest_key(const ergo_graph *graph, const ergo_packed_table *table)
{
    const ergo_packed_column *key = key_of(graph, table);
    const uint32_t codes = key ? graph->packed.codes.items[key->codes].count : 0;
    char buffer[ERGO_FORMATTED_BYTES];
    if (!key || !key->terms)
        return strlen(ergo_value_format(
            ergo_value_of(ERGO_NUMBER, key ? key->least + codes : table->rows), buffer));
    size_t longest = 0;
    for (uint32_t code = 0; code < codes; code++)
        if (key->terms[code] != ERGO_NONE && ergo_graph_kind(graph, key->terms[code]) != ERGO_NODE)
            longest = ERGO_MAX(longest, strlen(value_text(graph, key->terms[code], buffer)));
    return longest;
}

bool ergo_reserve_spellings(ergo_graph *graph)
{
    ergo_packed *packed = &graph->packed;
    size_t bytes = (size_t)packed->numbers * NUMBER_BYTES;
    ERGO_EACH (table, packed->tables) {
        const size_t key = longest_key(graph, table);
        table->spelling_bytes = 1 + strlen(table->name) + 1 + key + 1 +
                                (table->is_named ? 0 : strlen(table->label) + 1 + key + 1);
        bytes += table->rows * table->spelling_bytes;
    }
    char *next = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (next == MAP_FAILED)
        return false;
    madvise(next, bytes, MADV_NOHUGEPAGE); /* Or one text would take two megabytes. */
    packed->spellings = next;
    packed->spelling_bytes = bytes;
    next += (size_t)packed->numbers * NUMBER_BYTES;
    ERGO_EACH (table, packed->tables) {
        table->spellings = next;
        next += table->rows * table->spelling_bytes;
    }
    return true;
}

static void write_row(const ergo_graph *graph, const ergo_packed_table *table, uint32_t row,
                      char *to)
{
    char buffer[ERGO_FORMATTED_BYTES];
    const char *key;
    if (table->key == ERGO_NONE) {
        key = ergo_value_format(ergo_value_of(ERGO_NUMBER, row + 1), buffer);
    } else {
        const ergo_packed_column *column = &graph->packed.columns.items[table->key];
        const uint32_t code = ergo_code_at(&graph->packed.codes.items[column->codes], row);
        key = value_text(graph, ergo_code_term(column, code), buffer);
    }
    to = stpcpy(stpcpy(stpcpy(to, table->name), "/"), key) + 1;
    if (!table->is_named)
        stpcpy(stpcpy(stpcpy(to, table->label), " "), key);
}

const char *ergo_spell_term(const ergo_graph *graph, uint32_t term)
{
    const ergo_packed_table *table = ergo_packed_table_of(&graph->packed, term);
    char *place = table ? table->spellings + (term - table->first) * table->spelling_bytes
                        : graph->packed.spellings +
                              (size_t)(term - ergo_names_count(&graph->terms)) * NUMBER_BYTES;
    if (__atomic_load_n(place, __ATOMIC_ACQUIRE))
        return place;
    pthread_mutex_lock(&writing);
    if (!*place) {
        char buffer[ERGO_FORMATTED_BYTES];
        if (table)
            write_row(graph, table, term - table->first, place + 1);
        else
            stpcpy(place + 1, value_text(graph, term, buffer));
        __atomic_store_n(place, (char)('0' + (table ? ERGO_NODE : ERGO_NUMBER)), __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&writing);
    return place;
}

const char *ergo_row_label(const ergo_graph *graph, const ergo_packed_table *table, uint32_t term)
{
    if (table->is_named)
        return ergo_names_text(&graph->texts, table->labels[term - table->first]);
    const char *spelling = ergo_spell_term(graph, term);
    return spelling + strlen(spelling) + 1;
}

static unsigned count_digits(int64_t number)
{
    unsigned count = 1;
    while (count < ERGO_MAX_SCALE && number >= ergo_power_of_ten(count))
        count++;
    return count;
}

bool ergo_order_numbered_rows(const ergo_graph *graph, uint32_t a, uint32_t b, int *order)
{
    const ergo_packed_table *table = ergo_packed_table_of(&graph->packed, a);
    if (!table || table->is_named || b - table->first >= table->rows)
        return false;
    const int64_t x = key_value(graph, table, a - table->first).digits;
    const int64_t y = key_value(graph, table, b - table->first).digits;
    const unsigned x_digits = count_digits(x), y_digits = count_digits(y);
    /* As texts: by the digits that both have, and then the shorter first. */
    const int64_t x_start = x_digits > y_digits ? x / ergo_power_of_ten(x_digits - y_digits) : x;
    const int64_t y_start = y_digits > x_digits ? y / ergo_power_of_ten(y_digits - x_digits) : y;
    *order = x_start != y_start ? (x_start > y_start) - (x_start < y_start) : (x > y) - (x < y);
    return true;
}

static uint32_t row_with_key(const ergo_graph *graph, const ergo_packed_table *table,
                             const char *key)
{
    int64_t number;
    if (table->key == ERGO_NONE)
        return ergo_whole_parse(key, &number) && number >= 1 && number <= table->rows
                   ? table->first + (uint32_t)number - 1
                   : ERGO_NONE;
    const uint32_t back = ergo_role(graph->packed.columns.items[table->key].relation, true);
    char spelling[1 + ERGO_MAX_PACKED_KEY_BYTES + 1];
    if (strlen(key) > ERGO_MAX_PACKED_KEY_BYTES)
        return ERGO_NONE;
    stpcpy(spelling + 1, key);
    for (int kind = ERGO_NUMBER; kind < ERGO_MISSING; kind++) {
        *spelling = (char)('0' + kind);
        const uint32_t term = ergo_graph_find_spelt(graph, spelling);
        const ergo_edges rows =
            term == ERGO_NONE ? (ergo_edges){0} : ergo_graph_edges(graph, term, back);
        if (rows.count)
            return ergo_edges_end(rows, 0);
    }
    return ERGO_NONE;
}

uint32_t ergo_find_row(const ergo_graph *graph, const char *id)
{
    ERGO_EACH (table, graph->packed.tables) {
        const size_t size = strlen(table->name);
        const uint32_t row = strncmp(id, table->name, size) == 0 && id[size] == '/'
                                 ? row_with_key(graph, table, id + size + 1)
                                 : ERGO_NONE;
        if (row != ERGO_NONE)
            return row;
    }
    return ERGO_NONE;
}

uint32_t ergo_find_numbered_row(ergo_arena *arena, const ergo_graph *graph,
                                const ergo_packed_table *table, const ergo_word *words,
                                size_t count)
{
    if (table->is_named || table->key == ERGO_NONE || !count || *words[count - 1].folded > '9')
        return ERGO_NONE;
    char key[ERGO_SINGULAR_BYTES];
    ergo_word_singular(words[count - 1].folded, key);
    const uint32_t row = row_with_key(graph, table, key);
    if (row == ERGO_NONE)
        return row;
    const char *label = ergo_row_label(graph, table, row);
    const ergo_words own = ergo_words_split(arena, label, strlen(label));
    return ergo_phrase_key(own.items, own.count) == ergo_phrase_key(words, count) ? row : ERGO_NONE;
}
