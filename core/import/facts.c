#include "core/import/facts.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "core/english/nouns.h"
#include "core/import/keys.h"
#include "core/import/links.h"
#include "core/import/packing.h"

#define FORMAT(...) ergo_arena_format(&builder->table_arena, __VA_ARGS__)

/* The most rows that a question's name may stand for. More are reached through the name's value. */
enum { MAX_NAMESAKES = 32 };

static const char *keep(ergo_builder *builder, const char *text)
{
    return ergo_arena_text(&builder->graph->arena, text, strlen(text));
}

/* Label a relation or a class. The name as it was written is an alias. */
static void add_caption(ergo_builder *builder, const char *id, const char *label, const char *alias)
{
    const uint32_t term = ergo_builder_term(builder, ERGO_NODE, id);
    ergo_builder_name(builder, (ergo_name){term, 0, false, ERGO_BY_NONE}, label);
    if (strcasecmp(alias, label) != 0)
        ergo_builder_name(builder, (ergo_name){term, 0, true, ERGO_BY_NONE}, alias);
}

static uint32_t add_relation(ergo_builder *builder, const ergo_table *table,
                             const ergo_column *column, const char *id, const char *label)
{
    while (ergo_names_find(&builder->relations, id, strlen(id)) != ERGO_NONE && *id)
        id = FORMAT("%s'", id);
    const uint32_t index = ergo_builder_relation(builder, id);
    if (index == ERGO_NONE)
        return index;
    ergo_relation *relation = &builder->graph->relations.items[index];
    relation->table = keep(builder, table->name);
    relation->column = column ? keep(builder, column->name) : NULL;
    const char *own = column ? column->remark : NULL;
    relation->remark = own && table->remark
                           ? ergo_arena_format(&builder->graph->arena, "%s. %s", own, table->remark)
                       : own ? own
                             : table->remark;
    add_caption(builder, id, label, column ? column->name : table->name);
    return index;
}

static json_t *relation_json(const ergo_builder *builder, uint32_t relation)
{
    return relation == ERGO_NONE ? json_null()
                                 : json_string(ergo_names_text(&builder->relations, relation));
}

/* The two links of a table that has nothing else, but perhaps a key of its own. */
static bool find_ends(const ergo_table *table, const ergo_column *ends[2])
{
    size_t count = 0;
    for (size_t c = 0; c < table->columns.count; c++) {
        const ergo_column *column = &table->columns.items[c];
        if (!column->target && column == table->key && column->whole)
            continue;
        if (!column->target || column->joint_rows || column->target->table == table || count == 2)
            return false;
        ends[count++] = column;
    }
    return count == 2;
}

static bool is_pointed_at(const ergo_builder *builder, const ergo_table *table)
{
    for (size_t t = 0; t < builder->tables.count; t++)
        for (size_t c = 0; c < builder->tables.items[t]->columns.count; c++) {
            const ergo_column *target = builder->tables.items[t]->columns.items[c].target;
            if (target && target->table == table)
                return true;
        }
    return false;
}

/* Whether the hop says all that the table does: each row joins two rows, and no two the same. */
static bool is_only_a_hop(ergo_builder *builder, const ergo_table *table)
{
    const ergo_column *ends[2];
    bool lossless =
        table->columns.count == 2 && find_ends(table, ends) && !is_pointed_at(builder, table);
    ergo_arena arena = {0};
    ergo_names pairs = {0};
    for (uint32_t row = 0; lossless && row < table->rows.count; row++) {
        const uint32_t pair[] = {ergo_linked_row(ends[0], row), ergo_linked_row(ends[1], row)};
        lossless = pair[0] != ERGO_NONE && pair[1] != ERGO_NONE &&
                   ergo_names_add(&arena, &pairs, (const char *)pair, sizeof pair) == row;
    }
    ergo_arena_free(&arena);
    return lossless;
}

static const char *row_label(ergo_builder *builder, const ergo_table *table, size_t row,
                             ergo_chars *label)
{
    label->count = 0;
    for (size_t i = 0; i < table->naming.count; i++) {
        const char *text = ergo_cell_text(builder, table->naming.items[i], row);
        ergo_chars_put(&builder->table_arena, label, label->count && *text ? " " : "");
        ergo_chars_put(&builder->table_arena, label, text);
    }
    return ergo_chars_text(label);
}

/* [rows] How many rows have each one's name, where those rows are one thing; else NULL. */
static uint32_t *count_namesakes(ergo_builder *builder, const ergo_table *table)
{
    if (table->key || table->naming.count != 1)
        return NULL;
    const ergo_column *column = table->naming.items[0];
    uint32_t *counts = ERGO_NEW(&builder->table_arena, uint32_t, table->rows.count);
    for (size_t pass = 0; counts && pass < 2; pass++)
        for (size_t row = 0; row < table->rows.count; row++) {
            const uint32_t first = ergo_column_row(column, column->cells.items[row]);
            if (first != ERGO_NONE)
                counts[pass ? row : first] = counts[first] + !pass;
        }
    return counts;
}

/* A row with no name is called "order 17". A key that is text, or an "alias", names it too. */
static void name_row(ergo_builder *builder, const ergo_table *table, size_t row, const char *key,
                     bool is_common, ergo_chars *buffer)
{
    const uint32_t node = table->nodes[row];
    const char *label = row_label(builder, table, row, buffer);
    const bool is_code = table->key && table->key->kind == ERGO_STRING;
    if (is_code && strcmp(label, key) != 0 && *label)
        ergo_builder_name(builder, (ergo_name){node, 0, true, ERGO_BY_WHOLE}, key);
    uint16_t found_by = is_common ? ERGO_BY_NONE : ERGO_BY_ANY_PART;
    if (!*label) {
        ergo_chars_put(&builder->table_arena, buffer, table->label);
        ergo_chars_put(&builder->table_arena, buffer, " ");
        ergo_chars_put(&builder->table_arena, buffer, key);
        found_by = table->key ? ERGO_BY_WHOLE : ERGO_BY_NONE;
    }
    ergo_builder_name(builder, (ergo_name){node, 0, false, found_by}, ergo_chars_text(buffer));
    const ergo_column *alias = ergo_table_column(table, "alias");
    if (alias && !alias->hidden)
        ergo_builder_name(builder, (ergo_name){.term = node, .alias = true},
                          ergo_cell_text(builder, alias, row));
}

ergo_status ergo_add_rows(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    if (!table->rows.count || is_only_a_hop(builder, table))
        return ERGO_OK;
    table->nodes = ERGO_NEW(&builder->table_arena, uint32_t, table->rows.count);
    const uint32_t *namesakes = count_namesakes(builder, table);
    const uint32_t type =
        ergo_builder_relation(builder, "http://www.w3.org/1999/02/22-rdf-syntax-ns#type");
    const uint32_t class = ergo_builder_term(builder, ERGO_NODE, table->name);
    add_caption(builder, table->name, table->label, table->name);
    ergo_pack_rows(builder, table, type, class);
    ergo_chars id = {0}, buffer = {0};
    for (size_t row = 0;
         table->nodes && ergo_rows_need_names(builder, table) && row < table->rows.count; row++) {
        char number[24];
        if (!table->key)
            snprintf(number, sizeof number, "%zu", row + 1);
        const char *key = table->key ? ergo_cell_text(builder, table->key, row) : number;
        if (table->packed == ERGO_NONE) {
            id.count = 0;
            ergo_chars_put(&builder->table_arena, &id, table->name);
            ergo_chars_put(&builder->table_arena, &id, "/");
            ergo_chars_put(&builder->table_arena, &id, key);
            table->nodes[row] = ergo_builder_term(builder, ERGO_NODE, ergo_chars_text(&id));
            ergo_builder_add(builder, type,
                             (ergo_triple){.subject = table->nodes[row], .object = class});
        }
        name_row(builder, table, row, key, namesakes && namesakes[row] > MAX_NAMESAKES, &buffer);
        ERGO_TRY(ergo_builder_check(builder, err));
    }
    return ERGO_OK;
}

/* "customer_id" is the link "customer", and "s_id" is called after its table. */
static const char *link_label(ergo_builder *builder, const ergo_column *column)
{
    ergo_arena *arena = &builder->table_arena;
    const ergo_table *table = column->target->table;
    if (column->joint_rows || (column == column->table->to_parent && column->target != table->key))
        return table->label;
    const char *stem = ergo_column_stem(arena, column), *last = ergo_last_word(stem);
    if (last > stem && ergo_word_is(last, ERGO_WORD_NAME_OR_TITLE))
        stem = ergo_arena_text(arena, stem, (size_t)(last - stem) - 1);
    const char *number = ergo_last_word(column->label);
    if (isdigit((unsigned char)*number) && strcmp(stem, column->label) != 0)
        return FORMAT("%s %s", stem, number);
    const bool is_vague = strlen(stem) < 3 || ergo_word_is(stem, ERGO_WORD_NAME_OR_TITLE);
    const bool is_short = !strchr(table->label, ' ') && ergo_names_table(arena, stem, table);
    return is_vague || (is_short && strcmp(stem, "person") != 0) ? table->label : stem;
}

/* Beside the link "manager", the cell's own value is the "manager id" or the "manager name". */
static const char *value_label(ergo_builder *builder, const ergo_column *column)
{
    if (!column->target || column->joint_rows ||
        strcmp(link_label(builder, column), column->label) != 0)
        return column->label;
    const char *last = ergo_last_word(column->target->label);
    return FORMAT("%s %s", column->label,
                  ergo_is_key_word(last) ? last
                  : column->whole        ? "id"
                                         : "name");
}

static void add_value_triples(ergo_builder *builder, const ergo_column *column, uint32_t relation)
{
    const ergo_table *table = column->table;
    uint32_t *terms = ergo_builder_marks(builder); /* Plus one, for cells of the column's kind. */
    if (!terms)
        return;
    for (size_t row = 0; row < table->rows.count; row++) {
        const uint32_t cell = column->cells.items[row];
        if (cell == ERGO_NONE)
            continue;
        const ergo_term_kind kind = (ergo_term_kind)column->kinds.items[row];
        const uint32_t value =
            kind == column->kind && terms[cell]
                ? terms[cell] - 1
                : ergo_builder_term(builder, kind, ergo_builder_text(builder, cell));
        terms[cell] = kind == column->kind ? value + 1 : terms[cell];
        ergo_builder_add(builder, relation,
                         (ergo_triple){.subject = table->nodes[row], .object = value});
    }
    for (size_t i = 0; i < column->values.count; i++)
        terms[column->values.items[i].cell] = 0;
}

static uint32_t add_values(ergo_builder *builder, ergo_column *column)
{
    const ergo_table *table = column->table;
    const uint32_t relation =
        add_relation(builder, table, column, FORMAT("%s.%s", table->name, column->name),
                     value_label(builder, column));
    if (relation == ERGO_NONE)
        return relation;
    if (table->packed == ERGO_NONE)
        add_value_triples(builder, column, relation);
    else
        ergo_pack_values(builder, column, relation);
    ergo_relation *it = &builder->graph->relations.items[relation];
    it->unit = column->unit ? keep(builder, column->unit) : NULL;
    it->scale = column->scale;
    it->unread_amounts = column->unread;
    return relation;
}

/* The names of the columns that make its link, with "+" between them. */
static const char *linking_names(ergo_builder *builder, const ergo_column *column)
{
    ergo_chars names = {0};
    for (size_t i = 0; i < column->joint.count; i++) {
        ergo_chars_put(&builder->table_arena, &names, i ? "+" : "");
        ergo_chars_put(&builder->table_arena, &names, column->joint.items[i].own->name);
    }
    return names.count ? names.items : column->name;
}

/* The cells that lead to no row. *first is lowered to the row of the first. */
static size_t count_strays(const ergo_column *column, size_t *first)
{
    size_t count = 0;
    for (size_t row = 0; column->joint_rows && row < column->cells.count; row++)
        if (column->joint_rows[row] == ERGO_NONE && column->cells.items[row] != ERGO_NONE &&
            !count++)
            *first = row;
    ERGO_EACH (value, column->values)
        if (!column->joint_rows && !ergo_find_value(column->target, value->cell)) {
            count += value->count;
            *first = ERGO_MIN(*first, value->row);
        }
    return count;
}

static uint32_t add_links(ergo_builder *builder, ergo_column *column)
{
    const ergo_table *table = column->table, *other = column->target->table;
    const uint32_t relation =
        add_relation(builder, table, column,
                     FORMAT("%s.%s->%s", table->name, linking_names(builder, column), other->name),
                     link_label(builder, column));
    if (table->packed != ERGO_NONE && relation != ERGO_NONE)
        ergo_pack_links(builder, column, relation);
    for (size_t row = 0; table->packed == ERGO_NONE && row < table->rows.count; row++) {
        const uint32_t found = ergo_linked_row(column, row);
        if (found != ERGO_NONE)
            ergo_builder_add(
                builder, relation,
                (ergo_triple){.subject = table->nodes[row], .object = other->nodes[found]});
    }
    size_t first_stray = SIZE_MAX;
    const size_t strays = count_strays(column, &first_stray);
    if (strays)
        ergo_note(
            builder, "%s:%u: no row of %s has this %s, so it has no link (%zu such cells in all)",
            ERGO_ROW_NAME(table, first_stray), other->name, linking_names(builder, column), strays);
    return relation;
}

/* The hop starts from the table that the join table's name starts with, else from the first. */
static json_t *add_hop(ergo_builder *builder, const ergo_table *table)
{
    ergo_arena *arena = &builder->table_arena;
    const ergo_column *ends[2];
    if (!table->rows.count || !find_ends(table, ends))
        return json_null();
    const char *label = ergo_english_name(arena, table->member ? table->member : table->name);
    const char *opening = ergo_arena_text(arena, label, strcspn(label, " "));
    const bool turned = table->parent
                            ? ends[1] == table->to_parent
                            : ergo_names_table(arena, opening, ends[1]->target->table) &&
                                  !ergo_names_table(arena, opening, ends[0]->target->table);
    const ergo_column *from = ends[turned], *to = ends[!turned];
    const uint32_t relation = add_relation(
        builder, table, NULL, FORMAT("%s->%s", table->name, to->target->table->name), label);
    for (size_t row = 0; row < table->rows.count; row++) {
        const uint32_t a = ergo_linked_row(from, row), b = ergo_linked_row(to, row);
        if (a != ERGO_NONE && b != ERGO_NONE)
            ergo_builder_add(builder, relation,
                             (ergo_triple){.subject = from->target->table->nodes[a],
                                           .object = to->target->table->nodes[b]});
    }
    return json_pack("{so ss ss}", "relation", relation_json(builder, relation), "from", from->name,
                     "to", to->name);
}

static json_t *link_json(const ergo_builder *builder, const ergo_column *column, uint32_t relation)
{
    json_t *columns = column->joint_rows ? json_array() : NULL,
           *targets = columns ? json_array() : NULL;
    for (size_t i = 0; i < column->joint.count; i++) {
        json_array_append_new(columns, json_string(column->joint.items[i].own->name));
        json_array_append_new(targets, json_string(column->joint.items[i].target->name));
    }
    const bool is_whole =
        json_array_size(columns) + json_array_size(targets) == 2 * column->joint.count;
    return json_pack("{ss ss so so* so*}", "table", is_whole ? column->target->table->name : NULL,
                     "column", column->target->name, "relation", relation_json(builder, relation),
                     "columns", columns, "targets", targets);
}

static json_t *add_column(ergo_builder *builder, ergo_column *column)
{
    const bool has_cells = column->table->nodes && column->filled;
    const bool can_link = has_cells && column->target && column->target->table->nodes;
    const uint32_t values = has_cells && !column->hidden ? add_values(builder, column) : ERGO_NONE;
    const uint32_t links = can_link ? add_links(builder, column) : ERGO_NONE;
    return json_pack("{ss ss sb so so}", "name", column->name, "datatype",
                     ergo_datatype_name(column->kind), "hidden", column->hidden, "relation",
                     relation_json(builder, values), "link",
                     column->target ? link_json(builder, column, links) : json_null());
}

ergo_status ergo_add_facts(ergo_builder *builder, ergo_table *table, ergo_error *err)
{
    json_t *columns = json_array(), *naming = json_array();
    bool failed = false;
    for (size_t c = 0; c < table->columns.count && ergo_builder_check(builder, err) == ERGO_OK; c++)
        failed |= json_array_append_new(columns, add_column(builder, &table->columns.items[c]));
    for (size_t i = 0; i < table->naming.count; i++)
        failed |= json_array_append_new(naming, json_string(table->naming.items[i]->name));
    builder->scratch.failed |= failed;
    ergo_builder_record(builder, "tables",
                        json_pack("{ss ss sI ss? ss? so so so}", "name", table->name, "file",
                                  table->source.name, "rows", (json_int_t)table->rows.count,
                                  "class", table->nodes ? table->name : NULL, "key",
                                  table->key && table->nodes ? table->key->name : NULL, "label",
                                  naming, "hop", add_hop(builder, table), "columns", columns));
    return ERGO_OK;
}
