#include "core/import/tables.h"

#include "core/base/activity.h"
#include "core/import/columns.h"
#include "core/import/facts.h"
#include "core/import/joint_links.h"
#include "core/import/keys.h"
#include "core/import/links.h"
#include "core/import/lists.h"
#include "core/import/nested.h"
#include "core/import/parts.h"
#include "core/import/periods.h"

typedef ergo_status (*stage)(ergo_builder *builder, ergo_table *table, ergo_error *err);

/* A stage may add tables, which it then meets too. */
static ergo_status run_stages(ergo_builder *builder, const char *doing, const stage *stages,
                              size_t count, ergo_error *err)
{
    for (size_t i = 0; i < count; i++)
        for (size_t t = 0; t < builder->tables.count; t++) {
            ergo_activity_say("%s, step %zu of %zu: %s", doing, i + 1, count,
                              builder->tables.items[t]->name);
            ERGO_TRY(stages[i](builder, builder->tables.items[t], err));
            ERGO_TRY(ergo_builder_check(builder, err));
        }
    return ERGO_OK;
}

static ergo_status check_columns(const ergo_builder *builder, ergo_error *err)
{
    size_t columns = 0;
    for (size_t t = 0; t < builder->tables.count; t++)
        columns += builder->tables.items[t]->columns.count;
    if (columns > ERGO_MAX_RELATIONS)
        return ergo_fail(err, ERGO_TOO_LONG, "the tables have %zu columns in all; the limit is %d",
                         columns, ERGO_MAX_RELATIONS);
    return ERGO_OK;
}

ergo_status ergo_add_tables(ergo_builder *builder, ergo_error *err)
{
    static const stage shaping[] = {ergo_drop_repeats, ergo_gather_periods, ergo_split_lists,
                                    ergo_name_nested};
    static const stage reading[] = {
        ergo_type_columns,     ergo_find_key,         ergo_attach_nested,   ergo_find_links,
        ergo_find_joint_links, ergo_find_loose_links, ergo_add_list_values, ergo_find_naming,
    };
    static const stage writing[] = {ergo_add_rows, ergo_add_facts};
    ERGO_TRY(ergo_settle_parts(builder, err));
    ERGO_TRY(check_columns(builder, err));
    ERGO_TRY(run_stages(builder, "tidying", shaping, ERGO_COUNT(shaping), err));
    ERGO_TRY(run_stages(builder, "finding types and links", reading, ERGO_COUNT(reading), err));
    builder->terms_before_tables = ergo_names_count(&builder->graph->terms);
    ERGO_TRY(run_stages(builder, "storing", writing, ERGO_COUNT(writing), err));
    builder->cells = (ergo_cell_pool){0};
    return ERGO_OK;
}
