#include "core/base/file.h"

#include <errno.h>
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

static ergo_status read_all(ergo_arena *arena, gzFile file, const char *path, size_t limit,
                            ergo_chars *out, ergo_error *err)
{
    for (int got = 1; got > 0;) {
        if (!ERGO_RESERVE(arena, out, CHUNK_BYTES + 1))
            return ergo_fail_memory(err);
        got = gzread(file, out->items + out->count, CHUNK_BYTES);
        out->count += (size_t)ERGO_MAX(got, 0);
        if (out->count > limit)
            return ergo_fail(err, ERGO_TOO_LONG, "%s holds more than the limit of %zu bytes", path,
                             limit);
    }
    int code;
    gzerror(file, &code);
    if (code == Z_ERRNO)
        return ergo_fail_errno(err, "read", path);
    if (code != Z_OK)
        return ergo_fail(err, ERGO_INVALID, "%s is a damaged or cut gzip file; copy it again",
                         path);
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
    gzFile file = strcmp(path, "-") == 0 ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
    if (!file)
        return ergo_fail_errno(err, "open", path);
    const ergo_status status = read_all(arena, file, path, limit, out, err);
    gzclose(file);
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
