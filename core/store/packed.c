#include "core/store/packed.h"

bool ergo_packed_number(ergo_packed *packed, uint32_t listed)
{
    uint64_t next = listed;
    ERGO_EACH (range, packed->ranges) {
        range->first = (uint32_t)next;
        next += range->count;
    }
    packed->numbers = (uint32_t)(next - listed);
    ERGO_EACH (table, packed->tables) {
        table->first = (uint32_t)next;
        next += table->rows;
    }
    packed->rows = (uint32_t)(next - listed) - packed->numbers;
    bool fits = next <= INT32_MAX;
    ERGO_EACH (column, packed->columns) {
        if (column->terms)
            continue;
        const uint32_t span = packed->codes.items[column->codes].count - 2;
        column->first = ergo_packed_number_term(packed, column->least);
        const uint32_t last = ergo_packed_number_term(packed, column->least + span);
        fits &= column->first != ERGO_NONE && last != ERGO_NONE && last - column->first == span;
    }
    return fits;
}

const ergo_packed_table *ergo_packed_table_of(const ergo_packed *packed, uint32_t term)
{
    ERGO_EACH (table, packed->tables)
        if (term - table->first < table->rows)
            return table;
    return NULL;
}

uint32_t ergo_packed_number_term(const ergo_packed *packed, int64_t number)
{
    ERGO_EACH (range, packed->ranges)
        if (number >= range->least && number - range->least < range->count)
            return range->first + (uint32_t)(number - range->least);
    return ERGO_NONE;
}

int64_t ergo_packed_term_number(const ergo_packed *packed, uint32_t term)
{
    const ergo_number_range *range = packed->ranges.items;
    while (term - range->first >= range->count)
        range++;
    return range->least + (term - range->first);
}
