/* Who may open a file that is made from others: nobody who could not open all of those. */
#ifndef ERGO_BASE_AUDIENCE_H
#define ERGO_BASE_AUDIENCE_H

#include <stdbool.h>
#include <sys/stat.h>

typedef struct {
    mode_t mode;
    bool has_group; /* The group's bits are meant for `group`, and not for any other. */
    gid_t group;
} ergo_audience;

#define ERGO_EVERYONE ((ergo_audience){.mode = 0666})

/* Leave out whoever cannot open `source`, of which stat() gave `state`. A closed folder above it
 * counts too, unless `output` is inside that folder as well. The owner always stays. */
void ergo_audience_narrow(ergo_audience *audience, const char *source, const struct stat *state,
                          const char *output);

/* Open a file of mode 0600 to the audience, as far as the umask and the file system allow. */
void ergo_audience_admit(ergo_audience audience, int descriptor);

#endif
