/* Eight bytes give the header's length; the header is JSON; offsets count from its end. */
#include "core/nn/safetensors.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/names.h"

enum { MAX_HEADER_BYTES = 100000000, READ_CHUNK = 8192 };

typedef struct {
    ergo_stored stored; /* With no data. */
    size_t offset;
    bool readable; /* Checkpoints hold integer tensors too, which nothing here reads. */
} entry;

struct ergo_safetensors {
    ergo_arena arena;
    const char *path;
    int descriptor;
    struct stat opened;
    size_t size;
    ergo_names names;
    ERGO_VEC(entry) entries;
};

#define fail_damaged(err, file, format, ...)                                                \
    ergo_fail(err, ERGO_INVALID, "%s is damaged: " format "; replace it with a whole copy", \
              (file)->path, __VA_ARGS__)

static ergo_status measure(ergo_safetensors *file, ergo_error *err)
{
    if (fstat(file->descriptor, &file->opened) != 0)
        return ergo_fail_errno(err, "read", file->path);
    if (!S_ISREG(file->opened.st_mode))
        return ergo_fail(err, ERGO_IO, "%s is not a file", file->path);
    file->size = (size_t)file->opened.st_size;
    if (file->size < sizeof(uint64_t))
        return fail_damaged(err, file, "it has only %zu bytes", file->size);
    return ERGO_OK;
}

static ergo_status read_bytes(const ergo_safetensors *file, size_t offset, size_t size, void *out,
                              ergo_error *err)
{
    return ergo_file_read_at(file->descriptor, file->path, offset, size, out, err);
}

/* After each tensor, so that a model never mixes two versions of its file. */
static ergo_status check_unchanged(const ergo_safetensors *file, ergo_error *err)
{
    struct stat now;
    if (fstat(file->descriptor, &now) == 0 && ergo_file_is_unchanged(&file->opened, &now))
        return ERGO_OK;
    return ergo_fail(err, ERGO_IO, "%s was written to while it was loaded; try again", file->path);
}

static bool read_count(const json_t *value, size_t *out)
{
    *out = (size_t)json_integer_value(value);
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

static bool read_shape(const json_t *shape, ergo_stored *out)
{
    out->rows = out->columns = 1;
    for (size_t i = 0; i < json_array_size(shape); i++)
        if (__builtin_mul_overflow(out->rows, out->columns, &out->rows) ||
            !read_count(json_array_get(shape, i), &out->columns))
            return false;
    return json_is_array(shape);
}

static bool read_dtype(const char *name, ergo_dtype *out)
{
    static const char *const names[] = {
        [ERGO_F32] = "F32", [ERGO_F16] = "F16", [ERGO_BF16] = "BF16"};
    for (size_t i = 0; i < ERGO_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0) {
            *out = (ergo_dtype)i;
            return true;
        }
    return false;
}

static ergo_status add_entry(ergo_safetensors *file, const char *name, const json_t *value,
                             size_t data, ergo_error *err)
{
    const json_t *offsets = json_object_get(value, "data_offsets");
    const char *dtype = json_string_value(json_object_get(value, "dtype"));
    entry e = {0};
    size_t begin, end, bytes;
    if (!dtype || !read_shape(json_object_get(value, "shape"), &e.stored) ||
        json_array_size(offsets) != 2 || !read_count(json_array_get(offsets, 0), &begin) ||
        !read_count(json_array_get(offsets, 1), &end) || begin > end)
        return fail_damaged(err, file, "%.80s has no sound dtype, shape and offsets", name);
    if (end > file->size - data)
        return fail_damaged(err, file, "%.80s ends at byte %zu of %zu", name, data + end,
                            file->size);
    e.offset = data + begin;
    e.readable = read_dtype(dtype, &e.stored.dtype);
    if (e.readable && (__builtin_mul_overflow(e.stored.rows, e.stored.columns, &bytes) ||
                       __builtin_mul_overflow(bytes, ergo_dtype_size(e.stored.dtype), &bytes) ||
                       bytes != end - begin))
        return fail_damaged(err, file, "the %zu bytes of %.80s do not fit its shape", end - begin,
                            name);
    ergo_names_add(&file->arena, &file->names, name, strlen(name));
    ERGO_PUSH(&file->arena, &file->entries, e);
    return ergo_arena_check(&file->arena, err);
}

static ergo_status read_header(ergo_safetensors *file, ergo_error *err)
{
    static const char pointer[] = "version https://git-lfs";
    char start[sizeof pointer] = "";
    ERGO_TRY(read_bytes(file, 0, ERGO_MIN(file->size, sizeof start), start, err));
    if (memcmp(start, pointer, sizeof pointer - 1) == 0)
        return ergo_fail(err, ERGO_INVALID, "%s is only a Git LFS pointer; run `git lfs pull`",
                         file->path);
    uint64_t length;
    memcpy(&length, start, sizeof length);
    if (length > MAX_HEADER_BYTES || length > file->size - sizeof length)
        return fail_damaged(err, file, "its header claims %llu bytes, and the file has %zu",
                            (unsigned long long)length, file->size);
    char *text = ERGO_NEW(&file->arena, char, length);
    if (!text)
        return ergo_fail_memory(err);
    ERGO_TRY(read_bytes(file, sizeof length, length, text, err));
    json_t *header = json_loadb(text, length, JSON_REJECT_DUPLICATES, NULL);
    ergo_status status = ERGO_OK;
    if (!json_is_object(header))
        status = fail_damaged(err, file, "%s", "its header is not a JSON object");
    const char *name;
    const json_t *value;
    json_object_foreach(header, name, value)
    {
        if (status == ERGO_OK && strcmp(name, "__metadata__") != 0)
            status = add_entry(file, name, value, sizeof length + length, err);
    }
    json_decref(header);
    return status;
}

ergo_status ergo_safetensors_open(const char *path, ergo_safetensors **out, ergo_error *err)
{
    *out = NULL;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return ergo_fail_errno(err, "open", path);
    ergo_safetensors *file = calloc(1, sizeof *file);
    if (!file) {
        close(descriptor);
        return ergo_fail_memory(err);
    }
    file->descriptor = descriptor;
    file->path = ergo_arena_text(&file->arena, path, strlen(path));
    ergo_status status = measure(file, err);
    if (status == ERGO_OK)
        status = read_header(file, err);
    if (status == ERGO_OK)
        *out = file;
    else
        ergo_safetensors_close(file);
    return status;
}

void ergo_safetensors_close(ergo_safetensors *file)
{
    if (!file)
        return;
    close(file->descriptor);
    ergo_arena_free(&file->arena);
    free(file);
}

bool ergo_safetensors_has(const ergo_safetensors *file, const char *name)
{
    return ergo_names_find(&file->names, name, strlen(name)) != ERGO_NONE;
}

ergo_status ergo_safetensors_find(const ergo_safetensors *file, const char *name, size_t rows,
                                  size_t columns, ergo_stored *out, ergo_error *err)
{
    static const char cure[] = "use the weights that were saved with this config.json";
    const uint32_t id = ergo_names_find(&file->names, name, strlen(name));
    if (id == ERGO_NONE)
        return ergo_fail(err, ERGO_INVALID, "%s has no tensor %s; %s", file->path, name, cure);
    if (!file->entries.items[id].readable)
        return ergo_fail(err, ERGO_INVALID,
                         "%s in %s has a type that cannot be read; save it as "
                         "F32, F16 or BF16",
                         name, file->path);
    *out = file->entries.items[id].stored;
    if (out->rows != rows || out->columns != columns)
        return ergo_fail(err, ERGO_INVALID, "%s in %s is %zu by %zu, not %zu by %zu; %s", name,
                         file->path, out->rows, out->columns, rows, columns, cure);
    return ERGO_OK;
}

static size_t offset_of(const ergo_safetensors *file, const char *name)
{
    return file->entries.items[ergo_names_find(&file->names, name, strlen(name))].offset;
}

ergo_status ergo_safetensors_copy(const ergo_safetensors *file, const char *name, size_t rows,
                                  size_t columns, void *out, ergo_error *err)
{
    ergo_stored stored;
    ERGO_TRY(ergo_safetensors_find(file, name, rows, columns, &stored, err));
    const size_t bytes = rows * columns * ergo_dtype_size(stored.dtype);
    ERGO_TRY(read_bytes(file, offset_of(file, name), bytes, out, err));
    return check_unchanged(file, err);
}

ergo_status ergo_safetensors_read(const ergo_safetensors *file, const char *name, size_t rows,
                                  size_t columns, float *out, ergo_error *err)
{
    ergo_stored stored;
    ERGO_TRY(ergo_safetensors_find(file, name, rows, columns, &stored, err));
    const size_t offset = offset_of(file, name), each = ergo_dtype_size(stored.dtype);
    float raw[READ_CHUNK], discarded[READ_CHUNK];
    stored.data = raw;
    bool finite = true;
    for (size_t at = 0; finite && at < rows * columns; at += READ_CHUNK) {
        float *chunk = out ? out + at : discarded;
        const size_t count = ERGO_MIN((size_t)READ_CHUNK, rows * columns - at);
        ERGO_TRY(read_bytes(file, offset + at * each, count * each, raw, err));
        ergo_widen(chunk, &stored, 0, count);
        finite = ergo_all_finite(chunk, count);
    }
    ERGO_TRY(check_unchanged(file, err));
    return finite ? ERGO_OK : fail_damaged(err, file, "%s holds a value that is not finite", name);
}
