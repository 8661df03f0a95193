/* A zip archive of XML files, as a workbook is, through libzip and expat. */
#ifndef ERGO_IMPORT_PACKAGE_H
#define ERGO_IMPORT_PACKAGE_H

#include <zip.h>

#include "core/base/arena.h"

#define ERGO_MAX_UNPACKED_BYTES ((size_t)2 << 30)

typedef struct {
    const char *path;
    zip_t *zip;
    size_t unpacked; /* Bytes, so far. */
} ergo_package;

/* Names come without their namespace's prefix. A handler that fails sets `status` and `err`. */
typedef struct ergo_xml ergo_xml;
struct ergo_xml {
    void (*open)(ergo_xml *xml, const char *name, const char **attributes);
    void (*close)(ergo_xml *xml, const char *name); /* Or NULL. */
    void *context;
    ergo_arena *arena;
    bool keeps_text; /* While it is set, text is added to `text`. */
    ergo_chars text;
    ergo_status status;
    ergo_error *err;
};

/* Errors     ERGO_INVALID: damaged. ERGO_TOO_LONG: its XML unpacks past the limit.
 * Ownership  `path` and `bytes` are borrowed. Call ergo_package_close(), after a failure too. */
ergo_status ergo_package_open(ergo_package *package, const char *path, const char *bytes,
                              size_t size, ergo_error *err);
void ergo_package_close(ergo_package *package);

bool ergo_package_has(const ergo_package *package, const char *part);

/* Pass one file of the archive to the handlers. */
ergo_status ergo_package_parse(ergo_package *package, const char *part, ergo_xml *xml);

/* The attribute's value, or "". */
const char *ergo_xml_attribute(const char **attributes, const char *name);

#endif
