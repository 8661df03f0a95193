/* Columns of text, in which one value may be written in several ways. */
#ifndef ERGO_IMPORT_TEXTS_H
#define ERGO_IMPORT_TEXTS_H

#include "core/import/table.h"

/* Make "NA" absent, and cells that differ only in case or spacing one value. */
void ergo_tidy_texts(ergo_builder *builder, ergo_column *column);

/* Spell the column's cells as `target` does, where they differ from its cells only in that way. */
void ergo_respell_like(ergo_builder *builder, ergo_column *column, const ergo_column *target);

#endif
