/* Colour and progress, which only a terminal gets. */
#ifndef ERGO_SERVER_CLI_TERMINAL_H
#define ERGO_SERVER_CLI_TERMINAL_H

#include "core/base/error.h"

typedef enum { ERGO_PLAIN, ERGO_BOLD, ERGO_FAINT, ERGO_BLUE, ERGO_GREEN, ERGO_AMBER } ergo_ink;

/* For what is printed next. NO_COLOR and TERM=dumb turn it off. */
void ergo_ink_use(ergo_ink ink);

/* From a second later until ergo_progress_end(), standard error shows the text and the time that
 * has passed, with how far any graph's load has come. A further call changes the text. Both are for
 * one thread. */
void ergo_progress_show(const char *format, ...) ERGO_PRINTF(1, 2);
void ergo_progress_end(void);

#endif
