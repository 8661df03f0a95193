#include "server/api/fields.h"

#include <math.h>
#include <string.h>

#include "core/english/words.h"

enum { MAX_SHOWN_BYTES = 80 };

static const char *pointer_to(const ergo_fields *fields, const char *name)
{
    ergo_chars pointer = {0};
    ergo_chars_put(fields->arena, &pointer, fields->pointer);
    ergo_chars_put(fields->arena, &pointer, "/");
    for (size_t i = 0; name[i] && i < MAX_SHOWN_BYTES; i++) {
        if (name[i] == '~' || name[i] == '/')
            ergo_chars_put(fields->arena, &pointer, name[i] == '~' ? "~0" : "~1");
        else
            ergo_chars_add(fields->arena, &pointer, &name[i], 1);
    }
    return ergo_chars_text(&pointer);
}

static bool find_name(ergo_name_list names, const char *name, size_t *index)
{
    for (*index = 0; names && names[*index]; ++*index)
        if (strcmp(names[*index], name) == 0)
            return true;
    return false;
}

const char *ergo_suggest(ergo_arena *arena, const char *name, ergo_name_list known)
{
    const size_t length = strlen(name);
    size_t least = length > MAX_SHOWN_BYTES ? 0 : length / 3 + 2;
    const char *nearest = NULL;
    ergo_chars list = {0};
    for (size_t i = 0; known[i]; i++) {
        const size_t distance = least ? ergo_edit_distance(name, known[i], least) : 0;
        if (distance < least) {
            least = distance;
            nearest = known[i];
        }
        ergo_chars_put(arena, &list, i ? ", " : "");
        ergo_chars_put(arena, &list, known[i]);
    }
    if (!nearest)
        return ergo_arena_format(arena, "use one of: %s", ergo_chars_text(&list));
    return ergo_arena_format(arena, "did you mean \"%s\"? Use one of: %s", nearest,
                             ergo_chars_text(&list));
}

bool ergo_refuse_type(ergo_problem *problem, const char *pointer, const json_t *value,
                      const char *wanted)
{
    static const char *const types[] = {
        [JSON_OBJECT] = "an object",      [JSON_ARRAY] = "an array",
        [JSON_STRING] = "a string",       [JSON_INTEGER] = "a number",
        [JSON_REAL] = "a decimal number", [JSON_TRUE] = "a boolean",
        [JSON_FALSE] = "a boolean",       [JSON_NULL] = "null",
    };
    return ergo_refuse(problem, ERGO_PROBLEM_WRONG_TYPE, pointer, "%s is %s; it must be %s",
                       *pointer ? pointer + 1 : "the request", types[json_typeof(value)], wanted);
}

bool ergo_fields_check(const ergo_fields *fields, ergo_name_list known, ergo_name_list ignored)
{
    if (!json_is_object(fields->object))
        return ergo_refuse_type(fields->problem, fields->pointer, fields->object, "an object");
    for (void *at = json_object_iter(fields->object); at;
         at = json_object_iter_next(fields->object, at)) {
        const char *name = json_object_iter_key(at);
        size_t index;
        if (!find_name(known, name, &index) && !find_name(ignored, name, &index))
            return ergo_refuse(fields->problem, ERGO_PROBLEM_UNKNOWN_FIELD,
                               pointer_to(fields, name), "there is no field \"%.*s\"; %s",
                               MAX_SHOWN_BYTES, name, ergo_suggest(fields->arena, name, known));
    }
    return true;
}

json_t *ergo_field(const ergo_fields *fields, const char *name)
{
    json_t *value = json_object_get(fields->object, name);
    return json_is_null(value) ? NULL : value;
}

/* Sets *value to NULL for an optional field that is absent. */
static bool read_typed(const ergo_fields *fields, const char *name, ergo_presence presence,
                       json_type type, const char *wanted, json_t **value)
{
    *value = ergo_field(fields, name);
    if (!*value && presence == ERGO_REQUIRED)
        return ergo_refuse(fields->problem, ERGO_PROBLEM_MISSING_FIELD, pointer_to(fields, name),
                           "%s is missing; send %s", name, wanted);
    if (*value && json_typeof(*value) != type)
        return ergo_refuse_type(fields->problem, pointer_to(fields, name), *value, wanted);
    return true;
}

bool ergo_field_text(const ergo_fields *fields, const char *name, ergo_presence presence,
                     const char **out)
{
    json_t *value;
    if (!read_typed(fields, name, presence, JSON_STRING, "a string", &value))
        return false;
    if (value)
        *out = json_string_value(value);
    return true;
}

bool ergo_field_flag(const ergo_fields *fields, const char *name, bool *out)
{
    const json_t *value = ergo_field(fields, name);
    if (!value)
        return true;
    if (!json_is_boolean(value))
        return ergo_refuse_type(fields->problem, pointer_to(fields, name), value, "true or false");
    *out = json_is_true(value);
    return true;
}

bool ergo_field_size(const ergo_fields *fields, const char *name, size_t least, size_t most,
                     size_t *out)
{
    const json_t *value = ergo_field(fields, name);
    if (!value)
        return true;
    const double number = json_number_value(value);
    if (!json_is_number(value) || number != trunc(number))
        return ergo_refuse_type(fields->problem, pointer_to(fields, name), value, "a whole number");
    if (number < (double)least || number > (double)most)
        return ergo_refuse(fields->problem, ERGO_PROBLEM_INVALID_VALUE, pointer_to(fields, name),
                           "%s is %.15g; it must be from %zu to %zu", name, number, least, most);
    *out = (size_t)number;
    return true;
}

bool ergo_field_share(const ergo_fields *fields, const char *name, double *out)
{
    const json_t *value = ergo_field(fields, name);
    if (!value)
        return true;
    if (!json_is_number(value))
        return ergo_refuse_type(fields->problem, pointer_to(fields, name), value, "a number");
    *out = json_number_value(value);
    return (*out >= 0 && *out <= 1) ||
           ergo_refuse(fields->problem, ERGO_PROBLEM_INVALID_VALUE, pointer_to(fields, name),
                       "%s is %.15g; it must be from 0 to 1", name, *out);
}

bool ergo_field_word(const ergo_fields *fields, const char *name, ergo_name_list words, size_t *out)
{
    const char *word = NULL;
    if (!ergo_field_text(fields, name, ERGO_OPTIONAL, &word))
        return false;
    if (word && !find_name(words, word, out))
        return ergo_refuse(fields->problem, ERGO_PROBLEM_INVALID_VALUE, pointer_to(fields, name),
                           "%s is \"%.*s\"; %s", name, MAX_SHOWN_BYTES, word,
                           ergo_suggest(fields->arena, word, words));
    return true;
}

bool ergo_field_array(const ergo_fields *fields, const char *name, ergo_presence presence,
                      size_t least, size_t most, json_t **out)
{
    json_t *value;
    if (!read_typed(fields, name, presence, JSON_ARRAY, "an array", &value))
        return false;
    if (!value)
        return true;
    const size_t size = json_array_size(value);
    if (size < least || size > most)
        return ergo_refuse(fields->problem,
                           size > most ? ERGO_PROBLEM_TOO_LONG : ERGO_PROBLEM_INVALID_VALUE,
                           pointer_to(fields, name), "%s has %zu item%s; send %zu to %zu", name,
                           size, size == 1 ? "" : "s", least, most);
    *out = value;
    return true;
}
