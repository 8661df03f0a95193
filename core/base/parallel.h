/* Work that is cut into parts, and done on several threads at once.
 *
 * The whole process has so many helper threads to start. Whoever finds none to spare does all the
 * parts on its own, so many requests at once do not crowd the cores. */
#ifndef ERGO_BASE_PARALLEL_H
#define ERGO_BASE_PARALLEL_H

#include <stddef.h>

/* The threads that one piece of work may have, its caller's included. It is 1 until this is called.
 */
void ergo_parallel_allow(size_t threads);
size_t ergo_parallel_threads(void);

/* Call `work` once for each part, in any order, and return when all are done. A helper is inside no
 * account, so `work` must allocate nothing. */
void ergo_parallel_run(size_t parts, void (*work)(void *context, size_t part), void *context);

#endif
