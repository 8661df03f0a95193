/* Where the tables of a sheet lie: under titles, one below another, or side by side. */
#ifndef ERGO_IMPORT_BLOCKS_H
#define ERGO_IMPORT_BLOCKS_H

#include "core/import/header.h"

/* The end of the table whose titles or header start at `first`: where the next one's start, or the
 * sheet's end. */
size_t ergo_block_end(ergo_builder *builder, const ergo_sheet *sheet, size_t first);

/* Find block->header and block->title in the rows from `first` to block->end. With `aloud`, warn of
 * each line that is left out.
 * Errors     ERGO_INVALID: no row starts on the line that the manifest gives for the header. */
ergo_status ergo_skip_titles(ergo_builder *builder, const ergo_sheet *sheet, size_t first,
                             ergo_block *block, bool aloud, ergo_error *err);

/* The median width of the later half of these rows, which no title reaches. */
size_t ergo_usual_width(const ergo_builder *builder, const ergo_sheet *sheet, size_t first,
                        size_t end);

/* Drop the sheet's blank columns on the left. If another table stands to the right of a blank
 * column, move that to *right and return true. */
bool ergo_split_sideways(ergo_builder *builder, ergo_sheet *sheet, ergo_sheet *right);

#endif
