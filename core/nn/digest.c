#include "core/nn/digest.h"

#include <nettle/sha2.h>
#include <stdio.h>
#include <string.h>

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

bool ergo_is_hex(const char *text, size_t least, size_t most)
{
    const size_t digits = strspn(text, "0123456789abcdef");
    return !text[digits] && digits >= least && digits <= most;
}
