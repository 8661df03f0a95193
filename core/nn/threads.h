/* How many threads the process has processor time for. */
#ifndef ERGO_NN_THREADS_H
#define ERGO_NN_THREADS_H

#include <stddef.h>

/* The tightest quota on a process, in whole cores and at least 1; SIZE_MAX when it has none.
 * `membership` is its /proc/PID/cgroup, and `root` is where the groups are mounted. */
size_t ergo_cgroup_cores(const char *membership, const char *root);

/* The smaller of the affinity mask and the cgroup's quota; at least 1. */
size_t ergo_available_threads(void);

#endif
