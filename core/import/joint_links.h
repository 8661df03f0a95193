/* Links over several columns, as from a lecture's building and room to those of a room. */
#ifndef ERGO_IMPORT_JOINT_LINKS_H
#define ERGO_IMPORT_JOINT_LINKS_H

#include "core/import/table.h"

/* Make the link, if no two rows of the other table agree in all of its columns, and at least this
 * share of the table's rows find one. The last column that has no other link holds it. */
bool ergo_join_by(ergo_builder *builder, ergo_table *table, ergo_matches matches, double share);

/* Guess such links, once every table has its simple ones. */
ergo_status ergo_find_joint_links(ergo_builder *builder, ergo_table *table, ergo_error *err);

#endif
