/* What a manifest says of a live database's tables. */
#ifndef ERGO_SOURCE_LIVE_SETTINGS_H
#define ERGO_SOURCE_LIVE_SETTINGS_H

#include "core/remote/live.h"

/* Put its keys, labels, links, units and hidden columns in the catalogue, before any row is read.
 * Errors     ERGO_INVALID: it names what is not there. */
ergo_status ergo_apply_live_settings(ergo_live *live, ergo_error *err);

#endif
