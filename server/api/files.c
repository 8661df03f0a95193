/* The field `files`, and POST /v1/files */
#include "server/api/files.h"

#include <nettle/base64.h>
#include <stdio.h>
#include <string.h>

#include "server/api/graphs.h"
#include "server/api/json.h"

/* A name is only ever compared with others. These rules give each file one spelling. */
static bool is_file_name(const char *name)
{
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ')
            return false;
    for (const char *part = name;; part++) {
        const size_t size = strcspn(part, "/");
        if (size <= 2 && strspn(part, ".") >= size)
            return false;
        part += size;
        if (!*part)
            return true;
    }
}

/* Whether they are the same, or one would be the other's folder. */
static bool names_clash(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return (!*a && (!*b || *b == '/')) || (*a == '/' && !*b);
}

static bool check_name(const ergo_fields *file, const json_t *files, size_t index, const char *name)
{
    const char *pointer = ergo_arena_format(file->arena, "%s/name", file->pointer);
    if (strlen(name) > ERGO_MAX_FILE_NAME_BYTES)
        return ergo_refuse(file->problem, ERGO_PROBLEM_TOO_LONG, pointer,
                           "name has %zu bytes; the limit is %d", strlen(name),
                           ERGO_MAX_FILE_NAME_BYTES);
    if (!is_file_name(name))
        return ergo_refuse(file->problem, ERGO_PROBLEM_INVALID_VALUE, pointer,
                           "\"%s\" is no file's name; send one such as sales.csv or 2024/sales.csv",
                           name);
    for (size_t i = 0; i < index; i++) {
        const char *other = ergo_json_string_at(json_array_get(files, i), "name");
        if (names_clash(name, other))
            return ergo_refuse(file->problem, ERGO_PROBLEM_INVALID_VALUE, pointer,
                               "\"%s\" and \"%s\" cannot be in one folder; rename one of them",
                               other, name);
    }
    return true;
}

static bool check_file(const ergo_fields *fields, const json_t *files, size_t index)
{
    static const char *const known[] = {"name", "text", "base64", NULL};
    const ergo_fields file = {json_array_get(files, index),
                              ergo_arena_format(fields->arena, "/files/%zu", index), fields->arena,
                              fields->problem};
    const char *name = "", *text = NULL, *base64 = NULL;
    if (!ergo_fields_check(&file, known, NULL) ||
        !ergo_field_text(&file, "name", ERGO_REQUIRED, &name) ||
        !ergo_field_text(&file, "base64", ERGO_OPTIONAL, &base64) ||
        !ergo_field_text(&file, "text", base64 ? ERGO_OPTIONAL : ERGO_REQUIRED, &text))
        return false;
    if (text && base64)
        return ergo_refuse(file.problem, ERGO_PROBLEM_INVALID_VALUE, file.pointer,
                           "text and base64 are both given; send one of them");
    return check_name(&file, files, index, name);
}

bool ergo_read_files(const ergo_fields *fields, ergo_presence presence, json_t **out)
{
    if (!ergo_field_array(fields, "files", presence, 1, ERGO_MAX_FILES, out))
        return false;
    for (size_t i = 0; i < json_array_size(*out); i++)
        if (!check_file(fields, *out, i))
            return false;
    return true;
}

static ergo_status take_file(ergo_arena *arena, const json_t *files, size_t index,
                             ergo_given_file *out, ergo_error *err)
{
    const json_t *file = json_array_get(files, index);
    const json_t *text = json_object_get(file, "text"), *base64 = json_object_get(file, "base64");
    *out = (ergo_given_file){ergo_json_string_at(file, "name"), json_string_value(text),
                             json_string_length(text)};
    if (out->bytes)
        return ERGO_OK;
    const size_t size = json_string_length(base64);
    uint8_t *bytes = ERGO_NEW(arena, uint8_t, BASE64_DECODE_LENGTH(size));
    if (!bytes)
        return ergo_fail_memory(err);
    out->bytes = (const char *)bytes;
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    if (base64_decode_update(&decoder, &out->size, bytes, size, json_string_value(base64)) &&
        base64_decode_final(&decoder))
        return ERGO_OK;
    return ergo_fail_at(
        err, ERGO_INVALID, ergo_arena_format(arena, "/files/%zu/base64", index),
        "%s is not in base64; use A-Z, a-z, 0-9, + and /, padded with =", out->name);
}

static ergo_status load(ergo_arena *arena, ergo_file_cache *cache, const json_t *files,
                        ergo_cached **out, ergo_error *err)
{
    const size_t count = json_array_size(files);
    ergo_given_file *given = ERGO_NEW(arena, ergo_given_file, count);
    if (!given)
        return ergo_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        ERGO_TRY(take_file(arena, files, i, &given[i], err));
    const ergo_status status = ergo_file_cache_add(cache, given, count, out, err);
    if (status != ERGO_INVALID && status != ERGO_TOO_LONG && status != ERGO_IO)
        return status;
    snprintf(err->pointer, sizeof err->pointer, "/files");
    return status == ERGO_IO ? ERGO_INVALID : status; /* No disk was read: the file is at fault. */
}

ergo_cached *ergo_load_files(ergo_request *request, const json_t *files)
{
    ergo_problem *problem = &request->problem;
    ergo_arena decoded = {0};
    ergo_cached *cached = NULL;
    const ergo_status status =
        load(&decoded, request->service->file_cache, files, &cached, &problem->error);
    ergo_arena_free(&decoded);
    if (ergo_succeeded(status, problem) && !cached)
        ergo_problem_set(problem, ERGO_PROBLEM_QUEUE_FULL, "",
                         "files that are in use fill the server's cache; try again shortly");
    return cached;
}

const char *ergo_why_not_cached(const char *name)
{
    return strncmp(name, ERGO_CACHED_PREFIX, strlen(ERGO_CACHED_PREFIX)) == 0
               ? "there is no graph of that name in the cache now; send its files again"
               : NULL;
}

static bool read_upload(ergo_request *request, const ergo_fields *fields)
{
    static const char *const known[] = {"files", "id", NULL};
    request->queue = request->service->analysis_queue;
    return ergo_fields_check(fields, known, NULL) &&
           ergo_read_files(fields, ERGO_REQUIRED, request->state);
}

static json_t *answer_upload(ergo_request *request)
{
    const json_t *const *files = request->state;
    ergo_cached *cached = ergo_load_files(request, *files);
    json_t *json = cached ? ergo_whole_graph_json(&cached->entry) : NULL;
    ergo_file_cache_release(request->service->file_cache, cached);
    return json;
}

const ergo_endpoint ergo_files_endpoint = {
    .state_size = sizeof(json_t *),
    .takes_files = true,
    .read = read_upload,
    .answer = answer_upload,
};
