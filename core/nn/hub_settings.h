/* The hub's settings, read from the environment as huggingface_hub reads them. */
#ifndef ERGO_NN_HUB_SETTINGS_H
#define ERGO_NN_HUB_SETTINGS_H

#include "core/base/arena.h"

/* An environment variable, or NULL when it is unset or empty. */
const char *ergo_setting(const char *name);

/* Whether an environment variable is 1, on, yes or true. */
bool ergo_setting_is_on(const char *name);

/* The hub's URL, with no slash at its end. */
const char *ergo_hub_endpoint(ergo_arena *arena);

/* The cache's folder, or NULL when the environment names no home for it. */
const char *ergo_hub_cache(ergo_arena *arena);

/* The token that `hf auth login` saved, or NULL. */
const char *ergo_hub_saved_token(ergo_arena *arena);

#endif
