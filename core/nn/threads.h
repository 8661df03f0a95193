/* The processor time that control groups allow. */
#ifndef ERGO_NN_THREADS_H
#define ERGO_NN_THREADS_H

#include <stddef.h>

/* The tightest quota on a process, in whole cores and at least 1; SIZE_MAX when it has none.
 * `membership` is its /proc/PID/cgroup, and `root` is where the groups are mounted. */
size_t ergo_cgroup_cores(const char *membership, const char *root);

#endif
