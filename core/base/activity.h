/* One line on a terminal, which says how far a long piece of work has come.
 *
 * It belongs to the thread that began it. On any other, before the first second is over, or if
 * standard error is no terminal, these do nothing. */
#ifndef ERGO_BASE_ACTIVITY_H
#define ERGO_BASE_ACTIVITY_H

#include "core/base/error.h"

void ergo_activity_begin(void);

/* Replace the line, up to ten times a second. */
void ergo_activity_show(const char *format, ...) ERGO_PRINTF(1, 2);

/* Wipe the line. */
void ergo_activity_end(void);

#endif
