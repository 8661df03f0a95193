/* A table on its way to becoming a graph. tables.h lists the stages. */
#ifndef ERGO_IMPORT_TABLE_H
#define ERGO_IMPORT_TABLE_H

#include "core/import/sheet.h"

typedef struct ergo_column ergo_column;

/* A value of a column, the first row that has it, and how many do. */
typedef struct {
    uint32_t cell, row, count;
} ergo_occurrence;

/* A column, and the one of another table that it matches. */
typedef struct {
    const ergo_column *own, *target;
} ergo_match;

/* A foreign key that a database declares, by name. With no `targets`, it is to the key. */
typedef struct {
    const char *table;
    ERGO_VEC(const char *) columns, targets;
} ergo_declared_link;

typedef ERGO_VEC(ergo_match) ergo_matches;

struct ergo_column {
    ergo_table *table;
    const char *name;        /* As in the header. */
    const char *label;       /* In English. */
    ergo_term_kind kind;     /* Of most cells: never ERGO_NODE. */
    ergo_u32s cells;         /* [rows] In the builder's `cells`, or ERGO_NONE. */
    ERGO_VEC(uint8_t) kinds; /* [rows] */
    bool hidden, is_typed;
    bool tells_part; /* It was added, to say which file a row came from. */

    /* As in ergo_relation. */
    const char *unit, *remark;
    int scale;
    size_t unread;

    size_t filled;
    ERGO_VEC(ergo_occurrence) values; /* Distinct, sorted by cell. */
    bool is_listed; /* The search for lists has set those, and no cell has changed since. */
    bool whole;     /* Every value is a whole number, from `least` to `most`. */
    double least, most;

    const ergo_column *target; /* The column that it links to, or NULL. */
    bool is_unlinked;          /* No link is to be guessed for it. */
    ergo_matches joint;        /* For a link over several columns, all of them; */
    uint32_t *joint_rows;      /* [rows] and the row that each points at. */

    bool has_codes, is_counted; /* In a packed table. */
    uint32_t codes;
    ergo_u32s first_rows; /* Of each code, unless it is counted. */
};

typedef struct {
    uint32_t line;
    uint32_t id;     /* No two rows of any tables have the same. */
    uint32_t parent; /* The id of the row that it is nested in. */
} ergo_table_origin;

/* The rows of a table from `first` on came from this file. */
typedef struct {
    size_t first;
    const char *path, *name;
} ergo_file_part;

struct ergo_table {
    ergo_source source;
    const char *name;  /* Its rows' ids start with this. */
    const char *label; /* In English, and singular. */
    const char *remark;
    ERGO_VEC(ergo_column) columns;
    ERGO_VEC(ergo_table_origin) rows;
    ERGO_VEC(ergo_file_part) parts; /* Those after the first. */

    /* What a database declares. A key of several columns is none here. */
    bool is_declared, declares_key;
    const char *declared_key;
    ERGO_VEC(ergo_declared_link) declared_links;

    /* For the items of a nested array, of a list in a cell, or of columns that are periods. */
    ergo_table *parent;
    const char *member; /* What they are called in the parent. */
    bool is_list;       /* Its one column holds plain values. */
    const ergo_column *to_parent;
    const ergo_column *numbering; /* What nested tables point at, if it has no key. */

    const ergo_column *key;               /* Or NULL. */
    ERGO_VEC(const ergo_column *) naming; /* Their cells, joined by spaces, are a row's label. */
    uint32_t *nodes;                      /* [rows] NULL if it only joins two tables. */
    uint32_t packed;                      /* Among the graph's packed tables, or ERGO_NONE. */
};

/* Add an empty table to the builder. NULL when memory runs out. */
ergo_table *ergo_table_add(ergo_builder *builder, const ergo_source *source, const char *name);
ergo_table *ergo_table_add_nested(ergo_builder *builder, ergo_table *parent, const char *member);
void ergo_table_rename(ergo_builder *builder, ergo_table *table, const char *name);

/* The builder's table with this name, in any case; or NULL. */
ergo_table *ergo_table_named(const ergo_builder *builder, const char *name);

/* `name`, with a number after it if a table has that name. */
const char *ergo_table_free_name(ergo_builder *builder, const char *name);

/* Add a column of blank cells, under a name that no other has. Other columns may move. NULL when
 * memory runs out. */
ergo_column *ergo_table_add_column(ergo_builder *builder, ergo_table *table, const char *name);
void ergo_table_remove_column(ergo_table *table, size_t index);

/* Add a row, to which the caller adds a cell in each column. */
void ergo_table_add_row(ergo_builder *builder, ergo_table *table, uint32_t line, uint32_t parent);

/* Leave out the rows for which `dropped` [rows] is set, and those nested in them. */
void ergo_table_drop_rows(ergo_builder *builder, ergo_table *table, const bool *dropped);

/* Give the table the sheet's rows from `first` to `end`. The last rows are taken, not copied. */
void ergo_table_take_rows(ergo_builder *builder, ergo_table *table, ergo_sheet *sheet, size_t first,
                          size_t end);

/* The same for a whole sheet whose columns have names. */
void ergo_table_take_sheet(ergo_builder *builder, ergo_table *table, ergo_sheet *sheet);

/* The column with this name, in any case; or NULL. */
ergo_column *ergo_table_column(const ergo_table *table, const char *name);

/* The same, for a name in the manifest's `setting`. An unknown one is an error. */
ergo_status ergo_named_column(const ergo_table *table, const char *setting, const char *name,
                              ergo_column **out, ergo_error *err);

/* Whether the manifest names the column in a setting: as its value, in its list, or as a key. */
bool ergo_setting_names(json_t *setting, const ergo_column *column);

/* Whether a database declares the column as a key, or as part of a link. */
bool ergo_is_declared(const ergo_column *column);

/* The file that a row came from. */
ergo_file_part ergo_table_part(const ergo_table *table, size_t row);

/* The arguments for "%s:%u", in a warning and in an error. */
#define ERGO_ROW_NAME(table, row) ergo_table_part(table, row).name, (table)->rows.items[row].line
#define ERGO_ROW_PATH(table, row) ergo_table_part(table, row).path, (table)->rows.items[row].line

/* A cell's text, or "" if it is absent. It lasts until the builder's `cells` grow. */
static inline const char *ergo_cell_text(const ergo_builder *builder, const ergo_column *column,
                                         size_t row)
{
    return ergo_builder_text(builder, column->cells.items[row]);
}

#endif
