/* Where a graph's files lie: on the disk, or in memory as if they were one folder. */
#ifndef ERGO_SOURCE_PLACES_H
#define ERGO_SOURCE_PLACES_H

#include "core/import/source.h"
#include "core/source/load.h"

/* All zeros is the disk. With `files`, no path leads anywhere else; "." is their folder. */
typedef struct {
    const ergo_given_file *files;
    size_t count;
    json_t *manifest; /* Or NULL. It stands for the one path that is named, which need not exist. */
} ergo_places;

typedef ERGO_VEC(const char *) ergo_entry_names;

bool ergo_place_is_file(const ergo_places *places, const char *path);
bool ergo_place_is_folder(const ergo_places *places, const char *path);

/* What tells a file or a folder from all others, by whatever path it is reached. */
typedef struct {
    uint64_t device, number;
} ergo_place_id;

/* False if nothing is there. */
bool ergo_place_identify(const ergo_places *places, const char *path, ergo_place_id *id);

/* The names in a folder, sorted. */
ergo_status ergo_place_list(const ergo_places *places, ergo_arena *arena, const char *folder,
                            ergo_entry_names *out, ergo_error *err);

/* Give the source its bytes, if they are in memory. Errors  ERGO_INVALID: no such file was given.
 */
ergo_status ergo_place_fetch(const ergo_places *places, ergo_source *source, ergo_error *err);

#endif
