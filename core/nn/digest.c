#include "core/nn/digest.h"

#include <nettle/sha2.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/file.h"

ergo_status ergo_file_sha256(const char *path, char out[ERGO_SHA256_DIGITS + 1], ergo_error *err)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return ergo_fail_errno(err, "open", path);
    struct sha256_ctx context;
    uint8_t chunk[1 << 15], digest[SHA256_DIGEST_SIZE];
    sha256_init(&context);
    while (!feof(file) && !ferror(file))
        sha256_update(&context, fread(chunk, 1, sizeof chunk, file), chunk);
    const ergo_status status = ferror(file) ? ergo_fail_errno(err, "read", path) : ERGO_OK;
    fclose(file);
    sha256_digest(&context, sizeof digest, digest);
    for (size_t i = 0; i < sizeof digest; i++)
        snprintf(out + 2 * i, 3, "%02x", digest[i]);
    return status;
}

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* A note is a line: the digest, the file's size and its time of modification. That time can be set
 * back, but the time of a file's last change cannot, so a good note is also the newer of the two.
 * No inode is noted, since a container's image keeps none. */
static bool read_note(const char *note, const char *stamp, const struct stat *of_file, char *out)
{
    FILE *file = fopen(note, "re");
    if (!file)
        return false;
    char line[2 * ERGO_SHA256_DIGITS] = "";
    struct stat of_note;
    const bool good = fgets(line, sizeof line, file) && fstat(fileno(file), &of_note) == 0 &&
                      !is_later(of_file->st_ctim, of_note.st_ctim) &&
                      strcmp(line + ERGO_SHA256_DIGITS, stamp) == 0;
    fclose(file);
    snprintf(out, ERGO_SHA256_DIGITS + 1, "%.*s", ERGO_SHA256_DIGITS, line);
    return good;
}

static void write_text(FILE *file, const void *text)
{
    fputs(text, file);
}

ergo_status ergo_file_sha256_noted(const char *path, const char *note,
                                   char out[ERGO_SHA256_DIGITS + 1], ergo_error *err)
{
    char stamp[ERGO_SHA256_DIGITS], line[2 * ERGO_SHA256_DIGITS];
    struct stat before, after;
    if (stat(path, &before) != 0)
        return ergo_fail_errno(err, "open", path);
    snprintf(stamp, sizeof stamp, " %lld %lld\n", (long long)before.st_size,
             (long long)before.st_mtime);
    if (read_note(note, stamp, &before, out))
        return ERGO_OK;
    ERGO_TRY(ergo_file_sha256(path, out, err));
    ergo_error ignored;
    snprintf(line, sizeof line, "%s%s", out, stamp);
    if (stat(path, &after) == 0 && ergo_file_is_unchanged(&before, &after))
        (void)ergo_file_replace(note, ERGO_EVERYONE, write_text, line, &ignored);
    return ERGO_OK;
}

bool ergo_is_hex(const char *text, size_t least, size_t most)
{
    const size_t digits = strspn(text, "0123456789abcdef");
    return !text[digits] && digits >= least && digits <= most;
}
