/* Triple files: one fact a line, as subject, relation and object. */
#ifndef ERGO_IMPORT_TRIPLES_H
#define ERGO_IMPORT_TRIPLES_H

#include "core/import/records.h"
#include "core/import/source.h"

/* Whether the record names the columns of triples. If so, order[0] is the subject's, order[1] the
 * relation's and order[2] the object's. */
bool ergo_is_triple_header(const ergo_record *record, size_t order[3]);

/* The next record is the header or, if there is none, a row. *rows is how many were added. */
ergo_status ergo_read_triples(ergo_builder *builder, const ergo_source *source,
                              ergo_records *records, size_t *rows, ergo_error *err);

/* Add one row of a triple file, which is at `line` of `source`. */
void ergo_add_cells(ergo_builder *builder, const char *const cells[3], const ergo_source *source,
                    size_t line);

/* Once all are read: make literals of the objects that are. */
void ergo_type_objects(ergo_builder *builder);

#endif
