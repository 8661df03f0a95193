#include "server/api/json.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/utf8.h"

/* jansson's lexer does not notice when its buffer cannot grow, and then aborts or reads past the
 * end. So a parse takes its memory from an arena, and is left by a jump when there is no more. */
static _Thread_local struct {
    ergo_arena *arena;
    jmp_buf *escape;
} parse;

static void *allocate(size_t bytes)
{
    if (!parse.arena)
        return ergo_allocate(bytes);
    ergo_arena *arena = parse.arena;
    parse.arena = NULL; /* To make room, a cached graph's JSON may be released. */
    void *memory = ergo_arena_array(arena, 1, bytes);
    parse.arena = arena;
    if (!memory)
        longjmp(*parse.escape, 1);
    return memory;
}

static void release(void *memory)
{
    if (!parse.arena)
        ergo_release(memory);
}

void ergo_json_start(void)
{
    json_object_seed(0);
    json_set_alloc_funcs(allocate, release);
}

static void discard(json_t **container)
{
    json_decref(*container);
    *container = NULL;
}

void ergo_json_append(json_t **array, json_t *value)
{
    if (json_array_append_new(*array, value) != 0)
        discard(array);
}

void ergo_json_put(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0)
        discard(object);
}

void ergo_json_merge(json_t **object, json_t *more)
{
    if (json_object_update_new(*object, more) != 0)
        discard(object);
}

json_t *ergo_json_text(const char *text)
{
    if (!text || !text[ergo_utf8_valid_prefix(text, strlen(text))])
        return json_string(text);
    char *copy = strdup(text);
    if (copy)
        ergo_utf8_scrub(copy);
    json_t *json = json_string(copy);
    free(copy);
    return json;
}

json_t *ergo_json_size(size_t value)
{
    return json_integer((json_int_t)value);
}

json_t *ergo_json_float(float value)
{
    return json_real(round((double)value * 1e6) / 1e6 + 0.0); /* Adding 0 turns -0 into 0. */
}

json_t *ergo_json_floats(const float *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        ergo_json_append(&array, ergo_json_float(values[i]));
    return array;
}

json_t *ergo_json_number(double value)
{
    const double largest = 1.79769313486231e308; /* Past it, 15 digits round up to infinity. */
    if (isfinite(value) && fabs(value) > largest)
        value = copysign(largest, value);
    const bool whole = fabs(value) <= 0x1p53 && value == trunc(value);
    return whole ? json_integer((json_int_t)value) : json_real(value);
}

json_t *ergo_json_milliseconds(double seconds)
{
    return json_real(round(seconds * 1e5) / 1e2);
}

typedef struct {
    char *text;
    size_t size, capacity;
    bool failed; /* It stays set, since jansson overlooks a key that could not be written. */
} line_buffer;

static int add_to_line(const char *text, size_t size, void *context)
{
    line_buffer *line = context;
    if (!line->failed && line->size + size > line->capacity) {
        line->capacity = 2 * (line->size + size) + 256;
        char *grown = realloc(line->text, line->capacity);
        line->failed = !grown;
        line->text = grown ? grown : line->text;
    }
    if (line->failed)
        return -1;
    memcpy(line->text + line->size, text, size);
    line->size += size;
    return 0;
}

/* A reply is often printed as it comes. jansson hands over whole characters. */
static int add_escaped(const char *text, size_t size, void *line)
{
    return ergo_utf8_write_escaped(text, size, add_to_line, line) ? 0 : -1;
}

char *ergo_json_line(json_t *json)
{
    line_buffer line = {0};
    const size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(15);
    const bool written = json && json_dump_callback(json, add_escaped, &line, flags) == 0 &&
                         add_to_line("\n", sizeof "\n", &line) == 0;
    json_decref(json);
    if (written)
        return line.text;
    free(line.text);
    return NULL;
}

json_t *ergo_json_parse(const char *text, size_t size, json_error_t *why)
{
    const size_t bom = ergo_utf8_bom(text, size);
    json_t *json =
        json_loadb(text + bom, size - bom, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, why);
    if (!json && json_error_code(why) == json_error_null_character)
        snprintf(why->text, sizeof why->text - 1, "a string may not hold \\u0000");
    return json;
}

json_t *ergo_json_parse_into(ergo_arena *arena, const char *text, size_t size, json_error_t *why)
{
    jmp_buf escape;
    json_t *volatile json = NULL;
    parse.arena = arena;
    parse.escape = &escape;
    if (!setjmp(escape))
        json = ergo_json_parse(text, size, why);
    parse.arena = NULL;
    parse.escape = NULL;
    return json;
}

const char *ergo_json_string_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double ergo_json_number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}
