#include "core/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "core/base/utf8.h"

enum { CHUNK_BYTES = 1 << 16, MAX_JSON_BYTES = 64 << 20 };

ergo_status ergo_fail_errno(ergo_error *err, const char *action, const char *path)
{
    char buffer[128];
    return ergo_fail(err, ERGO_IO, "cannot %s %s: %s", action, path,
                     strerror_r(errno, buffer, sizeof buffer));
}

ergo_status ergo_file_open(const char *path, gzFile *out, ergo_error *err)
{
    *out = strcmp(path, "-") == 0 ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
    return *out ? ERGO_OK : ergo_fail_errno(err, "open", path);
}

ergo_status ergo_file_read_block(ergo_arena *arena, gzFile file, const char *path, size_t size,
                                 ergo_chars *out, size_t *got, ergo_error *err)
{
    *got = 0;
    if (!ERGO_RESERVE(arena, out, size + 1) || !out->items)
        return ergo_fail_memory(err);
    *got = gzfread(out->items + out->count, 1, size, file);
    out->count += *got;
    out->items[out->count] = '\0';
    int code;
    gzerror(file, &code);
    if (code == Z_ERRNO)
        return ergo_fail_errno(err, "read", path);
    if (code != Z_OK)
        return ergo_fail(err, ERGO_INVALID, "%s is a damaged or cut gzip file; copy it again",
                         path);
    return ERGO_OK;
}

static ergo_status read_all(ergo_arena *arena, gzFile file, const char *path, size_t limit,
                            ergo_chars *out, ergo_error *err)
{
    for (size_t got = 1; got;) {
        ERGO_TRY(ergo_file_read_block(arena, file, path, CHUNK_BYTES, out, &got, err));
        if (out->count > limit)
            return ergo_fail(err, ERGO_TOO_LONG, "%s holds more than the limit of %zu bytes", path,
                             limit);
    }
    const size_t bom = ergo_utf8_bom(out->items, out->count);
    out->count -= bom;
    memmove(out->items, out->items + bom, out->count);
    out->items[out->count] = '\0';
    return ERGO_OK;
}

ergo_status ergo_file_read(ergo_arena *arena, const char *path, size_t limit, ergo_chars *out,
                           ergo_error *err)
{
    *out = (ergo_chars){0};
    gzFile file;
    ERGO_TRY(ergo_file_open(path, &file, err));
    const ergo_status status = read_all(arena, file, path, limit, out, err);
    gzclose(file);
    return status;
}

ergo_status ergo_file_read_at(int descriptor, const char *path, size_t offset, size_t size,
                              void *out, ergo_error *err)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got =
            pread(descriptor, (char *)out + done, size - done, (off_t)(offset + done));
        if (got < 0 && errno != EINTR)
            return ergo_fail_errno(err, "read", path);
        if (got == 0)
            return ergo_fail(err, ERGO_IO, "%s was cut short while it was read; try again", path);
        done += got > 0 ? (size_t)got : 0;
    }
    return ERGO_OK;
}

bool ergo_file_is_unchanged(const struct stat *before, const struct stat *after)
{
    return before->st_dev == after->st_dev && before->st_ino == after->st_ino &&
           before->st_size == after->st_size && before->st_mtim.tv_sec == after->st_mtim.tv_sec &&
           before->st_mtim.tv_nsec == after->st_mtim.tv_nsec;
}

ergo_status ergo_file_replace(const char *path, ergo_audience audience,
                              void (*fill)(FILE *file, const void *context), const void *context,
                              ergo_error *err)
{
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof draft, "%s.XXXXXX.part", path);
    const int descriptor = mkostemps(draft, (int)strlen(".part"), O_CLOEXEC); /* Mode 0600. */
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file) {
        const ergo_status status = ergo_fail_errno(err, "write", path);
        if (descriptor >= 0 && close(descriptor) == 0)
            unlink(draft);
        return status;
    }
    ergo_audience_admit(audience, descriptor);
    fill(file, context);
    const bool written = fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0;
    ergo_status status = written ? ERGO_OK : ergo_fail_errno(err, "write", path);
    const bool closed = fclose(file) == 0;
    if (written && (!closed || rename(draft, path) != 0))
        status = ergo_fail_errno(err, "write", path);
    if (status != ERGO_OK)
        unlink(draft);
    return status;
}

ergo_status ergo_file_read_json(const char *path, json_t **out, ergo_error *err)
{
    ergo_arena arena = {0};
    ergo_chars text;
    *out = NULL;
    ergo_status status = ergo_file_read(&arena, path, MAX_JSON_BYTES, &text, err);
    if (status == ERGO_OK) {
        json_error_t why;
        *out = json_loadb(text.items, text.count, 0, &why);
        if (!*out)
            status = ergo_fail(err, ERGO_INVALID, "%s is not JSON: line %d: %s", path, why.line,
                               why.text);
    }
    ergo_arena_free(&arena);
    return status;
}

bool ergo_is_file(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

bool ergo_is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}
