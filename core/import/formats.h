/* Telling formats apart, by a file's name and by its first bytes. */
#ifndef ERGO_IMPORT_FORMATS_H
#define ERGO_IMPORT_FORMATS_H

#include "core/import/source.h"

/* Whether the path's extension, in any case and before any ".gz", is in the list. */
bool ergo_has_extension(const char *path, const char *list);

/* The path's last part without its extension: "data/orders.csv.gz" is "orders". */
const char *ergo_path_stem(ergo_arena *arena, const char *path);

/* A format that ergo does not read, and what to do about it. */
typedef struct {
    const char *name, *cure;
    const char *extensions, *start;
} ergo_foreign_format;

/* Each is NULL if it sees no such format. `bytes` ends with a terminator. */
const ergo_foreign_format *ergo_foreign_by_name(const char *path);
const ergo_foreign_format *ergo_foreign_by_start(const char *bytes);

/* Refuse the file; or, if it only came with its folder, warn that it is left out. */
ergo_status ergo_refuse_format(ergo_builder *builder, const ergo_source *source,
                               const ergo_foreign_format *format, ergo_error *err);

#endif
