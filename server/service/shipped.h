/* The models and example graphs that come with ergo, found from the program's own path: in
 * PREFIX/share/ergo when it is PREFIX/lib/ergo/ergo, and else in the few folders above it. */
#ifndef ERGO_SERVER_SERVICE_SHIPPED_H
#define ERGO_SERVER_SERVICE_SHIPPED_H

#include "core/base/arena.h"

/* The folder `name` within `shelf`, which is "models" or "examples"; NULL when there is none. */
const char *ergo_shipped_find(ergo_arena *arena, const char *shelf, const char *name);

/* Where ergo_shipped_find() looks, in words for a message. */
const char *ergo_shipped_place(ergo_arena *arena);

typedef ERGO_VEC(const char *) ergo_shipped_names;

/* The shipped models whose config.json gives this `kind`, in alphabetical order. */
ergo_shipped_names ergo_shipped_models(ergo_arena *arena, const char *kind);

#endif
