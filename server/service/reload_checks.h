/* Signs that a graph was read again before its files were whole. A half-written table still loads,
 * and then gives smaller totals with no error. */
#ifndef ERGO_SERVER_SERVICE_RELOAD_CHECKS_H
#define ERGO_SERVER_SERVICE_RELOAD_CHECKS_H

#include "server/service/catalog.h"

/* Compare each graph of `after` with the same one of `before`. It may wait for up to a second, to
 * see whether a file that was just written changes again.
 *
 * Errors     ERGO_INVALID: a file is still being written or ends in a cut row, or a table, a file
 *            or all the triples have gone. */
ergo_status ergo_check_reload(const ergo_entries *before, const ergo_entries *after,
                              ergo_error *err);

#endif
