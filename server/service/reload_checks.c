#include "server/service/reload_checks.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/store/built.h"
#include "core/store/inputs.h"
#include "core/store/summary.h"

enum { QUIET_SECONDS = 1 };

#define IF_MEANT "if that is meant, send SIGUSR1"

/* A built graph has a checksum, and SQLite has transactions. */
static bool keeps_itself_whole(int file)
{
    static const char sqlite[] = "SQLite format 3";
    char start[sizeof sqlite] = "";
    return pread(file, start, sizeof start, 0) == sizeof start &&
           (ergo_starts_as_built(start, sizeof start) || memcmp(start, sqlite, sizeof start) == 0);
}

/* Linux refuses a read lease on a file that is open for writing, though it tells only the file's
 * owner. Closing the file ends the lease. A writer that comes before that raises a signal, so the
 * signal is set to one that is ignored. */
static bool has_writer(int file)
{
    return fcntl(file, F_SETSIG, SIGURG) == 0 && fcntl(file, F_SETLEASE, F_RDLCK) != 0 &&
           errno == EAGAIN;
}

/* Until QUIET_SECONDS after `written`, or after `now` if the file's clock is ahead of ours. */
static void wait_for_quiet(struct timespec written, struct timespec now)
{
    struct timespec until = written.tv_sec > now.tv_sec ? now : written;
    until.tv_sec += QUIET_SECONDS;
    while (clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &until, NULL) == EINTR)
        continue;
}

static ergo_status check_finished(const ergo_input *input, struct timespec now, ergo_error *err)
{
    if (!S_ISREG(input->state.st_mode) || strcmp(input->path, "-") == 0)
        return ERGO_OK;
    const int file = open(input->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return ergo_fail_errno(err, "open", input->path);
    const bool is_whole = keeps_itself_whole(file), is_open = !is_whole && has_writer(file);
    close(file);
    if (is_whole)
        return ERGO_OK;
    if (is_open)
        return ergo_fail(err, ERGO_INVALID,
                         "%s is still open for writing; send SIGHUP once it is closed",
                         input->path);
    wait_for_quiet(input->state.st_mtim, now);
    struct stat state;
    if (stat(input->path, &state) != 0 || !ergo_file_is_unchanged(&input->state, &state))
        return ergo_fail(err, ERGO_INVALID, "%s is still changing; send SIGHUP once it is written",
                         input->path);
    return ERGO_OK;
}

/* Some programs never end the last line, or end with a footnote. So a file is in doubt only when it
 * ends worse than it did, or is new and ends in a short row. */
static ergo_status check_ending(const ergo_inputs *before, const ergo_input *input, ergo_error *err)
{
    if (input->ending <= ERGO_ENDS_WITH_LINE_END)
        return ERGO_OK;
    ergo_ending usual = ERGO_ENDS_IN_FULL_ROW;
    for (size_t i = 0; i < before->count; i++)
        if (before->items[i].ending && strcmp(before->items[i].path, input->path) == 0)
            usual = before->items[i].ending;
    if (input->ending <= usual)
        return ERGO_OK;
    return ergo_fail(err, ERGO_INVALID, "%s seems to end in a cut row, with %s; " IF_MEANT,
                     input->path,
                     input->ending == ERGO_ENDS_IN_SHORT_ROW ? "too few cells" : "no line end");
}

static bool has_rows(const json_t *item)
{
    return json_integer_value(json_object_get(item, "rows")) > 0;
}

/* Whether one of a summary's files or tables has rows, and `value` as its `key`. */
static bool lists(const json_t *items, const char *key, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        if (json_equal(json_object_get(item, key), value) && has_rows(item))
            return true;
    }
    return false;
}

/* The name of the first of the "tables" or "files" that had rows and has none now, or NULL. A file
 * of tables may change its name, so long as they keep theirs. */
static const char *find_loss(const json_t *before, const json_t *after, const char *list)
{
    const json_t *items = json_object_get(before, list);
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i), *name = json_object_get(item, "name");
        if (has_rows(item) && !lists(json_object_get(after, list), "name", name) &&
            (strcmp(list, "tables") == 0 ||
             !lists(json_object_get(before, "tables"), "file", name)))
            return json_string_value(name);
    }
    return NULL;
}

static ergo_status check_losses(const ergo_entry *before, const ergo_entry *after, ergo_error *err)
{
    if (ergo_graph_describe(before->graph).triples && !ergo_graph_describe(after->graph).triples)
        return ergo_fail(err, ERGO_INVALID, "%s holds no triples now; " IF_MEANT, after->path);
    json_t *old = ergo_graph_summary(before->graph, 0, true);
    json_t *new = ergo_graph_summary(after->graph, 0, true);
    const char *table = find_loss(old, new, "tables"), *file = find_loss(old, new, "files");
    ergo_status status = old && new ? ERGO_OK : ergo_fail_memory(err);
    if (status == ERGO_OK && (table || file))
        status = ergo_fail(err, ERGO_INVALID,
                           "the %s \"%.80s\" of the graph \"%s\" has gone or is empty; " IF_MEANT,
                           table ? "table" : "file", table ? table : file, after->name);
    json_decref(old);
    json_decref(new);
    return status;
}

ergo_status ergo_check_reload(const ergo_entries *before, const ergo_entries *after,
                              ergo_error *err)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (size_t g = 0; g < after->count; g++) {
        const ergo_inputs *inputs = ergo_graph_inputs(after->items[g].graph);
        for (size_t i = 0; i < inputs->count; i++) {
            ERGO_TRY(check_finished(&inputs->items[i], now, err));
            ERGO_TRY(
                check_ending(ergo_graph_inputs(before->items[g].graph), &inputs->items[i], err));
        }
        ERGO_TRY(check_losses(&before->items[g], &after->items[g], err));
    }
    return ERGO_OK;
}
