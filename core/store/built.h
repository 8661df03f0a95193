/* The built file: a graph's store as it lies in memory. docs/formats.md has the layout. */
#ifndef ERGO_STORE_BUILT_H
#define ERGO_STORE_BUILT_H

#include "core/store/store.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "A built file is little-endian, and is used as it lies."
#endif

#define ERGO_BUILT_MAGIC \
    "\x89"               \
    "ergo\r\n\x1A"

/* Raise this only for a change that an older reader must not pass over. It skips any section that
 * it does not know. */
enum { ERGO_BUILT_VERSION = 2, ERGO_BUILT_ALIGNMENT = 64, ERGO_MAX_SECTIONS = 1024 };

typedef struct {
    char magic[8];
    uint32_t format_version;
    uint32_t checksum; /* CRC-32 of everything after it. */
    uint64_t size;
    uint32_t index_version;
    uint32_t sections; /* The entries that follow. */
} ergo_built_header;

typedef struct {
    char tag[16];
    uint64_t offset, size;
} ergo_built_section;

/* What is derived about a relation. */
typedef struct {
    uint64_t triples, holders[2];
    double least, most;
    uint32_t twin, example;
    uint8_t offered[2], literal, ordered, temporal, kinds, kind, periods;
} ergo_built_relation;

/* Its members are the next `count` of the section "members". */
typedef struct {
    uint32_t term, count;
} ergo_built_class;

_Static_assert(sizeof(ergo_built_header) == 32 && sizeof(ergo_built_section) == 32 &&
                   sizeof(ergo_built_relation) == 56 && sizeof(ergo_name) == 12 &&
                   sizeof(ergo_posting) == 12 && sizeof(ergo_edge) == 8,
               "these are laid out as in the file");

bool ergo_starts_as_built(const char *bytes, size_t size);
bool ergo_is_built_file(const char *path);

/* Map the file, and check every number in it that is used as an index. If its derived sections are
 * of another version, derive them again. Errors and ownership are those of ergo_graph_load(). */
ergo_status ergo_graph_map(const char *path, ergo_graph **out, ergo_error *err);

#endif
