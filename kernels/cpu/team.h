/* A pool of threads that share out one loop at a time, and sleep when there is none. */
#ifndef ERGO_KERNELS_CPU_TEAM_H
#define ERGO_KERNELS_CPU_TEAM_H

#include <stddef.h>

typedef struct ergo_team ergo_team;

/* Do the items [first, end). `member` is below the team's size, and no two calls at once share it.
 */
typedef void ergo_team_task(const void *context, size_t first, size_t end, size_t member);

/* `size` counts the caller's thread. NULL on failure. ergo_team_free() accepts NULL. */
ergo_team *ergo_team_create(size_t size);
void ergo_team_free(ergo_team *team);

/* Do `count` items, at least `grain` to a call while so many remain, and return when all are done.
 */
void ergo_team_run(ergo_team *team, size_t count, size_t grain, ergo_team_task *task,
                   const void *context);

#endif
