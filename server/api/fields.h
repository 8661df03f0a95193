/* Reading a request's fields. Each function returns false, with the problem filled in, when a
 * field is wrong. An optional field that is absent or null leaves *out as it was. */
#ifndef ERGO_SERVER_API_FIELDS_H
#define ERGO_SERVER_API_FIELDS_H

#include "core/base/arena.h"
#include "server/api/problem.h"

typedef struct {
    json_t *object;
    const char *pointer; /* To `object`: "" for the request itself. */
    ergo_arena *arena;
    ergo_problem *problem;
} ergo_fields;

typedef enum { ERGO_OPTIONAL, ERGO_REQUIRED } ergo_presence;

/* Lists of names end with NULL. */
typedef const char *const *ergo_name_list;

/* It must be an object whose every member is in `known`, or in `ignored`, which may be NULL. */
bool ergo_fields_check(const ergo_fields *fields, ergo_name_list known, ergo_name_list ignored);

/* The field's value, or NULL when it is absent or null. */
json_t *ergo_field(const ergo_fields *fields, const char *name);

bool ergo_field_text(const ergo_fields *fields, const char *name, ergo_presence presence,
                     const char **out);
bool ergo_field_flag(const ergo_fields *fields, const char *name, bool *out);
bool ergo_field_size(const ergo_fields *fields, const char *name, size_t least, size_t most,
                     size_t *out);
bool ergo_field_share(const ergo_fields *fields, const char *name, double *out); /* From 0 to 1. */

/* One of `words`, as its index. */
bool ergo_field_word(const ergo_fields *fields, const char *name, ergo_name_list words,
                     size_t *out);
bool ergo_field_array(const ergo_fields *fields, const char *name, ergo_presence presence,
                      size_t least, size_t most, json_t **out);

/* Refuse `value`, found at `pointer`, for not being `wanted`, such as "a string". */
bool ergo_refuse_type(ergo_problem *problem, const char *pointer, const json_t *value,
                      const char *wanted);

/* Advice for a name that is not among `known`: the nearest, if one is near, and then the list. */
const char *ergo_suggest(ergo_arena *arena, const char *name, ergo_name_list known);

#endif
