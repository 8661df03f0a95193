/* Labels that are written once for a group of rows: as a line above them, or in a merged cell. */
#ifndef ERGO_IMPORT_GROUPS_H
#define ERGO_IMPORT_GROUPS_H

#include "core/import/header.h"

/* If the block's rows come under headings, mark those in `dropped` [rows], and return the heading
 * of each row. Otherwise NULL. */
const uint32_t *ergo_find_sections(ergo_builder *builder, const ergo_sheet *sheet,
                                   const ergo_block *block, bool *dropped);

/* Where the table's first columns name each group only in its first row, name it in the others. */
ergo_status ergo_fill_groups(ergo_builder *builder, ergo_table *table, ergo_error *err);

#endif
